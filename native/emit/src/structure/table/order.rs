//! Puts a table's rows in order: numbers ascending, texts by length and then by alphabet, constants as declared.

use std::cmp::Ordering;

use mockless_index::ClassIndex;
use mockless_model::{Literal, Member};

use crate::structure::pattern::HoleValue;

/// Compares two rows by their first cells that differ.
pub fn compare(index: &ClassIndex, row: &[HoleValue], other: &[HoleValue]) -> Ordering {
    let position = |constant: &Member| {
        index.class(&constant.owner).and_then(|class| class.fields.iter().position(|it| it.name == constant.name))
    };
    let of_cells = |cells: (&HoleValue, &HoleValue)| match cells {
        (HoleValue::Literal(a), HoleValue::Literal(b)) => of_literals(a, b),
        (HoleValue::Constant(a), HoleValue::Constant(b)) => position(a).cmp(&position(b)),
        (HoleValue::Literal(_), _) => Ordering::Less,
        (_, HoleValue::Literal(_)) => Ordering::Greater,
        _ => Ordering::Equal,
    };
    row.iter().zip(other).map(of_cells).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

fn of_literals(a: &Literal, b: &Literal) -> Ordering {
    match (a, b) {
        (Literal::Float(a), Literal::Float(b)) => a.total_cmp(b),
        (Literal::Double(a), Literal::Double(b)) => a.total_cmp(b),
        (Literal::String(a), Literal::String(b)) | (Literal::Chars(a), Literal::Chars(b)) => {
            (a.units().len(), a).cmp(&(b.units().len(), b))
        }
        (Literal::Bytes(a), Literal::Bytes(b)) => (a.len(), a).cmp(&(b.len(), b)),
        _ => a.bits().map(|(_, bits)| bits).cmp(&b.bits().map(|(_, bits)| bits)),
    }
}
