//! Records assertions, and marks the values that they look at.

use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::ClassName;

use super::calls::CallSite;
use super::{ObjectId, ObjectKind, Step, Tracer, Value};
use crate::assertions::{self, AssertionKind, CheckRole};

impl<'a> Tracer<'_, 'a> {
    pub(super) fn assertion(&mut self, site: &CallSite<'a>, reading: CheckRole, owner: Option<&ClassName>) -> Value {
        let expected = match reading {
            CheckRole::Checks(kind) => assertions::expected_position(site.node, kind, owner),
            CheckRole::Matches(_) => site.arguments.len().checked_sub(1),
            CheckRole::Opens(_) | CheckRole::Verifies => None,
        };
        let mut actual = site.arguments.clone();
        if let Some(position) = expected.filter(|_| actual.len() > 1) {
            self.heap.mark_input(&[actual.remove(position)]);
        }
        self.heap.mark_checked(&actual);
        match reading {
            CheckRole::Checks(kind) => self.record_assertion(kind),
            CheckRole::Matches(kind) => {
                self.record_assertion(AssertionKind::Wrapper);
                self.record_assertion(kind);
            }
            CheckRole::Opens(first) => {
                self.record_assertion(AssertionKind::Wrapper);
                let subject = actual.first().and_then(|subject| self.heap.class_of(subject));
                let chain = self.heap.add(ObjectKind::Chain, subject, &[]);
                first.into_iter().for_each(|kind| self.extend_chain(chain, kind));
                return Value::Object(chain);
            }
            CheckRole::Verifies => {
                self.record_assertion(AssertionKind::Interaction);
                return Value::Object(self.heap.add(ObjectKind::Verification, None, &[]));
            }
        }
        let result = self.heap.add(ObjectKind::Result, self.file().class_of(site.node), &[]);
        // Remember which class returned the result, so that the second call in `andExpect(…).andExpect(…)` is
        // recognised as a check too.
        self.heap.objects[result].maker = owner.filter(|_| !site.name.starts_with("assert")).cloned();
        Value::Object(result)
    }

    pub(super) fn link(&mut self, chain: ObjectId, site: &CallSite<'a>) -> Value {
        // In REST Assured, `extract()` ends the checks and returns a value.
        if site.name == "extract" {
            return self.heap.derive(self.file().class_of(site.node), &[]);
        }
        match assertions::of_link(site.name, self.heap.objects[chain].class.as_ref()) {
            Some(kind) => {
                self.heap.mark_input(&site.arguments);
                self.extend_chain(chain, kind);
            }
            None => self.heap.mark_checked(&site.arguments),
        }
        Value::Object(chain)
    }

    pub(super) fn assert_statement(&mut self, node: Node<'a>) {
        let values = self.visit_all(node.children());
        self.heap.mark_checked(&values);
        self.record_assertion(AssertionKind::Truthiness);
    }

    pub(super) fn throw_statement(&mut self, node: Node<'a>) {
        let thrown = node.first().filter(|thrown| thrown.is(Kind::New)).and_then(|thrown| thrown.child(Role::Type));
        if thrown.is_some_and(|ty| ty.text().contains("Assertion")) {
            self.record_assertion(assertions::of_failure(node));
        } else {
            self.visit_all(node.children());
        }
    }

    pub(super) fn record_assertion(&mut self, kind: AssertionKind) {
        *self.trace.kinds.entry(kind).or_default() += 1;
        if !matches!(kind, AssertionKind::Wrapper | AssertionKind::Grouped) {
            self.trace.steps.push(Step::Assertion);
            let is_in_initialiser =
                || self.callers.iter().chain([&self.frame]).any(|it| it.member.node.is(Kind::Declarator));
            self.trace.assertions_in_helpers += u32::from(!self.callers.is_empty() && !is_in_initialiser());
        }
    }

    fn extend_chain(&mut self, chain: ObjectId, kind: AssertionKind) {
        *self.trace.chains.entry(chain).or_default() += 1;
        self.record_assertion(kind);
    }
}
