//! Brings a test that came as source into the house style, by its tokens.

use mockless_model::AssertionLibrary;

use crate::layout::Expr;
use crate::scope::Scope;
use crate::source::tokens::{self, Kind, Token, text_at};
use crate::{Framework, assertion};

/// Rewrites the assertions that are whole statements and have no message, and declarations that repeat their type.
pub fn restyled(scope: &mut Scope, text: &str) -> String {
    let (code, mut result) = (tokens::code(text), text.to_owned());
    let starts_statement = |&at: &usize| [";", "{", "}"].contains(&text_at(&code, at.wrapping_sub(1)));
    let mut limit = text.len();
    for at in (0..code.len()).rev().filter(starts_statement) {
        let edit = assertion(scope, text, &code[at..]).or_else(|| declaration(scope, &code[at..]));
        // An assertion inside another's lambda has been rewritten already, so the outer one stays.
        if let Some((end, new)) = edit.filter(|(end, _)| *end <= limit) {
            result.replace_range(code[at].start..end, &new);
            limit = code[at].start;
        }
    }
    result
}

/// Where it ends, and its new text.
fn assertion(scope: &mut Scope, text: &str, code: &[Token]) -> Option<(usize, String)> {
    let library = scope.style.conventions.assertions;
    let name = code[0].text;
    if library == AssertionLibrary::Framework || !name.starts_with("assert") || text_at(code, 1) != "(" {
        return None;
    }
    let (arguments, close) = arguments(code).filter(|(_, close)| text_at(code, close + 1) == ";")?;
    let source = |argument: &&[Token]| &text[argument[0].start..argument[argument.len() - 1].range().end];
    let is_tolerance = |argument: &&[Token]| argument[0].text.starts_with(|first: char| first.is_ascii_digit());
    if arguments.iter().any(|argument| source(argument).contains('\n')) || !arguments.get(2).is_none_or(is_tolerance) {
        return None;
    }
    let mut arguments: Vec<Expr> = arguments.iter().map(|argument| Expr::text(source(argument))).collect();
    if scope.style.framework == Framework::TestNg && arguments.len() > 1 && name != "assertThrows" {
        arguments.swap(0, 1);
    }
    let indent = text[..code[0].start].rsplit('\n').next().map_or(0, str::len);
    let lines = assertion::library::translate(scope, library, name, &arguments)?.statement(indent, scope.width());
    Some((code[close + 1].range().end, lines.join("\n").trim_start().to_owned()))
}

/// Those of the call that `code` starts with, and the position of its closing parenthesis.
fn arguments<'t, 'a>(code: &'t [Token<'a>]) -> Option<(Vec<&'t [Token<'a>]>, usize)> {
    let (mut arguments, mut start, mut depth, mut angles) = (Vec::new(), 2, 0usize, 0usize);
    for (at, token) in code.iter().enumerate().skip(2) {
        match token.text {
            "," | ")" if depth == 0 && (angles == 0 || token.text == ")") => {
                arguments.push(Some(&code[start..at]).filter(|argument| !argument.is_empty())?);
                start = at + 1;
                if token.text == ")" {
                    return Some((arguments, at));
                }
            }
            "(" | "{" | "[" => depth += 1,
            ")" | "}" | "]" => depth = depth.checked_sub(1)?,
            "<" if code[at - 1].text == "." || is_type(&code[at - 1]) => angles += 1,
            ">" => angles = angles.saturating_sub(1),
            _ => {}
        }
    }
    None
}

/// `Foo foo = new Foo(` can do with `var`.
fn declaration(scope: &Scope, code: &[Token]) -> Option<(usize, String)> {
    let rest = [2, 3, 4, 5].map(|at| text_at(code, at));
    let repeats = is_type(&code[0]) && rest == ["=", "new", code[0].text, "("];
    (repeats && scope.style.conventions.uses_var && scope.style.release >= 10)
        .then(|| (code[0].range().end, "var".to_owned()))
}

fn is_type(token: &Token) -> bool {
    token.kind == Kind::Word && token.text.starts_with(char::is_uppercase) && token.text.contains(char::is_lowercase)
}
