//! What a model's test must meet beyond passing, and the fixtures and slices that it is given.

use mockless_llm::scripted::Response;
use mockless_project::Engine;
use serde_json::json;

use crate::script::{Run, plans, project, step, test};

const NOTES: &str = r#"package desk;
import java.nio.file.*;
public class Notes {
    private int reads;
    public int size(Path file) throws java.io.IOException {
        reads++;
        return Files.readAllBytes(file).length + 1;
    }
    public int twice(int count) {
        return count * 2;
    }
    public String title(String name) {
        return "Note".concat(name);
    }
}"#;

#[test]
fn cases_share_a_call_a_fixture_and_a_repair_and_a_test_that_checks_nothing_is_dropped() {
    let helper = |body: &str| format!("private static Notes notes() {{ return {body}; }}");
    let size = "@Test void sizeCountsTheEnd() throws Exception {
        assertEquals(3, notes().size(java.nio.file.Files.write(tempDir.resolve(\"a\"), new byte[2])));
    }";
    let others = "@Test void titleIsPrefixed() { assertEquals(\"Notes\", notes().title(\"s\")); }
        @Test void twiceRuns() { int twice = new Notes().twice(4); assertEquals(0, twice - twice); }";
    let answer = move |prompt: &str| {
        Response::text(match step(prompt) {
            "planner" => json!({ "plans": [{ "method": "size", "cases": ["a", "b", "c"] }] }).to_string(),
            "generator" => format!("```java\n{size}\n{others}\n{}\n```", helper("(Notes) (Object) \"none\"")),
            _ => format!("```java\n{size}\n{}\n```", helper("new Notes()")),
        })
    };

    let run =
        Run::of(&mut project("Notes", &[("desk/Notes.java", NOTES)]), Engine::Llm, |it| it.iterations = 1, answer);

    assert!(run.prompts("generator")[0].contains("Path tempDir;"), "{}", run.prompts("generator")[0]);
    assert_eq!(run.prompts("fixer-1").len(), 1);
    run.assert_staged(&["@TempDir", "sizeCountsTheEnd", "titleIsPrefixed"]);
    assert_eq!((&run.class["llm"]["passed"], &run.class["llm"]["kept"]), (&json!(3), &json!(2)), "{}", run.source);
}

#[test]
fn a_complex_method_is_sliced_when_only_its_branches_are_left() {
    let source = "package desk;
public class Dice {
    public static boolean wins(int a) {
        return a == 2 || a == 3 || a == 5 || a == 7 || a == 11 || a == 13 || a == 17 || a == 19 || a == 23 || a == 29;
    }
}";
    let answer = |prompt: &str| match step(prompt) {
        "planner" => plans("wins", &["two"]),
        "generator" => Response::text(test("twoWins", "new Dice(); assertTrue(Dice.wins(2));")),
        "slicer" => Response::text(r#"{"slices": [{"description": "primes", "firstLine": 4, "lastLine": 4}]}"#),
        "slice-tests" => Response::text(test("fourLoses", "assertFalse(Dice.wins(4));")),
        _ => Response::text("none"),
    };

    let run = Run::of(&mut project("Dice", &[("desk/Dice.java", source)]), Engine::Llm, |_| {}, answer);

    run.assert_staged(&["twoWins", "fourLoses"]);
    assert_eq!(run.class["llm"]["slicedMethods"], 1);
}
