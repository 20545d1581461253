use mockless_index::fixtures::Fixture;

use crate::{name, ty};

#[test]
fn names_the_nearest_type_that_a_test_can_write() {
    let fixture = Fixture::compile(&["package p; import java.util.*;
        public class Outer<T> {
            private static class Secret extends ArrayList<String> { public static class Within {} }
            static class Shared implements java.io.Serializable, Runnable { public void run() {} }
            private static class Node implements Iterable<Node> { public Iterator<Node> iterator() { return null; } }
            private abstract class Cursor implements Iterator<T> {}
            public class Pair<U> {}
            enum Op { ADD {} }
        }"]);
    for (given, package, expected) in [
        ("p.Outer$Secret", "p", "java.util.ArrayList<String>"),
        ("p.Outer$Secret$Within", "p", "Object"),
        ("p.Outer$Shared", "p", "p.Outer$Shared"),
        ("p.Outer$Shared[]", "q", "Runnable[]"),
        ("java.util.List<p.Outer$Shared>", "q", "java.util.List<? extends Runnable>"),
        ("java.util.List<? super p.Outer$Shared>", "q", "java.util.List<?>"),
        ("java.util.Map<T, java.util.List<T>>", "p", "java.util.Map<?, ? extends java.util.List<?>>"),
        ("p.Outer$Cursor", "p", "java.util.Iterator<?>"),
        ("p.Outer$Pair<String>", "p", "p.Outer$Pair"),
        ("p.Outer$Op$1", "p", "p.Outer$Op"),
        ("? extends Number", "p", "Number"),
        ("missing.Class", "p", "Object"),
    ] {
        assert_eq!(fixture.index.nameable(&ty(given), package), ty(expected), "{given} in {package}");
    }
    let node = ty("p.Outer$Node");
    assert!(fixture.index.is_assignable(&node, &fixture.index.nameable(&node, "p")));
}

#[test]
fn the_jdk_hides_its_internals_and_the_default_package_cannot_be_imported() {
    let fixture = Fixture::compile(&["public class Loose {}"]);
    let image = crate::forge::index(&[], 99);

    assert!(fixture.index.is_accessible(&name("Loose"), "") && !fixture.index.is_accessible(&name("Loose"), "p"));
    assert!(image.is_accessible(&name("java/sql/Date"), "p"));
    assert!(image.class(&name("jdk/internal/misc/Unsafe")).is_some());
    assert!(!image.is_accessible(&name("jdk/internal/misc/Unsafe"), "p"));
    assert!(!image.named("Unsafe").contains(&name("jdk/internal/misc/Unsafe")));
}

#[test]
fn a_modular_project_sees_only_what_its_modules_export_to_it() {
    let library = Fixture::compile(&[
        "module lib { requires transitive java.xml; requires java.sql; exports lib.api; }",
        "package lib.api; public class Api {}",
        "package lib.impl; public class Impl {}",
    ]);
    let own = "package app; public class Own {}";
    let modular = Fixture::builder()
        .main(&["module app { requires lib; }", own])
        .options(&["--module-path", library.class_dir.to_str().unwrap()])
        .dependency(&library.class_dir)
        .build();
    let plain = Fixture::builder().main(&[own]).dependency(&library.class_dir).build();
    let classes = ["app/Own", "lib/api/Api", "org/w3c/dom/Node", "java/util/List", "lib/impl/Impl", "java/sql/Date"];
    let seen_by = |fixture: &Fixture| classes.map(|class| fixture.index.is_accessible(&name(class), "app"));

    assert_eq!(seen_by(&modular), [true, true, true, true, false, false]);
    assert_eq!(seen_by(&plain), [true; 6]);
}
