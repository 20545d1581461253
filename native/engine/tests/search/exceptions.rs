//! Which exceptions the tests expect, and how much of their messages.

use std::sync::LazyLock;

use mockless_index::fixtures::Fixture;

use crate::generated::{Generated, junit_jars};
use crate::support::Project;

const LIBRARY: [&str; 3] = [
    "package lib; public class Validate {
        public static void isTrue(boolean holds, String text) { if (!holds) throw new IllegalArgumentException(text); } }",
    "package lib; public class TooLongException extends IllegalStateException {
        public TooLongException(String text) { super(text); } }",
    r#"package lib; public class Codes { public static int parse(String code) {
        if (code.length() > 3) throw new TooLongException("Unexpected token in line one");
        return code.length(); } }"#,
];

const SHOP: [(&str, &str); 5] = [
    (
        "Own",
        r#"public static int pack(int count) { lib.Validate.isTrue(count > 0, "Nothing to pack"); return count * 2; }
        public static int scan(String code) {
            try { return lib.Codes.parse(code); }
            catch (lib.TooLongException e) { throw new IllegalArgumentException("Not a bar code: " + e.getMessage(), e); }
        }"#,
    ),
    (
        "Passing",
        "public static int scan(String code) throws IllegalStateException {
            if (code.length() > 3)
                return lib.Codes.parse(code);
            return 1; }",
    ),
    (
        "Documented",
        "/** @throws IllegalStateException if the code is too long */
        public static int scan(String code) {
            if (code.length() > 3)
                return lib.Codes.parse(code);
            return 1; }",
    ),
    (
        "Wrapping",
        r#"public static int scan(String code) {
            try { return code.length(); } catch (Exception e) { throw new IllegalStateException("Cannot scan", e); } }"#,
    ),
    (
        "HalfBuilt",
        r#"private String owner;
        public void own(String name) { owner = name; }
        public String greet(String word) { return word + java.util.Objects.requireNonNull(owner, "owner"); }"#,
    ),
];

static GENERATED: LazyLock<Generated> = LazyLock::new(|| {
    let library = Fixture::compile(&LIBRARY);
    let mut builder = Project::builder().jars(junit_jars()).jars([library.class_dir.clone()]);
    for (name, members) in SHOP {
        builder =
            builder.main(&format!("shop/{name}.java"), &format!("package shop; public class {name} {{\n{members}\n}}"));
    }
    Generated::from(&builder.build())
});

#[test]
fn of_the_projects_own_exception_its_own_words_are_asserted() {
    let source = GENERATED.source("Own");

    assert!(source.contains(r#"assertEquals("Nothing to pack", thrown.getMessage())"#), "{source}");
    assert!(source.contains(r#"assertTrue(thrown.getMessage().startsWith("Not a bar code"))"#), "{source}");
}

#[test]
fn a_librarys_exception_is_expected_only_as_the_javadoc_names_it() {
    let source = GENERATED.source("Documented");

    assert!(source.contains("assertThrows(IllegalStateException.class") && !source.contains("getMessage"), "{source}");
    assert!(!GENERATED.source("Passing").contains("assertThrows"));
}

#[test]
fn a_wrapped_crash_and_a_failure_of_the_set_up_are_not_expected() {
    for source in ["Wrapping", "HalfBuilt"].map(|class| GENERATED.source(class)) {
        assert!(!source.contains("assertThrows"), "{source}");
    }
}
