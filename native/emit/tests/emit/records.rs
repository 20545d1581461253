//! The record beside a test file: what it remembers, what happens without it, and how the files of 0.1.0 get one.

use mockless_emit::{Rendered, render};
use mockless_java::{Author, FileKind, Record, TestFile, authorship, edit, migration};
use mockless_model::{Test, TestBody, TestCase};

use crate::reruns::{PROJECT, TESTS, without_test};
use crate::support::identified;

const RELEASED_TESTS: &str = include_str!("release-0.1.0/tests.java.txt");
const RELEASED_APPENDED: &str = include_str!("release-0.1.0/appended.java.txt");
const RELEASED_FAKE: &str = include_str!("release-0.1.0/fake.java.txt");
const CLASS: &str = "AccountMocklessTest";

fn without_member(source: &str, name: &str) -> String {
    let file = TestFile::parse(source, CLASS).unwrap();
    edit::apply(source, [edit::removal(&file.members.iter().find(|member| member.name == name).unwrap().extent)])
}

fn names_by(author: Author, source: &str, record: &Record) -> Vec<String> {
    let members = authorship::read(source, CLASS, record).unwrap().members;
    members.into_iter().filter(|member| member.author == author).map(|member| member.name).collect()
}

fn new_names(rendered: &Rendered) -> Vec<&str> {
    rendered.methods.iter().map(|method| method.name.as_str()).collect()
}

/// A test that would get another name and other values than `TESTS[2]`, as a later release might write it.
fn rewritten() -> TestCase {
    let mut case = TESTS[2].clone();
    case.evidence.conditions = vec!["balance covers amount".to_owned()];
    case.program.statements[case.focus].args[1] = crate::args![10i64].remove(0);
    *case.expected.values_mut().next().unwrap() = crate::support::equals(0i64);
    case
}

fn count_written(test: Test, source: &str, record: &Record) -> usize {
    let suite = mockless_emit::Suite { tests: vec![test], ..PROJECT.suite(&[]) };
    render(&PROJECT.fixture.index, &PROJECT.style, &suite, Some((source, record))).unwrap().methods.len()
}

#[test]
fn a_deleted_test_does_not_come_back_under_another_name_with_other_values() {
    let first = PROJECT.first_run(&TESTS);
    let source = without_test(&first, 2);
    let same_behaviour = Test { body: TestBody::Program(rewritten()), ..identified(&TESTS[2]) };
    let mut other_behaviour = same_behaviour.clone();
    other_behaviour.id.behaviour += 1;

    assert_eq!(count_written(same_behaviour, &source, &first.record), 0);
    assert_eq!(count_written(other_behaviour, &source, &first.record), 1);
}

#[test]
fn deleting_one_of_a_methods_tests_leaves_room_for_other_paths_through_its_helpers() {
    let on_path = |case: &TestCase, path| {
        let test = identified(case);
        Test { id: mockless_model::TestId { path, ..identified(&TESTS[2]).id }, ..test }
    };
    let suite =
        mockless_emit::Suite { tests: vec![on_path(&TESTS[2], 1), on_path(&TESTS[1], 2)], ..PROJECT.suite(&[]) };
    let first = render(&PROJECT.fixture.index, &PROJECT.style, &suite, None).unwrap();
    let one_left = without_test(&first, 0);
    let none_left = without_member(&one_left, &first.methods[1].name);

    assert_eq!(count_written(on_path(&rewritten(), 1), &one_left, &first.record), 0);
    assert_eq!(count_written(on_path(&rewritten(), 3), &one_left, &first.record), 1);
    assert_eq!(count_written(on_path(&rewritten(), 3), &none_left, &first.record), 0);
}

#[test]
fn the_record_has_a_line_for_each_member_and_the_licence_of_its_source() {
    let first = PROJECT.first_run(&TESTS);

    insta::assert_snapshot!(first.record.print(&format!("/*\n * Licensed to Acme.\n */\n{}", first.source)));
}

#[test]
fn without_the_record_or_the_comment_every_test_is_a_persons() {
    let first = PROJECT.first_run(&TESTS[..2]);
    let uncommented = first.source.replace(mockless_java::marker::COMMENT, "");

    assert_eq!(Record::read(None, &first.source), Ok(Record::default()));
    assert_eq!(Record::read(Some(&first.record.print("")), &uncommented), Ok(Record::default()));
    let second = PROJECT.add_to(&TESTS[..3], &first.source);
    assert_eq!(names_by(Author::Generator, &second.source, &second.record), ["withdrawUpdatesBalance"]);
}

#[test]
fn both_sides_of_a_conflict_are_read_and_other_damage_is_refused() {
    let first = PROJECT.first_run(&TESTS);
    let text = first.record.print(&first.source);
    let mut lines: Vec<&str> = text.lines().collect();
    for (at, marker) in [(8, ">>>>>>> theirs"), (6, "======="), (4, "<<<<<<< HEAD")] {
        lines.insert(at, marker);
    }
    let read = |text: &str| Record::read(Some(text), &first.source);

    assert_eq!(read(&lines.join("\r\n")).unwrap().print(&first.source), text);
    assert!(read(&text.replacen(':', ";", 1)).unwrap_err().contains("is damaged"));
    assert!(read("").unwrap_err().contains("is damaged"));
    assert!(read(&text.replace("format 2", "format 3")).unwrap_err().contains("newer"));
}

#[test]
fn files_of_the_last_release_keep_their_edits_and_deletions() {
    for (released, kind) in [(RELEASED_TESTS, FileKind::Tests), (RELEASED_APPENDED, FileKind::Appended)] {
        let source = without_member(released, "withdrawThrowsWhenAmountIsNegative").replace("(3L)", "(1L + 2L)");
        let tests = [
            &TESTS[..],
            &[crate::style::with_account(&PROJECT, |case, account| {
                let focus = case.call(account, "getOwner", crate::args![]);
                case.expect(crate::support::equals("Ada"));
                focus
            })],
        ]
        .concat();

        let second = PROJECT.add_to(&tests, &source);
        let third = PROJECT.rerun(&tests, &second.source, &second).unwrap();

        assert_eq!(new_names(&second), ["getOwnerReturnsOwner"]);
        assert_eq!((second.record.kind, third.methods.len()), (kind, 0));
        assert_eq!(names_by(Author::Editor, &second.source, &second.record), ["withdrawLeavesBalanceCentsAtSeven"]);
        assert!(names_by(Author::Generator, &second.source, &second.record).contains(&"newAccount".to_owned()));
        assert!(second.source.contains("(1L + 2L)") && !second.source.contains("/*"), "{}", second.source);
        assert_eq!(second.source.matches("mocklesstester").count(), usize::from(kind == FileKind::Tests));
    }
}

#[test]
fn what_a_person_wrote_in_the_old_comment_stays() {
    let upgraded = migration::upgraded(&RELEASED_TESTS.replace("that way.", "that way. Ask Ada before 1 May."));

    assert!(
        upgraded.contains("format 2. Edit or delete any test: later runs leave it that way. Ask Ada before 1 May.")
    );
    assert!(!upgraded.contains("32ba5db8f9bc"), "{upgraded}");
}

#[test]
fn a_fake_of_the_last_release_is_ours_until_a_member_is_edited() {
    let edit = |source: &str| source.replace("return sendResult;", "return true;");
    let (record, upgraded) = (Record::read(None, RELEASED_FAKE).unwrap(), migration::upgraded(RELEASED_FAKE));
    let kind_of = |source: &str| Record::read(Some(&record.print(source)), source).unwrap().kind;

    assert_eq!(record, Record::of_all(FileKind::Fake, RELEASED_FAKE, "FakeMailer"));
    assert_eq!(Record::read(None, &edit(RELEASED_FAKE)), Ok(Record::default()));
    assert!(upgraded.contains(&format!("\n{}\n/** Stands in", mockless_java::marker::COMMENT)), "{upgraded}");
    assert_eq!([kind_of(&upgraded), kind_of(&edit(&upgraded))], [FileKind::Fake, FileKind::HandWritten]);
}
