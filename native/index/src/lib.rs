//! The classes that a test can see: those of the project, its tests, its jars and the JDK.
//!
//! Everything comes from class files, so members that have no source are here too. This crate knows nothing of
//! source code or build tools, and runs no Java. Class files are untrusted: one that is broken costs only itself.
//! A `package` is in slash form, and every list comes in an order that depends only on the classpath.

mod access;
mod classfile;
mod classpath;
#[cfg(feature = "fixtures")]
pub mod fixtures;
mod generics;
mod hierarchy;
mod index;
mod members;
mod modules;
mod ranking;
mod store;
mod subtyping;
mod tables;
mod texts;

use std::io;
use std::path::PathBuf;

pub use classfile::{Malformed, is_woven, parameter_types, parse_class};
pub use classpath::Classpath;
pub use index::ClassIndex;
pub use members::Inherited;
pub use ranking::{Distance, Site, Use};
pub use store::{Archive, ZipEntry};

/// A larger class file is refused, with a note that names it.
pub const MAX_CLASS_BYTES: u64 = 16 << 20;

/// A generic type with more parts is erased. An array of 255 dimensions, the most that the JVM allows, just fits.
pub const MAX_TYPE_PARTS: usize = 256;

#[derive(Debug, thiserror::Error)]
pub enum IndexError {
    #[error(
        "{home} has no lib/modules, so it is not a JDK of version 11 or later. Point the build or its toolchain at one."
    )]
    NoJdk { home: PathBuf },
    #[error("Cannot read the JDK's classes from {path}: {source}. Reinstall the JDK, or use another.")]
    UnreadableJdk { path: PathBuf, source: io::Error },
}
