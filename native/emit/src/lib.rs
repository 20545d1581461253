//! Test programs to Java source. Nothing here does IO or runs anything.

mod body;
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

pub use file::render;
pub use helpers::example::render_example;
pub use helpers::render_blocks;
pub use helpers::subclass::subclass_blocks;
pub use style::{Framework, LineEnding, Repertoire, Style};
pub use suite::{EmitError, Rendered, RenderedHelper, RenderedMethod, Suite};
