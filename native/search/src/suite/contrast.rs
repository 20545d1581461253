//! Gives the test of a query rows on both sides of each of its conditions. No query is parsed: a value is a condition
//! if the row is no longer found once that value has changed.

use mockless_model::{Arg, Expected, Literal, Member, OpKind, Program, Snapshot, Strength, TestCase};
use tracing::debug;

use super::natural::is_something;
use super::{Suite, SuiteBuilder};
use crate::edit;
use crate::executor::{Ending, LoaderScope, Observed, Stopped};
use crate::rows::{Likeness, Row, is_database_call};
use crate::suited::Place;
use crate::tuning::*;

const DATABASE_PACKAGES: [&str; 6] = [
    "java/sql/",
    "javax/persistence/",
    "jakarta/persistence/",
    "org/hibernate/",
    "org/springframework/jdbc/",
    "com/querydsl/",
];

/// What an assertion expects, what it sees, and whether it holds.
type Seen = (Expected, Snapshot, bool);

/// What a test would see if its set-up were another.
#[derive(PartialEq)]
enum Verdict {
    /// The set-up itself fails.
    Broken,
    /// The call throws, or gives nothing where it gave something.
    Lost,
    Changed,
    Same,
}

impl SuiteBuilder<'_, '_> {
    /// Adds rows to the first test of each method, if the class under test speaks to the database itself.
    pub(crate) fn add_contrasts(&mut self, suite: &mut Suite) -> Result<(), Stopped> {
        let catalog = &self.composer.catalog;
        let code = catalog.index.code(&catalog.subject.target).unwrap_or_default();
        let is_to_database = |call: &Member| DATABASE_PACKAGES.iter().any(|it| call.owner.as_str().starts_with(it));
        let has_handle = code.methods.iter().flat_map(|method| &method.calls).any(is_to_database);
        if !has_handle && !super::is_store(catalog.subject) {
            return Ok(());
        }
        let mut done = Vec::new();
        for (test, kills) in suite.tests.iter_mut().zip(&suite.kills) {
            let call = test.program.statements[test.focus].op.clone();
            let throws = test.expected.values().any(|it| it.strength() == Strength::Exception);
            if throws || done.contains(&call) || self.meter.is_late(QUERY_TESTS_END) {
                continue;
            }
            let Some(program) = self.with_contrast(test)? else { continue };
            let Some(mut draft) = self.drafts(&[program])?.pop().flatten().filter(|it| it.shows_effect()) else {
                continue;
            };
            self.run_mutants(&mut draft, kills)?;
            let Some(richer) = self.assert(&draft, kills)? else { continue };
            let richer = self.with_bystander_asserted(richer)?;
            if self.kills_of(&richer, kills)?.len() == kills.len() {
                debug!(program = edit::brief(&richer.program), "added contrasting rows");
                *test = richer;
                done.push(call);
            }
        }
        Ok(())
    }

    /// The test's program up to its call, with rows that narrowly miss and one more that matches. `None` if it has no row.
    fn with_contrast(&mut self, test: &TestCase) -> Result<Option<Program>, Stopped> {
        let (original, catalog) = (&test.program, &mut self.composer.catalog);
        let rows = catalog.rows_in(&edit::prefix(original, test.focus));
        let Some(method) = original.statements[test.focus].op.member() else { return Ok(None) };
        let main = catalog.tables_of(method).first().copied();
        let Some(&row) = rows.iter().find(|row| Some(row.table) == main) else { return Ok(None) };
        let finds = test.expected.iter().any(|(at, it)| !it.is_default() && !reads_database(test, *at));
        let conditions = if finds { self.conditions(test, row, &rows)? } else { Vec::new() };
        let mut kept: Vec<Place> = conditions.iter().map(|(place, _)| *place).collect();
        kept.dedup();

        // Each new row goes behind the original one, so that the positions up to there stay as they are.
        let behind = rows.iter().map(|it| it.var).filter(|&var| var >= row.var).min().unwrap_or(row.var) + 1;
        let mut program = original.clone();
        for &changed in conditions.iter().take(MOST_NEAR_MISSES) {
            let likeness = Likeness { kept: &kept, changed: Some(changed) };
            if let Some(other) = self.with_copy(&program, behind, row, likeness)
                && self.verdict(test, &other)? == Verdict::Same
            {
                program = other;
            }
        }
        if rows.iter().filter(|other| other.table == row.table).count() == 1 {
            let likeness = Likeness { kept: &kept, changed: None };
            let before = self.with_copy(&program, row.made, row, likeness).filter(|_| finds);
            let after = self.with_copy(&program, behind, row, likeness);
            // The row that is found first should be stored last, or a query without its order would find it first too.
            if let Some(before) = before
                && self.is_still_first(test, &before)?
            {
                program = before;
            } else if let Some(after) = after
                && matches!(self.verdict(test, &after)?, Verdict::Changed | Verdict::Same)
                    | (!finds && self.verdict(test, &after)? == Verdict::Lost)
            {
                program = after;
            }
        }
        let grown = program.len() - original.len();
        Ok((grown > 0).then(|| edit::prefix(&program, test.focus + grown + 1)))
    }

    /// The values of the row, and of those that it refers to, with the changes after which the call no longer finds it.
    fn conditions(&mut self, test: &TestCase, row: Row, rows: &[Row]) -> Result<Vec<(Place, i64)>, Stopped> {
        let (program, mut found) = (&test.program, Vec::new());
        let inputs = edit::with_inputs(program, 1 << row.made);
        let makers = rows.iter().rev().map(|it| it.made).filter(|&made| edit::has(inputs, made));
        let places = makers.flat_map(|made| (0..program.statements[made].args.len()).map(move |at| (made, at)));
        for place in places.take(MOST_CONDITIONS_TRIED) {
            let is_flag = matches!(program.statements[place.0].args[place.1], Arg::Literal(Literal::Boolean(_)));
            let mut sides = Vec::new();
            for step in [-1, 1] {
                let Some(other) = self.composer.with_next_value(program, place, step) else { continue };
                // A flag that is only read back turns false too, so there more than one assertion has to give way.
                if self.verdict_by(test, &other, if is_flag { test.expected.len().min(2) } else { 1 })? == Verdict::Lost
                {
                    sides.push((place, step));
                }
            }
            let is_ordered = !matches!(&program.statements[place.0].args[place.1], Arg::Var(var) if program.statements[*var].args.is_empty());
            found.extend(sides.into_iter().take(if is_ordered { 2 } else { 1 }));
        }
        Ok(found)
    }

    fn with_copy(&mut self, program: &Program, position: usize, row: Row, likeness: Likeness) -> Option<Program> {
        let mut other = program.clone();
        edit::insert(&mut other, position, |head| self.composer.stored_copy(head, program, row, likeness))?;
        (other.len() <= LONGEST_PROGRAM_WITH_FIXTURE).then_some(other)
    }

    fn verdict(&mut self, test: &TestCase, other: &Program) -> Result<Verdict, Stopped> {
        self.verdict_by(test, other, 1)
    }

    /// Runs the test with more set-up. It is lost if `losses` of its asserted values have turned into nothing.
    fn verdict_by(&mut self, test: &TestCase, other: &Program, losses: usize) -> Result<Verdict, Stopped> {
        let Some(seen) = self.seen_in(test, other)? else { return Ok(Verdict::Broken) };
        let lost = seen.iter().filter(|(expected, value, _)| !expected.is_default() && !is_something(value)).count();
        Ok(match () {
            () if seen.is_empty() || lost >= losses => Verdict::Lost,
            () if seen.iter().all(|(.., holds)| *holds) => Verdict::Same,
            () => Verdict::Changed,
        })
    }

    /// Whether all the assertions hold, but for those of a size or a count.
    fn is_still_first(&mut self, test: &TestCase, other: &Program) -> Result<bool, Stopped> {
        let is_count = |expected: &Expected| matches!(expected, Expected::Equals(Literal::Int(1) | Literal::Long(1)));
        let seen = self.seen_in(test, other)?.unwrap_or_default();
        Ok(!seen.is_empty() && seen.iter().all(|(expected, _, holds)| *holds || is_count(expected)))
    }

    /// What each assertion comes to. It is empty if the call throws.
    fn seen_in(&mut self, test: &TestCase, other: &Program) -> Result<Option<Vec<Seen>>, Stopped> {
        let shift = other.len() - test.program.len();
        let observed = Observed { program: other.clone(), first_observer: test.focus + shift + 1 };
        let run = self.meter.values_of(observed, LoaderScope::Search, CONFIRM_STEPS)?;
        if run.ending != Ending::Returned {
            return Ok((run.at == test.focus + shift).then(Vec::new));
        }
        let seen = test.expected.range(test.focus..).filter_map(|(position, expected)| {
            let value = run.values.get(position + shift)?;
            let holds = !expected.others().is_empty()
                || expected.strength() != Strength::Exact
                || self.composer.catalog.expectation(other, position + shift, value).as_ref() == Some(expected);
            Some((expected.clone(), value.clone(), holds))
        });
        Ok(Some(seen.collect()))
    }

    /// If the test asserts a change to the first of two rows, makes it assert that the second is as it was.
    fn with_bystander_asserted(&mut self, test: TestCase) -> Result<TestCase, Stopped> {
        let (program, index) = (&test.program, |value: i32| Arg::Literal(Literal::Int(value)));
        let takes = |at: usize, element: i32| {
            let statement = &program.statements[at];
            at > test.focus
                && statement.args.get(1) == Some(&index(element))
                && statement.receiver().is_some_and(|list| is_database_call(&program.statements[list].op))
        };
        let is_of_first = |at: &&usize| {
            program.statements[**at].args.len() == 1
                && program.statements[**at].receiver().is_some_and(|it| takes(it, 0))
        };
        let Some(&read) = test.expected.keys().find(is_of_first) else { return Ok(test) };
        let Some(first) = program.statements[read].receiver().filter(|_| !(0..program.len()).any(|at| takes(at, 1)))
        else {
            return Ok(test);
        };
        let mut longer = program.clone();
        let second =
            longer.push(&program.statements[first].op, vec![program.statements[first].args[0].clone(), index(1)]);
        let twin = longer.push(&program.statements[read].op, vec![Arg::Var(second)]);
        let observed = Observed { program: longer.clone(), first_observer: test.focus + 1 };
        let value = self.expectations(&observed)?.and_then(|mut all| all.swap_remove(twin));
        let Some(value) = value.filter(|it| it.strength() == Strength::Exact) else { return Ok(test) };
        let mut expected = test.expected;
        expected.insert(twin, value);
        Ok(TestCase::new(longer, test.focus, expected))
    }
}

/// Whether the statement looks at what the database holds after the call.
fn reads_database(test: &TestCase, position: usize) -> bool {
    let inputs = edit::with_inputs(&test.program, 1 << position);
    let is_read = |at: usize| {
        edit::has(inputs, at)
            && matches!(&test.program.statements[at].op.kind, OpKind::Call(_))
            && is_database_call(&test.program.statements[at].op)
    };
    (test.focus + 1..=position).any(is_read)
}
