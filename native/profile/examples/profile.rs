//! Profiles a jar of test sources with no build tool. `it/bench profile` times it.
//!
//! `profile OUT.json TEST_SOURCES.jar [JAVA_HOME CLASSES TEST_CLASSES JAR...]`; without the rest, from source alone.
#![allow(clippy::print_stdout)]

use std::collections::BTreeSet;
use std::error::Error;
use std::path::PathBuf;
use std::sync::Arc;

use mockless_analysis::{Knowledge, SourceJar, Sources};
use mockless_index::{ClassIndex, Classpath};
use mockless_profile::{Project, Source};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [output, jar, compiled @ ..] = &arguments[..] else {
        return Err("usage: profile OUT.json TEST_SOURCES.jar [JAVA_HOME CLASSES TEST_CLASSES JAR...]".into());
    };
    let mut knowledge = None;
    if let [java_home, classes, test_classes, ..] = compiled {
        let classpath = Classpath {
            class_dirs: vec![classes.clone()],
            test_class_dirs: vec![test_classes.clone()],
            entries: compiled[1..].to_vec(),
            java_home: java_home.clone(),
            release: 8,
        };
        knowledge = Some(Knowledge::new(Arc::new(ClassIndex::build(&classpath)?), Sources::default()));
    }
    let jar = SourceJar::open(jar)?;
    let tests = jar.files().map(|path| jar.read(path).map(|text| Source { path: path.to_owned(), text }));
    let tests = tests.collect::<Result<_, _>>()?;
    let project =
        Project { tests, main: Vec::new(), knowledge: knowledge.as_ref(), generated: &|_, _| BTreeSet::new() };
    let profile = mockless_profile::profile(project);
    std::fs::write(output, serde_json::to_vec_pretty(&profile)?)?;
    print!("{profile}");
    Ok(())
}
