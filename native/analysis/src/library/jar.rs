//! A jar or zip of Java sources.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::Path;

use flate2::read::DeflateDecoder;
use rawzip::{CompressionMethod, FileReader, RECOMMENDED_BUFFER_SIZE, ZipArchive, ZipArchiveEntryWayfinder};

use super::{encoding, read_limited};

/// An open archive of sources, which many threads may read at once.
pub struct SourceJar {
    name: String,
    archive: ZipArchive<FileReader>,
    files: BTreeMap<String, (ZipArchiveEntryWayfinder, CompressionMethod)>,
}

impl SourceJar {
    pub fn open(path: &Path) -> io::Result<SourceJar> {
        let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
        let archive = ZipArchive::from_file(File::open(path)?, &mut buffer).map_err(io::Error::other)?;
        let mut files = BTreeMap::new();
        let mut entries = archive.entries(&mut buffer);
        while let Some(header) = entries.next_entry().map_err(io::Error::other)? {
            let name = String::from_utf8_lossy(header.file_path().as_ref()).into_owned();
            if name.ends_with(".java") {
                files.insert(name, (header.wayfinder(), header.compression_method()));
            }
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(SourceJar { name, archive, files })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The paths of its Java files, sorted.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub fn read(&self, file: &str) -> io::Result<String> {
        let &(position, compression) = self.files.get(file).ok_or(io::ErrorKind::NotFound)?;
        let entry = self.archive.get_entry(position).map_err(io::Error::other)?;
        let bytes = if compression == CompressionMethod::DEFLATE {
            read_limited(DeflateDecoder::new(entry.reader()))
        } else {
            read_limited(entry.reader())
        };
        bytes.map(encoding::guess)
    }
}
