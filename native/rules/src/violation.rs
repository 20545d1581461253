//! The list of the rules, and what is reported when a test breaks one.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Violation {
    pub rule: Rule,
    pub place: Place,
    /// Whether the project is better off without the test. If not, the violation only makes the test worse.
    pub is_worthless: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    /// The position of a statement in a program.
    Statement(usize),
    /// A line of a source file.
    Line(u32),
}

macro_rules! rules {
    ($($rule:ident = $code:literal, $problem:literal, $next_step:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Rule { $($rule),* }

        impl Rule {
            pub const ALL: &[Rule] = &[$(Rule::$rule),*];

            /// The name of the rule in reports. It never changes.
            pub fn code(self) -> &'static str {
                match self { $(Rule::$rule => $code),* }
            }

            pub fn problem(self) -> &'static str {
                match self { $(Rule::$rule => $problem),* }
            }

            pub fn next_step(self) -> &'static str {
                match self { $(Rule::$rule => $next_step),* }
            }
        }
    };
}

rules! {
    TrivialSubject = "trivial-subject",
        "The test is about a plain accessor, a constant or a constructor that only stores.",
        "Test a method with logic.";
    GeneratedSubject = "generated-subject",
        "The test is about code that a tool or the compiler wrote.",
        "Test a method that has source.";
    HiddenMutator = "hidden-mutator",
        "The set-up changes an object through a member that is not public.",
        "Reach that state as a caller would.";
    NoAssertion = "no-assertion",
        "The test asserts nothing.",
        "Assert the result, what changed, or an exception.";
    VagueAssertions = "vague-assertions",
        "The test asserts only that something is there, or its type or size.",
        "Assert the content.";
    AssertsInput = "asserts-input",
        "The assertion reads back a value that the test stored, and that the call cannot change.",
        "Assert what the call did.";
    HashValue = "hash-value",
        "The assertion pins the value of a hash code.",
        "Compare the hash codes of two equal objects.";
    ComparisonSize = "comparison-size",
        "The assertion pins the size of a comparison's result.",
        "Assert only its sign.";
    TextLength = "text-length",
        "The assertion pins the length of a text.",
        "Assert its content.";
    ForeignText = "foreign-text",
        "The assertion pins a text that another library words.",
        "Assert only the project's own part of it.";
    ForeignClass = "foreign-class",
        "The assertion pins a class that another library may replace.",
        "Assert the content, or a public type.";
    JdkFact = "jdk-fact",
        "The assertion depends on the members of a class of the JDK.",
        "Pass a class of the project or of the test.";
    SetUpFailure = "set-up-failure",
        "The test expects an exception that comes of its own set-up.",
        "Provide what is missing, and assert the result.";
    ForeignException = "foreign-exception",
        "The test expects an exception of another library that the project's code never names.",
        "Expect one that the project throws or documents.";
    Debris = "debris",
        "A text holds characters that no person would type.",
        "Use a plausible value, with at most one thing wrong.";
    EmptyKey = "empty-key",
        "A key or a name is empty.",
        "Use a plausible one.";
    SameObjectTwice = "same-object-twice",
        "One object is passed for two parameters, so a mix-up would go unseen.",
        "Pass two that differ.";
    AllZeros = "all-zeros",
        "All the numbers that go into the call are zero, so a mix-up would go unseen.",
        "Use numbers that differ.";
    InternalCollaborator = "internal-collaborator",
        "The test uses a shaded or internal class of another library.",
        "Use the plainest public implementation.";
    FillerName = "filler-name",
        "The name has words that say nothing.",
        "Name the outcome and its cause.";
    DiscardedCall = "discarded-call",
        "The result of a call that changes nothing is not used.",
        "Remove the call, or assert its result.";
    RepeatedCall = "repeated-call",
        "A call is repeated to no effect.",
        "Remove the repetition.";
    DeepNesting = "deep-nesting",
        "Calls are nested more than three deep.",
        "Name an inner value with a variable.";
}

impl Rule {
    /// Whether the rule says that the method is not worth any test. A user who names the method overrules that.
    pub fn is_about_subject(self) -> bool {
        matches!(self, Rule::TrivialSubject | Rule::GeneratedSubject | Rule::AssertsInput)
    }

    /// A violation that makes the test worse.
    pub(crate) fn at(self, place: Place) -> Violation {
        Violation { rule: self, place, is_worthless: false }
    }
}

impl Violation {
    pub(crate) fn worthless_if(self, is_worthless: bool) -> Violation {
        Violation { is_worthless, ..self }
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place {
            Place::Statement(position) => write!(f, "statement {position}")?,
            Place::Line(line) => write!(f, "line {line}")?,
        }
        write!(f, " [{}]: {} {}", self.rule.code(), self.rule.problem(), self.rule.next_step())
    }
}
