//! Test programs to Java source. Nothing here does IO or runs anything.

mod style;
mod suite;

pub use style::{Framework, LineEnding, Repertoire, Style};
pub use suite::{EmitError, Rendered, RenderedHelper, RenderedMethod, Suite};
