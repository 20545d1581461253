//! Writes tests as Java source, and adds them to a file. Nothing here does IO or runs anything.

mod assertion;
mod body;
mod callee;
mod fakes;
mod file;
mod fixture;
mod helpers;
mod insertion;
mod junit;
mod layout;
mod literal;
mod margins;
mod members;
mod method;
mod names;
mod novelty;
mod placement;
mod resources;
mod restatement;
mod scope;
mod source_tests;
mod structure;
mod style;
mod suite;
mod typed;

pub use fakes::{Fake, Places, render_fakes};
pub use file::{render, render_with};
pub use helpers::example::render_example;
pub use helpers::files::file_blocks;
pub use helpers::render_blocks;
pub use helpers::subclass::subclass_blocks;
pub use mockless_model::Framework;
pub use names::retitling::{Rewording, retitled};
pub use restatement::Restater;
pub use style::{Constant, Style};
pub use suite::{EmitError, Refactoring, Rendered, RenderedHelper, RenderedMethod, Suite};
