//! Lists the methods and fields that a test can use on a variable of a type.

use std::rc::Rc;
use std::sync::Arc;

use mockless_index::Inherited;
use mockless_model::{Bindings, Block, BlockKind, MethodInfo, OpKind, Origin, Type};

use super::footprint::{is_named_like_getter, starts_with_word};
use super::{Catalog, OpId, TypeId, jdk};
use crate::tuning::*;

const ACTION_PREFIXES: [&str; 14] = [
    "next", "read", "poll", "pop", "remove", "take", "build", "clone", "copy", "create", "new", "parse", "with", "skip",
];

#[derive(Default)]
pub(crate) struct Calls {
    /// The calls to try on the object. One that changes the object has a higher weight, and so is chosen more often.
    pub actions: Vec<(OpId, f32)>,
    /// The calls that return another value of the type, such as `withName`.
    pub fluent: Vec<OpId>,
    /// The calls that show the object's state and do not change it.
    pub observers: Vec<OpId>,
    pub flush: Option<OpId>,
}

impl Catalog<'_> {
    pub fn calls(&mut self, receiver: TypeId) -> Rc<Calls> {
        if let Some(known) = &self.types[receiver.0].calls {
            return known.clone();
        }
        let mut calls = Calls::default();
        let ty = self.ty(receiver).clone();
        let is_handle = self.is_database_handle(&ty);
        if self.shape(receiver).is_none() && ty.class_name().is_some() && (!is_handle || self.is_mapper(&ty)) {
            for method in self.methods_on(&ty) {
                self.add_method(&ty, &method, &mut calls);
            }
            self.add_fields(&ty, &mut calls);
            let reads_it = |block: &&Arc<Block>| block.kind == BlockKind::FileContent && block.params[0].ty == ty;
            calls.observers.extend(self.subject.blocks.iter().filter(reads_it).map(|block| self.block_op(block)));
        }
        // What a repository holds is read from the database itself.
        if is_handle || self.database().is_some_and(|it| it.stores.iter().any(|it| ty.class_name() == Some(&it.class)))
        {
            calls.observers.clear();
            calls.flush = None;
        }
        let calls = Rc::new(calls);
        self.types[receiver.0].calls = Some(calls.clone());
        calls
    }

    /// The operations that call a method of this name on the type, one for each overload and choice of type arguments.
    pub fn calls_named(&mut self, receiver: TypeId, name: &str) -> Vec<OpId> {
        let calls = self.calls(receiver);
        let named = |op: &OpId| self.op(*op).op.member().is_some_and(|member| &*member.name == name);
        calls.actions.iter().map(|(op, _)| *op).filter(named).collect()
    }

    /// The instance methods that a test can call, as seen through the receiver's type arguments.
    pub(super) fn methods_on(&self, ty: &Type) -> Vec<Inherited<MethodInfo>> {
        let class = ty.class_name().and_then(|name| self.index.class(name));
        let mut methods = match class {
            Some(class) if ty.arguments().iter().any(Type::is_wildcard) => {
                let names = class.type_params.iter().map(|param| param.name.clone());
                let bindings: Bindings = names.zip(ty.arguments().iter().cloned()).collect();
                let declared = self.index.methods(&class.generic_type()).into_iter();
                declared
                    .filter_map(|method| Some(Inherited { info: captured(method.info, &bindings)?, ..method }))
                    .collect()
            }
            _ => self.index.methods(ty),
        };
        methods.retain(|method| {
            !method.info.flags.is_static() && method.info.flags.is_visible(&method.declarer, self.package)
        });
        methods
    }

    fn add_method(&mut self, ty: &Type, method: &Inherited<MethodInfo>, calls: &mut Calls) {
        let (info, name) = (&method.info, &*method.info.name);
        let from_jdk = self.index.class(&method.declarer).is_none_or(|class| class.origin == Origin::Jdk);
        let is_ours = self.subject.target_classes.contains(&method.declarer);
        let overridden = !ty.is_class("java/lang/Object")
            && self.layout.methods.iter().any(|own| {
                own.name == info.name
                    && own.descriptor == info.descriptor
                    && ty.class_name().is_some_and(|class| self.index.is_subclass(&own.owner, class))
            });
        let observes = info.params.is_empty() && info.returns != Type::Void && self.observes(ty, method, from_jdk);
        let acts = !from_jdk || overridden || (jdk::ACTIONS.contains(&name) && info.params.len() <= 2);
        let always_throws = || {
            let code = self.index.code(&method.declarer);
            code.is_some_and(|code| code.method(name, &info.descriptor).is_some_and(|body| !body.can_return))
        };
        let is_fake = self.index.class(&method.declarer).is_some_and(|class| class.origin == Origin::Test);
        if (!observes && !acts) || (is_fake && always_throws()) || (info.deprecated && !is_ours && !overridden) {
            return;
        }
        let ops = self.call_variants(ty, info);
        let writes = ops.first().is_some_and(|op| !self.op(*op).reach.writes.is_empty());
        for &op in &ops {
            let returns = &self.op(op).op.returns;
            let fluent = returns.class_name().is_some() && returns.class_name() == ty.class_name();
            let weight = match name {
                "add" | "put" if from_jdk => ADD_TO_COLLECTION_WEIGHT / info.params.len().max(1) as f32,
                "close" | "clear" | "remove" if from_jdk => CLEAR_OR_CLOSE_WEIGHT,
                _ if *returns == Type::Void || fluent || writes || from_jdk => 1.0,
                _ if observes && self.shape(self.op(op).returns).is_some() => PLAIN_GETTER_WEIGHT,
                _ => OTHER_QUERY_WEIGHT,
            };
            calls.actions.extend(acts.then_some((op, weight / ops.len() as f32)));
            calls.fluent.extend((fluent && !from_jdk).then_some(op));
        }
        // A getter may fill a cache, but one that writes many fields is no observer: it may read the rest of a stream.
        let does_work = ops.first().is_some_and(|op| self.op(*op).reach.writes.len() > MOST_FIELDS_A_GETTER_WRITES);
        if observes && !does_work && !info.deprecated {
            calls.observers.extend(ops.first());
        }
        if name == "flush" && info.params.is_empty() {
            calls.flush = ops.first().copied();
        }
    }

    /// One operation for each type that [`Catalog::choices`] offers for the method's type variables.
    fn call_variants(&mut self, receiver: &Type, method: &MethodInfo) -> Vec<OpId> {
        let choices = self.choices(method);
        let mut ops: Vec<OpId> = choices.iter().filter_map(|choice| self.call_op(receiver, method, choice)).collect();
        ops.sort_by_key(|op| op.0);
        ops.dedup();
        ops
    }

    pub(super) fn choices(&self, method: &MethodInfo) -> Vec<Type> {
        if method.params.iter().any(|param| param.ty.is_class("java/lang/Class") && param.ty.has_variables()) {
            self.usual_classes().into_iter().filter(Type::is_reference).take(MOST_CLASS_ARGUMENTS).collect()
        } else if method.type_params.is_empty() && !method.is_constructor() {
            vec![Type::string()]
        } else {
            vec![Type::string(), Type::object()]
        }
    }

    /// Whether a method without parameters shows the state of its object.
    fn observes(&self, ty: &Type, method: &Inherited<MethodInfo>, from_jdk: bool) -> bool {
        let (name, origin) = (&*method.info.name, self.origin(&method.declarer));
        if super::servlets::is_idle_read(ty, name) {
            return false;
        }
        // Another library may reword its `toString` in any release, unless that is the whole value.
        if name == "toString" && origin != Origin::Project {
            return self.is_printable(ty);
        }
        if from_jdk {
            return match name {
                "get" => !self.is_a(ty, "java/util/concurrent/Future") && !self.is_a(ty, "java/nio/Buffer"),
                _ => jdk::OBSERVERS.contains(&name),
            };
        }
        // What a builder was told shows only in what it builds.
        if name == "build" {
            return origin == Origin::Project;
        }
        if name == "asString" && origin == Origin::Project {
            return true;
        }
        if name.ends_with("ashCode")
            || (origin == Origin::Dependency && name.contains("Pretty"))
            || ["iterator", "stream"].contains(&name)
            || starts_with_word(name, &ACTION_PREFIXES)
        {
            return false;
        }
        // A fake notes the calls of its interface, so only its own getters leave it as it was.
        let footprint = self.footprint_of(&method.info.member_of(&method.declarer));
        if self.is_component(ty) {
            let method = method.info.member_of(&method.declarer);
            let is_of_jdk = |call: &mockless_model::Member| self.origin(&call.owner) == Origin::Jdk;
            return footprint.is_pure && !footprint.reads.is_empty() && self.index.calls(&method).iter().all(is_of_jdk);
        }
        if is_named_like_getter(name) {
            return footprint.is_pure || origin != Origin::Test;
        }
        if origin == Origin::Project && self.has_setter_of_same_name(method) {
            return true;
        }
        let makes_another = method.info.returns.class_name() == ty.class_name() && !footprint.is_accessor;
        footprint.is_pure && !footprint.reads.is_empty() && !makes_another
    }

    /// Whether the type's `toString` has a specified form that shows the whole value.
    pub fn is_printable(&self, ty: &Type) -> bool {
        jdk::PRINTABLE.iter().any(|class| self.is_a(ty, class)) || self.is_json_tree(ty)
    }

    pub fn is_json_tree(&self, ty: &Type) -> bool {
        ty.class_name().is_some_and(|class| mockless_rules::is_json_tree(self.index, class))
    }

    fn add_fields(&mut self, ty: &Type, calls: &mut Calls) {
        let Some(owner) = ty.class_name() else { return };
        let code = self.index.code(&self.subject.target);
        let used = || code.iter().flat_map(|code| &code.methods).flat_map(|it| it.reads.iter().chain(&it.writes));
        let mut fields = self.index.fields(ty);
        // Sort the fields that the class under test reads or writes to the front, since only the first are observed.
        fields.sort_by_cached_key(|field| !used().any(|it| it.owner == *owner && it.name == field.info.name));
        for Inherited { declarer, info } in fields {
            let from_jdk = self.index.class(&declarer).is_none_or(|class| class.origin == Origin::Jdk);
            let hidden =
                info.flags.is_static() || info.flags.is_synthetic() || !info.flags.is_visible(&declarer, self.package);
            let has_wildcard = info.ty.is_wildcard() || ty.arguments().iter().any(Type::is_wildcard);
            // Leave protected fields to subclasses, though Java lets the test's package see them too.
            if from_jdk || hidden || has_wildcard || !self.can_write(&info.ty) || info.flags.is_protected() {
                continue;
            }
            let member = info.member_of(owner);
            let read = self.plain_op(OpKind::GetField(member.clone()), vec![ty.clone()], info.ty.clone());
            // A public class's hidden array is a work area, whose length and spare places are no behaviour.
            let is_public_class = self.index.class(&declarer).is_some_and(|class| class.flags.is_public());
            let is_work_area = matches!(info.ty, Type::Array(_)) && !info.flags.is_public() && is_public_class;
            calls.observers.extend((!is_work_area).then_some(read));
            if !info.flags.is_final() {
                let op = self.plain_op(OpKind::SetField(member), vec![ty.clone(), info.ty.clone()], Type::Void);
                self.ops[op.0].reach.writes = vec![info.name.clone()];
                calls.actions.push((op, if info.flags.is_public() { 1.0 } else { PACKAGE_FIELD_WEIGHT }));
            }
        }
    }
}

/// Fills in the receiver's type arguments, which include wildcards. Returns `None` if no argument could be passed, as
/// for `add` on a `List<?>`.
fn captured(mut method: MethodInfo, bindings: &Bindings) -> Option<MethodInfo> {
    let unknown = |ty: &Type| {
        ty.any(&mut |part| matches!(part, Type::Variable(name) if bindings.get(name).is_some_and(Type::is_wildcard)))
    };
    if method.type_params.iter().flat_map(|param| &param.bounds).any(&unknown) {
        return None;
    }
    for bound in method.type_params.iter_mut().flat_map(|param| &mut param.bounds) {
        *bound = bound.substitute(bindings);
    }
    for param in &mut method.params {
        param.ty = match param.ty.substitute(bindings) {
            Type::Super(lower) => *lower,
            _ if unknown(&param.ty) => return None,
            known => known,
        };
    }
    method.returns = match &method.returns {
        Type::Class(name, arguments) => {
            let widen = |argument: &Type| {
                let is_nested = !matches!(argument, Type::Variable(_));
                if is_nested && unknown(argument) { Type::Wildcard } else { argument.substitute(bindings) }
            };
            Type::Class(name.clone(), arguments.iter().map(widen).collect())
        }
        Type::Array(_) if unknown(&method.returns) => return None,
        other => other.substitute(bindings),
    };
    Some(method)
}
