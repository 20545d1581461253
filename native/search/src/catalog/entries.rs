//! Finds the entries: the constructors and methods through which a test can run code of the class under test.

use mockless_model::{ClassInfo, Member, OpKind, Type};

use super::{Catalog, OpEntry, OpId, TypeId};
use crate::tuning::*;

impl Catalog<'_> {
    pub(super) fn find_entries(&mut self) {
        let subject = self.subject;
        for class in subject.target_classes.iter().filter_map(|name| self.index.class(name)) {
            for op in self.members_of(&class) {
                if self.op(op).reaches_target() && !self.entries.contains(&op) {
                    self.entries.push(op);
                }
            }
        }
        for entry in self.callers.entries(self.index, self.package) {
            if self.indirect_entries.len() >= MOST_INDIRECT_ENTRIES {
                break;
            }
            for op in self.ops_of(&entry) {
                if !self.entries.contains(&op) && !self.indirect_entries.contains(&op) {
                    self.indirect_entries.push(op);
                }
            }
        }
    }

    /// The operations that call one method or constructor of another class.
    fn ops_of(&mut self, member: &Member) -> Vec<OpId> {
        let Some(class) = self.index.class(&member.owner) else { return Vec::new() };
        let Some(method) = class.method(&member.name, &member.descriptor) else { return Vec::new() };
        if method.is_constructor() || method.flags.is_static() {
            let choices = self.choices(method);
            return choices.iter().take(2).filter_map(|choice| self.member_op(&class, method, None, choice)).collect();
        }
        let receiver = self.type_id(&self.applied(&class, &Type::string()));
        let mut ops = self.calls_named(receiver, &member.name);
        ops.retain(|op| self.op(*op).op.member() == Some(member));
        ops
    }

    fn members_of(&mut self, class: &ClassInfo) -> Vec<OpId> {
        let mut ops = Vec::new();
        if !self.index.is_accessible(&class.name, self.package) {
            return ops;
        }
        for method in &class.methods {
            let written_by_javac = class.flags.is_enum() && matches!(&*method.name, "values" | "valueOf");
            if (method.is_constructor() || method.flags.is_static())
                && !written_by_javac
                && &*method.name != "<clinit>"
                && method.flags.is_visible(&class.name, self.package)
            {
                for choice in self.choices(method) {
                    ops.extend(self.member_op(class, method, None, &choice));
                }
            }
        }
        for preferred in [Type::string(), Type::object()] {
            let receiver = self.type_id(&self.applied(class, &preferred));
            ops.extend(self.calls(receiver).actions.iter().map(|(op, _)| *op));
        }
        ops.sort_by_key(|op| op.0);
        ops.dedup();
        ops
    }

    /// Whether the operation belongs to the target, or to a class that is only a few calls away from it.
    pub fn is_near_target(&self, entry: &OpEntry) -> bool {
        let distance = entry.op.member().and_then(|member| self.callers.distance_of_class(&member.owner));
        distance.is_some_and(|distance| distance <= NEAR_CALLER_DISTANCE)
    }

    /// Of the target's own type and its constructors' parameter types, those that the search knew no way to make.
    pub fn unmakeable(&mut self) -> Vec<Type> {
        let constructors =
            self.entries.iter().map(|op| self.op(*op)).filter(|entry| matches!(entry.op.kind, OpKind::Construct(_)));
        let mut params: Vec<TypeId> = constructors.flat_map(|entry| entry.params.to_vec()).collect();
        let calls = self.entries.iter().map(|op| self.op(*op)).filter(|entry| entry.op.has_receiver());
        let receivers = calls.map(|entry| entry.params[0]);
        params.extend(receivers.filter(|receiver| self.ty(*receiver).class_name() == Some(&self.subject.target)));
        params.sort_by_key(|param| param.0);
        params.dedup();
        params.retain(|&param| self.shape(param).is_none() && self.producers(param).is_empty());
        params.into_iter().map(|param| self.ty(param).clone()).collect()
    }
}
