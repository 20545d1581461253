//! A class's result together with its accepted change, so that another run can stage that without a JVM.

use std::fs;

use mockless_gate::Accepted;
use mockless_model::Skip;
use mockless_project::Settings;
use mockless_results::generation::{ClassResult, Gap, Stats};
use serde::{Deserialize, Serialize};

use super::fingerprint::FileHashes;
use super::hand_written;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Finished {
    pub result: ClassResult,
    pub change: Option<Accepted>,
}

impl Finished {
    pub fn without_files(result: ClassResult) -> Finished {
        Finished { result, change: None }
    }

    /// Prepares a result of an earlier run, or of a shard, for staging in this checkout.
    pub fn reused(mut self, settings: &Settings) -> Finished {
        self.result.stats.reused = true;
        if let Some(change) = &mut self.change {
            change.keep_present_fakes(settings);
        }
        self
    }

    /// Turns a stored result into that of a run that has nothing to do for the class.
    pub fn into_unchanged(self) -> Finished {
        let mut earlier = self.result;
        earlier.gaps.extend(earlier.skipped.clone().map(Gap::from));
        Finished::without_files(ClassResult {
            skipped: Some(Skip::unchanged(earlier.skipped.as_ref())),
            staged: None,
            mutation_before: earlier.mutation.clone(),
            stats: Stats { reused: true, ..Stats::default() },
            llm: None,
            ..earlier
        })
    }

    /// Whether the source tree already has the new test file, however that has been formatted since.
    pub fn is_in_source_tree(&self, settings: &Settings) -> bool {
        let Some(change) = &self.change else { return false };
        let Ok(present) = fs::read(settings.output.dir.join(&change.edit().file)) else { return false };
        hand_written::digest(settings, &present) == hand_written::digest(settings, self.test())
    }

    /// Whether the file that the change replaces is still as it was when the change was made.
    pub(super) fn fits_source_tree(&self, settings: &Settings) -> bool {
        self.change.as_ref().is_some_and(|change| change.edit().fits_source_tree(settings))
    }

    /// Returns the hashes that the class's test files will have once the change is applied.
    pub(super) fn applied_to(&self, settings: &Settings, mut hashes: FileHashes) -> FileHashes {
        if let Some(change) = &self.change {
            hashes.insert(change.class().clone(), hand_written::digest(settings, self.test()));
        }
        hashes
    }

    pub(super) fn sources(&self) -> impl Iterator<Item = &[u8]> {
        let fakes = self.change.iter().flat_map(Accepted::fakes).filter_map(|fake| fake.bytes.as_deref());
        fakes.chain([self.test()])
    }

    /// Returns the new content of its test file, which is empty if it has no change.
    fn test(&self) -> &[u8] {
        self.change.as_ref().and_then(|change| change.edit().bytes.as_deref()).unwrap_or_default()
    }
}
