//! Builds the `java` command line from the test JVM's settings, without those that conflict with ours.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use mockless_project::EngineError;

use super::environment::Environment;
use super::{Launch, logging};

/// Our own JVM options. The optimising compiler is off, because workers keep loading fresh classes and it never pays.
const DEFAULTS: [&str; 6] = [
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:ReservedCodeCacheSize=128m",
    "-XX:-UsePerfData",
    "-XX:+DisableAttachMechanism",
    "-XX:-CreateCoredumpOnCrash",
];

/// Keeps a JVM from opening windows. On Linux it is enough to unset `DISPLAY`, which code is less likely to notice.
const HEADLESS: Option<&str> = if cfg!(target_os = "linux") { None } else { Some("-Djava.awt.headless=true") };

const NATIVE_ACCESS: &str = "--enable-native-access=ALL-UNNAMED";

pub(super) fn build(launch: &Launch<'_>, scratch: &Path, private: &Path) -> Result<Command, EngineError> {
    let project = &launch.settings.project;
    let java = project.java_home.join("bin").join(format!("java{}", env::consts::EXE_SUFFIX));
    if !java.is_file() {
        return Err(EngineError::Input(format!(
            "There is no {}. Point the build's toolchain, or JAVA_HOME, at a JDK from 11 to 25.",
            java.display()
        )));
    }

    // Create the working directory if it is missing, as the build's test runner would.
    let working_dir = &project.test_jvm.working_dir;
    fs::create_dir_all(working_dir).map_err(EngineError::io("create", working_dir))?;
    let environment = Environment::of(launch);
    let mut command = Command::new(java);
    command.current_dir(working_dir).env_clear().envs(&environment.variables);
    let rules = private.join("files.txt");
    fs::write(&rules, launch.settings.checkout().rules_for_guard(project, &launch.settings.tools_dir))
        .map_err(EngineError::io("write", &rules))?;
    command.arg(format!("-Dmockless.guard.files={}", rules.display()));
    command.args(in_files(&arguments(launch, scratch, &environment)?, private)?);
    Ok(command)
}

/// Moves the arguments into `@` files, to keep the command line short. One that is not ASCII stays on the command line,
/// because the launcher reads files in the system's code page, which on Windows is not UTF-8.
fn in_files(arguments: &[String], folder: &Path) -> Result<Vec<String>, EngineError> {
    let mut command_line = Vec::new();
    for (index, run) in arguments.chunk_by(|one, next| one.is_ascii() == next.is_ascii()).enumerate() {
        if run[0].is_ascii() {
            let file = folder.join(format!("java-{index}.args"));
            let text: String = run.iter().map(|argument| quoted(argument) + "\n").collect();
            fs::write(&file, text).map_err(EngineError::io("write", &file))?;
            command_line.push(format!("@{}", file.display()));
        } else {
            command_line.extend_from_slice(run);
        }
    }
    Ok(command_line)
}

fn arguments(launch: &Launch<'_>, scratch: &Path, environment: &Environment) -> Result<Vec<String>, EngineError> {
    let settings = launch.settings;
    let guard = settings.tools_dir.join("guard.jar");
    let mut arguments =
        vec![format!("-Xbootclasspath/a:{}", guard.display()), format!("-javaagent:{}", guard.display())];
    arguments.extend(DEFAULTS.map(str::to_owned));
    arguments.extend(HEADLESS.map(str::to_owned));
    // Allow native access, or JDK 22 and later warn about each native library that user code loads.
    if settings.project.jdk_version() >= Some(22) {
        arguments.push(NATIVE_ACCESS.to_owned());
    }
    arguments.extend(environment.arguments.iter().filter(|it| !conflicts(it)).cloned());
    arguments.extend(environment.guard_settings());
    arguments.extend(logging::arguments(settings)?);

    arguments.extend([
        format!("-Xmx{}m", settings.guard.heap_mb),
        format!("-XX:ErrorFile={}", scratch.join("crash.log").display()),
        format!("-Djava.io.tmpdir={}", scratch.display()),
        format!("-Dmockless.guard.neverCall={}", settings.guard.never_call.join(",")),
        format!("-Dmockless.guard.namesakes={}", settings.guard.namesakes.join(",")),
    ]);
    arguments.extend(launch.surroundings.jvm_args());
    arguments.extend(launch.jvm_args.iter().cloned());
    let jar = settings.tools_dir.join(launch.jar);
    arguments.extend([format!("--class-path={}", jar.display()), launch.main_class.to_owned()]);
    Ok(arguments)
}

/// Whether an argument sizes the heap, picks a collector, or makes the JVM listen, write files or quit by itself.
fn conflicts(argument: &str) -> bool {
    const PREFIXES: &str =
        "-Xmx -Xms -Xmn -Xlog -verbose -Xdebug -Xrunjdwp -agentlib:jdwp -Xshare -Dcom.sun.management.";
    const FLAG_PARTS: &str = "GC Heap RAM NewSize OutOfMemoryError OnError FlightRecord Archive PreTouch LogFile";
    match argument.strip_prefix("-XX:") {
        Some(flag) => {
            let name = flag.split('=').next().unwrap_or(flag);
            FLAG_PARTS.split(' ').any(|part| name.contains(part))
        }
        None => PREFIXES.split(' ').any(|prefix| argument.starts_with(prefix)),
    }
}

fn quoted(argument: &str) -> String {
    let escaped = argument.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n").replace('\r', r"\r");
    format!("\"{escaped}\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn heap_collector_and_debugger_flags_are_dropped() {
        for flag in ["-Xms4g", "-XX:+UseG1GC", "-XX:MaxRAMPercentage=80", "-XX:+ExitOnOutOfMemoryError", "-Xdebug"] {
            assert!(conflicts(flag), "{flag}");
        }
        for flag in ["-ea", "-Xss4m", "--enable-preview", "-Dname=GC", "-XX:+EnableDynamicAgentLoading"] {
            assert!(!conflicts(flag), "{flag}");
        }
    }

    #[test]
    fn only_ascii_goes_into_argument_files_and_the_order_stays() {
        let folder = tempfile::tempdir().unwrap();
        let arguments = ["-ea", "-Da=b c", r"-Dhome=C:\Users\Jörg", "Main"].map(str::to_owned);

        let command_line = in_files(&arguments, folder.path()).unwrap();

        let expanded = command_line.iter().map(|it| it.strip_prefix('@').map_or(Ok(it.clone()), fs::read_to_string));
        let expanded: Vec<_> = expanded.map(Result::unwrap).collect();
        assert_eq!(expanded, ["\"-ea\"\n\"-Da=b c\"\n", r"-Dhome=C:\Users\Jörg", "\"Main\"\n"]);
    }
}
