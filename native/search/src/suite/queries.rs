//! Writes tests for the methods of a repository or a mapper that have no code of their own, but a query.

use mockless_model::{Arg, Decision, Expected, Literal, Member, Origin, Program, Strength, TestCase, Type};
use tracing::debug;

use super::draft::Draft;
use super::natural::is_something;
use super::{Suite, SuiteBuilder};
use crate::catalog::OpId;
use crate::executor::{Ending, LoaderScope, Stopped};
use crate::rows::{Likeness, is_row_helper};
use crate::tuning::*;
use crate::{Subject, edit};

/// What Spring Data and Bean Validation throw for an entity that breaks a constraint.
const REFUSALS: [&str; 2] = ["DataIntegrityViolationException", "ConstraintViolationException"];

/// Whether the class under test is an interface that Spring Data or MyBatis implements on the test database.
pub fn is_store(subject: &Subject) -> bool {
    subject.database.iter().flat_map(|database| &database.stores).any(|store| store.class == subject.target)
}

impl SuiteBuilder<'_, '_> {
    /// Adds a test for each query of the class under test, and for the constraints of its entity.
    pub(crate) fn add_query_tests(&mut self, suite: &mut Suite) -> Result<(), Stopped> {
        if !is_store(self.composer.catalog.subject) {
            return Ok(());
        }
        let mut tests = Vec::new();
        // A query that a default method wraps is tested through that, if the search has found a test with rows for it.
        let with_rows = suite.tests.iter().filter(|test| crate::rows::has_rows(&test.program));
        let tested = with_rows.filter_map(|test| test.program.statements[test.focus].op.member());
        let wrapped: Vec<Member> = tested.flat_map(|method| self.composer.catalog.index.calls(method)).collect();
        for op in self
            .open_methods(|builder, method| builder.is_own_query(method) && !wrapped.contains(method))
            .into_iter()
            .take(MOST_QUERIES)
        {
            if self.meter.is_late(QUERY_TESTS_END) {
                break;
            }
            self.composer.catalog.stats(op).hits_target = true;
            let draft = self.row_case(op)?;
            debug!(method = ?self.composer.catalog.op(op).op.member(), is_found = draft.is_some(), "tried a query");
            if let Some(draft) = draft {
                tests.extend(self.assert(&draft, &[])?);
            }
        }
        let savers = self.open_methods(|_, method| ["save", "saveAndFlush"].contains(&&*method.name));
        if let Some(op) =
            savers.into_iter().max_by_key(|op| self.composer.catalog.op(*op).op.member().map(|it| it.name.len()))
        {
            self.composer.catalog.stats(op).hits_target = true;
            tests.extend(self.constraint_tests(op)?);
        }
        suite.kills.extend(tests.iter().map(|_| Vec::new()));
        suite.tests.extend(tests);
        Ok(())
    }

    /// The methods of this kind that were asked for, and that no existing test calls.
    fn open_methods(&mut self, is_wanted: impl Fn(&Self, &Member) -> bool) -> Vec<OpId> {
        let (subject, index) = (self.composer.catalog.subject, self.composer.catalog.index);
        let is_test = |name: &mockless_model::ClassName| index.class(name).is_some_and(|it| it.origin == Origin::Test);
        let tests = index.users(&subject.target).into_iter().filter(is_test).filter_map(|name| index.code(&name));
        let called: Vec<Member> =
            tests.flat_map(|code| code.methods.iter().flat_map(|it| it.calls.clone()).collect::<Vec<_>>()).collect();
        let is_asked = |name: &str| {
            (subject.only_methods.is_empty() || subject.only_methods.iter().any(|it| it == name))
                && subject.except_methods.iter().all(|it| it != name)
        };
        let receiver = self.composer.catalog.type_id(&Type::class(subject.target.as_str()));
        let (mut ops, mut seen) = (Vec::new(), Vec::new());
        for &(op, _) in &self.composer.catalog.calls(receiver).actions {
            let entry = self.composer.catalog.op(op);
            let Some(method) = entry.op.member() else { continue };
            let is_generic = entry.op.params.iter().any(|param| *param == Type::object());
            if is_asked(&method.name)
                && !is_generic
                && !called.contains(method)
                && !seen.contains(method)
                && is_wanted(self, method)
            {
                seen.push(method.clone());
                ops.push(op);
            }
        }
        ops
    }

    /// Whether the project declares the method without a body, and no class of its own implements it.
    fn is_own_query(&self, method: &Member) -> bool {
        let (index, target) = (self.composer.catalog.index, &self.composer.catalog.subject.target);
        let Some(declared) = index.resolve_method(method) else { return false };
        let has_namesake = |name: &mockless_model::ClassName, origin: Origin| {
            let class = index.class(name).filter(|class| class.origin == origin);
            class.is_some_and(|class| {
                class.methods.iter().any(|it| it.name == method.name && it.params.len() == declared.info.params.len())
            })
        };
        let is_standard = declared.info.annotations.is_empty()
            && has_namesake(
                &mockless_model::ClassName::new("org/springframework/data/repository/CrudRepository"),
                Origin::Dependency,
            )
            && self
                .composer
                .catalog
                .database()
                .is_some_and(|it| it.stores.iter().any(|it| it.class == *target && it.entity.is_some()));
        let parts = index.supertypes(target).into_iter().chain([target.clone()]);
        let is_by_hand = parts.into_iter().any(|part| {
            has_namesake(&mockless_model::ClassName::new(&format!("{}Impl", part.as_str())), Origin::Project)
        });
        declared.info.flags.is_abstract()
            && self.composer.catalog.origin(&declared.declarer) == Origin::Project
            && !is_standard
            && !is_by_hand
    }

    /// Finds rows and arguments with which the call finds or changes something.
    pub(super) fn row_case(&mut self, op: OpId) -> Result<Option<Draft>, Stopped> {
        let mut drafts_left = MOST_ROW_DRAFTS;
        for attempt in 0..ROW_CASE_TRIES {
            let mut program = Program::default();
            self.composer.matches_rows = true;
            let call = self.composer.try_call(&mut program, op, None, 0);
            self.composer.matches_rows = false;
            let Some(call) =
                call.filter(|_| edit::literals(&program).all(|(_, it)| *it != Literal::Null || attempt > 2))
            else {
                continue;
            };
            let mut candidates = vec![program.clone()];
            // An argument that equals the row's value misses it if the query asks for greater or smaller ones.
            let places = (1..program.statements[call].args.len()).map(|arg_index| (call, arg_index));
            for (place, step) in places.flat_map(|place| [(place, -1), (place, 1)]).filter(|_| attempt % 2 == 0) {
                candidates.extend(self.composer.with_next_value(&program, place, step));
            }
            for candidate in candidates.into_iter().map(|it| self.composer.tidy(it)).collect::<Vec<_>>() {
                let run = self.meter.values_of(candidate.clone().into(), LoaderScope::Search, MOST_STEPS)?;
                let is_void = *candidate.type_of(candidate.len() - 1) == Type::Void;
                if run.at + 1 < candidate.len() {
                    debug!(ending = ?run.ending, run.at, program = edit::brief(&candidate), "could not make the rows");
                    break;
                }
                if run.ending != Ending::Returned || !(is_void || run.values.last().is_some_and(is_something)) {
                    continue;
                }
                let draft = self.drafts(&[candidate])?.pop().flatten().filter(shows_rows);
                drafts_left -= 1;
                if draft.is_some() || drafts_left == 0 {
                    return Ok(draft);
                }
            }
        }
        Ok(None)
    }

    /// Tests that an entity is refused if a unique value is taken, or a required one is missing.
    fn constraint_tests(&mut self, save: OpId) -> Result<Vec<TestCase>, Stopped> {
        let (composer, mut valid) = (&mut *self.composer, Program::default());
        let params = composer.catalog.op(save).params.clone();
        let Some(table) = params.get(1).and_then(|ty| composer.catalog.table_of_type(composer.catalog.ty(*ty))) else {
            return Ok(Vec::new());
        };
        let Some(store) = composer.catalog.single_of(params[0]).and_then(|op| composer.single(&mut valid, op)) else {
            return Ok(Vec::new());
        };
        composer.matches_rows = true;
        let saved = composer.saved_row(&mut valid, table);
        composer.matches_rows = false;
        let row =
            composer.catalog.rows_in(&valid).into_iter().find(|row| Some(row.var) == saved && row.made != row.var);
        let Some(row) = row else { return Ok(Vec::new()) };

        let maker = OpId::of(&valid.statements[row.made].op);
        let (mut tests, saver) = (Vec::new(), self.composer.catalog.op(save).op.clone());
        let call = |mut program: Program, entity: usize| {
            program.push(&saver, vec![Arg::Var(store), Arg::Var(entity)]);
            program
        };
        // The entity must be accepted as it is, or each of the others would be refused for some other reason.
        let accepted = call(edit::prefix(&valid, row.var), row.made);
        if self.meter.coverage_of(&accepted, LoaderScope::Confirm, CONFIRM_STEPS)?.ending != Ending::Returned {
            return Ok(tests);
        }
        for position in 0..valid.statements[row.made].args.len() {
            let Some(property) = self.composer.catalog.property((maker, position)) else { continue };
            let mut broken = Vec::new();
            if property.is_unique {
                let (mut program, likeness) =
                    (valid.clone(), Likeness { kept: &[(row.made, position)], changed: None });
                let twin = self.composer.copy_row(&mut program, &valid, row, likeness);
                broken.extend(twin.map(|twin| (call(program, twin), "is taken")));
            }
            if property.is_required && is_row_helper(&valid.statements[row.made].op) {
                let mut program = accepted.clone();
                program.statements[row.made].args[position] = Arg::Literal(Literal::Null);
                let needed = edit::with_inputs(&program, 1 << (program.len() - 1));
                broken.push((edit::keep(&program, needed), "is null"));
            }
            for (program, state) in broken {
                let (run, focus) =
                    (self.meter.coverage_of(&program, LoaderScope::Confirm, CONFIRM_STEPS)?, program.len() - 1);
                if let Ending::Threw { class, .. } = run.ending
                    && run.at == focus
                    && REFUSALS.contains(&class.local())
                    && tests.len() < MOST_CONSTRAINT_TESTS
                {
                    let mut test = TestCase::new(program, focus, [(focus, Expected::throws(class, None))].into());
                    test.evidence.conditions =
                        vec![format!("{} {state}", crate::values::words_of(&property.name).join(" "))];
                    tests.push(test);
                }
            }
        }
        Ok(tests)
    }
}

/// Whether the draft asserts something that the call found, or that it changed in the database.
pub(super) fn shows_rows(draft: &Draft) -> bool {
    let program = &draft.observed.program;
    let reads_database = |position: usize| {
        let inputs = edit::with_inputs(program, 1 << position);
        (draft.observed.first_observer..=position)
            .any(|at| edit::has(inputs, at) && crate::rows::is_database_call(&program.statements[at].op))
    };
    let says_something = |&position: &usize| {
        draft.expected[position]
            .as_ref()
            .is_some_and(|it| it.strength() != Strength::Exception && (!it.is_default() || reads_database(position)))
    };
    draft.shows_effect() && draft.effects.iter().any(says_something)
}

/// A made-up decision that tells the tests of an entity's constraints apart, since their call takes no branch.
pub(crate) fn constraint_of(test: &TestCase) -> Option<Decision> {
    let name = test.evidence.conditions.first()?;
    let method = test.program.statements[test.focus].op.member()?.clone();
    let position = name.bytes().fold(0_u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into())) as usize;
    Some(Decision { method, position, count: 0, way: 0 })
}
