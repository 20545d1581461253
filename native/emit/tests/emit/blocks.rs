//! Helpers: mined set-up, minimal subclasses and fakes.

use mockless_emit::{Constant, render_blocks, subclass_blocks};
use mockless_model::{Arg, Block, BlockKind, BlockParam, ClassName, Code, Finals, Literal, Member, TestCase};

use crate::args;
use crate::support::{Junit, NULL, Project, equals, ty};

const SOURCES: [&str; 4] = [
    "package lib; import java.util.*; public abstract class Shape<T extends Number> implements java.io.Serializable {
        protected int sides;
        protected Shape(String name, T size) throws java.io.IOException {}
        protected Shape() {}
        Shape(int hidden) {}
        public abstract int getSides();
        protected abstract T area(T scale, String... units);
        public abstract <R extends Comparable<R> & Cloneable> R visit(List<? super R> sink);
        @Deprecated public abstract void draw();
        public String describe() { return getSides() + \" \" + area(null); } }",
    "package lib; public abstract class Closed { abstract void internal(); }",
    "package p; import java.util.*; public interface Store<K> {
        int size(); boolean isEmpty(); String name(); Long version(); byte flags(); List<K> keys();
        Optional<K> find(K key); Store<K> copy(); int[] counts(); boolean equals(Object other); }",
    "package p; public class Ledger {
        final String text;
        public Ledger(String name, Object limit) { text = name + limit; }
        public String text() { return text; } }",
];

fn project() -> Project {
    Project::new(Junit::Jupiter, 8, "p.Ledger", &SOURCES)
}

/// Text between `#` signs is a type.
fn code(template: &str) -> Code {
    let mut code = Code::default();
    for (position, part) in template.split('#').enumerate() {
        if position % 2 == 0 {
            code.text(part)
        } else {
            code.ty(&ty(part))
        };
    }
    code
}

fn ledger_block(file: &str, prefix: &str) -> Block {
    let param = |name: &str, class: &str| BlockParam { name: name.to_owned(), ty: ty(class), original: None };
    Block {
        name: "newLedger".to_owned(),
        kind: BlockKind::Usage { place: format!("p/{file}.java:3") },
        params: vec![param("name", "String"), param("limit", "int"), param("rounds", "int")],
        returns: ty("p.Ledger"),
        body: code("rounds++;\nreturn new #p.Ledger#(prefixed(name), limit);\n"),
        throws: false,
        clean_up: None,
        declarations: vec![
            code(&format!("private static final #String# PREFIX = \"{prefix}\";")),
            code("private static #String# prefixed(#String# name) {\n    return PREFIX + name;\n}"),
        ],
    }
}

fn calling(project: &Project, block: &Block, args: Vec<Arg>, method: &str, result: &str) -> TestCase {
    let mut case = project.case();
    let made = case.block(block, args);
    case.call(made, method, args![]);
    case.gives(equals(result))
}

#[test]
fn helpers_are_printed_once_with_unique_names_and_shared_literals_folded() {
    let project = project();
    let (first, second) = (ledger_block("Books", "é"), ledger_block("AuditTest", "b"));
    let tests = [
        calling(&project, &first, args!["x", 5, 0], "text", "éx5"),
        calling(&project, &first, args!["y", 5, 0], "text", "éy5"),
        calling(&project, &second, args!["z", 6, 0], "text", "bz6"),
    ];
    let source = project.check(&tests);
    insta::assert_snapshot!(source);

    let first_run = project.first_run(&tests);
    let rerun = |tests: &[TestCase], source: &str| project.rerun(tests, source, &first_run).unwrap();
    let edited = source.replace("rounds++;", "");
    assert_eq!(rerun(&tests, &edited).source, edited, "an edited helper brings no test back");
    let more = rerun(&[tests[0].clone(), calling(&project, &first, args!["w", 5, 0], "text", "éw5")], &source);
    assert_eq!((more.methods.len(), more.helpers.len()), (1, 0), "a helper that is there is used again");
}

#[test]
fn final_is_added_where_it_compiles_and_makes_no_test_or_helper_seem_new() {
    let mut project = project();
    let block = ledger_block("Books", "a");
    let tests = ["x", "a name so long that its test stays apart"]
        .map(|name| calling(&project, &block, args![name, 5, 0], "text", &format!("a{name}5")));
    project.style.conventions.finals = Finals { locals: true, parameters: true };
    let source = project.check(&tests);
    assert!(source.contains("final Ledger ledger") && source.contains("prefixed(final String name)"), "{source}");

    let first_run = project.first_run(&tests);
    // So it is when a style check asked for `final`, and the project's own tests do not show the habit.
    project.style.conventions.finals = Finals::default();
    let rerun = |tests: &[TestCase]| project.rerun(tests, &source, &first_run).unwrap();
    assert_eq!(rerun(&tests).source, source);
    let more = rerun(&[tests[0].clone(), calling(&project, &block, args!["w", 5, 0], "text", "aw5")]);
    assert_eq!((more.methods.len(), more.helpers.len()), (1, 0));
}

#[test]
fn a_sample_file_and_its_damage_are_named_in_the_test_and_not_by_a_constant_of_the_same_value() {
    let reader = "package p; public class Reader {
        public static final int MOST_PAGES = 40;
        private final java.io.DataInputStream in;
        public Reader(java.io.DataInputStream in) { this.in = in; }
        public int skip(int count) throws java.io.IOException { return in.skipBytes(count); }
        public int last() throws java.io.IOException { in.skip(in.available() - 1); return in.read(); } }";
    let mut project = Project::new(Junit::Jupiter, 8, "p.Reader", &[reader]);
    let field = Member { owner: ClassName::new("p.Reader"), name: "MOST_PAGES".into(), descriptor: "I".into() };
    project.style.constants = vec![Constant { field, value: Literal::Int(40) }];
    let block = |name: &str, kind, params: &[(&str, &str)], body| Block {
        name: name.to_owned(),
        kind,
        params: params.iter().map(|&(name, of)| BlockParam { name: name.into(), ty: ty(of), original: None }).collect(),
        returns: ty("byte[]"),
        body: code(body),
        throws: false,
        declarations: Vec::new(),
        clean_up: None,
    };
    let resource =
        block("resource", BlockKind::Resource, &[("name", "String")], "return new byte[36 + name.length()];");
    let params = [("bytes", "byte[]"), ("offset", "int"), ("patch", "byte[]")];
    let overwrite = block("overwrite", BlockKind::Overwrite, &params, "bytes[offset] = patch[0];\nreturn bytes;");
    let reading = |is_cut: bool, place: i32, method: &str, args: Vec<Arg>, result: i32| {
        let mut case = project.case();
        let file = Arg::Var(case.block(&resource, args!["a.bin"]));
        let damaged = match is_cut {
            true => {
                case.call_static("java.util.Arrays", "copyOf([BI)[B", vec![file, Arg::Literal(Literal::Int(place))])
            }
            false => {
                let [offset, patch] = [Literal::Int(place), Literal::Bytes([7].into())].map(Arg::Literal);
                case.block(&overwrite, vec![file, offset, patch])
            }
        };
        let bytes = case.construct("java.io.ByteArrayInputStream", "([B)V", vec![Arg::Var(damaged)]);
        let data = case.construct("java.io.DataInputStream", "(Ljava/io/InputStream;)V", vec![Arg::Var(bytes)]);
        let reader = case.construct("p.Reader", "(Ljava/io/DataInputStream;)V", vec![Arg::Var(data)]);
        case.call(reader, method, args);
        case.gives(equals(result))
    };

    let source = project.check(&[
        reading(false, 40, "last", args![], 7),
        reading(false, 9, "skip", args![3], 3),
        reading(true, 40, "last", args![], 0),
        reading(true, 8, "skip", args![5], 5),
    ]);

    for call in ["(overwrite(resource(\"a.bin\"), 40, new byte[] {7}))", "(Arrays.copyOf(resource(\"a.bin\"), 40))"] {
        assert!(source.contains(&format!("newReader{call}")), "{call} is not in\n{source}");
    }
}

#[test]
fn subclasses_and_fakes_implement_the_least_that_compiles() {
    let project = project();
    let blocks = |class: &str| subclass_blocks(&project.fixture.index, &ty(class), "p");
    let (shapes, stores) = (blocks("lib.Shape<Integer>"), blocks("p.Store<String>"));
    assert_eq!((shapes.len(), stores.len()), (2, 1));
    assert!(blocks("lib.Closed").is_empty() && blocks("String").is_empty());

    let tests = [
        calling(&project, &shapes[0], args!["square", 1, 4, 9], "describe", "4 9"),
        calling(&project, &shapes[0], args!["square", 1, 3, 9], "describe", "3 9"),
        calling(&project, &stores[0], args![0, true, "main", Literal::Long(1)], "name", "main"),
    ];
    insta::assert_snapshot!(project.check(&tests));
    let raw = blocks("lib.Shape");
    assert!(
        project
            .check(&[calling(&project, &raw[1], args![4, NULL, NULL], "describe", "4 null")])
            .contains("\"rawtypes\"")
    );
}

#[test]
fn a_block_compiles_on_its_own_for_the_worker() {
    let project = project();
    let mut blocks = subclass_blocks(&project.fixture.index, &ty("lib.Shape<?>"), "p");
    blocks.push(ledger_block("Books", "é"));
    for block in [&blocks[0], &blocks[2]] {
        let source = render_blocks(&project.fixture.index, "p", "Factory", block);
        assert!(source.is_ascii() && source.contains(" build(") && source.contains(") throws Exception {"), "{source}");
        project.compile("Factory", &source);
    }
}
