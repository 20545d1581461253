//! The tables by which an exception that the code means to throw is told from an accident.

use crate::frameworks::has_word;

/// The simple names of what the JVM throws when code trips. A test expects one only if the code throws or documents it.
pub const RAISED_BY_THE_JVM: &[&str] = &[
    "NullPointerException",
    "ClassCastException",
    "ArrayIndexOutOfBoundsException",
    "StringIndexOutOfBoundsException",
    "NegativeArraySizeException",
    "ArrayStoreException",
    "ArithmeticException",
];
/// The exceptions that are too broad to say anything, whether a method declares one or a test expects it.
pub const CATCH_ALLS: &[&str] = &["RuntimeException", "Exception", "Throwable"];
/// The methods in `java.util` that throw on their caller's behalf, so that the exception counts as meant.
pub const PRECONDITIONS: &[&str] =
    &["checkIndex", "checkFromToIndex", "checkFromIndexSize", "requireNonNull", "orElseThrow"];
/// The names in a class's source that show it to throw `NullPointerException` on purpose.
pub const NULL_CHECKS: &[&str] = &["requireNonNull", "checkNotNull", "notNull", "NonNull"];

/// What a worker JVM saw of an exception that came from a `throw` statement, or after one of the [`PRECONDITIONS`]
/// had failed. For any other exception, all fields are empty.
pub struct ThrowFacts {
    pub by_statement: bool,
    /// The class at the top of its stack, if it came from no `throw` statement.
    pub thrower: String,
    /// The binary names of its class and superclasses, with spaces between them.
    pub classes: String,
    /// The class and superclasses of its cause, in the form of `classes`. It is empty if there is no cause.
    pub cause_classes: String,
}

impl ThrowFacts {
    /// Whether the code meant to throw the exception.
    pub fn is_deliberate(&self) -> bool {
        let is_a = |classes: &str, simple_name: &str| has_word(classes, &format!("java.lang.{simple_name}"));
        let wraps_an_error = ["VirtualMachineError", "LinkageError"].iter().any(|it| is_a(&self.cause_classes, it));
        // The code may have caught the precondition's exception, and then have had an accident of the same class.
        let may_be_an_accident =
            RAISED_BY_THE_JVM.iter().chain(&["IndexOutOfBoundsException"]).any(|it| is_a(&self.classes, it));
        let is_from_a_precondition =
            self.thrower == "java.util.Objects" || self.thrower.starts_with("jdk.internal.util.Preconditions");
        is_a(&self.classes, "Exception")
            && !wraps_an_error
            && (self.by_statement || is_from_a_precondition || !may_be_an_accident)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_deliberate(thrower: &str, classes: &str, cause_classes: &str) -> bool {
        let qualified = |names: &str| names.split_whitespace().map(|name| format!("java.lang.{name} ")).collect();
        let (classes, cause_classes) = (qualified(classes), qualified(cause_classes));
        ThrowFacts { by_statement: thrower.is_empty(), thrower: thrower.to_owned(), classes, cause_classes }
            .is_deliberate()
    }

    #[test]
    fn a_throw_statement_is_deliberate_unless_it_throws_or_wraps_an_error() {
        assert!(is_deliberate("", "NullPointerException Exception", "ArithmeticException Exception"));
        assert!(!is_deliberate("", "AssertionError Error", ""));
        assert!(!is_deliberate("", "RuntimeException Exception", "StackOverflowError VirtualMachineError"));
    }

    #[test]
    fn after_a_failed_precondition_an_accident_is_still_one() {
        assert!(is_deliberate("java.util.Objects", "NullPointerException Exception", ""));
        assert!(is_deliberate("java.util.Optional", "IllegalStateException Exception", ""));
        assert!(!is_deliberate("com.acme.Cart", "NullPointerException Exception", ""));
    }

    #[test]
    fn the_worker_watches_the_same_preconditions() {
        let weaver = include_str!("../../../jvm/fork/src/main/java/dev/mocklesstester/fork/weave/ThrowWeaver.java");
        let strings = crate::tokens::texts(weaver).into_iter().skip_while(|word| *word != "PRECONDITIONS");
        let listed =
            strings.take_while(|word| *word != ";").filter_map(|word| word.strip_prefix('"')?.strip_suffix('"'));

        assert_eq!(listed.collect::<Vec<_>>(), PRECONDITIONS);
    }
}
