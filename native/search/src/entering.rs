//! Chooses the call by which a program enters the class under test.

use mockless_model::{Arg, Literal, Program};

use crate::catalog::OpId;
use crate::compose::Composer;
use crate::mutate::Aim;
use crate::tuning::*;
use crate::{edit, values};

impl Composer<'_> {
    /// Appends a call that leads into the target: of one of its own members or, always if `indirectly`, of a caller.
    pub(crate) fn enter(&mut self, program: &mut Program, aim: Aim, indirectly: bool) -> Option<()> {
        let odds = self.catalog.indirect_odds;
        let indirectly = indirectly || (odds > 0.0 && self.chance.odds(odds));
        let op = self.pick_entry(aim, indirectly).or_else(|| self.pick_entry(aim, !indirectly))?;
        self.is_indirect = self.catalog.op(op).reach.methods.is_empty();
        let call = self.try_call(program, op, None, 0);
        self.is_indirect = false;
        if call.is_none() {
            self.catalog.stats(op).failures += 1.0;
        }
        call.map(drop)
    }

    fn pick_entry(&mut self, aim: Aim, indirectly: bool) -> Option<OpId> {
        let catalog = &self.catalog;
        let ops = if indirectly { &catalog.indirect_entries } else { &catalog.entries };
        let weight = |(rank, op): (usize, &OpId)| {
            let entry = catalog.op(*op);
            let promise =
                aim.method.map_or(COVERED_ENTRY_WEIGHT + entry.uncovered_reach, |method| entry.reach.nearness(method));
            let tries = entry.stats.successes + entry.stats.failures;
            // Try every caller a few times, but then stay with the plainest of those that got to the target.
            let trust = match (indirectly, entry.reaches_target()) {
                (false, _) => 1.0,
                _ if entry.is_roundabout && catalog.tolerance <= PLAIN_USE => 0.0,
                (true, true) => 1.0 / (1.0 + rank as f32 / RANK_THAT_HALVES_CALLER_ODDS),
                (true, false) => UNCONFIRMED_CALLER_FACTOR / (1.0 + tries / TRIES_THAT_HALVE_CALLER_ODDS),
            };
            (*op, promise * trust * entry.stats.efficiency() * catalog.realism(*op))
        };
        let weighted: Vec<(OpId, f32)> = ops.iter().enumerate().map(weight).collect();
        self.chance.weighted(&weighted, |(_, weight)| *weight).map(|(op, _)| *op)
    }

    /// Programs that pass this one's input to callers of the target that are plainer than the way it goes in.
    /// So a parser's tests all start at `Html.parse(text)`, wherever the search happened to find each text.
    pub(crate) fn reentered(&mut self, program: &Program) -> Vec<Program> {
        let catalog = &self.catalog;
        let own = catalog.entry_at(program, catalog.last_target_call(program));
        let is_public_call = !own.reach.methods.is_empty() && own.costs.access <= PLAIN_USE;
        let Some(text) = input_of(program).filter(|_| !is_public_call) else { return Vec::new() };
        let is_plain = |op: &OpId| catalog.op(*op).stats.hits_target && catalog.op(*op).costs.access <= PLAIN_USE;
        let mut plainer: Vec<OpId> = Vec::new();
        for &op in &catalog.indirect_entries {
            // The same entry is tried too, since it may do without the rest of the program.
            if is_plain(&op) && plainer.len() < MOST_REENTRIES {
                plainer.push(op);
            }
            if op == OpId::of(&own.op) {
                break;
            }
        }
        let mut programs: Vec<Program> = plainer.into_iter().filter_map(|op| self.call_with_text(op, &text)).collect();
        programs.retain(|other| self.catalog.clumsiness(other) < self.catalog.clumsiness(program));
        programs
    }

    /// A program that enters through another class, with this one's input if it has a place for it.
    pub(crate) fn entered_from_outside(&mut self, program: &Program, method: Option<usize>) -> Option<Program> {
        let op = self.pick_entry(Aim { method, fields: &[] }, true)?;
        input_of(program).and_then(|text| self.call_with_text(op, &text)).or_else(|| {
            let mut other = Program::default();
            self.call(&mut other, op, None, 0)?;
            Some(self.tidy(other))
        })
    }

    /// A call of the operation whose first text, or else that of the last object made for it, is `text`.
    fn call_with_text(&mut self, op: OpId, text: &Literal) -> Option<Program> {
        let mut program = Program::default();
        self.call(&mut program, op, None, 0)?;
        let texts = edit::literals(&program).filter(|(_, literal)| matches!(literal, Literal::String(_)));
        let (position, arg_index) = texts.map(|(place, _)| place).min_by_key(|&(at, _)| std::cmp::Reverse(at))?;
        program.statements[position].args[arg_index] = Arg::Literal(text.clone());
        Some(self.tidy(program))
    }
}

/// The text that is most likely the input: bytes for a stream, or the first text of the last call, or the longest.
fn input_of(program: &Program) -> Option<Literal> {
    let texts =
        edit::literals(program).filter(|(_, literal)| matches!(literal, Literal::String(_) | Literal::Bytes(_)));
    let is_last = |position: usize| position + 1 == program.len();
    // The input is the first text of a call, and a charset or address may follow it.
    let weight = |((position, arg_index), literal): &((usize, usize), &Literal)| {
        let earlier = &program.statements[*position].args[..*arg_index];
        let is_first = earlier.iter().all(|arg| !matches!(arg, Arg::Literal(Literal::String(_))));
        (matches!(literal, Literal::Bytes(_)), is_first, is_last(*position), values::length(literal))
    };
    match texts.max_by_key(weight)?.1 {
        Literal::Bytes(bytes) => Some(Literal::string(std::str::from_utf8(bytes).ok()?)),
        text => Some(text.clone()),
    }
}
