//! Finds the words in a class's Javadoc by which it departs from a contract on purpose.

use std::sync::LazyLock;

use mockless_analysis::Knowledge;
use mockless_model::contract::{Oracle, Role, Source};
use mockless_model::{ClassName, Origin};
use regex_lite::Regex;

use crate::doc::{Doc, pattern};

static DEPARTS: LazyLock<Regex> = LazyLock::new(|| {
    let verbs =
        "violat\\w+|breaks?|breaking|broken|deviat\\w+|departs?|contrary to|differs? from|unlike|incompatible with";
    let denials =
        "(?:not|n't|never) (?:\\w+ ){0,2}(?:conform|compl[yi]|follow|obey|hono|adher|respect|fulfil|satisf|meet)\\w*";
    let rules = "contracts?|interface|specification|spec|api";
    pattern(&format!(
        "(?i)\\b(?:{verbs}|{denials})\\b[^.]{{0,80}}\\b(?:{rules})\\b|\\bcontracts?\\b[^.]{{0,40}}\\b(?:violated|broken)\
         |\\b(?:{rules})\\b[^.]*\\.[^.]{{0,40}}\\b(?:breaks|violates) (?:these|those|them)\\b\
         |\\(violation\\)|not a general.purpose"
    ))
});

/// Phrases for a container that stores elements differently from its interface, such as a case-insensitive map.
static SPECIAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(?:(?:seamlessly|automatically) grows?|(?:collection|list|set) of values (?:against|for|per)|case.insensitive|bidirectional)\b",
    )
});
/// Phrases for a container whose content changes by itself, such as an expiring map. That affects `equals` too.
static UNSTEADY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\b(?:expir\w+|evict\w*|a default value (?:if|when|for)|on demand)\b"));
/// Phrases for a list iterator whose indexes are those of the list underneath, and not of its own way through that.
static RENUMBERED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\b(?:backwards?|in reverse|loops?|looping|restarts?|cyclic)\b"));
const CONTAINERS: [&str; 7] = [
    "java/util/Collection",
    "java/util/List",
    "java/util/Set",
    "java/util/Queue",
    "java/util/Deque",
    "java/util/Map",
    "java/util/SortedMap",
];

/// Finds Javadoc by which one of `classes`, or a supertype outside the JDK, admits to breaking the rule that the oracle
/// checks. Returns the class that says so, and its words.
pub fn deviation(knowledge: &Knowledge, oracle: &Oracle, classes: &[ClassName]) -> Option<(ClassName, String)> {
    let index = knowledge.index();
    let family = classes.iter().flat_map(|class| {
        let outer = ClassName::new(class.as_str().split('$').next().unwrap_or_default());
        [class.clone(), outer].into_iter().flat_map(|class| [vec![class.clone()], index.supertypes(&class)].concat())
    });
    let mut documented = family.filter(|class| index.class(class).is_some_and(|info| info.origin != Origin::Jdk));
    documented.find_map(|class| Some((class.clone(), said_by(knowledge, oracle, &class)?)))
}

fn said_by(knowledge: &Knowledge, oracle: &Oracle, class: &ClassName) -> Option<String> {
    // A class with `writeReplace` has chosen what its serial form keeps, so a copy may differ.
    let is_replaced = knowledge.index().class(class)?.method("writeReplace", "()Ljava/lang/Object;").is_some();
    if is_replaced && oracle.contract.is("java/io/Serializable") {
        return Some("writeReplace".to_owned());
    }
    // An oracle that a model wrote from this class's own Javadoc cannot be excused by the same Javadoc.
    let node =
        knowledge.unit(class)?.class(class).filter(|_| oracle.source != Source::Model || oracle.contract != *class)?;
    let is_concerned = |name: &str| oracle.methods.iter().any(|method| &*method.name == name);
    let methods = node.members().filter(|member| is_concerned(member.name()));
    for text in methods.filter_map(|method| method.javadoc()).map(|comment| Doc::read(comment).text()) {
        let lower = text.to_lowercase();
        if let Some(word) = oracle.unless.iter().find(|word| lower.contains(&word.to_lowercase())) {
            return Some(word.clone());
        }
        if let Some(found) = DEPARTS.find(&text) {
            return Some(found.as_str().to_owned());
        }
    }
    // A class comment can excuse unequal copies, but never a failure to serialize and deserialize at all.
    let may_be_lifted = !oracle.methods.is_empty() || oracle.params.iter().any(|(_, role)| *role == Role::Twin);
    let body = Doc::read(node.javadoc().filter(|_| may_be_lifted)?).body;
    let is_of_contents =
        CONTAINERS.contains(&oracle.contract.as_str()) && !is_concerned("equals") && !is_concerned("hashCode");
    let special = || SPECIAL.find(&body).filter(|_| is_of_contents);
    let is_container = CONTAINERS.iter().any(|it| knowledge.index().is_subclass(class, &ClassName::new(it)));
    let unsteady = || UNSTEADY.find(&body).filter(|_| is_container);
    let renumbered = || RENUMBERED.find(&body).filter(|_| is_concerned("nextIndex") || is_concerned("previousIndex"));
    DEPARTS.find(&body).or_else(special).or_else(unsteady).or_else(renumbered).map(|found| found.as_str().to_owned())
}
