//! Runs test methods in a worker against the target's mutants. They are the project's own tests, or ones that a model
//! wrote. `TestsOnMutants.java` is the other side.

use std::sync::Arc;
use std::time::Duration;

use mockless_model::ClassName;
use mockless_search::executor::Stopped;

use super::Session;
use crate::worker::codes::{Command, TestEnding};
use crate::worker::wire::{Frame, Reader};
use crate::worker::{Failure, first_line};

/// A test method, with all of its rows if it is parameterised.
#[derive(Clone)]
pub struct TestMethod {
    /// The name as reports show it, such as `com.acme.FooTest#method`.
    pub name: String,
    /// The name that its framework knows it by.
    pub id: String,
    class: Arc<TestClass>,
    /// A number that tells the worker which test framework found the method. It is only handed back.
    framework: u8,
}

pub(in crate::worker) struct TestClass {
    name: ClassName,
    /// The test's class files, or none if it is on the classpath.
    files: Vec<(ClassName, Vec<u8>)>,
}

#[derive(Clone, Copy)]
pub struct Limits {
    pub steps: u32,
    /// The time limit, which ends a test that is stuck where no steps are counted: inside the JDK or on a lock.
    pub time: Duration,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// A test that is disabled, or whose assumption does not hold, has passed too.
    Passed,
    /// The test threw an exception of this class.
    Failed(String),
    OverBudget,
    Blocked(String),
    /// The JVM died or hung.
    Lost(String),
}

pub struct Run {
    pub ending: Ending,
    pub steps: u32,
    /// The mutants that would have changed a value or a branch. It is empty if one of them was switched on.
    pub infected: Vec<usize>,
    /// The JVM had to be ended, so the next run starts with fresh classes.
    pub ended_jvm: bool,
}

/// Call `find_mutants` before any of these.
impl Session<'_, '_> {
    /// Finds the tests of a class. That runs user code too, such as the source of a test's parameters.
    ///
    /// `files` are the class files of a test that is not on the classpath. They hide any of the same name until
    /// [`Session::discard_tests`], and take effect only in the first call after it.
    pub fn list_tests(
        &mut self,
        class: &ClassName,
        files: &[(ClassName, Vec<u8>)],
        limits: Limits,
    ) -> Result<(Run, Vec<TestMethod>), Stopped> {
        let class = TestClass::new(class, files);
        self.ask(&class.list_command(limits), limits, |reader| class.read_tests(reader))
    }

    pub fn run_test(&mut self, test: &TestMethod, mutant: Option<usize>, limits: Limits) -> Result<Run, Stopped> {
        self.ask(&test.run_command(mutant, limits), limits, |_| Some(())).map(|(run, ())| run)
    }

    /// Drops the classes that the tests ran in, and their static state.
    pub fn discard_tests(&mut self) -> Result<(), Stopped> {
        if self.is_loaded {
            self.call(|_| Frame::new(Command::DiscardTests), |_| Some(()))?;
        }
        Ok(())
    }

    /// Sends a command that runs test code. A lost JVM is reported as that test's ending, and does not stop the search.
    fn ask<T: Default>(
        &mut self,
        frame: &Frame,
        limits: Limits,
        read_rest: impl FnOnce(&mut Reader) -> Option<T>,
    ) -> Result<(Run, T), Stopped> {
        let read = |reader: &mut Reader| Some((read_run(reader)?, read_rest(reader)?));
        let (run, rest) = match self.make_ready().map(|()| self.worker.call_within(limits.time, frame, read)) {
            Ok(Ok(answer)) => answer,
            Ok(Err(Failure::Lost(problem) | Failure::Refused(problem))) => (Run::lost(&problem, limits), T::default()),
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

impl TestClass {
    pub fn new(name: &ClassName, files: &[(ClassName, Vec<u8>)]) -> Arc<TestClass> {
        Arc::new(TestClass { name: name.clone(), files: files.to_vec() })
    }

    pub fn list_command(&self, limits: Limits) -> Frame {
        self.complete(Frame::new(Command::ListTests), None, limits)
    }

    pub fn read_tests(self: &Arc<Self>, reader: &mut Reader) -> Option<Vec<TestMethod>> {
        reader.list(|reader| {
            let (framework, id, name) = (reader.u8()?, reader.string()?, reader.string()?);
            Some(TestMethod { name, id, class: self.clone(), framework })
        })
    }

    fn complete(&self, mut frame: Frame, mutant: Option<usize>, limits: Limits) -> Frame {
        frame.text(&self.name.binary()).class_files(self.files.iter()).count(limits.steps as usize);
        frame.optional_index(mutant);
        frame
    }
}

impl TestMethod {
    pub(in crate::worker) fn run_command(&self, mutant: Option<usize>, limits: Limits) -> Frame {
        let mut frame = Frame::new(Command::RunTest);
        frame.u8(self.framework).text(&self.id);
        self.class.complete(frame, mutant, limits)
    }
}

impl Run {
    pub(in crate::worker) fn lost(problem: &str, limits: Limits) -> Run {
        let ending = Ending::Lost(first_line(problem).to_owned());
        Run { ending, steps: limits.steps, infected: Vec::new(), ended_jvm: true }
    }
}

pub(in crate::worker) fn read_run(reader: &mut Reader) -> Option<Run> {
    let ending = match (reader.code()?, reader.string()?) {
        (TestEnding::Passed, _) => Ending::Passed,
        (TestEnding::Failed, thrown) => Ending::Failed(thrown),
        (TestEnding::OverBudget, _) => Ending::OverBudget,
        (TestEnding::Blocked, effect) => Ending::Blocked(effect),
    };
    Some(Run { ending, steps: reader.i32()? as u32, ended_jvm: reader.flag()?, infected: reader.list(Reader::count)? })
}
