//! A case is one attempt to break a contract. This module gives its programs, judges their runs and makes its test.

use std::collections::BTreeMap;
use std::sync::Arc;

use mockless_index::ClassIndex;
use mockless_model::contract::{BadValue, Promise, PromiseKind, Role};
use mockless_model::{Arg, Expected, Literal, Member, Op, OpKind, Origin, Program, Statement, TestCase, Type};

use super::Claims;
use crate::catalog::{Catalog, OpId};
use crate::compose::Composer;
use crate::executor::{Ending, Run};
use crate::{edit, values};

/// The most statements in a case, since [`Run::present`] says only of the first 64 whether they gave null.
const LONGEST: usize = 64;

const SINKS: [&str; 4] =
    ["java/io/ByteArrayOutputStream", "java/io/StringWriter", "java/io/CharArrayWriter", "java/lang/StringBuilder"];

/// Something that should hold, as an index into [`Claims::oracles`] or [`Claims::promises`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    Oracle(usize),
    Promise(usize),
}

/// A program that ends in a call of the claim's oracle, or in a valid call of the method that makes its promise. If an
/// oracle is given one variable twice, the second stands for an equal copy, so that shrinking keeps the two equal.
#[derive(Clone)]
pub(super) struct Case {
    pub claim: Claim,
    pub program: Program,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Holds,
    Broken,
    Open,
}

impl Case {
    pub fn last(&self) -> &Statement {
        &self.program.statements[self.program.len() - 1]
    }

    /// The ids of the operations that made the first two checked objects, by which similar failures are grouped.
    pub fn origins(&self) -> Vec<u32> {
        self.last().vars().take(2).map(|var| self.program.statements[var].op.id).collect()
    }

    /// The programs to run, or none if they would be too long. For a promise to reject an argument, the valid call
    /// comes first, and then the same call with the bad argument.
    pub fn programs(&self, composer: &mut Composer, claims: &Claims) -> Vec<Program> {
        let programs = match self.claim {
            Claim::Oracle(oracle) => Vec::from_iter(self.with_copies(composer, &claims.oracles[oracle].params)),
            Claim::Promise(promise) => {
                [self.program.clone()].into_iter().chain(self.with_bad_argument(&claims.promises[promise])).collect()
            }
        };
        if programs.iter().all(|program| program.len() <= LONGEST) { programs } else { Vec::new() }
    }

    pub fn verdict(&self, catalog: &Catalog, claims: &Claims, programs: &[Program], runs: &[Run]) -> Verdict {
        let Some((first, run)) = programs.first().zip(runs.first()) else { return Verdict::Open };
        let is_present = |var: usize| run.present >> var & 1 == 1;
        let is_whole = first.statements.iter().flat_map(Statement::vars).all(is_present);
        if run.ending != Ending::Returned || !is_whole {
            return Verdict::Open;
        }
        let holds = match self.claim {
            Claim::Oracle(_) => !is_present(first.len() - 1),
            Claim::Promise(promise) => {
                let Promise { method, kind, .. } = &claims.promises[promise];
                match (kind, runs.get(1).map(|run| (&run.ending, run.at))) {
                    (PromiseKind::NeverNull, _) => is_present(first.len() - 1),
                    (PromiseKind::Rejects { is_optional, .. }, Some((Ending::Returned, _))) => *is_optional,
                    (PromiseKind::Rejects { exception, .. }, Some((Ending::Threw { class, .. }, at)))
                        if at + 1 == first.len() =>
                    {
                        let is_a = |named| catalog.index.is_subclass(class, named);
                        // Another exception that the Javadoc names proves nothing: its check may just have come first.
                        if !is_a(exception)
                            && catalog.subject.documented.iter().any(|(own, it)| own == method && is_a(it))
                        {
                            return Verdict::Open;
                        }
                        is_a(exception)
                    }
                    _ => return Verdict::Open,
                }
            }
        };
        if holds { Verdict::Holds } else { Verdict::Broken }
    }

    /// The case as a test that expects what the claim says.
    pub fn test(&self, composer: &mut Composer, claims: &Claims) -> Option<TestCase> {
        let mut program = self.programs(composer, claims).pop()?;
        let expected = match self.claim {
            Claim::Oracle(oracle) => {
                let last = &mut program.statements.last_mut()?.op;
                let kind = OpKind::Block(claims.oracles[oracle].shown.clone());
                // Give the oracle's call an id that no other operation in the same test file has.
                let id = u32::MAX - 1 - oracle as u32;
                *last = Arc::new(Op { id, kind, returns: Type::BOOLEAN, ..(**last).clone() });
                Expected::Equals(Literal::Boolean(true))
            }
            Claim::Promise(promise) => match &claims.promises[promise].kind {
                PromiseKind::NeverNull => Expected::NotNull,
                PromiseKind::Rejects { exception, .. } => {
                    // Drop the statements that only made the argument which the bad value has replaced.
                    let needed = program.statements.last()?.vars().fold(1 << (program.len() - 1), |needed, var| {
                        needed | edit::recipe(&program, var, program.len() - 1)
                    });
                    program = edit::keep(&program, needed);
                    Expected::throws(exception.clone(), None)
                }
            },
        };
        let focus = program.len() - 1;
        Some(TestCase::new(program, focus, BTreeMap::from([(focus, expected)])))
    }

    /// The case's program, with statements added that build the equal copies and clones which its oracle takes.
    fn with_copies(&self, composer: &mut Composer, params: &[(Type, Role)]) -> Option<Program> {
        let (end, last) = (self.program.len() - 1, self.last());
        let mut program = edit::prefix(&self.program, end);
        let mut args = last.args.clone();
        let sink = last.args.first().and_then(Arg::var).and_then(|it| sink_of(&composer.catalog, &self.program, it));
        // The sink of the subject, or of its latest copy.
        let mut latest_sink = sink;
        for (arg_index, (_, role)) in params.iter().enumerate() {
            if *role == Role::Sink {
                args[arg_index] = latest_sink.map_or_else(|| args[arg_index - 1].clone(), Arg::Var);
                continue;
            }
            let repeated =
                if last.args[..arg_index].contains(&last.args[arg_index]) { last.args[arg_index].var() } else { None };
            let original = if matches!(role, Role::Twin | Role::Clone) { Some(last.args[0].var()?) } else { repeated };
            let Some(original) = original else { continue };
            args[arg_index] = Arg::Var(if *role == Role::Clone {
                let op = clone_op(&mut composer.catalog, &self.program, original)?;
                program.push(&composer.catalog.op(op).op, vec![Arg::Var(original)])
            } else {
                let recipe = making(&self.program, original, end);
                let start = program.append(&edit::keep(&self.program, recipe));
                latest_sink = sink.filter(|sink| edit::has(recipe, *sink)).map(|sink| start + edit::rank(recipe, sink));
                start + edit::rank(recipe, original)
            });
            if program.len() >= LONGEST {
                return None;
            }
        }
        program.push(&last.op, args);
        Some(program)
    }

    fn with_bad_argument(&self, promise: &Promise) -> Option<Program> {
        let PromiseKind::Rejects { param, value, .. } = promise.kind else { return None };
        let mut program = self.program.clone();
        let last = program.statements.last_mut()?;
        let arg_index = param + usize::from(last.op.has_receiver());
        *last.args.get_mut(arg_index)? = Arg::Literal(match value {
            BadValue::Null => Literal::Null,
            BadValue::Negative => values::number(last.op.param(arg_index).unboxed()?, -1),
        });
        Some(program)
    }
}

/// The statements before `end` that make a variable or act on anything that goes into it.
pub(super) fn making(program: &Program, var: usize, end: usize) -> u128 {
    let mut needed = 1 << var;
    loop {
        let acts = (0..end).filter(|&at| program.statements[at].receiver().is_some_and(|it| edit::has(needed, it)));
        let more = edit::with_inputs(program, needed | edit::mask(acts));
        if more == std::mem::replace(&mut needed, more) {
            return needed;
        }
    }
}

/// The buffer in memory that was handed straight to the code that made a stream or writer. One behind a wrapper of the
/// JDK does not count, since the wrapper may hold back what the stream has written.
fn sink_of(catalog: &Catalog, program: &Program, stream: usize) -> Option<usize> {
    let (end, index) = (program.len() - 1, catalog.index);
    let recipe = making(program, stream, end);
    let is_of_jdk = |it: &Member| index.class(&it.owner).is_some_and(|owner| owner.origin == Origin::Jdk);
    let makers = (0..end).rev().filter(|at| edit::has(recipe, *at)).map(|at| &program.statements[at]);
    let mut given = makers.filter(|it| !it.op.member().is_some_and(is_of_jdk)).flat_map(Statement::vars);
    given.find(|var| SINKS.iter().any(|sink| program.type_of(*var).is_class(sink)))
}

pub(super) fn clone_op(catalog: &mut Catalog, program: &Program, var: usize) -> Option<OpId> {
    let clones = catalog.calls_named(catalog.type_of(program, var), "clone");
    clones.into_iter().find(|op| catalog.op(*op).params.len() == 1 && super::fairness::is_api(catalog, *op))
}

/// Whether the test asserts behaviour that the Javadoc promise rules out, such as a null from a never-null method.
pub fn breaks(index: &ClassIndex, test: &TestCase, promise: &Promise) -> bool {
    let breaks_it = |statement: &Statement, expected: Option<&Expected>| match &promise.kind {
        PromiseKind::NeverNull => expected == Some(&Expected::Equals(Literal::Null)),
        PromiseKind::Rejects { param, value, exception, is_optional } => {
            let arg_index = param + usize::from(statement.op.has_receiver());
            let Some(Arg::Literal(literal)) = statement.args.get(arg_index) else { return false };
            let is_bad = match value {
                BadValue::Null => *literal == Literal::Null,
                BadValue::Negative => values::integer_of(literal).is_some_and(|it| it < 0),
            };
            match expected {
                Some(Expected::Throws { class, .. }) => is_bad && *is_optional && !index.is_subclass(class, exception),
                _ => is_bad && !is_optional,
            }
        }
    };
    test.program.statements.iter().enumerate().any(|(at, statement)| {
        super::blame::calls(index, &statement.op, &promise.method) && breaks_it(statement, test.expected.get(&at))
    })
}
