//! What earlier runs did for each class, and what is therefore left to do. A class is stored when its search ends and
//! again after the gate, so a run that is killed loses only the work in hand.

mod corpus;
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

use mockless_model::{ClassName, Origin, Retry, SkipCode};
use mockless_module::Module;
use mockless_module::targets::Target;
use mockless_project::{EngineError, Event, Events, Settings, lock};
use mockless_store::{Stored, check_replaceable};
use serde::{Deserialize, Serialize};

use crate::searched::Searched;
pub(crate) use corpus::Corpus;
pub(crate) use fingerprint::own_code;
use fingerprint::{Fingerprint, Fingerprints};
pub(crate) use finished::Finished;

/// The folder within the state folder that holds the results and corpora.
pub(crate) const FOLDER: &str = "classes";

/// A search that never got going may only have met a busy machine.
const TURNS_IF_STARVED: u32 = 3;

/// What a class needs in this run.
pub(crate) enum Need {
    Search,
    /// It has been searched, and waits for the model or the gate.
    Rest(Box<Searched>),
    /// Its tests have passed the gate, but are not in the source tree.
    Staging(Box<Finished>),
    Nothing(Box<Finished>),
}

pub(crate) struct Ledger<'a> {
    settings: &'a Settings,
    cancel: &'a AtomicBool,
    events: Events<'a>,
    fingerprints: Fingerprints,
    heads: Mutex<BTreeMap<ClassName, Head>>,
    /// The layers of the guard that the stored work, and this run's, was done under.
    layers: Mutex<Vec<String>>,
    has_warned: AtomicBool,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    head: Head,
    guard_layers: Vec<String>,
    stage: Stage,
}

impl Stored for Entry {
    const KIND: &str = "result";
    const VERSION: u32 = 2;
}

impl Entry {
    fn may_have_failed_by_chance(&self) -> bool {
        let result = match &self.stage {
            Stage::Searched(searched) => &searched.result,
            Stage::Finished { finished, .. } => &finished.result,
        };
        match result.skip_code().map(SkipCode::retry) {
            Some(Retry::SearchEachRun) => true,
            Some(Retry::SearchOnceMore) => self.head.turns < 2,
            Some(Retry::GateEachRun | Retry::Never) | None => false,
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Head {
    fingerprint: Fingerprint,
    /// Since the class's own code last changed.
    turns: u32,
    /// What its turns have been given since anything changed, if that has not been enough.
    hurried_seconds: Option<f64>,
}

#[derive(Serialize, Deserialize)]
enum Stage {
    Searched(Box<Searched>),
    Finished {
        finished: Box<Finished>,
        /// A hash of all that its test file names. The file passed under the guard only with that.
        named: u64,
    },
}

impl<'a> Ledger<'a> {
    pub fn open(module: &Module<'a>, events: Events<'a>) -> Self {
        forget_deleted_classes(module);
        Ledger {
            settings: module.settings,
            cancel: module.cancel,
            events,
            fingerprints: Fingerprints::new(module),
            heads: Mutex::default(),
            layers: Mutex::default(),
            has_warned: AtomicBool::new(false),
        }
    }

    pub fn need_of(&self, target: &Target) -> Result<Need, EngineError> {
        let now = self.fingerprints.of(self.settings, target);
        refuse_newer(self.settings, &target.class)?;
        let entry = mockless_store::load::<Entry>(&self.path_of(&target.class), |warning| self.warn(warning));
        let mut head = Head { fingerprint: now.clone(), turns: 0, hurried_seconds: None };
        let mut need = Need::Search;
        if let Some(entry) = entry.filter(|entry| entry.head.fingerprint.own_code == now.own_code) {
            head.turns = entry.head.turns;
            if entry.head.fingerprint.holds_for(&now) && !entry.may_have_failed_by_chance() {
                head.hurried_seconds = entry.head.hurried_seconds;
                self.note_layers(&entry.guard_layers);
                need = self.need_after(entry, &now);
            }
        }
        lock(&self.heads).insert(target.class.clone(), head);
        Ok(need)
    }

    fn need_after(&self, entry: Entry, now: &Fingerprint) -> Need {
        let then = entry.head.fingerprint;
        match entry.stage {
            // A program may call any class, so only a module that is all the same is sure to fit it.
            Stage::Searched(searched) if then.module == now.module && then.test_files == now.test_files => {
                Need::Rest(searched)
            }
            Stage::Searched(_) => Need::Search,
            Stage::Finished { finished, .. }
                if finished.applied_to(self.settings, &then.test_files) == now.test_files =>
            {
                if entry.head.hurried_seconds.is_some() { Need::Search } else { Need::Nothing(finished) }
            }
            Stage::Finished { finished, named } => {
                let fits = then.test_files == now.test_files
                    && finished.fits_source_tree(self.settings)
                    && named == self.fingerprints.named_in(self.settings, &finished);
                if fits { Need::Staging(finished) } else { Need::Search }
            }
        }
    }

    /// How many turns a class has had since its own code changed, and the share of it that no test covers.
    pub fn standing_of(&self, class: &ClassName) -> (u32, f64) {
        (lock(&self.heads)[class].turns, self.fingerprints.uncovered_share(self.settings, class))
    }

    /// `time` is what the turn was given.
    pub fn count_turn(&self, class: &ClassName, time: Duration, searched: &Searched, layers: &[String]) {
        self.note_layers(layers);
        let settings = self.settings;
        lock(&self.heads).entry(class.clone()).and_modify(|head| {
            let seconds = head.hurried_seconds.unwrap_or(0.0) + time.as_secs_f64();
            let is_enough = settings.search.executions_per_class.is_some()
                || mockless_mutants::is_as_good(seconds, settings.search.seconds_per_class)
                // A search that has nothing left to find ends well within its time.
                || searched.result.stats.seconds < time.as_secs_f64() / 2.0;
            let was_starved = searched.result.skip_code() == Some(SkipCode::OutOfTime);
            head.turns += 1;
            head.hurried_seconds = (!is_enough || (was_starved && head.turns < TURNS_IF_STARVED)).then_some(seconds);
        });
    }

    pub fn store_searched(&self, class: &ClassName, searched: &Searched) {
        self.store(class, Stage::Searched(Box::new(searched.clone())));
    }

    pub fn store_finished(&self, class: &ClassName, finished: &Finished) {
        let named = self.fingerprints.named_in(self.settings, finished);
        self.store(class, Stage::Finished { finished: Box::new(finished.clone()), named });
    }

    pub fn note_layers(&self, layers: &[String]) {
        let mut known = lock(&self.layers);
        if layers > known.as_slice() {
            *known = layers.to_vec();
        }
    }

    pub fn layers(&self) -> Vec<String> {
        lock(&self.layers).clone()
    }

    fn store(&self, class: &ClassName, stage: Stage) {
        // What ends while the run is being stopped may have been cut short by that.
        if self.cancel.load(Ordering::SeqCst) {
            return;
        }
        let head = lock(&self.heads)[class].clone();
        let saved = mockless_store::save(&self.path_of(class), &Entry { head, guard_layers: self.layers(), stage });
        if let Err(problem) = saved
            && !self.has_warned.swap(true, Ordering::Relaxed)
        {
            self.warn(problem);
        }
    }

    fn path_of(&self, class: &ClassName) -> PathBuf {
        self.settings.class_state::<Entry>(FOLDER, class)
    }

    fn warn(&self, message: String) {
        (self.events)(Event::Warning { message });
    }
}

/// Where all that is stored of a class lies.
pub(crate) fn files_of(settings: &Settings, class: &ClassName) -> [PathBuf; 2] {
    [settings.class_state::<Entry>(FOLDER, class), settings.class_state::<Corpus>(FOLDER, class)]
}

/// Stops a run that would replace what a newer version has stored of a class.
pub(crate) fn refuse_newer(settings: &Settings, class: &ClassName) -> Result<(), EngineError> {
    let [entry, corpus] = files_of(settings, class);
    check_replaceable::<Entry>(&entry).and(check_replaceable::<Corpus>(&corpus)).map_err(EngineError::Input)
}

fn forget_deleted_classes(module: &Module) {
    let classes = module.index.names(Origin::Project);
    let known: BTreeSet<PathBuf> = classes.iter().flat_map(|class| files_of(module.settings, class)).collect();
    let files = fs::read_dir(module.settings.module_state(FOLDER)).into_iter().flatten().flatten().map(|it| it.path());
    for file in files.filter(|file| file.extension().is_some_and(|kind| kind == Entry::KIND || kind == Corpus::KIND)) {
        if !known.contains(&file) {
            // It only takes up room, and the next run tries again.
            let _ = fs::remove_file(file);
        }
    }
}
