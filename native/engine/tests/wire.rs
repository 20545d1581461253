//! Checks the types that Java has twins of against the samples in `wire/`. `WireTest` in `jvm/core` does so for Java.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use mockless_engine::request::{Goal, Options, Request};
use mockless_gate::{Action, StagedChanges};
use mockless_goal_refresh::record;
use mockless_llm::Provider;
use mockless_model::{Framework, Literal, SkipCode};
use mockless_project::{Engine, Event, Feature, LlmOptions, ProbeCount, ProjectModel, TestJvm};
use mockless_results::generation::{Generation, SurvivorStatus};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

#[test]
fn each_result_is_written_as_it_was_read() {
    check_round_trip::<Generation>("generation");
    check_round_trip::<StagedChanges>("change-set");
    check_round_trip::<record::Record>("refresh");
    check_round_trip::<mockless_goal_diff::record::Record>("diff");
    check_round_trip::<Vec<Event>>("events");
}

#[test]
fn the_request_has_exactly_the_fields_of_the_sample() {
    let request = sample("request");

    serde_json::from_value::<Request>(request.clone()).unwrap();
    check_fields::<Request>(&request);
    check_fields::<ProjectModel>(&request["project"]);
    check_fields::<TestJvm>(&request["project"]["testJvm"]);
    check_fields::<mockless_goal_diff::Before>(&request["before"]);
    check_fields::<Options>(&request["options"]);
    check_fields::<LlmOptions>(&request["options"]["llm"]);
    check_fields::<ProbeCount>(&request["baselineProbes"]["shop/Cart"]);
}

#[test]
fn each_enum_has_exactly_the_constants_of_the_sample() {
    check_constants::<Goal>("Goal");
    check_constants::<Feature>("Feature");
    check_constants::<Framework>("Framework");
    check_constants::<Engine>("Engine");
    check_constants::<Provider>("Provider");
    check_constants::<Action>("ChangeAction");
    check_constants::<record::Action>("RefreshAction");
    check_constants::<SurvivorStatus>("SurvivorStatus");
    check_constants::<mockless_goal_diff::record::Kind>("DifferenceKind");
    check_constants::<mockless_goal_diff::record::Status>("ChangeStatus");
    check_constants::<SkipCode>("SkipCode");
}

#[test]
fn the_sample_has_an_event_of_each_kind() {
    let events: Vec<Value> = serde_json::from_value(sample("events")).unwrap();

    let kinds = events.iter().map(|event| event["event"].as_str().unwrap().to_owned());
    assert_eq!(names_expected::<Event>(json!({ "event": "?" })), kinds.collect());
}

#[test]
fn literals_that_json_lacks_come_back_as_they_were() {
    let doubles = [f64::NAN, f64::NEG_INFINITY, f64::MAX, 0.1 + 0.2, 5e-324].map(Literal::Double);
    let others = [Literal::Float(-0.0), Literal::Float(f32::NAN), Literal::String(vec![0xd800].into())];

    for literal in doubles.into_iter().chain(others) {
        assert_eq!(serde_json::from_str::<Literal>(&json!(literal).to_string()).unwrap(), literal);
    }
}

fn check_round_trip<T: Serialize + DeserializeOwned>(name: &str) {
    let value: T = serde_json::from_value(sample(name)).unwrap();

    assert_eq!(json!(value), sample(name), "wire/{name}.json differs from its type");
}

fn check_fields<T: DeserializeOwned>(object: &Value) {
    assert_eq!(names_expected::<T>(json!({ "?": 0 })), object.as_object().unwrap().keys().cloned().collect());
}

fn check_constants<T: DeserializeOwned>(name: &str) {
    let listed: BTreeSet<String> = serde_json::from_value(sample("constants")[name].clone()).unwrap();

    assert_eq!(names_expected::<T>(json!("?")), listed, "{name}");
}

/// Serde lists a type's fields or constants, each in backticks, when it meets one that it does not know.
fn names_expected<T: DeserializeOwned>(unknown: Value) -> BTreeSet<String> {
    let error = serde_json::from_value::<T>(unknown).err().unwrap().to_string();
    error.split_once("expected").unwrap().1.split('`').skip(1).step_by(2).map(str::to_owned).collect()
}

fn sample(name: &str) -> Value {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../wire/{name}.json"));
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}
