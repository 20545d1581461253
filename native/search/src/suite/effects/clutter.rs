//! Recognises the reads and calls that make a test harder to follow, and say nothing about the code under test.

use mockless_model::{Expected, Literal, OpKind, Origin, Statement, TestCase};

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
        let casts_to_hidden = reads().any(|(_, it)| self.is_cast_to_internal(&it.op));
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
        // A reader would have to work out the first call's result, to know the input of the second.
        let is_own_result = |var: usize| {
            let earlier = program.statements[var].op.member().zip(call.op.member());
            earlier.is_some_and(|(one, other)| one.owner == other.owner && one.name == other.name)
        };
        let is_fed_itself = matches!(call.op.kind, OpKind::CallStatic(_)) && call.vars().any(is_own_result);
        let faults = [skips_element, casts_to_hidden, counts_only, repeats_call || is_fed_itself];
        CLUTTER_ODDNESS * faults.into_iter().map(u32::from).sum::<u32>()
    }
}
