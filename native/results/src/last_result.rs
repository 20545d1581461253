//! What the last `generate` concluded about a class, as other goals read it from the state folder.

use mockless_store::Stored;
use serde::Deserialize;

use crate::generation::ClassResult;

/// The part of a class's stored result that is of use outside `generate`, which alone writes the file.
#[derive(Deserialize)]
pub struct LastResult {
    progress: Progress,
    stage: Stage,
}

impl Stored for LastResult {
    const KIND: &str = "result";
    const VERSION: u32 = 2;
}

#[derive(Deserialize)]
struct Progress {
    fingerprint: Fingerprint,
}

#[derive(Deserialize)]
struct Fingerprint {
    own_code: u64,
}

#[derive(Deserialize)]
enum Stage {
    Searched(WithResult),
    Finished { finished: WithResult },
}

#[derive(Deserialize)]
struct WithResult {
    result: ClassResult,
}

impl LastResult {
    /// Returns the result, unless the class has changed since. `own_code` is the hash of its class files now.
    pub fn if_current(self, own_code: u64) -> Option<ClassResult> {
        let (Stage::Searched(stored) | Stage::Finished { finished: stored }) = self.stage;
        (self.progress.fingerprint.own_code == own_code).then_some(stored.result)
    }
}
