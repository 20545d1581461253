//! Puts any bytes in the place of a compiled sample's source, and asks every question about the class.

#![no_main]

use std::fs;
use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use mockless_analysis::{Knowledge, Sources};
use mockless_index::fixtures::Fixture;
use mockless_model::ClassName;

const MAIN: &str = include_str!("../../native/analysis/tests/analysis/samples/Sample.java");
const TEST: &str = include_str!("../../native/analysis/tests/analysis/samples/SampleTest.java");

static PROJECT: LazyLock<Fixture> =
    LazyLock::new(|| Fixture::builder().release(17).main(&[MAIN]).test(&[TEST]).build());

fuzz_target!(|bytes: &[u8]| {
    let is_test = bytes.windows(10).any(|window| window == b"SampleTest");
    let (main, test) = if is_test { (MAIN.as_bytes(), bytes) } else { (bytes, TEST.as_bytes()) };
    fs::write(PROJECT.source_root.join("p/Sample.java"), main).expect("a writable temporary folder");
    fs::write(PROJECT.test_source_root.join("p/SampleTest.java"), test).expect("a writable temporary folder");

    let (main_roots, test_roots) = (vec![PROJECT.source_root.clone()], vec![PROJECT.test_source_root.clone()]);
    let knowledge = Knowledge::new(PROJECT.index.clone(), Sources { main_roots, test_roots, ..Sources::default() });
    let target = ClassName::new("p/Sample");
    knowledge.usages(&target);
    knowledge.seeds(&target);
    knowledge.arguments(&target);
    knowledge.forks(&target);
    knowledge.documented_exceptions(&target);
    knowledge.paths(&target);
    knowledge.protocol(&target).check(&["close", "with"]);
});
