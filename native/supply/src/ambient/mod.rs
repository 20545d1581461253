//! Finds the state that the class under test reads or changes without being given it, and how a test sets and restores it.

mod contexts;
mod holders;
mod output;
mod security;

use std::sync::Arc;

use mockless_index::ClassIndex;
use mockless_model::{Block, BlockKind, ClassName, CleanUp, Code, Op, OpKind, Type};
use mockless_search::{Subject, WayBack};

use crate::call_graph::CallGraph;
use crate::ops::{block_op, call_op, state_in};
use crate::{ObjectSource, SourceContext, team};

/// Each state costs every program a little time, so only the nearest are kept.
const MOST_STATES: usize = 12;

pub(crate) struct AmbientState;

impl ObjectSource for AmbientState {
    fn blocks(&self, context: &SourceContext, subject: &mut Subject) -> Vec<Block> {
        let graph = CallGraph::of_classes(subject.index, &subject.target_classes);
        let mut states = Vec::from_iter(security::signed_in_user(subject, &graph));
        states.extend(contexts::find(subject.index, &graph));
        states.extend(output::find(&graph));
        states.extend(holders::find(subject, &graph));
        states.truncate(MOST_STATES);
        subject.state_readers = readers_of_request_and_user(subject, &graph);
        subject.file_openers = crate::temp_files::openers(&graph);
        team::add_helpers(context, subject, &mut states);

        let mut blocks: Vec<Block> = Vec::new();
        for state in &states {
            let ops = state.setters.iter().flat_map(|setter| &setter.ops);
            let setters = ops.filter_map(|op| if let OpKind::Block(block) = &op.kind { Some(block) } else { None });
            let ways =
                state.ways_back.iter().filter_map(|way| if let WayBack::Block(it) = way { Some(it) } else { None });
            for block in setters.chain(ways).filter(|block| block.kind == BlockKind::Ambient) {
                if !blocks.contains(block) {
                    blocks.push((**block).clone());
                }
            }
        }
        subject.ambient = states;
        blocks
    }
}

fn readers_of_request_and_user(subject: &Subject, graph: &CallGraph) -> Vec<ClassName> {
    let holders = [security::HOLDER, contexts::REQUEST_HOLDER];
    let leads = graph.ways_to(|method| holders.iter().any(|holder| method.calls(holder, |_| true)));
    let readers = graph.methods.iter().zip(leads).filter(|(method, leads)| method.is_own && *leads);
    let mut classes: Vec<ClassName> = readers.map(|(method, _)| method.code.member.owner.clone()).collect();
    classes.retain(|class| !subject.target_classes.contains(class));
    classes.sort();
    classes.dedup();
    classes
}

/// The way back that runs these statements after a test, in a method of this name if they need one to themselves.
fn clean_up(name: &str, statements: &str) -> WayBack {
    let clean_up = CleanUp { name: name.to_owned(), field: None, body: Code::template(statements), throws: false };
    WayBack::Block(Arc::new(Block { clean_up: Some(clean_up), ..block(name, "") }))
}

fn block(name: &str, body: &str) -> Block {
    Block {
        name: name.to_owned(),
        kind: BlockKind::Ambient,
        params: Vec::new(),
        returns: Type::Void,
        body: Code::template(body),
        throws: false,
        declarations: Vec::new(),
        clean_up: None,
    }
}

/// The operation for a library's public method or constructor with this many parameters, if its version has one.
fn library_op(index: &ClassIndex, class: &str, name: &str, params: usize) -> Option<Arc<Op>> {
    let class = index.class(&ClassName::new(class))?;
    let inherited = index.methods(&class.generic_type()).into_iter().map(|found| found.info);
    let mut methods = class.methods.iter().cloned().chain(inherited);
    let method = methods.find(|it| &*it.name == name && it.params.len() == params && it.flags.is_public())?;
    Some(call_op(&class.name, &method))
}

#[cfg(test)]
mod tests;
