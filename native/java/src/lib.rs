//! Reads and edits Java source, whether or not it compiles. tree-sitter is the only parser, and [`TestFile`] is the only
//! model of a test file. This crate does no IO and knows no types: it goes by names and by syntax.

pub mod additions;
pub mod assertion;
pub mod authorship;
mod brackets;
pub mod edit;
mod encoding;
pub mod exceptions;
pub mod fake;
pub mod finals;
pub mod frameworks;
pub mod imports;
pub mod marker;
pub mod member_hash;
pub mod migration;
mod record;
pub mod reflection;
pub mod shown;
pub mod syntax;
mod test_file;
pub mod tokens;

pub use authorship::Author;
pub use brackets::balance_brackets;
pub use edit::{Edit, LineEnding};
pub use encoding::{Encoding, EncodingError};
pub use imports::Import;
pub use member_hash::MemberHash;
pub use record::{FileKind, Record, Recorded};
pub use test_file::{Member, MemberKind, TestFile, members};
