use mockless_index::fixtures::Fixture;
use mockless_model::{Literal, MethodInfo, Nesting, Origin, Text};

use crate::{name, strings, ty};

fn params(method: &MethodInfo) -> Vec<String> {
    strings(method.params.iter().map(|param| format!("{} {}", param.ty, param.name.as_deref().unwrap_or("_"))))
}

#[test]
fn reads_generics_constants_annotations_and_nesting() {
    let fixture = Fixture::compile(&[r#"package p; import java.util.*;
        public class Box<T extends Number & Comparable<T>> extends ArrayList<T[]> {
            @interface Mark { String[] value(); Thread.State state(); }
            static final char LETTER = 'x';
            static final String ODD = "\0\ud800é";
            @Mark(value = {"a", "b"}, state = Thread.State.NEW) @Deprecated
            <E extends Exception> void put(long id, @Deprecated(forRemoval = true) Map<? super T, ?> into) throws E { new Object() { class Deep {} }; }
            protected class Lid { Lid(List<T> items) {} }
            enum Size { S(null); Size(List<String> names) {} }
        }"#]);
    let class = |text| fixture.index.class(&name(text)).unwrap();
    let constructor = |text| class(text).methods.iter().find(|method| method.is_constructor()).unwrap().clone();
    let info = class("p/Box");
    let put = info.method("put", "(JLjava/util/Map;)V").unwrap();

    assert_eq!((info.origin, info.source_file.as_deref()), (Origin::Project, Some("Box.java")));
    assert_eq!(info.type_params[0].bounds, [ty("Number"), ty("Comparable<T>")]);
    assert_eq!(info.superclass, Some(ty("java.util.ArrayList<T[]>")));
    assert_eq!(info.fields[0].constant, Some(Literal::Char(120)));
    assert_eq!(info.fields[1].constant, Some(Literal::String(Text::from(vec![0, 0xD800, 0xE9]))));
    assert_eq!(params(put), ["long id", "java.util.Map<? super T, ?> into"]);
    assert_eq!((&put.throws[..], put.deprecated), (&[ty("E")][..], true));
    assert_eq!(strings(put.annotations.iter().map(|it| &it.name)), ["java.lang.Deprecated", "p.Box$Mark"]);
    assert_eq!(put.annotations[1].all("value").iter().filter_map(|it| it.text()).collect::<Vec<_>>(), ["a", "b"]);
    assert_eq!(put.annotations[1].text("state").as_deref(), Some("NEW"));
    assert_eq!(put.params[0].annotations, []);
    assert_eq!(put.params[1].annotations[0].literal("forRemoval"), Some(&Literal::Boolean(true)));

    let mut nested = strings(&info.nested);
    nested.sort();
    assert_eq!(nested, ["p.Box$1", "p.Box$Lid", "p.Box$Mark", "p.Box$Size"]);
    assert_eq!(class("p/Box$1").nesting, Nesting::Local { outer: name("p/Box") });
    assert!(class("p/Box$Lid").is_inner() && class("p/Box$Lid").flags.is_protected());
    assert_eq!(params(&constructor("p/Box$Lid"))[1], "java.util.List<T> items");
    assert_eq!(params(&constructor("p/Box$Size"))[2], "java.util.List<java.lang.String> names");
    assert_eq!(fixture.index.source_name(&name("java/util/Map$Entry")), "java.util.Map.Entry");
}

#[test]
fn parameter_names_come_from_method_parameters_without_debug_information() {
    let source = ["interface Shop { void buy(int count); }"];
    let read = |option| {
        let fixture = Fixture::builder().main(&source).options(&[option]).build();
        params(&fixture.index.class(&name("Shop")).unwrap().methods[0])
    };

    assert_eq!(read("-parameters"), ["int count"]);
    assert_eq!(read("-g:none"), ["int _"]);
}

#[test]
fn reads_records_and_sealed_types() {
    let source = "sealed interface Shape { double area(); record Square(double area, String tag) implements Shape {} }";
    let fixture = Fixture::builder().main(&[source]).release(17).build();
    let class = |text| fixture.index.class(&name(text)).unwrap();

    assert_eq!(class("Shape").permitted, [name("Shape$Square")]);
    assert_eq!(strings(class("Shape$Square").record_components.as_ref().unwrap()), ["area", "tag"]);
    assert!(fixture.index.functional_method(&mockless_model::Type::class("Shape")).is_none());
}

#[test]
fn reads_what_a_method_body_mentions() {
    let fixture = Fixture::compile(&[r#"class Meter {
            int total; static long limit;
            Runnable read(Object input, int code) {
                switch (code) { case 2147483644: case 2147483645: case 2147483647: total = -300; }
                switch (code) { case 7: case 70000: code += 1000; }
                if (input instanceof int[] && limit > 5000000000L) throw new Error("code " + code + "!");
                return ((Thread) input)::start;
            }
        }"#]);
    let code = fixture.index.code(&name("Meter")).unwrap();
    let read = &code.methods[1];

    let ints = [2147483644, 2147483645, 2147483647, -300, 7, 70000].map(Literal::Int);
    let others = [Literal::Long(5_000_000_000), Literal::string("code "), Literal::string("!")];
    assert_eq!(read.constants, [&ints[..], &others].concat());
    assert_eq!(strings(read.calls.iter().map(|call| &call.name)), ["<init>", "requireNonNull", "start"]);
    assert_eq!((&*read.reads[0].name, &*read.writes[0].name), ("limit", "total"));
    assert_eq!(read.casts, [ty("int[]"), ty("Thread")]);
    assert_eq!((read.complexity, read.lines), (5, Some((4, 7))));
    assert!(fixture.index.code(&name("java/lang/String")).is_none());
}

#[test]
fn finds_subtypes_suppliers_users_and_names_nearest_origin_first() {
    let library = Fixture::compile(&[
        "package a; public interface Sink extends AutoCloseable { Sink NONE = null; default void close() {} }",
        "package a; public class Entry implements Sink {}",
    ]);
    let fixture = Fixture::builder()
        .main(&[
            "package p; public class Log extends a.Entry { static a.Sink open() { return null; } private a.Sink own; a.Sink[] all; }",
            "package p; class Holder { void take(java.util.List<a.Sink> sinks) {} class Entry {} }",
        ])
        .test(&["package b; class Fake implements a.Sink {}"])
        .dependency(&library.class_dir)
        .build();
    let (index, sink) = (&fixture.index, name("a/Sink"));

    assert_eq!(strings(index.subtypes(&sink)), ["p.Log", "b.Fake", "a.Entry"]);
    assert!(index.subtypes(&name("java/lang/AutoCloseable")).contains(&name("java/io/StringReader")));
    assert_eq!(
        strings(index.supertypes(&name("p/Log"))),
        ["a.Entry", "a.Sink", "java.lang.AutoCloseable", "java.lang.Object"]
    );
    assert_eq!(strings(index.suppliers(&sink).iter().map(|member| &member.name)), ["open", "NONE"]);
    assert_eq!(strings(index.users(&sink)), ["p.Holder", "p.Log", "b.Fake"]);
    assert_eq!(strings(&index.named("Entry")[..2]), ["p.Holder$Entry", "a.Entry"]);
    assert_eq!(strings(index.names(Origin::Test)), ["b.Fake"]);
}
