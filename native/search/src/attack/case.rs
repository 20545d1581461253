//! One attempt on one claim: what is run for it, how the runs are read, and the test that it would become.

use std::collections::BTreeMap;
use std::sync::Arc;

use mockless_index::ClassIndex;
use mockless_model::contract::{BadValue, Promise, PromiseKind, Role};
use mockless_model::{Arg, Expected, Literal, Op, OpKind, Program, Statement, TestCase, Type};

use super::Claims;
use crate::catalog::{Catalog, OpId};
use crate::compose::Composer;
use crate::executor::{Ending, Run};
use crate::{edit, values};

/// A run tells only of its first 64 statements whether they gave null.
const LONGEST: usize = 64;

/// A position among the oracles or the promises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    Oracle(usize),
    Promise(usize),
}

/// Its program ends in the oracle, or in a sound call of the promising method. Where an oracle is given one variable
/// twice, the second stands for a twin, so that the two shrink as one.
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

    /// The operations that made the objects, which mostly tell their classes apart.
    pub fn origins(&self) -> Vec<u32> {
        self.last().vars().take(2).map(|var| self.program.statements[var].op.id).collect()
    }

    /// None if the case cannot be written out. A rejection counts only beside a call that succeeds, which comes first.
    pub fn programs(&self, composer: &mut Composer, claims: &Claims) -> Vec<Program> {
        let programs = match self.claim {
            Claim::Oracle(oracle) => Vec::from_iter(self.unfolded(composer, &claims.oracles[oracle].params)),
            Claim::Promise(promise) => {
                [self.program.clone()].into_iter().chain(self.spoilt(&claims.promises[promise])).collect()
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
                match (&claims.promises[promise].kind, runs.get(1).map(|run| (&run.ending, run.at))) {
                    (PromiseKind::NeverNull, _) => is_present(first.len() - 1),
                    (_, Some((Ending::Returned, _))) => false,
                    (PromiseKind::Rejects { exception, .. }, Some((Ending::Threw { class, .. }, at)))
                        if at + 1 == first.len() =>
                    {
                        // Another reason to refuse the call may have come first.
                        let is_named = |(_, named): &(_, _)| catalog.index.is_subclass(class, named);
                        let mut documented = catalog
                            .subject
                            .documented
                            .iter()
                            .filter(|(own, _)| *own == claims.promises[promise].method);
                        if !catalog.index.is_subclass(class, exception) && documented.any(is_named) {
                            return Verdict::Open;
                        }
                        catalog.index.is_subclass(class, exception)
                    }
                    _ => return Verdict::Open,
                }
            }
        };
        if holds { Verdict::Holds } else { Verdict::Broken }
    }

    /// It expects what the claim says.
    pub fn test(&self, composer: &mut Composer, claims: &Claims) -> Option<TestCase> {
        let mut program = self.programs(composer, claims).pop()?;
        let expected = match self.claim {
            Claim::Oracle(oracle) => {
                let last = &mut program.statements.last_mut()?.op;
                let kind = OpKind::Block(claims.oracles[oracle].shown.clone());
                // Its id must differ from that of any operation in the tests that it will stand among.
                let id = u32::MAX - 1 - oracle as u32;
                *last = Arc::new(Op { id, kind, returns: Type::BOOLEAN, ..(**last).clone() });
                Expected::Equals(Literal::Boolean(true))
            }
            Claim::Promise(promise) => match &claims.promises[promise].kind {
                PromiseKind::NeverNull => Expected::NotNull,
                PromiseKind::Rejects { exception, .. } => {
                    // What was made only for the argument that is now spoilt is of no use.
                    let needed = program.statements.last()?.vars().fold(1 << (program.len() - 1), |needed, var| {
                        needed | edit::recipe(&program, var, program.len() - 1)
                    });
                    program = edit::keep(&program, needed);
                    Expected::Throws { class: exception.clone(), message: None }
                }
            },
        };
        let focus = program.len() - 1;
        Some(TestCase::new(program, focus, BTreeMap::from([(focus, expected)])))
    }

    /// With the twins and the clone built.
    fn unfolded(&self, composer: &mut Composer, params: &[(Type, Role)]) -> Option<Program> {
        let (end, last) = (self.program.len() - 1, self.last());
        let mut program = edit::keep(&self.program, edit::first(end));
        let mut args = last.args.clone();
        for (slot, (_, role)) in params.iter().enumerate() {
            let repeated = last.args[slot].var().filter(|_| last.args[..slot].contains(&last.args[slot]));
            let original = if matches!(role, Role::Twin | Role::Clone) { Some(last.args[0].var()?) } else { repeated };
            let Some(original) = original else { continue };
            args[slot] = Arg::Var(if *role == Role::Clone {
                let op = clone_op(&mut composer.catalog, &self.program, original)?;
                program.push(&composer.catalog.op(op).op, vec![Arg::Var(original)])
            } else {
                let recipe = making(&self.program, original, end);
                edit::append(&mut program, &edit::keep(&self.program, recipe)) + edit::rank(recipe, original)
            });
            if program.len() >= LONGEST {
                return None;
            }
        }
        program.push(&last.op, args);
        Some(program)
    }

    fn spoilt(&self, promise: &Promise) -> Option<Program> {
        let PromiseKind::Rejects { param, value, .. } = promise.kind else { return None };
        let mut program = self.program.clone();
        let last = program.statements.last_mut()?;
        let slot = param + usize::from(last.op.has_receiver());
        *last.args.get_mut(slot)? = Arg::Literal(match value {
            BadValue::Null => Literal::Null,
            BadValue::Negative => values::number(last.op.param(slot).unboxed()?, -1),
        });
        Some(program)
    }
}

/// The statements before `end` that make a variable or act on anything that goes into it.
pub(super) fn making(program: &Program, var: usize, end: usize) -> u128 {
    let mut needed = 1 << var;
    loop {
        let acts = (0..end).filter(|&at| program.statements[at].receiver().is_some_and(|it| edit::has(needed, it)));
        let more = edit::with_inputs(program, acts.fold(needed, |needed, at| needed | 1 << at));
        if more == std::mem::replace(&mut needed, more) {
            return needed;
        }
    }
}

pub(super) fn clone_op(catalog: &mut Catalog, program: &Program, var: usize) -> Option<OpId> {
    let clones = catalog.calls_named(catalog.type_of(program, var), "clone");
    clones.into_iter().find(|op| catalog.op(*op).params.len() == 1 && super::fairness::is_api(catalog, *op))
}

/// Whether a test expects of some call what the promise rules out.
pub fn breaks(index: &ClassIndex, test: &TestCase, promise: &Promise) -> bool {
    test.program.statements.iter().enumerate().any(|(at, statement)| {
        let expected = test.expected.get(&at);
        super::blame::calls(index, &statement.op, &promise.method)
            && match &promise.kind {
                PromiseKind::NeverNull => expected == Some(&Expected::Equals(Literal::Null)),
                PromiseKind::Rejects { param, value, .. } => {
                    let is_bad = match (statement.args.get(param + usize::from(statement.op.has_receiver())), value) {
                        (Some(Arg::Literal(literal)), BadValue::Null) => *literal == Literal::Null,
                        (Some(Arg::Literal(literal)), BadValue::Negative) => {
                            values::integer_of(literal).is_some_and(|it| it < 0)
                        }
                        _ => false,
                    };
                    is_bad && !matches!(expected, Some(Expected::Throws { .. }))
                }
            }
    })
}
