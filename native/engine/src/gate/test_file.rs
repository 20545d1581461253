//! Where a suite goes in the source tree, and what is there already.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use mockless_emit::{Style, Suite};
use mockless_index::ClassIndex;
use mockless_model::ClassName;
use sha2::{Digest, Sha256};

use super::Compiler;
use crate::house::{self, House};
use crate::request::Request;
use crate::{EngineError, destination};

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
        request: &Request,
        house: &House,
        index: &ClassIndex,
        compiler: &Compiler,
        suite: &Suite,
        cancel: &AtomicBool,
    ) -> Result<TestFile, EngineError> {
        let path = path_of(&suite.test_class);
        let existing = match fs::read(request.options.output_dir.join(&path)) {
            Ok(bytes) => match compiler.decode(&bytes, cancel)? {
                Some(text) => Existing::Text { text, sha256: sha256(&bytes) },
                None => Existing::Unreadable { why: format!("it is not valid {}", request.project.encoding) },
            },
            Err(error) if error.kind() == ErrorKind::NotFound => Existing::Absent,
            Err(error) => Existing::Unreadable { why: error.to_string() },
        };
        let mut style = house.style(index, Some(&suite.target));
        if let (Existing::Text { text, .. }, true) = (&existing, destination::is_appended(request, suite)) {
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

/// Of a top-level class's source, below a source root.
pub fn path_of(class: &ClassName) -> PathBuf {
    format!("{}.java", class.as_str()).split('/').collect()
}

pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
