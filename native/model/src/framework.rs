use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Framework {
    Junit4,
    /// JUnit 5 and 6.
    Jupiter,
    TestNg,
}

impl Framework {
    /// The class that holds the framework's assertions, named with slashes.
    pub fn assertions(self) -> &'static str {
        match self {
            Framework::Junit4 => "org/junit/Assert",
            Framework::Jupiter => "org/junit/jupiter/api/Assertions",
            Framework::TestNg => "org/testng/Assert",
        }
    }

    /// The framework's `@Test` annotation, named with slashes.
    pub fn test_annotation(self) -> &'static str {
        match self {
            Framework::Junit4 => "org/junit/Test",
            Framework::Jupiter => "org/junit/jupiter/api/Test",
            Framework::TestNg => "org/testng/annotations/Test",
        }
    }

    /// The modifier that the framework needs on test classes and methods, with a space after it.
    pub fn visibility(self) -> &'static str {
        if self == Framework::Jupiter { "" } else { "public " }
    }
}
