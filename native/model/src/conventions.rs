//! The conventions of a project's own tests. The defaults are for a project that has no tests.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conventions {
    pub assertions: AssertionLibrary,
    pub naming: Naming,
    /// Whether test methods carry `@DisplayName`.
    pub display_names: bool,
    /// Whether test classes and methods are `public` even where the framework does not need it.
    pub is_public: bool,
    /// Whether locals are declared with `var`.
    pub uses_var: bool,
    pub finals: Finals,
    pub imports: ImportHabits,
    /// One level of indentation: spaces or a tab.
    pub indent: String,
    pub line_length: usize,
    /// Whether assertions on one subject are chained, as in `assertThat(list).hasSize(1).contains(x)`.
    pub chains_assertions: bool,
    /// Whether related assertions are grouped in `assertAll`.
    pub groups_assertions: bool,
}

/// Which variables the tests declare `final` when nothing assigns to them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Finals {
    pub locals: bool,
    pub parameters: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AssertionLibrary {
    /// The assertions that come with JUnit or TestNG.
    Framework,
    AssertJ,
    Hamcrest,
    Truth,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Naming {
    /// `withdrawThrowsWhenAmountExceedsBalance`
    Plain,
    /// `testWithdrawThrowsWhenAmountExceedsBalance`
    TestPrefix,
    /// `shouldThrowOnWithdrawWhenAmountExceedsBalance`
    Should,
    /// `withdraw_amountExceedsBalance_throws`
    Parts,
    /// `withdraw_throws_when_amount_exceeds_balance`
    SnakeCase,
    /// `givenAmountExceedsBalance_whenWithdraw_thenThrows`
    GivenWhenThen,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImportHabits {
    pub static_first: bool,
    /// Whether static imports use a wildcard, as in `import static org.junit.Assert.*;`.
    pub static_wildcards: bool,
    /// Whether assertions are written as `Assert.assertEquals(…)`, with no static import.
    pub qualifies_assertions: bool,
    pub java_packages: JavaImports,
}

/// Where `java.*` and `javax.*` stand among the plain imports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum JavaImports {
    /// In one alphabetical block with the rest.
    Sorted,
    /// In a block of their own before the rest.
    First,
    /// In a block of their own after the rest.
    Last,
}

impl Default for Conventions {
    fn default() -> Conventions {
        Conventions {
            assertions: AssertionLibrary::Framework,
            naming: Naming::Plain,
            display_names: false,
            is_public: false,
            uses_var: false,
            finals: Finals::default(),
            imports: ImportHabits {
                static_first: true,
                static_wildcards: false,
                qualifies_assertions: false,
                java_packages: JavaImports::Sorted,
            },
            indent: "    ".to_owned(),
            line_length: 120,
            chains_assertions: false,
            groups_assertions: false,
        }
    }
}
