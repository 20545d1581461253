//! A test file as it is being changed. Members are known by name, and only those in `ours` are ever edited.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use mockless_agents::repair::Adaptation;
use mockless_emit::revision::{self, Author, Listing, Part, mentions};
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
    /// Members that stay in the file but are hidden from javac: those that only a person can mend, each with the
    /// reason, and those that need them.
    pub masked: BTreeMap<String, Option<String>>,
    /// Imports that likewise stay for a person to mend.
    pub broken_imports: Vec<String>,
    pub removed: Vec<Removed>,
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

/// An empty text takes the range's lines too.
pub(super) type Edit = (Range<usize>, String);

impl Revision {
    pub fn of(source: &TestSource) -> Result<Revision, String> {
        let parts = revision::list(&source.text, source.class.local())?.parts;
        let mut ours: BTreeSet<String> = parts.iter().map(|part| part.name.clone()).collect();
        parts.iter().filter(|part| part.author != Author::Generator).for_each(|part| _ = ours.remove(&part.name));
        Ok(Revision {
            class: source.class.clone(),
            text: source.text.clone(),
            ours,
            masked: BTreeMap::new(),
            broken_imports: Vec::new(),
            removed: Vec::new(),
            repairs: Vec::new(),
            rewordings: BTreeMap::new(),
            left: Vec::new(),
        })
    }

    pub fn listing(&self) -> Listing {
        revision::list(&self.text, self.class.local()).expect("edits keep the marker, and brackets in pairs")
    }

    /// The generated tests that can be run.
    pub fn tests(&self) -> Vec<String> {
        self.tests_where(|part| self.ours.contains(&part.name))
    }

    pub fn tests_by(&self, author: Author) -> Vec<String> {
        self.tests_where(|part| part.author == author && !self.ours.contains(&part.name))
    }

    fn tests_where(&self, is_wanted: impl Fn(&Part) -> bool) -> Vec<String> {
        let parts = self.listing().parts.into_iter();
        parts
            .filter(|it| it.is_test && !self.masked.contains_key(&it.name) && is_wanted(it))
            .map(|it| it.name)
            .collect()
    }

    /// Every other byte is where it is in the text.
    pub fn masked_text(&self) -> String {
        let mut text = self.text.clone();
        if self.masked.is_empty() {
            return text;
        }
        let Listing { parts, imports, .. } = self.listing();
        let imports =
            imports.into_iter().filter(|(import, _)| self.broken_imports.contains(import)).map(|(_, range)| range);
        for range in parts.into_iter().filter(|it| self.masked.contains_key(&it.name)).map(|it| it.range).chain(imports)
        {
            let blanks = self.text[range.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' });
            text.replace_range(range, &blanks.collect::<String>());
        }
        text
    }

    pub fn is_set_up(&self, part: &Part) -> bool {
        self.is_annotated(part, &SET_UP)
    }

    pub fn is_fixture(&self, part: &Part) -> bool {
        self.is_set_up(part) || self.is_annotated(part, &TEAR_DOWN)
    }

    fn is_annotated(&self, part: &Part, names: &[&str]) -> bool {
        let head = self.text[part.range.clone()].split('{').next().unwrap_or_default();
        !part.is_test && head.contains('@') && revision::words(head).iter().any(|word| names.contains(word))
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
            let words = named.entry(&part.name).or_default();
            words.extend(mentions(&self.text[part.range.clone()]));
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

    /// What the members of a person's name, directly or through ours.
    pub fn needed_by_a_person(&self) -> BTreeSet<String> {
        self.needs(false).into_iter().filter(|(name, _)| !self.ours.contains(name)).flat_map(|(_, it)| it).collect()
    }

    pub fn mask(&mut self, member: &str, why: String) {
        for (user, _) in self.needs(true).into_iter().filter(|(_, needs)| needs.contains(member)) {
            self.masked.entry(user).or_default();
        }
        self.masked.insert(member.to_owned(), Some(why));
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

    pub fn remove(&mut self, members: &BTreeMap<String, Option<String>>) {
        let doomed = self
            .listing()
            .parts
            .into_iter()
            .filter(|it| members.contains_key(&it.name) && self.ours.contains(&it.name));
        let doomed: Vec<Part> = doomed.collect();
        doomed.iter().rev().for_each(|part| self.text = revision::without(&self.text, part.extent.clone()));
        let removed = |part: Part| Removed { why: members[&part.name].clone(), name: part.name, is_test: part.is_test };
        self.removed.extend(doomed.into_iter().map(removed));
    }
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
