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

    /// The modifier that test classes and methods need, with its space.
    pub fn visibility(self) -> &'static str {
        if self == Framework::Jupiter { "" } else { "public " }
    }
}
