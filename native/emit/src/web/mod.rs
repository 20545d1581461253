//! Writes requests and expectations in the words of Spring's `MockMvc`.

mod json;
mod matchers;

use mockless_model::{Carrier, ClassName, Datum, Literal, Request, Type};

use crate::layout::Expr;
use crate::literal;
use crate::scope::Scope;
use crate::typed::TypedExpr;

const BUILDERS: &str = "org/springframework/test/web/servlet/request/MockMvcRequestBuilders";
/// A text of one character, repeated at least this often, is there for its length and is written so as to show that.
const SHORTEST_REPETITION: usize = 8;

pub struct WebWriter<'a, 's> {
    pub scope: &'a mut Scope<'s>,
    /// The expression for each [`Datum::Argument`].
    pub arguments: &'a [TypedExpr],
}

/// A class of the servlet API that the project's Spring uses, such as `http/Cookie`.
pub fn servlet_class(scope: &Scope, name: &str) -> ClassName {
    let request = ClassName::new("org/springframework/mock/web/MockHttpServletRequest");
    let is_jakarta = scope.index.is_subclass(&request, &ClassName::new("jakarta/servlet/ServletRequest"));
    ClassName::new(&format!("{}/servlet/{name}", if is_jakarta { "jakarta" } else { "javax" }))
}

impl WebWriter<'_, '_> {
    /// The call that starts the request, such as `get("/owners")`, and the calls that follow it.
    pub fn request(&mut self, request: &Request) -> (Expr, Vec<Expr>) {
        let (mut start, mut links) = (vec![self.quoted(&request.route)], Vec::new());
        for (carrier, name, value) in &request.items {
            let key = self.quoted(name);
            match carrier {
                Carrier::Route => start.push(self.value(value)),
                Carrier::Parameter => links.push(Expr::call("param", vec![key, self.text(value)])),
                Carrier::Header if name == "Accept" => {
                    links.push(Expr::call("accept", vec![self.media_type(&value.plain().unwrap_or_default())]));
                }
                Carrier::Header => links.push(Expr::call("header", vec![key, self.value(value)])),
                Carrier::SessionAttribute => links.push(Expr::call("sessionAttr", vec![key, self.value(value)])),
                Carrier::RequestAttribute => links.push(Expr::call("requestAttr", vec![key, self.value(value)])),
                Carrier::Cookie => {
                    let class = self.scope.class(&servlet_class(self.scope, "http/Cookie"));
                    let cookie = Expr::call(format!("new {class}"), vec![key, self.text(value)]);
                    links.push(Expr::call("cookie", vec![cookie]));
                }
                // Only the builder that `multipart` gives has `file`, so that call comes before the others.
                Carrier::File => links.insert(0, Expr::call("file", vec![self.file(key, value)])),
                Carrier::Principal => {
                    let name = Expr::Prefixed("() -> ".to_owned(), Box::new(self.text(value)));
                    links.push(Expr::call("principal", vec![name]));
                }
                Carrier::Authentication => {
                    let class =
                        self.scope.named("org/springframework/security/authentication/TestingAuthenticationToken");
                    let token = Expr::call(format!("new {class}"), vec![self.text(value), Expr::text("null")]);
                    links.push(Expr::call("principal", vec![token]));
                }
                Carrier::Json | Carrier::Body => {
                    links.push(Expr::call("contentType", vec![self.media_type(name)]));
                    let content = if *carrier == Carrier::Json { self.json(value) } else { self.text(value) };
                    links.push(call_around("content", content));
                }
            }
        }
        let has_file = request.items.iter().any(|(carrier, ..)| *carrier == Carrier::File);
        let factory = if has_file { "multipart".to_owned() } else { request.verb.to_lowercase() };
        (Expr::call(self.scope.static_member(BUILDERS, &factory), start), links)
    }

    fn file(&mut self, key: Expr, content: &Datum) -> Expr {
        let class = self.scope.named("org/springframework/mock/web/MockMultipartFile");
        let bytes = Literal::Bytes(content.plain().unwrap_or_default().into_bytes().into());
        let parts = vec![key, self.quoted("notes.txt"), self.quoted("text/plain"), literal::write(self.scope, &bytes)];
        Expr::call(format!("new {class}"), parts)
    }

    fn media_type(&mut self, name: &str) -> Expr {
        let constant = match name {
            "application/json" => "APPLICATION_JSON",
            "application/xml" => "APPLICATION_XML",
            "text/plain" => "TEXT_PLAIN",
            _ => return self.quoted(name),
        };
        Expr::Text(format!("{}.{constant}", self.scope.named("org/springframework/http/MediaType")))
    }

    /// Writes a value with its own type.
    fn value(&mut self, value: &Datum) -> Expr {
        match value {
            Datum::Flag(flag) => Expr::Text(flag.to_string()),
            Datum::Number(number) if number.parse::<i64>().is_ok() && number.parse::<i32>().is_err() => {
                Expr::Text(format!("{number}L"))
            }
            Datum::Number(number) => Expr::text(number),
            Datum::Argument(position) => self.arguments[*position].expr.clone(),
            _ => self.text(value),
        }
    }

    /// Writes a value as a `String`.
    fn text(&mut self, value: &Datum) -> Expr {
        match value {
            Datum::Argument(position) => {
                let TypedExpr { expr, ty } = self.arguments[*position].clone();
                match ty {
                    Some(ty) if ty == Type::string() => expr,
                    Some(ty) if ty.is_reference() => expr.invoke("toString", Vec::new()),
                    _ => Expr::call(self.scope.named("java/lang/String") + ".valueOf", vec![expr]),
                }
            }
            Datum::Joined(parts) => {
                Expr::Text(parts.iter().map(|part| self.value(part).flat()).collect::<Vec<_>>().join(" + "))
            }
            _ => {
                let text = value.plain().unwrap_or_default();
                self.repetition(&text).unwrap_or_else(|| self.quoted(&text))
            }
        }
    }

    /// `"a".repeat(31)`, if the text is such a one.
    fn repetition(&mut self, text: &str) -> Option<Expr> {
        let (first, count) = (text.chars().next()?, text.chars().count());
        if count < SHORTEST_REPETITION || text.chars().any(|letter| letter != first) {
            return None;
        }
        let (part, count) = (self.quoted(&first.to_string()), Expr::Text(count.to_string()));
        if self.scope.style.release >= 11 {
            return Some(part.invoke("repeat", vec![count]));
        }
        let copies = Expr::call(self.scope.named("java/util/Collections") + ".nCopies", vec![count, part]);
        Some(Expr::call(self.scope.named("java/lang/String") + ".join", vec![self.quoted(""), copies]))
    }

    fn quoted(&mut self, text: &str) -> Expr {
        literal::write(self.scope, &Literal::string(text))
    }
}

/// A call whose one argument starts on the same line, as a text block should.
fn call_around(method: &str, argument: Expr) -> Expr {
    if !argument.flat().contains('\n') {
        return Expr::call(method, vec![argument]);
    }
    Expr::Suffixed(Box::new(Expr::Prefixed(format!("{method}("), Box::new(argument))), ")".to_owned())
}
