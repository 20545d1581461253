//! Tells a crash on an object that our program has not finished setting up from one on a field that no caller can set.

use std::sync::Arc;

use mockless_index::ClassIndex;
use mockless_model::{ClassName, FieldInfo, Member, OpKind, Program};

use super::{Crash, CrashKind};

/// Whether the crash may come of a field that is blank only because the program has left out a step.
pub(crate) fn is_half_built(index: &ClassIndex, program: &Program, crash: &Crash) -> bool {
    let involved = involved_fields(index, crash);
    let mut blank = crash.blank_fields.clone();
    // A call without arguments cannot have brought a bad value in, so a blank field of an inner object counts too.
    let takes_nothing = program.statements.last().is_some_and(|it| it.op.has_receiver() && it.args.len() == 1);
    if let (true, Some(frame), Some(name)) =
        (takes_nothing, crash.frames.first(), null_path(crash).and_then(|it| it.strip_prefix("this.")))
    {
        let lineage = [vec![frame.class.clone()], index.supertypes(&frame.class)].concat();
        blank.extend(lineage.into_iter().map(|class| (class, name.to_owned())));
    }
    blank.iter().filter(|(_, name)| involved.iter().any(|it| **it == **name)).any(|(class, name)| {
        let field = index.class(class).and_then(|it| it.fields.iter().find(|field| *field.name == **name).cloned());
        field.is_some_and(|field| match crash.kind {
            CrashKind::Null => field.ty.is_reference() && can_be_set(index, program, class, &field),
            // A count that is still zero is a fair state, but a setting that is still zero is not.
            _ => !field.ty.is_reference() && has_setter(index, class, &field),
        })
    })
}

/// The names of the fields that the bad value may have come from. A builder's field mostly has the name of the one
/// that it fills, so a name serves better here than the field itself.
fn involved_fields(index: &ClassIndex, crash: &Crash) -> Vec<Arc<str>> {
    if let Some((_, field)) = null_path(crash).and_then(|path| path.rsplit_once('.')) {
        return vec![field.into()];
    }
    let reads = |method: &Member| {
        let declarer = index.resolve_method(method).and_then(|found| index.code(&found.declarer));
        declarer.and_then(|code| Some(code.method(&method.name, &method.descriptor)?.reads.clone())).unwrap_or_default()
    };
    let mut fields = Vec::new();
    for body in crash.frames.iter().filter_map(|frame| frame.body(index)) {
        let getters = body.calls.iter().filter(|call| call.descriptor.starts_with("()"));
        fields.extend(getters.flat_map(reads).chain(body.reads.iter().cloned()).map(|field| field.name));
    }
    fields
}

/// What was null, such as `this.items`. The JVM says so since JDK 15.
fn null_path(crash: &Crash) -> Option<&str> {
    crash.message.rsplit_once("because \"")?.1.split(['"', '[']).next()
}

/// Whether a method, a framework, another constructor or the caller itself could have given the field a value.
fn can_be_set(index: &ClassIndex, program: &Program, class: &ClassName, field: &FieldInfo) -> bool {
    let is_annotated = !field.annotations.is_empty() || index.class(class).is_some_and(|it| !it.annotations.is_empty());
    if !field.flags.is_final() && (is_annotated || !field.flags.is_private()) {
        return true;
    }
    // A constructor without parameters beside one that sets the field is mostly there for a framework.
    let is_bare = |kind: &OpKind| matches!(kind, OpKind::Construct(it) if &*it.descriptor == "()V" && index.is_subclass(&it.owner, class));
    let was_made_bare = program.statements.iter().any(|statement| is_bare(&statement.op.kind));
    writers(index, class, field).iter().any(|it| &*it.name != "<init>" || (was_made_bare && &*it.descriptor != "()V"))
}

fn has_setter(index: &ClassIndex, class: &ClassName, field: &FieldInfo) -> bool {
    let is_setter = |method: &Member| {
        let property = ["set", "with"].iter().find_map(|prefix| method.name.strip_prefix(prefix));
        !method.descriptor.starts_with("()") && (property.is_some() || method.name == field.name)
    };
    (field.flags.is_public() && !field.flags.is_final()) || writers(index, class, field).iter().any(is_setter)
}

/// The methods that write the field, in its class and in the others of the same top-level class.
fn writers(index: &ClassIndex, class: &ClassName, field: &FieldInfo) -> Vec<Member> {
    let outermost = ClassName::new(class.as_str().split('$').next().unwrap_or_default());
    let mut nest = crate::Subject::with_nested(index, &outermost);
    nest.push(class.clone());
    let mut writers = Vec::new();
    for code in nest.iter().filter_map(|member| index.code(member)) {
        let is_it = |written: &Member| written.name == field.name && index.is_subclass(&written.owner, class);
        writers.extend(code.methods.iter().filter(|it| it.writes.iter().any(is_it)).map(|it| it.member.clone()));
    }
    writers
}
