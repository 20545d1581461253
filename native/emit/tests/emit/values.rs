//! Sets, maps, optionals, dates, the test's own objects and the sign of a comparison, as expected values.

use mockless_model::{AssertionLibrary, ClassName, Expected, Literal, TestCase, Value};

use crate::args;
use crate::conventions::{ASSERTJ, HAMCREST, TRUTH};
use crate::support::{Junit, Project};

const SHELF: &str = r#"package p; import java.math.*; import java.time.*; import java.util.*; public class Shelf {
    public static final Shelf NONE = new Shelf();
    public static Set<String> tags() { return new TreeSet<>(Arrays.asList("new", "sale")); }
    public static Map<String, Integer> stock() {
        Map<String, Integer> stock = new HashMap<>(); stock.put("pen", 2); stock.put("ink", 5); return stock; }
    public static Map<String, Integer> orders() { return new HashMap<>(); }
    public static Optional<BigDecimal> price() { return Optional.of(new BigDecimal("1.50")); }
    public static LocalDate opened() { return LocalDate.of(2020, 3, 14); }
    public static List<DayOfWeek> closed() { return Arrays.asList(DayOfWeek.SUNDAY); }
    public static DayOfWeek[] open() { return new DayOfWeek[] {DayOfWeek.MONDAY}; }
    public static Shelf spare() { return NONE; }
    public static int compare(String a, String b) { return a.compareTo(b); }
    public List<Shelf> row() { return Arrays.asList(this); }
}"#;

#[test]
fn values_are_written_as_a_person_would() {
    let project = Project::new(Junit::Jupiter, 11, "p.Shelf", &[SHELF]);
    let parts = [
        r#"assertEquals(Set.of("new", "sale"), Shelf.tags());"#,
        r#"assertEquals(Map.of("ink", 5, "pen", 2), "#,
        r#"assertEquals(Optional.of(new BigDecimal("1.50")), Shelf.price());"#,
        "assertEquals(LocalDate.of(2020, 3, 14), Shelf.opened());",
        "assertEquals(List.of(DayOfWeek.SUNDAY), Shelf.closed());",
        "assertArrayEquals(new DayOfWeek[] {DayOfWeek.MONDAY}, Shelf.open());",
        "assertEquals(Shelf.NONE, Shelf.spare());",
        r#"assertTrue(Shelf.compare("a", "z") < 0);"#,
        "assertEquals(List.of(shelf), shelf.row());",
    ];
    check(&project, &parts);
}

#[test]
fn level_8_has_no_factories_so_a_map_is_checked_entry_by_entry() {
    let project = Project::new(Junit::FourTwelve, 8, "p.Shelf", &[SHELF]);
    check(&project, &[r#"new HashSet<>(Arrays.asList("new", "sale"))"#, "Collections.emptyMap()", r#".get("ink"));"#]);
}

#[test]
#[ignore = "fetches and runs each assertion library"]
fn each_library_has_its_own_words() {
    let libraries = [
        (AssertionLibrary::AssertJ, &ASSERTJ[..], [".containsExactlyInAnyOrder(", ".isNegative()"]),
        (AssertionLibrary::Hamcrest, &HAMCREST, ["is(Set.of(", "lessThan(0)"]),
        (AssertionLibrary::Truth, &TRUTH, [r#".containsExactly("new", "sale")"#, ".isLessThan(0)"]),
    ];
    for (library, jars, parts) in libraries {
        let mut project = Project::with_libraries(Junit::Four, jars, 11, "p.Shelf", &[SHELF]);
        project.style.conventions.assertions = library;
        check(&project, &parts);
    }
    check(&Project::new(Junit::TestNg, 11, "p.Shelf", &[SHELF]), &["assertEquals((Object) Shelf.tags(), Set.of("]);
}

#[track_caller]
fn check(project: &Project, parts: &[&str]) {
    let source = project.check(&tests(project));
    parts.iter().for_each(|part| assert!(source.contains(part), "no `{part}` in {source}"));
}

fn tests(project: &Project) -> Vec<TestCase> {
    let text = |text: &str| Value::Literal(Literal::string(text));
    let number = |number| Value::Literal(Literal::Int(number));
    let constant = |class: &str, name: &str| Value::Enum(ClassName::new(class), name.into());
    let price = Value::Made(ClassName::new("java.math.BigDecimal"), "<init>".into(), vec![Literal::string("1.50")]);
    let date = [2020, 3, 14].map(Literal::Int).to_vec();
    let results = [
        ("tags", Value::Set(vec![text("new"), text("sale")])),
        ("stock", Value::Map(vec![text("ink"), number(5), text("pen"), number(2)])),
        ("orders", Value::Map(Vec::new())),
        ("price", Value::Optional(vec![price])),
        ("opened", Value::Made(ClassName::new("java.time.LocalDate"), "of".into(), date)),
        ("closed", Value::List(vec![constant("java.time.DayOfWeek", "SUNDAY")])),
        ("open", Value::Array(vec![constant("java.time.DayOfWeek", "MONDAY")])),
        ("spare", constant("p.Shelf", "NONE")),
    ];
    let mut tests = Vec::new();
    for (method, value) in results {
        let mut case = project.case();
        case.call_static("p.Shelf", method, args![]);
        tests.push(case.gives(Expected::Value(value)));
    }
    let mut case = project.case();
    case.call_static("p.Shelf", "compare", args!["a", "z"]);
    tests.push(case.gives(Expected::Sign(-1)));
    let mut case = project.case();
    let shelf = case.construct("p.Shelf", "", args![]);
    case.call(shelf, "row", args![]);
    tests.push(case.gives(Expected::Value(Value::List(vec![Value::Var(shelf)]))));
    tests
}
