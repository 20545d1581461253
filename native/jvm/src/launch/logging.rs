//! Keeps the project's logging from writing files, while code that uses it acts as it does in the build.

use std::fs;
use std::path::Path;

use mockless_project::{EngineError, Settings};
use walkdir::WalkDir;

/// Turns SLF4J 2.0.9 and later off, because a real provider takes long to start in each new class loader.
const SILENT_PROVIDER: &str = "-Dslf4j.provider=org.slf4j.helpers.NOP_FallbackServiceProvider";

/// The jars of the SLF4J providers that remember MDC values. With one of them, the guard makes the silent provider
/// remember them too.
const PROVIDERS_WITH_MDC: [&str; 6] =
    [LOGBACK, "log4j-slf4j2-impl", "slf4j-reload4j", "slf4j-jdk14", "slf4j-tinylog", "slf4j-jboss-logmanager"];

const LOGBACK: &str = "logback-classic";

/// Code that names one of these classes may cast SLF4J's objects to it, so it needs the real Logback.
const LOGBACK_TYPES: [&str; 2] = ["ch/qos/logback/classic/Logger", "ch/qos/logback/classic/util/LogbackMDCAdapter"];

const NO_APPENDERS: &str = "<configuration/>\n";

pub(super) fn arguments(settings: &Settings) -> Result<Vec<String>, EngineError> {
    let classpath = &settings.project.test_runtime_classpath;
    let has_jar =
        |name: &str| classpath.iter().filter_map(|it| it.file_name()?.to_str()).any(|it| it.starts_with(name));
    let mut arguments = Vec::new();
    if has_jar(LOGBACK) {
        let file = settings.work_dir.join("logback.xml");
        if !file.is_file() {
            mockless_store::write_atomically(&file, NO_APPENDERS.as_bytes())
                .map_err(EngineError::io("write", &file))?;
        }
        arguments.push(format!("-Dlogback.configurationFile={}", file.display()));
        if classpath.iter().any(|entry| names_logback(entry)) {
            return Ok(arguments);
        }
    }
    arguments.push(SILENT_PROVIDER.to_owned());
    arguments.push(format!("-Dmockless.guard.needsMdc={}", PROVIDERS_WITH_MDC.into_iter().any(has_jar)));
    Ok(arguments)
}

/// Whether a class folder holds code that names Logback's own classes. Jars are not searched.
fn names_logback(entry: &Path) -> bool {
    let files = WalkDir::new(entry).into_iter().flatten();
    files.filter(|file| file.path().extension().is_some_and(|it| it == "class")).any(|file| {
        let bytes = fs::read(file.path()).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        LOGBACK_TYPES.iter().any(|name| text.contains(name))
    })
}
