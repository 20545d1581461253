//! Replaces a helper's parameter by its value, if every caller passes the same literal.

use mockless_java::tokens::{self, Token, text_at};
use mockless_model::{Arg, Block, Literal};

use crate::layout::{BODY_INDENT, WIDTH};
use crate::literal;
use crate::scope::Scope;

const MOST_COPIES: usize = 2;

/// Replaces parameters in `body`, given the arguments of all `callers`. Returns the positions of those that stay.
pub fn fold(scope: &mut Scope, block: &Block, callers: &[&[Arg]], body: &mut String) -> Vec<usize> {
    let stays = |&position: &usize| match folded(scope, block, position, callers, body) {
        Some(changed) => {
            *body = changed;
            false
        }
        None => true,
    };
    (0..block.params.len()).filter(stays).collect()
}

fn folded(scope: &mut Scope, block: &Block, position: usize, callers: &[&[Arg]], body: &str) -> Option<String> {
    let param = &block.params[position];
    let arg @ Arg::Literal(value) = callers.first()?.get(position)? else { return None };
    // Arrays and classes stay parameters: an array would be created anew at each use, and a class may need an import.
    let is_scalar = !matches!(value, Literal::Bytes(_) | Literal::Chars(_) | Literal::Class(_));
    let tokens = tokens::code(body);
    let mut uses = tokens::mentions(&tokens, &param.name);
    uses.retain(|&at| text_at(&tokens, at + 1) != "(");
    // A literal whose type is not the parameter's could select another overload, so it may only be returned.
    let keeps_type = value.ty().as_ref() == Some(&param.ty);
    let is_safe = |&at: &usize| is_plain_read(&tokens, at) && (keeps_type || text_at(&tokens, at - 1) == "return");
    let is_short = !matches!(value, Literal::String(text) if text.units().len() > 40);
    if !is_scalar || !is_short || uses.len() > MOST_COPIES || !uses.iter().all(is_safe) {
        return None;
    }
    if callers.iter().any(|args| args.get(position) != Some(arg)) {
        return None;
    }
    let changed = tokens::replace(body, &tokens, &uses, &literal::write(scope, value).flat());
    let overlong = |text: &str| text.lines().filter(|line| BODY_INDENT + line.chars().count() > WIDTH).count();
    (overlong(&changed) <= overlong(body)).then_some(changed)
}

/// Whether the name is read as a whole argument, element, initialiser or result. Anywhere else, such as in a loop's
/// condition, a literal might not compile or raise a warning.
fn is_plain_read(tokens: &[Token], at: usize) -> bool {
    let before = |distance: usize| text_at(tokens, at.wrapping_sub(distance));
    let closing = tokens[at..].iter().position(|token| token.text == ")").map(|distance| at + distance);
    let in_lambda_head = closing.is_some_and(|end| [text_at(tokens, end + 1), text_at(tokens, end + 2)] == ["-", ">"])
        && tokens[at..closing.unwrap_or(at)].iter().all(|token| token.text != "(");
    ["(", ",", "{", "=", "return"].contains(&before(1))
        && [")", ",", "}", ";"].contains(&text_at(tokens, at + 1))
        && !["while", "synchronized", "/", "%"].contains(&before(2))
        && !in_lambda_head
}
