//! One run after another, and side by side. Each has a new checkout, as in CI, and only the state folder is kept.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;

use mockless_agents::memory::Memory;
use mockless_engine::request::Goal;
use mockless_java::Record;
use mockless_model::ClassName;
use mockless_project::{Event, ProbeCount, Shard};
use serde_json::json;

use crate::generated::{self, Generated};
use crate::support::Project;

const SHOP: [(&str, &str); 5] = [
    ("Tax.java", "public class Tax { public static int of(int n) { return n > 9 ? 2 : 1; } }"),
    ("Cart.java", "public class Cart { public int sum(int n) { return n + Tax.of(n); } }"),
    ("Rule.java", "public interface Rule { int apply(int n); int rank(); }"),
    (
        "Twice.java",
        "public class Twice implements Rule { public int apply(int n) { return 2 * n; } public int rank() { return 1; } }",
    ),
    ("Till.java", "public class Till { public int pay(Rule rule) { return rule.apply(7) + 1; } }"),
];

#[test]
fn only_the_classes_that_reach_an_edit_are_searched_again() {
    let first = shop(&[]);
    let found = Generated::from(&first);

    let unmerged = Generated::from(&after(&first, shop(&[])));
    assert_eq!((searched(&unmerged), &unmerged.sources), (vec![], &found.sources));

    let merged = with_tests(&found, after(&first, shop(&[])));
    let cart = &Generated::from(&merged).classes["Cart"];
    assert_eq!(json!([cart["skipped"]["code"], cart["staged"]]), json!(["unchanged", null]));
    assert_eq!(cart["mutation"], found.classes["Cart"]["mutation"]);

    let edited = with_tests(&found, after(&first, shop(&[("n > 9", "n > 8")])));
    assert_eq!(searched(&Generated::from(&edited)), ["Cart", "Tax"]);
}

#[test]
#[ignore = "slow"]
fn an_implementation_a_test_a_resource_and_a_setting_each_outdate_what_depends_on_them() {
    let named = ("return 2 * n;", "return Twice.class.getResource(\"/rates.txt\") == null ? n : 2 * n;");
    let cover_tax = |project: &mut Project, covered| {
        project.request.baseline_probes.insert(ClassName::new("Tax"), ProbeCount { covered, total: 3 });
    };
    let mut first = shop(&[named]);
    cover_tax(&mut first, 2);
    let found = Generated::from(&first);
    let check = |change: &dyn Fn(&mut Project), expected: &[&str]| {
        let mut project = with_tests(&found, after(&first, shop(&[named])));
        cover_tax(&mut project, 2);
        change(&mut project);
        assert_eq!(searched(&Generated::from(&project)), expected);
    };
    let write = |project: &Project, path: &str, text: &str| fs::write(project.dir().join(path), text).unwrap();

    check(&|it| write(it, "target/classes/rates.txt", "1"), &["Till", "Twice"]);
    check(&|it| write(it, "target/classes/build-time.txt", "now"), &[]);
    check(&|it| write(it, "src/test/java/MyTest.java", "class MyTest { Cart cart; }"), &["Cart"]);
    check(&|it| write(it, "src/test/java/TaxMocklessTest.java", &found.source("Tax").replace("    ", "\t")), &[]);
    check(
        &|it| write(it, "src/test/java/TaxMocklessTest.java", &found.source("Tax").replace("of(", "of(1 + ")),
        &["Tax"],
    );
    check(&|it| cover_tax(it, 3), &[]);
    check(&|it| cover_tax(it, 1), &["Tax"]);
    check(&|it| it.request.options.workers = 2, &[]);
    check(&|it| it.request.options.seed = 2, &["Cart", "Tax", "Till", "Twice"]);
}

#[test]
#[ignore = "slow"]
fn a_changed_class_starts_from_the_programs_that_still_fit_it() {
    let timed = |source: &str| {
        let mut project = generated::project(&[("Lock.java", source)]);
        (project.request.options.executions_per_class, project.request.options.seconds_per_class) = (None, 20.0);
        project
    };
    let first = timed(
        "public class Lock {
             public int open(String word) { return word.equals(\"open sesame\") ? 1 : 0; }
             public int gone(int n) { return n > 0 ? 1 : 0; } }",
    );
    assert_eq!(Generated::from(&first).classes["Lock"]["stats"]["corpus"], 0);

    // No search guesses the text behind a hash code.
    let hashed = "public class Lock { public int open(String word) { return (\"\" + word).concat(word).hashCode() == HASH ? 1 : 0; } }";
    let hash =
        "open sesameopen sesame".bytes().fold(0i32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
    let second = Generated::from(&after(&first, timed(&hashed.replace("HASH", &hash.to_string()))));

    assert_ne!(second.classes["Lock"]["stats"]["corpus"], 0);
    assert!(second.source("Lock").contains("open sesame"), "{}", second.source("Lock"));
}

#[test]
#[ignore = "slow"]
fn short_runs_take_the_changed_and_complex_classes_first_and_each_goes_on_from_the_last() {
    let mut project = shop(&[]);
    commit(&project, "2020-01-01T00:00:00Z");
    fs::write(project.dir().join("src/main/java/Cart.java"), format!("{}\n", SHOP[1].1)).unwrap();
    commit(&project, "2021-01-01T00:00:00Z");
    project.request.options.max_seconds = Some(0.0);

    let turns = [(); 5].map(|()| searched(&Generated::from(&project)).concat());

    assert_eq!(turns, ["Cart", "Tax", "Twice", "Till", ""]);
}

#[test]
#[ignore = "slow"]
fn a_turn_that_was_cut_short_goes_on_until_the_class_has_had_its_time() {
    let method = |n| format!("public int m{n}(String s) {{ return (s + s).hashCode() == {n}4711 ? 1 : 0; }}\n");
    let source = format!("public class Hard {{\n{}}}", (1..=40).map(method).collect::<String>());
    let mut project = generated::project(&[("Hard.java", &source)]);
    let options = &mut project.request.options;
    // The shortest turn has three seconds.
    (options.executions_per_class, options.seconds_per_class, options.max_seconds) = (None, 6.0, Some(0.0));

    let project = with_tests(&Generated::from(&project), project);
    let second = Generated::from(&project);
    assert_ne!(second.classes["Hard"]["stats"]["corpus"], 0);

    let third = Generated::from(&with_tests(&second, project));
    assert_eq!(third.classes["Hard"]["skipped"]["code"], "unchanged");
}

#[test]
#[ignore = "slow"]
fn since_selects_the_changed_classes_and_a_small_budget_goes_to_their_changed_lines() {
    let method =
        |n| format!("public int m{n}(int a, String b) {{ return a == {n}071 && b.equals(\"key{n}\") ? 1 : 0; }}\n");
    let wide = format!("public class Wide {{\n{}}}", (1..=150).map(method).collect::<String>());
    let mut project = generated::project(&[SHOP[0], SHOP[1], ("Wide.java", &wide)]);
    let source = |name: &str| project.dir().join("src/main/java").join(name);
    fs::write(source("Wide.java"), wide.replace("key77", "old")).unwrap();
    fs::remove_file(source("Cart.java")).unwrap();
    commit(&project, "2020-01-01T00:00:00Z");
    fs::write(source("Wide.java"), &wide).unwrap();
    fs::write(source("Cart.java"), SHOP[1].1).unwrap();
    project.request.options.executions_per_class = Some(1_500);
    assert!(!Generated::from(&project).source("Wide").contains("key77"));

    fs::remove_dir_all(&project.request.options.state_dir).unwrap();
    project.request.options.since = Some("HEAD".to_owned());
    let changed = Generated::from(&project);

    assert_eq!(Vec::from_iter(changed.classes.keys()), ["Cart", "Wide"]);
    assert!(changed.source("Wide").contains("m77(77071, \"key77\")"), "{}", changed.source("Wide"));
    project.request.options.since = Some("no-such-branch".to_owned());
    assert!(failure(&project).contains("{option:since} is 'no-such-branch'"));
}

#[test]
#[ignore = "slow"]
fn a_long_check_of_the_candidates_says_how_far_it_is() {
    let class = |n| {
        (
            format!("C{n}.java"),
            format!("public class C{n} {{ private C{n}() {{}} public static int get() {{ return Math.abs({n}); }} }}"),
        )
    };
    let sources: Vec<_> = (1..=33).map(class).collect();
    let project = generated::project(&sources.iter().map(|(path, text)| (&**path, &**text)).collect::<Vec<_>>());

    let events = events_of_a_run(&project);

    assert_eq!(events.matches("Checked ").count(), 1, "{events}");
    assert!(events.contains("Checked 32 of 33 candidate tests"), "{events}");
}

#[test]
#[ignore = "slow"]
fn a_damaged_result_is_set_aside_and_one_from_a_newer_version_stops_the_run() {
    let mut project = shop(&[]);
    project.request.options.classes = vec!["Tax".to_owned()];
    let found = Generated::from(&project);
    let files = fs::read_dir(project.request.options.state_dir.join("classes/module")).unwrap();
    let file = files.map(|it| it.unwrap().path()).find(|it| it.extension().unwrap() == "result").unwrap();

    fs::write(&file, &fs::read(&file).unwrap()[..99]).unwrap();

    assert!(events_of_a_run(&project).contains("is damaged"));
    assert!(file.with_extension("result.damaged").exists());
    assert_eq!(Generated::from(&project).sources, found.sources);

    fs::write(&file, "mocklesstester result 99\n").unwrap();
    assert!(failure(&project).contains("newer MocklessTester"));
    assert_eq!(fs::read(&file).unwrap(), b"mocklesstester result 99\n");
}

#[test]
#[ignore = "slow"]
fn aggregate_joins_tests_and_memory_and_names_a_shard_that_does_not_fit() {
    let folder = tempfile::tempdir().unwrap();
    let with_shards = |mut project: Project, goal| {
        (project.request.goal, project.request.options.shard_dir) = (goal, Some(folder.path().to_owned()));
        project
    };
    let run_shard = |number, exclude: &[&str]| {
        let mut project = with_shards(shop(&[]), Goal::Generate);
        project.request.options.shard = Some(Shard { number, count: 2 });
        project.request.options.exclude = exclude.iter().map(|it| it.to_string()).collect();
        let memory = Memory::open(&project.request.options.state_dir);
        memory.record_unfixable(&ClassName::new("Tax"), &format!("goal {number}"), "");
        memory.save();
        Generated::from(&project).sources.len()
    };
    let mut joined = with_shards(shop(&[]), Goal::Aggregate);
    assert!(failure(&joined).contains("There are no shards"));

    assert_eq!(run_shard(2, &[]), 2);
    assert!(failure(&joined).contains("Shard 1/2 of sample is missing"));
    run_shard(1, &["Till"]);
    assert!(failure(&joined).contains("split different sets of classes"));
    fs::write(folder.path().join("module/1-of-2.shard"), "mocklesstester shard 3\n").unwrap();
    assert!(failure(&joined).contains("is damaged"));
    assert_eq!(run_shard(1, &[]), 2);
    let edited = with_shards(shop(&[("n > 9", "n > 8")]), Goal::Aggregate);
    assert!(failure(&edited).contains("is from another version of Tax"));

    assert_eq!(Generated::from(&joined).sources, Generated::from(&shop(&[])).sources);
    let memory = Memory::open(&joined.request.options.state_dir).unfixable(&ClassName::new("Tax"), 9).concat();
    assert!(memory.contains("goal 1") && memory.contains("goal 2"), "{memory}");
    joined.request.goal = Goal::Generate;
    assert_eq!(searched(&Generated::from(&joined)), [""; 0]);
}

#[test]
#[ignore = "slow"]
fn the_guard_layers_of_another_machine_are_not_reported_for_code_that_ran_here() {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct AnyResult(serde_json::Value);
    impl mockless_store::Stored for AnyResult {
        const KIND: &str = "result";
        const VERSION: u32 = 2;
    }
    let first = shop(&[]);
    Generated::from(&first);
    let files = fs::read_dir(first.request.options.state_dir.join("classes/module")).unwrap();
    for file in files.map(|it| it.unwrap().path()).filter(|it| it.extension().unwrap() == "result") {
        let mut result: AnyResult = mockless_store::load(&file, |problem| panic!("{problem}")).unwrap();
        result.0["guard_layers"] = json!(["agent", "unknown"]);
        mockless_store::save(&file, &result).unwrap();
    }
    let reports_it = |project: Project| {
        events_of_a_run(&project);
        fs::read_to_string(project.request.work_dir.join("generation.json")).unwrap().contains("\"unknown\"")
    };

    assert!(reports_it(after(&first, shop(&[]))));
    assert!(!reports_it(after(&first, shop(&[("n > 9", "n > 8")]))));
}

fn events_of_a_run(project: &Project) -> String {
    let events = Mutex::new(String::new());
    let listen = |event: Event| events.lock().unwrap().push_str(&json!(event).to_string());
    mockless_engine::run(&project.request, &listen, &AtomicBool::new(false)).unwrap();
    events.into_inner().unwrap()
}

/// Each edit replaces a text wherever it occurs.
fn shop(edits: &[(&str, &str)]) -> Project {
    let edited = |source: &str| edits.iter().fold(source.to_owned(), |text, (old, new)| text.replace(old, new));
    let sources = SHOP.map(|(path, source)| (path, edited(source)));
    let mut project = generated::project(&sources.each_ref().map(|(path, source)| (*path, source.as_str())));
    project.request.options.executions_per_class = Some(200);
    project
}

/// With a copy of the earlier project's state.
fn after(earlier: &Project, project: Project) -> Project {
    let [from, to] = [earlier, &project].map(|it| it.request.options.state_dir.join("classes/module"));
    fs::create_dir_all(&to).unwrap();
    for file in fs::read_dir(from).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), to.join(file.file_name())).unwrap();
    }
    project
}

fn with_tests(found: &Generated, project: Project) -> Project {
    for (class, source) in &found.sources {
        let file = project.request.options.output_dir.join(format!("{class}MocklessTest.java"));
        fs::write(Record::path_beside(&file), &found.records[class]).unwrap();
        fs::write(file, source).unwrap();
    }
    project
}

fn searched(run: &Generated) -> Vec<&str> {
    let is_fresh = |stats: &serde_json::Value| stats["seconds"] != 0.0 && stats["reused"] == false;
    run.classes.iter().filter(|(_, class)| is_fresh(&class["stats"])).map(|(name, _)| name.as_str()).collect()
}

fn failure(project: &Project) -> String {
    mockless_engine::run(&project.request, &drop, &AtomicBool::new(false)).unwrap_err().to_string()
}

fn commit(project: &Project, date: &str) {
    for arguments in ["init -q", "add src", "-c user.name=A -c user.email=a@example.invalid commit -qm Change"] {
        git(project.dir(), arguments, date);
    }
}

fn git(folder: &Path, arguments: &str, date: &str) {
    let mut git = Command::new("git");
    let output = git.args(arguments.split(' ')).env("GIT_COMMITTER_DATE", date).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
