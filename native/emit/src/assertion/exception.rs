//! Asserts that a call throws, with `assertThrows` or, before JUnit 4.13, with `try` and `catch`.

use mockless_java::member_hash::STOCK_COMMENT;
use mockless_model::{AssertionLibrary, ClassName, Expected, Extent, Framework, Literal, Text};

use super::Asserter;
use crate::layout::{BODY_INDENT, Expr};
use crate::typed::TypedExpr;
use crate::{junit, literal};

/// What to assert of an exception's message.
pub type Message<'a> = (Extent, &'a Text);

pub enum ExceptionCheck {
    Assertion(Expr),
    /// `call` returns the exception. The caller declares `variable` with it, and `check` then asserts its message.
    Caught {
        variable: String,
        call: Expr,
        check: Expr,
    },
    /// A `try` statement, indented for a method's body.
    TryCatch(Vec<String>),
}

impl Asserter<'_, '_> {
    /// Asserts that `action` throws `class`. `reference` is `action` as a method reference, if it can be one.
    /// `free_name` takes the preferred name for the exception's variable, and returns one that is not taken.
    pub fn throws(
        &mut self,
        class: &ClassName,
        message: Option<Message>,
        action: Expr,
        reference: Option<Expr>,
        free_name: impl FnOnce(&str) -> String,
    ) -> ExceptionCheck {
        let framework = self.scope.style.framework;
        let has_assert_throws = framework == Framework::Jupiter || junit::offers(self.scope, "assertThrows", "(");
        if self.library != AssertionLibrary::AssertJ && !has_assert_throws {
            return ExceptionCheck::TryCatch(self.try_catch(class, message, &action, &free_name("expected")));
        }
        let executable = reference.unwrap_or(Expr::Prefixed("() -> ".to_owned(), Box::new(action)));
        let arguments = [Expr::Text(self.scope.class(class) + ".class"), executable];
        let Some(message) = message else {
            return ExceptionCheck::Assertion(self.assert("assertThrows", arguments));
        };
        if self.library == AssertionLibrary::AssertJ {
            let (extent, text) = self.message(message);
            let check = match extent {
                Extent::Whole => "hasMessage",
                Extent::Start => "hasMessageStartingWith",
                Extent::Part => "hasMessageContaining",
            };
            return ExceptionCheck::Assertion(self.assert("assertThrows", arguments).invoke(check, vec![text]));
        }
        let call = self.assert(if framework == Framework::TestNg { "expectThrows" } else { "assertThrows" }, arguments);
        let variable = free_name("thrown");
        ExceptionCheck::Caught { check: self.has_message(&variable, message), variable, call }
    }

    /// Asserts that `action` throws a `wrapper` whose cause is a `class`. Returns the statement that runs it, and the
    /// assertions that follow. There are none if that is a `try` statement.
    pub fn throws_wrapped(
        &mut self,
        wrapper: &ClassName,
        class: &ClassName,
        message: Option<Message>,
        action: Expr,
        variable: &str,
    ) -> (Vec<String>, Vec<Expr>) {
        let (framework, width, exception) = (self.scope.style.framework, self.scope.width(), self.scope.class(wrapper));
        let cause = format!("{variable}.getCause()");
        let actual = TypedExpr { expr: Expr::text(&cause), ty: None };
        let mut checks = self.value(&Expected::InstanceOf(class.clone()), actual, &[]);
        checks.extend(message.map(|message| self.has_message(&cause, message)));
        if framework == Framework::Jupiter || junit::offers(self.scope, "assertThrows", "(") {
            let name = if framework == Framework::TestNg { "expectThrows" } else { "assertThrows" };
            let executable = Expr::Prefixed("() -> ".to_owned(), Box::new(action));
            let call = junit::assertion(self.scope, name, vec![Expr::Text(format!("{exception}.class")), executable]);
            return (Expr::Text(format!("{exception} {variable}")).assign(call).statement(BODY_INDENT, width), checks);
        }
        let (margin, inner) = (" ".repeat(BODY_INDENT), BODY_INDENT + 4);
        let complaint = literal::write(self.scope, &Literal::string(&format!("Expected {exception}")));
        let lines = [
            vec![format!("{margin}try {{")],
            action.statement(inner, width),
            self.assert("fail", [complaint]).statement(inner, width),
            vec![format!("{margin}}} catch ({exception} {variable}) {{")],
            checks.iter().flat_map(|check| check.statement(inner, width)).collect(),
            vec![format!("{margin}}}")],
        ];
        (lines.concat(), Vec::new())
    }

    fn try_catch(&mut self, class: &ClassName, message: Option<Message>, action: &Expr, caught: &str) -> Vec<String> {
        let (exception, width, inner) = (self.scope.class(class), self.scope.width(), BODY_INDENT + 4);
        let line = |indent: usize, text: &str| vec![" ".repeat(indent) + text];
        let complaint = literal::write(self.scope, &Literal::string(&format!("Expected {exception}")));
        let mut checks = Vec::new();
        if self.scope.index.is_subclass(&ClassName::new("java/lang/AssertionError"), class) {
            // This `catch` would also swallow the error that `fail` throws, so check that it did not.
            let is_ours = complaint.clone().invoke("equals", vec![Expr::text(caught).invoke("getMessage", vec![])]);
            checks.extend(self.assert("assertFalse", [complaint.clone(), is_ours]).statement(inner, width));
        }
        if let Some(message) = message {
            checks.extend(self.has_message(caught, message).statement(inner, width));
        }
        if checks.is_empty() {
            checks = line(inner, STOCK_COMMENT);
        }
        [
            line(BODY_INDENT, "try {"),
            action.statement(inner, width),
            self.assert("fail", [complaint]).statement(inner, width),
            line(BODY_INDENT, &format!("}} catch ({exception} {caught}) {{")),
            checks,
            line(BODY_INDENT, "}"),
        ]
        .concat()
    }

    fn has_message(&mut self, exception: &str, message: Message) -> Expr {
        let actual = Expr::text(exception).invoke("getMessage", vec![]);
        let (extent, text) = self.message(message);
        self.has_text(actual, extent, text)
    }

    /// Writes the asserted text.
    fn message(&mut self, (extent, text): Message) -> (Extent, Expr) {
        (extent, self.expected(&Literal::String(text.clone())).expr)
    }
}
