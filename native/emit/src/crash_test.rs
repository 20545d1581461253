//! Writes a test that asserts nothing, and fails because its last call crashes or does not end.

use std::collections::BTreeMap;

use mockless_index::ClassIndex;
use mockless_java::syntax::{Node, Role, Tree};
use mockless_java::{Import, LineEnding, edit, tokens};
use mockless_model::{ClassName, Program, Test, TestCase};

use crate::names::conventions;
use crate::names::title::Title;
use crate::{Framework, Refactoring, Style, Suite, render_with};

/// A test of a loop gives up after this many seconds.
const SECONDS: u32 = 3;

/// Returns the name of the test method, and the source of its file.
pub fn render_crash_test(
    index: &ClassIndex,
    style: &Style,
    (target, test_class): (&ClassName, &ClassName),
    program: &Program,
    is_endless: bool,
) -> Option<(String, String)> {
    let mut style = style.clone();
    style.conventions.display_names = false;
    let case = TestCase::new(program.clone(), program.len() - 1, BTreeMap::new());
    let called = Title::of(index, test_class.package(), target, &case).method;
    let plain = format!("{called}{}", if is_endless { "Ends" } else { "DoesNotCrash" });
    let name = conventions::styled(&plain, &called, style.conventions.naming);

    let suite = Suite::new(target, test_class, vec![Test::of_contract(case)]);
    let rendered = render_with(index, &style, &suite, None, &|_| Refactoring::Styled).ok()?;
    let tree = Tree::parse(rendered.source.clone()).ok()?;
    let own_name = method_named(&tree, &rendered.methods.first()?.name)?.child(Role::Name)?;
    Some((name.clone(), edit::apply(&rendered.source, [(own_name.range(), name)])))
}

/// Makes the test of this name fail once it has run for a few seconds, even if its thread never comes back.
pub fn with_time_limit(source: &str, name: &str, style: &Style) -> Option<String> {
    let (tree, mut imports) = (Tree::parse(source.to_owned()).ok()?, Vec::new());
    let limit = time_limit(method_named(&tree, name)?, style.framework, &mut imports)?;
    Some(edit::with_imports(edit::apply(source, [limit]), &imports, style.conventions.imports))
}

fn method_named<'t>(tree: &'t Tree, name: &str) -> Option<Node<'t>> {
    tree.classes().next()?.members().find(|member| member.name() == name)
}

/// The edit that runs the test on a thread of its own, which the framework leaves behind when the time is up.
fn time_limit(method: Node, framework: Framework, imports: &mut Vec<Import>) -> Option<edit::Edit> {
    let attribute = match framework {
        Framework::Junit4 => "timeout",
        Framework::TestNg => "timeOut",
        Framework::Jupiter => return preemptive_limit(method, imports),
    };
    let (_, annotation) = method.annotations().find(|(name, _)| *name == "Test")?;
    Some((annotation.range(), format!("{}({attribute} = {})", annotation.text(), SECONDS * 1000)))
}

/// Jupiter's `@Timeout` only interrupts the test, which a loop ignores, so the body goes into an assertion.
fn preemptive_limit(method: Node, imports: &mut Vec<Import>) -> Option<edit::Edit> {
    let source = method.tree().text();
    let is_taken = tokens::words(source).contains("Duration");
    let duration = if is_taken { "java.time.Duration" } else { "Duration" };
    if !is_taken {
        imports.push(Import::of_class("java.time.Duration".to_owned()));
    }
    imports.push(Import { is_static: true, path: "org.junit.jupiter.api.Assertions.assertTimeoutPreemptively".into() });

    let (body, margin) = (method.child(Role::Body)?, method.margin());
    let mut lines = vec![
        "{".to_owned(),
        format!("{margin}{margin}assertTimeoutPreemptively({duration}.ofSeconds({SECONDS}), () -> {{"),
    ];
    let statements = body.text().strip_prefix('{')?.strip_suffix('}')?.trim_start_matches(['\r', '\n']).trim_end();
    lines
        .extend(statements.lines().map(|line| if line.is_empty() { String::new() } else { format!("{margin}{line}") }));
    lines.extend([format!("{margin}{margin}}});"), format!("{margin}}}")]);
    Some((body.range(), LineEnding::of(source).apply(&lines.join("\n"))))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOURCE: &str =
        "class T {\n  @Test\n  void ends() {\n    Hex hex = new Hex();\n\n    hex.digits(-1);\n  }\n}\n";

    fn limited(framework: Framework) -> String {
        with_time_limit(SOURCE, "ends", &Style::new(framework, 11)).unwrap()
    }

    #[test]
    fn junit_4_and_testng_get_the_limit_in_the_annotation() {
        assert_eq!(limited(Framework::Junit4), SOURCE.replace("@Test", "@Test(timeout = 3000)"));
        assert_eq!(limited(Framework::TestNg), SOURCE.replace("@Test", "@Test(timeOut = 3000)"));
    }

    #[test]
    fn jupiter_gets_the_body_in_an_assertion() {
        let source = limited(Framework::Jupiter);

        let body = "    assertTimeoutPreemptively(Duration.ofSeconds(3), () -> {\n      \
            Hex hex = new Hex();\n\n      hex.digits(-1);\n    });\n  }";
        assert!(source.contains(body) && source.contains("import java.time.Duration;"), "{source}");
    }
}
