//! One test case as the statements of a method.

mod assertion;
mod call;
pub mod callee;
mod chaining;
mod expression;
mod plan;

use mockless_model::{ClassName, Expected, OpKind, TestCase, Type};

use crate::helpers::Helpers;
use crate::junit;
use crate::layout::Expr;
use crate::names::variables::Variables;
use crate::scope::Scope;
use callee::Callee;
use expression::Context;
pub use expression::is_reifiable;
use plan::Place;

const INDENT: usize = 8;

/// A test method that still lacks its name.
pub struct Method {
    annotations: Vec<String>,
    visibility: &'static str,
    throws: String,
    steps: Vec<Step>,
}

struct Step {
    statement: usize,
    section: Section,
    lines: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    Arrange,
    Act,
    Assert,
}

impl Method {
    pub fn write(scope: &mut Scope, helpers: &Helpers, test: &TestCase) -> Method {
        let (index, package) = (scope.index, scope.package);
        let callees: Vec<_> = (0..test.program.len()).map(|at| Callee::of(index, package, &test.program, at)).collect();
        let test = &chaining::chain_builders(index, package, test, &callees);
        let places = plan::places(index, package, test, &callees);
        let named = (0..places.len()).filter(|&at| places[at] == Place::Variable);
        let variables = Variables::choose(index, package, test, &callees, named.collect());
        let mut body =
            Body { scope, helpers, test, callees: &callees, places, variables, thrown: vec![], steps: vec![] };
        for at in 0..test.program.len() {
            body.statement(at);
        }
        let throws = body.throws_clause();
        let steps = body.steps;
        let annotations = [junit::test_annotation(scope)].into_iter().chain(scope.take_suppression()).collect();
        Method { annotations, visibility: scope.style.framework.visibility(), throws, steps }
    }

    /// The source, and for each Java statement its first and last line, counted from 0, and the program's statement.
    pub fn print(&self, name: &str) -> (String, Vec<(u32, u32, usize)>) {
        let mut lines: Vec<String> = self.annotations.iter().map(|annotation| format!("    {annotation}")).collect();
        lines.push(format!("    {}void {name}(){} {{", self.visibility, self.throws));
        let mut spans = Vec::new();
        for (position, step) in self.steps.iter().enumerate() {
            if position > 0 && self.steps[position - 1].section != step.section {
                lines.push(String::new());
            }
            spans.push((lines.len() as u32, (lines.len() + step.lines.len() - 1) as u32, step.statement));
            lines.extend(step.lines.iter().cloned());
        }
        (lines.join("\n") + "\n    }\n", spans)
    }
}

struct Body<'a, 's> {
    scope: &'a mut Scope<'s>,
    helpers: &'a Helpers,
    test: &'a TestCase,
    callees: &'a [Option<Callee>],
    places: Vec<Place>,
    variables: Variables,
    /// The checked exceptions that what was written so far lets out.
    thrown: Vec<ClassName>,
    steps: Vec<Step>,
}

impl Body<'_, '_> {
    fn statement(&mut self, at: usize) {
        let section = match at.cmp(&self.test.focus) {
            std::cmp::Ordering::Less => Section::Arrange,
            std::cmp::Ordering::Equal => Section::Act,
            std::cmp::Ordering::Greater => Section::Assert,
        };
        match (self.places[at], self.test.expected.get(&at)) {
            (Place::Nowhere | Place::Inline, _) => {}
            (_, Some(Expected::Throws { class, message })) => {
                self.expect_exception(at, section, class, message.as_ref())
            }
            (Place::Line, None) => {
                let expr = self.expression(at, Context::Typed).expr;
                self.add(at, section, &expr);
            }
            (Place::Line, Some(expected)) => {
                let actual = self.expression(at, Context::Open);
                self.expect(at, section, expected, actual);
            }
            (Place::Variable, expected) => {
                let ty = self.scope.ty(self.test.program.type_of(at));
                let value = self.expression(at, Context::Typed).expr;
                self.add(at, section, &Expr::Text(format!("{ty} {}", self.variables.name(at))).assign(value));
                if let Some(expected) = expected {
                    let actual = self.variable(at, Context::Open);
                    self.expect(at, section.checking(), expected, actual);
                }
            }
        }
    }

    fn add(&mut self, statement: usize, section: Section, expr: &Expr) {
        self.steps.push(Step { statement, section, lines: expr.statement(INDENT) });
    }

    /// Whether Java accepts the statement's expression as a statement.
    fn stands_alone(&self, at: usize) -> bool {
        use OpKind::{Block, Call, CallStatic, Construct, SetField};
        matches!(
            self.test.program.statements[at].op.kind,
            Construct(_) | CallStatic(_) | Call(_) | SetField(_) | Block(_)
        )
    }

    fn may_throw(&mut self, exception: &Type) {
        let class = exception.class_name().cloned().unwrap_or_else(|| ClassName::new("java/lang/Throwable"));
        if !self.is_a(&class, "java/lang/RuntimeException") && !self.is_a(&class, "java/lang/Error") {
            self.thrown.push(class);
        }
    }

    fn throws_clause(&mut self) -> String {
        if self.thrown.is_empty() {
            return String::new();
        }
        let only_exceptions = self.thrown.iter().all(|class| self.is_a(class, "java/lang/Exception"));
        format!(
            " throws {}",
            self.scope.named(if only_exceptions { "java/lang/Exception" } else { "java/lang/Throwable" })
        )
    }

    fn is_a(&self, class: &ClassName, ancestor: &str) -> bool {
        self.scope.index.is_subclass(class, &ClassName::new(ancestor))
    }
}

impl Section {
    /// Where the assertions on a statement of this section go.
    fn checking(self) -> Section {
        if self == Section::Act { Section::Assert } else { self }
    }
}
