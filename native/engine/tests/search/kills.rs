//! A mutant counts as killed only if the test, as it is written, fails under it.

use std::sync::LazyLock;

use crate::generated::{Generated, project};

const SAMPLES: &str = r#"package kills;
class Nudged {
    static float gain() { float base = Float.parseFloat("3"); return base * 1.000001f; }
    static double step() { double base = Double.parseDouble("0.5"); return base + 1e-12; }
    static double scale() { double base = Double.parseDouble("0.5"); return base * 3; }
}
class Token {
    private static final Object SALT = new Object();
    static String next() { return Integer.toHexString(SALT.hashCode()); }
}
class Refusal {
    static void refuse() {
        if (Boolean.parseBoolean("true")) { throw new IllegalArgumentException("no"); }
        throw new NumberFormatException("no");
    }
}
class Shortcut {
    static int total() {
        if (Boolean.parseBoolean("true")) { return 100_000; }
        int total = 0;
        while (total < 100_000) { total++; }
        return total;
    }
}
"#;

static GENERATED: LazyLock<Generated> = LazyLock::new(|| {
    let mut project = project(&[("kills/Samples.java", SAMPLES)]);
    project.request.options.executions_per_class = Some(300);
    Generated::from(&project)
});

#[test]
fn a_change_within_the_tolerance_is_no_kill() {
    assert!(survives("Nudged", "gain", "multiplication"));
    assert!(survives("Nudged", "step", "addition"));
    assert!(!survives("Nudged", "scale", "multiplication"));
}

#[test]
fn a_value_that_is_only_known_not_to_be_null_earns_no_test_and_no_kill() {
    assert_eq!(GENERATED.classes["Token"]["skipped"]["code"], "nothing-to-assert");
}

#[test]
fn a_subclass_of_the_expected_exception_is_no_kill() {
    assert!(survives("Refusal", "refuse", "negated conditional"));
}

#[test]
fn a_mutant_that_is_only_slower_is_no_kill() {
    let survivors = GENERATED.classes["Shortcut"]["mutation"]["survivors"].as_array().unwrap();

    assert!(survivors.iter().any(|it| it["line"] == 19 && it["change"] == "negated conditional"), "{survivors:#?}");
}

#[track_caller]
fn survives(class: &str, method: &str, change: &str) -> bool {
    let result = &GENERATED.classes[class];
    let survivors = result["mutation"]["survivors"].as_array().unwrap_or_else(|| panic!("{result:#}"));
    survivors.iter().any(|it| it["method"] == method && it["change"].as_str().unwrap().contains(change))
}
