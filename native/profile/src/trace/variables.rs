//! Names, fields and declarations.

use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::ClassName;

use super::{Frame, ObjectKind, Tracer, Value};
use crate::catalog::Member;
use crate::mocks;
use crate::names::{self, qualified};

/// A longer dotted expression is not taken for a class's full name.
const LONGEST_NAME: usize = 256;

impl<'a> Tracer<'_, 'a> {
    pub(super) fn declare(&mut self, variable: Node<'a>, ty: Option<Node>) {
        let value = self.child(variable, Role::Value);
        let value = self.heap.typed(value, self.written_type(ty));
        self.frame.locals.insert(variable.name(), value);
    }

    pub(super) fn for_each(&mut self, node: Node<'a>) {
        let elements = self.child(node, Role::Value);
        let element = self.heap.derive(self.written_type(node.child(Role::Type)), &[elements]);
        self.frame.locals.insert(node.name(), element);
        self.child(node, Role::Body);
    }

    /// The value of a parameter or field that a framework fills.
    pub(super) fn injected(&mut self, declaration: Node<'a>) -> Value {
        let class = self.written_type(declaration.child(Role::Type));
        match mocks::declared_by(declaration) {
            Some((double, annotation)) => {
                let library = self.catalog.class_named(self.frame.member.class, annotation.name());
                self.record_mock(double, class, library.as_ref(), annotation)
            }
            None => Value::Object(self.heap.add(ObjectKind::Own, class, &[])),
        }
    }

    pub(super) fn assignment(&mut self, node: Node<'a>) -> Value {
        let Some(target) = node.child(Role::Left) else { return Value::Unknown };
        let name = match target.child(Role::Object) {
            Some(object) if object.is(Kind::This) => target.child(Role::Field),
            _ => target.is(Kind::Name).then_some(target),
        };
        let Some(name) = name.map(Node::text) else {
            self.visit(target);
            return self.child(node, Role::Right);
        };
        let value = self.child(node, Role::Right);
        if let Some(old) = self.frame.locals.get(name).filter(|_| target.is(Kind::Name)) {
            let value = self.heap.typed(value.clone(), self.heap.class_of(old));
            self.frame.locals.insert(name, value);
        } else if let Some(field) = self.visible_field(name) {
            let value = self.heap.typed(value.clone(), self.type_of_field(field));
            self.heap.fields.insert((field.class, field.node.id), value);
        }
        value
    }

    pub(super) fn name(&mut self, node: Node<'a>) -> Value {
        let name = node.text();
        if let Some(value) = self.frame.locals.get(name) {
            return value.clone();
        }
        if let Some(field) = self.visible_field(name) {
            return self.read_field(field);
        }
        if let Some(class) = self.named_class(node, name) {
            return Value::Class(class);
        }
        let source = self.catalog.static_source(self.file(), name).filter(|_| name.starts_with(char::is_uppercase));
        self.static_field(node, source, name)
    }

    pub(super) fn field_access(&mut self, node: Node<'a>) -> Value {
        let Some(field) = node.child(Role::Field) else { return Value::Unknown };
        let name = field.text();
        match self.child(node, Role::Object) {
            _ if field.is(Kind::This) => Value::This,
            Value::This | Value::Super => self.visible_field(name).map_or(Value::Unknown, |it| self.read_field(it)),
            Value::Class(outer) if is_like_a_class(name) => Value::Class(names::nested(&outer, name)),
            Value::Class(class) => self.static_field(node, Some(class), name),
            _ if is_like_a_class(name) && node.text().len() < LONGEST_NAME => {
                qualified(node.text()).map_or(Value::Unknown, Value::Class)
            }
            holder => self.heap.derive(self.file().class_of(node), &[holder]),
        }
    }

    pub(super) fn read_field(&mut self, field: Member<'a>) -> Value {
        let key = (field.class, field.node.id);
        if let Some(value) = self.heap.fields.get(&key) {
            return value.clone();
        }
        // Store a placeholder first, because initialisers may read one another in a circle.
        self.heap.fields.insert(key, Value::Unknown);
        let (steps, helpers) = (self.trace.steps.len(), self.trace.helpers.len());
        let kinds = self.trace.kinds.clone();
        let value = self.enter(Frame::new(field), |tracer| match field.node.parent() {
            Some(declaration)
                if field.node.child(Role::Value).is_none() || mocks::declared_by(declaration).is_some() =>
            {
                tracer.injected(declaration)
            }
            _ => tracer.child(field.node, Role::Value),
        });
        // Forget the initialiser's calls and assertions, since it ran before the test. Its mocks and inputs count.
        self.trace.steps.truncate(steps);
        self.trace.helpers.truncate(helpers);
        self.trace.kinds = kinds;
        let value = self.heap.typed(value, self.type_of_field(field));
        if let Some(id) = value.object() {
            self.heap.objects[id].adopt();
        }
        self.heap.fields.insert(key, value.clone());
        value
    }

    fn static_field(&mut self, node: Node<'a>, class: Option<ClassName>, name: &str) -> Value {
        if let Some(field) = class.as_ref().and_then(|class| self.catalog.field(self.catalog.find(class)?, name)) {
            return self.read_field(field);
        }
        let id = self.heap.add(ObjectKind::Own, self.file().class_of(node), &[]);
        self.heap.objects[id].maker = class;
        Value::Object(id)
    }

    fn named_class(&self, node: Node, name: &str) -> Option<ClassName> {
        let resolved = self.file().facts.as_ref().and_then(|facts| facts.class(node)).cloned();
        let is_imported = || self.file().imports.iter().any(|import| !import.is_static && import.name() == name);
        let is_class = || is_like_a_class(name) || (name.starts_with(char::is_uppercase) && is_imported());
        if resolved.is_some() || !is_class() {
            return resolved;
        }
        self.catalog.class_named(self.frame.member.class, name)
    }

    fn visible_field(&self, name: &str) -> Option<Member<'a>> {
        self.catalog.enclosing(self.frame.member.class).find_map(|class| self.catalog.field(class, name))
    }

    fn type_of_field(&self, field: Member) -> Option<ClassName> {
        self.catalog.written_type(field.class, field.node.parent()?.child(Role::Type)?)
    }
}

/// Whether a name looks like a class's. One in capitals alone is taken for a constant's.
fn is_like_a_class(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}
