//! Records anew what staged files cover, after the build's verification has cost them tests.

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use mockless_jvm::source::Compiler;
use mockless_jvm::source::wire::{ClassFiles, Source};
use mockless_model::ClassName;
use mockless_project::{EngineError, Settings, files};

use crate::{StagedChange, StagedChanges, Tester, Tests};

/// Rewrites the JaCoCo data of each staged file among `paths`, if its new tests still compile and pass under the guard.
pub fn remeasure(settings: &Settings, paths: &[PathBuf], cancel: &AtomicBool) -> Result<(), EngineError> {
    let compiler = Compiler::new(settings);
    let mut tester = Tester::new(&compiler, "remeasure", None, cancel);
    for change in StagedChanges::read(settings)?.changes.iter().filter(|change| paths.contains(&change.edit.path)) {
        let Some(classes) = compile(settings, &compiler, change, cancel)? else { continue };
        let Some(exec) = &change.exec else { continue };
        let results = tester.run(&Tests::new(&ClassName::new(&change.test_class), &classes, &change.tests))?;
        if results.not_passed().next().is_none() {
            files::write(exec, &results.exec)?;
        }
    }
    Ok(())
}

/// Returns the classes of a staged file and of its fakes, if they all compile.
fn compile(
    settings: &Settings,
    compiler: &Compiler,
    change: &StagedChange,
    cancel: &AtomicBool,
) -> Result<Option<ClassFiles>, EngineError> {
    let mut texts = Vec::new();
    for edit in change.fakes.iter().chain([&change.edit]) {
        let Some(path) = &edit.staged else { continue };
        let bytes = fs::read(path).map_err(EngineError::io("read", path))?;
        let Ok(text) = settings.project.decode(&bytes) else { return Ok(None) };
        texts.push((edit.path.with_extension("").to_string_lossy().replace('\\', "/"), text));
    }
    let sources: Vec<Source> = texts.iter().map(|(name, text)| Source { name, text }).collect();
    let units = compiler.compile(&sources, cancel)?;
    if units.iter().any(|unit| !unit.errors.is_empty()) {
        return Ok(None);
    }
    Ok(Some(units.into_iter().flat_map(|unit| unit.classes).collect()))
}
