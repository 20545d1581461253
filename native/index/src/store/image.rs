//! The runtime image, `lib/modules`. Its format has no specification; this follows `jdk.internal.jimage`.
//!
//! A header is followed by a hash table, a table of offsets, the attribute streams that they point to, the strings
//! that those point to, and then the resources.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

use flate2::read::ZlibDecoder;
use rawzip::{FileReader, ReaderAt};

use super::{Listing, Location, read_limited};
use crate::MAX_CLASS_BYTES;

const MAGIC: u32 = 0xCAFE_DADA;
const HEADER_BYTES: usize = 28;
const COMPRESSION_HEADER_BYTES: usize = 29;

pub(crate) struct Image(FileReader);

#[derive(Clone, Copy)]
pub(crate) struct Resource {
    offset: u64,
    /// The size in the image. It is zero for a resource that `jlink --compress` did not compress.
    compressed_size: u64,
    size: u64,
}

/// Lists the classes of the image. Incubator modules are left out, since a test would need `--add-modules` for them.
pub(super) fn list(path: &Path) -> io::Result<Listing> {
    let file = File::open(path)?;
    let file_size = file.metadata()?.len();
    let image = Arc::new(Image(file.into()));
    let header = words(&image.bytes(0, HEADER_BYTES as u64)?);
    let [MAGIC, version, _flags, _resources, slots, attribute_bytes, string_bytes] = header[..] else {
        return Err(damaged());
    };
    let [table_bytes, attribute_bytes, string_bytes] =
        [u64::from(slots) * 4, attribute_bytes.into(), string_bytes.into()];
    let offsets_start = HEADER_BYTES as u64 + table_bytes;
    let resources_start = offsets_start + table_bytes + attribute_bytes + string_bytes;
    if version >> 16 != 1 || resources_start > file_size {
        return Err(damaged());
    }
    let offsets = words(&image.bytes(offsets_start, table_bytes)?);
    let streams = image.bytes(offsets_start + table_bytes, attribute_bytes)?;
    let strings = image.bytes(resources_start - string_bytes, string_bytes)?;

    let mut listing = Listing::default();
    for offset in offsets {
        let [_, module, parent, base, extension, offset, compressed_size, size] =
            streams.get(offset as usize..).and_then(attributes).ok_or_else(damaged)?;
        let [module, parent, base, extension] = [module, parent, base, extension].map(|at| string(&strings, at));
        if extension == "class" && !module.starts_with("jdk.incubator.") {
            let resource = Resource { offset: resources_start.saturating_add(offset), compressed_size, size };
            let stem = if parent.is_empty() { base.to_owned() } else { format!("{parent}/{base}") };
            listing.add(&stem, Location::Image(image.clone(), resource));
        }
    }
    Ok(listing)
}

impl Image {
    pub(super) fn read(&self, resource: Resource) -> io::Result<Vec<u8>> {
        if resource.size.max(resource.compressed_size) > MAX_CLASS_BYTES {
            return Err(damaged());
        }
        if resource.compressed_size == 0 {
            return self.bytes(resource.offset, resource.size);
        }
        let stored = self.bytes(resource.offset, resource.compressed_size)?;
        read_limited(ZlibDecoder::new(stored.get(COMPRESSION_HEADER_BYTES..).ok_or_else(damaged)?), resource.size)
    }

    fn bytes(&self, offset: u64, length: u64) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length as usize];
        self.0.read_exact_at(&mut bytes, offset)?;
        Ok(bytes)
    }
}

/// Reads 32-bit words. An image has the byte order of the machine that runs it.
fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect()
}

/// Decodes the attributes of one resource into an array indexed by kind. Each is a byte that holds kind and length, and
/// then a big-endian value. Kind 0 ends the stream.
fn attributes(mut stream: &[u8]) -> Option<[u64; 8]> {
    let mut values = [0; 8];
    loop {
        let tag = usize::from(*stream.split_off_first()?);
        if tag >> 3 == 0 {
            return Some(values);
        }
        let bytes = stream.split_off(..(tag & 7) + 1)?;
        if let Some(value) = values.get_mut(tag >> 3) {
            *value = bytes.iter().fold(0, |value, &byte| value << 8 | u64::from(byte));
        }
    }
}

fn string(strings: &[u8], offset: u64) -> &str {
    let bytes = strings.get(offset as usize..).and_then(|rest| rest.split(|&byte| byte == 0).next());
    bytes.and_then(|bytes| str::from_utf8(bytes).ok()).unwrap_or("")
}

fn damaged() -> io::Error {
    io::Error::other("it is damaged, or in a format that is newer than this version of MocklessTester")
}
