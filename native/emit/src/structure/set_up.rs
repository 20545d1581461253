//! Finds the parts of a test's set-up that could move into a fixture or a helper: the statements that build and prepare
//! one object.

use std::collections::BTreeSet;

use mockless_index::ClassIndex;
use mockless_model::{BlockKind, OpKind, TestCase};

use super::TestPlan;
use super::pattern::{self, Pattern};
use crate::{callee, resources};

#[derive(Clone)]
pub struct SetUp {
    pub plan: usize,
    /// The statement that gives the object. If that only reads a field, it is not part of `pattern`.
    pub root: usize,
    pub pattern: Pattern,
    /// The statements of the pattern whose results the rest of the test needs.
    pub needed: BTreeSet<usize>,
    pub calls: usize,
}

/// Where statements go when they move out of a test's set-up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    /// The statements run before the whole test, and may leave any number of results in fields.
    Fixture,
    /// One call with one result replaces the statements. Other objects that the test still needs are passed in.
    Helper,
}

/// Returns candidates for each object of the set-up: its creation alone, and with each further call that prepares it.
pub fn find(index: &ClassIndex, plan: usize, of: &TestPlan, to: Destination) -> Vec<SetUp> {
    let test = &of.case;
    let finder = Finder { index, test, fields: &of.fields, to };
    let mut found = Vec::new();
    for root in (0..test.focus).filter(|&root| test.program.is_used(root) && test.program.type_of(root).is_reference())
    {
        let is_field = test.program.statements[root].name().is_some();
        let is_root = if is_field { to == Destination::Helper } else { finder.can_move(root) };
        // A helper that gives only an id would hide the object that it has made.
        if !is_root || finder.is_passing_builder(root) || test.program.type_of(root).unboxed().is_some() {
            continue;
        }
        let users = (root + 1..test.focus).filter(|&at| test.program.statements[at].vars().any(|var| var == root));
        let preparations = users.take_while(|&at| finder.prepares(at, root));
        for last in [root].into_iter().filter(|&root| finder.can_move(root)).chain(preparations) {
            found.extend(finder.set_up(plan, root, last));
        }
    }
    found
}

struct Finder<'a> {
    index: &'a ClassIndex,
    test: &'a TestCase,
    /// The fields that are set before the rest of the fixture is, so that its set-up may read them.
    fields: &'a [String],
    to: Destination,
}

impl Finder<'_> {
    fn set_up(&self, plan: usize, root: usize, last: usize) -> Option<SetUp> {
        let program = &self.test.program;
        let mut inputs = BTreeSet::new();
        let (members, needed) = loop {
            let members = self.members(root, last, &inputs);
            let is_needed = |&var: &usize| {
                let mut others = (var + 1..program.len()).filter(|at| !members.contains(at));
                others.any(|at| program.statements[at].vars().any(|it| it == var))
                    || self.test.compares_with(var)
                    || resources::is_connection(program.type_of(var))
            };
            let needed: BTreeSet<usize> = members.iter().copied().filter(is_needed).collect();
            let before = inputs.len();
            inputs.extend(needed.iter().filter(|&&var| var != root && self.to == Destination::Helper));
            if inputs.len() == before {
                break (members, needed);
            }
        };
        let pattern = Pattern::of(self.index, program, &members);
        let is_given = |var: usize| pattern.holes.iter().any(|hole| hole.value == pattern::HoleValue::Input(var));
        let touches = |at: usize| program.statements[at].vars().any(|var| members.contains(&var) || is_given(var));
        let mut passed_over = (*members.first()?..last).filter(|at| !members.contains(at));
        let is_in_order = !passed_over.any(touches);
        let is_closed = pattern.holes.iter().all(|hole| !matches!(hole.value, pattern::HoleValue::Input(_)));
        let calls = members.iter().filter(|&&at| callee::has_effect(&program.statements[at].op)).count();
        if !is_in_order || (self.to == Destination::Fixture && !is_closed) {
            return None;
        }
        Some(SetUp { plan, root, pattern, needed, calls })
    }

    /// The statements that create the object and prepare it up to `last`, with all that they need except the `inputs`.
    fn members(&self, root: usize, last: usize, inputs: &BTreeSet<usize>) -> BTreeSet<usize> {
        let (mut wanted, mut members) = (BTreeSet::from([root]), BTreeSet::new());
        for at in (0..=last).rev().filter(|at| self.can_move(*at) && !inputs.contains(at)) {
            let statement = &self.test.program.statements[at];
            let is_own = |var: usize| var == root || (self.can_move(var) && !inputs.contains(&var));
            let prepares = |var: usize| wanted.contains(&var) && is_own(var) && self.prepares(at, var);
            if wanted.contains(&at) || statement.receiver().is_some_and(prepares) {
                members.insert(at);
                wanted.extend(statement.vars());
            }
        }
        members
    }

    /// Whether `var` is a builder other than the object under test. It stays in the test, where it reads as one chain.
    fn is_passing_builder(&self, var: usize) -> bool {
        let program = &self.test.program;
        let builds = || self.index.methods(program.type_of(var)).iter().any(|method| &*method.info.name == "build");
        program.statements[self.test.focus].receiver() != Some(var)
            && program.type_of(var).class_name().is_some()
            && builds()
    }

    fn prepares(&self, at: usize, var: usize) -> bool {
        let program = &self.test.program;
        self.can_move(at)
            && program.statements[at].receiver() == Some(var)
            && !program.is_used(at)
            && !self.test.compares_with(at)
    }

    fn can_move(&self, at: usize) -> bool {
        let stays = match &self.test.program.statements[at].op.kind {
            // The change to a sample file stays in the test, since it is what sets that test apart.
            _ if self.to == Destination::Helper && pattern::is_damage(&self.test.program, at) => true,
            // A helper is static, so it can reach neither the field of the temporary folder nor an inherited method.
            OpKind::Block(block) if matches!(block.kind, BlockKind::TempFile { .. } | BlockKind::Inherited { .. }) => {
                self.to == Destination::Helper
            }
            OpKind::Block(block) => block.kind == BlockKind::Extracted,
            OpKind::Name(name) => self.to == Destination::Helper || !self.fields.iter().any(|field| **field == **name),
            _ => pattern::constant(self.index, &self.test.program, at).is_some(),
        };
        at < self.test.focus && !stays && !self.test.expected.contains_key(&at)
    }
}
