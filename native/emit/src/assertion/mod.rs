//! The one printer of assertions: an [`Expected`] as a JUnit assertion whose overload is never in doubt.
//! A new kind of [`Expected`] needs an arm in [`Asserter::value`], and nothing else in this crate.

mod exception;
pub mod library;
mod tolerance;
mod value;

use mockless_model::{
    AssertionLibrary, ClassName, Expected, Extent, Framework, Literal, Nesting, Primitive, Type, Value,
};

use crate::layout::Expr;
use crate::scope::Scope;
use crate::typed::{self, TypedExpr};
use crate::{junit, literal};
pub use exception::{ExceptionCheck, Message};
pub use tolerance::{rounded, tolerance};

pub struct Asserter<'a, 's> {
    pub scope: &'a mut Scope<'s>,
    pub library: AssertionLibrary,
    /// A constant or a table's parameter to write in place of the expected value.
    pub value_name: Option<&'a str>,
}

/// Whether checking `expected` may take several assertions, so that the actual value needs a variable.
pub fn reads_twice(expected: &Expected) -> bool {
    matches!(expected, Expected::Value(Value::Map(items)) if items.len() > 2)
}

impl Asserter<'_, '_> {
    /// The assertions that `actual` is as expected. `others` has an expression for each of [`Expected::others`].
    pub fn value(&mut self, expected: &Expected, actual: TypedExpr, others: &[(usize, Expr)]) -> Vec<Expr> {
        let compared = |actual: Expr| others.iter().map(|(_, other)| other.clone()).chain([actual]).collect::<Vec<_>>();
        let assertion = match expected {
            Expected::Value(value) => return self.has_value(value, actual, others),
            Expected::Sign(sign) => self.has_sign(*sign, actual.expr),
            Expected::Equals(literal) => self.equals(literal, actual),
            Expected::EnumConstant(class, constant) => self.enum_constant(class, constant, actual),
            Expected::Elements(elements) => self.has_elements(elements, actual),
            Expected::Length(length) => {
                let measured = match actual.ty {
                    Some(Type::Array(_)) => actual.expr.dot(Expr::text("length")),
                    _ => actual.convert(self.scope, &Type::string()).expr.invoke("length", vec![]),
                };
                self.assert("assertEquals", [Expr::text(length.to_string()), measured])
            }
            Expected::StartsWith(start) => {
                let start = literal::write(self.scope, &Literal::String(start.clone()));
                let text = actual.convert(self.scope, &Type::string()).expr;
                self.has_text(text, Extent::Start, start)
            }
            Expected::Contains(part) => {
                let part = literal::write(self.scope, &Literal::String(part.clone()));
                let text = actual.convert(self.scope, &Type::string()).expr;
                self.has_text(text, Extent::Part, part)
            }
            Expected::Same(_) => self.assert("assertSame", compared(actual.expr)),
            Expected::EqualTo(_) => self.assert("assertEquals", compared(actual.expr)),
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
        vec![assertion]
    }

    /// Asserts that a string is `expected`, starts with it or holds it.
    fn has_text(&mut self, actual: Expr, extent: Extent, expected: Expr) -> Expr {
        let method = match extent {
            Extent::Whole => return self.assert("assertEquals", [expected, actual]),
            Extent::Start => "startsWith",
            Extent::Part => "contains",
        };
        let translated = library::has_text(self.scope, self.library, &actual, extent, &expected);
        translated.unwrap_or_else(|| self.assert("assertTrue", [actual.invoke(method, vec![expected])]))
    }

    /// Writes the expected value, or the name that stands for it.
    fn expected(&mut self, value: &Literal) -> TypedExpr {
        match self.value_name {
            Some(name) => TypedExpr { expr: Expr::text(name), ty: value.ty() },
            None => TypedExpr::literal(self.scope, value),
        }
    }

    fn equals(&mut self, expected: &Literal, actual: TypedExpr) -> Expr {
        let primitive = actual.ty.as_ref().and_then(Type::unboxed);
        let is_boxed = actual.ty.as_ref().is_some_and(Type::is_reference);
        let may_be_wrapper = primitive.is_some() || actual.ty.is_none();
        let written = match (expected, primitive) {
            (Literal::Null, _) => return self.assert("assertNull", [actual.expr]),
            (Literal::Boolean(true), Some(_)) => return self.assert("assertTrue", [actual.expr]),
            (Literal::Boolean(false), Some(_)) => return self.assert("assertFalse", [actual.expr]),
            (Literal::Float(_) | Literal::Double(_), Some(_)) => return self.is_close_to(expected, actual),
            (Literal::Bytes(_) | Literal::Chars(_), _) => {
                let content = self.expected(expected);
                let actual = actual.convert(self.scope, content.ty.as_ref().unwrap_or(&Type::Void)).expr;
                return self.assert("assertArrayEquals", [content.expr, actual]);
            }
            (Literal::Class(Type::Class(class, _)), _)
                if !self.scope.index.is_accessible(class, self.scope.package) =>
            {
                return self.is_named(&class.binary(), actual, "java/lang/Class", "getName");
            }
            _ if self.library != AssertionLibrary::Framework => self.expected(expected).expr,
            (_, Some(_)) if !is_boxed && self.value_name.is_some() => self.expected(expected).expr,
            (_, Some(_)) if !is_boxed => literal::write_uncast(self.scope, expected),
            // Box the expected value. Before Jupiter 5.4, `assertEquals` is ambiguous for a primitive and a wrapper.
            _ if may_be_wrapper && !junit::offers(self.scope, "assertEquals", "(ILjava/lang/Integer;)") => {
                let wrapper = expected.ty().map_or(Type::object(), |ty| ty.boxed());
                self.expected(expected).convert(self.scope, &wrapper).expr
            }
            _ => self.expected(expected).expr,
        };
        self.assert("assertEquals", [written, actual.expr])
    }

    fn is_close_to(&mut self, expected: &Literal, actual: TypedExpr) -> Expr {
        let value = self.expected(&rounded(expected));
        if let Some(tolerance) = tolerance(std::slice::from_ref(expected)) {
            return self.assert("assertEquals", [value.expr, actual.expr, Expr::Text(tolerance)]);
        }
        let wrapper = value.ty.as_ref().map_or(Type::object(), Type::boxed);
        let compares_exactly = match self.library {
            AssertionLibrary::Framework => self.scope.style.framework == Framework::Jupiter,
            AssertionLibrary::AssertJ => literal::named_constant(expected).is_some() && self.value_name.is_none(),
            AssertionLibrary::Hamcrest | AssertionLibrary::Truth => true,
        };
        if compares_exactly && actual.ty == value.ty {
            return self.assert("assertEquals", [value.expr, actual.expr]);
        }
        let pair = [value, actual].map(|side| side.convert(self.scope, &wrapper).expr);
        self.assert("assertEquals", pair)
    }

    fn enum_constant(&mut self, class: &ClassName, constant: &str, actual: TypedExpr) -> Expr {
        if let Some(name) = self.value_name {
            return self.assert("assertEquals", [Expr::text(name), actual.expr]);
        }
        let index = self.scope.index;
        // An enum constant with a body has an anonymous class, so the enum itself is that class's superclass.
        let body = index.class(class).filter(|info| matches!(info.nesting, Nesting::Local { .. }));
        let class = body.as_ref().and_then(|info| info.superclass.as_ref()?.class_name()).unwrap_or(class);
        if !index.is_accessible(class, self.scope.package) {
            return self.is_named(constant, actual, "java/lang/Enum", "name");
        }
        let constant = self.constant(class, constant);
        self.assert("assertEquals", [constant, actual.expr])
    }

    fn constant(&mut self, class: &ClassName, name: &str) -> Expr {
        let info = self.scope.index.class(class);
        if info.is_some_and(|info| info.fields.iter().any(|field| &*field.name == name && field.deprecated)) {
            self.scope.warn_deprecated();
        }
        Expr::Text(format!("{}.{name}", self.scope.class(class)))
    }

    fn has_sign(&mut self, sign: i8, actual: Expr) -> Expr {
        if let Some(assertion) = library::has_sign(self.scope, self.library, &actual, sign) {
            return assertion;
        }
        let relation = if sign > 0 { " > 0" } else { " < 0" };
        self.assert("assertTrue", [Expr::Suffixed(Box::new(actual), relation.to_owned())])
    }

    /// Compares by name, for a class or an enum constant that is not accessible from the test.
    fn is_named(&mut self, name: &str, mut actual: TypedExpr, class: &str, getter: &str) -> Expr {
        if !actual.ty.as_ref().is_some_and(|ty| ty.is_class(class)) {
            actual = actual.convert(self.scope, &Type::Class(ClassName::new(class), vec![Type::Wildcard]));
        }
        let name = literal::write(self.scope, &Literal::string(name));
        self.assert("assertEquals", [name, actual.expr.invoke(getter, vec![])])
    }

    fn has_elements(&mut self, elements: &[Literal], actual: TypedExpr) -> Expr {
        let Some(Type::Array(element)) = &actual.ty else {
            let items: Vec<Expr> = elements.iter().map(|element| literal::write(self.scope, element)).collect();
            let has_no_null = !elements.contains(&Literal::Null);
            if has_no_null
                && actual.ty.as_ref().is_some_and(|ty| ty.is_class("java/util/List"))
                && let Some(assertion) = library::has_items(self.scope, self.library, &actual.expr, items.clone())
            {
                return assertion;
            }
            let list = typed::list(self.scope, items, has_no_null);
            return self.assert("assertEquals", [list, actual.expr]);
        };
        if elements.is_empty() {
            return self.assert("assertEquals", [Expr::text("0"), actual.expr.dot(Expr::text("length"))]);
        }
        let takes_delta =
            self.scope.style.framework != Framework::TestNg || junit::offers(self.scope, "assertEquals", "([D[DD)");
        let is_rounded = takes_delta && !element.is_reference();
        let write = if element.is_reference() { literal::write } else { literal::write_uncast };
        let items =
            elements.iter().map(|it| write(self.scope, &if is_rounded { rounded(it) } else { it.clone() })).collect();
        let is_plain = element.unboxed().is_some() || **element == Type::string();
        let array = self.scope.ty(&Type::array(if is_plain { (**element).clone() } else { Type::object() }));
        let mut arguments = vec![Expr::array(&array, items), actual.expr];
        if takes_delta && matches!(**element, Type::Primitive(Primitive::Float | Primitive::Double)) {
            let exact = (self.scope.style.framework == Framework::Junit4).then(|| "0".to_owned());
            arguments.extend(tolerance(elements).or(exact).map(Expr::Text));
        }
        self.assert("assertArrayEquals", arguments)
    }

    fn assert(&mut self, name: &str, arguments: impl Into<Vec<Expr>>) -> Expr {
        let arguments = arguments.into();
        let translated = library::translate(self.scope, self.library, name, &arguments);
        translated.unwrap_or_else(|| junit::assertion(self.scope, name, arguments))
    }
}
