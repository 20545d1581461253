use mockless_java::{Encoding, LineEnding};
use mockless_model::{ClassName, Conventions, Framework, Literal, Member};

/// How a project wants its tests written.
#[derive(Clone, Debug)]
pub struct Style {
    pub framework: Framework,
    /// The source level: 8, 11, 17 and so on.
    pub release: u32,
    pub tag: Option<String>,
    /// The line ending of a new file. One that exists keeps its own.
    pub line_ending: LineEnding,
    /// The file's encoding. A character that it cannot hold is written as a Unicode escape.
    pub encoding: Encoding,
    /// The comments that a new file starts with, such as a licence.
    pub header: String,
    pub conventions: Conventions,
    /// The constants that the class under test declares or names.
    pub constants: Vec<Constant>,
    /// Whether a hand-written file may be added to.
    pub appends: bool,
    /// The team's class that the test class extends.
    pub base_class: Option<ClassName>,
}

#[derive(Clone, Debug)]
pub struct Constant {
    pub field: Member,
    pub value: Literal,
}

impl Style {
    /// A style with no tag, LF line ends and nothing but ASCII, which is right under every encoding.
    pub fn new(framework: Framework, release: u32) -> Style {
        Style {
            framework,
            release,
            tag: None,
            line_ending: LineEnding::Lf,
            encoding: Encoding::ASCII,
            header: String::new(),
            conventions: Conventions::default(),
            constants: Vec::new(),
            appends: false,
            base_class: None,
        }
    }

    /// The modifier of test classes and methods: `"public "`, or nothing.
    pub(crate) fn visibility(&self) -> &'static str {
        if self.conventions.is_public { "public " } else { self.framework.visibility() }
    }
}
