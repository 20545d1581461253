//! Makes the requests that differ from a handler's ordinary one in one thing.

use std::rc::Rc;

use mockless_model::{Carrier, ClassName, Datum};

use super::ordinary::Filling;
use super::reply::Verdict;
use super::scenario::{Key, Scenario, Trial, Value};
use super::worlds::Recipe;
use super::{Candidate, Purpose, Stage, boundaries, links, titles, usual};
use crate::endpoints::{InputKind, Need};
use crate::executor::Stopped;
use crate::tuning::*;

const UNKNOWN_NUMBER: &str = "999";
const UNKNOWN_UUID: &str = "00000000-0000-0000-0000-000000000000";

struct Variation<'a> {
    scenario: Scenario<'a>,
    cause: String,
    purpose: Purpose,
    /// What it shows of the controller, if one test of that is enough for all handlers.
    topic: Option<String>,
}

impl<'a> Stage<'_, 'a, '_> {
    /// The variations that end otherwise than the ordinary request does, or that show a limit.
    pub(super) fn variations(&mut self, ordinary: &Trial<'a>, deadline: f64) -> Result<Vec<Candidate<'a>>, Stopped> {
        let has_worked = ordinary.verdict == Verdict::Success;
        let mut all = self.of_rows(ordinary)?;
        all.extend(of_constraints(&ordinary.scenario));
        all.extend(of_values(&ordinary.scenario));
        for (at, value) in self.compared_values(ordinary)? {
            let words = titles::of_value(&value);
            all.push(varied(&ordinary.scenario, at, (Some(value), words), Purpose::Gain));
        }
        all.sort_by_key(|it| it.purpose);

        let (mut found, mut has_violation): (Vec<Candidate>, _) = (Vec::new(), false);
        for Variation { scenario, cause, mut purpose, topic } in all {
            // A handler whose constraints another has shown still gets one test, which shows that it validates at all.
            let is_shown = topic.as_ref().is_some_and(|it| self.state.shown.contains(it));
            if is_shown && (has_violation || purpose != Purpose::Violation) || self.is_out_of_time(Some(deadline)) {
                continue;
            }
            let Some(mut trial) = self.try_out(scenario)? else { continue };
            let is_rejected = trial.verdict == Verdict::Refusal && trial.reply.is_rejection();
            // A failure that comes with and without the change is not caused by it.
            let is_alike =
                if trial.verdict == Verdict::Success { trial.looks_like(ordinary) } else { trial.ends_like(ordinary) };
            let holds = match purpose {
                Purpose::Violation => is_rejected && !is_alike,
                Purpose::Limit => has_worked && trial.ends_like(ordinary),
                _ => !trial.ends_like(ordinary) && has_worked,
            };
            // The project's own refusal is a part of the API, even where the controller has no code for it.
            let refusal =
                trial.reply.get("resolved").filter(|_| trial.reply.is_meant(self.builder.composer.catalog.index));
            let is_news = refusal.is_some_and(|class| !is_alike && self.state.shown.insert(class.to_owned()));
            purpose = if holds { purpose } else { Purpose::Gain };
            purpose = if is_news { purpose.min(Purpose::Contract) } else { purpose };
            let is_repeat = |other: &Trial| {
                trial.looks_like(other) && (trial.verdict != Verdict::Success || trial.reply.facts == other.reply.facts)
            };
            let is_idle = purpose == Purpose::Gain
                && [ordinary].into_iter().chain(found.iter().map(|it| &it.trial)).any(is_repeat);
            if is_idle || !self.may_expect(&trial) || (is_alike && !has_worked) {
                continue;
            }
            if trial.verdict == Verdict::Fault {
                purpose = Purpose::Gain;
            }
            if matches!(purpose, Purpose::Violation | Purpose::Limit) {
                has_violation |= purpose == Purpose::Violation;
                self.state.shown.extend(topic);
            }
            if purpose != Purpose::Limit && (purpose != Purpose::Gain || !trial.probes.is_subset(&ordinary.probes)) {
                trial = self.with_less_set_up_than(ordinary, trial)?;
            }
            found.push(Candidate { trial, cause: Some(cause), purpose });
        }
        Ok(found)
    }

    /// Leaves out the rows that a variation does not need, unless the ordinary values would then end as its own do.
    fn with_less_set_up_than(&mut self, ordinary: &Trial<'a>, trial: Trial<'a>) -> Result<Trial<'a>, Stopped> {
        // If only the rows differ, they are the cause.
        if trial.scenario.world.rows.len() > ordinary.scenario.world.rows.len()
            && trial.scenario.values == ordinary.scenario.values
        {
            return Ok(trial);
        }
        let smaller = self.with_less_set_up(trial.clone())?;
        if Rc::ptr_eq(&smaller.scenario.world, &trial.scenario.world)
            || trial.scenario.values == ordinary.scenario.values
        {
            return Ok(smaller);
        }
        let usual = self.try_out(Scenario { world: smaller.scenario.world.clone(), ..ordinary.scenario.clone() })?;
        Ok(if usual.is_some_and(|it| it.ends_like(&smaller) && !ordinary.ends_like(&trial)) { trial } else { smaller })
    }

    /// The variations in what is stored: a row is missing, there are several, or one has the request's value already.
    fn of_rows(&mut self, ordinary: &Trial<'a>) -> Result<Vec<Variation<'a>>, Stopped> {
        let (base, mut all) = (&ordinary.scenario, Vec::new());
        let inputs = &base.endpoint.inputs;
        for (at, key) in (0..inputs.len()).filter_map(|at| Some((at, base.key_of(at)?))) {
            let sample = base.world.offer(key).map_or("", |offer| &offer.sample);
            let unknown = match inputs[at].kind {
                _ if sample.len() == UNKNOWN_UUID.len() && sample.matches('-').count() == 4 => {
                    Datum::text(UNKNOWN_UUID)
                }
                InputKind::Whole => Datum::Number(UNKNOWN_NUMBER.to_owned()),
                InputKind::Choice(_) => continue,
                _ => Datum::text(if sample.parse::<i64>().is_ok() { UNKNOWN_NUMBER } else { "unknown" }),
            };
            let mut variation =
                varied(base, at, (Some(Value::Plain(unknown)), "is unknown".to_owned()), Purpose::Contract);
            if inputs[at].carrier == Carrier::Route {
                variation.cause = format!("{} does not exist", links::noun_of_class(&key.class).join(" "));
            } else if !links::is_key(base.endpoint, &inputs[at]) {
                variation.purpose = Purpose::Gain;
            }
            all.push(variation);
        }

        let mut classes: Vec<&ClassName> = base.world.rows.iter().map(|(class, _)| class).collect();
        classes.dedup();
        let things = |class: &ClassName| links::plural(&links::noun_of_class(class).join(" "));
        let mut worlds: Vec<(Recipe, String)> = Vec::new();
        for class in classes.into_iter().rev() {
            worlds.push((base.world.without(class), format!("there are no {}", things(class))));
            worlds.push((base.world.with_second(class), format!("there are several {}", things(class))));
        }
        for (recipe, cause) in worlds {
            let Some(world) = self.world(base.controller, &recipe)?.filter(|it| it.rows.len() != base.world.rows.len())
            else {
                continue;
            };
            let scenario = Scenario { world, ..base.clone() };
            all.push(Variation {
                scenario: without_lost_queries(scenario),
                cause,
                purpose: Purpose::Contract,
                topic: None,
            });
        }

        for recipe in self
            .recipes(base.controller, base.endpoint)?
            .iter()
            .filter(|it| base.endpoint.verb != "GET" && it.answers.is_none())
            .take(2)
        {
            let Some(world) =
                self.world(base.controller, &Recipe { answers: base.world.recipe.answers.clone(), ..recipe.clone() })?
            else {
                continue;
            };
            for at in (0..inputs.len())
                .filter(|&at| base.is_sent(at) && inputs[at].kind == InputKind::Text && base.key_of(at).is_none())
            {
                // The row that the request is about may keep its value, so another's is taken if there is one.
                let own: Vec<Key> = world.offers.iter().filter(|it| it.key.nth == 0).map(|it| it.key.clone()).collect();
                let Some(offer) = links::link(&world, &inputs[at], &own) else { continue };
                let is_own = (0..inputs.len())
                    .filter_map(|it| base.key_of(it))
                    .any(|it| (&it.class, it.nth) == (&offer.key.class, offer.key.nth));
                let case = (
                    Some(Value::Of(offer.key.clone())),
                    if is_own { "is unchanged" } else { "is already taken" }.to_owned(),
                );
                let purpose = if is_own { Purpose::Gain } else { Purpose::Contract };
                all.push(varied(&Scenario { world: world.clone(), ..base.clone() }, at, case, purpose));
            }
        }
        Ok(all)
    }
}

/// Leaves out the optional parameters that named a row which is no longer there.
fn without_lost_queries(mut scenario: Scenario) -> Scenario {
    for (at, input) in scenario.endpoint.inputs.iter().enumerate() {
        let is_lost = scenario.key_of(at).is_some_and(|key| scenario.world.row(key).is_none());
        if is_lost && input.need == Need::Usual && scenario.endpoint.verb == "GET" {
            scenario.values[at] = None;
        }
    }
    scenario
}

fn varied<'a>(base: &Scenario<'a>, at: usize, (value, words): boundaries::Case, purpose: Purpose) -> Variation<'a> {
    let cause = format!("{} {words}", titles::label(base.endpoint, at));
    Variation { scenario: base.with(at, value), cause, purpose, topic: None }
}

fn of_constraints<'a>(ordinary: &Scenario<'a>) -> Vec<Variation<'a>> {
    let (inputs, mut all) = (&ordinary.endpoint.inputs, Vec::new());
    let full = Scenario::filled(ordinary.controller, ordinary.endpoint, ordinary.world.clone(), Filling::FULL);
    // A handler's own parameter has constraints of its own, where those of a class hold for every handler that takes it.
    let topic = |at: usize, words: &str| {
        inputs[at].parent.map(|_| format!("{} {} {words}", inputs[at].owner, inputs[at].property))
    };
    let is_open = |at: &usize| inputs[*at].need <= Need::Full && inputs[*at].carrier != Carrier::Route;
    for at in (0..inputs.len()).filter(is_open) {
        let base = if ordinary.can_send(at) { ordinary } else { &full };
        let usual = usual::value(&inputs[at], &[]).plain().unwrap_or_default();
        let mut cases = boundaries::violations(&inputs[at], &usual);
        let is_needed = inputs[at].need == Need::Required && inputs[at].parent.is_none() && !inputs[at].has_parts();
        if is_needed && cases.iter().all(|(value, _)| value.is_some()) {
            cases.push((None, "is missing".to_owned()));
        }
        // An id is there to be looked up, so its range matters little.
        cases.retain(|(value, _)| base.can_send(at) && (value.is_none() || inputs[at].property != "id"));
        all.extend(
            cases
                .into_iter()
                .map(|case| Variation { topic: topic(at, &case.1), ..varied(base, at, case, Purpose::Violation) }),
        );
    }
    all.truncate(MOST_VIOLATIONS_OF_HANDLER);
    for (is_upper, side) in [(true, "upper"), (false, "lower")] {
        let sent =
            (0..inputs.len()).filter(|at| is_open(at) && ordinary.is_sent(*at) && ordinary.key_of(*at).is_none());
        let limits: Vec<_> = sent.filter_map(|at| Some((at, boundaries::limit(&inputs[at], is_upper)?))).collect();
        let Some((first, case)) = limits.first().cloned() else { continue };
        let mut variation = Variation { topic: topic(first, side), ..varied(ordinary, first, case, Purpose::Limit) };
        if limits.len() > 1 {
            variation.cause = format!("values are at their {side} limits");
            limits.into_iter().for_each(|(at, (value, _))| variation.scenario.values[at] = value);
        }
        all.push(variation);
    }
    all
}

/// The other values that code tends to tell apart.
fn of_values<'a>(base: &Scenario<'a>) -> Vec<Variation<'a>> {
    let (inputs, mut all) = (&base.endpoint.inputs, Vec::new());
    let full = Scenario::filled(
        base.controller,
        base.endpoint,
        base.world.clone(),
        Filling { most: Need::Rare, ..Filling::USUAL },
    );
    for (at, input) in inputs.iter().enumerate().filter(|(at, it)| base.can_send(*at) && it.need != Need::Fixed) {
        let plain = |text: &str, words: &str| (Some(Value::Plain(usual::typed(input, text))), words.to_owned());
        if base.values[at].is_none() {
            let number = full.values[at].as_ref().filter(|it| matches!(it, Value::Plain(Datum::Number(_))));
            let words = number.map_or("is given".to_owned(), titles::of_value);
            let mut variation = varied(base, at, (full.values[at].clone(), words), Purpose::Gain);
            variation.purpose = if input.parent.is_none() { Purpose::Contract } else { Purpose::Gain };
            all.push(variation);
            if input.need == Need::Id {
                all.push(varied(base, at, plain(UNKNOWN_NUMBER, "is given"), Purpose::Gain));
            }
            continue;
        }
        let mut cases = Vec::from_iter((input.carrier != Carrier::Route).then(|| (None, "is missing".to_owned())));
        match &input.kind {
            InputKind::Text if input.carrier != Carrier::Route => {
                cases.extend([plain("", "is empty"), plain(" ", "is blank")])
            }
            InputKind::Whole | InputKind::Decimal => {
                cases.extend([plain("0", "is zero"), plain("-1", "is negative"), plain("abc", "is not a number")]);
            }
            InputKind::Flag => cases.extend([plain("false", "is false"), plain("true", "is true")]),
            InputKind::Choice(choices) => {
                cases.extend(choices.iter().take(MOST_CHOICES_TRIED).map(|it| plain(it, &format!("is {it}"))));
            }
            InputKind::Moment(pattern) => {
                cases.push(plain(&usual::moment(pattern, usual::FUTURE_DAYS[0]), "is in the future"))
            }
            InputKind::List if input.carrier == Carrier::Json => {
                cases.push((Some(Value::Plain(Datum::List(Vec::new()))), "is empty".to_owned()));
            }
            InputKind::Object if input.carrier == Carrier::Json && input.parent.is_none() => {
                cases.push((Value::text("{"), "is malformed".to_owned()));
            }
            _ => {}
        }
        cases.retain(|(value, _)| *value != base.values[at]);
        all.extend(cases.into_iter().map(|case| varied(base, at, case, Purpose::Gain)));
    }
    all
}
