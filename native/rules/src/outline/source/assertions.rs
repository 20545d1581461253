//! Turns the assertions in source, whatever library they are of, into the claims of an outline.

use mockless_java::assertion::{self, CHECKING_PREFIXES, Check, SETTING_LINKS};
use mockless_java::frameworks::has_word;
use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{ClassName, Literal, Member, Type};

use super::Reader;
use crate::Place;
use crate::outline::{Action, Assertion, Claim, Value};

impl<'a> Reader<'a> {
    /// Reads the node if it is an assertion, or the last link of one. Returns whether it was.
    pub(super) fn assertion(&mut self, node: Node<'a>) -> bool {
        let before = |link: &Node<'a>| link.child(Role::Object).filter(|object| object.is(Kind::Call));
        let head = std::iter::successors(Some(node), before).last().unwrap_or(node);
        if !matches!(node.kind(), Kind::Call | Kind::Assert) || self.helper(head).is_some() {
            return false;
        }
        let place = Place::Line(head.line());
        let Some(found) = assertion::read(head, self.framework) else {
            // A check that we cannot read, such as a mock's `verify` or an inherited helper, may say anything.
            let is_own = self.callee(node).is_some_and(|method| self.outline.is_own(&method));
            let checks = |prefix: &&str| node.name().starts_with(prefix);
            if !is_own && CHECKING_PREFIXES.iter().chain(&["andExpect", "expect", "check"]).any(checks) {
                self.outline.assertions.push(Assertion { place, actual: Value::Unknown, claim: Claim::Other });
            }
            return false;
        };
        let nesting = std::mem::take(&mut self.nesting);
        match found.check {
            Check::Group => head.arguments().for_each(|part| drop(self.value(part))),
            Check::Throws => self.exception(&found, place),
            _ => {
                let actual = self.value_of(found.actual);
                let is_equality = found.check == Check::Equals;
                let expected = if is_equality { self.value_of(found.expected) } else { Value::Unknown };
                let claim = self.claim(&found, expected);
                self.claim_of(place, actual, claim);
            }
        }
        self.nesting = nesting;
        true
    }

    /// Reads `@Test(expected = …)`, which is about the last step.
    pub(super) fn annotated_exception(&mut self, method: Node<'a>) {
        for found in method.annotations().filter_map(|(_, annotation)| assertion::read(annotation, self.framework)) {
            let (place, claim) = (Place::Line(found.node.line()), Claim::Throws(self.class(found.expected)));
            let actual = self.outline.steps.len().checked_sub(1).map_or(Value::Unknown, Value::Of);
            self.outline.assertions.push(Assertion { place, actual, claim });
        }
    }

    fn exception(&mut self, found: &assertion::Assertion<'a>, place: Place) {
        let actual = match found.actual {
            // The statement before a `fail()` has been read already.
            _ if found.node.name() == "fail" => {
                self.outline.steps.len().checked_sub(1).map_or(Value::Unknown, Value::Of)
            }
            Some(code) if code.is(Kind::MethodRef) => self.referenced_call(code),
            Some(code) => {
                let statement = code.parent().filter(|parent| parent.is(Kind::ExprStmt));
                let block = statement.and_then(Node::parent).into_iter().flat_map(Node::children);
                block.take_while(|earlier| !earlier.contains(code.id)).for_each(|earlier| drop(self.value(earlier)));
                self.value(code)
            }
            None => Value::Unknown,
        };
        if let Value::Of(position) = actual {
            self.outline.steps[position].is_discarded = false;
        }
        let claim = Claim::Throws(self.class(found.expected));
        self.outline.assertions.push(Assertion { place, actual: actual.clone(), claim });
        for link in found.links.iter().filter(|link| link.name().starts_with("hasMessage")) {
            if let Some(text) = self.value_of(link.arguments().next()).text() {
                self.outline.assertions.push(Assertion { place, actual: actual.clone(), claim: Claim::Says(text) });
            }
        }
    }

    /// Adds the call that `cart::checkOut` stands for.
    fn referenced_call(&mut self, reference: Node<'a>) -> Value {
        let name = reference.text().rsplit("::").next().unwrap_or_default().trim();
        let name = if name == "new" { "<init>" } else { name };
        let facts = &self.file.unit.facts;
        let owner = reference.first().and_then(|it| facts.class(it).or_else(|| facts.ty(it)?.class_name()));
        let lineage = owner.into_iter().flat_map(|it| [vec![it.clone()], self.file.index.supertypes(it)].concat());
        let method: Option<Member> = lineage.filter_map(|class| self.file.index.class(&class)).find_map(|class| {
            let method = class.methods.iter().find(|it| &*it.name == name && it.params.is_empty())?;
            Some(method.member_of(&class.name))
        });
        let receiver = self.value_of(reference.first());
        self.push(reference, method.map_or(Action::Other, Action::Call), Some(receiver), Vec::new())
    }

    fn claim(&mut self, found: &assertion::Assertion<'a>, expected: Value) -> Claim {
        let links: Vec<&str> =
            found.links.iter().map(|it| it.name()).filter(|it| !has_word(SETTING_LINKS, it)).collect();
        let says = |start: &str| found.expectation.starts_with(start);
        match found.check {
            _ if links.len() > 1 || links.len() < found.links.len() => Claim::Other,
            Check::Equals => match self.outline.step(&expected).filter(|step| step.action == Action::Collect) {
                Some(list) => Claim::Lists(list.args.iter().filter_map(Value::text).collect()),
                None => Claim::Equals(expected),
            },
            Check::True | Check::False => Claim::Equals(Value::Literal(Literal::Boolean(found.check == Check::True))),
            Check::Null => Claim::Equals(Value::Literal(Literal::Null)),
            Check::Describes if says("not null") => Claim::NotNull,
            Check::Describes if says("a ") => Claim::InstanceOf(self.class(found.expected)),
            Check::Describes if says("contains(") || found.expectation.ends_with("...") => {
                self.value_of(found.expected).text().map_or(Claim::Other, Claim::Holds)
            }
            Check::Describes if says("[") => {
                let items = found.links.iter().flat_map(|link| link.arguments());
                Claim::Lists(items.filter_map(|item| item.literal()?.text()).collect())
            }
            _ if says("hasSize(") || says("hasLength(") => Claim::Size,
            _ => Claim::Other,
        }
    }

    fn claim_of(&mut self, place: Place, actual: Value, claim: Claim) {
        // People swap the operands. A literal is the expected one, wherever it stands.
        let (actual, claim) = match (actual, claim) {
            (literal @ Value::Literal(_), Claim::Equals(other @ Value::Of(_))) => (other, Claim::Equals(literal)),
            unswapped => unswapped,
        };
        let is_message =
            self.outline.expects_exception() && self.outline.step(&actual).is_some_and(|step| step.calls("getMessage"));
        let claim = match claim {
            Claim::Equals(Value::Literal(Literal::String(text))) | Claim::Holds(text) if is_message => {
                Claim::Says(text)
            }
            other => other,
        };
        self.outline.assertions.push(Assertion { place, actual, claim });
    }

    /// The class that a written type names.
    fn class(&self, ty: Option<Node>) -> Option<ClassName> {
        let (facts, ty) = (&self.file.unit.facts, ty?);
        let resolved = facts.class(ty).or_else(|| facts.ty(ty).and_then(Type::class_name));
        resolved.cloned().or_else(|| self.file.in_scope(ty.simple_name()).pop_first())
    }
}
