//! The one plain object that a test uses for each of the usual services of a framework.

use mockless_index::ClassIndex;
use mockless_model::{Block, ClassName, Code, Piece, Type};

use super::expression;

/// Each row has a name, the types that it serves, and Java, in which `~` stands for an empty line. The first row whose
/// classes are all there is taken.
const ROWS: &str = include_str!("plain.txt");

/// The block that gives the plain object of this type, if there is one.
pub fn block(index: &ClassIndex, wanted: &Type) -> Option<Block> {
    let class = wanted.class_name()?.as_str();
    ROWS.split("\n\n").find_map(|row| {
        let (head, body) = row.split_once('\n')?;
        let (name, types) = head.split_once(": ")?;
        if !types.split(' ').any(|it| it == class) {
            return None;
        }
        let body = Code::template(&body.replace("\n~", "\n"));
        let is_there = |piece: &Piece| match piece {
            Piece::Type(ty) => ty.class_name().is_some_and(|name: &ClassName| index.class(name).is_some()),
            Piece::Text(_) => true,
        };
        body.0.iter().all(is_there).then(|| expression::block(name, wanted.clone(), body))
    })
}
