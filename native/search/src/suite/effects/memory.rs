//! Remembers which reads showed what a method did, so that the search for mutant killers can try them without staging.

use mockless_model::{Arg, Program, Statement};

use super::{Change, Reading};
use crate::catalog::{Catalog, Key, OpId, ReadPath};
use crate::tuning::*;

impl Catalog<'_> {
    /// Notes the paths to these reads of the program.
    pub(in crate::suite) fn remember_reads(&mut self, program: &Program, focus: usize, reads: &[usize]) {
        let paths: Vec<ReadPath> = reads.iter().filter_map(|&read| self.path_to(program, focus, read)).collect();
        let known = self.readers.paths.entry(OpId::of(&program.statements[focus].op)).or_default();
        for path in paths.into_iter().rev() {
            known.retain(|other| *other != path);
            known.insert(0, path);
        }
        known.truncate(MOST_REMEMBERED_READS);
    }

    /// Notes which state the call has changed, so that a test of its refusal can assert that it does not.
    pub(in crate::suite) fn remember_changes(&mut self, reading: &Reading, effects: &[usize]) {
        let known = self.readers.changed.entry(reading.op_id(reading.focus)).or_default();
        let state = effects.iter().filter(|&&effect| reading.root_of(effect) != reading.focus);
        for position in state.flat_map(|&effect| reading.lineage(effect)) {
            let is_change = position > reading.focus && reading.change(position) == Change::Changed;
            if is_change && !known.contains(&reading.chain(position)) {
                known.push(reading.chain(position));
            }
        }
    }

    pub(in crate::suite) fn is_known_to_change_state(&self, program: &Program) -> bool {
        let call = OpId::of(&program.statements[self.focus(program, program.len())].op);
        self.readers.changed.get(&call).is_some_and(|reads| !reads.is_empty())
    }

    fn path_to(&self, program: &Program, focus: usize, mut read: usize) -> Option<ReadPath> {
        let mut steps = Vec::new();
        while read > focus {
            let Statement { op, args } = &program.statements[read];
            let passed = |key: &Arg| {
                let mut set_up = program.statements[..=focus].iter().rev();
                set_up.find_map(|it| Some(Key::Passed(OpId::of(&it.op), it.args.iter().position(|arg| arg == key)?)))
            };
            let key = match &args[1.min(args.len())..] {
                [] => None,
                [key @ Arg::Literal(literal)] if literal.text().is_some() => {
                    Some(passed(key).unwrap_or_else(|| Key::Fixed(literal.clone())))
                }
                [Arg::Literal(index)] => Some(Key::Fixed(index.clone())),
                [key] => Some(passed(key)?),
                _ => return None,
            };
            steps.insert(0, (OpId::of(op), key));
            read = args.first()?.var()?;
        }
        (!steps.is_empty()).then(|| ReadPath { root: (read != focus).then(|| self.type_of(program, read)), steps })
    }

    /// Appends the reads that have shown the effect of this call in other programs, until the program has `limit`.
    pub(in crate::suite) fn repeat_reads(&mut self, program: &mut Program, focus: usize, limit: usize) {
        let end = program.len();
        let paths = self.readers.paths.get(&OpId::of(&program.statements[focus].op)).cloned().unwrap_or_default();
        for path in paths {
            let nearest = |ty| {
                program.statements[focus].vars().chain((0..focus).rev()).find(|&var| self.type_of(program, var) == ty)
            };
            let root = path.root.map_or(Some(focus), nearest);
            let Some(mut var) = root else { continue };
            for (op, key) in path.steps {
                let mut args = vec![Arg::Var(var)];
                if let Some(key) = key {
                    let Some(key) = self.key_in(program, focus, &key, op) else { break };
                    args.push(key);
                }
                let read = Statement { op: self.op(op).op.clone(), args };
                var = match (end..program.len()).find(|&position| program.statements[position] == read) {
                    Some(position) => position,
                    None if program.len() < limit => program.push(&read.op, read.args),
                    None => break,
                };
            }
        }
    }

    fn key_in(&mut self, program: &Program, focus: usize, key: &Key, lookup: OpId) -> Option<Arg> {
        let (op, index) = match key {
            Key::Fixed(literal) => return Some(Arg::Literal(literal.clone())),
            Key::Passed(op, index) => (*op, *index),
        };
        let arg = program.statements[..=focus].iter().rfind(|it| OpId::of(&it.op) == op)?.args.get(index)?;
        let wanted = self.op(lookup).params[1];
        let fits = match arg {
            Arg::Var(var) => self.fits(self.type_of(program, *var), wanted),
            Arg::Literal(literal) => literal.ty().is_some_and(|ty| self.index.is_assignable(&ty, self.ty(wanted))),
        };
        fits.then(|| arg.clone())
    }
}
