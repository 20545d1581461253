//! The oracles that a model has written. `contracts` stores them, and any goal can use them without asking a model.

mod javadoc;
pub mod stored;

use std::collections::BTreeMap;
use std::fs;

use mockless_contracts::read_oracles;
use mockless_model::contract::{Oracle, Source};
use mockless_model::{ClassName, Member};
use mockless_module::Module;
use mockless_module::targets::Target;

pub use javadoc::Javadoc;
use stored::StoredOracles;

/// The trusted oracles in the state folder that were written for the targets' Javadoc as it is now.
#[derive(Default)]
pub struct CachedOracles {
    /// For each target, the source of each oracle with the method that it checks.
    sources: BTreeMap<ClassName, Vec<(Member, String)>>,
    /// Warnings about files that could not be used.
    pub notes: Vec<String>,
}

impl CachedOracles {
    pub fn load(module: &Module, targets: &[Target]) -> CachedOracles {
        let mut cached = CachedOracles::default();
        // Most projects have no oracles, and need not have their Javadoc read to find that out.
        if !fs::read_dir(stored::folder(module.settings)).is_ok_and(|mut files| files.next().is_some()) {
            return cached;
        }
        let mut javadoc = Javadoc::new(module);
        for target in targets {
            for part in javadoc.parts_for(std::slice::from_ref(target)) {
                let path = stored::path(module.settings, &part);
                let Some(entry) = mockless_store::load::<StoredOracles>(&path, |note| cached.notes.push(note)) else {
                    continue;
                };
                for written in entry.trusted(&module.index, &part) {
                    let source = (part.method.clone(), written.source.clone());
                    cached.sources.entry(target.class.clone()).or_default().push(source);
                }
            }
        }
        cached.notes.sort();
        cached.notes.dedup();
        cached
    }

    pub fn of(&self, module: &Module, target: &ClassName) -> Vec<Oracle> {
        let sources = self.sources.get(target).into_iter().flatten();
        sources.filter_map(|(method, source)| read(module, method, source)).collect()
    }

    /// A hash of the oracles of each target that has any.
    pub fn hashes(&self) -> BTreeMap<ClassName, u64> {
        self.sources.iter().map(|(target, sources)| (target.clone(), mockless_store::hash(sources))).collect()
    }
}

/// Reads the source of one oracle that a model wrote for this method.
pub fn read(module: &Module, method: &Member, source: &str) -> Option<Oracle> {
    read_oracles(&module.index, source, Source::Model, Some(method)).into_iter().next()
}
