//! The values and calls that some code comes down to, once its variables, constants and helpers are followed.

use std::collections::{BTreeMap, BTreeSet};

use mockless_java::assertion::{self, Check};
use mockless_java::frameworks::has_word;
use mockless_java::syntax::{Kind, Node, NodeId, Role};
use mockless_model::{Origin, Type};
use mockless_profile::{Site, TracedTest};

use super::shape::initial_value;

/// Code that takes more steps than this to follow, or goes deeper, is like no other.
const MOST_STEPS: usize = 20_000;
const DEEPEST: usize = 80;

/// The parts of an assertion that say no more than that two values are equal.
const PLAIN_CHECKS: &str = "assertAll assertSoftly assertThat assertEquals assertArrayEquals assertIterableEquals \
    isEqualTo is equalTo as describedAs";
const LIST_FACTORIES: &str = "of asList singletonList";

/// What a test does, whatever the order and the form of its assertions.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Doings {
    /// Each value, and each call with its arguments.
    facts: BTreeSet<String>,
    /// The calls that are made for their effect, in order.
    acts: Vec<String>,
}

pub fn doings<'a>(parts: impl Iterator<Item = Site<'a>>, trace: &TracedTest<'a>) -> Option<Doings> {
    let mut walk = Walk::new(trace, true);
    for part in parts {
        walk.terms(part, 0)?;
    }
    Some(walk.doings)
}

/// Whether two expressions of one method make the same calls on the same values.
pub fn is_same_computation<'a>(one: Site<'a>, other: Site<'a>, trace: &TracedTest<'a>) -> bool {
    let terms = |site| Walk::new(trace, false).terms(site, 0).filter(|terms| !terms.is_empty());
    terms(one).is_some_and(|first| Some(first) == terms(other))
}

/// Spells `4`, `4L`, `4.0` and `4.00f` alike. The method that takes it tells their types apart.
fn plain_number(literal: &str) -> String {
    let digits = literal.trim_end_matches(['L', 'l']).replace('_', "");
    if digits.contains(['x', 'X', 'e', 'E']) {
        return digits;
    }
    let digits = digits.trim_end_matches(['f', 'F', 'd', 'D']);
    if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }.to_owned()
}

struct Walk<'t, 'a> {
    trace: &'t TracedTest<'a>,
    /// Whether two methods are compared. Within one, a field or a variable that changes stands only for itself.
    is_across_tests: bool,
    /// What each parameter of a helper has been given.
    arguments: BTreeMap<(&'a str, NodeId), Vec<String>>,
    steps: usize,
    doings: Doings,
}

impl<'t, 'a> Walk<'t, 'a> {
    fn new(trace: &'t TracedTest<'a>, is_across_tests: bool) -> Self {
        Walk { trace, is_across_tests, arguments: BTreeMap::new(), steps: 0, doings: Doings::default() }
    }

    /// The values and operations of some code, in the order of evaluation.
    fn terms(&mut self, site: Site<'a>, depth: usize) -> Option<Vec<String>> {
        self.steps += 1;
        if self.steps > MOST_STEPS || depth > DEEPEST {
            return None;
        }
        let (node, depth) = (site.node, depth + 1);
        match node.kind() {
            Kind::Call | Kind::New => self.call(site, depth),
            Kind::Name | Kind::FieldAccess => self.variable(site, depth),
            kind if kind.is_literal() && node.text().starts_with(|it: char| it.is_ascii_digit()) => {
                Some(self.value(plain_number(node.text())))
            }
            Kind::ClassLiteral | Kind::MethodRef | Kind::Annotation | Kind::Update => Some(self.value(node.one_line())),
            kind if kind.is_literal() => Some(self.value(node.text().to_owned())),
            Kind::LocalDecl => {
                let values = node.children_of(Kind::Declarator).filter_map(|it| it.child(Role::Value));
                self.all(site, values, depth).map(|_| Vec::new())
            }
            kind if kind.is_type() => {
                let is_named = node.parent().is_some_and(|it| matches!(it.kind(), Kind::InstanceOf | Kind::CatchType));
                Some(if is_named { self.value(node.one_line()) } else { Vec::new() })
            }
            kind => {
                let mut terms = self.all(site, node.children(), depth)?;
                if matches!(kind, Kind::Binary | Kind::Unary) {
                    terms.extend(self.value(node.operator().to_owned()));
                } else if kind == Kind::ArrayInit {
                    self.value(terms.join(" "));
                }
                Some(terms)
            }
        }
    }

    fn all(&mut self, site: Site<'a>, nodes: impl Iterator<Item = Node<'a>>, depth: usize) -> Option<Vec<String>> {
        let terms: Option<Vec<Vec<String>>> = nodes.map(|node| self.terms(site.at(node), depth)).collect();
        Some(terms?.concat())
    }

    fn value(&mut self, text: String) -> Vec<String> {
        self.doings.facts.insert(text.clone());
        vec![text]
    }

    fn variable(&mut self, site: Site<'a>, depth: usize) -> Option<Vec<String>> {
        if let Some(declared) = site.facts.local(site.node) {
            if let Some(given) = self.arguments.get(&(site.path, declared)) {
                return Some(given.clone());
            }
            return match initial_value(site) {
                Some(value) => self.terms(site.at(value), depth),
                None => Some(Vec::from_iter((!self.is_across_tests).then(|| format!("${declared}")))),
            };
        }
        let object = site.node.child(Role::Object);
        let name = site.node.child(Role::Field).unwrap_or(site.node).text();
        let mut terms = self.all(site, object.into_iter(), depth)?;
        match site.facts.field(site.node) {
            Some(field) => match self.only_value(site, name).filter(|_| field.class.origin == Origin::Test) {
                Some(value) => terms.extend(self.terms(site.at(value), depth)?),
                None => terms.extend(self.value(format!("{}.{name}", field.class.name.as_str()))),
            },
            None if site.facts.class(site.node).is_some() => terms.clear(),
            None if object.is_some() || !self.is_across_tests => terms.extend(self.value(name.to_owned())),
            None => {}
        }
        Some(terms)
    }

    /// The one value that the file gives a field, unless a fixture goes on to use the field.
    fn only_value(&self, site: Site<'a>, field: &str) -> Option<Node<'a>> {
        let value = |node: Node<'a>| match node.kind() {
            Kind::Declarator if node.name() == field && node.parent()?.is(Kind::FieldDecl) => node.child(Role::Value),
            Kind::Assign if node.child(Role::Left)?.text().trim_start_matches("this.") == field => {
                node.child(Role::Right)
            }
            _ => None,
        };
        let mut in_fixtures = self.trace.fixtures.iter().flat_map(|fixture| fixture.node.subtree());
        if !self.is_across_tests || in_fixtures.any(|it| it.role() == Role::Object && it.text() == field) {
            return None;
        }
        let mut values = site.node.tree().root().subtree().filter_map(value);
        values.next().filter(|only| values.next().is_none() && only.subtree().all(|it| it.text() != field))
    }

    fn call(&mut self, site: Site<'a>, depth: usize) -> Option<Vec<String>> {
        let (node, callee) = (site.node, site.facts.method(site.node));
        if let Some(helper) = self.helper(site) {
            let given: Option<Vec<_>> = node.arguments().map(|it| self.terms(site.at(it), depth)).collect();
            let outer = self.arguments.clone();
            self.arguments.extend(helper.node.parameter_names().map(|name| (helper.path, name.id)).zip(given?));
            let terms = self.terms(helper.at(helper.node.child(Role::Body)?), depth);
            self.arguments = outer;
            return terms;
        }
        let origin = callee.map(|it| it.class.origin);
        let is_of_library = node.is(Kind::Call) && origin.is_none_or(|it| it == Origin::Dependency);
        let mut terms = self.all(site, node.child(Role::Object).into_iter(), depth)?;
        let read = assertion::read(node, assertion::framework_of(node.tree())).filter(|_| is_of_library);
        let is_check = read.is_some() || (is_of_library && has_word(PLAIN_CHECKS, node.name()));
        let message = read.filter(|it| it.check != Check::Unknown).and_then(|it| it.message);
        let is_heading = |it: &Node| it.is(Kind::Str) && has_word("assertAll as describedAs", node.name()) && is_check;
        let arguments = node.arguments().filter(|it| Some(*it) != message && !is_heading(it));
        let arguments = self.all(site, arguments.chain(node.child_of(Kind::ClassBody)), depth)?;
        if is_check {
            let name = node.name().trim_start_matches("assert").trim_start_matches("is").to_lowercase();
            terms.extend(arguments);
            if !has_word(PLAIN_CHECKS, node.name()) {
                terms.extend(self.value(name));
            }
            return Some(terms);
        }
        let name = match callee.map(|it| it.member()) {
            Some(it) if it.owner.package() == "java/util" && has_word(LIST_FACTORIES, &it.name) => "of".to_owned(),
            Some(it) => format!("{}.{}{}", it.owner.as_str(), it.name, it.descriptor),
            None => node.child(Role::Type).map_or(node.name(), Node::text).to_owned(),
        };
        let fact = format!("{name}({})", arguments.join(" "));
        let is_void = callee.is_some_and(|it| it.info().returns == Type::Void) && node.is(Kind::Call);
        let is_repeated = node.parent().is_some_and(|it| it.is(Kind::ExprStmt)) && self.doings.facts.contains(&fact);
        if is_void || is_repeated {
            self.doings.acts.push(fact.clone());
        }
        self.doings.facts.insert(fact);
        terms.extend(arguments);
        terms.push(name);
        Some(terms)
    }

    /// The helper that a call runs, if no overload makes that uncertain.
    fn helper(&self, call: Site<'a>) -> Option<Site<'a>> {
        let callee = call.facts.method(call.node).filter(|it| it.class.origin == Origin::Test)?;
        let has_receiver = call.node.child(Role::Object).is_some() && !callee.info().flags.is_static();
        let mut named = self.trace.helpers.iter().copied().filter(|it| {
            it.node.name() == call.node.name() && it.node.parameter_names().count() == call.node.arguments().count()
        });
        let helper = named.next().filter(|_| named.next().is_none() && call.node.is(Kind::Call) && !has_receiver)?;
        helper.node.child(Role::Body).map(|_| helper)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_number_is_the_same_however_it_is_spelt() {
        let plain = ["40", "40L", "40.0", "4_0.00f", "0.50", "0x1F", "1.0e10"].map(super::plain_number);
        assert_eq!(plain, ["40", "40", "40", "40", "0.5", "0x1F", "1.0e10"]);
    }
}
