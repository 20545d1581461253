//! What a team can act on.

use std::collections::{BTreeMap, BTreeSet};

use mockless_analysis::Knowledge;
use mockless_model::ClassName;
use serde::Serialize;

use crate::recipes::{self, Way};
use crate::{Phase, TestClass};

/// A test that can fail only by an exception.
#[derive(Debug, Serialize)]
pub struct SilentTest {
    /// As `com.acme.CartTest#adds`.
    pub test: String,
    pub place: String,
}

/// A mocked class of which a real object can be had.
#[derive(Debug, Serialize)]
pub struct ReplaceableMock {
    pub class: String,
    pub way: Way,
    /// An expression with the types of the plain values that it needs, or the place of the code to copy.
    pub how: String,
    pub places: Vec<String>,
}

/// Only those of which it is certain, and an inherited one once.
pub(crate) fn silent_tests(classes: &[TestClass]) -> Vec<SilentTest> {
    let mut seen = BTreeSet::new();
    let mut silent = Vec::new();
    // An inherited teardown checks the surroundings of all tests, which excuses none of them.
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

/// The most mocked class first.
pub(crate) fn replaceable_mocks(classes: &[TestClass], knowledge: &Knowledge) -> Vec<ReplaceableMock> {
    // What can be built depends on the package of the test.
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
        advice.push(ReplaceableMock {
            class: class.to_owned(),
            way,
            how,
            places: places.into_iter().map(str::to_owned).collect(),
        });
    }
    advice.sort_by_key(|mock| std::cmp::Reverse(mock.places.len()));
    advice
}
