//! Objects that many tests start from become fields, which a set-up method fills.

use std::collections::{BTreeMap, BTreeSet};

use mockless_model::{Arg, Origin, Program, TestCase};

use super::pattern::grouped;
use super::set_up::{self, Destination, SetUp};
use super::{Unit, name_op, resources};
use crate::body::{Form, Statements};
use crate::helpers::Helpers;
use crate::names::variables::{self, Variables};
use crate::scope::Scope;
use crate::source::insertion::{Addition, Place};
use crate::{Framework, Polish};

/// Every test pays for all of them, and a reader has to keep them in mind.
const MOST_OBJECTS: usize = 3;

#[derive(Default)]
struct Fixture {
    program: Program,
    fields: BTreeMap<usize, String>,
    resources: BTreeSet<usize>,
}

/// The members that the class needs for it. The names of the fields are added to `taken`.
pub fn extract(scope: &mut Scope, helpers: &Helpers, units: &mut [Unit], taken: &mut Variables) -> Vec<Addition> {
    let mut fixture = Fixture::default();
    for _ in 0..MOST_OBJECTS {
        let Some(users) = commonest(scope, units, &fixture) else { break };
        fixture.take_in(scope, units, &users, taken);
    }
    if fixture.fields.is_empty() { Vec::new() } else { fixture.write(scope, helpers) }
}

/// Those who share the set-up that saves most. It must be the usual one for its type, or the field would mislead,
/// unless it has several results and so cannot be a helper.
fn commonest(scope: &Scope, units: &[Unit], fixture: &Fixture) -> Option<Vec<SetUp>> {
    let sharing = units.iter().enumerate().filter(|(_, unit)| unit.shares());
    let found = sharing.flat_map(|(at, unit)| set_up::find(scope.index, at, &unit.case, Destination::Fixture));
    let key = |it: &SetUp| {
        let unit = &units[it.unit];
        let opened = resources::opened(scope.index, &unit.case);
        let closes = unit.form.polish == Polish::Closing && it.pattern.members.iter().any(|at| opened.contains(at));
        (it.pattern.shape.clone(), it.pattern.values(), it.pattern.members.binary_search(&it.root).ok(), closes)
    };
    let mut groups = grouped(found, key);
    groups.iter_mut().for_each(|users| users.dedup_by_key(|it| it.unit));
    let is_worth_it = |users: &Vec<SetUp>| {
        let ty = units[users[0].unit].case.program.type_of(users[0].root);
        let has_one = |unit: &&Unit| (0..unit.case.focus).any(|at| unit.case.program.type_of(at) == ty);
        let is_own =
            ty.class_name().and_then(|name| scope.index.class(name)).is_some_and(|it| it.origin != Origin::Jdk);
        let is_usual = 5 * users.len() >= units.len() && 2 * users.len() >= units.iter().filter(has_one).count();
        // A collaborator of a collaborator belongs in the helper that builds those.
        let leads = |user: &&SetUp| {
            let case = &units[user.unit].case;
            case.program.statements[case.focus].vars().any(|var| var == user.root)
        };
        (is_own || users[0].calls > 1)
            && users.iter().filter(leads).count() >= if units.len() > 4 { 3 } else { 2 }
            && (is_usual || users.iter().filter(|user| user.needed.len() > 1).count() >= 3)
            && fixture.fields.keys().all(|&at| fixture.program.type_of(at) != ty)
    };
    groups.into_iter().filter(is_worth_it).rev().max_by_key(|users| users.len() * users[0].calls)
}

impl Fixture {
    fn take_in(&mut self, scope: &Scope, units: &mut [Unit], users: &[SetUp], taken: &mut Variables) {
        let (first, from) = (&users[0], units[users[0].unit].case.clone());
        let (program, moved) = first.pattern.lifted(&from.program, |_| None);
        let shift = self.program.len();
        for statement in program.statements {
            let args =
                statement.args.iter().map(|arg| arg.var().map_or_else(|| arg.clone(), |var| Arg::Var(var + shift)));
            self.program.push(&statement.op, args.collect());
        }
        let closes = units[first.unit].form.polish == Polish::Closing;
        let opened = if closes { resources::opened(scope.index, &from) } else { BTreeSet::new() };
        // By position among the members. The object itself comes last, and gets the first choice of name.
        let mut names = vec![None; moved.len()];
        for (position, at) in first.pattern.members.iter().enumerate().rev() {
            if opened.contains(at) || users.iter().any(|user| user.needed.contains(&user.pattern.members[position])) {
                let name = taken.fresh(&variables::for_type(from.program.type_of(*at)));
                self.fields.insert(moved[position] + shift, name.clone());
                self.resources.extend(opened.contains(at).then_some(moved[position] + shift));
                names[position] = Some(name);
            }
        }
        for user in users {
            let unit = &mut units[user.unit];
            unit.uses_fixture = true;
            unit.closes |= first.pattern.members.iter().any(|at| opened.contains(at));
            unit.rewrite(|program, at, statement, _| match user.pattern.members.binary_search(&at) {
                Ok(position) => {
                    Some(program.push(&name_op(names[position].as_ref()?, &statement.op.returns), Vec::new()))
                }
                Err(_) => Some(program.push(&statement.op, statement.args)),
            });
        }
    }

    fn write(self, scope: &mut Scope, helpers: &Helpers) -> Vec<Addition> {
        let mut fields = String::new();
        for (&at, name) in &self.fields {
            let declaration = format!("private {} {name};", scope.ty(self.program.type_of(at)));
            fields
                .extend(scope.take_suppression().into_iter().chain([declaration]).map(|line| format!("    {line}\n")));
        }
        let [before, after] = scope.style.framework.fixture_annotations();
        let form = Form { fields: self.fields.clone(), ..Form::new(Polish::Styled, Variables::default()) };
        let case = TestCase::new(self.program.clone(), self.program.len(), BTreeMap::new());
        let statements = Statements::write(scope, helpers, &case, &form);
        let mut lines = head(scope, before, "setUp", &statements.throws);
        statements.print(&mut lines);
        let mut methods = vec![lines];

        if !self.resources.is_empty() {
            let may_throw = |&at: &usize| !resources::close_throws(scope.index, self.program.type_of(at)).is_empty();
            let throws =
                self.resources.iter().any(may_throw).then(|| format!(" throws {}", scope.named("java/lang/Exception")));
            let mut lines = head(scope, after, "tearDown", &throws.unwrap_or_default());
            lines.extend(self.resources.iter().rev().map(|at| format!("        {}.close();", self.fields[at])));
            methods.push(lines);
        }
        let methods =
            methods.into_iter().map(|lines| Addition { place: Place::SetUp, text: lines.join("\n") + "\n    }\n" });
        [Addition { place: Place::Fields, text: fields }].into_iter().chain(methods).collect()
    }
}

fn head(scope: &mut Scope, annotation: &str, name: &str, throws: &str) -> Vec<String> {
    // TestNG skips a method that is not in the groups which it runs.
    let always = if scope.style.framework == Framework::TestNg { "(alwaysRun = true)" } else { "" };
    let annotation = format!("@{}{always}", scope.named(annotation));
    let signature = format!("{}void {name}(){throws} {{", scope.style.visibility());
    [annotation]
        .into_iter()
        .chain(scope.take_suppression())
        .chain([signature])
        .map(|line| format!("    {line}"))
        .collect()
}
