//! A test file that has not been compiled, with its names resolved against the class index.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use mockless_analysis::graph::Unit;
use mockless_analysis::{Knowledge, with_deep_stack};
use mockless_index::ClassIndex;
use mockless_java::syntax::{Kind, Node, NodeId, Refusal, Role, Tree};
use mockless_java::{Import, imports};
use mockless_model::{ClassName, Nesting, Type};

use crate::members::Callable;

pub struct ResolvedFile<'a> {
    pub knowledge: &'a Knowledge,
    pub index: &'a ClassIndex,
    /// The class under test.
    pub target: &'a ClassName,
    pub unit: Unit,
    /// The file's package, with slashes.
    pub package: String,
    pub imports: Vec<Import>,
    /// Every name that the file declares, in whatever scope.
    declared: BTreeSet<String>,
    pub(crate) methods: RefCell<BTreeMap<ClassName, Rc<[Callable]>>>,
    pub types: RefCell<BTreeMap<NodeId, Option<Type>>>,
}

/// Why a text cannot be resolved.
pub enum Unparsed {
    Refused(Refusal),
    ErrorAt { line: u32 },
}

impl ResolvedFile<'_> {
    /// Resolves `text` and hands it to `work`, on a stack that is deep enough to walk its tree.
    pub fn with<T: Send>(
        knowledge: &Knowledge,
        target: &ClassName,
        text: &str,
        work: impl FnOnce(&ResolvedFile) -> T + Send,
    ) -> Result<T, Unparsed> {
        with_deep_stack(|| {
            let tree = Tree::parse(text.to_owned()).map_err(Unparsed::Refused)?;
            if let Some(line) = tree.first_error() {
                return Err(Unparsed::ErrorAt { line });
            }
            let unit = Unit::draft(tree, knowledge.index());
            let declared = unit.tree.root().subtree().filter(|node| is_declared_name(&unit, *node));
            Ok(work(&ResolvedFile {
                knowledge,
                index: knowledge.index(),
                target,
                package: unit.tree.package().replace('.', "/"),
                imports: imports::of(&unit.tree).map(|(import, _)| import).collect(),
                declared: declared.map(|name| name.text().to_owned()).collect(),
                methods: RefCell::default(),
                types: RefCell::default(),
                unit,
            }))
        })
    }

    pub fn root(&self) -> Node<'_> {
        self.unit.tree.root()
    }

    /// Every node of the file's classes.
    pub fn code(&self) -> impl Iterator<Item = Node<'_>> {
        self.root().children_of(Kind::ClassDecl).flat_map(Node::subtree)
    }

    pub fn declares(&self, name: &str) -> bool {
        self.declared.contains(name)
    }

    pub fn single_import(&self, name: &str) -> Option<&Import> {
        self.imports.iter().find(|import| import.name() == name)
    }

    /// The class that a name such as `java.util.Map.Entry` means.
    pub fn qualified(&self, dotted: &str) -> Option<ClassName> {
        let ends = dotted.match_indices('.').map(|(at, _)| at).skip(1).chain([dotted.len()]);
        let mut tops = ends.filter_map(|end| Some((self.index.class(&ClassName::new(&dotted[..end]))?, end)));
        let (top, end) = tops.next()?;
        dotted[end..].split('.').skip(1).try_fold(top.name.clone(), |outer, name| self.member_class(&outer, name))
    }

    pub fn member_class(&self, outer: &ClassName, name: &str) -> Option<ClassName> {
        let lineage = std::iter::once(outer.clone()).chain(self.index.supertypes(outer));
        let mut nested = lineage.map(|class| ClassName::new(&format!("{}${name}", class.as_str())));
        nested.find(|class| self.index.class(class).is_some())
    }

    /// The classes that a simple name means at the top of the file. More than one is an ambiguity.
    pub fn in_scope(&self, simple: &str) -> BTreeSet<ClassName> {
        let imported = self.single_import(simple).and_then(|import| self.qualified(&import.path));
        let sibling = ClassName::new(format!("{}/{simple}", self.package).trim_start_matches('/'));
        if let Some(class) = imported.or_else(|| self.index.class(&sibling).map(|_| sibling)) {
            return BTreeSet::from([class]);
        }
        let on_demand = self.imports.iter().filter(|import| import.is_wildcard()).map(Import::owner);
        let found = on_demand.chain(["java.lang"]).filter_map(|from| self.qualified(&format!("{from}.{simple}")));
        found.filter(|class| self.index.is_accessible(class, &self.package)).collect()
    }

    /// How the file can write a class's name. The import that this needs is added to `imports`.
    pub fn spell(&self, class: &ClassName, imports: &mut Vec<Import>) -> String {
        let import = Import::of_class(self.index.source_name(class));
        let simple = import.name().to_owned();
        let meant = self.in_scope(&simple);
        if meant.is_empty() && !self.declares(&simple) && self.single_import(&simple).is_none() {
            imports.push(import);
        } else if meant.len() != 1 || !meant.contains(class) {
            return import.path;
        }
        simple
    }

    /// Whether the code at a node lies in a class with supertypes, from which a name may be inherited.
    pub fn may_inherit(&self, node: Node) -> bool {
        let mut classes = node.ancestors().filter(|outer| outer.is(Kind::ClassBody)).filter_map(Node::parent);
        classes.any(|it| !it.is(Kind::ClassDecl) || it.keyword() != "class" || it.supertypes().next().is_some())
    }

    /// Whether a supertype of any class in the file has a member class of this name.
    pub fn may_inherit_class(&self, simple: &str) -> bool {
        let classes = self.code().filter(|node| node.child_of(Kind::ClassBody).is_some());
        let headers = classes.flat_map(Node::children).filter(|part| !part.is(Kind::ClassBody)).flat_map(Node::subtree);
        headers.filter_map(|ty| self.unit.facts.class(ty)).any(|parent| self.member_class(parent, simple).is_some())
    }

    /// Whether the class and all its supertypes could be read, so that what the index lacks does not exist.
    pub fn is_complete(&self, class: &ClassName) -> bool {
        self.index.supertypes(class).iter().chain([class]).all(|class| self.index.class(class).is_some())
    }

    /// Whether a test can write `new` and this class's name.
    pub fn is_instantiable(&self, class: &ClassName) -> bool {
        self.index.is_accessible(class, &self.package)
            && self.index.class(class).is_some_and(|info| {
                let is_free = matches!(info.nesting, Nesting::TopLevel) || info.flags.is_static();
                is_free && !info.flags.is_abstract() && !info.flags.is_enum()
            })
    }
}

fn is_declared_name(unit: &Unit, node: Node) -> bool {
    let Some(parent) = node.parent() else { return false };
    let is_use = matches!(parent.kind(), Kind::Call | Kind::Annotation | Kind::ScopedName);
    (node.role() == Role::Name && !is_use)
        || (node.is(Kind::TypeName) && parent.is(Kind::TypeParam))
        || unit.facts.local(node) == Some(node.id)
}
