//! A program is always valid Java, and does in Java what it did in the interpreter. The gate compiles each test and
//! runs it under JUnit with every recorded outcome as an assertion, so it must find nothing to drop.

use crate::generated::{Generated, project};

const SAMPLES: [(&str, &str); 5] = [
    ("signatures/Generics.java", include_str!("signatures/Generics.java")),
    ("signatures/Overloads.java", include_str!("signatures/Overloads.java")),
    ("signatures/Nests.java", include_str!("signatures/Nests.java")),
    ("signatures/Functions.java", include_str!("signatures/Functions.java")),
    ("signatures/other/Vault.java", include_str!("signatures/other/Vault.java")),
];

const TARGETS: [&str; 4] = ["Generics", "Overloads", "Nests", "Functions"];

#[test]
#[ignore = "slow"]
fn the_gate_drops_nothing_however_awkward_the_signatures() {
    let mut project = project(&SAMPLES);
    project.request.options.classes = TARGETS.map(String::from).into();
    project.request.options.executions_per_class = Some(3_000);
    let mut drops = Vec::new();

    for seed in 1..=3 {
        project.request.options.seed = seed;
        let generated = Generated::from(&project);
        for class in TARGETS {
            let notes = generated.notes(class).filter(|note| note.starts_with("Dropped"));
            drops.extend(notes.map(|note| format!("seed {seed}, {class}: {note}")));
            let tests = generated.source(class).matches("@Test").count();
            assert!(tests >= 10, "seed {seed} gave {class} only {tests} tests, which proves little");
        }
    }

    assert!(drops.is_empty(), "{}", drops.join("\n"));
}

#[test]
fn of_a_text_with_an_identity_hash_only_the_start_is_asserted() {
    let source = r#"package ids;
        public class Badge {
            public String brief() { return "badge of " + new Object(); }
            public String full() { return "x".repeat(300) + " " + new Object(); }
            public String mail() { return "ann@".concat("cafe12.example"); }
        }"#;

    let generated = Generated::from(&project(&[("ids/Badge.java", source)]));

    let tests = generated.source("Badge");
    assert!(tests.contains(r#".startsWith("badge of ")"#), "{tests}");
    assert!(tests.contains(r#".startsWith("x".repeat(60))"#) && !tests.contains("length()"), "{tests}");
    assert!(tests.contains(r#"assertEquals("ann@cafe12.example","#), "{tests}");
    assert_eq!(generated.notes("Badge").count(), 0, "{:#}", generated.classes["Badge"]);
}

#[test]
fn no_test_reads_a_folder_of_the_class_path_as_a_resource() {
    let source = r#"package res;
        public class Loader {
            public int size(boolean own) throws java.io.IOException {
                return own ? Loader.class.getResourceAsStream("").readAllBytes().length : -1;
            }
        }"#;

    let generated = Generated::from(&project(&[("res/Loader.java", source)]));

    let tests = generated.source("Loader");
    assert!(tests.contains("size(false)") && !tests.contains("size(true)"), "{tests}");
}

#[test]
fn a_call_that_leaves_a_task_gets_no_test_and_an_initialiser_may_set_a_property() {
    let autosave = r#"package late;
        import java.util.concurrent.*;
        public class Autosave {
            static { System.setProperty("autosave.loaded", "true"); }
            public String touch(boolean later) {
                if (!later) return "saved";
                CompletableFuture.delayedExecutor(300, TimeUnit.MILLISECONDS).execute(new java.io.File("x")::delete);
                return "scheduled";
            }
        }"#;
    let plain = "package late; public class Plain { public int clamp(int n) { return n < 3 ? 3 : n; } }";

    let generated = Generated::from(&project(&[("late/Autosave.java", autosave), ("late/Plain.java", plain)]));

    let tests = generated.source("Autosave");
    assert!(tests.contains("touch(false)") && !tests.contains("touch(true)"), "{tests}");
    assert!(generated.source("Plain").contains("clamp("));
}
