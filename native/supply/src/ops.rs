//! Makes the operations and the descriptions of state that the sources hand to the search.

use std::sync::Arc;

use mockless_model::{Block, ClassName, Member, MethodInfo, Op, OpKind, Type};
use mockless_search::Ambient;

/// A state that nothing reads, changes or restores yet.
pub(crate) fn state_in(holder: &ClassName, is_usually_set: bool) -> Ambient {
    let (readers, writers, setters, getters, ways_back) = Default::default();
    Ambient { holder: holder.clone(), is_usually_set, is_preset: false, readers, writers, setters, getters, ways_back }
}

pub(crate) fn block_op(block: Block) -> Arc<Op> {
    let (params, returns) = (block.params.iter().map(|param| param.ty.clone()).collect(), block.returns.clone());
    Op::new(OpKind::Block(Arc::new(block)), params, &returns)
}

/// The operation that calls a method or constructor through `owner`, which may only inherit it.
pub(crate) fn call_op(owner: &ClassName, method: &MethodInfo) -> Arc<Op> {
    let (own, member): (Type, Member) = (Type::Class(owner.clone(), Vec::new()), method.member_of(owner));
    let params = method.params.iter().map(|param| param.ty.clone());
    if method.is_constructor() {
        Op::new(OpKind::Construct(member), params.collect(), &own)
    } else if method.flags.is_static() {
        Op::new(OpKind::CallStatic(member), params.collect(), &method.returns)
    } else {
        Op::new(OpKind::Call(member), [own].into_iter().chain(params).collect(), &method.returns)
    }
}
