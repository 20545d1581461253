//! Each kind of mistake is caught at its level, and repaired by the cheapest stage that can.

use std::sync::atomic::{AtomicUsize, Ordering};

use mockless_llm::scripted::Response;
use mockless_project::{Engine, Feature};
use serde_json::json;

use crate::script::{Run, XML, case, plans, project, step, test};

const NEW: &str = "new XmlWriter(new TextSink())";

/// It makes each mistake once, and the invented factory again in its second iteration.
fn erring_model() -> impl Fn(&str) -> Response + Send + Sync {
    let iterations = AtomicUsize::new(0);
    move |prompt| {
        let with = |name, writer: &str, call: &str, expected: &str| {
            test(
                name,
                &format!("XmlWriter writer = {writer}; writer.{call}; assertEquals(\"{expected}\", writer.text());"),
            )
        };
        let factory = |writer| match case(prompt) {
            "factory" => with("escapesText", writer, "writeText(\"<\")", "&lt;"),
            _ => with("writesFlags", writer, "writeFlag(true)", "true"),
        };
        Response::text(match (step(prompt), case(prompt)) {
            ("planner", _) if iterations.fetch_add(1, Ordering::Relaxed) == 0 => {
                return plans("writeText", &["factory", "abstract", "order", "value"]);
            }
            ("planner", _) => return plans("writeFlag", &["again"]),
            ("generator", "abstract") => {
                with("writesComments", "new XmlWriter(new Sink())", "writeComment(\"a\")", "<!--a-->")
            }
            ("generator", "order") => {
                let calls = format!("XmlWriter writer = {NEW}; writer.writeStartObject()");
                test("startsAnObject", &format!("{calls}; assertTrue(writer.text().startsWith(\"<\"));"))
            }
            ("generator", "value") => with("writesNumbers", NEW, "writeNumber(255)", "255"),
            ("generator", _) => factory("XmlWriter.create()"),
            ("fixer-1", "factory" | "again") => factory("XmlWriter.builder().build()"),
            ("fixer-2", _) => {
                let met = |number| json!({ "number": number, "change": "the constructor", "evidence": NEW });
                let justification =
                    json!({ "cause": "XmlWriter has no factory", "constraints": [met(1), met(2), met(3)] });
                format!("{}\n```json\n{justification}\n```", factory(NEW))
            }
            _ => "I cannot repair this.".to_owned(),
        })
    }
}

#[test]
fn an_invented_factory_an_abstract_type_and_a_missing_call_are_caught_and_repaired() {
    let run = Run::of(&mut project("XmlWriter", &XML), Engine::Llm, |llm| llm.iterations = 2, erring_model());

    assert_eq!(run.story("escapesText"), json!(["compile", ["symbol"], "fixer2"]));
    assert_eq!(run.story("writesComments"), json!(["compile", ["symbol"], "rules"]));
    assert_eq!(run.story("startsAnObject"), json!(["runtime", ["protocol"], "rules"]));
    assert_eq!(run.story("writesNumbers"), json!(["runtime", [], "pinning"]));
    run.assert_staged(&[
        "mocklesstester format",
        "escapesText",
        "writesComments",
        "writer.setNextName(",
        "writesFlags",
    ]);
    assert!(!run.source.contains("placeholder"), "{}", run.source);

    run.assert_staged(&["assertEquals(\"ff\", writer.text());"]);
    let disagreement = json!({
        "test": "writesNumbers", "kept": true, "expression": "writer.text()", "expected": "\"255\"", "actual": "\"ff\"",
    });
    assert_eq!(run.class["llm"]["disagreements"], json!([disagreement]));

    let [first, repeated] = run.prompts("fixer-2")[..] else { panic!("{:#}", run.class) };
    assert!(first.contains("[symbol]") && !first.contains("Correction: XmlWriter has no factory"), "{first}");
    assert!(repeated.contains("Correction: XmlWriter has no factory"), "{repeated}");
    assert!(repeated.contains("# A similar test that passes"), "{repeated}");
    let last = run.prompts("generator").pop().unwrap();
    for part in ["XmlWriter.create()", "# How this project builds", "# Required call order", "# The passing test"] {
        assert!(last.contains(part), "no `{part}` in\n{last}");
    }

    let llm = &run.class["llm"];
    let figures =
        ["iterations", "calls", "testsWritten", "kept", "compileFailures", "runtimeFailures"].map(|it| &llm[it]);
    assert_eq!(json!(figures), json!([2, 11, 5, 5, 3, 2]), "{llm:#}");
    assert_eq!(llm["linesAfter"]["covered"], llm["linesAfter"]["total"]);
    assert_eq!(llm["inputTokens"], run.generation["llm"]["inputTokens"]);
    assert!(run.class["mutation"]["killed"].as_u64().unwrap() >= 5, "{:#}", run.class["mutation"]);
}

#[test]
#[ignore = "slow"]
fn without_usages_symbols_protocols_and_memory_none_of_them_helps() {
    let mut project = project("XmlWriter", &XML);
    project.request.options.without = vec![Feature::Usages, Feature::Symbols, Feature::Protocols, Feature::Memory];
    let run = Run::of(&mut project, Engine::Llm, |llm| (llm.iterations, llm.repairs) = (2, 1), erring_model());

    assert_eq!(run.story("escapesText"), json!(["compile", [], null]));
    assert_eq!(run.story("writesComments"), json!(["compile", [], null]));
    assert_eq!(run.story("startsAnObject"), json!(["runtime", [], null]));
    assert!(run.prompts("fixer-2").is_empty());
    for part in ["# How this project builds", "# Required call order", "# Code that has failed before"] {
        assert!(run.calls.iter().all(|call| !call.prompt().contains(part)), "{part}");
    }
}

#[test]
fn a_test_that_breaks_the_promise_is_not_kept() {
    let run = Run::of(
        &mut project("XmlWriter", &XML),
        Engine::Llm,
        |llm| (llm.iterations, llm.repairs, llm.max_plans) = (1, 1, 9),
        |prompt| {
            let text = "writer.writeText(\"a\"); assertEquals(\"a\", writer.text());";
            let flag = "writer.writeFlag(true); assertEquals(\"true\", writer.text());";
            let statements = match (step(prompt), case(prompt)) {
                ("planner", _) => {
                    return plans("text", &["good", "twin", "silent", "reflects", "writes", "zoned", "weakened"]);
                }
                (_, "good" | "twin") => text.to_owned(),
                (_, "silent") => "writer.writeComment(\"a\");".to_owned(),
                (_, "reflects") => format!("XmlWriter.class.getDeclaredField(\"sink\").setAccessible(true); {flag}"),
                (_, "writes") => format!("new java.io.FileWriter(\"left.txt\").close(); {flag}"),
                (_, "zoned") => {
                    "writer.writeNumber(1); assertEquals(\"?\", java.util.TimeZone.getDefault().getID());".to_owned()
                }
                ("generator", _) => format!("{flag} assertThrows(IllegalStateException.class, () -> writer.text());"),
                _ => flag.to_owned(),
            };
            Response::text(test(case(prompt), &format!("XmlWriter writer = {NEW}; {statements}")))
        },
    );

    assert_eq!(run.new_tests(), json!(["good"]), "{:#}", run.class);
    assert_eq!(run.story("silent")[0], "rule");
    assert_eq!(run.story("reflects")[0], "rule");
    assert_eq!(run.story("weakened"), json!(["runtime", ["assertion"], null]));
    assert!(run.class["llm"]["justificationsRejected"].as_u64().unwrap() > 0);
    let repairs = run.prompts("fixer-1").concat();
    assert!(repairs.contains("was stopped for an effect") && repairs.contains("under another locale"), "{repairs}");
}
