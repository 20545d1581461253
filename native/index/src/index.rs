use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use elsa::sync::FrozenMap;
use mockless_model::{ClassCode, ClassInfo, ClassName, Member, Nesting, Origin};
use rustc_hash::FxHashMap;

use crate::IndexError;
use crate::classfile::{ClassFile, Malformed};
use crate::classpath::{ClassLocation, Classpath, Container};
use crate::members::MethodRef;
use crate::modules::Exports;
use crate::store::Location;
use crate::tables::Tables;

/// Bounds the walk to a class's outer classes, which a broken class file could make endless.
pub(crate) const MAX_ENCLOSING: usize = 64;

/// Every class that a test can see. Building it only lists them; a class is read when it is first asked for.
pub struct ClassIndex {
    /// The classes, sorted by origin and then by name. Sorting their positions therefore sorts them in the same way.
    pub(crate) entries: Vec<ClassEntry>,
    positions: FxHashMap<ClassName, usize>,
    /// The classes of [`Self::add_test_class`]. They are not in `entries`, so no list of names or subtypes holds them.
    added: FrozenMap<ClassName, Box<ClassEntry>>,
    /// The JDK, the folders and the jars, and last a stand-in for the classes in `added`.
    containers: Vec<Container>,
    exports: Exports,
    jdk_version: u32,
    notes: Vec<String>,
    pub(crate) tables: Tables,
}

/// One class, and what has been learned about it so far.
pub(crate) struct ClassEntry {
    pub(crate) found: ClassLocation,
    info: OnceLock<Option<Arc<ClassInfo>>>,
    code: OnceLock<Option<Arc<ClassCode>>>,
    problem: OnceLock<Box<str>>,
    pub(crate) supertypes: OnceLock<Box<[ClassName]>>,
    pub(crate) methods: OnceLock<Box<[MethodRef]>>,
}

impl ClassIndex {
    /// Lists the classpath. It fails only if there is no JDK; any other entry that cannot be read becomes a note.
    pub fn build(classpath: &Classpath) -> Result<ClassIndex, IndexError> {
        let mut inventory = classpath.inventory()?;
        inventory.containers.push(Container { path: "memory".into(), origin: Origin::Test });
        Ok(ClassIndex {
            positions: inventory.classes.iter().enumerate().map(|(at, found)| (found.name.clone(), at)).collect(),
            entries: inventory.classes.into_iter().map(ClassEntry::new).collect(),
            added: FrozenMap::new(),
            containers: inventory.containers,
            exports: inventory.exports,
            jdk_version: inventory.jdk_version,
            notes: inventory.notes,
            tables: Tables::default(),
        })
    }

    /// Adds a test class that exists only in memory, under a name that no other class has. Only a question about that
    /// name finds it, so the answers that other threads get stay the same.
    pub fn add_test_class(&self, name: ClassName, class_file: Vec<u8>) {
        let (container, location) = (self.containers.len() - 1, Location::Memory(class_file));
        self.added.insert(name.clone(), Box::new(ClassEntry::new(ClassLocation { name, container, location })));
    }

    /// What could not be read so far: one note for each entry of the classpath.
    pub fn notes(&self) -> Vec<String> {
        let mut problems = BTreeMap::<usize, Vec<(&ClassName, &str)>>::new();
        for entry in &self.entries {
            if let Some(problem) = entry.problem.get() {
                problems.entry(entry.found.container).or_default().push((&entry.found.name, problem));
            }
        }
        let unreadable = problems.iter().map(|(&container, problems)| {
            let (name, problem) = problems[0];
            let note = format!("Skipped {name} in {}: {problem}.", self.containers[container].path.display());
            match problems.len() - 1 {
                0 => note,
                others => format!("{note} {others} more there could not be read either."),
            }
        });
        self.notes.iter().cloned().chain(unreadable).collect()
    }

    /// What a class declares. `None` if it is missing or unreadable; [`Self::problem`] tells which.
    pub fn class(&self, name: &ClassName) -> Option<Arc<ClassInfo>> {
        self.info(name).cloned()
    }

    /// Why a class that is on the classpath cannot be read.
    pub fn problem(&self, name: &ClassName) -> Option<&str> {
        self.info(name);
        self.entry(name)?.problem.get().map(|problem| &**problem)
    }

    /// What the method bodies of a class mention. `None` for the JDK.
    pub fn code(&self, name: &ClassName) -> Option<Arc<ClassCode>> {
        let entry = self.entry(name).filter(|entry| self.origin(entry) != Origin::Jdk)?;
        entry.code.get_or_init(|| self.read(entry, |file| file.bodies()).map(Arc::new)).clone()
    }

    /// The methods and constructors that the body of this method calls. Empty if it has no body, or is the JDK's.
    pub fn calls(&self, method: &Member) -> Vec<Member> {
        let Some(class) = self.code(&method.owner) else { return Vec::new() };
        class.method(&method.name, &method.descriptor).map(|code| code.calls.clone()).unwrap_or_default()
    }

    /// For each class, a hash of its file and the classes that it mentions. `None` for the JDK's.
    pub fn traces(&self, names: &[ClassName]) -> Vec<Option<(u64, Vec<ClassName>)>> {
        mockless_threads::map_on_cores(names, |name| {
            let entry = self.entry(name).filter(|entry| self.origin(entry) != Origin::Jdk)?;
            let bytes = entry.found.location.read().ok()?;
            let mentioned = ClassFile::parse(&bytes).map(|file| file.mentioned_classes()).unwrap_or_default();
            Some((xxhash_rust::xxh3::xxh3_64(&bytes), mentioned))
        })
    }

    /// The classes of this origin, sorted. Of the JDK, only those of exported packages are listed.
    pub fn names(&self, origin: Origin) -> Vec<ClassName> {
        let entries = self.entries.iter().filter(|entry| self.origin(entry) == origin && self.is_listed(entry));
        entries.map(|entry| entry.found.name.clone()).collect()
    }

    /// The name as Java source writes it in full, such as `java.util.Map.Entry`.
    pub fn source_name(&self, name: &ClassName) -> String {
        let mut parts = Vec::new();
        let mut outermost = name;
        while let Some(Nesting::Member { outer, simple_name }) = self.info(outermost).map(|info| &info.nesting)
            && parts.len() < MAX_ENCLOSING
        {
            parts.push(&**simple_name);
            outermost = outer;
        }
        parts.iter().rev().fold(outermost.binary(), |name, part| name + "." + part)
    }

    pub(crate) fn info(&self, name: &ClassName) -> Option<&Arc<ClassInfo>> {
        let entry = self.entry(name)?;
        entry.info.get_or_init(|| self.read(entry, |file| file.declarations(self.origin(entry))).map(Arc::new)).as_ref()
    }

    pub(crate) fn position(&self, name: &ClassName) -> Option<usize> {
        self.positions.get(name).copied()
    }

    pub(crate) fn entry(&self, name: &ClassName) -> Option<&ClassEntry> {
        self.position(name).map(|position| &self.entries[position]).or_else(|| self.added.get(name))
    }

    pub(crate) fn origin(&self, entry: &ClassEntry) -> Origin {
        self.containers[entry.found.container].origin
    }

    pub(crate) fn project_folders(&self) -> impl Iterator<Item = &Path> {
        self.containers.iter().filter(|it| it.origin == Origin::Project).map(|it| it.path.as_path())
    }

    pub(crate) fn is_exported(&self, entry: &ClassEntry) -> bool {
        self.exports.allow(entry.found.container, entry.found.name.package())
    }

    /// Whether lists and searches include the class. The JDK's internals are half of its classes and useless to a test.
    pub(crate) fn is_listed(&self, entry: &ClassEntry) -> bool {
        self.origin(entry) != Origin::Jdk || self.is_exported(entry)
    }

    /// Reads a class file afresh and hands it to `view`. If that fails, the reason is kept for [`Self::problem`].
    pub(crate) fn read<T>(
        &self,
        entry: &ClassEntry,
        view: impl FnOnce(&ClassFile<'_>) -> Result<T, Malformed>,
    ) -> Option<T> {
        let attempt = || -> Result<T, Box<dyn std::error::Error>> {
            let bytes = entry.found.location.read()?;
            let file = ClassFile::parse(&bytes)?;
            let (needed, running) = (file.java_version(), self.jdk_version);
            if needed > running {
                return Err(format!("it needs Java {needed}, but the tests run on JDK {running}").into());
            }
            if file.name != entry.found.name {
                return Err(format!("its file holds {}", file.name).into());
            }
            Ok(view(&file)?)
        };
        attempt().map_err(|problem| entry.problem.set(problem.to_string().into())).ok()
    }
}

impl ClassEntry {
    fn new(found: ClassLocation) -> ClassEntry {
        let (info, code, problem, supertypes, methods) = Default::default();
        ClassEntry { found, info, code, problem, supertypes, methods }
    }
}
