//! Works out what a call of a component needs from its beans: which fakes it asks, and which properties it reads.

use std::rc::Rc;

use mockless_model::{BlockKind, ClassName, Member, OpKind, Origin, Type, is_question};
use rustc_hash::FxHashMap;

use super::{Catalog, OpId, Setter, TypeId};
use crate::reached::{Reached, Reading};
use crate::singles::is_bean;
use crate::standing::is_our_fake;
use crate::tuning::*;

/// The names of the methods that put a row into a repository, the one that a test would use first.
const STORING: [&str; 6] = ["given", "save", "store", "insert", "add", "put"];

pub(crate) struct Needs {
    pub reached: Reached,
    /// The calls that prepare a bean, in the order in which the code comes to those beans.
    pub answers: Vec<Answer>,
    /// The fakes that the call can reach, each with whether it may tell that fake to do something.
    pub fakes: Vec<(OpId, bool)>,
    /// The types that the code casts to, which a fake's result of type `Object` may need to have.
    pub casts: Vec<TypeId>,
    setters: std::cell::RefCell<FxHashMap<TypeId, Rc<[Setter]>>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Answer {
    pub bean: OpId,
    pub op: OpId,
    /// How often a test makes the call. It is 1 where the code would otherwise get a null.
    pub odds: f32,
}

impl Catalog<'_> {
    /// `None` unless the subject has beans.
    pub fn needs(&mut self, method: &Member) -> Option<Rc<Needs>> {
        self.graph_op()?;
        if let Some(known) = self.needs.get(method) {
            return Some(known.clone());
        }
        let beans = self.singles.iter().copied().filter(|op| is_bean(&self.op(*op).op.kind));
        let beans: Vec<(OpId, ClassName)> =
            beans.filter_map(|op| Some((op, self.op(op).op.returns.class_name()?.clone()))).collect();
        let is_followed =
            |class: &ClassName| self.index.class(class).is_some_and(|it| crate::is_own_code(&it, &self.subject.target));
        let classes: Vec<ClassName> = beans.iter().map(|(_, class)| class.clone()).filter(is_followed).collect();
        let reached = Reached::from(self.index, std::slice::from_ref(method), &classes, &self.subject.target);

        let calls_of = |class: &ClassName| -> Vec<(usize, &Member)> {
            let is_its =
                |call: &Member| self.origin(&call.owner) != Origin::Jdk && self.index.is_subclass(class, &call.owner);
            reached
                .calls
                .iter()
                .enumerate()
                .filter(|(_, call)| is_its(call) && self.origin(&call.owner) != Origin::Test)
                .collect()
        };
        let mut called = Vec::new();
        for (op, class) in beans.iter().filter(|(_, class)| classes.contains(class) && *class != self.subject.target) {
            let calls = calls_of(class);
            let asks = calls.iter().any(|(_, call)| is_question(&call.name));
            let tells = calls.iter().any(|(_, call)| !is_question(&call.name));
            called.extend(calls.first().map(|(first, _)| (*first, *op, class.clone(), asks, tells)));
        }
        called.sort_by_key(|(first, ..)| *first);
        let (mut answers, mut fakes) = (self.switches(&reached), Vec::new());
        for (_, bean, class, asks, tells) in called {
            if self.origin(&class) == Origin::Test {
                fakes.push((bean, tells));
                answers.extend(self.answers_of(bean, &class, &reached));
            }
            answers.extend(self.storing(bean, &class).filter(|_| asks));
        }
        let mut casts: Vec<Type> = reached.casts.iter().filter(|ty| self.can_offer(ty)).cloned().collect();
        casts.retain(|ty| {
            ty.class_name().and_then(|it| self.index.class(it)).is_some_and(|it| it.type_params.is_empty())
        });
        let casts = casts.iter().map(|ty| self.type_id(ty)).collect();
        let needs = Rc::new(Needs { reached, answers, fakes, casts, setters: Default::default() });
        self.needs.insert(method.clone(), needs.clone());
        Some(needs)
    }

    /// The needs of an operation that the search has called before.
    pub fn known_needs(&self, op: &mockless_model::Op) -> Option<&Rc<Needs>> {
        self.needs.get(op.member()?)
    }

    /// The setters of the properties that the call reads, each with its odds as its share.
    pub fn setters_for(&mut self, needs: &Needs, ty: TypeId) -> Rc<[Setter]> {
        if let Some(known) = needs.setters.borrow().get(&ty) {
            return known.clone();
        }
        let mut setters = Vec::new();
        for &(op, _) in &self.calls(ty).actions {
            let operation = &self.op(op).op;
            let is_setter =
                operation.params.len() == 2 && operation.member().is_some_and(|it| it.name.starts_with("set"));
            let Some(class) = self.ty(ty).class_name().filter(|_| is_setter) else { continue };
            let share = match self.reading_of_written(op, class, &needs.reached) {
                Some(Reading::Used) => 1.0,
                Some(Reading::Copied) if operation.params[1] == Type::string() => COPIED_TEXT_SHARE,
                Some(Reading::Copied) => COPIED_VALUE_SHARE,
                None => continue,
            };
            setters.push(Setter { op, keys: Vec::new(), share });
        }
        // A reader takes in an object's own values first, and then its parts.
        setters.sort_by_key(|setter| self.shape(self.op(setter.op).params[1]).is_none());
        needs.setters.borrow_mut().entry(ty).or_insert(setters.into()).clone()
    }

    /// How the code reads what this operation writes into an object of the class.
    fn reading_of_written(&self, op: OpId, class: &ClassName, reached: &Reached) -> Option<Reading> {
        let method = self.op(op).op.member()?;
        let code = self.index.code(&self.index.resolve_method(method)?.declarer)?;
        let written = &code.method(&method.name, &method.descriptor)?.writes;
        written.iter().filter_map(|field| reached.reading(self.index, class, &field.name)).max()
    }

    /// The calls that tell a fake what to return or throw, where the code asks for that.
    fn answers_of(&mut self, bean: OpId, class: &ClassName, reached: &Reached) -> Vec<Answer> {
        let mut answers = Vec::new();
        for &(op, _) in &self.calls(self.op(bean).returns).actions {
            let (operation, params) = (self.op(op).op.clone(), self.op(op).params.clone());
            let is_setter = params.len() == 2 && [&Type::Void, &operation.params[0]].contains(&&operation.returns);
            let is_storing = operation.member().is_none_or(|it| STORING.contains(&&*it.name));
            if !is_setter || is_storing || self.reading_of_written(op, class, reached).is_none() {
                continue;
            }
            let value = &operation.params[1];
            let odds = match value {
                _ if self.single_of(params[1]).is_some() => continue,
                _ if self.is_a(value, "java/lang/Throwable") => FAILING_FAKE_ODDS,
                _ if self.shape(params[1]).is_some() => PLAIN_ANSWER_ODDS,
                _ if self.is_of_jdk(value) => CONTAINER_ANSWER_ODDS,
                _ => 1.0,
            };
            answers.push(Answer { bean, op, odds });
        }
        answers
    }

    /// The call that puts a row into a bean which keeps rows.
    fn storing(&mut self, bean: OpId, class: &ClassName) -> Option<Answer> {
        let (ty, info) = (self.op(bean).returns, self.index.class(class)?);
        let keeps_rows = self.index.methods(self.ty(ty)).iter().any(|it| &*it.info.name == "getRows");
        if is_our_fake(&info) && !keeps_rows {
            return None;
        }
        let ops: Vec<OpId> = STORING.iter().flat_map(|name| self.calls_named(ty, name)).collect();
        let takes_row = |op: &OpId| matches!(&self.op(*op).op.params[..], [_, row] if !self.is_of_jdk(row));
        let odds = if info.origin == Origin::Test { CONTAINER_ANSWER_ODDS } else { ROW_THROUGH_SERVICE_ODDS };
        ops.into_iter().find(takes_row).map(|op| Answer { bean, op, odds })
    }

    /// The calls that change a setting of the target which the code reads.
    fn switches(&mut self, reached: &Reached) -> Vec<Answer> {
        let (subject, mut answers) = (self.subject, Vec::new());
        for block in subject.blocks.iter().filter(|it| it.kind == BlockKind::Wiring && it.returns == Type::Void) {
            let op = self.block_op(block);
            let is_read = reached.reading(self.index, &subject.target, &block.params[1].name).is_some();
            let bean = self.single_of(self.op(op).params[0]).filter(|_| is_read);
            answers.extend(bean.map(|bean| Answer { bean, op, odds: OTHER_SETTING_ODDS }));
        }
        answers
    }

    /// What the operation needs, if it is a method of a bean that leads into the target.
    pub fn needs_of_entry(&mut self, op: OpId) -> Option<Rc<Needs>> {
        let entry = self.op(op);
        match &entry.op.kind {
            OpKind::Call(method) if !self.singles.is_empty() && entry.may_reach_target() => self.needs(&method.clone()),
            _ => None,
        }
    }
}
