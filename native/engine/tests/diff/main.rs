//! `diff`, against real JVMs.

#[path = "../search/generated.rs"]
#[allow(dead_code, reason = "the search's tests use the rest")]
mod generated;
#[path = "../support/mod.rs"]
mod support;

mod changes;
mod differences;

use std::fs;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;

use mockless_engine::request::Goal;
use mockless_goal_diff::Before;
use mockless_goal_diff::record::{Difference, Record, Status};
use mockless_project::Event;
use support::Project;

struct Compared {
    record: Record,
    printed: Vec<String>,
    project: Project,
}

/// Compares two versions of some classes. In a source, `«old|new»` stands for a text that differs between them.
fn compare(sources: &[(&str, &str)]) -> Compared {
    let (old, new) = (version(sources, 0), version(sources, 1));
    let replaced = [(classes_of(&new), classes_of(&old))];
    run(new, &replaced)
}

fn version(sources: &[(&str, &str)], side: usize) -> Project {
    let texts: Vec<String> = sources.iter().map(|(_, source)| text_of(source, side)).collect();
    let files: Vec<(&str, &str)> = sources.iter().zip(&texts).map(|((path, _), text)| (*path, text.as_str())).collect();
    generated::project(&files)
}

fn text_of(source: &str, side: usize) -> String {
    let choose = |(number, part): (usize, &str)| match part.split_once('|') {
        Some((old, new)) if number % 2 == 1 => [old, new][side].to_owned(),
        _ => part.to_owned(),
    };
    source.split(['«', '»']).enumerate().map(choose).collect()
}

fn classes_of(project: &Project) -> PathBuf {
    project.request.project.class_dirs[0].clone()
}

/// Each pair is an entry of the project's classpath, and the one that the old version has in its place.
fn run(mut project: Project, replaced: &[(PathBuf, PathBuf)]) -> Compared {
    let old = |entry: &PathBuf| replaced.iter().find(|(new, _)| new == entry).map_or(entry, |(_, old)| old).clone();
    let classpath = project.request.project.test_runtime_classpath.iter().map(old).collect();
    project.request.before = Some(Before { label: "v1".to_owned(), classpath });
    project.request.goal = Goal::Diff;
    project.request.options.executions_per_class = Some(20_000);
    let printed = Mutex::new(Vec::new());
    let listen = |event| {
        if let Event::Info { message } = event {
            printed.lock().unwrap().push(message);
        }
    };
    mockless_engine::run(&project.request, &listen, &AtomicBool::new(false)).unwrap();
    let json = fs::read(project.request.work_dir.join("diff/result.json")).unwrap();
    Compared { record: serde_json::from_slice(&json).unwrap(), printed: printed.into_inner().unwrap(), project }
}

impl Compared {
    fn statuses(&self) -> Vec<(&str, Status)> {
        self.record.changes.iter().map(|change| (change.method.as_str(), change.status)).collect()
    }

    /// The first difference that a change in this method causes.
    fn caused_by(&self, method: &str) -> &Difference {
        let is_cause = |change: &usize| self.record.changes[*change].method == method;
        let found = self.record.differences.iter().find(|difference| difference.changes.iter().any(is_cause));
        found.unwrap_or_else(|| panic!("{method} causes nothing in {:#?}", self.record))
    }
}
