//! Follows calls into the helper methods of the test sources, as if they were inlined.

use mockless_java::syntax::{Kind, Node, Role};

use super::calls::CallSite;
use super::{Frame, Step, Tracer, Value};
use crate::assertions::AssertionKind;
use crate::catalog::{ClassId, Member};
use crate::names::starts_with_word;

impl<'a> Tracer<'_, 'a> {
    /// Runs the helper that is called, and returns its result. `None` if the call is not to a helper.
    pub(super) fn fold(&mut self, site: &CallSite<'a>) -> Option<Value> {
        // Do not enter a project's own `assertThat(x)`. It starts a chain, like a library's.
        let helper = self.helper(site).filter(|_| site.name != "assertThat" || site.arguments.len() > 1)?;
        if self.is_running(helper) {
            return Some(Value::Unknown);
        }
        if !self.trace.helpers.contains(&helper) {
            self.trace.helpers.push(helper);
        }
        self.trace.is_cut_short |= helper.node.is_broken();
        Some(self.enter(Frame::new(helper), |tracer| tracer.run_helper(helper.node, &site.arguments)))
    }

    fn run_helper(&mut self, helper: Node<'a>, arguments: &[Value]) -> Value {
        for (position, name) in helper.parameter_names().enumerate() {
            let class = self.written_type(name.parent().and_then(|parameter| parameter.child(Role::Type)));
            let value = self.heap.typed(arguments.get(position).cloned().unwrap_or(Value::Unknown), class);
            self.frame.locals.insert(name.text(), value);
        }
        let start = self.trace.steps.len();
        self.child(helper, Role::Body);
        // Count a helper named `assert…` as an assertion even if it calls none, since it may throw by itself.
        let has_asserted = || self.trace.steps[start..].iter().any(|step| matches!(step, Step::Assertion));
        if starts_with_word(helper.name(), "assert") && !has_asserted() {
            self.record_assertion(AssertionKind::Other);
        }
        self.heap.typed(self.frame.returned.clone(), self.written_type(helper.child(Role::Type)))
    }

    fn helper(&self, site: &CallSite<'a>) -> Option<Member<'a>> {
        let (catalog, here) = (self.catalog, self.frame.member.class);
        let declared = |class: ClassId| self.overload(site, catalog.methods(class, site.name));
        match &site.receiver {
            None | Some(Value::This) => {
                let own = catalog.enclosing(here).find_map(|class| {
                    let method =
                        declared(class).filter(|it| it.node.has_modifier("private") || it.node.has_modifier("static"));
                    method.or_else(|| declared(self.instance_of(class)))
                });
                own.or_else(|| declared(catalog.find(&catalog.static_source(self.file(), site.name)?)?))
            }
            Some(Value::Super) => self.overload(site, catalog.methods(here, site.name).filter(|it| it.class != here)),
            Some(Value::Class(class)) => declared(catalog.find(class)?).filter(|it| it.node.has_modifier("static")),
            // A method of another test object is a helper only if it asserts. Those of fakes and sample beans are not.
            Some(object) => declared(catalog.find(&self.heap.class_of(object)?)?).filter(|it| asserts(it.node)),
        }
    }

    /// The class of `this` when code in `class` runs. It may be a subclass that overrides a helper.
    fn instance_of(&self, class: ClassId) -> ClassId {
        let heir = self.instances.iter().find(|&&instance| self.catalog.classes[instance].lineage.contains(&class));
        heir.copied().unwrap_or(class)
    }

    /// Picks the overload by its compiled signature. Without one, it prefers a method that is not already running.
    fn overload(&self, site: &CallSite<'a>, methods: impl Iterator<Item = Member<'a>>) -> Option<Member<'a>> {
        let called = self.resolved(site.node).map(|method| &method.info().descriptor);
        let is_called = |method: &Member| {
            let compiled = self.catalog.file(method.class).facts.as_ref().and_then(|facts| facts.method(method.node));
            called.is_some() && compiled.map(|method| &method.info().descriptor) == called
        };
        let fitting = methods.filter(|method| method.node.child(Role::Body).is_some() && takes(method.node, site));
        fitting.min_by_key(|method| (!is_called(method), self.is_running(*method)))
    }

    fn is_running(&self, method: Member<'a>) -> bool {
        self.callers.iter().chain([&self.frame]).any(|frame| frame.member == method)
    }
}

fn takes(method: Node, site: &CallSite) -> bool {
    let parameters = method.parameter_names().count();
    let is_varargs = method.child(Role::Parameters).is_some_and(|list| list.child_of(Kind::Spread).is_some());
    site.node.is(Kind::MethodRef)
        || parameters == site.arguments.len()
        || (is_varargs && parameters <= site.arguments.len() + 1)
}

fn asserts(method: Node) -> bool {
    method.subtree().any(|node| node.is(Kind::Call) && starts_with_word(node.name(), "assert verify fail"))
}
