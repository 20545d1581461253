//! Replies from earlier runs, a file each, named by a hash of all that decides the reply.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use mockless_store::Stored;

use crate::{Answer, Prompt, Settings, lock};

const MOST_BYTES: u64 = 100 << 20;

pub(crate) struct Cache {
    dir: PathBuf,
    /// How often each call has been made in this run, by its hash.
    asked: Mutex<BTreeMap<u64, u32>>,
}

impl Stored for Answer {
    const KIND: &str = "reply";
    const VERSION: u32 = 1;
    const IS_CACHE: bool = false;
}

impl Cache {
    pub fn open(dir: &Path) -> Cache {
        prune(dir, MOST_BYTES);
        Cache { dir: dir.to_owned(), asked: Mutex::default() }
    }

    /// Returns the file for the reply to a prompt. A caller that asks the same again within a run wants another
    /// answer, so each repeat has a file of its own.
    pub fn next_file(&self, settings: &Settings, prompt: &Prompt) -> PathBuf {
        let asked = prompt.cache_text.as_ref().unwrap_or(&prompt.text);
        let model = (settings.provider, &settings.url, &settings.model, &settings.command);
        let limits = (settings.context_tokens, settings.output_tokens);
        let hash = mockless_store::hash((model, limits, prompt.temperature, &prompt.system, asked));
        let repeat = *lock(&self.asked).entry(hash).and_modify(|count| *count += 1).or_insert(1);
        self.dir.join(format!("{hash:016x}-{repeat}.{}", Answer::KIND))
    }
}

pub(crate) fn load(file: &Path, warn: impl FnOnce(String)) -> Option<Answer> {
    let answer = mockless_store::load(file, warn)?;
    // Set the file's time to now. Pruning keeps the newest replies, and a shard hands on only those that it used.
    let _ = File::options().write(true).open(file).and_then(|file| file.set_modified(SystemTime::now()));
    Some(answer)
}

/// Deletes the replies that were used longest ago, until the rest take up at most `most_bytes`.
fn prune(dir: &Path, most_bytes: u64) {
    let describe = |entry: io::Result<fs::DirEntry>| {
        let entry = entry.ok()?;
        let about = entry.metadata().ok()?;
        Some((Reverse(about.modified().ok()?), about.len(), entry.path()))
    };
    let mut entries: Vec<_> = fs::read_dir(dir).into_iter().flatten().filter_map(describe).collect();
    entries.sort();
    let mut total = 0;
    for (_, bytes, path) in entries {
        total += bytes;
        if total > most_bytes {
            let _ = fs::remove_file(path);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use std::time::Duration;

    use super::*;

    #[test]
    fn pruning_keeps_what_was_used_last() {
        let dir = tempfile::tempdir().unwrap();
        for (name, used) in [("a", 3), ("b", 1), ("c", 2)] {
            let mut file = File::create(dir.path().join(name)).unwrap();
            file.write_all(b"12345").unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(used)).unwrap();
        }

        prune(dir.path(), 10);

        assert_eq!(["a", "b", "c"].map(|name| dir.path().join(name).exists()), [true, false, true]);
    }
}
