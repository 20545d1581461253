//! Which tests are written: each method's ordinary case, and nothing needless.

use std::sync::LazyLock;

use crate::generated::{Generated, junit_jars};
use crate::support::Project;

const MIXER: &str = r#"package studio;
public class Mixer {
    private String label = "main";
    private int volume = 5;
    private boolean muted;

    public String getLabel() { return label; }
    public void setLabel(String label) { this.label = label; }
    public int channels() { return 2; }
    public void mute() { muted = true; volume = 0; }
    public int getVolume() { return volume; }
    public int clamp(int level) { return level > 10 ? 10 : level; }
    public int boost(int count) {
        if (count <= 0) return 0;
        return 3 * count;
    }
    public int amplified(int factor) {
        if (factor < 0) throw new IllegalArgumentException("A factor cannot be negative");
        return volume * factor;
    }
}"#;

const TONE: &str = r#"package studio;
public final class Tone implements Cloneable {
    private final int hertz;
    public Tone(int hertz) { this.hertz = hertz; }
    @Override public boolean equals(Object other) { return other instanceof Tone && ((Tone) other).hertz == hertz; }
    @Override public int hashCode() { return 31 * hertz; }
}"#;

const TAPE: &str = r#"package studio;
public final class Tape implements java.io.Closeable {
    private int rewinds;
    @Override public void close() { rewinds = 1 + 0 * rewinds; }
    public int getRewinds() { return rewinds; }
}"#;

const LABEL: &str = "package studio; public class Label {
    private final String text; public Label(String text) { this.text = text; } public String getText() { return text; } }";

const RANGE: &str = r#"package studio;
public final class Range {
    private final int start, end;
    public Range(int start, int end) { this.start = start; this.end = end; }
    public boolean contains(int level) { return start <= level && level <= end; }
    public boolean overlaps(Range other) { return start <= other.end && end >= other.start; }
}"#;

const NOTE: &str = r#"package studio;
public final class Note {
    private int pitch;
    public Note() {}
    public Note(int pitch) { this.pitch = pitch; }
    @Override public boolean equals(Object other) { return other instanceof Note && ((Note) other).pitch == pitch; }
    @Override public int hashCode() { return pitch; }
}"#;

const TUNE: &str = r#"package studio;
public final class Tune {
    private final java.util.List<Note> notes = new java.util.ArrayList<>();
    public Tune(Note first) { notes.add(first); }
    public void add(Note note) { notes.add(note); }
    public java.util.List<Note> getNotes() { return notes; }
}"#;

fn project() -> Project {
    let sources = [
        ("Mixer", MIXER),
        ("Tone", TONE),
        ("Tape", TAPE),
        ("Label", LABEL),
        ("Range", RANGE),
        ("Note", NOTE),
        ("Tune", TUNE),
    ];
    let builder = Project::builder().jars(junit_jars());
    sources.iter().fold(builder, |builder, (name, source)| builder.main(&format!("studio/{name}.java"), source)).build()
}

static GENERATED: LazyLock<Generated> = LazyLock::new(|| Generated::from(&project()));

/// The source of each test method that has this call, in the order of the file.
fn tests_with(class: &str, call: &str) -> Vec<String> {
    let source = GENERATED.source(class);
    let tests = source.split("Test\n").skip(1).filter_map(|rest| rest.split("\n    }").next());
    tests.filter(|test| test.contains(call)).map(str::to_owned).collect()
}

#[test]
fn accessors_and_constants_get_no_tests() {
    let source = GENERATED.source("Mixer");

    assert!(source.contains(".mute()") && source.contains(".getVolume()"), "{source}");
    assert!(!source.contains("Label(") && !source.contains("channels()"), "{source}");
    assert_eq!(GENERATED.classes["Label"]["skipped"]["code"], "bare-accessors");
}

#[test]
fn an_accessor_that_the_user_names_is_tested() {
    let mut project = project();
    project.request.options.classes = vec!["Mixer#getLabel".to_owned(), "Label".to_owned()];

    let generated = Generated::from(&project);

    assert!(generated.source("Mixer").contains(".getLabel())"), "{}", generated.source("Mixer"));
    assert!(generated.source("Label").contains(".getText())"), "{}", generated.source("Label"));
}

#[test]
fn a_call_that_makes_no_difference_is_left_out() {
    let tests = tests_with("Mixer", ".clamp(");

    assert!(!tests.is_empty() && tests.iter().all(|test| !test.contains("mute()")), "{tests:#?}");
}

#[test]
fn the_ordinary_case_comes_first_and_the_refusal_last() {
    let tests = tests_with("Mixer", ".amplified(");

    assert!(!tests[0].contains("assertEquals(0,") && !tests[0].contains("assertThrows"), "{tests:#?}");
    assert!(tests[tests.len() - 1].contains("assertThrows"), "{tests:#?}");
}

#[test]
fn a_guard_that_gives_zero_is_tested_with_a_value_that_would_give_something_else() {
    let tests = tests_with("Mixer", ".boost(");

    assert!(tests.iter().any(|test| test.contains("-1") || test.contains("(-")), "{tests:#?}");
}

#[test]
fn a_contract_gets_a_test_only_where_no_plain_test_says_the_same() {
    let (tone, tape) = (GENERATED.source("Tone"), GENERATED.source("Tape"));

    assert!(tone.contains(".hashCode()") && !tone.contains("ByContract"), "{tone}");
    assert!(tape.contains("assertTrue(closeCanBeRepeated("), "{tape}");
}

#[test]
fn a_range_starts_before_it_ends_and_a_name_says_on_which_side_a_value_lies() {
    let source = GENERATED.source("Range");
    let arguments = source.split("new Range(").skip(1).filter_map(|rest| rest.split_once(')')?.0.split_once(", "));
    let ends: Vec<(i32, i32)> = arguments.filter_map(|(start, end)| start.parse().ok().zip(end.parse().ok())).collect();

    assert!(ends.len() > 3 && ends.iter().all(|(start, end)| start <= end), "{source}");
    assert!(source.contains("containsReturnsTrueForLevelInsideRange"), "{source}");
}

#[test]
fn objects_that_are_stored_have_content_and_differ() {
    let tests = tests_with("Tune", ".add(");

    assert!(!GENERATED.source("Tune").contains("new Note()"), "{}", GENERATED.source("Tune"));
    assert!(tests[0].matches("new Note(").count() >= 2, "{tests:#?}");
}
