//! What runs have shown about the order of calls: those of the search, and those of a model's tests.

use std::path::{Path, PathBuf};

use mockless_model::ClassName;
use mockless_store::{ListEntry, SharedList, forget_oldest};
use once_cell::sync::OnceCell;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::sightings::{self, Sighting};
use super::{Failure, Protocol};
use crate::Knowledge;

const MOST_TESTS: usize = 4000;
const MOST_TESTS_OF_A_CLASS: usize = 100;
const MOST_CALLS: usize = 40;
const MOST_SEARCHES: usize = 10_000;
const MOST_SIGHTINGS: usize = 400;

/// The typestate of all classes, as far as runs have taught it. A module has one, in its [`Knowledge`], and all threads
/// share it. The default value stores nothing on disk.
#[derive(Default)]
pub struct Protocols {
    file: Option<PathBuf>,
    /// The file is read on first use, so a goal that never asks for an order of calls leaves it alone.
    lessons: OnceCell<SharedList<Lesson>>,
    is_repeatable: bool,
}

/// What one test or one search has shown about one class.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Lesson {
    class: ClassName,
    /// A hash of the class's source: what held for another version may not hold for this one.
    version: u64,
    /// A test's calls on one new object. A search's lesson has none.
    calls: Vec<String>,
    /// Whether all calls returned. If not, the last one threw because of the object's state.
    passed: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    search: Option<Search>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Search {
    target: ClassName,
    sightings: Vec<Sighting>,
}

impl Protocols {
    /// The name of the file in the state folder that keeps the lessons between runs.
    pub const FILE: &str = "agents.call-order";

    pub fn open(state_dir: &Path) -> Protocols {
        Protocols { file: Some(state_dir.join(Self::FILE)), ..Protocols::default() }
    }

    /// In a repeatable run, the work on one class may not depend on which other classes were searched before it.
    pub fn repeatable(self, is_repeatable: bool) -> Protocols {
        Protocols { is_repeatable, ..self }
    }

    /// The protocol of `class` for the work on `target`: what the sources say, and all that runs have added.
    pub fn of(&self, knowledge: &Knowledge, target: &ClassName, class: &ClassName) -> Protocol {
        let (mut protocol, version) = (knowledge.protocol_in_source(class), version(knowledge, class));
        self.lessons().read(|lessons| {
            let lessons = || lessons.iter().filter(|lesson| lesson.class == *class && lesson.version == version);
            let searches = lessons().filter_map(|lesson| lesson.search.as_ref());
            let searches = searches.filter(|search| !self.is_repeatable || search.target == *target);
            let mut seen: Vec<Sighting> = searches.flat_map(|search| search.sightings.clone()).collect();
            sightings::merge(&mut seen);
            protocol.add_sightings(&seen);
            for lesson in lessons() {
                let calls: Vec<&str> = lesson.calls.iter().map(String::as_str).collect();
                if lesson.passed { protocol.reinforce(&calls) } else { protocol.record_failure(&calls, Failure::State) }
            }
        });
        protocol
    }

    /// The protocol that a search starts from. A repeatable one may not depend on what earlier runs found.
    pub(crate) fn for_search(&self, knowledge: &Knowledge, class: &ClassName) -> Protocol {
        if self.is_repeatable { knowledge.protocol_in_source(class) } else { self.of(knowledge, class, class) }
    }

    /// Learns from a test's calls on one new object. If it has not `passed`, the last call failed for the object's state.
    pub fn learn_from_test(&self, knowledge: &Knowledge, class: &ClassName, calls: &[&str], passed: bool) {
        if passed || calls.len() <= MOST_CALLS {
            let calls = calls.iter().take(MOST_CALLS).map(|&call| call.to_owned()).collect();
            let version = version(knowledge, class);
            self.lessons().add(Lesson { class: class.clone(), version, calls, passed, search: None });
        }
    }

    /// Learns what the search of `target` has seen of each class.
    pub fn learn_from_search(&self, knowledge: &Knowledge, target: &ClassName, seen: Vec<(ClassName, Vec<Sighting>)>) {
        for (class, sightings) in seen.into_iter().filter(|(_, sightings)| !sightings.is_empty()) {
            let (version, search) = (version(knowledge, &class), Some(Search { target: target.clone(), sightings }));
            self.lessons().add(Lesson { class, version, calls: Vec::new(), passed: true, search });
        }
    }

    pub fn save(&self) {
        self.lessons.get().into_iter().for_each(SharedList::save);
    }

    /// Merges in the content of a [`Self::FILE`] that a shard wrote on another machine.
    pub fn add_file(&self, bytes: &[u8]) {
        self.lessons().add_file(bytes);
    }

    /// Returns warnings for the user about failures to read or write [`Self::FILE`].
    pub fn notes(&self) -> Vec<String> {
        self.lessons.get().map(SharedList::notes).unwrap_or_default()
    }

    fn lessons(&self) -> &SharedList<Lesson> {
        self.lessons.get_or_init(|| self.file.clone().map(SharedList::open).unwrap_or_default())
    }
}

fn version(knowledge: &Knowledge, class: &ClassName) -> u64 {
    if let Some(unit) = knowledge.unit(class) {
        return xxh3_64(unit.tree.text().as_bytes());
    }
    let Some(code) = knowledge.index().code(class) else { return 0 };
    code.methods.iter().map(|method| u64::from(method.instructions)).sum()
}

impl ListEntry for Lesson {
    const KIND: &str = "call-order";

    fn add_to(&self, list: &mut Vec<Lesson>) {
        let is_of_class = |old: &Lesson| old.class == self.class;
        list.retain(|old| old != self && (!is_of_class(old) || old.version == self.version));
        let mut lesson = self.clone();
        if let Some(search) = &mut lesson.search {
            // A later search of the same target adds to the earlier one's lesson, so nightly runs do not grow the list.
            let is_earlier = |old: &Lesson| old.search.as_ref().is_some_and(|it| it.target == search.target);
            if let Some(earlier) = list.iter().position(|old| is_of_class(old) && is_earlier(old)) {
                search.sightings.extend(list.remove(earlier).search.into_iter().flat_map(|it| it.sightings));
            }
            sightings::merge(&mut search.sightings);
            search.sightings.truncate(MOST_SIGHTINGS);
        }
        list.push(lesson);
        // The two kinds have limits of their own, so that free searches do not crowd out what a model was paid for.
        forget_oldest(list, |old| old.search.is_none() && is_of_class(old), MOST_TESTS_OF_A_CLASS);
        forget_oldest(list, |old| old.search.is_none(), MOST_TESTS);
        forget_oldest(list, |old| old.search.is_some(), MOST_SEARCHES);
    }
}
