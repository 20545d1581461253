//! The order in which each class's methods may be called, from its source and from the runs of generated tests.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use mockless_analysis::{Failure, Knowledge, Protocol};
use mockless_model::ClassName;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::context::Names;
use crate::memory::forget_oldest;
use crate::memory::shared_list::{ListEntry, SharedList};

const MOST_OUTCOMES: usize = 4000;
const MOST_OUTCOMES_OF_A_CLASS: usize = 100;
const MOST_CALLS: usize = 40;
const MOST_RULES: usize = 12;

/// The rules of call order for all classes, shared by a run's threads. The default value stores nothing on disk.
#[derive(Default)]
pub struct Protocols {
    outcomes: SharedList<Outcome>,
    /// A cache of each class's rules as its source gives them, without what `outcomes` add.
    inferred: Mutex<BTreeMap<ClassName, Arc<Protocol>>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Outcome {
    class: ClassName,
    /// A hash of the class's source: what held for another version may not hold for this one.
    version: u64,
    calls: Vec<String>,
    /// Whether all calls returned. If not, the last one threw because of the object's state.
    passed: bool,
}

impl Protocols {
    /// The name of the file in the state folder that keeps the learnt call sequences between runs.
    pub const FILE: &str = "agents.call-order";

    pub fn open(state_dir: &Path) -> Protocols {
        Protocols { outcomes: SharedList::open(state_dir.join(Self::FILE)), inferred: Mutex::default() }
    }

    pub fn save(&self) {
        self.outcomes.save();
    }

    /// Merges in the content of a [`Self::FILE`] that a shard wrote on another machine.
    pub fn add_file(&self, bytes: &[u8]) {
        self.outcomes.add_file(bytes);
    }

    /// Returns warnings for the user about failures to read or write [`Self::FILE`].
    pub fn notes(&self) -> Vec<String> {
        self.outcomes.notes()
    }

    pub fn of(&self, knowledge: &Knowledge, class: &ClassName) -> Protocol {
        let inferred = || self.inferred.lock().unwrap_or_else(PoisonError::into_inner);
        let known = inferred().get(class).cloned();
        let known = known.unwrap_or_else(|| Arc::new(knowledge.protocol(class)));
        let mut protocol = Protocol::clone(&known);
        inferred().insert(class.clone(), known);
        let version = version(knowledge, class);
        self.outcomes.read(|outcomes| {
            for outcome in outcomes.iter().filter(|outcome| outcome.class == *class && outcome.version == version) {
                let calls: Vec<&str> = outcome.calls.iter().map(String::as_str).collect();
                if outcome.passed {
                    protocol.reinforce(&calls)
                } else {
                    protocol.record_failure(&calls, Failure::State)
                }
            }
        });
        protocol
    }

    pub(super) fn learn(&self, knowledge: &Knowledge, class: &ClassName, calls: &[&str], passed: bool) {
        if passed || calls.len() <= MOST_CALLS {
            let calls = calls.iter().take(MOST_CALLS).map(|&call| call.to_owned()).collect();
            self.outcomes.add(Outcome { class: class.clone(), version: version(knowledge, class), calls, passed });
        }
    }

    pub(super) fn rules(&self, knowledge: &Knowledge, class: &ClassName) -> Vec<String> {
        let (protocol, name) = (self.of(knowledge, class), Names(knowledge.index()).class(class));
        let mut dependants: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for method in protocol.methods() {
            let required = protocol.required_before(method);
            if !required.is_empty() {
                dependants.entry(required[..required.len().min(2)].join(" or ")).or_default().push(method);
            }
        }
        let rule = |(first, later): (String, Vec<&str>)| format!("{name}: call {first} before {}.", later.join(", "));
        let mut rules: Vec<String> = dependants.into_iter().map(rule).collect();
        for last in std::iter::once(None).chain(protocol.methods().map(|method| Some(&**method))) {
            let blocked = protocol.methods().filter(|next| protocol.is_blocked(last, next));
            let unsaid = blocked.filter(|next| last.is_some() || protocol.required_before(next).is_empty());
            let unsaid: Vec<&str> = unsaid.map(|next| &**next).collect();
            if !unsaid.is_empty() {
                let when = last.map_or_else(|| "on a new object".to_owned(), |last| format!("right after {last}"));
                rules.push(format!("{name}: {when}, do not call {}.", unsaid.join(", ")));
            }
        }
        rules.truncate(MOST_RULES);
        rules
    }
}

fn version(knowledge: &Knowledge, class: &ClassName) -> u64 {
    if let Some(unit) = knowledge.unit(class) {
        return xxh3_64(unit.tree.text().as_bytes());
    }
    let Some(code) = knowledge.index().code(class) else { return 0 };
    code.methods.iter().map(|method| u64::from(method.instructions)).sum()
}

impl ListEntry for Outcome {
    const KIND: &str = "call-order";

    fn add_to(&self, list: &mut Vec<Outcome>) {
        let is_of_class = |old: &Outcome| old.class == self.class;
        list.retain(|old| old != self && (!is_of_class(old) || old.version == self.version));
        list.push(self.clone());
        forget_oldest(list, is_of_class, MOST_OUTCOMES_OF_A_CLASS);
        forget_oldest(list, |_| true, MOST_OUTCOMES);
    }
}
