//! A second run, after the user had their way with the file.

use std::sync::LazyLock;

use mockless_emit::Rendered;
use mockless_java::Record;
use mockless_model::TestCase;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::style::{account_tests, bank};
use crate::support::{Junit, Project};

pub static PROJECT: LazyLock<Project> = LazyLock::new(|| bank(Junit::Jupiter, 11));
pub static TESTS: LazyLock<Vec<TestCase>> = LazyLock::new(|| account_tests(&PROJECT));

/// Checks that a second run adds nothing to the first run's file, once `edit` has changed it.
fn check_unchanged(edit: impl FnOnce(&Rendered) -> String) {
    let first = PROJECT.first_run(&TESTS);
    let edited = edit(&first);
    assert_ne!(edited, first.source, "the edit changed nothing");
    let second = PROJECT.rerun(&TESTS, &edited, &first).unwrap();
    assert_eq!((second.source, second.methods.len()), (edited, 0));
}

pub fn without_test(rendered: &Rendered, test: usize) -> String {
    let lines = &rendered.methods.iter().find(|method| method.test == test).unwrap().lines;
    rendered
        .source
        .split_inclusive('\n')
        .zip(1..)
        .filter(|(_, number)| !lines.contains(number))
        .map(|(line, _)| line)
        .collect()
}

fn is_subsequence(old: &str, new: &str) -> bool {
    let mut new = new.chars();
    old.chars().all(|wanted| new.any(|next| next == wanted))
}

#[test]
fn an_edited_or_renamed_test_is_not_written_again() {
    check_unchanged(|first| first.source.replace("\"Ada\"", "\"Grace\"").replace("void withdraw", "void debit"));
}

#[test]
fn a_deleted_test_is_not_written_again() {
    check_unchanged(|first| without_test(first, 0));
}

#[test]
fn a_deleted_test_is_known_when_its_values_differ() {
    let first = PROJECT.first_run(&TESTS);
    let edited = without_test(&first, 0);
    let mut similar = TESTS[0].clone();
    similar.program.statements[2].args[0] = crate::args!["Grace"].remove(0);
    assert_eq!(PROJECT.rerun(&[similar], &edited, &first).unwrap().source, edited);
}

#[test]
fn a_formatter_changes_nothing_though_it_rewraps_the_marker() {
    check_unchanged(|first| {
        let (start, end) = (first.source.find("//").unwrap() + 2, first.source.find("\nclass").unwrap());
        let words = first.source[start..end].split_whitespace();
        let comment: String = words.map(|word| format!("\n// {word}")).collect();
        let code = without_test(first, 1)[end..].replace("    ", "\t").replace("Ada King", "\" +\n \"Ada King");
        format!("{}{comment}{code}", &first.source[..start])
    });
}

#[test]
fn new_tests_and_imports_are_added_around_the_users_edits() {
    let first = PROJECT.first_run(&TESTS[2..5]);
    let edited = first.source.replace("\"Ada\", Money", "/* } */ \"Ada\",   Money");
    let edited = format!(
        "{}\n    static class List {{ char brace = '}}'; }}\n}} // the end\n",
        edited.trim_end().trim_end_matches('}')
    );
    let edited = edited.replace('\n', "\r\n");
    let second = PROJECT.rerun(&TESTS, &edited, &first).unwrap();

    let mut new_lines = second.source.split_inclusive('\n');
    assert!(edited.split_inclusive('\n').all(|old| new_lines.any(|new| new == old)), "only whole lines are added");
    assert_eq!(second.methods.len(), TESTS.len() - 3);
    assert_eq!(PROJECT.run(&second.source), TESTS.len());
    assert_eq!(PROJECT.rerun(&TESTS, &second.source, &second).unwrap().source, second.source);
    insta::assert_snapshot!(second.source.replace("\r\n", "\n"));
}

#[test]
fn a_test_that_repeats_another_is_written_once() {
    assert_eq!(PROJECT.first_run(&[TESTS[0].clone(), TESTS[0].clone()]).methods.len(), 1);
}

#[test]
fn a_file_that_is_not_ours_to_change_is_refused() {
    let first = PROJECT.first_run(&TESTS);
    let ours = &first.source;
    let refusal = |existing: &str| PROJECT.rerun(&TESTS, existing, &first).unwrap_err().to_string();
    insta::assert_snapshot!(
        [
            refusal("class AccountMocklessTest { String text = \"/* mocklesstester format 2 */\"; }"),
            Record::read(None, &ours.replace("format 2", "format 3")).unwrap_err(),
            refusal(ours.trim_end().trim_end_matches('}')),
            refusal(&ours.replace("class AccountMocklessTest", "class Renamed")),
        ]
        .join("\n")
    );
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_file_is_refused_or_keeps_every_byte(edits in prop::collection::vec((any::<prop::sample::Index>(), 0..9usize, "[{}()\"'/*;@=\\\\é\n ]{0,3}"), 1..4)) {
        let first = PROJECT.first_run(&TESTS[..2]);
        let mut text: Vec<char> = first.source.chars().collect();
        for (at, removed, inserted) in edits {
            let at = at.index(text.len());
            text.splice(at..(at + removed).min(text.len()), inserted.chars());
        }
        let damaged: String = text.into_iter().collect();
        if let Ok(second) = PROJECT.rerun(&TESTS[2..4], &damaged, &first) {
            prop_assert!(is_subsequence(&damaged, &second.source));
        }
    }
}
