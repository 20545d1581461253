//! What the worker has seen of a response, and whether a test may expect it.

use mockless_index::ClassIndex;
use mockless_java::exceptions::{PRECONDITION_CLASSES, PRECONDITIONS, RAISED_BY_THE_JVM, SET_UP_FAILURES};
use mockless_java::frameworks::has_word;
use mockless_model::{ClassName, Origin};

/// The packages of the exceptions by which Spring refuses what it cannot bind or validate.
const OF_BINDING: [&str; 6] = [
    "org.springframework.web.bind.",
    "org.springframework.web.method.annotation.",
    "org.springframework.web.multipart.support.",
    "org.springframework.validation.",
    "org.springframework.http.converter.HttpMessageNotReadable",
    "validation.ConstraintViolation",
];
/// With these statuses, Spring says that no handler takes the request.
const OF_ROUTING: [u16; 3] = [405, 406, 415];

#[derive(Clone, Default)]
pub struct Reply {
    pub facts: Vec<Fact>,
}

#[derive(Clone, PartialEq)]
pub struct Fact {
    /// Such as `status`, `header:Location` or `json:$.name`.
    pub key: String,
    /// `s` for a string, `n` for a number, `l` for a `Long`, `b` for a flag and `o` for anything else.
    pub kind: char,
    pub value: String,
}

/// How a request ended, the best for an ordinary one first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Success,
    /// The response blames the client.
    Refusal,
    /// The project threw an exception on purpose, and nothing handled it.
    Threw,
    /// The response reports an error of the server.
    Fault,
    /// Something crashed, or was not set up.
    Broken,
}

impl Reply {
    pub fn read(pages: &str) -> Reply {
        let fact = |entry: &str| {
            let (key, value) = entry.strip_suffix('\u{3}')?.split_once('\u{2}')?;
            let mut letters = value.chars();
            Some(Fact { key: key.to_owned(), kind: letters.next()?, value: letters.as_str().replace('\u{4}', "@") })
        };
        Reply { facts: pages.split_inclusive('\u{3}').filter_map(fact).collect() }
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.facts.iter().find(|fact| fact.key == key).map(|fact| fact.value.as_str())
    }

    fn all<'r>(&'r self, key: &'r str) -> impl Iterator<Item = &'r str> {
        self.facts.iter().filter(move |fact| fact.key == key).map(|fact| fact.value.as_str())
    }

    pub fn status(&self) -> u16 {
        self.get("status").and_then(|status| status.parse().ok()).unwrap_or(0)
    }

    pub fn exception(&self) -> Option<&str> {
        self.get("escaped").or(self.get("resolved"))
    }

    pub fn has_field_errors(&self) -> bool {
        self.facts.iter().any(|fact| fact.key.starts_with("error:"))
    }

    /// Whether the request was refused for the form of its values.
    pub fn is_rejection(&self) -> bool {
        let is_of_binding = self.get("resolved").is_some_and(|class| OF_BINDING.iter().any(|it| class.contains(it)));
        self.has_field_errors() || is_of_binding || [400, 422].contains(&self.status())
    }

    pub fn verdict(&self, index: &ClassIndex) -> Verdict {
        let is_crash = |class: &str| {
            let name = class.rsplit('.').next().unwrap_or(class);
            RAISED_BY_THE_JVM.contains(&name)
                || has_word(SET_UP_FAILURES, name)
                || name.ends_with("Error")
                || ["IndexOutOfBoundsException", "UnsupportedOperationException", "NoHandlerFoundException"]
                    .contains(&name)
        };
        let (status, is_meant) = (self.status(), self.is_meant(index));
        let has_crashed = self.exception().into_iter().chain(self.all("cause")).any(is_crash);
        match self.exception() {
            _ if has_crashed || (OF_ROUTING.contains(&status) && !is_meant) => Verdict::Broken,
            Some(_) if self.get("escaped").is_some() && is_meant => Verdict::Threw,
            _ if status == 0 => Verdict::Broken,
            Some(_) if is_meant => Verdict::Refusal,
            _ if status >= 500 => Verdict::Fault,
            Some(_) => Verdict::Refusal,
            None if status >= 400 || self.has_field_errors() => Verdict::Refusal,
            None => Verdict::Success,
        }
    }

    /// Whether the project's own code made the exception, or had a precondition make it.
    pub fn is_meant(&self, index: &ClassIndex) -> bool {
        let is_own = |class: &str| index.class(&ClassName::new(class)).is_some_and(|it| it.origin == Origin::Project);
        let is_helper = |(class, method): &(&str, &str)| {
            PRECONDITION_CLASSES.contains(&class.rsplit('.').next().unwrap_or(class))
                || (PRECONDITIONS.contains(method)
                    && !self.exception().is_some_and(|it| it.ends_with("NoSuchElementException")))
        };
        let thrower = self.all("frame").filter_map(|frame| frame.rsplit_once('.')).find(|frame| !is_helper(frame));
        self.exception().is_some_and(is_own) || thrower.is_some_and(|(class, _)| is_own(class))
    }

    /// What tells one way of ending from another.
    pub fn outcome(&self) -> Vec<&Fact> {
        let tells = |key: &str| ["status", "view", "escaped", "resolved"].contains(&key) || key.starts_with("error:");
        self.facts.iter().filter(|fact| tells(&fact.key)).collect()
    }

    /// The parts that the response has, with the sizes of its lists.
    pub fn outline(&self) -> Vec<(&str, &str)> {
        let is_size = |fact: &Fact| fact.key.starts_with("size:") || fact.key.ends_with("|size");
        // A server sends no body with this status, though `MockMvc` keeps one.
        let is_sent = |fact: &&Fact| self.status() != 204 || !fact.key.contains('$');
        self.facts
            .iter()
            .filter(is_sent)
            .map(|fact| (fact.key.as_str(), if is_size(fact) { fact.value.as_str() } else { "" }))
            .collect()
    }

    pub fn brief(&self) -> String {
        let facts = self.facts.iter().filter(|fact| !fact.key.contains(':') || fact.key.starts_with("error:"));
        facts.map(|fact| format!("{}={}", fact.key, fact.value)).collect::<Vec<_>>().join(" ")
    }
}
