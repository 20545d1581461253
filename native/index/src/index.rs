use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use elsa::sync::FrozenMap;
use mockless_model::{ClassCode, ClassInfo, ClassName, Nesting, Origin};
use rustc_hash::FxHashMap;

use crate::IndexError;
use crate::classfile::{ClassFile, Malformed};
use crate::classpath::{Classpath, Container, Found};
use crate::members::MethodRef;
use crate::modules::Exports;
use crate::store::Location;
use crate::tables::Tables;

/// Bounds the walk to a class's outer classes, which a broken class file could make endless.
pub(crate) const MAX_ENCLOSING: usize = 64;

/// Every class that a test can see. Building it only lists them; a class is read when it is first asked for.
pub struct ClassIndex {
    /// The classes, sorted by origin and then by name. Sorting their positions therefore sorts them in the same way.
    pub(crate) slots: Vec<Slot>,
    positions: FxHashMap<ClassName, usize>,
    /// The classes of [`Self::add_test_class`]. They have no position, so no table or list holds them.
    added: FrozenMap<ClassName, Box<Slot>>,
    /// The last one stands for the added classes.
    containers: Vec<Container>,
    exports: Exports,
    jdk_version: u32,
    notes: Vec<String>,
    pub(crate) tables: Tables,
}

/// One class, and what has been learned about it so far.
pub(crate) struct Slot {
    pub(crate) found: Found,
    info: OnceLock<Option<Arc<ClassInfo>>>,
    code: OnceLock<Option<Arc<ClassCode>>>,
    problem: OnceLock<Box<str>>,
    pub(crate) supertypes: OnceLock<Box<[ClassName]>>,
    pub(crate) methods: OnceLock<Box<[MethodRef]>>,
}

impl ClassIndex {
    /// Lists the classpath. It fails only if there is no JDK; any other entry that cannot be read becomes a note.
    pub fn build(classpath: &Classpath) -> Result<ClassIndex, IndexError> {
        let mut survey = classpath.survey()?;
        survey.containers.push(Container { path: "memory".into(), origin: Origin::Test });
        Ok(ClassIndex {
            positions: survey.classes.iter().enumerate().map(|(at, found)| (found.name.clone(), at)).collect(),
            slots: survey.classes.into_iter().map(Slot::new).collect(),
            added: FrozenMap::new(),
            containers: survey.containers,
            exports: survey.exports,
            jdk_version: survey.jdk_version,
            notes: survey.notes,
            tables: Tables::default(),
        })
    }

    /// Adds a test class that exists only in memory, under a name that no other class has. Only a question about that
    /// name finds it, so the answers that other threads get stay the same.
    pub fn add_test_class(&self, name: ClassName, class_file: Vec<u8>) {
        let (container, location) = (self.containers.len() - 1, Location::Memory(class_file));
        self.added.insert(name.clone(), Box::new(Slot::new(Found { name, container, location })));
    }

    /// What could not be read so far: one note for each entry of the classpath.
    pub fn notes(&self) -> Vec<String> {
        let mut problems = BTreeMap::<usize, Vec<(&ClassName, &str)>>::new();
        for slot in &self.slots {
            if let Some(problem) = slot.problem.get() {
                problems.entry(slot.found.container).or_default().push((&slot.found.name, problem));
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

    /// `None` if the class is missing or unreadable; [`Self::problem`] tells which.
    pub fn class(&self, name: &ClassName) -> Option<Arc<ClassInfo>> {
        self.info(name).cloned()
    }

    /// Why a class that is on the classpath cannot be read.
    pub fn problem(&self, name: &ClassName) -> Option<&str> {
        self.info(name);
        self.slot(name)?.problem.get().map(|problem| &**problem)
    }

    /// What the method bodies of a class mention. `None` for the JDK.
    pub fn code(&self, name: &ClassName) -> Option<Arc<ClassCode>> {
        let slot = self.slot(name).filter(|slot| self.origin(slot) != Origin::Jdk)?;
        slot.code.get_or_init(|| self.read(slot, |file| file.bodies()).map(Arc::new)).clone()
    }

    /// For each class, a hash of its file and the classes that it mentions. `None` for the JDK's.
    pub fn traces(&self, names: &[ClassName]) -> Vec<Option<(u64, Vec<ClassName>)>> {
        mockless_threads::map_on_cores(names, |name| {
            let slot = self.slot(name).filter(|slot| self.origin(slot) != Origin::Jdk)?;
            let bytes = slot.found.location.read().ok()?;
            let mentioned = ClassFile::parse(&bytes).map(|file| file.mentioned_classes()).unwrap_or_default();
            Some((xxhash_rust::xxh3::xxh3_64(&bytes), mentioned))
        })
    }

    /// The classes of this origin, sorted. Of the JDK, only those of exported packages are listed.
    pub fn names(&self, origin: Origin) -> Vec<ClassName> {
        let slots = self.slots.iter().filter(|slot| self.origin(slot) == origin && self.is_listed(slot));
        slots.map(|slot| slot.found.name.clone()).collect()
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
        let slot = self.slot(name)?;
        slot.info.get_or_init(|| self.read(slot, |file| file.declarations(self.origin(slot))).map(Arc::new)).as_ref()
    }

    pub(crate) fn position(&self, name: &ClassName) -> Option<usize> {
        self.positions.get(name).copied()
    }

    pub(crate) fn slot(&self, name: &ClassName) -> Option<&Slot> {
        self.position(name).map(|position| &self.slots[position]).or_else(|| self.added.get(name))
    }

    pub(crate) fn origin(&self, slot: &Slot) -> Origin {
        self.containers[slot.found.container].origin
    }

    pub(crate) fn is_exported(&self, slot: &Slot) -> bool {
        self.exports.allow(slot.found.container, slot.found.name.package())
    }

    /// Whether lists and searches include the class. The JDK's internals are half of its classes and useless to a test.
    pub(crate) fn is_listed(&self, slot: &Slot) -> bool {
        self.origin(slot) != Origin::Jdk || self.is_exported(slot)
    }

    /// Reads a class file afresh, and keeps the reason if that fails.
    pub(crate) fn read<T>(&self, slot: &Slot, view: impl FnOnce(&ClassFile<'_>) -> Result<T, Malformed>) -> Option<T> {
        let attempt = || -> Result<T, Box<dyn std::error::Error>> {
            let bytes = slot.found.location.read()?;
            let file = ClassFile::parse(&bytes)?;
            let (needed, running) = (file.java_version(), self.jdk_version);
            if needed > running {
                return Err(format!("it needs Java {needed}, but the tests run on JDK {running}").into());
            }
            if file.name != slot.found.name {
                return Err(format!("its file holds {}", file.name).into());
            }
            Ok(view(&file)?)
        };
        attempt().map_err(|problem| slot.problem.set(problem.to_string().into())).ok()
    }
}

impl Slot {
    fn new(found: Found) -> Slot {
        let (info, code, problem, supertypes, methods) = Default::default();
        Slot { found, info, code, problem, supertypes, methods }
    }
}
