//! What the expression of a failing assertion gives now: as an assertion to write, and in words for the report.

use mockless_java::shown::shown;
use mockless_java::syntax::{Kind, Node};
use mockless_model::{Actual, Expected, Literal, Snapshot, Text, Type};
use mockless_module::Module;
use mockless_rules::{Wording, expected_text};

use super::accidents;
use super::failing_statement::FailingStatement;

#[derive(Clone, PartialEq)]
pub(super) struct Answer {
    /// It is `None` if a void call returned.
    pub expected: Option<Expected>,
    /// A primitive if the expression's type is one, and otherwise the class of the value at run time.
    pub ty: Type,
    /// The `toString` of an object that no literal stands for, unless that says nothing of it.
    pub text: Option<Text>,
    /// It is an exception that no test is written to expect.
    pub is_accident: bool,
}

impl Answer {
    pub fn of(module: &Module, Actual { snapshot, ty, text, stack }: Actual) -> Answer {
        let expected = match (&snapshot, ty.class_name()) {
            (Snapshot::Object { .. }, Some(class)) => Some(Expected::InstanceOf(class.clone())),
            (Snapshot::Array(_) | Snapshot::Value(_), _) => snapshot.expected(&ty),
            // With no static type to rely on, a long text is asserted by its start and not by its length.
            _ => snapshot.expected(&Type::object()),
        };
        let is_accident = match &expected {
            Some(Expected::Throws { class, message, .. }) => {
                accidents::is_accident(module, class, message.as_ref(), &stack)
            }
            _ => false,
        };
        Answer { expected, ty, text: Some(text).filter(|text| !text.units().is_empty()), is_accident }
    }

    /// The answer without the words of other libraries. `None` if it is a message that has only such words.
    pub fn in_own_words(&self, module: &Module, failing: &FailingStatement) -> Option<Answer> {
        let method = failing.statement.ancestors().find(|outer| outer.is(Kind::Method)).unwrap_or(failing.statement);
        let is_input = |node: &Node| node.id < failing.statement.id || failing.subject.contains(node.text());
        let inputs: Vec<Literal> = method.subtree().filter(is_input).filter_map(Node::literal).collect();
        let wording = Wording::new(&module.index, &inputs);
        let expected = match &self.expected {
            Some(Expected::Throws { class, message: Some(message), .. }) => match wording.of_message(message) {
                Some((extent, text)) => Expected::Throws { class: class.clone(), message: Some(text), extent },
                None => Expected::throws(class.clone(), None),
            },
            Some(Expected::Equals(Literal::String(message))) if failing.subject.ends_with(".getMessage()") => {
                expected_text(wording.of_message(message)?)
            }
            Some(Expected::Equals(Literal::String(result))) => match wording.of_result(result) {
                Some(own) => expected_text(own),
                None => return Some(self.clone()),
            },
            _ => return Some(self.clone()),
        };
        Some(Answer { expected: Some(expected), ..self.clone() })
    }

    pub fn is_exception(&self) -> bool {
        matches!(self.expected, Some(Expected::Throws { .. }))
    }

    /// Whether it is an object that no literal stands for.
    pub fn is_object(&self) -> bool {
        self.expected.as_ref().is_some_and(Expected::is_vague)
    }

    /// Describes it for a person.
    pub fn shown(&self) -> String {
        let Some(expected) = &self.expected else { return "no exception".to_owned() };
        match (expected, &self.text) {
            (Expected::InstanceOf(class), Some(text)) => format!("{text} (a {})", class.local()),
            (Expected::NotNull, _) => "an array".to_owned(),
            _ => shown(expected),
        }
    }
}
