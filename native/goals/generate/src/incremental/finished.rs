//! A class's result together with its files, so that another run can stage them without a JVM.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use mockless_model::{ClassName, Skip};
use mockless_project::{EngineError, Settings, files};
use mockless_results::generation::{ClassResult, Stats};
use serde::{Deserialize, Serialize};

use super::hand_written;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Finished {
    pub result: ClassResult,
    /// These three are empty if nothing was staged.
    test: Vec<u8>,
    exec: Vec<u8>,
    /// In the order of the result's shared files.
    fakes: Vec<Vec<u8>>,
}

impl Finished {
    /// Takes in the files that were staged for the result.
    pub fn gather(settings: &Settings, result: ClassResult) -> Result<Finished, EngineError> {
        let read = |path: &Path| fs::read(path).map_err(EngineError::io("read", path));
        let Some(staged) = &result.staged else { return Ok(Finished::without_files(result)) };
        let fakes = staged.shared.iter().map(|fake| read(&staged_path(settings, &fake.path)));
        let fakes = fakes.collect::<Result<_, _>>()?;
        Ok(Finished { test: read(&staged_path(settings, &staged.path))?, exec: read(&staged.exec)?, fakes, result })
    }

    pub fn without_files(result: ClassResult) -> Finished {
        Finished { result, test: Vec::new(), exec: Vec::new(), fakes: Vec::new() }
    }

    /// Stages its files again.
    pub fn restage(mut self, settings: &Settings) -> Result<Finished, EngineError> {
        self.result.stats.reused = true;
        let Some(staged) = &mut self.result.staged else { return Ok(self) };
        staged.exec = files::exec_path(settings, &staged.test_class);
        files::write(&staged.exec, &self.exec)?;
        files::write(&staged_path(settings, &staged.path), &self.test)?;
        for (fake, bytes) in staged.shared.iter_mut().zip(&self.fakes) {
            // One that has reached the source tree meanwhile is the user's.
            let present = fs::read(settings.output.dir.join(&fake.path)).ok();
            fake.replaces = present.as_deref().map(files::sha256);
            files::write(&staged_path(settings, &fake.path), present.as_ref().unwrap_or(bytes))?;
        }
        Ok(self)
    }

    /// What a run says of the class when there is nothing to do for it.
    pub fn into_unchanged(self) -> Finished {
        let earlier = self.result;
        Finished::without_files(ClassResult {
            skipped: Some(Skip::unchanged(earlier.skipped.as_ref())),
            staged: None,
            mutation_before: earlier.mutation.clone(),
            stats: Stats { reused: true, ..Stats::default() },
            llm: None,
            ..earlier
        })
    }

    /// Whether it has a test file, and the source tree holds that already, however it has been formatted.
    pub fn is_in_source_tree(&self, settings: &Settings) -> bool {
        self.present(settings).is_some_and(|bytes| hand_written::digest(&bytes) == hand_written::digest(&self.test))
    }

    /// Whether the file that its own is to replace is still as it was read.
    pub(super) fn fits_source_tree(&self, settings: &Settings) -> bool {
        let present = self.present(settings).as_deref().map(files::sha256);
        self.result.staged.as_ref().is_some_and(|staged| staged.replaces == present)
    }

    /// The digests of the class's test files once its own is among them.
    pub(super) fn applied_to(&self, before: &BTreeMap<ClassName, u64>) -> BTreeMap<ClassName, u64> {
        let staged = self.result.staged.iter();
        let own = staged.map(|staged| (ClassName::new(&staged.test_class), hand_written::digest(&self.test)));
        before.clone().into_iter().chain(own).collect()
    }

    pub(super) fn sources(&self) -> impl Iterator<Item = &[u8]> {
        self.fakes.iter().chain([&self.test]).map(Vec::as_slice)
    }

    fn present(&self, settings: &Settings) -> Option<Vec<u8>> {
        fs::read(settings.output.dir.join(&self.result.staged.as_ref()?.path)).ok()
    }
}

fn staged_path(settings: &Settings, path: &Path) -> PathBuf {
    settings.work_dir.join("staged").join(path)
}
