//! A test that exists only as text, with its names resolved.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use mockless_analysis::graph::Unit;
use mockless_analysis::syntax::{Kind, Node, NodeId, Role, Tree};
use mockless_index::ClassIndex;
use mockless_model::{ClassName, Nesting, Type};

use super::members::Callable;
use super::{Finding, Level};

pub(crate) struct Draft<'a> {
    pub index: &'a ClassIndex,
    pub unit: Unit,
    /// In slash form.
    pub package: String,
    pub imports: Vec<Import>,
    /// Every name that the file declares, in whatever scope.
    declared: BTreeSet<String>,
    pub(super) methods: RefCell<BTreeMap<ClassName, Rc<[Callable]>>>,
    pub(super) types: RefCell<BTreeMap<NodeId, Option<Type>>>,
}

pub(crate) struct Import {
    pub node: NodeId,
    /// What precedes the last name, or the `*`.
    pub from: String,
    /// `None` for `*`.
    pub name: Option<String>,
    pub is_static: bool,
}

impl<'a> Draft<'a> {
    pub fn parse(text: &str, index: &'a ClassIndex) -> Result<Draft<'a>, Finding> {
        let broken = |line, problem: String| {
            Finding::new(Level::Syntax, line, problem, "Write plain, complete Java; check brackets and semicolons.")
        };
        let tree = Tree::parse(text.to_owned()).map_err(|why| broken(0, format!("The test cannot be read: {why}.")))?;
        if let Some(line) = tree.first_error() {
            return Err(broken(line, "The declaration that starts here does not parse.".to_owned()));
        }
        let unit = Unit::draft(tree, index);
        let root = unit.tree.root();
        let declared = root.subtree().filter(|node| is_declared_name(&unit, *node)).map(|name| name.text().to_owned());
        Ok(Draft {
            index,
            package: root.child_of(Kind::Package).and_then(path_of).unwrap_or_default().replace('.', "/"),
            imports: imports_of(root),
            declared: declared.collect(),
            methods: RefCell::default(),
            types: RefCell::default(),
            unit,
        })
    }

    pub fn root(&self) -> Node<'_> {
        self.unit.tree.root()
    }

    /// All that follows the imports.
    pub fn code(&self) -> impl Iterator<Item = Node<'_>> {
        self.root().children_of(Kind::ClassDecl).flat_map(Node::subtree)
    }

    pub fn declares(&self, name: &str) -> bool {
        self.declared.contains(name)
    }

    pub fn single_import(&self, name: &str) -> Option<&Import> {
        self.imports.iter().find(|import| import.name.as_deref() == Some(name))
    }

    /// `java.util.Map.Entry`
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
        let imported = self.single_import(simple).and_then(|import| self.qualified(&import.path()));
        let sibling = ClassName::new(format!("{}/{simple}", self.package).trim_start_matches('/'));
        if let Some(class) = imported.or_else(|| self.index.class(&sibling).map(|_| sibling)) {
            return BTreeSet::from([class]);
        }
        let on_demand = self.imports.iter().filter(|import| import.name.is_none()).map(|import| &*import.from);
        let found = on_demand.chain(["java.lang"]).filter_map(|from| self.qualified(&format!("{from}.{simple}")));
        found.filter(|class| self.index.is_accessible(class, &self.package)).collect()
    }

    /// Whether the code at a node lies in a class with supertypes, from which a name may be inherited.
    pub fn may_inherit(&self, node: Node) -> bool {
        let classes = node.ancestors().filter(|outer| outer.is(Kind::ClassBody)).filter_map(Node::parent);
        classes.into_iter().any(|class| {
            let is_plain =
                |part: Node| matches!(part.kind(), Kind::Modifiers | Kind::Name | Kind::TypeParams | Kind::ClassBody);
            let before_name = class.bytes().start..class.child(Role::Name).unwrap_or(class).bytes().start;
            !class.children().all(is_plain) || !self.unit.tree.code(before_name).trim_end().ends_with("class")
        })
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

impl Import {
    pub fn path(&self) -> String {
        format!("{}.{}", self.from, self.name.as_deref().unwrap_or("*"))
    }
}

pub(crate) fn imports_of(root: Node) -> Vec<Import> {
    let imports = root.children_of(Kind::Import).filter_map(|import| {
        let path = path_of(import)?;
        let is_static = import.one_line().split(' ').nth(1) == Some("static");
        let (from, name) = match import.child_of(Kind::Asterisk) {
            Some(_) => (&*path, None),
            None => path.rsplit_once('.').map(|(from, name)| (from, Some(name.to_owned())))?,
        };
        Some(Import { node: import.id, from: from.to_owned(), name, is_static })
    });
    imports.collect()
}

fn path_of(declaration: Node) -> Option<String> {
    declaration.children().find(|child| matches!(child.kind(), Kind::Name | Kind::ScopedName)).map(dotted)
}

/// A qualified name, without spaces or comments.
pub(crate) fn dotted(name: Node) -> String {
    name.one_line().replace(' ', "")
}

fn is_declared_name(unit: &Unit, node: Node) -> bool {
    let Some(parent) = node.parent() else { return false };
    let is_use = matches!(parent.kind(), Kind::Call | Kind::Annotation | Kind::ScopedName);
    (node.role() == Role::Name && !is_use)
        || (node.is(Kind::TypeName) && parent.is(Kind::TypeParam))
        || unit.facts.local(node) == Some(node.id)
}
