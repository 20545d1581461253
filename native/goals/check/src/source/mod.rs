//! Finds the tests of a module, and reads those that are selected. Nothing here runs one.

mod assertions;
mod body;
mod brittle;
mod calls;
mod failures;
mod shape;
mod subject;
mod values;

use std::collections::{BTreeMap, BTreeSet};

use mockless_java::frameworks::{DISABLING_ANNOTATIONS, framework_of};
use mockless_java::syntax::{Node, Role};
use mockless_jvm::check::wire::TestClass;
use mockless_model::{ClassName, Framework, Origin};
use mockless_module::Module;
use mockless_profile::{FoundTest, Runner, Source};
use mockless_project::{EngineError, files};

use crate::select::{Candidate, Selection, shown};
use crate::test::{Reading, Test, top_level};
use body::Body;
use brittle::Brittleness;
pub use brittle::plain_words;

pub struct Found {
    /// The selected tests, and the other tests of their top-level classes, in the order of the source.
    pub tests: Vec<Test>,
    /// Says which files may hold selected tests and could not be read.
    pub notes: Vec<String>,
}

pub fn find(module: &Module, selection: &Selection) -> Result<Found, EngineError> {
    let project = &module.settings.project;
    let (mut sources, mut unread) = (Vec::new(), Vec::new());
    for file in BTreeSet::from_iter(files::java_files(&project.test_source_roots)) {
        let path = shown(project, &file);
        match project.read_source(&file) {
            Ok(text) => sources.push(Source { path, text }),
            Err(error) => unread.push(mockless_profile::Problem { path, reason: error.to_string() }),
        }
    }
    let (tests, unparsed) =
        mockless_profile::with_tests(sources, &module.index, |found| read(module, selection, found));
    let unread = unread.into_iter().chain(unparsed).filter(|it| selection.concerns(project, &it.path));
    let notes = unread.map(|it| format!("The source of {} is not judged in full: {}.", it.path, it.reason)).collect();
    Ok(Found { tests: tests?, notes })
}

fn read(module: &Module, selection: &Selection, found: &[FoundTest]) -> Result<Vec<Test>, EngineError> {
    let compiled = without_source(module, found);
    let in_source = found.iter().map(|test| Candidate {
        class: &test.class,
        method: test.method.node.name(),
        place: (test.method.path, test.method.node.lines()),
        class_place: (test.declaration.path, body::line_of_name(test.declaration.node)),
    });
    let others = compiled.iter().map(|test| Candidate {
        class: &test.class,
        method: &test.method,
        place: (&test.file, 1..=u32::MAX),
        class_place: (&test.file, 1),
    });
    let candidates: Vec<Candidate> = in_source.chain(others).collect();
    let selected = selection.apply(&module.settings.project, &candidates)?;
    let chosen = candidates.iter().zip(&selected).filter(|(_, is_selected)| **is_selected);
    let classes: BTreeSet<ClassName> = chosen.map(|(test, _)| top_level(test.class)).collect();

    let peers =
        found.iter().zip(selected.iter().copied()).filter(|(test, _)| classes.contains(&top_level(&test.class)));
    let peers: Vec<(&FoundTest, bool)> = peers.collect();
    let twins = shape::twins(&peers, &module.settings.output.test_suffix);
    let mut brittleness = Brittleness::new(module);
    let mut tests: Vec<Test> = Vec::new();
    let mut positions: BTreeMap<(String, String), usize> = BTreeMap::new();
    for (&(found, is_selected), twin) in peers.iter().zip(twins) {
        let mut test = outline(found, is_selected);
        if is_selected && !found.is_disabled {
            test.reading = reading(module, found, &mut brittleness);
            test.reading.twin = twin;
        }
        // Overloads have one name in reports, and run together.
        match positions.get(&(test.root.name.clone(), test.name())) {
            Some(&first) => tests[first].add_overload(test),
            None => {
                positions.insert((test.root.name.clone(), test.name()), tests.len());
                tests.push(test);
            }
        }
    }
    let others = compiled.into_iter().zip(&selected[found.len()..]);
    let others = others.filter(|(test, _)| classes.contains(&top_level(&test.class)));
    tests.extend(others.map(|(test, &is_selected)| Test { is_selected, ..test }));
    Ok(tests)
}

fn outline(found: &FoundTest, is_selected: bool) -> Test {
    let node = found.method.node;
    let mut annotations =
        node.annotations().chain(node.ancestors().chain([found.declaration.node]).flat_map(Node::annotations));
    let has_excuse =
        annotations.any(|(name, it)| DISABLING_ANNOTATIONS.contains(&name) && it.arguments().next().is_some());
    let framework = match found.runner {
        Runner::JUnit3 | Runner::JUnit4 => Framework::Junit4,
        Runner::Jupiter => Framework::Jupiter,
        Runner::TestNg => Framework::TestNg,
    };
    Test {
        class: found.class.clone(),
        method: node.name().to_owned(),
        root: TestClass { name: found.root.binary(), framework },
        file: found.method.path.to_owned(),
        line: body::line_of_name(node),
        last_line: *node.child(Role::Body).unwrap_or(node).lines().end(),
        is_disabled: found.is_disabled,
        is_selected,
        reading: Reading { has_excuse, ..Reading::default() },
    }
}

fn reading(module: &Module, found: &FoundTest, brittleness: &mut Brittleness) -> Reading {
    let body = Body::new(&module.index, found);
    let mut reading = Reading::default();
    assertions::read(&body, &mut reading);
    failures::read(&body, &mut reading);
    calls::read(&body, &mut reading);
    subject::read(&body, &mut reading);
    brittleness.read(&body, &mut reading);
    reading
}

/// The tests that only class files show: those in another language, and those that a class inherits from a jar.
fn without_source(module: &Module, found: &[FoundTest]) -> Vec<Test> {
    let (index, project) = (&module.index, &module.settings.project);
    let known: BTreeSet<(&ClassName, &str)> = found.iter().map(|it| (&it.class, it.method.node.name())).collect();
    let mut tests = Vec::new();
    for class in index.names(Origin::Test).iter().filter_map(|name| index.class(name)) {
        if class.flags.is_abstract() || top_level(&class.name) != class.name {
            continue;
        }
        let name = class.source_file.as_deref().map_or_else(|| format!("{}.java", class.name.local()), str::to_owned);
        let mut files = project.test_source_roots.iter().map(|root| root.join(class.name.package()).join(&name));
        let file = files.find(|file| file.is_file());
        // A class whose Java source is gone is left over from an earlier build.
        if file.is_none() && name.ends_with(".java") {
            continue;
        }
        let file = file.map_or(name, |file| shown(project, &file));
        let mut seen = BTreeSet::new();
        for method in index.methods(&class.generic_type()).into_iter().map(|method| method.info) {
            let marks = method.annotations.iter().filter(|it| it.local().ends_with("Test"));
            let framework = marks.filter_map(|it| framework_of(it.name.as_str())).next();
            let Some(framework) = framework.filter(|_| !known.contains(&(&class.name, &*method.name))) else {
                continue;
            };
            if seen.insert(method.name.clone()) {
                tests.push(Test {
                    class: class.name.clone(),
                    method: method.name.to_string(),
                    root: TestClass { name: class.name.binary(), framework },
                    file: file.clone(),
                    line: 1,
                    last_line: 1,
                    is_disabled: false,
                    is_selected: false,
                    reading: Reading::default(),
                });
            }
        }
    }
    tests
}
