//! Writes the value that the code gave into the assertion that expected another.

use std::ops::Range;

use mockless_java::Import;
use mockless_java::assertion::{Assertion, Strength};
use mockless_java::syntax::{Kind, Node, Role, quote};
use mockless_model::{ClassName, Literal, Primitive, Type};
use mockless_repair::{Fix, ResolvedFile, Rule};

use crate::check::assertions::{self, actual_text, expected_text, is_avoidable};
use crate::check::{Checker, Disagreement};

/// `lines` are the test's on the stack, innermost first, and `message` is JUnit's. `None` if the actual value cannot be
/// read from it or written as a literal, or if the test would then break a rule.
pub fn pin(checker: &Checker, test: &str, lines: &[u32], message: &str) -> Option<(String, Disagreement)> {
    let pinned = checker.with_resolved(test, |file| {
        let all = assertions::of(&file.unit.tree);
        let mut there = all.iter().filter(|it| lines.first().is_some_and(|line| it.node.lines().contains(line)));
        // In a loop, one assertion stands for several values.
        let failed = there.next().filter(|failed| !is_avoidable(failed.node) && there.next().is_none())?;
        let mut imports = Vec::new();
        let (range, text, actual) = replacement(file, failed, message, &mut imports)?;
        let (expression, expected) = (actual_text(failed), expected_text(failed));
        let edit = Fix { imports, ..Fix::new(Rule::NearMiss, String::new(), range, text) };
        (actual != expected)
            .then(|| (edit.applied(file), Disagreement { line: failed.node.line(), expression, expected, actual }))
    });
    pinned.ok()?.filter(|(source, _)| !checker.check(source).iter().any(|finding| finding.level.is_binding()))
}

/// What to replace, with what, and the actual value as the report shows it.
fn replacement(
    file: &ResolvedFile,
    failed: &Assertion,
    message: &str,
    imports: &mut Vec<Import>,
) -> Option<(Range<usize>, String, String)> {
    let (call, subject) = (failed.node, failed.actual?);
    let name = call.child(Role::Name)?;
    let renamed = |to: &str, actual: &str| Some((name.range(), to.to_owned(), actual.to_owned()));
    let rewritten = |to: String, actual: String| Some((name.range().start..call.range().end, to, actual));
    // The opposite of `a.equals(b)` or `n == 3` would say next to nothing.
    let is_plain_flag = failed.strength == Strength::Exact && subject.is(Kind::Call) && subject.name() != "equals";
    match (name.text(), failed.expected) {
        ("assertTrue", _) if is_plain_flag => renamed("assertFalse", "false"),
        ("assertFalse", _) if is_plain_flag => renamed("assertTrue", "true"),
        ("assertNotNull", _) => renamed("assertNull", "null"),
        ("assertNull", _) => {
            let ty = file.type_of(subject).filter(|ty| ty.is_class("java/lang/String"))?;
            let actual = written(file, &ty, actual_in(message)?, imports)?;
            let mut pair = [actual.as_str(), subject.text()];
            pair.rotate_left(usize::from(message.contains(TESTNG_FOUND)));
            rewritten(format!("assertEquals({})", pair.join(", ")), actual.clone())
        }
        ("assertEquals", Some(value)) => {
            let ty =
                file.type_of(subject).filter(|ty| !ty.is_class("java/lang/Object")).or_else(|| file.type_of(value))?;
            let text = uncompacted(message, value).or_else(|| actual_in(message).map(str::to_owned))?;
            if text == "null" && ty.is_reference() {
                return rewritten(format!("assertNull({})", subject.text()), text);
            }
            let actual = written(file, &ty, &text, imports).filter(|_| is_constant(file, value))?;
            Some((value.range(), actual.clone(), actual))
        }
        ("assertThrows" | "assertThrowsExactly", _) => {
            let thrown = ClassName::new(actual_in(message)?);
            let literal = call.arguments().find(|argument| argument.is(Kind::ClassLiteral))?;
            let actual = file.index.is_accessible(&thrown, &file.package).then(|| file.spell(&thrown, imports))?;
            Some((literal.range(), format!("{actual}.class"), actual))
        }
        _ => None,
    }
}

fn is_constant(file: &ResolvedFile, value: Node) -> bool {
    value.literal().is_some() || file.unit.facts.field(value).is_some_and(|field| field.info().flags.is_static())
}

const TESTNG_FOUND: &str = "] but found [";

/// From Jupiter's `expected: <a> but was: <b>`, JUnit 4's `expected:<a> but was:<b>` or TestNG's
/// `expected [a] but found [b]`. A value may hold those words.
fn actual_in(message: &str) -> Option<&str> {
    if let [_, rest] = message.split(TESTNG_FOUND).collect::<Vec<_>>()[..]
        && message.starts_with("expected [")
    {
        return rest.strip_suffix(']');
    }
    let [_, rest] = message.split(" but was:").collect::<Vec<_>>()[..] else { return None };
    rest.trim_start_matches(' ').strip_prefix('<')?.strip_suffix('>')
}

/// JUnit 4 shows two strings as `...ab[c]de...`: what differs in brackets, and little around it.
fn uncompacted(message: &str, expected: Node) -> Option<String> {
    let Literal::String(expected) = expected.literal()? else { return None };
    let expected = String::from_utf16(expected.units()).ok()?;
    let (shown, actual) = (message.split_once("expected:<")?.1.split_once("> but was:<")?.0, actual_in(message)?);
    let common = shown.bytes().zip(actual.bytes()).take_while(|(first, second)| first == second).count();
    let open = shown.get(..common).and_then(|start| start.rfind('['))?;
    let common = shown.bytes().rev().zip(actual.bytes().rev()).take_while(|(first, second)| first == second).count();
    let after = shown.get(shown.len() - common..).and_then(|end| end.split_once(']'))?.1;
    let differing = |text: &str| text.get(open + 1..text.len() - after.len() - 1).map(str::to_owned);
    let (before, after) = (shown[..open].trim_start_matches("..."), after.trim_end_matches("..."));
    let old = format!("{before}{}{after}", differing(shown)?);
    let new = format!("{before}{}{after}", differing(actual)?);
    Some(expected.replacen(&old, &new, 1))
}

fn written(file: &ResolvedFile, ty: &Type, text: &str, imports: &mut Vec<Import>) -> Option<String> {
    let literal = match ty.unboxed() {
        Some(Primitive::Boolean) => Literal::Boolean(text.parse().ok()?),
        Some(Primitive::Byte) => Literal::Byte(text.parse().ok()?),
        Some(Primitive::Short) => Literal::Short(text.parse().ok()?),
        Some(Primitive::Int) => Literal::Int(text.parse().ok()?),
        Some(Primitive::Long) => Literal::Long(text.parse().ok()?),
        Some(Primitive::Float) => Literal::Float(text.parse().ok()?),
        Some(Primitive::Double) => Literal::Double(text.parse().ok()?),
        // JUnit 4 compares characters as numbers.
        Some(Primitive::Char) => match text.encode_utf16().collect::<Vec<_>>()[..] {
            [unit] => Literal::Char(unit),
            _ => Literal::Char(text.parse().ok()?),
        },
        None if ty.is_class("java/lang/String") => Literal::string(text),
        None => {
            let class = file.index.class(ty.class_name()?)?;
            let constant = class.fields.iter().find(|field| field.flags.is_enum() && &*field.name == text)?;
            return Some(format!("{}.{}", file.spell(&class.name, imports), constant.name));
        }
    };
    quote(&literal)
}
