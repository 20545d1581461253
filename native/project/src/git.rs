//! What git knows of the sources. A file is named by its path below its source root, with slashes.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::{EngineError, ProjectModel};

/// Limits how much history is read, since older changes hardly affect the order of the classes.
const COMMITS_READ: &str = "--max-count=500";
const SECONDS_PER_DAY: f64 = 86_400.0;

/// The arguments that make `git diff` print the format that we parse, whatever the user has configured.
const DIFF: [&str; 11] = [
    "diff",
    "--unified=0",
    "--inter-hunk-context=0",
    "--relative",
    "--no-prefix",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--no-renames",
    "--text",
    "--output-indicator-new=>",
];

pub type Changes = BTreeMap<String, Vec<RangeInclusive<u32>>>;

/// Returns the lines that have changed since `HEAD` and the revision diverged, committed or not.
pub fn changes_since(project: &ProjectModel, revision: &str) -> Result<Changes, EngineError> {
    changes_below(project, roots(project), revision)
}

/// Is like [`changes_since`], for the files below other folders, such as the roots of the tests.
pub fn changes_below<'a>(
    project: &ProjectModel,
    roots: impl Iterator<Item = &'a Path>,
    revision: &str,
) -> Result<Changes, EngineError> {
    let base = git(&project.base_dir, &["merge-base", "--end-of-options", revision, "HEAD"]).map_err(|why| {
        EngineError::Input(format!(
            "{{option:since}} is '{revision}', but git cannot compare the checkout with that: {why}. Name a commit, \
             branch or tag of this repository; a shallow clone needs git fetch --unshallow first."
        ))
    })?;
    let mut changes = Changes::new();
    for root in roots {
        changes.extend(changes_in(root, base.trim()).map_err(|why| {
            let root = root.display();
            EngineError::Input(format!("git cannot say what changed in {root}: {why}. Leave out {{option:since}}."))
        })?);
    }
    Ok(changes)
}

/// Returns the days from each file's last change to the newest commit. Old files are left out, and without git all are.
pub fn ages(project: &ProjectModel) -> BTreeMap<String, f64> {
    let mut ages = BTreeMap::new();
    let newest = git(&project.base_dir, &["log", "--max-count=1", "--no-show-signature", "--format=%ct"]);
    let Some(newest) = newest.ok().and_then(|time| time.trim().parse::<f64>().ok()) else { return ages };
    for root in roots(project) {
        ages.extend(changes_in(root, "HEAD").unwrap_or_default().into_keys().map(|file| (file, 0.0)));
        let log = ["log", COMMITS_READ, "--no-show-signature", "--format=%ct", "--name-only", "--relative", "--", "."];
        let mut age = 0.0;
        for line in git(root, &log).unwrap_or_default().lines() {
            match line.parse::<f64>() {
                Ok(time) => age = (newest - time).max(0.0) / SECONDS_PER_DAY,
                Err(_) => _ = ages.entry(line.to_owned()).or_insert(age),
            }
        }
    }
    ages
}

/// Returns the files below the folder that are committed although a rule ignores them. There are none without git.
pub fn committed_but_ignored(folder: &Path) -> Vec<PathBuf> {
    let listed = git(folder, &["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"]).unwrap_or_default();
    listed.split_terminator('\0').map(|file| folder.join(file)).collect()
}

fn roots(project: &ProjectModel) -> impl Iterator<Item = &Path> {
    let roots = project.source_roots.iter().filter(|root| !project.generated_source_roots.contains(root));
    roots.filter(|root| root.is_dir()).map(|root| root.as_path())
}

fn changes_in(root: &Path, commit: &str) -> Result<Changes, String> {
    let mut changes = parse(&git(root, &[&DIFF[..], &[commit, "--", "*.java"]].concat())?);
    let untracked = git(root, &["ls-files", "--others", "--exclude-standard", "--", "*.java"])?;
    changes.extend(untracked.lines().map(|file| (file.to_owned(), vec![1..=u32::MAX])));
    Ok(changes)
}

fn parse(diff: &str) -> Changes {
    let (mut changes, mut file) = (Changes::new(), "");
    for line in diff.lines() {
        if let Some(name) = line.strip_prefix("+++ ") {
            file = name.trim_end_matches('\t');
        } else if let Some(lines) = line.strip_prefix("@@ ").and_then(new_lines) {
            changes.entry(file.to_owned()).or_default().push(lines);
        }
    }
    changes
}

/// Reads the changed range of the new file from a hunk header such as `-3,2 +4,5 @@`. A deletion gives its neighbours.
fn new_lines(hunk: &str) -> Option<RangeInclusive<u32>> {
    let range = hunk.split(' ').nth(1)?.strip_prefix('+')?;
    let (start, count) = range.split_once(',').unwrap_or((range, "1"));
    let (start, count): (u32, u32) = (start.parse().ok()?, count.parse().ok()?);
    Some(start..=start + if count == 0 { 1 } else { count - 1 })
}

pub fn git(folder: &Path, arguments: &[&str]) -> Result<String, String> {
    let mut command = Command::new("git");
    command.args(["--no-optional-locks", "-c", "core.quotePath=false"]).args(arguments);
    let output = command.current_dir(folder).stdin(Stdio::null()).output();
    let output = output.map_err(|error| format!("git does not start ({error})"))?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        let first_line = complaint.lines().next().unwrap_or("they have no commit in common");
        return Err(first_line.trim_end_matches('.').to_owned());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn added_changed_and_deleted_lines_are_found_whatever_the_code_looks_like() {
        let diff = "--- a b/A.java\t\n+++ a b/A.java\t\n@@ -3 +3 @@ class A {\n-i++;\n>++ i;\n@@ -7,2 +6,0 @@\n-a\n-b\n\
                    --- /dev/null\n+++ B.java\n@@ -0,0 +1,4 @@\n>@@ -1 +9 @@\n";

        let expected = [("a b/A.java".to_owned(), vec![3..=3, 6..=7]), ("B.java".to_owned(), vec![1..=4])];
        assert_eq!(parse(diff), Changes::from(expected));
    }
}
