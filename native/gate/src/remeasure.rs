//! Records anew what staged files cover, after the build's verification has cost them tests.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use mockless_jvm::launch::Surroundings;
use mockless_jvm::source::Compiler;
use mockless_jvm::source::runner::Runner;
use mockless_jvm::source::wire::{ClassFiles, Mode, Source};
use mockless_project::{EngineError, Settings, files};
use mockless_results::generation::{Generation, StagedFile};

/// A file among `tests` gets execution data only if its new tests still compile and pass under the guard.
pub fn remeasure(settings: &Settings, tests: &[PathBuf], cancel: &AtomicBool) -> Result<(), EngineError> {
    let path = settings.work_dir.join("generation.json");
    let generation = fs::read(&path).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?));
    let generation: Generation = generation.map_err(EngineError::io("read", &path))?;
    let compiler = Compiler::new(settings);
    let mut runner = Runner::new(settings, "remeasure".to_owned(), Surroundings::default(), cancel);
    let staged = generation.classes.iter().filter_map(|class| class.staged.as_ref());
    for file in staged.filter(|file| tests.contains(&file.path)) {
        let Some(classes) = compile(settings, &compiler, file, cancel)? else { continue };
        let methods: Vec<&str> = file.new_tests.iter().map(String::as_str).collect();
        let run = runner.run(&file.test_class, &classes, &methods, Mode::Junit)?;
        let has_run = |method: &&str| run.outcomes.iter().any(|outcome| outcome.method == *method);
        let all_pass = run.outcomes.iter().all(|outcome| outcome.failures.is_empty() && outcome.blocked.is_none());
        if all_pass && methods.iter().all(has_run) {
            files::write(&settings.work_dir.join(&file.exec), &run.exec)?;
        }
    }
    Ok(())
}

/// The classes of a file and of its fakes.
fn compile(
    settings: &Settings,
    compiler: &Compiler,
    file: &StagedFile,
    cancel: &AtomicBool,
) -> Result<Option<ClassFiles>, EngineError> {
    let mut texts = Vec::new();
    for source in file.shared.iter().map(|fake| &fake.path).chain([&file.path]) {
        let path = settings.work_dir.join("staged").join(source);
        let bytes = fs::read(&path).map_err(EngineError::io("read", &path))?;
        let Some(text) = compiler.decode(&bytes, cancel)? else { return Ok(None) };
        texts.push((class_at(source), text));
    }
    let sources: Vec<Source> = texts.iter().map(|(name, text)| Source { name, text }).collect();
    let units = compiler.compile(&sources, cancel)?;
    if units.iter().any(|unit| !unit.errors.is_empty()) {
        return Ok(None);
    }
    Ok(Some(units.into_iter().flat_map(|unit| unit.classes).collect()))
}

/// With slashes.
fn class_at(source: &Path) -> String {
    source.with_extension("").to_string_lossy().replace('\\', "/")
}
