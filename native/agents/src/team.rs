//! What the agents of one class share. Each agent adds its methods in a file of its own.

use mockless_index::ClassIndex;
use mockless_model::Member;

use crate::context::Method;
use crate::conversation::Conversation;
use crate::initializer::Skeleton;
use crate::{Assignment, Jvm};

#[derive(Clone, Copy)]
pub(crate) struct Team<'a> {
    pub assignment: &'a Assignment<'a>,
    pub conversation: &'a Conversation<'a>,
    pub jvm: &'a dyn Jvm,
    pub skeleton: &'a Skeleton,
    pub methods: &'a [Method],
}

/// The code that a prompt is about.
#[derive(Clone, Copy)]
pub(crate) enum View<'a> {
    /// As much of the class as the window holds, these methods first.
    Class(&'a [Member]),
    /// The methods of the first list with the members that they use, and those of the second list if they fit.
    Methods(&'a [Member], &'a [Member]),
    /// One method that is tested slice by slice, with its fields, callers and callees.
    Sliced(&'a Method),
}

impl Team<'_> {
    pub fn index(&self) -> &ClassIndex {
        self.assignment.checker.knowledge.index()
    }

    pub fn method_at(&self, line: u32) -> Option<&Method> {
        self.methods.iter().filter(|method| method.lines.contains(&line)).max_by_key(|method| method.lines.start())
    }
}
