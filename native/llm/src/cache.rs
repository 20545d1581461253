//! Replies from earlier runs, a file each, named by a hash of all that decides the reply.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::{Answer, Prompt, Settings, lock};

const FORMAT_VERSION: u32 = 1;
const MOST_BYTES: u64 = 100 << 20;

pub(crate) struct Cache {
    dir: PathBuf,
    asked: Mutex<BTreeMap<String, u32>>,
}

pub(crate) struct Slot(PathBuf);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    format_version: u32,
    reply: Answer,
}

impl Cache {
    pub fn open(dir: &Path) -> Cache {
        prune(dir, MOST_BYTES);
        Cache { dir: dir.to_owned(), asked: Mutex::default() }
    }

    /// Whoever asks the same again within a run wants another answer, so each repeat has a slot of its own.
    pub fn slot(&self, settings: &Settings, prompt: &Prompt) -> Slot {
        let asked = prompt.cache_text.as_ref().map_or_else(|| json!(prompt.messages), |text| json!(text));
        let call = json!([
            [settings.provider],
            [settings.url, settings.model, settings.command],
            [settings.context_tokens, settings.output_tokens],
            [prompt.temperature, prompt.system, asked],
        ]);
        let hash = format!("{:x}", Sha256::digest(call.to_string()));
        let repeat = *lock(&self.asked).entry(hash.clone()).and_modify(|count| *count += 1).or_insert(1);
        Slot(self.dir.join(format!("{hash}-{repeat}.json")))
    }
}

impl Slot {
    /// The error is a warning for the user: the entry was damaged or is from a newer version, and is as good as none.
    pub fn read(&self) -> Result<Option<Answer>, String> {
        let Ok(bytes) = fs::read(&self.0) else { return Ok(None) };
        if is_newer(&bytes) {
            let path = self.0.display();
            return Err(format!("{path} is from a newer MocklessTester, and was left alone. Upgrade to use it."));
        }
        let entry: Entry = serde_json::from_slice(&bytes).map_err(|_| mockless_disk::set_aside(&self.0))?;
        // The order of pruning depends on it, and which replies a shard hands on.
        let _ = File::options().write(true).open(&self.0).and_then(|file| file.set_modified(SystemTime::now()));
        Ok((entry.format_version == FORMAT_VERSION).then_some(entry.reply))
    }

    pub fn write(&self, reply: &Answer) -> io::Result<()> {
        if fs::read(&self.0).is_ok_and(|bytes| is_newer(&bytes)) {
            return Ok(());
        }
        write_atomically(&self.0, &serde_json::to_vec(&Entry { format_version: FORMAT_VERSION, reply: reply.clone() })?)
    }
}

fn is_newer(entry: &[u8]) -> bool {
    let entry = serde_json::from_slice::<serde_json::Value>(entry);
    entry.is_ok_and(|entry| entry["formatVersion"].as_u64() > Some(FORMAT_VERSION.into()))
}

pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let named = |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", path.display()));
    mockless_disk::write_atomically(path, bytes).map_err(named)
}

/// Drops the entries that were used longest ago.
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
