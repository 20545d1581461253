//! The list of the problems that a test can have. `docs/check.md` has a row for each.

use serde::{Serialize, Serializer};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    pub code: Code,
    pub message: String,
    /// The path from the module's folder.
    pub file: String,
    pub line: u32,
    pub next_step: &'static str,
    /// Java code that does what the next step says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<String>,
}

macro_rules! codes {
    ($($code:ident = $name:literal, $meaning:literal, $next_step:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Code { $($code),* }

        impl Code {
            #[cfg(test)]
            const ALL: &[Code] = &[$(Code::$code),*];

            /// The name in reports. It never changes.
            pub fn name(self) -> &'static str {
                match self { $(Code::$code => $name),* }
            }

            pub fn meaning(self) -> &'static str {
                match self { $(Code::$code => $meaning),* }
            }

            pub fn next_step(self) -> &'static str {
                match self { $(Code::$code => $next_step),* }
            }
        }
    };
}

codes! {
    Fails = "fails",
        "The test fails alone, and after every other test that was tried.",
        "Run it to see the message, and correct the test or the code.";
    Disabled = "disabled",
        "The test is switched off with no reason given, so it checks nothing.",
        "Make it pass and switch it on, delete it, or state the reason in the annotation.";
    DependsOnTest = "depends-on-test",
        "The test passes only after another one has run.",
        "Set up what it needs in the test itself, or before each test.";
    Polluted = "polluted",
        "The test passes alone, and fails after another one.",
        "Give each test its own objects, or reset the shared state before each test.";
    Pollutes = "pollutes",
        "The test leaves something behind that fails another one.",
        "Put back what it changes, in a tear-down method or a finally block.";
    LeaksState = "leaks-state",
        "The test leaves a static field of the project, or a setting of the JVM, changed.",
        "Put back what it changes, in a tear-down method or a finally block.";
    Flaky = "flaky",
        "The test both passed and failed, with nothing changed.",
        "Look for threads, identity hashes, and files that an earlier run has left.";
    DependsOnClock = "depends-on-clock",
        "The outcome changes with the date, or with the speed of the machine.",
        "Pass in a fixed Clock or date, and assert no elapsed time.";
    DependsOnChance = "depends-on-chance",
        "The outcome changes with a random number.",
        "Use fixed values, or pass in a Random with a seed.";
    DependsOnEnvironment = "depends-on-environment",
        "The outcome changes with a variable or property that the build does not state.",
        "Pass the value in, or state it in the build file.";
    DependsOnMachine = "depends-on-machine",
        "The outcome changes with the system, the user, the cores, the JDK, the paths or the line ends.",
        "Pass the value in, or assert what holds on every machine.";
    DependsOnLocale = "depends-on-locale",
        "The outcome changes with the default locale or charset.",
        "Name the Locale or Charset, in the code or in the test.";
    DependsOnZone = "depends-on-zone",
        "The outcome changes with the default time zone.",
        "Name the zone, in the code or in the test.";
    HashOrder = "hash-order",
        "The outcome changes with the order in which a HashMap or HashSet iterates.",
        "Compare sets or maps, or sort first.";
    Sleeps = "sleeps",
        "The test sleeps, which is slow, and too short on a busy machine.",
        "Wait for the event itself, with a latch, a future or join, or pass in a Clock.";
    NoAssertion = "no-assertion",
        "The test asserts nothing.",
        "Assert the result, what changed, or an exception. If only not throwing matters, say so in its name.";
    Tautology = "tautology",
        "Every assertion holds whatever the code does.",
        "Compare what the code gives with a value that the test states.";
    AssertionsNotRun = "assertions-not-run",
        "The test passes without reaching any of its assertions.",
        "Assert outside the condition, loop or callback, or give it input that gets there.";
    SwallowedFailure = "swallowed-failure",
        "A failure is caught or lost, and the test passes all the same.",
        "Let it reach the test. To expect an exception, use assertThrows, or fail() after the call.";
    NothingOfProject = "no-production-code",
        "The test checks only mocks, the JDK or itself.",
        "Call the project's code and assert what it does, or delete the test.";
    PassesEmptied = "passes-emptied",
        "The test still passes when the method under test does nothing.",
        "Assert the exact result of the call, or what it changed.";
    WeakAssertion = "weak-assertion",
        "The test asserts only that something is there, or its type or size.",
        "Assert the content.";
    BroadException = "broad-exception",
        "Almost any exception passes the test, even one from a mistake.",
        "Expect the class that the code throws.";
    SetUpFailure = "set-up-failure",
        "The test expects an exception that comes of its own set-up.",
        "Provide what is missing, and assert the result.";
    HashValue = "hash-value",
        "An assertion pins the value of a hash code.",
        "Compare the hash codes of two equal objects.";
    ComparisonSize = "comparison-size",
        "An assertion pins the size of a comparison's result.",
        "Assert only its sign.";
    TextLength = "text-length",
        "The test pins the length of a text in place of its content.",
        "Assert the content.";
    ForeignText = "foreign-text",
        "An assertion pins a text that the JDK or another library words.",
        "Assert the exception's class, or only the project's own part of the text.";
    ForeignClass = "foreign-class",
        "An assertion pins a class that is a detail of the implementation.",
        "Assert the content, or a public interface.";
    JdkFact = "jdk-fact",
        "An assertion depends on the members of a class of the JDK.",
        "Pass a class of the project or of the test.";
    PrivateAccess = "private-access",
        "The test reaches a private member by reflection.",
        "Go through the methods that callers use.";
    Duplicate = "duplicate",
        "Another test makes the same calls with the same values, and this one adds no line and no kill.",
        "Delete it, or give it other input.";
    Mock = "mock",
        "The test mocks a type that it can build.",
        "Use a real object, and assert its state in place of verifying calls.";
}

impl Code {
    pub fn at(self, file: &str, line: u32, message: impl Into<String>) -> Problem {
        let (file, message) = (file.to_owned(), message.into());
        Problem { code: self, message, file, line, next_step: self.next_step(), example: None }
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_a_row_for_each_code() {
        let manual = include_str!("../../../../docs/check.md");
        let row = |code: &Code| format!("| `{}` | {} | {} |", code.name(), code.meaning(), code.next_step());

        let missing: Vec<String> = Code::ALL.iter().map(row).filter(|row| !manual.contains(row)).collect();

        assert!(missing.is_empty(), "{}", missing.join("\n"));
    }
}
