//! What tests are called.

use mockless_emit::render;
use mockless_model::{Arg, Expected, Literal, TestCase};

use crate::args;
use crate::support::{Junit, NULL, Project, equals, throws};

const PARSER: &str = "package p; public class Parser {
    public java.util.List<String> parse(String input) { return null; }
    public boolean accepts(String text, int limit) { return true; }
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

#[test]
fn names_state_the_result_and_what_sets_each_test_apart() {
    let project = &Project::new(Junit::Jupiter, 11, "p.Parser", &[PARSER]);
    let refused = |message| throws("java.lang.IllegalArgumentException", Some(message));
    let one = || Expected::Elements(vec![Literal::string("x")]);
    let cases = [
        (call(project, &[], "parse", args![" "], Expected::Elements(vec![])), "parseReturnsEmptyListWhenInputIsBlank"),
        (call(project, &[], "parse", args![NULL], refused("input is null")), "parseThrowsWhenInputIsNull"),
        (
            call(project, &[], "parse", args!["\""], refused("Quote is not closed: 1")),
            "parseThrowsBecauseQuoteIsNotClosed",
        ),
        (call(project, &[], "parse", args!["-x"], one()), "parseReturnsOneElementWhenInputIsDashX"),
        (call(project, &[], "parse", args!["null"], one()), "parseReturnsOneElementWhenInputIsTheWordNull"),
        (call(project, &[], "accepts", args!["", -1], refused("limit < 0")), "acceptsThrowsWhenLimitIsNegative"),
        (call(project, &[], "accepts", args!["a", 1], equals(true)), "acceptsReturnsTrueWhenLimitIsOne"),
        (call(project, &[], "accepts", args!["a", 42], equals(true)), "acceptsReturnsTrueWhenLimitIsFortyTwo"),
        (
            call(project, &[("reset", args![])], "accepts", args!["a", 1], equals(false)),
            "acceptsReturnsFalseAfterReset",
        ),
        (call(project, &[("skip", args![1])], "accepts", args!["a", 1], equals(false)), "acceptsReturnsFalseAfterSkip"),
        (
            call(project, &[("skip", args![-1])], "accepts", args!["a", 1], equals(false)),
            "acceptsReturnsFalseWhenEarlierCountIsNegativeAfterSkip",
        ),
    ];
    let (tests, expected): (Vec<TestCase>, Vec<&str>) = cases.into_iter().unzip();
    let mut methods = render(&project.fixture.index, &project.style, &project.suite(&tests), None).unwrap().methods;
    assert!(methods.is_sorted_by_key(|method| method.name.starts_with("parse")), "tests are grouped by method");
    methods.sort_by_key(|method| method.test);
    assert_eq!(methods.iter().map(|method| method.name.as_str()).collect::<Vec<_>>(), expected);
}
