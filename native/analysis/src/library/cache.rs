//! Parsed files on disk. Each source has one entry, valid for one content, so the cache does not grow with edits.
//! Names are resolved anew in each run, since their meaning depends on other files.

use std::path::{Path, PathBuf};

use mockless_java::syntax::Shape;
use mockless_store::{Stored, hash};
use serde::{Deserialize, Serialize};

/// The cache file for one source, and the hash of the text that it must have been parsed from.
pub(super) struct CacheEntry {
    path: PathBuf,
    text_hash: u64,
}

/// `S` is a [`Shape`] when it is read, and a reference to one when it is written.
#[derive(Serialize, Deserialize)]
struct ParsedFile<S> {
    text_hash: u64,
    shape: S,
}

impl<S> Stored for ParsedFile<S> {
    const KIND: &str = "syntax";
    /// Raise this version also when the grammar or the kinds of node change, since a stored tree depends on both.
    const VERSION: u32 = 4;
}

impl CacheEntry {
    pub fn new(folder: &Path, source: &str, text: &str) -> CacheEntry {
        CacheEntry { path: folder.join(format!("{:016x}.syntax", hash(source))), text_hash: hash(text) }
    }

    pub fn load(&self, warn: impl FnOnce(String)) -> Option<Shape> {
        let stored: ParsedFile<Shape> = mockless_store::load(&self.path, warn)?;
        if stored.text_hash == self.text_hash { Some(stored.shape) } else { None }
    }

    pub fn save(&self, shape: &Shape) -> Result<(), String> {
        mockless_store::save(&self.path, &ParsedFile { text_hash: self.text_hash, shape })
    }
}
