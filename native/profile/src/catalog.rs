//! The classes of the test sources, with their members and what they inherit from one another.

use std::cell::RefCell;
use std::collections::BTreeSet;

use mockless_analysis::resolve::Facts;
use mockless_index::ClassIndex;
use mockless_java::syntax::{Kind, Node, NodeId, Role, Tree};
use mockless_java::{Import, imports};
use mockless_model::ClassName;
use rustc_hash::FxHashMap;

use crate::names::Party;
use crate::size::Size;

/// The most supertypes that are followed for one class, since source that does not compile may inherit in a circle.
const MAX_LINEAGE: usize = 64;

pub(crate) struct File {
    pub path: String,
    pub tree: Tree,
    pub facts: Option<Facts>,
    pub package: String,
    pub imports: Vec<Import>,
    generated: BTreeSet<String>,
}

pub(crate) type ClassId = usize;

pub(crate) struct Class<'a> {
    pub name: ClassName,
    pub file: &'a File,
    pub node: Node<'a>,
    pub outer: Option<ClassId>,
    pub nested: Vec<ClassId>,
    /// The direct supertypes, the superclass first.
    pub parents: Vec<ClassName>,
    /// This class, and then those of its supertypes that the test sources declare, nearest first.
    pub lineage: Vec<ClassId>,
    methods: FxHashMap<&'a str, Vec<Node<'a>>>,
    fields: FxHashMap<&'a str, Node<'a>>,
}

/// A method's declaration or a field's declarator.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Member<'a> {
    pub class: ClassId,
    pub node: Node<'a>,
}

pub(crate) struct Catalog<'a> {
    pub classes: Vec<Class<'a>>,
    pub main_classes: &'a BTreeSet<ClassName>,
    /// The packages of the code under test, written with slashes.
    pub application_packages: BTreeSet<String>,
    pub index: Option<&'a ClassIndex>,
    pub parties: RefCell<FxHashMap<ClassName, Party>>,
    by_name: FxHashMap<ClassName, ClassId>,
    sizes: RefCell<FxHashMap<(ClassId, NodeId), Size>>,
}

impl File {
    pub fn new(path: String, generated: BTreeSet<String>, tree: Tree, index: Option<&ClassIndex>) -> File {
        let facts = index.map(|index| Facts::of(&tree, index));
        let imports = imports::of(&tree).map(|(import, _)| import).collect();
        File { path, facts, package: tree.package(), imports, generated, tree }
    }

    /// The place of a declaration's name, as `path/File.java:line`.
    pub fn place(&self, node: Node) -> String {
        format!("{}:{}", self.path, node.child(Role::Name).unwrap_or(node).line())
    }

    pub fn in_package(&self, simple: &str) -> ClassName {
        ClassName::new(format!("{}.{simple}", self.package).trim_start_matches('.'))
    }
}

impl<'a> Catalog<'a> {
    pub fn new(files: &'a [File], main_classes: &'a BTreeSet<ClassName>, index: Option<&'a ClassIndex>) -> Self {
        let classes = declared(files);
        let by_name = classes.iter().enumerate().map(|(id, class)| (class.name.clone(), id)).collect();
        let application_packages = if main_classes.is_empty() {
            classes.iter().map(|class| class.name.package().to_owned()).collect()
        } else {
            main_classes.iter().map(|class| class.package().to_owned()).collect()
        };
        let (parties, sizes) = Default::default();
        let mut catalog = Catalog { classes, main_classes, application_packages, index, parties, by_name, sizes };
        for id in 0..catalog.classes.len() {
            let written = catalog.classes[id].node.supertypes();
            catalog.classes[id].parents = written.filter_map(|ty| catalog.written_type(id, ty)).collect();
        }
        for id in 0..catalog.classes.len() {
            catalog.classes[id].lineage = catalog.lineage(id);
        }
        catalog
    }

    pub fn find(&self, name: &ClassName) -> Option<ClassId> {
        self.by_name.get(name).copied()
    }

    pub fn file(&self, class: ClassId) -> &'a File {
        self.classes[class].file
    }

    /// This class and those around it, innermost first.
    pub fn enclosing(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        std::iter::successors(Some(class), |&inner| self.classes[inner].outer)
    }

    /// The methods of this name that the class declares or inherits, the nearest first.
    pub fn methods(&self, class: ClassId, name: &str) -> impl Iterator<Item = Member<'a>> {
        self.classes[class].lineage.iter().flat_map(move |&class| {
            self.classes[class].methods.get(name).into_iter().flatten().map(move |&node| Member { class, node })
        })
    }

    pub fn field(&self, class: ClassId, name: &str) -> Option<Member<'a>> {
        let declared = |&class: &ClassId| Some(Member { class, node: *self.classes[class].fields.get(name)? });
        self.classes[class].lineage.iter().find_map(declared)
    }

    /// The class's supertypes that are declared outside the test sources, the nearest first.
    pub fn foreign_parents(&self, class: ClassId) -> impl Iterator<Item = &ClassName> {
        let parents = self.classes[class].lineage.iter().flat_map(|&above| &self.classes[above].parents);
        parents.filter(|parent| self.find(parent).is_none())
    }

    pub fn is_generated(&self, method: Member) -> bool {
        let class = &self.classes[method.class];
        class.outer.is_none() && class.file.generated.contains(method.node.name())
    }

    pub fn size(&self, method: Member) -> Size {
        *self.sizes.borrow_mut().entry((method.class, method.node.id)).or_insert_with(|| Size::of(method.node))
    }

    fn lineage(&self, class: ClassId) -> Vec<ClassId> {
        let mut lineage = vec![class];
        let mut next = 0;
        while next < lineage.len() {
            for parent in self.classes[lineage[next]].parents.iter().filter_map(|parent| self.find(parent)) {
                if lineage.len() < MAX_LINEAGE && !lineage.contains(&parent) {
                    lineage.push(parent);
                }
            }
            next += 1;
        }
        lineage
    }
}

impl<'a> Class<'a> {
    fn new(name: ClassName, file: &'a File, node: Node<'a>, outer: Option<ClassId>, id: ClassId) -> Self {
        let mut methods: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for method in node.members().filter(|member| member.is(Kind::Method)) {
            methods.entry(method.name()).or_default().push(method);
        }
        let fields = declarators(node).map(|field| (field.name(), field)).collect();
        Class { name, file, node, outer, nested: Vec::new(), parents: Vec::new(), lineage: vec![id], methods, fields }
    }
}

pub(crate) fn declarators(class: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    class.members().filter(|member| member.is(Kind::FieldDecl)).flat_map(|field| field.children_of(Kind::Declarator))
}

/// The top-level and member classes of these files.
fn declared(files: &[File]) -> Vec<Class<'_>> {
    let mut classes: Vec<Class> = Vec::new();
    for file in files {
        let mut next = classes.len();
        for node in file.tree.root().children_of(Kind::ClassDecl) {
            classes.push(Class::new(file.in_package(node.name()), file, node, None, classes.len()));
        }
        while next < classes.len() {
            for node in classes[next].node.members().filter(|member| member.is(Kind::ClassDecl)) {
                let id = classes.len();
                let name = ClassName::new(&format!("{}${}", classes[next].name.as_str(), node.name()));
                classes.push(Class::new(name, file, node, Some(next), id));
                classes[next].nested.push(id);
            }
            next += 1;
        }
    }
    classes
}
