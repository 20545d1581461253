//! Alerts in SARIF 2.1.0, for code-scanning services and editors.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

const BUILD_FILES: [&str; 5] =
    ["pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];

/// One thing to show at a line of the source.
pub struct Alert<'a> {
    /// Names the member, and stays the same from run to run.
    pub id: &'a str,
    pub rule: &'a str,
    pub rule_description: &'a str,
    /// `error`, `warning` or `note`.
    pub level: &'a str,
    pub message: String,
    /// The path from the module's folder.
    pub file: Option<&'a str>,
    pub line: Option<u32>,
    /// The path of the test that shows it, below the work folder.
    pub test: Option<&'a str>,
}

/// GitHub refuses two SARIF runs of one category, so each module adds its path to the `category` that is given.
pub fn log_of(category: &str, module: &Path, build_root: &Path, alerts: &[Alert]) -> Value {
    let repository = module.ancestors().find(|folder| folder.join(".git").exists());
    let places = Places { module, build_root, root: repository.unwrap_or(build_root) };
    // GitHub reads the category from `automationDetails.id`, up to its last slash, so that id ends in one below.
    let category = format!("{category}/{}", places.uri(module));
    let rules: BTreeMap<&str, &str> = alerts.iter().map(|it| (it.rule, it.rule_description)).collect();
    let rules: Vec<Value> =
        rules.iter().map(|(id, text)| json!({ "id": id, "shortDescription": { "text": text } })).collect();
    let results: Vec<Value> = alerts.iter().map(|alert| result(&places, alert)).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "MocklessTester", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "automationDetails": { "id": format!("{}/", category.trim_end_matches('/')) },
            "results": results,
        }],
    })
}

fn result(places: &Places, alert: &Alert) -> Value {
    let (file, line) = places.of(alert);
    let location = json!({
        "logicalLocations": [{ "fullyQualifiedName": alert.id, "kind": "member" }],
        "physicalLocation": { "artifactLocation": { "uri": places.uri(&file) }, "region": { "startLine": line } },
    });
    // Escape brackets and braces, which SARIF reads as links and placeholders in a message.
    let escapes = [("\\", "\\\\"), ("[", "\\["), ("]", "\\]"), ("{", "{{"), ("}", "}}")];
    let text = escapes.iter().fold(alert.message.clone(), |text, (plain, escaped)| text.replace(plain, escaped));
    json!({
        "ruleId": alert.rule,
        "level": alert.level,
        "message": { "text": text },
        "locations": [location],
        "partialFingerprints": { "method/v1": alert.id },
        "properties": { "test": alert.test },
    })
}

struct Places<'a> {
    module: &'a Path,
    build_root: &'a Path,
    /// The root of the repository, or of the build if there is no repository.
    root: &'a Path,
}

impl Places<'_> {
    /// Returns an alert's file and line, or else the build file, since GitHub rejects a result without a file.
    fn of(&self, alert: &Alert) -> (PathBuf, u32) {
        if let Some(source) = alert.file.map(|file| self.module.join(file)).filter(|it| it.is_file()) {
            return (source, alert.line.unwrap_or(1));
        }
        let mut build_files =
            [self.module, self.build_root].into_iter().flat_map(|it| BUILD_FILES.map(|name| it.join(name)));
        (build_files.find(|file| file.is_file()).unwrap_or_else(|| self.module.join(BUILD_FILES[0])), 1)
    }

    fn uri(&self, path: &Path) -> String {
        let relative = path.strip_prefix(self.root).or_else(|_| path.strip_prefix(self.module)).unwrap_or(path);
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte);
        let escaped = |byte| if is_plain(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") };
        relative.to_string_lossy().replace('\\', "/").bytes().map(escaped).collect()
    }
}
