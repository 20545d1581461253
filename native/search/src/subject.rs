use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use mockless_analysis::{Arguments, Fork, Protocol};
use mockless_index::ClassIndex;
use mockless_model::{Block, ClassName, Literal, Member, Origin, Program};
use rustc_hash::FxHashSet;

use crate::executor::Mutant;
use crate::{Pool, SampleFile};

const MOST_NEIGHBOURS: usize = 16;

/// A class to write tests for, and what is known about it beforehand.
pub struct Subject<'a> {
    pub index: &'a ClassIndex,
    pub target: ClassName,
    /// The target first, then every class nested in it.
    pub nest: Vec<ClassName>,
    /// The names of the methods to test; all of them when empty.
    pub only_methods: Vec<String>,
    /// The names of methods to leave alone.
    pub except_methods: Vec<String>,
    /// Compiled, and known to the executor.
    pub blocks: Vec<Arc<Block>>,
    /// For a mined block, by parameter, the values that its callers pass.
    pub block_values: Vec<(Block, Vec<Vec<Literal>>)>,
    /// Values from existing tests and documentation.
    pub seeds: Vec<Literal>,
    /// The constants that the project passes to the target and its collaborators.
    pub arguments: Arguments,
    /// The contents of small test resources.
    pub resources: &'a [Literal],
    /// The values among `block_values` that name a test resource. Changing one gives only a missing file.
    pub file_names: FxHashSet<Literal>,
    /// The files that its tests read, and others of their kinds.
    pub sample_files: Vec<SampleFile>,
    /// The exceptions that each method's Javadoc names.
    pub documented: Vec<(Member, ClassName)>,
    /// The call order of a class, unless that is switched off.
    pub protocols: Option<&'a dyn Fn(&ClassName) -> Protocol>,
    /// The target's conditions that depend on earlier calls.
    pub forks: Vec<Fork>,
    /// Objects that the searches of other classes have built, and the place for this one's.
    pub pool: Option<&'a Pool>,
    /// The mutants, with their numbers, that the existing tests leave alive. None if those tests have not met them.
    pub survivors: Option<Vec<(usize, Mutant)>>,
    /// Programs that an earlier search found worth keeping. They may no longer fit the code.
    pub corpus: Vec<Program>,
    /// The lines of the target's source that are to be covered first.
    pub changed_lines: Vec<RangeInclusive<u32>>,
    /// The nest and its supertypes and subtypes.
    pub(crate) family: BTreeSet<ClassName>,
    /// Project classes that use the target.
    pub(crate) neighbours: Vec<ClassName>,
}

impl<'a> Subject<'a> {
    pub fn new(index: &'a ClassIndex, target: &ClassName) -> Self {
        let nest = Subject::nest_of(index, target);
        let mut family: BTreeSet<ClassName> = nest.iter().flat_map(|name| index.supertypes(name)).collect();
        family.extend(nest.iter().cloned().chain(index.subtypes(target)));
        let mut neighbours = index.users(target);
        neighbours.retain(|name| {
            !nest.contains(name)
                && index.is_accessible(name, target.package())
                && index.class(name).is_some_and(|class| class.origin == Origin::Project)
        });
        neighbours.sort_by_key(|name| name.package() != target.package());
        neighbours.truncate(MOST_NEIGHBOURS);
        Subject {
            index,
            target: target.clone(),
            nest,
            only_methods: Vec::new(),
            except_methods: Vec::new(),
            blocks: Vec::new(),
            block_values: Vec::new(),
            seeds: Vec::new(),
            arguments: Arguments::new(),
            resources: &[],
            file_names: FxHashSet::default(),
            sample_files: Vec::new(),
            documented: Vec::new(),
            protocols: None,
            forks: Vec::new(),
            pool: None,
            survivors: None,
            corpus: Vec::new(),
            changed_lines: Vec::new(),
            family,
            neighbours,
        }
    }

    /// A class, then every class nested in it.
    pub fn nest_of(index: &ClassIndex, target: &ClassName) -> Vec<ClassName> {
        let mut nest = vec![target.clone()];
        let mut next = 0;
        while let Some(name) = nest.get(next) {
            let nested = index.class(name).map(|class| class.nested.clone()).unwrap_or_default();
            let fresh: Vec<ClassName> =
                nested.into_iter().filter(|name| !nest.contains(name) && index.class(name).is_some()).collect();
            nest.extend(fresh);
            next += 1;
        }
        nest
    }
}
