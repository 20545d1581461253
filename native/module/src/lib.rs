//! What is known about a module before any of its code runs: its classes and sources, the targets, and its style.

pub mod corpus;
pub mod coverage;
pub mod destination;
pub mod llm_client;
pub mod pool;
pub mod source_words;
pub mod style;
pub mod targets;
pub mod team;

use std::hash::Hasher;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use fnv::FnvHasher;
use mockless_analysis::{Knowledge, Protocols, Sources};
use mockless_index::{ClassIndex, Classpath};
use mockless_jvm::source::Compiler;
use mockless_model::ClassName;
use mockless_project::{EngineError, Feature, ProjectModel, Settings};
use mockless_search::Seed;

pub use llm_client::ModelFor;
use style::ProjectStyle;
use targets::Selection;

/// One module of the build, as every goal needs it. All threads of a run share it.
pub struct Module<'a> {
    pub settings: &'a Settings,
    pub cancel: &'a AtomicBool,
    pub index: Arc<ClassIndex>,
    pub knowledge: Knowledge,
    pub compiler: Compiler,
    pub style: ProjectStyle<'a>,
    /// How long the index took to build.
    pub indexing: Duration,
}

impl<'a> Module<'a> {
    pub fn open(settings: &'a Settings, cancel: &'a AtomicBool) -> Result<Self, EngineError> {
        Ok(Module::new(settings, build_index(&settings.project)?, cancel))
    }

    pub fn new(settings: &'a Settings, (index, indexing): (ClassIndex, Duration), cancel: &'a AtomicBool) -> Self {
        let (project, index) = (&settings.project, Arc::new(index));
        let sources = Sources {
            main_roots: project.source_roots.clone(),
            test_roots: project.test_source_roots.clone(),
            ignored: settings.checkout().ignored().clone(),
            jars: project.dependency_sources.clone(),
            encoding: project.encoding.clone(),
            cache_dir: Some(settings.state_dir.join("analysis")),
            failing_tests: settings.baseline.failing_tests.clone(),
            base_dir: project.base_dir.clone(),
        };
        let protocols = Protocols::open(&settings.state_dir).repeatable(settings.search.executions_per_class.is_some());
        let knowledge = Knowledge::new(index.clone(), sources).with_protocols(protocols);
        let (compiler, style) = (Compiler::new(settings), ProjectStyle::new(settings));
        Module { settings, cancel, index, knowledge, compiler, style, indexing }
    }

    /// Reads the classpath again after classes have been added to it. The compiler stays warm.
    pub fn reindex(self) -> Result<Self, EngineError> {
        Ok(Module { compiler: self.compiler, ..Module::open(self.settings, self.cancel)? })
    }

    /// Returns the classes that the user's selectors ask for.
    pub fn select(&self) -> Result<Selection, EngineError> {
        targets::select(&self.settings.selectors, &self.settings.project, self.settings.checkout(), &self.index)
    }

    /// Returns a warning for each unreadable entry that is on the tests' runtime classpath only.
    pub fn classpath_notes(&self) -> Vec<String> {
        let project = &self.settings.project;
        classpath(project).notes_on(&project.test_runtime_classpath)
    }

    /// Takes the paths of the build and of the user's home out of a text, since a report must not show the machine.
    pub fn without_own_paths(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for (depth, folder) in self.settings.project.base_dir.ancestors().enumerate() {
            let relative = if depth == 0 { ".".to_owned() } else { vec![".."; depth].join("/") };
            text = replace_folder(&text, folder, &relative);
            if self.settings.build_root.starts_with(folder) {
                break;
            }
        }
        match std::env::home_dir() {
            Some(home) => replace_folder(&text, &home, "~"),
            None => text,
        }
    }

    /// Whether `experimental.without` leaves this feature on.
    pub fn uses(&self, feature: Feature) -> bool {
        self.settings.search.uses(feature)
    }

    /// Returns the seed of a class's search. Each class has its own, so its tests do not depend on the other classes.
    pub fn seed(&self, class: &ClassName) -> Seed {
        let mut hasher = FnvHasher::default();
        hasher.write(&self.settings.search.seed.to_be_bytes());
        hasher.write(class.as_str().as_bytes());
        Seed(hasher.finish())
    }
}

/// Replaces whole names only, so that the module `app` is not found in the path of `app-core`.
fn replace_folder(text: &str, folder: &Path, replacement: &str) -> String {
    if folder.parent().is_none() {
        return text.to_owned();
    }
    let is_of_name = |letter: char| letter.is_alphanumeric() || "-_.".contains(letter);
    let (mut result, mut done) = (String::new(), 0);
    for (start, found) in text.match_indices(&*folder.to_string_lossy()) {
        let end = start + found.len();
        if !text[..start].ends_with(is_of_name) && !text[end..].starts_with(is_of_name) {
            result.extend([&text[done..start], replacement]);
            done = end;
        }
    }
    result + &text[done..]
}

/// Lists the classes that the module's tests can name, and says how long that took.
pub fn build_index(project: &ProjectModel) -> Result<(ClassIndex, Duration), EngineError> {
    let start = Instant::now();
    let index = ClassIndex::build(&classpath(project)).map_err(|error| EngineError::Input(error.to_string()))?;
    Ok((index, start.elapsed()))
}

/// Returns what the module's tests compile against, which is all that they can name.
fn classpath(project: &ProjectModel) -> Classpath {
    Classpath {
        class_dirs: project.class_dirs.clone(),
        test_class_dirs: project.test_class_dirs.clone(),
        entries: project.test_compile_classpath.clone(),
        java_home: project.java_home.clone(),
        release: project.release,
    }
}
