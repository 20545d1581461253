//! Follows a method as it would run, helpers included, and records its calls and assertions in that order. Each branch
//! and loop is followed once.

mod calls;
mod checks;
mod helpers;
mod objects;
mod variables;

use std::collections::{BTreeMap, BTreeSet};

use mockless_java::frameworks;
use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::ClassName;
use rustc_hash::FxHashMap;

use crate::assertions::{self, AssertionKind};
use crate::catalog::{Catalog, ClassId, File, Member, declarators};
use crate::inputs::{self, Input};
use crate::mocks::{self, Mock};
use crate::names::Party;
use objects::Value;
pub(crate) use objects::{Heap, ObjectId, ObjectKind};

/// The most nodes that one trace visits. Helpers that each call the next twice would otherwise take exponential time.
const FUEL: usize = 200_000;
/// The deepest nesting of helpers. Together with the limit on a tree's depth, it bounds the recursion.
const MAX_FRAMES: usize = 12;

#[derive(Default)]
pub(crate) struct Trace<'a> {
    pub steps: Vec<Step<'a>>,
    /// The number of assertions of each kind. Unlike `steps`, it includes `assertThat` and `assertAll` themselves.
    pub kinds: BTreeMap<AssertionKind, u32>,
    pub assertions_in_helpers: u32,
    /// The number of checks in each `assertThat` chain.
    pub chains: BTreeMap<ObjectId, u32>,
    /// The helper methods that the traced method calls, each once.
    pub helpers: Vec<Member<'a>>,
    pub mocks: Vec<Mock>,
    pub inputs: BTreeSet<Input>,
    /// Whether some code was not followed, because it is too large or a helper does not parse.
    pub is_cut_short: bool,
}

pub(crate) enum Step<'a> {
    Call(Call<'a>),
    Assertion,
}

pub(crate) struct Call<'a> {
    pub file: &'a File,
    pub node: Node<'a>,
    pub class: Option<ClassName>,
    pub party: Party,
    pub name: &'a str,
    pub arguments: usize,
    pub form: Form,
    pub result: ObjectId,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Constructor,
    Static,
    On(ObjectId),
}

pub(crate) struct Tracer<'c, 'a> {
    catalog: &'c Catalog<'a>,
    /// What `this` can be: the class that is run, and those around it.
    instances: &'c [ClassId],
    pub heap: Heap,
    trace: Trace<'a>,
    frame: Frame<'a>,
    callers: Vec<Frame<'a>>,
    fuel: usize,
}

struct Frame<'a> {
    member: Member<'a>,
    locals: FxHashMap<&'a str, Value>,
    returned: Value,
}

impl<'a> Trace<'a> {
    pub fn calls(&self) -> impl Iterator<Item = &Call<'a>> {
        self.steps.iter().filter_map(|step| if let Step::Call(call) = step { Some(call) } else { None })
    }

    pub fn assertions(&self) -> u32 {
        self.steps.iter().filter(|step| matches!(step, Step::Assertion)).count() as u32
    }
}

impl<'c, 'a> Tracer<'c, 'a> {
    pub fn new(catalog: &'c Catalog<'a>, instances: &'c [ClassId], heap: Heap) -> Self {
        let frame = Frame::new(Member { class: instances[0], node: catalog.classes[instances[0]].node });
        Tracer { catalog, instances, heap, trace: Trace::default(), frame, callers: Vec::new(), fuel: FUEL }
    }

    /// Makes the mocks that fields hold. Any other field gets its value when it is first read.
    pub fn mock_fields(&mut self) -> Trace<'a> {
        let catalog = self.catalog;
        for &class in self.instances.iter().flat_map(|&instance| &catalog.classes[instance].lineage) {
            for node in declarators(catalog.classes[class].node) {
                let is_factory = |part: Node| part.is(Kind::Call) && frameworks::mock_made_by(part.name()).is_some();
                if node.parent().and_then(mocks::declared_by).is_some() || node.subtree().any(is_factory) {
                    self.read_field(Member { class, node });
                }
            }
        }
        self.finish()
    }

    /// Traces a test, set-up or teardown method.
    pub fn run(&mut self, method: Member<'a>) -> Trace<'a> {
        self.frame = Frame::new(method);
        for parameter in method.node.child(Role::Parameters).into_iter().flat_map(Node::children) {
            let value = self.injected(parameter);
            self.frame.locals.insert(parameter.name(), value);
        }
        self.trace.inputs.extend(inputs::declared(method.node));
        self.child(method.node, Role::Body);
        assertions::declared(method.node).for_each(|kind| self.record_assertion(kind));
        self.finish()
    }

    fn finish(&mut self) -> Trace<'a> {
        self.fuel = FUEL;
        std::mem::take(&mut self.trace)
    }

    fn file(&self) -> &'a File {
        self.catalog.file(self.frame.member.class)
    }

    fn written_type(&self, ty: Option<Node>) -> Option<ClassName> {
        self.catalog.written_type(self.frame.member.class, ty?)
    }

    fn child(&mut self, node: Node<'a>, role: Role) -> Value {
        node.child(role).map_or(Value::Unknown, |child| self.visit(child))
    }

    fn visit(&mut self, node: Node<'a>) -> Value {
        if self.fuel == 0 {
            self.trace.is_cut_short = true;
            return Value::Unknown;
        }
        self.fuel -= 1;
        match node.kind() {
            Kind::Call => return self.call(node),
            Kind::New => return self.creation(node),
            Kind::MethodRef => return self.reference(node),
            Kind::Name => return self.name(node),
            Kind::FieldAccess => return self.field_access(node),
            Kind::Assign => return self.assignment(node),
            Kind::Lambda | Kind::Method => return self.callback(node),
            Kind::This => return Value::This,
            Kind::Super => return Value::Super,
            Kind::Parens => return node.first().map_or(Value::Unknown, |inner| self.visit(inner)),
            Kind::Cast => {
                let value = self.child(node, Role::Value);
                return self.heap.typed(value, self.written_type(node.first()));
            }
            Kind::Str => {
                self.trace.inputs.extend(inputs::in_text(node));
                return Value::Text;
            }
            Kind::Binary
            | Kind::Unary
            | Kind::Ternary
            | Kind::InstanceOf
            | Kind::ArrayAccess
            | Kind::ArrayInit
            | Kind::NewArray => {
                return self.operation(node);
            }
            Kind::LocalDecl | Kind::FieldDecl => {
                node.children_of(Kind::Declarator).for_each(|variable| self.declare(variable, node.child(Role::Type)));
            }
            Kind::Resource if node.child(Role::Name).is_some() => self.declare(node, node.child(Role::Type)),
            Kind::CatchParam => self.declare(node, node.child_of(Kind::CatchType).and_then(Node::first)),
            Kind::ForEach => self.for_each(node),
            Kind::For => {
                let (updates, rest): (Vec<_>, Vec<_>) = node.children().partition(|part| part.role() == Role::Update);
                self.visit_all(rest.into_iter().chain(updates));
            }
            Kind::Return => self.frame.returned = node.first().map_or(Value::Unknown, |value| self.visit(value)),
            Kind::Assert => self.assert_statement(node),
            Kind::Throw => self.throw_statement(node),
            Kind::Modifiers | Kind::ClassLiteral => {}
            kind if kind.is_type() => {}
            _ => drop(self.visit_all(node.children())),
        }
        Value::Unknown
    }

    fn visit_all(&mut self, nodes: impl Iterator<Item = Node<'a>>) -> Vec<Value> {
        nodes.map(|node| self.visit(node)).collect()
    }

    fn operation(&mut self, node: Node<'a>) -> Value {
        if node.is(Kind::Binary) && node.parent().is_some_and(|outer| !outer.is(Kind::Binary)) {
            self.trace.inputs.extend(inputs::in_text(node));
        }
        let operands = self.visit_all(node.children());
        self.heap.derive(self.file().class_of(node), &operands)
    }

    /// Follows the body of a lambda, or of a local class's method, as if it ran where it is written.
    fn callback(&mut self, node: Node<'a>) -> Value {
        for name in node.parameter_names() {
            let ty = name.parent().and_then(|parameter| parameter.child(Role::Type));
            let class = self.file().class_of(name).or_else(|| self.written_type(ty));
            self.frame.locals.insert(name.text(), self.heap.derive(class, &[]));
        }
        let returned = self.frame.returned.clone();
        let value = self.child(node, Role::Body);
        self.frame.returned = returned;
        self.heap.derive(None, &[value])
    }

    /// Does `work` in a new frame, unless helpers already nest too deeply.
    fn enter(&mut self, frame: Frame<'a>, work: impl FnOnce(&mut Self) -> Value) -> Value {
        if self.callers.len() == MAX_FRAMES {
            self.trace.is_cut_short = true;
            return Value::Unknown;
        }
        self.callers.push(std::mem::replace(&mut self.frame, frame));
        let value = work(self);
        self.frame = self.callers.pop().expect("the caller was pushed above");
        value
    }
}

impl<'a> Frame<'a> {
    fn new(member: Member<'a>) -> Self {
        Frame { member, locals: FxHashMap::default(), returned: Value::Unknown }
    }
}
