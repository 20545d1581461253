//! Signs a user in for a request, and sets the other state that a filter would have set before the handler runs.

use mockless_model::{Literal, Member, Program};

use crate::catalog::OpId;
use crate::compose::Composer;
use crate::tuning::*;
use crate::{edit, singles};

impl Composer<'_> {
    /// Appends the plainest of some ways to set each state that requests need. One that sets more properties is better,
    /// since the handler may read any of them.
    pub(super) fn append_request_state(&mut self, program: &mut Program) {
        for state in self.catalog.states_before_request(None) {
            let mut ways = Vec::new();
            for _ in 0..TRIES_FOR_REQUEST_STATE {
                let mut way = Program::default();
                if self.append_setter(&mut way, state, Some(0)).is_some() {
                    let way = self.without_idle_setters(&way);
                    ways.push(self.with_suited_values(&way).swap_remove(0));
                }
            }
            let nulls = |way: &Program| edit::literals(way).filter(|(_, it)| **it == Literal::Null).count();
            let is_setter = |member: &&Member| member.name.starts_with("set");
            let flaws = |way: &Program| {
                let setters = way.statements.iter().filter_map(|it| it.op.member()).filter(is_setter).count();
                let is_odd = self.strangeness(way) + self.catalog.unreality(way) > PLAIN_ODDNESS;
                (nulls(way), is_odd, std::cmp::Reverse(setters.min(MOST_FILLED_PROPERTIES)), edit::size(way))
            };
            if let Some(way) = ways.into_iter().min_by_key(flaws) {
                program.append(&way);
                *program = singles::merged(std::mem::take(program));
            }
        }
    }

    /// The statements without the setters that are repeated, or whose properties nothing on the way reads.
    fn without_idle_setters(&mut self, way: &Program) -> Program {
        let mut kept = 0;
        for (position, statement) in way.statements.iter().enumerate() {
            let is_idle = statement.receiver().filter(|_| !way.is_used(position)).is_some_and(|receiver| {
                let needed = self.catalog.needed_setters(self.catalog.type_of(way, receiver));
                let is_repeated = way.statements[position + 1..].iter().any(|later| later.op == statement.op);
                is_repeated || needed.iter().all(|setter| setter.op != OpId::of(&statement.op))
            });
            let is_last = position + 1 == way.len();
            kept |= u128::from(is_last || (!is_idle && statement.op.has_receiver())) << position;
        }
        edit::keep(way, edit::with_inputs(way, kept))
    }
}
