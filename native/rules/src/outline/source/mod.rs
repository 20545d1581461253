//! Reads a test method into an outline, together with the set-up of its class and the helpers that it calls.
//! Every branch is read as if it ran, and every loop as if it ran once.

mod assertions;
mod subject;

use std::collections::BTreeMap;

use mockless_java::assertion::framework_of;
use mockless_java::frameworks::{self, Phase};
use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{Framework, Member};
use mockless_repair::ResolvedFile;

use super::{Action, Outline, Step, Value};
use crate::Place;

/// Helpers are no longer followed past this many steps or this depth, since they may call each other without end.
const MOST_STEPS: usize = 2_000;
const DEEPEST_HELPER: usize = 4;

struct Reader<'a> {
    file: &'a ResolvedFile<'a>,
    framework: Framework,
    outline: Outline<'a>,
    /// The methods of the test class and of the classes around it.
    helpers: Vec<Node<'a>>,
    fields: BTreeMap<&'a str, Value>,
    /// The variables of the method that is being read.
    locals: BTreeMap<&'a str, Value>,
    returned: Value,
    helper_depth: usize,
    helper_calls: usize,
    nesting: usize,
}

impl<'a> Outline<'a> {
    pub fn of_method(file: &'a ResolvedFile<'a>, method: Node<'a>) -> Outline<'a> {
        let mut classes: Vec<Node> = method.ancestors().filter(|outer| outer.is(Kind::ClassDecl)).collect();
        classes.reverse();
        let members: Vec<Node> = classes.into_iter().flat_map(Node::members).collect();
        let place = Place::Line(method.child(Role::Name).unwrap_or(method).line());
        let (name, steps, assertions) = (Some(method.name()), Vec::new(), Vec::new());
        let mut reader = Reader {
            file,
            framework: framework_of(method.tree()),
            outline: Outline { index: file.index, name, place, steps, subject: None, assertions },
            helpers: members.iter().copied().filter(|member| member.is(Kind::Method)).collect(),
            fields: BTreeMap::new(),
            locals: BTreeMap::new(),
            returned: Value::Unknown,
            helper_depth: 0,
            helper_calls: 0,
            nesting: 0,
        };
        for field in members.iter().flat_map(|member| member.children_of(Kind::Declarator)) {
            let value = reader.value_of(field.child(Role::Value));
            reader.fields.insert(field.name(), value);
        }
        for set_up in members.iter().filter(|member| matches!(frameworks::fixture(**member), Some((Phase::SetUp, _)))) {
            reader.run(*set_up, Vec::new());
        }
        reader.outline.assertions.clear();
        let first = reader.outline.steps.len();
        reader.run(method, Vec::new());
        reader.annotated_exception(method);
        let mut outline = reader.outline;
        outline.subject = subject::find(&outline, first);
        outline
    }
}

impl<'a> Reader<'a> {
    /// Reads the body of a method of the test class, and gives what it returns.
    fn run(&mut self, method: Node<'a>, args: Vec<Value>) -> Value {
        let args = args.into_iter().chain(std::iter::repeat(Value::Unknown));
        let params = method.parameter_names().map(Node::text).zip(args).collect();
        let (locals, nesting) = (std::mem::replace(&mut self.locals, params), std::mem::take(&mut self.nesting));
        self.helper_depth += 1;
        self.value_of(method.child(Role::Body));
        self.helper_depth -= 1;
        (self.locals, self.nesting) = (locals, nesting);
        std::mem::replace(&mut self.returned, Value::Unknown)
    }

    fn value_of(&mut self, node: Option<Node<'a>>) -> Value {
        node.map_or(Value::Unknown, |node| self.value(node))
    }

    /// Adds the steps and assertions of a statement or an expression, and gives its value.
    fn value(&mut self, node: Node<'a>) -> Value {
        if let Some(literal) = node.literal() {
            return Value::Literal(literal);
        }
        if self.assertion(node) {
            return Value::Unknown;
        }
        let facts = &self.file.unit.facts;
        match node.kind() {
            Kind::Call | Kind::New => self.call(node),
            Kind::Name | Kind::FieldAccess => self.variable(node),
            Kind::Parens => self.value_of(node.first()),
            Kind::Cast => self.value_of(node.child(Role::Value)),
            Kind::ClassLiteral => {
                let ty = node.first().and_then(|ty| facts.ty(ty));
                ty.map_or(Value::Unknown, |ty| Value::Literal(mockless_model::Literal::Class(ty.erased())))
            }
            Kind::Declarator | Kind::Resource if node.child(Role::Value).is_some() => {
                let value = self.value_of(node.child(Role::Value));
                self.locals.insert(node.name(), value);
                Value::Unknown
            }
            Kind::Assign => self.assignment(node),
            Kind::Return => {
                self.returned = self.value_of(node.first());
                Value::Unknown
            }
            Kind::ExprStmt => {
                let value = self.value_of(node.first());
                let is_own_call = node.first().is_some_and(|call| call.is(Kind::Call) && self.helper(call).is_none());
                if let (Value::Of(position), true) = (&value, is_own_call) {
                    self.outline.steps[*position].is_discarded = true;
                }
                value
            }
            Kind::Lambda => {
                let (nesting, returned) = (std::mem::take(&mut self.nesting), self.returned.clone());
                self.value_of(node.child(Role::Body));
                (self.nesting, self.returned) = (nesting, returned);
                self.push(node, Action::Other, None, Vec::new())
            }
            Kind::NewArray if node.child(Role::Value).is_some() => self.value_of(node.child(Role::Value)),
            Kind::ClassBody | Kind::ClassDecl | Kind::Modifiers | Kind::Token => Value::Unknown,
            kind if kind.is_type() => Value::Unknown,
            kind => {
                let parts = node.children().filter(|part| part.role() != Role::Operator && !part.is(Kind::Token));
                let parts: Vec<Value> = parts.map(|part| self.value(part)).collect();
                if kind.is_statement() {
                    return Value::Unknown;
                }
                self.push(node, if kind == Kind::ArrayInit { Action::Collect } else { Action::Other }, None, parts)
            }
        }
    }

    fn call(&mut self, node: Node<'a>) -> Value {
        let object = node.child(Role::Object).filter(|object| self.file.unit.facts.class(*object).is_none());
        let receiver = object.map(|object| self.value(object));
        self.nesting += 1;
        let args: Vec<Value> = node.arguments().map(|argument| self.value(argument)).collect();
        self.nesting -= 1;
        if let Some(helper) = self.helper(node) {
            self.helper_calls += 1;
            if self.helper_depth <= DEEPEST_HELPER && self.outline.steps.len() + self.helper_calls < MOST_STEPS {
                return self.run(helper, args);
            }
        }
        let action = match self.callee(node) {
            Some(method) if is_collecting(&method) => Action::Collect,
            Some(method) => Action::Call(method),
            None => Action::Other,
        };
        let value = self.push(node, action, receiver, args);
        if let Some(step) = self.outline.steps.last_mut() {
            step.nesting = self.nesting + 1;
        }
        value
    }

    fn callee(&self, call: Node) -> Option<Member> {
        self.file.unit.facts.method(call).map(|method| method.member())
    }

    /// The method of the test class that a call means.
    fn helper(&self, call: Node) -> Option<Node<'a>> {
        if !call.is(Kind::Call) || call.child(Role::Object).is_some_and(|object| !object.is(Kind::This)) {
            return None;
        }
        let named = || self.helpers.iter().copied().filter(|helper| helper.name() == call.name());
        named().find(|helper| helper.parameter_names().count() == call.arguments().count()).or(named().next())
    }

    fn variable(&mut self, node: Node<'a>) -> Value {
        if let Some(name) = variable_name(node) {
            let local = self.locals.get(name).filter(|_| node.is(Kind::Name));
            if let Some(value) = local.or(self.fields.get(name)) {
                return value.clone();
            }
        }
        let facts = &self.file.unit.facts;
        let object = node.child(Role::Object).filter(|object| facts.class(*object).is_none());
        match (facts.field(node), object) {
            (None, None) => Value::Unknown,
            (field, _) => {
                let receiver = object.map(|object| self.value(object));
                self.push(node, field.map_or(Action::Other, |it| Action::Read(it.member())), receiver, Vec::new())
            }
        }
    }

    fn assignment(&mut self, node: Node<'a>) -> Value {
        let right = self.value_of(node.child(Role::Right));
        let value = if node.operator() == "=" { right } else { Value::Unknown };
        let Some(left) = node.child(Role::Left) else { return value };
        if let Some(name) = variable_name(left) {
            let is_field = self.fields.contains_key(name) && !(left.is(Kind::Name) && self.locals.contains_key(name));
            let variables = if is_field { &mut self.fields } else { &mut self.locals };
            variables.insert(name, value.clone());
        } else if let Some(field) = self.file.unit.facts.field(left) {
            let receiver = self.value_of(left.child(Role::Object));
            self.push(node, Action::Write(field.member()), Some(receiver), vec![value.clone()]);
        }
        value
    }

    fn push(&mut self, node: Node, action: Action, receiver: Option<Value>, args: Vec<Value>) -> Value {
        let ty = self.file.unit.facts.ty(node).cloned();
        self.outline.steps.push(Step::new(Place::Line(node.line()), action, receiver, args, ty));
        Value::Of(self.outline.steps.len() - 1)
    }
}

/// The name of the variable in `total` or `this.total`.
fn variable_name(node: Node<'_>) -> Option<&str> {
    match node.kind() {
        Kind::Name => Some(node.text()),
        Kind::FieldAccess if node.child(Role::Object)?.is(Kind::This) => Some(node.child(Role::Field)?.text()),
        _ => None,
    }
}

fn is_collecting(method: &Member) -> bool {
    let name = (method.owner.local(), &*method.name);
    method.owner.package() == "java/util" && matches!(name, ("Arrays", "asList") | ("List" | "Set", "of"))
}
