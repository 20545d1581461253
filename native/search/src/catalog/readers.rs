//! The operations that read an object beyond its getters, and what has been learnt of reading so far.

use std::cell::RefCell;
use std::rc::Rc;

use mockless_index::Inherited;
use mockless_model::{ClassName, Literal, Member, MethodInfo, Op, OpKind, Origin, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::footprint::{Footprint, starts_with_word};
use super::{Catalog, OpId, TypeId};
use crate::tuning::*;

#[derive(Default)]
pub(crate) struct Readers {
    pub(super) footprints: RefCell<FxHashMap<Member, Rc<Footprint>>>,
    lookups: FxHashMap<TypeId, Rc<[OpId]>>,
    named: FxHashMap<(TypeId, &'static str), Option<OpId>>,
    /// The reads that have looped, changed static state or been stopped by the guard.
    pub unusable: FxHashSet<OpId>,
    /// For a call under test, the reads that have shown its effect, the latest first.
    pub paths: FxHashMap<OpId, Vec<ReadPath>>,
    /// For a call under test, the chains of reads from an object that was there before it to a value that it has changed.
    pub changed: FxHashMap<OpId, Vec<Vec<OpId>>>,
}

/// A chain of reads, in a form that fits any program with the same call under test.
#[derive(Clone, PartialEq)]
pub(crate) struct ReadPath {
    /// The type of the variable that it starts from. `None` stands for the result of the call under test.
    pub root: Option<TypeId>,
    pub steps: Vec<(OpId, Option<Key>)>,
}

/// The argument of a read such as `get(key)`.
#[derive(Clone, PartialEq)]
pub(crate) enum Key {
    Fixed(Literal),
    /// Whatever the program last passed to this operation, as the argument with this index.
    Passed(OpId, usize),
}

impl Catalog<'_> {
    /// The methods that take one key and only look something up, such as `stockOf(product)`.
    pub fn lookups(&mut self, receiver: TypeId) -> Rc<[OpId]> {
        if let Some(known) = self.readers.lookups.get(&receiver) {
            return known.clone();
        }
        let ty = self.ty(receiver).clone();
        let mut found = Vec::new();
        let has_none = self.is_database_handle(&ty) && !self.is_mapper(&ty);
        for method in if has_none { Vec::new() } else { self.methods_on(&ty) } {
            let (info, origin) = (&method.info, self.origin(&method.declarer));
            let makes_another = info.returns.class_name().is_some() && info.returns.class_name() == ty.class_name();
            let [param] = &info.params[..] else { continue };
            if info.returns == Type::Void || info.deprecated || starts_with_word(&info.name, &["equals", "compare"]) {
                continue;
            }
            let is_getter = starts_with_word(&info.name, &["get", "contains", "has"]);
            let looks_up = match origin {
                Origin::Jdk | Origin::Test => false,
                Origin::Dependency => info.name.starts_with("get") && param.ty == Type::string(),
                Origin::Project => {
                    let footprint = self.footprint_of(&info.member_of(&method.declarer));
                    let only_reads =
                        footprint.is_pure && (is_getter || (!footprint.reads.is_empty() && !makes_another));
                    only_reads || self.has_setter_of_same_name(&method)
                }
            };
            let asks_others = || {
                self.index
                    .calls(&info.member_of(&method.declarer))
                    .iter()
                    .any(|it| self.origin(&it.owner) != Origin::Jdk)
            };
            if looks_up && !(self.is_component(&ty) && asks_others()) && found.len() < MOST_LOOKUPS {
                found.extend(self.call_op(&ty, info, &Type::object()));
            }
        }
        self.readers.lookups.entry(receiver).or_insert(found.into()).clone()
    }

    /// Whether an overload takes one more argument, of the type that this method returns: `text()` and `text(String)`.
    pub(super) fn has_setter_of_same_name(&self, getter: &Inherited<MethodInfo>) -> bool {
        let (info, class) = (&getter.info, self.index.class(&getter.declarer));
        let sets = |other: &MethodInfo| {
            let gives_nothing_new = other.returns == Type::Void || other.returns.class_name() == Some(&getter.declarer);
            other.name == info.name
                && other.params.len() == info.params.len() + 1
                && other.params.last().is_some_and(|last| last.ty == info.returns)
                && gives_nothing_new
        };
        info.returns.class_name() != Some(&getter.declarer) && class.is_some_and(|class| class.methods.iter().any(sets))
    }

    /// The method whose name and descriptor start with `signature`, such as `get(I)`.
    pub fn method_on(&mut self, receiver: TypeId, signature: &'static str) -> Option<OpId> {
        if let Some(known) = self.readers.named.get(&(receiver, signature)) {
            return *known;
        }
        let ty = self.ty(receiver).clone();
        let mut methods = self.methods_on(&ty).into_iter().map(|method| method.info);
        let method = methods.find(|info| format!("{}{}", info.name, info.descriptor).starts_with(signature));
        let op = method.and_then(|info| self.call_op(&ty, &info, &Type::object()));
        self.readers.named.insert((receiver, signature), op);
        op
    }

    /// `new ArrayList<>(source)` or the like. `class` is the copy's, and `interface` what its constructor takes.
    pub fn copy_op(&mut self, source: &Type, class: &str, interface: &str) -> Option<OpId> {
        let seen_as = self.index.as_super(source, &ClassName::new(interface))?;
        let arguments = seen_as.arguments().iter().map(|argument| self.index.nameable(argument, self.package));
        let class = self.index.class(&ClassName::new(class))?;
        let wanted = Type::Class(class.name.clone(), arguments.collect());
        let constructor = class.method("<init>", &format!("(L{interface};)V"))?;
        self.member_op(&class, constructor, Some(&wanted), &Type::object())
    }

    /// `array[index]`
    pub fn element_op(&mut self, array: &Type) -> Option<OpId> {
        let Type::Array(element) = array else { return None };
        let (owner, descriptor) =
            (ClassName::new("java/lang/reflect/Array"), "(Ljava/lang/Object;I)Ljava/lang/Object;");
        let get = Member { owner, name: "get".into(), descriptor: descriptor.into() };
        Some(self.plain_op(OpKind::CallStatic(get), vec![array.clone(), Type::INT], (**element).clone()))
    }

    /// For each getter of the elements of a list or an array that gives a plain value, the list of those values.
    pub fn columns(&mut self, container: &Type) -> Vec<OpId> {
        let element = match container {
            Type::Array(element) => Some((**element).clone()),
            _ => self
                .index
                .as_super(container, &ClassName::new("java/util/List"))
                .and_then(|list| list.arguments().first().cloned()),
        };
        let is_own = |it: &Type| it.class_name().is_some() && self.origin_of_type(it) == Origin::Project;
        let Some(element) = element.filter(|it| is_own(it) && self.can_write(it)) else { return Vec::new() };
        let (id, mut columns) = (self.type_id(&element), Vec::new());
        for getter in self.calls(id).observers.clone() {
            let op = self.op(getter).op.clone();
            let OpKind::Call(member) = &op.kind else { continue };
            let Some(class) = op.returns.boxed().class_name().and_then(|name| self.index.class(name)) else { continue };
            let is_value = class.flags.is_enum() || (class.origin == Origin::Jdk && class.type_params.is_empty());
            // A method reference cannot say which overload it means, and a stream takes no checked exception.
            let namesakes: Vec<_> =
                self.methods_on(&element).into_iter().filter(|it| it.info.name == member.name).collect();
            let can_be_referred_to = matches!(&namesakes[..], [only] if only.info.throws.is_empty());
            if is_value && can_be_referred_to && self.is_public(&op) && columns.len() < MOST_COLUMNS_READ {
                let values = Type::Class(ClassName::new("java/util/List"), vec![op.returns.boxed()]);
                columns.push(self.plain_op(OpKind::Each(member.clone()), vec![container.clone()], values));
            }
        }
        columns
    }

    /// Whether the operation is part of what its class offers to its callers, and not there for its package alone.
    pub fn is_public(&self, op: &Op) -> bool {
        let Some(member) = op.member() else { return !self.is_cast_to_internal(op) };
        let flags = match op.kind {
            OpKind::GetField(_) => {
                self.index.fields(&op.params[0]).iter().find(|it| it.info.name == member.name).map(|it| it.info.flags)
            }
            _ => self.index.resolve_method(member).map(|method| method.info.flags),
        };
        let is_class_public = self.index.class(&member.owner).is_none_or(|class| class.flags.is_public());
        flags.is_none_or(|flags| flags.is_public() || (!is_class_public && matches!(op.kind, OpKind::Call(_))))
    }

    /// Whether the operation casts a public type to a class behind it, which callers cannot name.
    pub fn is_cast_to_internal(&self, op: &Op) -> bool {
        let is_hidden = |ty: &Type| {
            ty.class_name().and_then(|class| self.index.class(class)).is_some_and(|class| !class.flags.is_public())
        };
        op.kind == OpKind::Cast && is_hidden(&op.returns) && !is_hidden(&op.params[0]) && op.params[0] != Type::object()
    }

    pub fn is_a(&self, ty: &Type, class: &str) -> bool {
        ty.class_name().is_some_and(|own| self.index.is_subclass(own, &ClassName::new(class)))
    }
}

/// Whether the operation copies a container into one of the JDK's, whose content a snapshot shows.
pub(crate) fn is_copy(op: &Op) -> bool {
    let OpKind::Construct(member) = &op.kind else { return false };
    let takes_container = ["(Ljava/util/Collection;)V", "(Ljava/util/Map;)V"].contains(&&*member.descriptor);
    takes_container && member.owner.package() == "java/util"
}
