//! Keeps the oracles that a model wrote in the state folder, and writes copies for people to read.

use std::path::PathBuf;

use mockless_contracts::trial::Verdict;
use mockless_contracts::writing::Written;
use mockless_contracts::{Part, simple_params};
use mockless_index::ClassIndex;
use mockless_model::Origin;
use mockless_project::{EngineError, Event, Events, Settings, files};
use mockless_store::Stored;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct StoredOracles {
    /// Each oracle with the result of trying it on the JDK's classes. That is `None` unless it is about a JDK type.
    pub oracles: Vec<(Written, Option<Verdict>)>,
}

impl Stored for StoredOracles {
    const KIND: &str = "oracles";
    const VERSION: u32 = 2;
    const IS_CACHE: bool = false;
}

impl StoredOracles {
    /// The oracles to use. One for a JDK type must have been tried, which an interrupted run may not have done.
    pub fn trusted(&self, index: &ClassIndex, part: &Part) -> impl Iterator<Item = &Written> + use<'_> {
        let needs_trial = index.class(&part.method.owner).is_some_and(|class| class.origin == Origin::Jdk);
        let is_trusted = move |(written, verdict): &&(Written, Option<Verdict>)| {
            written.compiles && verdict.as_ref().map_or(!needs_trial, Verdict::is_trusted)
        };
        self.oracles.iter().filter(is_trusted).map(|(written, _)| written)
    }
}

/// Loads the oracles stored for this Javadoc. It fails if a newer release stored them, since paying a model for new
/// ones that could not be saved would be a waste.
pub fn load(settings: &Settings, part: &Part, events: Events) -> Result<Option<StoredOracles>, EngineError> {
    let path = path(settings, part);
    mockless_store::check_replaceable::<StoredOracles>(&path).map_err(EngineError::Input)?;
    Ok(mockless_store::load(&path, |message| events(Event::Warning { message })))
}

pub fn store(settings: &Settings, part: &Part, entry: &StoredOracles) -> Result<(), EngineError> {
    mockless_store::save(&path(settings, part), entry).map_err(EngineError::Input)
}

pub(super) fn folder(settings: &Settings) -> PathBuf {
    settings.state_dir.join("oracles")
}

/// The name holds the hash of the Javadoc and the signature, so the oracles of an earlier text are never found.
pub(super) fn path(settings: &Settings, part: &Part) -> PathBuf {
    folder(settings).join(format!("{}-{}.oracles", part.hash(), settings.project.release))
}

/// Writes each oracle to `oracles/CLASS/METHOD/NAME.java` in the work folder, under a comment that says if it is used.
pub fn write_out(settings: &Settings, entries: &[(&Part, StoredOracles)]) -> Result<(), EngineError> {
    let root = settings.work_dir.join("oracles");
    files::clear(&root)?;
    for (part, entry) in entries {
        let method = format!("{}({})", part.method.name.trim_matches(['<', '>']), simple_params(&part.method));
        let folder = root.join(part.method.owner.binary()).join(method);
        for (written, verdict) in &entry.oracles {
            let fate: &str = match verdict {
                _ if !written.compiles => "Not used: it does not compile.",
                None => "Used where it has been seen to hold at least once.",
                Some(Verdict::Sharp) => "Used: it holds on the JDK's classes, and fails on a broken one.",
                Some(Verdict::Sound) => "Used: it holds on the JDK's class, which cannot be broken.",
                Some(Verdict::Blunt) => "Used: it holds on the JDK's classes, though on the broken ones too.",
                Some(Verdict::Refuted(class)) => &format!("Not used: it fails on {class}."),
                Some(Verdict::Untried) => "Not used: it gave no answer on any class of the JDK.",
            };
            let text = format!("// Written by a model. {fate}\n{}", written.source);
            files::write(&folder.join(format!("{}.java", written.name)), text.as_bytes())?;
        }
    }
    Ok(())
}
