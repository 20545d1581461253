//! Stages the tests of all shards, as if one run had found them. The build then verifies them together.

use std::collections::BTreeSet;
use std::fs;

use mockless_module::Module;
use mockless_module::corpus::own_code;
use mockless_project::{EngineError, Event, Events, Settings, Shard};
use mockless_results::generation::Generation;
use mockless_store::ReadError;

use super::{ShardResults, folder, join, path_of, present};
use crate::output;

pub fn aggregate(module: &Module, events: Events) -> Result<(), EngineError> {
    let settings = module.settings;
    let mut generation = Generation::default();
    let all: Vec<_> = present(settings).into_iter().map(|shard| read(module, shard)).collect();
    // Take in the state of the usable shards first, so that one bad shard does not cost the work of the others.
    for results in all.iter().flatten() {
        generation.notes.extend(join::state(settings, results)?);
    }
    let shards = expected(settings)?;
    let all = all.into_iter().collect::<Result<Vec<_>, _>>()?;
    if let Some((odd, _)) = shards.iter().zip(&all).find(|(_, results)| results.plan != all[0].plan) {
        return Err(EngineError::Input(format!(
            "Shards {} and {odd} of {} split different sets of classes. Run all shards on one commit, with the same \
             {{option:classes}}, {{option:exclude}} and {{option:since}}.",
            shards[0], settings.project.name
        )));
    }
    let mut classes = Vec::new();
    for results in all {
        join::figures(&mut generation, results.generation);
        for finished in results.classes {
            let is_applied = finished.is_in_source_tree(settings);
            classes.push(if is_applied { finished.into_unchanged() } else { finished.reused(settings) });
        }
    }
    classes.sort_by(|one, other| one.result.class.cmp(&other.result.class));
    let mut seen = BTreeSet::new();
    generation.notes.retain(|note| seen.insert(note.clone()));
    events(Event::Info { message: format!("Joined the results of all {} shards", shards.len()) });
    output::conclude(settings, generation, classes)
}

/// Returns all shards of the split, or an error if the file of one is missing.
fn expected(settings: &Settings) -> Result<Vec<Shard>, EngineError> {
    let (present, folder, module) = (present(settings), folder(settings), &settings.project.name);
    let folder = folder.display();
    let counts: BTreeSet<usize> = present.iter().map(|shard| shard.count).collect();
    let count = match Vec::from_iter(counts)[..] {
        [count] => count,
        [] => {
            return Err(EngineError::Input(format!(
                "There are no shards of {module} in {folder}. Run each with {{option:shard=i/n}} first, and bring \
                 their files there, or name their folder with {{option:shardDir}}."
            )));
        }
        [one, other, ..] => {
            return Err(EngineError::Input(format!(
                "{folder} holds shards of a split into {one} and of one into {other}. Delete those of the earlier run."
            )));
        }
    };
    let all: Vec<Shard> = (1..=count).map(|number| Shard { number, count }).collect();
    let missing: Vec<String> = all.iter().filter(|shard| !present.contains(shard)).map(Shard::to_string).collect();
    let Some(first) = missing.first() else { return Ok(all) };
    let (noun, verb) = if missing.len() == 1 { ("Shard", "is") } else { ("Shards", "are") };
    Err(EngineError::Input(format!(
        "{noun} {} of {module} {verb} missing from {folder}, so no test was written. Run what is missing, as with \
         {{option:shard={first}}}, bring its files there, and aggregate again.",
        missing.join(", ")
    )))
}

fn read(module: &Module, shard: Shard) -> Result<ShardResults, EngineError> {
    let path = path_of(module.settings, shard);
    let unfit = |why: String| {
        let (name, path) = (&module.settings.project.name, path.display());
        EngineError::Input(format!(
            "Shard {shard} of {name} ({path}) {why}. Run it again with {{option:shard={shard}}}."
        ))
    };
    let bytes = fs::read(&path).map_err(EngineError::io("read", &path))?;
    let results: ShardResults = mockless_store::decode(&bytes[..]).map_err(|problem| match problem {
        ReadError::Newer => EngineError::Input(format!("{} {problem}. Aggregate with that version.", path.display())),
        _ => unfit(problem.to_string()),
    })?;
    match results.code.iter().find(|(class, code)| own_code(&module.index, class) != **code) {
        Some((class, _)) => Err(unfit(format!("is from another version of {class}, or another compiler"))),
        None => Ok(results),
    }
}
