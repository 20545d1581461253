//! What a simple name can mean at one point of a file.

use std::rc::Rc;
use std::sync::Arc;

use mockless_index::ClassIndex;
use mockless_java::syntax::{Kind, Node, NodeId};
use mockless_java::{Import, imports};
use mockless_model::{ClassInfo, ClassName, Type};
use rustc_hash::FxHashMap;

use super::{FieldRef, MethodRef};

pub(super) struct Scope<'a> {
    index: &'a ClassIndex,
    /// The file's package with a trailing slash, or empty for the default package.
    pub package: String,
    imports: Vec<Import>,
    /// The enclosing classes. Like `variables` and `types`, they are listed with the innermost last.
    pub classes: Vec<Enclosing<'a>>,
    /// For each name, its declarations, each with the number of classes around it.
    variables: FxHashMap<&'a str, Vec<(NodeId, usize)>>,
    declaration_order: Vec<&'a str>,
    pub types: Vec<LocalType<'a>>,
    lineages: FxHashMap<ClassName, Rc<[Arc<ClassInfo>]>>,
    known_classes: FxHashMap<(NodeId, &'a str), Option<ClassName>>,
}

pub(super) struct Enclosing<'a> {
    pub declaration: Node<'a>,
    /// The type of `this`; for a local or anonymous class, its supertype.
    pub ty: Type,
    /// The methods that a local, anonymous or uncompiled class declares, by name. It is empty for a class in the index.
    pub own_methods: FxHashMap<&'a str, NodeId>,
}

/// A type variable or a local class.
pub(super) struct LocalType<'a> {
    pub name: &'a str,
    pub declaration: NodeId,
    pub bound: Type,
    pub is_variable: bool,
}

/// The number of variables and types in scope at the start of a block, so that its own can be removed at its end.
pub(super) struct Mark {
    variables: usize,
    types: usize,
}

pub(super) enum Variable {
    Local(NodeId),
    /// A field, with the type through which it is reached.
    Field(FieldRef, Type),
}

impl<'a> Scope<'a> {
    pub fn of_file(root: Node<'a>, index: &'a ClassIndex) -> Self {
        let is_name = |child: &Node| matches!(child.kind(), Kind::Name | Kind::ScopedName);
        let package = root.child_of(Kind::Package).and_then(|it| it.children().find(is_name)).map(Node::dotted);
        Scope {
            index,
            package: package.map_or_else(String::new, |name| name.replace('.', "/") + "/"),
            imports: imports::of(root.tree()).map(|(import, _)| import).collect(),
            classes: Vec::new(),
            variables: FxHashMap::default(),
            declaration_order: Vec::new(),
            types: Vec::new(),
            lineages: FxHashMap::default(),
            known_classes: FxHashMap::default(),
        }
    }

    pub fn mark(&self) -> Mark {
        Mark { variables: self.declaration_order.len(), types: self.types.len() }
    }

    pub fn restore(&mut self, mark: Mark) {
        for name in self.declaration_order.drain(mark.variables..) {
            self.variables.entry(name).or_default().pop();
        }
        self.types.truncate(mark.types);
    }

    pub fn declare(&mut self, name: Node<'a>) {
        self.variables.entry(name.text()).or_default().push((name.id, self.classes.len()));
        self.declaration_order.push(name.text());
    }

    pub fn variable(&mut self, name: &str) -> Option<Variable> {
        let local = self.variables.get(name).and_then(|declarations| declarations.last().copied());
        // The fields that an anonymous class inherits hide the variables around it.
        for level in (local.map_or(0, |(_, level)| level)..self.classes.len()).rev() {
            let ty = self.classes[level].ty.clone();
            if let Some(field) = ty.class_name().and_then(|class| self.field(class, name)) {
                return Some(Variable::Field(field, ty));
            }
        }
        if let Some((declaration, _)) = local {
            return Some(Variable::Local(declaration));
        }
        let field = self.static_imports(name).iter().find_map(|class| self.field(class, name))?;
        Some(Variable::Field(field, Type::object()))
    }

    pub fn local_type(&self, name: &str) -> Option<&LocalType<'a>> {
        self.types.iter().rfind(|local| local.name == name)
    }

    pub fn class(&mut self, name: &'a str) -> Option<ClassName> {
        let key = (self.classes.last().map_or(0, |class| class.declaration.id), name);
        if let Some(known) = self.known_classes.get(&key) {
            return known.clone();
        }
        let found = self.look_up_class(name);
        self.known_classes.insert(key, found.clone());
        found
    }

    fn look_up_class(&mut self, name: &str) -> Option<ClassName> {
        let enclosing: Vec<_> = self.classes.iter().rev().filter_map(|class| class.ty.class_name().cloned()).collect();
        if let Some(member) = enclosing.iter().find_map(|outer| self.member_class(outer, name)) {
            return Some(member);
        }
        let imported = |scope: &mut Self, wanted: &str| {
            let matching = scope.imports.iter().filter(|import| import.name() == wanted);
            let paths: Vec<String> = matching.map(|import| format!("{}.{name}", import.owner())).collect();
            paths.iter().find_map(|path| scope.qualified_class(path).filter(|class| wanted != "*" || scope.sees(class)))
        };
        imported(self, name)
            .or_else(|| self.existing(&format!("{}{name}", self.package)))
            .or_else(|| self.existing(&format!("java/lang/{name}")).filter(|class| self.sees(class)))
            .or_else(|| imported(self, "*"))
    }

    /// Whether the class is visible to this file. An import with `*` brings in only such classes.
    fn sees(&self, class: &ClassName) -> bool {
        self.index.class(class).is_some_and(|info| info.flags.is_visible(class, self.package.trim_end_matches('/')))
    }

    /// Resolves a full name such as `java.util.Map.Entry`.
    pub fn qualified_class(&mut self, dotted: &str) -> Option<ClassName> {
        let mut ends = dotted.match_indices('.').map(|(at, _)| at).skip(1).chain([dotted.len()]);
        let (top, end) = ends.find_map(|end| Some((self.existing(&dotted[..end])?, end)))?;
        dotted[end..].split('.').skip(1).try_fold(top, |outer, name| self.member_class(&outer, name))
    }

    fn existing(&self, name: &str) -> Option<ClassName> {
        self.index.class(&ClassName::new(name)).map(|class| class.name.clone())
    }

    pub fn member_class(&mut self, outer: &ClassName, name: &str) -> Option<ClassName> {
        self.lineage(outer).iter().find_map(|class| {
            let simple = |nested: &&ClassName| {
                nested.as_str().strip_prefix(class.name.as_str()).and_then(|rest| rest.strip_prefix('$')) == Some(name)
            };
            let nested = class.nested.iter().find(simple)?;
            let is_inherited = || self.index.class(nested).is_some_and(|info| !info.flags.is_private());
            (class.name == *outer || is_inherited()).then(|| nested.clone())
        })
    }

    pub fn field(&mut self, class: &ClassName, name: &str) -> Option<FieldRef> {
        self.lineage(class).iter().find_map(|declarer| {
            let position = declarer.fields.iter().position(|field| &*field.name == name)?;
            let is_hidden = declarer.fields[position].flags.is_private() && !self.is_nestmate(&declarer.name);
            (!is_hidden).then(|| FieldRef { class: declarer.clone(), position })
        })
    }

    /// The methods of this name, the nearest declaration first, so that an override precedes what it overrides.
    pub fn methods(&mut self, class: &ClassName, name: &str) -> Vec<MethodRef> {
        let lineage = self.lineage(class);
        let mut found = Vec::new();
        for declarer in lineage.iter().take(if name == "<init>" { 1 } else { usize::MAX }) {
            for (position, method) in declarer.methods.iter().enumerate() {
                if &*method.name == name
                    && !method.flags.is_synthetic()
                    && (!method.flags.is_private() || self.is_nestmate(&declarer.name))
                {
                    found.push(MethodRef { class: declarer.clone(), position });
                }
            }
        }
        found
    }

    fn is_nestmate(&self, class: &ClassName) -> bool {
        let top = self.classes.first().and_then(|top| top.ty.class_name());
        let rest = top.and_then(|top| class.as_str().strip_prefix(top.as_str()));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('$'))
    }

    /// The classes from which a member of this name may have been imported.
    pub fn static_imports(&mut self, name: &str) -> Vec<ClassName> {
        let mut imports: Vec<&Import> = self.imports.iter().filter(|import| import.is_static).collect();
        imports.retain(|import| import.is_wildcard() || import.name() == name);
        imports.sort_by_key(|import| import.is_wildcard());
        let paths: Vec<String> = imports.iter().map(|import| import.owner().to_owned()).collect();
        paths.iter().filter_map(|path| self.qualified_class(path)).collect()
    }

    /// The class, its superclasses, its interfaces, and `Object`.
    fn lineage(&mut self, class: &ClassName) -> Rc<[Arc<ClassInfo>]> {
        if let Some(known) = self.lineages.get(class) {
            return known.clone();
        }
        let object = ClassName::new("java/lang/Object");
        let supers = self.index.supertypes(class).into_iter().filter(|name| *name != object);
        let mut supers: Vec<_> = supers.filter_map(|name| self.index.class(&name)).collect();
        supers.sort_by_key(|info| info.flags.is_interface());
        let lineage: Rc<[_]> =
            self.index.class(class).into_iter().chain(supers).chain(self.index.class(&object)).collect();
        self.lineages.insert(class.clone(), lineage.clone());
        lineage
    }

    /// The class type whose members a value of this type has.
    pub fn upper_bound(&self, ty: &Type) -> Type {
        let mut ty = ty;
        // Take only a few steps. That reaches any real bound, and ends the cycle in `T extends U, U extends T`.
        for _ in 0..4 {
            ty = match ty {
                Type::Class(..) | Type::Array(_) | Type::Primitive(_) | Type::Void => return ty.clone(),
                Type::Extends(bound) => bound,
                Type::Variable(name) => match self.local_type(name) {
                    Some(variable) => &variable.bound,
                    None => break,
                },
                Type::Wildcard | Type::Super(_) => break,
            };
        }
        Type::object()
    }
}
