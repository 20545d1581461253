//! Offers programs that differ from a draft in their inputs, and still end in the same call.

use fixedbitset::FixedBitSet;
use mockless_model::{Literal, Program};

use super::throws;
use crate::compose::shape_of;
use crate::executor::{Ending, LoaderScope, Stopped};
use crate::explore::Archive;
use crate::mutate::Aim;
use crate::suite::SuiteBuilder;
use crate::suite::draft::Draft;
use crate::tuning::*;
use crate::{edit, values};

impl SuiteBuilder<'_, '_> {
    /// The draft with no literal that is empty or repeated, and then with one other literal each, the last first.
    pub(in crate::suite) fn plain_variants(&mut self, draft: &Draft) -> Vec<Program> {
        let base = &draft.base;
        let free = self.composer.free_places(base);
        let literals: Vec<_> = edit::literals(base).collect();
        let mut distinct = base.clone();
        let (mut singly, mut oddly) = (Vec::new(), Vec::new());
        for (index, &(place, literal)) in literals.iter().enumerate().rev() {
            let with = |literal: Literal| {
                let mut program = base.clone();
                edit::set_literal(&mut program, place, literal);
                program
            };
            match literal {
                Literal::Null => singly.extend(self.composer.catalog.without_null(base, place).into_iter().take(1)),
                Literal::Boolean(value) => singly.push(with(Literal::Boolean(!value))),
                _ if free.contains(&place) => {
                    let is_bland =
                        is_empty(literal) || literals[..index].iter().any(|(_, earlier)| *earlier == literal);
                    if is_bland && let Some(fresh) = self.unused_values(&distinct, place, literal).into_iter().next() {
                        edit::set_literal(&mut distinct, place, fresh);
                    }
                    singly.extend(self.unused_values(base, place, literal).into_iter().map(with));
                    oddly.extend(denormalised(literal).into_iter().map(with));
                }
                _ => {}
            }
        }
        singly.truncate(MOST_PLAIN_VARIANTS);
        oddly.truncate(MOST_PLAIN_VARIANTS);
        let mut programs = [vec![distinct], singly, oddly].concat();
        programs.retain(|program| self.is_about_as_plain(program, base));
        programs
    }

    /// A few values that suit the parameter, and that the program does not have yet.
    fn unused_values(&self, program: &Program, place: (usize, usize), old: &Literal) -> Vec<Literal> {
        let Some(shape) = shape_of(old) else { return Vec::new() };
        let suited = self.composer.suited(self.composer.slot(program, place), shape);
        let is_new = |value: &&Literal| !is_empty(value) && edit::literals(program).all(|(_, used)| used != *value);
        suited.values.iter().filter(is_new).take(VALUES_PER_LITERAL).cloned().collect()
    }

    /// Random changes that leave the draft about as long, half of them other arguments. The plainest comes first.
    pub(super) fn random_variants(&mut self, draft: &Draft) -> Vec<Program> {
        let mut programs = Vec::new();
        for round in 0..RANDOM_VARIANTS / 2 {
            programs.push(self.composer.mutate(&draft.base, Aim::default()));
            let mut program = draft.base.clone();
            if (0..=round % 2).all(|_| self.composer.replace_argument(&mut program).is_some()) {
                programs.push(self.composer.tidy(program));
            }
        }
        let longest = LONGEST_PROGRAM.min(draft.base.len() + MOST_STATEMENTS_ADDED_FOR_MISTAKE);
        programs.retain(|program| program.len() <= longest);
        programs.sort_by_cached_key(|program| self.composer.burden(program));
        programs
    }

    /// Random changes of the draft, and the programs that the search has kept. The plainest comes first.
    pub(super) fn distant_variants(&mut self, archive: &Archive, draft: &Draft) -> Vec<Program> {
        let mut programs = self.random_variants(draft);
        let found = archive.corpus.iter().filter(|it| it.is_usable && last_call(&it.program) == last_call(&draft.base));
        programs.extend(found.map(|entry| entry.program.clone()));
        programs.sort_by_cached_key(|program| self.composer.burden(program));
        programs
    }

    /// Those of the programs that end with the draft's last call and differ from it, each once.
    pub(super) fn ending_in_same_call(&self, draft: &Draft, programs: Vec<Program>) -> Vec<Program> {
        let mut seen = rustc_hash::FxHashSet::from_iter([draft.base.clone()]);
        let tidy = programs.into_iter().map(|program| self.composer.tidy(program));
        let alike = tidy.filter(|program| last_call(program) == last_call(&draft.base) && seen.insert(program.clone()));
        alike.take(MOST_VARIANTS_RUN).collect()
    }

    /// A mistake is worth an odd value or one more object, but not a test that nobody would merge.
    pub(super) fn is_about_as_plain(&self, program: &Program, model: &Program) -> bool {
        self.composer.burden(program) <= self.composer.burden(model) + MOST_BURDEN_FOR_MISTAKE
    }

    /// Whether the model has a text that one of the project's people wrote, and the program has not.
    pub(super) fn loses_own_text(&self, program: &Program, model: &Program) -> bool {
        let language = &self.composer.dictionary.language;
        let is_own = |it: &Literal| matches!(it, Literal::String(text) if language.has_text(text));
        edit::literals(model).any(|(_, old)| is_own(old) && edit::literals(program).all(|(_, new)| new != old))
    }

    /// Those of the programs that hit the probes, and end with the draft's last call and in the same way.
    pub(super) fn hitting(
        &mut self,
        draft: &Draft,
        programs: Vec<Program>,
        probes: &FixedBitSet,
    ) -> Result<Vec<Program>, Stopped> {
        let mut programs = self.ending_in_same_call(draft, programs);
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

fn last_call(program: &Program) -> Option<u32> {
    program.statements.last().map(|statement| statement.op.id)
}

/// Whether a field that is never assigned, or a result that is never computed, could have this value.
fn is_empty(literal: &Literal) -> bool {
    values::length(literal) == Some(0) || literal.bits().is_some_and(|(_, bits)| bits == 0)
}

/// Values that a call such as `trim`, `toLowerCase`, `abs` or `round` would change.
fn denormalised(literal: &Literal) -> Vec<Literal> {
    match literal {
        Literal::String(text) if !text.units().is_empty() && values::is_ordinary(literal) => {
            let text = text.to_string();
            [format!(" {text} "), text.to_uppercase(), text.to_lowercase()].map(|it| Literal::string(&it)).into()
        }
        Literal::Int(0) => vec![Literal::Int(-1)],
        Literal::Long(0) => vec![Literal::Long(-1)],
        Literal::Int(value @ 1..) => vec![Literal::Int(-value)],
        Literal::Long(value @ 1..) => vec![Literal::Long(-value)],
        Literal::Double(value) if value.is_normal() => vec![Literal::Double(-value), Literal::Double(value + 0.125)],
        _ => Vec::new(),
    }
}
