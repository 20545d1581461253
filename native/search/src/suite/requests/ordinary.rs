//! Finds a handler's ordinary request: one that succeeds, with no more set-up and no more values than it needs.

use std::cmp::Reverse;
use std::rc::Rc;

use mockless_model::Literal;

use super::reply::Verdict;
use super::scenario::{Key, Scenario, Trial, Value};
use super::worlds::{Recipe, World};
use super::{Candidate, Purpose, Stage, links, usual};
use crate::endpoints::{Controller, Endpoint, InputKind, Need};
use crate::executor::{Detail, LoaderScope, Operands, RunOptions, Stopped};
use crate::tuning::*;
use crate::{edit, values};

/// How a request is filled in.
#[derive(Clone, Copy)]
pub struct Filling {
    /// The inputs up to this need are sent.
    pub most: Need,
    /// Whether the object that is sent has its id.
    pub has_id: bool,
    pub links: Links,
}

/// Which inputs get their values from saved rows.
#[derive(Clone, Copy, PartialEq)]
pub enum Links {
    None,
    Keys,
    All,
}

impl Filling {
    pub const USUAL: Filling = Filling { most: Need::Usual, has_id: false, links: Links::Keys };
    pub const FULL: Filling = Filling { most: Need::Full, ..Filling::USUAL };
}

const OTHER_FILLINGS: [Filling; 5] = [
    Filling::FULL,
    Filling { has_id: true, ..Filling::USUAL },
    Filling { links: Links::All, ..Filling::USUAL },
    Filling { most: Need::Guessed, ..Filling::USUAL },
    Filling { links: Links::None, ..Filling::USUAL },
];

impl<'a> Scenario<'a> {
    pub fn filled(controller: &'a Controller, endpoint: &'a Endpoint, world: Rc<World>, filling: Filling) -> Self {
        let literals = edit::literals(&world.program).filter_map(|(_, literal)| spelling(literal));
        let (mut taken, mut keys): (Vec<String>, Vec<Key>) = (literals.collect(), Vec::new());
        let mut values: Vec<Option<Value>> = Vec::new();
        for input in &endpoint.inputs {
            // The other properties of a row that is referred to should agree with its id.
            let is_id =
                |at: &usize| endpoint.inputs[*at].parent == input.parent && endpoint.inputs[*at].property == "id";
            let refers = (0..endpoint.inputs.len())
                .filter(is_id)
                .any(|at| endpoint.inputs[at].need < Need::Id && input.parent.is_some());
            let is_linked = match filling.links {
                Links::None => false,
                Links::Keys => links::is_key(endpoint, input) || refers,
                Links::All => true,
            };
            values.push(match links::link(&world, input, &keys).filter(|_| is_linked) {
                _ if input.need > filling.most && !(filling.has_id && input.need == Need::Id) => None,
                _ if input.has_parts() => Some(Value::Parts),
                Some(offer) => {
                    keys.push(offer.key.clone());
                    Some(Value::Of(offer.key.clone()))
                }
                None => {
                    let value = usual::value(input, &taken);
                    taken.extend(value.plain());
                    Some(Value::Plain(value))
                }
            });
        }
        Scenario { controller, endpoint, world, values }
    }

    /// The text that an input is sent as, unless that is an id, which may differ from run to run.
    fn text_of(&self, input: usize) -> Option<String> {
        match self.values[input].as_ref().filter(|_| self.can_send(input))? {
            Value::Plain(datum) => datum.plain(),
            Value::Of(key) => self.world.offer(key)?.shown.as_ref()?.plain(),
            Value::Parts => None,
        }
    }
}

pub fn spelling(literal: &Literal) -> Option<String> {
    literal.text().map(|it| it.to_string()).or(values::integer_of(literal).map(|it| it.to_string()))
}

impl<'a> Stage<'_, 'a, '_> {
    /// `None` if no request gets an answer that a test may expect.
    pub(super) fn ordinary(
        &mut self,
        controller: &'a Controller,
        endpoint: &'a Endpoint,
    ) -> Result<Option<Candidate<'a>>, Stopped> {
        let recipes = self.recipes(controller, endpoint)?;
        let mut best: Option<Trial> = None;
        'fillings: for filling in [Filling::USUAL].into_iter().chain(OTHER_FILLINGS) {
            for recipe in &recipes {
                let Some(world) = self.world(controller, recipe)? else { continue };
                let scenario = Scenario::filled(controller, endpoint, world, filling);
                if best.as_ref().is_some_and(|it| {
                    it.scenario.values == scenario.values && Rc::ptr_eq(&it.scenario.world, &scenario.world)
                }) {
                    continue;
                }
                let Some(trial) = self.try_out(scenario)? else { continue };
                let is_done = trial.verdict == Verdict::Success && !repeats_a_key(&trial.scenario);
                if is_done || best.as_ref().is_none_or(|best| progress(&trial) > progress(best)) {
                    best = Some(trial);
                }
                if is_done {
                    break 'fillings;
                }
            }
        }
        let Some(mut best) = best else { return Ok(None) };
        best = self.repaired(best)?;
        // A handler may be there only to throw. Any other failure may be that of the set-up.
        let is_for_throwing = best.verdict == Verdict::Threw
            && endpoint.inputs.is_empty()
            && best.scenario.world.beans.len() == best.scenario.world.program.len();
        if best.verdict != Verdict::Success && !is_for_throwing {
            // The failure still serves as a start for other requests, and is a test if the source can tell its cause.
            let is_usable =
                best.verdict == Verdict::Refusal && !best.reply.is_rejection() || best.verdict == Verdict::Threw;
            let trial = self.with_less_set_up(best)?;
            return Ok(is_usable.then(|| Candidate { trial, cause: Some(String::new()), purpose: Purpose::Gain }));
        }
        for at in (0..endpoint.inputs.len()).filter(|&at| endpoint.inputs[at].need == Need::Guessed) {
            let without = self.try_out(best.scenario.with(at, None))?;
            best = without
                .filter(|it| it.looks_like(&best) && it.reply.get("redirect") == best.reply.get("redirect"))
                .unwrap_or(best);
        }
        best = self.with_less_set_up(best)?;
        best = self.with_second_row(best)?;
        Ok(Some(Candidate { trial: best, cause: None, purpose: Purpose::Ordinary }))
    }

    /// Changes one value after another, for as long as that takes a failing request further.
    fn repaired(&mut self, mut best: Trial<'a>) -> Result<Trial<'a>, Stopped> {
        let mut tried: Vec<(usize, Value)> = Vec::new();
        'changes: while best.verdict != Verdict::Success {
            let scenario = best.scenario.clone();
            let mut changes = self.compared_values(&best)?;
            for (at, input) in scenario.endpoint.inputs.iter().enumerate().filter(|(at, _)| scenario.is_sent(*at)) {
                let offers = scenario
                    .world
                    .offers
                    .iter()
                    .filter(|it| links::fits(input, it) && links::is_key(scenario.endpoint, input));
                changes.extend(offers.map(|offer| (at, Value::Of(offer.key.clone()))));
                let mut others = if input.has_parts() { Vec::new() } else { usual::candidates(input) };
                others.truncate(
                    input.examples.len()
                        + usize::from(matches!(input.kind, InputKind::Choice(_) | InputKind::Flag)) * 3,
                );
                if let InputKind::Moment(pattern) = &input.kind {
                    others.push(usual::moment(pattern, usual::FUTURE_DAYS[0]));
                }
                changes.extend(others.iter().map(|text| (at, Value::Plain(usual::typed(input, text)))));
            }
            for (at, value) in changes {
                if tried.len() >= MOST_REPAIRS_OF_REQUEST || self.is_out_of_time(Some(REPAIRING_REQUESTS_ENDS)) {
                    break 'changes;
                }
                if scenario.values[at].as_ref() == Some(&value) || tried.contains(&(at, value.clone())) {
                    continue;
                }
                tried.push((at, value.clone()));
                if let Some(trial) =
                    self.try_out(scenario.with(at, Some(value)))?.filter(|it| progress(it) > progress(&best))
                {
                    best = trial;
                    continue 'changes;
                }
            }
            break;
        }
        Ok(best)
    }

    /// The values that the code compared the request's with, each with its input.
    pub(super) fn compared_values(&mut self, trial: &Trial) -> Result<Vec<(usize, Value)>, Stopped> {
        let Some(program) = trial.scenario.program(&mut self.builder.composer.catalog) else { return Ok(Vec::new()) };
        let options = RunOptions { scope: LoaderScope::Confirm, detail: Detail::Operands, steps: CONFIRM_STEPS };
        let mut comparisons = self.builder.meter.run_one(program.into(), options)?.comparisons;
        // The last comparison is the likeliest cause of a failure.
        comparisons.reverse();
        comparisons.sort_by_key(|it| it.decision.is_none());
        let mut found: Vec<(usize, Value)> = Vec::new();
        for (at, input) in trial.scenario.endpoint.inputs.iter().enumerate() {
            let Some(own) = trial.scenario.text_of(at).filter(|_| input.need != Need::Fixed || input.name.is_empty())
            else {
                continue;
            };
            let mut texts: Vec<String> = comparisons.iter().flat_map(|it| counterparts(&it.operands, &own)).collect();
            texts.retain(|text| {
                *text != own && !text.contains(char::is_control) && text.len() <= LONGEST_COMPARED_VALUE
            });
            let first = found.len();
            for value in texts.iter().map(|text| (at, Value::Plain(usual::typed(input, text)))) {
                if found.len() < first + MOST_COMPARED_VALUES && !found.contains(&value) {
                    found.push(value);
                }
            }
        }
        Ok(found)
    }

    /// Leaves out each row without which the response is the same.
    pub(super) fn with_less_set_up(&mut self, mut best: Trial<'a>) -> Result<Trial<'a>, Stopped> {
        let controller = best.scenario.controller;
        let mut kept = 0;
        while let Some(recipe) = best.scenario.world.full_recipe().smaller().into_iter().nth(kept) {
            let world =
                self.world(controller, &recipe)?.filter(|it| it.program.len() < best.scenario.world.program.len());
            let trial = match world {
                Some(world) => self.try_out(Scenario { world, ..best.scenario.clone() })?,
                None => None,
            };
            match trial.filter(|it| it.looks_like(&best)) {
                Some(trial) => best = trial,
                None => kept += 1,
            }
        }
        if best.scenario.world.recipe.answers.is_some() {
            best = self.with_fewer_answers(best)?;
        }
        Ok(best)
    }

    /// Leaves out each answer of a fake without which the response is the same.
    fn with_fewer_answers(&mut self, mut best: Trial<'a>) -> Result<Trial<'a>, Stopped> {
        let world = &best.scenario.world;
        let first = world.beans.iter().chain(world.rows.iter().map(|(_, var)| var)).max().map_or(0, |last| last + 1);
        let mut at = world.program.len();
        while at > first {
            let world = best.scenario.world.clone();
            at = at.min(world.program.len()) - 1;
            let is_answer =
                world.program.statements[at].receiver().is_some_and(|it| world.program.statements[it].op.is_single());
            if !is_answer
                || world.program.is_used(at)
                || world.program.statements[at].vars().any(|it| world.rows.iter().any(|(_, row)| *row == it))
            {
                continue;
            }
            // The objects that were made for it go too, with the calls that filled them.
            let made = edit::with_inputs(&world.program, 1 << at) & !edit::first(first);
            let objects = (first..at).filter(|&it| edit::has(made, it) && !world.program.statements[it].op.is_single());
            let program = edit::remove(&world.program, edit::mask(objects.chain([at])));
            let (recipe, beans, rows) = (world.recipe.clone(), world.beans.clone(), world.rows.clone());
            let Some(smaller) = self.examined(World { recipe, program, beans, rows, offers: Vec::new() })? else {
                continue;
            };
            let trial = self.try_out(Scenario { world: Rc::new(smaller), ..best.scenario.clone() })?;
            best = trial.filter(|it| it.looks_like(&best)).unwrap_or(best);
        }
        Ok(best)
    }

    /// Adds a second row where that makes the test stricter: one that a query must leave out, or that a list must show.
    fn with_second_row(&mut self, best: Trial<'a>) -> Result<Trial<'a>, Stopped> {
        let scenario = &best.scenario;
        let has_list = best.reply.get("size:$").is_some_and(|size| size != "0");
        let query = (0..scenario.values.len())
            .filter(|&at| scenario.endpoint.inputs[at].carrier == mockless_model::Carrier::Parameter);
        let class = query.filter_map(|at| scenario.key_of(at)).map(|key| &key.class).next();
        let is_result = |class: &&mockless_model::ClassName| {
            scenario.endpoint.result.as_ref().is_some_and(|it| links::likeness(it.local(), class) == 2)
        };
        let class = class.or(scenario.world.rows.iter().map(|(class, _)| class).find(is_result).filter(|_| has_list));
        let Some(class) = class.filter(|_| scenario.endpoint.verb == "GET") else { return Ok(best) };
        let recipe: Recipe = scenario.world.with_second(class);
        let Some(world) = self.world(scenario.controller, &recipe)? else { return Ok(best) };
        let trial = self.try_out(Scenario { world, ..scenario.clone() })?;
        Ok(trial.filter(|it| it.ends_like(&best)).unwrap_or(best))
    }
}

/// How far a request got.
fn progress(trial: &Trial) -> impl Ord + use<> {
    let is_success = trial.verdict == Verdict::Success;
    (
        is_success,
        !trial.reply.is_rejection(),
        trial.probes.count_ones(..),
        trial.steps / STEPS_THAT_ARE_PROGRESS,
        Reverse(trial.verdict),
    )
}

/// Whether two inputs have the same value of one row, as an origin and a destination should not.
fn repeats_a_key(scenario: &Scenario) -> bool {
    let keys: Vec<(&Key, _)> = (0..scenario.values.len())
        .filter_map(|at| Some((scenario.key_of(at)?, &scenario.endpoint.inputs[at])))
        .collect();
    let is_pair = |at: usize| {
        keys[..at].iter().any(|(key, input)| {
            *key == keys[at].0 && input.parent == keys[at].1.parent && input.carrier == keys[at].1.carrier
        })
    };
    (0..keys.len()).any(is_pair)
}

/// The values that would make a comparison of `own` go another way.
fn counterparts(operands: &Operands, own: &str) -> Vec<String> {
    let other = |one: String, two: String| [(one == own).then(|| two.clone()), (two == own).then_some(one)];
    let around = |bound: f64| [bound, bound + 1.0, bound - 1.0].map(usual::number);
    let numbers = |one: f64, two: f64| match own.parse::<f64>() {
        Ok(own) if own == one => around(two).to_vec(),
        Ok(own) if own == two => around(one).to_vec(),
        _ => Vec::new(),
    };
    match operands {
        Operands::Texts(one, two) => other(one.to_string(), two.to_string()).into_iter().flatten().collect(),
        Operands::Part { whole, part } if whole.to_string() == own => {
            vec![format!("{part}{own}"), format!("{own}{part}")]
        }
        Operands::Pattern { input, regex } if input.to_string() == own => values::plain_matches(regex),
        Operands::Integers(one, two) => numbers(*one as f64, *two as f64),
        Operands::Reals(one, two) => numbers(*one, *two),
        _ => Vec::new(),
    }
}
