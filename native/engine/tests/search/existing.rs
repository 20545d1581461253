//! The project's own tests meet the mutants, and only what they leave alive earns a test.

use std::fs;
use std::path::PathBuf;

use mockless_model::Framework;
use serde_json::{Value, json};

use crate::generated::Generated;
use crate::support::{self, Project, ProjectBuilder, baseline};

/// Five mutants: two of the comparison, one of each result, and one of the product.
const FEE: &str = "package fee;
public class Fee {
    public int of(int items) {
        if (items >= 10) {
            return items * 2;
        }
        return 25;
    }
}";

const JUNIT4_PARAMETERS: &str = "package fee;
import org.junit.*;
import org.junit.runners.Parameterized;
@org.junit.runner.RunWith(Parameterized.class)
public class FeeTest {
    static Fee fee;
    @BeforeClass public static void make() { fee = new Fee(); }
    @Parameterized.Parameters(name = \"{2}\")
    public static Object[][] rows() { return new Object[][] {{3, 25, new Object()}, {20, 40, new Object()}}; }
    @Parameterized.Parameter(0) public int items;
    @Parameterized.Parameter(1) public int expected;
    @Parameterized.Parameter(2) public Object unsteadyName;
    @Test public void charges() { Assert.assertEquals(expected, fee.of(items)); }
    @Ignore @Test public void ignored() { Assert.assertEquals(20, fee.of(10)); }
}";

#[test]
fn junit_4_parameters_leave_one_boundary_which_earns_one_test() {
    let project = covered("junit4", FEE, JUNIT4_PARAMETERS);

    let generated = Generated::from(&project);

    let fee = &generated.classes["Fee"];
    assert_eq!((score(&fee["mutationBefore"]), score(&fee["mutation"])), (json!([4, 5, false]), json!([5, 5, false])));
    assert_eq!(fee["mutationBefore"]["survivors"][0]["change"], "changed conditional boundary");
    assert_eq!(generated.source("Fee").matches("@Test").count(), 1);
    assert!(generated.source("Fee").contains(".of(10)"), "{}", generated.source("Fee"));
    assert_eq!(
        Generated::from(project.forget_results()).sources,
        generated.sources,
        "the stored outcome gave other tests"
    );
}

#[test]
fn a_class_that_nested_and_dynamic_tests_leave_nothing_of_is_not_searched() {
    let tests = jupiter(
        "@Nested class Few { @RepeatedTest(2) void flat() { assertEquals(25, new Fee().of(9)); } }
         @TestFactory java.util.stream.Stream<DynamicTest> many() {
             return java.util.stream.Stream.of(11, 10)
                 .map(items -> DynamicTest.dynamicTest(\"n\", () -> assertEquals(2 * items, new Fee().of(items))));
         }",
    );
    for junit in ["junit5", "junit6"] {
        let fee = &Generated::from(&covered(junit, FEE, &tests)).classes["Fee"];

        assert_eq!(score(&fee["mutation"]), json!([5, 5, false]), "{fee:#}");
        assert_eq!((&fee["skipped"]["code"], &fee["stats"]["executions"]), (&json!("already-covered"), &json!(0)));
    }
}

#[test]
fn tests_run_again_only_when_content_changes_or_the_entry_is_damaged() {
    // The file is on no classpath, so only a run of the test can notice it.
    let tests = jupiter(
        "@Test void charges() {
             Assumptions.assumeFalse(new java.io.File(\"off\").exists());
             assertEquals(25, new Fee().of(9));
             assertEquals(20, new Fee().of(10));
         }",
    );
    let mut project = covered("junit5", FEE, &tests);
    project.request.options.classes = vec!["Fee#<init>".to_owned()];
    let killed = || Generated::from(project.forget_results()).classes["Fee"]["mutationBefore"]["killed"].clone();
    assert_eq!(killed(), 5);

    fs::write(project.dir().join("off"), "").unwrap();
    assert_eq!(killed(), 5);

    fs::write(project.dir().join("target/test-classes/resource.txt"), "").unwrap();
    assert_eq!(killed(), 0);

    fs::remove_file(project.dir().join("off")).unwrap();
    for entry in fs::read_dir(project.request.options.state_dir.join("mutants/module")).unwrap() {
        let path = entry.unwrap().path();
        let mut bytes = fs::read(&path).unwrap();
        let middle = bytes.len() / 2;
        bytes[middle] ^= 1;
        fs::write(&path, bytes).unwrap();
    }
    assert_eq!(killed(), 5);
}

#[test]
fn a_mutant_that_loops_is_killed_and_one_that_nothing_can_kill_is_hunted_once() {
    let main = "package fee;
        public class Fee {
            public int of(int items) {
                int sum = 0;
                for (long left = items; left != 0; left--) { sum += 2; }
                return sum > 6 ? 6 : sum;
            }
        }";
    let tests = jupiter("@Test void charges() { assertEquals(4, new Fee().of(2)); assertEquals(6, new Fee().of(5)); }");
    let project = covered("junit5", main, &tests);

    let [first, second] = [(); 2].map(|()| Generated::from(project.forget_results()).classes["Fee"].clone());

    let survivors = first["mutation"]["survivors"].as_array().unwrap();
    assert_eq!(survivors.iter().map(|it| &it["change"]).collect::<Vec<_>>(), ["changed conditional boundary"]);
    assert_eq!((&first["mutation"], &first["skipped"]), (&second["mutation"], &second["skipped"]));
    assert_ne!(first["stats"]["executions"], 0);
    assert_eq!(second["stats"]["executions"], 0);
}

#[test]
fn a_test_that_passes_only_once_kills_nothing() {
    // The content of a `StringBuilder` is state that the guard does not put back.
    let tests = jupiter(
        "static final StringBuilder RAN = new StringBuilder();
         @Test void once() { new Fee().of(1); new Fee().of(10); assertEquals(0, RAN.length()); RAN.append(1); }",
    );

    let generated = Generated::from(&covered("junit5", FEE, &tests));

    let fee = &generated.classes["Fee"];
    assert_eq!((score(&fee["mutationBefore"]), score(&fee["mutation"])), (json!([0, 5, true]), json!([5, 5, false])));
    assert!(generated.notes("Fee").any(|note| note.contains("FeeTest#once does not pass when it is run again")));
}

#[test]
fn mutants_that_there_was_no_time_for_earn_no_test_until_there_is() {
    let mut project = covered("junit4", FEE, JUNIT4_PARAMETERS);
    (project.request.options.executions_per_class, project.request.options.seconds_per_class) = (None, 1e-9);

    let hurried = Generated::from(&project);

    assert_eq!(score(&hurried.classes["Fee"]["mutation"]), json!([0, 5, true]));
    let survivors = hurried.classes["Fee"]["mutation"]["survivors"].as_array().unwrap();
    assert_eq!(survivors.iter().map(|it| &it["status"]).collect::<Vec<_>>(), ["untried"; 5]);
    assert!(hurried.sources.is_empty());
    assert!(hurried.notes("Fee").any(|note| note.contains("{option:secondsPerClass}")));

    project.request.options.seconds_per_class = 600.0;
    assert_eq!(score(&Generated::from(&project).classes["Fee"]["mutationBefore"]), json!([4, 5, false]));
}

#[test]
fn a_test_that_the_build_does_not_run_kills_nothing() {
    let tests = jupiter(
        "@Test void quick() { new Fee().of(1); new Fee().of(11); }
         @Test void thorough() { assertEquals(25, new Fee().of(9)); assertEquals(20, new Fee().of(10)); }",
    );
    let mut project = covered("junit5", FEE, &tests);
    project.request.tests_not_run = vec!["fee.FeeTest#thorough".to_owned()];

    assert_eq!(score(&Generated::from(&project).classes["Fee"]["mutationBefore"]), json!([0, 5, false]));
}

#[test]
fn ignored_tests_do_not_meet_the_mutants() {
    let mut project = covered("junit4", FEE, JUNIT4_PARAMETERS);
    project.request.existing_tests = Some(Vec::new());

    let generated = Generated::from(&project);

    assert!(generated.classes["Fee"]["mutationBefore"].is_null() && generated.sources.is_empty());
    assert!(!project.request.options.state_dir.join("mutants").exists());
}

#[test]
fn c6_a_mutant_changes_no_file_under_an_existing_test_or_a_new_one() {
    let outside = tempfile::tempdir().unwrap();
    let sentinel = outside.path().join("sentinel");
    fs::write(&sentinel, "intact").unwrap();
    let main = format!(
        "package fee;
         public class Fee {{
             private boolean wipesOld, wipesNew;
             public int old() {{ if (wipesOld) {{ wipe(); }} return 1; }}
             public int fresh() {{ if (wipesNew) {{ wipe(); }} return 2; }}
             private static boolean wipe() {{ return new java.io.File({sentinel:?}).delete(); }}
         }}"
    );
    let project = covered("junit5", &main, &jupiter("@Test void old() { assertEquals(1, new Fee().old()); }"));

    let fee = &Generated::from(&project).classes["Fee"];

    assert_eq!(fs::read_to_string(&sentinel).unwrap(), "intact");
    // Outside the guard these mutants would delete the file and pass, so neither counts as killed.
    let status = |method: &str| {
        let mut survivors = fee["mutation"]["survivors"].as_array().unwrap().iter();
        survivors.find(|it| it["method"] == method && it["change"] == "negated conditional").map(|it| &it["status"])
    };
    assert_eq!((status("old"), status("fresh")), (Some(&json!("untried")), Some(&json!("alive"))), "{fee:#}");
}

#[test]
fn b9_a_class_with_no_mutants_is_not_measured() {
    let main = "package fee;
        public class Fee {
            public Fee() {}
            public void refuse() { throw new UnsupportedOperationException(\"closed\"); }
        }";

    let generated = Generated::from(&covered("junit5", main, &jupiter("@Test void makes() { new Fee(); }")));

    assert!(generated.source("Fee").contains(".refuse()") || generated.source("Fee").contains("::refuse"));
    let fee = &generated.classes["Fee"];
    assert!(fee["mutation"].is_null() && fee["mutationBefore"].is_null(), "{fee:#}");
}

#[test]
#[ignore = "slow"]
fn a_test_with_an_inline_mock_kills_mutants_and_is_not_repeated() {
    let main = "package fee;
        public class Fee {
            public static final class Rates { public int of(String land) { throw new Error(); } }
            public int of(Rates rates, int net) { return net + net * rates.of(\"DE\") / 100; }
        }";
    let tests = jupiter(
        "@Test void adds() {
             Fee.Rates rates = org.mockito.Mockito.mock(Fee.Rates.class);
             org.mockito.Mockito.when(rates.of(\"DE\")).thenReturn(19);
             assertEquals(1190, new Fee().of(rates, 1000));
         }",
    );

    let generated = Generated::from(&covered_with(Project::builder().jars(jars_of("mockito")), "junit5", main, &tests));

    assert_eq!(score(&generated.classes["Fee"]["mutationBefore"]), json!([4, 4, false]));
    assert!(generated.sources.is_empty(), "{:?}", generated.sources);
}

/// Starts as Spring Boot does, and may start only once in a JVM.
const CONTAINER: &str = "package org.springframework.boot;
public class SpringApplication {
    private static boolean isUp;
    public static void run() throws Exception {
        if (isUp) { return; }
        isUp = true;
        if (System.setProperty(\"PID\", \"1\") != null) { throw new IllegalStateException(); }
        Runtime.getRuntime().addShutdownHook(new Thread());
        new java.util.Timer(true).schedule(new java.util.TimerTask() { public void run() {} }, 60_000);
        Thread.sleep(150);
    }
}";

fn in_container(main: &str, members: &str) -> Project {
    let start = "@BeforeAll static void start() throws Exception { org.springframework.boot.SpringApplication.run(); }";
    let builder = Project::builder().main("org/springframework/boot/SpringApplication.java", CONTAINER);
    let mut project = covered_with(builder, "junit5", main, &jupiter(&format!("{start} {members}")));
    project.request.options.executions_per_class = Some(300);
    project
}

#[test]
#[ignore = "slow"]
fn an_existing_test_may_start_a_container_unless_never_call_forbids_it() {
    let charges = "@Test void charges() { assertEquals(25, new Fee().of(9)); assertEquals(20, new Fee().of(10)); }";
    let mut project = in_container(FEE, charges);
    project.request.options.classes = vec!["Fee#<init>".to_owned()];

    assert_eq!(score(&Generated::from(&project).classes["Fee"]["mutationBefore"]), json!([5, 5, false]));

    project.request.options.never_call = vec!["org.springframework.boot.SpringApplication#run".to_owned()];
    assert_eq!(score(&Generated::from(&project).classes["Fee"]["mutationBefore"]), json!([0, 5, true]));
}

#[test]
fn c6_in_a_container_a_mutant_changes_no_file_and_what_it_leaves_behind_kills_no_other() {
    let outside = tempfile::tempdir().unwrap();
    let sentinel = outside.path().join("sentinel");
    fs::write(&sentinel, "intact").unwrap();
    let main = format!(
        "package fee;
         public class Fee {{
             static boolean isSpoilt;
             private boolean wipes, spoils;
             public void a() {{ if (wipes) {{ new java.io.File({sentinel:?}).delete(); }} }}
             public void b() {{ if (spoils) {{ isSpoilt = true; }} }}
             public int c() {{ return 7; }}
         }}"
    );
    let test = "@Test void runs() { Fee fee = new Fee(); fee.a(); fee.b(); fee.c(); assertFalse(Fee.isSpoilt); }";
    let mut project = in_container(&main, test);
    project.request.options.classes = vec!["Fee#<init>".to_owned()];

    let before = &Generated::from(&project).classes["Fee"]["mutationBefore"];

    assert_eq!(fs::read_to_string(&sentinel).unwrap(), "intact");
    let statuses: Vec<_> = before["survivors"].as_array().unwrap().iter().map(|it| &it["status"]).collect();
    assert_eq!(statuses, ["untried", "untried", "alive"], "{before:#}");
}

fn score(mutation: &Value) -> Value {
    json!([mutation["killed"], mutation["total"], mutation["isLowerBound"]])
}

fn jupiter(members: &str) -> String {
    let imports = "import static org.junit.jupiter.api.Assertions.*; import org.junit.jupiter.api.*;";
    format!("package fee; {imports} class FeeTest {{ {members} }}")
}

/// A project of `Fee` and `FeeTest`, with the coverage that JaCoCo's agent records for them.
fn covered(junit: &str, main: &str, test: &str) -> Project {
    covered_with(Project::builder(), junit, main, test)
}

fn jars_of(library: &str) -> Vec<PathBuf> {
    let jars = fs::read_dir(support::tool_jar("fork").with_file_name(library)).unwrap();
    let mut jars: Vec<PathBuf> = jars.map(|jar| jar.unwrap().path()).collect();
    jars.sort();
    jars
}

fn covered_with(builder: ProjectBuilder, junit: &str, main: &str, test: &str) -> Project {
    let builder = builder.jars(jars_of(junit)).main("fee/Fee.java", main).test("fee/FeeTest.java", test);
    let mut project = if junit == "junit4" { builder.build() } else { baseline::with_launcher(builder).build() };
    project.request.project.framework = if junit == "junit4" { Framework::Junit4 } else { Framework::Jupiter };
    project.request.options.classes = vec!["Fee".to_owned()];
    baseline::record(&mut project, "fee.FeeTest");
    project
}
