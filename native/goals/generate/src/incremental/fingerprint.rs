//! Hashes of everything that decides a class's result. Time stamps and the checkout's path do not count.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mockless_index::ClassIndex;
use mockless_java::tokens;
use mockless_model::ClassName;
use mockless_module::corpus::own_code;
use mockless_module::targets::Target;
use mockless_module::{Module, destination, team};
use mockless_project::{Engine, ProbeCount, Settings, files};
use mockless_search::Subject;
use mockless_store::{hash, hash_files, hash_without};
use serde::{Deserialize, Serialize};

use super::Finished;
use super::hand_written::{self, HandWritten};
use super::reach::Reach;

pub(super) type FileHashes = BTreeMap<ClassName, u64>;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Fingerprint {
    pub own_code: u64,
    /// A hash of the code that the class reaches, the hand-written tests that name it, its oracles and the settings.
    inputs: u64,
    /// How many of JaCoCo's probes in the class the existing tests hit.
    covered: usize,
    /// A hash of each existing file to which the class's tests may be written.
    pub test_files: FileHashes,
    /// A hash of all of the module's code and hand-written tests.
    pub module: u64,
}

impl Fingerprint {
    /// Says whether a result with this fingerprint is still valid. Coverage may grow, as it does with every test that
    /// we write. If it falls, a test that reached the class is gone.
    pub fn holds_for(&self, now: &Fingerprint) -> bool {
        self.inputs == now.inputs && self.covered <= now.covered
    }
}

pub(super) struct Fingerprints {
    index: Arc<ClassIndex>,
    options: u64,
    jars: u64,
    module: u64,
    reach: Reach,
    tests: HandWritten,
    /// A hash of the oracles that a model has written, for each class that has any.
    oracles: BTreeMap<ClassName, u64>,
}

impl Fingerprints {
    pub fn new(module: &Module, oracles: BTreeMap<ClassName, u64>) -> Self {
        let settings = module.settings;
        let tests = HandWritten::read(settings);
        let reach = Reach::trace(settings, &module.index, &tests);
        let jars = hash(jar_names(settings.project.test_compile_classpath.iter()));
        Fingerprints {
            index: module.index.clone(),
            options: hash((options_hash(settings), team_code(settings, &module.index))),
            jars,
            module: hash((jars, reach.of_all(), tests.all)),
            reach,
            tests,
            oracles,
        }
    }

    pub fn of(&self, settings: &Settings, target: &Target) -> Fingerprint {
        let class = &target.class;
        let methods = (&target.only_methods, &target.except_methods);
        let appended = destination::existing_test(settings, class).and_then(Result::ok);
        let test_files = appended.into_iter().chain([destination::own_class(settings, class)]).filter_map(|test| {
            let bytes = fs::read(settings.output.dir.join(files::path_of(&test))).ok()?;
            Some((test, hand_written::digest(settings, &bytes)))
        });
        let inputs = hash((self.options, methods, self.reach.of(class), self.tests.naming(class.local())));
        Fingerprint {
            own_code: own_code(&self.index, class),
            inputs: self.oracles.get(class).map_or(inputs, |oracles| hash((inputs, oracles))),
            covered: self.probes(settings, class).covered,
            test_files: test_files.collect(),
            module: self.module,
        }
    }

    /// Hashes the classes that a result's test files name. A test also uses classes that its target does not reach, for
    /// example to build arguments.
    pub fn named_in(&self, settings: &Settings, finished: &Finished) -> u64 {
        let texts: Vec<_> = finished.sources().filter_map(|bytes| settings.project.decode(bytes).ok()).collect();
        let words: BTreeSet<&str> = texts.iter().flat_map(|text| tokens::words(text)).collect();
        let named = words.into_iter().flat_map(|word| [self.reach.of_named(word), self.tests.of_named(word)]).flatten();
        hash((self.jars, named.collect::<Vec<_>>()))
    }

    pub fn uncovered_share(&self, settings: &Settings, class: &ClassName) -> f64 {
        let ProbeCount { covered, total } = self.probes(settings, class);
        if total == 0 { 1.0 } else { 1.0 - covered as f64 / total as f64 }
    }

    /// Counts the probes of a class together with those of the classes nested in it.
    fn probes(&self, settings: &Settings, class: &ClassName) -> ProbeCount {
        let classes = Subject::with_nested(&self.index, class);
        let counts = || classes.iter().filter_map(|class| settings.baseline.probes.get(class));
        ProbeCount { covered: counts().map(|it| it.covered).sum(), total: counts().map(|it| it.total).sum() }
    }
}

/// Hashes the team's base class and factories. A new method there may help a class that it does not name.
fn team_code(settings: &Settings, index: &ClassIndex) -> Vec<u64> {
    let base = team::base_class(settings, index);
    let classes = base.iter().flat_map(|base| index.supertypes(base)).chain(base.clone());
    let classes = classes.filter(|class| !class.is("java/lang/Object")).chain(team::factory_classes(settings, index));
    classes.map(|class| own_code(index, &class)).collect()
}

/// Hashes the settings that shape a class's tests. Each group of options is hashed whole, so a new option counts
/// without a change here. The limits and selectors are left out, as they only say how fast and where work is done.
fn options_hash(settings: &Settings) -> u64 {
    let mut search = settings.search.clone();
    if search.executions_per_class.is_some() {
        search.seconds_per_class = 0.0;
    }
    let model = if search.engine == Engine::Search { None } else { settings.llm.as_ref() };
    let prompts = model.and_then(|llm| llm.prompt_dir.as_deref()).map(hash_files).map(Vec::from_iter);
    let options = (search, &settings.guard, &settings.output, model, prompts);

    let project = &settings.project;
    // A jar that is only on the runtime classpath is not in the index, so its name has to stand for its code.
    let runtime_only = project.test_runtime_classpath.iter().filter(|it| !project.test_compile_classpath.contains(it));
    let compiler = (&project.encoding, project.release, &project.compiler_args);
    let build = (project.jdk_version(), jar_names(runtime_only), &project.test_jvm, compiler, project.framework);
    hash_without((env!("CARGO_PKG_VERSION"), options, build), &[&project.base_dir, &settings.build_root])
}

fn jar_names<'a>(classpath: impl Iterator<Item = &'a PathBuf>) -> Vec<&'a Path> {
    classpath.filter(|entry| entry.is_file()).filter_map(|jar| jar.file_name()).map(Path::new).collect()
}
