//! Why a class got no tests, and what the user can do about it. The gate words its own reasons.

use std::collections::BTreeMap;

use mockless_model::ClassName;
use mockless_search::{Obstacles, Outcome};

use crate::generation::Skip;

fn skip(code: &'static str, reason: impl Into<String>, next_step: impl Into<String>) -> Skip {
    Skip { code, reason: reason.into(), next_step: next_step.into() }
}

pub fn not_java(file: &str) -> Skip {
    skip(
        "not-java",
        format!("it was compiled from {file}, which is not Java."),
        "Write its tests by hand; it still serves as a collaborator of Java classes.",
    )
}

pub fn no_code() -> Skip {
    skip("no-code", "it has no method with a body.", "Nothing to do: the classes that implement it get the tests.")
}

pub fn generated(class: &ClassName) -> Skip {
    skip("generated", "a tool wrote its source.", name_it(class))
}

pub fn ignored_source() -> Skip {
    skip(
        "ignored-source",
        "git ignores its source, which may hold secrets, and which another checkout may lack.",
        "To have it tested, commit the file.",
    )
}

pub fn bare(class: &ClassName) -> Skip {
    skip("bare-accessors", "it only stores and returns values.", name_it(class))
}

fn name_it(class: &ClassName) -> String {
    format!("To test it all the same, name it: {{option:classes={class}}}.")
}

/// `collaborator` has the fields, if the class itself does not.
pub fn injected_fields(collaborator: Option<&ClassName>, fields: &[String], has_spring_test: bool) -> Skip {
    let holder = collaborator.map_or("it".to_owned(), |class| format!("its collaborator {class}"));
    let dependency = if has_spring_test { "" } else { "add spring-test to the test dependencies and " };
    skip(
        "injected-fields",
        format!("{holder} has injected fields that a test cannot see: {}.", fields.join(", ")),
        format!(
            "Inject them through a constructor, or {dependency}pass {{option:injectFields=true}} to set them by reflection."
        ),
    )
}

pub fn out_of_time() -> Skip {
    skip(
        "out-of-time",
        "the run's time was up before its turn.",
        "Run again to go on from here, or allow more time with {option:maxMinutes=0}.",
    )
}

/// For a class whose turn was still going on at the deadline.
pub fn cut_off() -> Skip {
    Skip { reason: "the run's time was up during its turn.".to_owned(), ..out_of_time() }
}

/// For a class that has been searched. The next run takes it from there.
pub fn unchecked() -> Skip {
    Skip { reason: "the run's time was up before its tests had been checked.".to_owned(), ..out_of_time() }
}

/// `earlier` is why the run that finished the class wrote no tests, if it wrote none.
pub fn unchanged(earlier: Option<&Skip>) -> Skip {
    let reason = "it, what it reaches, its tests and the settings are as they were in an earlier run";
    match earlier {
        Some(it) => {
            skip("unchanged", format!("{reason}, which skipped it [{}]: {}", it.code, it.reason), &it.next_step)
        }
        None => skip("unchanged", format!("{reason}."), "Nothing to do; another {option:seed} searches it again."),
    }
}

pub fn already_covered() -> Skip {
    skip(
        "already-covered",
        "the existing tests cover all of it.",
        "Nothing to do; {option:ignoreExistingTests=true} writes tests all the same.",
    )
}

pub fn initializer_failed(problem: &str) -> Skip {
    skip(
        "init-failed",
        format!("its static initialiser failed: {problem}."),
        "Give the test JVM what it needs (a variable or property with a value that the build file states, a resource, a \
         dependency), or move that work out of the initialiser.",
    )
}

pub fn initializer_hangs(problem: &str) -> Skip {
    skip(
        "init-failed",
        format!("its static initialiser hangs: {problem}."),
        "Move the loop or the wait out of the initialiser. If it is only slow, allow more time with {option:secondsPerClass}.",
    )
}

pub fn not_instrumented(problem: &str) -> Skip {
    skip(
        "not-instrumented",
        format!("it could not be loaded with coverage probes: {problem}."),
        "If one of its methods is near the JVM's limit of 64 KB, split it; JaCoCo cannot measure it either.",
    )
}

pub fn worker_lost(problem: &str) -> Skip {
    skip(
        "worker-lost",
        format!("its code kept taking the worker JVM down: {problem}."),
        "See the worker's log. Keep tests away from the method with {option:neverCall=Class#method}, or raise {option:workerHeap}.",
    )
}

/// Our own code threw, in a worker or at the gate.
pub fn own_fault(problem: &str) -> Skip {
    skip(
        "internal-error",
        format!("MocklessTester itself failed while it worked on the class: {problem}."),
        "The class is not at fault. Report this with the logs folder and the versions of the JDK and the test framework.",
    )
}

/// For a worker that answered with an exception. Only a lack of heap or stack can be the class's doing.
pub fn worker_threw(first_line: &str) -> Skip {
    let is_exhausted = ["java.lang.OutOfMemoryError", "java.lang.StackOverflowError"];
    if is_exhausted.iter().any(|error| first_line.starts_with(error)) {
        worker_lost(first_line)
    } else {
        own_fault(first_line)
    }
}

/// For a search that ended with no test.
pub fn fruitless(class: &ClassName, outcome: &Outcome, allows_fakes: bool, has_baseline: bool) -> Skip {
    let Obstacles { blocked, static_state, unlinkable, runaway, reads } = &outcome.obstacles;
    let first = |obstacles: &BTreeMap<String, String>| {
        obstacles.first_key_value().map(|(method, what)| format!("{method}: {what}"))
    };
    let more_time =
        "Allow more time with {option:secondsPerClass}, or write one test that sets it up; later runs learn from it.";
    if outcome.wanted.is_clear() {
        return already_covered();
    }
    if outcome.was_short_of_time {
        return skip(
            "out-of-time",
            "its time was up before the search had got going.",
            "Allow more time with {option:secondsPerClass}, or run on a machine that is less busy.",
        );
    }
    if let Some((method, read)) = reads.first_key_value() {
        return skip(
            "unsteady-read",
            format!("what {method} does depends on {read}, so a test of it could fail on another day or machine."),
            "Let a caller pass in the value, a Clock or a Random, or test it by hand.",
        );
    }
    if has_baseline && outcome.reached.is_clear() {
        return skip(
            "nothing-new",
            "no test was found that adds to the existing ones.",
            "Nothing to do, unless the JaCoCo report shows lines that matter; then allow more time with {option:secondsPerClass}.",
        );
    }
    if !outcome.has_entries {
        return skip(
            "no-entry",
            "a test in its package cannot call anything that leads into it.",
            "Give it a method or constructor that is not private, or test the class that uses it.",
        );
    }
    if outcome.unmakeable.iter().any(|ty| ty.class_name() == Some(class)) {
        return skip(
            "no-instance",
            "a test cannot make one: it has no constructor, factory or constant that its package can see.",
            "Make a constructor package-private, or add a factory method.",
        );
    }
    if let Some(ty) = outcome.unmakeable.first() {
        let or_fake = if allows_fakes { "" } else { ", or remove {option:fakes=false} to allow a small fake" };
        return skip(
            "no-instance",
            format!("its constructor needs a {ty}, and nothing on the test classpath makes one."),
            format!("Add an implementation or a factory to the test sources{or_fake}."),
        );
    }
    if let Some(what) = first(blocked) {
        return skip(
            "blocked",
            format!("its methods have effects that generated code may not have ({what})."),
            "Put the effect behind an interface that a test can implement, or test it by hand.",
        );
    }
    if let Some(what) = first(static_state) {
        return skip(
            "static-state",
            format!("its methods change static state, which could break other tests ({what})."),
            "Keep that state in an instance, or test it by hand and restore it afterwards.",
        );
    }
    if let Some(what) = first(unlinkable) {
        return skip(
            "missing-class",
            format!("a class that it needs could not be loaded ({what})."),
            "Add the missing dependency to the test classpath, or mend that class's static initialiser.",
        );
    }
    if let Some(what) = first(runaway) {
        return skip(
            "runaway",
            format!("its methods do not come back ({what})."),
            "Test it by hand, with a time limit.",
        );
    }
    if outcome.reached.is_clear() {
        return skip(
            "no-instance",
            "every call that was tried failed before it got anywhere, and not with an exception that the class means to throw.",
            more_time,
        );
    }
    let code = if has_baseline { "nothing-new" } else { "nothing-to-assert" };
    skip(
        code,
        "what it does cannot be seen from a test, or changes from run to run.",
        "Return the result or expose it through a getter, and take clocks and random sources as parameters.",
    )
}

/// What kept parts of a class from being tested.
pub fn notes(obstacles: &Obstacles) -> Vec<String> {
    let reads =
        obstacles.reads.iter().map(|(method, read)| format!("Part of {method} has no test: it depends on {read}."));
    let kinds = [
        (&obstacles.blocked, "was blocked by the guard"),
        (&obstacles.static_state, "changes static state"),
        (&obstacles.unlinkable, "needs a class that could not be loaded"),
        (&obstacles.runaway, "had to be stopped"),
    ];
    kinds
        .into_iter()
        .flat_map(|(methods, verb)| {
            methods.iter().map(move |(method, what)| format!("A call of {method} {verb} ({what})."))
        })
        .chain(reads)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exception_of_the_workers_own_is_not_blamed_on_the_class() {
        assert_eq!(worker_threw("java.lang.NoSuchMethodError: org.testng.TestNG.addListener").code, "internal-error");
        assert_eq!(worker_threw("java.lang.OutOfMemoryError: Java heap space").code, "worker-lost");
    }
}
