//! Accepted files go to the work folder, where the build verifies them.

use std::collections::HashSet;

use mockless_model::{BlockKind, OpKind, Test};
use mockless_project::files::{exec_path, write};
use mockless_project::{EngineError, Settings};
use mockless_results::generation::StagedFile;

use super::Accepted;

/// Writes the source below `staged/`, and the coverage of its new tests below `exec/`.
pub fn stage(accepted: &Accepted, settings: &Settings) -> Result<StagedFile, EngineError> {
    let test_class = accepted.suite.test_class.binary();
    let exec = exec_path(settings, &test_class);
    write(&exec, &accepted.exec)?;
    write(&settings.work_dir.join("staged").join(&accepted.path), &accepted.bytes)?;
    Ok(StagedFile {
        test_class,
        path: accepted.path.clone(),
        replaces: accepted.replaces.clone(),
        new_tests: accepted.new_tests.clone(),
        cases: accepted.suite.tests.len(),
        exec,
        shared: Vec::new(),
        shares: Vec::new(),
        fakes: count_fakes(&accepted.suite.tests),
    })
}

fn count_fakes(tests: &[Test]) -> usize {
    let statements = tests.iter().filter_map(Test::case).flat_map(|case| &case.program.statements);
    let fakes = statements.filter_map(|statement| match &statement.op.kind {
        OpKind::Block(block) if block.kind == BlockKind::Fake => Some(block),
        _ => None,
    });
    fakes.collect::<HashSet<_>>().len() + tests.iter().filter_map(Test::source).map(|test| test.fakes).sum::<usize>()
}
