//! Runs the reads that are worth keeping as a test would be run, and settles which of them to assert.

use mockless_model::{Arg, Expected, Literal, OpKind, Program, Statement};

use super::Reading;
use crate::executor::{MOST_STATEMENTS, Observed, Stopped};
use crate::suite::SuiteBuilder;
use crate::tuning::*;

/// A program with its reads, and what can be asserted of them. [`Draft`](crate::suite::draft::Draft) explains the fields.
pub(in crate::suite) struct Findings {
    pub observed: Observed,
    pub expected: Vec<Option<Expected>>,
    pub effects: Vec<usize>,
    pub further: Vec<usize>,
    pub does_nothing: bool,
}

impl SuiteBuilder<'_, '_> {
    /// What a program that runs to its end shows of its call under test. `None` if it does not end well each time.
    pub(in crate::suite) fn findings(&mut self, base: &Program) -> Result<Option<Findings>, Stopped> {
        let mut reading = self.read_effects(base)?;
        let catalog = &self.composer.catalog;
        let mut needed = [catalog.describe(&reading), catalog.spared_state(&reading)].concat();
        needed.extend(
            (reading.end..reading.program.len())
                .filter(|&at| crate::catalog::reads_chain(&reading.program.statements[at].op)),
        );
        let all = [needed.clone(), catalog.further_reads(&reading)].concat();
        // Try again with fewer reads, since one of them may decide by the clock or fail in other surroundings.
        let mut attempts = [all, needed, Vec::new()].map(|wanted| reading.pick(wanted, MOST_OBSERVERS)).to_vec();
        attempts.dedup_by_key(|(_, picked)| picked.len());
        for (mut observed, mut picked) in attempts {
            let Some(mut expected) = self.expectations(&observed)? else { continue };
            if let Some(longer) = self.composer.catalog.with_plain_line_ends(&observed, &expected)
                && let Some(more) = self.expectations(&longer)?
                && more[expected.len()..].iter().flatten().any(|it| *it != Expected::NotNull)
            {
                for Statement { op, args } in &longer.program.statements[picked.len()..] {
                    let args = args.iter().map(|arg| arg.renumbered(|var| picked[var])).collect();
                    picked.push(reading.program.len());
                    reading.push_derived(Statement { op: op.clone(), args });
                }
                (observed, expected) = (longer, more);
            }
            reading.settle(&picked, &expected);
            return Ok(Some(self.chosen(&reading, observed, &picked, expected)));
        }
        Ok(None)
    }

    fn chosen(
        &mut self,
        reading: &Reading,
        observed: Observed,
        picked: &[usize],
        expected: Vec<Option<Expected>>,
    ) -> Findings {
        let catalog = &mut self.composer.catalog;
        let in_test = |positions: &[usize]| -> Vec<usize> {
            let moved = positions.iter().filter_map(|position| picked.iter().position(|other| other == position));
            let can_be_named = |it: &Expected| it.others().iter().all(|&var| var < reading.end);
            moved.filter(|&position| expected[position].as_ref().is_some_and(can_be_named)).collect()
        };
        let described = catalog.describe(reading);
        let mut effects = in_test(&described);
        catalog.remember_changes(reading, &described);
        catalog.remember_reads(&observed.program, reading.focus, &effects);

        let does_nothing = effects.is_empty();
        let declines = effects == [reading.focus] && expected[reading.focus].as_ref().is_some_and(Expected::is_default);
        if (does_nothing || declines) && catalog.can_refuse(reading) {
            let mut spared = catalog.spared_state(reading);
            spared.retain(|&position| does_nothing || catalog.is_worth_keeping(reading, position));
            effects.extend(in_test(&spared));
        }
        let passed_on = (reading.end..reading.program.len())
            .filter(|&at| crate::catalog::reads_chain(&reading.program.statements[at].op));
        let passed_on: Vec<usize> =
            in_test(&passed_on.collect::<Vec<_>>()).into_iter().filter(|it| !effects.contains(it)).collect();
        effects.extend(passed_on.into_iter().filter(|_| !does_nothing));
        // The result comes last, since all that is left to say of it is that it is there, or is the receiver.
        let mut further = in_test(&[catalog.further_reads(reading), vec![reading.focus]].concat());
        further.retain(|position| {
            !effects.contains(position)
                && expected[*position].as_ref().is_some_and(|it| *it != Expected::NotNull || *position == reading.focus)
        });
        Findings { observed, expected, effects, further, does_nothing }
    }

    /// A hash code's value is no promise, so it is compared with that of a second, equal object that is built alike.
    pub(in crate::suite) fn findings_of_hash_code(&mut self, base: &Program) -> Result<Option<Findings>, Stopped> {
        let (catalog, call) = (&mut self.composer.catalog, base.len() - 1);
        let Some(first) = base.statements[call].receiver() else { return self.findings_of_hash_function(base) };
        let equals = catalog.method_on(catalog.type_of(base, first), "equals(Ljava/lang/Object;)");
        let is_constant = matches!(base.statements[first].op.kind, OpKind::GetStatic(_));
        let Some(equals) = equals.filter(|_| !is_constant && 2 * base.len() < MOST_STATEMENTS) else { return Ok(None) };
        let mut program = base.clone();
        let shift = program.append(base);
        let premise = program.push(&catalog.op(equals).op, vec![Arg::Var(first), Arg::Var(first + shift)]);
        let observed = Observed { program, first_observer: base.len() };
        let Some(expected) = self.expectations(&observed)? else { return Ok(None) };
        let holds = expected[premise] == Some(Expected::Equals(Literal::Boolean(true)))
            && expected[call + shift] == Some(Expected::EqualTo(call))
            && !matches!(expected[first + shift], Some(Expected::Same(var)) if var < shift)
            && !matches!(expected[first], Some(Expected::EnumConstant(..)));
        let effects = if holds { vec![call + shift] } else { Vec::new() };
        Ok(Some(Findings { observed, expected, effects, further: Vec::new(), does_nothing: false }))
    }

    /// A static function must give the same hash code for two objects that are built alike.
    fn findings_of_hash_function(&mut self, base: &Program) -> Result<Option<Findings>, Stopped> {
        let (mut program, call) = (base.clone(), base.len() - 1);
        if base.statements[call].vars().next().is_none() || 2 * base.len() >= MOST_STATEMENTS {
            return Ok(None);
        }
        let again = call + program.append(base);
        let observed = Observed { program, first_observer: base.len() };
        let Some(expected) = self.expectations(&observed)? else { return Ok(None) };
        let effects = Vec::from_iter((expected[again] == Some(Expected::EqualTo(call))).then_some(again));
        Ok(Some(Findings { observed, expected, effects, further: Vec::new(), does_nothing: false }))
    }
}

impl Reading {
    /// Takes over what has proved steady of the `picked` statements. A new value that was not picked is given up.
    fn settle(&mut self, picked: &[usize], steady: &[Option<Expected>]) {
        for position in self.focus..self.program.len() {
            let is_value = position < self.start || self.is_whole(position) || self.expected[position].is_none();
            match picked.iter().position(|other| *other == position) {
                Some(moved) if is_value => {
                    self.expected[position] = steady[moved].as_ref().map(|it| it.renumbered(|var| picked[var]));
                }
                None if is_value && self.is_news(position) => self.expected[position] = None,
                _ => {}
            }
        }
    }
}
