//! Names tests by the method, its result, and as much of the condition as tells a test from its neighbours.

use std::collections::{BTreeMap, BTreeSet};

use mockless_index::ClassIndex;
use mockless_model::{ClassName, OpKind, TestCase};

use super::{conditions, outcome, words};
use crate::callee::Callee;

/// Nothing is added to a name beyond this length unless it is needed to make it unique.
const COMFORTABLE_LENGTH: usize = 64;
/// No name is longer than this, since with its modifiers and `throws` it would not fit a line.
const LONGEST: usize = 82;

/// Ends the key of a [`Fact`] about a text's length. That says little, so it is used only if nothing else differs.
pub const LAST_RESORT: &str = "text length";

/// Something that is true of a test, and that its name could say.
#[derive(Clone, Debug)]
pub struct Fact {
    /// What the fact is about. Tests are told apart by comparing their facts with the same key.
    pub key: String,
    /// A name holds one fact for each topic: a later one replaces the earlier.
    pub topic: String,
    pub clause: Clause,
    pub text: String,
    /// Whether the name should state the fact even if it is not needed to tell two tests apart.
    pub is_notable: bool,
}

/// The clauses of a name, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clause {
    Result,
    Because,
    With,
    When,
    After,
    For,
}

/// What is known about a test, and how much of that its name says so far.
#[derive(Clone)]
pub struct Title {
    pub method: String,
    facts: Vec<Fact>,
    said: Vec<usize>,
}

/// A test together with the methods that it calls, from which the facts for its name are found.
pub struct TestView<'a> {
    pub index: &'a ClassIndex,
    pub test: &'a TestCase,
    pub callees: Vec<Option<Callee>>,
}

impl Fact {
    pub fn new(clause: Clause, topic: &str, aspect: &str, text: String) -> Fact {
        Fact { key: format!("{topic}/{aspect}"), topic: topic.to_owned(), clause, text, is_notable: false }
    }

    pub fn notable(self, is_notable: bool) -> Fact {
        Fact { is_notable, ..self }
    }
}

impl Title {
    pub fn of(index: &ClassIndex, package: &str, target: &ClassName, test: &TestCase) -> Title {
        let callees = (0..test.program.len()).map(|at| Callee::of(index, package, &test.program, at)).collect();
        let subject = TestView { index, test, callees };
        let op = &test.program.statements[test.focus].op;
        let method = match &op.kind {
            OpKind::Construct(member) if member.owner == *target => "constructor".to_owned(),
            OpKind::Construct(_) => words::lower_camel(&words::of_type(&op.returns)) + "Constructor",
            OpKind::Call(member) | OpKind::CallStatic(member) if member.name.starts_with(char::is_lowercase) => {
                member.name.to_string()
            }
            OpKind::Block(block) if block.kind == mockless_model::BlockKind::Oracle => {
                let facts = vec![Fact::new(Clause::Result, "result", "plain", String::new())];
                let method = format!("{}ByContract", block.name);
                return Title { method, facts, said: vec![0] };
            }
            OpKind::Block(block) => block.name.clone(),
            _ => words::lower_camel(&op.member().map_or_else(|| words::of_type(&op.returns), |m| m.name.to_string())),
        };
        let method = if method.starts_with(char::is_alphabetic) { method } else { format!("call{method}") };
        Title::saying_the_notable(method, [outcome::facts(&subject), conditions::facts(&subject)].concat())
    }

    /// The title of a table: the facts that hold for all of its rows, and the `column` in which they differ.
    pub fn of_table(rows: &[&Title], result: &str, column: &str) -> Title {
        let is_common =
            |fact: &Fact| rows.iter().all(|row| row.facts.iter().any(|it| it.key == fact.key && it.text == fact.text));
        let mut facts: Vec<Fact> = rows[0].facts.iter().filter(|fact| is_common(fact)).cloned().collect();
        if !is_common(&rows[0].facts[0]) || rows[0].facts[0].text == "ReturnsText" {
            facts.retain(|fact| fact.topic != "result");
            let verb = if rows[0].facts[0].text.starts_with("Returns") { "Returns" } else { "Yields" };
            facts.insert(0, Fact::new(Clause::Result, "result", "plain", format!("{verb}Expected{result}")));
        }
        let has_condition = facts.iter().any(|fact| fact.is_notable && fact.clause != Clause::After);
        let each = format!("Each{}", if column == "Text" { "Input" } else { column });
        facts.insert(1, Fact::new(Clause::For, "column", "", each).notable(!has_condition));
        Title::saying_the_notable(rows[0].method.clone(), facts)
    }

    fn saying_the_notable(method: String, facts: Vec<Fact>) -> Title {
        let mut title = Title { method, facts, said: vec![0] };
        for at in 1..title.facts.len() {
            let fact = &title.facts[at];
            let is_said = title.said.iter().any(|&said| title.facts[said].clause == fact.clause);
            let limit = if title.said.len() == 1 { LONGEST } else { COMFORTABLE_LENGTH };
            if fact.is_notable && !is_said && title.with(at).name().len() <= limit {
                title = title.with(at);
            }
        }
        // If there is no condition to state, name the exception's class.
        if title.said.len() == 1 && title.facts[0].text == "Throws" { title.mentioning("result/exact") } else { title }
    }

    pub fn name(&self) -> String {
        let mut name = self.method.clone();
        let clauses = [
            (Clause::Result, ""),
            (Clause::Because, "Because"),
            (Clause::With, "With"),
            (Clause::When, "When"),
            (Clause::After, "After"),
            (Clause::For, "For"),
        ];
        for (clause, word) in clauses {
            let facts = self.said.iter().map(|&at| &self.facts[at]).filter(|fact| fact.clause == clause);
            let texts: Vec<&str> = facts.map(|fact| fact.text.as_str()).collect();
            if !texts.is_empty() {
                name = name + word + &texts.join("And");
            }
        }
        name
    }

    /// The names that an earlier run may have given this test, when it had to be told apart from other tests.
    pub fn possible_names(&self) -> impl Iterator<Item = String> + '_ {
        (0..self.facts.len()).map(|at| self.with(at).name()).chain([self.name()])
    }

    fn with(&self, fact: usize) -> Title {
        let mut title = self.clone();
        title.said.retain(|&said| self.facts[said].topic != self.facts[fact].topic);
        title.said.push(fact);
        title.said.sort_unstable();
        title
    }

    /// Adds the fact with this `key` to the name, unless it would replace a finer fact or make the name too long.
    fn mentioning(&self, key: &str) -> Title {
        let position = self.facts.iter().position(|fact| fact.key == key);
        let is_finer =
            |&at: &usize| self.said.iter().all(|&said| said < at || self.facts[said].topic != self.facts[at].topic);
        let longer = position.filter(is_finer).map(|at| self.with(at));
        longer.filter(|title| title.name().len() <= LONGEST).unwrap_or_else(|| self.clone())
    }
}

/// A different name for each title, none of them `taken`.
pub fn unique_names(mut titles: Vec<Title>, taken: &BTreeSet<String>) -> Vec<String> {
    loop {
        let mut groups: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (at, title) in titles.iter().enumerate() {
            groups.entry(title.name()).or_default().push(at);
        }
        let clashes = groups.iter().filter(|(name, group)| group.len() > 1 || taken.contains(*name));
        if clashes.filter(|(_, group)| tell_apart(&mut titles, group, taken)).count() == 0 {
            break;
        }
    }
    // No fact tells the remaining clashes apart, so they get an ending such as `WithOtherValues`.
    let mut used = taken.clone();
    let unique = |title: &Title| {
        let name = title.name();
        let variants = words::variants(&name);
        [name.clone()].into_iter().chain(variants).find(|name| used.insert(name.clone())).unwrap_or_default()
    };
    titles.iter().map(unique).collect()
}

/// Adds to a `group` of clashing titles the fact that makes most of them unique. Returns false if no fact helps.
fn tell_apart(titles: &mut [Title], group: &[usize], taken: &BTreeSet<String>) -> bool {
    let mut keys: Vec<(usize, &str)> =
        group.iter().flat_map(|&at| titles[at].facts.iter().map(|fact| fact.key.as_str()).enumerate()).collect();
    keys.sort_unstable_by_key(|&(at, key)| (key.ends_with(LAST_RESORT), at, key));
    let mut seen = BTreeSet::new();
    keys.retain(|(_, key)| seen.insert(*key));

    let free_names = |titles: &[Title]| {
        titles.iter().map(Title::name).filter(|name| !taken.contains(name)).collect::<BTreeSet<_>>().len()
    };
    let mut best: Vec<Title> = group.iter().map(|&at| titles[at].clone()).collect();
    let before = free_names(&best);
    let mut most = before;
    for (_, key) in keys {
        if most > before && key.ends_with(LAST_RESORT) {
            break;
        }
        let trial: Vec<Title> = group.iter().map(|&at| titles[at].mentioning(key)).collect();
        let free = free_names(&trial);
        if free > most {
            (most, best) = (free, trial);
        }
        if most == group.len() {
            break;
        }
    }
    for (&at, title) in group.iter().zip(best) {
        titles[at] = title;
    }
    most > before
}
