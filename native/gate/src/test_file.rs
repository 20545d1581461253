//! Where a suite goes in the source tree, and what is there already.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use mockless_emit::{Style, Suite};
use mockless_index::ClassIndex;
use mockless_jvm::source::Compiler;
use mockless_module::destination;
use mockless_module::house::{self, House};
use mockless_project::files::{path_of, sha256};
use mockless_project::{EngineError, Settings};

pub struct TestFile {
    /// Below the output folder.
    pub path: PathBuf,
    pub style: Style,
    pub existing: Existing,
}

pub enum Existing {
    Absent,
    Text { text: String, sha256: String },
    Unreadable { why: String },
}

impl TestFile {
    pub fn find(
        settings: &Settings,
        house: &House,
        index: &ClassIndex,
        compiler: &Compiler,
        suite: &Suite,
        cancel: &AtomicBool,
    ) -> Result<TestFile, EngineError> {
        let path = path_of(&suite.test_class);
        let existing = match fs::read(settings.output.dir.join(&path)) {
            Ok(bytes) => match compiler.decode(&bytes, cancel)? {
                Some(text) => Existing::Text { text, sha256: sha256(&bytes) },
                None => Existing::Unreadable { why: format!("it is not valid {}", settings.project.encoding) },
            },
            Err(error) if error.kind() == ErrorKind::NotFound => Existing::Absent,
            Err(error) => Existing::Unreadable { why: error.to_string() },
        };
        let mut style = house.style(index, Some(&suite.target));
        if let (Existing::Text { text, .. }, true) = (&existing, destination::is_appended(settings, suite)) {
            style = house::for_appending(index, style, text);
        }
        Ok(TestFile { path, style, existing })
    }

    pub fn text(&self) -> Option<&str> {
        match &self.existing {
            Existing::Text { text, .. } => Some(text),
            _ => None,
        }
    }

    pub fn sha256(&self) -> Option<String> {
        match &self.existing {
            Existing::Text { sha256, .. } => Some(sha256.clone()),
            _ => None,
        }
    }
}
