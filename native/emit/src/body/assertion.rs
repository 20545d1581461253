//! What was observed, as JUnit assertions whose overload is never in doubt.

use mockless_model::{AssertionLibrary, ClassName, Expected, Literal, Nesting, Primitive, Text, Type};

use super::Body;
use super::expression::{Context, Value};
use super::steps::{Action, INDENT, Section};
use crate::layout::Expr;
use crate::{Framework, assertions, junit, literal};

/// Of a longer string, only the length and the start are asserted.
const LONGEST_EXPECTED: usize = 4_000;
const ASSERTED_START: usize = 60;

pub fn reads_twice(expected: &Expected) -> bool {
    matches!(expected, Expected::Equals(Literal::String(text)) if text.units().len() > LONGEST_EXPECTED)
}

impl Body<'_, '_> {
    pub(super) fn expect(&mut self, at: usize, section: Section, expected: &Expected, actual: Value) {
        let assertion = match expected {
            Expected::Equals(Literal::String(text)) if reads_twice(expected) => {
                self.expect(at, section, &Expected::Length(text.units().len()), actual.clone());
                return self.expect(at, section, &Expected::StartsWith(start_of(text)), actual);
            }
            Expected::Equals(literal) => self.equals(at, literal, actual),
            Expected::EnumConstant(..) if self.form.expected.contains_key(&at) => {
                self.assert("assertEquals", [Expr::text(&self.form.expected[&at]), actual.expr])
            }
            Expected::EnumConstant(class, constant) => self.enum_constant(class, constant, actual),
            Expected::Elements(elements) => self.has_elements(elements, actual),
            Expected::Length(length) => {
                let measured = match actual.ty {
                    Some(Type::Array(_)) => actual.expr.dot(Expr::text("length")),
                    _ => self.convert(actual, &Type::string()).expr.invoke("length", vec![]),
                };
                self.assert("assertEquals", [Expr::text(length.to_string()), measured])
            }
            Expected::StartsWith(start) => {
                let start = self.literal(&Literal::String(start.clone())).expr;
                let check = self.convert(actual, &Type::string()).expr.invoke("startsWith", vec![start]);
                self.assert("assertTrue", [check])
            }
            Expected::Same(var) => {
                let same = self.variable(*var, Context::Open).expr;
                self.assert("assertSame", [same, actual.expr])
            }
            Expected::EqualTo(var) => {
                let other = self.variable(*var, Context::Open).expr;
                self.assert("assertEquals", [other, actual.expr])
            }
            Expected::InstanceOf(class) => {
                let class = self.scope.class(class);
                if self.library != AssertionLibrary::Framework || junit::offers(self.scope, "assertInstanceOf", "(") {
                    self.assert("assertInstanceOf", [Expr::Text(class + ".class"), actual.expr])
                } else {
                    self.assert("assertTrue", [Expr::Suffixed(Box::new(actual.expr), format!(" instanceof {class}"))])
                }
            }
            Expected::NotNull | Expected::Throws { .. } => self.assert("assertNotNull", [actual.expr]),
        };
        self.add(at, section, Action::Assert(assertion));
    }

    pub(super) fn expect_exception(&mut self, at: usize, section: Section, class: &ClassName, message: Option<&Text>) {
        let exception = self.scope.class(class);
        let thrown_before = self.thrown.len();
        let mut action = self.expression(at, if self.stands_alone(at) { Context::Typed } else { Context::Open }).expr;
        if !self.stands_alone(at) {
            action = Expr::call(self.scope.named("java/util/Objects") + ".hashCode", vec![action]);
        }
        let inside = self.thrown.split_off(thrown_before);

        if self.library != AssertionLibrary::AssertJ && !junit::has_assert_throws(self.scope) {
            self.thrown.extend(inside.into_iter().filter(|other| !self.scope.index.is_subclass(other, class)));
            let lines = self.try_and_catch(at, &action, class, message);
            return self.add(at, section, Action::Lines(lines));
        }
        let arguments = [Expr::Text(format!("{exception}.class")), self.deferred(at, action)];
        let Some(message) = message else {
            let assertion = self.assert("assertThrows", arguments);
            return self.add(at, section, Action::Assert(assertion));
        };
        if self.library == AssertionLibrary::AssertJ {
            let (is_whole, text) = self.message(at, message);
            let check = if is_whole { "hasMessage" } else { "hasMessageStartingWith" };
            let assertion = self.assert("assertThrows", arguments).invoke(check, vec![text]);
            return self.add(at, section, Action::Assert(assertion));
        }
        let assertion = self.assert(junit::catching_assertion(self.scope), arguments);
        let thrown = self.variables.fresh("thrown");
        let ty = if self.uses_var() { "var" } else { &exception };
        self.add(at, section, Action::Run(Expr::Text(format!("{ty} {thrown}")).assign(assertion)));
        let check = self.has_message(at, &thrown, message);
        self.add(at, section.checking(), Action::Assert(check));
    }

    /// A lambda, or `account::close` where that cannot mean another method.
    fn deferred(&self, at: usize, action: Expr) -> Expr {
        if let Expr::Dot(receiver, call) = &action
            && let (Expr::Text(receiver), Expr::List { head, items, .. }) = (&**receiver, &**call)
            && items.is_empty()
            && !head.starts_with(['<'])
            && !head.starts_with("new ")
            && self.callees[at].as_ref().is_some_and(|callee| !callee.is_overloaded())
        {
            return Expr::Text(format!("{receiver}::{head}"));
        }
        Expr::Prefixed("() -> ".to_owned(), Box::new(action))
    }

    /// For JUnit before 4.13.
    fn try_and_catch(&mut self, at: usize, action: &Expr, class: &ClassName, message: Option<&Text>) -> Vec<String> {
        let exception = self.scope.class(class);
        let caught = self.variables.fresh("expected");
        let line = |indent: usize, text: String| vec![" ".repeat(indent) + &text];
        let complaint = self.literal(&Literal::string(&format!("Expected {exception}"))).expr;
        let (mut checks, width) = (Vec::new(), self.scope.width());
        if self.scope.index.is_subclass(&ClassName::new("java/lang/AssertionError"), class) {
            // This catch takes the error of `fail` too.
            let is_ours = complaint.clone().invoke("equals", vec![Expr::text(&caught).invoke("getMessage", vec![])]);
            checks.extend(self.assert("assertFalse", [complaint.clone(), is_ours]).statement(INDENT + 4, width));
        }
        if let Some(message) = message {
            checks.extend(self.has_message(at, &caught, message).statement(INDENT + 4, width));
        }
        if checks.is_empty() {
            checks = line(INDENT + 4, crate::source::marker::STOCK_COMMENT.to_owned());
        }
        [
            line(INDENT, "try {".to_owned()),
            action.statement(INDENT + 4, width),
            self.assert("fail", [complaint]).statement(INDENT + 4, width),
            line(INDENT, format!("}} catch ({exception} {caught}) {{")),
            checks,
            line(INDENT, "}".to_owned()),
        ]
        .concat()
    }

    fn has_message(&mut self, at: usize, exception: &str, message: &Text) -> Expr {
        let actual = Expr::text(exception).invoke("getMessage", vec![]);
        match self.message(at, message) {
            (true, whole) => self.assert("assertEquals", [whole, actual]),
            (false, start) => self.assert("assertTrue", [actual.invoke("startsWith", vec![start])]),
        }
    }

    /// As much of it as is asserted, and whether that is all.
    fn message(&mut self, at: usize, message: &Text) -> (bool, Expr) {
        let is_whole = message.units().len() <= LONGEST_EXPECTED;
        (is_whole, self.expected(at, &Literal::String(if is_whole { message.clone() } else { start_of(message) })).expr)
    }

    /// The literal, or the name that stands for it.
    fn expected(&mut self, at: usize, value: &Literal) -> Value {
        match self.form.expected.get(&at) {
            Some(name) => Value { expr: Expr::text(name), ty: value.ty() },
            None => self.literal(value),
        }
    }

    fn equals(&mut self, at: usize, expected: &Literal, actual: Value) -> Expr {
        let primitive = actual.ty.as_ref().and_then(Type::unboxed);
        let is_boxed = actual.ty.as_ref().is_some_and(Type::is_reference);
        let written = match (expected, primitive) {
            (Literal::Null, _) => return self.assert("assertNull", [actual.expr]),
            (Literal::Boolean(true), Some(_)) => return self.assert("assertTrue", [actual.expr]),
            (Literal::Boolean(false), Some(_)) => return self.assert("assertFalse", [actual.expr]),
            (Literal::Float(_) | Literal::Double(_), Some(_)) => return self.is_close_to(at, expected, actual),
            (Literal::Bytes(_) | Literal::Chars(_), _) => {
                let content = self.expected(at, expected);
                let actual = self.convert(actual, content.ty.as_ref().unwrap_or(&Type::Void)).expr;
                return self.assert("assertArrayEquals", [content.expr, actual]);
            }
            (Literal::Class(Type::Class(class, _)), _)
                if !self.scope.index.is_accessible(class, self.scope.package) =>
            {
                return self.is_named(&class.binary(), actual, "java/lang/Class", "getName");
            }
            _ if self.library != AssertionLibrary::Framework => self.expected(at, expected).expr,
            (_, Some(_)) if !is_boxed && self.form.expected.contains_key(&at) => self.expected(at, expected).expr,
            (_, Some(_)) if !is_boxed => literal::write_uncast(self.scope, expected),
            // Before Jupiter 5.4, `(long, long)` and `(Object, Object)` both apply to a primitive and a wrapper.
            (_, Some(primitive)) if !junit::offers(self.scope, "assertEquals", "(ILjava/lang/Integer;)") => {
                let value = self.expected(at, expected);
                self.convert(value, &Type::class(primitive.wrapper())).expr
            }
            _ => self.expected(at, expected).expr,
        };
        self.assert("assertEquals", [written, actual.expr])
    }

    fn is_close_to(&mut self, at: usize, expected: &Literal, actual: Value) -> Expr {
        let value = self.expected(at, &rounded(expected));
        if let Some(tolerance) = tolerance(std::slice::from_ref(expected)) {
            return self.assert("assertEquals", [value.expr, actual.expr, Expr::Text(tolerance)]);
        }
        let wrapper = value.ty.as_ref().map_or(Type::object(), Type::boxed);
        let tells_all_apart = match self.library {
            AssertionLibrary::Framework => self.scope.style.framework == Framework::Jupiter,
            AssertionLibrary::AssertJ => {
                literal::named_constant(expected).is_some() && !self.form.expected.contains_key(&at)
            }
            AssertionLibrary::Hamcrest | AssertionLibrary::Truth => true,
        };
        if tells_all_apart && actual.ty == value.ty {
            return self.assert("assertEquals", [value.expr, actual.expr]);
        }
        let pair = [value, actual].map(|side| self.convert(side, &wrapper).expr);
        self.assert("assertEquals", pair)
    }

    fn enum_constant(&mut self, class: &ClassName, constant: &str, actual: Value) -> Expr {
        let index = self.scope.index;
        // A constant with a body has an anonymous class of its own.
        let body = index.class(class).filter(|info| matches!(info.nesting, Nesting::Local { .. }));
        let class = body.as_ref().and_then(|info| info.superclass.as_ref()?.class_name()).unwrap_or(class);
        if !index.is_accessible(class, self.scope.package) {
            return self.is_named(constant, actual, "java/lang/Enum", "name");
        }
        if index.class(class).is_some_and(|info| info.fields.iter().any(|f| &*f.name == constant && f.deprecated)) {
            self.scope.warn_deprecated();
        }
        let constant = Expr::Text(format!("{}.{constant}", self.scope.class(class)));
        self.assert("assertEquals", [constant, actual.expr])
    }

    /// For a class or an enum constant that the test cannot mention.
    fn is_named(&mut self, name: &str, mut actual: Value, class: &str, getter: &str) -> Expr {
        if !actual.ty.as_ref().is_some_and(|ty| ty.is_class(class)) {
            actual = self.convert(actual, &Type::Class(ClassName::new(class), vec![Type::Wildcard]));
        }
        let name = self.literal(&Literal::string(name)).expr;
        self.assert("assertEquals", [name, actual.expr.invoke(getter, vec![])])
    }

    fn has_elements(&mut self, elements: &[Literal], actual: Value) -> Expr {
        let Some(Type::Array(element)) = &actual.ty else {
            let values: Vec<Value> = elements.iter().map(|element| self.literal(element)).collect();
            if actual.ty.as_ref().is_some_and(|ty| ty.is_class("java/util/List"))
                && !elements.contains(&Literal::Null)
                && let Some(assertion) = assertions::has_items(
                    self.scope,
                    self.library,
                    &actual.expr,
                    values.iter().map(|it| it.expr.clone()).collect(),
                )
            {
                return assertion;
            }
            let list = self.list(values, !elements.contains(&Literal::Null));
            return self.assert("assertEquals", [list, actual.expr]);
        };
        if elements.is_empty() {
            return self.assert("assertEquals", [Expr::text("0"), actual.expr.dot(Expr::text("length"))]);
        }
        let is_offered =
            self.scope.style.framework != Framework::TestNg || junit::offers(self.scope, "assertEquals", "([D[DD)");
        let is_rounded = is_offered && !element.is_reference();
        let write = if element.is_reference() { literal::write } else { literal::write_uncast };
        let items =
            elements.iter().map(|it| write(self.scope, &if is_rounded { rounded(it) } else { it.clone() })).collect();
        let is_plain = element.unboxed().is_some() || **element == Type::string();
        let array = self.scope.ty(&Type::array(if is_plain { (**element).clone() } else { Type::object() }));
        let mut arguments = vec![Expr::array(&array, items), actual.expr];
        if let Type::Primitive(Primitive::Float | Primitive::Double) = **element {
            let exact = (self.scope.style.framework == Framework::Junit4).then(|| "0".to_owned());
            arguments.extend(tolerance(elements).or(exact).filter(|_| is_offered).map(Expr::Text));
        }
        self.assert("assertArrayEquals", arguments)
    }

    fn assert(&mut self, name: &str, arguments: impl Into<Vec<Expr>>) -> Expr {
        assertions::write(self.scope, self.library, name, arguments.into())
    }
}

fn start_of(text: &Text) -> Text {
    Text::from(text.units()[..ASSERTED_START].to_vec())
}

/// About the ninth digit of the largest double, or the fifth of a float. None where only the very value will do.
pub fn tolerance(values: &[Literal]) -> Option<String> {
    let magnitude = |literal: &Literal| {
        let value = match *literal {
            Literal::Float(value) => f64::from(value),
            Literal::Double(value) => value,
            _ => return None,
        };
        let is_special = literal::named_constant(literal).is_some() || (value == 0.0 && value.is_sign_negative());
        (!is_special).then_some(value.abs())
    };
    let largest = values.iter().filter_map(magnitude).reduce(f64::max)?;
    let exponent = if largest == 0.0 { 0 } else { largest.log10().floor() as i32 };
    match values[0] {
        Literal::Float(_) => (exponent > -38).then(|| format!("1e{}f", exponent - 5)),
        _ => (exponent > -300).then(|| format!("1e{}", if exponent.abs() <= 3 { -9 } else { exponent - 9 })),
    }
}

/// To twelve digits, which is well within the tolerance and makes `0.3` of `0.30000000000000004`.
pub fn rounded(literal: &Literal) -> Literal {
    let (Literal::Double(value), Some(tolerance)) = (literal, tolerance(std::slice::from_ref(literal))) else {
        return literal.clone();
    };
    let is_near = |near: &f64| tolerance.parse().is_ok_and(|tolerance: f64| (near - value).abs() < tolerance / 10.0);
    Literal::Double(format!("{value:.11e}").parse().ok().filter(is_near).unwrap_or(*value))
}
