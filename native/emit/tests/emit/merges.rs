//! Two branches each add a method to one class and generate. git must merge what they wrote, and the result must pass.

use std::fs;
use std::process::Command;

use mockless_emit::Rendered;
use mockless_java::{Author, Record, authorship};
use mockless_model::{Block, BlockKind, Code, Expected, Literal, TestCase};

use crate::args;
use crate::support::{Junit, Project, equals, throws, ty};

const FEE: &str = "public int fee(int items) { return items * 2; }";
const LABEL: &str = r#"public String label() { return "till"; } private void log() {}"#;
const FIRST: &str = "public java.util.List<String> notes() { return java.util.List.of(\"a\"); } \
                     public boolean isOpen() { return true; }";
const SECOND: &str = "public int refund(int cents) { if (cents < 0) throw new IllegalStateException(); return cents; }";

fn project(methods: &[&str]) -> Project {
    Project::new(
        Junit::Jupiter,
        11,
        "shop.Till",
        &[&format!("package shop; public class Till {{ {} }}", methods.join(" "))],
    )
}

/// With `by_helper`, the test gets its object from a helper that the file lacks so far.
fn test(project: &Project, by_helper: bool, method: &str, argument: Option<i32>, expected: Expected) -> TestCase {
    let (name, body) = ("openTill".to_owned(), Code::template("return new #shop/Till#();"));
    let (params, declarations) = Default::default();
    let helper = Block {
        name,
        kind: BlockKind::Sample,
        params,
        returns: ty("shop.Till"),
        body,
        throws: false,
        declarations,
        clean_up: None,
    };
    let mut case = project.case();
    let till = if by_helper { case.block(&helper, args![]) } else { case.construct("shop.Till", "", args![]) };
    case.call(till, method, argument.map_or(args![], |value| args![value]));
    case.gives(expected)
}

/// `None` if there is a conflict.
fn merge(project: &Project, versions: [String; 3]) -> Option<String> {
    let paths = ["ours", "base", "theirs"].map(|name| project.fixture.test_source_root.join(name));
    paths.iter().zip(versions).for_each(|(path, text)| fs::write(path, text).unwrap());
    let output = Command::new("git").args(["merge-file", "-p"]).args(paths).output().unwrap();
    output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
}

#[test]
fn tests_helpers_imports_and_records_of_two_branches_merge_and_pass() {
    // Only a private method lies between the two new ones, so no test of the base separates them.
    let (label, log) = LABEL.split_at(LABEL.find("private").unwrap());
    let (one, two) = (project(&[FEE, label, FIRST, log]), project(&[FEE, LABEL, SECOND]));
    let both = project(&[FEE, label, FIRST, log, SECOND]);
    let base = both.first_run(&[
        test(&both, false, "fee", Some(0), equals(0)),
        test(&both, false, "fee", Some(2), equals(4)),
        test(&both, false, "label", None, equals("till")),
    ]);

    let first = [
        test(&one, true, "isOpen", None, equals(true)),
        test(&one, true, "notes", None, Expected::Elements(vec![Literal::string("a")])),
    ];
    let mut second: Vec<TestCase> =
        (1..4).map(|cents| test(&two, true, "refund", Some(cents), equals(cents))).collect();
    second.push(test(&two, true, "refund", Some(-1), throws("java.lang.IllegalStateException", None)));
    let ours = one.rerun(&first, &base.source, &base).unwrap();
    let theirs = two.rerun(&second, &base.source, &base).unwrap();

    let merged = |text: fn(&Rendered) -> String| merge(&both, [&ours, &base, &theirs].map(text));
    let source = merged(|it| it.source.clone()).unwrap_or_else(|| panic!("{}\n{}", ours.source, theirs.source));
    let record = merged(|it| it.record.print(&it.source)).expect("the records merge");
    assert_eq!(both.run(&source), 7, "{source}");
    let record = Record::read(Some(&record), &source).unwrap();
    let file = authorship::read(&source, "TillMocklessTest", &record).unwrap();
    assert!(file.members.iter().all(|member| member.author == Author::Generator), "{source}");
    insta::assert_snapshot!(source);
}
