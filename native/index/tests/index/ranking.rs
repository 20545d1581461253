use mockless_index::fixtures::Fixture;
use mockless_index::{Site, Use};

use crate::{name, ty};

fn call(method: &str, arguments: &[&str], on_class: bool) -> Use {
    Use::Call { name: method.to_owned(), arguments: arguments.iter().map(|text| Some(ty(text))).collect(), on_class }
}

#[test]
fn of_four_classes_named_schema_the_one_that_fits_the_call_site_comes_first() {
    let libraries = Fixture::compile(&[
        "package com.acme.genai; public abstract class Schema {
            public static class Builder {} public static Builder builder() { return null; } public void type(String name) {} }",
        "package com.acme.query; public class Schema implements java.io.Serializable {
            public static Schema of(String... fields) { return null; } public void type(long id) {} }",
        "package org.arrow; public class Schema { public static Schema EMPTY; public Schema(Iterable<String> fields) {} }",
        "package org.arrow; public class Field {}",
    ]);
    let fixture = Fixture::builder()
        .main(&["package com.acme.kit.tools; public class Annotations { public @interface Schema {} }"])
        .dependency(&libraries.class_dir)
        .build();
    let site = Site { package: "com/acme/kit/agents", ..Site::default() };
    let best = |site: Site<'_>| fixture.index.rank("Schema", &site)[0].binary();
    let best_for = |usage: Use| best(Site { uses: &[usage], ..site });

    assert_eq!(best(site), "com.acme.kit.tools.Annotations$Schema");
    assert_eq!(best_for(call("builder", &[], true)), "com.acme.genai.Schema");
    assert_eq!(best_for(Use::Nested("Builder".to_owned())), "com.acme.genai.Schema");
    assert_eq!(best_for(call("type", &["String"], false)), "com.acme.genai.Schema");
    assert_eq!(best_for(call("type", &["int"], false)), "com.acme.query.Schema");
    assert_eq!(best_for(call("of", &["String", "String"], true)), "com.acme.query.Schema");
    assert_eq!(best_for(Use::FlowsTo(ty("java.io.Serializable"))), "com.acme.query.Schema");
    assert_eq!(best_for(Use::Construct(vec![Some(ty("java.util.List<String>"))])), "org.arrow.Schema");
    assert_eq!(best_for(Use::Field { name: "EMPTY".to_owned(), on_class: true }), "org.arrow.Schema");
    assert_eq!(best_for(Use::FlowsFrom(ty("org.arrow.Schema"))), "org.arrow.Schema");

    let imported = Site { imports: &[name("com/acme/query/Schema")], ..site };
    assert_eq!(best(imported), "com.acme.query.Schema");
    assert_eq!(best(Site { uses: &[Use::Annotation], ..imported }), "com.acme.kit.tools.Annotations$Schema");
    assert_eq!(best(Site { on_demand: &["com/acme/genai".to_owned()], ..site }), "com.acme.genai.Schema");
    assert_eq!(best(Site { imports: &[name("org/arrow/Field")], ..site }), "org.arrow.Schema");
}

#[test]
fn a_hidden_class_comes_last_and_one_that_the_package_uses_comes_first() {
    let fixture =
        Fixture::compile(&["package p.near; class Date {}", "package p; class Diary { java.util.Date day; }"]);

    let ranked = fixture.index.rank("Date", &Site { package: "p", ..Site::default() });

    assert_eq!(ranked, ["java/util/Date", "java/sql/Date", "p/near/Date"].map(name));
}

#[test]
fn of_the_jdks_namesakes_the_everyday_one_comes_first() {
    let index = Fixture::compile(&["package p; class A {}"]).index;
    let best = |simple| index.rank(simple, &Site { package: "p", ..Site::default() })[0].binary();

    assert_eq!(["List", "Date", "Timer"].map(best), ["java.util.List", "java.util.Date", "java.util.Timer"]);
}
