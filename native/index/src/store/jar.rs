use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use super::archive::{Archive, ZipEntry};
use super::{Listing, Location, Versions};

/// Lists a jar's classes. Of a multi-release jar, it takes the copy of each class that the test JVM loads.
pub(super) fn list(path: &Path, versions: Versions) -> io::Result<Listing> {
    if path.extension().is_some_and(|extension| extension == "war") {
        return Err(io::Error::other("the JVM loads no classes from a war"));
    }
    let mut manifest = None;
    let mut classes = BTreeMap::new();
    let mut versioned: Vec<(u32, String, ZipEntry)> = Vec::new();
    let archive = Archive::open(path, |name, entry| {
        if let Some(stem) = name.strip_suffix(".class") {
            match split_version(stem) {
                Some((version, stem)) => versioned.push((version, stem.to_owned(), entry)),
                None => _ = classes.insert(stem.to_owned(), entry),
            }
        } else if name.eq_ignore_ascii_case("META-INF/MANIFEST.MF") {
            manifest = Some(entry);
        }
    })?;

    versioned.retain(|(version, ..)| (9..=versions.runtime).contains(version));
    if !versioned.is_empty()
        && manifest.is_some_and(|entry| archive.read(entry).is_ok_and(|text| is_multi_release(&text)))
    {
        versioned.sort_by_key(|(version, ..)| *version);
        for (version, stem, entry) in versioned {
            // Skip a class that exists only for a later release. javac does not see it, so no test could name it.
            if version <= versions.release || classes.contains_key(&stem) {
                classes.insert(stem, entry);
            }
        }
    }

    let mut listing = Listing::default();
    for (stem, entry) in classes {
        listing.add(&stem, Location::Archive(archive.clone(), entry));
    }
    Ok(listing)
}

fn split_version(path: &str) -> Option<(u32, &str)> {
    let (version, rest) = path.strip_prefix("META-INF/versions/")?.split_once('/')?;
    Some((version.parse().ok()?, rest))
}

fn is_multi_release(manifest: &[u8]) -> bool {
    let manifest = String::from_utf8_lossy(manifest);
    let mut main_section = manifest.lines().take_while(|line| !line.is_empty());
    main_section.any(|line| line.trim_end().eq_ignore_ascii_case("Multi-Release: true"))
}
