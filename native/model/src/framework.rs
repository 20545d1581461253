use serde::{Deserialize, Serialize};

use crate::FixtureScope;

/// What tests are written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Framework {
    Junit4,
    /// JUnit 5 and 6.
    Jupiter,
    TestNg,
}

impl Framework {
    /// The internal name of the class that holds its assertions.
    pub fn assertions(self) -> &'static str {
        match self {
            Framework::Junit4 => "org/junit/Assert",
            Framework::Jupiter => "org/junit/jupiter/api/Assertions",
            Framework::TestNg => "org/testng/Assert",
        }
    }

    /// The internal name of its `@Test`.
    pub fn test_annotation(self) -> &'static str {
        match self {
            Framework::Junit4 => "org/junit/Test",
            Framework::Jupiter => "org/junit/jupiter/api/Test",
            Framework::TestNg => "org/testng/annotations/Test",
        }
    }

    /// The internal names of the annotations for a fixture's set-up and tear-down.
    pub fn fixture_annotations(self, scope: FixtureScope) -> [String; 2] {
        let suffix = match (self, scope) {
            (Framework::Junit4, FixtureScope::Test) => "",
            (Framework::Jupiter, FixtureScope::Test) => "Each",
            (Framework::TestNg, FixtureScope::Test) => "Method",
            (Framework::Jupiter, FixtureScope::Class) => "All",
            (_, FixtureScope::Class) => "Class",
        };
        let package = self.test_annotation().trim_end_matches("Test");
        [format!("{package}Before{suffix}"), format!("{package}After{suffix}")]
    }

    /// The modifier that test classes and methods need, with its space.
    pub fn visibility(self) -> &'static str {
        if self == Framework::Jupiter { "" } else { "public " }
    }
}
