//! Components get their beans and settings as a container would give them, and fakes for what cannot run.

use std::fs;
use std::sync::LazyLock;

use crate::generated::{Generated, junit_jars};
use crate::support::Project;

const ANNOTATIONS: [(&str, &str, &str); 7] = [
    ("beans/factory/annotation", "Autowired", ""),
    ("beans/factory/annotation", "Qualifier", "String value();"),
    ("beans/factory/annotation", "Value", "String value();"),
    ("context/annotation", "Component", "String value() default \"\";"),
    ("context/annotation", "ConfigurationProperties", "String value();"),
    ("context/annotation", "Bean", ""),
    ("context/annotation", "Primary", ""),
];
const SETTINGS: &str = "shop:\n  greeting: Thanks\n  api-key: hunter2\n  limits.most-price: 500";
const SIGNER: &str = "package shop; @org.springframework.context.annotation.Component public class Signer {
    public static final class Key { private Key() {} }
    private final Key key;
    public Signer(Key key) { this.key = key; }
    public Key key() { return key; }
    public int sign(int amount) { return amount > 10 ? 2 * amount : amount; } }";

static GENERATED: LazyLock<Generated> = LazyLock::new(|| Generated::from(&shop(&[])));

fn shop(tests: &[(&str, &str)]) -> Project {
    let annotations = ANNOTATIONS.map(|(package, name, body)| {
        let source =
            format!("package org.springframework.{}; @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) public @interface {name} {{ {body} }}", package.replace('/', "."));
        (format!("org/springframework/{package}/{name}.java"), source)
    });
    let mut sources: Vec<(&str, &str)> = annotations.iter().map(|(path, source)| (&**path, &**source)).collect();
    sources.extend([("shop/Checkout.java", include_str!("wiring/Checkout.java")), ("shop/Signer.java", SIGNER)]);
    let builder = sources.iter().fold(Project::builder().jars(junit_jars()), |all, (path, text)| all.main(path, text));
    let mut project = tests.iter().fold(builder, |all, (path, text)| all.test(path, text)).build();
    fs::write(project.dir().join("target/classes/application.yml"), SETTINGS).unwrap();
    let options = &mut project.request.options;
    (options.classes, options.inject_fields) = (vec!["Checkout#buy".to_owned()], true);

    project
}

#[track_caller]
fn check(source: &str, present: &[&str], absent: &[&str]) {
    present.iter().for_each(|text| assert!(source.contains(text), "{text} is missing from\n{source}"));
    absent.iter().for_each(|text| assert!(!source.contains(text), "{text} is in\n{source}"));
}

#[test]
fn beans_share_their_collaborators_and_get_only_the_fields_that_are_read() {
    let shared = ["setField(stock, \"items\", items);", "setField(checkout, \"items\", items);"];
    check(GENERATED.source("Checkout"), &[shared[0], shared[1], "@BeforeEach", "void setField("], &["unused"]);
}

#[test]
fn a_qualifier_and_then_primary_choose_among_beans() {
    check(GENERATED.source("Checkout"), &["LowTax()", ".newFee(30)", "Clock.fixed("], &["FullTax", "oldFee"]);
}

#[test]
fn settings_are_the_committed_ones_but_for_secrets() {
    check(GENERATED.source("Checkout"), &["\"greeting\", \"Thanks\"", "setMostPrice(500)"], &["hunter2"]);
}

#[test]
fn an_adapter_that_the_guard_stops_is_replaced_by_a_fake_that_records() {
    check(
        GENERATED.source("Checkout"),
        &["announcer.getCalls()", "\"sold(", ".selectByIdReturns("],
        &["ShellAnnouncer"],
    );
}

#[test]
#[ignore = "slow"]
fn an_option_forces_a_fake_and_tests_that_are_appended_make_their_beans_in_a_helper() {
    let own = "package shop;\n\nimport org.junit.jupiter.api.Test;\n\nclass CheckoutTest {\n    @Test\n    void own() {}\n}\n";
    let mut project = shop(&[("shop/CheckoutTest.java", own)]);
    project.request.options.fake_types = vec!["Stock".to_owned()];
    project.request.options.append = true;

    check(
        Generated::from(&project).source("Checkout"),
        &["new FakeCheckoutStock()", "wireCheckout();"],
        &["@BeforeEach"],
    );
}

#[test]
#[ignore = "slow"]
fn no_private_field_is_set_if_the_option_forbids_it() {
    let mut project = shop(&[]);
    project.request.options.inject_fields = false;

    let generated = Generated::from(&project);

    assert_eq!(generated.classes["Checkout"]["skipped"]["code"], "injected-fields");
    assert!(generated.sources.is_empty());
}

#[test]
fn a_bean_that_alone_gives_what_it_needs_gets_tests() {
    let mut project = shop(&[]);
    project.request.options.classes = vec!["Signer".to_owned()];

    check(Generated::from(&project).source("Signer"), &[".sign("], &[]);
}
