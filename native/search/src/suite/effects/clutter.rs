//! Recognises the reads and calls that make a test harder to follow, and say nothing about the code under test.

use mockless_model::{Expected, Literal, OpKind, Origin, Statement, TestCase, Type};

use super::Reading;
use crate::catalog::Catalog;
use crate::tuning::*;

impl Catalog<'_> {
    /// Whether the read gives a count, a position or a flag from inside a dependency's object that the call was
    /// given, such as the column of a parser's location.
    pub(super) fn is_bookkeeping(&self, reading: &Reading, position: usize) -> bool {
        let (program, root) = (&reading.program, reading.root_of(position));
        let Some(parent) = reading.parent(position) else { return false };
        let is_foreign = |var: usize| self.origin_of_type(program.type_of(var)) == Origin::Dependency;
        let has_key = |at: usize| at > reading.focus && program.statements[at].args.len() > 1;
        root < reading.focus
            && parent != root
            && is_foreign(root)
            && is_foreign(parent)
            && !program.type_of(position).is_reference()
            && !reading.lineage(position).any(has_key)
    }

    /// What a maintainer would hold against the way in which the test gets at its facts, as oddness.
    pub(in crate::suite) fn clutter(&self, test: &TestCase) -> u32 {
        let (program, call) = (&test.program, &test.program.statements[test.focus]);
        let is_named = |it: &Statement, name: &str| it.op.member().is_some_and(|member| &*member.name == name);
        let is_idle = |position: usize| !program.is_used(position) && !test.expected.contains_key(&position);
        let reads = || program.statements.iter().enumerate().skip(test.focus + 1);

        let skips_element = reads().any(|(position, it)| is_named(it, "next") && is_idle(position));
        let is_hidden = |ty: &Type| {
            ty.class_name().and_then(|class| self.index.class(class)).is_some_and(|class| !class.flags.is_public())
        };
        let casts_to_hidden = reads().any(|(_, it)| it.op.kind == OpKind::Cast && is_hidden(&it.op.returns));
        let counts_only = test.expected.iter().all(|(&position, expected)| {
            position > test.focus
                && is_named(&program.statements[position], "size")
                && matches!(expected, Expected::Equals(Literal::Int(1..)))
        });
        // A method that builds an object for its caller is not called in order to set something up.
        let gives_object = !self.is_plain(&call.op.returns) && call.op.params.first() != Some(&call.op.returns);
        let is_repeat = |position: usize| {
            let earlier = &program.statements[position];
            earlier.op == call.op && earlier.receiver() == call.receiver() && is_idle(position)
        };
        let repeats_call = gives_object && call.args.len() > 1 && (0..test.focus).any(is_repeat);
        let faults = [skips_element, casts_to_hidden, counts_only, repeats_call];
        CLUTTER_ODDNESS * faults.into_iter().map(u32::from).sum::<u32>()
    }
}
