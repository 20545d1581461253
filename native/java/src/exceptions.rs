//! The tables by which an exception that the code means to throw is told from an accident.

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
