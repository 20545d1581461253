//! What was observed, as JUnit assertions whose overload is never in doubt.

use mockless_model::{ClassName, Expected, Literal, Nesting, Primitive, Text, Type};

use super::expression::{Context, Value};
use super::{Body, INDENT, Section, Step};
use crate::layout::Expr;
use crate::{Framework, junit, literal};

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
            Expected::Equals(literal) => self.equals(literal, actual),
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
                if junit::offers(self.scope, "assertInstanceOf", "(") {
                    self.assert("assertInstanceOf", [Expr::Text(class + ".class"), actual.expr])
                } else {
                    self.assert("assertTrue", [Expr::Suffixed(Box::new(actual.expr), format!(" instanceof {class}"))])
                }
            }
            Expected::NotNull | Expected::Throws { .. } => self.assert("assertNotNull", [actual.expr]),
        };
        self.add(at, section, &assertion);
    }

    pub(super) fn expect_exception(&mut self, at: usize, section: Section, class: &ClassName, message: Option<&Text>) {
        let exception = self.scope.class(class);
        let thrown_before = self.thrown.len();
        let mut action = self.expression(at, if self.stands_alone(at) { Context::Typed } else { Context::Open }).expr;
        if !self.stands_alone(at) {
            action = Expr::call(self.scope.named("java/util/Objects") + ".hashCode", vec![action]);
        }
        let inside = self.thrown.split_off(thrown_before);

        if !junit::has_assert_throws(self.scope) {
            self.thrown.extend(inside.into_iter().filter(|other| !self.scope.index.is_subclass(other, class)));
            let lines = self.try_and_catch(&action, class, message);
            return self.steps.push(Step { statement: at, section, lines });
        }
        let lambda = Expr::Prefixed("() -> ".to_owned(), Box::new(action));
        let name = if message.is_some() { junit::catching_assertion(self.scope) } else { "assertThrows" };
        let assertion = self.assert(name, [Expr::Text(format!("{exception}.class")), lambda]);
        let Some(message) = message else { return self.add(at, section, &assertion) };
        let thrown = self.variables.fresh("thrown");
        self.add(at, section, &Expr::Text(format!("{exception} {thrown}")).assign(assertion));
        let check = self.has_message(&thrown, message);
        self.add(at, section.checking(), &check);
    }

    /// For JUnit before 4.13.
    fn try_and_catch(&mut self, action: &Expr, class: &ClassName, message: Option<&Text>) -> Vec<String> {
        let exception = self.scope.class(class);
        let caught = self.variables.fresh("expected");
        let line = |indent: usize, text: String| vec![" ".repeat(indent) + &text];
        let complaint = self.literal(&Literal::string(&format!("Expected {exception}"))).expr;
        let mut checks = Vec::new();
        if self.scope.index.is_subclass(&ClassName::new("java/lang/AssertionError"), class) {
            // This catch takes the error of `fail` too.
            let is_ours = complaint.clone().invoke("equals", vec![Expr::text(&caught).invoke("getMessage", vec![])]);
            checks.extend(self.assert("assertFalse", [complaint.clone(), is_ours]).statement(INDENT + 4));
        }
        if let Some(message) = message {
            checks.extend(self.has_message(&caught, message).statement(INDENT + 4));
        }
        if checks.is_empty() {
            checks = line(INDENT + 4, "// This is the expected outcome.".to_owned());
        }
        [
            line(INDENT, "try {".to_owned()),
            action.statement(INDENT + 4),
            self.assert("fail", [complaint]).statement(INDENT + 4),
            line(INDENT, format!("}} catch ({exception} {caught}) {{")),
            checks,
            line(INDENT, "}".to_owned()),
        ]
        .concat()
    }

    fn has_message(&mut self, exception: &str, message: &Text) -> Expr {
        let actual = Expr::text(exception).invoke("getMessage", vec![]);
        if message.units().len() > LONGEST_EXPECTED {
            let start = self.literal(&Literal::String(start_of(message))).expr;
            return self.assert("assertTrue", [actual.invoke("startsWith", vec![start])]);
        }
        let message = self.literal(&Literal::String(message.clone())).expr;
        self.assert("assertEquals", [message, actual])
    }

    fn equals(&mut self, expected: &Literal, actual: Value) -> Expr {
        let primitive = actual.ty.as_ref().and_then(Type::unboxed);
        let is_boxed = actual.ty.as_ref().is_some_and(Type::is_reference);
        let written = match (expected, primitive) {
            (Literal::Null, _) => return self.assert("assertNull", [actual.expr]),
            (Literal::Boolean(true), Some(_)) => return self.assert("assertTrue", [actual.expr]),
            (Literal::Boolean(false), Some(_)) => return self.assert("assertFalse", [actual.expr]),
            (Literal::Float(_) | Literal::Double(_), Some(_)) => return self.is_close_to(expected, actual),
            (Literal::Bytes(_) | Literal::Chars(_), _) => {
                let content = self.literal(expected);
                let actual = self.convert(actual, content.ty.as_ref().unwrap_or(&Type::Void)).expr;
                return self.assert("assertArrayEquals", [content.expr, actual]);
            }
            (Literal::Class(Type::Class(class, _)), _)
                if !self.scope.index.is_accessible(class, self.scope.package) =>
            {
                return self.is_named(&class.binary(), actual, "java/lang/Class", "getName");
            }
            (_, Some(_)) if !is_boxed => literal::write_uncast(self.scope, expected),
            // Before Jupiter 5.4, `(long, long)` and `(Object, Object)` both apply to a primitive and a wrapper.
            (_, Some(primitive)) if !junit::offers(self.scope, "assertEquals", "(ILjava/lang/Integer;)") => {
                let value = self.literal(expected);
                self.convert(value, &Type::class(primitive.wrapper())).expr
            }
            _ => self.literal(expected).expr,
        };
        self.assert("assertEquals", [written, actual.expr])
    }

    fn is_close_to(&mut self, expected: &Literal, actual: Value) -> Expr {
        let value = self.literal(&rounded(expected));
        if let Some(tolerance) = tolerance(std::slice::from_ref(expected)) {
            return self.assert("assertEquals", [value.expr, actual.expr, Expr::Text(tolerance)]);
        }
        let wrapper = value.ty.as_ref().map_or(Type::object(), Type::boxed);
        if self.scope.style.framework == Framework::Jupiter && actual.ty == value.ty {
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
            let list = self.list(values, !elements.contains(&Literal::Null));
            return self.assert("assertEquals", [list, actual.expr]);
        };
        if elements.is_empty() {
            return self.assert("assertEquals", [Expr::text("0"), actual.expr.dot(Expr::text("length"))]);
        }
        let write = if element.is_reference() { literal::write } else { literal::write_uncast };
        let items = elements.iter().map(|element| write(self.scope, element)).collect();
        let is_plain = element.unboxed().is_some() || **element == Type::string();
        let array = self.scope.ty(&Type::array(if is_plain { (**element).clone() } else { Type::object() }));
        let mut arguments = vec![Expr::array(&array, items), actual.expr];
        if let Type::Primitive(Primitive::Float | Primitive::Double) = **element {
            let exact = (self.scope.style.framework == Framework::Junit4).then(|| "0".to_owned());
            let is_offered =
                self.scope.style.framework != Framework::TestNg || junit::offers(self.scope, "assertEquals", "([D[DD)");
            arguments.extend(tolerance(elements).or(exact).filter(|_| is_offered).map(Expr::Text));
        }
        self.assert("assertArrayEquals", arguments)
    }

    fn assert(&mut self, name: &str, arguments: impl Into<Vec<Expr>>) -> Expr {
        junit::assertion(self.scope, name, arguments.into())
    }
}

fn start_of(text: &Text) -> Text {
    Text::from(text.units()[..ASSERTED_START].to_vec())
}

/// About the ninth digit of the largest double, or the fifth of a float. None where only the very value will do.
fn tolerance(values: &[Literal]) -> Option<String> {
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

/// `0.30000000000000004` as `0.3`, which is well within the tolerance.
fn rounded(literal: &Literal) -> Literal {
    let (Literal::Double(value), Some(_)) = (literal, tolerance(std::slice::from_ref(literal))) else {
        return literal.clone();
    };
    let to_digits = |decimals: usize| format!("{value:.decimals$e}").parse::<f64>().ok();
    Literal::Double(to_digits(13).filter(|&near| Some(near) == to_digits(8)).unwrap_or(*value))
}
