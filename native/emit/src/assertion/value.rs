//! Asserts that a result equals a set, a map, an optional, a date or the like.

use mockless_model::{AssertionLibrary, Expected, Framework, Literal, Type, Value};

use super::{Asserter, library};
use crate::layout::Expr;
use crate::literal;
use crate::typed::{self, TypedExpr, with_wildcards};

/// `Map.of` takes at most this many entries.
const MOST_ENTRIES: usize = 10;

impl Asserter<'_, '_> {
    /// `variables` has an expression for each variable that the value names.
    pub(super) fn has_value(&mut self, value: &Value, actual: TypedExpr, variables: &[(usize, Expr)]) -> Vec<Expr> {
        if let Value::Map(items) = value
            && items.len() > 2
            && (self.scope.style.release < 9 || items.len() > 2 * MOST_ENTRIES)
        {
            return self.has_entries(items, actual, variables);
        }
        if let Some(assertion) = self.in_library_words(value, &actual) {
            return vec![assertion];
        }
        if let (Value::Array(items), Some(Type::Array(element))) = (value, &actual.ty) {
            // A variable may be declared with a wider type than the array's elements.
            let names_variable = items.iter().any(|item| matches!(item, Value::Var(_)));
            let element = if names_variable { Type::object() } else { with_wildcards(element) };
            let items = items.iter().map(|item| self.write(item, variables)).collect();
            let array = Expr::array(&self.scope.ty(&Type::array(element)), items);
            return vec![self.assert("assertArrayEquals", [array, actual.expr])];
        }
        // Some releases of TestNG compare the order of two sets, but not if they are passed as objects.
        let is_testng = self.scope.style.framework == Framework::TestNg && self.library == AssertionLibrary::Framework;
        let may_differ_in_order = matches!(value, Value::Set(items) if items.len() > 1);
        let actual =
            if is_testng && may_differ_in_order { actual.convert(self.scope, &Type::object()) } else { actual };
        let expected = self.write(value, variables);
        vec![self.assert("assertEquals", [expected, actual.expr])]
    }

    /// The assertion that AssertJ or Truth has for this kind of container, if the declared type lets it compile.
    fn in_library_words(&mut self, value: &Value, actual: &TypedExpr) -> Option<Expr> {
        let (items, ty) = (value.items()?, actual.ty.as_ref()?);
        let is_plain = |item: &Value| match item {
            Value::Literal(literal) => *literal != Literal::Null,
            other => matches!(other, Value::Enum(..) | Value::Made(..)),
        };
        if !items.iter().all(is_plain) || ty.arguments().is_empty() || ty.arguments().iter().any(Type::is_wildcard) {
            return None;
        }
        let check = match (self.library, value) {
            (AssertionLibrary::Framework | AssertionLibrary::Hamcrest, _) => return None,
            (_, Value::List(_)) if ty.is_class("java/util/List") => {
                let items = items.iter().map(|item| self.write(item, &[])).collect();
                return library::has_items(self.scope, self.library, &actual.expr, items);
            }
            (_, Value::Map(_)) if ty.is_class("java/util/Map") && items.is_empty() => "isEmpty",
            (AssertionLibrary::Truth, Value::Set(_)) if ty.is_class("java/util/Set") => "containsExactly",
            (_, Value::Set(_)) if ty.is_class("java/util/Set") => "containsExactlyInAnyOrder",
            (AssertionLibrary::AssertJ, Value::Optional(_)) if ty.is_class("java/util/Optional") => "hasValue",
            _ => return None,
        };
        let subject = library::subject(self.scope, self.library, actual.expr.clone())?;
        let items: Vec<Expr> = items.iter().map(|item| self.write(item, &[])).collect();
        Some(subject.invoke(if items.is_empty() { "isEmpty" } else { check }, items))
    }

    /// Asserts the size of a map and each of its entries, where no expression can make the whole map.
    fn has_entries(&mut self, items: &[Value], mut actual: TypedExpr, variables: &[(usize, Expr)]) -> Vec<Expr> {
        let map = Type::class("java/util/Map");
        if !actual.ty.as_ref().is_some_and(|ty| self.scope.index.is_assignable(&ty.erased(), &map)) {
            actual = actual.convert(self.scope, &map);
        }
        let size = [Expr::text((items.len() / 2).to_string()), actual.expr.clone().invoke("size", vec![])];
        let mut assertions = vec![self.assert("assertEquals", size)];
        for entry in items.chunks(2) {
            let key = self.write(&entry[0], variables);
            let found = TypedExpr { expr: actual.expr.clone().invoke("get", vec![key]), ty: None };
            assertions.extend(match &entry[1] {
                Value::Literal(literal) => self.value(&Expected::Equals(literal.clone()), found, &[]),
                other => self.has_value(other, found, variables),
            });
        }
        assertions
    }

    fn write(&mut self, value: &Value, variables: &[(usize, Expr)]) -> Expr {
        let inner = value.items().unwrap_or_default();
        let items: Vec<Expr> = inner.iter().map(|item| self.write(item, variables)).collect();
        let has_factories = self.scope.style.release >= 9;
        let (class, method) = match (value, items.len()) {
            (Value::Literal(literal), _) => return literal::write(self.scope, literal),
            (Value::Enum(class, name), _) => return self.constant(class, name),
            (Value::Made(class, factory, arguments), _) => {
                let class = self.scope.class(class);
                let head = if &**factory == "<init>" { format!("new {class}") } else { format!("{class}.{factory}") };
                return Expr::call(head, arguments.iter().map(|it| literal::write(self.scope, it)).collect());
            }
            (Value::Var(var), _) => {
                return variables.iter().find(|(other, _)| other == var).map_or(Expr::text("null"), |it| it.1.clone());
            }
            (Value::Opaque, _) => return Expr::text("null"),
            (Value::List(_) | Value::Array(_), _) => {
                return typed::list(self.scope, items, !inner.contains(&Value::Literal(Literal::Null)));
            }
            (Value::Optional(_), 0) => ("Optional", "empty"),
            (Value::Optional(_), _) => ("Optional", "of"),
            (Value::Set(_), _) if has_factories => ("Set", "of"),
            (Value::Set(_), 0) => ("Collections", "emptySet"),
            (Value::Set(_), 1) => ("Collections", "singleton"),
            (Value::Set(_), _) => {
                let list = typed::list(self.scope, items, true);
                return Expr::call(format!("new {}<>", self.scope.named("java/util/HashSet")), vec![list]);
            }
            (Value::Map(_), _) if has_factories => ("Map", "of"),
            (Value::Map(_), 0) => ("Collections", "emptyMap"),
            (Value::Map(_), _) => ("Collections", "singletonMap"),
        };
        Expr::call(format!("{}.{method}", self.scope.named(&format!("java/util/{class}"))), items)
    }
}
