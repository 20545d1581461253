use std::fs;
use std::process::Command;

use mockless_analysis::{Knowledge, Sources};
use mockless_index::fixtures::{Fixture, java_home};
use mockless_model::{ClassName, Literal, Type};

use crate::project::{class, compile, knowledge, sources};

#[test]
fn a_test_in_memory_teaches_what_one_on_disk_would_and_changes_no_other_answer() {
    let main = "public class A { public A(Runnable first, String word) {} public void go() {} }";
    let on_disk = r#"class ATest { @Test void t() { new A(null, "from disk").go(); } }"#;
    let in_memory = r#"class NewTest {
        static class Idle implements Runnable { public void run() {} }
        private A make() { return new A(new Idle(), "from memory"); }
        @Test void t() { make().go(); }
    }"#;
    let (project, other) = (compile(&[main], &[on_disk]), compile(&[main], &[in_memory]));
    let source = fs::read_to_string(other.test_source_root.join("p/NewTest.java")).unwrap();
    let class_file = |name| (class(name), fs::read(other.test_class_dir.join(format!("p/{name}.class"))).unwrap());
    let (usual, target) = (knowledge(&project), class("A"));

    let taught = usual.with_only_test(source, ["NewTest", "NewTest$Idle"].map(class_file).into());

    assert_eq!(taught.seeds(&target), [Literal::string("from memory")]);
    assert!(taught.usages(&target).iter().any(|block| !block.declarations.is_empty()), "no usage has a copy of Idle");
    let code = |knowledge: &Knowledge| {
        Vec::from_iter(knowledge.usages(&target).into_iter().map(|it| (it.body, it.declarations)))
    };
    assert_eq!(code(&taught), code(&knowledge(&other)));
    assert_eq!(usual.seeds(&target), [Literal::string("from disk")]);
    assert!(!project.index.subtypes(&ClassName::new("java/lang/Runnable")).contains(&class("NewTest$Idle")));
}

#[test]
fn seeds_come_from_tests_and_javadoc_examples() {
    let main = "class A {\n/** Such as {@code parse(\"1h30m\", -2)}. <pre>\n * &lt;a/&gt;\n * </pre> Not \"prose\". */ void parse(Object o) {} }";
    let test = r#"class ATest { @Test void t() { assertEquals("result", 0x10); new A().parse(new byte[] {1, (byte) 0xff}); } }"#;
    let unrelated = r#"class BTest { String other = "other"; }"#;
    let seeds = knowledge(&compile(&[main], &[test, unrelated])).seeds(&class("A"));
    let text = Literal::string;
    let expected = [
        Literal::Bytes([1, 255].into()),
        text("<a/>"),
        text("1h30m"),
        Literal::Int(-2),
        text("result"),
        Literal::Int(16),
    ];
    assert_eq!(seeds, expected);
}

#[test]
fn the_magic_numbers_of_a_class_that_the_target_calls_are_seeds_and_its_tables_are_not() {
    let target = "class A { boolean accepts(byte[] head) { return Format.matches(head); } }";
    let format =
        "class Format { static final byte[] MAGIC = {'7', (byte) 0xBC}, TABLE = {0,1,2,3,4,5,6,7,8,9,10,11,12};
        static boolean matches(byte[] head) { return java.util.Arrays.equals(head, MAGIC); } }";
    let unrelated = "class Other { static final byte[] MAGIC = {1, 2}; }";

    let seeds = knowledge(&compile(&[target, format, unrelated], &[])).seeds(&class("A"));

    assert_eq!(seeds, [Literal::Bytes([b'7', 0xbc].into())]);
}

#[test]
fn constants_are_known_by_the_parameter_that_production_code_or_a_test_passes_them_to() {
    let target = "class A { void put(String key, Object value, int... flags) {} }";
    let caller = r#"class B { static final String KEY = "ke" + "y";
        void fill(A a, String other) { a.put(KEY, B.class); a.put(other.concat("jdk"), null, 4, 8); } }"#;
    let test = r#"class ATest { @Test void t() { String key = "local"; new A().put(key, ('c')); } }"#;
    let unrelated = r#"class C { void put(String key) { put("unrelated"); } }"#;

    let arguments = knowledge(&compile(&[target, caller, unrelated], &[test])).arguments(&class("A"));

    let found: Vec<_> = arguments.iter().map(|(method, values)| (&*method.name, &values[..2])).collect();
    let keys = vec![Literal::string("key"), Literal::string("local")];
    let values = vec![Literal::Class(Type::Class(class("B"), Vec::new())), Literal::Char('c' as u16)];
    assert_eq!(found, [("put", &[keys, values][..])]);
}

#[test]
fn documented_exceptions_are_inherited_through_a_sources_jar() {
    let library = Fixture::compile(&["package lib; import java.io.IOException; public interface Sink<T> {
        /** @throws IOException if full */ void put(T value) throws IOException; }"]);
    let jar = library.base_dir.join("lib-sources.jar");
    let packed = Command::new(java_home().join("bin/jar"))
        .arg("cf")
        .arg(&jar)
        .arg("-C")
        .arg(&library.source_root)
        .arg(".")
        .status();
    assert!(packed.unwrap().success());
    let own = "package p; class A implements lib.Sink<String> { public void put(String value) {} void put(int other) {}
        /** @exception java.lang.IllegalStateException, always\n * @throws Missing never */ A() {} }";
    let fixture = Fixture::builder().dependency(&library.class_dir).main(&[own]).build();
    let knowledge = Knowledge::new(fixture.index.clone(), Sources { jars: vec![jar], ..sources(&fixture) });

    let documented = knowledge.documented_exceptions(&class("A"));

    let shown: Vec<_> =
        documented.iter().map(|(member, thrown)| format!("{}{} {thrown}", member.name, member.descriptor)).collect();
    assert_eq!(shown, ["<init>()V java.lang.IllegalStateException", "put(Ljava/lang/String;)V java.io.IOException"]);
}

#[test]
fn sources_are_read_in_the_declared_encoding() {
    let fixture = compile(&["class A {}"], &[]);
    let cases: [(&str, &[u8]); 3] = [
        ("ISO-8859-1", b"package p;\r\n/** {@code \"caf\xe9\"} */ class A {}"),
        ("UTF-8", b"\xef\xbb\xbfpackage p; /** {@code \"caf\xc3\xa9\"} */ class A {}"),
        ("Cp1252", b"package p; /** {@code \"caf\xe9\"} */ class A {}"),
    ];
    for (encoding, bytes) in cases {
        fs::write(fixture.source_root.join("p/A.java"), bytes).unwrap();
        let knowledge =
            Knowledge::new(fixture.index.clone(), Sources { encoding: encoding.to_owned(), ..sources(&fixture) });
        assert_eq!(knowledge.seeds(&class("A")), [Literal::string("café")], "{encoding}");
        assert_eq!(knowledge.notes(), Vec::<String>::new());
    }
}

#[test]
fn only_needed_files_are_parsed_and_an_edit_costs_one() {
    let fixture = compile(
        &["class A { A(String s) {} }", r#"class User { A a() { return new A("old"); } }"#, "class Unrelated {}"],
        &[],
    );
    let cache = fixture.base_dir.join("cache");
    let run = || {
        let knowledge =
            Knowledge::new(fixture.index.clone(), Sources { cache_dir: Some(cache.clone()), ..sources(&fixture) });
        let original = knowledge.usages(&class("A"))[0].params[0].original.clone().unwrap();
        (knowledge.files_parsed(), original)
    };
    assert_eq!(run(), (2, Literal::string("old")));
    assert_eq!(run(), (0, Literal::string("old")));

    let user = fixture.source_root.join("p/User.java");
    fs::write(&user, fs::read_to_string(&user).unwrap().replace("old", "new")).unwrap();
    assert_eq!(run(), (1, Literal::string("new")));

    for entry in fs::read_dir(&cache).unwrap().map(|entry| entry.unwrap().path()) {
        let mut bytes = fs::read(&entry).unwrap();
        *bytes.last_mut().unwrap() ^= 1;
        fs::write(entry, bytes).unwrap();
    }
    assert_eq!(run(), (2, Literal::string("new")), "damaged entries are not trusted");
}

#[test]
fn syntax_error_costs_one_method() {
    let fixture = compile(&["class A { void before() {} void broken() {} void after() {} }"], &[]);
    let source =
        "package p; class A { void before() {}\n void broken() { case ( \"}\" class ; -> if else } void after() {} }";
    fs::write(fixture.source_root.join("p/A.java"), source).unwrap();
    let knowledge = knowledge(&fixture);

    let paths = knowledge.paths(&class("A"));

    let counts: Vec<_> = paths.iter().map(|method| (&*method.member.name, method.paths.len())).collect();
    assert_eq!(counts, [("before", 1), ("broken", 0), ("after", 1)]);
    assert!(knowledge.notes()[0].contains("src/main/java/p/A.java:2"), "{:?}", knowledge.notes());
}

#[test]
fn corrupt_sources_jar_is_a_note() {
    let fixture = compile(&["class A {}"], &[]);
    let jar = fixture.base_dir.join("bad-sources.jar");
    fs::write(&jar, "not a zip").unwrap();
    let knowledge = Knowledge::new(fixture.index.clone(), Sources { jars: vec![jar], ..sources(&fixture) });
    assert_eq!(knowledge.paths(&ClassName::new("org/junit/Assert")), []);
    assert!(knowledge.notes()[0].contains("bad-sources.jar"));
}

#[test]
fn the_examples_of_a_param_tag_are_constants_for_that_parameter() {
    let main = "class A {\n/**\n * @param unit such as {@code kg}\n * @param label like \"net\", or {@code null}\n */\n\
        void weigh(String unit, String label) {} }";

    let arguments = knowledge(&compile(&[main], &[])).arguments(&class("A"));

    assert_eq!(Vec::from_iter(arguments.into_values()), [[[Literal::string("kg")], [Literal::string("net")]]]);
}
