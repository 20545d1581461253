//! Decides which copy of each class a test sees.

use std::io;
use std::path::PathBuf;

use mockless_model::{ClassName, Origin};
use mockless_threads::map_on_cores;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::IndexError;
use crate::classfile::{ClassFile, Module};
use crate::modules::{Declared, Exports};
use crate::store::{self, Jdk, Listing, Location, Versions};

/// Where the classes of one module of a build come from.
#[derive(Clone, Debug)]
pub struct Classpath {
    pub class_dirs: Vec<PathBuf>,
    pub test_class_dirs: Vec<PathBuf>,
    /// The whole classpath, in order. A folder of the two lists above that is missing here is searched before these.
    pub entries: Vec<PathBuf>,
    pub java_home: PathBuf,
    /// The Java release that the tests are compiled for, as in `javac --release`.
    pub release: u32,
}

/// A place that holds class files: the JDK, a folder or a jar.
pub(crate) struct Container {
    pub(crate) path: PathBuf,
    pub(crate) origin: Origin,
}

pub(crate) struct ClassLocation {
    pub(crate) name: ClassName,
    pub(crate) container: usize,
    pub(crate) location: Location,
}

pub(crate) struct Inventory {
    pub(crate) jdk_version: u32,
    pub(crate) containers: Vec<Container>,
    pub(crate) classes: Vec<ClassLocation>,
    pub(crate) exports: Exports,
    pub(crate) notes: Vec<String>,
}

/// The JDK is the first container, since a class loader asks its parent first.
const JDK: usize = 0;

impl Classpath {
    pub(crate) fn inventory(&self) -> Result<Inventory, IndexError> {
        let jdk = Jdk::open(&self.java_home, self.release)?;
        let versions = Versions { runtime: jdk.version, release: self.release };
        let mut containers = self.containers();
        let mut listings = map_on_cores(&containers, |container| store::list(&container.path, versions));
        containers.insert(JDK, Container { path: self.java_home.clone(), origin: Origin::Jdk });
        listings.insert(JDK, Ok(jdk.listing));

        let mut notes = Vec::from_iter(jdk.note);
        let mut modules = Vec::new();
        let mut classes = FxHashMap::default();
        for (container, listing) in listings.into_iter().enumerate() {
            let Listing { classes: listed, descriptors } = listing.unwrap_or_else(|error| {
                notes.extend(containers[container].note_on(&error));
                Listing::default()
            });
            modules.extend(descriptors.iter().filter_map(read_module).map(|module| Declared { container, module }));
            for (name, location) in listed {
                classes.entry(name.clone()).or_insert(ClassLocation { name, container, location });
            }
        }

        let project = modules.iter().find(|declared| containers[declared.container].origin == Origin::Project);
        let exports = Exports::resolve(&modules, JDK, project.map(|declared| &declared.module));
        let mut classes: Vec<ClassLocation> = classes.into_values().collect();
        classes.sort_unstable_by(|a, b| {
            (containers[a.container].origin, &a.name).cmp(&(containers[b.container].origin, &b.name))
        });
        Ok(Inventory { jdk_version: jdk.version, containers, classes, exports, notes })
    }

    /// Returns a note for each jar in `others` that cannot be read, unless it is also among `entries`.
    pub fn notes_on(&self, others: &[PathBuf]) -> Vec<String> {
        let versions = Versions { runtime: self.release, release: self.release };
        let unread = others.iter().filter(|path| !path.is_dir() && !self.entries.contains(path));
        let containers = unread.map(|path| Container { path: path.clone(), origin: self.origin_of(path) });
        containers.filter_map(|it| it.note_on(&store::list(&it.path, versions).err()?)).collect()
    }

    fn containers(&self) -> Vec<Container> {
        let unlisted = self.test_class_dirs.iter().chain(&self.class_dirs).filter(|dir| !self.entries.contains(dir));
        let mut seen = FxHashSet::default();
        let paths = unlisted.chain(&self.entries).filter(|path| seen.insert(*path));
        paths.map(|path| Container { path: path.clone(), origin: self.origin_of(path) }).collect()
    }

    fn origin_of(&self, path: &PathBuf) -> Origin {
        if self.class_dirs.contains(path) {
            Origin::Project
        } else if self.test_class_dirs.contains(path) {
            Origin::Test
        } else {
            Origin::Dependency
        }
    }
}

impl Container {
    fn note_on(&self, error: &io::Error) -> Option<String> {
        let path = self.path.display();
        match (error.kind(), self.origin) {
            // Say nothing about a missing folder of test classes, since a module without tests has none.
            (io::ErrorKind::NotFound, Origin::Test) => None,
            (io::ErrorKind::NotFound, _) => Some(format!("Skipped the classpath entry {path}: it does not exist.")),
            _ => Some(format!(
                "Skipped the classpath entry {path}: {error}. If it should hold classes, fetch or build it again."
            )),
        }
    }
}

fn read_module(descriptor: &Location) -> Option<Module> {
    ClassFile::parse(&descriptor.read().ok()?).ok()?.module().ok()
}
