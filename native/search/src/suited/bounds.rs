//! Recognises the parameters that are the two ends of a range, such as `start` and `end`.

use std::rc::Rc;

use mockless_model::{Arg, Statement};

use crate::catalog::OpId;
use crate::compose::Composer;
use crate::values::{self, words_of};

/// The word for a range's lower end, and that for its upper end. `from` and `to` are often accounts or units.
const ENDS: [(&str, &str); 9] = [
    ("start", "end"),
    ("start", "stop"),
    ("begin", "end"),
    ("min", "max"),
    ("minimum", "maximum"),
    ("low", "high"),
    ("lo", "hi"),
    ("lower", "upper"),
    ("south", "north"),
];

/// The indices of two parameters, the lower end first.
pub(super) type Range = (usize, usize);

impl Composer<'_> {
    /// The ranges that the call is given with the larger number first.
    pub fn reversed_ranges(&self, statement: &Statement) -> Vec<Range> {
        let number = |arg: &Arg| if let Arg::Literal(literal) = arg { values::amount_of(literal) } else { None };
        if statement.op.takes_any_number() || statement.args.iter().filter_map(number).count() < 2 {
            return Vec::new();
        }
        let is_reversed = |&(lower, upper): &Range| {
            number(&statement.args[lower]).zip(number(&statement.args[upper])).is_some_and(|(from, to)| from > to)
        };
        self.ranges(OpId::of(&statement.op), statement.args.len()).iter().copied().filter(is_reversed).collect()
    }

    fn ranges(&self, op: OpId, count: usize) -> Rc<[Range]> {
        let find = || {
            let names: Vec<_> = (0..count).map(|at| words_of(&self.param_name((op, at)).unwrap_or_default())).collect();
            let pairs = (0..count).flat_map(|lower| (0..count).map(move |upper| (lower, upper)));
            pairs.filter(|&(lower, upper)| are_ends(&names[lower], &names[upper])).collect()
        };
        self.suited_values.ranges.borrow_mut().entry(op).or_insert_with(find).clone()
    }
}

/// Whether the names differ in one word, which is that of the lower end in the first and of the upper in the second.
fn are_ends(lower: &[String], upper: &[String]) -> bool {
    let differences: Vec<_> = lower.iter().zip(upper).filter(|(one, other)| one != other).collect();
    lower.len() == upper.len() && matches!(differences[..], [(one, other)] if ENDS.contains(&(one, other)))
}
