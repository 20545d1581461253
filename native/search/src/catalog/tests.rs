//! What the catalogue offers, and what it takes for unreal.

use std::sync::LazyLock;

use mockless_index::fixtures::Fixture;
use mockless_model::Arg;

use super::*;

static LIBRARIES: LazyLock<Fixture> = LazyLock::new(|| {
    Fixture::compile(&[
        "package io.web.api; public interface Request { String getParameter(String name); String getPath(); }",
        "package io.web.api.internal; public class PooledRequest implements io.web.api.Request {
            public String getParameter(String name) { return null; } public String getPath() { return null; } }",
        "package io.server; public class SocketRequest implements io.web.api.Request {
            public String getParameter(String name) { return null; } public String getPath() { return null; } }",
        "package io.server; public class PluginLoader extends ClassLoader {}",
        "package io.server; public class Exchange { public io.web.api.Request getRequest() { return null; } }",
        "package io.kit.mock; public class MockRequest implements io.web.api.Request {
            public void setParameter(String name, String value) {} public void setPath(String path) {}
            public String getParameter(String name) { return null; } public String getPath() { return null; } }",
    ])
});

static PROJECT: LazyLock<Fixture> = LazyLock::new(|| {
    let sources = [
        "package app; public class Page {
            public String show(io.web.api.Request request, ClassLoader loader) { return request.getParameter(\"id\"); } }",
        "package app; public class Stamp { public Stamp(int day) {} public Stamp(int day, int hour) {} }",
        "package app; public class Desk { public Desk() {} public Stamp getStamp() { return new Stamp(1, 9); } }",
        "package app; public class Till {
            int total;
            public Till(Stamp stamp) {}
            protected void setTotal(int total) { this.total = total; }
            public void add(int cents) { total += cents; }
            public String close(Object note) { return note + \": \" + total; } }",
        "package app; interface Step { String apply(String text); }",
        "package app; class Trim implements Step {
            Trim(Steps steps) {} public String apply(String text) { return text.trim(); } }",
        "package app; class Steps { 
            static String run(String text) { Step step = new Trim(new Steps()); return step.apply(text); } }",
        "package app; public class Texts {
            public static boolean isClean(String text, Stamp stamp) { return clean(text).equals(text); }
            public static String clean(String text) { return Steps.run(text); }
            public static int count(String text) { return text.length(); } }",
    ];
    Fixture::builder().main(&sources).dependency(&LIBRARIES.class_dir).build()
});

#[test]
fn the_plainest_public_caller_comes_first_however_far_away() {
    with_catalog("app/Trim", |catalog| {
        let entries: Vec<String> = catalog.indirect_entries.iter().map(|op| name(catalog, *op)).collect();

        assert_eq!(entries[0], "Texts.clean");
        assert!(entries.contains(&"Texts.isClean".to_owned()) && !entries.contains(&"Texts.count".to_owned()));
        assert!(!catalog.op(catalog.indirect_entries[0]).reaches_target(), "no run has confirmed it");
        assert!(catalog.entries.iter().all(|op| catalog.op(*op).costs.access > PLAIN_USE));
    });
}

#[test]
fn nothing_comes_from_the_internals_of_a_library_or_from_an_unrelated_one() {
    with_catalog("app/Page", |catalog| {
        assert_eq!(makers(catalog, "io/web/api/Request"), ["MockRequest.<init>"]);
        assert_eq!(makers(catalog, "java/lang/ClassLoader"), ["Class.getClassLoader"]);
    });
}

#[test]
fn a_collaborator_gets_the_property_that_the_target_reads() {
    with_catalog("app/Page", |catalog| {
        let request = catalog.type_id(&Type::class("io/kit/mock/MockRequest"));

        let setters = catalog.needed_setters(request);

        let found: Vec<_> = setters.iter().map(|setter| (name(catalog, setter.op), setter.keys.clone())).collect();
        assert_eq!(found, [("MockRequest.setParameter".to_owned(), vec![Literal::string("id")])]);
    });
}

#[test]
fn every_class_prefers_the_constructor_that_the_project_calls_and_takes_a_getter_last() {
    for target in ["app/Till", "app/Page"] {
        with_catalog(target, |catalog| {
            let ways = ways(catalog, "app/Stamp");

            let found: Vec<_> = ways.iter().map(|op| (name(catalog, *op), catalog.op(*op).params.len())).collect();
            let expected = [("Stamp.<init>", 2), ("Stamp.<init>", 1), ("Desk.getStamp", 1)];
            assert_eq!(found, expected.map(|(name, params)| (name.to_owned(), params)));
        });
    }
}

#[test]
fn unreal_use_has_a_cost_and_a_protected_set_up_is_absurd() {
    with_catalog("app/Till", |catalog| {
        let (five, note) = (Arg::Literal(Literal::Int(5)), Arg::Literal(Literal::string("paid")));
        let new_stamp = ways(catalog, "app/Stamp")[1];
        let judge = |stamp: Arg, setup: &str, note: Arg| {
            let entry = |wanted: &str| {
                let mut entries = catalog.entries.iter();
                catalog.op(*entries.find(|op| name(catalog, **op) == wanted).unwrap()).op.clone()
            };
            let mut program = Program::default();
            program.push(&catalog.op(new_stamp).op, vec![five.clone()]);
            let till = Arg::Var(program.push(&entry("Till.<init>"), vec![stamp]));
            program.push(&entry(setup), vec![till.clone(), five.clone()]);
            program.push(&entry("Till.close"), vec![till, note]);
            (catalog.unreality(&program), catalog.is_absurd(&program))
        };

        assert_eq!(judge(Arg::Var(0), "Till.add", note.clone()), (0, false));
        assert_eq!(judge(Arg::Literal(Literal::Null), "Till.add", note.clone()), (NULL_COLLABORATOR_COST, false));
        assert_eq!(judge(Arg::Var(0), "Till.add", Arg::Var(1)), (UNEXPECTED_OBJECT_COST + REPEATED_OBJECT_COST, false));
        assert_eq!(judge(Arg::Var(0), "Till.setTotal", note), (HELPER_METHOD_COST + ABSURD, true));
    });
}

fn with_catalog(target: &str, check: impl FnOnce(&mut Catalog)) {
    let subject = Subject::new(&PROJECT.index, &ClassName::new(target));
    let code = PROJECT.index.code(&subject.target).unwrap();
    let layout = Layout { methods: code.methods.iter().map(|it| it.member.clone()).collect(), ..Layout::default() };
    check(&mut Catalog::new(&subject, &layout));
}

fn ways(catalog: &mut Catalog, class: &str) -> Vec<OpId> {
    let wanted = catalog.type_id(&Type::class(class));
    let producers = catalog.producers(wanted);
    producers.iter().filter_map(|it| if let Source::Op(op) = it.source { Some(op) } else { None }).collect()
}

fn makers(catalog: &mut Catalog, class: &str) -> Vec<String> {
    let mut names: Vec<String> = ways(catalog, class).into_iter().map(|op| name(catalog, op)).collect();
    names.dedup();
    names
}

fn name(catalog: &Catalog, op: OpId) -> String {
    let member = catalog.op(op).op.member().unwrap();
    format!("{}.{}", member.owner.local(), member.name)
}
