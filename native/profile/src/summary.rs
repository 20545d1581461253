//! Counts and percentiles over the existing tests, and over the generated ones.

use std::collections::{BTreeMap, BTreeSet};

use mockless_java::frameworks::{Phase, Timing};
use serde::Serialize;

use crate::{AssertionKind, Fixture, Input, Resource, Runner, Scope, Test, TestClass};

#[derive(Debug, Serialize)]
pub struct Comparison {
    pub existing: Summary,
    pub generated: Summary,
}

/// The figures for a group of tests. Each map leaves out the keys that never occurred.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub classes: usize,
    pub tests: usize,
    pub runners: BTreeMap<Runner, usize>,
    pub scopes: BTreeMap<Scope, usize>,
    /// For each feature, the number of tests that have it.
    pub features: BTreeMap<&'static str, usize>,
    pub inputs: BTreeMap<Input, usize>,
    pub assertion_kinds: BTreeMap<AssertionKind, usize>,
    pub measures: BTreeMap<&'static str, Percentiles>,
    pub set_up: FixtureSummary,
    pub tear_down: FixtureSummary,
}

/// The figures for set-up or teardown methods. One that several classes inherit counts once.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FixtureSummary {
    pub methods: usize,
    pub inherited: usize,
    pub timing: BTreeMap<Timing, usize>,
    pub clean_ups: BTreeMap<Resource, usize>,
    pub measures: BTreeMap<&'static str, Percentiles>,
}

/// Percentiles by the nearest-rank method, so each is a value that occurs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Percentiles {
    pub p25: u32,
    pub p50: u32,
    pub p75: u32,
    pub p90: u32,
}

/// One row of the summary: its key in the JSON, its label in the text, and the function that computes it.
pub(crate) type Row<Read> = (&'static str, &'static str, Read);
type Feature = fn(&TestClass, &Test) -> bool;
type Measure = fn(&TestClass, &Test) -> Vec<u32>;
type FixtureMeasure = fn(&Fixture) -> u32;

pub(crate) const FEATURES: [Row<Feature>; 15] = [
    ("setUp", "set-up", |class, _| class.fixtures_of(Phase::SetUp).next().is_some()),
    ("tearDown", "teardown", |class, _| class.fixtures_of(Phase::TearDown).next().is_some()),
    ("inheritedFixture", "an inherited fixture", |class, _| class.fixtures.iter().any(|it| it.is_inherited)),
    ("helpers", "helpers", |_, test| !test.helpers.is_empty()),
    ("mocks", "mocks", |class, test| class.shared_mocks().chain(&test.mocks).next().is_some()),
    ("structuredInput", "structured input", |_, test| !test.inputs.is_empty()),
    ("severalSequences", "several sequences", |_, test| test.sequences.len() > 1),
    ("repeatsInOrder", "a sequence repeated in order", |_, test| test.repeats_in_order > 0),
    ("repeatsInAnyOrder", "a sequence repeated in any order", |_, test| test.repeats_in_any_order > 0),
    ("assertionsInHelpers", "assertions in helpers", |_, test| test.assertions_in_helpers > 0),
    ("assertionsInTearDown", "assertions in teardown", |class, _| class.asserts_in_tear_down()),
    ("chainedAssertions", "chained assertions", |_, test| !test.chains.is_empty()),
    ("groupedAssertions", "grouped assertions", |_, test| test.assertion_kinds.contains_key(&AssertionKind::Grouped)),
    ("noAssertion", "no assertion", |_, test| test.assertions == 0),
    ("disabled", "a mark that disables them", |_, test| test.is_disabled),
];

pub(crate) const MEASURES: [Row<Measure>; 18] = [
    ("ncloc", "lines of code", |_, test| vec![test.ncloc]),
    ("complexity", "cyclomatic complexity", |_, test| vec![test.complexity]),
    ("helpers", "helpers", |_, test| vec![test.helpers.len() as u32]),
    ("mocks", "mocks", |_, test| vec![test.mocks.len() as u32]),
    ("sharedMocks", "mocks from fields and set-up", |class, _| vec![class.shared_mocks().count() as u32]),
    ("objects", "objects", |_, test| vec![test.objects]),
    ("constructorCalls", "constructor calls", |_, test| vec![test.constructor_calls]),
    ("applicationCalls", "application calls", |_, test| vec![test.application_calls]),
    ("libraryCalls", "library calls", |_, test| vec![test.library_calls]),
    ("focalClasses", "focal classes", |_, test| vec![test.focal_classes.len() as u32]),
    ("focalMethods", "focal methods", |_, test| vec![test.focal_methods.len() as u32]),
    ("sequences", "call-assertion sequences", |_, test| vec![test.sequences.len() as u32]),
    ("callsInSequence", "calls in a sequence", |_, test| {
        test.sequences.iter().map(|it| it.calls.len() as u32).collect()
    }),
    ("assertionsInSequence", "assertions in a sequence", |_, test| {
        test.sequences.iter().map(|it| it.assertions).collect()
    }),
    ("assertions", "assertions", |_, test| vec![test.assertions]),
    ("checksInChain", "checks in a chain", |_, test| test.chains.clone()),
    ("densityByCalls", "assertions, % of calls", |_, test| vec![test.density_by_calls]),
    ("densityByLines", "assertions, % of lines", |_, test| vec![test.density_by_lines]),
];

pub(crate) const FIXTURE_MEASURES: [Row<FixtureMeasure>; 6] = [
    ("ncloc", "lines of code", |fixture| fixture.ncloc),
    ("complexity", "cyclomatic complexity", |fixture| fixture.complexity),
    ("objects", "objects", |fixture| fixture.objects),
    ("mocks", "mocks", |fixture| fixture.mocks.len() as u32),
    ("assertions", "assertions", |fixture| fixture.assertions),
    ("cleanUps", "clean-up calls", |fixture| fixture.clean_ups.len() as u32),
];

impl Summary {
    pub(crate) fn of(all: &[TestClass], is_generated: bool) -> Summary {
        let is_counted = |test: &Test| test.is_generated == is_generated;
        let classes: Vec<&TestClass> = all.iter().filter(|class| class.tests.iter().any(is_counted)).collect();
        let pairs = classes.iter().flat_map(|&class| class.tests.iter().map(move |test| (class, test)));
        let pairs: Vec<(&TestClass, &Test)> = pairs.filter(|(_, test)| is_counted(test)).collect();
        let tests = || pairs.iter().map(|&(_, test)| test);
        let kinds = tests().flat_map(|test| &test.assertion_kinds);
        let feature =
            |&(key, _, has): &Row<Feature>| (key, pairs.iter().filter(|(class, test)| has(class, test)).count());
        let measure = |&(key, _, read): &Row<Measure>| {
            Some((key, Percentiles::of(pairs.iter().flat_map(|(class, test)| read(class, test)))?))
        };
        Summary {
            classes: classes.len(),
            tests: pairs.len(),
            runners: tally(tests().map(|test| test.runner)),
            scopes: tally(tests().map(|test| test.scope)),
            features: FEATURES.iter().map(feature).collect(),
            inputs: tally(tests().flat_map(|test| test.inputs.iter().copied())),
            assertion_kinds: tally(kinds.flat_map(|(&kind, &count)| std::iter::repeat_n(kind, count as usize))),
            measures: MEASURES.iter().filter_map(measure).collect(),
            set_up: FixtureSummary::of(&classes, Phase::SetUp),
            tear_down: FixtureSummary::of(&classes, Phase::TearDown),
        }
    }
}

impl FixtureSummary {
    fn of(classes: &[&TestClass], phase: Phase) -> FixtureSummary {
        let uses = || classes.iter().flat_map(|class| class.fixtures_of(phase));
        let distinct: BTreeMap<_, &Fixture> =
            uses().map(|fixture| ((&fixture.place, &fixture.name), fixture)).collect();
        let inherited: BTreeSet<_> = uses().filter(|it| it.is_inherited).map(|it| (&it.place, &it.name)).collect();
        let fixtures = || distinct.values().copied();
        let measure = |&(key, _, read): &Row<FixtureMeasure>| Some((key, Percentiles::of(fixtures().map(read))?));
        FixtureSummary {
            methods: distinct.len(),
            inherited: inherited.len(),
            timing: tally(fixtures().map(|fixture| fixture.timing)),
            clean_ups: tally(fixtures().flat_map(|fixture| fixture.clean_ups.iter().copied())),
            measures: FIXTURE_MEASURES.iter().filter_map(measure).collect(),
        }
    }
}

impl Percentiles {
    fn of(values: impl Iterator<Item = u32>) -> Option<Percentiles> {
        let mut values: Vec<u32> = values.collect();
        values.sort_unstable();
        let at = |percent: usize| values.get((values.len() * percent).div_ceil(100).checked_sub(1)?).copied();
        Some(Percentiles { p25: at(25)?, p50: at(50)?, p75: at(75)?, p90: at(90)? })
    }
}

pub(crate) fn tally<T: Ord>(items: impl Iterator<Item = T>) -> BTreeMap<T, usize> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts
}
