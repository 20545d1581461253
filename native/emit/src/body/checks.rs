//! Adds a statement's assertions to the steps of its method.

use mockless_model::{Arg, AssertionLibrary, ClassName, Expected, Framework, OpKind, Origin};

use super::Body;
use super::expression::Context;
use super::steps::{Action, Section};
use crate::assertion::{Asserter, ExceptionCheck, Message};
use crate::callee::has_effect;
use crate::layout::Expr;
use crate::typed::TypedExpr;

impl Body<'_, '_> {
    pub(super) fn expect(&mut self, at: usize, section: Section, expected: &Expected, actual: TypedExpr) {
        let others: Vec<(usize, Expr)> =
            expected.others().into_iter().map(|var| (var, self.variable(var, Context::Open).expr)).collect();
        let value_name = self.options.expected.get(&at).map(String::as_str);
        let mut asserter = Asserter { scope: self.scope, library: self.library, value_name };
        for assertion in asserter.value(expected, actual, &others) {
            self.add(at, section, Action::Assert(assertion));
        }
    }

    /// The expression to assert on. A dependency's map needs no copy, since JUnit calls `equals` on the expected one.
    pub(super) fn actual(&mut self, at: usize) -> TypedExpr {
        let (index, statements) = (self.scope.index, &self.test.program.statements);
        let is_foreign = |class: &ClassName| index.class(class).is_some_and(|it| it.origin == Origin::Dependency);
        if let (OpKind::Construct(copy), [Arg::Var(source)]) = (&statements[at].op.kind, &statements[at].args[..])
            && copy.owner.is("java/util/HashMap")
            && self.library == AssertionLibrary::Framework
            && self.scope.style.framework != Framework::TestNg
        {
            let op = &statements[*source].op;
            if op.returns.class_name().is_some_and(is_foreign) || op.member().is_some_and(|it| is_foreign(&it.owner)) {
                return self.variable(*source, Context::Open);
            }
        }
        self.expression(at, Context::Open)
    }

    pub(super) fn expect_exception(
        &mut self,
        at: usize,
        section: Section,
        class: &ClassName,
        message: Option<Message>,
    ) {
        let exception = self.scope.class(class);
        let thrown_before = self.thrown.len();
        let action = if has_effect(&self.test.program.statements[at].op) {
            self.expression(at, Context::Typed).expr
        } else {
            let value = self.expression(at, Context::Open).expr;
            Expr::call(self.scope.named("java/util/Objects") + ".hashCode", vec![value])
        };
        let thrown_inside = self.thrown.split_off(thrown_before);
        let reference = self.method_reference(at, &action);

        let value_name = self.options.expected.get(&at).map(String::as_str);
        let mut asserter = Asserter { scope: self.scope, library: self.library, value_name };
        match asserter.throws(class, message, action, reference, |name| self.variables.fresh(name)) {
            ExceptionCheck::Assertion(assertion) => self.add(at, section, Action::Assert(assertion)),
            ExceptionCheck::Caught { variable, call, check } => {
                let ty = if self.uses_var() { "var" } else { &exception };
                self.add(at, section, Action::Run(Expr::Text(format!("{ty} {variable}")).assign(call)));
                self.add(at, section.checking(), Action::Assert(check));
            }
            ExceptionCheck::TryCatch(lines) => {
                let index = self.scope.index;
                self.thrown.extend(thrown_inside.into_iter().filter(|other| !index.is_subclass(other, class)));
                self.add(at, section, Action::Lines(lines));
            }
        }
    }

    /// `account::close` for `account.close()`, unless the method is overloaded.
    fn method_reference(&self, at: usize, action: &Expr) -> Option<Expr> {
        let Expr::Dot(receiver, call) = action else { return None };
        let (Expr::Text(receiver), Expr::List { head, items, .. }) = (&**receiver, &**call) else { return None };
        let is_plain_call = items.is_empty() && !head.starts_with('<') && !head.starts_with("new ");
        if !is_plain_call || self.callees[at].as_ref()?.is_overloaded() {
            return None;
        }
        Some(Expr::Text(format!("{receiver}::{head}")))
    }
}
