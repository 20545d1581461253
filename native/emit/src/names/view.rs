//! Reads a test for its name: what it calls, and by which words of the API its values are known.

use mockless_index::ClassIndex;
use mockless_model::{Arg, Cause, Expected, Literal, OpKind, Origin, Statement, TestCase, Type};

use super::{values, variables, words};
use crate::callee::{Callee, member_name, parameter_name};

/// A statement, and one of its arguments.
pub type Place = (usize, usize);

/// A test together with the methods that it calls.
pub struct TestView<'a> {
    pub index: &'a ClassIndex,
    pub test: &'a TestCase,
    pub callees: Vec<Option<Callee>>,
}

impl<'a> TestView<'a> {
    pub fn of(index: &'a ClassIndex, package: &str, test: &'a TestCase) -> Self {
        let callees = (0..test.program.len()).map(|at| Callee::of(index, package, &test.program, at)).collect();
        TestView { index, test, callees }
    }

    pub fn statement(&self, at: usize) -> &'a Statement {
        &self.test.program.statements[at]
    }

    pub fn call(&self) -> &'a Statement {
        self.statement(self.test.focus)
    }

    pub fn result(&self) -> Option<&'a Expected> {
        self.test.expected.get(&self.test.focus)
    }

    pub fn throws(&self) -> bool {
        matches!(self.result(), Some(Expected::Throws { .. }))
    }

    pub fn name(&self, at: usize) -> &'a str {
        member_name(&self.test.program, at)
    }

    /// The first word of a statement's method, such as `Parse`.
    pub fn verb(&self, at: usize) -> String {
        words::split(self.name(at)).into_iter().next().unwrap_or_default()
    }

    /// What to call the thing that a statement makes.
    pub fn noun(&self, at: usize) -> String {
        values::noun(self.test.program.type_of(at))
    }

    /// The arguments that a statement has between its parentheses.
    pub fn places(&self, at: usize) -> impl Iterator<Item = Place> + use<> {
        (self.leading(at)..self.statement(at).args.len()).map(move |position| (at, position))
    }

    /// The literals of the call under test, and then those of its set-up, the latest first.
    pub fn inputs(&self) -> Vec<(Place, &'a Literal)> {
        let places = (0..=self.test.focus).rev().flat_map(|at| self.places(at));
        let is_named = |place: &Place| self.statement(place.0).op.kind == OpKind::Value;
        places.filter(|place| !is_named(place)).filter_map(|place| Some((place, self.literal(place)?))).collect()
    }

    pub fn arg(&self, (at, position): Place) -> Option<&'a Arg> {
        self.test.program.statements.get(at)?.args.get(position)
    }

    pub fn literal(&self, place: Place) -> Option<&'a Literal> {
        match self.arg(place)? {
            Arg::Literal(literal) => Some(literal),
            Arg::Var(var) if self.statement(*var).op.kind == OpKind::Value => self.literal((*var, 0)),
            Arg::Var(_) => None,
        }
    }

    /// Whether the outcome was seen to change without this argument, and if so whether the call then went another way.
    pub fn proof_of(&self, wanted: Place) -> Option<bool> {
        let is_it = |cause: &Cause| matches!(cause, Cause::Argument { place, .. } if *place == wanted);
        self.test.evidence.proofs.iter().find(|proof| is_it(&proof.cause)).map(|proof| proof.is_decisive)
    }

    /// What a reader calls the value at a place. One that is only wrapped, as by `new StringReader(text)` or
    /// `Money.of(5)`, goes by the parameter that takes the wrapper.
    pub fn input_name(&self, place: Place) -> String {
        let (at, statement) = (place.0, self.statement(place.0));
        if at >= self.test.focus {
            return self.parameter(place);
        }
        let user = self.taker(at);
        if self.places(at).count() == 1 && statement.op.has_receiver() && user.is_none() {
            let method = words::split(self.name(at));
            let is_fluent =
                statement.receiver().is_some_and(|it| *self.test.program.type_of(it) == statement.op.returns);
            match method.first().map(String::as_str) {
                Some("Set" | "With") if method.len() > 1 => return method[1..].concat(),
                Some("Add" | "Append" | "Put") | None => {}
                Some(_) if is_fluent => return method.concat(),
                Some(_) => {}
            }
        }
        match user {
            Some(user) if statement.op.takes_any_number() => self.input_name(user),
            Some(user) if self.places(at).count() == 1 && self.parameter(user) != "Other" => self.input_name(user),
            _ => self.parameter(place),
        }
    }

    /// Whether the argument is a collection or an array of no elements, which no call has had the chance to fill.
    pub fn is_empty_collection(&self, place: Place) -> bool {
        let Some(arg @ Arg::Var(var)) = self.arg(place) else { return false };
        let made = self.statement(*var);
        let is_a = |class: &str| self.index.is_assignable(&made.op.returns.erased(), &Type::class(class));
        let is_of_jdk = matches!(&made.op.kind, OpKind::Construct(member) if member.owner.package() == "java/util");
        made.args.is_empty()
            && (made.op.takes_any_number() || (is_of_jdk && (is_a("java/util/Collection") || is_a("java/util/Map"))))
            && !(var + 1..place.0).any(|at| self.statement(at).args.contains(arg))
    }

    /// Whether two arguments are the same, or are made in the same way.
    pub fn is_alike(&self, one: &Arg, other: &Arg) -> bool {
        let (Arg::Var(one), Arg::Var(other)) = (one, other) else { return one == other };
        let (first, second) = (self.statement(*one), self.statement(*other));
        let are_arguments_alike = || first.args.iter().zip(&second.args).all(|(a, b)| self.is_alike(a, b));
        one == other || (first.op == second.op && first.args.len() == second.args.len() && are_arguments_alike())
    }

    /// Whether the call under test takes the value at this place, be it in a wrapper or a list.
    pub fn is_given(&self, (at, _): Place) -> bool {
        let wraps = self.places(at).count() == 1 || self.statement(at).op.takes_any_number();
        at == self.test.focus || (wraps && self.taker(at).is_some_and(|taker| self.is_given(taker)))
    }

    /// Whether the call only fills an input or tells a fake what to answer, and so is no event in the subject's life.
    pub fn only_prepares(&self, at: usize) -> bool {
        let Some(receiver) = self.statement(at).receiver().filter(|&it| Some(it) != self.call().receiver()) else {
            return false;
        };
        let class = self.test.program.type_of(receiver).class_name().and_then(|it| self.index.class(it));
        match class.map(|it| it.origin) {
            Some(Origin::Test) => self.name(at).ends_with("Returns"),
            Some(Origin::Project) => false,
            _ => ["Add", "Put", "Insert", "Append"].contains(&self.verb(at).as_str()),
        }
    }

    /// Whether the call sets an option of a builder.
    pub fn configures(&self, at: usize) -> bool {
        self.statement(at).receiver().is_some_and(|it| self.noun(it).ends_with("Builder"))
            && self.noun(at).ends_with("Builder")
            && self.places(at).count() > 0
            && !["Add", "Put", "Append"].contains(&self.verb(at).as_str())
    }

    /// Whether another of the test's texts has this word too, as a document has the key that is looked up in it.
    pub fn is_shared(&self, place: Place, word: &str) -> bool {
        let has_it = |literal: &Literal| literal.text().is_some_and(|it| it.to_string().contains(word));
        self.inputs().iter().any(|(other, literal)| *other != place && has_it(literal))
    }

    /// The first place up to the call under test that takes a variable as an argument.
    pub fn taker(&self, var: usize) -> Option<Place> {
        let mut later = (var + 1..=self.test.focus).flat_map(|at| self.places(at));
        later.find(|&place| self.arg(place) == Some(&Arg::Var(var)))
    }

    /// What to call the parameter at a place.
    pub fn parameter(&self, (at, position): Place) -> String {
        let statement = self.statement(at);
        let Some(own) = position.checked_sub(self.leading(at)) else { return "Receiver".to_owned() };
        let declared = parameter_name(&statement.op, self.callees[at].as_ref(), position);
        if let Some(name) = declared.as_deref().and_then(variables::in_full) {
            return words::upper_camel(&name);
        }
        if self.name(at) == "put" && self.places(at).count() == 2 {
            return if own == 0 { "Key" } else { "Value" }.to_owned();
        }
        let noun = |(_, position): Place| variables::for_type(statement.op.param(position));
        let kind = noun((at, position));
        if self.places(at).filter(|&other| noun(other) == kind).count() > 1 && !statement.op.takes_any_number() {
            return words::ordinal(own + 1) + &words::upper_camel(&kind);
        }
        words::upper_camel(&kind)
    }

    fn leading(&self, at: usize) -> usize {
        let has_receiver = self.statement(at).op.has_receiver();
        self.callees[at].as_ref().map_or(usize::from(has_receiver), |callee| callee.leading)
    }
}
