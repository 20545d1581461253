//! Turns a suspect into a small, natural example with a test, if its outcomes are the same each time.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;
use mockless_model::{Arg, Expected, Origin, Program, TestCase};
use tracing::debug;

use super::outcome::{Kind, Outcome};
use super::suspects::{Suspect, is_public};
use super::versions::{Outcomes, Versions};
use super::{Change, Difference, Expects, causes};
use crate::budget::Meter;
use crate::catalog::Catalog;
use crate::compose::{Composer, shape_of};
use crate::executor::{LoaderScope, Stopped};
use crate::suite::SuiteBuilder;
use crate::tuning::*;
use crate::{ambient, edit, values};

pub(super) fn of<'a>(
    composer: &mut Composer<'a>,
    meter: &mut Meter<'a>,
    versions: &Versions,
    changes: &[Change],
    suspect: &Suspect,
) -> Result<Option<Difference>, Stopped> {
    if steady_outcomes(&composer.catalog, meter, versions, &suspect.program)?.is_none() {
        debug!(program = edit::brief(&suspect.program), "refused a suspect whose outcomes vary");
        return Ok(None);
    }
    let shrunk = shrink(composer, meter, versions, suspect)?;
    for program in [shrunk, suspect.program.clone()] {
        let Some(outcomes) = steady_outcomes(&composer.catalog, meter, versions, &program)? else { continue };
        if is_refused_by_jdk(meter, &program, &outcomes)? {
            return Ok(None);
        }
        let call = causes::last_changed_call(meter, &program)?;
        let causes = causes::of(&composer.catalog, meter, changes, &program, &outcomes.now)?;
        let (mut test, expects) = test_of(composer, meter, (&program, call), &outcomes)?;
        if expects == Expects::Now {
            ambient::attach_restorations(&mut composer.catalog, meter, std::slice::from_mut(&mut test))?;
        }
        let kind = match outcomes.kind(&program) {
            Kind::Result => kind_of_value(&composer.catalog, &program, call),
            kind => kind,
        };
        debug!(program = edit::brief(&program), ?kind, ?outcomes, ?causes, "made an example");
        let (is_public, Outcomes { was, now }) = (is_public(&composer.catalog, &program), outcomes);
        return Ok(Some(Difference { kind, program, call, was, now, causes, is_public, test, expects }));
    }
    Ok(None)
}

/// Two versions also differ by the clock, by chance, and by the order of a hash table whose keys have only identity.
fn steady_outcomes(
    catalog: &Catalog,
    meter: &mut Meter,
    versions: &Versions,
    program: &Program,
) -> Result<Option<Outcomes>, Stopped> {
    let Some((first, _)) = versions.difference((catalog, meter), program, LoaderScope::Confirm, LOOP_STEPS)? else {
        return Ok(None);
    };
    if first.was == Outcome::Endless || first.now == Outcome::Endless {
        return Ok(Some(first));
    }
    for scope in [LoaderScope::Search, LoaderScope::Confirm].into_iter().cycle().take(STEADY_RUNS) {
        if versions.difference((catalog, meter), program, scope, CONFIRM_STEPS)?.is_none_or(|(it, _)| it != first) {
            return Ok(None);
        }
    }
    // Another locale may change both outcomes, so there they need only differ, and not have changed places.
    let varied = versions.difference((catalog, meter), program, LoaderScope::Varied, CONFIRM_STEPS)?;
    let is_steady = varied.is_some_and(|(other, run)| {
        let moves = run.dependence.is_some_and(|it| edit::has(it.moving, program.len() - 1));
        !moves && other.was != first.now && other.now != first.was
    });
    Ok(is_steady.then_some(first))
}

/// Whether the example itself makes a container of the JDK throw, by asking for an element that only one version has.
/// That is a difference in content, which a read shows. A container that has become read-only is news of its own.
fn is_refused_by_jdk(meter: &mut Meter, program: &Program, Outcomes { was, now }: &Outcomes) -> Result<bool, Stopped> {
    let is_refusal = |it: &Outcome| matches!(it, Outcome::Threw { class, .. } if !class.is("java/lang/UnsupportedOperationException"));
    let last = program.len() - 1;
    let is_of_jdk = program.statements[last].op.member().is_some_and(|it| it.owner.package().starts_with("java/"));
    if !is_of_jdk || !(is_refusal(was) || is_refusal(now)) {
        return Ok(false);
    }
    let runs = meter.coverage(&[edit::prefix(program, last), program.clone()], LoaderScope::Search, MOST_STEPS)?;
    Ok(runs[0].steps == runs[1].steps)
}

fn shrink<'a>(
    composer: &mut Composer<'a>,
    meter: &mut Meter<'a>,
    versions: &Versions,
    suspect: &Suspect,
) -> Result<Program, Stopped> {
    let unreality = composer.catalog.unreality(&suspect.program) + OWN_USE_COST;
    let judge = |composer: &mut Composer, meter: &mut Meter, program: &Program| {
        let catalog = &composer.catalog;
        if !(suspect.sort.is_internal || is_public(catalog, program)) || catalog.unreality(program) > unreality {
            return Ok(false);
        }
        let difference = versions.difference((catalog, meter), program, LoaderScope::Search, MANY_STEPS)?;
        Ok(difference.is_some_and(|(outcomes, _)| outcomes.kind(program) == suspect.sort.kind))
    };
    let (mut program, nothing) = (suspect.program.clone(), FixedBitSet::new());
    for pass in 0..EXAMPLE_PASSES {
        let mut next = SuiteBuilder::new(composer, meter, &nothing).shrink_while(&program, &judge)?;
        if pass == 0 {
            next = with_shorter_texts(next, &mut |program| judge(composer, meter, program))?;
        } else if next == program || meter.is_late(DIFF_ENDS) {
            return Ok(next);
        }
        program = next;
    }
    Ok(program)
}

/// Cuts ever smaller pieces out of each long text, so that only what matters is left to be made natural.
fn with_shorter_texts(
    mut program: Program,
    still_differs: &mut dyn FnMut(&Program) -> Result<bool, Stopped>,
) -> Result<Program, Stopped> {
    let texts = edit::literals(&program).filter_map(|(place, it)| Some((place, shape_of(it)?, values::units(it)?)));
    let texts: Vec<_> = texts.filter(|(_, _, units)| units.len() > LONGEST_UNCUT_TEXT).collect();
    let mut tries = 0;
    for (place, shape, mut units) in texts {
        let mut width = units.len() / 2;
        while width > 0 && tries < MOST_CUTS {
            let mut start = 0;
            while start < units.len() && tries < MOST_CUTS {
                let shorter = [&units[..start], &units[units.len().min(start + width)..]].concat();
                let mut candidate = program.clone();
                edit::set_literal(&mut candidate, place, values::text(shape, &shorter));
                tries += 1;
                if still_differs(&candidate)? {
                    (program, units) = (candidate, shorter);
                } else {
                    start += width;
                }
            }
            width /= 2;
        }
    }
    Ok(program)
}

/// Says where the differing value was read: from the call's result, from its receiver, or from another object.
fn kind_of_value(catalog: &Catalog, program: &Program, call: usize) -> Kind {
    let mut root = program.len() - 1;
    while root > call
        && let Some(Arg::Var(read)) = program.statements[root].args.first()
    {
        root = *read;
    }
    let origin = program.type_of(root).class_name().and_then(|it| catalog.index.class(it)).map(|it| it.origin);
    if root >= call {
        Kind::Result
    } else if program.statements[call].receiver() == Some(root) && origin != Some(Origin::Test) {
        Kind::State
    } else {
        Kind::Collaborator
    }
}

/// Returns a test that passes in one version and fails in the other.
fn test_of<'a>(
    composer: &mut Composer<'a>,
    meter: &mut Meter<'a>,
    (program, call): (&Program, usize),
    Outcomes { was, now }: &Outcomes,
) -> Result<(TestCase, Expects), Stopped> {
    let last = program.len() - 1;
    let expecting = |catalog: &Catalog, outcome: &Outcome| {
        let expected = match outcome {
            Outcome::Gave(expected) => expected.clone(),
            Outcome::Threw { class, message, .. } => {
                catalog.nameable(class).map(|class| Expected::throws(class, message.clone()))
            }
            Outcome::Endless | Outcome::Broke(_) => None,
        };
        let focus = if matches!((was, now), (Outcome::Gave(_), Outcome::Gave(_))) { call } else { last };
        TestCase::new(program.clone(), focus, BTreeMap::from_iter(expected.map(|it| (last, it))))
    };
    if now.is_crash() {
        return Ok((expecting(&composer.catalog, was), Expects::Was));
    }
    let is_exact = matches!(now, Outcome::Gave(Some(it)) if !it.is_vague() || matches!(was, Outcome::Gave(_)));
    if !is_exact && let Some(test) = SuiteBuilder::new(composer, meter, &FixedBitSet::new()).test_of(program)? {
        let has_the_call = test.program.statements.iter().any(|it| it.op == program.statements[last].op);
        let throws = test.expected.values().find(|it| matches!(it, Expected::Throws { .. }));
        let needs_message = matches!((was, now), (Outcome::Threw { .. }, Outcome::Threw { .. }));
        if has_the_call && !(needs_message && matches!(throws, Some(Expected::Throws { message: None, .. }))) {
            return Ok((test, Expects::Now));
        }
    }
    Ok((expecting(&composer.catalog, now), if is_exact { Expects::Now } else { Expects::NowOnlyToShow }))
}
