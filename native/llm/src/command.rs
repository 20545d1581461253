//! One attempt at a model behind a command line: the prompt on stdin, the reply on stdout.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Child, Command};
use std::thread;
use std::time::Instant;

use crate::failure::{Failure, excerpt, is_overflow};
use crate::halt::{Halt, POLL};
use crate::{Answer, Prompt, Settings, tokens};

const MOST_BYTES: u64 = 10 << 20;
/// The exit codes of a shell for a program that it cannot run or find. 9009 is that of Windows' `cmd`.
const NOT_STARTED: [i32; 3] = [126, 127, 9009];

pub(crate) fn attempt(settings: &Settings, prompt: &Prompt, halt: Halt<'_>) -> Result<Answer, Failure> {
    run(settings, prompt, halt).unwrap_or_else(|error| Err(not_started(&error.to_string())))
}

/// Checks that the command's program exists, without running it. Only a plain name on Unix can be checked.
pub(crate) fn probe(settings: &Settings) -> Result<(), Failure> {
    let program = settings.command.as_deref().and_then(|line| line.split_whitespace().next()).unwrap_or_default();
    if !cfg!(unix) || !program.chars().all(|next| next.is_ascii_alphanumeric() || "/._-".contains(next)) {
        return Ok(());
    }
    match shell(&format!("command -v -- {program}")).current_dir(&settings.command_dir).output() {
        Ok(output) if !output.status.success() => Err(not_started(&format!("there is no {program}"))),
        _ => Ok(()),
    }
}

/// Runs the command. Its streams are temporary files, not pipes, so an unread prompt or a lingering child cannot block.
fn run(settings: &Settings, prompt: &Prompt, halt: Halt<'_>) -> io::Result<Result<Answer, Failure>> {
    let (mut input, output, errors) = (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
    if !prompt.system.is_empty() {
        writeln!(input, "{}\n", prompt.system)?;
    }
    writeln!(input, "{}", prompt.text)?;
    input.rewind()?;
    let mut child = shell(settings.command.as_deref().unwrap_or_default())
        .current_dir(&settings.command_dir)
        .env("MOCKLESS_TEMPERATURE", prompt.temperature.to_string())
        .env("MOCKLESS_OUTPUT_TOKENS", settings.output_tokens.to_string())
        .stdin(input)
        .stdout(output.try_clone()?)
        .stderr(errors.try_clone()?)
        .spawn()?;
    let start = Instant::now();
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        let floods = [&output, &errors].iter().any(|file| file.metadata().is_ok_and(|it| it.len() > MOST_BYTES));
        if floods || halt.is_due() || start.elapsed() >= settings.timeout {
            kill_with_children(&mut child);
            let seconds = settings.timeout.as_secs_f64();
            return Ok(Err(Failure::Abandoned(if floods {
                format!("The command wrote more than {} MB, and was ended.", MOST_BYTES >> 20)
            } else {
                format!("The command gave no reply in {seconds} s. Raise {{option:llm.timeoutSeconds}}.")
            })));
        }
        thread::sleep(POLL);
    };

    let text = contents(output)?;
    if status.success() && !text.trim().is_empty() {
        return Ok(Ok(Answer { usage: tokens::usage(None, None, prompt, &text), text, cut_short: false }));
    }
    let said = format!("{}\n{text}", contents(errors)?);
    let said = settings.key.as_ref().map(|key| key.hide_in_message(&said)).unwrap_or(said);
    // Quote only the last lines, since the cause tends to come after banners and progress.
    let lines: Vec<&str> = said.lines().filter(|line| !line.trim().is_empty()).collect();
    let last_words = excerpt(&lines[lines.len().saturating_sub(3)..].join(" "));
    Ok(Err(match status.code() {
        Some(code) if NOT_STARTED.contains(&code) => not_started(&last_words),
        _ if is_overflow(&last_words) => Failure::Overflow(last_words),
        Some(0) => Failure::Refused(format!("The command wrote no reply to stdout: {last_words}")),
        _ => Failure::Refused(format!("The command ended with {status}: {last_words}")),
    }))
}

fn contents(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MOST_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn not_started(cause: &str) -> Failure {
    Failure::fatal(format!(
        "The command could not be started ({cause}). Check {{option:llm.command}}, which runs at the root of the build."
    ))
}

#[cfg(unix)]
fn shell(line: &str) -> Command {
    use std::os::unix::process::CommandExt;
    let mut command = Command::new("/bin/sh");
    command.args(["-c", line]).process_group(0);
    command
}

#[cfg(unix)]
fn kill_with_children(child: &mut Child) {
    // SAFETY: no memory is passed. The child has not been waited for, so the group's number is still its own.
    unsafe { libc::killpg(child.id() as libc::pid_t, libc::SIGKILL) };
    let _ = child.wait();
}

#[cfg(windows)]
fn shell(line: &str) -> Command {
    use std::os::windows::process::CommandExt;
    let mut command = Command::new("cmd");
    command.args(["/D", "/S", "/C"]).raw_arg(format!("\"{line}\""));
    command
}

#[cfg(windows)]
fn kill_with_children(child: &mut Child) {
    let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &child.id().to_string()]).output();
    let _ = child.kill();
    let _ = child.wait();
}
