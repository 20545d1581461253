//! The generated tests catch the mistakes that people make, which PIT's mutants do not stand for.

use std::env;
use std::process::Command;
use std::sync::LazyLock;

use crate::generated::{Generated, junit_jars, project};
use crate::support::{Project, java_home};

/// Each `«right|wrong»` is written the first way to generate the tests, and the second way to run them.
const SAMPLES: &str = r#"package slips;
class Swapped {
    static String route(String from, String to) { return «join(from, to)|join(to, from)»; }
    private static String join(String first, String second) { return first + " > " + second; }
}
class Untrimmed {
    static String greet(String name) { return "Hello " + name«.trim()|»; }
}
class Unassigned {
    private int width, height;
    void resize(int width, int height) { this.width = width + 2; «this.height = height;|» }
    public int getWidth() { return width; }
    public int getHeight() { return height; }
}
class WrongGetter {
    static String label(Box box) { return "w" + box.«getWidth|getHeight»(); }
}
class Box {
    private final int width, height;
    Box(int width, int height) { this.width = width; this.height = height; }
    public int getWidth() { return width; }
    public int getHeight() { return height; }
}
class WrongConstant {
    static long whole(double amount) {
        return java.math.BigDecimal.valueOf(amount).setScale(0, java.math.RoundingMode.«UP|DOWN»).longValue();
    }
}
class Discarded {
    private final java.util.List<String> seen = new java.util.ArrayList<>();
    int count(String word) { «seen.add(word);|» return word.length(); }
    public java.util.List<String> getSeen() { return seen; }
}
class Unchecked {
    static int length(String name, String title) {
        «java.util.Objects.requireNonNull(title, "title");|»
        return name.length();
    }
}
class Emptied {
    private int total;
    Emptied(int total) { this.total = total; }
    void add(int amount) { «if (amount > 100) { total += 100; } else { total += amount; }|» }
    public int getTotal() { return total; }
}
class Guarded {
    private int level = 3;
    void raise(int steps) { if (steps «<=|>» 0) { return; } level += steps; }
    public int getLevel() { return level; }
}
class Unseen {
    private int pokes;
    private final String name;
    Unseen(String name) { this.name = name; }
    void poke(int times) { if (times < 0) { throw new IllegalArgumentException("negative"); } pokes += times; }
    public String getName() { return name; }
}
"#;

/// Prints `Class.method PASSED`, or the class of what a test threw in place of the last word.
const RUNNER: &str = r#"package slips;
import org.junit.platform.engine.*;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.*;
import org.junit.platform.launcher.core.*;
public class Runner implements TestExecutionListener {
    public static void main(String[] args) {
        LauncherFactory.create().execute(
            LauncherDiscoveryRequestBuilder.request().selectors(DiscoverySelectors.selectPackage("slips")).build(), new Runner());
    }
    @Override public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (!test.isTest()) return;
        MethodSource method = (MethodSource) test.getSource().get();
        String outcome = result.getThrowable().map(it -> it.getClass().getSimpleName()).orElse("PASSED");
        System.out.println(method.getClassName() + "." + method.getMethodName() + " " + outcome);
    }
}
"#;

static GENERATED: LazyLock<Generated> = LazyLock::new(|| {
    let mut project = project(&[("slips/Samples.java", &samples(0))]);
    project.request.options.executions_per_class = Some(600);
    Generated::from(&project)
});

static WITH_MISTAKES: LazyLock<String> = LazyLock::new(|| {
    let mut builder = Project::builder().jars(junit_jars()).main("slips/Samples.java", &samples(1));
    for (class, source) in &GENERATED.sources {
        builder = builder.test(&format!("slips/{class}MocklessTest.java"), source);
    }
    let project = builder.test("slips/Runner.java", RUNNER).build();
    let folders = ["target/classes", "target/test-classes"].map(|folder| project.dir().join(folder));
    let classpath = env::join_paths(folders.into_iter().chain(junit_jars())).unwrap();
    let output = Command::new(java_home().join("bin/java")).arg("-cp").arg(classpath).arg("slips.Runner").output();
    String::from_utf8(output.unwrap().stdout).unwrap()
});

#[test]
fn swapped_arguments_are_caught() {
    check_caught("Swapped");
}

#[test]
fn a_dropped_call_is_caught() {
    check_caught("Untrimmed");
    check_caught("Discarded");
}

#[test]
fn a_dropped_check_of_an_argument_earns_a_test() {
    check_caught("Unchecked");
}

#[test]
fn a_dropped_assignment_is_caught() {
    check_caught("Unassigned");
}

#[test]
fn a_sibling_getter_or_constant_is_caught() {
    check_caught("WrongGetter");
    check_caught("WrongConstant");
}

#[test]
fn a_kept_test_gets_other_inputs_before_a_test_is_added() {
    for class in ["Swapped", "Untrimmed", "WrongGetter"] {
        assert_eq!(outcomes(class, "").len(), 1, "{}", GENERATED.source(class));
    }
}

#[test]
fn every_test_fails_by_an_assertion_when_its_method_is_emptied() {
    check_all_fail("Emptied", "add", 2);
}

#[test]
fn a_test_that_nothing_happens_fails_when_its_guard_is_negated() {
    check_all_fail("Guarded", "raise", 2);
}

#[test]
fn a_call_whose_effect_cannot_be_seen_gets_a_test_only_of_its_refusal() {
    let source = GENERATED.source("Unseen");

    assert_eq!(source.matches(".poke(").count(), source.matches("assertThrows(").count(), "{source}");
}

#[test]
fn the_score_counts_no_mistake() {
    let mutation = &GENERATED.classes["Swapped"]["mutation"];

    assert_eq!([&mutation["killed"], &mutation["total"]], [2, 2]);
}

fn samples(side: usize) -> String {
    let parts = SAMPLES.split(['«', '»']).enumerate();
    parts.map(|(at, part)| if at % 2 == 0 { part } else { part.split('|').nth(side).unwrap() }).collect()
}

/// How each test of this method ends once the mistakes are made.
fn outcomes(class: &str, method: &str) -> Vec<&'static str> {
    let start = format!("slips.{class}MocklessTest.{method}");
    WITH_MISTAKES.lines().filter(|line| line.starts_with(&start)).filter_map(|line| line.rsplit(' ').next()).collect()
}

#[track_caller]
fn check_caught(class: &str) {
    assert!(outcomes(class, "").contains(&"AssertionFailedError"), "{}", GENERATED.source(class));
}

#[track_caller]
fn check_all_fail(class: &str, method: &str, least: usize) {
    let outcomes = outcomes(class, method);
    let all_fail = outcomes.iter().all(|outcome| *outcome == "AssertionFailedError");
    assert!(all_fail && outcomes.len() >= least, "{outcomes:?}\n{}", GENERATED.source(class));
}
