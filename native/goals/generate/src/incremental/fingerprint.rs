//! Hashes of all that decides a class's result, and not of time stamps or of where the checkout is.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::fs;
use std::sync::Arc;

use mockless_analysis::syntax::tokens;
use mockless_index::ClassIndex;
use mockless_model::ClassName;
use mockless_module::targets::Target;
use mockless_module::{Module, destination};
use mockless_project::{Engine, EngineError, LlmOptions, Settings, files};
use mockless_search::Subject;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;
use xxhash_rust::xxh3::xxh3_64;

use super::Finished;
use super::hand_written::{self, HandWritten};
use super::probes::Probes;
use super::reach::Reach;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Fingerprint {
    pub own_code: u64,
    /// What it reaches, the hand-written tests that name it, and the settings.
    inputs: u64,
    /// How many of its probes the existing tests hit.
    covered: usize,
    /// The files that its tests may go to, as far as they exist.
    pub test_files: BTreeMap<ClassName, u64>,
    /// All of the module's code and hand-written tests.
    pub module: u64,
}

impl Fingerprint {
    /// Coverage may grow, as it does with every test that we write. If it falls, a test that reached the class is gone.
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
    probes: Probes,
}

impl Fingerprints {
    pub fn new(module: &Module) -> Result<Self, EngineError> {
        let settings = module.settings;
        let tests = HandWritten::read(settings);
        let reach = Reach::trace(settings, &module.index, &tests);
        let jars = settings.project.test_compile_classpath.iter().filter(|entry| entry.is_file());
        let jars = hash(jars.map(|jar| jar.file_name()).collect::<Vec<_>>());
        Ok(Fingerprints {
            index: module.index.clone(),
            options: options_hash(settings),
            jars,
            module: hash((jars, reach.of_all(), tests.all)),
            reach,
            tests,
            probes: Probes::read(settings.baseline.exec.as_deref())?,
        })
    }

    pub fn of(&self, settings: &Settings, target: &Target) -> Fingerprint {
        let class = &target.class;
        let methods = (&target.only_methods, &target.except_methods);
        let appended = destination::existing_test(settings, class).and_then(Result::ok);
        let test_files = appended.into_iter().chain([destination::own_class(settings, class)]).filter_map(|test| {
            let bytes = fs::read(settings.output.dir.join(files::path_of(&test))).ok()?;
            Some((test, hand_written::digest(&bytes)))
        });
        Fingerprint {
            own_code: own_code(&self.index, class),
            inputs: hash((self.options, methods, self.reach.of(class), self.tests.naming(class.local()))),
            covered: self.probes.of(&Subject::with_nested(&self.index, class)).0,
            test_files: test_files.collect(),
            module: self.module,
        }
    }

    /// A test also calls classes that its target does not reach, to build arguments or to get at it.
    pub fn named_in(&self, finished: &Finished) -> u64 {
        let texts: Vec<_> = finished.sources().map(String::from_utf8_lossy).collect();
        let words: BTreeSet<&str> = texts.iter().flat_map(|text| tokens(text)).map(|(_, word)| word).collect();
        let named = words.into_iter().flat_map(|word| [self.reach.of_named(word), self.tests.of_named(word)]).flatten();
        hash((self.jars, named.collect::<Vec<_>>()))
    }

    pub fn uncovered_share(&self, class: &ClassName) -> f64 {
        match self.probes.of(&Subject::with_nested(&self.index, class)) {
            (_, 0) => 1.0,
            (covered, all) => 1.0 - covered as f64 / all as f64,
        }
    }
}

/// Of a class and those nested in it.
pub(crate) fn own_code(index: &ClassIndex, class: &ClassName) -> u64 {
    let target_classes = Subject::with_nested(index, class);
    // One at a time, which starts no thread.
    hash(target_classes.chunks(1).flat_map(|one| index.traces(one)).map(|trace| Some(trace?.0)).collect::<Vec<_>>())
}

/// Not those that only say how fast, or on which classes, the work is done.
fn options_hash(settings: &Settings) -> u64 {
    let project = &settings.project;
    let release = fs::read_to_string(project.java_home.join("release")).unwrap_or_default();
    let jdk = release.lines().find_map(|line| line.strip_prefix("JAVA_VERSION=")?.split('.').next());
    // The code that a class reaches there is not in the index.
    let runtime_only = project.test_runtime_classpath.iter().filter(|it| !project.test_compile_classpath.contains(it));
    let runtime_only: Vec<_> = runtime_only.filter(|entry| entry.is_file()).map(|jar| jar.file_name()).collect();
    let seconds = settings.search.executions_per_class.is_none().then_some(settings.search.seconds_per_class);
    let model = settings.llm.as_ref().filter(|_| settings.search.engine != Engine::Search).map(model_settings);
    let inputs = (
        (env!("CARGO_PKG_VERSION"), jdk, runtime_only, &project.test_jvm),
        (&project.encoding, project.release, &project.compiler_args, project.framework),
        (
            seconds,
            settings.search.executions_per_class,
            settings.search.seed,
            settings.guard.heap_mb,
            settings.search.engine,
            model,
        ),
        (
            &settings.output.test_suffix,
            &settings.output.dir,
            &settings.output.tag,
            settings.output.append,
            settings.search.ignore_existing_tests,
        ),
        (settings.search.fakes, settings.search.inject_fields, &settings.guard.never_call, &settings.search.without),
    );
    let folders = [&project.base_dir, &settings.build_root];
    let without = |text: String, folder| text.replace(format!("{folder:?}").trim_matches('"'), "");
    hash(folders.into_iter().fold(format!("{inputs:?}"), without))
}

fn model_settings(llm: &LlmOptions) -> u64 {
    let templates = llm.prompt_dir.iter().flat_map(|folder| WalkDir::new(folder).sort_by_file_name()).flatten();
    let templates: Vec<_> =
        templates.filter_map(|it| Some((it.file_name().to_owned(), xxh3_64(&fs::read(it.path()).ok()?)))).collect();
    hash((
        (llm.provider, &llm.url, &llm.model, &llm.command, templates),
        (llm.temperature, llm.context_tokens, llm.output_tokens, llm.target_coverage, llm.test_seconds),
        (llm.iterations, llm.repairs, llm.patience, llm.paths, llm.min_plans, llm.max_plans, llm.usages),
        (llm.slice_complexity, llm.polish_names),
    ))
}

/// By its text, which unlike `Hash` is the same on every platform.
pub(super) fn hash(value: impl Debug) -> u64 {
    xxh3_64(format!("{value:?}").as_bytes())
}
