//! Checks the new text of a file. Its tests may fail, but only those that were harmless under the guard reach the build.

use std::ops::Range;

use mockless_java::{TestFile, edit};
use mockless_model::{Skip, SkipCode};
use mockless_project::{EngineError, files};

use crate::{Accepted, Action, FileEdit, Gate, Rewrite, TestResult, Tester, Tests};

/// Accepts or refuses the rewrite. The reason for a refusal completes "The file was left as it is, since".
pub(crate) fn check(
    gate: &Gate,
    tester: &mut Tester,
    rewrite: &Rewrite,
) -> Result<Result<Accepted, Skip>, EngineError> {
    let Rewrite { original, class, text, compilable, .. } = rewrite;
    let refuse = |code, reason: &str, next_step| Ok(Err(Skip { code, reason: reason.to_owned(), next_step }));
    let unit = tester.compile(class, compilable)?;
    if let Some(error) = unit.errors.first() {
        let reason = format!("its new text does not compile ({}).", error.message);
        return refuse(SkipCode::NotCompiled, &reason, String::new());
    }
    let (mut passing, mut harmful, mut is_untried) = (Vec::new(), Vec::new(), false);
    for (test, result) in tester.run_each(&Tests::new(class, &unit.classes, &rewrite.tests))? {
        match result {
            TestResult::Passed => passing.push(test),
            TestResult::Failed(_) => {}
            // Blame the test only if no person wrote a fixture. Otherwise the fixture may be what trips the guard.
            TestResult::Misbehaved(_) if !rewrite.has_hand_written_fixture => harmful.push(test),
            TestResult::Misbehaved(_) | TestResult::NotRun(_) => is_untried = true,
        }
    }
    let runnable = without_members(compilable, class.local(), &harmful);
    let (bytes, runnable) = match (original.encode(text), original.encode(&runnable)) {
        (Ok(bytes), Ok(runnable)) => (bytes, runnable),
        (Err(why), _) | (_, Err(why)) => return refuse(SkipCode::ExistingFile, &format!("{why}."), String::new()),
    };
    if is_untried {
        let file = gate.settings.work_dir.join("refused").join(files::path_of(class));
        files::write(&file, &bytes)?;
        let shown = file.strip_prefix(&gate.settings.build_root).unwrap_or(&file).display();
        let next_step = format!("The new text is {shown}; fix it and copy it over.");
        return refuse(SkipCode::Blocked, "some of its tests could not be tried under the guard.", next_step);
    }
    let runnable = (runnable != bytes).then_some(runnable);
    let edit = FileEdit::of_class(class, Some(original.sha256.clone()), bytes);
    let edit =
        FileEdit { file: original.file.clone(), ..edit }.with_record(gate.settings, Some(rewrite.record.print(text)));
    Ok(Ok(Accepted {
        tests: passing,
        runnable,
        kept_lines: lines_of(text, &rewrite.hand_written),
        needs: rewrite.needs.clone(),
        ..Accepted::new(Action::Rewrite, class, edit)
    }))
}

fn without_members(text: &str, class: &str, names: &[String]) -> String {
    let Ok(file) = TestFile::parse(text, class) else { return text.to_owned() };
    edit::apply(text, file.members.iter().filter(|it| names.contains(&it.name)).map(|it| edit::removal(&it.range)))
}

/// Returns the lines of the text that any of the pieces touches, in their order.
fn lines_of(text: &str, pieces: &[String]) -> Vec<String> {
    let ranges = pieces.iter().filter_map(|piece| text.find(piece).map(|start| start..start + piece.len()));
    let ranges: Vec<Range<usize>> = ranges.collect();
    let (mut lines, mut start) = (Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        let end = start + line.len();
        if ranges.iter().any(|piece| piece.start < end && start < piece.end) {
            lines.push(line.trim_end_matches(['\r', '\n']).to_owned());
        }
        start = end;
    }
    lines
}
