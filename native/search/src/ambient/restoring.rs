//! Has the worker restore ambient state after every program, and finds at the end which of that each test needs.

use std::sync::Arc;

use mockless_model::{Op, OpKind, Program, Restoration, TestCase};
use tracing::debug;

use super::{Ambient, Chain, State, WayBack};
use crate::budget::Meter;
use crate::catalog::{Catalog, OpId};
use crate::executor::{Ending, Executor, FixtureOps, LoaderScope, Stopped};
use crate::tuning::*;

/// Gives the worker the ways back that work, and the set-up of the team's base class. If no program can end well under
/// that set-up, it returns what went wrong.
pub(crate) fn start_fixture(catalog: &mut Catalog, meter: &mut Meter) -> Result<Option<String>, Stopped> {
    let subject = catalog.subject;
    if subject.ambient.is_empty() && subject.inherited.set_up.is_empty() {
        return Ok(None);
    }
    for ambient in &subject.ambient {
        let way_back = first_that_works(catalog, meter, ambient)?;
        debug!(holder = %ambient.holder, can_restore = way_back.is_some(), setters = ambient.setters.len(), "found state");
        if way_back.is_some() || ambient.ways_back.is_empty() {
            let state = catalog.state_of(ambient, way_back);
            catalog.states.push(state);
        }
    }
    meter.executor.set_fixture(&catalog.fixture());
    if subject.inherited.set_up.is_empty() {
        return Ok(None);
    }
    // The first run may be stopped only because it has many classes to load.
    if problem_of_fixture(meter)?.is_none() { Ok(None) } else { problem_of_fixture(meter) }
}

/// A way back is tried on its own. One that changes something then, such as a `clear` that drops defaults, is none.
fn first_that_works(catalog: &mut Catalog, meter: &mut Meter, ambient: &Ambient) -> Result<Option<WayBack>, Stopped> {
    for way in &ambient.ways_back {
        let way = match way {
            WayBack::Block(block) if !catalog.subject.blocks.contains(block) => continue,
            WayBack::Block(_) => way.clone(),
            WayBack::Removal(adds, removes, at) => {
                WayBack::Removal(catalog.import_op(adds), catalog.import_op(removes), *at)
            }
        };
        let mut fixture = FixtureOps::default();
        catalog.add_way_back(&mut fixture, &way);
        meter.executor.set_fixture(&fixture);
        match problem_of_fixture(meter)? {
            None => return Ok(Some(way)),
            Some(problem) => debug!(holder = %ambient.holder, problem, "refused a way back"),
        }
    }
    Ok(None)
}

fn problem_of_fixture(meter: &mut Meter) -> Result<Option<String>, Stopped> {
    Ok(match meter.coverage_of(&Program::default(), LoaderScope::Search, MANY_STEPS)?.ending {
        Ending::Returned => None,
        Ending::Blocked(what) => Some(format!("the guard stopped it ({what})")),
        Ending::ChangedStaticState(what) => Some(format!("it does not leave things as they were ({what})")),
        Ending::Unlinkable(what) => Some(what),
        _ => Some("it did not come to an end".to_owned()),
    })
}

/// Gives each test the clean-up that it needs: for what it sets itself, and for what it leaves changed without that.
pub(crate) fn attach_restorations(
    catalog: &mut Catalog,
    meter: &mut Meter,
    tests: &mut [TestCase],
) -> Result<(), Stopped> {
    let programs: Vec<Program> = tests.iter().map(|test| test.program.clone()).collect();
    let mut needless = Vec::new();
    for index in 0..catalog.states.len() {
        let Some(way) = catalog.states[index].way_back.clone().filter(|_| !tests.is_empty()) else { continue };
        needless.push(index);
        meter.executor.set_fixture(&catalog.fixture_without(&needless));
        let runs = meter.coverage(&programs, LoaderScope::Confirm, CONFIRM_STEPS)?;
        for (test, run) in tests.iter_mut().zip(runs) {
            let is_left_changed = matches!(run.ending, Ending::ChangedStaticState(_) | Ending::Blocked(_));
            // The guard may take a change for harmless, so a test cleans up what it sets, unless its base class does.
            let is_set =
                catalog.subject.inherited.tear_down.is_empty() && catalog.states[index].is_set_in(&test.program);
            if !is_left_changed && !is_set {
                continue;
            }
            needless.retain(|other| *other != index);
            test.restoration.removals.extend(way.removal());
            if let WayBack::Block(block) = &way {
                test.restoration.blocks.push(block.clone());
            }
        }
    }
    if !catalog.states.is_empty() {
        meter.executor.set_fixture(&catalog.fixture());
    }
    Ok(())
}

/// Has the worker restore state after each program as a finished test does.
pub(crate) fn restore_as(catalog: &mut Catalog, executor: &mut dyn Executor, restoration: &Restoration) {
    let mut fixture = FixtureOps::default();
    for block in restoration.blocks.iter().filter(|block| catalog.subject.blocks.contains(block)) {
        catalog.add_way_back(&mut fixture, &WayBack::Block(block.clone()));
    }
    executor.set_fixture(&fixture);
}

impl Catalog<'_> {
    /// What runs around each program.
    pub(crate) fn fixture(&mut self) -> FixtureOps {
        self.fixture_without(&[])
    }

    fn state_of(&mut self, ambient: &Ambient, way_back: Option<WayBack>) -> State {
        let methods = &self.layout.methods;
        let positions = |wanted: &[_]| (0..methods.len()).filter(|&at| wanted.contains(&methods[at])).collect();
        let (readers, writers) = (positions(&ambient.readers), positions(&ambient.writers));
        let (setters, getters) = (self.imported(&ambient.setters), self.imported(&ambient.getters));
        let (holder, is_usually_set) = (ambient.holder.clone(), ambient.is_usually_set);
        State { holder, is_usually_set, is_preset: ambient.is_preset, readers, writers, setters, getters, way_back }
    }

    /// Those of the chains that a test can write, with the operations of this search.
    fn imported(&mut self, chains: &[Chain]) -> Vec<Chain> {
        let mut found = Vec::new();
        for chain in chains {
            let is_usable = |op: &Arc<Op>| match &op.kind {
                OpKind::Block(block) => self.subject.blocks.contains(block),
                _ => op.params.iter().chain([&op.returns]).all(|ty| self.can_write(ty)),
            };
            if chain.ops.iter().all(is_usable) {
                found.push(Chain { ops: chain.ops.iter().map(|op| self.import_op(op)).collect(), ..chain.clone() });
            }
        }
        found
    }

    /// The base class's methods, and the ways back for all states but those at these positions.
    fn fixture_without(&mut self, left_out: &[usize]) -> FixtureOps {
        let inherited = &self.subject.inherited;
        let [class_set_up, set_up, tear_down] = [&inherited.class_set_up, &inherited.set_up, &inherited.tear_down]
            .map(|ops| ops.iter().map(|op| self.import_op(op)).collect());
        let mut fixture = FixtureOps { class_set_up, set_up, tear_down, removals: Vec::new() };
        for index in (0..self.states.len()).filter(|index| !left_out.contains(index)) {
            if let Some(way) = self.states[index].way_back.clone() {
                self.add_way_back(&mut fixture, &way);
            }
        }
        fixture
    }

    fn add_way_back(&mut self, fixture: &mut FixtureOps, way: &WayBack) {
        match way {
            WayBack::Block(block) => {
                let op: OpId = self.block_op(block);
                fixture.set_up.push(self.op(op).op.clone());
            }
            WayBack::Removal(adds, removes, at) => fixture.removals.push((adds.clone(), removes.clone(), *at)),
        }
    }
}
