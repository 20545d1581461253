//! Runs the engine, and holds what it left behind.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use mockless_java::Record;
use serde_json::Value;

use crate::support::{self, Project};

/// A project with JUnit 5, from pairs of a path and a source.
pub fn project(sources: &[(&str, &str)]) -> Project {
    sources
        .iter()
        .fold(Project::builder().jars(junit_jars()), |builder, (path, source)| builder.main(path, source))
        .build()
}

pub fn junit_jars() -> Vec<PathBuf> {
    let jars = fs::read_dir(support::tool_jar("fork").with_file_name("junit5")).unwrap();
    let mut jars: Vec<_> = jars.map(|jar| jar.unwrap().path()).collect();
    jars.sort();
    jars
}

pub struct Generated {
    /// The entries of `generation.json`, by the simple name of their class.
    pub classes: BTreeMap<String, Value>,
    /// The staged sources, by the simple name of the class that they test.
    pub sources: BTreeMap<String, String>,
    /// The record that is staged beside each source, which lists its generated members.
    pub records: BTreeMap<String, String>,
}

impl Generated {
    pub fn from(project: &Project) -> Generated {
        let request = &project.request;
        mockless_engine::run(request, &drop, &AtomicBool::new(false)).unwrap();
        let json = fs::read(request.work_dir.join("generation.json")).unwrap();
        let generation: Value = serde_json::from_slice(&json).unwrap();
        let mut generated = Generated { classes: BTreeMap::new(), sources: BTreeMap::new(), records: BTreeMap::new() };
        for class in generation["classes"].as_array().unwrap() {
            let name = class["class"].as_str().unwrap().rsplit('.').next().unwrap();
            if let Some(test_class) = class["staged"]["testClass"].as_str() {
                let path = format!("{}.java", test_class.replace('.', "/"));
                let file = request.work_dir.join("staged").join(path);
                generated.sources.insert(name.to_owned(), fs::read_to_string(&file).unwrap());
                generated.records.insert(name.to_owned(), fs::read_to_string(Record::path_beside(&file)).unwrap());
            }
            generated.classes.insert(name.to_owned(), class.clone());
        }
        generated
    }

    #[track_caller]
    pub fn source(&self, class: &str) -> &str {
        self.sources.get(class).unwrap_or_else(|| panic!("{class} got no tests: {:#}", self.classes[class]))
    }

    pub fn notes(&self, class: &str) -> impl Iterator<Item = &str> {
        self.classes[class]["notes"].as_array().unwrap().iter().map(|note| note.as_str().unwrap())
    }
}
