//! What earlier runs did for each class, and what is therefore left to do. A class is stored when its search ends and
//! again after the gate, so a run that is killed loses only the work in hand.

mod fingerprint;
mod finished;
mod hand_written;
mod reach;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use mockless_findings::CachedOracles;
use mockless_model::{ClassName, Origin, Retry, SkipCode};
use mockless_module::Module;
use mockless_module::corpus::{Corpus, FOLDER};
use mockless_module::targets::Target;
use mockless_project::{EngineError, Event, Events, Settings, lock};
use mockless_results::last_result::LastResult;
use mockless_store::{Stored, check_replaceable};
use serde::{Deserialize, Serialize};

use crate::searched::Searched;
use fingerprint::{Fingerprint, Fingerprints};
pub(crate) use finished::Finished;

/// A class whose search ran out of time before it began is tried in this many runs, as the machine may have been busy.
const TURNS_IF_NEVER_STARTED: u32 = 3;

/// What a class needs in this run.
pub(crate) enum Need {
    Search,
    /// The class has been searched, and waits for the model or the gate.
    ModelOrGate(Box<Searched>),
    /// The class's tests have passed the gate, but are not in the source tree yet.
    Staging(Box<Finished>),
    Nothing(Box<Finished>),
}

/// Reads and writes the stored results of one module's classes.
pub(crate) struct ResultCache<'a> {
    settings: &'a Settings,
    cancel: &'a AtomicBool,
    events: Events<'a>,
    fingerprints: Fingerprints,
    progress: Mutex<BTreeMap<ClassName, Progress>>,
    /// The guard's layers, such as `seccomp`, that were active in this run, or for a stored result if no code ran.
    layers: Mutex<Vec<String>>,
    has_warned: AtomicBool,
}

/// Other goals read a part of this as [`LastResult`].
#[derive(Serialize, Deserialize)]
struct StoredResult {
    progress: Progress,
    guard_layers: Vec<String>,
    stage: Stage,
}

impl Stored for StoredResult {
    const KIND: &str = LastResult::KIND;
    const VERSION: u32 = LastResult::VERSION;
}

impl StoredResult {
    fn may_have_failed_by_chance(&self) -> bool {
        let result = match &self.stage {
            Stage::Searched(searched) => &searched.result,
            Stage::Finished { finished, .. } => &finished.result,
        };
        match result.skip_code().map(SkipCode::retry) {
            Some(Retry::SearchEachRun) => true,
            Some(Retry::SearchOnceMore) => self.progress.turns < 2,
            Some(Retry::GateEachRun | Retry::Never) | None => false,
        }
    }
}

/// What a result was made from, and how much time went into it.
#[derive(Clone, Serialize, Deserialize)]
struct Progress {
    fingerprint: Fingerprint,
    /// How many turns the class has had since its own code last changed. A turn is one search of it.
    turns: u32,
    /// The seconds that its turns have had so far. It is set only while they fall short of `secondsPerClass`.
    seconds_so_far: Option<f64>,
}

#[derive(Serialize, Deserialize)]
enum Stage {
    Searched(Box<Searched>),
    Finished {
        finished: Box<Finished>,
        /// A hash of every class that the test file names. The gate's checks hold only for those versions of them.
        named_classes: u64,
    },
}

impl<'a> ResultCache<'a> {
    pub fn open(module: &Module<'a>, oracles: &CachedOracles, events: Events<'a>) -> Self {
        forget_deleted_classes(module);
        ResultCache {
            settings: module.settings,
            cancel: module.cancel,
            events,
            fingerprints: Fingerprints::new(module, oracles.hashes()),
            progress: Mutex::default(),
            layers: Mutex::default(),
            has_warned: AtomicBool::new(false),
        }
    }

    pub fn need_of(&self, target: &Target) -> Result<Need, EngineError> {
        let now = self.fingerprints.of(self.settings, target);
        refuse_newer(self.settings, &target.class)?;
        let stored = mockless_store::load::<StoredResult>(&self.path_of(&target.class), |warning| self.warn(warning));
        let mut progress = Progress { fingerprint: now.clone(), turns: 0, seconds_so_far: None };
        let mut need = Need::Search;
        if let Some(stored) = stored.filter(|stored| stored.progress.fingerprint.own_code == now.own_code) {
            progress.turns = stored.progress.turns;
            if stored.progress.fingerprint.holds_for(&now) && !stored.may_have_failed_by_chance() {
                progress.seconds_so_far = stored.progress.seconds_so_far;
                if self.layers().is_empty() {
                    self.note_layers(&stored.guard_layers);
                }
                need = self.need_after(stored, &now);
            }
        }
        lock(&self.progress).insert(target.class.clone(), progress);
        Ok(need)
    }

    fn need_after(&self, stored: StoredResult, now: &Fingerprint) -> Need {
        let then = stored.progress.fingerprint;
        match stored.stage {
            // A stored program may call any class, so it is reused only if nothing in the module has changed.
            Stage::Searched(searched) if then.module == now.module && then.test_files == now.test_files => {
                Need::ModelOrGate(searched)
            }
            Stage::Searched(_) => Need::Search,
            Stage::Finished { finished, .. }
                if finished.applied_to(self.settings, then.test_files.clone()) == now.test_files =>
            {
                if stored.progress.seconds_so_far.is_some() { Need::Search } else { Need::Nothing(finished) }
            }
            Stage::Finished { finished, named_classes } => {
                let fits = then.test_files == now.test_files
                    && finished.fits_source_tree(self.settings)
                    && named_classes == self.fingerprints.named_in(self.settings, &finished);
                if fits { Need::Staging(finished) } else { Need::Search }
            }
        }
    }

    /// Returns how often a class has been searched since its code changed, and the share of it that no test covers.
    pub fn turns_and_uncovered_share(&self, class: &ClassName) -> (u32, f64) {
        (lock(&self.progress)[class].turns, self.fingerprints.uncovered_share(self.settings, class))
    }

    /// Counts one search of the class, which was given `time`, and notes whether a later run should search it again.
    pub fn count_turn(&self, class: &ClassName, time: Duration, searched: &Searched, layers: &[String]) {
        self.note_layers(layers);
        let settings = self.settings;
        lock(&self.progress).entry(class.clone()).and_modify(|progress| {
            let seconds = progress.seconds_so_far.unwrap_or(0.0) + time.as_secs_f64();
            let is_enough = settings.search.executions_per_class.is_some()
                || mockless_mutants::is_as_good(seconds, settings.search.seconds_per_class)
                || searched.goals_left == 0;
            let never_started = searched.result.skip_code() == Some(SkipCode::OutOfTime);
            progress.turns += 1;
            let needs_more = !is_enough || (never_started && progress.turns < TURNS_IF_NEVER_STARTED);
            progress.seconds_so_far = if needs_more { Some(seconds) } else { None };
        });
    }

    pub fn store_searched(&self, class: &ClassName, searched: &Searched) {
        self.store(class, Stage::Searched(Box::new(searched.clone())));
    }

    pub fn store_finished(&self, class: &ClassName, finished: &Finished) {
        let named_classes = self.fingerprints.named_in(self.settings, finished);
        self.store(class, Stage::Finished { finished: Box::new(finished.clone()), named_classes });
    }

    /// A worker that never started a JVM has no layers, and changes nothing.
    pub fn note_layers(&self, layers: &[String]) {
        if !layers.is_empty() {
            *lock(&self.layers) = layers.to_vec();
        }
    }

    pub fn layers(&self) -> Vec<String> {
        lock(&self.layers).clone()
    }

    fn store(&self, class: &ClassName, stage: Stage) {
        // Store nothing while the run is being cancelled, because that may have cut the work short.
        if self.cancel.load(Ordering::SeqCst) {
            return;
        }
        let progress = lock(&self.progress)[class].clone();
        let saved =
            mockless_store::save(&self.path_of(class), &StoredResult { progress, guard_layers: self.layers(), stage });
        if let Err(problem) = saved
            && !self.has_warned.swap(true, Ordering::Relaxed)
        {
            self.warn(problem);
        }
    }

    fn path_of(&self, class: &ClassName) -> PathBuf {
        self.settings.class_state::<StoredResult>(FOLDER, class)
    }

    fn warn(&self, message: String) {
        (self.events)(Event::Warning { message });
    }
}

/// Returns the paths of a class's result and corpus.
pub(crate) fn files_of(settings: &Settings, class: &ClassName) -> [PathBuf; 2] {
    [settings.class_state::<StoredResult>(FOLDER, class), settings.class_state::<Corpus>(FOLDER, class)]
}

/// Stops a run that would replace what a newer version has stored of a class.
pub(crate) fn refuse_newer(settings: &Settings, class: &ClassName) -> Result<(), EngineError> {
    let [stored, corpus] = files_of(settings, class);
    check_replaceable::<StoredResult>(&stored).and(check_replaceable::<Corpus>(&corpus)).map_err(EngineError::Input)
}

fn forget_deleted_classes(module: &Module) {
    let classes = module.index.names(Origin::Project);
    let known: BTreeSet<PathBuf> = classes.iter().flat_map(|class| files_of(module.settings, class)).collect();
    let files = fs::read_dir(module.settings.module_state(FOLDER)).into_iter().flatten().flatten().map(|it| it.path());
    for file in files.filter(|file| !known.contains(file)) {
        if file.extension().is_some_and(|kind| kind == StoredResult::KIND || kind == Corpus::KIND) {
            // A failure is harmless, since the file only takes up room and the next run tries again.
            let _ = fs::remove_file(file);
        }
    }
}
