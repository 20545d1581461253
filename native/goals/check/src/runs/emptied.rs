//! Runs each test with its method under test emptied, and watches what the real method does.

use mockless_jvm::check::CheckJvm;
use mockless_jvm::check::wire::{Ending, Run};
use mockless_model::{ClassName, Origin};
use mockless_project::EngineError;

use super::alone::NotJudged;
use super::bench::{Bench, Emptied, step_limit};
use crate::test::Subject;

pub fn run(bench: &Bench, jvm: &mut CheckJvm, class: &[usize]) -> Result<(), EngineError> {
    let mut is_first = true;
    for test in bench.judged(class).into_iter().filter(|&test| !bench.alone[test].is_slow()) {
        for subject in &bench.tests[test].reading.subjects {
            let fresh = std::mem::take(&mut is_first) && !bench.alone[test].is_in_container;
            let emptied = try_emptied(bench, jvm, test, subject, fresh)?;
            bench.note(test, |later| later.emptied.push(emptied));
        }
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
    let mut emptied =
        Emptied { method: subject.short_name(), passes: None, is_called: false, has_effect: false, is_void };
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
    let ran = jvm.run(&run, bench.timeout(&[test]))?;
    let passes = ran.is_ok_and(|ran| ran.outcomes[0].ending == Ending::Passed && !ran.over_budget);
    emptied.passes = Some(passes).filter(|_| watched.entered || bench.tests[test].reading.expects_exception);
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
