//! A zip file that many threads read at once.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

use flate2::read::DeflateDecoder;
use rawzip::{CompressionMethod, FileReader, RECOMMENDED_BUFFER_SIZE, ZipArchive, ZipArchiveEntryWayfinder};

use super::read_limited;

pub struct Archive(ZipArchive<FileReader>);

#[derive(Clone, Copy)]
pub struct ZipEntry {
    position: ZipArchiveEntryWayfinder,
    deflated: bool,
}

impl Archive {
    /// Calls `visit` with each file's path, in the order of the archive's directory.
    pub fn open(path: &Path, mut visit: impl FnMut(&str, ZipEntry)) -> io::Result<Arc<Archive>> {
        let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
        let zip = ZipArchive::from_file(File::open(path)?, &mut buffer)
            .map_err(|error| io::Error::other(format!("it is not a readable jar ({error})")))?;
        let mut entries = zip.entries(&mut buffer);
        while let Some(header) = entries.next_entry().map_err(io::Error::other)? {
            let deflated = header.compression_method() == CompressionMethod::DEFLATE;
            if let Ok(name) = str::from_utf8(header.file_path().as_ref()) {
                visit(name, ZipEntry { position: header.wayfinder(), deflated });
            }
        }
        Ok(Arc::new(Archive(zip)))
    }

    pub fn read(&self, entry: ZipEntry) -> io::Result<Vec<u8>> {
        let size = entry.position.uncompressed_size_hint();
        let file = self.0.get_entry(entry.position).map_err(io::Error::other)?;
        if entry.deflated {
            read_limited(DeflateDecoder::new(file.reader()), size)
        } else {
            read_limited(file.reader(), size)
        }
    }
}
