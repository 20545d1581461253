//! The files in which one run leaves its work to another. It knows nothing of what they hold.
//!
//! Each is a line `mocklesstester KIND VERSION` and then gzipped JSON, whose checksum shows any damage. Java's `Store`
//! has the same format and the same rules, and both are tested against the samples in `wire/store`.
//!
//! | The file is | Then |
//! |---|---|
//! | damaged | it is set aside with a warning, and its work is done again |
//! | from an older version | a cache is replaced, and anything else is set aside with a warning |
//! | from a newer version, or unreadable | it is neither used nor replaced, and a warning says so |

mod atomic;
mod hash;
mod shared_list;

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use atomic::write_atomically;
pub use hash::{hash, hash_files, hash_without};
pub use shared_list::{ListEntry, SharedList, forget_oldest};

/// A type that has files of its own.
pub trait Stored {
    /// The word that names the type in a file's first line.
    const KIND: &str;
    /// The version of the format. Raise it when the type, or how its content is decided, has changed since a release.
    const VERSION: u32;
    /// Whether a later run can make the content again for free. It is false for a model's replies, for example.
    const IS_CACHE: bool = true;
}

/// Each message completes a sentence that starts with the file's path.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("is damaged")]
    Damaged,
    #[error("is from an older MocklessTester")]
    Older,
    #[error("is from a newer MocklessTester")]
    Newer,
    #[error("could not be read ({0})")]
    Io(#[from] io::Error),
}

/// Reads a file by the rules in this crate's doc comment. Returns `None` if there is no file that can be used.
pub fn load<T: Stored + DeserializeOwned>(path: &Path, warn: impl FnOnce(String)) -> Option<T> {
    match open(path).and_then(|file| file.map(decode).transpose()) {
        Ok(value) => return value,
        Err(ReadError::Older) if T::IS_CACHE => {}
        Err(problem @ (ReadError::Damaged | ReadError::Older)) => warn(set_aside(path, &problem)),
        Err(problem) => warn(left_alone(path, &problem)),
    }
    None
}

/// Writes a file, unless the one that is there must be left alone. The error is a message for the user.
pub fn save<T: Stored + Serialize>(path: &Path, value: &T) -> Result<(), String> {
    check_replaceable::<T>(path)?;
    encode(value).and_then(|bytes| write_atomically(path, &bytes)).map_err(|error| {
        format!(
            "Could not write {} ({error}), so the next run repeats this work. Check the free disk space and \
             {{option:stateDir}}.",
            path.display()
        )
    })
}

/// Fails with a message for the user if the file is from a newer version or cannot be read.
pub fn check_replaceable<T: Stored>(path: &Path) -> Result<(), String> {
    match open(path).and_then(|file| file.map(|mut file| check_first_line::<T>(&mut file)).transpose()) {
        Err(problem @ (ReadError::Newer | ReadError::Io(_))) => Err(left_alone(path, &problem)),
        _ => Ok(()),
    }
}

/// Decodes a stored file without renaming a bad one, as suits a file that another machine has sent.
pub fn decode<T: Stored + DeserializeOwned>(mut file: impl BufRead) -> Result<T, ReadError> {
    check_first_line::<T>(&mut file)?;
    let mut json = Vec::new();
    GzDecoder::new(file).read_to_end(&mut json).map_err(|_| ReadError::Damaged)?;
    serde_json::from_slice(&json).map_err(|_| ReadError::Damaged)
}

pub fn encode<T: Stored + Serialize>(value: &T) -> io::Result<Vec<u8>> {
    let first_line = format!("mocklesstester {} {}\n", T::KIND, T::VERSION);
    let mut file = GzEncoder::new(first_line.into_bytes(), Compression::fast());
    file.write_all(&serde_json::to_vec(value)?)?;
    file.finish()
}

fn open(path: &Path) -> Result<Option<BufReader<File>>, ReadError> {
    match File::open(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        file => Ok(Some(BufReader::new(file?))),
    }
}

fn check_first_line<T: Stored>(file: &mut impl BufRead) -> Result<(), ReadError> {
    let mut line = Vec::new();
    file.read_until(b'\n', &mut line)?;
    let line = String::from_utf8_lossy(&line);
    let version = line.strip_prefix(&format!("mocklesstester {} ", T::KIND)).and_then(|rest| rest.strip_suffix('\n'));
    match version.and_then(|version| version.parse::<u32>().ok()) {
        Some(version) if version > T::VERSION => Err(ReadError::Newer),
        Some(version) if version < T::VERSION => Err(ReadError::Older),
        Some(_) => Ok(()),
        None => Err(ReadError::Damaged),
    }
}

/// Renames the file to a name that is still free, so that a file that was set aside earlier is not lost.
fn set_aside(path: &Path, problem: &ReadError) -> String {
    let suffix = if matches!(problem, ReadError::Older) { "old" } else { "damaged" };
    let shown = path.display();
    let mut aside = format!("{shown}.{suffix}");
    while Path::new(&aside).exists() {
        aside.push('~');
    }
    match fs::rename(path, &aside) {
        Ok(()) => format!("{shown} {problem}, so it starts afresh. The old file is now {aside}."),
        Err(error) => format!("{shown} {problem}, and could not be set aside: {error}. Move or delete it."),
    }
}

fn left_alone(path: &Path, problem: &ReadError) -> String {
    let advice = if matches!(problem, ReadError::Newer) { "Upgrade" } else { "Check its permissions" };
    format!(
        "{} {problem}, and was left as it is. {advice}, or pass {{option:stateDir=FOLDER}} to keep this run's state \
         apart.",
        path.display()
    )
}
