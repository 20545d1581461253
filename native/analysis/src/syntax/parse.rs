//! Runs tree-sitter within limits and flattens its tree.

use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, ParseState, Parser};

use super::kind::GRAMMAR;
use super::{Entry, Kind, NodeId, Role, Shape, outline};

/// The largest source file that is analysed.
pub const MAX_BYTES: usize = 4 << 20;
/// The deepest syntax tree that is analysed. Every recursive walk in this crate relies on it.
pub const MAX_DEPTH: usize = 1000;

/// A table written as thousands of joined strings is deep only on paper. Operands past this many are not looked into.
const MAX_CHAIN: usize = 400;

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
    let bodies = outline::method_bodies(text.as_bytes())?;
    let mut parser = Parser::new();
    parser.set_language(&GRAMMAR.language).expect("the grammar is built for this version of tree-sitter");
    if let Some(tree) = run(&mut parser, text.as_bytes(), 0).filter(|tree| !tree.root_node().has_error()) {
        return flatten(&tree, Vec::new());
    }

    // The parser's own recovery can swallow the rest of a class, so the bodies at fault are blanked instead.
    let mut mended = text.as_bytes().to_vec();
    let mut errors = Vec::new();
    for body in bodies {
        let alone = [b"class A { A() {", &mended[body.clone()], b"} }"].concat();
        if run(&mut parser, &alone, 0).is_none_or(|tree| tree.root_node().has_error()) {
            errors.push(body.start as u32);
            mended[body].fill(b' ');
        }
    }
    flatten(&run(&mut parser, &mended, RECOVERY_REPORTS).ok_or(Refusal::TooBroken)?, errors)
}

/// Error recovery can take quadratic time. tree-sitter reports progress once in a hundred steps, and counting those
/// reports limits it without a clock.
const RECOVERY_REPORTS: usize = 100;

fn run(parser: &mut Parser, text: &[u8], mut recovery_left: usize) -> Option<tree_sitter::Tree> {
    let mut progress = |state: &ParseState| {
        if state.has_error() {
            if recovery_left == 0 {
                return ControlFlow::Break(());
            }
            recovery_left -= 1;
        }
        ControlFlow::Continue(())
    };
    parser.reset();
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
        let is_kept = match kind {
            Kind::Token => matches!(parent_kind, Some(Kind::Modifiers | Kind::Binary | Kind::Unary | Kind::Assign)),
            Kind::Comment => false,
            _ => true,
        };
        if kind == Kind::Comment {
            shape.comments.push(start..end);
        } else if is_kept {
            let id = shape.nodes.len() as NodeId;
            let role = cursor.field_id().map_or(Role::Other, |field| GRAMMAR.role(field.get()));
            // The root starts at the first byte, so that a file's header comments precede its first child.
            let start = if id == 0 { 0 } else { start };
            let is_operator = |id: &NodeId| shape.nodes[*id as usize].kind == Kind::Binary;
            let is_too_long =
                kind == Kind::Binary && open.iter().rev().take_while(|id| is_operator(id)).count() == MAX_CHAIN;
            let kind = if is_too_long { Kind::Opaque } else { kind };
            shape.nodes.push(Entry { kind, role, start, end, parent, after: id + 1 });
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
