//! Fixtures, helpers, tables, resources, constants and long values.

use mockless_emit::{Constant, file_blocks, render, render_call};
use mockless_model::{ClassName, Expected, Literal, Member, TestCase, Type};

use crate::args;
use crate::support::{Case, Junit, Project, equals, throws};

const SCANNER: &str = r#"package p; import java.io.*; public class Scanner implements Closeable {
    public static final int MODE_STRICT = 2, MAX_DEPTH = 250, RETRIES = 3;
    public enum Kind { WORD, NUMBER, END }
    private final Reader in; private int skipped;
    public Scanner(Reader in) { this.in = in; }
    public Kind next() throws IOException { int c = in.read(); return c < 0 ? Kind.END : c > '9' ? Kind.WORD : Kind.NUMBER; }
    public void skip(int count) throws IOException { skipped += count; in.skip(count); }
    public int skipped() { return skipped; }
    public void close() throws IOException { in.close(); }
    public static int depth(int mode, int width) { return mode == MODE_STRICT ? MAX_DEPTH : width; }
    public static String echo(String text) { if (text.startsWith("!")) throw new IllegalArgumentException("bad " + text); return text.trim(); }
    public static double half(double x) { return x / 2; }
    public static int length(String text) { return text.length(); }
    public static long size(File file) { return file.length(); } }"#;

fn project(junit: Junit, release: u32) -> Project {
    Project::new(junit, release, "p.Scanner", &[SCANNER])
}

fn call(project: &Project, method: &str, args: Vec<mockless_model::Arg>, expected: Expected) -> TestCase {
    let mut case = project.case();
    case.call_static("p.Scanner", method, args);
    case.gives(expected)
}

fn scanning(project: &Project, text: &str, rest: impl FnOnce(&mut Case, usize) -> Expected) -> TestCase {
    let mut case = project.case();
    let reader = case.construct("java.io.StringReader", "", args![text]);
    let scanner = case.construct("p.Scanner", "", args![reader]);
    let expected = rest(&mut case, scanner);
    case.gives(expected)
}

fn next_is(kind: &'static str) -> impl FnOnce(&mut Case, usize) -> Expected {
    move |case, scanner| {
        case.call(scanner, "next", args![]);
        Expected::EnumConstant(ClassName::new("p.Scanner$Kind"), kind.into())
    }
}

fn skipped_after(counts: &'static [i32]) -> impl FnOnce(&mut Case, usize) -> Expected {
    move |case, scanner| {
        for count in counts {
            case.call(scanner, "skip", args![*count]);
        }
        case.call(scanner, "skipped", args![]);
        equals(counts.iter().sum::<i32>())
    }
}

fn tables(project: &Project) -> Vec<TestCase> {
    let echo = |text: &str| call(project, "echo", args![text], equals(text.trim()));
    let refused = |text: &str| {
        call(project, "echo", args![text], throws("java.lang.IllegalArgumentException", Some(&format!("bad {text}"))))
    };
    let kinds =
        [("a", "WORD"), ("1", "NUMBER"), ("", "END")].map(|(text, kind)| scanning(project, text, next_is(kind)));
    let halves = [1.0, 0.2, 3.0].map(|x| call(project, "half", args![x], equals(x / 2.0)));
    [[" a, b", "#", "\"q\" "].map(echo), ["!'", "!\n", "!\u{1}"].map(refused), kinds, halves].concat()
}

#[test]
fn tests_that_differ_only_in_values_are_rows_of_a_table() {
    let project = project(Junit::Jupiter, 11);
    let source = project.check(&tables(&project));

    let again = project.rerun(&tables(&project), &source, &project.first_run(&tables(&project)));
    assert_eq!(again.unwrap().source, source);
    insta::assert_snapshot!(source);
}

#[test]
fn testng_has_data_providers_and_junit_4_lists_its_one_line_examples() {
    let (testng, four) = (project(Junit::TestNg, 11), project(Junit::Four, 8));

    assert_eq!(testng.check(&tables(&testng)).matches("@DataProvider").count(), 4);
    assert_eq!(four.check(&tables(&four)).matches("@Test").count(), 8);
}

#[test]
fn the_usual_object_is_a_fixture_that_is_closed() {
    let project = &project(Junit::Jupiter, 11);
    let usual = [&[][..], &[1], &[1, 1]].map(|counts| scanning(project, "a1", skipped_after(counts)));

    insta::assert_snapshot!(project.check(&usual));
}

#[test]
fn the_fixture_of_junit_4_is_public() {
    let project = &project(Junit::Four, 8);
    let usual = [&[][..], &[1], &[1, 1]].map(|counts| scanning(project, "a1", skipped_after(counts)));

    let source = project.check(&usual);

    assert!(source.contains("@Before\n    public void setUp()") && source.contains("@After\n"), "{source}");
}

#[test]
fn objects_that_are_built_in_several_ways_are_no_fixture() {
    let project = &project(Junit::Jupiter, 11);
    let usual = [&[][..], &[1], &[1, 1]].map(|counts| scanning(project, "a1", skipped_after(counts)));
    let others = [
        scanning(project, "", skipped_after(&[1, 2, 3])),
        scanning(project, "7", next_is("NUMBER")),
        scanning(project, "7x", |case, scanner| {
            case.call(scanner, "next", args![]);
            case.expect(Expected::EnumConstant(ClassName::new("p.Scanner$Kind"), "NUMBER".into()));
            next_is("WORD")(case, scanner)
        }),
    ];

    let source = project.check(&[usual, others].concat());

    assert!(!source.contains("@BeforeEach") && source.matches("try (Scanner").count() == 6, "{source}");
}

#[test]
fn a_number_is_named_if_it_is_rare_or_its_constant_is_about_the_parameter() {
    let mut project = project(Junit::Jupiter, 11);
    let constant = |(name, value): (&str, i32)| Constant {
        field: Member { owner: ClassName::new("p.Scanner"), name: name.into(), descriptor: "I".into() },
        value: Literal::Int(value),
    };
    project.style.constants = [("MODE_STRICT", 2), ("MAX_DEPTH", 250), ("RETRIES", 3)].map(constant).into();

    let source = project.check(&[call(&project, "depth", args![2, 3], equals(250))]);

    assert!(source.contains("assertEquals(Scanner.MAX_DEPTH, Scanner.depth(Scanner.MODE_STRICT, 3));"), "{source}");
}

#[test]
fn long_texts_are_text_blocks_or_else_leave_the_test() {
    let texts = [
        "<a>\n  <b x=\"1\"/> \n</a> the end\n".to_owned(),
        "first \\ \"\"\" line\n\n\tsecond \"line\"".to_owned(),
        "a long line, ".repeat(30),
    ];
    let tests = |project: &Project| -> Vec<TestCase> {
        let hashed = |(at, text): (usize, &String)| match at {
            0 => call(project, "echo", args![text.as_str()], equals(text.trim())),
            _ => call(project, "length", args![text.as_str()], equals(text.len() as i32)),
        };
        texts.iter().enumerate().map(hashed).collect()
    };
    let (old, new) = (project(Junit::Jupiter, 11), project(Junit::Jupiter, 17));

    assert!(!old.check(&tests(&old)).contains("\"\"\"\n"));
    insta::assert_snapshot!(new.check(&tests(&new)));
}

#[test]
fn files_are_in_the_frameworks_temporary_folder() {
    for (junit, field) in [
        (Junit::Jupiter, "@TempDir\n    Path tempDir;"),
        (Junit::Four, "@Rule\n    public final TemporaryFolder tempDir"),
        (Junit::TestNg, "tempDir = Files.createTempDirectory(\"test\");"),
    ] {
        let project = project(junit, 8);
        let blocks = file_blocks(&Type::class("java/io/File"));
        let mut case = project.case();
        let file = case.block(&blocks[0], args!["four"]);
        case.call_static("p.Scanner", "size", args![file]);
        let test = case.gives(equals(4i64));

        let example = render_call(&project.fixture.index, "p", &test.program, 1);
        let source = project.check(&[test]);

        assert!(source.find(field) < source.find("@Test") && source.contains(field), "{source}");
        assert!(example.expression.starts_with("Scanner.size("), "{}", example.expression);
    }
}

#[test]
fn the_branch_that_a_test_alone_takes_names_it_and_a_better_name_replaces_that() {
    let project = project(Junit::Jupiter, 11);
    let evidence = mockless_model::Evidence { conditions: vec!["width exceeds 10".to_owned()], ..Default::default() };
    let mut suite = project.suite(&[TestCase { evidence, ..call(&project, "depth", args![0, 11], equals(11)) }]);
    let name = |suite: &_| render(&project.fixture.index, &project.style, suite, None).unwrap().methods.remove(0).name;

    assert_eq!(name(&suite), "depthReturnsWidthWhenWidthExceedsTen");
    suite.better_names.insert(name(&suite), "depthReturnsTheWidth".to_owned());
    assert_eq!(name(&suite), "depthReturnsTheWidth");
}
