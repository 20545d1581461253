//! Calls, constructors and method references.

use mockless_analysis::resolve::MethodRef;
use mockless_java::frameworks::{self, Category, MockKind};
use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::ClassName;

use super::{Call, Form, ObjectKind, Step, Tracer, Value};
use crate::mocks::Mock;
use crate::names::Party;
use crate::{assertions, inputs};

/// A call, with the values of its receiver and arguments.
pub(super) struct CallSite<'a> {
    pub node: Node<'a>,
    pub name: &'a str,
    /// The value before the dot, or `None` if the call is unqualified.
    pub receiver: Option<Value>,
    pub arguments: Vec<Value>,
}

impl<'a> Tracer<'_, 'a> {
    pub(super) fn call(&mut self, node: Node<'a>) -> Value {
        let receiver = node.child(Role::Object).map(|object| self.visit(object));
        let arguments = self.visit_all(node.arguments());
        self.invoke(&CallSite { node, name: node.name(), receiver, arguments })
    }

    pub(super) fn reference(&mut self, node: Node<'a>) -> Value {
        let Some(left) = node.first() else { return Value::Unknown };
        let receiver = if left.kind().is_type() {
            self.written_type(Some(left)).map_or(Value::Unknown, Value::Class)
        } else {
            self.visit(left)
        };
        let result = match node.children().skip(1).find(|part| part.is(Kind::Name)) {
            Some(name) => {
                self.invoke(&CallSite { node, name: name.text(), receiver: Some(receiver), arguments: Vec::new() })
            }
            None => self.construct(node, self.heap.class_of(&receiver), &[]),
        };
        self.heap.derive(None, &[result])
    }

    pub(super) fn creation(&mut self, node: Node<'a>) -> Value {
        let arguments = self.visit_all(node.arguments());
        let class = self.written_type(node.child(Role::Type));
        let is_of_jmockit =
            |name| class.as_ref().is_some_and(|class| class.as_str().strip_prefix("mockit/") == Some(name));
        if is_of_jmockit("Verifications") || is_of_jmockit("Expectations") {
            self.record_assertion(assertions::AssertionKind::Interaction);
        }
        let object = self.construct(node, class, &arguments);
        self.visit_all(node.members());
        object
    }

    fn construct(&mut self, node: Node<'a>, class: Option<ClassName>, arguments: &[Value]) -> Value {
        let party = self.party(class.as_ref());
        self.trace.inputs.extend(inputs::read_by(class.as_ref(), "new").filter(|_| party != Party::Application));
        let sources = self.pass(party, arguments);
        let result = self.heap.add(ObjectKind::Own, class.clone(), sources);
        let (file, arguments) = (self.file(), arguments.len());
        let call = Call { file, node, class, party, name: "new", arguments, form: Form::Constructor, result };
        self.trace.steps.push(Step::Call(call));
        Value::Object(result)
    }

    fn invoke(&mut self, site: &CallSite<'a>) -> Value {
        let receiver = site.receiver.as_ref().and_then(Value::object);
        match receiver.map(|id| (id, self.heap.objects[id].kind)) {
            Some((chain, ObjectKind::Chain)) => return self.link(chain, site),
            Some((id, ObjectKind::Verification)) => return Value::Object(id),
            _ => {}
        }
        if let Some(value) = self.fold(site) {
            return value;
        }
        let class = self.owner(site);
        let party = self.party(class.as_ref());
        if let Some(reading) = assertions::read(site.node, site.name, class.as_ref(), party) {
            return self.assertion(site, reading, class.as_ref());
        }
        if party == Party::Framework(Category::Mocking)
            && let Some(double) = frameworks::mock_made_by(site.name)
        {
            return self.record_mock(double, self.mocked_class(site), class.as_ref(), site.node);
        }
        self.trace.inputs.extend(inputs::read_by(class.as_ref(), site.name).filter(|_| party != Party::Application));
        let form = receiver.map_or(Form::Static, Form::On);
        let result = self.result(site, party);
        self.heap.objects[result].maker.clone_from(&class);
        // Do not record matchers and assumptions as calls. They are part of the check, not of the code under test.
        if !matches!(party, Party::Framework(Category::Core | Category::Assertion)) {
            let (file, node, arguments) = (self.file(), site.node, site.arguments.len());
            let call = Call { file, node, class, party, name: site.name, arguments, form, result };
            self.trace.steps.push(Step::Call(call));
        }
        Value::Object(result)
    }

    fn result(&mut self, site: &CallSite<'a>, party: Party) -> super::ObjectId {
        let class = self.file().class_of(site.node);
        let mut sources = self.pass(party, &site.arguments).to_vec();
        let receiver = site.receiver.clone().filter(|receiver| receiver.object().is_some());
        let kind = match receiver {
            _ if party == Party::Framework(Category::Mocking) => ObjectKind::Mock,
            Some(builder) if site.name == "build" => {
                self.heap.mark_input(&[builder]);
                ObjectKind::Own
            }
            Some(receiver) => {
                sources.push(receiver);
                ObjectKind::Result
            }
            None => ObjectKind::Own,
        };
        self.heap.add(kind, class, &sources)
    }

    /// Returns the arguments that flow into a call's result, as those of `List.of` do. A call into the application
    /// passes none on; its arguments are marked as inputs.
    fn pass<'v>(&mut self, party: Party, arguments: &'v [Value]) -> &'v [Value] {
        if party != Party::Application {
            return arguments;
        }
        self.heap.mark_input(arguments);
        &[]
    }

    /// The class that a call is counted for. That is the receiver's class if it belongs to the application or a test
    /// framework, and else the class that declares the method.
    fn owner(&self, site: &CallSite<'a>) -> Option<ClassName> {
        let known = site.receiver.as_ref().and_then(|receiver| self.heap.class_of(receiver));
        if matches!(self.party(known.as_ref()), Party::Application | Party::Framework(_)) {
            return known;
        }
        if let Some(method) = self.resolved(site.node) {
            return Some(method.class.name.clone());
        }
        let inherited = |class| self.catalog.foreign_parents(class).next().cloned();
        match (&site.receiver, known) {
            (None, _) => self.catalog.static_source(self.file(), site.name),
            (_, Some(class)) => {
                let own =
                    self.catalog.find(&class).filter(|&own| self.catalog.methods(own, site.name).next().is_none());
                own.and_then(inherited).or(Some(class))
            }
            (Some(receiver), None) => self.heap.objects[receiver.object()?].maker.clone(),
        }
    }

    pub(super) fn resolved(&self, call: Node) -> Option<&'a MethodRef> {
        self.file().facts.as_ref()?.method(call)
    }

    fn party(&self, class: Option<&ClassName>) -> Party {
        class.map_or(Party::Unknown, |class| self.catalog.party(class))
    }

    fn mocked_class(&self, site: &CallSite<'a>) -> Option<ClassName> {
        let literal = site.node.arguments().find(|argument| argument.is(Kind::ClassLiteral));
        // In `Clock clock = mock();`, only the declaration names the class.
        let declared = site.node.parent().filter(|it| it.is(Kind::Declarator)).and_then(Node::parent);
        self.written_type(literal.and_then(Node::first))
            .or_else(|| self.heap.class_of(site.arguments.first().filter(|spied| spied.object().is_some())?))
            .or_else(|| self.written_type(declared?.child(Role::Type)))
    }

    pub(super) fn record_mock(
        &mut self,
        double: MockKind,
        class: Option<ClassName>,
        library: Option<&ClassName>,
        at: Node,
    ) -> Value {
        let is_partial = double == MockKind::Partial;
        let imported = self.file().imports.iter().map(|import| import.path.as_str());
        let mut known = library.map(ClassName::as_str).into_iter().chain(imported).filter_map(frameworks::library_of);
        let framework = known.find(|framework| framework.category == Category::Mocking).map(|it| it.name);
        let place = self.file().place(at);
        self.trace.mocks.push(Mock { class: class.as_ref().map(ClassName::binary), framework, is_partial, place });
        Value::Object(match at.name() {
            // These return a scope that has to be closed, and not an object of the mocked class.
            "mockStatic" | "mockConstruction" => self.heap.add(ObjectKind::Mock, library.cloned(), &[]),
            _ => self.heap.add(if is_partial { ObjectKind::Own } else { ObjectKind::Mock }, class, &[]),
        })
    }
}
