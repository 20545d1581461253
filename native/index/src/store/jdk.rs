//! The classes of the JDK, as `javac --release` shows them.

use std::io;
use std::path::Path;

use mockless_model::ClassName;
use rustc_hash::FxHashSet;

use super::archive::Archive;
use super::{Listing, Location, image};
use crate::IndexError;
use crate::classfile::ClassFile;

pub(crate) struct Jdk {
    /// The feature version: 17 for JDK 17.0.15.
    pub(crate) version: u32,
    pub(crate) listing: Listing,
    /// A note for the user if the API of the wanted release could not be read.
    pub(crate) note: Option<String>,
}

impl Jdk {
    pub(crate) fn open(home: &Path, release: u32) -> Result<Jdk, IndexError> {
        let path = home.join("lib").join("modules");
        let unreadable = |source| IndexError::UnreadableJdk { path: path.clone(), source };
        if !path.is_file() {
            return Err(IndexError::NoJdk { home: home.to_owned() });
        }
        let mut listing = image::list(&path).map_err(unreadable)?;
        let version = version(&listing).map_err(unreadable)?;

        let mut note = None;
        if release < version {
            let symbols = home.join("lib").join("ct.sym");
            match at_release(&symbols, release, &listing) {
                Ok(classes) => listing.classes = classes,
                Err(error) => {
                    note = Some(format!(
                        "Could not read the API of Java {release} from {}: {error}. Using that of JDK {version}, so \
                         tests that need it will be dropped. Install a full JDK to avoid this.",
                        symbols.display()
                    ));
                }
            }
        }
        Ok(Jdk { version, listing, note })
    }
}

/// The JDK's version, read from `Object.class`, since not every distribution ships the `release` file.
fn version(image: &Listing) -> io::Result<u32> {
    let object = image.classes.iter().find(|(name, _)| name.is("java/lang/Object"));
    let bytes = object.ok_or_else(|| io::Error::other("it holds no java.lang.Object"))?.1.read()?;
    Ok(ClassFile::parse(&bytes).map_err(io::Error::other)?.java_version())
}

/// The classes of an older release, less those that this JDK has removed. JAXB, say, would compile but not run.
fn at_release(symbols: &Path, release: u32, image: &Listing) -> io::Result<Vec<(ClassName, Location)>> {
    let mut entries = Vec::new();
    let archive = Archive::open(symbols, |path, entry| {
        entries.extend(class_at(path, release).map(|stem| (ClassName::new(stem), entry)));
    })?;
    let running: FxHashSet<&ClassName> = image.classes.iter().map(|(name, _)| name).collect();
    entries.retain(|(name, _)| running.contains(name));
    if entries.is_empty() {
        return Err(io::Error::other("it does not hold that release"));
    }
    Ok(entries.into_iter().map(|(name, entry)| (name, Location::Archive(archive.clone(), entry))).collect())
}

/// The class at a path in `ct.sym`, if it belongs to the release. The path starts with its releases as digits of base
/// 36, and since JDK 12 the module comes next.
fn class_at(path: &str, release: u32) -> Option<&str> {
    let (releases, rest) = path.strip_suffix(".sig")?.split_once('/')?;
    if releases.contains('-') || !releases.contains(char::from_digit(release, 36)?.to_ascii_uppercase()) {
        return None;
    }
    Some(rest.split_once('/').filter(|(module, _)| module.contains('.')).map_or(rest, |(_, class)| class))
}

#[cfg(test)]
mod tests {
    use super::class_at;

    #[test]
    fn reads_both_layouts_of_the_symbol_file() {
        assert_eq!(class_at("89A/java/util/List.sig", 8), Some("java/util/List"));
        assert_eq!(class_at("9AB/java.base/java/util/List.sig", 11), Some("java/util/List"));
        assert_eq!(class_at("9AB/java.base/java/util/List.sig", 8), None);
        assert_eq!(class_at("9-modules/java.base/module-info.sig", 9), None);
    }
}
