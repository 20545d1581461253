//! Writes a program and its assertions as the statements of a Java method.

mod call;
mod chaining;
mod checks;
mod exchange;
mod expression;
mod grouping;
mod plan;
mod steps;

use std::collections::{BTreeMap, BTreeSet};

use mockless_model::{Arg, AssertionLibrary, ClassName, Expected, Member, OpKind, Program, TestCase, Type};

use crate::Refactoring;
use crate::callee::Callee;
use crate::layout::Expr;
use crate::names::variables::Variables;
use crate::scope::Scope;
use crate::typed::is_reifiable;
use expression::Context;
use plan::Placement;
pub use steps::Spans;
use steps::{Action, Section, Step};

/// What the enclosing method asks of its statements. Statements are given by their position in the program.
#[derive(Clone)]
pub struct BodyOptions {
    pub level: Refactoring,
    /// The names that fields and parameters have taken.
    pub taken: Variables,
    /// The statements whose results go to fields.
    pub fields: BTreeMap<usize, String>,
    /// The statements whose results are to be closed.
    pub resources: BTreeSet<usize>,
    /// For each statement that has one, the parameter or constant to write in place of its expected value.
    pub expected: BTreeMap<usize, String>,
    /// The statement whose one argument is returned.
    pub result: Option<usize>,
    /// For each statement that registers something, the static method that removes it again, with its argument.
    pub removals: BTreeMap<usize, (Member, Arg)>,
    /// The field that collects those calls for the tear-down.
    pub removal_list: String,
}

impl BodyOptions {
    pub fn new(level: Refactoring, taken: Variables) -> BodyOptions {
        let (fields, resources, expected, removals, removal_list) = Default::default();
        BodyOptions { level, taken, fields, resources, expected, result: None, removals, removal_list }
    }

    /// Whether a statement's result needs a name, as a field, as a resource to close or as something to remove again.
    fn is_named(&self, at: usize) -> bool {
        self.fields.contains_key(&at)
            || self.resources.contains(&at)
            || self.removals.values().any(|(_, arg)| *arg == Arg::Var(at))
    }
}

/// The statements of a method. The compiler warnings that they raise are left in the scope, for the caller to suppress.
pub struct Statements {
    /// The method's `throws` clause with a space before it, or nothing.
    pub throws: String,
    steps: Vec<Step>,
    width: usize,
}

impl Statements {
    pub fn write(scope: &mut Scope, test: &TestCase, options: &BodyOptions) -> Statements {
        let (index, package, width) = (scope.index, scope.package, scope.width());
        let callees: Vec<_> = (0..test.program.len()).map(|at| Callee::of(index, package, &test.program, at)).collect();
        let test = &chaining::chain_builders(index, package, test, &callees, options);
        let places = plan::places(index, package, test, &callees, options);
        let mut given = options.taken.clone();
        options.fields.iter().for_each(|(&at, name)| given.give(at, name));
        let named = (0..places.len()).filter(|&at| places[at] == Placement::Variable);
        let variables = Variables::choose(index, package, test, &callees, named.collect(), given);
        let library = match options.level {
            Refactoring::Plain => AssertionLibrary::Framework,
            _ => scope.style.conventions.assertions,
        };
        let (thrown, steps) = Default::default();
        let mut body = Body { scope, test, options, library, callees: &callees, places, variables, thrown, steps };
        for at in 0..test.program.len() {
            if !body.steps.is_empty() && starts_bean(&test.program, at) {
                body.add(at, Section::Arrange, Action::Lines(vec![String::new()]));
            }
            body.statement(at);
        }
        body.group_assertions();
        Statements { throws: body.throws_clause(), steps: body.steps, width }
    }

    /// Writes a program that has no call under test and no assertions, such as a helper's.
    pub fn of_program(scope: &mut Scope, program: &Program, options: &BodyOptions) -> Statements {
        Statements::write(scope, &TestCase::new(program.clone(), program.len(), BTreeMap::new()), options)
    }

    /// Appends the statements to `lines`, indented for a method of the test class.
    pub fn print(&self, lines: &mut Vec<String>) -> Spans {
        steps::print(&self.steps, self.width, lines)
    }
}

/// Whether the statement makes an object whose private fields are then set, which reads best as a paragraph.
fn starts_bean(program: &Program, at: usize) -> bool {
    let is_injection = |op: &OpKind| matches!(op, OpKind::Block(block) if block.is_field_setter());
    program.statements[at..].iter().any(|it| is_injection(&it.op.kind) && it.args[0] == Arg::Var(at))
}

struct Body<'a, 's> {
    scope: &'a mut Scope<'s>,
    test: &'a TestCase,
    options: &'a BodyOptions,
    library: AssertionLibrary,
    callees: &'a [Option<Callee>],
    places: Vec<Placement>,
    variables: Variables,
    /// The checked exceptions that the statements written so far can throw.
    thrown: Vec<ClassName>,
    steps: Vec<Step>,
}

impl Body<'_, '_> {
    fn statement(&mut self, at: usize) {
        if let OpKind::Exchange(exchange) = &self.test.program.statements[at].op.kind {
            return self.exchange(at, exchange);
        }
        let section = match at.cmp(&self.test.focus) {
            std::cmp::Ordering::Less => Section::Arrange,
            std::cmp::Ordering::Equal => Section::Act,
            std::cmp::Ordering::Greater => Section::Assert,
        };
        if let Some((method, arg)) = self.options.removals.get(&at) {
            let name = format!("{}.{}", self.scope.class(&method.owner), method.name);
            let call = Expr::call(name, vec![self.argument(arg, Context::Typed).expr]);
            let lambda = Expr::Prefixed("() -> ".to_owned(), Box::new(call));
            let push = Expr::call(format!("{}.push", self.options.removal_list), vec![lambda]);
            self.add(at, Section::Arrange, Action::Run(push));
        }
        match (self.places[at], self.test.expected.get(&at)) {
            (Placement::Nowhere | Placement::Inline, _) => {}
            (_, Some(Expected::Throws { class, message, extent })) => {
                self.expect_exception(at, section, class, message.as_ref().map(|text| (*extent, text)))
            }
            (Placement::Line, None) => {
                let mut expr = self.expression(at, Context::Typed).expr;
                if self.options.result == Some(at) {
                    expr = Expr::Prefixed("return ".to_owned(), Box::new(expr));
                }
                self.add(at, section, Action::Run(expr));
            }
            (Placement::Line, Some(expected)) => {
                let actual = self.actual(at);
                self.expect(at, section, expected, actual);
            }
            (Placement::Variable, expected) => {
                self.declare(at, section);
                if let Some(expected) = expected {
                    let actual = self.variable(at, Context::Open);
                    self.expect(at, section.checking(), expected, actual);
                }
            }
        }
    }

    fn declare(&mut self, at: usize, section: Section) {
        let (ty, name) = (self.test.program.type_of(at), self.variables.name(at).to_owned());
        let declaration = if self.options.fields.contains_key(&at) {
            Expr::Text(name).assign(self.expression(at, Context::Typed).expr)
        } else if self.uses_var() && self.shows_its_type(at) {
            Expr::Text(format!("var {name}")).assign(self.expression(at, Context::Open).expr)
        } else {
            let value = self.expression(at, Context::Typed).expr;
            let is_typed = self.test.program.statements[at].op.kind == OpKind::ArrayOf && is_reifiable(ty);
            let value = if is_typed { value.without_array_type() } else { value };
            Expr::Text(format!("{} {name}", self.scope.ty(ty))).assign(value)
        };
        if !self.options.resources.contains(&at) {
            return self.add(at, section, Action::Run(declaration));
        }
        for exception in crate::resources::close_throws(self.scope.index, ty) {
            if exception.is_class("java/lang/Exception") {
                self.scope.warn("try");
            }
            self.may_throw(&exception);
        }
        self.add(at, section, Action::Open(declaration));
    }

    fn uses_var(&self) -> bool {
        self.options.level > Refactoring::Plain
            && self.scope.style.conventions.uses_var
            && self.scope.style.release >= 10
    }

    /// Whether `var` would give the variable the type that the program has for it.
    fn shows_its_type(&self, at: usize) -> bool {
        let op = &self.test.program.statements[at].op;
        let is_exact = match (&op.kind, &self.callees[at]) {
            (OpKind::Construct(member), _) => op.returns.class_name() == Some(&member.owner),
            (OpKind::Call(_) | OpKind::CallStatic(_), Some(callee)) => {
                callee.method.returns.substitute(&callee.bindings()) == op.returns
            }
            (kind, _) => matches!(kind, OpKind::Block(_) | OpKind::Cast | OpKind::ArrayOf | OpKind::ArrayOfLength),
        };
        is_exact && op.returns.is_reference()
    }

    fn add(&mut self, statement: usize, section: Section, action: Action) {
        self.steps.push(Step { statement, section, action });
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
        let class = if only_exceptions { "java/lang/Exception" } else { "java/lang/Throwable" };
        format!(" throws {}", self.scope.named(class))
    }

    fn is_a(&self, class: &ClassName, ancestor: &str) -> bool {
        self.scope.index.is_subclass(class, &ClassName::new(ancestor))
    }
}
