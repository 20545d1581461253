//! The measures of each test class, test and fixture.

use std::collections::{BTreeMap, BTreeSet};

use mockless_java::Import;
use mockless_java::frameworks::{Category, Phase, Timing, library_of};
use serde::Serialize;

use crate::assertions::AssertionKind;
use crate::catalog::{Catalog, Member};
use crate::clean_up::{self, Resource};
use crate::discovery::{Runner, Suite};
use crate::focus::{Focus, Scope};
use crate::inputs::Input;
use crate::mocks::Mock;
use crate::names::Party;
use crate::sequences::{self, Sequence};
use crate::trace::{Call, Form, Heap, Trace, Tracer};

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TestClass {
    /// The binary name, such as `com.acme.CartTest$WhenEmpty`.
    pub name: String,
    pub place: String,
    pub frameworks: BTreeMap<Category, BTreeSet<&'static str>>,
    /// The mocks that the class's fields hold, through an annotation such as `@Mock` or an initialiser.
    pub field_mocks: Vec<Mock>,
    pub fixtures: Vec<Fixture>,
    pub tests: Vec<Test>,
}

/// A set-up or teardown method. Its measures include the helper methods that it calls.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Fixture {
    pub name: String,
    pub place: String,
    pub phase: Phase,
    pub timing: Timing,
    /// Whether the method comes from a superclass, or from the class around a `@Nested` one.
    pub is_inherited: bool,
    pub ncloc: u32,
    pub complexity: u32,
    pub objects: u32,
    pub mocks: Vec<Mock>,
    pub assertions: u32,
    pub clean_ups: Vec<Resource>,
}

/// A test method. Its measures include the helper methods that it calls.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Test {
    pub name: String,
    pub place: String,
    pub runner: Runner,
    pub is_generated: bool,
    pub is_inherited: bool,
    pub is_disabled: bool,
    /// Whether some of the test's code was not measured, because it is too large or a helper does not parse.
    pub is_cut_short: bool,
    pub ncloc: u32,
    pub complexity: u32,
    pub helpers: Vec<String>,
    pub mocks: Vec<Mock>,
    pub objects: u32,
    pub constructor_calls: u32,
    pub application_calls: u32,
    pub library_calls: u32,
    /// The kinds of structured input in the test and its set-up.
    pub inputs: BTreeSet<Input>,
    pub scope: Scope,
    pub focal_classes: BTreeSet<String>,
    pub focal_methods: BTreeSet<String>,
    pub sequences: Vec<Sequence>,
    pub repeats_in_order: u32,
    pub repeats_in_any_order: u32,
    pub assertions: u32,
    pub assertions_in_helpers: u32,
    pub assertion_kinds: BTreeMap<AssertionKind, u32>,
    /// The number of checks in each fluent assertion that makes two or more.
    pub chains: Vec<u32>,
    /// Assertions as a percentage of calls and assertions.
    pub density_by_calls: u32,
    /// Assertions as a percentage of the lines of code.
    pub density_by_lines: u32,
}

impl TestClass {
    pub(crate) fn measure<'a>(catalog: &Catalog<'a>, suite: &Suite<'a>) -> TestClass {
        let mut tracer = Tracer::new(catalog, &suite.instances, Heap::default());
        let field_mocks = tracer.mock_fields().mocks;
        let mut inputs = BTreeSet::new();
        let mut fixtures = Vec::new();
        for &(method, phase, timing) in suite.fixtures.iter().filter(|(_, phase, _)| *phase == Phase::SetUp) {
            let trace = tracer.run(method);
            inputs.extend(&trace.inputs);
            fixtures.push(Fixture::of(catalog, suite, (method, phase, timing), trace));
        }
        let heap = tracer.heap.after_set_up();
        let start = || Tracer::new(catalog, &suite.instances, heap.clone());
        for &fixture in suite.fixtures.iter().filter(|(_, phase, _)| *phase == Phase::TearDown) {
            fixtures.push(Fixture::of(catalog, suite, fixture, start().run(fixture.0)));
        }
        let test = |&(method, runner): &(Member<'a>, Runner)| {
            let mut tracer = start();
            let mut trace = tracer.run(method);
            trace.inputs.extend(&inputs);
            Test::of(catalog, suite, (method, runner), trace, &tracer.heap)
        };
        let class = &catalog.classes[suite.instances[0]];
        TestClass {
            name: class.name.binary(),
            place: class.file.place(class.node),
            frameworks: libraries(class.lineage.iter().flat_map(|&above| &catalog.file(above).imports)),
            field_mocks,
            fixtures,
            tests: suite.tests.iter().map(test).collect(),
        }
    }

    pub(crate) fn fixtures_of(&self, phase: Phase) -> impl Iterator<Item = &Fixture> {
        self.fixtures.iter().filter(move |fixture| fixture.phase == phase)
    }

    /// The mocks that every test of the class starts with.
    pub(crate) fn shared_mocks(&self) -> impl Iterator<Item = &Mock> {
        self.field_mocks.iter().chain(self.fixtures_of(Phase::SetUp).flat_map(|fixture| &fixture.mocks))
    }

    pub(crate) fn asserts_in_tear_down(&self) -> bool {
        self.fixtures_of(Phase::TearDown).any(|fixture| fixture.assertions > 0)
    }
}

impl Fixture {
    fn of(catalog: &Catalog, suite: &Suite, (method, phase, timing): (Member, Phase, Timing), trace: Trace) -> Fixture {
        let (ncloc, complexity) = folded_size(catalog, method, &trace);
        Fixture {
            name: method.node.name().to_owned(),
            place: catalog.file(method.class).place(method.node),
            phase,
            timing,
            is_inherited: method.class != suite.instances[0],
            ncloc,
            complexity,
            objects: count(&trace, creates_object),
            assertions: trace.assertions(),
            clean_ups: trace.calls().filter(|_| phase == Phase::TearDown).filter_map(clean_up::released_by).collect(),
            mocks: trace.mocks,
        }
    }
}

impl Test {
    fn of(catalog: &Catalog, suite: &Suite, (method, runner): (Member, Runner), trace: Trace, heap: &Heap) -> Test {
        let (ncloc, complexity) = folded_size(catalog, method, &trace);
        let focus = Focus::of(&trace, heap);
        let sequences = sequences::of(&trace);
        let assertions = trace.assertions();
        let is_method = |call: &Call| call.form != Form::Constructor;
        Test {
            name: method.node.name().to_owned(),
            place: catalog.file(method.class).place(method.node),
            runner,
            is_generated: catalog.is_generated(method),
            is_inherited: method.class != suite.instances[0],
            is_disabled: suite.is_disabled(catalog, method),
            is_cut_short: trace.is_cut_short,
            ncloc,
            complexity,
            helpers: trace.helpers.iter().map(|helper| helper.node.name().to_owned()).collect(),
            objects: count(&trace, creates_object),
            constructor_calls: count(&trace, |call| !is_method(call)),
            application_calls: count(&trace, |call| is_method(call) && call.party == Party::Application),
            library_calls: count(&trace, |call| {
                is_method(call) && matches!(call.party, Party::Library | Party::Framework(_))
            }),
            scope: focus.scope,
            focal_classes: focus.classes,
            focal_methods: focus.methods,
            repeats_in_order: sequences::repeats_in_order(&sequences),
            repeats_in_any_order: sequences::repeats_in_any_order(&sequences),
            sequences,
            assertions,
            assertions_in_helpers: trace.assertions_in_helpers,
            chains: trace.chains.values().copied().filter(|&checks| checks > 1).collect(),
            density_by_calls: percentage(assertions as usize, trace.steps.len()),
            density_by_lines: percentage(assertions as usize, ncloc as usize),
            assertion_kinds: trace.kinds,
            mocks: trace.mocks,
            inputs: trace.inputs,
        }
    }
}

/// `part` as a rounded percentage of `whole`, or 0 if `whole` is 0.
pub(crate) fn percentage(part: usize, whole: usize) -> u32 {
    (100 * part + whole / 2).checked_div(whole).unwrap_or(0) as u32
}

/// The lines of code and the cyclomatic complexity of a method together with its helpers, each counted once.
fn folded_size(catalog: &Catalog, method: Member, trace: &Trace) -> (u32, u32) {
    let sizes = trace.helpers.iter().copied().chain([method]).map(|part| catalog.size(part));
    sizes.fold((0, 1), |(ncloc, complexity), size| (ncloc + size.ncloc, complexity + size.decisions))
}

fn creates_object(call: &Call) -> bool {
    const FACTORIES: &str = "of from create newInstance valueOf";
    match call.form {
        Form::Constructor => true,
        Form::Static => crate::names::starts_with_word(call.name, FACTORIES),
        Form::On(_) => call.name == "build",
    }
}

fn count(trace: &Trace, is_counted: impl Fn(&Call) -> bool) -> u32 {
    trace.calls().filter(|call| is_counted(call)).count() as u32
}

/// The names of the testing libraries that these imports use.
pub(crate) fn libraries<'a>(imports: impl Iterator<Item = &'a Import>) -> BTreeMap<Category, BTreeSet<&'static str>> {
    let mut found: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for library in imports.filter_map(|import| library_of(&import.path)) {
        found.entry(library.category).or_default().insert(library.name);
    }
    found
}
