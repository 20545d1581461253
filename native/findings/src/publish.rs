//! Writes `findings/`: a failing test for each finding, and the list as JSON and as SARIF.

use std::collections::BTreeMap;
use std::fs;

use mockless_project::{EngineError, Settings, files};
use mockless_results::generation::ClassResult;
use serde::Serialize;
use serde_json::{Value, json};

use super::finding::Finding;
use super::sarif;
use super::suppressions::Suppressions;
use crate::Checked;

/// `findings/findings.json`, beside its findings.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub classes: Vec<Checked>,
    /// The classes that the time did not reach.
    pub left: Vec<String>,
    pub notes: Vec<String>,
    /// How the oracles that a model wrote have fared.
    pub oracles: Option<Value>,
    pub llm: Option<mockless_llm::Totals>,
}

/// For `generate`, whose findings may have come from the state folder or from shards.
pub fn publish(settings: &Settings, classes: &mut [ClassResult]) -> Result<(), EngineError> {
    let read = |value: &Value| serde_json::from_value::<Finding>(value.clone()).ok();
    let all = classes.iter().flat_map(|class| &class.findings).filter_map(read).collect();
    let mut findings = write(settings, all, &Summary::default())?;
    for class in classes {
        let ids: Vec<String> = class.findings.iter().filter_map(read).map(|finding| finding.id).collect();
        class.findings = ids.iter().filter_map(|id| findings.remove(id)).map(|finding| json!(finding)).collect();
    }
    Ok(())
}

/// Gives each finding once, by its id. A fault in a superclass is met from several classes; the shortest test stays.
pub fn write(
    settings: &Settings,
    mut all: Vec<Finding>,
    summary: &Summary,
) -> Result<BTreeMap<String, Finding>, EngineError> {
    let suppressions = Suppressions::read(settings)?;
    all.sort_by_key(|finding| std::cmp::Reverse(finding.test_source.len()));
    let marked = all.into_iter().map(|it| (it.id.clone(), Finding { suppressed: suppressions.cover(&it.id), ..it }));
    let mut findings: BTreeMap<String, Finding> = marked.collect();
    settle_quarrels(&mut findings);

    let folder = settings.work_dir.join("findings");
    if folder.exists() {
        fs::remove_dir_all(&folder).map_err(EngineError::io("clear", &folder))?;
    }
    for finding in findings.values() {
        files::write(&settings.work_dir.join(&finding.test), finding.test_source.as_bytes())?;
    }
    let listed: Vec<&Finding> = findings.values().collect();
    let mut json = json!(summary);
    (json["formatVersion"], json["findings"]) = (json!(1), json!(listed));
    files::write(&folder.join("findings.json"), format!("{json:#}\n").as_bytes())?;
    files::write(&folder.join("findings.sarif"), format!("{:#}\n", sarif::log(settings, &listed)).as_bytes())?;
    Ok(findings)
}

/// Two classes that disagree are each found at fault. The one that more classes disagree with keeps the finding.
fn settle_quarrels(findings: &mut BTreeMap<String, Finding>) {
    let all: Vec<Finding> = findings.values().filter(|finding| finding.disagrees_with.is_some()).cloned().collect();
    let accuses = |one: &Finding, other: &Finding| {
        one.method == other.method && one.disagrees_with.as_ref() == Some(&other.class)
    };
    let weight = |finding: &Finding| (all.iter().filter(|other| accuses(other, finding)).count(), finding.id.clone());
    findings.retain(|_, finding| !all.iter().any(|other| accuses(finding, other) && weight(other) > weight(finding)));
}
