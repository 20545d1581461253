//! A request with its set-up, and the program by which the worker sends it.

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use mockless_model::{Arg, Carrier, ClassName, Datum, Literal, OpKind, Program, Snapshot, Type};
use tracing::debug;

use super::Stage;
use super::reply::{Reply, Verdict};
use super::worlds::World;
use crate::catalog::{Catalog, OpId};
use crate::endpoints::{Controller, Endpoint, InputKind};
use crate::executor::{Ending, LoaderScope, MOST_STATEMENTS, Observed, Stopped};
use crate::tuning::*;

/// In a text for the worker, these stand for the next value of a list and between two words.
pub const HOLE: &str = "\u{1}";
pub const SEPARATOR: &str = "\u{2}";

#[derive(Clone)]
pub struct Scenario<'a> {
    pub controller: &'a Controller,
    pub endpoint: &'a Endpoint,
    pub world: Rc<World>,
    /// The value of each of the endpoint's inputs, if it is sent.
    pub values: Vec<Option<Value>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Plain(Datum),
    Of(Key),
    /// An object or a list, whose parts are inputs of their own.
    Parts,
}

/// A property of a saved row. It means the same in every set-up that has such a row.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    pub class: ClassName,
    /// Which row of its class it is.
    pub nth: usize,
    pub getters: Vec<OpId>,
}

/// A scenario that has been run.
#[derive(Clone)]
pub struct Trial<'a> {
    pub scenario: Scenario<'a>,
    pub reply: Reply,
    pub verdict: Verdict,
    pub probes: FixedBitSet,
    pub steps: u32,
    /// The values that the ids of the rows had in that run.
    pub ids: Vec<(Key, String)>,
}

pub type Items = Vec<(Carrier, String, Datum)>;

impl Value {
    pub fn text(text: &str) -> Option<Value> {
        Some(Value::Plain(Datum::text(text)))
    }
}

impl Scenario<'_> {
    pub fn with(&self, input: usize, value: Option<Value>) -> Self {
        let mut other = self.clone();
        other.values[input] = value;
        other
    }

    pub fn is_sent(&self, input: usize) -> bool {
        self.values[input].is_some() && self.can_send(input)
    }

    /// Whether all that the input is a part of is sent.
    pub fn can_send(&self, input: usize) -> bool {
        self.endpoint.inputs[input].parent.is_none_or(|it| self.values[it] == Some(Value::Parts) && self.can_send(it))
    }

    pub fn key_of(&self, input: usize) -> Option<&Key> {
        if let Some(Value::Of(key)) = &self.values[input] { Some(key).filter(|_| self.can_send(input)) } else { None }
    }

    /// What the request carries, and the key for each [`Datum::Argument`]. `None` if the set-up lacks a row for one.
    pub fn items(&self) -> Option<(Items, Vec<Key>)> {
        let (mut items, mut keys) = (Vec::new(), Vec::new());
        for (at, input) in self.endpoint.inputs.iter().enumerate().filter(|(at, _)| self.is_sent(*at)) {
            let has_parts = self.values[at] == Some(Value::Parts);
            match input.carrier {
                Carrier::Json if input.parent.is_some() => {}
                // A text in the place of a whole object is sent as it is.
                Carrier::Json if input.has_parts() && !has_parts => {
                    items.push((Carrier::Body, input.name.clone(), self.datum(at, &mut keys)?));
                }
                Carrier::Json => items.push((Carrier::Json, input.name.clone(), self.datum(at, &mut keys)?)),
                _ if has_parts => {}
                carrier => items.push((carrier, self.full_name(at), self.datum(at, &mut keys)?)),
            }
        }
        Some((items, keys))
    }

    /// The name of a form's parameter, such as `legs[0].port`.
    fn full_name(&self, at: usize) -> String {
        let input = &self.endpoint.inputs[at];
        let Some(parent) = input.parent else { return input.name.clone() };
        match self.full_name(parent) {
            outer if self.endpoint.inputs[parent].kind == InputKind::List => format!("{outer}[0]"),
            outer if outer.is_empty() => input.name.clone(),
            outer => format!("{outer}.{}", input.name),
        }
    }

    fn datum(&self, at: usize, keys: &mut Vec<Key>) -> Option<Datum> {
        match self.values[at].as_ref()? {
            Value::Plain(datum) => Some(datum.clone()),
            Value::Of(key) => {
                self.world.row(key)?;
                if let Some(shown) = self.world.offer(key).and_then(|it| it.shown.clone()) {
                    return Some(shown);
                }
                keys.push(key.clone());
                Some(Datum::Argument(keys.len() - 1))
            }
            Value::Parts => {
                let inputs = &self.endpoint.inputs;
                let parts = (at..inputs.len()).filter(|&it| inputs[it].parent == Some(at) && self.values[it].is_some());
                let parts = parts
                    .map(|it| Some((inputs[it].name.clone(), self.datum(it, keys)?)))
                    .collect::<Option<Vec<_>>>()?;
                let is_list = inputs[at].kind == InputKind::List;
                Some(if is_list {
                    Datum::List(parts.into_iter().map(|(_, it)| it).collect())
                } else {
                    Datum::Object(parts)
                })
            }
        }
    }

    /// The set-up, followed by the statements that send the request.
    pub fn program(&self, catalog: &mut Catalog) -> Option<Program> {
        let (items, keys) = self.items()?;
        let is_number = |position: usize| {
            let of_row = self.world.row(&keys[position]).map(|row| self.world.program.type_of(row));
            let ty = keys[position].getters.last().map(|op| &catalog.op(*op).op.returns).or(of_row);
            ty.is_some_and(|ty| ty.unboxed().is_some() || ty.class_name().is_some_and(|it| it.package() == "java/math"))
        };
        let mut words = vec![self.endpoint.verb.clone(), self.endpoint.route.clone()];
        for (carrier, name, value) in &items {
            let mut hole = |leaf: &Datum| match leaf {
                Datum::Argument(position) if is_number(*position) => Some(HOLE.to_owned()),
                Datum::Argument(_) => Some(format!("\"{HOLE}\"")),
                _ => None,
            };
            let text = if *carrier == Carrier::Json { value.json(&mut hole) } else { spelt(value) };
            words.extend([format!("{carrier:?}"), name.clone(), text]);
        }
        let mut program = self.world.program.clone();
        let values = self.world.array_of(catalog, &mut program, &keys)?;
        let send = catalog.block_op(&self.controller.sender);
        catalog.stats(send).hits_target = true;
        let mut args: Vec<Arg> = self.world.beans.iter().copied().map(Arg::Var).collect();
        args.extend([Arg::Literal(Literal::string(&words.join(SEPARATOR))), values]);
        program.push(&catalog.op(send).op, args);
        Some(program)
    }
}

/// A value as a text for the worker.
pub fn spelt(value: &Datum) -> String {
    value.leaves().into_iter().map(|leaf| leaf.plain().unwrap_or_else(|| HOLE.to_owned())).collect()
}

/// Appends a question to the reply in `reply`. `reply.java.txt` in `supply` answers it.
pub fn ask(catalog: &mut Catalog, program: &mut Program, reply: usize, question: &str, values: Arg) -> usize {
    let (ty, descriptor) = (program.type_of(reply).clone(), "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;");
    let owner = ClassName::new("java/util/function/BiFunction");
    let apply = OpKind::Call(mockless_model::Member { owner, name: "apply".into(), descriptor: descriptor.into() });
    let op = catalog.plain_op(apply, vec![ty, Type::string(), Type::array(Type::object())], Type::object());
    program.push(&catalog.op(op).op, vec![Arg::Var(reply), Arg::Literal(Literal::string(question)), values])
}

/// A value that the worker has seen, as a URL would spell it.
pub fn text_of(value: &Snapshot) -> Option<String> {
    let of_literal = |literal: &Literal| {
        literal.text().map(|it| it.to_string()).or(crate::values::integer_of(literal).map(|it| it.to_string()))
    };
    match value {
        Snapshot::Literal(literal) => of_literal(literal),
        Snapshot::Content(mockless_model::Expected::EnumConstant(_, name)) => Some(name.to_string()),
        Snapshot::Value(mockless_model::Value::Made(class, _, parts)) if class.is("java/util/UUID") => {
            of_literal(parts.first()?)
        }
        _ => None,
    }
}

impl<'a> Stage<'_, 'a, '_> {
    /// Sends the request. `None` if its set-up fails, or the guard stops it.
    pub(super) fn try_out(&mut self, scenario: Scenario<'a>) -> Result<Option<Trial<'a>>, Stopped> {
        let catalog = &mut self.builder.composer.catalog;
        let Some(mut program) = scenario.program(catalog) else { return Ok(None) };
        let (sent, none) = (program.len() - 1, Arg::Literal(Literal::Null));
        let pages: Vec<usize> =
            (0..PAGES_OF_FACTS).map(|page| ask(catalog, &mut program, sent, &page.to_string(), none.clone())).collect();
        let keys = scenario.world.offers.iter().filter(|it| it.is_id && it.shown.is_none()).map(|it| &it.key);
        let ids: Vec<(&Key, usize)> =
            keys.filter_map(|key| Some((key, scenario.world.read(catalog, &mut program, key)?))).collect();
        if program.len() > MOST_STATEMENTS {
            return Ok(None);
        }
        let observed = Observed { program, first_observer: sent + 1 };
        let run = self.builder.meter.values_of(observed, LoaderScope::Confirm, CONFIRM_STEPS)?;
        if run.ending != Ending::Returned {
            debug!(handler = %scenario.endpoint.handler.name, ending = ?run.ending, run.at, "a request did not get through");
            return Ok(None);
        }
        let reply = Reply::read(&pages.iter().filter_map(|&page| text_of(run.values.get(page)?)).collect::<String>());
        let ids = ids.into_iter().filter_map(|(key, at)| Some((key.clone(), text_of(run.values.get(at)?)?))).collect();
        let verdict = reply.verdict(self.builder.composer.catalog.index);
        debug!(
            handler = %scenario.endpoint.handler.name,
            items = ?scenario.items().unwrap_or_default().0,
            rows = scenario.world.rows.len(),
            ?verdict,
            reply = reply.brief(),
            "sent a request"
        );
        Ok(Some(Trial { scenario, reply, verdict, probes: run.probes, steps: run.steps, ids }))
    }
}

impl Trial<'_> {
    /// Whether both went the same way and ended alike, whatever values they show.
    pub fn ends_like(&self, other: &Trial) -> bool {
        self.verdict == other.verdict && self.probes == other.probes && self.reply.outcome() == other.reply.outcome()
    }

    /// Whether they also show the same parts, and as many of each.
    pub fn looks_like(&self, other: &Trial) -> bool {
        self.ends_like(other) && self.reply.outline() == other.reply.outline()
    }
}
