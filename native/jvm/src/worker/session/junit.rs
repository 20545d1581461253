//! The project's own tests in a worker, against the target's mutants. `ExistingTests.java` is the other side.

use std::time::Duration;

use mockless_model::ClassName;
use mockless_search::executor::Stopped;

use super::Session;
use crate::worker::wire::{Command, Frame, Reader};
use crate::worker::{Failure, first_line};

const LIST: u8 = 0;
const RUN: u8 = 1;
const DISCARD: u8 = 2;

/// A test method, with all of its parameter sets.
pub struct Test {
    /// `com.acme.FooTest#method`
    pub name: String,
    /// What JUnit knows it by.
    pub id: String,
    class: ClassName,
    driver: u8,
}

#[derive(Clone, Copy)]
pub struct Limits {
    pub steps: u32,
    /// The backstop for what steps cannot see.
    pub time: Duration,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Or it was disabled, or an assumption did not hold.
    Passed,
    /// With the class of what was thrown.
    Failed(String),
    OverBudget,
    Blocked(String),
    /// The JVM died or hung.
    Lost(String),
}

pub struct Run {
    pub ending: Ending,
    pub steps: u32,
    /// With no mutant switched on, those that would have changed a value or a branch.
    pub infected: Vec<usize>,
    /// The JVM had to go, so the next run starts with fresh classes.
    pub ended_jvm: bool,
}

/// These need the mutants to have been found.
impl Session<'_, '_> {
    /// Listing runs user code too, such as the source of a test's parameters.
    pub fn list_tests(&mut self, class: &ClassName, limits: Limits) -> Result<(Run, Vec<Test>), Stopped> {
        let test = |reader: &mut Reader| {
            Some(Test { class: class.clone(), driver: reader.u8()?, id: reader.string()?, name: reader.string()? })
        };
        self.ask(&frame(LIST, class, limits), limits, |reader| reader.list(test))
    }

    pub fn run_test(&mut self, test: &Test, mutant: Option<usize>, limits: Limits) -> Result<Run, Stopped> {
        let mut frame = frame(RUN, &test.class, limits);
        frame.u8(test.driver).text(&test.id).raw(&mutant.map_or(-1, |mutant| mutant as i32).to_be_bytes());
        self.ask(&frame, limits, |_| Some(())).map(|(run, ())| run)
    }

    /// Drops the classes that the tests ran in, and their static state.
    pub fn discard_tests(&mut self) -> Result<(), Stopped> {
        if self.is_loaded {
            self.call(|_| Frame(vec![Command::ExistingTests as u8, DISCARD]), |_| Some(()))?;
        }
        Ok(())
    }

    /// A JVM that a test takes down is that test's ending, and is not held against the search.
    fn ask<T: Default>(
        &mut self,
        frame: &Frame,
        limits: Limits,
        rest: impl FnOnce(&mut Reader) -> Option<T>,
    ) -> Result<(Run, T), Stopped> {
        let read = |reader: &mut Reader| Some((run(reader)?, rest(reader)?));
        let (run, rest) = match self.make_ready().map(|()| self.worker.call_within(limits.time, frame, read)) {
            Ok(Ok(answer)) => answer,
            Ok(Err(Failure::Lost(problem) | Failure::Refused(problem))) => {
                let ending = Ending::Lost(first_line(&problem).to_owned());
                (Run { ending, steps: limits.steps, infected: Vec::new(), ended_jvm: true }, T::default())
            }
            Ok(Err(failure)) | Err(failure) => {
                self.failure = Some(failure);
                return Err(Stopped);
            }
        };
        if run.ended_jvm {
            self.restart();
        }
        Ok((run, rest))
    }
}

fn frame(command: u8, class: &ClassName, limits: Limits) -> Frame {
    let mut frame = Frame::new(Command::ExistingTests);
    frame.u8(command).text(&class.binary()).count(limits.steps as usize);
    frame
}

fn run(reader: &mut Reader) -> Option<Run> {
    let ending = match (reader.u8()?, reader.string()?) {
        (0, _) => Ending::Passed,
        (1, thrown) => Ending::Failed(thrown),
        (2, _) => Ending::OverBudget,
        (_, trip) => Ending::Blocked(trip),
    };
    Some(Run {
        ending,
        steps: reader.i32()? as u32,
        ended_jvm: reader.u8()? == 1,
        infected: reader.list(Reader::count)?,
    })
}
