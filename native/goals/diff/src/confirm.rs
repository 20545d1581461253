//! Runs the test of a difference on both versions, in JVMs that the search has not touched.

use std::sync::Mutex;
use std::time::Duration;

use mockless_gate::{TestJvm, TestJvms, Tests};
use mockless_jvm::launch::Surroundings;
use mockless_jvm::source::Compiler;
use mockless_jvm::source::runner::Run;
use mockless_jvm::source::wire::{Failure, Mode, Source};
use mockless_model::ClassName;
use mockless_module::Module;
use mockless_project::{EngineError, lock};
use mockless_search::diff::{Difference, Expects, Outcome};

/// A test is taken to hang after this long, if the search has seen it use up its steps.
const LOOP_LIMIT: Duration = Duration::from_secs(4);

/// A test that fails like this in the old version shows only that a member is new.
const LINKAGE_ERRORS: [&str; 6] = [
    "java.lang.NoSuchMethodError",
    "java.lang.NoSuchFieldError",
    "java.lang.NoClassDefFoundError",
    "java.lang.IllegalAccessError",
    "java.lang.AbstractMethodError",
    "java.lang.IncompatibleClassChangeError",
];

pub(crate) struct FreshJvms<'a> {
    module: &'a Module<'a>,
    old_jvms: &'a Compiler,
    /// The old version's and the new one's. Each test gets new class loaders in them.
    runners: Mutex<[Box<dyn TestJvm + 'a>; 2]>,
}

/// What a test showed that passes in one version and fails in the other.
pub(crate) struct Confirmed {
    /// It is `None` if the test failed by hanging.
    pub failure: Option<Failure>,
    /// Whether the test leaves static state changed, so that it could disturb a suite.
    pub leaves_traces: bool,
}

impl<'a> FreshJvms<'a> {
    /// `old_jvms` has the old version's settings.
    pub fn new(module: &'a Module<'a>, old_jvms: &'a Compiler) -> Self {
        let runner = |(name, jvms): (&str, &'a Compiler)| {
            jvms.runner(name.to_owned(), Surroundings::default(), None, module.cancel)
        };
        let runners = Mutex::new([("before", old_jvms), ("now", &module.compiler)].map(runner));
        FreshJvms { module, old_jvms, runners }
    }

    /// Runs the one test method of a class. If that shows no difference, it says why.
    pub fn check(
        &self,
        difference: &Difference,
        (class, method, text): (&ClassName, &str, &str),
    ) -> Result<Result<Confirmed, String>, EngineError> {
        let (module, methods) = (self.module, [method]);
        let unit = module.compiler.compile(&[Source { name: class.as_str(), text }], module.cancel)?.swap_remove(0);
        if let Some(error) = unit.errors.first() {
            return Ok(Err(format!("its test does not compile ({})", error.message)));
        }
        let sides = [(&difference.was, self.old_jvms), (&difference.now, &module.compiler)];
        let tests = Tests::new(class, &unit.classes, &methods);
        let runs = mockless_threads::map_at_once(
            sides.into_iter().zip(lock(&self.runners).iter_mut()),
            |((outcome, jvms), runner)| match outcome {
                Outcome::Endless => jvms
                    .runner("loop".to_owned(), Surroundings::default(), Some(LOOP_LIMIT), module.cancel)
                    .run(&tests, Mode::Junit),
                _ => runner.run(&tests, Mode::Junit),
            },
        );
        let mut runs = runs.into_iter().collect::<Result<Vec<Run>, EngineError>>()?;
        let other = usize::from(difference.expects == Expects::Was);
        let (failing, passing) = (runs.swap_remove(other), runs.swap_remove(0));
        Ok(judge(passing, failing, sides[other].0))
    }
}

/// `outcome` is what the search has seen in the version where the test should fail.
fn judge(passing: Run, failing: Run, outcome: &Outcome) -> Result<Confirmed, String> {
    if let Some(effect) = passing.outcomes.iter().chain(&failing.outcomes).find_map(|it| it.blocked.as_ref()) {
        return Err(format!("its test is stopped by the guard ({effect})"));
    }
    let Some(passed) = passing.outcomes.first().filter(|it| it.failures.is_empty()) else {
        return Err("its test does not pass where it should".to_owned());
    };
    let failure = failing.outcomes.into_iter().flat_map(|it| it.failures).next();
    let has_failed = match &failure {
        None => !failing.lost.is_empty() && *outcome == Outcome::Endless,
        Some(failure) => {
            matches!(outcome, Outcome::Broke(_)) || !LINKAGE_ERRORS.iter().any(|it| failure.message.starts_with(it))
        }
    };
    if !has_failed {
        return Err("its test does not tell the versions apart".to_owned());
    }
    Ok(Confirmed { failure, leaves_traces: passed.left_behind.is_some() })
}
