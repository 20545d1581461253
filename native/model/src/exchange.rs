//! A request that a test sends through Spring's `MockMvc`, and what it expects of the response.

use serde::{Deserialize, Serialize};

use crate::Member;

/// One link of `mockMvc.perform(…).andExpect(…)`. The statement's first argument is the `MockMvc` or the request.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Exchange {
    Request(Request),
    Check(Check),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Request {
    /// The method under test.
    pub handler: Member,
    /// `GET`, `POST` and so on.
    pub verb: String,
    /// The route, such as `/owners/{id}`.
    pub route: String,
    /// What the request carries, each with its name. The values for the route are in its order.
    pub items: Vec<(Carrier, String, Datum)>,
    /// What happens, in words for the test's name, such as `returns not found`.
    pub outcome: String,
    /// The one thing in which it differs from the handler's ordinary request, such as `name is blank`.
    pub cause: Option<String>,
}

/// The part of a request that carries a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Carrier {
    Route,
    Parameter,
    Header,
    Cookie,
    File,
    SessionAttribute,
    RequestAttribute,
    /// The name of the user, as a `Principal`.
    Principal,
    /// The name of the user, as Spring Security's `Authentication`.
    Authentication,
    /// The body as JSON. The item's name is the content type.
    Json,
    /// The body as it is. The item's name is the content type.
    Body,
}

/// A value in a request or a response.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Datum {
    Flag(bool),
    /// A number as Java and JSON spell it. In a model, one of the type `long` ends in `L`.
    Number(String),
    Text(String),
    /// The statement's argument at this position, such as the id of a saved row.
    Argument(usize),
    /// A text that is put together from these.
    Joined(Vec<Datum>),
    List(Vec<Datum>),
    Object(Vec<(String, Datum)>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Check {
    pub part: ResponsePart,
    pub claim: Claim,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ResponsePart {
    Status,
    View,
    Redirect,
    Header(String),
    ContentType,
    Body,
    /// The value at a JSON path.
    Json(String),
    /// An attribute of the model, or one of its properties. With `of_item`, the property is that of some element.
    Model {
        name: String,
        of_item: bool,
        property: Option<String>,
    },
    /// The code of the error in a field of a form's object.
    FieldError {
        object: String,
        field: String,
    },
    Flash(String),
    Session(String),
    Cookie(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Claim {
    Is(Datum),
    StartsWith(String),
    Contains(String),
    /// It fits a pattern in which `*` stands for a part of a URL.
    Fits(String),
    HasSize(usize),
    Exists,
}

impl Datum {
    pub fn text(text: &str) -> Datum {
        Datum::Text(text.to_owned())
    }

    /// How a flag, number or text is spelt in a URL.
    pub fn plain(&self) -> Option<String> {
        match self {
            Datum::Flag(flag) => Some(flag.to_string()),
            Datum::Number(text) | Datum::Text(text) => Some(text.clone()),
            _ => None,
        }
    }

    /// The values in it, at any depth, that have no parts.
    pub fn leaves(&self) -> Vec<&Datum> {
        match self {
            Datum::Joined(parts) | Datum::List(parts) => parts.iter().flat_map(Datum::leaves).collect(),
            Datum::Object(members) => members.iter().flat_map(|(_, value)| value.leaves()).collect(),
            leaf => vec![leaf],
        }
    }

    /// A copy in which each [`Datum::Argument`] is what `new` gives for its position.
    pub fn with_arguments(&self, new: &mut dyn FnMut(usize) -> Datum) -> Datum {
        match self {
            Datum::Argument(position) => new(*position),
            Datum::Joined(parts) => Datum::Joined(parts.iter().map(|it| it.with_arguments(new)).collect()),
            Datum::List(items) => Datum::List(items.iter().map(|it| it.with_arguments(new)).collect()),
            Datum::Object(members) => {
                Datum::Object(members.iter().map(|(name, it)| (name.clone(), it.with_arguments(new))).collect())
            }
            plain => plain.clone(),
        }
    }

    /// The value as JSON on one line. `leaf` may spell a value that has no parts in its own way.
    pub fn json(&self, leaf: &mut dyn FnMut(&Datum) -> Option<String>) -> String {
        match self {
            Datum::List(items) => format!("[{}]", items.iter().map(|it| it.json(leaf)).collect::<Vec<_>>().join(", ")),
            Datum::Object(members) => {
                let members = members.iter().map(|(name, value)| format!("{}: {}", json_text(name), value.json(leaf)));
                format!("{{{}}}", members.collect::<Vec<_>>().join(", "))
            }
            Datum::Text(text) => leaf(self).unwrap_or_else(|| json_text(text)),
            other => leaf(other).or_else(|| other.plain()).unwrap_or_else(|| "null".to_owned()),
        }
    }
}

/// A text as a JSON string.
pub fn json_text(text: &str) -> String {
    let spelt = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        '\n' => "\\n".to_owned(),
        _ if letter.is_control() => format!("\\u{:04x}", u32::from(letter)),
        _ => letter.to_string(),
    };
    format!("\"{}\"", text.chars().map(spelt).collect::<String>())
}

/// The statuses that have a method in Spring's `StatusResultMatchers`, by the words of that method.
const STATUSES: [(u16, &str); 26] = [
    (200, "Ok"),
    (201, "Created"),
    (202, "Accepted"),
    (204, "NoContent"),
    (301, "MovedPermanently"),
    (302, "Found"),
    (303, "SeeOther"),
    (304, "NotModified"),
    (307, "TemporaryRedirect"),
    (400, "BadRequest"),
    (401, "Unauthorized"),
    (402, "PaymentRequired"),
    (403, "Forbidden"),
    (404, "NotFound"),
    (405, "MethodNotAllowed"),
    (406, "NotAcceptable"),
    (409, "Conflict"),
    (410, "Gone"),
    (412, "PreconditionFailed"),
    (415, "UnsupportedMediaType"),
    (422, "UnprocessableEntity"),
    (429, "TooManyRequests"),
    (500, "InternalServerError"),
    (501, "NotImplemented"),
    (502, "BadGateway"),
    (503, "ServiceUnavailable"),
];

/// The name of an HTTP status, such as `NotFound`.
pub fn status_name(status: u16) -> Option<&'static str> {
    STATUSES.iter().find(|(code, _)| *code == status).map(|(_, name)| *name)
}
