//! Tries whether a collaborator can run in a test at all.

use mockless_model::{Member, Origin, Program};

use crate::budget::{Budget, Meter};
use crate::compose::Composer;
use crate::executor::{Ending, Executor, Layout, LoaderScope, Stopped};
use crate::singles::is_bean;
use crate::tuning::*;
use crate::{Seed, Subject};

#[derive(Clone, Debug, Default)]
pub struct Trial {
    /// Whether one of the methods has done its work.
    pub has_worked: bool,
    /// What the guard stopped.
    pub blocked: Option<String>,
}

/// Makes the subject's first bean, and calls each of these methods on it a few times.
pub fn try_bean(
    subject: &Subject,
    layout: &Layout,
    executor: &mut dyn Executor,
    seed: Seed,
    methods: &[Member],
) -> Result<Trial, Stopped> {
    let mut meter = Meter::new(executor, Budget::Executions((TRIES_OF_ADAPTER_METHOD * methods.len()) as u64));
    let (mut composer, mut trial) = (Composer::new(subject, layout, seed), Trial::default());
    let catalog = &composer.catalog;
    let Some(bean) = catalog.singles.iter().copied().find(|op| is_bean(&catalog.op(*op).op.kind)) else {
        return Ok(trial);
    };
    for method in methods.iter().take(MOST_ADAPTER_METHODS) {
        let mut ops = composer.catalog.calls_named(composer.catalog.op(bean).returns, &method.name);
        ops.retain(|op| composer.catalog.op(*op).op.member().is_some_and(|it| it.descriptor == method.descriptor));
        let Some(&op) = ops.first() else { continue };
        for _ in 0..TRIES_OF_ADAPTER_METHOD {
            let mut program = Program::default();
            let Some(receiver) = composer.single(&mut program, bean) else { return Ok(trial) };
            let needs = composer.catalog.needs(method);
            if composer.arranging(needs, |it| it.try_call(&mut program, op, Some(receiver), 1)).is_none() {
                continue;
            }
            match meter.coverage_of(&program, LoaderScope::Search, MOST_STEPS)?.ending {
                Ending::Blocked(what) => return Ok(Trial { blocked: Some(what), ..trial }),
                Ending::KilledWorker => return Ok(Trial { blocked: Some("it hung".to_owned()), ..trial }),
                // A method that only hands out another part of the library, as `opsForValue` does, proves nothing.
                Ending::Returned => {
                    let result = program.type_of(program.len() - 1).class_name().and_then(|it| subject.index.class(it));
                    trial.has_worked |=
                        !result.is_some_and(|it| it.origin == Origin::Dependency && it.flags.is_interface());
                }
                _ => {}
            }
        }
    }
    Ok(trial)
}
