//! A project with seeded faults. A line with one says which method it breaks, and what stands there in the mended twin.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::generated::project;
use crate::support::Project;
use crate::{check, ids};

const FILES: [(&str, &str); 4] = [
    ("faults/Values.java", include_str!("faults/Values.java")),
    ("faults/Containers.java", include_str!("faults/Containers.java")),
    ("faults/Ordered.java", include_str!("faults/Ordered.java")),
    ("faults/Streams.java", include_str!("faults/Streams.java")),
];

#[test]
#[ignore = "starts a JVM for each of over 30 findings"]
fn every_seeded_fault_is_found_once_and_nothing_else() {
    let report = run(faulty(&[]));

    let found =
        report["findings"].as_array().unwrap().iter().map(|it| format!("{}#{}", text(it, "class"), text(it, "method")));
    assert!(seeded().len() >= 25);
    assert_eq!(found.collect::<Vec<_>>(), Vec::from_iter(seeded()));
    // A stream's test builds it, its two copies and their sinks, and nothing else.
    let masked = report["findings"].as_array().unwrap().iter().find(|it| it["class"] == "faults.Masked").unwrap();
    assert_eq!(text(masked, "testSource").matches("new Masked(").count(), 3, "{masked:#}");
}

#[test]
#[ignore = "attacks 30 classes to the end of their budgets"]
fn the_mended_twin_has_no_finding() {
    let mend = |line: &str| format!("{}\n", line.split_once(" mended: ").map_or(line, |(_, mended)| mended));
    let sources = FILES.map(|(path, source)| (path, source.lines().map(mend).collect::<String>()));

    let report = run(project(&sources.each_ref().map(|(path, source)| (*path, source.as_str()))));

    assert_eq!(ids(&report), [""; 0], "{:#}", report["findings"]);
    assert!(report["classes"].as_array().unwrap().iter().all(|class| class["clausesTried"] != 0));
}

#[test]
fn a_finding_has_its_clause_its_place_and_a_small_test_and_can_be_suppressed() {
    let mut project = faulty(&["Point3D", "ByIdentity"]);
    std::fs::write(project.dir().join("mockless-suppressions.txt"), "faults.Point3D#equals # by design\n").unwrap();

    let report = check(&mut project);

    assert_eq!(ids(&report), ["faults.Point3D#equals(Object)"]);
    let finding = &report["findings"][0];
    let line = FILES[0].1.lines().position(|line| line.contains("o instanceof Point3D")).unwrap();
    assert_eq!(text(finding, "clause"), "If one object equals another, then the other equals it.");
    assert_eq!((text(finding, "file"), &finding["line"]), ("src/main/java/faults/Values.java", &line.into()));
    let test = std::fs::read_to_string(project.request.work_dir.join(text(finding, "test"))).unwrap();
    assert!(test.contains("assertTrue(equalsIsSymmetric(new Point(") && test.matches("new ").count() == 2, "{test}");
    assert!(!test.contains("mocklesstester format"), "{test}");
    assert_eq!(finding["suppressed"], true);
    assert_eq!(crate::read(&project, "findings/findings.sarif")["runs"][0]["results"], serde_json::json!([]));
    let mut classes = report["classes"].as_array().unwrap().iter();
    assert!(classes.any(|class| class["deviations"]["faults.ByIdentity"] == "violates the Map contract"), "{report:#}");
}

#[test]
fn near_twins_lose_together_the_calls_that_do_not_matter() {
    let source = r#"package twins;
        public class Tally {
            private int ticks;
            private boolean marked;
            public void tick() { ticks++; }
            public void mark(boolean marked) { this.marked = marked; }
            public boolean equals(Object o) { return o instanceof Tally && ((Tally) o).ticks == ticks; }
            public int hashCode() { return marked ? 1 : 0; }
        }"#;

    let report = run(project(&[("twins/Tally.java", source)]));

    let test = text(&report["findings"][0], "testSource");
    assert!(test.contains(".mark(true)") && !test.contains(".tick()"), "{test}");
}

pub fn faulty(classes: &[&str]) -> Project {
    let mut project = project(&FILES);
    project.request.options.classes = classes.iter().map(|class| format!("faults.{class}")).collect();
    project
}

fn run(mut project: Project) -> Value {
    (project.request.options.executions_per_class, project.request.options.workers) = (Some(8_000), 2);
    check(&mut project)
}

fn seeded() -> BTreeSet<String> {
    let (mut class, mut faults) = ("", BTreeSet::new());
    for line in FILES.iter().flat_map(|(_, source)| source.lines()) {
        if let Some(declared) = line.trim_start_matches("final ").strip_prefix("class ") {
            class = declared.split([' ', '<']).next().unwrap();
        }
        let method = line.split_once("// breaks ").and_then(|(_, rest)| rest.split(';').next());
        faults.extend(method.map(|method| format!("faults.{class}#{method}")));
    }
    faults
}

fn text<'a>(finding: &'a Value, field: &str) -> &'a str {
    finding[field].as_str().unwrap()
}
