//! A test file while `refresh` changes it. Members are known by name, and only those in `ours` are ever edited.
//! Code that cannot be made to compile stays in the text, hidden from javac, until it is known whether it may go.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use mockless_emit::{Rewording, Style};
use mockless_java::syntax::Node;
use mockless_java::{Author, Edit, Import, Member, TestFile, authorship, edit, tokens};
use mockless_model::ClassName;
use mockless_repair::Adaptation;
use serde::{Deserialize, Serialize};

use super::sources::TestSource;

#[derive(Clone)]
pub(super) struct Revision {
    pub class: ClassName,
    /// The file as it stands after the edits so far.
    pub current: TestFile,
    /// The names of the members that were generated and that nobody has edited.
    pub ours: BTreeSet<String>,
    /// The words of a person's code that names the class from outside its members, as a subclass does.
    pub used_outside: BTreeSet<String>,
    /// The members and classes that are hidden from javac because only a person can fix them, each with the reason.
    /// A member that merely needs one of those has `None`.
    pub masked: BTreeMap<String, Option<String>>,
    pub broken_imports: BTreeSet<Import>,
    pub removed: Vec<Removed>,
    pub cuts: Vec<Cut>,
    /// Whether `removed` and `cuts` have been taken out of the text, and not only hidden.
    pub is_pruned: bool,
    /// Each repair that was made, with the name of its member.
    pub repairs: Vec<(String, Adaptation)>,
    /// For each test, the changes that its name may have to follow.
    pub rewordings: BTreeMap<String, Vec<Rewording>>,
    /// The problems that are left for a person.
    pub left: Vec<Remark>,
}

#[derive(Clone)]
pub(super) struct Removed {
    pub name: String,
    pub is_test: bool,
    /// Why the member is removed, or `None` if the report lists it among the changes in behaviour instead.
    pub why: Option<String>,
}

/// A statement that does not compile and is to be removed, while the rest of its member stays.
#[derive(Clone)]
pub(super) struct Cut {
    pub member: String,
    pub statement: String,
    pub why: String,
}

/// Something to tell the user about a file or one of its members.
#[derive(Clone, Serialize, Deserialize)]
pub struct Remark {
    /// The member that the remark is about, or `None` if it is about the whole file.
    pub member: Option<String>,
    pub text: String,
}

impl Remark {
    pub fn new(member: &str, text: impl Into<String>) -> Remark {
        Remark { member: Some(member.to_owned()), text: text.into() }
    }
}

impl Revision {
    pub fn of(source: &TestSource, used_outside: BTreeSet<String>) -> Result<Revision, String> {
        let current = authorship::read(&source.text, source.class.local(), source.record.as_ref()?)?;
        let names = |is_wanted: &dyn Fn(&Member) -> bool| -> BTreeSet<String> {
            current.members.iter().filter(|member| is_wanted(member)).map(|member| member.name.clone()).collect()
        };
        let tests = names(&Member::is_test);
        let mut file = Revision {
            class: source.class.clone(),
            ours: &names(&|_| true) - &names(&|member| member.author != Author::Generator),
            current,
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
        // Treat a test as a person's if their code calls, overrides or depends on it, since it must not change then.
        file.ours = &file.ours - &(&tests & &file.named_by_a_person());
        Ok(file)
    }

    pub fn text(&self) -> &str {
        self.current.text()
    }

    pub fn members(&self) -> &[Member] {
        &self.current.members
    }

    /// The generated tests that can be run.
    pub fn tests(&self) -> Vec<String> {
        self.tests_where(|test| self.ours.contains(&test.name))
    }

    /// A person's tests that can be run. In a hand-written class, only the generated tests that they took over count.
    pub fn their_tests(&self) -> Vec<String> {
        let is_appended = self.current.record.kind == mockless_java::FileKind::Appended;
        self.tests_where(|test| !self.ours.contains(&test.name) && (test.author != Author::Person || !is_appended))
    }

    fn tests_where(&self, is_wanted: impl Fn(&Member) -> bool) -> Vec<String> {
        let tests = self.members().iter().filter(|it| it.is_test() && !self.is_hidden(&it.name) && is_wanted(it));
        tests.map(|test| test.name.clone()).collect()
    }

    pub fn is_hidden(&self, member: &str) -> bool {
        self.masked.contains_key(member) || (self.is_removed(member) && !self.is_pruned)
    }

    pub fn is_removed(&self, member: &str) -> bool {
        self.removed.iter().any(|it| it.name == member)
    }

    pub fn has_hand_written_fixture(&self) -> bool {
        self.members().iter().any(|member| member.is_fixture() && !self.ours.contains(&member.name))
    }

    /// The text that javac gets, with blanks in place of hidden code and broken imports, so that no offset changes.
    pub fn masked_text(&self) -> String {
        let imports = self.current.imports.iter().filter(|(import, _)| self.broken_imports.contains(import));
        let blanked = |range: Range<usize>| {
            let blanks = self.text()[range.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' });
            (range, blanks.collect())
        };
        let hidden = self.hidden_code().into_iter().chain(imports.map(|(_, range)| range.clone()));
        edit::apply(self.text(), hidden.map(blanked))
    }

    pub fn hidden_code(&self) -> Vec<Range<usize>> {
        let members = self.members().iter().filter(|it| self.is_hidden(&it.name)).map(|it| it.range.clone());
        let classes = self.other_classes().filter(|class| self.masked.contains_key(class.name()));
        members.chain(classes.map(Node::range)).chain(self.cut_statements()).collect()
    }

    pub fn other_classes(&self) -> impl Iterator<Item = Node<'_>> {
        self.current.tree.classes().filter(|class| *class != self.current.class())
    }

    fn cut_statements(&self) -> Vec<Range<usize>> {
        let mut ranges = Vec::new();
        for member in self.members().iter().filter(|member| !self.is_pruned && !self.is_hidden(&member.name)) {
            let statements = self.current.statements(member);
            ranges.extend(statements.filter(|it| self.is_cut(&member.name, it.text())).map(Node::range));
        }
        ranges
    }

    pub fn is_cut(&self, member: &str, statement: &str) -> bool {
        self.cuts.iter().any(|cut| cut.member == member && cut.statement == statement)
    }

    /// For each member, itself and the members that it uses, directly or through others. If `with_fixtures`, each test
    /// uses all fixtures.
    pub fn needs(&self, with_fixtures: bool) -> BTreeMap<String, BTreeSet<String>> {
        let fixtures = self.members().iter().filter(|member| with_fixtures && member.is_fixture());
        let mut uses: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for member in self.members() {
            let names = uses.entry(&member.name).or_default();
            names.extend(member.used_names.iter().map(String::as_str));
            if !self.ours.contains(&member.name) {
                names.extend(tokens::references(self.current.code(member), self.class.local()));
            }
            if member.is_test() {
                names.extend(fixtures.clone().map(|fixture| fixture.name.as_str()));
            }
        }
        let closure = |name: &str| {
            let (mut reached, mut pending) = (BTreeSet::new(), vec![name]);
            while let Some(next) = pending.pop() {
                if uses.contains_key(next) && reached.insert(next.to_owned()) {
                    pending.extend(&uses[next]);
                }
            }
            (name.to_owned(), reached)
        };
        uses.keys().copied().map(closure).collect()
    }

    /// The members that a person's code names, directly or through ours.
    pub fn named_by_a_person(&self) -> BTreeSet<String> {
        let is_theirs = |name: &String| !self.ours.contains(name) || self.used_outside.contains(name);
        self.needs(false).into_iter().filter(|(name, _)| is_theirs(name)).flat_map(|(_, it)| it).collect()
    }

    /// Whether a person has code in the class or in a subclass. If so, the fixtures may run for their tests too.
    pub fn has_code_of_a_person(&self) -> bool {
        !self.used_outside.is_empty() || self.members().iter().any(|member| !self.ours.contains(&member.name))
    }

    /// Hides a member or another class of the file from javac, together with the members that need it.
    pub fn mask(&mut self, name: &str, why: String) {
        let naming = self.members().iter().filter(|it| it.name == name || it.used_names.contains(name));
        let naming: BTreeSet<String> = naming.map(|member| member.name.clone()).collect();
        for (user, _) in self.needs(true).into_iter().filter(|(_, needs)| !needs.is_disjoint(&naming)) {
            if !self.is_removed(&user) {
                self.masked.entry(user).or_default();
            }
        }
        self.masked.insert(name.to_owned(), Some(why));
    }

    /// Makes edits whose ranges do not overlap, and adds the imports that the file lacks.
    pub fn edit(&mut self, edits: Vec<Edit>, imports: &[Import], style: &Style) {
        if !edits.is_empty() || !imports.is_empty() {
            self.set_text(&edit::with_imports(edit::apply(self.text(), edits), imports, style.conventions.imports));
        }
    }

    pub fn set_text(&mut self, text: &str) {
        self.current = authorship::read(text, self.class.local(), &self.current.record)
            .expect("edits keep the class, and brackets in pairs");
    }

    pub fn rename_class(&mut self, name: &str) {
        let text = tokens::renamed(self.text(), self.class.local(), name);
        self.class = ClassName::new(format!("{}/{name}", self.class.package()).trim_start_matches('/'));
        self.set_text(&text);
    }

    /// Hides the generated ones among `members`, which maps names to reasons, until [`Self::prune`] takes them out.
    pub fn remove(&mut self, members: &BTreeMap<String, Option<String>>) {
        for member in &self.current.members {
            let Some(why) = members.get(&member.name) else { continue };
            if self.ours.contains(&member.name) && !self.is_removed(&member.name) {
                self.removed.push(Removed { why: why.clone(), name: member.name.clone(), is_test: member.is_test() });
            }
        }
    }

    /// Takes the removed members and the cut statements out of the text.
    pub fn prune(&mut self, style: &Style) {
        let members = self.members().iter().filter(|it| self.is_removed(&it.name)).map(|it| it.extent.clone());
        let edits = members.chain(self.cut_statements()).map(|range| edit::removal(&range)).collect();
        self.edit(edits, &[], style);
        self.is_pruned = true;
    }
}
