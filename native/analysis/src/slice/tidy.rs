//! Removes what slicing leaves behind, and judges whether the rest is worth offering.

use mockless_index::ClassIndex;
use mockless_model::{ClassName, Literal, Origin, Type};

use super::draft::{Chunk, Draft, FoundIn, Statement, Var, text};

/// The most lines in a block's own body.
const MAX_LINES: usize = 30;

/// Removes a statement such as `Reader copy = reader;` and uses `reader` in place of `copy`, unless either is assigned
/// later. Inlining a call leaves one such statement for each parameter.
pub(super) fn propagate_copies<'k>(draft: &mut Draft<'k>, assigned: &[Var<'k>]) {
    let mut position = 0;
    while let Some(statement) = draft.statements.get(position) {
        let (earlier, later) = (&draft.statements[..position], &draft.statements[position + 1..]);
        let is_defined = |statements: &[Statement], wanted: &Var| {
            statements.iter().any(|other| matches!(other, Statement::Define { var, .. } if var == wanted))
        };
        if let Statement::Define { var, value, .. } = statement
            && let [Chunk::Var(original)] = value[..]
            && var.ty == original.ty
            && !is_defined(earlier, var)
            && !draft.inputs.iter().any(|(input, ..)| input == var)
            && [*var, original].iter().all(|either| !assigned.contains(either) && !is_defined(later, either))
        {
            let copy = Chunk::Var(*var);
            draft.statements.remove(position);
            let bodies = draft.statements.iter_mut().map(Statement::code_mut).chain([&mut draft.result]);
            bodies.flatten().filter(|part| **part == copy).for_each(|part| *part = Chunk::Var(original));
        } else {
            position += 1;
        }
    }
}

/// Simplifies `Entry entry = in.next();` to `in.next();` if nothing reads `entry`.
pub(super) fn drop_unread(draft: &mut Draft) {
    for position in 0..draft.statements.len() {
        if let Statement::Define { var, value, .. } = &draft.statements[position]
            && value.last() == Some(&text(")"))
            && value.first() != Some(&text("("))
            && !draft.parts().any(|part| *part == Chunk::Var(*var))
        {
            draft.statements[position] = Statement::Other([&value[..], &[text(";")]].concat());
        }
    }
}

/// Whether a slice shows the search something that it could not find from signatures alone, such as a chain of calls or
/// a meaningful literal.
pub(super) fn is_instructive(draft: &Draft, index: &ClassIndex, wanted: &ClassName, target: &ClassName) -> bool {
    let lines = draft.statements.len() + draft.parts().filter(|part| matches!(part, Chunk::Line | Chunk::Wrap)).count();
    let has_content = draft.parts().any(|part| match part {
        Chunk::Literal(Literal::String(text), _) => text.units().len() > 1,
        Chunk::Literal(Literal::Bytes(bytes), _) => bytes.len() > 1,
        other => matches!(other, Chunk::Copy(_) | Chunk::Indent),
    });
    let has_values = draft.open_count() == 0 && draft.parts().any(|part| matches!(part, Chunk::Literal(..)));
    let is_from_test = matches!(draft.found_in, FoundIn::PassingTest | FoundIn::FailingTest);
    let is_substantial = match draft.calls().count() {
        0 => false,
        1 => has_content || (has_values && is_from_test),
        _ => true,
    };
    // Reject a slice that needs the target or the very class that it builds, since that gains the search nothing.
    let is_circular =
        draft.open_types().filter_map(Type::class_name).any(|open| open == target || (open == wanted && !is_from_test));
    lines <= MAX_LINES && is_substantial && !is_circular && (is_from_test || constructs(draft, index, wanted))
}

/// Whether the slice makes the object. Production code mostly only fetches one that was made elsewhere.
fn constructs(draft: &Draft, index: &ClassIndex, wanted: &ClassName) -> bool {
    let is_plain =
        |ty: &Type| ty.erased().class_name().is_none_or(|class| super::origin(index, class) == Some(Origin::Jdk));
    let is_self_contained = draft.open_types().all(is_plain);
    draft.calls().any(|call| match index.resolve_method(call) {
        Some(method) if method.info.is_constructor() => index.is_subclass(&call.owner, wanted),
        Some(method) => {
            let gives = |class: &ClassName| {
                index.is_subclass(class, wanted)
                    || (is_self_contained && index.is_subclass(wanted, class) && !class.is("java/lang/Object"))
            };
            let is_factory =
                ["create", "new", "build", "parse", "open", "make"].iter().any(|verb| call.name.starts_with(verb));
            (method.info.flags.is_static() || is_factory) && method.info.returns.class_name().is_some_and(gives)
        }
        None => false,
    })
}
