//! Finds the objects that a test opens, and so should close.

use std::collections::BTreeSet;

use mockless_index::ClassIndex;
use mockless_model::{ClassName, OpKind, Origin, TestCase, Type};

/// Returns the statements whose results need closing. An object that is only passed on is left to whoever receives it,
/// except for a JDBC connection, which stays the caller's.
pub fn opened(index: &ClassIndex, test: &TestCase) -> BTreeSet<usize> {
    let statements = &test.program.statements;
    let is_opened = |&at: &usize| {
        let (statement, ty) = (&statements[at], test.program.type_of(at));
        let users = || statements[at + 1..].iter().filter(move |user| user.vars().any(|var| var == at));
        let is_made = match &statement.op.kind {
            OpKind::Construct(_) | OpKind::Cast | OpKind::Block(_) => true,
            OpKind::CallStatic(method) | OpKind::Call(method) => {
                let is_fluent =
                    statement.receiver().is_some_and(|var| index.is_assignable(test.program.type_of(var), ty));
                !is_fluent && (!method.name.starts_with("get") || is_connection(ty))
            }
            _ => false,
        };
        let is_closed =
            users().any(|user| user.receiver() == Some(at) && user.op.member().is_some_and(|it| &*it.name == "close"));
        let is_wrapped = users().any(|user| user.receiver() != Some(at) && is_closeable(index, &user.op.returns));
        let is_held =
            users().any(|user| user.receiver() == Some(at)) || (is_connection(ty) && users().next().is_some());
        at <= test.focus && is_made && is_held && !is_closed && !is_wrapped && needs_closing(index, ty)
    };
    (0..statements.len()).filter(is_opened).collect()
}

pub fn is_connection(ty: &Type) -> bool {
    ty.is_class("java/sql/Connection")
}

/// The exceptions that the type's `close` declares.
pub fn close_throws(index: &ClassIndex, ty: &Type) -> Vec<Type> {
    let is_close = |method: &mockless_model::MethodInfo| &*method.name == "close" && method.params.is_empty();
    index.methods(ty).into_iter().map(|found| found.info).find(is_close).map(|close| close.throws).unwrap_or_default()
}

fn is_closeable(index: &ClassIndex, ty: &Type) -> bool {
    ty.class_name().is_some_and(|class| index.is_subclass(class, &ClassName::new("java/lang/AutoCloseable")))
}

/// Whether a person would close a `ty`. Nobody closes a `StringReader`, a `ByteArrayInputStream` or a `Stream`.
fn needs_closing(index: &ClassIndex, ty: &Type) -> bool {
    let is_in_memory = |class: &ClassName| {
        let is_jdk = index.class(class).is_some_and(|info| info.origin == Origin::Jdk);
        is_jdk
            && (["String", "ByteArray", "CharArray"].iter().any(|start| class.local().starts_with(start))
                || class.package() == "java/util/stream")
    };
    is_closeable(index, ty) && !ty.class_name().is_some_and(is_in_memory)
}
