//! The tests of a module with the code that each runs, for a reader that has rules of its own to apply to that code.

use std::collections::{BTreeMap, BTreeSet};

use mockless_analysis::resolve::Facts;
use mockless_analysis::with_deep_stack;
use mockless_index::ClassIndex;
use mockless_java::frameworks::{Category, Phase};
use mockless_java::syntax::{Node, Tree};
use mockless_model::ClassName;

use crate::catalog::{Catalog, File, Member};
use crate::discovery::{self, Suite};
use crate::names::Party;
use crate::trace::{Form, Heap, ObjectKind, Step, Trace, Tracer};
use crate::{AssertionKind, Mock, Problem, Runner, Source};

/// A node of a test source, with what its names mean.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub path: &'a str,
    pub facts: &'a Facts,
    pub node: Node<'a>,
}

/// A test method, as one class runs it.
pub struct FoundTest<'a> {
    pub class: ClassName,
    /// The class that a framework is given to find the test. It is another one for a `@Nested` class.
    pub root: ClassName,
    pub runner: Runner,
    pub is_disabled: bool,
    pub method: Site<'a>,
    /// The declaration of `class`, which for an inherited test is not where the method is.
    pub declaration: Site<'a>,
    catalog: &'a Catalog<'a>,
    suite: &'a Suite<'a>,
    member: Member<'a>,
}

/// What a test does, if each branch and loop is followed once.
pub struct TracedTest<'a> {
    /// The methods of the test sources that it calls.
    pub helpers: Vec<Site<'a>>,
    /// Its set-up and tear-down methods, and their helpers.
    pub fixtures: Vec<Site<'a>>,
    /// Its calls and those of its helpers in their order, without assertions and matchers.
    pub calls: Vec<TracedCall<'a>>,
    pub assertions: u32,
    pub assertion_kinds: BTreeMap<AssertionKind, u32>,
    pub asserts_in_tear_down: bool,
    /// The mocks that it makes, and those of its class's fields and set-up.
    pub mocks: Vec<Mock>,
    /// Whether some code was not followed, because it is too large or does not parse.
    pub is_cut_short: bool,
}

pub struct TracedCall<'a> {
    pub site: Site<'a>,
    pub class: Option<ClassName>,
    /// The method's name, or `new`.
    pub name: &'a str,
    pub callee: Callee,
    /// How many assertions have been made before it.
    pub assertions_before: u32,
}

/// Whose code a call runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    Project,
    /// A mock, or the library that makes it.
    Mock,
    Tests,
    /// A library for tests of a web API or a user interface, or another test framework.
    Framework,
    /// The JDK or a dependency.
    Library,
    Unknown,
}

/// Hands `read` the tests of these sources. Returns its result, and the problem with each file that does not parse.
pub fn with_tests<T: Send>(
    sources: Vec<Source>,
    index: &ClassIndex,
    read: impl FnOnce(&[FoundTest]) -> T + Send,
) -> (T, Vec<Problem>) {
    with_deep_stack(|| {
        let (mut files, mut problems) = (Vec::new(), Vec::new());
        for Source { path, text } in sources {
            match Tree::parse(text) {
                Ok(tree) => {
                    problems.extend(Problem::of_syntax(&path, &tree));
                    files.push(File::new(path, BTreeSet::new(), tree, Some(index)));
                }
                Err(refusal) => problems.push(Problem { path, reason: refusal.to_string() }),
            }
        }
        let no_classes = BTreeSet::new();
        let catalog = Catalog::new(&files, &no_classes, Some(index));
        let suites = discovery::suites(&catalog);
        let tests = suites.iter().flat_map(|suite| suite.tests.iter().map(move |test| (suite, test)));
        let tests: Vec<_> = tests.filter_map(|(suite, &test)| FoundTest::new(&catalog, suite, test)).collect();
        (read(&tests), problems)
    })
}

impl<'a> Site<'a> {
    fn new(file: &'a File, node: Node<'a>) -> Option<Self> {
        Some(Site { path: &file.path, facts: file.facts.as_ref()?, node })
    }

    /// Another node of the same file.
    pub fn at(self, node: Node<'a>) -> Self {
        Site { node, ..self }
    }
}

impl<'a> FoundTest<'a> {
    fn new(catalog: &'a Catalog<'a>, suite: &'a Suite<'a>, (member, runner): (Member<'a>, Runner)) -> Option<Self> {
        let class = &catalog.classes[suite.instances[0]];
        Some(FoundTest {
            class: class.name.clone(),
            root: catalog.classes[*suite.instances.last()?].name.clone(),
            runner,
            is_disabled: suite.is_disabled(catalog, member),
            method: Site::new(catalog.file(member.class), member.node)?,
            declaration: Site::new(class.file, class.node)?,
            catalog,
            suite,
            member,
        })
    }

    pub fn trace(&self) -> TracedTest<'a> {
        let site = |member: &Member<'a>| Site::new(self.catalog.file(member.class), member.node);
        let mut tracer = Tracer::new(self.catalog, &self.suite.instances, Heap::default());
        let (mut mocks, mut fixtures, mut asserts_in_tear_down) = (tracer.mock_fields().mocks, Vec::new(), false);
        for (method, ..) in self.suite.fixtures.iter().filter(|(_, phase, _)| *phase == Phase::SetUp) {
            let trace = tracer.run(*method);
            fixtures.extend(trace.helpers.iter().chain([method]).filter_map(site));
            mocks.extend(trace.mocks);
        }
        let mut tracer = Tracer::new(self.catalog, &self.suite.instances, tracer.heap.after_set_up());
        let trace = tracer.run(self.member);
        for (method, ..) in self.suite.fixtures.iter().filter(|(_, phase, _)| *phase == Phase::TearDown) {
            let trace = tracer.run(*method);
            fixtures.extend(trace.helpers.iter().chain([method]).filter_map(site));
            asserts_in_tear_down |= trace.assertions() > 0;
        }
        mocks.extend(trace.mocks.iter().cloned());
        TracedTest {
            helpers: trace.helpers.iter().filter_map(site).collect(),
            fixtures,
            calls: calls(&trace, &tracer.heap),
            assertions: trace.assertions(),
            asserts_in_tear_down,
            mocks,
            is_cut_short: trace.is_cut_short,
            assertion_kinds: trace.kinds,
        }
    }
}

fn calls<'a>(trace: &Trace<'a>, heap: &Heap) -> Vec<TracedCall<'a>> {
    let (mut calls, mut assertions_before) = (Vec::new(), 0);
    for step in &trace.steps {
        let Step::Call(call) = step else {
            assertions_before += 1;
            continue;
        };
        let callee = match call.party {
            _ if matches!(call.form, Form::On(id) if heap.objects[id].kind == ObjectKind::Mock) => Callee::Mock,
            Party::Framework(Category::Mocking) => Callee::Mock,
            Party::Framework(_) => Callee::Framework,
            Party::Application => Callee::Project,
            Party::Tests => Callee::Tests,
            Party::Library => Callee::Library,
            Party::Unknown => Callee::Unknown,
        };
        if let Some(site) = Site::new(call.file, call.node) {
            calls.push(TracedCall { site, class: call.class.clone(), name: call.name, callee, assertions_before });
        }
    }
    calls
}
