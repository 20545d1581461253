//! Experience memory: tests that passed, repairs that worked, code that failed and plans that could not be saved.

mod shape;

use std::path::Path;

use mockless_model::ClassName;
use mockless_store::{ListEntry, SharedList, forget_oldest};
use serde::{Deserialize, Serialize};
use similar::TextDiff;

use crate::check::{Finding, Level};

/// How many lessons of each kind are kept for one class, and (`MOST`) for all classes together.
const MOST_OF_A_CLASS: usize = 30;
const MOST: usize = 400;
/// A test or diff with more bytes than this is too long to show to the model as an example.
const EXAMPLE_BYTES: usize = 2500;
const NOTE_CHARS: usize = 300;

/// The least similarity at which a remembered error or test is worth showing.
const ALIKE: f64 = 0.3;
const SAME_CLASS_BONUS: f64 = 0.1;

/// The memory of a run, which its threads share. The default one stores nothing on disk.
#[derive(Default)]
pub struct Memory(SharedList<Entry>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    /// The message of the error that this recipe repaired.
    pub signature: String,
    pub correction: String,
    pub diff: String,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Entry {
    class: ClassName,
    lesson: Lesson,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum Lesson {
    /// A test that passed, with hashes of it and of its statements. `source` is empty if it is too long to show.
    Gold {
        source: String,
        test: u64,
        statements: Vec<u64>,
    },
    Recipe(Recipe),
    AntiPattern {
        statement: u64,
        code: String,
        error: String,
    },
    FailedTest {
        test: u64,
        error: String,
    },
    Unfixable {
        goal: String,
        error: String,
    },
}

impl Memory {
    /// The name of the file in the state folder that keeps the lessons between runs.
    pub const FILE: &str = "agents.memory";

    pub fn open(state_dir: &Path) -> Memory {
        Memory(SharedList::open(state_dir.join(Self::FILE)))
    }

    pub fn save(&self) {
        self.0.save();
    }

    /// Merges in the content of a [`Self::FILE`] that a shard wrote on another machine.
    pub fn add_file(&self, bytes: &[u8]) {
        self.0.add_file(bytes);
    }

    /// Returns warnings for the user about failures to read or write [`Self::FILE`].
    pub fn notes(&self) -> Vec<String> {
        self.0.notes()
    }

    /// Remembers a passing test, and forgets the failures that were blamed on its statements.
    pub fn record_gold(&self, class: &ClassName, source: &str) {
        let statements = shape::statements(source).iter().map(|statement| statement.shape).collect();
        let shown = if source.len() <= EXAMPLE_BYTES { source } else { "" };
        self.record(class, Lesson::Gold { source: shown.to_owned(), test: shape::of_test(source), statements });
    }

    pub fn record_fix(&self, class: &ClassName, error: &str, correction: &str, before: &str, after: &str) {
        let diff = TextDiff::from_lines(before, after).unified_diff().context_radius(1).to_string();
        if diff.len() <= EXAMPLE_BYTES {
            self.record(class, Lesson::Recipe(Recipe { signature: note(error), correction: note(correction), diff }));
        }
    }

    /// Remembers a failing test. `line` is that of the statement to blame, or 0.
    pub fn record_failure(&self, class: &ClassName, error: &str, source: &str, line: u32) {
        self.record(class, Lesson::FailedTest { test: shape::of_test(source), error: note(error) });
        if let Some(blamed) = shape::statements(source).iter().rfind(|statement| statement.lines.contains(&line)) {
            let (code, error) = (note(&blamed.text), note(error));
            self.record(class, Lesson::AntiPattern { statement: blamed.shape, code, error });
        }
    }

    pub fn record_unfixable(&self, class: &ClassName, goal: &str, error: &str) {
        self.record(class, Lesson::Unfixable { goal: note(goal), error: note(error) });
    }

    /// The statements that have failed in tests of the class, the latest first.
    pub fn anti_patterns(&self, class: &ClassName, most: usize) -> Vec<String> {
        self.latest(class, most, |lesson| match lesson {
            Lesson::AntiPattern { code, error, .. } => Some(format!("`{code}` gave: {error}")),
            _ => None,
        })
    }

    /// The plans for the class that no repair could save, the latest first.
    pub fn unfixable(&self, class: &ClassName, most: usize) -> Vec<String> {
        self.latest(class, most, |lesson| match lesson {
            Lesson::Unfixable { goal, error } => Some(format!("{goal} (it failed: {error})")),
            _ => None,
        })
    }

    /// Returns a finding for each earlier failure that the test repeats, as a whole or in one statement.
    pub fn repetitions(&self, class: &ClassName, source: &str) -> Vec<Finding> {
        let (whole, statements) = (shape::of_test(source), shape::statements(source));
        self.latest(class, usize::MAX, |lesson| {
            let (line, problem) = match lesson {
                Lesson::FailedTest { test, error } if *test == whole => (0, format!("This very test failed: {error}")),
                Lesson::AntiPattern { statement, error, .. } => {
                    let same = statements.iter().find(|it| it.shape == *statement)?;
                    (*same.lines.start(), format!("`{}` has failed before: {error}", same.text))
                }
                _ => return None,
            };
            Some(Finding::new(Level::Iteration, line, problem + ".", "Take another way, or fix what led to it."))
        })
    }

    pub fn nearest_recipe(&self, class: &ClassName, error: &str) -> Option<Recipe> {
        self.nearest(class, |lesson| match lesson {
            Lesson::Recipe(recipe) => Some((shape::similarity(&recipe.signature, &note(error)), recipe.clone())),
            _ => None,
        })
    }

    pub fn nearest_gold(&self, class: &ClassName, test: &str) -> Option<String> {
        self.nearest(class, |lesson| match lesson {
            Lesson::Gold { source, .. } => Some((shape::similarity(source, test), source.clone())),
            _ => None,
        })
    }

    fn record(&self, class: &ClassName, lesson: Lesson) {
        self.0.add(Entry { class: class.clone(), lesson });
    }

    fn latest<T>(&self, class: &ClassName, most: usize, pick: impl Fn(&Lesson) -> Option<T>) -> Vec<T> {
        self.0.read(|all| {
            let of_class = all.iter().rev().filter(|entry| entry.class == *class);
            of_class.filter_map(|entry| pick(&entry.lesson)).take(most).collect()
        })
    }

    fn nearest<T>(&self, class: &ClassName, score: impl Fn(&Lesson) -> Option<(f64, T)>) -> Option<T> {
        self.0.read(|all| {
            let scored = all.iter().filter_map(|entry| {
                let (likeness, found) = score(&entry.lesson).filter(|(likeness, _)| *likeness >= ALIKE)?;
                Some((likeness + if entry.class == *class { SAME_CLASS_BONUS } else { 0.0 }, found))
            });
            scored.max_by(|first, second| first.0.total_cmp(&second.0)).map(|(_, found)| found)
        })
    }
}

impl ListEntry for Entry {
    const KIND: &str = "memory";

    fn add_to(&self, list: &mut Vec<Entry>) {
        let refutes =
            |first: &Entry, second: &Entry| first.class == second.class && first.lesson.refutes(&second.lesson);
        if list.iter().any(|old| refutes(old, self)) {
            return;
        }
        list.retain(|old| old != self && !refutes(self, old));
        let is_of_kind = |old: &Entry| std::mem::discriminant(&old.lesson) == std::mem::discriminant(&self.lesson);
        list.push(self.clone());
        forget_oldest(list, |old| is_of_kind(old) && old.class == self.class, MOST_OF_A_CLASS);
        forget_oldest(list, is_of_kind, MOST);
    }
}

impl Lesson {
    /// Whether this is a passing test that contains what `other` blames. The fault then lay elsewhere.
    fn refutes(&self, other: &Lesson) -> bool {
        match (self, other) {
            (Lesson::Gold { statements, .. }, Lesson::AntiPattern { statement, .. }) => statements.contains(statement),
            (Lesson::Gold { test: passed, .. }, Lesson::FailedTest { test, .. }) => passed == test,
            _ => false,
        }
    }
}

/// Whether two tests differ only in names, comments and layout.
pub(crate) fn is_same_test(first: &str, second: &str) -> bool {
    shape::of_test(first) == shape::of_test(second)
}

fn note(text: &str) -> String {
    text.replace("\\n", " ").split_whitespace().collect::<Vec<_>>().join(" ").chars().take(NOTE_CHARS).collect()
}

#[cfg(test)]
mod tests;
