//! Refactors separate tests into a class as a person would write it, with named constants, a fixture, helpers, and
//! parameterised tests ("tables"). Each step rewrites programs and keeps what they do.

mod beans;
mod clean_up;
mod constants;
mod examples;
mod existing_fields;
mod fixture;
mod inherited;
mod long_values;
mod pattern;
mod set_up;
mod shared;
pub mod table;

use std::sync::Arc;

use mockless_java::TestFile;
use mockless_model::{Arg, Block, Op, OpKind, Program, Removal, Statement, Test, TestCase};

use crate::body::BodyOptions;
use crate::helpers::Helpers;
use crate::insertion::Addition;
use crate::members::Members;
use crate::names::title::Title;
use crate::names::variables::Variables;
use crate::scope::Scope;
use crate::{Refactoring, Suite, resources};
pub use constants::name_expected_values;
use table::Table;

/// A test method that is yet to be written, as the steps of this module rewrite it.
pub struct TestPlan {
    /// The indices into [`Suite::tests`] of the tests that the method runs. A table has one for each row.
    pub tests: Vec<usize>,
    pub title: Title,
    pub case: TestCase,
    pub options: BodyOptions,
    pub table: Option<Table>,
    pub uses_fixture: bool,
    /// Whether the method, or the fixture that it uses, closes a resource.
    pub closes: bool,
    /// The fields that the test reads in place of calling a block.
    fields: Vec<String>,
    removals: Vec<Removal>,
}

pub struct Structure {
    pub plans: Vec<TestPlan>,
    pub helpers: Helpers,
    /// The fixture's fields, and its set-up and tear-down methods.
    pub fixture: Vec<Addition>,
}

/// Starts a plan for each of these programs of the suite, at the level of refactoring that it is to get.
pub fn plan(suite: &Suite, titles: &[(usize, Title)], level: &dyn Fn(usize) -> Refactoring) -> Vec<TestPlan> {
    let plan = |(at, title): &(usize, Title)| {
        let (case, options) = (suite.tests[*at].case()?.clone(), BodyOptions::new(level(*at), Variables::default()));
        Some(TestPlan {
            tests: vec![*at],
            title: title.clone(),
            case,
            options,
            table: None,
            uses_fixture: false,
            closes: false,
            fields: Vec::new(),
            removals: Vec::new(),
        })
    };
    titles.iter().filter_map(plan).collect()
}

/// Refactors the planned tests together. `suite` includes tests that are not new, to decide the helpers' parameters.
pub fn arrange(scope: &mut Scope, suite: &[Test], mut plans: Vec<TestPlan>, file: &TestFile) -> Structure {
    let (fields, mut members) = (existing_fields::fields(file), Members::default());
    members.add(&file.members);
    let mut taken = Variables::default();
    for name in scope.inherited_names() {
        members.reserve(&name);
        scope.declare(&name);
    }
    taken.reserve(scope.inherited_fields().iter().map(String::as_str));
    let mut chores = clean_up::extract(scope, &mut plans, file, &mut members);
    taken.reserve(chores.iter().filter_map(|chore| chore.field.as_deref()));
    plans.iter_mut().filter(|plan| plan.shares()).for_each(|plan| inherited::by_origin(plan, &fields));
    let beans = beans::extract(scope, &mut plans, file, &members, &mut taken);
    let (of_beans, first) = (beans.cases(), plans.first().map_or("", |plan| plan.title.method.as_str()));
    let cases = plans.iter().map(|plan| (&plan.case, plan.title.method.as_str()));
    let cases: Vec<_> = cases.chain(of_beans.iter().map(|case| (case, first))).collect();
    let mut helpers = Helpers::write(scope, suite, &cases, members);
    let wiring = beans.write_method(scope, &mut helpers.members);
    for plan in plans.iter_mut().filter(|plan| plan.shares()) {
        constants::name_arguments(scope, plan);
        inherited::by_value(scope, plan, &fields);
    }
    let mut plans = table::gather(scope, plans);
    taken.reserve(fields.iter().map(|field| field.name.as_str()));
    for chore in &mut chores {
        chore.add_maker(|maker| {
            helpers.add(scope, maker, &[], "setUp");
            scope.helper(maker).name.clone()
        });
    }
    // Only a new class gets shared objects. In one that has members, their set-up would also run before the existing tests.
    let mut fixture = if file.members.is_empty() {
        let shared = fixture::extract(scope, &mut plans, beans.fixture, &mut taken);
        crate::fixture::write(scope, &shared, &chores, &mut helpers.members)
    } else {
        crate::fixture::write_apart(scope, &chores, &mut helpers.members)
    };
    fixture.extend(wiring);
    shared::extract(scope, &mut helpers, &mut plans);
    for plan in &mut plans {
        if plan.shares() {
            long_values::extract(scope, &mut helpers, plan);
        }
        if plan.options.level == Refactoring::Closing {
            plan.options.resources = resources::opened(scope.index, &plan.case);
            plan.closes |= !plan.options.resources.is_empty();
        }
        clean_up::note_removals(scope, plan);
        plan.options.taken = taken.clone();
        plan.options.taken.reserve(plan.table.iter().flat_map(Table::names));
    }
    Structure { plans: examples::gather(plans), helpers, fixture }
}

fn block_op(block: &Arc<Block>) -> Arc<Op> {
    let params = block.params.iter().map(|param| param.ty.clone()).collect();
    Op::new(OpKind::Block(block.clone()), params, &block.returns)
}

impl TestPlan {
    fn shares(&self) -> bool {
        self.options.level >= Refactoring::Shared
    }

    /// Rebuilds the program. `write` gets each statement with its variables renumbered, and appends what replaces it.
    /// It returns the new variable, or `None` for a dropped statement, which only other dropped ones may use.
    fn rewrite(&mut self, mut write: impl FnMut(&mut Program, usize, Statement, &[usize]) -> Option<usize>) {
        let (mut program, mut moved) = (Program::default(), Vec::new());
        for (at, statement) in self.case.program.statements.iter().enumerate() {
            let args = statement.args.iter().map(|arg| arg.renumbered(|var| moved[var]));
            let statement = Statement { op: statement.op.clone(), args: args.collect() };
            let new = write(&mut program, at, statement, &moved);
            moved.push(new.unwrap_or(usize::MAX));
        }
        let expected = self.case.expected.iter().map(|(&at, it)| (moved[at], it.renumbered(|var| moved[var])));
        self.case = TestCase::new(program, moved[self.case.focus], expected.collect());
        self.options.expected = self.options.expected.iter().map(|(&at, name)| (moved[at], name.clone())).collect();
    }

    /// Puts an operation without arguments in the place of each argument for which `with` gives one.
    fn replace_arguments(&mut self, mut with: impl FnMut((usize, usize)) -> Option<Arc<Op>>) {
        self.rewrite(|program, at, mut statement, _| {
            for (slot, arg) in statement.args.iter_mut().enumerate() {
                if let Some(op) = with((at, slot)) {
                    *arg = Arg::Var(program.push(&op, Vec::new()));
                }
            }
            Some(program.push(&statement.op, statement.args))
        });
    }
}
