//! Contracts, against real JVMs.

#[path = "../search/generated.rs"]
#[allow(dead_code, reason = "the search's tests use the rest")]
mod generated;
#[path = "../support/mod.rs"]
mod support;

mod crashes;
mod fairness;
mod generating;
mod oracles;
mod seeded;

use std::fs;
use std::sync::atomic::AtomicBool;

use mockless_engine::request::Goal;
use serde_json::Value;

/// Runs the goal, and gives `findings.json`.
fn check(project: &mut support::Project) -> Value {
    project.request.goal = Goal::Contracts;
    mockless_engine::run(&project.request, &drop, &AtomicBool::new(false)).unwrap();
    read(project, "findings/findings.json")
}

fn read(project: &support::Project, path: &str) -> Value {
    serde_json::from_slice(&fs::read(project.request.work_dir.join(path)).unwrap()).unwrap()
}

fn ids(report: &Value) -> Vec<&str> {
    report["findings"].as_array().unwrap().iter().map(|finding| finding["id"].as_str().unwrap()).collect()
}
