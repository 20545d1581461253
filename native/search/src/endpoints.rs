//! What a Spring controller's annotations say of the requests that it takes.

use std::sync::Arc;

use mockless_model::{Block, Carrier, ClassName, Member};

#[derive(Clone, Debug)]
pub struct Controller {
    pub class: ClassName,
    pub endpoints: Vec<Endpoint>,
    /// Builds the `MockMvc` in a test. Its parameters are the controller and the other beans that requests need.
    pub helper: Arc<Block>,
    /// Sends a request in the worker. It takes those beans, the request as text, and the values to put into that.
    pub sender: Arc<Block>,
    /// Takes back the request that `MockMvc` leaves on the thread when a handler throws.
    pub clean_up: Arc<Block>,
    pub has_json_path: bool,
    /// Whether `content().json` can compare JSON.
    pub has_json_assert: bool,
    /// Whether Hamcrest is there, without which most of Spring's matchers do not compile.
    pub has_hamcrest: bool,
}

#[derive(Clone, Debug)]
pub struct Endpoint {
    pub handler: Member,
    /// The methods that fill the model before the handler runs.
    pub model_methods: Vec<Member>,
    pub verb: String,
    pub route: String,
    /// A value that has parts stands before those.
    pub inputs: Vec<Input>,
    /// The project's class of which the body shows one or several, such as `OwnerDto`.
    pub result: Option<ClassName>,
}

/// One value that a request can carry.
#[derive(Clone, Debug)]
pub struct Input {
    pub carrier: Carrier,
    /// Its name in the request. A whole body has its content type here, and an element of a list has nothing.
    pub name: String,
    /// Its name in Java.
    pub property: String,
    /// What it is a property of, such as `PetType` or the part of the route before it.
    pub owner: String,
    /// The input that it is a part of.
    pub parent: Option<usize>,
    /// The handler's parameter that gets it, if it has no parent.
    pub parameter: Option<usize>,
    pub kind: InputKind,
    pub need: Need,
    pub rules: Vec<Rule>,
    pub examples: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum InputKind {
    Text,
    Whole,
    Decimal,
    Flag,
    Choice(Vec<String>),
    /// A date or time in this pattern, such as `yyyy-MM-dd`.
    Moment(String),
    /// A text that stands for an object of this class, which a formatter looks up.
    Reference(ClassName),
    Object,
    List,
}

/// How sure it is that an ordinary request has an input, the surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// Without it, the request would go to another handler.
    Fixed,
    Required,
    /// The code reads some parameter or header by hand, and this may be its name.
    Guessed,
    Usual,
    /// A nested object or list, or one of very many properties.
    Full,
    /// The id of the object that is sent, which one that is to be created must not have.
    Id,
    Rare,
}

/// A constraint of Bean Validation.
#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    NotNull,
    NotEmpty,
    NotBlank,
    Shortest(usize),
    Longest(usize),
    /// The least number that is allowed.
    Least(f64),
    Most(f64),
    Pattern(String),
    Email,
    Past,
    Future,
    Is(bool),
}

impl Input {
    pub fn new(carrier: Carrier, name: &str, kind: InputKind, need: Need) -> Input {
        let (owner, parent, parameter, rules, examples) = Default::default();
        let (name, property) = (name.to_owned(), name.to_owned());
        Input { carrier, name, property, owner, parent, parameter, kind, need, rules, examples }
    }

    pub fn has_parts(&self) -> bool {
        matches!(self.kind, InputKind::Object | InputKind::List)
    }
}
