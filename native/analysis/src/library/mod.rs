//! Finds the source of a class, and analyses each file once.

mod cache;
mod jar;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Once, PoisonError};

use mockless_index::ClassIndex;
use mockless_java::syntax::{MAX_BYTES, Node, Refusal, Tree};
use mockless_java::{Encoding, Record};
use mockless_model::{ClassName, Member, Origin};
use once_cell::sync::OnceCell;
use walkdir::WalkDir;

use crate::Sources;
use crate::graph::Unit;
pub use jar::SourceJar;

pub(crate) struct Library {
    pub index: Arc<ClassIndex>,
    pub sources: Sources,
    /// The project's files by their names alone, since a file's folder need not match its package.
    project: Arc<OnceCell<BTreeMap<String, Vec<SourceFile>>>>,
    /// The files of the dependencies, by their paths in the sources jars.
    dependencies: Arc<OnceCell<BTreeMap<String, SourceFile>>>,
    /// A test in memory with the classes that it declares. If it is set, the tests on disk are not read.
    only_test: Option<(SourceFile, Vec<ClassName>)>,
    notes: Mutex<BTreeSet<String>>,
    cache_problem: Once,
    parsed: AtomicUsize,
}

struct SourceFile {
    location: Location,
    origin: Origin,
    unit: OnceCell<Option<Box<Unit>>>,
}

enum Location {
    File(PathBuf),
    Jar(Arc<SourceJar>, String),
    Memory(String),
}

/// A syntax node, together with the analysed file that it is in.
#[derive(Clone, Copy)]
pub(crate) struct FileNode<'k> {
    pub unit: &'k Unit,
    pub node: Node<'k>,
}

impl<'k> FileNode<'k> {
    /// Pairs another node of the same file with that file.
    pub fn at(self, node: Node<'k>) -> FileNode<'k> {
        FileNode { unit: self.unit, node }
    }
}

impl Library {
    pub fn new(index: Arc<ClassIndex>, sources: Sources) -> Library {
        let (project, dependencies, notes, parsed) = Default::default();
        Library { index, sources, project, dependencies, only_test: None, notes, cache_problem: Once::new(), parsed }
    }

    pub fn with_only_test(&self, source: String, class_files: Vec<(ClassName, Vec<u8>)>) -> Library {
        let classes = class_files.iter().map(|(class, _)| class.clone()).collect();
        for (class, bytes) in class_files {
            self.index.add_test_class(class, bytes);
        }
        let source = SourceFile { location: Location::Memory(source), origin: Origin::Test, unit: OnceCell::new() };
        Library {
            project: self.project.clone(),
            dependencies: self.dependencies.clone(),
            only_test: Some((source, classes)),
            ..Library::new(self.index.clone(), self.sources.clone())
        }
    }

    pub fn notes(&self) -> Vec<String> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }

    pub fn files_parsed(&self) -> usize {
        self.parsed.load(Ordering::Relaxed)
    }

    pub fn class(&self, class: &ClassName) -> Option<FileNode<'_>> {
        let unit = self.unit(class)?;
        Some(FileNode { unit, node: unit.class(class)? })
    }

    /// A method's declaration or a field's declarator, unless it has a syntax error.
    pub fn member(&self, member: &Member) -> Option<FileNode<'_>> {
        let unit = self.unit(&member.owner)?;
        Some(FileNode { unit, node: unit.member(member).filter(|node| !node.is_broken())? })
    }

    /// The analysed file that a class was compiled from. The class may be anonymous.
    pub fn unit(&self, class: &ClassName) -> Option<&Unit> {
        let (origin, name, path) = self.file_of(class)?;
        if let (Origin::Test, Some((source, classes))) = (origin, &self.only_test) {
            return if classes.contains(class) { self.load(source) } else { None };
        }
        if origin == Origin::Dependency {
            return self.load(self.dependencies.get_or_init(|| self.list_jars()).get(&path)?);
        }
        let files = self.project.get_or_init(|| self.list_roots()).get(&name)?;
        let files = || files.iter().filter(|source| source.origin == origin);
        match files().find(|source| source.is_at(&path)).and_then(|source| self.load(source)) {
            Some(unit) if unit.is_in_package(class.package()) => Some(unit),
            _ => files().filter_map(|source| self.load(source)).find(|unit| unit.is_in_package(class.package())),
        }
    }

    /// The path of a class's source as messages show it. The file is not read.
    pub fn path(&self, class: &ClassName) -> String {
        if let Some((source, _)) = self.only_test.as_ref().filter(|(_, classes)| classes.contains(class)) {
            return self.display(&source.location);
        }
        let Some((_, name, path)) = self.file_of(class) else { return class.binary() };
        let files = self.project.get_or_init(|| self.list_roots()).get(&name);
        let source = files.and_then(|files| files.iter().find(|source| source.is_at(&path)));
        source.map_or(path, |source| self.display(&source.location))
    }

    /// The distinct files of some classes, in their order, each analysed only when the iterator reaches it.
    pub fn units(&self, classes: impl IntoIterator<Item = ClassName>) -> impl Iterator<Item = &Unit> {
        let mut seen = BTreeSet::new();
        classes.into_iter().filter_map(|class| self.unit(&class)).filter(move |&unit| seen.insert(&unit.path))
    }

    /// The classes that mention `class`: its own tests, other tests, then production code, the nearest first.
    pub fn users(&self, class: &ClassName) -> Vec<ClassName> {
        let mut users = self.index.users(class);
        if let Some((_, classes)) = &self.only_test {
            let mentions = |test: &&ClassName| {
                let traces = self.index.traces(std::slice::from_ref(test));
                traces.iter().flatten().any(|(_, mentioned)| mentioned.contains(class))
            };
            users.splice(0..0, classes.iter().filter(mentions).cloned());
        }
        users.sort_by_cached_key(|user| {
            let is_test = self.index.class(user).is_some_and(|info| info.origin == Origin::Test);
            (!is_test, !user.local().contains(class.local()), user.package() != class.package())
        });
        users
    }

    /// A class's origin, the name of its source file, and that file's path below a source root. `None` for the JDK.
    fn file_of(&self, class: &ClassName) -> Option<(Origin, String, String)> {
        let info = self.index.class(class).filter(|info| info.origin != Origin::Jdk)?;
        let name = match &info.source_file {
            Some(name) => name.to_string(),
            None => format!("{}.java", class.local().split('$').next()?),
        };
        let path = if class.package().is_empty() { name.clone() } else { format!("{}/{name}", class.package()) };
        Some((info.origin, name, path))
    }

    fn list_roots(&self) -> BTreeMap<String, Vec<SourceFile>> {
        let mut files: BTreeMap<String, Vec<SourceFile>> = BTreeMap::new();
        for (roots, origin) in [(&self.sources.main_roots, Origin::Project), (&self.sources.test_roots, Origin::Test)] {
            let is_read =
                |entry: &walkdir::DirEntry| entry.depth() == 0 || !self.sources.ignored.contains(entry.path());
            let walks = roots.iter().map(|root| WalkDir::new(root).follow_links(true).sort_by_file_name());
            let entries = walks.flat_map(|walk| walk.into_iter().filter_entry(is_read));
            for file in entries.flatten().filter(|entry| entry.file_type().is_file()) {
                let name = file.file_name().to_string_lossy().into_owned();
                if name.ends_with(".java") {
                    let source =
                        SourceFile { location: Location::File(file.into_path()), origin, unit: OnceCell::new() };
                    files.entry(name).or_default().push(source);
                }
            }
        }
        files
    }

    fn list_jars(&self) -> BTreeMap<String, SourceFile> {
        let mut files = BTreeMap::new();
        for path in &self.sources.jars {
            match SourceJar::open(path).map(Arc::new) {
                Ok(jar) => jar.files().for_each(|file| {
                    let location = Location::Jar(jar.clone(), file.to_owned());
                    let source = SourceFile { location, origin: Origin::Dependency, unit: OnceCell::new() };
                    files.entry(file.to_owned()).or_insert(source);
                }),
                Err(error) => self.note(format!(
                    "Did not read the sources in {}: {error}. Delete the file so that the build downloads it again.",
                    path.display()
                )),
            }
        }
        files
    }

    fn load<'k>(&self, source: &'k SourceFile) -> Option<&'k Unit> {
        let analyse = || {
            let path = self.display(&source.location);
            let refuse = |reason| {
                self.note(format!(
                    "Did not analyse {path}: {reason}. Its classes still get tests, without help from this source."
                ));
            };
            let tree = self.tree(&source.location, &path).map_err(refuse).ok()?;
            if let Some(line) = tree.first_error() {
                self.note(format!(
                    "Could not parse all of {path}:{line}. The declarations concerned are left out of source analysis."
                ));
            }
            let mut unit = Unit::new(path, source.origin, tree, &self.index);
            if let Location::File(file) = &source.location {
                let record = read_record(file, unit.tree.text()).unwrap_or_default();
                unit.hand_written = mockless_java::authorship::hand_written(unit.tree.text(), &record);
            }
            Some(Box::new(unit))
        };
        source.unit.get_or_init(analyse).as_deref()
    }

    fn tree(&self, location: &Location, path: &str) -> io::Result<Tree> {
        let text = match location {
            Location::File(file) => {
                let bytes = read_limited(File::open(file)?)?;
                let name = if self.sources.encoding.is_empty() { "UTF-8" } else { &self.sources.encoding };
                Encoding::named(name).and_then(|encoding| encoding.decode(&bytes)).map_err(io::Error::other)?
            }
            Location::Jar(jar, file) => jar.read(file)?,
            Location::Memory(source) => return Tree::parse(source.clone()).map_err(io::Error::other),
        };
        let entry = self.sources.cache_dir.as_ref().map(|folder| cache::CacheEntry::new(folder, path, &text));
        if let Some(shape) = entry.as_ref().and_then(|entry| entry.load(|warning| self.note_cache_problem(warning))) {
            return Ok(Tree::assemble(text, shape));
        }
        self.parsed.fetch_add(1, Ordering::Relaxed);
        let tree = Tree::parse(text).map_err(io::Error::other)?;
        if let Some(Err(problem)) = entry.map(|entry| entry.save(tree.shape())) {
            self.note_cache_problem(problem);
        }
        Ok(tree)
    }

    /// Notes only the first problem, because a full disk or another version's cache gives one for every source.
    fn note_cache_problem(&self, problem: String) {
        self.cache_problem.call_once(|| self.note(problem));
    }

    fn display(&self, location: &Location) -> String {
        match location {
            Location::File(file) => {
                file.strip_prefix(&self.sources.base_dir).unwrap_or(file).to_string_lossy().replace('\\', "/")
            }
            Location::Jar(jar, file) => format!("{}!/{file}", jar.name),
            Location::Memory(_) => "the new tests".to_owned(),
        }
    }

    fn note(&self, note: String) {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner).insert(note);
    }
}

impl SourceFile {
    fn is_at(&self, path: &str) -> bool {
        matches!(&self.location, Location::File(file) if file.ends_with(Path::new(path)))
    }
}

fn read_limited(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_BYTES { Err(io::Error::other(Refusal::TooLarge)) } else { Ok(bytes) }
}

/// Reads the record of generated tests that lies beside a Java file. An `Err` says why the Java file must not be
/// changed. A caller that only reads should then treat all of it as hand-written.
pub fn read_record(java_file: &std::path::Path, source: &str) -> Result<Record, String> {
    let bytes = std::fs::read(Record::path_beside(java_file)).ok();
    Record::read(bytes.as_deref().map(String::from_utf8_lossy).as_deref(), source)
}
