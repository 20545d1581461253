//! Judges, from syntax and names, which objects a piece of code may change.

use std::collections::BTreeSet;

use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{ClassName, Type};

use super::copier::Copier;
use super::draft::Var;
use crate::library::FileNode;
use crate::protocol::is_query_name;
use crate::resolve::MethodRef;

/// Classes whose objects change when a wrapper around them is used, as a stream does under a writer.
const SINKS: &[&str] = &[
    "java/io/OutputStream",
    "java/lang/Appendable",
    "java/io/File",
    "java/nio/file/Path",
    "java/nio/ByteBuffer",
    "java/nio/channels/Channel",
];

/// The variables that code assigns, or whose objects it may change.
pub(super) fn changed<'k>(copier: &Copier<'k>, code: FileNode<'k>) -> BTreeSet<Var<'k>> {
    let mut changed = BTreeSet::new();
    for node in code.node.subtree() {
        let spot = code.at(node);
        match node.kind() {
            Kind::Assign | Kind::Update => {
                changed.extend(node.first().and_then(|target| root(copier, code.at(target))))
            }
            Kind::Call | Kind::New => {
                let is_statement = node.parent().is_some_and(|parent| parent.is(Kind::ExprStmt));
                if (is_statement && !is_query_name(node.name())) || is_advancing(spot) {
                    changed.extend(root(copier, spot).filter(|var| is_mutable(var.ty)));
                }
                let is_static_action = |method: &MethodRef| method.info().flags.is_static() && !is_check(method);
                let is_procedure =
                    copier.own_helper(spot).is_some() || spot.unit.facts.method(node).is_some_and(is_static_action);
                let fills = |var: &Var| match var.ty {
                    Some(Type::Array(_)) => node.name().starts_with("read") || node.name() == "nextBytes",
                    _ => is_sink(copier, var) && !is_reader(spot),
                };
                // Count an array field as its owner: `System.arraycopy(text, 0, area.input, 0, n)` changes `area`.
                let is_array_field = |argument: Node| {
                    argument.is(Kind::FieldAccess) && matches!(code.unit.facts.ty(argument), Some(Type::Array(_)))
                };
                let passed = node.arguments().filter_map(|argument| match is_array_field(argument) {
                    true => root(copier, code.at(argument)),
                    false => copier.variable(code.at(argument)),
                });
                changed.extend(passed.filter(|var| (is_statement && is_procedure && is_mutable(var.ty)) || fills(var)));
            }
            _ => {}
        }
    }
    changed
}

/// The variables that the code assigns, increments or decrements.
pub(super) fn assigned<'k>(copier: &Copier<'k>, code: FileNode<'k>) -> Vec<Var<'k>> {
    let assignments = code.node.subtree().filter(|node| matches!(node.kind(), Kind::Assign | Kind::Update));
    assignments.filter_map(|assignment| copier.variable(code.at(assignment.first()?))).collect()
}

/// The variables whose objects change along with the result of `value`. For `new PrintWriter(out)` that is the wrapped
/// `out`, and for `order.getLines()` it is `order`.
pub(super) fn aliased<'k>(copier: &Copier<'k>, value: FileNode<'k>) -> Vec<Var<'k>> {
    let variables = value.node.subtree().filter_map(|node| copier.variable(value.at(node)));
    let mut aliased: Vec<Var> = variables.filter(|var| is_sink(copier, var) && !is_reader(value)).collect();
    let name = value.node.name();
    let is_part =
        !value.node.is(Kind::Call) || name.starts_with("get") || name.starts_with("add") || name.starts_with("append");
    aliased.extend(root(copier, value).filter(|var| is_part && is_mutable(var.ty)));
    aliased
}

/// Whether a call changes its receiver although its result is used, as `next` and `read` do.
pub(super) fn is_advancing(call: FileNode) -> bool {
    let verbs =
        ["next", "getNext", "read", "skip", "consume", "add", "append", "put", "register", "remove", "poll", "pop"];
    let has_verb =
        |verb| call.node.name().strip_prefix(verb).is_some_and(|rest: &str| !rest.starts_with(char::is_lowercase));
    let is_variable = |object: Node| object.is(Kind::Name) && call.unit.facts.class(object).is_none();
    call.node.is(Kind::Call)
        && verbs.into_iter().any(has_verb)
        && call.node.child(Role::Object).is_some_and(is_variable)
}

/// The variable at the start of `a.b().c[0]`.
pub(super) fn root<'k>(copier: &Copier<'k>, spot: FileNode<'k>) -> Option<Var<'k>> {
    let inner = |node: &Node<'k>| match node.kind() {
        Kind::Call | Kind::FieldAccess => node.child(Role::Object),
        Kind::ArrayAccess | Kind::Parens => node.first(),
        Kind::Cast => node.child(Role::Value),
        _ => None,
    };
    std::iter::successors(Some(spot.node), inner).find_map(|node| copier.variable(spot.at(node)))
}

/// Whether the method only checks its arguments, as `Validate.notNull(x)` and `Objects.requireNonNull(x)` do.
fn is_check(method: &MethodRef) -> bool {
    let verbs = ["check", "require", "assert", "validate", "verify", "ensure", "not", "is"];
    verbs.iter().any(|verb| method.info().name.starts_with(verb))
}

fn is_mutable(ty: Option<&Type>) -> bool {
    ty.is_none_or(|ty| ty.unboxed().is_none() && !ty.is_class("java/lang/String") && !ty.is_class("java/lang/Class"))
}

fn is_sink(copier: &Copier, var: &Var) -> bool {
    let class = var.ty.and_then(Type::class_name);
    class.is_some_and(|class| SINKS.iter().any(|sink| copier.library.index.is_subclass(class, &ClassName::new(sink))))
}

/// Whether an expression gives something that only reads what it was given.
fn is_reader(spot: FileNode) -> bool {
    let class = spot.unit.facts.ty(spot.node).and_then(Type::class_name);
    class.is_some_and(|class| ["InputStream", "Reader", "String"].iter().any(|suffix| class.local().ends_with(suffix)))
}
