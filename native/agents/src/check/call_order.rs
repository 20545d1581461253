//! Follows the calls on each object that a test makes, to check and refine its class's rules of call order (typestate).

use std::collections::BTreeSet;
use std::sync::Arc;

use mockless_analysis::test_code::{expected_exception, is_assertion};
use mockless_analysis::{Knowledge, Repair};
use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{ClassName, Member, Origin};
use mockless_repair::ResolvedFile;

use super::{Checker, Finding, Level, Protocols};
use crate::context::Names;

/// How many nested factory or helper calls are followed in search of the `new` that makes an object.
const MAX_DEPTH: usize = 3;
/// How many repairs, or usual calls, a finding names.
const MOST_CHOICES: usize = 3;

/// The first call on an object that its class's rules of call order forbid.
pub(crate) struct Breach<'t> {
    pub class: ClassName,
    pub variable: &'t str,
    pub call: Node<'t>,
    /// The last call that changed the object's state, or `None` if the object is new.
    last: Option<&'t str>,
    /// The shortest ways to make `call` legal, the likeliest first. It is empty if no call helps.
    pub repairs: Vec<Repair>,
    /// The calls that have been seen after `last`, the likeliest first.
    usual: Vec<(Arc<str>, f64)>,
}

/// The calls on one object since it was made.
struct History<'t> {
    class: ClassName,
    variable: &'t str,
    calls: Vec<Node<'t>>,
    /// The use of the variable at which tracking stopped, because other code may have changed the object from there on.
    lost_at: Option<Node<'t>>,
}

pub(crate) fn breaches<'t>(checker: &Checker, file: &'t ResolvedFile) -> Vec<Breach<'t>> {
    let Some(protocols) = checker.protocols else { return Vec::new() };
    let mut breaches: Vec<Breach> = Vec::new();
    for history in histories(file) {
        let (protocol, names) = (protocols.of(checker.knowledge, checker.target, &history.class), history.names());
        let Some(violation) = protocol.check(&names) else { continue };
        let (call, repairs) = (history.calls[violation.position], violation.repairs);
        if breaches.iter().all(|earlier| earlier.call != call) {
            let last = names[..violation.position].iter().copied().rfind(|name| !protocol.is_read_only(name));
            let mut usual = protocol.seen_after(last);
            usual.sort_by(|first, second| second.1.total_cmp(&first.1));
            breaches.push(Breach { class: history.class, variable: history.variable, call, last, repairs, usual });
        }
    }
    breaches
}

pub(super) fn learn_pass(knowledge: &Knowledge, protocols: &Protocols, file: &ResolvedFile) {
    let reached = |history: &History| history.calls.iter().all(|call| is_reached(file, *call));
    for history in histories(file).into_iter().filter(|history| !history.calls.is_empty() && reached(history)) {
        protocols.learn_from_test(knowledge, &history.class, &history.names(), true);
    }
}

pub(super) fn learn_failure(knowledge: &Knowledge, protocols: &Protocols, file: &ResolvedFile, lines: &[u32]) {
    let is_there = |call: &Node| call.child(Role::Name).is_some_and(|name| lines.first() == Some(&name.line()));
    let mut suspects = file.code().filter(|node| node.is(Kind::Call) && is_there(node)).filter(|call| {
        file.unit.facts.method(*call).is_none_or(|method| method.class.origin != Origin::Jdk)
            && !is_assertion(&file.unit, *call)
    });
    // Learn only if the line that threw has a single suspect call, since of two either may have thrown.
    let (Some(culprit), None) = (suspects.next(), suspects.next()) else { return };
    for history in histories(file) {
        if let Some(position) = history.calls.iter().position(|call| *call == culprit) {
            protocols.learn_from_test(knowledge, &history.class, &history.names()[..=position], false);
        }
    }
}

pub(super) fn classes(file: &ResolvedFile) -> BTreeSet<ClassName> {
    histories(file).into_iter().map(|history| history.class).collect()
}

impl Breach<'_> {
    pub(super) fn finding(&self, file: &ResolvedFile) -> Finding {
        let (names, name) = (Names(file.index), self.call.name());
        let when = self.last.map_or_else(|| "on a new object".to_owned(), |last| format!("after {last}"));
        let signature = |method: &Arc<str>| {
            let overloads = file.methods_named(&self.class, method);
            let simplest =
                overloads.iter().filter(|method| file.sees(method)).min_by_key(|method| method.info.params.len());
            simplest.map_or_else(|| method.to_string(), |found| names.signature(&found.declarer, &found.info))
        };
        let chain = |repair: &Repair| repair.calls.iter().map(signature).collect::<Vec<_>>().join(", then ");
        let weighed = |text: String, probability: f64| format!("{text} (probability {probability:.2})");
        let variable = self.variable;
        let remedy = match &self.repairs[..] {
            [] => {
                let usual = self.usual.iter().take(MOST_CHOICES).map(|(next, share)| weighed(signature(next), *share));
                let usual = usual.collect::<Vec<_>>().join("; ");
                let usual = if usual.is_empty() { usual } else { format!(" What usually comes there: {usual}.") };
                format!("No call makes it legal there: make it earlier, or on another object.{usual}")
            }
            [only] => format!("First call {} on {variable}.", chain(only)),
            several => {
                let ways = several.iter().take(MOST_CHOICES).map(|repair| weighed(chain(repair), repair.probability));
                format!("First call on {variable}, the likeliest first: {}.", ways.collect::<Vec<_>>().join("; or "))
            }
        };
        let problem = format!("{}.{name} throws when it is called {when}.", names.class(&self.class));
        Finding::new(Level::Protocol, self.call.line(), problem, remedy)
    }
}

impl<'t> History<'t> {
    fn names(&self) -> Vec<&'t str> {
        self.calls.iter().map(|call| call.name()).collect()
    }
}

fn histories<'t>(file: &'t ResolvedFile) -> Vec<History<'t>> {
    let is_local =
        |node: &Node| node.is(Kind::Resource) || node.parent().is_some_and(|parent| parent.is(Kind::LocalDecl));
    file.code().filter(is_local).filter_map(|declarator| history(file, declarator, MAX_DEPTH)).collect()
}

fn history<'t>(file: &'t ResolvedFile, declarator: Node<'t>, depth: usize) -> Option<History<'t>> {
    let name = declarator.child(Role::Name)?;
    let (class, calls) = new_object(file, declarator.child(Role::Value)?, depth)?;
    file.index.class(&class).filter(|info| info.origin != Origin::Jdk)?;
    let scope = declarator.parent()?.parent()?;
    let mut history = History { class, variable: name.text(), calls, lost_at: None };
    let mut mentions: Vec<Node> =
        scope.subtree().filter(|node| node.id > name.id && file.unit.facts.local(*node) == Some(name.id)).collect();
    // Arguments are evaluated before the call that takes them.
    mentions.sort_by_key(|mention| mention.parent().map(|call| call.bytes().end));
    for mention in mentions {
        if follow(file, &mut history, mention, scope).is_none() {
            history.lost_at = Some(mention);
            break;
        }
    }
    Some(history)
}

/// Adds the calls that are chained on one use of the variable to `history`. Returns `None` if tracking has to stop.
fn follow<'t>(file: &ResolvedFile, history: &mut History<'t>, mention: Node<'t>, scope: Node) -> Option<()> {
    let mut object = mention;
    while let Some(call) = object.parent().filter(|call| call.is(Kind::Call) && object.role() == Role::Object) {
        if !is_certain(file, call, scope) {
            return None;
        }
        history.calls.push(call);
        let returned = file.unit.facts.ty(call).and_then(|ty| ty.class_name());
        if returned.is_none_or(|class| class.is("java/lang/Object") || !file.index.is_subclass(&history.class, class)) {
            return Some(());
        }
        object = call;
    }
    let parent = object.parent()?;
    let is_judged = parent.is(Kind::Arguments) && is_assertion(&file.unit, parent.parent()?);
    (parent.is(Kind::ExprStmt) || is_judged).then_some(())
}

/// Whether a call runs exactly once when its scope does, and must return for the test to pass.
fn is_certain(file: &ResolvedFile, call: Node, scope: Node) -> bool {
    let is_open = |outer: Node| match outer.kind() {
        Kind::If | Kind::Switch | Kind::Ternary | Kind::Lambda | Kind::ClassBody | Kind::Catch => true,
        Kind::Binary => matches!(outer.operator(), "&&" | "||"),
        kind => kind.is_loop(),
    };
    let is_caught = call.ancestors().any(|outer| outer.child_of(Kind::Catch).is_some());
    !call.ancestors().take_while(|outer| *outer != scope).any(is_open)
        && !is_caught
        && expected_exception(&file.unit, call).is_none()
}

/// Whether a passing test proves that a call ran, because it is in the test itself or in a helper that is called.
fn is_reached(file: &ResolvedFile, call: Node) -> bool {
    let Some(method) = call.ancestors().find(|outer| outer.is(Kind::Method)) else { return false };
    let is_called = |node: Node| node.is(Kind::Call) && node.name() == method.name();
    let runs = mockless_analysis::test_code::is_test(method) || file.code().any(is_called);
    runs && is_certain(file, call, method) && !method.annotations().any(|(_, test)| test.text().contains("expected"))
}

/// If an expression makes a new object, returns its class and the calls that a helper has already made on it.
fn new_object<'t>(file: &'t ResolvedFile, value: Node<'t>, depth: usize) -> Option<(ClassName, Vec<Node<'t>>)> {
    let (value, facts, depth) = (value.without_parens(), &file.unit.facts, depth.checked_sub(1)?);
    match value.kind() {
        Kind::Cast => new_object(file, value.child(Role::Value)?, depth + 1),
        Kind::New if value.child_of(Kind::ClassBody).is_none() => {
            Some((facts.ty(value)?.class_name()?.clone(), Vec::new()))
        }
        Kind::Call => match facts.method(value) {
            Some(factory) => {
                Some((class_made_by(file, &factory.member(), factory.info().returns.class_name()?)?, Vec::new()))
            }
            None => {
                let mut helpers = file.code().filter(|node| node.is(Kind::Method) && node.name() == value.name());
                let (Some(helper), None, None) = (helpers.next(), helpers.next(), value.child(Role::Object)) else {
                    return None;
                };
                let result = helper.subtree().find(|node| node.is(Kind::Return))?;
                let result = result.first().filter(|_| result.parent() == helper.child(Role::Body))?;
                let Some(variable) = facts.local(result) else { return new_object(file, result, depth) };
                let made = history(file, value.tree().node(variable).parent()?, depth)?;
                (made.lost_at == Some(result)).then_some((made.class, made.calls))
            }
        },
        _ => None,
    }
}

/// The one class that a factory constructs, if its bytecode does nothing else to an object of that class.
fn class_made_by(file: &ResolvedFile, factory: &Member, returns: &ClassName) -> Option<ClassName> {
    let (mut made, mut used) = (BTreeSet::new(), BTreeSet::new());
    let mut round = vec![factory.clone()];
    for _ in 0..MAX_DEPTH {
        for method in std::mem::take(&mut round) {
            let Some(code) = file.index.code(&method.owner) else { continue };
            let Some(body) = code.method(&method.name, &method.descriptor) else { continue };
            used.extend(body.writes.iter().map(|field| field.owner.clone()));
            for call in &body.calls {
                if &*call.name == "<init>" {
                    made.extend(file.index.is_subclass(&call.owner, returns).then(|| call.owner.clone()));
                } else if call.owner == factory.owner && call.descriptor.contains(returns.as_str()) {
                    round.push(call.clone());
                } else {
                    used.insert(call.owner.clone());
                }
            }
        }
    }
    let class = made.pop_first().filter(|_| made.is_empty() && round.is_empty())?;
    let is_touched = used.iter().any(|owner| !owner.is("java/lang/Object") && file.index.is_subclass(&class, owner));
    // An instance method that returns a new object of its own class, such as `copy`, passes state on to that object.
    let is_static = file.index.resolve_method(factory)?.info.flags.is_static();
    (!is_touched && (is_static || !file.index.is_subclass(&class, &factory.owner))).then_some(class)
}
