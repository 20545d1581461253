//! The file that a suite is to go into, as the source tree has it now.

use std::fs;
use std::io::ErrorKind;

use mockless_emit::{Style, Suite};
use mockless_java::syntax::{Kind, Tree};
use mockless_java::{Record, migration};
use mockless_model::Skip;
use mockless_module::destination;
use mockless_module::style::for_appending;
use mockless_project::files::{path_of, sha256};

use crate::Gate;

pub(crate) struct Destination {
    pub style: Style,
    /// The text and the SHA-256 of the file, if it exists and can be read.
    pub text: Option<String>,
    pub sha256: Option<String>,
    /// A record whose Java file is gone does not count, so that deleting the file starts afresh.
    pub record: Record,
    /// Why no test can be added to it, if there is a reason.
    pub obstacle: Option<Skip>,
}

impl Destination {
    pub fn read(gate: &Gate, suite: &Suite) -> Destination {
        let (path, style) = (path_of(&suite.test_class), gate.project_style.style(gate.index, Some(&suite.target)));
        let new = Destination { style, text: None, sha256: None, record: Record::default(), obstacle: None };
        let unusable = |why: String| Some(Skip::file_unusable(format!("{} cannot be written: {why}.", path.display())));
        let encoding = match gate.settings.project.source_encoding() {
            Ok(encoding) => encoding,
            Err(why) => return Destination { obstacle: unusable(why.to_string()), ..new },
        };
        let bytes = match fs::read(gate.settings.output.dir.join(&path)) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == ErrorKind::NotFound => return new,
            Err(error) => return Destination { obstacle: unusable(error.to_string()), ..new },
        };
        let (text, encoding) = match encoding.decode_for_editing(&bytes) {
            Ok(decoded) => decoded,
            Err(why) => return Destination { obstacle: unusable(why.to_string()), ..new },
        };
        let record = match mockless_analysis::read_record(&gate.settings.output.dir.join(&path), &text) {
            Ok(record) => record,
            Err(why) => {
                return Destination {
                    obstacle: Some(Skip::file_not_ours(format!("{} is left alone, since {why}.", path.display()))),
                    ..new
                };
            }
        };
        let style = Style { encoding, ..new.style };
        let is_appended = destination::is_appended(gate.settings, suite);
        Destination {
            style: if is_appended { for_appending(gate.index, style, &text) } else { style },
            obstacle: switched_off_by(&text, suite).map(|annotation| Skip::disabled(&suite.test_class, &annotation)),
            sha256: Some(sha256(&bytes)),
            text: Some(text),
            record,
        }
    }

    /// Returns the lines that a formatter must keep, which are all that the file has before any test is added.
    pub fn kept_lines(&self) -> Vec<String> {
        migration::upgraded(self.text.as_deref().unwrap_or_default()).lines().map(str::to_owned).collect()
    }
}

/// Returns the annotation on the test class that keeps the test framework from running it, if there is one.
fn switched_off_by(source: &str, suite: &Suite) -> Option<String> {
    let tree = Tree::parse(source.to_owned()).ok()?;
    let class = tree.root().children_of(Kind::ClassDecl).find(|class| class.name() == suite.test_class.local())?;
    class.annotations().find_map(|(name, annotation)| match name {
        "Disabled" | "Ignore" => Some(format!("@{name}")),
        "Test" if annotation.one_line().replace(' ', "").contains("enabled=false") => {
            Some("@Test(enabled = false)".to_owned())
        }
        _ => None,
    })
}
