use mockless_analysis::graph::MethodGraph;
use mockless_java::syntax::Kind;

use crate::project::{class, compile, knowledge, unit};

fn check_paths(body: &str, expected: &[&str]) {
    let fixture =
        compile(&[&format!("class A {{ int m(int x, boolean a, boolean b) {{ {body} }} void f() {{}} }}")], &[]);
    let paths = knowledge(&fixture).paths(&class("A")).remove(0).paths;
    let shown = paths.iter().map(|path| {
        let decisions: Vec<&str> = path.decisions.iter().map(|(_, text)| text.as_str()).collect();
        format!("{} -> {}", decisions.join(", "), path.outcome)
    });
    assert_eq!(shown.collect::<Vec<_>>(), expected);
}

/// The right-hand sides of the definitions of `v` that reach `use(v)`.
fn check_reaching(body: &str, expected: &[&str]) {
    let source = format!("class A {{ void m(boolean a, boolean b) {{ {body} }} void use(int v) {{}} }}");
    let unit = unit(&compile(&[&source], &[]), "A");
    let method = unit.methods().next().unwrap();
    let read = method
        .subtree()
        .find(|node| node.is(Kind::Call) && node.text() == "use(v)")
        .unwrap()
        .arguments()
        .next()
        .unwrap();
    let definitions = MethodGraph::of(&unit, method).unwrap().definitions(read.id);
    let values = definitions.iter().map(|&id| unit.tree.node(id).parent().unwrap().children().last().unwrap().text());
    assert_eq!(values.collect::<Vec<_>>(), expected);
}

#[test]
fn short_circuits_are_branches() {
    let expected = ["a is true, b is false -> return 1", "a is false -> return 0", "a is true, b is true -> return 0"];
    check_paths("if (a && !b) return 1; return 0;", &expected);
}

#[test]
fn switch_expression_yields_to_its_statement() {
    let expected = ["case 1 -> return y", "default -> throw new Error()"];
    check_paths("int y = switch (x) { case 1 -> { yield 2; } default -> throw new Error(); }; return y;", &expected);
}

#[test]
fn switch_statement_falls_through_and_may_match_nothing() {
    let expected = ["case 1 -> return 2", "case 2 -> return 2", "no case matches x -> return 0"];
    check_paths("switch (x) { case 1: f(); case 2: return 2; } return 0;", &expected);
}

#[test]
fn failing_call_reaches_the_catch_clause() {
    check_paths("try { f(); } catch (Error e) { return 1; } return 0;", &["catch Error -> return 1"]);
}

#[test]
fn return_in_a_lambda_does_not_leave_the_method() {
    check_paths("Runnable r = () -> { if (a) return; }; return 7;", &[" -> return 7"]);
}

#[test]
fn finally_on_the_way_to_a_return_does_not_lead_on() {
    check_reaching("int v = 0; try { if (a) { v = 1; return; } v = 2; } finally { use(0); } use(v);", &["2"]);
}

#[test]
fn finally_runs_before_a_break() {
    check_reaching("int v = 0; while (true) { try { v = 1; break; } finally { v = 2; } } use(v);", &["2"]);
}

#[test]
fn labelled_jumps_skip_the_rest_of_the_outer_loop() {
    let body = "int v = 0; outer: while (a) { while (b) { v = 1; continue outer; } v = 2; for (;;) { v = 3; break outer; } } use(v);";
    check_reaching(body, &["0", "1", "3"]);
}

#[test]
fn lambda_sees_the_definition_that_it_captures() {
    check_reaching("int v; if (a) v = 1; else v = 2; Runnable r = () -> use(v);", &["1", "2"]);
}
