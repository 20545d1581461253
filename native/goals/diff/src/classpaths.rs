//! Compares the files on two classpaths.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use mockless_index::{Archive, ClassIndex, ZipEntry};
use mockless_model::{ClassName, Origin};
use mockless_project::{EngineError, Settings, files};
use walkdir::WalkDir;

/// The files that are not the same on both classpaths.
#[derive(Default)]
pub(crate) struct Differing {
    /// The project's classes, and those that it had.
    pub classes: BTreeMap<ClassName, Versions>,
    /// The classes of dependencies, which include other modules of the build.
    pub libraries: BTreeSet<ClassName>,
    /// The project's other files, by their resource names.
    pub resources: Vec<String>,
    old_classpath: Vec<PathBuf>,
}

pub(crate) struct Versions {
    pub old: Option<Vec<u8>>,
    pub new: Option<Vec<u8>>,
}

/// The files of one folder or jar, by their paths with slashes.
struct Entry {
    path: PathBuf,
    files: BTreeMap<String, Place>,
}

enum Place {
    File(PathBuf),
    InJar(Arc<Archive>, ZipEntry),
}

impl Differing {
    /// Reads only the entries that one classpath has and the other lacks.
    pub fn find(
        settings: &Settings,
        index: &ClassIndex,
        new: &[PathBuf],
        old: &[PathBuf],
    ) -> Result<Differing, EngineError> {
        let (new_entries, old_entries) = (entries_of(new, old)?, entries_of(old, new)?);
        let mut differing = Differing { old_classpath: old.to_vec(), ..Differing::default() };
        let is_own_class = |name: &String| {
            class_of(name).and_then(|class| index.class(&class)).is_some_and(|class| class.origin == Origin::Project)
        };
        let own_old: Vec<&Entry> = old_entries.iter().filter(|entry| entry.files.keys().any(is_own_class)).collect();
        let own_new: Vec<&Entry> =
            new_entries.iter().filter(|it| settings.project.class_dirs.contains(&it.path)).collect();
        let is_resources = |entry: &&Entry| entry.path.is_dir() && entry.files.keys().all(|it| class_of(it).is_none());
        let own: Vec<&Entry> =
            own_old.iter().chain(&own_new).copied().chain(new_entries.iter().filter(is_resources)).collect();
        let names: BTreeSet<&String> = new_entries.iter().chain(&old_entries).flat_map(|it| it.files.keys()).collect();
        for name in names.into_iter().filter(|name| !is_packaging(name)) {
            let (old, new) = (read(&old_entries, name)?, read(&new_entries, name)?);
            if old == new {
                continue;
            }
            match (class_of(name), own.iter().any(|entry| entry.files.contains_key(name))) {
                (Some(class), true) => _ = differing.classes.insert(class, Versions { old, new }),
                (Some(class), false) => _ = differing.libraries.insert(class),
                (None, true) if old.is_some() => differing.resources.push(name.clone()),
                (None, _) => {}
            }
        }
        for (number, entry) in own_old.iter().enumerate().filter(|(_, entry)| entry.path.is_file()) {
            let folder = entry.unpack(&settings.work_dir.join("unpacked").join(number.to_string()))?;
            differing.old_classpath.iter_mut().filter(|it| **it == entry.path).for_each(|it| it.clone_from(&folder));
        }
        Ok(differing)
    }

    /// The settings for the old version's JVMs. They also get what has been added to `own_entries`, such as the fakes.
    pub fn old_settings(&self, settings: &Settings, own_entries: &[PathBuf]) -> Settings {
        let added = settings.project.test_runtime_classpath.iter().filter(|entry| !own_entries.contains(entry));
        let mut old = settings.clone();
        old.project.test_runtime_classpath = self.old_classpath.iter().chain(added).cloned().collect();
        old
    }
}

fn entries_of(classpath: &[PathBuf], other: &[PathBuf]) -> Result<Vec<Entry>, EngineError> {
    let own = classpath.iter().filter(|path| !other.contains(path));
    let holds_classes =
        |path: &&PathBuf| path.is_dir() || path.extension().is_some_and(|it| it == "jar" || it == "zip");
    own.filter(holds_classes).map(|path| Entry::open(path).map_err(EngineError::io("read", path))).collect()
}

/// Reads the copy that a class loader would find.
fn read(entries: &[Entry], name: &str) -> Result<Option<Vec<u8>>, EngineError> {
    let found = entries.iter().find_map(|entry| Some((entry, entry.files.get(name)?)));
    match found.map(|(entry, place)| (entry, place.read())) {
        Some((_, Ok(bytes))) => Ok(Some(bytes)),
        // A jar's reader refuses a huge file, which is no reason to give up on the classes.
        Some((entry, Err(error))) if class_of(name).is_some() => Err(EngineError::io("read", &entry.path)(error)),
        _ => Ok(None),
    }
}

fn class_of(name: &str) -> Option<ClassName> {
    name.strip_suffix(".class").map(ClassName::new)
}

/// Whether the file only describes a jar or a module. A file of services is not such, since it chooses code.
fn is_packaging(name: &str) -> bool {
    (name.starts_with("META-INF/") && !name.starts_with("META-INF/services/")) || name.ends_with("-info.class")
}

impl Entry {
    fn open(path: &Path) -> io::Result<Entry> {
        let mut files = BTreeMap::new();
        if path.is_dir() {
            for file in WalkDir::new(path).follow_links(true) {
                let file = file?;
                if let (true, Ok(name)) = (file.file_type().is_file(), file.path().strip_prefix(path)) {
                    files.insert(name.to_string_lossy().replace('\\', "/"), Place::File(file.path().to_owned()));
                }
            }
        } else {
            let mut listed = Vec::new();
            let archive = Archive::open(path, |name, entry| listed.push((name.to_owned(), entry)))?;
            listed.retain(|(name, _)| !name.ends_with('/'));
            files.extend(listed.into_iter().map(|(name, entry)| (name, Place::InJar(archive.clone(), entry))));
        }
        Ok(Entry { path: path.to_owned(), files })
    }

    /// A worker takes the classes in folders for the project's, and may share those in jars among its loaders.
    fn unpack(&self, folder: &Path) -> Result<PathBuf, EngineError> {
        files::clear(folder)?;
        let stays_inside =
            |name: &str| Path::new(name).components().all(|it| matches!(it, std::path::Component::Normal(_)));
        for (name, place) in self.files.iter().filter(|(name, _)| stays_inside(name)) {
            let file = folder.join(name);
            let written =
                fs::create_dir_all(file.parent().unwrap_or(folder)).and_then(|()| fs::write(&file, place.read()?));
            written.map_err(EngineError::io("unpack", &file))?;
        }
        Ok(folder.to_owned())
    }
}

impl Place {
    fn read(&self) -> io::Result<Vec<u8>> {
        match self {
            Place::File(path) => fs::read(path),
            Place::InJar(archive, entry) => archive.read(*entry),
        }
    }
}
