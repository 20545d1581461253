//! Takes the objects that a test has only once out of the tests, and makes them fields. No statement of a test moves, so
//! this is done at every level of refactoring.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use mockless_java::{MemberKind, TestFile, tokens};
use mockless_model::{
    Arg, Block, BlockKind, FieldValue, Fixture, FixtureField, Graph, Op, OpKind, Program, Statement, TestCase, Type,
};

use super::{TestPlan, block_op};
use crate::Refactoring;
use crate::body::{BodyOptions, Statements};
use crate::helpers::Signature;
use crate::insertion::{Addition, Place};
use crate::layout::BODY_INDENT;
use crate::members::Members;
use crate::names::{variables, variables::Variables, words};
use crate::scope::{HelperCall, Scope};

#[derive(Default)]
pub struct Beans {
    /// What the set-up method of a new class starts with.
    pub fixture: Fixture,
    /// The helper that each test calls first, where no set-up method can make the beans, with what it does.
    method: Option<(Arc<Block>, Fixture)>,
}

pub fn extract(
    scope: &Scope,
    plans: &mut [TestPlan],
    file: &TestFile,
    members: &Members,
    taken: &mut Variables,
) -> Beans {
    let graphs =
        || plans.iter().flat_map(|plan| (0..plan.case.program.len()).filter_map(|at| graph_at(&plan.case.program, at)));
    let wiring = graphs().next().map(|(block, graph)| Wiring::of(plans, block, graph));
    let mut beans = Beans::default();
    if file.members.is_empty() {
        let recipes: Vec<Option<Program>> = plans.iter().filter_map(recipe_of_graph).collect();
        let is_shared = recipes.iter().all(|it| it.is_some() && *it == recipes[0]);
        beans.fixture = into_fixture(plans, wiring.as_ref().filter(|_| is_shared), taken);
        if is_shared {
            return beans;
        }
    }
    if let Some(wiring) = wiring {
        beans.method = wiring.into_method(scope, plans, file, members, taken);
    }
    beans
}

impl Beans {
    /// The programs that are printed outside the tests, and may call helpers too.
    pub fn cases(&self) -> Vec<TestCase> {
        let programs = std::iter::once(&self.fixture).chain(self.method.iter().map(|(_, it)| it)).map(|it| &it.set_up);
        programs.map(|program| TestCase::new(program.clone(), program.len(), BTreeMap::new())).collect()
    }

    /// Writes the helper that makes the beans and its fields, as far as the file lacks them.
    pub fn write_method(&self, scope: &mut Scope, members: &mut Members) -> Vec<Addition> {
        let Some((block, fixture)) = &self.method else { return Vec::new() };
        let mut options = BodyOptions::new(Refactoring::Styled, Variables::default());
        options.taken.reserve(block.params.iter().map(|param| param.name.as_str()));
        fixture.locals.iter().for_each(|(at, name)| options.taken.give(*at, name));
        for field in &fixture.fields {
            if let FieldValue::SetUp(at) = field.value {
                options.fields.insert(at, field.name.clone());
            }
        }
        let mut lines = Vec::new();
        Statements::of_program(scope, &fixture.set_up, &options).print(&mut lines);
        let body = lines.iter().map(|line| line.get(BODY_INDENT..).unwrap_or_default()).collect::<Vec<_>>().join("\n");
        let parameters: Vec<usize> = (0..block.params.len()).collect();
        let signature = Signature::of(scope, block, &parameters, "private", block.throws);
        let is_there = |name: &String| members.lacking(&signature.print(name, &body)).is_empty();
        let mut names = std::iter::once(block.name.clone()).chain(words::variants(&block.name));
        let name = names.find(|name| !members.has_name(name) || is_there(name)).unwrap_or_default();
        let mut additions =
            Vec::from_iter((!is_there(&name)).then(|| Addition::new(Place::End, signature.print(&name, &body))));
        members.reserve(&name);
        scope.declare_helper(block, HelperCall { name, parameters });

        let mut new = fixture.clone();
        new.fields.retain(|field| !members.has_name(&field.name));
        new.fields.iter().for_each(|field| members.reserve(&field.name));
        additions.extend(
            (!new.fields.is_empty()).then(|| Addition::new(Place::Fields, crate::fixture::fields(scope, &new))),
        );
        additions
    }
}

/// The graph of a class's tests, with the statements of it that those tests need.
struct Wiring {
    block: Arc<Block>,
    graph: Arc<Graph>,
    needed: Vec<usize>,
    /// The positions of the beans that the tests name.
    used: BTreeSet<usize>,
}

impl Wiring {
    fn of(plans: &[TestPlan], block: &Arc<Block>, graph: &Arc<Graph>) -> Wiring {
        let (mut needed, mut used) = (BTreeSet::new(), BTreeSet::new());
        for case in plans.iter().map(|plan| &plan.case) {
            for (var, position) in (0..case.program.len()).filter_map(|at| Some((at, bean_at(&case.program, at)?))) {
                let users: Vec<&Statement> =
                    case.program.statements.iter().filter(|it| it.vars().any(|it| it == var)).collect();
                if users.is_empty() && !case.compares_with(var) {
                    continue;
                }
                used.insert(position);
                let statement = graph.beans[position].statement;
                needed.extend(graph.program.statements[statement].vars().chain([statement]));
                if is_leaf(&graph.program, statement) {
                    continue;
                }
                for user in users.iter().map(Some).chain(case.compares_with(var).then_some(None)) {
                    let called = user.filter(|it| it.receiver() == Some(var)).and_then(|it| it.op.member());
                    match graph.needs.iter().find(|(method, _)| Some(method) == called) {
                        Some((_, statements)) => needed.extend(statements),
                        None => needed.extend(0..graph.program.len()),
                    }
                }
            }
        }
        // The fakes that have a name come first, so that each bean's own lines stand together.
        let takers =
            |at: usize| needed.iter().filter(|it| graph.program.statements[**it].vars().any(|var| var == at)).count();
        let is_named = |at: usize| used.iter().any(|it| graph.beans[*it].statement == at) || takers(at) > 1;
        let mut first = BTreeSet::new();
        for &at in needed.iter().filter(|&&at| is_leaf(&graph.program, at) && is_named(at)) {
            first.extend(graph.program.statements[at].vars().chain([at]));
        }
        let needed = first.iter().chain(needed.difference(&first)).copied().collect();
        Wiring { block: block.clone(), graph: graph.clone(), needed, used }
    }

    /// Appends the needed statements, and returns the variable of each bean. `parameter` gives a parameter's value.
    fn append(&self, program: &mut Program, parameter: impl Fn(&mut Program, usize) -> Arg) -> Vec<Option<usize>> {
        let mut moved: BTreeMap<usize, Arg> = BTreeMap::new();
        for &at in &self.needed {
            let statement = &self.graph.program.statements[at];
            let new = match self.block.params.iter().position(|param| Some(&*param.name) == statement.name()) {
                Some(position) => parameter(program, position),
                None => {
                    let args = statement.args.iter().map(|arg| arg.var().map_or(arg, |var| &moved[&var]).clone());
                    Arg::Var(program.push(&statement.op, args.collect()))
                }
            };
            moved.insert(at, new);
        }
        self.graph.beans.iter().map(|bean| moved.get(&bean.statement)?.var()).collect()
    }

    /// Lets the tests read the fields that the file's own set-up fills, or else call a helper that fills them.
    fn into_method(
        self,
        scope: &Scope,
        plans: &mut [TestPlan],
        file: &TestFile,
        members: &Members,
        taken: &mut Variables,
    ) -> Option<(Arc<Block>, Fixture)> {
        let mut block = Block { kind: BlockKind::Extracted, returns: Type::Void, ..(*self.block).clone() };
        let (mut names, mut is_all_there) = (BTreeMap::new(), true);
        for &position in &self.used {
            let bean = &self.graph.beans[position];
            let ty = scope.clone().ty(self.graph.program.type_of(bean.statement));
            let is_there = |name: &String| members.lacking(&format!("private {ty} {name};")).is_empty();
            let mut choices = std::iter::once(bean.name.clone()).chain(words::alternatives(&bean.name));
            let is_free = |name: &String| !members.has_name(name) && taken.clone().fresh(name) == *name;
            let name =
                choices.find(|name| (is_free(name) || is_there(name)) && !names.values().any(|it| it == name))?;
            is_all_there &= is_there(&name);
            taken.reserve([name.as_str()]);
            names.insert(position, name);
        }
        let mut locals = taken.clone();
        block.params.iter_mut().for_each(|param| param.name = locals.fresh(&param.name));
        let mut fixture = Fixture::default();
        let named = |program: &mut Program, at: usize| {
            Arg::Var(program.push(&Op::named(&block.params[at].name, &block.params[at].ty), Vec::new()))
        };
        for (position, var) in self.append(&mut fixture.set_up, named).into_iter().enumerate() {
            match (var, names.get(&position)) {
                (Some(var), Some(name)) => {
                    fixture.fields.push(FixtureField { name: name.clone(), value: FieldValue::SetUp(var) })
                }
                (Some(var), None) => fixture.locals.push((var, locals.fresh(&self.graph.beans[position].name))),
                _ => {}
            }
        }
        let is_reused =
            is_all_there && self.block.params.is_empty() && is_set_up_by(file, &fixture.set_up, names.values());
        let block = Arc::new(block);
        for plan in plans {
            for at in 0..plan.case.program.len() {
                let (program, ty) = (&plan.case.program, plan.case.program.type_of(at));
                let name = bean_at(program, at).map(|position| names.get(&position).map_or("unused", String::as_str));
                let new = match (graph_at(program, at), name) {
                    (Some(_), _) if !is_reused => {
                        Statement { op: block_op(&block), args: program.statements[at].args.clone() }
                    }
                    (Some(_), _) => read_of("unused", ty),
                    (None, Some(name)) => read_of(name, ty),
                    (None, None) => continue,
                };
                (plan.case.program.statements[at], plan.uses_fixture) = (new, true);
            }
        }
        (!is_reused).then_some((block, fixture))
    }
}

/// Moves the single objects of all tests into one fixture. Without `wiring`, the beans stay in the tests.
fn into_fixture(plans: &mut [TestPlan], wiring: Option<&Wiring>, taken: &mut Variables) -> Fixture {
    let (mut fixture, mut beans) = (Fixture::default(), None);
    // For each test, the variable in the fixture of each statement that has moved there.
    let mut places: Vec<BTreeMap<usize, Option<usize>>> = Vec::new();
    for plan in plans.iter() {
        let (program, mut moved) = (&plan.case.program, BTreeMap::<usize, Option<usize>>::new());
        let inputs = wiring.map(|_| inputs_of_graph(program)).unwrap_or_default();
        for (at, statement) in program.statements.iter().enumerate() {
            let is_field = statement.name().is_some_and(|name| plan.fields.iter().any(|it| it == name));
            let can_move = (statement.op.is_single() || is_field || inputs.contains(&at))
                && !plan.case.expected.contains_key(&at)
                && statement.vars().all(|var| moved.contains_key(&var));
            let args = || {
                statement
                    .args
                    .iter()
                    .map(|arg| arg.renumbered(|var| moved[&var].unwrap_or_default()))
                    .collect::<Vec<_>>()
            };
            let var = match (graph_at(program, at), bean_at(program, at), wiring) {
                _ if !can_move => continue,
                (Some(_), _, None) => continue,
                (Some(_), _, Some(wiring)) => {
                    beans.get_or_insert_with(|| {
                        wiring.append(&mut fixture.set_up, |_, position| args()[position].clone())
                    });
                    None
                }
                (None, Some(position), _) => beans.as_ref().and_then(|beans| beans[position]),
                (None, None, _) => {
                    let new = Statement { op: statement.op.clone(), args: args() };
                    let known = fixture
                        .set_up
                        .statements
                        .iter()
                        .position(|it| it.op.kind == new.op.kind && it.args == new.args);
                    Some(known.unwrap_or_else(|| fixture.set_up.push(&new.op, new.args)))
                }
            };
            moved.insert(at, var);
        }
        places.push(moved);
    }

    let name_of_bean = |var: usize| {
        let position = beans.as_ref()?.iter().position(|it| *it == Some(var))?;
        Some(wiring?.graph.beans[position].name.clone())
    };
    let mut names: BTreeMap<usize, String> = BTreeMap::new();
    for (plan, moved) in plans.iter_mut().zip(&places) {
        let program = plan.case.program.clone();
        let stays = |user: &usize| !moved.contains_key(user);
        for (&at, var) in moved.iter().filter(|(at, _)| program.statements[**at].name().is_none()) {
            let is_used =
                (at..program.len()).filter(stays).any(|user| program.statements[user].vars().any(|it| it == at));
            let name = var.filter(|_| is_used || plan.case.compares_with(at)).map(|var| {
                let wanted = || name_of_bean(var).unwrap_or_else(|| variables::for_type(program.type_of(at)));
                names.entry(var).or_insert_with(|| taken.fresh(&wanted())).clone()
            });
            plan.case.program.statements[at] = read_of(name.as_deref().unwrap_or("unused"), program.type_of(at));
            plan.uses_fixture = true;
        }
    }
    let mut locals = taken.clone();
    for var in 0..fixture.set_up.len() {
        match (names.remove(&var), name_of_bean(var)) {
            (Some(name), _) => fixture.fields.push(FixtureField { name, value: FieldValue::SetUp(var) }),
            (None, Some(name)) => fixture.locals.push((var, locals.fresh(&name))),
            (None, None) => {}
        }
    }
    fixture
}

/// The statements that make the test's graph, if it has one. Those are `None` if the test does more with one of them.
fn recipe_of_graph(plan: &TestPlan) -> Option<Option<Program>> {
    let program = &plan.case.program;
    let graph = (0..program.len()).find(|&at| graph_at(program, at).is_some())?;
    let inputs = inputs_of_graph(program);
    let is_plain = |var: usize| !program.statements[var].op.is_single() && program.statements[var].name().is_none();
    let mut others = (0..program.len()).filter(|at| !inputs.contains(at) && *at != graph);
    let is_shared = others.any(|at| program.statements[at].vars().any(|var| inputs.contains(&var) && is_plain(var)));
    fn copy(from: &Program, at: usize, to: &mut Program) -> usize {
        let Statement { op, args } = &from.statements[at];
        let args = args.iter().map(|arg| arg.var().map_or(arg.clone(), |var| Arg::Var(copy(from, var, to)))).collect();
        to.push(&Op::new(op.kind.clone(), Vec::new(), &op.returns), args)
    }
    let mut recipe = Program::default();
    copy(program, graph, &mut recipe);
    Some((!is_shared).then_some(recipe))
}

fn inputs_of_graph(program: &Program) -> BTreeSet<usize> {
    let mut inputs = BTreeSet::new();
    for at in (0..program.len()).rev() {
        if inputs.contains(&at) || graph_at(program, at).is_some() {
            inputs.extend(program.statements[at].vars());
        }
    }
    inputs
}

/// Whether the file's set-up assigns these fields, and names every method and private field that `wiring` does.
fn is_set_up_by<'n>(file: &TestFile, wiring: &Program, mut fields: impl Iterator<Item = &'n String>) -> bool {
    let set_up = file.members.iter().filter(|it| matches!(it.kind, MemberKind::Fixture(..)));
    let words: Vec<&str> = set_up.flat_map(|method| tokens::texts(file.code(method))).collect();
    let is_named = |statement: &Statement| match (statement.op.member(), statement.args.get(1)) {
        (Some(member), _) => {
            words.contains(&if &*member.name == "<init>" { member.owner.local() } else { &*member.name })
        }
        (None, Some(Arg::Literal(name))) => name.text().is_none_or(|it| words.contains(&&*format!("\"{it}\""))),
        _ => true,
    };
    fields.all(|name| words.windows(2).any(|pair| pair == [name, "="])) && wiring.statements.iter().all(is_named)
}

/// Whether the statement makes an object that needs no other bean, and to which nothing more is done.
fn is_leaf(program: &Program, at: usize) -> bool {
    let is_step = |it: &Statement| it.op.returns == Type::Void || it.op.has_receiver();
    let is_empty_list =
        |var: usize| program.statements[var].op.takes_any_number() && program.statements[var].args.is_empty();
    program.statements[at].vars().all(is_empty_list)
        && !program.statements.iter().any(|it| is_step(it) && it.args.first() == Some(&Arg::Var(at)))
}

fn read_of(field: &str, ty: &Type) -> Statement {
    Statement { op: Op::named(field, ty), args: Vec::new() }
}

fn graph_at(program: &Program, at: usize) -> Option<(&Arc<Block>, &Arc<Graph>)> {
    let OpKind::Block(block) = &program.statements[at].op.kind else { return None };
    if let BlockKind::Graph(graph) = &block.kind { Some((block, graph)) } else { None }
}

fn bean_at(program: &Program, at: usize) -> Option<usize> {
    let OpKind::Block(block) = &program.statements[at].op.kind else { return None };
    if let BlockKind::Bean(position) = block.kind { Some(position) } else { None }
}
