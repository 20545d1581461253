//! Splits a module's classes among machines. A shard leaves one file, with all that `aggregate` needs of it.

mod aggregate;
mod join;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use mockless_agents::memory::Memory;
use mockless_analysis::Protocols;
use mockless_index::ClassIndex;
use mockless_model::ClassName;
use mockless_module::corpus::own_code;
use mockless_module::targets::{Selection, Target};
use mockless_project::{EngineError, Settings, Shard, files};
use mockless_results::generation::Generation;
use mockless_store::Stored;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::incremental::{self, Finished};
pub use aggregate::aggregate;

/// What any class adds to a shard's load on top of its cyclomatic complexity, for work such as loading it.
const OVERHEAD: u64 = 5;

#[derive(Serialize, Deserialize)]
struct ShardResults {
    /// A hash of the classes of all shards together. Shards whose hashes differ do not add up to the module.
    plan: u64,
    /// A hash of the code of each of this shard's targets.
    code: BTreeMap<ClassName, u64>,
    /// The shard's figures and notes. `generation.classes` is empty, as `classes` holds the results with their files.
    generation: Generation,
    classes: Vec<Finished>,
    /// The shard's files from the state folder, by their relative paths with slashes.
    state: BTreeMap<String, Vec<u8>>,
}

impl Stored for ShardResults {
    const KIND: &str = "shard";
    const VERSION: u32 = 3;
}

/// The work of one shard.
pub(crate) struct ShardWork {
    shard: Shard,
    plan: u64,
    code: BTreeMap<ClassName, u64>,
    start: SystemTime,
}

impl ShardWork {
    /// Leaves only the shard's own classes in the selection. The split depends on nothing but the code and the
    /// selectors, so machines with different state folders agree on it.
    pub fn take(settings: &Settings, index: &ClassIndex, shard: Shard, selection: &mut Selection) -> ShardWork {
        let code_of = |target: &Target| (target.class.clone(), own_code(index, &target.class));
        let mut code: BTreeMap<ClassName, u64> = selection.targets.iter().map(code_of).collect();
        let plan = mockless_store::hash(&code);
        // Start at a shard that depends on the module, or else the first shard would get every module's largest class.
        let first = xxh3_64(settings.module_id.as_bytes()) as usize % shard.count;
        let weights: Vec<u32> = selection.targets.iter().map(|target| target.complexity).collect();
        let mut shards_of_targets = split(&weights, shard.count, first).into_iter();
        selection.targets.retain(|_| shards_of_targets.next() == Some(shard.number - 1));
        selection.passed_over.retain(|_| shard.number == 1);
        let own: BTreeSet<&ClassName> = selection.targets.iter().map(|target| &target.class).collect();
        code.retain(|class, _| own.contains(class));
        ShardWork { shard, plan, code, start: SystemTime::now() }
    }

    /// Writes the shard's file, deletes those of a split into another number of shards, and returns its path.
    pub fn write_results(
        self,
        settings: &Settings,
        generation: Generation,
        classes: Vec<Finished>,
    ) -> Result<PathBuf, EngineError> {
        let state = self.state_files(settings);
        let path = path_of(settings, self.shard);
        let results = ShardResults { plan: self.plan, code: self.code, generation, classes, state };
        files::write(&path, &mockless_store::encode(&results).map_err(EngineError::io("write", &path))?)?;
        for earlier in present(settings).into_iter().filter(|other| other.count != self.shard.count) {
            // If the file cannot be deleted, `aggregate` tells the user to do so.
            let _ = fs::remove_file(path_of(settings, earlier));
        }
        Ok(path)
    }

    /// Collects the state that the next run needs, since another shard may get these classes then.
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

/// Gives each of `weights`, which come heaviest first, to the shard with the least load so far, starting at shard
/// `first`. Returns the index of the shard for each weight.
fn split(weights: &[u32], shards: usize, first: usize) -> Vec<usize> {
    let mut loads: BTreeSet<(u64, usize)> = (0..shards).map(|place| (0, place)).collect();
    let assign = |weight: &u32| {
        let (load, place) = loads.pop_first()?;
        loads.insert((load + u64::from(*weight) + OVERHEAD, place));
        Some((first + place) % shards)
    };
    weights.iter().filter_map(assign).collect()
}

fn folder(settings: &Settings) -> PathBuf {
    settings.shard_dir.join(&settings.module_id)
}

fn path_of(settings: &Settings, shard: Shard) -> PathBuf {
    folder(settings).join(format!("{}-of-{}.shard", shard.number, shard.count))
}

/// Returns the shards whose files are in the shard folder.
fn present(settings: &Settings) -> BTreeSet<Shard> {
    let parse = |name: &str| {
        let (number, count) = name.strip_suffix(".shard")?.split_once("-of-")?;
        Shard::try_from(format!("{number}/{count}")).ok()
    };
    let files = fs::read_dir(folder(settings)).into_iter().flatten().flatten();
    files.filter_map(|file| parse(file.file_name().to_str()?)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_shard_has_more_than_another_by_the_weight_of_its_own_lightest_class() {
        let weights: Vec<u32> = (1..=200).rev().map(|n| n * n / 40).collect();
        for shards in 1..=9 {
            let shards_of_targets = split(&weights, shards, 3 % shards);

            let of = |shard| {
                weights.iter().zip(&shards_of_targets).filter(move |(_, assign)| **assign == shard).map(|(it, _)| *it)
            };
            let load = |shard| of(shard).map(|weight| u64::from(weight) + OVERHEAD).sum::<u64>();
            let least = (0..shards).map(load).min().unwrap();
            assert_eq!(shards_of_targets.len(), weights.len());
            assert!((0..shards).all(|it| load(it) - least <= u64::from(of(it).min().unwrap()) + OVERHEAD));
        }
    }

    #[test]
    fn one_large_class_has_a_shard_to_itself_and_spare_shards_stay_empty() {
        assert_eq!(split(&[100, 10, 10, 10], 2, 0), [0, 1, 1, 1]);
        assert_eq!(split(&[7, 3], 4, 3), [3, 0]);
    }
}
