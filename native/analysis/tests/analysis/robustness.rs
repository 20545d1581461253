//! No source, however broken or deep, panics or overflows the stack.

use std::fs;

use mockless_index::fixtures::Fixture;
use mockless_java::syntax::{MAX_BYTES, MAX_DEPTH};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::project::{class, compile, knowledge};

const MAIN: &str = include_str!("samples/Sample.java");
const TEST: &str = include_str!("samples/SampleTest.java");

/// Asks every question about sources that no longer match the compiled classes, and returns the notes.
fn analyse(fixture: &Fixture, main: &[u8], test: &[u8]) -> Vec<String> {
    fs::write(fixture.source_root.join("p/Sample.java"), main).unwrap();
    fs::write(fixture.test_source_root.join("p/SampleTest.java"), test).unwrap();
    let (knowledge, target) = (knowledge(fixture), class("Sample"));
    let mut blocks = knowledge.usages(&target).into_iter();
    assert!(blocks.all(|block| !block.body.0.is_empty() && !block.returns.has_variables()));
    knowledge.seeds(&target);
    knowledge.arguments(&target);
    knowledge.forks(&target);
    knowledge.documented_exceptions(&target);
    knowledge.paths(&target);
    let total: f64 = knowledge.protocol(&target).successors(None).iter().map(|(_, share)| share).sum();
    assert!(total == 0.0 || (total - 1.0).abs() < 1e-9);
    knowledge.notes()
}

fn runner(cases: u32) -> TestRunner {
    TestRunner::new(Config { cases, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })
}

#[test]
fn edited_sources_never_panic() {
    let fixture = compile(&[MAIN], &[TEST]);
    assert_eq!(analyse(&fixture, MAIN.as_bytes(), TEST.as_bytes()), Vec::<String>::new());
    // Words of the samples themselves often leave a file that still parses, and so reach the later stages.
    let words: Vec<&str> = [MAIN, TEST]
        .iter()
        .flat_map(|source| source.split_inclusive([' ', '(', '.']))
        .chain(["", "é", "\"", "/*", "\\u"])
        .collect();
    let edits = || prop::collection::vec((any::<Index>(), select(words.clone())), 0..4);
    let edit = |source: &str, edits: Vec<(Index, &str)>| {
        let mut words: Vec<&str> = source.split_inclusive([' ', '(', '.']).collect();
        edits.into_iter().for_each(|(at, word)| *at.get_mut(&mut words) = word);
        words.concat().into_bytes()
    };
    let outcome = runner(150).run(&(edits(), edits()), |(main, test)| {
        analyse(&fixture, &edit(MAIN, main), &edit(TEST, test));
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn truncated_sources_with_random_bytes_never_panic() {
    let fixture = compile(&[MAIN], &[TEST]);
    let outcome = runner(60).run(&(any::<Index>(), any::<Vec<u8>>()), |(cut, noise)| {
        let damage = |source: &str| [&source.as_bytes()[..cut.index(source.len())], &noise].concat();
        analyse(&fixture, &damage(MAIN), &damage(TEST));
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn deep_nesting_is_analysed_up_to_the_limit_and_refused_by_name_past_it() {
    let fixture = compile(&[MAIN], &[TEST]);
    // What precedes the nesting, what opens a level, the core, what closes a level, the end, and nodes a level.
    let shapes = [
        ("new Sample(", "(", "name", ")", ");", 1),
        ("new Sample(", "closed ? name : ", "name", "", ");", 1),
        ("new Sample(name)", "", "", ".with(name)", ";", 1),
        ("", "new Sample(", "name", ")", ";", 2),
        ("if (", "!", "closed", "", ") throw null;", 1),
        ("", "if (closed) return; else ", "close();", "", "", 1),
        ("", "while (closed) ", "close();", "", "", 1),
        ("", "try { return; } finally { ", "close();", "}", "", 3),
        ("Object o = ", "x -> ", "new Sample(name)", "", ";", 1),
        ("", "List<", "Sample", ">", " list = null; new Sample(list.get(0));", 2),
        ("", "class L { void m() { ", "close();", "} }", "", 4),
    ];
    for (before, open, core, close, after, nodes) in shapes {
        let analyse_at = |depth: usize| {
            let body = format!("{before}{}{core}{}{after}", open.repeat(depth), close.repeat(depth));
            let main = format!("package p; class Sample {{ String name; boolean closed; void close() {{ {body} }} }}");
            analyse(&fixture, main.as_bytes(), TEST.as_bytes())
        };
        assert_eq!(analyse_at((MAX_DEPTH - 20) / nodes), Vec::<String>::new(), "{open}{close}");
        let notes = analyse_at(5 * MAX_DEPTH);
        assert!(
            notes[0].contains("p/Sample.java: it is nested more than 1000 levels deep"),
            "{open}{close}: {notes:?}"
        );
    }
}

#[test]
fn long_concatenation_is_not_refused() {
    let main = format!("package p; class Sample {{ String name = {}null; }}", "\"text\" + ".repeat(5 * MAX_DEPTH));
    assert_eq!(analyse(&compile(&[MAIN], &[TEST]), main.as_bytes(), TEST.as_bytes()), Vec::<String>::new());
}

#[test]
fn oversized_file_is_refused_by_name() {
    let notes = analyse(&compile(&[MAIN], &[TEST]), &vec![b' '; MAX_BYTES + 1], TEST.as_bytes());
    assert!(notes[0].contains("src/main/java/p/Sample.java: it is larger than 4 MiB"), "{notes:?}");
}
