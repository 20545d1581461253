//! Puts the order in which a class's methods are called into sentences.

use std::sync::Arc;

use mockless_agents::check::protocols::rules;
use mockless_agents::context::Names;
use mockless_analysis::Protocol;
use mockless_module::Module;
use mockless_module::targets::Target;
use mockless_project::Feature;

use crate::class_gaps::Found;

const LONGEST_WALK: usize = 6;
const MOST_OPENERS: usize = 3;

/// Returns the class's rules, and tells each of its gaps which call must come first.
pub(crate) fn attach(module: &Module, target: &Target, gaps: &mut [&mut Found]) -> Vec<String> {
    if !module.uses(Feature::Protocols) {
        return Vec::new();
    }
    for found in gaps {
        let method = &found.method.member;
        let openers = module.knowledge.protocol(&method.owner).openers(None, &method.name);
        found.gap.call_first = openers.iter().take(MOST_OPENERS).map(|opener| opener.to_string()).collect();
    }
    let (protocol, name) = (module.knowledge.protocol(&target.class), Names(&module.index).class(&target.class));
    let (mut sentences, walk) = (rules(&protocol, &name), likeliest_walk(&protocol));
    if walk.len() > 1 {
        sentences.push(format!("{name}: the likeliest calls on a new object are {}.", walk.join(", then ")));
    }
    sentences
}

/// Follows the calls that have been seen most often, up to the first that only reads, and makes none twice.
fn likeliest_walk(protocol: &Protocol) -> Vec<Arc<str>> {
    let mut walk: Vec<Arc<str>> = Vec::new();
    while walk.len() < LONGEST_WALK && !walk.last().is_some_and(|last| protocol.is_read_only(last)) {
        let mut seen = protocol.seen_after(walk.last().map(|last| &**last));
        seen.sort_by(|first, second| second.1.total_cmp(&first.1));
        let fresh = seen.into_iter().map(|(next, _)| next).filter(|next| !walk.contains(next));
        let Some(next) = fresh.min_by_key(|next| protocol.is_read_only(next)) else { break };
        walk.push(next);
    }
    walk
}
