//! Takes what must be cleaned up out of the tests and into the fixture. It is done at every level of refactoring, since
//! only a tear-down method also runs after a failure.

use std::sync::Arc;

use mockless_java::frameworks::{Phase, Timing};
use mockless_java::{MemberKind, TestFile, tokens};
use mockless_model::{Block, BlockKind, ClassName, CleanUp, Code, Expected, Op, OpKind, TestCase, Type};

use super::TestPlan;
use crate::fixture::Chore;
use crate::helpers::{self, files};
use crate::members::Members;
use crate::names::words;
use crate::scope::{HelperCall, Scope};

/// Returns what the fixture must do for these tests and the file's does not do yet. In the tests, each call of a block
/// whose result is a field becomes a read of that field. No statement moves, so a failure can still be traced to one.
pub fn extract(scope: &mut Scope, plans: &mut [TestPlan], file: &TestFile, members: &mut Members) -> Vec<Chore> {
    let (mut seen, mut chores): (Vec<Arc<Block>>, Vec<Chore>) = Default::default();
    for plan in plans {
        for block in needed(scope, &plan.case) {
            plan.uses_fixture = true;
            if seen.contains(&block) {
                continue;
            }
            let (chore, is_new) = chore_for(scope, &block, file, members);
            if let Some(field) = &chore.field {
                members.reserve(field);
                scope.declare(field);
                scope.declare_helper(&block, HelperCall { name: field.clone(), parameters: Vec::new() });
            }
            let is_repeat = |other: &Chore| chore.field.is_none() && other.clean_up.body == chore.clean_up.body;
            if is_new && !chores.iter().any(is_repeat) {
                chores.push(chore);
            }
            seen.push(block);
        }
        plan.removals.clone_from(&plan.case.restoration.removals);
        for statement in &mut plan.case.program.statements {
            let OpKind::Block(block) = &statement.op.kind else { continue };
            let field = match &block.kind {
                BlockKind::Inherited { member } if !member.descriptor.starts_with('(') => member.name.to_string(),
                _ if block.clean_up.as_ref().is_some_and(|it| it.field.is_some()) => scope.helper(block).name.clone(),
                _ => continue,
            };
            plan.fields.push(field.clone());
            statement.op = Op::named(&field, &statement.op.returns);
        }
    }
    chores
}

/// Notes the calls of a test that register something, so that each is written with the line that takes it back.
pub fn note_removals(scope: &Scope, plan: &mut TestPlan) {
    for (at, statement) in plan.case.program.statements.iter().enumerate() {
        let removal = plan.removals.iter().find(|it| statement.op.member() == Some(&it.adds));
        if let Some(removal) = removal
            && !matches!(plan.case.expected.get(&at), Some(Expected::Throws { .. }))
        {
            plan.options.removals.insert(at, (removal.removes.clone(), statement.args[removal.argument].clone()));
            plan.options.removal_list = scope.helper(&removal_list()).name.clone();
        }
    }
}

/// The blocks with a clean-up that a test needs, in the order of their set-up.
fn needed(scope: &Scope, case: &TestCase) -> Vec<Arc<Block>> {
    let mut blocks = case.restoration.blocks.clone();
    if !case.restoration.removals.is_empty() {
        blocks.push(removal_list());
    }
    for (block, _) in helpers::calls(case) {
        blocks.extend(files::own_folder(scope, block));
        if block.clean_up.is_some() {
            blocks.push(block.clone());
        }
    }
    blocks.retain(|block| block.clean_up.is_some());
    blocks
}

/// Returns the block's chore, and whether the file lacks it. Its field gets another name if the file has a different one.
fn chore_for(scope: &Scope, block: &Arc<Block>, file: &TestFile, members: &Members) -> (Chore, bool) {
    let clean_up = block.clean_up.clone().expect("only a block with a clean-up is needed");
    let tear_downs = file.members.iter().filter(|it| it.kind == MemberKind::Fixture(Phase::TearDown, Timing::EachTest));
    let existing: Vec<&str> = tear_downs.flat_map(|method| tokens::texts(file.code(method))).collect();
    let with_field = |field: Option<String>| {
        let chore = Chore { block: block.clone(), clean_up: clean_up.clone(), field, maker: None };
        // The scope is a copy, so that this trial leaves no import behind.
        let text = chore.tear_down(&mut scope.clone());
        let wanted = tokens::texts(&text);
        let is_new = !existing.windows(wanted.len().max(1)).any(|window| window == wanted);
        (chore, is_new)
    };
    let Some(wanted) = &clean_up.field else { return with_field(None) };
    let names = [wanted.clone()].into_iter().chain(words::alternatives(wanted));
    let is_usable =
        |(chore, is_new): &(Chore, bool)| chore.field.as_ref().is_some_and(|name| members.has_name(name) != *is_new);
    names.map(|name| with_field(Some(name))).find(is_usable).unwrap_or_else(|| with_field(Some(wanted.clone())))
}

/// The field in which tests list the calls that take their registrations back, the latest first.
fn removal_list() -> Arc<Block> {
    let body = Code::template("cleanUps.forEach(#java/lang/Runnable#::run);");
    Arc::new(Block {
        name: "newCleanUps".to_owned(),
        kind: BlockKind::Ambient,
        params: Vec::new(),
        returns: Type::Class(ClassName::new("java/util/Deque"), vec![Type::class("java/lang/Runnable")]),
        body: Code::template("return new #java/util/ArrayDeque#<>();"),
        throws: false,
        declarations: Vec::new(),
        clean_up: Some(CleanUp {
            name: "runCleanUps".to_owned(),
            field: Some("cleanUps".to_owned()),
            body,
            throws: false,
        }),
    })
}
