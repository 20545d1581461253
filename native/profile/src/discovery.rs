//! The tests that a runner would find in each class, and the fixtures that it would run around them.

use mockless_java::frameworks::{self, DISABLING_ANNOTATIONS, Phase, Timing, has_word};
use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{ClassName, Framework};
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::catalog::{Catalog, ClassId, Member};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Runner {
    JUnit3,
    JUnit4,
    /// JUnit 5 and 6, whose tests look alike.
    Jupiter,
    TestNg,
}

impl From<Framework> for Runner {
    fn from(framework: Framework) -> Runner {
        match framework {
            Framework::Junit4 => Runner::JUnit4,
            Framework::Jupiter => Runner::Jupiter,
            Framework::TestNg => Runner::TestNg,
        }
    }
}

/// A class that a runner instantiates.
pub(crate) struct Suite<'a> {
    /// The test class, and then the classes around it if it is `@Nested`. The runner makes an instance of each.
    pub instances: Vec<ClassId>,
    pub tests: Vec<(Member<'a>, Runner)>,
    /// The set-up and teardown methods. The set-up ones are in the order in which they run.
    pub fixtures: Vec<(Member<'a>, Phase, Timing)>,
}

/// The most suites for one top-level class. Their number multiplies when `@Nested` classes inherit further ones.
const MAX_SUITES_IN_A_CLASS: usize = 1000;

pub(crate) fn suites<'a>(catalog: &Catalog<'a>) -> Vec<Suite<'a>> {
    let mut suites = Vec::new();
    for root in (0..catalog.classes.len()).filter(|&class| is_concrete(catalog, class) && !is_inner(catalog, class)) {
        let mut chains = vec![vec![root]];
        let mut next = 0;
        while next < chains.len().min(MAX_SUITES_IN_A_CLASS) {
            let instances = chains[next].clone();
            let members = catalog.classes[instances[0]].lineage.iter().flat_map(|&it| &catalog.classes[it].nested);
            let is_nested = |&&class: &&ClassId| {
                catalog.classes[class].node.is_annotated(&["Nested"])
                    && is_inner(catalog, class)
                    && is_concrete(catalog, class)
                    && !instances.contains(&class)
            };
            chains.extend(members.filter(is_nested).map(|&class| [&[class], &instances[..]].concat()));
            suites.extend(Suite::find(catalog, instances));
            next += 1;
        }
    }
    suites
}

fn is_concrete(catalog: &Catalog, class: ClassId) -> bool {
    let class = &catalog.classes[class];
    let is_ruled_out = class.node.has_modifier("abstract") || class.node.has_modifier("private");
    !is_ruled_out && matches!(class.node.keyword().as_str(), "class" | "record")
}

fn is_inner(catalog: &Catalog, class: ClassId) -> bool {
    let class = &catalog.classes[class];
    let is_in_class = class.outer.is_some_and(|outer| catalog.classes[outer].node.keyword() != "interface");
    is_in_class && !class.node.has_modifier("static") && class.node.keyword() == "class"
}

impl<'a> Suite<'a> {
    fn find(catalog: &Catalog<'a>, instances: Vec<ClassId>) -> Option<Self> {
        let own = Finder::new(catalog, instances[0]);
        let readable = own.methods().filter(|method| !method.node.is_broken());
        let tests: Vec<_> = readable.filter_map(|method| Some((method, own.runner(method)?))).collect();
        if tests.is_empty() {
            return None;
        }
        let mut fixtures = Vec::new();
        for finder in instances.iter().map(|&class| Finder::new(catalog, class)) {
            let found = |method| finder.fixture(method).map(|(phase, timing)| (method, phase, timing));
            fixtures.extend(finder.methods().filter_map(found));
        }
        fixtures.reverse();
        fixtures.sort_by_key(|&(_, phase, timing)| (phase, timing));
        Some(Suite { instances, tests, fixtures })
    }

    pub fn is_disabled(&self, catalog: &Catalog, test: Member) -> bool {
        let is_off = |declaration: Node| {
            declaration.is_annotated(DISABLING_ANNOTATIONS)
                || test_attribute(declaration, "enabled").is_some_and(|value| value.is(Kind::False))
        };
        is_off(test.node) || self.instances.iter().any(|&class| is_off(catalog.classes[class].node))
    }
}

/// The value of an attribute of a declaration's `@Test`.
pub(crate) fn test_attribute<'a>(declaration: Node<'a>, keys: &str) -> Option<Node<'a>> {
    let (_, annotation) = declaration.annotations().find(|&(name, _)| name == "Test")?;
    let has_key = |pair: &Node| pair.child(Role::Key).is_some_and(|key| has_word(keys, key.text()));
    annotation.arguments().find(has_key)?.child(Role::Value)
}

struct Finder<'c, 'a> {
    catalog: &'c Catalog<'a>,
    class: ClassId,
    is_test_case: bool,
}

impl<'c, 'a> Finder<'c, 'a> {
    fn new(catalog: &'c Catalog<'a>, class: ClassId) -> Self {
        let test_case = ClassName::new("junit/framework/TestCase");
        let is_test_case = |parent: &ClassName| match catalog.index.filter(|index| index.class(parent).is_some()) {
            Some(index) => index.is_subclass(parent, &test_case),
            None => parent.as_str().ends_with("TestCase"),
        };
        // A `TestCase` with `@RunWith` is not run as JUnit 3, so only its annotations mark its tests.
        let has_runner = catalog.classes[class].node.is_annotated(&["RunWith"]);
        Finder { catalog, class, is_test_case: !has_runner && catalog.foreign_parents(class).any(is_test_case) }
    }

    /// The methods that the class declares or inherits, without the overridden ones.
    fn methods(&self) -> impl Iterator<Item = Member<'a>> {
        let mut seen = FxHashSet::default();
        let classes = &self.catalog.classes;
        let members_of = |&class: &ClassId| classes[class].node.members().map(move |node| Member { class, node });
        let members = classes[self.class].lineage.iter().flat_map(members_of);
        members.filter(|method| method.node.is(Kind::Method)).filter(move |method| {
            seen.insert((method.node.name(), parameter_types(method.node))) && method.node.child(Role::Body).is_some()
        })
    }

    fn overridden(&self, method: Member<'a>) -> impl Iterator<Item = Member<'a>> {
        let others = self.catalog.methods(self.class, method.node.name()).filter(move |&other| other != method);
        others.filter(move |other| parameter_types(other.node) == parameter_types(method.node))
    }

    fn runner(&self, method: Member<'a>) -> Option<Runner> {
        let node = method.node;
        if node.has_modifier("private") || node.has_modifier("static") {
            return None;
        }
        let is_public_void =
            node.has_modifier("public") && node.child(Role::Type).is_some_and(|it| it.text() == "void");
        if self.is_test_case && is_public_void && node.name().starts_with("test") && parameter_types(node).is_empty() {
            return Some(Runner::JUnit3);
        }
        // An override inherits the test annotation, except under JUnit 5 and later.
        let inherited = || {
            let mut runners = self.overridden(method).filter_map(|above| self.annotated(above.class, above.node));
            runners.find(|&runner| runner != Runner::Jupiter)
        };
        let by_class = || {
            let is_other = self.fixture(method).is_some() || node.is_annotated(&["DataProvider", "Factory"]);
            let mut above = self.catalog.classes[method.class].lineage.iter();
            let runner = above.find_map(|&class| self.annotated(class, self.catalog.classes[class].node));
            runner.filter(|&runner| runner == Runner::TestNg && is_public_void && !is_other)
        };
        let runner = self.annotated(method.class, node).or_else(inherited).or_else(by_class);
        runner.filter(|&runner| !(self.is_test_case && runner == Runner::JUnit4))
    }

    /// The runner that a declaration's annotations select, directly or through one that the test sources define.
    fn annotated(&self, scope: ClassId, declaration: Node) -> Option<Runner> {
        let composed = |(_, annotation): (&str, Node)| {
            let class = self.catalog.find(&self.catalog.class_named(scope, annotation.name())?)?;
            self.directly_annotated(class, self.catalog.classes[class].node)
        };
        self.directly_annotated(scope, declaration).or_else(|| declaration.annotations().find_map(composed))
    }

    fn directly_annotated(&self, scope: ClassId, declaration: Node) -> Option<Runner> {
        declaration.annotations().find_map(|(name, annotation)| match name {
            "Test" => Some(self.runner_of_test(scope, annotation.name())),
            _ => frameworks::framework_of_test_annotation(name).map(Runner::from),
        })
    }

    fn runner_of_test(&self, scope: ClassId, written: &str) -> Runner {
        let imports = &self.catalog.file(scope).imports;
        let singles = imports.iter().filter(|import| import.name() == "Test");
        let wildcards = imports.iter().filter(|import| import.is_wildcard() && !import.is_static);
        let mut origins = std::iter::once(written).chain(singles.chain(wildcards).map(|import| import.path.as_str()));
        origins.find_map(frameworks::framework_of).map_or(Runner::Jupiter, Runner::from)
    }

    fn fixture(&self, method: Member<'a>) -> Option<(Phase, Timing)> {
        let is_junit3 = self.is_test_case && parameter_types(method.node).is_empty();
        match method.node.name() {
            "setUp" if is_junit3 => return Some((Phase::SetUp, Timing::EachTest)),
            "tearDown" if is_junit3 => return Some((Phase::TearDown, Timing::EachTest)),
            _ => {}
        }
        let above = self.overridden(method).filter(|_| !method.node.has_modifier("static"));
        let inherited = above.flat_map(|above| above.node.annotations()).filter(|(name, _)| !name.ends_with("Each"));
        method.node.annotations().chain(inherited).find_map(|(name, _)| frameworks::fixture_named(name))
    }
}

/// The parameter types as they are written, without packages or type arguments.
fn parameter_types(method: Node<'_>) -> Vec<&str> {
    let parameters = method.child(Role::Parameters).into_iter().flat_map(Node::children);
    let written = parameters.filter_map(|parameter| parameter.children().find(|part| part.kind().is_type()));
    written.map(Node::simple_name).collect()
}
