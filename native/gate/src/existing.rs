//! The file that a suite is to go into, as the source tree has it now.

use std::fs;
use std::io::ErrorKind;

use mockless_emit::{Style, Suite};
use mockless_java::syntax::Tree;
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
    /// What was generated in the file. It is empty if the Java file is gone, so that deleting that starts afresh.
    pub record: Record,
    /// Why no test can be added to the file, if that is so.
    pub obstacle: Option<Skip>,
}

impl Destination {
    pub fn read(gate: &Gate, suite: &Suite) -> Destination {
        let style = gate.project_style.style(gate.index, Some(&suite.target));
        let mut destination =
            Destination { style, text: None, sha256: None, record: Record::default(), obstacle: None };
        destination.obstacle = destination.load(gate, suite).err();
        destination
    }

    /// Takes on the text, record and style of the file, if it exists. The `Err` says why no test can be added to it.
    fn load(&mut self, gate: &Gate, suite: &Suite) -> Result<(), Skip> {
        let path = path_of(&suite.test_class);
        let file = gate.settings.output.dir.join(&path);
        let unusable = |why: String| Skip::file_unusable(format!("{} cannot be written: {why}.", path.display()));
        let not_ours = |why: String| Skip::file_not_ours(format!("{} is left alone, since {why}.", path.display()));
        let encoding = gate.settings.project.source_encoding().map_err(|why| unusable(why.to_string()))?;
        let bytes = match fs::read(&file) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            Err(error) => return Err(unusable(error.to_string())),
        };
        let (text, encoding) = encoding.decode_for_editing(&bytes).map_err(|why| unusable(why.to_string()))?;
        self.record = mockless_analysis::read_record(&file, &text).map_err(not_ours)?;
        self.style.encoding = encoding;
        if destination::is_appended(gate.settings, suite) {
            self.style = for_appending(gate.index, self.style.clone(), &text);
        }
        let disabling = switched_off_by(&text, suite);
        (self.text, self.sha256) = (Some(text), Some(sha256(&bytes)));
        disabling.map_or(Ok(()), |annotation| Err(Skip::disabled(&suite.test_class, &annotation)))
    }

    /// Returns the lines that a formatter must keep, which are all that the file has before any test is added.
    pub fn kept_lines(&self) -> Vec<String> {
        migration::upgraded(self.text.as_deref().unwrap_or_default()).lines().map(str::to_owned).collect()
    }
}

/// Returns the annotation on the test class that keeps the test framework from running it, if there is one.
fn switched_off_by(source: &str, suite: &Suite) -> Option<String> {
    let tree = Tree::parse(source.to_owned()).ok()?;
    let class = tree.classes().find(|class| class.name() == suite.test_class.local())?;
    class.annotations().find_map(|(name, annotation)| match name {
        "Disabled" | "Ignore" => Some(format!("@{name}")),
        "Test" if annotation.dotted().contains("enabled=false") => Some("@Test(enabled = false)".to_owned()),
        _ => None,
    })
}
