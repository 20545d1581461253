//! The files in which one run leaves its work to another: a line that names the format, then gzipped MessagePack.
//! JSON could not hold a NaN, and gzip's checksum shows any damage.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use mockless_model::ClassName;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_128;

use crate::{EngineError, Settings};

pub trait Stored: Serialize + DeserializeOwned {
    const KIND: &str;
    /// Raise it when a stored type changes so that the files of the last release no longer read.
    const VERSION: u32;
}

pub enum Found<T> {
    Whole(T),
    /// Or in an older format.
    Absent,
    Damaged,
}

/// The place of one class's file of a kind. A hash names it, as some file systems tell neither `Url` from `URL` nor
/// hold every name.
pub fn path_of<T: Stored>(settings: &Settings, class: &ClassName) -> PathBuf {
    let name = format!("{:032x}.{}", xxh3_128(class.as_str().as_bytes()), T::KIND);
    classes_dir(settings).join(name)
}

pub fn classes_dir(settings: &Settings) -> PathBuf {
    settings.state_dir.join("classes").join(&settings.module_id)
}

/// A damaged file is set aside, and `tell` hears of that.
pub fn load<T: Stored>(path: &Path, tell: impl FnOnce(String)) -> Result<Option<T>, EngineError> {
    Ok(match read(path)? {
        Found::Whole(value) => Some(value),
        Found::Absent => None,
        Found::Damaged => {
            tell(mockless_disk::set_aside(path));
            None
        }
    })
}

/// A file from a newer version is an error, so that nothing goes on to replace it.
pub fn read<T: Stored>(path: &Path) -> Result<Found<T>, EngineError> {
    let bytes = match fs::read(path) {
        Ok(bytes) => bytes,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Found::Absent),
        Err(error) => return Err(EngineError::io("read", path)(error)),
    };
    let (head, body) = bytes.split_at(bytes.iter().position(|byte| *byte == b'\n').map_or(0, |end| end + 1));
    let head = String::from_utf8_lossy(head);
    match head.strip_prefix(&format!("mocklesstester {} ", T::KIND)).and_then(|rest| rest.trim().parse::<u32>().ok()) {
        Some(version) if version > T::VERSION => Err(EngineError::Input(format!(
            "{} is from a newer MocklessTester (format {version}, and this one reads {}). It was left as it is. \
             Upgrade, or pass {{option:stateDir=FOLDER}} to keep this version's state apart.",
            path.display(),
            T::VERSION
        ))),
        Some(version) if version < T::VERSION => Ok(Found::Absent),
        Some(_) => Ok(unpack(body).map_or(Found::Damaged, Found::Whole)),
        None => Ok(Found::Damaged),
    }
}

fn unpack<T: Stored>(body: &[u8]) -> Option<T> {
    let mut packed = Vec::new();
    GzDecoder::new(body).read_to_end(&mut packed).ok()?;
    rmp_serde::from_slice(&packed).ok()
}

pub fn write<T: Stored>(path: &Path, value: &T) -> io::Result<()> {
    let head = format!("mocklesstester {} {}\n", T::KIND, T::VERSION);
    let mut file = GzEncoder::new(head.into_bytes(), Compression::fast());
    file.write_all(&rmp_serde::to_vec_named(value).map_err(io::Error::other)?)?;
    mockless_disk::write_atomically(path, &file.finish()?)
}

/// Gives a warning if that fails, since the present run loses nothing by it.
pub fn keep<T: Stored>(path: &Path, value: &T) -> Option<String> {
    write(path, value).err().map(|error| {
        format!(
            "Could not write {} ({error}), so the next run repeats this work. Check the free disk space and \
             {{option:stateDir}}.",
            path.display()
        )
    })
}

#[cfg(test)]
mod tests {
    use mockless_model::Literal;

    use super::*;

    impl Stored for Vec<Literal> {
        const KIND: &str = "values";
        const VERSION: u32 = 2;
    }

    fn values() -> Vec<Literal> {
        vec![Literal::Double(f64::NAN), Literal::Float(-0.0), Literal::String(vec![0xd800].into())]
    }

    #[test]
    fn values_that_json_lacks_come_back_as_they_were() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        write(&path, &values()).unwrap();

        assert_eq!(load(&path, |why| panic!("{why}")).unwrap(), Some(values()));
    }

    #[test]
    fn a_file_that_is_cut_anywhere_or_has_a_changed_byte_is_set_aside() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        write(&path, &values()).unwrap();
        let whole = fs::read(&path).unwrap();
        let mut changed = whole.clone();
        changed[whole.len() - 12] ^= 1;

        for bytes in (0..whole.len()).map(|length| &whole[..length]).chain([&changed[..]]) {
            fs::write(&path, bytes).unwrap();
            let mut told = String::new();

            assert_eq!(load::<Vec<Literal>>(&path, |why| told = why).unwrap(), None);
            assert!(told.contains("was damaged") && !path.exists(), "{told}");
            assert_eq!(fs::read(folder.path().join("file.damaged")).unwrap(), bytes);
        }
    }

    #[test]
    fn a_newer_format_is_refused_and_an_older_one_is_absent() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        let load = |text| fs::write(&path, text).map(|()| load::<Vec<Literal>>(&path, |why| panic!("{why}"))).unwrap();

        assert!(load("mocklesstester values 3\n?").unwrap_err().to_string().contains("newer MocklessTester"));
        assert!(path.exists());
        assert_eq!(load("mocklesstester values 1\n?").unwrap(), None);
    }
}
