//! Decides from a program's statements whether it uses the project as a caller from outside could and should.

use mockless_model::{Arg, Block, BlockKind, Literal, OpKind, Origin, Piece, Program, Statement, Type};

use super::machinery;
use crate::catalog::{Catalog, OpId};
use crate::contract_search::fairness;
use crate::executor::Run;
use crate::{edit, standing};

/// The methods after which an object is not to be used.
const CLOSERS: [&str; 11] = [
    "close",
    "end",
    "dispose",
    "destroy",
    "shutdown",
    "shutdownNow",
    "release",
    "free",
    "recycle",
    "disconnect",
    "terminate",
];

/// Whether the program, whose last statement ended this run, is fair to the code that it calls.
pub(super) fn is_fair(catalog: &Catalog, program: &Program, run: &Run) -> bool {
    let is_call = |it: &Statement| matches!(it.op.kind, OpKind::Construct(_) | OpKind::Call(_) | OpKind::CallStatic(_));
    program.statements.last().is_some_and(is_call)
        && edit::literals(program).all(|(_, literal)| *literal != Literal::Null && !has_half_a_character(literal))
        && !catalog.passes_hidden_null(program, run)
        && !uses_after_close(program)
        && !ends_what_has_not_started(catalog, program)
        && !machinery::uses_stand_in(program)
        && fairness::is_unshared(catalog, program, false)
        && program.statements.iter().all(|it| !gives_object_to_itself(catalog, program, it) && is_public(catalog, it))
        && !machinery::passes_hand_built_part(catalog.index, program)
        && !machinery::calls_a_plug_in(catalog.index, program)
}

/// Whether an object is used after it was closed. Closing it again is allowed.
pub(crate) fn uses_after_close(program: &Program) -> bool {
    let closes = |it: &Statement| it.args.len() == 1 && it.op.member().is_some_and(|it| CLOSERS.contains(&&*it.name));
    let mut closed = 0u128;
    for statement in &program.statements {
        match statement.receiver() {
            Some(receiver) if closes(statement) => closed |= 1 << receiver,
            _ if statement.vars().any(|var| edit::has(closed, var)) => return true,
            _ => {}
        }
    }
    false
}

fn has_half_a_character(literal: &Literal) -> bool {
    matches!(literal, Literal::String(text) if String::from_utf16(text.units()).is_err())
}

/// Whether `endArray` or the like is called before the `startArray` or `beginArray` that its class has.
fn ends_what_has_not_started(catalog: &Catalog, program: &Program) -> bool {
    program.statements.iter().enumerate().any(|(position, statement)| {
        let (Some(receiver), Some(method)) = (statement.receiver(), statement.op.member()) else { return false };
        let Some(part) = method.name.strip_prefix("end") else { return false };
        let starts_it = |name: &str| ["start", "begin"].iter().any(|word| name.strip_prefix(word) == Some(part));
        let sources = edit::with_inputs(program, 1 << receiver);
        let is_on_it = |it: &&Statement| it.receiver().is_some_and(|var| edit::has(sources, var));
        let mut earlier = program.statements[..position].iter().filter(is_on_it).filter_map(|it| it.op.member());
        !earlier.any(|it| starts_it(&it.name))
            && catalog.index.methods(program.type_of(receiver)).iter().any(|it| starts_it(&it.info.name))
    })
}

fn gives_object_to_itself(catalog: &Catalog, program: &Program, statement: &Statement) -> bool {
    statement.receiver().is_some_and(|receiver| {
        statement.args[1..].contains(&Arg::Var(receiver)) && catalog.shape(catalog.type_of(program, receiver)).is_none()
    })
}

fn is_public(catalog: &Catalog, statement: &Statement) -> bool {
    let (index, op) = (catalog.index, &statement.op);
    match (&op.kind, op.member()) {
        (OpKind::Block(block), _) => is_plain_usage(block),
        (OpKind::SetField(_), _) => false,
        (_, Some(member)) => {
            let is_of_jdk = index.class(&member.owner).is_some_and(|class| class.origin == Origin::Jdk);
            // The receiver's own type counts too, as a hidden class may inherit a public method.
            let receiver = op.params.first().filter(|_| op.has_receiver()).and_then(Type::class_name);
            (is_of_jdk || standing::is_api(index, &member.owner))
                && receiver.is_none_or(|class| standing::is_api(index, class))
                && fairness::is_api(catalog, OpId::of(op))
        }
        _ => fairness::is_api(catalog, OpId::of(op)),
    }
}

/// Whether the block builds an object as the project does, with no null, lambda or class of its own.
fn is_plain_usage(block: &Block) -> bool {
    let is_plain = |piece: &Piece| match piece {
        Piece::Text(text) => !["null", "->", "{\n"].iter().any(|sign| text.contains(sign)),
        Piece::Type(_) => true,
    };
    matches!(block.kind, BlockKind::Usage { .. }) && block.declarations.is_empty() && block.body.0.iter().all(is_plain)
}
