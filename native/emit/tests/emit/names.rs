//! What tests are called.

use mockless_emit::render;
use mockless_model::{Arg, Cause, Change, ClassName, Expected, Literal, Proof, TestCase};

use crate::args;
use crate::support::{Junit, NULL, Project, equals, throws};

const PARSER: &str = "package p; public class Parser {
    public java.util.List<String> parse(String input) { return null; }
    public boolean accepts(String text, int limit) { return true; }
    public String escape(String text) { return text; }
    public int position() { return 0; }
    public void reset() {}
    public void skip(int count) {} }";

fn call(project: &Project, before: &[(&str, Vec<Arg>)], method: &str, args: Vec<Arg>, expected: Expected) -> TestCase {
    let mut case = project.case();
    let parser = case.construct("p.Parser", "", args![]);
    for (method, args) in before {
        case.call(parser, method, args.clone());
    }
    case.call(parser, method, args);
    case.gives(expected)
}

/// The test with a decisive cause, as the search would have proved it.
fn because(mut case: TestCase, cause: impl Fn(usize) -> Cause) -> TestCase {
    case.evidence.proofs.push(Proof { cause: cause(case.focus), is_decisive: true });
    case
}

fn argument(position: usize) -> impl Fn(usize) -> Cause {
    move |focus| Cause::Argument { place: (focus, position), instead: Some(Literal::Int(1)) }
}

fn part(text: &str) -> impl Fn(usize) -> Cause {
    move |focus| Cause::Part { place: (focus, 1), text: text.to_owned() }
}

fn check(project: &Project, cases: Vec<(TestCase, &str)>) {
    let (tests, expected): (Vec<TestCase>, Vec<&str>) = cases.into_iter().unzip();
    let mut methods = render(&project.fixture.index, &project.style, &project.suite(&tests), None).unwrap().methods;
    methods.sort_by_key(|method| method.test);
    assert_eq!(methods.iter().map(|method| method.name.as_str()).collect::<Vec<_>>(), expected);
}

#[test]
fn an_exception_is_named_only_after_a_cause_that_is_proved_or_that_its_message_gives() {
    let project = &Project::new(Junit::Jupiter, 11, "p.Parser", &[PARSER]);
    let refused = |message| throws("java.lang.IllegalArgumentException", Some(message));
    let accepts = |before, args, message| call(project, before, "accepts", args, refused(message));
    let reset = [("reset", args![])];
    let cases = vec![
        (call(project, &[], "parse", args![NULL], refused("#17")), "parseThrowsIllegalArgumentException"),
        (
            call(project, &[], "parse", args!["\""], refused("Quote is not closed: 1")),
            "parseThrowsWhenQuoteIsNotClosed",
        ),
        (because(accepts(&[], args!["", -1], "limit < 0"), argument(2)), "acceptsThrowsWhenLimitIsNegative"),
        (because(accepts(&[], args!["", 90], "90"), argument(2)), "acceptsThrowsWhenLimitIsTooLarge"),
        (because(accepts(&reset, args!["a", 0], "#3"), |_| Cause::Call(1)), "acceptsThrowsAfterReset"),
        (
            because(call(project, &[], "escape", args!["1.02"], refused("1")), argument(1)),
            "escapeThrowsWhenTextIsInvalid",
        ),
        (
            because(call(project, &[], "position", args![], refused("#4")), |_| Cause::MissingCall("skip".into())),
            "positionThrowsBeforeSkip",
        ),
    ];
    check(project, cases);
}

#[test]
fn the_ordinary_case_says_what_the_call_does_and_the_others_how_their_input_differs() {
    let project = &Project::new(Junit::Jupiter, 11, "p.Parser", &[PARSER]);
    let escape = |text: &str, escaped: &str| call(project, &[], "escape", args![text], equals(escaped));
    let mut skip = project.case();
    let parser = skip.construct("p.Parser", "", args![]);
    skip.call(parser, "skip", args![5]);
    skip.call(parser, "position", args![]);
    let mut skip = TestCase { focus: 1, ..skip.gives(equals(5)) };
    skip.evidence.changes.insert(2, Change::Increased);
    let blank = call(project, &[], "parse", args![" "], Expected::Elements(vec![]));
    let cases = vec![
        (because(escape("a<b", "a&lt;b"), part("<")), "escapeReturnsEscapedText"),
        (because(escape("a&b", "a&amp;b"), part("&")), "escapeHandlesAmpersand"),
        (because(blank, argument(1)), "parseReturnsEmptyListWhenInputIsBlank"),
        (skip, "skipIncreasesPosition"),
    ];
    check(project, cases);
}

const EDITOR: &str = "package p; public class Parser {
    public enum Kind { NULL }
    public Kind kind() { return null; }
    public String evaluate(String text) { return text; }
    public java.util.List<String> merge(String text) { return null; }
    public void setCode(String code) {}
    public void rename(String code) {}
    public void admit(String name) {}
    public String getCode() { return null; }
    public String describe() { return null; } }";

#[test]
fn a_name_claims_no_more_than_the_assertions_show() {
    let project = &Project::new(Junit::Jupiter, 11, "p.Parser", &[EDITOR]);
    let changing = |method: &str, text: &str, getter: &str, after: &str| {
        let mut case = project.case();
        let parser = case.construct("p.Parser", "", args![]);
        case.call(parser, method, args![text]);
        case.call(parser, getter, args![]);
        let mut case = TestCase { focus: 1, ..case.gives(equals(after)) };
        case.evidence.changes.insert(2, Change::Replaced);
        case
    };
    let null = Expected::EnumConstant(ClassName::new("p.Parser$Kind"), "NULL".into());
    let merged = Expected::Elements(vec![Literal::string("pear")]);
    let cases = vec![
        (call(project, &[], "evaluate", args!["--verbose"], equals("verbose")), "evaluateRemovesDoubleHyphen"),
        (call(project, &[], "merge", args!["apple"], merged), "mergeHandlesPlainText"),
        (call(project, &[], "kind", args![], null), "kindReturnsNullKindByDefault"),
        (changing("setCode", "Pen ", "getCode", "Pen"), "setCodeTrimsCode"),
        (changing("rename", "Pen", "getCode", "pen"), "renameLowerCasesCode"),
        (changing("admit", "Ada", "describe", "1 guest"), "admitUpdatesDescription"),
    ];
    check(project, cases);
}

#[test]
fn an_exception_is_named_by_a_message_that_has_a_number_or_a_slash_in_it() {
    let project = &Project::new(Junit::Jupiter, 11, "p.Parser", &[PARSER]);
    let refused = |method, args, message| {
        call(project, &[], method, args, throws("java.lang.IllegalArgumentException", Some(message)))
    };
    let cases = vec![
        (refused("skip", args![4], "Index 4 out of bounds"), "skipThrowsWhenIndexIsOutOfBounds"),
        (refused("parse", args!["alpha"], "unknown / bad mode alpha"), "parseThrowsForUnknownOrBadMode"),
    ];
    check(project, cases);
}

#[test]
fn a_call_that_fills_an_argument_is_no_cause() {
    let source = "package p; public class Parser { public boolean accepts(StringBuilder text) { return true; } }";
    let project = &Project::new(Junit::Jupiter, 11, "p.Parser", &[source]);
    let mut case = project.case();
    let parser = case.construct("p.Parser", "", args![]);
    let text = case.construct("java.lang.StringBuilder", "()V", args![]);
    let filling = case.call(text, "appendCodePoint", args![97]);
    case.call(parser, "accepts", vec![Arg::Var(text)]);
    check(project, vec![(because(case.gives(equals(false)), |_| Cause::Call(filling)), "acceptsReturnsFalse")]);
}
