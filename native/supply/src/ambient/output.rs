//! Captures what the class under test prints to `System.out` or `System.err`, so that a test can assert it.

use std::sync::Arc;

use mockless_model::{Block, ClassName, CleanUp, Code, Type};
use mockless_search::{Ambient, Chain, WayBack};

use super::{block, block_op, state_in};
use crate::call_graph::{CallGraph, Reached};

const SYSTEM: &str = "java/lang/System";
const BUFFER: &str = "java/io/ByteArrayOutputStream";
const STREAM: &str = "java/io/PrintStream";

/// Each stream's field, its name in `setOut` and the like, and the helper that captures it.
const STREAMS: [(&str, &str, &str); 2] = [("out", "Out", "captureOutput"), ("err", "Err", "captureErrors")];

/// Only the target's own code counts, since what a collaborator prints is no behaviour of the target.
pub(super) fn find(graph: &CallGraph) -> Vec<Ambient> {
    let mut states = Vec::new();
    for (field, noun, helper) in STREAMS {
        let prints = |method: &Reached| {
            method.distance == 0 && method.code.reads.iter().any(|it| it.owner.is(SYSTEM) && &*it.name == field)
        };
        if !graph.methods.iter().any(prints) {
            continue;
        }
        let body = format!(
            "#{BUFFER}# output = new #{BUFFER}#();\n#{SYSTEM}#.set{noun}(new #{STREAM}#(output, true));\nreturn output;"
        );
        let capture = Block { returns: Type::class(BUFFER), ..block(helper, &body) };
        let original = format!("original{noun}");
        let body = Code::template(&format!("#{SYSTEM}#.set{noun}({original});"));
        let restore = Block {
            returns: Type::class(STREAM),
            clean_up: Some(CleanUp {
                name: format!("restore{noun}"),
                field: Some(original.clone()),
                body,
                throws: false,
            }),
            ..block(&original, &format!("return #{SYSTEM}#.{field};"))
        };
        states.push(Ambient {
            readers: graph.leading_to(prints),
            writers: graph.leading_to(prints),
            setters: vec![Chain::of(vec![block_op(capture)])],
            ways_back: vec![WayBack::Block(Arc::new(restore))],
            ..state_in(&ClassName::new(SYSTEM), true)
        });
    }
    states
}
