//! The one way in which the engine replaces a file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// A longer chain of symbolic links counts as a loop, as it does on Linux.
const MOST_LINKS: usize = 40;

/// Replaces a file so that a reader, or a run that is killed, sees the old content or the new and never a part.
/// It creates missing folders, writes through a symbolic link, and keeps the file's mode. A file with a second hard
/// link is written in place, because a rename would cut that link.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = end_of_links(path)?;
    let old = fs::metadata(&path).ok().filter(fs::Metadata::is_file);
    if old.as_ref().is_some_and(has_other_names) {
        return fs::write(&path, bytes);
    }
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    // `NamedTempFile::new_in` would make a file that only its owner can read, which is unfit for a source tree.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    file.persist(&path).map(drop).map_err(|failed| failed.error)
}

/// Follows symbolic links to their end. Unlike `canonicalize`, it works when the file there does not exist yet.
fn end_of_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

#[cfg(unix)]
fn has_other_names(file: &fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(file) > 1
}

#[cfg(not(unix))]
fn has_other_names(_: &fs::Metadata) -> bool {
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_is_replaced_with_the_usual_permissions_and_nothing_is_left_beside_it() {
        let folder = tempfile::tempdir().unwrap();
        let (path, plain) = (folder.path().join("new/file"), folder.path().join("plain"));
        fs::write(&plain, "").unwrap();

        write_atomically(&path, b"old").unwrap();
        write_atomically(&path, b"new").unwrap();

        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(fs::metadata(&path).unwrap().permissions(), fs::metadata(&plain).unwrap().permissions());
        assert_eq!(fs::read_dir(folder.path().join("new")).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn links_and_modes_are_kept() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        fs::write(at("file"), "old").unwrap();
        fs::set_permissions(at("file"), fs::Permissions::from_mode(0o750)).unwrap();
        symlink("file", at("link")).unwrap();
        symlink("loop", at("loop")).unwrap();

        write_atomically(&at("link"), b"through").unwrap();

        assert!(at("link").is_symlink());
        assert_eq!(fs::read(at("file")).unwrap(), b"through");
        assert_eq!(fs::metadata(at("file")).unwrap().permissions().mode() & 0o777, 0o750);

        fs::hard_link(at("file"), at("twin")).unwrap();
        write_atomically(&at("file"), b"both").unwrap();

        assert_eq!(fs::read(at("twin")).unwrap(), b"both");
        assert!(write_atomically(&at("loop"), b"").unwrap_err().to_string().contains("loop"));
    }
}
