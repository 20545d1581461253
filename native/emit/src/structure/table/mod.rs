//! Tests that differ only in values become one parameterised test.

use mockless_model::{ClassName, Expected, Extent, Literal, Member, Op, Primitive, Statement, TestCase, Type};

use super::pattern::{self, HoleValue, Pattern, Shape, grouped};
use super::{TestPlan, long_values};
use crate::Framework;
use crate::assertion::{rounded, tolerance};
use crate::names::title::Title;
use crate::names::variables::{self, Variables};
use crate::names::words;
use crate::scope::Scope;

mod order;
mod source;

/// Fewer tests than this stay separate, since they read better under their own names.
const FEWEST_ROWS: usize = 3;
const MOST_COLUMNS: usize = 5;
const PARAMETERIZED: &str = "org/junit/jupiter/params/ParameterizedTest";

pub struct Table {
    columns: Vec<(Type, String)>,
    rows: Vec<Vec<HoleValue>>,
}

/// A test, split into the shape that the rows of a table must share and the values that may differ.
struct Row {
    plan: TestPlan,
    pattern: Pattern,
    /// What is expected, without the values that a column could hold.
    claims: Vec<(usize, RowCheck)>,
    /// The expected values that a column could hold, each with the position of its statement.
    expected: Vec<(usize, Type, HoleValue)>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum RowCheck {
    Fixed(Expected),
    /// The result equals a cell of this type, within this tolerance.
    Equals(Type, Option<String>),
    ThrowsSaying(ClassName, Extent),
}

/// Joins the tests that can share a table. Each table takes the place of its first row.
pub fn gather(scope: &Scope, plans: Vec<TestPlan>) -> Vec<TestPlan> {
    let can_run = match scope.style.framework {
        // Start no first table here, since its imports would conflict with those that another git branch adds.
        Framework::Jupiter if scope.is_kept_mergeable() => scope.is_imported("ParameterizedTest"),
        Framework::Jupiter => scope.has_class(PARAMETERIZED),
        other => other == Framework::TestNg,
    };
    if !can_run {
        return plans;
    }
    let rows = plans.into_iter().map(|plan| Row::of(scope, plan)).enumerate();
    let mut gathered: Vec<(usize, TestPlan)> = Vec::new();
    for group in grouped(rows, |(at, row)| row.key(scope).ok_or(*at)) {
        let (positions, rows): (Vec<usize>, Vec<Row>) = group.into_iter().unzip();
        match joined(scope, rows) {
            Ok(table) => gathered.push((positions[0], *table)),
            Err(rows) => gathered.extend(positions.into_iter().zip(rows.into_iter().map(|row| row.plan))),
        }
    }
    gathered.sort_by_key(|(position, _)| *position);
    gathered.into_iter().map(|(_, plan)| plan).collect()
}

impl Table {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|(_, name)| name.as_str())
    }
}

type Key = (Shape, Vec<(usize, RowCheck)>, Option<usize>, crate::Refactoring);

impl Row {
    fn of(scope: &Scope, plan: TestPlan) -> Row {
        let case = &plan.case;
        let members = (0..case.program.len()).filter(|&at| !pattern::is_passed_constant(scope.index, case, at));
        let pattern = Pattern::of(scope.index, &case.program, &members.collect());
        let position = |at: usize| pattern.members.binary_search(&at).unwrap_or(usize::MAX);
        let (mut claims, mut expected) = (Vec::new(), Vec::new());
        for (&at, claim) in &case.expected {
            let (claim, cell) =
                split(scope, case, at, claim).unwrap_or_else(|| (RowCheck::Fixed(claim.renumbered(position)), None));
            claims.push((position(at), claim));
            expected.extend(cell.map(|(ty, value)| (at, ty, value)));
        }
        Row { plan, pattern, claims, expected }
    }

    fn key(&self, scope: &Scope) -> Option<Key> {
        let is_long = |value: &HoleValue| matches!(value, HoleValue::Literal(it) if long_values::is_long(scope, it));
        let focus = self.pattern.members.binary_search(&self.plan.case.focus).ok();
        let is_request = self.plan.case.program.statements[self.plan.case.focus].op.request().is_some();
        let fits = self.plan.shares() && !is_request && !self.values().iter().any(is_long);
        fits.then(|| (self.pattern.shape.clone(), self.claims.clone(), focus, self.plan.options.level))
    }

    fn values(&self) -> Vec<HoleValue> {
        self.pattern.values().into_iter().chain(self.expected.iter().map(|(.., value)| value.clone())).collect()
    }
}

/// Splits an assertion into what all rows share and the cell that completes it. `true`, `false` and `null` get no cell,
/// so that they stay in the test's name.
fn split(
    scope: &Scope,
    case: &TestCase,
    at: usize,
    expected: &Expected,
) -> Option<(RowCheck, Option<(Type, HoleValue)>)> {
    let (claim, ty, value) = match expected {
        Expected::Equals(Literal::Boolean(_) | Literal::Class(_)) => return None,
        Expected::Equals(value) if value.ty().is_none() => {
            return None;
        }
        Expected::Equals(value) => {
            let is_number = matches!(case.program.type_of(at).unboxed(), Some(Primitive::Float | Primitive::Double));
            let tolerance = tolerance(std::slice::from_ref(value)).filter(|_| is_number);
            let value = if tolerance.is_some() { rounded(value) } else { value.clone() };
            (RowCheck::Equals(value.ty()?, tolerance), value.ty()?, HoleValue::Literal(value))
        }
        Expected::EnumConstant(class, name) => {
            let ty = case.program.type_of(at).clone();
            if ty.class_name() != Some(class) || !scope.index.is_accessible(class, scope.package) {
                return None;
            }
            let field = Member { owner: class.clone(), name: name.clone(), descriptor: ty.descriptor().into() };
            (RowCheck::Equals(ty.clone(), None), ty, HoleValue::Constant(field))
        }
        Expected::Throws { class, message: Some(message), extent } => (
            RowCheck::ThrowsSaying(class.clone(), *extent),
            Type::string(),
            HoleValue::Literal(Literal::String(message.clone())),
        ),
        _ => return None,
    };
    Some((claim, Some((ty, value))))
}

fn joined(scope: &Scope, mut rows: Vec<Row>) -> Result<Box<TestPlan>, Vec<Row>> {
    let (first, holes) = (&rows[0], rows[0].pattern.holes.len());
    let values: Vec<Vec<HoleValue>> = rows.iter().map(Row::values).collect();
    let of_holes = first.pattern.holes.iter().map(|hole| hole.ty.clone());
    let types: Vec<Type> = of_holes.chain(first.expected.iter().map(|(_, ty, _)| ty.clone())).collect();
    let columns = pattern::columns(&values, &types, |_| false);
    let heads = pattern::heads(&columns);
    if rows.len() < FEWEST_ROWS || heads.len() > MOST_COLUMNS || heads.first().is_none_or(|&head| head >= holes) {
        return Err(rows);
    }

    let case = &first.plan.case;
    let mut taken = Variables::default();
    taken.reserve(case.program.statements.iter().filter_map(Statement::name));
    let property = |at: usize| case.program.statements[at].op.member().map(|it| words::property_or_name(&it.name));
    let mut name = |head: usize| match first.pattern.holes.get(head) {
        Some(hole) => taken.first_free(&hole.names(scope.index, scope.package, &case.program)),
        None => match first.expected[head - holes].0 {
            at if matches!(case.expected[&at], Expected::Throws { .. }) => taken.fresh("message"),
            at if at == case.focus => taken.fresh("expected"),
            at => taken.fresh(&format!("expected{}", property(at).unwrap_or_default())),
        },
    };
    let named: Vec<(Type, String)> = heads.iter().map(|&head| (types[head].clone(), name(head))).collect();
    let column = |position: usize| Some(&named[heads.binary_search(&columns[position]?).ok()?]);

    let titles: Vec<&Title> = rows.iter().map(|row| &row.plan.title).collect();
    let inputs = heads.iter().zip(&named).filter(|(head, _)| **head < holes);
    let inputs: Vec<String> = inputs
        .map(|(_, (ty, name))| words::upper_camel(&variables::in_full(name).unwrap_or_else(|| variables::for_type(ty))))
        .collect();
    let title = Title::of_table(&titles, &inputs);
    let mut order: Vec<usize> = (0..rows.len()).collect();
    order.sort_by(|&a, &b| order::compare(scope.index, &values[a], &values[b]));
    let tests = order.iter().map(|&row| rows[row].plan.tests[0]).collect();

    let Row { mut plan, pattern, expected, .. } = rows.swap_remove(0);
    let cells =
        expected.iter().enumerate().filter_map(|(position, (at, ..))| Some((*at, column(holes + position)?.1.clone())));
    plan.options.expected.extend(cells);
    plan.replace_arguments(|place| {
        let (ty, name) = column(pattern.holes.iter().position(|hole| hole.place == place)?)?;
        Some(Op::named(name, ty))
    });
    let rows = order.iter().map(|&row| heads.iter().map(|&head| values[row][head].clone()).collect()).collect();
    Ok(Box::new(TestPlan { tests, title, table: Some(Table { columns: named, rows }), ..plan }))
}
