//! Writes accepted changes into the work folder, and lists them in `change-set.json` for the build to verify and apply.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use mockless_project::{EngineError, Settings, files};
use serde::{Deserialize, Serialize};

use crate::{Accepted, Action, FileEdit, Need};

const FILE_NAME: &str = "change-set.json";

/// The content of `change-set.json`. The plugins read it with `ChangeSet.java`, which must have the same fields.
#[derive(Debug, Serialize, Deserialize)]
pub struct StagedChanges {
    pub changes: Vec<StagedChange>,
}

/// The change to one test class. The build applies or withholds all of its edits together.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StagedChange {
    pub action: Action,
    /// The binary name of the class that the new text declares.
    pub test_class: String,
    #[serde(flatten)]
    pub edit: StagedEdit,
    /// The test methods that have passed under the guard, and must pass under the build's runner too.
    pub tests: Vec<String>,
    /// For added tests, the JaCoCo execution data of those tests alone.
    pub exec: Option<PathBuf>,
    /// Where the file goes once it is written, if its class has been renamed.
    pub moves_to: Option<PathBuf>,
    /// What the build is to compile and run in place of the new text, if parts of that do not compile or trip the guard.
    pub runnable: Option<PathBuf>,
    /// The lines that may be a person's, in their order. The build's formatter must not change any of them.
    pub kept_lines: Vec<String>,
    pub fakes: Vec<StagedEdit>,
    pub needs: Vec<Need>,
}

/// A [`FileEdit`] with absolute paths, whose new content is in the file `staged`.
#[derive(Debug, Serialize, Deserialize)]
pub struct StagedEdit {
    pub file: PathBuf,
    pub path: PathBuf,
    pub replaces: Option<String>,
    pub staged: Option<PathBuf>,
    pub companions: Vec<StagedEdit>,
}

/// Replaces `staged/` in the goal's `folder` by the accepted texts, and lists them for the build.
pub fn stage(settings: &Settings, folder: &Path, accepted: &[&Accepted]) -> Result<StagedChanges, EngineError> {
    let staged = folder.join("staged");
    files::clear(&staged)?;
    let mut changes: Vec<_> = accepted.iter().map(|it| stage_one(settings, folder, it)).collect::<Result<_, _>>()?;
    let new_texts: BTreeMap<_, _> = changes.iter().map(|it| (it.edit.file.clone(), it.edit.staged.clone())).collect();
    for need in changes.iter_mut().flat_map(|change| &mut change.needs) {
        let runnable = folder.join("runnable").join(&need.path);
        if runnable.exists() {
            need.text = Some(runnable);
        } else if let Some(text) = new_texts.get(&need.file) {
            need.text.clone_from(text);
        }
    }
    let staged = StagedChanges { changes };
    files::write_json(&settings.work_dir.join(FILE_NAME), &staged)?;
    Ok(staged)
}

fn stage_one(settings: &Settings, folder: &Path, accepted: &Accepted) -> Result<StagedChange, EngineError> {
    let (test_class, edit) = (accepted.class.binary(), stage_edit(settings, folder, &accepted.edit)?);
    let new_place = edit.file.with_file_name(edit.path.file_name().unwrap_or_default());
    Ok(StagedChange {
        action: accepted.action,
        tests: accepted.tests.clone(),
        exec: write(folder.join("exec").join(format!("{test_class}.exec")), accepted.exec.as_deref())?,
        moves_to: (new_place != edit.file).then_some(new_place),
        runnable: write(folder.join("runnable").join(&edit.path), accepted.runnable.as_deref())?,
        kept_lines: accepted.kept_lines.clone(),
        fakes: accepted.fakes.iter().map(|fake| stage_edit(settings, folder, fake)).collect::<Result<_, _>>()?,
        needs: accepted.needs.clone(),
        test_class,
        edit,
    })
}

fn stage_edit(settings: &Settings, folder: &Path, edit: &FileEdit) -> Result<StagedEdit, EngineError> {
    Ok(StagedEdit {
        file: settings.output.dir.join(&edit.file),
        path: edit.path.clone(),
        replaces: edit.replaces.clone(),
        staged: write(folder.join("staged").join(&edit.path), edit.bytes.as_deref())?,
        companions: edit.companions.iter().map(|it| stage_edit(settings, folder, it)).collect::<Result<_, _>>()?,
    })
}

/// Writes the file if there are bytes for it, and then returns its path.
fn write(path: PathBuf, bytes: Option<&[u8]>) -> Result<Option<PathBuf>, EngineError> {
    let Some(bytes) = bytes else { return Ok(None) };
    files::write(&path, bytes)?;
    Ok(Some(path))
}

impl StagedChanges {
    pub fn read(settings: &Settings) -> Result<StagedChanges, EngineError> {
        let path = settings.work_dir.join(FILE_NAME);
        fs::read(&path).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)).map_err(EngineError::io("read", &path))
    }
}
