//! Where a suite goes in the source tree, and what is there already.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use mockless_emit::{LineEnding, Repertoire, Style, Suite};
use mockless_index::ClassIndex;
use sha2::{Digest, Sha256};

use super::Compiler;
use crate::EngineError;
use crate::request::{Framework, Request};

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
        index: &ClassIndex,
        compiler: &Compiler,
        suite: &Suite,
        cancel: &AtomicBool,
    ) -> Result<TestFile, EngineError> {
        let path: PathBuf = format!("{}.java", suite.test_class.as_str()).split('/').collect();
        let existing = match fs::read(request.options.output_dir.join(&path)) {
            Ok(bytes) => match compiler.decode(&bytes, cancel)? {
                Some(text) => Existing::Text { text, sha256: sha256(&bytes) },
                None => Existing::Unreadable { why: format!("it is not valid {}", request.project.encoding) },
            },
            Err(error) if error.kind() == ErrorKind::NotFound => Existing::Absent,
            Err(error) => Existing::Unreadable { why: error.to_string() },
        };
        let style = Style {
            tag: request.options.tag.clone(),
            line_ending: line_ending_of_target(request, index, suite).unwrap_or(LineEnding::Lf),
            repertoire: Repertoire::of_encoding(&request.project.encoding),
            ..Style::new(framework(request), request.project.release)
        };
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

pub fn framework(request: &Request) -> mockless_emit::Framework {
    match request.project.framework {
        Framework::Junit4 => mockless_emit::Framework::Junit4,
        Framework::Jupiter => mockless_emit::Framework::Jupiter,
    }
}

/// A new file ends its lines as the class that it tests does.
fn line_ending_of_target(request: &Request, index: &ClassIndex, suite: &Suite) -> Option<LineEnding> {
    let source = Path::new(suite.target.package()).join(index.class(&suite.target)?.source_file.as_deref()?);
    let bytes = request.project.source_roots.iter().find_map(|root| fs::read(root.join(&source)).ok())?;
    Some(LineEnding::of(&String::from_utf8_lossy(&bytes)))
}

fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
