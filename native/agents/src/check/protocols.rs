//! Puts a class's order of calls into sentences.

use std::collections::BTreeMap;

use mockless_analysis::Protocol;

const MOST_RULES: usize = 12;
const MOST_OPENERS: usize = 2;

/// The calls that must come first, the likeliest first, and those that must not follow each other.
pub fn rules(protocol: &Protocol, name: &str) -> Vec<String> {
    let mut dependants: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for method in protocol.methods() {
        let mut openers = protocol.openers(None, method);
        openers.truncate(MOST_OPENERS);
        if !openers.is_empty() {
            dependants.entry(openers.join(" or ")).or_default().push(method);
        }
    }
    let rule = |(first, later): (String, Vec<&str>)| format!("{name}: call {first} before {}.", later.join(", "));
    let mut rules: Vec<String> = dependants.into_iter().map(rule).collect();
    for last in std::iter::once(None).chain(protocol.methods().map(|method| Some(&**method))) {
        let blocked = protocol.methods().filter(|next| protocol.is_blocked(last, next));
        let unsaid = blocked.filter(|next| last.is_some() || protocol.required_before(next).is_empty());
        let unsaid: Vec<&str> = unsaid.map(|next| &**next).collect();
        if !unsaid.is_empty() {
            let when = last.map_or_else(|| "on a new object".to_owned(), |last| format!("right after {last}"));
            rules.push(format!("{name}: {when}, do not call {}.", unsaid.join(", ")));
        }
    }
    rules.truncate(MOST_RULES);
    rules
}
