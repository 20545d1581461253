//! What code says once its layout and the names of its local variables are set aside.

use std::collections::BTreeMap;
use std::fmt::Write;

use mockless_java::assertion;
use mockless_java::frameworks::{fixture_named, has_word};
use mockless_java::syntax::{Kind, Node, NodeId, Role};
use mockless_model::Origin;
use mockless_profile::{FoundTest, Site};

/// A chain of variables is followed this far.
const DEEPEST: usize = 8;

/// Names, for each test, another one with the same code. Of those that are selected, the first has none.
/// Two classes whose names end in `generated_suffix` are not compared: each is written to test its class by itself.
pub fn twins(tests: &[(&FoundTest, bool)], generated_suffix: &str) -> Vec<Option<String>> {
    let mut order: Vec<usize> = (0..tests.len()).collect();
    order.sort_by_key(|&position| tests[position].1);
    let (mut firsts, mut twins) = (BTreeMap::new(), vec![None; tests.len()]);
    for position in order {
        let (test, method) = (tests[position].0, tests[position].0.method);
        // A parameterised test gets its values from elsewhere. A plain one may be given a temporary folder.
        let is_plain = method.node.annotations().any(|(_, it)| it.text() == "@Test");
        if test.is_disabled || (!is_plain && method.node.parameter_names().next().is_some()) {
            continue;
        }
        let Some(body) = method.node.child(Role::Body).filter(|body| body.first().is_some()) else { continue };
        let mut shape = Shape::new(method);
        shape.helpers = test.trace().helpers.iter().filter(|it| it.path == method.path).map(|it| it.node).collect();
        let annotations = method.node.annotations().filter(|(name, _)| !["DisplayName", "Order"].contains(name));
        annotations.map(|(_, annotation)| annotation).chain([body]).for_each(|part| shape.add(part, 0));
        let owner = (!stands_alone(test)).then_some((&test.root, &test.class));
        let first = *firsts.entry((owner, shape.text)).or_insert(position);
        let twin = tests[first].0;
        let are_generated = [test, twin].iter().all(|it| it.class.as_str().ends_with(generated_suffix));
        if first != position && (twin.class == test.class || !are_generated) {
            twins[position] = Some(format!("{}#{}", twin.class.local(), twin.method.node.name()));
        }
    }
    twins
}

/// Whether a test would do the same in any class.
fn stands_alone(test: &FoundTest) -> bool {
    let Site { facts, node: method, .. } = test.method;
    let is_of_tests = |node: Node| {
        let field = facts.field(node).map(|it| it.class.origin);
        let callee = facts.method(node).filter(|_| node != method).map(|it| it.class.origin);
        field.or(callee) == Some(Origin::Test) || node.is(Kind::This) || node.name() == "getClass"
    };
    let class = test.declaration.node;
    let is_plain_class = class.annotations().chain(class.members().flat_map(Node::annotations)).all(|(name, _)| {
        fixture_named(name).is_none() && !has_word("RunWith ExtendWith Rule ClassRule RegisterExtension Nested", name)
    });
    let is_declared_there = test.declaration.path == test.method.path && class.contains(method.id);
    is_declared_there && is_plain_class && class.supertypes().next().is_none() && !method.subtree().any(is_of_tests)
}

/// Whether two expressions of one method are written alike.
pub fn is_alike(one: Site, other: Node) -> bool {
    let text = |node: Node| {
        let mut shape = Shape::new(one);
        shape.numbers_locals = false;
        shape.add(node, 0);
        shape.text
    };
    text(one.node) == text(other)
}

/// The expression itself, or what it was given if it is a local variable that never changes.
pub fn resolved(site: Site) -> Site {
    let steps = std::iter::successors(Some(site.node.without_parens()), |node| {
        initial_value(site.at(*node)).map(Node::without_parens)
    });
    site.at(steps.take(DEEPEST).last().unwrap_or(site.node))
}

/// The nodes of an expression, and of all that its local variables were given.
pub fn sources(site: Site) -> Vec<Node> {
    let (mut nodes, mut next) = (Vec::from_iter(site.node.subtree()), 0);
    while let Some(&node) = nodes.get(next) {
        if let Some(value) = initial_value(site.at(node)).filter(|value| !nodes.contains(value)) {
            nodes.extend(value.subtree());
        }
        next += 1;
    }
    nodes
}

pub fn is_constant(site: Site) -> bool {
    let is_plain = |node: &Node| match node.kind() {
        Kind::Name => initial_value(site.at(*node)).is_some(),
        Kind::Binary | Kind::Unary | Kind::Parens | Kind::Cast | Kind::Token | Kind::PrimitiveType => true,
        kind => kind.is_literal() || node.ancestors().any(|outer| outer.kind().is_literal()),
    };
    sources(site).iter().all(is_plain)
}

fn initial_value(name: Site) -> Option<Node> {
    let declared = name.facts.local(name.node).filter(|_| name.node.is(Kind::Name))?;
    let declarator = name.node.tree().node(declared).parent().filter(|it| it.is(Kind::Declarator))?;
    let is_written = |usage: Node| {
        usage.parent().is_some_and(|it| it.is(Kind::Update) || (it.is(Kind::Assign) && usage.role() == Role::Left))
    };
    declarator.child(Role::Value).filter(|_| !uses(name.at(declarator), declared).any(is_written))
}

fn uses<'a>(declarator: Site<'a>, declared: NodeId) -> impl Iterator<Item = Node<'a>> {
    let scope = declarator.node.parent().and_then(Node::parent).into_iter().flat_map(Node::subtree);
    scope.filter(move |node| node.id != declared && declarator.facts.local(*node) == Some(declared))
}

struct Shape<'a> {
    method: Site<'a>,
    text: String,
    /// Whether variables go by their order, so that two methods can be compared, or else by their identity.
    numbers_locals: bool,
    locals: Vec<NodeId>,
    /// The messages of assertions, which change nothing.
    messages: Vec<NodeId>,
    /// The methods of the same file whose code is written in place of their calls.
    helpers: Vec<Node<'a>>,
    /// What each parameter of those has been given.
    arguments: BTreeMap<NodeId, Node<'a>>,
}

impl<'a> Shape<'a> {
    fn new(method: Site<'a>) -> Self {
        Shape {
            method,
            text: String::new(),
            numbers_locals: true,
            locals: Vec::new(),
            messages: Vec::new(),
            helpers: Vec::new(),
            arguments: BTreeMap::new(),
        }
    }

    fn add(&mut self, node: Node<'a>, depth: usize) {
        let node = node.without_parens();
        if let Some(value) = self.inlined(node).filter(|_| depth < DEEPEST) {
            return self.add(value, depth + 1);
        }
        if let Some(helper) = self.helper(node).filter(|_| depth < DEEPEST) {
            return self.add_helper(helper, node, depth + 1);
        }
        if node.is(Kind::Call) {
            let read = assertion::read(node, assertion::framework_of(node.tree()));
            let read = read.filter(|it| it.check != assertion::Check::Unknown);
            self.messages.extend(read.and_then(|it| it.message).filter(|it| it.is(Kind::Str)).map(|it| it.id));
        }
        let is_inlined = |it: Node<'a>| it.child(Role::Name).is_some_and(|name| self.is_used_once(it, name.id));
        match node.kind() {
            _ if self.messages.contains(&node.id) => {}
            Kind::ExprStmt => node.children().for_each(|child| self.add(child, depth)),
            Kind::LocalDecl => {
                let kept: Vec<Node> = node.children_of(Kind::Declarator).filter(|it| !is_inlined(*it)).collect();
                kept.into_iter().for_each(|declarator| self.add(declarator, depth));
            }
            Kind::Name if self.local(node).is_some() => {
                let declared = self.local(node).unwrap_or(node.id);
                if !self.locals.contains(&declared) {
                    self.locals.push(declared);
                }
                let number = self.locals.iter().position(|it| *it == declared).filter(|_| self.numbers_locals);
                _ = write!(self.text, "${} ", number.unwrap_or(declared as usize));
            }
            kind if kind.is_literal() || kind == Kind::Update || node.first().is_none() => {
                _ = write!(self.text, "{} ", node.text());
            }
            kind => {
                // Two files may mean other classes by one name.
                let owner = self.method.facts.method(node).map_or("", |method| method.class.name.as_str());
                _ = write!(self.text, "{kind:?}{owner}(");
                node.children().for_each(|child| self.add(child, depth));
                self.text.push(')');
            }
        }
    }

    /// The helper that a call runs, if no overload makes that uncertain.
    fn helper(&self, call: Node<'a>) -> Option<Node<'a>> {
        let callee =
            self.method.facts.method(call).filter(|_| call.is(Kind::Call) && call.child(Role::Object).is_none())?;
        let mut named = self.helpers.iter().copied().filter(|it| it.name() == call.name());
        let helper = named.next().filter(|_| named.next().is_none() && callee.class.origin == Origin::Test)?;
        (helper.parameter_names().count() == call.arguments().count() && helper.child(Role::Body).is_some())
            .then_some(helper)
    }

    fn add_helper(&mut self, helper: Node<'a>, call: Node<'a>, depth: usize) {
        let outer = self.arguments.clone();
        self.arguments.extend(helper.parameter_names().map(|name| name.id).zip(call.arguments()));
        for statement in helper.child(Role::Body).into_iter().flat_map(Node::children) {
            self.add(statement.first().filter(|_| statement.is(Kind::Return)).unwrap_or(statement), depth);
        }
        self.arguments = outer;
    }

    fn local(&self, name: Node) -> Option<NodeId> {
        let is_declared = name.role() == Role::Name && name.parent().is_some_and(|it| it.is(Kind::Declarator));
        self.method.facts.local(name).or(is_declared.then_some(name.id))
    }

    /// The argument for a helper's parameter, or the value of a variable that is used just once, and so may as well be written in its place.
    fn inlined(&self, name: Node<'a>) -> Option<Node<'a>> {
        if let Some(argument) = self.method.facts.local(name).and_then(|declared| self.arguments.get(&declared)) {
            return Some(*argument);
        }
        let value = initial_value(self.method.at(name))?;
        let declared = self.method.facts.local(name).filter(|declared| *declared != name.id)?;
        self.is_used_once(value.parent()?, declared).then_some(value)
    }

    fn is_used_once(&self, declarator: Node<'a>, declared: NodeId) -> bool {
        let usages: Vec<Node> = uses(self.method.at(declarator), declared).collect();
        matches!(usages[..], [only] if initial_value(self.method.at(only)).is_some())
    }
}
