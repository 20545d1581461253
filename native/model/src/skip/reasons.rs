//! The reason and the next step that go with each skip code.

use super::{Skip, SkipCode};
use crate::{ClassName, Type};

/// Makes a constructor of [`Skip`] from each row: a code, the constructor's signature, the reason and the next step.
macro_rules! skips {
    ($($(#[$doc:meta])* $code:ident: $name:ident($($param:ident: $ty:ty),*) $reason:literal, $next_step:literal;)*) => {
        impl Skip {$(
            $(#[$doc])*
            pub fn $name($($param: $ty),*) -> Skip {
                skip(SkipCode::$code, format!($reason), format!($next_step))
            }
        )*}
    };
}

skips! {
    NotJava: not_java(file: &str)
        "it was compiled from {file}, which is not Java.",
        "Write its tests by hand; it still serves as a collaborator of Java classes.";

    NoCode: no_code()
        "it has no method with a body.",
        "Nothing to do: the classes that implement it get the tests.";

    Generated: generated(class: &ClassName)
        "a tool wrote its source.",
        "To test it all the same, name it: {{option:classes={class}}}.";

    IgnoredSource: ignored_source()
        "git ignores its source, which may hold secrets, and which another checkout may lack.",
        "To have it tested, commit the file.";

    BareAccessors: bare_accessors(class: &ClassName)
        "it only stores and returns values.",
        "To test it all the same, name it: {{option:classes={class}}}.";

    OutOfTime: out_of_time()
        "the run's time was up before its turn.",
        "Run again to go on from here, or allow more time with {{option:maxMinutes=0}}.";

    AlreadyCovered: already_covered()
        "the existing tests cover all of it.",
        "Nothing to do; {{option:ignoreExistingTests=true}} writes tests all the same.";

    BareAccessors: only_accessors_left(class: &ClassName)
        "the existing tests cover all of it but accessors, constants and generated methods.",
        "To test one all the same, name it: {{option:classes={class}#getName}}.";

    NothingToAssert: no_good_test()
        "the tests that were found would pass even if its methods did nothing, or use it as no caller would.",
        "Write one test that shows how it is used. The next run builds on that.";

    InitFailed: initializer_failed(problem: &str)
        "its static initialiser failed: {problem}.",
        "Give the test JVM what it needs (a variable or property with a value that the build file states, a \
         resource, a dependency), or move that work out of the initialiser.";

    InitFailed: set_up_failed(base: &str, problem: &str)
        "no test can run under the set-up of {base}: {problem}.",
        "Let that class undo in a tear-down method what it changes, and use no server and no file outside a \
         temporary folder. Or remove {{option:baseClass}}.";

    NoInstance: lacks_object(ty: &Type, next_step: String)
        "part of it needs a {ty}, and none could be made.",
        "{next_step}";

    InitFailed: initializer_hangs(problem: &str)
        "its static initialiser hangs: {problem}.",
        "Move the loop or the wait out of the initialiser. If it is only slow, allow more time with \
         {{option:secondsPerClass}}.";

    NotInstrumented: not_instrumented(problem: &str)
        "it could not be loaded with coverage probes: {problem}.",
        "If one of its methods is near the JVM's limit of 64 KB, split it; JaCoCo cannot measure it either.";

    WorkerLost: worker_lost(problem: &str)
        "its code kept taking the worker JVM down: {problem}.",
        "See the worker's log. Keep tests away from the method with {{option:neverCall=Class#method}}, or raise \
         {{option:workerHeap}}.";

    /// Our own code threw an exception in a forked JVM, during the search or the final check of the tests.
    InternalError: internal_error(problem: &str)
        "MocklessTester itself failed while it worked on the class: {problem}.",
        "The class is not at fault. Report this with the logs folder and the versions of the JDK and the test \
         framework.";

    OutOfTime: search_not_started()
        "its time was up before the search had got going.",
        "Allow more time with {{option:secondsPerClass}}, or run on a machine that is less busy.";

    OutOfTime: too_slow(seconds: u64)
        "its calls are so slow that the search was given up after {seconds} s.",
        "Allow more time with {{option:secondsPerClass}}, or keep tests away from the slow method with \
         {{option:neverCall=Class#method}}.";

    UnsteadyRead: unsteady_read(method: &str, read: &str)
        "what {method} does depends on {read}, so a test of it could fail on another day or machine.",
        "Let a caller pass in the value, a Clock or a Random, or test it by hand.";

    NothingNew: nothing_new()
        "no test was found that adds to the existing ones.",
        "Nothing to do, unless the JaCoCo report shows lines that matter; then allow more time with \
         {{option:secondsPerClass}}.";

    NoEntry: no_entry()
        "a test in its package cannot call anything that leads into it.",
        "Give it a method or constructor that is not private, or test the class that uses it.";

    NoInstance: no_constructor()
        "a test cannot make one: it has no constructor, factory or constant that its package can see.",
        "Make a constructor package-private, or add a factory method.";

    NoInstance: every_call_failed()
        "every call that was tried failed before it got anywhere, and not with an exception that the class means to \
         throw.",
        "Allow more time with {{option:secondsPerClass}}, or write one test that sets it up; later runs learn from \
         it.";

    Blocked: blocked(example: &str)
        "its methods have effects that generated code may not have ({example}).",
        "Put the effect behind an interface that a test can implement, or test it by hand.";

    StaticState: static_state(example: &str)
        "its methods change static state, which could break other tests ({example}).",
        "Keep that state in an instance, or give it a way back: a getter beside its setter, a reset method, or a \
         method that removes what was registered.";

    MissingClass: missing_class(example: &str)
        "a class that it needs could not be loaded ({example}).",
        "Add the missing dependency to the test classpath, or fix that class's static initialiser.";

    Runaway: runaway(example: &str)
        "its methods do not come back ({example}).",
        "Test it by hand, with a time limit.";

    BreaksContract: breaks_contract()
        "each new test would expect behaviour that breaks a contract.",
        "Fix the class or its Javadoc, and run again.";

    BreaksContract: crashes(method: &str)
        "{method} crashes on fair input, and no test may expect that.",
        "Fix the crash, for which the findings have a failing test, and run again.";

    /// `last_note` says why the last of the class's tests was dropped when they were compiled and rerun.
    NoStableTest: no_stable_test(last_note: &str)
        "none of its tests held up when it was compiled and run again. {last_note}",
        "If the class reads the clock, chance or static state, let a caller pass that in. The class's notes in the \
         report name each test that was dropped.";

    NotCompiled: not_compiled(problem: &str)
        "its test class did not compile: {problem}.",
        "Check that the test framework is on the test compile classpath. If it is, this is a fault in \
         MocklessTester: report it with the class's log from the logs folder.";

    BadTag: bad_tag(reason: String)
        "{reason}",
        "Or leave out {{option:tag}}.";

    ExistingFile: file_not_ours(reason: String)
        "{reason}",
        "To leave that file as it is, choose another {{option:testSuffix}}.";

    ExistingFile: file_unusable(reason: String)
        "{reason}",
        "Fix or delete that file, or choose another {{option:testSuffix}}.";

    Disabled: disabled(test_class: &ClassName, annotation: &str)
        "its test class {test_class} is marked {annotation}, so no new test would run.",
        "Remove that annotation from the class, or choose another {{option:testSuffix}}.";
}

impl Skip {
    /// Private fields must be injected. `collaborator` is the class that has them, unless that is the skipped class.
    pub fn injected_fields(collaborator: Option<&ClassName>, fields: &[String]) -> Skip {
        let holder = collaborator.map_or("it".to_owned(), |class| format!("its collaborator {class}"));
        skip(
            SkipCode::InjectedFields,
            format!("{holder} has injected fields that a test cannot see: {}.", fields.join(", ")),
            "Inject them through a constructor, or pass {option:injectFields=true} to set them by reflection."
                .to_owned(),
        )
    }

    /// The class was still being searched at the deadline.
    pub fn cut_off() -> Skip {
        Skip { reason: "the run's time was up during its turn.".to_owned(), ..Skip::out_of_time() }
    }

    /// The class was searched, but time ran out before its tests were checked. The next run goes on from there.
    pub fn unchecked() -> Skip {
        Skip { reason: "the run's time was up before its tests had been checked.".to_owned(), ..Skip::out_of_time() }
    }

    /// The class is as an earlier run left it. `earlier` is that run's own skip, if it wrote no tests.
    pub fn unchanged(earlier: Option<&Skip>) -> Skip {
        let reason = "it, what it reaches, its tests and the settings are as they were in an earlier run";
        let Some(earlier) = earlier else {
            let next_step = "Nothing to do; another {option:seed} searches it again.";
            return skip(SkipCode::Unchanged, format!("{reason}."), next_step);
        };
        let reason = format!("{reason}, which skipped it [{}]: {}", earlier.code, earlier.reason);
        skip(SkipCode::Unchanged, reason, &earlier.next_step)
    }

    /// A worker answered with an exception. The class is blamed only if the worker ran out of heap or stack.
    pub fn worker_threw(first_line: &str) -> Skip {
        let is_exhausted = ["java.lang.OutOfMemoryError", "java.lang.StackOverflowError"];
        if is_exhausted.iter().any(|error| first_line.starts_with(error)) {
            Skip::worker_lost(first_line)
        } else {
            Skip::internal_error(first_line)
        }
    }

    pub fn no_argument(ty: &Type, allows_fakes: bool) -> Skip {
        let or_fake = if allows_fakes { "" } else { ", or remove {option:fakes=false} to allow a small fake" };
        skip(
            SkipCode::NoInstance,
            format!("its constructor needs a {ty}, and nothing on the test classpath makes one."),
            format!("Add an implementation or a factory to the test sources{or_fake}."),
        )
    }

    pub fn nothing_to_assert(has_existing_tests: bool) -> Skip {
        skip(
            if has_existing_tests { SkipCode::NothingNew } else { SkipCode::NothingToAssert },
            "what it does cannot be seen from a test, or changes from run to run.",
            "Return the result or expose it through a getter, and take clocks and random sources as parameters.",
        )
    }

    /// A language model added no test. `why_stopped` says why its requests were given up, and then replaces the advice.
    pub fn model_gave_nothing(written: usize, passed: usize, why_stopped: Option<String>) -> Skip {
        let reason = match written {
            0 => "the model wrote no test for it.".to_owned(),
            _ => format!("of {written} tests that the model wrote, {passed} passed, and none added anything."),
        };
        let advice = "Read its notes in the report and the replies in the llm folder, or let the search go first with \
                      {option:engine=hybrid}.";
        skip(SkipCode::ModelGaveNothing, reason, why_stopped.as_deref().unwrap_or(advice))
    }

    /// No test that was found is new. `last_note` says why one was dropped when it was rerun, if any was.
    pub fn already_written(test_class: &ClassName, last_note: Option<&str>) -> Skip {
        let ending = last_note.map_or(".".to_owned(), |note| format!(", or did not hold up. {note}"));
        skip(
            SkipCode::NothingNew,
            format!("every test that was found is in {test_class} already, or was deleted from it{ending}"),
            "Raise {option:secondsPerClass} to search for longer.",
        )
    }
}

fn skip(code: SkipCode, reason: impl Into<String>, next_step: impl Into<String>) -> Skip {
    Skip { code, reason: reason.into(), next_step: next_step.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exception_of_the_workers_own_is_not_blamed_on_the_class() {
        assert_eq!(
            Skip::worker_threw("java.lang.NoSuchMethodError: org.testng.TestNG.addListener").code,
            SkipCode::InternalError
        );
        assert_eq!(Skip::worker_threw("java.lang.OutOfMemoryError: Java heap space").code, SkipCode::WorkerLost);
    }
}
