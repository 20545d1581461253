//! Test programs to Java source. Nothing here does IO or runs anything.

mod body;
mod fakes;
mod file;
mod helpers;
mod junit;
mod layout;
mod literal;
mod names;
mod scope;
mod source;
mod style;
mod suite;
mod written;

pub use fakes::{Fake, Places, render_fakes};
pub use file::render;
pub use helpers::example::render_example;
pub use helpers::render_blocks;
pub use helpers::subclass::subclass_blocks;
pub use mockless_model::Framework;
pub use style::{LineEnding, Repertoire, Style};
pub use suite::{EmitError, Rendered, RenderedHelper, RenderedMethod, Suite};
