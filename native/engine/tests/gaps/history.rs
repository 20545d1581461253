//! `gaps` after `generate`, after new tests and after changed code.

use std::fs;
use std::process::Command;

use mockless_goal_gaps::record::Status;

use crate::generated::Generated;
use crate::support::Project;
use crate::{builder, list, tested};

/// No search finds a text with this hash, and the mutant of the capacity changes nothing.
const VAULT: &str = r#"package shop;
public class Vault {
    public String open(String code) {
        if (new java.util.Random(code.hashCode()).nextLong() == -123456789012345L - code.length()) {
            return "open";
        }
        return "shut";
    }
    public String twice(String text) {
        return new StringBuilder(text.length() * 2).append(text).append(text).toString();
    }
}"#;

const FEE: &str = "package shop; public class Fee {
    public int of(int items) {
        return items >= 10 ? 0 : 25;
    }
}";

#[test]
fn what_generate_learnt_is_told_until_the_class_changes() {
    let tests = r#"@Test void doubles() { assertEquals("abab", new Vault().twice("ab")); }"#;
    let mut project = tested(&[("Vault", VAULT)], tests);
    Generated::from(&project);

    let listed = list(&mut project);

    assert_eq!(listed.gap("open(String)").why.as_ref().unwrap().code, "not-reached");
    let next_step = &listed.gap("open(String)").why.as_ref().unwrap().next_step;
    assert!(next_step.contains("mockless.engine=hybrid"), "{next_step}");
    assert!(listed.gap("twice(String)").mutants[0].survived_search);

    let mut changed = tested(&[("Vault", &VAULT.replace("shut", "closed"))], tests);
    changed.request.options.state_dir = project.request.options.state_dir.clone();
    let listed = list(&mut changed);

    assert!(listed.gap("open(String)").why.is_none());
    assert!(!listed.gap("twice(String)").mutants[0].survived_search);
}

#[test]
fn a_new_test_closes_the_last_gap() {
    let tests = "@Test void charges() { assertEquals(25, new Fee().of(3)); assertEquals(0, new Fee().of(11)); }";
    let mut project = tested(&[("Fee", FEE)], tests);
    assert_eq!(list(&mut project).changes("of(int)"), ["`items >= 10` became `items > 10`"]);

    let mut improved = tested(&[("Fee", FEE)], &tests.replace("11", "10"));
    improved.request.options.state_dir = project.request.options.state_dir.clone();
    let record = list(&mut improved).record;

    assert_eq!((record.status, record.gaps.len()), (Status::Covered, 0));
    assert_eq!((record.totals.mutants.killed, record.totals.mutants.total), (3, 3));
}

#[test]
fn a_tested_method_whose_only_line_jacoco_cannot_count_is_not_said_never_to_run() {
    let door = r#"package shop; public class Door {
        public int left(int tries) {
            return 3 - tries;
        }
        public void lock(int tries) {
            refuse(tries + 1);
        }
        private static void refuse(int tries) { throw new IllegalStateException("try " + tries); }
    }"#;
    let tests = "@Test void refuses() {
        assertEquals(2, new Door().left(1));
        assertThrows(IllegalStateException.class, () -> new Door().lock(1));
    }";

    let listed = list(&mut tested(&[("Door", door)], tests));

    assert!(!listed.gap("lock(int)").never_runs, "{:#?}", listed.gap("lock(int)"));
}

#[test]
fn since_selects_the_changed_class_and_puts_its_changed_method_first() {
    let mut project = builder(&[("Fee", FEE), ("Vault", VAULT)]).build();
    let file = project.dir().join("src/main/java/shop/Vault.java");
    fs::write(&file, VAULT.replace("* 2", "* 3")).unwrap();
    commit_sources(&project);
    fs::write(&file, VAULT).unwrap();
    project.request.options.since = Some("HEAD".to_owned());

    let listed = list(&mut project);

    let gaps: Vec<_> = listed.record.gaps.iter().map(|gap| (gap.method.as_str(), gap.is_changed)).collect();
    assert_eq!(gaps, [("twice(String)", true), ("open(String)", false)]);
}

#[test]
fn a_class_that_got_no_time_is_named_and_does_not_count_as_covered() {
    let mut project = builder(&[("Fee", FEE)]).build();
    project.request.options.stop_seconds = Some(0.0);

    let listed = list(&mut project);

    assert_eq!((listed.record.status, listed.record.no_time), (Status::Gaps, vec!["shop.Fee".to_owned()]));
    assert!(listed.printed.iter().any(|line| line.starts_with("No time was left for 1 class")), "{:?}", listed.printed);
}

fn commit_sources(project: &Project) {
    let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
    for args in [&["init", "-q"][..], &["add", "src"], &["commit", "-q", "-m", "Start"]] {
        assert!(Command::new("git").args(identity).args(args).current_dir(project.dir()).status().unwrap().success());
    }
}
