//! A test file as it is being changed. Members are known by name, and only those in `ours` are ever edited.
//! What cannot be made to compile stays in the text, hidden from javac, until it is known whether it may go.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use mockless_agents::repair::Adaptation;
use mockless_analysis::syntax::{Kind, Node, Role, Tree};
use mockless_emit::revision::{self, Author, Listing, Part, mentions, references};
use mockless_emit::{Rewording, Style};
use mockless_model::ClassName;

use super::record::Remark;
use super::sources::TestSource;

const SET_UP: [&str; 5] = ["BeforeEach", "BeforeAll", "Before", "BeforeClass", "BeforeMethod"];
const TEAR_DOWN: [&str; 5] = ["AfterEach", "AfterAll", "After", "AfterClass", "AfterMethod"];

#[derive(Clone)]
pub(super) struct Revision {
    pub class: ClassName,
    pub text: String,
    pub ours: BTreeSet<String>,
    /// The words of a person's code that names the class from outside its members, as a subclass does.
    pub used_outside: BTreeSet<String>,
    /// The members and other classes that only a person can mend, each with the reason, and the members that need them.
    pub masked: BTreeMap<String, Option<String>>,
    pub broken_imports: BTreeSet<String>,
    pub removed: Vec<Removed>,
    pub cuts: Vec<Cut>,
    /// Whether `removed` and `cuts` have left the text.
    pub is_pruned: bool,
    pub repairs: Vec<(String, Adaptation)>,
    pub rewordings: BTreeMap<String, Vec<Rewording>>,
    pub left: Vec<Remark>,
}

#[derive(Clone)]
pub(super) struct Removed {
    pub name: String,
    pub is_test: bool,
    /// `None` if a behaviour change says why.
    pub why: Option<String>,
}

/// A statement that a member has to lose.
#[derive(Clone)]
pub(super) struct Cut {
    pub member: String,
    pub statement: String,
    pub why: String,
}

/// An empty text takes the range's lines too.
pub(super) type Edit = (Range<usize>, String);

impl Revision {
    pub fn of(source: &TestSource, used_outside: BTreeSet<String>) -> Result<Revision, String> {
        let parts = revision::list(&source.text, source.class.local())?.parts;
        let mut ours: BTreeSet<String> = parts.iter().map(|part| part.name.clone()).collect();
        parts.iter().filter(|part| part.author != Author::Generator).for_each(|part| _ = ours.remove(&part.name));
        let mut file = Revision {
            class: source.class.clone(),
            text: source.text.clone(),
            ours,
            used_outside,
            masked: BTreeMap::new(),
            broken_imports: BTreeSet::new(),
            removed: Vec::new(),
            cuts: Vec::new(),
            is_pruned: false,
            repairs: Vec::new(),
            rewordings: BTreeMap::new(),
            left: Vec::new(),
        };
        // A test that a person's code calls, overrides or depends on can be neither renamed nor given another meaning.
        let named = file.named_by_a_person();
        parts.iter().filter(|it| it.is_test && named.contains(&it.name)).for_each(|it| _ = file.ours.remove(&it.name));
        Ok(file)
    }

    pub fn listing(&self) -> Listing {
        revision::list(&self.text, self.class.local()).expect("edits keep the marker, and brackets in pairs")
    }

    /// The generated tests that can be run.
    pub fn tests(&self) -> Vec<String> {
        self.tests_where(|part| self.ours.contains(&part.name))
    }

    /// Those of a person's that can be run, but for the ones that their own class had before we added to it.
    pub fn their_tests(&self) -> Vec<String> {
        let is_appended = self.listing().is_appended;
        self.tests_where(|part| !self.ours.contains(&part.name) && (part.author != Author::Person || !is_appended))
    }

    fn tests_where(&self, is_wanted: impl Fn(&Part) -> bool) -> Vec<String> {
        let parts = self.listing().parts.into_iter();
        parts.filter(|it| it.is_test && !self.is_hidden(&it.name) && is_wanted(it)).map(|it| it.name).collect()
    }

    pub fn is_hidden(&self, member: &str) -> bool {
        self.masked.contains_key(member) || (self.is_removed(member) && !self.is_pruned)
    }

    /// The text that javac gets. Every other byte is where it is in the whole text.
    pub fn masked_text(&self) -> String {
        let imports = self.listing().imports.into_iter().filter(|(import, _)| self.broken_imports.contains(import));
        let mut text = self.text.clone();
        for range in self.hidden_code().into_iter().chain(imports.map(|(_, range)| range)) {
            let blanks = self.text[range.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' });
            text.replace_range(range, &blanks.collect::<String>());
        }
        text
    }

    pub fn hidden_code(&self) -> Vec<Range<usize>> {
        let members = self.listing().parts.into_iter().filter(|it| self.is_hidden(&it.name)).map(|it| it.range);
        let classes = self.other_classes().into_iter().filter(|(name, _)| self.masked.contains_key(name));
        members.chain(classes.map(|(_, range)| range)).chain(self.cut_statements()).collect()
    }

    /// Each with its name.
    pub fn other_classes(&self) -> Vec<(String, Range<usize>)> {
        let name = |range: &Range<usize>| mockless_java::outline::class_name(&self.text[range.clone()]);
        self.listing().others.into_iter().filter_map(|range| Some((name(&range)?.to_owned(), range))).collect()
    }

    fn cut_statements(&self) -> Vec<Range<usize>> {
        if self.cuts.is_empty() || self.is_pruned {
            return Vec::new();
        }
        let mut ranges = Vec::new();
        for part in self.listing().parts.iter().filter(|part| !self.is_hidden(&part.name)) {
            let cuts: Vec<&str> =
                self.cuts.iter().filter(|it| it.member == part.name).map(|it| &*it.statement).collect();
            if !cuts.is_empty() {
                ranges.extend(
                    statements(&self.text, part).into_iter().filter(|it| cuts.contains(&&self.text[it.clone()])),
                );
            }
        }
        ranges
    }

    pub fn is_set_up(&self, part: &Part) -> bool {
        self.is_annotated(part, &SET_UP)
    }

    pub fn is_fixture(&self, part: &Part) -> bool {
        self.is_set_up(part) || self.is_annotated(part, &TEAR_DOWN)
    }

    fn is_annotated(&self, part: &Part, names: &[&str]) -> bool {
        let member = mockless_java::tokens::code(&self.text[part.range.clone()]);
        let mut head = member.iter().map(|token| token.text).take_while(|word| *word != part.name);
        !part.is_test && member[0].text == "@" && head.any(|word| names.contains(&word))
    }

    pub fn is_removed(&self, member: &str) -> bool {
        self.removed.iter().any(|it| it.name == member)
    }

    /// For each member, those that it names and so on, itself included. `with_fixtures` has each test name those.
    pub fn needs(&self, with_fixtures: bool) -> BTreeMap<String, BTreeSet<String>> {
        let parts = self.listing().parts;
        let fixtures = parts.iter().filter(|part| with_fixtures && self.is_fixture(part));
        let fixtures: Vec<&str> = fixtures.map(|part| &*part.name).collect();
        let mut named: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for part in &parts {
            let (words, code) = (named.entry(&part.name).or_default(), &self.text[part.range.clone()]);
            if self.ours.contains(&part.name) {
                words.extend(mentions(code));
            } else {
                words.extend(references(code, self.class.local()));
            }
            words.extend(fixtures.iter().filter(|_| part.is_test));
        }
        let closure = |name: &str| {
            let (mut reached, mut pending) = (BTreeSet::new(), vec![name]);
            while let Some(next) = pending.pop() {
                if named.contains_key(next) && reached.insert(next.to_owned()) {
                    pending.extend(&named[next]);
                }
            }
            (name.to_owned(), reached)
        };
        named.keys().copied().map(closure).collect()
    }

    /// The members that a person's code names, directly or through ours.
    pub fn named_by_a_person(&self) -> BTreeSet<String> {
        let is_theirs = |name: &String| !self.ours.contains(name) || self.used_outside.contains(name);
        self.needs(false).into_iter().filter(|(name, _)| is_theirs(name)).flat_map(|(_, it)| it).collect()
    }

    /// The fixtures run before a person's tests too, be they in the class, nested in it or in a subclass.
    pub fn has_code_of_a_person(&self) -> bool {
        !self.used_outside.is_empty() || self.listing().parts.iter().any(|part| !self.ours.contains(&part.name))
    }

    /// For a member, or for another class of the file.
    pub fn mask(&mut self, name: &str, why: String) {
        let parts = self.listing().parts;
        let naming = parts.iter().filter(|it| it.name == name || mentions(&self.text[it.range.clone()]).contains(name));
        let naming: BTreeSet<String> = naming.map(|part| part.name.clone()).collect();
        for (user, _) in self.needs(true).into_iter().filter(|(_, needs)| !needs.is_disjoint(&naming)) {
            if !self.is_removed(&user) {
                self.masked.entry(user).or_default();
            }
        }
        self.masked.insert(name.to_owned(), Some(why));
    }

    /// The ranges must not overlap.
    pub fn edit(&mut self, mut edits: Vec<Edit>, imports: &[String], style: &Style) {
        edits.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
        for (range, text) in edits {
            if text.is_empty() {
                self.text = revision::without(&self.text, range);
            } else {
                self.text.replace_range(range, &text);
            }
        }
        if !imports.is_empty() {
            self.text = revision::with_imports(&self.text, self.class.local(), imports, style.conventions.imports);
        }
    }

    /// Hides those of the members that are ours, for [`Self::prune`] to take out.
    pub fn remove(&mut self, members: &BTreeMap<String, Option<String>>) {
        for part in self.listing().parts.into_iter().filter(|it| self.ours.contains(&it.name)) {
            if let Some(why) = members.get(&part.name).filter(|_| !self.is_removed(&part.name)) {
                self.removed.push(Removed { why: why.clone(), name: part.name, is_test: part.is_test });
            }
        }
    }

    pub fn prune(&mut self, style: &Style) {
        let members = self.listing().parts.into_iter().filter(|it| self.is_removed(&it.name)).map(|it| it.extent);
        let edits = members.chain(self.cut_statements()).map(|range| (range, String::new())).collect();
        self.edit(edits, &[], style);
        self.is_pruned = true;
    }
}

/// Those that stand directly in a method's body.
pub(super) fn statements(text: &str, method: &Part) -> Vec<Range<usize>> {
    let Ok(tree) = Tree::parse(text.to_owned()) else { return Vec::new() };
    let is_it = |node: &Node| node.is(Kind::Method) && node.bytes().end as usize == method.range.end;
    let body = tree.root().subtree().find(is_it).and_then(|method| method.child(Role::Body));
    body.into_iter().flat_map(Node::children).map(|it| it.bytes().start as usize..it.bytes().end as usize).collect()
}

/// Finds what stands on a line.
pub(super) struct Lines(Vec<usize>);

impl Lines {
    pub fn of(text: &str) -> Lines {
        Lines(std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect())
    }

    pub fn touches(&self, range: &Range<usize>, line: u32) -> bool {
        let line_at = |offset: usize| self.0.partition_point(|&start| start <= offset) as u32;
        (line_at(range.start)..=line_at(range.end - 1)).contains(&line)
    }
}
