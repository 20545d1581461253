//! Crashes on fair input are findings, and those on unfair input are not.

use std::sync::LazyLock;

use mockless_engine::request::Goal;
use mockless_project::Shard;
use serde_json::Value;

use crate::generated::{Generated, project};
use crate::support::Project;
use crate::{check, ids, read};

/// Each class is its name and its members.
type Classes<'a> = &'a [(&'a str, &'a str)];

const FAULTY: Classes = &[
    ("Guests", "private List<String> names; public int add(String name) { names.add(name); return names.size(); }"),
    (
        "Scores",
        "public int last(int[] scores) { return scores.length == 0 ? -1 : scores[scores.length]; }
        public int mean(int[] scores) {
            int sum = 0;
            for (int score : scores) sum += score;
            return sum / scores.length;
        }",
    ),
    ("Shelf", "public int getWidth() { return getWidth(); } public int wider(int by) { return by + 1; }"),
    (
        "Hex",
        "public int digits(int value) {
            int digits = 0;
            while (value != 0) {
                value = shifted(value);
                digits++;
            }
            return digits;
        }
        private int shifted(int value) { return value >> 4; }",
    ),
    (
        "Quiet",
        r#"private List<String> names;
        public String count() { try { return "n=" + names.size(); } catch (Exception e) { return "error: " + e.getMessage(); } }
        public int size() {
            try { return names.size(); } catch (Exception e) { throw new IllegalStateException("no size: " + e); }
        }
        public int letters() {
            try { return names.get(0).length(); } catch (Exception e) { throw new IllegalStateException("none", e); }
        }
        public int twice(int value) { return value * 2; }"#,
    ),
];

static GENERATED: LazyLock<(Generated, Project)> = LazyLock::new(|| {
    let project = of(FAULTY);
    (Generated::from(&project), project)
});

#[test]
fn generate_reports_each_crash_at_its_line() {
    let report = read(&GENERATED.1, "findings/findings.json");

    let expected = [
        "Guests#add:2 Crash.null",
        "Hex#digits:4 Crash.endlessLoop",
        "Quiet#letters:8 Crash.null",
        "Quiet#size:5 Crash.null",
        "Scores#last:2 Crash.index",
        "Scores#mean:6 Crash.arithmetic",
        "Shelf#getWidth:2 Crash.stackOverflow",
    ];
    assert_eq!(places(&report), expected, "{:?}", Vec::from_iter(GENERATED.0.notes("Hex")));
    let sarif = read(&GENERATED.1, "findings/findings.sarif");
    assert_eq!(sarif["runs"][0]["results"].as_array().unwrap().len(), expected.len());
}

#[test]
fn the_test_of_a_loop_has_a_time_limit() {
    let test = GENERATED.0.classes["Hex"]["findings"][0]["testSource"].as_str().unwrap();

    assert!(test.contains("assertTimeoutPreemptively(Duration.ofSeconds(3)") && test.contains(".digits(-"), "{test}");
}

#[test]
fn a_method_that_crashes_on_odd_input_keeps_its_ordinary_tests() {
    for (class, call) in [("Scores", ".mean("), ("Hex", ".digits("), ("Shelf", ".wider(")] {
        let source = GENERATED.0.source(class);
        assert!(source.contains(call) && !source.contains("assertThrows"), "{source}");
    }
}

#[test]
fn a_text_or_an_exception_that_quotes_a_crash_is_not_expected() {
    let source = GENERATED.0.source("Quiet");

    assert!(source.contains(".twice(") && !source.contains(".count()") && !source.contains("assertThrows"), "{source}");
}

#[test]
fn a_stored_crash_is_reported_again_and_can_be_suppressed_by_its_method() {
    let project = of(&FAULTY[..1]);
    let first = Generated::from(&project);
    std::fs::write(project.dir().join("mockless-suppressions.txt"), "crashing.Guests#add(String)\n").unwrap();

    let second = Generated::from(&project);

    let [first, second] = [&first, &second].map(|run| &run.classes["Guests"]);
    assert_eq!(second["stats"]["reused"], true);
    assert_eq!(first["findings"][0]["id"], second["findings"][0]["id"]);
    assert_eq!([&first["findings"][0]["suppressed"], &second["findings"][0]["suppressed"]], [false, true]);
}

#[test]
fn a_crash_that_a_shard_found_is_reported_by_aggregate() {
    let folder = tempfile::tempdir().unwrap();
    let [mut shard, mut joined] = [(); 2].map(|()| of(&FAULTY[..1]));
    shard.request.options.shard = Some(Shard { number: 1, count: 1 });
    joined.request.goal = Goal::Aggregate;

    for project in [&mut shard, &mut joined] {
        project.request.options.shard_dir = Some(folder.path().to_owned());
        Generated::from(project);
    }

    let report = read(&joined, "findings/findings.json");
    assert_eq!(places(&report), ["Guests#add:2 Crash.null"]);
    assert!(joined.request.work_dir.join(report["findings"][0]["test"].as_str().unwrap()).is_file());
}

#[test]
fn contracts_finds_crashes_in_a_class_that_has_no_clause() {
    let members = r#"private final List<Object> parts = new ArrayList<>(List.of("head", "tail", "foot"));
        public void prune() { for (Object part : parts) parts.remove(part); }
        public int weigh() { return (Integer) parts.get(0); }
        public static String value(String setting) {
            return setting.startsWith("key") ? setting.split("=")[1] : "";
        }
        public static List<String> pad(boolean wide) {
            List<String> all = new ArrayList<>();
            while (wide) all.add("-".repeat(64));
            return all;
        }"#;

    let report = check(&mut of(&[("Parts", members)]));

    let expected = [
        "Parts#pad:10 Crash.endlessLoop",
        "Parts#prune:3 Crash.concurrentModification",
        "Parts#value:6 Crash.index",
        "Parts#weigh:4 Crash.cast",
    ];
    assert_eq!(places(&report), expected, "{report:#}");
    let test = report["findings"][2]["testSource"].as_str().unwrap();
    assert!(test.contains("void valueDoesNotCrash()") && test.contains(r#"Parts.value("key"#), "{test}");
}

#[test]
fn what_the_caller_got_wrong_is_no_finding() {
    let classes: Classes = &[
        (
            "Given",
            r#"public static int length(String text) { return text.length(); }
            public static int at(int[] values, int which) { return values[which]; }
            public static int word(byte[] bytes) { return bytes[0] << 8 | bytes[1]; }
            public static int share(int total, int people) { return total / people; }
            public static int unbox(Object value) { return (Integer) value; }
            public static int add(int one, int other) { return Math.addExact(one, other); }
            static int hidden(String text) { return text.charAt(40); }"#,
        ),
        (
            "Told",
            r#"/** @throws IndexOutOfBoundsException if the text is empty */
            public static char first(String text) { return text.charAt(0); }
            public static char second(String text) throws StringIndexOutOfBoundsException { return text.charAt(1); }
            /** @param code the code, which must have three letters */
            public static char third(String code) { return code.charAt(2); }
            public static char fourth(String code) {
                try { return code.charAt(3); } catch (RuntimeException e) { throw new IllegalArgumentException("short", e); }
            }"#,
        ),
        (
            "Lengthy",
            "public static long sum(long n) { long sum = 0; for (long i = 0; i < n; i++) sum += i; return sum; }
            public static long subsets(int n) { long all = 0; for (long i = 0; n > 0 && i < 1L << n; i++) all++; return all; }
            public static int depth(int n) { return n <= 0 ? 0 : 1 + depth(n - 1); }",
        ),
        (
            "Bean",
            "private String name; private int pages;
            public void setName(String name) { this.name = name; }
            public void setPages(int pages) { this.pages = pages; }
            public int perPage() { return 100 / pages; }
            public String shout() { return name.toUpperCase(); }
            @Override public String toString() { return name.trim(); }",
        ),
        (
            "Channel",
            r#"private final StringBuilder[] buffer = {new StringBuilder("open")};
            public void close() { buffer[0] = null; }
            public int size() { return buffer[0].length(); }
            @Override public String toString() { return buffer[0].toString(); }"#,
        ),
    ];

    let report = check(&mut of(classes));

    assert_eq!(ids(&report), [""; 0], "{:#}", report["findings"]);
    let checked = report["classes"].as_array().unwrap();
    assert!(checked.iter().all(|it| it["executions"] != 0 && it["notes"] == serde_json::json!([])), "{report:#}");
}

#[test]
#[ignore = "slow"]
fn a_part_of_the_machinery_is_judged_through_the_projects_own_caller() {
    let sources = [
        ("Amount.java", "public class Amount { public final String digits; public Amount(String d) { digits = d; } }"),
        ("Rule.java", "public interface Rule { char apply(Amount amount); }"),
        (
            "Third.java",
            "public class Third implements Rule { public char apply(Amount a) { return a.digits.charAt(2); } }",
        ),
        ("WordToken.java", "public class WordToken { final String text; public WordToken(String t) { text = t; } }"),
        (
            "Desk.java",
            r#"public class Desk {
            private final Rule rule = new Third();
            public char third(String text) { return text.length() < 3 ? ' ' : rule.apply(new Amount(text)); }
            public char initial(String text) { return text.isEmpty() ? ' ' : initialOf(new WordToken(text)); }
            public char initialOf(WordToken token) { return token.text.charAt(0); }
            public static String getCountry(String code) { return code.substring(0, 2); }
            public static char sign(String text, boolean validates) { return validates && text.isEmpty() ? '+' : text.charAt(0); }
            public static String parse(String line) { return line.substring(line.indexOf('=')); }
            }"#,
        ),
    ];

    let report = check(&mut project(&sources));

    assert_eq!(places(&report), ["Desk#parse:8 Crash.index"], "{report:#}");
}

#[test]
#[ignore = "slow"]
fn a_caller_that_runs_past_the_end_or_out_of_order_or_uses_a_stand_in_is_to_blame() {
    let classes: Classes = &[
        (
            "Tape",
            r#"private final String text = "abcd"; private int at;
            public void advance(int length) { at += length; }
            public char look() { return text.charAt(at); }"#,
        ),
        (
            "Once",
            r#"private String left = "one";
            public int getData() { int size = left.length(); left = null; return size; }"#,
        ),
        (
            "Nest",
            "private int[] open = new int[0];
            public void startList() { open = new int[1]; }
            public void endList() { open[0]++; }",
        ),
        (
            "Pump",
            "private int[] tank = {1}; public void end() { tank = new int[0]; } public int level() { return tank[0]; }",
        ),
        ("FakeShelf", "private final int[] none = {}; public int size() { return none[0]; }"),
        ("Sheet", "public static String parse(String line) { return line.substring(line.indexOf('=')); }"),
    ];

    let report = check(&mut of(classes));

    assert_eq!(places(&report), ["Sheet#parse:2 Crash.index"], "{report:#}");
}

/// The members start on line 2.
fn of(classes: Classes) -> Project {
    let file = |(name, members): &(&str, &str)| {
        let source = format!("package crashing; import java.util.*; public class {name} {{\n{members}\n}}");
        (format!("crashing/{name}.java"), source)
    };
    let files: Vec<(String, String)> = classes.iter().map(file).collect();
    project(&files.iter().map(|(path, source)| (path.as_str(), source.as_str())).collect::<Vec<_>>())
}

fn places(report: &Value) -> Vec<String> {
    let place = |finding: &Value| {
        let [class, method, rule] = ["class", "method", "rule"].map(|field| finding[field].as_str().unwrap());
        format!("{}#{method}:{} {rule}", class.trim_start_matches("crashing."), finding["line"])
    };
    report["findings"].as_array().unwrap().iter().map(place).collect()
}
