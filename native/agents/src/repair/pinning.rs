//! Pins a failed assertion: makes it expect the value that the code really gave.

use std::ops::Range;

use mockless_java::Import;
use mockless_java::assertion::{self, Assertion, Strength};
use mockless_java::syntax::{Kind, Node, Role, Tree, quote};
use mockless_model::{Actual, Expected, Framework, Literal};
use mockless_repair::{Fix, ResolvedFile, Rule};

use crate::check::assertions::{self, actual_text, expected_text, is_avoidable};
use crate::check::{Checker, Disagreement};

/// For the assertion on `line`, returns the offset of its statement and the expression whose actual value is needed.
pub fn subject_to_pin(test: &str, line: u32) -> Option<(usize, String)> {
    let tree = Tree::parse(test.to_owned()).ok()?;
    let failed = failed_at(&tree, line)?;
    let statement = failed.node.ancestors().find(|outer| outer.parent().is_some_and(|it| it.is(Kind::Block)))?;
    let expression = match failed.exception() {
        // The cast gives a lambda or a method reference a type under which it can be called, whatever it throws.
        Some(_) => {
            let code = failed.node.arguments().skip_while(|argument| !argument.is(Kind::ClassLiteral)).nth(1)?;
            format!("((java.lang.AutoCloseable) {}).close()", code.text())
        }
        None => failed.actual?.text().to_owned(),
    };
    Some((statement.range().start, expression))
}

/// Makes the assertion on `line` expect `actual`. Gives `None` if no literal can stand for that, or if the test would
/// then break a rule.
pub fn pin(checker: &Checker, test: &str, line: u32, actual: &Actual) -> Option<(String, Disagreement)> {
    let now = actual.snapshot.expected(&actual.ty)?;
    let pinned = checker.with_resolved(test, |file| {
        let failed = failed_at(&file.unit.tree, line)?;
        let mut imports = Vec::new();
        let (range, text, actual) = replacement(file, &failed, &now, &mut imports)?;
        let (expression, expected) = (actual_text(&failed), expected_text(&failed));
        if actual == expected {
            return None;
        }
        let edit = Fix { imports, ..Fix::new(Rule::NearMiss, String::new(), range, text) };
        Some((edit.applied(file), Disagreement { line: failed.node.line(), expression, expected, actual }))
    });
    pinned.ok()?.filter(|(source, _)| !checker.check(source).iter().any(|finding| finding.is_binding()))
}

/// The only assertion on the line. One in a loop or a branch does not count, since it stands for several values.
fn failed_at(tree: &Tree, line: u32) -> Option<Assertion<'_>> {
    let mut there = assertions::of(tree).into_iter().filter(|it| it.node.lines().contains(&line));
    there.next().filter(|failed| !is_avoidable(failed.node) && there.next().is_none())
}

/// Returns the range of source to replace, its new text, and the actual value `now` as the report shows it.
fn replacement(
    file: &ResolvedFile,
    failed: &Assertion,
    now: &Expected,
    imports: &mut Vec<Import>,
) -> Option<(Range<usize>, String, String)> {
    let (call, subject) = (failed.node, failed.actual?);
    let name = call.child(Role::Name)?;
    let renamed = |to: &str, actual: &str| Some((name.range(), to.to_owned(), actual.to_owned()));
    let rewritten = |to: String, actual: String| Some((name.range().start..call.range().end, to, actual));
    // Swap `assertTrue` and `assertFalse` only for a plain call. The opposite of `a.equals(b)` or `n == 3` says little.
    let is_plain_flag = failed.strength == Strength::Exact && subject.is(Kind::Call) && subject.name() != "equals";
    match (name.text(), now) {
        ("assertTrue", Expected::Equals(Literal::Boolean(false))) if is_plain_flag => renamed("assertFalse", "false"),
        ("assertFalse", Expected::Equals(Literal::Boolean(true))) if is_plain_flag => renamed("assertTrue", "true"),
        ("assertNotNull", Expected::Equals(Literal::Null)) => renamed("assertNull", "null"),
        ("assertNull", Expected::Equals(text @ Literal::String(_))) => {
            let (actual, subject) = (quote(text)?, subject.text());
            let arguments = match assertion::framework_of(&file.unit.tree) {
                Framework::TestNg => format!("{subject}, {actual}"),
                _ => format!("{actual}, {subject}"),
            };
            rewritten(format!("assertEquals({arguments})"), actual)
        }
        ("assertEquals", Expected::Equals(Literal::Null)) => {
            rewritten(format!("assertNull({})", subject.text()), "null".to_owned())
        }
        ("assertEquals", _) => {
            let value = failed.expected.filter(|value| is_constant(file, *value))?;
            let actual = match now {
                Expected::Equals(Literal::Bytes(_)) => return None,
                Expected::Equals(literal) => quote(literal)?,
                Expected::EnumConstant(class, constant) => format!("{}.{constant}", file.spell(class, imports)),
                _ => return None,
            };
            Some((value.range(), actual.clone(), actual))
        }
        ("assertThrows" | "assertThrowsExactly", Expected::Throws { class, .. })
            if file.index.is_accessible(class, &file.package) =>
        {
            let literal = call.arguments().find(|argument| argument.is(Kind::ClassLiteral))?;
            let actual = file.spell(class, imports);
            Some((literal.range(), format!("{actual}.class"), actual))
        }
        _ => None,
    }
}

fn is_constant(file: &ResolvedFile, value: Node) -> bool {
    value.literal().is_some() || file.unit.facts.field(value).is_some_and(|field| field.info().flags.is_static())
}
