//! What the sources of a project say about its classes: how their objects are built, in what order their methods are
//! called, which values their tests use and which exceptions they document.
//!
//! Types come from the class index, structure from source. Nothing here compiles or runs Java, and no source can make
//! it fail: a syntax error costs one method, and a file past a limit is refused with a note.

mod arguments;
pub mod branches;
mod constraints;
pub mod graph;
mod javadoc;
mod library;
mod protocol;
pub mod resolve;
mod seeds;
mod slice;
pub mod test_code;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use mockless_index::ClassIndex;
use mockless_java::syntax;
use mockless_model::{Block, ClassName, Literal, Member};

pub use arguments::Arguments;
pub use branches::{Branches, Course, Way};
pub use constraints::{Constraint, Demand};
use graph::{MethodPaths, Unit};
use library::Library;
pub use library::{SourceJar, read_record};
pub use protocol::{Failure, Fork, INIT, Key, PairEnding, Protocol, Protocols, Repair, Sighting, Violation};

#[derive(Clone, Debug, Default)]
pub struct Sources {
    pub main_roots: Vec<PathBuf>,
    pub test_roots: Vec<PathBuf>,
    /// Files and folders below the roots that are not to be read, since git ignores them.
    pub ignored: BTreeSet<PathBuf>,
    /// Sources jars of dependencies.
    pub jars: Vec<PathBuf>,
    /// The Java name of the encoding of the files under the roots. Empty means UTF-8.
    pub encoding: String,
    /// The folder in which parsed files are kept between runs. With `None`, every run parses them again.
    pub cache_dir: Option<PathBuf>,
    /// The tests that fail, each as `com.acme.FooTest#method`.
    pub failing_tests: Vec<String>,
    /// The folder to which paths in results and notes are relative.
    pub base_dir: PathBuf,
}

/// Answers questions about one class at a time, reading each file when it is first needed.
pub struct Knowledge {
    library: Library,
    protocols: Arc<Protocols>,
    /// A cache of each class's protocol as the sources give it, without what runs add.
    inferred: Mutex<BTreeMap<ClassName, Protocol>>,
}

impl Knowledge {
    pub fn new(index: Arc<ClassIndex>, sources: Sources) -> Knowledge {
        Knowledge { library: Library::new(index, sources), protocols: Arc::default(), inferred: Mutex::default() }
    }

    /// Uses a typestate that is stored between runs, in place of one that starts empty.
    pub fn with_protocols(self, protocols: Protocols) -> Knowledge {
        Knowledge { protocols: Arc::new(protocols), ..self }
    }

    /// Returns what would be known if this file, with these classes, were the project's only test. The classes must
    /// have names of their own. The main sources and the typestate are shared with `self`.
    pub fn with_only_test(&self, source: String, class_files: Vec<(ClassName, Vec<u8>)>) -> Knowledge {
        let library = self.library.with_only_test(source, class_files);
        Knowledge { library, protocols: self.protocols.clone(), inferred: Mutex::default() }
    }

    pub fn index(&self) -> &ClassIndex {
        &self.library.index
    }

    /// The analysed file that a class was compiled from.
    pub fn unit(&self, class: &ClassName) -> Option<&Unit> {
        with_deep_stack(|| self.library.unit(class))
    }

    /// A note for the user about each source or stored file that could not be used so far.
    pub fn notes(&self) -> Vec<String> {
        [self.library.notes(), self.protocols.notes()].concat()
    }

    /// How many files were parsed so far. One that came from the cache does not count.
    pub fn files_parsed(&self) -> usize {
        self.library.files_parsed()
    }

    /// Ways to build the target and its dependencies that are cut out of the project's code, best first. They are
    /// written for the target's package, and have been neither compiled nor run.
    pub fn usages(&self, target: &ClassName) -> Vec<Block> {
        self.usages_with_values(target).into_iter().map(|(block, _)| block).collect()
    }

    /// The blocks of [`Self::usages`], each with a list of values for each parameter. The list starts with the literal
    /// that the source had there, and goes on with others that the project passes there.
    pub fn usages_with_values(&self, target: &ClassName) -> Vec<(Block, Vec<Vec<Literal>>)> {
        with_deep_stack(|| slice::usages(&self.library, target))
    }

    /// A block for each field that the test class's set-up fills with the target or one of its dependencies.
    pub fn fixtures(&self, target: &ClassName, test_class: &ClassName) -> Vec<(Block, Vec<Vec<Literal>>)> {
        with_deep_stack(|| slice::fixtures(&self.library, target, test_class))
    }

    /// The conditions in the source file of a class, in words.
    pub fn branches(&self, class: &ClassName) -> Branches {
        with_deep_stack(|| self.library.unit(class).map(|unit| Branches::of(&unit.tree)).unwrap_or_default())
    }

    /// The first sentence of a method's Javadoc, or of that of a method that it overrides.
    pub fn summary(&self, method: &Member) -> Option<String> {
        with_deep_stack(|| javadoc::summary(&self.library, method))
    }

    /// The classes in the target's signatures and fields, less strings, numbers and the JDK's collections.
    pub fn dependencies(&self, target: &ClassName) -> Vec<ClassName> {
        slice::dependencies(&self.library.index, target)
    }

    /// The literals of existing tests that use the target, and of its Javadoc examples, most promising first.
    pub fn seeds(&self, target: &ClassName) -> Vec<Literal> {
        with_deep_stack(|| seeds::of(&self.library, target))
    }

    /// What validation annotations demand in the target and in the classes that it works with.
    pub fn constraints(&self, target: &ClassName) -> Vec<Constraint> {
        with_deep_stack(|| constraints::of(&self.library, target))
    }

    /// The constants that the target and its users pass in calls, other than calls into the JDK.
    pub fn arguments(&self, target: &ClassName) -> Arguments {
        with_deep_stack(|| arguments::of(&self.library, target))
    }

    /// The exceptions that the Javadoc names for each method that the target declares or inherits. The Javadoc of an
    /// overridden method counts too. Each returned [`Member`] has the target as its owner.
    pub fn documented_exceptions(&self, target: &ClassName) -> Vec<(Member, ClassName)> {
        with_deep_stack(|| javadoc::documented_exceptions(&self.library, target))
    }

    /// The order of a class's calls: what the sources say, and what the search and a model's tests have shown.
    pub fn protocol(&self, class: &ClassName) -> Protocol {
        self.protocols.of(self, class, class)
    }

    /// Like [`Self::protocol`], but in a repeatable run it has only what the sources say.
    pub fn protocol_for_search(&self, class: &ClassName) -> Protocol {
        self.protocols.for_search(self, class)
    }

    /// The module's one typestate, through which runs reinforce it.
    pub fn protocols(&self) -> &Protocols {
        &self.protocols
    }

    fn protocol_in_source(&self, class: &ClassName) -> Protocol {
        let inferred = || self.inferred.lock().unwrap_or_else(PoisonError::into_inner);
        let known = inferred().get(class).cloned();
        known.unwrap_or_else(|| {
            let protocol = with_deep_stack(|| protocol::infer(&self.library, class));
            inferred().insert(class.clone(), protocol.clone());
            protocol
        })
    }

    /// The conditions in the class's own source that depend on earlier calls, in source order.
    pub fn forks(&self, class: &ClassName) -> Vec<Fork> {
        with_deep_stack(|| protocol::forks(&self.library, class))
    }

    /// For each method and constructor in the class's source, paths that together take all its branches.
    pub fn paths(&self, class: &ClassName) -> Vec<MethodPaths> {
        with_deep_stack(|| {
            let Some(source) = self.library.class(class) else { return Vec::new() };
            let paths = source.node.members().filter_map(|method| {
                method.child(syntax::Role::Body)?;
                Some(MethodPaths::of(source.unit, method, source.unit.facts.method(method)?.member()))
            });
            paths.collect()
        })
    }
}

/// Runs `work` on a stack that holds any walk over trees of [`syntax::MAX_DEPTH`], whatever the caller's stack is.
/// [`Knowledge`] does this itself; code that builds a [`graph::Unit`] directly needs it.
pub fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    // This reserves only address space. Pages are committed as they are touched.
    const STACK_BYTES: usize = 128 << 20;
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().name("mockless-analysis".to_owned()).stack_size(STACK_BYTES);
        let thread = builder.spawn_scoped(scope, work).expect("the system can start a thread");
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
