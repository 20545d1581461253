//! Findings in SARIF 2.1.0, for code-scanning services and editors.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use mockless_model::contract::{Finding, Source};
use serde_json::{Value, json};

const BUILD_FILES: [&str; 5] =
    ["pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];

pub(super) fn log_of(module: &Path, build_root: &Path, findings: &[&Finding]) -> Value {
    let repository = module.ancestors().find(|folder| folder.join(".git").exists());
    let places = Places { module, build_root, root: repository.unwrap_or(build_root) };
    // Leave out suppressed findings. GitHub ignores SARIF's `suppressions`, and would open an alert for each.
    let findings: Vec<&Finding> = findings.iter().copied().filter(|finding| !finding.suppressed).collect();
    // GitHub refuses two SARIF runs of one category, so each module has its own. GitHub reads the category from
    // `automationDetails.id`, up to its last slash, which is why that id ends in one below.
    let category = format!("mocklesstester/{}", places.uri(module));
    let rules: BTreeMap<&str, &str> = findings.iter().map(|it| (it.rule.as_str(), description(it))).collect();
    let rules: Vec<Value> =
        rules.iter().map(|(id, text)| json!({ "id": id, "shortDescription": { "text": text } })).collect();
    let results: Vec<Value> = findings.iter().map(|finding| result(&places, finding)).collect();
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

fn description(finding: &Finding) -> &str {
    if finding.source == Source::Javadoc { "A method does what its Javadoc says." } else { &finding.clause }
}

fn result(places: &Places, finding: &Finding) -> Value {
    let (file, line) = places.of(finding);
    let location = json!({
        "logicalLocations": [{ "fullyQualifiedName": finding.id, "kind": "member" }],
        "physicalLocation": { "artifactLocation": { "uri": places.uri(&file) }, "region": { "startLine": line } },
    });
    // Escape brackets and braces, which SARIF reads as links and placeholders in a message.
    let escapes = [("\\", "\\\\"), ("[", "\\["), ("]", "\\]"), ("{", "{{"), ("}", "}}")];
    let text = escapes.iter().fold(finding.message.clone(), |text, (plain, escaped)| text.replace(plain, escaped));
    json!({
        "ruleId": finding.rule,
        "level": "warning",
        "message": { "text": text },
        "locations": [location],
        "partialFingerprints": { "method/v1": finding.id },
        "properties": { "test": finding.test },
    })
}

struct Places<'a> {
    module: &'a Path,
    build_root: &'a Path,
    /// The root of the repository, or of the build if there is no repository.
    root: &'a Path,
}

impl Places<'_> {
    /// Returns a finding's file and line, or else the build file, since GitHub rejects a result without a file.
    fn of(&self, finding: &Finding) -> (PathBuf, u32) {
        if let Some(source) = finding.file.as_ref().map(|file| self.module.join(file)).filter(|it| it.is_file()) {
            return (source, finding.line.unwrap_or(1));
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

#[cfg(test)]
mod tests {
    use super::*;

    fn finding(file: Option<&str>, suppressed: bool) -> Finding {
        let finding = json!({
            "id": "a.A#equals(Object)", "class": "a.A", "method": "equals", "contract": "Object", "rule": "r", "clause": "c",
            "source": "catalogue", "file": file, "line": 7, "message": "m", "test": "t", "testSource": "", "suppressed": suppressed,
        });
        serde_json::from_value(finding).unwrap()
    }

    #[test]
    fn a_module_is_a_category_and_each_open_finding_has_a_file_from_the_repositorys_root() {
        let repository = tempfile::tempdir().unwrap();
        let build = repository.path().join("back end");
        for file in [".git/HEAD", "back end/settings.gradle", "back end/core/src/A.java"] {
            mockless_store::write_atomically(&repository.path().join(file), b"").unwrap();
        }
        let findings = [finding(Some("src/A.java"), false), finding(Some("src/A.java"), true), finding(None, false)];

        let log = log_of(&build.join("core"), &build, &findings.iter().collect::<Vec<_>>());

        let run = &log["runs"][0];
        assert_eq!(run["automationDetails"]["id"], "mocklesstester/back%20end/core/");
        let place =
            |uri: &str, line: u32| json!({ "artifactLocation": { "uri": uri }, "region": { "startLine": line } });
        let places = run["results"].as_array().unwrap().iter().map(|it| it["locations"][0]["physicalLocation"].clone());
        assert_eq!(
            places.collect::<Vec<_>>(),
            [place("back%20end/core/src/A.java", 7), place("back%20end/settings.gradle", 1)]
        );
    }
}
