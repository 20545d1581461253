//! The corners of the language. Each method returns what shows that the right thing ran.

use mockless_java::Encoding;
use mockless_model::{Arg, ClassName, Expected, LambdaBody, Literal, OpKind, TestCase, Text};

use crate::args;
use crate::support::{Case, Junit, NULL, Project, equals, throws, ty};

pub const OVERLOADS: &str = r#"package p; import java.util.*; import java.util.function.*; public class Pick {
    public static String f(Object x) { return "Object " + (x == null ? null : x.getClass().getSimpleName()); }
    public static String f(String x) { return "String"; }
    public static String f(Integer x) { return "Integer"; }
    public static String f(int x) { return "int"; }
    public static String f(char[] x) { return "chars"; }
    public static String wide(long x) { return "long"; }
    public static String wide(Number x) { return x.getClass().getSimpleName(); }
    public static String lone(Object x) { return String.valueOf(x); }
    public static String all(Object... xs) { return Arrays.deepToString(xs) + (xs instanceof String[]); }
    public static String sum(int... xs) { return "many"; }
    public static String sum(int a, int b) { return "two"; }
    @SafeVarargs public static <T> int count(T... xs) { return xs.length; }
    public static int lists(List<String>[] xs) { return xs.length; }
    public static <T> T same(T x) { return x; }
    public static String same(String x) { return "special"; }
    public static String run(Supplier<String> s) { return "supplier"; }
    public static String run(java.util.concurrent.Callable<String> c) { return "callable"; }
    public static String apply(Function<String, String> function, String text) { return function.apply(text); }
    public static double id(double x) { return x; }
    public static float id(float x) { return x; }
    public static byte id(byte x) { return x; }
    public static char id(char x) { return x; }
    public static long id(long x) { return x; }
    public static Double boxed(double x) { return x; }
    public static Object object(Object x) { return x; }
    public static double[] halves() { return new double[] {0.5, Double.NaN}; }
}"#;

fn static_call(
    project: &Project,
    method: &str,
    arguments: impl FnOnce(&mut Case) -> Vec<Arg>,
    expected: Expected,
) -> TestCase {
    let mut case = project.case();
    let arguments = arguments(&mut case);
    case.call_static("p.Pick", method, arguments);
    case.gives(expected)
}

pub fn overload_tests(project: &Project) -> Vec<TestCase> {
    let plain = |method: &str, args: Vec<Arg>, expected| static_call(project, method, |_| args, expected);
    let array = |method: &str, class: &str, elements: Vec<Arg>, expected| {
        static_call(project, method, |case| args![case.make(OpKind::ArrayOf, class, elements)], expected)
    };
    let lambda =
        |case: &mut Case| args![case.lambda("java.util.function.Supplier<String>", LambdaBody::Constant, args!["a"])];
    let identity = |case: &mut Case| {
        args![case.lambda("java.util.function.Function<String, String>", LambdaBody::FirstParameter, args![]), "b"]
    };
    let letter = Literal::Char(u16::from(b'\''));
    vec![
        plain("f(Ljava/lang/Object", args![NULL], equals("Object null")),
        plain("f(Ljava/lang/String", args![NULL], equals("String")),
        plain("f(Ljava/lang/Object", args!["a"], equals("Object String")),
        plain("f(Ljava/lang/Object", args![-1], equals("Object Integer")),
        plain("f(Ljava/lang/Object", args![-1i16], equals("Object Short")),
        plain("f(Ljava/lang/Integer", args![-1], equals("Integer")),
        plain("f(I", args![i32::MIN], equals("int")),
        static_call(project, "f(I", |case| args![case.call_static("Integer", "valueOf(I", args![1])], equals("int")),
        plain("wide(Ljava", args![1i8], equals("Byte")),
        plain("lone", args![NULL], equals("null")),
        plain("all", args![NULL], equals("nullfalse")),
        array("all", "Object[]", args![NULL], equals("[null]false")),
        array("all", "Object[]", args![1, "a"], equals("[1, a]false")),
        array("all", "Object[]", args![], equals("[]false")),
        array("all", "String[]", args!["a"], equals("[a]true")),
        array("sum([I", "int[]", args![1, 2], equals("many")),
        array("sum([I", "int[]", args![1, 2, 3], equals("many")),
        array("<String>count", "String[]", args!["a", "b"], equals(2)),
        array("lists", "java.util.List<String>[]", args![NULL], equals(1)),
        plain("<String>same(Ljava/lang/Object", args!["a"], equals("a")),
        static_call(project, "run(Ljava/util/function", lambda, equals("supplier")),
        static_call(project, "apply", identity, equals("b")),
        plain("id(D", args![f64::NAN], equals(f64::NAN)),
        plain("id(D", args![-0.0], equals(-0.0)),
        plain("id(D", args![1e300], equals(1e300)),
        plain("id(F", args![f32::MAX], equals(f32::MAX)),
        plain("id(F", args![0.1f32], equals(0.1f32)),
        plain("id(B", args![-5i8], equals(-5i8)),
        plain("id(C", args![letter.clone()], equals(letter)),
        plain("id(J", args![i64::MIN], equals(i64::MIN)),
        plain("boxed", args![2.5], equals(2.5)),
        plain("boxed", args![f64::INFINITY], equals(f64::INFINITY)),
        plain("object", args![7i64], equals(7i64)),
        plain("object", args![true], equals(true)),
        plain("object", args![Literal::Class(ty("int[]"))], equals(Literal::Class(ty("int[]")))),
        plain("object", args!["a"], Expected::InstanceOf(ClassName::new("java.lang.String"))),
        plain("halves", args![], Expected::Elements(vec![Literal::Double(0.5), Literal::Double(f64::NAN)])),
    ]
}

#[test]
fn b6_exactly_the_overload_and_value_that_ran() {
    let project = Project::new(Junit::Jupiter, 11, "p.Pick", &[OVERLOADS]);
    insta::assert_snapshot!(project.check(&overload_tests(&project)));
}

#[test]
fn b6_assertions_are_unambiguous_under_junit_4() {
    let project = Project::new(Junit::FourTwelve, 8, "p.Pick", &[OVERLOADS]);
    assert!(project.check(&overload_tests(&project)).contains("assertEquals(2.5, Pick.boxed(2.5), 1e-9);"));
}

const GENERICS: &str = r#"package p; import java.util.*; public class Box<T> {
    public T value;
    public Box() {}
    public Box(T value) { this.value = value; }
    public void put(T value) { this.value = value; }
    public T get() { return value; }
    public static <T> Box<T> empty() { return new Box<>(); }
    public static <T extends Comparable<? super T>> T max(Collection<? extends T> values) { return Collections.max(values); }
    public static Box<? extends Number> number() { return new Box<>(1); }
    @SuppressWarnings("rawtypes") public static Box raw() { return new Box<>(1); }
    @Deprecated(forRemoval = true) public static int old() { return 1; }
    public static class Names extends ArrayList<String> {}
    private static class Hidden implements CharSequence {
        public int length() { return 3; }
        public char charAt(int index) { return 'a'; }
        public CharSequence subSequence(int start, int end) { return this; }
    }
    public static Hidden hidden() { return new Hidden(); }
    public class Lid { public Lid(int size) {} public boolean fits() { return true; } }
    public enum Kind { OPEN { public String toString() { return "open"; } }, SHUT }
    private enum Secret { KEY }
    public static Object kind() { return Kind.OPEN; }
    public static Object secret() { return Secret.KEY; }
}
class Shelf { class Slot { int size() { return 2; } } }"#;

#[test]
fn b1_to_b4_generics_hidden_types_inner_classes_and_enum_bodies() {
    let project = Project::new(Junit::Jupiter, 11, "p.Box", &[GENERICS]);
    let test = |expected: Expected, write: &dyn Fn(&mut Case) -> usize| {
        let mut case = project.case();
        write(&mut case);
        case.gives(expected)
    };
    let chain = |factory: &'static str, method: &'static str| {
        move |case: &mut Case| {
            let made = case.call_static("p.Box", factory, args![]);
            let result = case.call(made, method, args![]);
            case.call_static("String", "valueOf(Ljava/lang/Object", args![result])
        }
    };
    let constant = |class: &str, name: &str| Expected::EnumConstant(ClassName::new(class), name.into());
    let tests = [
        test(equals("null"), &chain("<String>empty", "get")),
        test(equals("1"), &chain("number", "get")),
        test(equals("3"), &chain("hidden", "length")),
        test(equals(2), &|case| {
            let values = case.make(OpKind::ListOf, "java.util.List<Integer>", args![1, 2]);
            case.call_static("p.Box", "<Integer>max", args![values])
        }),
        test(equals("a"), &|case| {
            let names = case.construct("p.Box$Names", "", args![]);
            case.call(names, "add", args!["a"]);
            case.call_static("p.Box", "<String>max", args![names])
        }),
        test(equals(true), &|case| {
            let list = case.make(OpKind::ListOf, "java.util.List<Integer>", args![5]);
            case.call(list, "remove(Ljava", args![5])
        }),
        test(equals(1), &|case| {
            let set = case.make(OpKind::SetOf, "java.util.Set<Object>", args![NULL]);
            let made = case.construct("p.Box<java.util.Set<Object>>", "", args![set]);
            let content = case.field(made, "value", args![]);
            case.call(content, "size", args![])
        }),
        test(equals("b"), &|case| {
            let raw = case.call_static("p.Box", "raw", args![]);
            case.call(raw, "put", args!["a"]);
            case.field(raw, "value", args!["b"]);
            case.call(raw, "get", args![])
        }),
        test(equals(1), &|case| case.call_static("p.Box", "old", args![])),
        test(equals(true), &|case| {
            let outer = case.construct("p.Box<String>", "", args![]);
            let lid = case.construct("p.Box$Lid", "", args![outer, 1]);
            case.call(lid, "fits", args![])
        }),
        test(equals(2), &|case| {
            let outer = case.construct("p.Shelf", "", args![]);
            let slot = case.construct("p.Shelf$Slot", "", args![outer]);
            case.call(slot, "size", args![])
        }),
        test(constant("p.Box$Kind$1", "OPEN"), &|case| case.call_static("p.Box", "kind", args![])),
        test(constant("p.Box$Secret", "KEY"), &|case| case.call_static("p.Box", "secret", args![])),
        test(throws("java.lang.ClassCastException", None), &|case| {
            let kind = case.call_static("p.Box", "kind", args![]);
            case.make(OpKind::Cast, "java.util.List<String>", args![kind])
        }),
    ];
    insta::assert_snapshot!(project.check(&tests));
}

#[test]
fn b5_colliding_names_are_qualified_in_the_default_package() {
    let sources = [
        "public class Test { public java.lang.String both(java.util.Date a, java.sql.Date b) { return \"x\"; } }",
        "public class String {}",
        "public class Exception {}",
    ];
    let project = Project::new(Junit::Jupiter, 11, "Test", &sources);
    let mut case = project.case();
    let (plain, sql) =
        (case.construct("java.util.Date", "(J", args![0i64]), case.construct("java.sql.Date", "(J", args![0i64]));
    case.construct("java.net.URI", "", args!["a"]);
    let subject = case.construct(".Test", "", args![]);
    let focus = case.call(subject, "both", args![plain, sql]);
    case.expect(equals("x"));
    case.call(focus, "length", args![]);
    case.expect(equals(1));
    insta::assert_snapshot!(project.check(&[case.about(focus)]));
}

#[test]
fn evaluation_order_is_kept_when_inlining() {
    let counter = "package p; public class Pick {
        int count; public int next() { return ++count; }
        public static int minus(int first, int second) { return first - second; }
        public int later(java.util.function.IntSupplier source) { count = 9; return source.getAsInt(); } }";
    let project = Project::new(Junit::Jupiter, 11, "p.Pick", &[counter]);
    let reversed = |case: &mut Case| {
        let counter = case.construct("p.Pick", "", args![]);
        let (first, second) = (case.call(counter, "next", args![]), case.call(counter, "next", args![]));
        args![second, first]
    };
    let read_before_write = |case: &mut Case| {
        let counter = case.construct("p.Pick", "", args![]);
        let before = case.field(counter, "count", args![]);
        case.call(counter, "next", args![]);
        args![before, 0]
    };
    let mut captured = project.case();
    let counter = captured.construct("p.Pick", "", args![]);
    let next = captured.call(counter, "next", args![]);
    let source = captured.lambda("java.util.function.IntSupplier", LambdaBody::Constant, args![next]);
    captured.call(counter, "later", args![source]);
    let tests = [
        static_call(&project, "minus", reversed, equals(1)),
        static_call(&project, "minus", read_before_write, equals(0)),
        captured.gives(equals(1)),
    ];
    insta::assert_snapshot!(project.check(&tests));
}

const TEXTS: &str = "package p; public class Pick {
    public static int hash(String text) { return text.hashCode(); }
    public static String echo(String text) { return text; }
    public static int hash(byte[] bytes) { return java.util.Arrays.hashCode(bytes); } }";

fn text_test(project: &Project, units: Vec<u16>) -> TestCase {
    let hash = units.iter().fold(0i32, |hash, &unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
    static_call(project, "hash(Ljava", |_| args![Literal::String(Text::from(units))], equals(hash))
}

fn bytes_test(project: &Project, bytes: &[u8]) -> TestCase {
    let hash = bytes.iter().fold(1i32, |hash, &byte| hash.wrapping_mul(31).wrapping_add(byte.cast_signed().into()));
    static_call(project, "hash([B", |_| args![Literal::Bytes(bytes.into())], equals(hash))
}

#[test]
fn b7_text_survives_escaping_and_stays_readable_where_it_can() {
    let mut project = Project::new(Junit::Jupiter, 8, "p.Pick", &[TEXTS]);
    let text = |text: &str| text_test(&project, text.encode_utf16().collect());
    let tests = [
        text("C:\\users\\u000a \"quoted\" */\r\n\0"),
        text("Zoë 東京 😀 \u{202e}\u{a0}\u{2028}"),
        text(&"ab".repeat(50)),
        text(&format!("{}\nand a last line", "a long line that has to be split somewhere, ".repeat(4))),
        text_test(&project, vec![0xd800, 0x5c, 0xdc00]),
        bytes_test(&project, "héllo\n".as_bytes()),
        bytes_test(&project, &[0, 255, 10]),
    ];
    assert!(project.check(&tests).is_ascii());
    project.style.encoding = Encoding::UTF_8;
    insta::assert_snapshot!(project.check(&tests));
}

#[test]
fn b8_values_beyond_the_limits_of_a_class_file_still_compile() {
    let project = Project::new(Junit::Jupiter, 11, "p.Pick", &[TEXTS]);
    // The worker reports no longer text than this in full.
    let long: String = (0..2_400u32).filter_map(|at| char::from_u32(0x20 + at % 91)).collect();
    let tests = [
        text_test(&project, (0..=u16::MAX).collect()),
        bytes_test(&project, &(0..70_000u32).map(|at| (at % 251) as u8).collect::<Vec<_>>()),
        static_call(&project, "echo", |_| args![long.as_str()], equals(long.as_str())),
    ];
    assert!(!project.check(&tests).contains("length()"));
}
