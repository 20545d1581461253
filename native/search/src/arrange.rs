//! Arranges what a call of a component needs: its fakes answer, with objects that have the properties which it reads,
//! and values that must agree do. Chance alone would seldom bring all of that together.

use std::rc::Rc;
use std::sync::Arc;

use mockless_model::{Arg, Literal, Member, OpKind, Program, Type};

use crate::catalog::{Answer, Needs, OpId, Producer, Source, TypeId};
use crate::compose::{Composer, Need};
use crate::tuning::*;
use crate::{edit, values};

/// A date with one of these words in its name mostly has to lie in the future.
const ENDINGS: [&str; 4] = ["End", "Expir", "Until", "Deadline"];

/// The call that is being prepared.
pub(crate) struct Arrangement {
    needs: Rc<Needs>,
    /// The value that each property or parameter has been given so far, by its name.
    agreed: Vec<(Arc<str>, Literal)>,
}

impl Composer<'_> {
    /// Runs `compose` while objects are made to suit a call with these needs.
    pub(crate) fn arranging<R>(&mut self, needs: Option<Rc<Needs>>, compose: impl FnOnce(&mut Self) -> R) -> R {
        let Some(needs) = needs else { return compose(self) };
        let outer = self.arrangement.replace(Arrangement { needs, agreed: Vec::new() });
        let result = compose(self);
        self.arrangement = outer;
        result
    }

    /// Appends the calls that make the fakes answer a call of this method.
    pub(crate) fn arrange(&mut self, program: &mut Program, method: &Member) {
        let Some(needs) = self.catalog.needs(method) else { return };
        if self.arrangement.as_ref().is_none_or(|it| !Rc::ptr_eq(&it.needs, &needs)) {
            return self.arranging(Some(needs), |composer| composer.arrange(program, method));
        }
        let richness = self.chance.of(ANSWER_RICHNESS);
        for answer in &needs.answers {
            let odds = if answer.odds < 1.0 { answer.odds * richness } else { NEEDED_ANSWER_ODDS };
            if !has_call(program, answer.op, None) && self.chance.odds(odds) {
                self.answer(program, *answer);
            }
        }
    }

    fn answer(&mut self, program: &mut Program, Answer { bean, op, .. }: Answer) -> Option<usize> {
        let bean = self.single(program, bean)?;
        let receiver = self.catalog.op(op).op.has_receiver().then_some(bean);
        self.try_call(program, op, receiver, 1)
    }

    /// The answers that the call under test goes without, if it asks for only a few, each with that call's position.
    pub(crate) fn missing_answers(&self, program: &Program) -> Vec<(usize, Answer)> {
        if self.catalog.graph_op().is_none() || program.is_empty() {
            return Vec::new();
        }
        let focus = self.catalog.focus(program, program.len());
        let Some(needs) = self.catalog.known_needs(&program.statements[focus].op) else { return Vec::new() };
        let wanted: Vec<&Answer> = needs.answers.iter().filter(|it| it.odds >= CONTAINER_ANSWER_ODDS).collect();
        let is_missing = |it: &&&Answer| wanted.len() <= FEW_FAKES && !has_call(program, it.op, None);
        wanted.iter().filter(is_missing).map(|answer| (focus, **answer)).collect()
    }

    /// A few copies of the program in which the call at `focus` gets this answer, the shortest first.
    pub(crate) fn with_answer(&mut self, program: &Program, focus: usize, answer: Answer) -> Vec<Program> {
        let (needs, mut found) = (self.catalog.known_needs(&program.statements[focus].op).cloned(), Vec::new());
        for _ in 0..TRIES_OF_ANSWER {
            let mut other = program.clone();
            let made =
                self.arranging(needs.clone(), |it| edit::insert(&mut other, focus, |head| it.answer(head, answer)));
            let is_hollow = |it: &mockless_model::Statement| {
                crate::strangeness::is_left_empty(it) || it.args.contains(&Arg::Literal(Literal::Null))
            };
            if made.is_some() && !other.statements[focus..focus + other.len() - program.len()].iter().any(is_hollow) {
                found.push(crate::singles::merged(other));
            }
        }
        found.sort_by_key(Program::len);
        found
    }

    /// Gives the last call of the target something that it may lack: an answer, or a property of an object.
    pub(crate) fn rearrange(&mut self, program: &mut Program) -> Option<()> {
        let needs = self.arrangement.as_ref()?.needs.clone();
        let focus = self.catalog.last_target_call(program);
        let mut lacking = Vec::new();
        for var in (0..focus).filter(|&var| matches!(program.statements[var].op.kind, OpKind::Construct(_))) {
            let setters = self.catalog.setters_for(&needs, self.catalog.type_of(program, var));
            lacking.extend(setters.iter().filter(|it| !has_call(program, it.op, Some(var))).map(|it| (var, it.op)));
        }
        if let Some(&(var, setter)) = self.chance.sometimes_pick(&lacking, MISSING_PROPERTY_ODDS) {
            return edit::insert(program, var + 1, |head| self.try_call(head, setter, Some(var), 2)).map(drop);
        }
        let is_open = |it: &Answer| it.odds * if has_call(program, it.op, None) { REPLACED_ANSWER_FACTOR } else { 1.0 };
        let answer = *self.chance.weighted(&needs.answers, |it| is_open(it).sqrt())?;
        edit::insert(program, focus, |head| self.answer(head, answer)).map(drop)
    }

    /// Sets the properties that the call reads. `None` if no call is being arranged.
    pub(crate) fn set_read_properties(&mut self, program: &mut Program, var: usize, depth: u32) -> Option<()> {
        let needs = self.arrangement.as_ref()?.needs.clone();
        let setters = self.catalog.setters_for(&needs, self.catalog.type_of(program, var));
        let odds = self.chance.of(READ_PROPERTY_ODDS);
        for setter in setters.iter() {
            let has_room = program.len() + ROOM_AFTER_ANSWERS < self.catalog.longest_program();
            let start = program.len();
            if has_room && self.chance.odds(odds * setter.share) {
                self.try_call(program, setter.op, Some(var), depth);
            }
            let name = self.catalog.op(setter.op).op.member().map_or("", |member| &member.name);
            if ENDINGS.iter().any(|word| name.contains(word)) && self.chance.odds(FUTURE_END_ODDS) {
                self.move_to_future(program, start);
            }
        }
        (!setters.is_empty()).then_some(())
    }

    /// Gives the dates that are made from `start` on the latest of their examples.
    fn move_to_future(&self, program: &mut Program, start: usize) {
        for position in start..program.len() {
            let entry = self.catalog.entry_at(program, position);
            let is_date = entry.op.member().is_some_and(|it| it.owner.package() == "java/time" && &*it.name == "parse");
            let examples = entry.examples.first().filter(|_| is_date).into_iter().flatten();
            if let Some(latest) = examples.max_by_key(|it| it.text().map(|text| text.to_string())) {
                edit::set_literal(program, (position, 0), latest.clone());
            }
        }
    }

    /// Mostly gives an id the one value that all ids have, and anything else the value that its namesake has.
    pub(crate) fn agreed(&mut self, (op, position): (OpId, usize), arg: Arg) -> Arg {
        let (Some(arrangement), Arg::Literal(literal)) = (&mut self.arrangement, &arg) else { return arg };
        let entry = self.catalog.op(op);
        let name = entry.names.get(position).cloned().flatten().unwrap_or_default();
        let is_id = &*name == "id"
            || name.ends_with("Id")
            || (entry.op.takes_any_number() && matches!(literal, Literal::Long(_)));
        if *literal == Literal::Null || !self.chance.odds(AGREEMENT_ODDS) {
            return arg;
        }
        if let Some((kind, _)) = literal.bits().filter(|_| is_id && values::is_number(literal)) {
            return Arg::Literal(values::number(kind, FIRST_ID));
        }
        if name.is_empty()
            || entry.op.member().is_some_and(|it| it.owner.as_str().starts_with("java/"))
            || &*name == "value"
        {
            return arg;
        }
        match arrangement.agreed.iter().find(|(other, value)| *other == name && value.ty() == literal.ty()) {
            Some((_, value)) => return Arg::Literal(value.clone()),
            None => arrangement.agreed.push((name, literal.clone())),
        }
        arg
    }

    /// While a call is being arranged, mostly picks the plainest way to make an object.
    pub(crate) fn plainest(&mut self, need: Need, producers: &[Producer]) -> Option<Source> {
        let needs = self.arrangement.as_ref()?.needs.clone();
        if !self.chance.odds(PLAINEST_ANSWER_ODDS) {
            return None;
        }
        if *self.catalog.ty(need.ty) == Type::object() {
            return self.chance.pick(&needs.casts).map(|ty: &TypeId| Source::Narrower(*ty));
        }
        let works = |source: &Source| {
            let Source::Op(op) = source else { return false };
            let stats = &self.catalog.op(*op).stats;
            stats.efficiency() > 0.0 && (stats.has_worked() || stats.failures < FAILURES_OF_PLAINEST_WAY)
        };
        producers.iter().map(|producer| producer.source).find(works)
    }
}

fn has_call(program: &Program, op: OpId, receiver: Option<usize>) -> bool {
    program.statements.iter().any(|it| OpId::of(&it.op) == op && (receiver.is_none() || it.receiver() == receiver))
}
