//! Finds the names in a test that javac will refuse, and fixes them by rule, with no compiler and no model. The agents
//! use it on a model's tests, and `refresh` on tests whose code has changed.

mod adapting;
pub mod members;
pub mod names;
pub mod objects;
mod renames;
mod resolved;
pub mod symbols;
mod types;

use std::ops::Range;

use mockless_java::{Import, edit};
use mockless_model::Conventions;

pub use adapting::{Adaptation, BrokenMember, Guesses, Trust, adapt, is_named_for};
pub use renames::{GoneClass, OldCode, Renames};
pub use resolved::{ResolvedFile, Unparsed};

/// One edit that a rule makes, with the imports that the new text needs.
pub struct Fix {
    pub step: Step,
    pub range: Range<usize>,
    /// The text that replaces `range`. If it is empty, the range is removed.
    pub text: String,
    pub imports: Vec<Import>,
}

/// What a fix did, for the report.
#[derive(Debug, PartialEq, Eq)]
pub struct Step {
    pub rule: Rule,
    pub description: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    Brackets,
    Import,
    NearMiss,
    Throws,
    ConcreteType,
    MissingCall,
    RemovedCall,
}

impl Fix {
    pub fn new(rule: Rule, description: String, range: Range<usize>, text: impl Into<String>) -> Fix {
        Fix { step: Step { rule, description }, range, text: text.into(), imports: Vec::new() }
    }

    /// The file's text with this fix made.
    pub fn applied(&self, file: &ResolvedFile) -> String {
        let source = edit::apply(file.unit.tree.text(), [(self.range.clone(), self.text.clone())]);
        edit::with_imports(source, &self.imports, Conventions::default().imports)
    }
}
