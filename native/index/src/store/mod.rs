//! The places that hold class files. Each lists its classes when it is opened, and reads one only on request.

mod archive;
mod image;
mod jar;
mod jdk;

use std::fs::File;
use std::io::{self, Read};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

pub use archive::{Archive, ZipEntry};
pub(crate) use jdk::Jdk;
use mockless_model::ClassName;
use walkdir::WalkDir;

use crate::MAX_CLASS_BYTES;

/// The classes of one folder, jar or JDK, and its module descriptors.
#[derive(Default)]
pub(crate) struct Listing {
    pub(crate) classes: Vec<(ClassName, Location)>,
    pub(crate) descriptors: Vec<Location>,
}

pub(crate) enum Location {
    File(PathBuf),
    Archive(Arc<Archive>, ZipEntry),
    Image(Arc<image::Image>, image::Resource),
    Memory(Vec<u8>),
}

/// The Java versions that decide which copy of a class is taken from a multi-release jar.
#[derive(Clone, Copy)]
pub(crate) struct Versions {
    /// The version of the JVM that runs the tests.
    pub(crate) runtime: u32,
    /// The version that the tests are compiled for.
    pub(crate) release: u32,
}

/// Lists one entry of a classpath.
pub(crate) fn list(path: &Path, versions: Versions) -> io::Result<Listing> {
    let kind = path.metadata()?;
    if kind.is_dir() {
        Ok(list_folder(path))
    } else if kind.is_file() {
        jar::list(path, versions)
    } else {
        Err(io::Error::other("it is neither a folder nor a jar"))
    }
}

/// Lists a folder of classes. Links are followed, as the JVM follows them, and broken or looping ones are skipped.
fn list_folder(root: &Path) -> Listing {
    let mut listing = Listing::default();
    let files = WalkDir::new(root).follow_links(true).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    for file in files {
        let relative = file.path().strip_prefix(root).ok().and_then(Path::to_str);
        if let Some(stem) = relative.and_then(|relative| relative.strip_suffix(".class")) {
            listing.add(&stem.replace(MAIN_SEPARATOR, "/"), Location::File(file.path().to_owned()));
        }
    }
    listing
}

impl Listing {
    /// Adds a class file, given its path below the root without the extension.
    fn add(&mut self, stem: &str, location: Location) {
        if stem == "module-info" {
            self.descriptors.push(location);
        } else if !stem.contains(['-', '.']) {
            // No class name has these characters, so this drops `package-info`, `META-INF` and `BOOT-INF`.
            self.classes.push((ClassName::new(stem), location));
        }
    }
}

impl Location {
    pub(crate) fn read(&self) -> io::Result<Vec<u8>> {
        match self {
            Location::File(path) => {
                let file = File::open(path)?;
                let size = file.metadata()?.len();
                read_limited(file, size)
            }
            Location::Archive(archive, entry) => archive.read(*entry),
            Location::Image(image, resource) => image.read(*resource),
            Location::Memory(bytes) => Ok(bytes.clone()),
        }
    }
}

/// Reads at most [`MAX_CLASS_BYTES`]. The size is checked again afterwards, because an archive may state a false one.
fn read_limited(input: impl Read, stated_size: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(format!("it is larger than {} MB", MAX_CLASS_BYTES >> 20));
    if stated_size > MAX_CLASS_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(stated_size as usize);
    input.take(MAX_CLASS_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_CLASS_BYTES { Err(too_large()) } else { Ok(bytes) }
}
