use mockless_java::LineEnding;
use mockless_model::{Conventions, Framework, Literal, Member};

/// How a project wants its tests written.
#[derive(Clone, Debug)]
pub struct Style {
    pub framework: Framework,
    /// The source level: 8, 11, 17 and so on.
    pub release: u32,
    pub tag: Option<String>,
    /// For a new file. One that exists keeps its own.
    pub line_ending: LineEnding,
    pub repertoire: Repertoire,
    /// The comments that a new file starts with, such as a licence.
    pub header: String,
    pub conventions: Conventions,
    /// The constants that the class under test declares or names.
    pub constants: Vec<Constant>,
    /// Whether a hand-written file may be added to.
    pub appends: bool,
}

#[derive(Clone, Debug)]
pub struct Constant {
    pub field: Member,
    pub value: Literal,
}

/// The characters that the source encoding can hold. Any other is written as a Unicode escape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repertoire {
    Ascii,
    Latin1,
    Unicode,
}

impl Style {
    /// No tag, LF, and nothing but ASCII, which is right under every encoding.
    pub fn new(framework: Framework, release: u32) -> Style {
        Style {
            framework,
            release,
            tag: None,
            line_ending: LineEnding::Lf,
            repertoire: Repertoire::Ascii,
            header: String::new(),
            conventions: Conventions::default(),
            constants: Vec::new(),
            appends: false,
        }
    }

    /// The modifier of test classes and methods, with its space.
    pub(crate) fn visibility(&self) -> &'static str {
        if self.conventions.is_public { "public " } else { self.framework.visibility() }
    }
}

impl Repertoire {
    /// From a Java charset name. One that is not known here gets ASCII.
    pub fn of_encoding(name: &str) -> Repertoire {
        let name = name.to_ascii_uppercase().replace(['-', '_'], "");
        match name.as_str() {
            "ISO88591" | "LATIN1" | "WINDOWS1252" | "CP1252" => Repertoire::Latin1,
            _ if name.starts_with("UTF") => Repertoire::Unicode,
            _ => Repertoire::Ascii,
        }
    }

    pub fn holds(self, character: char) -> bool {
        match self {
            Repertoire::Ascii => character.is_ascii(),
            Repertoire::Latin1 => character.is_ascii() || ('\u{a0}'..='\u{ff}').contains(&character),
            Repertoire::Unicode => true,
        }
    }
}
