//! Turns a plugin's request into settings, and hands them to a goal. This crate knows nothing of Maven or Gradle.

mod logging;
mod preflight;
pub mod request;

use std::sync::atomic::AtomicBool;
use std::time::Instant;

use mockless_module::Module;
use mockless_project::{EngineError, Events, Settings};

use request::{Goal, Request};

/// Runs one goal, which leaves its results in the work folder.
pub fn run(request: &Request, events: Events<'_>, cancel: &AtomicBool) -> Result<(), EngineError> {
    let settings = request.settings();
    std::fs::create_dir_all(&settings.work_dir).map_err(EngineError::io("create", &settings.work_dir))?;
    tracing::dispatcher::with_default(&logging::open(&settings.work_dir)?, || {
        tracing::info!(goal = ?request.goal, module = settings.project.name, "starting");
        dispatch(request, settings, events, cancel)
    })
}

fn dispatch(request: &Request, settings: Settings, events: Events<'_>, cancel: &AtomicBool) -> Result<(), EngineError> {
    let start = Instant::now();
    let module = || Module::open(&settings, cancel);
    match request.goal {
        Goal::Preflight => preflight::check(&module()?, events),
        Goal::Generate => mockless_goal_generate::run(settings, start, events, cancel),
        Goal::Aggregate => mockless_goal_generate::aggregate(&module()?, events),
        Goal::Inspect => mockless_goal_inspect::run(settings, events, cancel),
        Goal::AnalyzeTests => mockless_goal_analyze_tests::run(&module()?, events),
        Goal::CompareTests => mockless_goal_analyze_tests::compare(&module()?, &request.staged_tests),
        Goal::Contracts => mockless_goal_contracts::run(&module()?, start, events),
        Goal::Refresh => mockless_goal_refresh::run(settings, events, cancel),
        Goal::Diff => mockless_goal_diff::run(settings, request.before.as_ref(), start, events, cancel),
        Goal::Check => mockless_goal_check::run(settings, &request.tests, start, events, cancel),
        Goal::Gaps => mockless_goal_gaps::run(settings, start, events, cancel),
        Goal::EditStaged => mockless_gate::amending::run(&settings),
        Goal::MeasureStaged => mockless_gate::remeasure(&settings, &request.staged_tests, cancel),
    }
}
