//! Relates expressions to the state of the object whose method they are in.

use std::sync::Arc;

use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{ClassName, Member, Type};

use super::bytecode;
use super::conditions::{constant, is_atomic_flag};
use super::fields::Value;
use crate::library::{FileNode, Library};

/// The object `this` in the methods of one class, including those that it inherits.
pub(super) struct ThisObject<'k> {
    pub library: &'k Library,
    pub class: ClassName,
}

impl<'k> ThisObject<'k> {
    /// The field that `name`, `this.name` or a plain getter reads.
    pub fn field_read(&self, spot: FileNode<'k>) -> Option<Arc<str>> {
        self.field(spot).or_else(|| self.field(self.getter_result(spot)?))
    }

    pub fn field(&self, spot: FileNode) -> Option<Arc<str>> {
        let field = spot.unit.facts.field(spot.node).filter(|_| is_on_this(spot.node))?;
        let is_own = !field.info().flags.is_static() && self.library.index.is_subclass(&self.class, &field.class.name);
        is_own.then(|| field.info().name.clone())
    }

    /// The expression that a getter on `this` returns. `None` unless its body is just that `return`.
    pub fn getter_result(&self, call: FileNode<'k>) -> Option<FileNode<'k>> {
        let getter = self.library.member(&self.callee(call).filter(|_| call.node.arguments().next().is_none())?)?;
        let statement = getter.node.child(Role::Body)?.first().filter(|first| first.is(Kind::Return))?;
        Some(getter.at(statement.first()?))
    }

    /// The method that runs for a call on `this`, a constructor call or a static call.
    pub fn callee(&self, call: FileNode) -> Option<Member> {
        let method = call.unit.facts.method(call.node).filter(|_| !call.node.is(Kind::New))?;
        let flags = method.info().flags;
        let is_super = call.node.child(Role::Object).is_some_and(|object| object.is(Kind::Super));
        if flags.is_static() || call.node.is(Kind::ConstructorCall) || is_super {
            return Some(method.member());
        }
        if !is_on_this(call.node) || !self.library.index.is_subclass(&self.class, &method.class.name) {
            return None;
        }
        let on_class = Member { owner: self.class.clone(), ..method.member() };
        let overriding = self.library.index.resolve_method(&on_class).filter(|_| !flags.is_private());
        Some(overriding.map_or_else(|| method.member(), |found| found.info.member_of(&found.declarer)))
    }
}

pub(crate) fn is_on_this(node: Node) -> bool {
    node.child(Role::Object).is_none_or(|object| matches!(object.kind(), Kind::This | Kind::Super))
}

/// What a field holds once this expression is assigned to it.
pub(super) fn value_of(spot: FileNode) -> Option<Value> {
    if !spot.node.is(Kind::New) {
        return constant(spot).or_else(|| spot.node.is(Kind::NewArray).then_some(Value::Object));
    }
    let ty = spot.unit.facts.ty(spot.node);
    match spot.node.arguments().next() {
        first if is_atomic_flag(ty) => first.map_or(Some(Value::Number(0)), |first| constant(spot.at(first))),
        None if is_jdk_container(ty) && spot.node.child_of(Kind::ClassBody).is_none() => Some(Value::Filled(false)),
        _ => Some(Value::Object),
    }
}

/// What a call such as `items.add(x)` leaves in the field: `None` for no change, `Some(None)` for an unknown one.
pub(super) fn content_after(field: FileNode, method: &str, first: Option<FileNode>) -> Option<Option<Value>> {
    let ty = field.unit.facts.ty(field.node);
    match method {
        "set" | "getAndSet" if is_atomic_flag(ty) => Some(first.and_then(constant)),
        "compareAndSet" if is_atomic_flag(ty) => Some(None),
        _ if is_atomic_flag(ty) || !is_jdk_container(ty) || bytecode::is_query_name(method) => None,
        "add" | "addFirst" | "addLast" | "push" | "put" => Some(Some(Value::Filled(true))),
        "clear" => Some(Some(Value::Filled(false))),
        _ if ["remove", "poll", "pop"].iter().any(|verb| method.starts_with(verb)) => Some(Some(Value::Reduced)),
        _ => Some(Some(Value::Object)),
    }
}

fn is_jdk_container(ty: Option<&Type>) -> bool {
    ty.and_then(Type::class_name).is_some_and(|class| {
        let suffixes = ["Collection", "List", "Set", "Map", "Deque", "Queue", "Stack", "Vector"];
        class.package().starts_with("java/util") && suffixes.iter().any(|suffix| class.local().ends_with(suffix))
    })
}
