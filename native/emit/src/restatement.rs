//! Writes an assertion anew for a file that exists, once `refresh` has seen what its expression now gives.

use mockless_index::ClassIndex;
use mockless_java::{Import, LineEnding, TestFile, tokens};
use mockless_model::{ClassName, Expected, Literal, Type};

use crate::assertion::{Asserter, ExceptionCheck, Message, rounded};
use crate::layout::{BODY_INDENT, Expr};
use crate::scope::Scope;
use crate::typed::TypedExpr;
use crate::{Style, literal, margins};

/// Writes new assertions for one file, and collects the imports that they need.
pub struct Restater<'a> {
    scope: Scope<'a>,
    ending: LineEnding,
}

impl<'a> Restater<'a> {
    pub fn new(index: &'a ClassIndex, style: &'a Style, class: &'a ClassName, source: &str) -> Self {
        let mut scope = Scope::new(index, style, class.package(), class.local());
        TestFile::parse(source, class.local()).iter().for_each(|file| scope.adopt(file));
        Restater { scope, ending: LineEnding::of(source) }
    }

    /// The imports that the new assertions need and the file lacks.
    pub fn imports(&self) -> Vec<Import> {
        self.scope.imports().iter().cloned().collect()
    }

    /// The statements that assert `expected` of `subject`, or only run it, for a line that starts with `margin`.
    /// `ty` is a primitive type or the value's class at run time. `variable` is a free name, for an exception.
    pub fn statements(
        &mut self,
        subject: &str,
        ty: &Type,
        expected: Option<&Expected>,
        margin: &str,
        variable: &str,
    ) -> String {
        let subject = Expr::Text(on_one_line(subject));
        let lines = match expected {
            None => subject.statement(BODY_INDENT, self.scope.width()),
            Some(Expected::Throws { class, message, extent }) => {
                self.throws(subject, class, message.as_ref().map(|text| (*extent, text)), variable)
            }
            Some(expected) => self.value(subject, ty, expected),
        };
        let conventions = &self.scope.style.conventions;
        let fitted = margins::fitted(&lines.join("\n"), conventions);
        let usual = conventions.indent.repeat(BODY_INDENT / 4);
        let moved = |line: &str| line.strip_prefix(&usual).map_or(line.to_owned(), |rest| format!("{margin}{rest}"));
        self.ending.apply(fitted.lines().map(moved).collect::<Vec<_>>().join("\n").trim_start())
    }

    /// A single value as an expression, for a cell of a table.
    pub fn expression(&mut self, expected: &Expected) -> Option<String> {
        match expected {
            Expected::Equals(Literal::String(text)) => {
                Some(format!("\"{}\"", literal::spell(text.units(), '"', self.scope.style.encoding).concat()))
            }
            Expected::Equals(value) => Some(literal::write(&mut self.scope, &rounded(value)).flat()),
            Expected::EnumConstant(class, name) if self.is_accessible(class) => {
                Some(format!("{}.{name}", self.scope.class(class)))
            }
            _ => None,
        }
    }

    fn value(&mut self, subject: Expr, ty: &Type, expected: &Expected) -> Vec<String> {
        let ty = match (expected, ty) {
            (Expected::Elements(_), Type::Class(..)) => Some(Type::class("java/util/List")),
            // An `Integer` may be declared as `Object`, so the assertion must not rely on unboxing it.
            (_, Type::Class(..)) if ty.unboxed().is_some() => None,
            _ => Some(ty.clone()),
        };
        let expected = match expected {
            Expected::InstanceOf(class) if !self.is_accessible(class) => &Expected::NotNull,
            other => other,
        };
        let assertions = self.asserter().value(expected, TypedExpr { expr: subject, ty }, &[]);
        assertions.iter().flat_map(|assertion| assertion.statement(BODY_INDENT, self.scope.width())).collect()
    }

    fn throws(&mut self, action: Expr, class: &ClassName, message: Option<Message>, variable: &str) -> Vec<String> {
        let mut lineage = std::iter::once(class.clone()).chain(self.scope.index.supertypes(class));
        let class = lineage.find(|it| self.is_accessible(it)).unwrap_or(ClassName::new("java/lang/Exception"));
        let width = self.scope.width();
        match self.asserter().throws(&class, message, action, None, |_| variable.to_owned()) {
            ExceptionCheck::Assertion(assertion) => assertion.statement(BODY_INDENT, width),
            ExceptionCheck::TryCatch(lines) => lines,
            ExceptionCheck::Caught { variable, call, check } => {
                let modifier = if self.scope.style.conventions.finals.locals { "final " } else { "" };
                let declaration = Expr::Text(format!("{modifier}{} {variable}", self.scope.class(&class))).assign(call);
                [declaration.statement(BODY_INDENT, width), vec![String::new()], check.statement(BODY_INDENT, width)]
                    .concat()
            }
        }
    }

    fn asserter(&mut self) -> Asserter<'_, 'a> {
        Asserter { library: self.scope.style.conventions.assertions, scope: &mut self.scope, value_name: None }
    }

    fn is_accessible(&self, class: &ClassName) -> bool {
        self.scope.index.is_accessible(class, self.scope.package)
    }
}

/// Joins the lines of an expression, and leaves the spaces in its strings alone.
fn on_one_line(code: &str) -> String {
    let all = tokens::code(code);
    let mut line = String::new();
    for (at, token) in all.iter().enumerate() {
        let gap = at.checked_sub(1).map_or("", |before| &code[all[before].range().end..token.start]);
        let is_tight = [".", ")"].contains(&token.text) || line.ends_with('(');
        line += if gap.is_empty() || is_tight { "" } else { " " };
        line += token.text;
    }
    line
}
