//! A few lines of Java, compiled and ready to be analysed.

use std::sync::LazyLock;

use mockless_analysis::graph::Unit;
use mockless_analysis::{Knowledge, Sources};
use mockless_index::fixtures::Fixture;
use mockless_java::syntax::Tree;
use mockless_model::{ClassName, Origin};

/// As much of JUnit and Mockito as the samples use.
static LIBRARIES: LazyLock<Fixture> = LazyLock::new(|| {
    let annotation = |package: &str, name: &str| format!("package {package}; public @interface {name} {{}}");
    let mut sources = ["Test", "BeforeEach", "Disabled"].map(|name| annotation("org.junit", name)).to_vec();
    sources.push(annotation("org.mockito", "Mock"));
    sources.push(
        "package org.mockito; public class Mockito { public static <T> T mock(Class<T> c) { return null; } }".into(),
    );
    sources.push(
        "package org.junit; public class Assert {
             public static void assertEquals(Object a, Object b) {}
             public static void assertThrows(Class<?> c, Runnable r) {}
         }"
        .into(),
    );
    Fixture::compile(&sources.iter().map(String::as_str).collect::<Vec<_>>())
});

/// A source that names no package is put in `p`, with the usual imports, on its first line.
pub fn compile(main: &[&str], test: &[&str]) -> Fixture {
    let complete = |sources: &[&str]| -> Vec<String> {
        let header =
            "package p; import java.io.*; import java.util.*; import org.junit.*; import static org.junit.Assert.*; ";
        sources
            .iter()
            .map(|source| format!("{}{source}", if source.starts_with("package") { "" } else { header }))
            .collect()
    };
    let (main, test) = (complete(main), complete(test));
    let builder = Fixture::builder().dependency(&LIBRARIES.class_dir).release(17);
    builder
        .main(&Vec::from_iter(main.iter().map(String::as_str)))
        .test(&Vec::from_iter(test.iter().map(String::as_str)))
        .build()
}

pub fn sources(fixture: &Fixture) -> Sources {
    Sources {
        main_roots: vec![fixture.source_root.clone()],
        test_roots: vec![fixture.test_source_root.clone()],
        base_dir: fixture.base_dir.clone(),
        ..Sources::default()
    }
}

pub fn knowledge(fixture: &Fixture) -> Knowledge {
    Knowledge::new(fixture.index.clone(), sources(fixture))
}

pub fn unit(fixture: &Fixture, name: &str) -> Unit {
    let text = std::fs::read_to_string(fixture.source_root.join(format!("p/{name}.java"))).unwrap();
    Unit::new(name.to_owned(), Origin::Project, Tree::parse(text).unwrap(), &fixture.index)
}

pub fn class(name: &str) -> ClassName {
    ClassName::new(&format!("p/{name}"))
}
