//! Hashes that name stored files, and that tell whether a stored result still holds.

use std::fs;
use std::path::Path;

use serde::Serialize;
use walkdir::WalkDir;
use xxhash_rust::xxh3::xxh3_64;

/// Hashes a value by its JSON, which unlike `Hash` and `Debug` is the same on every platform and with every compiler.
pub fn hash(value: impl Serialize) -> u64 {
    hash_without(value, &[])
}

/// Hashes a value with the paths of these folders cut out of its texts, so that the hash holds in any checkout.
pub fn hash_without(value: impl Serialize, folders: &[&Path]) -> u64 {
    let mut json = serde_json::to_string(&value).expect("what is hashed has only texts and numbers as keys");
    for folder in folders {
        json = json.replace(serde_json::json!(folder).to_string().trim_matches('"'), "");
    }
    xxh3_64(json.as_bytes())
}

/// Hashes the path and content of a file, or of each file in a folder.
pub fn hash_files(root: &Path) -> impl Iterator<Item = u64> {
    let files = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().flatten();
    files.filter(|file| file.file_type().is_file()).map(move |file| {
        // An unreadable file is no error here. It gets a hash that no readable file has.
        let content = fs::read(file.path()).ok().map(|bytes| xxh3_64(&bytes));
        hash((file.path().strip_prefix(root).ok().map(Path::to_string_lossy), content))
    })
}
