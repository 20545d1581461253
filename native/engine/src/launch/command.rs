//! The `java` command line: the test JVM's settings, less what conflicts with ours, in an argument file.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use super::Launch;
use crate::request::Request;
use crate::{EngineError, llm_client};

/// The JVM adds these to its arguments by itself, so they pass the same filter.
const OPTION_VARIABLES: [&str; 3] = ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"];

/// Workers share few cores and keep loading fresh classes, which the optimising compiler never repays.
const DEFAULTS: [&str; 7] = [
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:ReservedCodeCacheSize=128m",
    "-XX:-UsePerfData",
    "-XX:+DisableAttachMechanism",
    "-XX:-CreateCoredumpOnCrash",
    // The project's logging may write files, and takes long to start in each new class loader. SLF4J 2 obeys this.
    "-Dslf4j.provider=org.slf4j.helpers.NOP_FallbackServiceProvider",
];

/// Without these a JVM on Linux opens no window. Elsewhere that takes a property, which code may notice.
const DISPLAY_VARIABLES: [&str; 2] = ["DISPLAY", "WAYLAND_DISPLAY"];
const HEADLESS: Option<&str> = if cfg!(target_os = "linux") { None } else { Some("-Djava.awt.headless=true") };

const NATIVE_ACCESS: &str = "--enable-native-access=ALL-UNNAMED";

pub(super) fn build(launch: &Launch<'_>, scratch: &Path, argument_file: &Path) -> Result<Command, EngineError> {
    let project = &launch.request.project;
    let java = project.java_home.join("bin").join(format!("java{}", env::consts::EXE_SUFFIX));
    if !java.is_file() {
        return Err(EngineError::Input(format!(
            "There is no {}. Point the build's toolchain, or JAVA_HOME, at a JDK from 11 to 25.",
            java.display()
        )));
    }
    let text: String = arguments(launch, scratch).iter().map(|argument| quoted(argument) + "\n").collect();
    fs::write(argument_file, text).map_err(EngineError::io("write", argument_file))?;

    // Test runners create a missing working directory too.
    let working_dir = &project.test_jvm.working_dir;
    fs::create_dir_all(working_dir).map_err(EngineError::io("create", working_dir))?;
    let mut command = Command::new(java);
    command.arg(format!("@{}", argument_file.display())).current_dir(working_dir).envs(&project.test_jvm.environment);
    for variable in OPTION_VARIABLES.into_iter().chain(DISPLAY_VARIABLES) {
        command.env_remove(variable);
    }
    // Not removed, so that code which only asks whether it is set acts as in the build. As the stand-in differs from
    // JVM to JVM, a test that depends on the value is dropped as unsteady.
    let stand_in = format!("withheld-{}", scratch.file_name().unwrap_or_default().display());
    for variable in variables_with_key(launch.request) {
        command.env(variable, &stand_in);
    }
    Ok(command)
}

fn variables_with_key(request: &Request) -> Vec<OsString> {
    let Some(key) = request.options.llm.as_ref().and_then(llm_client::key) else { return Vec::new() };
    let added = request.project.test_jvm.environment.iter().map(|(name, value)| (name.into(), value.into()));
    env::vars_os().chain(added).filter(|(_, value)| key.is_in(&value.to_string_lossy())).map(|it| it.0).collect()
}

fn arguments(launch: &Launch<'_>, scratch: &Path) -> Vec<String> {
    let request = launch.request;
    let test_jvm = &request.project.test_jvm;
    let guard = request.tools_dir.join("guard.jar");
    let mut arguments =
        vec![format!("-Xbootclasspath/a:{}", guard.display()), format!("-javaagent:{}", guard.display())];
    arguments.extend(DEFAULTS.map(str::to_owned));
    arguments.extend(HEADLESS.map(str::to_owned));
    // Without it the JDK warns of each library that user code loads.
    arguments.extend(java_version(&request.project.java_home).filter(|it| *it >= 22).map(|_| NATIVE_ACCESS.to_owned()));

    let inherited = OPTION_VARIABLES
        .iter()
        .filter_map(|&name| test_jvm.environment.get(name).cloned().or_else(|| env::var(name).ok()))
        .flat_map(|options| split_options(&options));
    let properties = test_jvm.system_properties.iter().map(|(key, value)| format!("-D{key}={value}"));
    arguments.extend(inherited.chain(test_jvm.args.iter().cloned()).chain(properties).filter(|it| !conflicts(it)));

    arguments.extend([
        format!("-Xmx{}m", request.options.worker_heap_mb),
        format!("-XX:ErrorFile={}", scratch.join("crash.log").display()),
        format!("-Djava.io.tmpdir={}", scratch.display()),
        format!("-Dmockless.guard.neverCall={}", request.options.never_call.join(",")),
    ]);
    arguments.extend(launch.surroundings.jvm_args());
    arguments.extend(launch.jvm_args.iter().cloned());
    let jar = request.tools_dir.join(launch.jar);
    arguments.extend(["-cp".to_owned(), jar.display().to_string(), launch.main_class.to_owned()]);
    arguments
}

fn java_version(java_home: &Path) -> Option<u32> {
    let release = fs::read_to_string(java_home.join("release")).ok()?;
    release.split_once("JAVA_VERSION=\"")?.1.split(|next: char| !next.is_ascii_digit()).next()?.parse().ok()
}

/// Sizes the heap, picks a collector, or makes the JVM listen, write files or quit by itself.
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

/// As the JVM splits an options variable: at white space outside quotes, with no escapes.
fn split_options(options: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut quote = None;
    for c in options.chars() {
        match quote {
            Some(open) if c == open => quote = None,
            None if c == '"' || c == '\'' => quote = Some(c),
            None if c.is_whitespace() => words.push(String::new()),
            _ => words.last_mut().into_iter().for_each(|word| word.push(c)),
        }
    }
    words.retain(|word| !word.is_empty());
    words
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
    fn options_variable_keeps_quoted_spaces() {
        assert_eq!(split_options(r#" -ea  -Da="b c" '-Dd=\e' "#), ["-ea", "-Da=b c", r"-Dd=\e"]);
    }
}
