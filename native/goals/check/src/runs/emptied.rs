//! Runs each test with its method under test emptied, and watches what the real method does. Runs it with its
//! assertions failing, too.

use mockless_jvm::check::CheckJvm;
use mockless_jvm::check::wire::{Ending, Ran, Run};
use mockless_model::{ClassName, Origin};
use mockless_project::EngineError;

use super::alone::NotJudged;
use super::bench::{Bench, Emptied, step_limit};
use crate::problem::Code;
use crate::test::Subject;

pub fn run(bench: &Bench, jvm: &mut CheckJvm, class: &[usize]) -> Result<(), EngineError> {
    let mut is_first = true;
    for test in bench.judged(class).into_iter().filter(|&test| !bench.alone[test].is_slow()) {
        for subject in &bench.tests[test].reading.subjects {
            let fresh = std::mem::take(&mut is_first) && !bench.alone[test].is_in_container;
            let emptied = try_emptied(bench, jvm, test, subject, fresh)?;
            bench.note(test, |later| later.emptied.push(emptied));
        }
        try_failing(bench, jvm, test)?;
    }
    Ok(())
}

fn try_failing(bench: &Bench, jvm: &mut CheckJvm, test: usize) -> Result<(), EngineError> {
    let reading = &bench.tests[test].reading;
    if !reading.may_lose_failures || reading.problems.iter().any(|it| it.code == Code::SwallowedFailure) {
        return Ok(());
    }
    let ran =
        jvm.run(&Run { direct: true, fails_assertions: true, ..bench.repeat_of(test) }, bench.timeout(&[test]))?;
    if ran.is_ok_and(|ran| ran.asserted && ran.outcomes[0].ending == Ending::Passed) {
        let message = "It passes even when its assertions fail.";
        bench.blame(test, bench.tests[test].problem(Code::SwallowedFailure, message));
    }
    Ok(())
}

fn try_emptied(
    bench: &Bench,
    jvm: &mut CheckJvm,
    test: usize,
    subject: &Subject,
    fresh: bool,
) -> Result<Emptied, EngineError> {
    let methods = bodies(bench, test, subject);
    let is_void = methods.iter().all(|method| method.ends_with(")V"));
    let mut emptied = Emptied {
        method: subject.short_name(),
        passes: None,
        is_called: false,
        has_effect: false,
        is_void,
        returns_empty: false,
        skips_assertions: false,
    };
    if methods.is_empty() {
        return Ok(emptied);
    }
    // This run also initialises the classes, which would fail with a method emptied.
    let mut plain = Run { fresh, direct: true, watched: &methods, ..bench.repeat_of(test) };
    let mut watched = bench.run(jvm, &[test], &plain)?.filter(|ran| ran.outcomes[0].ending == Ending::Passed);
    let needs_fresh_classes = watched.is_none() && !bench.alone[test].is_in_container;
    if needs_fresh_classes {
        plain = Run { fresh: true, direct: false, ..plain };
        watched = bench.run(jvm, &[test], &plain)?.filter(|ran| ran.outcomes[0].ending == Ending::Passed);
    }
    let Some(watched) = watched else {
        let reason = format!("It cannot be repeated, so it was not run with {} emptied.", emptied.method);
        bench.note(test, |later| _ = later.not_judged.get_or_insert(NotJudged::because(reason)));
        return Ok(emptied);
    };
    (emptied.is_called, emptied.has_effect) = (watched.entered, watched.had_effect);
    let run = Run { fresh: needs_fresh_classes, emptied: &methods, steps: step_limit(watched.steps), ..plain };
    // A test that hangs without the method has noticed that, too.
    let mut pass = |run: &Run| -> Result<Option<Ran>, EngineError> {
        let ran = jvm.run(run, bench.timeout(&[test]))?.ok();
        Ok(ran.filter(|ran| ran.outcomes[0].ending == Ending::Passed && !ran.over_budget))
    };
    let mut passed = pass(&run)?;
    let is_conditional = bench.tests[test].reading.asserts_conditionally;
    // A look at a stream or an iterator would use it up, so the test's name has to tell whether it is empty.
    let is_lazy = methods.iter().all(|method| method.ends_with("Stream;") || method.ends_with("/Iterator;"));
    let gave_content = watched.gave_content || (is_lazy && !bench.tests[test].reading.is_about_no_elements);
    if passed.is_none() && (gave_content || (is_conditional && !is_void)) {
        passed = pass(&Run { returns_empty: true, ..run })?.filter(|ran| gave_content || !ran.asserted);
        emptied.returns_empty = passed.is_some();
    }
    emptied.skips_assertions = watched.asserted && passed.as_ref().is_some_and(|ran| !ran.asserted);
    emptied.passes = Some(passed.is_some()).filter(|_| watched.entered || bench.tests[test].reading.expects_exception);
    Ok(emptied)
}

/// The methods that a call of the subject may run in this test, each as `a/B#c()V`.
fn bodies(bench: &Bench, test: usize, subject: &Subject) -> Vec<String> {
    let index = &bench.module.index;
    let covered = bench.alone[test].ran.iter().flat_map(|ran| ran.probes.keys()).map(|name| ClassName::new(name));
    let mut classes: Vec<ClassName> = covered.filter(|class| index.is_subclass(class, &subject.class)).collect();
    classes.push(subject.class.clone());
    classes.extend(classes.clone().iter().flat_map(|class| index.supertypes(class)));
    classes.sort();
    classes.dedup();
    let mut bodies = Vec::new();
    for class in classes.iter().filter_map(|class| index.class(class)).filter(|class| class.origin == Origin::Project) {
        for method in class.methods.iter().filter(|it| *it.name == subject.name && !it.flags.is_abstract()) {
            if subject.arguments.is_none_or(|count| count == method.params.len()) || method.flags.is_varargs() {
                bodies.push(format!("{}#{}{}", class.name.as_str(), method.name, method.descriptor));
            }
        }
    }
    bodies
}
