//! Answers the questions that need a pass over many classes. Each table is built on first use, and names classes by
//! their positions in `ClassIndex::entries`.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use mockless_model::{ClassName, Member, Nesting, Origin};
use mockless_threads::map_on_cores;
use rustc_hash::FxHashMap;

use crate::ClassIndex;
use crate::texts::Texts;

#[derive(Default)]
pub(crate) struct Tables {
    links: OnceLock<Links>,
    users: OnceLock<Table>,
    pub(crate) texts: OnceLock<Texts>,
    by_last_word: OnceLock<FxHashMap<Box<str>, Vec<usize>>>,
}

/// Maps a class to related classes. All are given as positions in `ClassIndex::entries`.
type Table = FxHashMap<usize, Vec<usize>>;

/// The subtypes of each class, and the members that hold or return it. One pass fills both tables, because inflating
/// the class files is most of the cost.
#[derive(Default)]
struct Links {
    direct_subtypes: Table,
    suppliers: FxHashMap<usize, Suppliers>,
}

#[derive(Default)]
struct Suppliers {
    owners: Vec<usize>,
    members: OnceLock<Vec<Member>>,
}

impl ClassIndex {
    /// Every subtype of a class: the project's first, then those of tests, jars and the JDK's exported packages.
    pub fn subtypes(&self, class: &ClassName) -> Vec<ClassName> {
        let Some(root) = self.position(class) else { return Vec::new() };
        let mut found = BTreeSet::from([root]);
        let mut pending = vec![root];
        while let Some(position) = pending.pop() {
            let below = self.links().direct_subtypes.get(&position).into_iter().flatten();
            pending.extend(below.filter(|&&subtype| found.insert(subtype)));
        }
        found.remove(&root);
        self.names_at(found.iter().filter(|&&position| self.is_listed(&self.entries[position])))
    }

    /// The non-private fields and methods outside the JDK whose erased type or return type is exactly this class.
    pub fn suppliers(&self, class: &ClassName) -> Vec<Member> {
        let Some(suppliers) = self.position(class).and_then(|position| self.links().suppliers.get(&position)) else {
            return Vec::new();
        };
        let members_of = |&owner: &usize| self.read(&self.entries[owner], |file| Ok(file.suppliers_of(class)));
        let members = || map_on_cores(&suppliers.owners, members_of).into_iter().flatten().flatten().collect();
        suppliers.members.get_or_init(members).clone()
    }

    /// The project and test classes whose constant pool mentions this class. The class itself may be among them.
    pub fn users(&self, class: &ClassName) -> Vec<ClassName> {
        let users = self.tables.users.get_or_init(|| self.find_users());
        self.names_at(self.position(class).and_then(|position| users.get(&position)).into_iter().flatten())
    }

    /// The top-level and member classes with this simple name, those of the project first.
    pub fn named(&self, simple: &str) -> Vec<ClassName> {
        let table = self.tables.by_last_word.get_or_init(|| {
            let mut table = FxHashMap::<Box<str>, Vec<usize>>::default();
            for (position, entry) in self.entries.iter().enumerate().filter(|(_, entry)| self.is_listed(entry)) {
                table.entry(last_word(entry.found.name.local()).into()).or_default().push(position);
            }
            table
        });
        let mut names = self.names_at(table.get(last_word(simple)).into_iter().flatten());
        names.retain(|name| {
            self.info(name)
                .is_some_and(|info| info.simple_name() == simple && !matches!(info.nesting, Nesting::Local { .. }))
        });
        names
    }

    fn links(&self) -> &Links {
        self.tables.links.get_or_init(|| {
            let mut links = Links::default();
            let mut queued: Vec<bool> = self.entries.iter().map(|entry| self.is_listed(entry)).collect();
            let mut round: Vec<usize> = (0..self.entries.len()).filter(|&position| queued[position]).collect();
            // Start with the classes that a test can name. Later rounds read their supertypes that are internal to the
            // JDK, since one of those may stand between two exported classes.
            while !round.is_empty() {
                let scanned = map_on_cores(&round, |&position| self.scan(position).unwrap_or_default());
                for (position, (supertypes, supplied)) in std::mem::take(&mut round).into_iter().zip(scanned) {
                    for supertype in supertypes {
                        links.direct_subtypes.entry(supertype).or_default().push(position);
                        if !std::mem::replace(&mut queued[supertype], true) {
                            round.push(supertype);
                        }
                    }
                    for class in supplied {
                        links.suppliers.entry(class).or_default().owners.push(position);
                    }
                }
            }
            links
        })
    }

    /// The direct supertypes of a class, and the classes that its members hold or return.
    fn scan(&self, position: usize) -> Option<(Vec<usize>, Vec<usize>)> {
        let entry = &self.entries[position];
        self.read(entry, |file| {
            let supplied = if self.origin(entry) == Origin::Jdk { Vec::new() } else { file.supplied_classes() };
            Ok((self.positions_of(file.direct_supertypes()), self.positions_of(&supplied)))
        })
    }

    fn find_users(&self) -> Table {
        let own = &self.entries[..self.entries.partition_point(|entry| self.origin(entry) <= Origin::Test)];
        let mentions =
            map_on_cores(own, |entry| self.read(entry, |file| Ok(self.positions_of(&file.mentioned_classes()))));
        let mut users = Table::default();
        for (user, mentioned) in mentions.into_iter().enumerate() {
            for class in mentioned.unwrap_or_default() {
                users.entry(class).or_default().push(user);
            }
        }
        users
    }

    fn positions_of<'a>(&self, names: impl IntoIterator<Item = &'a ClassName>) -> Vec<usize> {
        names.into_iter().filter_map(|name| self.position(name)).collect()
    }

    fn names_at<'a>(&self, positions: impl Iterator<Item = &'a usize>) -> Vec<ClassName> {
        positions.map(|&position| self.entries[position].found.name.clone()).collect()
    }
}

/// The part after the last `$`. Classes are looked up by it, since their true simple names are only in their files.
fn last_word(name: &str) -> &str {
    name.rsplit('$').next().unwrap_or(name)
}
