//! Tests of `check`. The comment above each poor test in `shop` lists the codes that it must get.

#[path = "../../../emit/tests/emit/support/junit.rs"]
#[allow(dead_code, reason = "the emitter's tests use the rest")]
mod junit;
#[path = "../support/mod.rs"]
mod support;

use std::collections::BTreeMap;
use std::fs;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;

use junit::Junit;
use mockless_engine::request::Goal;
use mockless_project::Event;
use mockless_project::git::git;
use serde_json::{Value, json};
use support::Project;

const CART_TEST: &str = include_str!("shop/CartTest.java");
const POOR_TEST: &str = include_str!("shop/PoorTest.java");
const ORDER_TEST: &str = include_str!("shop/OrderTest.txt");

fn shop(jars: Vec<std::path::PathBuf>, tests: &[(&str, &str)]) -> Project {
    let builder = Project::builder()
        .jars(jars)
        .main("shop/Cart.java", include_str!("shop/Cart.java"))
        .main("shop/Tariff.java", include_str!("shop/Tariff.java"));
    let mut project = tests
        .iter()
        .fold(builder, |builder, (name, source)| builder.test(&format!("shop/{name}.java"), source))
        .build();
    (project.request.goal, project.request.options.workers) = (Goal::Check, 2);
    project
}

fn jars_in(folder: &str) -> Vec<std::path::PathBuf> {
    fs::read_dir(support::tool_jar("fork").with_file_name(folder)).unwrap().map(|jar| jar.unwrap().path()).collect()
}

/// Returns `check.json` and what was printed, or else the error.
fn check(project: &mut Project, globs: &[&str]) -> Result<(Value, String), String> {
    project.request.tests = globs.iter().map(|glob| (*glob).to_owned()).collect();
    let printed = Mutex::new(String::new());
    let print = |event| {
        if let Event::Info { message } | Event::Warning { message } = event {
            *printed.lock().unwrap() += &(message + "\n");
        }
    };
    mockless_engine::run(&project.request, &print, &AtomicBool::new(false)).map_err(|error| error.to_string())?;
    Ok((result(project, "check.json"), printed.into_inner().unwrap()))
}

fn result(project: &Project, name: &str) -> Value {
    serde_json::from_slice(&fs::read(project.request.work_dir.join(name)).unwrap()).unwrap()
}

fn tests(report: &Value) -> impl Iterator<Item = (&str, &Value)> {
    report["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| (test["name"].as_str().unwrap().rsplit('#').next().unwrap(), test))
}

fn test<'a>(report: &'a Value, method: &str) -> &'a Value {
    tests(report).find(|(name, _)| *name == method).unwrap_or_else(|| panic!("no {method} in {report:#}")).1
}

#[track_caller]
fn assert_codes_as_marked(source: &str, report: &Value) {
    let mut expected = BTreeMap::new();
    for part in source.split("\n    //").skip(1) {
        let method = part.split_once("void ").unwrap().1.split('(').next().unwrap();
        expected.insert(method, Vec::from_iter(part.lines().next().unwrap().split_whitespace()));
    }
    let mut wrong = Vec::new();
    for (method, test) in tests(report) {
        let mut codes =
            Vec::from_iter(test["problems"].as_array().unwrap().iter().map(|it| it["code"].as_str().unwrap()));
        codes.extend(test.get("notJudged").map(|_| "not-judged"));
        codes.sort_unstable();
        if expected.remove(method) != Some(codes) {
            wrong.push(test.to_string());
        }
    }
    assert!(wrong.is_empty() && expected.is_empty(), "{}\nMissing: {expected:?}", wrong.join("\n"));
}

#[test]
fn each_poor_test_gets_its_code_with_a_place_and_a_next_step() {
    let mut project = shop([jars_in("junit5"), jars_in("mockito")].concat(), &[("PoorTest", POOR_TEST)]);

    let (report, printed) = check(&mut project, &[]).unwrap();

    assert_codes_as_marked(POOR_TEST, &report);
    assert_eq!(report["status"], "problems");
    let line_of = |code: &str| POOR_TEST.lines().position(|line| line.contains(code)).unwrap() + 1;
    let mock = json!({
        "code": "mock",
        "message": "It mocks Tariff, which can be built.",
        "file": "src/test/java/shop/PoorTest.java",
        "line": line_of("mock(Tariff.class)"),
        "nextStep": "Use a real object, and assert its state in place of verifying calls.",
        "example": "Tariff realTariff = new Tariff(2);",
    });
    assert_eq!(test(&report, "totalWithAMock")["problems"], json!([mock]));
    assert_eq!(test(&report, "wrongTotal")["problems"][0]["line"], line_of("assertEquals(7,"));
    assert_eq!(test(&report, "addWorks")["methodsUnderTest"], json!([{ "name": "Cart#add", "passesEmptied": true }]));

    let stopped = test(&report, "writesIntoTheProject");
    assert_eq!(stopped["verdict"], "not-judged");
    assert_eq!(stopped["notJudged"]["reason"], "The guard stopped it (file: writes receipt.txt).");
    assert!(!project.dir().join("receipt.txt").exists());

    let alerts = result(&project, "check.sarif")["runs"][0]["results"].take();
    let alert = alerts.as_array().unwrap().iter().find(|alert| alert["ruleId"] == "sleeps").unwrap();
    assert_eq!(alert["locations"][0]["physicalLocation"]["region"]["startLine"], line_of("Thread.sleep"));
    assert!(alerts.as_array().unwrap().iter().any(|alert| alert["ruleId"] == "not-judged"), "{alerts:#}");
    assert!(printed.ends_with("Checked 63 tests: 2 clean, 59 with problems, 2 not judged.\n"), "{printed}");
}

#[test]
fn sound_tests_are_clean_and_are_told_what_they_add() {
    let mut project = shop(Junit::Jupiter.jars(), &[("CartTest", CART_TEST)]);

    let (report, printed) = check(&mut project, &["CartTest"]).unwrap();

    assert_eq!(printed, "Checked 16 tests: 16 clean, 0 with problems, 0 not judged.\n");
    assert_eq!(report["status"], "clean");
    assert_eq!(test(&report, "quantityIsRead")["name"], "shop.CartTest$WhenFilled#quantityIsRead");
    assert_eq!(test(&report, "totalOfTwoItems")["name"], "shop.CartTest#totalOfTwoItems");
    assert!(tests(&report).all(|(_, it)| it["passesAlone"] == true && it["passesInAnyOrder"] == true), "{report:#}");
    assert_eq!(test(&report, "pastDateIsOver")["reads"], json!(["the clock (LocalDate.now, in Cart.isValidOn)"]));

    let heavy = &test(&report, "heavyParcelsCostMore")["adds"];
    assert_eq!(heavy["lines"], json!([{ "class": "shop.Cart", "lines": [65] }]));
    assert_eq!(heavy["kills"][0]["mutator"], "PRIMITIVE_RETURNS");
    let at_the_limit = &test(&report, "shippingAtTheLimit")["adds"];
    assert_eq!(at_the_limit["lines"], json!([]));
    assert_eq!(at_the_limit["kills"][0]["mutator"], "CONDITIONALS_BOUNDARY");
    assert_eq!(test(&report, "shippingOfALetter")["adds"], json!({ "lines": [], "kills": [] }));
    // These are the figures of JaCoCo's and PIT's own reports for this test class.
    let cart = json!({
        "name": "shop.Cart",
        "lines": { "covered": 29, "total": 34 },
        "mutants": { "killed": 16, "undecided": 0, "total": 22 },
    });
    assert_eq!(report["classes"][0], cart);
}

#[test]
fn the_test_that_another_needs_or_suffers_from_is_named_in_each_framework() {
    for (junit, imports, before_class) in [
        (
            Junit::Jupiter,
            "import static org.junit.jupiter.api.Assertions.*; import org.junit.jupiter.api.*;",
            "BeforeAll",
        ),
        (Junit::FourTwelve, "import static org.junit.Assert.*; import org.junit.*;", "BeforeClass"),
        (Junit::TestNg, "import static org.testng.Assert.*; import org.testng.annotations.*;", "BeforeClass"),
    ] {
        let order = if before_class == "BeforeAll" { "@TestMethodOrder(MethodOrderer.MethodName.class) " } else { "" };
        let source = ORDER_TEST.replace("IMPORTS", imports).replace("BEFORE_CLASS", before_class);
        let source = source.replace("public class", &format!("{order}public class"));
        let mut project = shop(junit.jars(), &[("OrderTest", &source)]);

        let (report, _) = check(&mut project, &[]).unwrap();

        assert_codes_as_marked(&source, &report);
        assert_eq!(test(&report, "a_startsEmpty")["pollutedBy"], json!(["shop.OrderTest#b_takesTea"]));
        assert_eq!(test(&report, "a_startsEmpty")["passesInAnyOrder"], false);
        assert_eq!(test(&report, "c_stillHoldsTea")["dependsOn"], json!(["shop.OrderTest#b_takesTea"]));
        assert_eq!(test(&report, "c_stillHoldsTea")["passesAlone"], false);
    }
}

#[test]
fn no_test_is_blamed_for_what_the_set_up_of_all_leaves_behind() {
    let source = "package shop;
import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
class CountTest {
    static int count;
    Cart cart;
    @BeforeEach void makeCart() { cart = new Cart(\"bob\" + ++count, null); }
    // polluted
    @Test void getOwner() { assertEquals(\"bob1\", cart.getOwner()); }
    // depends-on-test
    @Test void third() { assertEquals(\"bob3\", cart.getOwner()); }
    //
    @Test void light() { assertEquals(4, cart.shipping(1)); }
    //
    @Test void heavy() { assertEquals(9, cart.shipping(2000)); }
}";
    let mut project = shop(Junit::Jupiter.jars(), &[("CountTest", source)]);

    let (report, _) = check(&mut project, &[]).unwrap();

    assert_codes_as_marked(source, &report);
}

#[test]
fn a_test_that_needs_another_is_also_run_before_it() {
    let source = "package shop;
import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
class CountTest {
    static int grams;
    // polluted
    @Test void light() { assertEquals(4, new Cart(\"bob\", null).shipping(grams += 600)); }
    // depends-on-test pollutes
    @Test void heavy() { assertEquals(9, new Cart(\"bob\", null).shipping(grams += 600)); }
}";
    let mut project = shop(Junit::Jupiter.jars(), &[("CountTest", source)]);

    let (report, _) = check(&mut project, &[]).unwrap();

    assert_codes_as_marked(source, &report);
}

#[test]
fn no_more_is_claimed_than_the_runs_have_shown() {
    let sibling = tempfile::tempdir().unwrap();
    let source = include_str!("shop/EdgeTest.txt").replace("RECEIPT", &format!("{:?}", sibling.path().join("receipt")));
    let annotation = "package org.springframework.test.context;
        @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME)
        public @interface ContextConfiguration {}";
    // Older versions of JUnit do not find an inherited nested class by its id.
    let jars = [jars_in("junit6"), jars_in("mockito")].concat();
    let mut project = shop(jars, &[("EdgeTest", &source), ("ContextConfiguration", annotation)]);
    project.request.options.build_root = project.dir().parent().map(Into::into);

    let (report, _) = check(&mut project, &[]).unwrap();

    let problems = |method| test(&report, method)["problems"].as_array().unwrap();
    let codes = |method| Vec::from_iter(problems(method).iter().map(|it| it["code"].as_str().unwrap()));
    assert_eq!(test(&report, "b_startsEmpty")["pollutedBy"], json!(["shop.ContainerTest#a_takesTea"]), "{report:#}");
    assert_eq!(test(&report, "b_startsEmpty")["passesInAnyOrder"], false);
    let inherited = tests(&report).filter(|(name, _)| *name == "inherited");
    assert_eq!(Vec::from_iter(inherited.map(|(_, it)| it["passesInAnyOrder"].as_bool())), [Some(true); 2]);
    assert_eq!(codes("wrongAnywhere"), ["fails"]);
    assert!(problems("wrongAnywhere")[0]["message"].as_str().unwrap().contains("SHOP_OWNER"), "{report:#}");
    assert_eq!(test(&report, "a_assumesNoVisit")["passesAlone"], true);
    assert_eq!(test(&report, "a_assumesNoVisit")["passesInAnyOrder"], Value::Null);
    assert_eq!(codes("total"), ["no-assertion", "mock"]);
    assert_eq!(test(&report, "total")["methodsUnderTest"][0]["name"], "Cart#total");
    let folder = sibling.path().file_name().unwrap().to_str().unwrap();
    let reason = test(&report, "writesIntoASibling")["notJudged"]["reason"].as_str().unwrap().replace('\\', "/");
    assert_eq!(reason, format!("The guard stopped it (file: writes ../{folder}/receipt)."));

    let (report, _) = check(&mut project, &["LaterTest"]).unwrap();

    assert_eq!(test(&report, "later")["verdict"], "not-judged");
    assert_eq!(report["status"], "skipped");
    assert_eq!(report["reason"], "No selected test could be judged. Each one's notJudged says why.");
}

#[test]
fn tests_are_selected_by_name_by_path_or_by_what_has_changed() {
    let rows = "package shop;
        import org.junit.jupiter.params.*;
        class RowsTest {
            @ParameterizedTest @org.junit.jupiter.params.provider.ValueSource(ints = {1, 1000})
            void light(int grams) { org.junit.jupiter.api.Assertions.assertEquals(4, new Cart(\"bob\", null).shipping(grams)); }
        }";
    let mut project = shop(Junit::Jupiter.jars(), &[("CartTest", CART_TEST), ("RowsTest", rows)]);
    let names = |report: &Value| Vec::from_iter(tests(report).map(|(name, _)| name.to_owned()));

    let error = check(&mut project, &["CartTset"]).unwrap_err();
    assert!(
        error.starts_with("\"CartTset\" in {option:tests} matches no test. Did you mean shop.CartTest,"),
        "{error}"
    );
    let error = check(&mut project, &["shop.CartTest#getOwners"]).unwrap_err();
    assert!(error.contains("Did you mean shop.CartTest#getOwner,"), "{error}");
    assert!(check(&mut project, &["Cart[Test"]).unwrap_err().contains("is not a pattern"));

    let (report, _) = check(&mut project, &["CartTest#shipping*", "src/test/java/**/Rows*.java"]).unwrap();
    assert_eq!(names(&report), ["shippingAtTheLimit", "shippingOfALetter", "light"]);
    assert_eq!(report["measuredAgainst"], json!({ "testClasses": ["shop.CartTest", "shop.RowsTest"], "tests": 17 }));
    assert_eq!(test(&report, "shippingAtTheLimit")["adds"]["kills"], json!([]), "a row of `light` kills the same");

    let run_git = |arguments: &str| git(project.dir(), &Vec::from_iter(arguments.split(' '))).unwrap();
    run_git("init -q");
    run_git("add src/main src/test/java/shop/CartTest.java");
    run_git("-c user.name=Ada -c user.email=ada@example.org -c commit.gpgsign=false commit -qm Start");
    let edited = CART_TEST.replace("cart.shipping(20));", "cart.shipping(20)); // A letter is light.");
    fs::write(project.dir().join("src/test/java/shop/CartTest.java"), edited).unwrap();
    project.request.options.since = Some("HEAD".to_owned());

    let (report, _) = check(&mut project, &[]).unwrap();
    assert_eq!(names(&report), ["shippingOfALetter", "light"]);
    assert_eq!(report["status"], "clean");
}
