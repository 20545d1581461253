//! Tests use a class as the project's own code would: through its public callers, and with real collaborators.

use std::sync::LazyLock;

use crate::generated::{Generated, project};

const SOURCES: [(&str, &str); 11] = [
    (
        "real/Greeter.java",
        "package real; public interface Greeter {
            String greet(String name);
            static Greeter standard() { return PlainGreeter.INSTANCE; } }",
    ),
    (
        "real/PlainGreeter.java",
        r#"package real; public class PlainGreeter extends AbstractGreeter {
            static final Greeter INSTANCE = new PlainGreeter();
            private PlainGreeter() {}
            public String greet(String name) { return "Hello, " + tidy(name); } }"#,
    ),
    (
        "real/AbstractGreeter.java",
        r#"package real; public abstract class AbstractGreeter implements Greeter {
            protected String tidy(String name) { return name.isEmpty() ? "stranger" : name; } }"#,
    ),
    (
        "real/Markup.java",
        "package real; public final class Markup {
            private Markup() {}
            public static String toHtml(String text) { return new Pipeline().run(text); } }",
    ),
    (
        "real/Pipeline.java",
        "package real; class Pipeline {
            private final StringBuilder out = new StringBuilder();
            private final Visitor visitor = new Renderer(this);
            String run(String text) { visitor.visit(text); return out.toString(); }
            void emit(String html) { out.append(html); } }",
    ),
    ("real/Visitor.java", "package real; interface Visitor { void visit(String line); }"),
    (
        "real/Renderer.java",
        r#"package real; class Renderer implements Visitor {
            private final Pipeline pipeline;
            Renderer(Pipeline pipeline) { this.pipeline = pipeline; }
            public void visit(String line) { pipeline.emit(line.startsWith("--") ? "<hr>" : "<p>" + line); } }"#,
    ),
    (
        "real/Meter.java",
        r#"package real; public class Meter {
            private int reading;
            protected void setReading(int reading) { this.reading = reading; }
            public void tick() { reading++; }
            public String show() { return reading < 0 ? "broken" : reading == 0 ? "new" : "used"; } }"#,
    ),
    (
        "real/Parcel.java",
        "package real; public final class Parcel {
            private final String country;
            private Parcel(String country) { this.country = country; }
            public String country() { return country; }
            public static Builder builder() { return new Builder(null); }
            public static final class Builder {
                private final String country;
                private Builder(String country) { this.country = country; }
                public Builder country(String country) { return new Builder(country); }
                public Parcel build() { return new Parcel(country); } } }",
    ),
    (
        "real/Depot.java",
        r#"package real; public class Depot { public Parcel getLast() { return Parcel.builder().country("FR").build(); } }"#,
    ),
    (
        "real/Postage.java",
        r#"package real; public class Postage {
            public String zoneOf(Parcel parcel) { return parcel.country().equals("FR") ? "home" : "abroad"; } }"#,
    ),
];

static GENERATED: LazyLock<Generated> = LazyLock::new(|| {
    let mut project = project(&SOURCES);
    project.request.options.classes = ["AbstractGreeter", "Renderer", "Meter", "Postage"].map(String::from).to_vec();
    Generated::from(&project)
});

#[test]
fn an_abstract_class_is_tested_through_the_factory_that_hands_out_a_subclass() {
    check(
        "AbstractGreeter",
        &["Greeter.standard()", "\"Hello, stranger\""],
        &["INSTANCE", "new AbstractGreeter", ".tidy("],
    );
}

#[test]
fn an_internal_visitor_is_tested_through_the_facade_of_its_library() {
    check(
        "Renderer",
        &["assertEquals(\"<hr>\", Markup.toHtml(", "assertEquals(\"<p>"],
        &["new Renderer", "new Pipeline"],
    );
}

#[test]
fn no_protected_method_makes_a_state_that_callers_cannot() {
    check("Meter", &["\"used\"", ".tick()"], &["\"broken\""]);
}

#[test]
fn a_value_object_comes_from_its_builder_with_the_property_that_is_read() {
    check("Postage", &["Parcel.builder()", ".country(", "\"home\"", "\"abroad\""], &["Depot"]);
}

#[track_caller]
fn check(class: &str, wanted: &[&str], unwanted: &[&str]) {
    let source = GENERATED.source(class);
    for code in wanted {
        assert!(source.contains(code), "no `{code}` in\n{source}");
    }
    for code in unwanted {
        assert!(!source.contains(code), "`{code}` in\n{source}");
    }
}
