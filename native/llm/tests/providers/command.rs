use std::process::Command;
use std::sync::atomic::Ordering;
use std::time::Duration;
use std::{fs, thread};

use mockless_llm::{LlmError, Provider, Usage};

use crate::{Bench, failure, prompt, stop, wait_until};

fn running(line: &str) -> Bench {
    let mut bench = Bench::new(Provider::Command, []);
    bench.settings.command = Some(line.to_owned());
    bench
}

#[test]
fn the_prompt_goes_to_stdin_as_text_and_tokens_are_estimates() {
    let bench = running("echo banner >&2; cat; echo $MOCKLESS_TEMPERATURE $MOCKLESS_OUTPUT_TOKENS");

    let reply = bench.client().ask(&prompt("$(echo no) 'é'")).unwrap();

    assert_eq!(reply.text, "Be brief.\n\n$(echo no) 'é'\n0.2 100");
    assert_eq!(reply.usage, Usage { input: 6, output: 9, cache_writes: 0, estimated: true });
}

#[test]
fn a_command_need_not_read_its_prompt() {
    assert_eq!(running("echo ok").client().ask(&prompt(&"x".repeat(1 << 20))).unwrap().text, "ok");
}

#[test]
fn a_command_that_fails_says_why() {
    assert_eq!(failure(running("echo log in >&2; exit 3").ask()), "The command ended with exit status: 3: log in");
    assert!(failure(running("true").ask()).contains("no reply"));
    assert!(failure(running("yes").ask()).contains("more than 10 MB"));
    assert!(matches!(running("echo Prompt is too long; exit 1").ask(), Err(LlmError::Overflow(_))));
    assert!(stop(running("./not-there").ask()).message.contains("could not be started"));
}

#[test]
fn a_command_that_takes_too_long_is_ended() {
    let mut bench = running("sleep 600");
    bench.settings.timeout = Duration::from_millis(100);

    assert!(failure(bench.ask()).contains("no reply in 0.1 s"));
}

#[test]
fn cancelling_ends_the_command_and_its_children() {
    let bench = running("sleep 600 & echo $! > new; mv new pid; wait");
    let pid_file = bench.dir.path().join("pid");

    let outcome = thread::scope(|scope| {
        let call = scope.spawn(|| bench.ask());
        wait_until(|| pid_file.exists());
        bench.cancel.store(true, Ordering::SeqCst);
        call.join().unwrap()
    });

    assert!(matches!(outcome, Err(LlmError::Cancelled)));
    let pid = fs::read_to_string(pid_file).unwrap();
    wait_until(|| {
        let state = Command::new("ps").args(["-o", "stat=", "-p", pid.trim()]).output().unwrap().stdout;
        matches!(state.trim_ascii().first(), None | Some(b'Z'))
    });
}
