use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use mockless_analysis::{Arguments, Constraint, Fork, Protocol};
use mockless_index::ClassIndex;
use mockless_model::{Block, ClassName, Literal, Member, Program, Type};
use rustc_hash::FxHashSet;

use crate::callers::Callers;
use crate::crash_search::Excuses;
use crate::endpoints::Controller;
use crate::executor::{FixtureOps, Mutant};
use crate::standing::is_api;
use crate::tuning::*;
use crate::{Ambient, Database, Pool, SampleFile};

/// A class to write tests for, and what is known about it beforehand.
#[derive(Clone)]
pub struct Subject<'a> {
    pub index: &'a ClassIndex,
    pub target: ClassName,
    /// The target first, then every class nested in it.
    pub target_classes: Vec<ClassName>,
    /// Further components that the tests need, such as the advice of a controller. They share the target's beans.
    pub companions: Vec<ClassName>,
    /// The controllers through which requests reach the target.
    pub controllers: Vec<Controller>,
    /// The test database, if the target works with it.
    pub database: Option<Database>,
    /// The names of the methods to test; all of them when empty.
    pub only_methods: Vec<String>,
    /// The names of methods to leave alone.
    pub except_methods: Vec<String>,
    /// The helper methods that programs may call. The executor has already loaded them.
    pub blocks: Vec<Arc<Block>>,
    /// For each helper method mined from the project's source, the values that its callers pass to each parameter.
    pub block_values: Vec<(Block, Vec<Vec<Literal>>)>,
    /// Values from existing tests and documentation.
    pub seeds: Vec<Literal>,
    /// The constants that the project passes to the target and its collaborators.
    pub arguments: Arguments,
    pub constraints: Vec<Constraint>,
    /// The examples of the README, and the contents of small test resources.
    pub resources: &'a [Literal],
    /// The values among `block_values` that name a test resource. They are never edited, as that gives a missing file.
    pub file_names: FxHashSet<Literal>,
    /// The files that the target's tests read, and others with the same extensions.
    pub sample_files: Vec<SampleFile>,
    /// The exceptions that each method's Javadoc names.
    pub documented: Vec<(Member, ClassName)>,
    /// Tells which crashes the documentation allows. If it is `None`, the search keeps no crashes.
    pub crash_excuses: Option<Excuses<'a>>,
    /// Gives the order in which a class's methods must be called. `None` if that is switched off.
    pub protocols: Option<&'a dyn Fn(&ClassName) -> Protocol>,
    /// The conditions in the target that test fields which earlier calls set.
    pub forks: Vec<Fork>,
    /// Ways to build objects, which the searches of a module's classes share.
    pub pool: Option<&'a Pool>,
    /// The mutants that the existing tests leave alive, each with its index among all. `None` if that is not known.
    pub survivors: Option<Vec<(usize, Mutant)>>,
    /// Programs that an earlier search found worth keeping. They may no longer fit the code.
    pub corpus: Vec<Program>,
    /// The recently changed lines of the target's source, which the search covers first.
    pub changed_lines: Vec<RangeInclusive<u32>>,
    /// The constants on those lines, in either of two versions that are compared.
    pub changed_constants: Vec<Literal>,
    /// The state that the target may read or change without being given it.
    pub ambient: Vec<Ambient>,
    /// The classes through which the target reads such state. An object in it gets the properties that they ask for.
    pub state_readers: Vec<ClassName>,
    /// What the team's base class does around each test.
    pub inherited: FixtureOps,
    /// The methods of the team's factory classes, which are preferred to any other way to make an object.
    pub provided: Vec<Member>,
    /// The target's methods that lead to the opening of a file by its name.
    pub file_openers: Vec<Member>,
    /// Whether no method of the target has logic.
    pub(crate) is_bare: bool,
    /// The target, its nested classes, their supertypes, and the target's subtypes.
    pub(crate) family: BTreeSet<ClassName>,
}

impl<'a> Subject<'a> {
    pub fn new(index: &'a ClassIndex, target: &ClassName) -> Self {
        let target_classes = Subject::with_nested(index, target);
        let mut family: BTreeSet<ClassName> = target_classes.iter().flat_map(|name| index.supertypes(name)).collect();
        family.extend(target_classes.iter().cloned().chain(index.subtypes(target)));
        Subject {
            is_bare: mockless_rules::has_no_logic(index, &target_classes),
            index,
            target: target.clone(),
            target_classes,
            companions: Vec::new(),
            controllers: Vec::new(),
            database: None,
            only_methods: Vec::new(),
            except_methods: Vec::new(),
            blocks: Vec::new(),
            block_values: Vec::new(),
            seeds: Vec::new(),
            arguments: Arguments::new(),
            constraints: Vec::new(),
            resources: &[],
            file_names: FxHashSet::default(),
            sample_files: Vec::new(),
            documented: Vec::new(),
            crash_excuses: None,
            protocols: None,
            forks: Vec::new(),
            pool: None,
            survivors: None,
            corpus: Vec::new(),
            changed_lines: Vec::new(),
            changed_constants: Vec::new(),
            ambient: Vec::new(),
            state_readers: Vec::new(),
            inherited: FixtureOps::default(),
            provided: Vec::new(),
            file_openers: Vec::new(),
            family,
        }
    }

    /// The public classes through which users get to the target's code that they cannot call, the plainest first.
    pub fn facades(&self) -> Vec<ClassName> {
        if self.is_for_users() {
            return Vec::new();
        }
        let code = self.target_classes.iter().filter_map(|name| self.index.code(name));
        let own: Vec<Member> = code.flat_map(|it| it.methods.clone()).map(|method| method.member).collect();
        let mut facades = Vec::new();
        for entry in Callers::new(self.index, &own).entries(self.index, self.target.package()) {
            if facades.len() < MOST_FACADES && is_api(self.index, &entry.owner) && !facades.contains(&entry.owner) {
                facades.push(entry.owner);
            }
        }
        facades
    }

    /// Whether the target is public API, with more public methods than package-private and protected ones.
    pub(crate) fn is_for_users(&self) -> bool {
        let Some(class) = self.index.class(&self.target) else { return false };
        let visible = class.methods.iter().filter(|it| !it.flags.is_private() && !it.flags.is_synthetic());
        let (public, internal): (Vec<_>, Vec<_>) =
            visible.filter(|it| !it.name.starts_with('<')).partition(|it| it.flags.is_public());
        is_api(self.index, &self.target) && public.len() >= internal.len()
    }

    /// Whether a method or constructor of the target that is not private has a parameter of such a type.
    pub fn takes(&self, is_wanted: impl Fn(&Type) -> bool) -> bool {
        self.target_classes.iter().filter_map(|name| self.index.class(name)).any(|class| {
            let methods = class.methods.iter().filter(|method| !method.flags.is_private());
            methods.flat_map(|method| &method.params).any(|param| is_wanted(&param.ty))
        })
    }

    /// Those of `File` and `Path` that appear in the target's parameter types.
    pub fn file_types(&self) -> Vec<Type> {
        let is_taken = |ty: &Type| self.takes(|param| param.any(&mut |part| part == ty));
        ["java/io/File", "java/nio/file/Path"].map(Type::class).into_iter().filter(is_taken).collect()
    }

    /// A class, then every class nested in it.
    pub fn with_nested(index: &ClassIndex, target: &ClassName) -> Vec<ClassName> {
        let mut target_classes = vec![target.clone()];
        let mut next = 0;
        while let Some(name) = target_classes.get(next) {
            let mut nested = index.class(name).map(|class| class.nested.clone()).unwrap_or_default();
            nested.retain(|name| !target_classes.contains(name) && index.class(name).is_some());
            target_classes.extend(nested);
            next += 1;
        }
        target_classes
    }
}
