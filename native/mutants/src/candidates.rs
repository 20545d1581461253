//! Which test classes may reach a target, and in which order to try them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use mockless_index::ClassIndex;
use mockless_model::{ClassName, Nesting, Origin};
use mockless_project::Settings;

pub(super) struct TestOrder {
    /// The test classes that mention the target, or a class that does, and so on.
    pub linked: Vec<ClassName>,
    /// The other test classes, which could reach the target only by reflection.
    pub others: Vec<ClassName>,
}

/// Returns the test classes that the build runs. If those are not known, it goes by the names that Surefire looks for.
pub(super) fn test_classes(settings: &Settings, index: &ClassIndex) -> Vec<ClassName> {
    if settings.baseline.exec.is_none() {
        return Vec::new();
    }
    let run = settings.baseline.test_classes.as_ref().map(BTreeSet::from_iter);
    let is_test = |name: &ClassName| match &run {
        Some(run) => run.contains(&name.binary()),
        None => {
            let local = name.local();
            (local.starts_with("Test") || ["Test", "Tests", "TestCase"].iter().any(|end| local.ends_with(end)))
                && index.class(name).is_some_and(|it| it.nesting == Nesting::TopLevel && !it.flags.is_abstract())
        }
    };
    let mut classes: Vec<ClassName> = index.names(Origin::Test).into_iter().filter(is_test).collect();
    classes.sort();
    classes
}

/// Sorts the test classes by their distance from the target. A class's own tests come first, because they kill most of
/// its mutants, and the other tests then have fewer to run against.
pub(super) fn nearest_first(test_classes: &[ClassName], target_classes: &[ClassName], index: &ClassIndex) -> TestOrder {
    let mut distances: BTreeMap<ClassName, u32> = target_classes.iter().map(|class| (class.clone(), 0)).collect();
    let mut queue: VecDeque<(ClassName, u32)> = target_classes.iter().map(|class| (class.clone(), 0)).collect();
    while let Some((class, distance)) = queue.pop_front() {
        for user in index.users(&class) {
            if !distances.contains_key(&user) {
                distances.insert(user.clone(), distance + 1);
                queue.push_back((user, distance + 1));
            }
        }
    }
    let (mut linked, others): (Vec<_>, Vec<_>) =
        test_classes.iter().cloned().partition(|class| distances.contains_key(class));
    let is_namesake =
        |class: &ClassName| target_classes.first().is_some_and(|target| class.local().contains(target.local()));
    linked.sort_by_key(|class| (!is_namesake(class), distances[class]));
    TestOrder { linked, others }
}
