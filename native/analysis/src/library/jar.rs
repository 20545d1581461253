//! A jar or zip of Java sources.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

use mockless_index::{Archive, ZipEntry};
use mockless_java::Encoding;

use super::read_limited;

/// An open archive of sources, which many threads may read at once.
pub struct SourceJar {
    pub(super) name: String,
    archive: Arc<Archive>,
    files: BTreeMap<String, ZipEntry>,
}

impl SourceJar {
    pub fn open(path: &Path) -> io::Result<SourceJar> {
        let mut files = BTreeMap::new();
        let archive = Archive::open(path, |name, entry| {
            if name.ends_with(".java") {
                files.insert(name.to_owned(), entry);
            }
        })?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(SourceJar { name, archive, files })
    }

    /// The paths of the Java files in the archive, sorted.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub fn read(&self, file: &str) -> io::Result<String> {
        let entry = *self.files.get(file).ok_or(io::ErrorKind::NotFound)?;
        let bytes = read_limited(&self.archive.read(entry)?[..])?;
        // A jar does not declare the encoding of its sources, and UTF-8 is the convention.
        Encoding::UTF_8.decode(&bytes).map_err(|_| io::Error::other("it is not valid UTF-8"))
    }
}
