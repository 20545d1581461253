//! Splits a module's classes among machines. A shard leaves one file, with all that `aggregate` needs of it.

mod aggregate;
mod join;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use mockless_agents::check::Protocols;
use mockless_agents::memory::Memory;
use mockless_index::ClassIndex;
use mockless_model::ClassName;
use mockless_module::targets::{Selection, Target};
use mockless_project::{EngineError, Settings, Shard, files};
use mockless_results::generation::Generation;
use mockless_store::Stored;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::incremental::{self, Finished};
pub use aggregate::aggregate;

/// What even the simplest class costs, in units of complexity.
const OVERHEAD: u64 = 5;

#[derive(Serialize, Deserialize)]
struct Results {
    /// A hash of the classes of all shards. Shards with another do not add up to the module.
    plan: u64,
    /// The code that this shard's targets had.
    code: BTreeMap<ClassName, u64>,
    /// Without its classes.
    generation: Generation,
    classes: Vec<Finished>,
    /// By path below the state folder, with slashes.
    state: BTreeMap<String, Vec<u8>>,
}

impl Stored for Results {
    const KIND: &str = "shard";
    const VERSION: u32 = 3;
}

/// The part of the work that this run does.
pub(crate) struct Part {
    shard: Shard,
    plan: u64,
    code: BTreeMap<ClassName, u64>,
    start: SystemTime,
}

impl Part {
    /// Leaves the shard's own classes in the selection. That depends on the code and the selectors alone, so machines
    /// with different state agree on it.
    pub fn take(settings: &Settings, index: &ClassIndex, shard: Shard, selection: &mut Selection) -> Part {
        let code_of = |target: &Target| (target.class.clone(), incremental::own_code(index, &target.class));
        let mut code: BTreeMap<ClassName, u64> = selection.targets.iter().map(code_of).collect();
        let plan = mockless_store::hash(&code);
        // Or the first shard would get the largest class of every module.
        let first = xxh3_64(settings.module_id.as_bytes()) as usize % shard.count;
        let weights: Vec<u32> = selection.targets.iter().map(|target| target.complexity).collect();
        let mut homes = split(&weights, shard.count, first).into_iter();
        selection.targets.retain(|_| homes.next() == Some(shard.number - 1));
        selection.passed_over.retain(|_| shard.number == 1);
        let own: BTreeSet<&ClassName> = selection.targets.iter().map(|target| &target.class).collect();
        code.retain(|class, _| own.contains(class));
        Part { shard, plan, code, start: SystemTime::now() }
    }

    /// Returns the file.
    pub fn hand_on(
        self,
        settings: &Settings,
        generation: Generation,
        classes: Vec<Finished>,
    ) -> Result<PathBuf, EngineError> {
        let state = self.state_files(settings);
        let path = path_of(settings, self.shard);
        let results = Results { plan: self.plan, code: self.code, generation, classes, state };
        files::write(&path, &mockless_store::encode(&results).map_err(EngineError::io("write", &path))?)?;
        for earlier in present(settings).into_iter().filter(|other| other.count != self.shard.count) {
            // If it stays, `aggregate` says so.
            let _ = fs::remove_file(path_of(settings, earlier));
        }
        Ok(path)
    }

    /// What the next run needs of this one, whichever shard gets the classes then.
    fn state_files(&self, settings: &Settings) -> BTreeMap<String, Vec<u8>> {
        let state_dir = &settings.state_dir;
        let replies = fs::read_dir(state_dir.join("replies")).into_iter().flatten().flatten();
        let used = replies.filter(|it| it.metadata().and_then(|it| it.modified()).is_ok_and(|at| at >= self.start));
        let files = (self.code.keys().flat_map(|class| incremental::files_of(settings, class)))
            .chain(used.map(|reply| reply.path()).filter(|path| path.extension().is_some_and(|it| it == "reply")))
            .chain([Memory::FILE, Protocols::FILE].map(|name| state_dir.join(name)));
        let name = |file: &Path| Some(file.strip_prefix(state_dir).ok()?.to_str()?.replace('\\', "/"));
        files.filter_map(|file| Some((name(&file)?, fs::read(file).ok()?))).collect()
    }
}

/// For each weight, from the heaviest down, the shard that has the least so far.
fn split(weights: &[u32], shards: usize, first: usize) -> Vec<usize> {
    let mut loads: BTreeSet<(u64, usize)> = (0..shards).map(|place| (0, place)).collect();
    let home = |weight: &u32| {
        let (load, place) = loads.pop_first()?;
        loads.insert((load + u64::from(*weight) + OVERHEAD, place));
        Some((first + place) % shards)
    };
    weights.iter().filter_map(home).collect()
}

fn folder(settings: &Settings) -> PathBuf {
    settings.shard_dir.join(&settings.module_id)
}

fn path_of(settings: &Settings, shard: Shard) -> PathBuf {
    folder(settings).join(format!("{}-of-{}.shard", shard.number, shard.count))
}

/// The shards whose files are there.
fn present(settings: &Settings) -> BTreeSet<Shard> {
    let parse = |name: &str| {
        let (number, count) = name.strip_suffix(".shard")?.split_once("-of-")?;
        Shard::try_from(format!("{number}/{count}")).ok()
    };
    fs::read_dir(folder(settings))
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|it| parse(it.file_name().to_str()?))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_shard_has_more_than_another_by_the_weight_of_its_own_lightest_class() {
        let weights: Vec<u32> = (1..=200).rev().map(|n| n * n / 40).collect();
        for shards in 1..=9 {
            let homes = split(&weights, shards, 3 % shards);

            let of = |shard| weights.iter().zip(&homes).filter(move |(_, home)| **home == shard).map(|(it, _)| *it);
            let load = |shard| of(shard).map(|weight| u64::from(weight) + OVERHEAD).sum::<u64>();
            let least = (0..shards).map(load).min().unwrap();
            assert_eq!(homes.len(), weights.len());
            assert!((0..shards).all(|it| load(it) - least <= u64::from(of(it).min().unwrap()) + OVERHEAD));
        }
    }

    #[test]
    fn one_large_class_has_a_shard_to_itself_and_spare_shards_stay_empty() {
        assert_eq!(split(&[100, 10, 10, 10], 2, 0), [0, 1, 1, 1]);
        assert_eq!(split(&[7, 3], 4, 3), [3, 0]);
    }
}
