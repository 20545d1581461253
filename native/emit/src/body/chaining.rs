//! Turns `b.x(); b.y();` into `b.x().y()` where the class file shows that `x` returns its receiver.

use mockless_index::ClassIndex;
use mockless_model::{Arg, ClassName, Member, OpKind, TestCase};

use super::BodyOptions;
use super::plan::{self, Placement};
use crate::callee::Callee;

const DEEPEST_DELEGATION: usize = 3;

pub fn chain_builders(
    index: &ClassIndex,
    package: &str,
    test: &TestCase,
    callees: &[Option<Callee>],
    options: &BodyOptions,
) -> TestCase {
    let variables = |test: &TestCase| {
        let places = plan::places(index, package, test, callees, options);
        places.into_iter().filter(|&place| place == Placement::Variable).count()
    };
    let mut best = test.clone();
    for at in 0..test.focus {
        let statement = &best.program.statements[at];
        let (OpKind::Call(method), Some(receiver)) = (&statement.op.kind, statement.receiver()) else { continue };
        if statement.op.returns != *best.program.type_of(receiver)
            || best.expected.contains_key(&at)
            || options.is_named(receiver)
            || best.program.statements[receiver].name().is_some()
            || !returns_receiver(index, method, DEEPEST_DELEGATION)
        {
            continue;
        }
        let mut chained = best.clone();
        let later = chained.program.statements[at + 1..].iter_mut().flat_map(|statement| &mut statement.args);
        later.filter(|arg| **arg == Arg::Var(receiver)).for_each(|arg| *arg = Arg::Var(at));
        if variables(&chained) <= variables(&best) {
            best = chained;
        }
    }
    best
}

/// Whether the method is sure to return `this`. That holds if its code has no way to get another object of its class:
/// it creates, reads, casts and is passed none.
fn returns_receiver(index: &ClassIndex, method: &Member, depth: usize) -> bool {
    if method.owner.is("java/lang/StringBuilder") {
        return true;
    }
    let Some(found) = index.resolve_method(method).filter(|found| !found.info.flags.is_static()) else { return false };
    let (Some(class), Some(bodies)) = (found.info.returns.class_name(), index.code(&found.declarer)) else {
        return false;
    };
    let Some(code) = bodies.method(&method.name, &method.descriptor) else { return false };
    let is_same_class = |other: &ClassName| index.is_subclass(other, class);
    let gives_same_class = |member: &Member| {
        let result = member.descriptor.rsplit(')').next().unwrap_or_default().trim_start_matches('[');
        result.strip_prefix('L').is_some_and(|name| is_same_class(&ClassName::new(name.trim_end_matches(';'))))
    };
    let is_harmless = |call: &Member| match &*call.name {
        "<init>" => !is_same_class(&call.owner),
        _ => !gives_same_class(call) || (depth > 0 && returns_receiver(index, call, depth - 1)),
    };
    let overrides = |subtype: &ClassName| {
        index.class(subtype).is_some_and(|info| info.method(&method.name, &method.descriptor).is_some())
    };
    let mut given = found.info.params.iter().map(|param| &param.ty).chain(&code.casts);
    !found.info.flags.is_abstract()
        && !found.info.flags.is_native()
        && !given.any(|ty| ty.any(&mut |part| part.class_name().is_some_and(is_same_class)))
        && !code.reads.iter().any(gives_same_class)
        && code.calls.iter().all(is_harmless)
        && !index.subtypes(&found.declarer).iter().any(overrides)
}
