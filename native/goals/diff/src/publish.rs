//! Writes `diff/`: the test of each difference, and the results as JSON and as SARIF.

use std::path::PathBuf;

use mockless_module::Module;
use mockless_project::sarif::{self, Alert};
use mockless_project::{EngineError, Settings, files};
use mockless_search::diff::{Kind, Tally};

use crate::Before;
use crate::changes::{Change, Changes};
use crate::examples::Example;
use crate::record::{self, Record, Status};

pub(crate) struct Results<'a> {
    pub before: &'a Before,
    pub changes: &'a Changes,
    pub tallies: &'a [Tally],
    pub examples: Vec<Example>,
    pub left: Vec<String>,
    pub notes: Vec<String>,
}

pub(crate) fn folder(settings: &Settings) -> PathBuf {
    settings.work_dir.join("diff")
}

pub(crate) fn write(module: &Module, results: Results) -> Result<(), EngineError> {
    let settings = module.settings;
    let differences: Vec<record::Difference> = results.examples.into_iter().map(|example| example.record).collect();
    for difference in &differences {
        files::write(&settings.work_dir.join(&difference.test), difference.test_source.as_bytes())?;
    }
    let changes = results.changes.list.iter().zip(results.tallies).enumerate().map(|(number, (change, tally))| {
        change_record(module, change, tally, differences.iter().any(|it| it.changes.contains(&number)))
    });
    let record = Record {
        format_version: record::FORMAT_VERSION,
        before: results.before.label.clone(),
        changes: changes.collect(),
        differences,
        api_changes: results.changes.api_changes.clone(),
        left: results.left,
        notes: results.notes,
    };
    let alerts: Vec<Alert> = record.differences.iter().map(|difference| alert(&record, difference)).collect();
    let log = sarif::log_of("mocklesstester-diff", &settings.project.base_dir, &settings.build_root, &alerts);
    files::write_json(&folder(settings).join("diff.sarif"), &log)?;
    files::write_json(&folder(settings).join("result.json"), &record)
}

fn change_record(module: &Module, change: &Change, tally: &Tally, differs: bool) -> record::Change {
    let status = if differs {
        Status::Differs
    } else if tally.compared > 0 {
        Status::NoDifferenceSeen
    } else if tally.is_reached || change.is_new_entry {
        Status::NotCompared
    } else {
        Status::NotReached
    };
    record::Change {
        class: change.class.binary(),
        method: change.method.clone(),
        file: module.knowledge.unit(&change.class).map(|unit| unit.path.replace('\\', "/")),
        first_line: change.lines.map(|(first, _)| first),
        last_line: change.lines.map(|(_, last)| last),
        status,
        runs: tally.compared,
    }
}

/// An alert stands at the first of the lines that cause the difference.
fn alert<'r>(record: &'r Record, difference: &'r record::Difference) -> Alert<'r> {
    let record::Difference { example, expression, was, now, .. } = difference;
    let (change, (rule, rule_description)) =
        (difference.changes.first().map(|&it| &record.changes[it]), difference.rule());
    let example = format!("{example}\n{expression}");
    Alert {
        id: &difference.id,
        rule,
        rule_description,
        level: if difference.kind == Kind::NewCrash { "warning" } else { "note" },
        message: format!("{}:\n{}\nwas: {was}\nnow: {now}", difference.title(), example.trim_start()),
        file: change.and_then(|change| change.file.as_deref()),
        line: change.and_then(|change| change.first_line),
        test: Some(&difference.test),
    }
}
