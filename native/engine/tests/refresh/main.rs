//! Tests of `refresh`. Each test has code as it is now, and tests that were generated for it as it was.

mod behaviour;
mod compiling;
mod decisions;
#[path = "../../../emit/tests/emit/support/junit.rs"]
#[allow(dead_code, reason = "the emitter's tests use the rest")]
mod junit;
mod keeping;
mod renames;
#[path = "../support/scripted.rs"]
mod scripted;
#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::sync::atomic::AtomicBool;

use mockless_emit::{Framework, Places, Style, render_fakes};
use mockless_engine::request::Goal;
use mockless_gate::{StagedChange, StagedChanges};
use mockless_index::fixtures::Fixture;
use mockless_java::{Author, authorship};
use mockless_java::{FileKind, Record};
use mockless_model::ClassName;
use scripted::ScriptedJvms;
use serde_json::Value;

use junit::Junit;
use support::Project;

const TEST_FILE: &str = "src/test/java/shop/TillMocklessTest.java";
const JUPITER: &str = "import static org.junit.jupiter.api.Assertions.*;\n\nimport org.junit.jupiter.api.*;";

struct Shop {
    project: Project,
    /// One for each file, of the last refresh.
    records: Vec<Value>,
    changes: Vec<StagedChange>,
    /// What answers in place of real JVMs, if anything.
    script: Option<ScriptedJvms>,
}

impl Shop {
    /// Each source is a class of the package `shop`, unless it starts with another.
    fn new(junit: Junit, libraries: &[&str], sources: &[&str]) -> Shop {
        let mut builder = Project::builder().jars(junit.jars()).jars(libraries.iter().map(|it| junit::jar(it)));
        for source in sources {
            let name =
                source.split_once("class ").or(source.split_once("interface ")).unwrap().1.split(' ').next().unwrap();
            let package = source.strip_prefix("package ").map_or("shop", |rest| rest.split(';').next().unwrap());
            let text = if package == "shop" { format!("package shop; {source}") } else { (*source).to_owned() };
            builder = builder.main(&format!("{package}/{name}.java"), &text);
        }
        let mut project = builder.build();
        (project.request.goal, project.request.project.framework) = (Goal::Refresh, junit.framework());
        Shop { project, records: Vec::new(), changes: Vec::new(), script: None }
    }

    /// Writes `TillMocklessTest`, with a marker that lists all of these members.
    fn generated(&self, imports: &str, members: &str) {
        self.write(TEST_FILE, &generated_file("TillMocklessTest", imports, members));
    }

    /// `class` is a test class of the package `shop`.
    fn write_class(&self, class: &str, text: &str) {
        self.write(&format!("src/test/java/shop/{class}.java"), text);
    }

    /// Writes a fake with the record that lists all of its members.
    fn write_fake(&self, class: &str, text: &str) {
        self.write_class(class, text);
        let record = Record::of_all(FileKind::Fake, text, class).print(text);
        self.write(&format!("src/test/java/shop/{class}.mockless"), &record);
    }

    fn class(&self, class: &str) -> Option<String> {
        fs::read_to_string(self.project.dir().join(format!("src/test/java/shop/{class}.java"))).ok()
    }

    fn record(&self, class: &str) -> Record {
        let file = self.project.dir().join(format!("src/test/java/shop/{class}.java"));
        mockless_analysis::read_record(&file, &self.class(class).unwrap()).unwrap()
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.project.dir().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn edit(&self, old: &str, new: &str) {
        assert_has(&self.text(), &[old]);
        self.write(TEST_FILE, &self.text().replace(old, new));
    }

    fn text(&self) -> String {
        fs::read_to_string(self.project.dir().join(TEST_FILE)).unwrap()
    }

    /// Runs it, and does to the source tree what the plugin would.
    fn refresh(&mut self, accept: bool) {
        self.project.request.options.accept = accept;
        let (request, cancel) = (&self.project.request, &AtomicBool::new(false));
        match &self.script {
            Some(script) => {
                mockless_goal_refresh::run_with(request.settings(), &drop, cancel, |_| script.clone()).unwrap()
            }
            None => mockless_engine::run(request, &drop, cancel).unwrap(),
        }
        let result = fs::read(self.project.request.work_dir.join("refresh/result.json")).unwrap();
        self.records = serde_json::from_slice::<Value>(&result).unwrap()["files"].as_array().unwrap().clone();
        self.changes = StagedChanges::read(&self.project.request.settings()).unwrap().changes;
        for change in &self.changes {
            let file = &change.edit.file;
            for edit in [&change.edit].into_iter().chain(&change.edit.companions) {
                match &edit.staged {
                    Some(staged) => _ = fs::copy(staged, &edit.file).unwrap(),
                    None => fs::remove_file(&edit.file).unwrap(),
                }
            }
            change.moves_to.iter().for_each(|place| fs::rename(file, place).unwrap());
        }
    }

    /// A line for each item of a list in the records, with these fields.
    fn said(&self, list: &str, fields: &[&str]) -> Vec<String> {
        let items = self.records.iter().flat_map(|record| record[list].as_array().unwrap());
        let field = |item: &Value, name: &str| item[name].as_str().map_or(item[name].to_string(), str::to_owned);
        items.map(|item| fields.iter().map(|name| field(item, name)).collect::<Vec<_>>().join(" | ")).collect()
    }

    /// All tests pass, all members still count as generated, and another refresh has nothing to do.
    fn assert_settled(&mut self) {
        let text = self.text();
        let parts = authorship::read(&text, "TillMocklessTest", &self.record("TillMocklessTest")).unwrap().members;
        assert!(parts.iter().all(|part| part.author == Author::Generator), "{text}");
        self.refresh(true);
        assert_eq!(self.text(), text);
        for list in ["repaired", "removed", "toRemove", "changes", "left"] {
            assert_eq!(self.said(list, &["member", "test", "text"]), [""; 0], "{list} in {text}");
        }
    }
}

/// In the released format.
fn generated_file(name: &str, imports: &str, members: &str) -> String {
    let class = format!("public class {name} {{\n{}\n}}\n", members.trim_end());
    let record = Record::of_all(FileKind::Tests, &class, name);
    let hashes = record.members.iter().map(|member| member.hash.to_string()).collect::<Vec<_>>().join(" ");
    let marker = "mocklesstester format 1. Edit or delete any test: later runs leave it that way.";
    format!("package shop;\n\n{imports}\n\n/*\n * {marker}\n * {hashes}\n */\n{class}")
}

/// A fake for each interface, given from its name on.
fn fakes_of(interfaces: &[&str]) -> Vec<String> {
    let sources: Vec<String> = interfaces.iter().map(|it| format!("package shop; public interface {it}")).collect();
    let old = Fixture::compile(&sources.iter().map(String::as_str).collect::<Vec<_>>());
    let (style, places) = (Style::new(Framework::Jupiter, 11), Places { package: "shop", shared_package: "shop" });
    let names = interfaces.iter().map(|it| ClassName::new(&format!("shop/{}", it.split(' ').next().unwrap())));
    names.map(|name| render_fakes(&old.index, &style, &name, places).pop().unwrap().source).collect()
}

/// A test method for each name and its statements.
fn tests(tests: &[(&str, &str)]) -> String {
    tests.iter().map(|(name, body)| format!("\n    @Test\n    void {name}() {{\n        {body}\n    }}\n")).collect()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "No {part} in:\n{text}"));
}

#[track_caller]
fn assert_lacks(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(!text.contains(part), "{part} in:\n{text}"));
}
