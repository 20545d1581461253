//! Parsed files on disk. Each source has one entry, valid for one content, so the cache does not grow with edits.
//! Names are resolved anew in each run, since their meaning depends on other files.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::syntax::Shape;

/// Raise the number when the grammar, the kinds of node or [`Shape`] change.
const FORMAT: &[u8] = b"mocklesstester syntax 2\n";

pub(super) struct Entry {
    path: PathBuf,
    content: u128,
}

impl Entry {
    pub fn new(folder: &Path, source: &str, text: &str) -> Entry {
        let path = folder.join(format!("{:032x}.tree", xxh3_128(source.as_bytes())));
        Entry { path, content: xxh3_128(text.as_bytes()) }
    }

    /// An entry that is stale, damaged or in another format is simply absent.
    pub fn load(&self) -> Option<Shape> {
        let bytes = fs::read(&self.path).ok()?;
        let (seal, payload) = bytes.strip_prefix(FORMAT)?.split_first_chunk()?;
        (*seal == self.seal(payload)).then(|| postcard::from_bytes(payload).ok())?
    }

    pub fn store(&self, shape: &Shape) -> io::Result<()> {
        let payload = postcard::to_stdvec(shape).map_err(io::Error::other)?;
        mockless_disk::write_atomically(&self.path, &[FORMAT, &self.seal(&payload), &payload].concat())
    }

    /// Covers both the source's content and the entry's own bytes.
    fn seal(&self, payload: &[u8]) -> [u8; 16] {
        let mut hasher = Xxh3::new();
        hasher.update(&self.content.to_le_bytes());
        hasher.update(payload);
        hasher.digest128().to_le_bytes()
    }
}
