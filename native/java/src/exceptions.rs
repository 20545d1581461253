//! The tables by which an exception that the code means to throw is told from an accident.

use mockless_model::ClassName;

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
/// The simple names of the classes in libraries whose methods throw on their caller's behalf.
pub const PRECONDITION_CLASSES: &[&str] =
    &["Args", "Assert", "Asserts", "ObjectUtil", "Preconditions", "Validate", "Verify"];
/// The names in a class's source that show it to throw `NullPointerException` on purpose.
pub const NULL_CHECKS: &[&str] = &["requireNonNull", "checkNotNull", "notNull", "NonNull"];
/// The simple names of the exceptions that say that something is missing around the code: a table, a server, a class.
pub const SET_UP_FAILURES: &str = "SQLSyntaxErrorException SQLNonTransientConnectionException \
    SQLTransientConnectionException BadSqlGrammarException DataAccessResourceFailureException SQLGrammarException \
    JDBCConnectionException ConnectException UnknownHostException NoInitialContextException";
/// The classes of `java.lang` that show, as the cause of an exception, that it only wraps a crash.
const CRASHES: &str = "VirtualMachineError LinkageError NullPointerException ClassCastException \
    IndexOutOfBoundsException NegativeArraySizeException ArrayStoreException UnsupportedOperationException";

/// What a worker JVM saw of an exception that came from a `throw` statement, or after one of the [`PRECONDITIONS`]
/// had failed. For any other exception, all fields are empty.
#[derive(Default)]
pub struct ThrowFacts {
    pub by_statement: bool,
    /// The class at the top of its stack, if it came from no `throw` statement.
    pub thrower: String,
    /// The class that has the `throw` statement, or that called the precondition helper.
    pub author: String,
    /// Whether a call such as `requireNonNull` threw it.
    pub is_null_check: bool,
    /// Whether that call checked a field or another call's result, and not a parameter.
    pub is_of_state: bool,
    /// The binary names of its class and superclasses, with spaces between them.
    pub classes: String,
    /// The classes and superclasses of all its causes, in the form of `classes`.
    pub cause_classes: String,
}

/// Who meant an exception to be thrown.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Intent {
    /// The JVM or the JDK threw it.
    #[default]
    Unknown,
    /// A `throw` statement in this class threw it, or a precondition helper that the class called.
    Refusal(ClassName),
    /// This class found that a parameter was null.
    NullArgument(ClassName),
    /// It wraps a crash, or says that something was never set up.
    Accident,
}

impl ThrowFacts {
    pub fn intent(&self) -> Intent {
        let is_a = |classes: &str, simple_name: &str| has_word(classes, &format!("java.lang.{simple_name}"));
        // The code may have caught the precondition's exception, and then have had an accident of the same class.
        let may_be_an_accident =
            RAISED_BY_THE_JVM.iter().chain(&["IndexOutOfBoundsException"]).any(|it| is_a(&self.classes, it));
        let is_from_a_precondition =
            self.thrower == "java.util.Objects" || self.thrower.starts_with("jdk.internal.util.Preconditions");
        if self.author.is_empty() || (may_be_an_accident && !self.by_statement && !is_from_a_precondition) {
            return Intent::Unknown;
        }
        let is_a_failure = |cause: &str| {
            let (package, simple_name) = cause.rsplit_once('.').unwrap_or_default();
            has_word(SET_UP_FAILURES, simple_name) || (package == "java.lang" && has_word(CRASHES, simple_name))
        };
        if self.is_of_state || self.cause_classes.split_whitespace().any(is_a_failure) {
            return Intent::Accident;
        }
        let author = ClassName::new(&self.author);
        if self.is_null_check { Intent::NullArgument(author) } else { Intent::Refusal(author) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn facts(thrower: &str, classes: &str, cause_classes: &str) -> ThrowFacts {
        let qualified = |names: &str| names.split_whitespace().map(|name| format!("java.lang.{name} ")).collect();
        ThrowFacts {
            by_statement: thrower.is_empty(),
            thrower: thrower.to_owned(),
            author: "shop.Cart".to_owned(),
            classes: qualified(classes),
            cause_classes: qualified(cause_classes),
            ..ThrowFacts::default()
        }
    }

    fn refusal() -> Intent {
        Intent::Refusal(ClassName::new("shop/Cart"))
    }

    #[test]
    fn a_throw_statement_is_a_refusal_unless_it_wraps_a_crash() {
        assert_eq!(facts("", "IllegalStateException", "NumberFormatException").intent(), refusal());
        assert_eq!(facts("", "IllegalStateException", "Exception NullPointerException").intent(), Intent::Accident);
        assert_eq!(facts("", "RuntimeException", "StackOverflowError VirtualMachineError").intent(), Intent::Accident);
    }

    #[test]
    fn after_a_failed_precondition_an_accident_is_still_one() {
        assert_eq!(facts("java.util.Objects", "IndexOutOfBoundsException", "").intent(), refusal());
        assert_eq!(facts("java.util.Optional", "IllegalStateException", "").intent(), refusal());
        assert_eq!(facts("com.acme.Cart", "NullPointerException", "").intent(), Intent::Unknown);
    }

    #[test]
    fn a_null_check_of_state_is_a_failure_of_the_set_up() {
        let check = || ThrowFacts { is_null_check: true, ..facts("java.util.Objects", "NullPointerException", "") };

        assert_eq!(check().intent(), Intent::NullArgument(ClassName::new("shop/Cart")));
        assert_eq!(ThrowFacts { is_of_state: true, ..check() }.intent(), Intent::Accident);
    }

    #[test]
    fn the_worker_watches_the_same_preconditions() {
        let weaver = include_str!("../../../jvm/fork/src/main/java/dev/mocklesstester/fork/weave/ThrowWeaver.java");
        let probe = include_str!("../../../jvm/fork/src/main/java/dev/mocklesstester/fork/probe/Throws.java");
        let listed = |source: &'static str, constant: &str| -> Vec<&str> {
            let words = crate::tokens::texts(source).into_iter().skip_while(|word| *word != constant);
            words.take_while(|word| *word != ";").filter_map(|word| word.strip_prefix('"')?.strip_suffix('"')).collect()
        };

        assert_eq!(listed(weaver, "PRECONDITIONS"), PRECONDITIONS);
        assert_eq!(listed(probe, "HELPERS"), PRECONDITION_CLASSES);
    }
}
