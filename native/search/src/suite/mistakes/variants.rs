//! Offers programs that differ from a draft in their inputs, and still end in the same call.

use fixedbitset::FixedBitSet;
use mockless_model::{Literal, OpKind, Program};

use super::throws;
use crate::catalog::OpId;
use crate::executor::{Ending, LoaderScope, Stopped};
use crate::mutate::Aim;
use crate::suite::SuiteBuilder;
use crate::suite::draft::Draft;
use crate::tuning::*;
use crate::{edit, values};

const NUMBERS: [i64; 12] = [2, 3, 5, 7, 12, 20, 25, 30, 40, 50, 75, 100];
const WORDS: [&str; 8] = ["alpha", "beta", "gamma", "delta", "north", "south", "east", "west"];

impl SuiteBuilder<'_, '_> {
    /// The draft with no literal that is empty or repeated, and then with one other literal each, the last first.
    pub(super) fn plain_variants(&mut self, draft: &Draft) -> Vec<Program> {
        let base = &draft.base;
        let mut literals: Vec<_> = edit::literals(base).map(|(place, literal)| (place, literal.clone())).collect();
        literals.retain(|((at, _), _)| base.statements[*at].op.kind != OpKind::ArrayOfLength);
        let mut distinct = base.clone();
        let (mut singly, mut oddly) = (Vec::new(), Vec::new());
        for (index, (place, literal)) in literals.iter().enumerate().rev() {
            let name = self.composer.name_of(OpId::of(&base.statements[place.0].op), place.1);
            let with = |literal: Literal| {
                let mut program = base.clone();
                edit::set_literal(&mut program, *place, literal);
                program
            };
            let is_bland = is_empty(literal) || literals[..index].iter().any(|(_, earlier)| earlier == literal);
            if is_bland && let Some(fresh) = unused_like(literal, name.as_deref(), &distinct) {
                edit::set_literal(&mut distinct, *place, fresh);
            }
            if *literal == Literal::Null {
                singly.extend(self.composer.catalog.without_null(base, *place).into_iter().take(1));
            }
            singly.extend(unused_like(literal, name.as_deref(), base).map(with));
            oddly.extend(denormalised(literal).into_iter().map(with));
        }
        singly.truncate(MOST_PLAIN_VARIANTS);
        oddly.truncate(MOST_PLAIN_VARIANTS);
        [vec![distinct], singly, oddly].concat()
    }

    /// Random changes that leave the draft about as long, such as another object or constant. The shortest comes first.
    pub(super) fn random_variants(&mut self, draft: &Draft) -> Vec<Program> {
        let mut programs: Vec<Program> =
            (0..RANDOM_VARIANTS).map(|_| self.composer.mutate(&draft.base, Aim::default())).collect();
        programs.retain(|program| program.len() <= draft.base.len() + MOST_STATEMENTS_ADDED_FOR_MISTAKE);
        programs.sort_by_cached_key(edit::size);
        programs
    }

    /// Those of the programs that hit the probes, and end with the draft's last call and in the same way.
    pub(super) fn hitting(
        &mut self,
        draft: &Draft,
        mut programs: Vec<Program>,
        probes: &FixedBitSet,
    ) -> Result<Vec<Program>, Stopped> {
        let last_call = |program: &Program| program.statements.last().map(|statement| statement.op.id);
        let mut seen = rustc_hash::FxHashSet::from_iter([draft.base.clone()]);
        programs.retain(|program| last_call(program) == last_call(&draft.base) && seen.insert(program.clone()));
        programs.truncate(MOST_VARIANTS_RUN);
        if programs.is_empty() {
            return Ok(programs);
        }
        let mut runs = self.meter.coverage(&programs, LoaderScope::Search, MANY_STEPS)?.into_iter();
        programs.retain(|program| {
            runs.next().is_some_and(|run| {
                let ends_alike = match run.ending {
                    Ending::Threw { .. } => throws(draft) && run.at + 1 == program.len(),
                    _ => run.ending == Ending::Returned && !throws(draft),
                };
                ends_alike && probes.is_subset(&run.probes)
            })
        });
        Ok(programs)
    }
}

/// Whether a field that is never assigned, or a result that is never computed, could have this value.
fn is_empty(literal: &Literal) -> bool {
    values::length(literal) == Some(0) || literal.bits().is_some_and(|(_, bits)| bits == 0)
}

/// A plain value of the same type that the program does not have yet.
fn unused_like(literal: &Literal, name: Option<&str>, program: &Program) -> Option<Literal> {
    let candidates: Vec<Literal> = match literal {
        Literal::Boolean(value) => return Some(Literal::Boolean(!value)),
        Literal::Char(_) => (b'a'..=b'z').map(|letter| Literal::Char(letter.into())).collect(),
        Literal::Float(_) => NUMBERS.map(|it| Literal::Float(it as f32 + 0.5)).into(),
        Literal::Double(_) => NUMBERS.map(|it| Literal::Double(it as f64 + 0.5)).into(),
        Literal::String(_) => name.and_then(values::by_name).into_iter().chain(WORDS).map(Literal::string).collect(),
        Literal::Bytes(_) => WORDS.map(|word| Literal::Bytes(word.as_bytes().into())).into(),
        Literal::Chars(_) => WORDS.map(|word| Literal::Chars(word.into())).into(),
        _ => {
            let (kind, _) = literal.bits()?;
            NUMBERS.map(|it| values::number(kind, it)).into()
        }
    };
    candidates.into_iter().find(|candidate| edit::literals(program).all(|(_, used)| used != candidate))
}

/// Values that a call such as `trim`, `toLowerCase`, `abs` or `round` would change.
fn denormalised(literal: &Literal) -> Vec<Literal> {
    match literal {
        Literal::String(text) if !text.units().is_empty() && values::is_ordinary(literal) => {
            let text = text.to_string();
            [format!(" {text} "), text.to_uppercase(), text.to_lowercase()].map(|it| Literal::string(&it)).into()
        }
        Literal::Int(value @ 1..) => vec![Literal::Int(-value)],
        Literal::Long(value @ 1..) => vec![Literal::Long(-value)],
        Literal::Double(value) if value.is_normal() => vec![Literal::Double(-value), Literal::Double(value + 0.125)],
        _ => Vec::new(),
    }
}
