//! Walks a method's source once, to find its guards and what it leaves in the fields.

use std::rc::Rc;

use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{Member, Type};

use super::conditions::{Condition, Reader, always, and, constant, or, sometimes};
use super::fields::{Atom, Effects, Guard, Relation, Subject, Value, either, record};
use super::summaries::{Summaries, Summary};
use super::this::{content_after, value_of};
use crate::library::FileNode;

const MAX_GUARDS: usize = 32;

/// Finds the guards and effects of a method. `method` may also be a class, which stands for its implicit constructor.
pub(super) fn summarise<'k>(summaries: &mut Summaries<'k>, method: FileNode<'k>) -> Summary {
    let point = Point { reach: always(), cause: always(), effects: Effects::new(), is_live: true };
    let parameters = method.node.parameter_names().collect();
    let summary = Summary::default();
    let mut walk = Walk { summaries, method, parameters, point, returned: None, jumps: 0, returns: 0, summary };
    let body = method.node.child_of(Kind::Block);
    if !method.node.is(Kind::Method) && body.and_then(|body| body.child_of(Kind::ConstructorCall)).is_none() {
        walk.initialise(None);
    }
    body.into_iter().for_each(|body| walk.visit(body));
    walk.leave();
    Summary { always_throws: walk.returned.is_none(), effects: walk.returned.unwrap_or_default(), ..walk.summary }
}

/// The effects that are certain after either of two paths. `earlier` is `None` if there is only one path so far.
fn merged(earlier: Option<&Effects>, effects: &Effects) -> Effects {
    earlier.map_or_else(|| effects.clone(), |earlier| either(earlier, effects))
}

#[derive(Clone)]
struct Point {
    /// The condition under which control gets here, or an exception is thrown on the way.
    reach: Condition,
    /// The innermost condition around this point, which a `throw` here would be blamed on.
    cause: Condition,
    effects: Effects,
    is_live: bool,
}

struct Walk<'w, 'k> {
    summaries: &'w mut Summaries<'k>,
    method: FileNode<'k>,
    parameters: Vec<Node<'k>>,
    point: Point,
    /// The effects at each `return` so far, merged.
    returned: Option<Effects>,
    /// How many `return`, `break`, `continue` and `yield` statements have been walked.
    jumps: usize,
    /// How many of the jumps were returns.
    returns: usize,
    summary: Summary,
}

impl<'k> Walk<'_, 'k> {
    fn visit(&mut self, node: Node<'k>) {
        if !self.point.is_live {
            return;
        }
        self.summary.size +=
            usize::from(matches!(node.kind(), Kind::ExprStmt | Kind::If | Kind::LocalDecl | Kind::Return));
        match node.kind() {
            Kind::ClassDecl | Kind::ClassBody | Kind::Assert => {}
            Kind::If | Kind::Ternary => self.choice(node),
            Kind::Switch => self.switch(node),
            Kind::While | Kind::For | Kind::ForEach | Kind::Do | Kind::Labeled | Kind::Catch | Kind::Lambda => {
                self.optional(node)
            }
            Kind::Try => self.try_statement(node),
            _ => {
                node.children().for_each(|child| self.visit(child));
                self.complete(node);
            }
        }
    }

    /// Applies what a node itself does, once its operands have been walked.
    fn complete(&mut self, node: Node<'k>) {
        let spot = self.method.at(node);
        match node.kind() {
            _ if !self.point.is_live => {}
            Kind::Throw => self.throw(),
            Kind::Return => {
                self.leave();
                self.jumps += 1;
                self.returns += 1;
            }
            // Walk on past the jump, as if the rest might run too, so that the effects before it are kept.
            Kind::Break | Kind::Continue | Kind::Yield => self.jumps += 1,
            Kind::Assign | Kind::Update => {
                let Some(target) = node.first() else { return };
                let is_assigned = |name: &&mut Node| spot.unit.facts.local(target) == Some(name.id);
                self.parameters.iter_mut().filter(is_assigned).for_each(|name| *name = node);
                if let Some(name) = self.summaries.this.field(spot.at(target)) {
                    let assigned = node.child(Role::Right).filter(|_| node.operator() == "=");
                    self.point.effects.insert(name, assigned.and_then(|value| value_of(spot.at(value))));
                }
            }
            Kind::ConstructorCall if node.child(Role::Constructor).is_some_and(|word| word.is(Kind::Super)) => {
                self.initialise(self.summaries.this.callee(spot));
            }
            Kind::Call | Kind::ConstructorCall => self.call(spot),
            _ => {}
        }
    }

    fn choice(&mut self, node: Node<'k>) {
        let Some(test) = node.child(Role::Condition) else { return };
        let holds = [true, false].map(|wanted| self.reader().when(self.method.at(test), wanted));
        self.visit(test);
        let arms = [Role::Consequence, Role::Alternative].map(|role| Vec::from_iter(node.child(role)));
        self.branch(holds.into_iter().zip(arms).collect());
    }

    fn switch(&mut self, node: Node<'k>) {
        let (Some(selector), Some(block)) = (node.child(Role::Condition), node.child(Role::Body)) else { return };
        self.visit(selector);
        let matches = |label: Node<'k>, is_negated| {
            let value = constant(self.method.at(label)).unwrap_or_else(|| Value::Constant(label.text().into()));
            let selector = self.method.at(selector);
            self.reader().compare(selector, Relation::Equals, value, is_negated).unwrap_or_else(sometimes)
        };
        let labels = |arm: Node<'k>| arm.children_of(Kind::SwitchLabel).flat_map(Node::children);
        let no_label =
            block.children().flat_map(labels).fold(always(), |none, label| and(&none, &matches(label, true)));
        let mut otherwise = Some(no_label);
        let (mut arms, mut entered) = (Vec::new(), Vec::new());
        for arm in block.children() {
            entered = labels(arm).fold(entered, |any, label| or(any, matches(label, false)));
            if arm.children_of(Kind::SwitchLabel).any(|label| label.first().is_none()) {
                entered = or(entered, otherwise.take().unwrap_or_default());
            }
            let statements: Vec<_> = arm.children().filter(|part| !part.is(Kind::SwitchLabel)).collect();
            if !statements.is_empty() {
                arms.push((std::mem::take(&mut entered), statements));
            }
        }
        arms.push((or(entered, otherwise.unwrap_or_default()), Vec::new()));
        self.branch(arms);
    }

    /// Walks alternatives, one of which is taken.
    fn branch(&mut self, arms: Vec<(Condition, Vec<Node<'k>>)>) {
        let before = self.point.clone();
        let (mut continuing, mut effects, mut has_jumped) = (Vec::new(), None::<Effects>, false);
        for (condition, statements) in arms.into_iter().filter(|(condition, _)| !condition.is_empty()) {
            let (jumps, returns) = (self.jumps, self.returns);
            self.point = Point { reach: and(&before.reach, &condition), cause: condition.clone(), ..before.clone() };
            statements.into_iter().for_each(|statement| self.visit(statement));
            has_jumped |= self.jumps != jumps;
            if self.point.is_live {
                let may_leave = self.returns != returns;
                continuing = or(continuing, if may_leave { and(&condition, &sometimes()) } else { condition });
                effects = Some(merged(effects.as_ref(), &self.point.effects));
            }
        }
        self.point = Point { is_live: effects.is_some(), effects: effects.unwrap_or_default(), ..before };
        if has_jumped {
            self.point.reach = and(&self.point.reach, &continuing);
            // Blame a later `throw` on not having jumped. In `if (open) return; throw …`, its cause is `!open`.
            self.point.cause = continuing;
        }
    }

    /// Walks code that may run any number of times, such as a loop or a lambda.
    fn optional(&mut self, node: Node<'k>) {
        let (before, returns) = (self.point.clone(), self.returns);
        let returned = node.is(Kind::Lambda).then(|| self.returned.clone());
        self.point.reach = and(&before.reach, &sometimes());
        self.point.cause = sometimes();
        node.children().for_each(|child| self.visit(child));
        let effects = either(&before.effects, &self.point.effects);
        self.point = Point { effects, ..before };
        if let Some(returned) = returned {
            (self.returned, self.returns) = (returned, returns);
        } else if self.returns != returns {
            (self.point.reach, self.point.cause) = (and(&self.point.reach, &sometimes()), sometimes());
        }
    }

    fn try_statement(&mut self, node: Node<'k>) {
        let (before, guards) = (self.point.clone(), self.summary.guards.len());
        let body = node.children().filter(|part| !matches!(part.kind(), Kind::Catch | Kind::Finally));
        body.for_each(|part| self.visit(part));
        let swallows = |clause: Node| !clause.subtree().any(|inner| inner.is(Kind::Throw));
        if node.children_of(Kind::Catch).any(swallows) {
            self.summary.guards.truncate(guards);
            if !self.point.is_live {
                self.point = before.clone();
            }
        }
        node.children_of(Kind::Catch).for_each(|clause| self.visit(clause));
        let Some(finally) = node.child_of(Kind::Finally) else { return };
        if self.point.is_live {
            self.visit(finally);
        } else if let Some(effects) = self.returned.take() {
            self.point = Point { effects, ..before };
            self.visit(finally);
            self.leave();
        }
    }

    fn call(&mut self, call: FileNode<'k>) {
        let (node, this) = (call.node, &self.summaries.this);
        let first = node.arguments().next().map(|argument| call.at(argument));
        let receiver = node.child(Role::Object).map(|object| call.at(object));
        if let Some((receiver, name)) = receiver.and_then(|receiver| Some((receiver, this.field(receiver)?))) {
            if let Some(value) = content_after(receiver, node.name(), first) {
                record(&mut self.point.effects, name, value);
            }
            return;
        }
        let is_static = call.unit.facts.method(node).is_none_or(|method| method.info().flags.is_static());
        let failing = match (node.name(), first.filter(|_| is_static)) {
            ("checkState" | "validState" | "state" | "verify" | "isTrue" | "checkArgument", Some(test)) => {
                Some(self.reader().when(test, false))
            }
            ("isFalse", Some(test)) => Some(self.reader().when(test, true)),
            ("requireNonNull" | "checkNotNull" | "verifyNotNull" | "notNull", Some(value)) => {
                self.reader().compare(value, Relation::Equals, Value::Null, false)
            }
            _ => None,
        };
        if let Some(cause) = failing {
            return self.guard(&cause, &self.point.reach.clone());
        }
        // A static method sees fields only as arguments, so follow it only if it is `void` and may check them.
        let is_checker = || call.unit.facts.ty(node) == Some(&Type::Void);
        if let Some(callee) = this.callee(call).filter(|_| !is_static || is_checker()) {
            let summary = self.summaries.of(&callee);
            self.inline(call, &summary, is_static);
        }
    }

    fn inline(&mut self, call: FileNode<'k>, callee: &Summary, is_static: bool) {
        for guard in &callee.guards {
            let restate =
                |atoms: &[Atom]| atoms.iter().fold(always(), |all, atom| and(&all, &self.restate(call, atom)));
            let context =
                if guard.is_certain { restate(&guard.context) } else { and(&restate(&guard.context), &sometimes()) };
            self.guard(&restate(&guard.cause), &and(&self.point.reach, &context));
        }
        self.summary.size = self.summary.size.saturating_add(callee.size).min(1 << 20);
        if callee.always_throws {
            self.throw();
        } else if !is_static {
            for (name, value) in &callee.effects {
                record(&mut self.point.effects, name.clone(), value.clone());
            }
        }
    }

    /// Translates a comparison in a callee into a condition of this method, with the arguments put in.
    fn restate(&self, call: FileNode<'k>, atom: &Atom) -> Condition {
        let Subject::Parameter(position) = atom.subject else { return self.reader().assume(atom.clone()) };
        let Some(argument) = call.node.arguments().nth(position).map(|argument| call.at(argument)) else {
            return sometimes();
        };
        if call.unit.facts.ty(argument.node) == Some(&Type::BOOLEAN) {
            return self.reader().when(argument, (atom.value == Value::Number(1)) != atom.is_negated);
        }
        self.reader().compare(argument, atom.relation, atom.value.clone(), atom.is_negated).unwrap_or_else(sometimes)
    }

    /// Runs the superclass's constructor, then the class's field initialisers and initialiser blocks.
    fn initialise(&mut self, super_constructor: Option<Member>) {
        let facts = &self.method.unit.facts;
        let mut enclosing = std::iter::once(self.method.node).chain(self.method.node.ancestors());
        let Some((class, name)) = enclosing.find_map(|node| Some((node, facts.class(node)?))) else { return };
        let superclass = self.summaries.this.library.index.class(name).and_then(|info| info.superclass.clone());
        let with_arguments = super_constructor.filter(|member| &*member.descriptor != "()V");
        let inherited = match (with_arguments, superclass.as_ref().and_then(|ty| ty.class_name())) {
            (Some(constructor), _) => self.summaries.of(&constructor),
            (None, Some(superclass)) => self.summaries.of_implicit_constructor(superclass),
            (None, None) => Rc::default(),
        };
        self.point.effects.extend(inherited.effects.clone());
        for member in class.members().filter(|member| !member.has_modifier("static")) {
            if member.is(Kind::Block) {
                self.visit(member);
            }
            for declarator in member.children_of(Kind::Declarator) {
                if let Some(value) = declarator.child(Role::Value) {
                    self.point.effects.insert(declarator.name().into(), value_of(self.method.at(value)));
                }
            }
        }
    }

    fn throw(&mut self) {
        self.guard(&self.point.cause.clone(), &self.point.reach.clone());
        self.point.is_live = false;
    }

    fn guard(&mut self, cause: &Condition, reach: &Condition) {
        for cause in cause.iter().filter(|case| case.is_exact && !case.atoms.is_empty()) {
            for way in reach {
                let context = way.atoms.iter().filter(|atom| !cause.atoms.contains(atom)).cloned().collect();
                let guard = Guard { cause: cause.atoms.clone(), context, is_certain: way.is_exact };
                if self.summary.guards.len() < MAX_GUARDS && !self.summary.guards.contains(&guard) {
                    self.summary.guards.push(guard);
                }
            }
        }
    }

    fn leave(&mut self) {
        if std::mem::take(&mut self.point.is_live) {
            self.returned = Some(merged(self.returned.as_ref(), &self.point.effects));
        }
    }

    fn reader(&self) -> Reader<'_, 'k> {
        let (this, effects) = (&self.summaries.this, &self.point.effects);
        Reader { this, effects, parameters: &self.parameters, depth: 0 }
    }
}
