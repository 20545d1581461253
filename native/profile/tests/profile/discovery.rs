use std::collections::BTreeSet;

use mockless_profile::{Project, Source, profile};
use serde_json::json;

use crate::shop::{self, JUNIT4, JUPITER, assert_fields};

#[track_caller]
fn check(files: &[&str], expected: &[&str]) {
    let profile = shop::of_files(files);
    let tests = profile.classes.iter().flat_map(|class| class.tests.iter().map(move |test| (class, test)));
    let found: Vec<_> =
        tests.map(|(class, test)| format!("{}#{} {:?}", &class.name[5..], test.name, test.runner)).collect();
    assert_eq!(found, expected);
}

#[test]
fn junit_3_goes_by_superclass_name_and_signature() {
    let base = "abstract class Base extends junit.framework.TestCase { public void testBase() {} }";
    let own = "class T extends Base { public void testOwn() {} void testHidden() {} public void testWith(int i) {}
                   public int testValue() { return 0; } }
               class Plain { public void testNothing() {} }";
    check(&[base, own], &["T#testOwn JUnit3", "T#testBase JUnit3"]);
}

#[test]
fn an_override_without_the_annotation_is_a_test_in_junit_4_but_not_in_jupiter() {
    let classes = "abstract class Base { @Test public void a() {} @Test public void b() {} }
                   class T extends Base { @Override public void a() {} }";
    check(&[&format!("{JUNIT4} {classes}")], &["T#a JUnit4", "T#b JUnit4"]);
    check(&[&format!("{JUPITER} {classes}")], &["T#b Jupiter"]);
}

#[test]
fn jupiter_has_templates_composed_annotations_default_methods_and_nested_classes() {
    let source = "@Test @interface Quick {}
        interface Contract { @Test default void holds() {} }
        abstract class Base { @Nested class Shared { @Test void shared() {} } }
        class T extends Base implements Contract {
            @ParameterizedTest void each(int i) {} @RepeatedTest(2) void again() {} @TestFactory Object many() { return null; }
            @Quick void quick() {} @Test private void hidden() {}
            @Nested class Inner { @Test void inner() {} }
            class Forgotten { @Test void never() {} }
        }";
    let names = ["T#each", "T#again", "T#many", "T#quick", "T#holds", "T$Inner#inner", "Base$Shared#shared"];
    let expected = names.map(|name| format!("{name} Jupiter"));
    check(&[&format!("{JUPITER} {source}")], &expected.each_ref().map(String::as_str));
}

#[test]
fn testng_on_a_class_makes_its_public_methods_tests() {
    let source = "import org.testng.annotations.*;
        @Test class T { public void a() {} void b() {} @BeforeMethod public void open() {} }
        class U { @Test(enabled = false) void c() {} }";
    check(&[source], &["T#a TestNg", "U#c TestNg"]);
    assert_fields(&shop::json(&[source])["classes"][1]["tests"], json!([{"isDisabled": true, "isInherited": false}]));
}

#[test]
fn frameworks_fall_into_seven_categories() {
    let source = "import org.junit.jupiter.api.Test; import org.testng.Assert; import static org.hamcrest.Matchers.is;
        import org.easymock.EasyMock; import org.robolectric.Robolectric; import static io.restassured.RestAssured.*;
        import androidx.test.espresso.Espresso; import io.cucumber.java.en.Given; import org.junitx.Other;";
    let frameworks = json!({
        "core": ["JUnit Jupiter", "TestNG"], "assertion": ["Hamcrest"], "mocking": ["EasyMock"],
        "android": ["Robolectric"], "api": ["REST Assured"], "ui": ["Espresso"], "bdd": ["Cucumber"],
    });
    assert_eq!(shop::json(&[source])["frameworks"], frameworks);
}

#[test]
fn the_imports_of_the_main_sources_give_the_application_types() {
    let types = |text: &str| {
        let main = vec![Source { path: "A.java".to_owned(), text: format!("package a; {text} class A {{}}") }];
        json!(
            profile(Project { tests: Vec::new(), main, knowledge: None, generated: &|_, _| BTreeSet::new() })
                .application_types
        )
    };
    assert_eq!(types("import java.util.List; // import android.os.Bundle;\n"), json!(["javaSe"]));
    assert_eq!(types("import android.os.Bundle;"), json!(["android"]));
    assert_eq!(
        types("import javax.servlet.http.*; import jakarta.persistence.Id;"),
        json!(["webApplication", "javaEe"])
    );
    assert_eq!(types("import javax.ws.rs.GET;"), json!(["webApi"]));
    assert_eq!(types("import org.springframework.web.bind.annotation.*; @RestController"), json!(["webApi"]));
}
