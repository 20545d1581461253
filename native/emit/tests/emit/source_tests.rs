//! Tests that came as source, each in a file of its own.

use std::sync::LazyLock;

use mockless_emit::{Rendered, Suite, render};
use mockless_java::Record;
use mockless_model::Test;

use crate::support::{Junit, Project, source_test};

static PROJECT: LazyLock<Project> = LazyLock::new(|| {
    let sources = ["package p; public class Door { public enum State { SHUT } }", "package q; public class List {}"];
    Project::new(Junit::Jupiter, 11, "p.Door", &sources)
});

fn written(imports: &str, name: &str, body: &str, helpers: &str) -> Test {
    let source = format!(
        "package p; import static org.junit.jupiter.api.Assertions.*; import org.junit.jupiter.api.Test; {imports}
         class DoorMocklessTest {{ @Test void {name}() {{ {body} }} {helpers} }}"
    );
    source_test(name, &source)
}

fn rendered(written: &[Test], existing: Option<(&str, &Record)>) -> Rendered {
    let suite = Suite { tests: written.to_vec(), ..PROJECT.suite(&[]) };
    render(&PROJECT.fixture.index, &PROJECT.style, &suite, existing).unwrap()
}

#[test]
fn clashing_imports_helpers_and_names_keep_their_meaning_in_one_file() {
    let (one, two) = ("private static int size() { return 1; }", "private static int size() { return 2; }");
    let state = "import q.List; import p.Door.State; import static p.Door.State.SHUT;";
    let tests = [
        written("import java.util.*;", "opens", "assertEquals(size(), List.of(\"é\").size());", one),
        written(state, "opens", "List list = new List(); State state = SHUT; assertNotSame(list, state);", ""),
        written("", "counts", "assertEquals(2, size());", two),
        written("", "shares", "assertEquals(1, size());", one),
    ];
    let source = rendered(&tests, None).source;
    assert_eq!(PROJECT.run(&source), 4, "{source}");
    for part in
        ["q.List list = new q.List(); State state = SHUT;", "opensInSecondCase()", "(2, otherSize())", "\\u00e9"]
    {
        assert!(source.contains(part), "no {part} in\n{source}");
    }
    assert_eq!(source.matches("int size()").count(), 1, "{source}");
    assert!(!source.contains(".*;"), "{source}");
}

#[test]
fn a_second_run_adds_neither_a_test_that_is_there_nor_one_that_was_deleted() {
    let tests = [written("", "opens", "assertTrue(true);", ""), written("", "shuts", "assertFalse(false);", "")];
    let Rendered { source: first, record, .. } = rendered(&tests, None);
    assert_eq!(rendered(&tests, Some((&first, &record))).source, first);

    let edited: String = first.split_inclusive('\n').filter(|line| !line.contains("void shuts")).collect();
    let again = written("import java.util.List;", "shuts", "assertNotNull(List.of());", "");
    assert_eq!(rendered(&[again], Some((&edited, &record))).source, edited);
}

#[test]
fn a_set_up_that_the_class_runs_already_is_not_added_again() {
    let with_set_up = |name: &str, method: &str, more: &str| {
        let fixture = format!("int opened; @BeforeEach void {method}() {{ opened++; {more} }}");
        written(
            "import org.junit.jupiter.api.BeforeEach;",
            name,
            &format!("assertEquals(1, opened, \"{name}\");"),
            &fixture,
        )
    };

    let source =
        rendered(&[with_set_up("opens", "setUp", "new Door();"), with_set_up("shuts", "open", "")], None).source;

    assert_eq!(PROJECT.run(&source), 2, "{source}");
    assert_eq!(source.matches("opened++").count(), 1, "{source}");
    assert!(source.find("int opened") < source.find("void opens"), "{source}");
}

#[test]
fn a_helper_is_shared_though_one_that_it_calls_had_to_be_renamed() {
    let helpers = "static int twice() { return 2 * size(); } static int size() { return 2; }";
    let tests = [
        written("", "opens", "assertEquals(1, size());", "static int size() { return 1; }"),
        written("", "doubles", "assertEquals(4, twice());", helpers),
        written("", "adds", "assertEquals(5, twice() + 1);", helpers),
    ];

    let source = rendered(&tests, None).source;

    assert_eq!(PROJECT.run(&source), 3, "{source}");
    assert_eq!(source.matches("static int").count(), 3, "{source}");
}

#[test]
fn a_helper_is_shared_whether_it_imports_a_constant_or_qualifies_it() {
    let helper = |charset: &str| format!("static int size(String text) {{ return text.getBytes({charset}).length; }}");
    let class = "java.nio.charset.StandardCharsets";
    let tests = [
        written(&format!("import static {class}.UTF_8;"), "opens", "assertEquals(1, size(\"a\"));", &helper("UTF_8")),
        written(
            &format!("import {class};"),
            "shuts",
            "assertEquals(2, size(\"ab\"));",
            &helper("StandardCharsets.UTF_8"),
        ),
    ];

    let source = rendered(&tests, None).source;

    assert_eq!(PROJECT.run(&source), 2, "{source}");
    assert_eq!(source.matches("static int").count(), 1, "{source}");
}
