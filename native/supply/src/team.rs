//! Offers the search what the team has written itself: the members of its base class, and the methods of its factories.

use std::sync::Arc;

use mockless_index::{ClassIndex, Inherited};
use mockless_java::frameworks::{Phase, Timing};
use mockless_model::{Block, BlockKind, BlockParam, ClassName, Code, Member, MethodInfo, Op, OpKind, Origin, Type};
use mockless_module::team;
use mockless_search::executor::FixtureOps;
use mockless_search::{Ambient, Chain, Subject};

use crate::call_graph::{CallGraph, Reached};
use crate::ops::{block_op, call_op, state_in};
use crate::{ObjectSource, SourceContext};

pub(crate) struct TeamSetUp;

impl ObjectSource for TeamSetUp {
    fn blocks(&self, context: &SourceContext, subject: &mut Subject) -> Vec<Block> {
        let (settings, index) = (context.module.settings, subject.index);
        let makers = factory_methods(context, subject).into_iter().filter(|(_, it)| it.returns.is_reference());
        subject.provided = makers.map(|(class, method)| method.member_of(&class)).collect();
        let Some(base) = team::base_class_for(settings, index, &subject.target) else { return Vec::new() };
        subject.inherited = fixture(index, &base);
        members(index, &base, subject.target.package())
    }
}

/// Lets the team's helpers that return nothing set state, before our own ways do. The fields of its base class are read
/// after each call, since that may have reached their objects through others.
pub(crate) fn add_helpers(context: &SourceContext, subject: &Subject, states: &mut Vec<Ambient>) {
    let (mut helpers, mut fields): (Vec<(Member, Arc<Op>)>, Vec<Chain>) = Default::default();
    for block in context.earlier {
        let Some(member) = inherited_member(block) else { continue };
        if block.returns == Type::Void {
            helpers.push((member.clone(), block_op(block.clone())));
        } else if !member.descriptor.starts_with('(') && block.returns.is_reference() {
            fields.push(Chain::of(vec![block_op(block.clone())]));
        }
    }
    for (class, method) in factory_methods(context, subject) {
        if method.returns == Type::Void && method.flags.is_static() && method.type_params.is_empty() {
            helpers.push((method.member_of(&class), call_op(&class, &method)));
        }
    }
    let code = subject.target_classes.iter().filter_map(|class| subject.index.code(class));
    let all: Vec<Member> = code.flat_map(|code| code.methods.clone()).map(|method| method.member).collect();
    let own = || state_in(&subject.target, false);
    let set_up = subject.inherited.set_up.iter().filter_map(|op| match &op.kind {
        OpKind::Block(block) => inherited_member(block).cloned(),
        _ => None,
    });
    let before_each = CallGraph::of(subject.index, &set_up.collect::<Vec<_>>());
    for state in states.iter_mut() {
        state.is_preset = uses_holder(&before_each, state);
    }
    for (member, op) in helpers {
        let graph = CallGraph::of(subject.index, &[member]);
        let sets = |state: &&mut Ambient| uses_holder(&graph, state);
        match states.iter_mut().filter(|state| state.holder != subject.target).find(sets) {
            Some(state) => state.setters.insert(0, Chain::of(vec![op])),
            None => states.push(Ambient { readers: all.clone(), setters: vec![Chain::of(vec![op])], ..own() }),
        }
    }
    if !fields.is_empty() {
        states.push(Ambient { writers: all, getters: fields, ..own() });
    }
}

fn uses_holder(graph: &CallGraph, state: &Ambient) -> bool {
    let is_of_team = |method: &Reached| method.is_own && method.code.member.owner != state.holder;
    graph.callers_of(state.holder.as_str(), |name| name != "<init>").any(is_of_team)
}

fn inherited_member(block: &Block) -> Option<&Member> {
    if let BlockKind::Inherited { member } = &block.kind { Some(member) } else { None }
}

/// The types of which the team's own code makes objects, so that a container need not.
pub(crate) fn provided_types(context: &SourceContext, subject: &Subject) -> Vec<Type> {
    let of_factories =
        subject.provided.iter().filter_map(|it| subject.index.resolve_method(it)).map(|it| it.info.returns);
    let of_base = context.earlier.iter().filter(|it| inherited_member(it).is_some()).map(|it| it.returns.clone());
    let is_bean = |ty: &Type| !ty.has_variables() && ty.class_name().is_some_and(|it| it.package() != "java/lang");
    of_factories.chain(of_base).filter(is_bean).collect()
}

fn factory_methods(context: &SourceContext, subject: &Subject) -> Vec<(ClassName, MethodInfo)> {
    let (index, package, mut found) = (subject.index, subject.target.package(), Vec::new());
    let classes = team::factory_classes(context.module.settings, index);
    for class in classes.iter().filter(|class| index.is_accessible(class, package)).filter_map(|it| index.class(it)) {
        let methods =
            class.methods.iter().filter(|it| team::is_helper(it) && it.flags.is_visible(&class.name, package));
        found.extend(methods.map(|method| (class.name.clone(), method.clone())));
    }
    found
}

/// The calls that the test framework makes on a subclass of `base`, in its order.
fn fixture(index: &ClassIndex, base: &ClassName) -> FixtureOps {
    let constructor = Member { owner: base.clone(), name: "<init>".into(), descriptor: "()V".into() };
    let mut fixture = FixtureOps { set_up: vec![block_op(inherited(constructor, Type::Void))], ..Default::default() };
    // The set-up of a superclass runs first, and its tear-down last. A class's set-up comes before a test's.
    let mut methods = team::fixture_methods(index, base);
    methods.sort_by_key(|(_, _, timing)| *timing);
    for (Inherited { declarer, info }, phase, timing) in methods {
        let op = block_op(inherited(info.member_of(&declarer), Type::Void));
        match (phase, timing) {
            // TestNG sets up a class on its instance, and each program has a new one.
            (Phase::SetUp, Timing::Class | Timing::Suite) if info.flags.is_static() => fixture.class_set_up.push(op),
            (Phase::SetUp, _) => fixture.set_up.push(op),
            (Phase::TearDown, Timing::Class | Timing::Suite) if info.flags.is_static() => {}
            (Phase::TearDown, _) => fixture.tear_down.insert(0, op),
        }
    }
    fixture
}

/// A block for each field and helper that a subclass in this package can use.
fn members(index: &ClassIndex, base: &ClassName, package: &str) -> Vec<Block> {
    let (ty, mut blocks) = (Type::Class(base.clone(), Vec::new()), Vec::new());
    let is_visible = |flags: mockless_model::Flags, declarer: &ClassName| {
        let is_written =
            index.class(declarer).is_some_and(|class| class.origin != Origin::Jdk) && !flags.is_synthetic();
        is_written && (flags.is_protected() || flags.is_visible(declarer, package))
    };
    for Inherited { declarer, info } in index.fields(&ty) {
        if is_visible(info.flags, &declarer) {
            blocks.push(inherited(info.member_of(&declarer), info.ty));
        }
    }
    for Inherited { declarer, info } in index.methods(&ty) {
        if !is_visible(info.flags, &declarer) || !team::is_helper(&info) || !info.type_params.is_empty() {
            continue;
        }
        let param = |(position, param): (usize, &mockless_model::Param)| BlockParam {
            name: param.name.as_deref().map_or_else(|| format!("arg{position}"), str::to_owned),
            ty: param.ty.clone(),
            original: None,
        };
        let (params, throws) = (info.params.iter().enumerate().map(param).collect(), !info.throws.is_empty());
        blocks.push(Block { params, throws, ..inherited(info.member_of(&declarer), info.returns.clone()) });
    }
    let is_hidden = |ty: &Type| {
        ty.has_variables() || ty.any(&mut |part| part.class_name().is_some_and(|it| !index.is_accessible(it, package)))
    };
    blocks.retain(|block| !block.params.iter().map(|param| &param.ty).chain([&block.returns]).any(is_hidden));
    blocks
}

fn inherited(member: Member, returns: Type) -> Block {
    Block {
        name: member.name.to_string(),
        kind: BlockKind::Inherited { member },
        params: Vec::new(),
        returns,
        body: Code::default(),
        throws: false,
        declarations: Vec::new(),
        clean_up: None,
    }
}
