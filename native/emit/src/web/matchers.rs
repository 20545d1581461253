//! Writes what is expected of a response as a `ResultMatcher`.

use mockless_model::{Check, Claim, Datum, ResponsePart, status_name};

use super::json::is_number;
use super::{WebWriter, call_around};
use crate::layout::Expr;

const MATCHERS: &str = "org/springframework/test/web/servlet/result/MockMvcResultMatchers";

impl WebWriter<'_, '_> {
    pub fn matcher(&mut self, Check { part, claim }: &Check) -> Expr {
        match (part, claim) {
            (ResponsePart::Status, Claim::Is(status)) => {
                let code = status.plain().unwrap_or_default();
                match code.parse().ok().and_then(status_name) {
                    Some(name) => self.of("status", &format!("is{name}"), Vec::new()),
                    None => self.of("status", "is", vec![Expr::Text(code)]),
                }
            }
            (ResponsePart::Redirect, Claim::Fits(pattern)) => {
                let pattern = self.quoted(pattern);
                self.spring("redirectedUrlPattern", vec![pattern])
            }
            (ResponsePart::ContentType, Claim::Is(name)) => {
                let media_type = self.media_type(&name.plain().unwrap_or_default());
                self.of("content", "contentTypeCompatibleWith", vec![media_type])
            }
            (ResponsePart::Body, Claim::Is(tree @ (Datum::Object(_) | Datum::List(_)))) => {
                let call = call_around("json", self.json(tree));
                Expr::Prefixed(format!("{}.", self.spring("content", Vec::new()).flat()), Box::new(call))
            }
            (ResponsePart::Json(path), _) => self.json_path(path, claim),
            (ResponsePart::Model { name, .. }, Claim::Exists) => self.named("model", "attributeExists", name, None),
            (ResponsePart::Model { name, of_item, property }, _) => {
                let mut expected = self.expected(claim, false);
                if (*of_item || property.is_some()) && matches!(claim, Claim::Is(_)) {
                    expected = self.hamcrest("equalTo", vec![expected]);
                }
                if let Some(property) = property {
                    let property = self.quoted(property);
                    expected = self.hamcrest("hasProperty", vec![property, expected]);
                }
                if *of_item {
                    expected = self.hamcrest("hasItem", vec![expected]);
                }
                self.named("model", "attribute", name, Some(expected))
            }
            (ResponsePart::FieldError { object, field }, Claim::Exists) => {
                let field = self.quoted(field);
                self.named("model", "attributeHasFieldErrors", object, Some(field))
            }
            (ResponsePart::FieldError { object, field }, _) => {
                let arguments = vec![self.quoted(object), self.quoted(field), self.expected(claim, true)];
                self.of("model", "attributeHasFieldErrorCode", arguments)
            }
            (ResponsePart::Header(name), Claim::Exists) => self.named("header", "exists", name, None),
            (ResponsePart::Cookie(name), Claim::Exists) => self.named("cookie", "exists", name, None),
            (ResponsePart::Flash(name), Claim::Exists) => self.named("flash", "attributeExists", name, None),
            _ => {
                let expected = self.expected(claim, !matches!(part, ResponsePart::Flash(_) | ResponsePart::Session(_)));
                match part {
                    ResponsePart::Redirect => self.spring("redirectedUrl", vec![expected]),
                    ResponsePart::View => self.of("view", "name", vec![expected]),
                    ResponsePart::Header(name) => self.named("header", "string", name, Some(expected)),
                    ResponsePart::Cookie(name) => self.named("cookie", "value", name, Some(expected)),
                    ResponsePart::Flash(name) => self.named("flash", "attribute", name, Some(expected)),
                    ResponsePart::Session(name) => self.named("request", "sessionAttribute", name, Some(expected)),
                    _ => self.of("content", "string", vec![expected]),
                }
            }
        }
    }

    fn json_path(&mut self, path: &str, claim: &Claim) -> Expr {
        let (path, method, expected) = match claim {
            Claim::Exists => (path.to_owned(), "exists", None),
            Claim::HasSize(0) => (path.to_owned(), "isEmpty", None),
            Claim::HasSize(size) => (format!("{path}.length()"), "value", Some(Expr::Text(size.to_string()))),
            Claim::Is(Datum::Argument(position)) => {
                let is_text = !self.arguments[*position].ty.as_ref().is_some_and(is_number);
                (path.to_owned(), "value", Some(self.expected(claim, is_text)))
            }
            _ => (path.to_owned(), "value", Some(self.expected(claim, false))),
        };
        // Spring takes the path for a format.
        let path = self.quoted(&path.replace('%', "%%"));
        self.spring("jsonPath", vec![path]).invoke(method, Vec::from_iter(expected))
    }

    /// The value that is claimed, or a Hamcrest matcher for any other claim.
    fn expected(&mut self, claim: &Claim, as_text: bool) -> Expr {
        let (matcher, argument) = match claim {
            Claim::Is(value) if as_text => return self.text(value),
            Claim::Is(value) => return self.value(value),
            Claim::StartsWith(start) => ("startsWith", Some(self.quoted(start))),
            Claim::Contains(part) | Claim::Fits(part) => ("containsString", Some(self.quoted(part))),
            Claim::HasSize(0) => ("empty", None),
            Claim::HasSize(size) => ("hasSize", Some(Expr::Text(size.to_string()))),
            Claim::Exists => ("notNullValue", None),
        };
        self.hamcrest(matcher, Vec::from_iter(argument))
    }

    /// `group().method("name", expected)`
    fn named(&mut self, group: &str, method: &str, name: &str, expected: Option<Expr>) -> Expr {
        let arguments = [self.quoted(name)].into_iter().chain(expected).collect();
        self.of(group, method, arguments)
    }

    /// `group().method(arguments)`
    fn of(&mut self, group: &str, method: &str, arguments: Vec<Expr>) -> Expr {
        self.spring(group, Vec::new()).invoke(method, arguments)
    }

    fn spring(&mut self, method: &str, arguments: Vec<Expr>) -> Expr {
        Expr::call(self.scope.static_member(MATCHERS, method), arguments)
    }

    fn hamcrest(&mut self, method: &str, arguments: Vec<Expr>) -> Expr {
        Expr::call(self.scope.static_member("org/hamcrest/Matchers", method), arguments)
    }
}
