//! Gives each name in a file its meaning and each expression its type. Members come from the class index, so those
//! that Lombok or an annotation processor made resolve too. What cannot be resolved has no fact; it is never an error.

mod declarations;
mod expressions;
mod overloads;
mod scope;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use mockless_index::ClassIndex;
use mockless_java::syntax::{Kind, Node, NodeId, Role, Tree};
use mockless_model::{ClassInfo, ClassName, FieldInfo, Literal, Member, MethodInfo, Type};

use scope::Scope;

/// What is known about the nodes of one tree.
#[derive(Default)]
pub struct Facts {
    /// For each node, one more than its position in `facts`; zero for none.
    slots: Vec<u32>,
    facts: Vec<Fact>,
    pub(crate) classes: BTreeMap<ClassName, NodeId>,
    /// The node of each compiled member: a method's declaration, or a field's declarator.
    pub(crate) members: BTreeMap<Member, NodeId>,
    /// The classes named by `@throws` tags, for each method declaration.
    pub(crate) documented: BTreeMap<NodeId, Vec<ClassName>>,
    unknown: BTreeSet<NodeId>,
}

struct Fact {
    meaning: Meaning,
    ty: Option<Type>,
}

#[derive(Clone)]
pub enum Meaning {
    None,
    /// A local variable, a parameter or a field of a local class, by the node that names it in its declaration.
    Local(NodeId),
    Field(FieldRef),
    /// The method or constructor of a call, a `new` or a declaration.
    Method(MethodRef),
    Class(ClassName),
    /// A type variable, a local class or a method of one, by its declaration.
    Declared(NodeId),
}

#[derive(Clone)]
pub struct FieldRef {
    pub class: Arc<ClassInfo>,
    position: usize,
}

#[derive(Clone)]
pub struct MethodRef {
    pub class: Arc<ClassInfo>,
    position: usize,
}

struct Resolver<'a> {
    index: &'a ClassIndex,
    scope: Scope<'a>,
    facts: Facts,
}

impl Facts {
    pub fn of(tree: &Tree, index: &ClassIndex) -> Facts {
        Facts::resolve(tree, index, true)
    }

    /// Without `is_compiled`, the file's own classes are not looked up in the index.
    pub(crate) fn resolve(tree: &Tree, index: &ClassIndex, is_compiled: bool) -> Facts {
        let facts = Facts { slots: vec![0; tree.node_count()], ..Facts::default() };
        let mut resolver = Resolver { index, scope: Scope::of_file(tree.root(), index), facts };
        resolver.file(tree.root(), is_compiled);
        resolver.facts.facts.shrink_to_fit();
        resolver.facts
    }

    pub fn meaning(&self, node: Node) -> &Meaning {
        self.fact(node.id).map_or(&Meaning::None, |fact| &fact.meaning)
    }

    pub fn ty(&self, node: Node) -> Option<&Type> {
        self.fact(node.id)?.ty.as_ref()
    }

    pub fn method(&self, node: Node) -> Option<&MethodRef> {
        match self.meaning(node) {
            Meaning::Method(method) => Some(method),
            _ => None,
        }
    }

    pub fn field(&self, node: Node) -> Option<&FieldRef> {
        match self.meaning(node) {
            Meaning::Field(field) => Some(field),
            _ => None,
        }
    }

    /// The value of a literal or of a named constant.
    pub(crate) fn constant(&self, node: Node) -> Option<Literal> {
        node.literal().or_else(|| self.field(node)?.info().constant.clone())
    }

    /// The expression that a local variable is declared with.
    pub(crate) fn first_value<'t>(&self, variable: Node<'t>) -> Option<Node<'t>> {
        let name = variable.tree().node(self.local(variable)?);
        name.parent().filter(|parent| parent.is(Kind::Declarator))?.child(Role::Value)
    }

    pub fn class(&self, node: Node) -> Option<&ClassName> {
        match self.meaning(node) {
            Meaning::Class(class) => Some(class),
            _ => None,
        }
    }

    pub fn local(&self, node: Node) -> Option<NodeId> {
        match self.meaning(node) {
            Meaning::Local(declaration) => Some(*declaration),
            _ => None,
        }
    }

    /// Whether a name, a written type or an annotation was looked up and not found. That is also true of the `java` in
    /// `java.util.List`, since packages are not resolved.
    pub fn is_unknown(&self, node: Node) -> bool {
        self.unknown.contains(&node.id)
    }

    /// Returns the result of a look-up, and marks the node as unknown if there is none.
    fn found<T>(&mut self, node: Node, result: Option<T>) -> Option<T> {
        if result.is_none() {
            self.unknown.insert(node.id);
        }
        result
    }

    fn fact(&self, id: NodeId) -> Option<&Fact> {
        self.facts.get(self.slots[id as usize].checked_sub(1)? as usize)
    }

    /// Stores what is known about a node, and returns the type for convenience.
    fn record(&mut self, node: Node, meaning: Meaning, ty: Option<Type>) -> Option<Type> {
        // Drop a huge type, as from repeating `var b = List.of(a, a)`, because walks over types recurse.
        let mut parts = 0;
        let ty = ty.filter(|ty| {
            !ty.any(&mut |_| {
                parts += 1;
                parts > MAX_TYPE_PARTS
            })
        });
        if ty.is_some() || !matches!(meaning, Meaning::None) {
            self.facts.push(Fact { meaning, ty: ty.clone() });
            self.slots[node.id as usize] = self.facts.len() as u32;
        }
        ty
    }
}

const MAX_TYPE_PARTS: usize = 64;

impl FieldRef {
    pub fn info(&self) -> &FieldInfo {
        &self.class.fields[self.position]
    }

    pub fn member(&self) -> Member {
        self.info().member_of(&self.class.name)
    }
}

impl MethodRef {
    pub fn info(&self) -> &MethodInfo {
        &self.class.methods[self.position]
    }

    pub fn member(&self) -> Member {
        self.info().member_of(&self.class.name)
    }

    /// The parameters that source code passes, without an outer instance or an enum's name and ordinal.
    pub fn written_params(&self) -> &[mockless_model::Param] {
        let hidden = match self.info().is_constructor() {
            true if self.class.flags.is_enum() => 2,
            true if self.class.is_inner() => 1,
            _ => 0,
        };
        self.info().params.get(hidden..).unwrap_or_default()
    }
}
