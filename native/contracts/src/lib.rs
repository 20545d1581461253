//! What code should do, by its documentation: a catalogue of the JDK's contracts, the plain promises in a project's
//! Javadoc, and oracles that a model writes. Nothing here runs Java or touches a file.

mod deviations;
mod doc;
mod oracle;
mod parts;
mod preconditions;
mod promises;
mod snippet;
pub mod trial;
pub mod writing;

use mockless_index::ClassIndex;
use mockless_model::contract::{Oracle, Source};

pub use deviations::deviation;
pub use oracle::{comment, read as read_oracles, simple_params};
pub use parts::{Part, parts};
pub use preconditions::excuses_crash;
pub use promises::promises;

macro_rules! contracts {
    ($($name:literal),*) => { [$(include_str!(concat!("../catalogue/", $name, "Contract.java"))),*] };
}

/// The contracts, the most basic first. A fault in an early one explains the failures of later ones.
const CATALOGUE: [&str; 21] = contracts![
    "Iterator",
    "ListIterator",
    "Collection",
    "Iterable",
    "Map",
    "CharSequence",
    "Object",
    "List",
    "Set",
    "Deque",
    "Queue",
    "SortedMap",
    "Entry",
    "Comparable",
    "Comparator",
    "InputStream",
    "Reader",
    "OutputStream",
    "Writer",
    "Closeable",
    "Serializable"
];

pub fn catalogue(index: &ClassIndex) -> Vec<Oracle> {
    CATALOGUE.iter().flat_map(|source| oracle::read(index, source, Source::Catalogue, None)).collect()
}
