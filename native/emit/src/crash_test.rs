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

/// Returns the name of the test method, and the source of its file. `is_endless` gives the test a time limit.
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
    let own_name = &rendered.methods.first()?.name;
    let method = tree.classes().next()?.members().find(|member| member.name() == own_name)?;
    let (mut edits, mut imports) = (vec![(method.child(Role::Name)?.range(), name.clone())], Vec::new());
    if is_endless {
        edits.push(time_limit(method, style.framework, &mut imports)?);
    }
    Some((name, edit::with_imports(edit::apply(&rendered.source, edits), &imports, style.conventions.imports)))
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
    let mut lines =
        vec!["{".to_owned(), format!("{margin}{margin}assertTimeoutPreemptively({duration}.ofSeconds({SECONDS}), () -> {{")];
    let statements = body.text().strip_prefix('{')?.strip_suffix('}')?.trim_start_matches(['\r', '\n']).trim_end();
    lines.extend(statements.lines().map(|line| if line.is_empty() { String::new() } else { format!("{margin}{line}") }));
    lines.extend([format!("{margin}{margin}}});"), format!("{margin}}}")]);
    Some((body.range(), LineEnding::of(source).apply(&lines.join("\n"))))
}
