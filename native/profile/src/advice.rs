//! Lists what a team can improve: tests that assert nothing, and mocks that real objects could replace.

use std::collections::{BTreeMap, BTreeSet};

use mockless_analysis::Knowledge;
use mockless_java::frameworks::Phase;
use mockless_model::ClassName;
use serde::Serialize;

use crate::TestClass;
use crate::recipes::{self, Way};

/// A test that can fail only by an exception.
#[derive(Debug, Serialize)]
pub struct SilentTest {
    /// The test's name, such as `com.acme.CartTest#adds`.
    pub test: String,
    pub place: String,
}

/// A mocked class that a test could build for real.
#[derive(Debug, Serialize)]
pub struct ReplaceableMock {
    pub class: String,
    pub way: Way,
    /// An expression that builds the class, with type names in place of plain values, as in `new Clock(long)`. For
    /// [`Way::Usage`] it is the place of the code to copy.
    pub how: String,
    pub places: Vec<String>,
}

/// The tests that certainly assert nothing. A test that several classes inherit is listed once.
pub(crate) fn silent_tests(classes: &[TestClass]) -> Vec<SilentTest> {
    let mut seen = BTreeSet::new();
    let mut silent = Vec::new();
    // Skip a class whose own teardown asserts. An inherited teardown does not count, since it checks what is common to
    // all tests and not this test's result.
    let checks_afterwards =
        |class: &TestClass| class.fixtures_of(Phase::TearDown).any(|it| it.assertions > 0 && !it.is_inherited);
    for class in classes.iter().filter(|class| !checks_afterwards(class)) {
        for test in class.tests.iter().filter(|test| test.assertions == 0 && !test.is_disabled && !test.is_cut_short) {
            if seen.insert((&test.place, &test.name)) {
                silent.push(SilentTest { test: format!("{}#{}", class.name, test.name), place: test.place.clone() });
            }
        }
    }
    silent
}

/// The mocked classes that could be built for real, the most often mocked first.
pub(crate) fn replaceable_mocks(classes: &[TestClass], knowledge: &Knowledge) -> Vec<ReplaceableMock> {
    // Group by the test's package too, because visibility decides what it can build.
    let mut mocked: BTreeMap<(&str, String), BTreeSet<&str>> = BTreeMap::new();
    for class in classes {
        let package = ClassName::new(&class.name).package().to_owned();
        let mocks = class.shared_mocks().chain(class.tests.iter().flat_map(|test| &test.mocks));
        for (name, mock) in mocks.filter(|mock| !mock.is_partial).filter_map(|it| Some((it.class.as_deref()?, it))) {
            mocked.entry((name, package.clone())).or_default().insert(&mock.place);
        }
    }
    let mut replaceable: BTreeMap<(&str, Way, String), BTreeSet<&str>> = BTreeMap::new();
    for ((class, package), places) in mocked {
        if let Some((way, how)) = recipes::find(knowledge, &ClassName::new(class), &package) {
            replaceable.entry((class, way, how)).or_default().extend(places);
        }
    }
    let mut advice = Vec::new();
    for ((class, way, how), places) in replaceable {
        let places = places.into_iter().map(str::to_owned).collect();
        advice.push(ReplaceableMock { class: class.to_owned(), way, how, places });
    }
    advice.sort_by_key(|mock| std::cmp::Reverse(mock.places.len()));
    advice
}
