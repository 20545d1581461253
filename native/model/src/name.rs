use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A class's name as class files spell it: `java/util/Map$Entry`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ClassName(Arc<str>);

/// Whether a method's name says that it asks for something, as `findByCode` does, and has no effect of its own.
pub fn is_question(method: &str) -> bool {
    let verbs = [
        "get", "find", "lookup", "load", "fetch", "list", "search", "select", "query", "count", "exists", "is", "has",
        "can",
    ];
    verbs.iter().filter_map(|verb| method.strip_prefix(verb)).any(|rest| !rest.starts_with(char::is_lowercase))
}

impl ClassName {
    /// Takes a binary name, with either slashes or dots between its packages.
    pub fn new(name: &str) -> Self {
        if name.contains('.') { Self(name.replace('.', "/").into()) } else { Self(name.into()) }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The name with dots, such as `java.util.Map$Entry`, as `Class.forName` wants it.
    pub fn binary(&self) -> String {
        self.0.replace('/', ".")
    }

    /// The package with slashes, such as `java/util`. It is empty for the default package.
    pub fn package(&self) -> &str {
        self.0.rsplit_once('/').map_or("", |(package, _)| package)
    }

    /// The name without its package, such as `Map$Entry`. Only [`crate::Nesting`] tells whether a `$` marks nesting.
    pub fn local(&self) -> &str {
        self.0.rsplit_once('/').map_or(&self.0, |(_, local)| local)
    }

    pub fn is(&self, internal: &str) -> bool {
        &*self.0 == internal
    }
}

impl fmt::Display for ClassName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.binary())
    }
}

impl fmt::Debug for ClassName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
