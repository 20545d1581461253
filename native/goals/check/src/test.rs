//! A test as its source shows it, before anything has run.

use mockless_jvm::check::wire::TestClass;
use mockless_model::ClassName;

use crate::problem::{Code, Problem};

pub struct Test {
    pub class: ClassName,
    pub method: String,
    pub root: TestClass,
    /// The path of the method's file from the module's folder, and the line of its name.
    pub file: String,
    pub line: u32,
    pub last_line: u32,
    pub is_disabled: bool,
    /// Whether it is judged. The other tests of its class are only run beside it.
    pub is_selected: bool,
    pub reading: Reading,
}

/// What the source of a selected test shows. The default claims nothing, and is that of a test with no Java source.
#[derive(Default)]
pub struct Reading {
    /// The problems that need no run to be certain.
    pub problems: Vec<Problem>,
    /// Whether the annotation that disables it says why.
    pub has_excuse: bool,
    /// The problems that hold only if the test adds no line and no kill.
    pub if_it_adds_nothing: Vec<Problem>,
    /// The name of a test that makes the same calls with the same values.
    pub twin: Option<String>,
    pub pinned_messages: Vec<PinnedMessage>,
    pub subjects: Vec<Subject>,
    /// Whether passing with every one of the subjects emptied would be a fault, and not the very behaviour.
    pub must_notice_emptying: bool,
    /// Whether its name says that the outcome is nothing, or that the input gives the method nothing to do.
    pub announces_nothing: bool,
    /// Whether its name says that a stream or an iterator is to be empty.
    pub is_about_no_elements: bool,
    /// Whether each assertion is in a loop, a branch or a callback.
    pub asserts_conditionally: bool,
    /// Whether it has a `try` or a callback, from which a failure might not get out.
    pub may_lose_failures: bool,
    /// Whether its name, or those of its subjects, say that the input is only checked.
    pub is_about_validating: bool,
    /// The names of the variables that its fixtures write.
    pub written_by_fixtures: Vec<String>,
    /// Whether it has no assertion, and does not say that not throwing is its point.
    pub is_silent: bool,
    pub asserts: bool,
    pub expects_exception: bool,
    /// The place of its first assertion, if a passing run has to reach one.
    pub first_assertion: Option<(String, u32)>,
    pub reach: Reach,
    /// Whether it, or a fixture, calls a method that changes a setting of the JVM.
    pub changes_settings: bool,
    /// The simple names of the project's classes that it calls and that no fixture mentions.
    pub calls_without_fixture: Vec<String>,
    /// The first mock of each class, without the spies.
    pub mocks: Vec<Mock>,
}

/// An exception's message that a test states. It is a problem unless the code that the test runs has the words.
pub struct PinnedMessage {
    /// The words, in lower case, that are not in the test's input.
    pub words: Vec<String>,
    /// The JDK's well-known phrases in it.
    pub phrases: Vec<&'static str>,
    pub problem: Problem,
}

pub struct Mock {
    pub class: ClassName,
    pub file: String,
    pub line: u32,
}

/// A method under test, with its overloads of that length and the methods that override it.
#[derive(Clone, PartialEq)]
pub struct Subject {
    pub class: ClassName,
    pub name: String,
    /// It is `None` for a method reference.
    pub arguments: Option<usize>,
}

/// Whether a test's own body may get to the project's code.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Reach {
    #[default]
    Possible,
    /// It calls only the JDK, but on objects that its set-up may have filled.
    ThroughFields,
    None,
}

impl Test {
    /// The name in reports, such as `com.acme.CartTest#adds`.
    pub fn name(&self) -> String {
        format!("{}#{}", self.class.binary(), self.method)
    }

    /// The name in messages, without the package.
    pub fn short_name(&self) -> String {
        format!("{}#{}", self.class.local(), self.method)
    }

    pub fn problem(&self, code: Code, message: impl Into<String>) -> Problem {
        code.at(&self.file, self.line, message)
    }

    /// Makes this one test of two methods with one name.
    pub fn add_overload(&mut self, mut other: Test) {
        let is_selected = self.is_selected || other.is_selected;
        match (self.is_disabled, other.is_disabled) {
            (true, true) => self.reading.has_excuse &= other.reading.has_excuse,
            (true, false) => *self = other,
            (false, true) => {}
            (false, false) => {
                if self.reading.is_silent != other.reading.is_silent {
                    self.blame_silence();
                    other.blame_silence();
                }
                self.reading.merge(other.reading);
            }
        }
        self.is_selected = is_selected;
    }

    /// No run can show that an overload asserts nothing, since one that does assert runs with it.
    fn blame_silence(&mut self) {
        let may_only_validate = self.reading.is_about_validating && !self.reading.subjects.is_empty();
        if self.reading.is_silent && !may_only_validate {
            self.reading.problems.push(self.problem(Code::NoAssertion, "It asserts nothing."));
        }
    }
}

impl Reading {
    /// Keeps what holds of two methods that run together. What spares one of them spares both.
    fn merge(&mut self, mut other: Reading) {
        other.subjects.retain(|subject| !self.subjects.contains(subject));
        other.mocks.retain(|mock| self.mocks.iter().all(|known| known.class != mock.class));
        self.subjects.extend(other.subjects);
        self.mocks.extend(other.mocks);
        self.problems.extend(other.problems);
        self.if_it_adds_nothing.extend(other.if_it_adds_nothing);
        self.pinned_messages.extend(other.pinned_messages);
        self.written_by_fixtures.extend(other.written_by_fixtures);
        self.calls_without_fixture.extend(other.calls_without_fixture);
        self.twin = None;
        self.first_assertion = self.first_assertion.take().or(other.first_assertion);
        if self.reach != other.reach {
            self.reach = Reach::Possible;
        }
        self.must_notice_emptying &= other.must_notice_emptying;
        self.is_about_validating &= other.is_about_validating;
        self.is_silent &= other.is_silent;
        self.announces_nothing |= other.announces_nothing;
        self.is_about_no_elements |= other.is_about_no_elements;
        self.asserts_conditionally |= other.asserts_conditionally;
        self.may_lose_failures |= other.may_lose_failures;
        self.asserts |= other.asserts;
        self.expects_exception |= other.expects_exception;
        self.changes_settings |= other.changes_settings;
    }
}

impl Subject {
    pub fn short_name(&self) -> String {
        format!("{}#{}", self.class.local(), self.name)
    }
}

/// The top-level class that a class is, or is nested in.
pub fn top_level(class: &ClassName) -> ClassName {
    let name = class.as_str();
    let nested = class.local().char_indices().skip(1).find(|(_, letter)| *letter == '$');
    ClassName::new(&name[..nested.map_or(name.len(), |(at, _)| name.len() - class.local().len() + at)])
}
