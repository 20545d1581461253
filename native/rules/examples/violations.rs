//! Lists the violations in the test sources below a folder. `it/bench reading` counts them.
//!
//! `violations TEST_SOURCES JAVA_HOME CLASSES [JAR...]` prints one JSON object, with the codes of the `rules`, and the
//! `tests`, each with its `violations`.
#![allow(clippy::print_stdout)]

use std::error::Error;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use mockless_analysis::{Knowledge, Sources};
use mockless_index::{ClassIndex, Classpath};
use mockless_model::ClassName;
use mockless_repair::ResolvedFile;
use mockless_rules::{Rule, Violation, violations_in_file};
use serde_json::json;
use walkdir::WalkDir;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [folder, java_home, classes, jars @ ..] = &arguments[..] else {
        return Err("usage: violations TEST_SOURCES JAVA_HOME CLASSES [JAR...]".into());
    };
    let classpath = Classpath {
        class_dirs: vec![classes.clone()],
        test_class_dirs: Vec::new(),
        entries: jars.to_vec(),
        java_home: java_home.clone(),
        release: 8,
    };
    let knowledge = Knowledge::new(Arc::new(ClassIndex::build(&classpath)?), Sources::default());
    // The rules find each test's subject by themselves, so no class is the target.
    let target = ClassName::new("java/lang/Object");
    let mut tests = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_none_or(|extension| extension != "java") {
            continue;
        }
        let source = String::from_utf8_lossy(&fs::read(&path)?).into_owned();
        let Ok(methods) = ResolvedFile::with(&knowledge, &target, &source, violations_in_file) else {
            return Err(format!("{} does not parse", path.display()).into());
        };
        let shown =
            |it: &Violation| json!({"code": it.rule.code(), "worthless": it.is_worthless, "text": it.to_string()});
        for (name, found) in methods {
            tests.push(json!({"file": path, "name": name, "violations": Vec::from_iter(found.iter().map(shown))}));
        }
    }
    println!("{}", json!({"rules": Vec::from_iter(Rule::ALL.iter().map(|rule| rule.code())), "tests": tests}));
    Ok(())
}
