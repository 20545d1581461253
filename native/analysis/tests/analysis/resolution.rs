use mockless_java::syntax::Kind;

use crate::project::{compile, unit};

#[test]
fn calls_resolve_to_the_overload_that_javac_chose() {
    let source = r#"class A extends ArrayList<StringBuilder> {
        void f(int x) {} void f(long x) {} void f(Integer x) {} void f(Object x) {} void f(CharSequence x) {}
        void f(String first, Object... rest) {} void g(Runnable r) {} void g(java.util.function.Consumer<String> c) {}
        static class Inner { void h() {} }
        void m(short s, Map<String, List<Inner>> map) {
            f(s); f(s + 1L); f(Integer.valueOf(1)); f(1.5); f("a" + s); f("a", 1, 2);
            g(() -> {}); g(text -> text.isBlank());
            get(0).append('c');
            for (var entry : map.entrySet()) entry.getValue().iterator().next().h();
            java.util.Objects.requireNonNull(new File("x")).exists();
            if (map instanceof TreeMap<?, ?> tree) tree.firstKey();
        }
    }"#;
    let fixture = compile(&[source], &[]);
    let unit = unit(&fixture, "A");
    let signature = |member: &mockless_model::Member| format!("{}{}", member.name, member.descriptor);
    let calls = unit.tree.root().subtree().filter(|node| node.is(Kind::Call));
    let mut resolved: Vec<_> = calls
        .map(|call| {
            signature(&unit.facts.method(call).unwrap_or_else(|| panic!("{} is unresolved", call.text())).member())
        })
        .collect();

    let code = fixture.index.code(&crate::project::class("A")).unwrap();
    let mut compiled: Vec<_> = code.methods.iter().flat_map(|method| &method.calls).map(signature).collect();
    let implicit = ["<init>", "lambda$", "hasNext", "valueOf(D", "makeConcat"];
    compiled.retain(|call| !implicit.iter().any(|prefix| call.starts_with(prefix)));
    for list in [&mut resolved, &mut compiled] {
        list.sort();
        list.dedup();
    }
    assert_eq!(resolved, compiled);
}

#[test]
fn inner_names_hide_outer_ones() {
    let source = "class A { String v; void m() { v.length(); List<A> v = null; v.size(); new Object() { File v; int n = (int) v.length(); }; } }";
    let unit = unit(&compile(&[source], &[]), "A");
    let calls = unit.tree.root().subtree().filter_map(|node| unit.facts.method(node).filter(|_| node.is(Kind::Call)));
    assert_eq!(calls.map(|method| method.class.name.local()).collect::<Vec<_>>(), ["String", "List", "File"]);
}
