//! The maintainer's log, which the variable `MOCKLESS_LOG` turns on.

use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::{env, fs};

use mockless_llm::ApiKey;
use mockless_llm::scripted::Response;
use mockless_project::Engine;

use crate::script::{Run, project};

const SIGN: &str = "package p; public class Sign { public String of(int n) { return n < 0 ? \"minus\" : \"plus\"; } }";
const SECRET: &str = "made-up-secret-0123456789";

#[test]
#[ignore = "slow"]
fn the_log_shows_the_schedule_the_search_and_the_gate_and_no_secret() {
    with_log("the_log_shows_the_schedule_the_search_and_the_gate_and_no_secret", "trace", || {
        let mut project = project("Sign", &[("p/Sign.java", SIGN)]);
        project.request.options.executions_per_class = Some(300);
        project.request.project.test_jvm.environment.insert("TOKEN".into(), SECRET.into());

        Run::of(&mut project, Engine::Hybrid, |llm| llm.api_key = Some(ApiKey::new(SECRET)), |_| Response::text("No."));

        let log = fs::read_to_string(project.request.work_dir.join("logs/engine.log")).unwrap();
        for part in ["mockless_project::schedule", "class{name=p.Sign", "mockless_search", "mockless_gate"] {
            assert!(log.contains(part), "no `{part}` in\n{log}");
        }
        assert!(!log.contains(SECRET));
    });
}

#[test]
fn a_level_that_does_not_exist_is_refused() {
    with_log("a_level_that_does_not_exist_is_refused", "mockless_search=loud", || {
        let project = crate::support::Project::builder().build();

        let error = mockless_engine::run(&project.request, &drop, &AtomicBool::new(false)).unwrap_err().to_string();

        assert!(error.contains("MOCKLESS_LOG is not understood"), "{error}");
    });
}

/// Runs the named test again in a process that has the variable, since setting it here would affect the other tests.
fn with_log(test: &str, levels: &str, body: impl FnOnce()) {
    if env::var("MOCKLESS_LOG").is_ok_and(|present| present == levels) {
        return body();
    }
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--include-ignored", "--exact", &format!("logging::{test}")]);
    let output = command.env("MOCKLESS_LOG", levels).env("OTHER_TOKEN", SECRET).output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && text.contains("1 passed"), "{text}");
}
