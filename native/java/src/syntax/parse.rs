//! Runs tree-sitter within limits and flattens its tree.

use std::ops::{ControlFlow, Range};

use tree_sitter::{ParseOptions, ParseState, Parser};

use super::kind::GRAMMAR;
use super::{FlatNode, Kind, NodeId, Role, Shape};
use crate::tokens::{self, Token, TokenKind};

/// The largest source file that is analysed.
pub const MAX_BYTES: usize = 4 << 20;
/// The deepest syntax tree that is analysed. Every recursive walk over a tree relies on this limit.
pub const MAX_DEPTH: usize = 1000;

/// Operands of a chain such as `a + b + c` past this many are not looked into, so that a table written as thousands of
/// joined strings stays below [`MAX_DEPTH`].
const MAX_CHAIN: usize = 400;
/// Error recovery, which can take quadratic time, stops after this many of tree-sitter's progress reports. One comes
/// every hundred steps, so the limit needs no clock.
const RECOVERY_REPORTS: usize = 200;

/// Why a file is not analysed at all.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("it is larger than {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("it is nested more than {MAX_DEPTH} levels deep")]
    TooDeep,
    #[error("it has too many syntax errors")]
    TooBroken,
}

pub(super) fn shape_of(text: &str) -> Result<Shape, Refusal> {
    if text.len() > MAX_BYTES {
        return Err(Refusal::TooLarge);
    }
    let mut bytes = for_grammar(text);
    if let Some(tree) = run(&bytes, 0).filter(|tree| !tree.root_node().has_error()) {
        return flatten(&tree, Vec::new());
    }

    // Blank out each method body that has a syntax error, since the parser's recovery can swallow the rest of a class.
    let mut errors = Vec::new();
    for body in method_bodies(&tokens::code(text))? {
        let alone = [b"class A { A() {", &bytes[body.clone()], b"} }"].concat();
        if run(&alone, 0).is_none_or(|tree| tree.root_node().has_error()) {
            errors.push(body.start as u32);
            bytes[body].fill(b' ');
        }
    }
    flatten(&run(&bytes, RECOVERY_REPORTS).ok_or(Refusal::TooBroken)?, errors)
}

/// The comments, strings and characters of any text, in order. There are none if the parser gives up on it.
pub(crate) fn comments_and_quotes(text: &str) -> Vec<(TokenKind, Range<usize>)> {
    let mut found = Vec::new();
    let Some(tree) = run(&for_grammar(text), RECOVERY_REPORTS) else { return found };
    let mut cursor = tree.walk();
    loop {
        let node = cursor.node();
        match GRAMMAR.kind(node.kind_id()) {
            Kind::Comment => found.push((TokenKind::Comment, node.byte_range())),
            Kind::Str | Kind::Char => found.push((TokenKind::Quoted, node.byte_range())),
            _ if cursor.goto_first_child() => continue,
            _ => {}
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return found;
            }
        }
    }
}

/// Hides two things that Java allows and the grammar does not: a Unicode escape in a name, and a carriage return as the
/// end of a line comment. Every byte keeps its offset.
fn for_grammar(text: &str) -> Vec<u8> {
    text.replace("\\u", "_u").replace('\r', "\n").into_bytes()
}

/// What lies between the braces of each outermost method. It counts brackets, so it works in a broken file too.
fn method_bodies(code: &[Token]) -> Result<Vec<Range<usize>>, Refusal> {
    let (mut bodies, mut open_body) = (Vec::new(), None);
    let (mut braces, mut parentheses) = (0usize, 0usize);
    let (mut saw_parameters, mut saw_type_keyword) = (false, false);
    for (at, token) in code.iter().enumerate() {
        match token.text {
            "(" => parentheses += 1,
            ")" => (parentheses, saw_parameters) = (parentheses.saturating_sub(1), true),
            "{" => {
                if open_body.is_none() && saw_parameters && !saw_type_keyword && parentheses == 0 {
                    open_body = Some((token.start + 1, braces));
                }
                braces += 1;
            }
            "}" => {
                braces = braces.saturating_sub(1);
                bodies.extend(open_body.take_if(|(_, depth)| *depth == braces).map(|(start, _)| start..token.start));
            }
            "class" | "interface" | "enum" | "record" if tokens::qualifier(code, at).is_none() => {
                saw_type_keyword |= code.get(at + 1).is_some_and(|name| name.kind == TokenKind::Word);
            }
            _ => {}
        }
        if braces + parentheses > MAX_DEPTH {
            return Err(Refusal::TooDeep);
        }
        if matches!(token.text, ";" | "{" | "}") {
            (saw_parameters, saw_type_keyword, parentheses) = (false, false, 0);
        }
    }
    Ok(bodies)
}

/// Runs tree-sitter. Returns `None` once error recovery has used up `recovery_left` reports of progress.
fn run(text: &[u8], mut recovery_left: usize) -> Option<tree_sitter::Tree> {
    let mut progress = |state: &ParseState| {
        if state.has_error() {
            if recovery_left == 0 {
                return ControlFlow::Break(());
            }
            recovery_left -= 1;
        }
        ControlFlow::Continue(())
    };
    let mut parser = Parser::new();
    parser.set_language(&GRAMMAR.language).expect("the grammar is built for this version of tree-sitter");
    let options = ParseOptions::new().progress_callback(&mut progress);
    parser.parse_with_options(&mut |at, _| text.get(at..).unwrap_or_default(), None, Some(options))
}

fn flatten(tree: &tree_sitter::Tree, errors: Vec<u32>) -> Result<Shape, Refusal> {
    let mut shape = Shape { errors, ..Shape::default() };
    let mut open: Vec<NodeId> = Vec::new();
    let mut cursor = tree.walk();
    let has_errors = tree.root_node().has_error();
    loop {
        let node = cursor.node();
        let kind = GRAMMAR.kind(node.kind_id());
        let (start, end) = (node.start_byte() as u32, node.end_byte() as u32);
        if has_errors && (node.is_error() || node.is_missing()) {
            shape.errors.push(start);
        }
        let parent = open.last().copied().unwrap_or(0);
        let parent_kind = shape.nodes.get(parent as usize).map(|entry| entry.kind);
        let keeps_tokens = matches!(parent_kind, Some(Kind::Modifiers | Kind::Binary | Kind::Unary | Kind::Assign));
        if kind == Kind::Comment {
            shape.comments.push(start..end);
        } else if kind != Kind::Token || keeps_tokens {
            let id = shape.nodes.len() as NodeId;
            let role = cursor.field_id().map_or(Role::Other, |field| GRAMMAR.role(field.get()));
            // The root starts at the first byte, so that a file's header comments precede its first child.
            let start = if id == 0 { 0 } else { start };
            let is_operator = |id: &NodeId| shape.nodes[*id as usize].kind == Kind::Binary;
            let is_too_long =
                kind == Kind::Binary && open.iter().rev().take_while(|id| is_operator(id)).count() == MAX_CHAIN;
            let kind = if is_too_long { Kind::Opaque } else { kind };
            shape.nodes.push(FlatNode { kind, role, start, end, parent, after: id + 1 });
            if !matches!(kind, Kind::Str | Kind::Opaque) && cursor.goto_first_child() {
                open.push(id);
                if open.len() > MAX_DEPTH {
                    return Err(Refusal::TooDeep);
                }
                continue;
            }
        }
        while !cursor.goto_next_sibling() {
            let Some(finished) = open.pop() else {
                shape.errors.sort_unstable();
                shape.nodes.shrink_to_fit();
                return Ok(shape);
            };
            cursor.goto_parent();
            shape.nodes[finished as usize].after = shape.nodes.len() as NodeId;
        }
    }
}
