//! The typestate that the search, the agents and the report share.

use std::path::Path;
use std::sync::LazyLock;

use mockless_analysis::{Failure, Knowledge, Protocol, Protocols};
use mockless_index::fixtures::Fixture;
use mockless_store::Stored;

use crate::project::{class, compile, knowledge};

static FIXTURE: LazyLock<Fixture> = LazyLock::new(|| {
    let writer = "class W {
        private String name; private int written;
        void name(String n) { name = n; }
        void title(String t) { name = t; }
        void write() { if (name == null) throw new IllegalStateException(); written++; }
        void flush() { written = 0; }
        void parse(String text) { written = text.length(); }
    }";
    compile(&[writer, "class Other {}"], &[])
});

fn open(state_dir: &Path, is_repeatable: bool) -> Knowledge {
    knowledge(&FIXTURE).with_protocols(Protocols::open(state_dir).repeatable(is_repeatable))
}

/// Lets a search of `target` do something with its protocol of `W`, and shares what it has seen.
fn search(knowledge: &Knowledge, target: &str, run: impl FnOnce(&mut Protocol)) {
    let mut protocol = knowledge.protocol_for_search(&class("W"));
    run(&mut protocol);
    knowledge.protocols().learn_from_search(knowledge, &class(target), vec![(class("W"), protocol.sightings())]);
}

fn pass(protocol: &mut Protocol, calls: &[&str]) {
    protocol.reinforce(calls);
    protocol.note_pass(calls, true);
}

fn fail(protocol: &mut Protocol, calls: &[&str]) {
    protocol.note_failure(calls);
    protocol.record_failure(calls, Failure::State);
}

fn repairs(protocol: &Protocol) -> Vec<String> {
    let repairs = protocol.check(&["write"]).unwrap().repairs;
    repairs.iter().map(|repair| format!("{} {:.2}", repair.calls.join(" "), repair.probability)).collect()
}

#[test]
fn what_a_search_or_a_test_has_shown_chooses_the_repair_in_this_run_and_the_next() {
    let folder = tempfile::tempdir().unwrap();
    let (first, w) = (open(folder.path(), false), class("W"));
    assert_eq!(repairs(&first.protocol(&w)), ["name 0.50", "title 0.50"]);

    search(&first, "Other", |protocol| pass(protocol, &["title", "write"]));
    assert_eq!(repairs(&first.protocol(&w)), ["title 0.77", "name 0.23"]);
    assert_eq!(&*first.protocol_for_search(&w).openers(None, "write")[0], "title");

    first.protocols().learn_from_test(&first, &w, &["name", "write"], true);
    first.protocols().learn_from_test(&first, &w, &["name", "write", "flush"], true);
    first.protocols().save();
    assert_eq!(repairs(&open(folder.path(), false).protocol_for_search(&w)), ["name 0.66", "title 0.34"]);
}

#[test]
fn all_searches_together_count_a_pair_once() {
    let folder = tempfile::tempdir().unwrap();
    let knowledge = open(folder.path(), false);
    for target in ["W", "W", "Other"] {
        search(&knowledge, target, |protocol| pass(protocol, &["name", "write", "name", "write"]));
    }
    assert_eq!(knowledge.protocol(&class("W")).count(Some("name"), "write"), 1);
}

#[test]
fn a_search_shares_a_failure_only_if_the_order_is_its_likely_cause() {
    let folder = tempfile::tempdir().unwrap();
    let knowledge = open(folder.path(), false);
    search(&knowledge, "W", |protocol| {
        pass(protocol, &["name", "flush"]);
        fail(protocol, &["name", "flush", "flush"]);
        fail(protocol, &["parse"]);
        fail(protocol, &["title", "flush"]);
        protocol.lift_failures(&["title", "flush"], false);
        protocol.note_pass(&["write", "flush"], false);
    });

    let protocol = knowledge.protocol(&class("W"));
    assert!(protocol.is_blocked(Some("flush"), "flush"));
    assert!(!protocol.is_blocked(None, "parse"), "it never passed, so its argument may be to blame");
    assert!(!protocol.is_blocked(Some("title"), "flush"), "it passed later");
    assert!(protocol.is_blocked(None, "write"), "an object that other code made refutes no guard");

    search(&knowledge, "W", |protocol| protocol.lift_failures(&["flush", "flush"], true));
    assert!(!knowledge.protocol(&class("W")).is_blocked(Some("flush"), "flush"));
}

#[test]
fn in_a_repeatable_run_no_class_depends_on_the_search_of_another() {
    let folder = tempfile::tempdir().unwrap();
    let (knowledge, w) = (open(folder.path(), true), class("W"));
    search(&knowledge, "W", |protocol| pass(protocol, &["name", "write"]));
    search(&knowledge, "Other", |protocol| pass(protocol, &["title", "write"]));

    let counts = |protocol: Protocol| ["name", "title"].map(|last| protocol.count(Some(last), "write"));
    assert_eq!(counts(knowledge.protocol_for_search(&w)), [0, 0]);
    assert_eq!(counts(knowledge.protocol(&w)), [1, 0]);
    assert_eq!(counts(knowledge.protocols().of(&knowledge, &class("Other"), &w)), [0, 1]);
}

#[test]
fn a_file_that_only_the_agents_wrote_still_opens_and_is_kept_for_its_version_of_the_class() {
    /// The entries as they were before the search had any: the class, its version, the calls, and whether they passed.
    #[derive(serde::Serialize)]
    struct Released(serde_json::Value);
    impl Stored for Released {
        const KIND: &str = "call-order";
        const VERSION: u32 = 1;
    }
    let folder = tempfile::tempdir().unwrap();
    let source = std::fs::read(FIXTURE.source_root.join("p/W.java")).unwrap();
    let version = xxhash_rust::xxh3::xxh3_64(&source);
    let entries = serde_json::json!([
        {"class": class("W"), "version": version, "calls": ["flush", "flush"], "passed": false},
        {"class": class("W"), "version": version ^ 1, "calls": ["name", "flush"], "passed": false},
    ]);
    mockless_store::save(&folder.path().join("agents.call-order"), &Released(entries)).unwrap();

    let first = open(folder.path(), false);
    assert!(!first.protocol(&class("W")).is_blocked(Some("name"), "flush"));
    search(&first, "W", |protocol| pass(protocol, &["name", "write"]));
    first.protocols().save();

    assert_eq!(first.notes(), Vec::<String>::new());
    assert!(open(folder.path(), false).protocol(&class("W")).is_blocked(Some("flush"), "flush"));
}
