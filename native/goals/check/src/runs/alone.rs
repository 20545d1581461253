//! Runs each test by itself, on classes whose static state no other test has changed.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use mockless_jvm::check::wire::{self, Ending, Outcome, Ran, Run, Scope};
use mockless_jvm::check::{CheckJvm, NoAnswer};
use mockless_model::ClassName;
use mockless_module::Module;
use mockless_mutants::needs::{self, Need};
use mockless_project::deadline::Deadline;
use mockless_project::{EngineError, lock};
use serde::Serialize;

use super::jvms::Jvms;
use crate::test::{Test, top_level};

/// The guard answers these as a machine without the file or a network would, and the code may go on.
const HARMLESS: [&str; 3] = ["reads:", "network: NetworkInterface.", "network: InetAddress.getLocalHost"];

/// What JUnit 5, JUnit 4 and TestNG throw at a test's own time limit.
const TIME_LIMITS: [&str; 3] = [
    "java.util.concurrent.TimeoutException",
    "org.junit.runners.model.TestTimedOutException",
    "org.testng.internal.thread.ThreadTimeoutException",
];

const TIMEOUT: Duration = Duration::from_secs(60);
const CONTAINER_TIMEOUT: Duration = Duration::from_secs(180);

/// For this long a JVM loads the classes anew for each test of a class. After that it does so only when the guard has
/// seen static state change, since a large library takes longer to load than its tests take to run.
const TIME_FOR_OWN_LOADERS: Duration = Duration::from_millis(1000);

/// A test with more steps than this, or that takes longer outside a container, is too slow to repeat often.
const MOST_STEPS: u64 = 50_000_000;
const LONGEST_TIME: Duration = Duration::from_secs(20);

#[derive(Default)]
pub struct Alone {
    /// What to give a JVM to run the test, if its framework has found it.
    pub handle: Option<wire::Test>,
    /// Whether it runs in a container that it shares with other tests.
    pub is_in_container: bool,
    /// What its last run showed. A disabled test has none.
    pub ran: Option<Ran>,
    pub time: Duration,
    /// Whether it failed once, and then passed in the same surroundings.
    pub is_flaky: bool,
    /// Whether it failed in the container that earlier tests had used, and then passed in a new one.
    pub needed_new_container: bool,
    pub not_judged: Option<NotJudged>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct NotJudged {
    pub reason: String,
    pub next_step: &'static str,
}

impl Alone {
    pub fn passes(&self) -> bool {
        self.outcome().is_some_and(|outcome| outcome.ending == Ending::Passed)
    }

    pub fn is_slow(&self) -> bool {
        self.ran.as_ref().is_some_and(|ran| ran.steps > MOST_STEPS)
            || (self.time > LONGEST_TIME && !self.is_in_container)
    }

    pub fn failure(&self) -> Option<&Outcome> {
        self.outcome().filter(|outcome| outcome.ending == Ending::Failed)
    }

    fn outcome(&self) -> Option<&Outcome> {
        self.ran.as_ref().filter(|_| self.not_judged.is_none())?.outcomes.first()
    }
}

impl NotJudged {
    const RUN_IT: &str = "Run it with the build, and review it yourself.";

    pub fn because(reason: impl Into<String>) -> NotJudged {
        NotJudged { reason: reason.into(), next_step: NotJudged::RUN_IT }
    }

    pub fn disabled() -> NotJudged {
        let reason = "It is disabled, for a reason that it states.".to_owned();
        NotJudged { reason, next_step: "Switch it on to have it judged." }
    }

    pub fn too_slow() -> NotJudged {
        let reason =
            "It passes, but is too slow to be run in other surroundings, emptied, or against mutants.".to_owned();
        NotJudged { reason, next_step: "Give it a smaller input, or review it yourself." }
    }

    pub fn needed_new_container() -> NotJudged {
        NotJudged::because("It failed once, and passed in a new container. No other test was found to be the cause.")
    }

    pub fn out_of_time() -> NotJudged {
        let reason = "The time ran out before all of its runs were made.".to_owned();
        NotJudged { reason, next_step: "Select fewer tests, or raise maxMinutes." }
    }
}

/// The tests of one class, which several JVMs may take turns at.
struct Class<'a> {
    /// The selected tests come first, so that they are the ones that get loaders of their own.
    tests: Vec<usize>,
    next: AtomicUsize,
    need: Option<Need>,
    root: &'a wire::TestClass,
}

pub fn run_all(
    module: &Module,
    tests: &[Test],
    classes: &[&[usize]],
    jvms: &Jvms,
    deadline: Deadline,
) -> Result<Vec<Alone>, EngineError> {
    let start = Instant::now();
    let top = |class: &&[usize]| top_level(&ClassName::new(&tests[class[0]].root.name));
    let needs = needs::of(&Vec::from_iter(classes.iter().map(top)), &module.index);
    let class = |class: &&[usize]| {
        let mut order = class.to_vec();
        order.sort_by_key(|&test| !tests[test].is_selected);
        let need = needs.get(&top(class)).copied();
        Class { tests: order, next: AtomicUsize::new(0), need, root: &tests[class[0]].root }
    };
    let mut classes: Vec<Class> = classes.iter().map(class).collect();
    classes.sort_by_key(|class| class.need != Some(Need::Container));
    let count = jvms.count_for(classes.len());

    // One JVM takes all the tests with a container, so that it starts once. A lone class is shared out instead.
    let (heavy, light) = classes.split_at(classes.partition_point(|class| class.need == Some(Need::Container)));
    let mut jobs: Vec<&[Class]> = [heavy].into_iter().filter(|it| !it.is_empty()).chain(light.chunks(1)).collect();
    if jobs.len() < count && heavy.is_empty() {
        jobs.extend(light.chunks(1));
    }
    let results = Mutex::new(Vec::from_iter(tests.iter().map(|_| Alone::default())));
    jvms.run(count, jobs, |jvm, classes| {
        classes.iter().try_for_each(|class| run_class(module, tests, class, jvm, deadline, &results))
    })?;
    tracing::debug!(took = ?start.elapsed(), "ran each test alone");
    Ok(std::mem::take(&mut lock(&results)))
}

fn run_class(
    module: &Module,
    tests: &[Test],
    class: &Class,
    jvm: &mut CheckJvm,
    deadline: Deadline,
    results: &Mutex<Vec<Alone>>,
) -> Result<(), EngineError> {
    let is_in_container = class.need == Some(Need::Container);
    let listed = match class.need {
        Some(Need::Network) => Err(NotJudged::because("It needs a server's port or Docker, which the guard stops.")),
        _ if deadline.has_passed() => Err(NotJudged::out_of_time()),
        _ if module.index.class(&ClassName::new(&class.root.name)).is_none() => Err(NotJudged {
            reason: "The build has not compiled its class.".to_owned(),
            next_step: "Check that the build compiles this file, and does not skip its tests.",
        }),
        _ => jvm.list(class.root)?.map_err(|why| NotJudged::because(format!("It was not run: {why}."))),
    };
    let (mut time_on_loaders, mut is_clean, mut is_first) = (Duration::ZERO, false, true);
    while let Some(&position) = class.tests.get(class.next.fetch_add(1, Ordering::SeqCst)) {
        let mut alone = Alone { is_in_container, ..Alone::default() };
        let test = &tests[position];
        match listed.as_ref().map_err(NotJudged::clone).and_then(|listed| handle_of(test, listed)) {
            _ if test.is_disabled => {}
            Err(why) => alone.not_judged = Some(why),
            Ok(_) if deadline.has_passed() => alone.not_judged = Some(NotJudged::out_of_time()),
            Ok(handle) => {
                let fresh = !is_in_container && (!is_clean || time_on_loaders < TIME_FOR_OWN_LOADERS);
                run_one(module, jvm, &handle, fresh, &mut alone)?;
                // The first run also loads the test framework.
                time_on_loaders += if std::mem::take(&mut is_first) { Duration::ZERO } else { alone.time };
                is_clean = alone.passes() && alone.ran.as_ref().is_some_and(|ran| ran.left_state.is_none());
                alone.handle = Some(handle);
            }
        }
        lock(results)[position] = alone;
    }
    Ok(())
}

fn handle_of(test: &Test, listed: &BTreeMap<String, String>) -> Result<wire::Test, NotJudged> {
    let name = test.name();
    let ids: Vec<String> = listed.iter().filter(|(_, listed)| **listed == name).map(|(id, _)| id.clone()).collect();
    if ids.is_empty() {
        return Err(NotJudged {
            reason: "Its test framework does not find it.".to_owned(),
            next_step: "Check that the build runs it: its annotation, its modifiers, and its class's constructor.",
        });
    }
    Ok(wire::Test { root: test.root.clone(), class_name: test.class.binary(), method: test.method.clone(), ids })
}

fn run_one(
    module: &Module,
    jvm: &mut CheckJvm,
    handle: &wire::Test,
    fresh: bool,
    alone: &mut Alone,
) -> Result<(), EngineError> {
    let (scope, timeout) =
        if alone.is_in_container { (Scope::Container, CONTAINER_TIMEOUT) } else { (Scope::Plain, TIMEOUT) };
    let undoes = !alone.is_in_container;
    let run = Run { scope, fresh, tests: vec![handle], records: true, undoes, ..Run::default() };
    let mut start = Instant::now();
    let mut answer = jvm.run(&run, timeout)?;
    let failure = answer.as_ref().ok().map(|ran| &ran.outcomes[0]).filter(|it| it.ending == Ending::Failed).cloned();
    // A container that does not start would not start again either.
    if let Some(failure) = failure.filter(|it| it.assertion || !alone.is_in_container) {
        start = Instant::now();
        answer = jvm.run(&Run { fresh: true, ..run }, timeout)?;
        // A test's own time limit may end its first run, in which its classes are instrumented.
        let timed_out = failure.thrown.is_some_and(|class| TIME_LIMITS.contains(&class.as_str()));
        let passes_now = answer.as_ref().is_ok_and(|it| it.outcomes[0].ending == Ending::Passed);
        alone.is_flaky = fresh && !timed_out && passes_now;
        alone.needed_new_container = alone.is_in_container && passes_now;
    }
    alone.time = start.elapsed();
    match answer {
        Ok(mut ran) => {
            ran.blocked = ran.blocked.map(|effect| module.without_own_paths(&effect));
            alone.not_judged = obstacle(&ran, alone.is_in_container);
            alone.ran = Some(ran);
        }
        Err(why @ NoAnswer::Refused(_)) => {
            alone.not_judged = Some(NotJudged::because(format!("It was not run: {why}.")))
        }
        Err(why) => alone.not_judged = Some(NotJudged::because(format!("Its run under the guard was lost: {why}."))),
    }
    Ok(())
}

/// Says why a run proves nothing about the test, if that is so.
fn obstacle(ran: &Ran, is_in_container: bool) -> Option<NotJudged> {
    let outcome = &ran.outcomes[0];
    let thrown = outcome.thrown.as_deref().unwrap_or("an exception");
    // A framework looks for its settings and for the network as it starts, and goes on without them.
    let is_harmless = |effect: &&String| {
        outcome.ending == Ending::Passed && (is_in_container || HARMLESS.iter().any(|it| effect.starts_with(it)))
    };
    if let Some(effect) = ran.blocked.as_ref().filter(|effect| !is_harmless(effect)) {
        return Some(NotJudged {
            reason: format!("The guard stopped it ({effect})."),
            next_step: "Have it use a temporary folder, and no network or process; or else review it yourself.",
        });
    }
    let reason = match outcome.ending {
        Ending::Passed => return None,
        Ending::NotRun => "Its test framework skips it here.".to_owned(),
        Ending::Aborted => "One of its assumptions does not hold here.".to_owned(),
        Ending::Failed if outcome.unlinked => {
            format!("It ends with {thrown} in the guarded JVM, which may be the cause.")
        }
        Ending::Failed if is_in_container && !outcome.assertion => {
            format!("It ends with {thrown} under the guard, where its container may lack something.")
        }
        Ending::Failed => return None,
    };
    Some(NotJudged::because(reason))
}
