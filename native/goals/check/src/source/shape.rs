//! What a variable stands for, and which tests are twins.

use std::collections::BTreeMap;

use mockless_java::frameworks::{fixture_named, has_word};
use mockless_java::syntax::{Kind, Node, NodeId, Role};
use mockless_model::Origin;
use mockless_profile::{FoundTest, Site};

use super::values::doings;

/// A chain of variables is followed this far.
const DEEPEST: usize = 8;

/// Names, for each test, another one with the same calls and values. Of those that are selected, the first has none.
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
        let annotations = method.node.annotations().filter(|(name, _)| !["DisplayName", "Order"].contains(name));
        let parts = annotations.map(|(_, annotation)| annotation).chain([body]).map(|part| method.at(part));
        let Some(doings) = doings(parts, &test.trace()) else { continue };
        let owner = (!stands_alone(test)).then_some((&test.root, &test.class));
        let first = *firsts.entry((owner, doings)).or_insert(position);
        let twin = tests[first].0;
        let are_generated = [test, twin].iter().all(|it| it.class.as_str().ends_with(generated_suffix));
        if first != position && (twin.class == test.class || !are_generated) {
            twins[position] = Some(format!("{}#{}", twin.class.binary(), twin.method.node.name()));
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

pub fn initial_value(name: Site) -> Option<Node> {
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
