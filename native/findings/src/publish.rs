//! Writes `findings/`: a failing test for each finding, and the list as JSON and as SARIF.

use std::collections::BTreeMap;

use mockless_model::contract::{Finding, Source};
use mockless_project::{EngineError, Settings, files};
use mockless_results::generation::ClassResult;
use serde::Serialize;
use serde_json::json;

use super::crashes::MARK;
use super::sarif;
use super::suppressions::Suppressions;
use crate::Checked;

const FORMAT_VERSION: u32 = 1;

/// What `findings.json` says about the run, beside its findings.
#[derive(Default, Serialize)]
pub struct Summary {
    pub classes: Vec<Checked>,
    /// The classes that there was no time for.
    pub left: Vec<String>,
    pub notes: Vec<String>,
    pub oracles: Option<OracleCounts>,
    pub llm: Option<mockless_llm::Totals>,
}

/// How many oracles a model wrote, and how many of them came through each check.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct OracleCounts {
    pub methods: usize,
    pub written: usize,
    pub compiled_at_once: usize,
    pub compiled: usize,
    /// This count and those below are of the oracles for the JDK's types, which can be tried on the JDK's classes.
    pub tried: usize,
    pub refuted: usize,
    pub failed_on_a_broken_one: usize,
    pub trusted: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct FindingsFile<'a> {
    format_version: u32,
    findings: &'a [&'a Finding],
    #[serde(flatten)]
    summary: &'a Summary,
}

/// Writes the findings of `generate`. One that several classes met stays in the result of the first of them only.
pub fn publish(settings: &Settings, classes: &mut [ClassResult]) -> Result<(), EngineError> {
    let all = classes.iter().flat_map(|class| class.findings.clone()).collect();
    let mut findings = write(settings, all, &Summary::default())?;
    for class in classes {
        class.findings = class.findings.iter().filter_map(|finding| findings.remove(&finding.id)).collect();
    }
    Ok(())
}

/// Writes each finding once, and returns them by id. A fault in a superclass is met from several classes, and then the
/// finding with the shortest test stays.
pub fn write(
    settings: &Settings,
    mut all: Vec<Finding>,
    summary: &Summary,
) -> Result<BTreeMap<String, Finding>, EngineError> {
    let suppressions = Suppressions::read(settings)?;
    all.sort_by_key(|finding| std::cmp::Reverse(finding.test_source.len()));
    let marked = all.into_iter().map(|it| (it.id.clone(), Finding { suppressed: suppressions.cover(&it.id), ..it }));
    let mut findings: BTreeMap<String, Finding> = marked.collect();
    blame_one_of_each_pair(&mut findings);
    drop_crashes_behind_breaches(&mut findings);

    let folder = settings.work_dir.join("findings");
    files::clear(&folder)?;
    for finding in findings.values() {
        files::write(&settings.work_dir.join(&finding.test), finding.test_source.as_bytes())?;
    }
    let listed: Vec<&Finding> = findings.values().collect();
    let json = json!(FindingsFile { format_version: FORMAT_VERSION, findings: &listed, summary });
    files::write(&folder.join("findings.json"), format!("{json:#}\n").as_bytes())?;
    let sarif = sarif::log_of(&settings.project.base_dir, &settings.build_root, &listed);
    files::write(&folder.join("findings.sarif"), format!("{sarif:#}\n").as_bytes())?;
    Ok(findings)
}

/// When two classes disagree, as over `equals`, each gets a finding. This keeps only the finding of the class that more
/// classes disagree with.
fn blame_one_of_each_pair(findings: &mut BTreeMap<String, Finding>) {
    let all: Vec<Finding> = findings.values().filter(|finding| finding.disagrees_with.is_some()).cloned().collect();
    let accuses = |one: &Finding, other: &Finding| {
        one.method == other.method && one.disagrees_with.as_ref() == Some(&other.class)
    };
    let weight = |finding: &Finding| (all.iter().filter(|other| accuses(other, finding)).count(), finding.id.clone());
    findings.retain(|_, finding| !all.iter().any(|other| accuses(finding, other) && weight(other) > weight(finding)));
}

/// A method that breaks a clause of the catalogue by crashing, as `toString` can, keeps only that finding.
fn drop_crashes_behind_breaches(findings: &mut BTreeMap<String, Finding>) {
    let breaches: Vec<String> =
        findings.values().filter(|it| it.source == Source::Catalogue).map(|it| it.id.clone()).collect();
    findings.retain(|id, _| id.split_once(MARK).is_none_or(|(method, _)| breaches.iter().all(|it| it != method)));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_has_exactly_the_fields_of_the_sample_that_java_is_checked_against() {
        let summary =
            Summary { classes: vec![Default::default()], oracles: Some(Default::default()), ..Summary::default() };
        let sample: serde_json::Value = serde_json::from_str(include_str!("../../../wire/findings.json")).unwrap();

        assert_eq!(json!(FindingsFile { format_version: FORMAT_VERSION, findings: &[], summary: &summary }), sample);
    }
}
