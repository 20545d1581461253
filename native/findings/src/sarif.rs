//! Findings as SARIF.

use std::path::Path;

use mockless_model::contract::{Finding, Source};
use mockless_project::sarif::{self, Alert};
use serde_json::Value;

pub(super) fn log_of(module: &Path, build_root: &Path, findings: &[&Finding]) -> Value {
    // Leave out suppressed findings. GitHub ignores SARIF's `suppressions`, and would open an alert for each.
    let alerts: Vec<Alert> = findings.iter().filter(|finding| !finding.suppressed).map(|it| alert(it)).collect();
    sarif::log_of("mocklesstester", module, build_root, &alerts)
}

fn alert(finding: &Finding) -> Alert<'_> {
    Alert {
        id: &finding.id,
        rule: &finding.rule,
        rule_description: description(finding),
        level: "warning",
        message: finding.message.clone(),
        file: finding.file.as_deref(),
        line: finding.line,
        test: Some(&finding.test),
    }
}

fn description(finding: &Finding) -> &str {
    if finding.source == Source::Javadoc { "A method does what its Javadoc says." } else { &finding.clause }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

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
