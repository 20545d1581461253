use std::path::{MAIN_SEPARATOR, Path};

use walkdir::WalkDir;

use super::{Listing, Location};

/// Lists a folder of classes. Links are followed, as the JVM follows them, and broken or looping ones are skipped.
pub(super) fn list(root: &Path) -> Listing {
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
