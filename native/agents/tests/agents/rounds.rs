//! The whole loop of planning, writing, repairing and keeping, with a scripted model and the in-memory JVM.

use std::sync::Mutex;

use mockless_agents::check::Protocols;
use mockless_agents::jvm::{Halted, Survivor};
use mockless_agents::measures::{Stage, Stop};
use mockless_agents::model::{Answer, Question, Silence};
use mockless_agents::{Assignment, Jvm, Model, Outcome, Prompts, Settings};
use mockless_model::{ClassName, Framework};

use crate::checker;
use crate::in_memory::InMemory;

/// With these lines covered, only `getColour` is left to test.
const ALL_BUT_COLOUR: [u32; 2] = [15, 16];
const BLUE: &str = r#"assertEquals("blue", pen.getColour());"#;

#[test]
fn a_test_that_covers_the_last_gap_is_kept_and_ends_the_loop() {
    let (model, mut jvm) = (Scripted::writing(BLUE), InMemory::covering(&ALL_BUT_COLOUR));

    let measures = run(&model, &mut jvm).unwrap().measures;

    assert_eq!(model.steps(), ["planner", "generator"]);
    assert_eq!((jvm.test_names(), jvm.searches_resumed), (vec!["checks".to_owned()], 1));
    assert_eq!((measures.passed_at_once, measures.stopped_because), (1, Stop::Covered));
    assert_eq!((measures.lines_before.covered, measures.lines_after.covered), (2, 3));
}

#[test]
fn a_wrong_value_is_replaced_by_the_actual_one_without_asking_the_model() {
    let model = Scripted::writing(r#"assertEquals("red", pen.getColour());"#);
    let mut jvm = InMemory::covering(&ALL_BUT_COLOUR);

    let outcome = run(&model, &mut jvm).unwrap();

    assert_eq!(model.steps(), ["planner", "generator"]);
    assert!(jvm.tests[0].source.contains(BLUE), "{}", jvm.tests[0].source);
    assert_eq!(outcome.measures.repairs[0].repaired_by, Some(Stage::Pinning));
    let (_, disagreement) = &outcome.disagreements[0];
    assert_eq!([&disagreement.expected, &disagreement.actual], ["\"red\"", "\"blue\""]);
}

#[test]
fn what_no_rule_repairs_goes_to_the_fixer_with_the_error() {
    let model = Scripted { repaired: BLUE, ..Scripted::writing(r#"assertEquals("blue", pen.shake());"#) };
    let mut jvm = InMemory::covering(&ALL_BUT_COLOUR);

    let measures = run(&model, &mut jvm).unwrap().measures;

    assert_eq!(model.steps(), ["planner", "generator", "fixer-1"]);
    assert!(model.prompts("fixer-1")[0].contains("cannot find symbol"));
    assert_eq!((measures.compile_failures, measures.repairs[0].repaired_by), (1, Some(Stage::Fixer1)));
    assert_eq!(jvm.tests.len(), 1);
}

#[test]
fn a_test_that_is_never_repaired_is_dropped_and_the_planner_hears_of_it() {
    let model = Scripted::writing(r#"assertEquals("blue", pen.shake());"#);
    let mut jvm = InMemory::covering(&ALL_BUT_COLOUR);

    let measures = run(&model, &mut jvm).unwrap().measures;

    assert_eq!((jvm.tests.len(), measures.unrepaired, measures.stopped_because), (0, 2, Stop::Patience));
    assert!(model.prompts("planner")[1].contains("(it failed: cannot find symbol)"));
}

#[test]
fn a_passing_test_that_adds_nothing_is_dropped() {
    let model = Scripted::writing("assertEquals(1L, pen.stroke(2));");
    let mut jvm = InMemory::covering(&ALL_BUT_COLOUR);

    let measures = run(&model, &mut jvm).unwrap().measures;

    assert_eq!((jvm.tests.len(), jvm.searches_resumed, measures.passed_at_once), (0, 0, 2));
    assert!(model.prompts("planner")[1].contains("it passed, but reached nothing new"));
}

#[test]
fn a_covered_class_still_gets_a_test_for_a_surviving_mutant() {
    let (model, mut jvm) = (Scripted::writing(BLUE), InMemory::covering(&[13, 15, 16]));
    jvm.survivors.push(Survivor { id: 0, line: 13, change: "returns an empty string".to_owned() });

    let measures = run(&model, &mut jvm).unwrap().measures;

    assert!(model.prompts("planner")[0].contains("line 13: returns an empty string"));
    assert_eq!((jvm.tests.len(), measures.stopped_because), (1, Stop::Covered));
}

#[test]
fn the_loop_ends_before_the_class_has_had_more_than_its_tokens() {
    let model = Scripted { class_tokens: 15_000, ..Scripted::writing(r#"assertEquals("blue", pen.shake());"#) };

    let measures = run(&model, &mut InMemory::covering(&ALL_BUT_COLOUR)).unwrap().measures;

    assert_eq!(model.steps(), ["planner", "generator", "fixer-1"]);
    assert_eq!((measures.spent.input_tokens, measures.stopped_because), (12_000, Stop::Tokens));
}

#[test]
fn a_passing_test_with_a_flaw_goes_back_once_and_stays_if_the_answer_is_no_better() {
    const CLUTTERED: &str = "new BlueInk().colour();\n    assertEquals(\"blue\", pen.getColour());";
    for (repaired, is_cluttered) in [(BLUE, false), (r#"assertEquals("blue", pen.shake());"#, true)] {
        let model = Scripted { repaired, ..Scripted::writing(CLUTTERED) };
        let mut jvm = InMemory::covering(&ALL_BUT_COLOUR);

        run(&model, &mut jvm).unwrap();

        assert_eq!(model.steps(), ["planner", "generator", "review"]);
        assert!(model.prompts("review")[0].contains("The result of a call that changes nothing is not used."));
        assert_eq!(jvm.tests[0].source.contains(".colour();"), is_cluttered);
    }
}

#[test]
fn a_name_is_looked_at_again_when_the_code_gives_the_opposite_outcome() {
    let model = Scripted { repaired: BLUE, ..Scripted::writing("assertNull(pen.getColour());") };

    run(&model, &mut InMemory::covering(&ALL_BUT_COLOUR)).unwrap();

    assert!(model.prompts("review")[0].contains(r#"pen.getColour() gave "blue" and not null"#), "{:?}", model.steps());
}

#[test]
fn a_broken_jvm_ends_the_loop_without_another_question() {
    let (model, mut jvm) = (Scripted::writing(BLUE), InMemory::covering(&ALL_BUT_COLOUR));
    jvm.is_broken = true;

    assert!(run(&model, &mut jvm).is_err());
    assert_eq!(model.steps(), ["planner", "generator"]);
}

/// Always plans one test. It writes one assertion as the generator, and another as a fixer.
struct Scripted {
    written: &'static str,
    repaired: &'static str,
    class_tokens: u64,
    /// The step and the text of each question so far.
    asked: Mutex<Vec<(String, String)>>,
}

impl Scripted {
    fn writing(assertion: &'static str) -> Scripted {
        Scripted { written: assertion, repaired: assertion, class_tokens: 150_000, asked: Mutex::default() }
    }

    fn steps(&self) -> Vec<String> {
        self.asked.lock().unwrap().iter().map(|(step, _)| step.clone()).collect()
    }

    fn prompts(&self, of_step: &str) -> Vec<String> {
        self.asked.lock().unwrap().iter().filter(|(step, _)| step == of_step).map(|(_, text)| text.clone()).collect()
    }
}

impl Model for Scripted {
    fn ask(&self, question: &Question) -> Result<Answer, Silence> {
        self.asked.lock().unwrap().push((question.step.to_owned(), question.text.to_owned()));
        let test = |assertion: &str| {
            format!("```java\n@Test\nvoid checks() {{\n    Pen pen = new Pen(new BlueInk());\n    {assertion}\n}}\n```")
        };
        let text = match question.step {
            "planner" => r#"{"plans": [{"method": "getColour", "strategy": "read the colour"}]}"#.to_owned(),
            "generator" => test(self.written),
            _ => test(self.repaired),
        };
        Ok(Answer { text, input_tokens: 4_000, ..Answer::default() })
    }
}

fn run(model: &Scripted, jvm: &mut InMemory) -> Result<Outcome, Halted> {
    let settings = Settings {
        framework: Framework::Jupiter,
        release: 11,
        fakes: true,
        inject_fields: true,
        never_call: Vec::new(),
        seed: 1,
        temperature: 0.0,
        prompt_tokens: 16_000,
        class_tokens: model.class_tokens,
        target_coverage: 100.0,
        iterations: 5,
        repairs: 1,
        patience: 2,
        paths: 3,
        min_plans: 1,
        max_plans: 3,
        usages: 0,
        slice_complexity: None,
        follows_search: true,
    };
    let protocols = Protocols::default();
    let assignment = Assignment {
        checker: checker(&protocols),
        test_class: &ClassName::new("p/PenTest"),
        settings: &settings,
        prompts: &Prompts::load(None).unwrap(),
        usages: &[],
        fixtures: &[],
        base_class: None,
        has_samples: false,
        is_late: &|| false,
    };
    mockless_agents::run(&assignment, model, jvm)
}
