//! What a project's tests are like: their habits of style, and the measures of the Hamster model.
//!
//! Nothing here opens a file or runs Java, and no source can make it fail: a file that does not parse costs only
//! itself. Types come from the class index where there is one, and from imports and declarations otherwise.

mod advice;
mod application;
mod assertions;
mod catalog;
mod clean_up;
mod conventions;
mod discovery;
mod focus;
mod inputs;
mod measures;
mod mocks;
mod names;
mod recipes;
mod sequences;
mod size;
mod summary;
mod text;
mod trace;
mod traced;
mod values;

use std::collections::{BTreeMap, BTreeSet};

use mockless_analysis::{Knowledge, with_deep_stack};
use mockless_java::frameworks::Category;
use mockless_java::syntax::Tree;
use serde::Serialize;

pub use advice::{ReplaceableMock, SilentTest};
pub use application::ApplicationType;
pub use assertions::AssertionKind;
use catalog::{Catalog, File};
pub use clean_up::Resource;
pub use conventions::conventions;
pub use discovery::Runner;
pub use focus::Scope;
pub use inputs::Input;
pub use measures::{Fixture, Test, TestClass};
pub use mocks::Mock;
pub use recipes::{Way, code_to_build};
pub use sequences::Sequence;
pub use summary::{Comparison, FixtureSummary, Percentiles, Summary};
pub use traced::{Callee, FoundTest, Site, TracedCall, TracedTest, with_tests};

pub const FORMAT_VERSION: u32 = 1;

pub struct Project<'a> {
    pub tests: Vec<Source>,
    /// The main sources, of which little more than packages and imports is read. If there are none, the packages of the
    /// tests count as the application's.
    pub main: Vec<Source>,
    /// The module's classes and analysed sources. Without them, types are guessed from source, and no mock gets advice.
    pub knowledge: Option<&'a Knowledge>,
    /// Given a test's path and its tree, returns the names of the generated methods in its top-level classes.
    pub generated: &'a (dyn Fn(&str, &Tree) -> BTreeSet<String> + Sync),
}

pub struct Source {
    /// The path as it is shown in messages.
    pub path: String,
    pub text: String,
}

/// The measures of a module's tests. `docs/analyze-tests.md` explains each field, and `Display` prints a summary.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Profile {
    pub format_version: u32,
    pub application_types: BTreeSet<ApplicationType>,
    pub frameworks: BTreeMap<Category, BTreeSet<&'static str>>,
    pub files: usize,
    pub lines: usize,
    pub summary: Comparison,
    pub assert_nothing: Vec<SilentTest>,
    pub replaceable_mocks: Vec<ReplaceableMock>,
    pub problems: Vec<Problem>,
    pub classes: Vec<TestClass>,
}

/// Why a file, or a part of it, was left out.
#[derive(Debug, Serialize)]
pub struct Problem {
    pub path: String,
    pub reason: String,
}

impl Problem {
    fn of_syntax(path: &str, tree: &Tree) -> Option<Problem> {
        let reason = format!("the parser cannot read the declaration at line {}", tree.first_error()?);
        Some(Problem { path: path.to_owned(), reason })
    }
}

pub fn profile(project: Project) -> Profile {
    let knowledge = project.knowledge;
    let mut profile = with_deep_stack(|| measure(project));
    profile.replaceable_mocks = knowledge.map_or_else(Vec::new, |it| advice::replaceable_mocks(&profile.classes, it));
    profile
}

/// Computes only [`Profile::summary`]. This is quicker than [`profile`], which also looks for ways to replace mocks.
pub fn compare(project: Project) -> Comparison {
    with_deep_stack(|| measure(project)).summary
}

fn measure(project: Project) -> Profile {
    let index = project.knowledge.map(Knowledge::index);
    let mut files = Vec::new();
    let mut problems = Vec::new();
    for Source { path, text } in project.tests {
        match Tree::parse(text) {
            Ok(tree) => {
                problems.extend(Problem::of_syntax(&path, &tree));
                let generated = (project.generated)(&path, &tree);
                files.push(File::new(path, generated, tree, index));
            }
            Err(refusal) => problems.push(Problem { path, reason: refusal.to_string() }),
        }
    }
    let application = application::Application::read(&project.main);
    let catalog = Catalog::new(&files, &application.classes, index);
    let classes: Vec<TestClass> =
        discovery::suites(&catalog).iter().map(|suite| TestClass::measure(&catalog, suite)).collect();
    Profile {
        format_version: FORMAT_VERSION,
        application_types: application.types,
        frameworks: measures::libraries(files.iter().flat_map(|file| &file.imports)),
        files: files.len(),
        lines: files.iter().map(|file| file.tree.text().lines().count()).sum(),
        summary: Comparison { existing: Summary::of(&classes, false), generated: Summary::of(&classes, true) },
        assert_nothing: advice::silent_tests(&classes),
        replaceable_mocks: Vec::new(),
        problems,
        classes,
    }
}
