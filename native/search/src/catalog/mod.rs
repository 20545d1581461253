//! Lists the types and operations that a test in the package of the class under test can use, as they are needed.

mod beans;
mod calls;
mod classes;
mod corpus;
mod costs;
mod entries;
mod footprint;
mod generics;
mod jdk;
mod needs;
mod passed;
mod pool;
mod producers;
mod properties;
mod provided;
mod reach;
mod readers;
mod servlets;
mod stats;
mod suppliers;
mod unreal;
mod uses;
mod ways;
mod writers;

use std::rc::Rc;
use std::sync::Arc;

use mockless_index::ClassIndex;
use mockless_model::{ClassName, Literal, Member, MethodInfo, Op, OpKind, Primitive, Program, Type};
use rustc_hash::FxHashMap;

use crate::Subject;
use crate::callers::Callers;
use crate::executor::Layout;
use crate::rows::RowOps;
use crate::standing::is_api;
use crate::tuning::*;
pub(crate) use calls::Calls;
pub use classes::is_offered;
use costs::Costs;
pub use costs::is_one_call;
pub(crate) use footprint::{Footprint, starts_with_word};
pub(crate) use jdk::examples as jdk_examples;
pub use jdk::supplies as jdk_supplies;
pub(crate) use needs::{Answer, Needs};
pub use pool::Pool;
pub(crate) use producers::{Producer, Source};
pub(crate) use properties::Setter;
use reach::Reach;
pub(crate) use readers::{Key, ReadPath, is_copy};
pub(crate) use servlets::reads_chain;
pub(crate) use stats::OpStats;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TypeId(usize);

/// The `id` of an [`Op`], which is also its index in `Catalog::ops`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct OpId(usize);

impl OpId {
    pub fn of(op: &Op) -> OpId {
        OpId(op.id as usize)
    }
}

/// The kinds of value that a test writes as a literal, where any other value needs a statement to make it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Number(Primitive),
    String,
    Bytes,
    Chars,
    Class,
}

pub(crate) struct Catalog<'a> {
    pub subject: &'a Subject<'a>,
    pub index: &'a ClassIndex,
    pub layout: &'a Layout,
    package: &'a str,
    /// The classes that the target's code casts to, tests for or makes.
    mentioned: Vec<Type>,
    /// Those of `mentioned` that it casts to, tests for or names, and so may expect behind a wider type.
    expected: Vec<Type>,
    callers: Callers,
    /// The target's classes, and those that are only a few calls away from them.
    near_callers: Vec<ClassName>,
    /// Whether the target is public API, so that a test should call it and not its callers.
    is_for_users: bool,
    /// For each of [`Layout::methods`], whether the target's own public methods lead there and can be called.
    is_direct: Vec<bool>,
    uses: FxHashMap<ClassName, Rc<uses::Uses>>,
    /// The highest cost of an operation that the search may choose for now.
    pub tolerance: u32,
    /// The odds that a new call into the target is one of `indirect_entries`.
    pub indirect_odds: f32,
    types: Vec<TypeEntry>,
    type_ids: FxHashMap<Type, TypeId>,
    ops: Vec<OpEntry>,
    op_ids: FxHashMap<(OpKind, Vec<TypeId>, TypeId), OpId>,
    /// For each of [`Layout::methods`], roughly how many of its coverage probes are still to be hit.
    open: Vec<f32>,
    /// The constructors and methods of the class under test that a test can call.
    pub entries: Vec<OpId>,
    /// The members of other classes that may lead to the class under test, the plainest first.
    pub indirect_entries: Vec<OpId>,
    /// The operations that give an object which a test has only once.
    pub singles: Vec<OpId>,
    needs: FxHashMap<mockless_model::Member, Rc<Needs>>,
    /// The ambient state that programs may set, since the worker restores it.
    pub states: Vec<crate::ambient::State>,
    pub rows: RowOps,
    /// The handler of the request whose effects are being read.
    pub requested: Option<Member>,
    pub writers: Vec<writers::Writer>,
    pub readers: readers::Readers,
}

struct TypeEntry {
    ty: Type,
    shape: Option<Shape>,
    /// Whether this is a class that is not meant for the project's users, such as a package-private one.
    is_internal: bool,
    /// For each other type, whether a value of this one can be assigned to it. Filled in on demand.
    fits: Vec<Option<bool>>,
    producers: Option<Rc<[Producer]>>,
    calls: Option<Rc<Calls>>,
    classes: Option<Rc<[Type]>>,
    setters: Option<Rc<[Setter]>>,
}

pub(crate) struct OpEntry {
    pub op: Arc<Op>,
    pub params: Rc<[TypeId]>,
    pub returns: TypeId,
    /// The name of each parameter, where it is known.
    pub names: Vec<Option<Arc<str>>>,
    /// For each parameter, values that are known to suit it.
    pub examples: Vec<Vec<Literal>>,
    /// For each parameter, the constants that the project passes to it.
    pub passed: Vec<Vec<Literal>>,
    pub reach: Reach,
    pub costs: Costs,
    /// Whether this call of another class leads only to code that a test can reach by the target's own public methods.
    pub is_roundabout: bool,
    /// The types that the called code casts to or tests for. An argument may need to have one of them.
    pub casts: Rc<[TypeId]>,
    /// A measure of the uncovered code that a call can lead to. It raises the odds of choosing the operation.
    pub uncovered_reach: f32,
    pub stats: OpStats,
}

impl OpEntry {
    /// Whether this is a call of the target, or of another class and seen to run the target's code.
    pub fn reaches_target(&self) -> bool {
        !self.reach.methods.is_empty() || self.stats.hits_target
    }

    pub fn may_reach_target(&self) -> bool {
        !self.reach.methods.is_empty() || !self.reach.indirect.is_empty()
    }
}

impl<'a> Catalog<'a> {
    pub fn new(subject: &'a Subject<'a>, layout: &'a Layout) -> Self {
        let callers = Callers::new(subject.index, &layout.methods);
        let mut catalog = Catalog {
            subject,
            index: subject.index,
            layout,
            package: subject.target.package(),
            mentioned: classes::mentioned(subject, true),
            expected: classes::mentioned(subject, false),
            near_callers: callers.classes_within(NEAR_CALLER_DISTANCE),
            callers,
            is_for_users: subject.is_for_users(),
            is_direct: vec![false; layout.methods.len()],
            uses: FxHashMap::default(),
            tolerance: LAST_RESORT - 1,
            indirect_odds: 0.0,
            types: Vec::new(),
            type_ids: FxHashMap::default(),
            ops: Vec::new(),
            op_ids: FxHashMap::default(),
            open: vec![1.0; layout.methods.len()],
            entries: Vec::new(),
            indirect_entries: Vec::new(),
            singles: Vec::new(),
            needs: FxHashMap::default(),
            states: Vec::new(),
            rows: RowOps::default(),
            requested: None,
            writers: Vec::new(),
            readers: Default::default(),
        };
        catalog.find_entries();
        catalog.find_writers();
        let singles = subject.blocks.iter().filter(|block| block.kind.is_single());
        catalog.singles = singles.map(|block| catalog.block_op(block)).collect();
        catalog.find_row_makers();
        catalog
    }

    pub fn type_id(&mut self, ty: &Type) -> TypeId {
        if let Some(&id) = self.type_ids.get(ty) {
            return id;
        }
        let id = TypeId(self.types.len());
        let (fits, producers, calls, classes, setters) = Default::default();
        let is_internal = ty.class_name().is_some_and(|name| !is_api(self.index, name));
        self.types.push(TypeEntry {
            ty: ty.clone(),
            shape: shape(ty),
            is_internal,
            fits,
            producers,
            calls,
            classes,
            setters,
        });
        self.type_ids.insert(ty.clone(), id);
        id
    }

    pub fn ty(&self, id: TypeId) -> &Type {
        &self.types[id.0].ty
    }

    /// The kind of literal that has exactly this type, or boxes to it.
    pub fn shape(&self, id: TypeId) -> Option<Shape> {
        self.types[id.0].shape
    }

    pub fn fits(&mut self, given: TypeId, wanted: TypeId) -> bool {
        if let Some(Some(known)) = self.types[given.0].fits.get(wanted.0) {
            return *known;
        }
        let fits = *self.ty(given) != Type::Void && self.index.is_assignable(self.ty(given), self.ty(wanted));
        let known = &mut self.types[given.0].fits;
        known.resize(known.len().max(wanted.0 + 1), None);
        known[wanted.0] = Some(fits);
        fits
    }

    pub fn op(&self, id: OpId) -> &OpEntry {
        &self.ops[id.0]
    }

    pub fn stats(&mut self, id: OpId) -> &mut OpStats {
        &mut self.ops[id.0].stats
    }

    pub fn entry_at(&self, program: &Program, position: usize) -> &OpEntry {
        self.op(OpId::of(&program.statements[position].op))
    }

    pub fn type_of(&self, program: &Program, var: usize) -> TypeId {
        self.entry_at(program, var).returns
    }

    /// The type that one argument of a statement must have.
    pub fn param_at(&self, program: &Program, (position, arg_index): (usize, usize)) -> TypeId {
        let entry = self.entry_at(program, position);
        entry.params[if entry.op.takes_any_number() { 0 } else { arg_index }]
    }

    /// Whether a parameter takes the name of a test resource. It must then be given one of its `examples`.
    pub fn takes_file(&self, entry: &OpEntry, arg_index: usize) -> bool {
        let first = entry.examples.get(arg_index).and_then(|values| values.first());
        first.is_some_and(|it| self.subject.file_names.contains(it))
    }

    /// Sets how much is uncovered in each of [`Layout::methods`], so that calls which lead there are chosen more often.
    pub fn set_open(&mut self, open: Vec<f32>) {
        self.open = open;
        for entry in &mut self.ops {
            entry.uncovered_reach = entry.reach.uncovered_reach(&self.open, entry.stats.hits_target);
        }
    }

    /// Sets which of [`Layout::methods`] a test can reach without going through another class.
    pub fn set_direct(&mut self, is_direct: Vec<bool>) {
        if is_direct != self.is_direct {
            for entry in &mut self.ops {
                entry.is_roundabout = entry.reach.is_only_to(&is_direct);
            }
            self.is_direct = is_direct;
        }
    }

    /// Registers an operation that is no Java method or constructor, such as a cast, an array or a field access.
    pub fn plain_op(&mut self, kind: OpKind, params: Vec<Type>, returns: Type) -> OpId {
        self.add_op(Op { id: 0, kind, params, returns, type_args: Vec::new() }, None)
    }

    /// The operation `Arrays.copyOf` for this type. `None` unless the type is an array of primitives.
    pub fn copy_of(&mut self, array: &Type) -> Option<OpId> {
        if !matches!(array, Type::Array(element) if !element.is_reference()) {
            return None;
        }
        let array = array.descriptor();
        self.jdk_method("java/util/Arrays", "copyOf", &format!("({array}I){array}"))
    }

    pub fn jdk_method(&mut self, class: &str, name: &str, descriptor: &str) -> Option<OpId> {
        let class = self.index.class(&ClassName::new(class))?;
        self.member_op(&class, class.method(name, descriptor)?, None, &Type::object())
    }

    /// Registers an operation from another search, and returns a copy that has the id which it gets in this one.
    pub fn import_op(&mut self, op: &Op) -> Arc<Op> {
        let method = op.member().and_then(|member| self.index.resolve_method(member));
        let id = self.add_op(op.clone(), method.as_ref().map(|method| &method.info));
        self.op(id).op.clone()
    }

    fn add_op(&mut self, mut op: Op, method: Option<&MethodInfo>) -> OpId {
        let params: Vec<TypeId> = op.params.iter().map(|param| self.type_id(param)).collect();
        let returns = self.type_id(&op.returns);
        let key = (op.kind.clone(), params.clone(), returns);
        if let Some(&id) = self.op_ids.get(&key) {
            return id;
        }
        let id = OpId(self.ops.len());
        op.id = id.0 as u32;
        let mut names = vec![None; usize::from(op.has_receiver())];
        let mut examples = Vec::new();
        names.extend(method.iter().flat_map(|method| &method.params).map(|param| param.name.clone()));
        if let OpKind::Block(block) = &op.kind {
            names.extend(block.params.iter().map(|param| Some(param.name.as_str().into())));
            let mined = self.subject.block_values.iter().find(|(other, _)| other == &**block);
            let originals = || block.params.iter().map(|param| param.original.iter().cloned().collect()).collect();
            examples = mined.map_or_else(originals, |(_, values)| values.clone());
        }
        let reach = method.and(op.member()).map(|member| Reach::of(self, member)).unwrap_or_default();
        let casts: Vec<Type> = reach.casts.iter().filter(|ty| self.can_offer(ty)).cloned().collect();
        let casts = casts.iter().map(|ty| self.type_id(ty)).collect();
        let costs = self.costs_of(&op, &reach);
        self.ops.push(OpEntry {
            passed: self.passed_to(&op),
            op: Arc::new(op),
            params: params.into(),
            returns,
            names,
            examples,
            uncovered_reach: reach.uncovered_reach(&self.open, false),
            costs,
            is_roundabout: reach.is_only_to(&self.is_direct),
            reach,
            casts,
            stats: OpStats::default(),
        });
        self.op_ids.insert(key, id);
        id
    }

    pub fn can_write(&self, ty: &Type) -> bool {
        !ty.any(&mut |part| match part {
            Type::Variable(_) => true,
            Type::Class(name, _) => !self.index.is_accessible(name, self.package),
            _ => false,
        })
    }

    fn can_offer(&self, ty: &Type) -> bool {
        self.can_write(ty) && ty.class_name().is_none_or(|name| is_offered(self.index, name))
    }
}

fn shape(ty: &Type) -> Option<Shape> {
    match ty {
        Type::Array(element) if **element == Type::Primitive(Primitive::Byte) => Some(Shape::Bytes),
        Type::Array(element) if **element == Type::Primitive(Primitive::Char) => Some(Shape::Chars),
        _ if ty.is_class("java/lang/String") => Some(Shape::String),
        _ if ty.is_class("java/lang/Class") => Some(Shape::Class),
        _ => ty.unboxed().map(Shape::Number),
    }
}

#[cfg(test)]
mod tests;
