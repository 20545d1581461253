//! A test as the rules see it: its calls in the order in which they run, their values, and its assertions.

mod program;
mod source;

use mockless_index::ClassIndex;
use mockless_model::{ClassName, Literal, Member, Origin, Text, Type};

use crate::Place;
use crate::methods::origin;

pub(crate) struct Outline<'a> {
    pub index: &'a ClassIndex,
    pub name: Option<&'a str>,
    /// Where the test as a whole is.
    pub place: Place,
    pub steps: Vec<Step>,
    /// The step that the test is about.
    pub subject: Option<usize>,
    pub assertions: Vec<Assertion>,
}

pub(crate) struct Step {
    pub place: Place,
    pub action: Action,
    pub receiver: Option<Value>,
    pub args: Vec<Value>,
    pub ty: Option<Type>,
    /// Whether its result is neither used nor asserted.
    pub is_discarded: bool,
    /// How many calls, itself included, it is written inside of as an argument.
    pub nesting: usize,
}

#[derive(PartialEq)]
pub(crate) enum Action {
    /// A call of a method or constructor.
    Call(Member),
    Read(Member),
    Write(Member),
    /// It makes an array or collection of its arguments.
    Collect,
    /// It is an operator, a lambda, or a call that could not be resolved.
    Other,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Literal(Literal),
    /// The result of a step.
    Of(usize),
    /// It comes from outside the test, as a row of a table does.
    Unknown,
}

pub(crate) struct Assertion {
    pub place: Place,
    pub actual: Value,
    pub claim: Claim,
}

#[derive(PartialEq)]
pub(crate) enum Claim {
    Equals(Value),
    /// The actual text starts with this one, or holds it.
    Holds(Text),
    /// The actual array, collection or map has these texts among its contents.
    Lists(Vec<Text>),
    NotNull,
    InstanceOf(Option<ClassName>),
    Size,
    Throws(Option<ClassName>),
    /// The message of an expected exception is this text, or holds it.
    Says(Text),
    /// It says something else of the content.
    Other,
}

impl Outline<'_> {
    pub fn step(&self, value: &Value) -> Option<&Step> {
        if let Value::Of(position) = value { self.steps.get(*position) } else { None }
    }

    /// The step that calls the code under test, and the method that it calls.
    pub fn subject_call(&self) -> Option<(&Step, &Member)> {
        let step = &self.steps[self.subject?];
        Some((step, step.callee()?))
    }

    /// The steps before the subject.
    pub fn set_up(&self) -> &[Step] {
        &self.steps[..self.subject.unwrap_or(0)]
    }

    /// The steps up to and including the subject. The later ones only observe.
    pub fn acting(&self) -> &[Step] {
        &self.steps[..self.subject.map_or(self.steps.len(), |subject| subject + 1)]
    }

    pub fn is_own(&self, method: &Member) -> bool {
        origin(self.index, &method.owner) == Some(Origin::Project)
    }

    pub fn expects_exception(&self) -> bool {
        self.assertions.iter().any(|assertion| matches!(assertion.claim, Claim::Throws(_)))
    }

    /// The literals that a step is made of, through all the steps that lead to its receiver and arguments.
    pub fn literals_behind(&self, position: usize) -> Vec<&Literal> {
        let mut is_needed = vec![false; position + 1];
        is_needed[position] = true;
        let mut literals = Vec::new();
        for (at, step) in self.steps[..=position].iter().enumerate().rev() {
            let changes_needed = matches!(step.receiver, Some(Value::Of(receiver)) if is_needed[receiver]);
            if !is_needed[at] && !changes_needed {
                continue;
            }
            for value in step.values() {
                match value {
                    Value::Literal(literal) => literals.push(literal),
                    Value::Of(earlier) => is_needed[*earlier] = true,
                    Value::Unknown => {}
                }
            }
        }
        literals
    }
}

impl Step {
    fn new(place: Place, action: Action, receiver: Option<Value>, args: Vec<Value>, ty: Option<Type>) -> Step {
        Step { place, action, receiver, args, ty, is_discarded: false, nesting: 1 }
    }

    pub fn callee(&self) -> Option<&Member> {
        if let Action::Call(method) = &self.action { Some(method) } else { None }
    }

    pub fn member(&self) -> Option<&Member> {
        match &self.action {
            Action::Call(member) | Action::Read(member) | Action::Write(member) => Some(member),
            Action::Collect | Action::Other => None,
        }
    }

    pub fn calls(&self, name: &str) -> bool {
        self.callee().is_some_and(|method| &*method.name == name)
    }

    /// The receiver and the arguments.
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.receiver.iter().chain(&self.args)
    }
}

impl Value {
    pub fn literal(&self) -> Option<&Literal> {
        if let Value::Literal(literal) = self { Some(literal) } else { None }
    }

    pub fn text(&self) -> Option<Text> {
        self.literal()?.text()
    }
}
