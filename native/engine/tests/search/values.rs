//! The values in the tests are those that a person would write.

use std::fs;
use std::sync::LazyLock;

use crate::generated::{Generated, junit_jars};
use crate::support::Project;

const ADDRESS: &str = r#"package post; public class Address {
    private final String street, city;
    public Address(String street, String city) { this.street = street; this.city = city; }
    public String label(int copies) { return copies + " x " + street + ", " + city; } }"#;

const ZONES: &str = r#"package post; public class Zones {
    public static int count(String input) {
        int count = 0;
        for (String part : input.split(";", -1)) {
            int arrow = part.indexOf("=>");
            if (arrow < 1) throw new IllegalArgumentException("no origin");
            if (arrow + 2 == part.length()) throw new IllegalArgumentException("no destination");
            count++;
        }
        return count;
    } }"#;

const PATTERN: &str = "package post.validation; public @interface Pattern { String regexp(); }";
const PARCEL: &str = r#"package post; public class Parcel {
    @post.validation.Pattern(regexp = "P-[0-9]{4}") private final String mark;
    public Parcel(String mark) { this.mark = mark; }
    public String print() { return "[" + mark + "]"; } }"#;

const LABELS: &str = r#"package post; public class Labels extends java.util.LinkedHashMap<String, String> {
    public String print() { return "labels " + keySet(); } }"#;

const SENDER: &str = r#"package post; public class Sender {
    private String city;
    public String getCity() { return city; }
    public void setCity(String city) { this.city = city; } }"#;
const STAMPS: &str = r#"package post; public class Stamps {
    public static String postmark(Sender sender) { return "from " + sender.getCity(); }
    public static String track(Object id) { return "parcel " + id; }
    public static String weigh(Object weight) { return weight instanceof Double ? weight + " kg" : "unknown"; }
    public static String sign(String secret) {
        if (secret.length() < 32) throw new IllegalArgumentException("weak secret");
        return secret.toUpperCase(java.util.Locale.ROOT);
    } }"#;

static GENERATED: LazyLock<Generated> = LazyLock::new(|| {
    let main = [
        ("Address", ADDRESS),
        ("Zones", ZONES),
        ("validation/Pattern", PATTERN),
        ("Parcel", PARCEL),
        ("Labels", LABELS),
        ("Sender", SENDER),
        ("Stamps", STAMPS),
    ];
    let builder = Project::builder().jars(junit_jars());
    let builder = main.iter().fold(builder, |all, (name, source)| all.main(&format!("post/{name}.java"), source));
    let project = builder.build();
    fs::write(project.dir().join("README.md"), "```java\nZones.count(\"north=>south\");\n```\n").unwrap();
    Generated::from(&project)
});

#[track_caller]
fn check(class: &str, part: &str) {
    assert!(GENERATED.source(class).contains(part), "no `{part}` in {}", GENERATED.source(class));
}

#[test]
fn each_parameter_gets_a_value_that_suits_its_name() {
    check("Address", r#"new Address("12 Main Street", "London")"#);
    check("Address", "label(3)");
}

#[test]
fn a_format_is_learned_from_the_readme_and_a_bad_input_has_one_thing_wrong() {
    check("Zones", r#""north=>south"));"#);
    check("Zones", r#""north=south""#);
    check("Zones", r#""north=>""#);
}

#[test]
fn a_value_meets_its_validation_annotation() {
    check("Parcel", r#"new Parcel("P-1234")"#);
}

#[test]
fn a_map_that_is_read_has_an_entry() {
    check("Labels", "labels.put(");
}

#[test]
fn a_bean_has_the_property_that_the_call_reads() {
    check("Stamps", r#""from London""#);
}

#[test]
fn an_id_of_any_type_is_a_text() {
    check("Stamps", r#"track("ABC123")"#);
}

#[test]
fn a_double_for_an_object_is_whole() {
    check("Stamps", r#".0 kg""#);
}

#[test]
fn a_long_secret_reads_as_a_secret() {
    check("Stamps", r#"sign("a-sample-secret-that-is-long-enough")"#);
}
