//! The types of `diff/result.json`. `docs/diff.md` describes the fields.

pub use mockless_search::diff::Kind;
use serde::{Deserialize, Serialize};

pub const FORMAT_VERSION: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub format_version: u32,
    pub before: String,
    pub differences: Vec<Difference>,
    pub changes: Vec<Change>,
    pub api_changes: Vec<String>,
    pub left: Vec<String>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Difference {
    pub id: String,
    pub kind: Kind,
    pub class: String,
    pub method: String,
    pub is_public: bool,
    /// Positions in [`Record::changes`].
    pub changes: Vec<usize>,
    pub example: String,
    pub expression: String,
    pub was: String,
    pub now: String,
    pub test: String,
    pub test_source: String,
    pub can_be_accepted: bool,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    pub class: String,
    pub method: String,
    pub file: Option<String>,
    pub first_line: Option<u32>,
    pub last_line: Option<u32>,
    pub status: Status,
    pub runs: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Differs,
    NoDifferenceSeen,
    NotReached,
    /// No program that runs it could be run on the old version too.
    NotCompared,
}

impl Difference {
    /// Such as "New crash in Cart.total".
    pub fn title(&self) -> String {
        let class = self.class.rsplit(['.', '$']).next().unwrap_or(&self.class);
        let call = if self.method == "<init>" { format!("new {class}") } else { format!("{class}.{}", self.method) };
        format!("{}{} in {call}", self.rule().1, if self.is_public { "" } else { " (not public)" })
    }

    /// The id and the words of its kind.
    pub fn rule(&self) -> (&'static str, &'static str) {
        match self.kind {
            Kind::NewCrash => ("diff.new-crash", "New crash"),
            Kind::Exception => ("diff.exception", "Changed exception"),
            Kind::Result => ("diff.result", "Changed result"),
            Kind::State => ("diff.state", "Changed state"),
            Kind::Collaborator => ("diff.collaborator", "Changed call to a collaborator"),
            Kind::FixedCrash => ("diff.fixed-crash", "Fixed crash"),
        }
    }
}
