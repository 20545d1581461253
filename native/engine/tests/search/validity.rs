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
