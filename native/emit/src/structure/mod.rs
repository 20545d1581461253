//! From tests that each stand alone to a class as a person would lay it out: constants by name, tables for tests that
//! differ only in values, a fixture, and helpers. Each step rewrites programs and keeps what they do.

mod constants;
mod fixture;
mod inherited;
mod long_values;
mod pattern;
mod set_up;
mod shared;
pub mod table;

use std::sync::Arc;

use mockless_model::{Arg, Block, Op, OpKind, Program, Statement, TestCase, Type};

use crate::{Polish, resources};
use crate::body::Form;
use crate::helpers::{Helpers, Members};
use crate::names::title::Title;
use crate::names::variables::Variables;
use crate::scope::Scope;
use crate::source::fixtures::Field;
use crate::source::insertion::Addition;
use crate::source::marker::Entry;
use table::Table;

/// One test method.
pub struct Unit {
    /// The suite's tests that it runs.
    pub tests: Vec<usize>,
    pub title: Title,
    pub case: TestCase,
    pub form: Form,
    pub table: Option<Table>,
    pub uses_fixture: bool,
    /// Whether it, or the fixture that it uses, closes something.
    pub closes: bool,
}

pub struct Structure {
    pub units: Vec<Unit>,
    pub helpers: Helpers,
    /// Fields, set-up and clean-up.
    pub fixture: Vec<Addition>,
}

/// What the file holds already.
#[derive(Default)]
pub struct Existing {
    pub members: Members,
    pub fields: Vec<Field>,
    /// Members that are to count as present, though the user may have changed them since.
    pub recorded: Vec<Entry>,
}

impl Unit {
    pub fn new(test: usize, title: Title, case: &TestCase, polish: Polish) -> Unit {
        let form = Form::new(polish, Variables::default());
        Unit { tests: vec![test], title, case: case.clone(), form, table: None, uses_fixture: false, closes: false }
    }

    fn shares(&self) -> bool {
        self.form.polish >= Polish::Shared
    }
}

/// `suite` has all tests, new or not.
pub fn arrange(scope: &mut Scope, suite: &[TestCase], mut units: Vec<Unit>, existing: &Existing) -> Structure {
    units.iter_mut().filter(|unit| unit.shares()).for_each(|unit| inherited::by_origin(unit, &existing.fields));
    let cases: Vec<&TestCase> = units.iter().map(|unit| &unit.case).collect();
    let mut helpers = Helpers::write(scope, suite, &cases, existing.members.clone(), &existing.recorded);
    for unit in units.iter_mut().filter(|unit| unit.shares()) {
        constants::name_arguments(scope, unit);
        inherited::by_value(scope, unit, &existing.fields);
    }
    let mut units = table::gather(scope, units);
    let mut taken = Variables::default();
    taken.reserve(existing.fields.iter().map(|field| field.name.as_str()));
    // Only a new class gets a fixture. In one that has members, its set-up would also run before the existing tests.
    let mut fixture = Vec::new();
    if existing.members.is_empty() {
        let shared = fixture::extract(scope, &mut units, &mut taken);
        fixture = crate::fixture::write(scope, &shared);
    }
    shared::extract(scope, &mut helpers, &mut units);
    for unit in &mut units {
        if unit.shares() {
            long_values::extract(scope, &mut helpers, unit);
        }
        if unit.form.polish == Polish::Closing {
            unit.form.resources = resources::opened(scope.index, &unit.case);
            unit.closes |= !unit.form.resources.is_empty();
        }
        unit.form.taken = taken.clone().of_fields();
        unit.form.taken.reserve(unit.table.iter().flat_map(Table::names));
    }
    Structure { units, helpers, fixture }
}

/// Finishes a unit's form. This comes last, as it may add an import.
pub fn name_expected_values(scope: &mut Scope, unit: &mut Unit) {
    if unit.shares() {
        constants::name_expected(scope, unit);
    }
}

fn block_op(block: &Arc<Block>) -> Arc<Op> {
    let params = block.params.iter().map(|param| param.ty.clone()).collect();
    Op::new(OpKind::Block(block.clone()), params, &block.returns)
}

impl Unit {
    /// Makes the program anew. `write` gets each statement with its variables renumbered, appends what stands for it,
    /// and returns the new variable, or nothing for one that is gone and that only gone ones use.
    fn rewrite(&mut self, mut write: impl FnMut(&mut Program, usize, Statement, &[usize]) -> Option<usize>) {
        let (mut program, mut moved) = (Program::default(), Vec::new());
        for (at, statement) in self.case.program.statements.iter().enumerate() {
            let args =
                statement.args.iter().map(|arg| arg.renumbered(|var| moved[var]));
            let statement = Statement { op: statement.op.clone(), args: args.collect() };
            let new = write(&mut program, at, statement, &moved);
            moved.push(new.unwrap_or(usize::MAX));
        }
        let expected = self.case.expected.iter().map(|(&at, it)| (moved[at], it.renumbered(|var| moved[var])));
        self.case = TestCase::new(program, moved[self.case.focus], expected.collect());
        self.form.expected = self.form.expected.iter().map(|(&at, name)| (moved[at], name.clone())).collect();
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
