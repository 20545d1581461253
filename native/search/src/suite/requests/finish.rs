//! Gives a request its assertions, confirms them, finds the mutants that they kill, and writes it as a test.

use std::collections::BTreeMap;
use std::sync::Arc;

use mockless_model::{
    Arg, Check, Claim, ClassName, Datum, Exchange, Expected, Extent, Literal, Member, Op, OpKind, Program, Request,
    ResponsePart, TestCase, Text, Type,
};
use tracing::debug;

use super::checks::{Chooser, Planned};
use super::reply::Verdict;
use super::scenario::{Key, Trial, ask};
use super::{Candidate, Purpose, RequestTest, Stage, titles};
use crate::edit;
use crate::executor::{MOST_STATEMENTS, Observed, Stopped};
use crate::suite::effects::with_needs;
use crate::tuning::*;

const HOLDS: Expected = Expected::Equals(Literal::Boolean(true));

impl<'a> Stage<'_, 'a, '_> {
    /// `None` if the request does not end the same way each time.
    pub(super) fn finish(&mut self, candidate: &Candidate<'a>, rank: usize) -> Result<Option<RequestTest>, Stopped> {
        let (trial, catalog) = (&candidate.trial, &mut self.builder.composer.catalog);
        let Some(base) = trial.scenario.program(catalog) else { return Ok(None) };
        catalog.requested = Some(trial.scenario.endpoint.handler.clone());
        let (focus, is_brief) = (base.len() - 1, candidate.purpose == Purpose::Limit);
        let chooser = Chooser::new(catalog.index, trial);
        let mut planned =
            if trial.verdict == Verdict::Threw { of_exception(trial, &chooser) } else { chooser.checks(is_brief) };
        let (with_effects, mut effects) = match trial.verdict {
            Verdict::Success if !is_brief => self.effects(&base, trial.scenario.world.program.len())?,
            _ => (base, BTreeMap::new()),
        };

        // The spare checks come last, in case not all fit into a program.
        let (catalog, mut program, mut asked) =
            (&mut self.builder.composer.catalog, with_effects.clone(), BTreeMap::new());
        let mut order: Vec<usize> = (0..planned.len()).collect();
        order.sort_by_key(|&at| planned[at].is_spare);
        for at in order {
            let mut longer = program.clone();
            let Some(values) = trial.scenario.world.array_of(catalog, &mut longer, &planned[at].keys) else { continue };
            let position = ask(catalog, &mut longer, focus, &planned[at].question(), values);
            if longer.len() <= MOST_STATEMENTS {
                program = longer;
                asked.insert(at, position);
            }
        }
        let observed = Observed { program, first_observer: focus + 1 };
        let Some(steady) = self.builder.expectations(&observed)? else { return Ok(None) };
        asked.retain(|_, position| steady[*position] == Some(HOLDS));
        effects.retain(|position, expected| steady[*position].as_ref() == Some(expected));
        if !asked.contains_key(&0) {
            debug!(cause = candidate.cause, "refused a request: its status is not steady");
            return Ok(None);
        }

        let mut kills = Vec::new();
        let live = self.builder.mutants_in(&trial.probes, &self.state.live);
        let runs = if live.is_empty() {
            Vec::new()
        } else {
            self.builder.meter.try_mutants(std::slice::from_ref(&observed), &live, CONFIRM_STEPS)?
        };
        for infection in runs.iter().flat_map(|run| &run.infected) {
            let noticing = asked.iter().filter(|(_, position)| edit::has(infection.changed, **position));
            let check = noticing.map(|(at, _)| *at).min_by_key(|&at| planned[at].is_spare);
            let is_noticed = infection.crashed || infection.noticed_by(effects.iter().map(|(at, it)| (*at, it))) != 0;
            if let Some(at) = check.filter(|_| !is_noticed) {
                planned[at].is_spare = false;
            }
            kills.extend((is_noticed || check.is_some()).then_some(infection.mutant));
        }
        kills.sort_unstable();
        asked.retain(|at, _| !planned[*at].is_spare);
        let checks: Vec<Planned> = asked.keys().map(|&at| planned[at].clone()).collect();
        let Some(printed) = self.printed(candidate, &checks, &with_effects, &effects) else { return Ok(None) };
        effects.extend(asked.values().map(|&position| (position, HOLDS)));
        Ok(Some(RequestTest { printed, runnable: TestCase::new(observed.program, focus, effects), kills, rank }))
    }

    /// The program with the reads that show what the request has changed, and what to expect of those.
    fn effects(&mut self, base: &Program, set_up: usize) -> Result<(Program, BTreeMap<usize, Expected>), Stopped> {
        let Some(found) = self.builder.findings(base)?.filter(|it| !it.does_nothing) else {
            return Ok((base.clone(), BTreeMap::new()));
        };
        let (program, sending) = (&found.observed.program, edit::mask(set_up..base.len()));
        let (mut kept, mut chosen) = (edit::first(base.len()), Vec::new());
        for (position, expected) in found.effects.iter().filter_map(|&at| Some((at, found.expected[at].as_ref()?))) {
            let needs = edit::mask(with_needs(program, 0, position).into_iter().chain(expected.others()));
            if needs & sending == 0 && *expected != Expected::NotNull && chosen.len() < MOST_EFFECTS_OF_REQUEST {
                kept |= needs;
                chosen.push((position, expected));
            }
        }
        // A call such as `flush` may have to come before the reads.
        let last = chosen.iter().map(|(position, _)| *position).max().unwrap_or(0);
        kept |= edit::mask((base.len()..last).filter(|&at| *program.type_of(at) == Type::Void));
        let kept = edit::with_inputs(program, kept);
        let moved =
            chosen.into_iter().map(|(at, it)| (edit::rank(kept, at), it.renumbered(|var| edit::rank(kept, var))));
        Ok((edit::keep(program, kept), moved.collect()))
    }

    /// The test as `MockMvc` words it. `run` is the program that sends the request and then reads the `effects`.
    fn printed(
        &self,
        candidate: &Candidate,
        checks: &[Planned],
        run: &Program,
        effects: &BTreeMap<usize, Expected>,
    ) -> Option<TestCase> {
        let (trial, catalog) = (&candidate.trial, &self.builder.composer.catalog);
        let (scenario, helper) = (&trial.scenario, &trial.scenario.controller.helper);
        let (world, mut program) = (&scenario.world, Program::default());
        let built = world.beans.iter().max()? + 1;
        let in_set_up = |var: usize| var + usize::from(var >= built);
        for (at, statement) in world.program.statements.iter().enumerate() {
            program.push(&statement.op, statement.args.iter().map(|arg| arg.renumbered(in_set_up)).collect());
            if at + 1 == built {
                let params = helper.params.iter().map(|param| param.ty.clone()).collect();
                let op = Op::new(OpKind::Block(helper.clone()), params, &helper.returns);
                program.push(&op, world.beans.iter().copied().map(Arg::Var).collect());
            }
        }
        let link = |program: &mut Program, receiver: usize, exchange: Exchange, keys: &[Key]| {
            let mut args = vec![receiver];
            for key in keys {
                let read = |var: usize, getter| program.push(&catalog.op(getter).op, vec![Arg::Var(var)]);
                args.push(key.getters.iter().copied().fold(in_set_up(world.row(key)?), read));
            }
            let params = args.iter().map(|&var| program.type_of(var).clone()).collect();
            let op = Op::new(
                OpKind::Exchange(Arc::new(exchange)),
                params,
                &Type::class("org/springframework/test/web/servlet/ResultActions"),
            );
            Some(program.push(&op, args.into_iter().map(Arg::Var).collect()))
        };
        let shifted = |value: &Datum| value.with_arguments(&mut |position| Datum::Argument(position + 1));

        let (items, keys) = scenario.items()?;
        let mut ordinary =
            self.state.ordinary.iter().filter(|it| std::ptr::eq(it.scenario.endpoint, scenario.endpoint));
        let is_usual = ordinary
            .any(|it| it.verdict == Verdict::Success && it.reply.outline().len() <= 2 * trial.reply.outline().len());
        let request = Request {
            handler: self.tested_method(trial),
            verb: scenario.endpoint.verb.clone(),
            route: scenario.endpoint.route.clone(),
            items: items.into_iter().map(|(carrier, name, value)| (carrier, name, shifted(&value))).collect(),
            outcome: titles::outcome(trial, is_usual),
            cause: candidate.cause.clone(),
        };
        let focus = link(&mut program, built, Exchange::Request(request), &keys)?;
        let mut expected = BTreeMap::new();
        if trial.verdict == Verdict::Threw {
            let class = ClassName::new(trial.reply.get("escaped")?);
            if !catalog.can_write(&Type::Class(class.clone(), Vec::new())) {
                return None;
            }
            expected.insert(focus, thrown(class, checks.get(1).map(|it| &it.check.claim)));
            let mut test = TestCase::new(program, focus, expected);
            test.restoration.blocks.push(scenario.controller.clean_up.clone());
            return Some(test);
        }
        let has_json_path = scenario.controller.has_json_path && scenario.controller.has_hamcrest;
        for Planned { mut check, keys, .. } in if has_json_path { checks.to_vec() } else { with_one_json_check(checks) }
        {
            // The text tells the emitter which values of the set-up a reader needs to see.
            let mut text = String::new();
            if let Claim::Is(value) = &mut check.claim {
                text = value.leaves().into_iter().filter_map(Datum::plain).collect::<Vec<_>>().join(" ");
                *value = shifted(value);
            }
            text = if check.part == ResponsePart::Status { String::new() } else { text };
            expected.insert(
                link(&mut program, focus, Exchange::Check(check), &keys)?,
                Expected::Equals(Literal::string(&text)),
            );
        }
        let sent = (0..run.len()).rfind(
            |&at| matches!(&run.statements[at].op.kind, OpKind::Block(it) if *it == scenario.controller.sender),
        )?;
        let first_read = program.len();
        let moved = |var: usize| if var > sent { var - sent - 1 + first_read } else { in_set_up(var) };
        for statement in &run.statements[sent + 1..] {
            program.push(&statement.op, statement.args.iter().map(|arg| arg.renumbered(moved)).collect());
        }
        expected.extend(effects.iter().map(|(&at, it)| (moved(at), it.renumbered(moved))));
        Some(TestCase::new(program, focus, expected))
    }

    /// The request's handler, or for an advice the method of it that Spring called.
    fn tested_method(&self, trial: &Trial) -> Member {
        let (layout, index) = (self.state.layout, self.state.subject.index);
        let is_called = |method: &&Member| {
            index.resolve_method(method).is_some_and(|it| !it.info.flags.is_private() && !it.info.is_constructor())
        };
        let mut hit = trial.probes.ones().map(|probe| &layout.methods[layout.probes[probe].method]);
        let of_advice = hit.find(is_called).filter(|_| trial.scenario.controller.class != self.state.subject.target);
        of_advice.unwrap_or(&trial.scenario.endpoint.handler).clone()
    }
}

/// The checks of an exception that nothing has handled: its class, and then the project's part of its message.
fn of_exception(trial: &Trial, chooser: &Chooser) -> Vec<Planned> {
    let class = trial.reply.get("escaped").map(|class| ("escaped", Claim::Is(Datum::text(class))));
    let message = trial.reply.get("message").and_then(|text| Some(("message", chooser.of_text(text, true)?)));
    let planned = |(fact, claim): (&str, Claim)| Planned {
        check: Check { part: ResponsePart::Body, claim },
        fact: fact.to_owned(),
        keys: Vec::new(),
        is_spare: false,
    };
    class.into_iter().chain(message).map(planned).collect()
}

fn thrown(class: ClassName, message: Option<&Claim>) -> Expected {
    let (extent, message) = match message {
        Some(Claim::Is(Datum::Text(whole))) => (Extent::Whole, Some(whole)),
        Some(Claim::StartsWith(start)) => (Extent::Start, Some(start)),
        Some(Claim::Contains(part)) => (Extent::Part, Some(part)),
        _ => (Extent::Whole, None),
    };
    Expected::Throws { class, message: message.map(|text| Text::from(text.as_str())), extent }
}

/// Joins the checks of JSON paths into one of `content().json`, for a project without JsonPath.
fn with_one_json_check(checks: &[Planned]) -> Vec<Planned> {
    let (mut others, mut tree, mut keys) = (Vec::new(), None, Vec::new());
    for planned in checks {
        let ResponsePart::Json(path) = &planned.check.part else {
            others.push(planned.clone());
            continue;
        };
        let value = match &planned.check.claim {
            Claim::Is(value) => value.with_arguments(&mut |position| Datum::Argument(position + keys.len())),
            _ => Datum::List(Vec::new()),
        };
        keys.extend(planned.keys.iter().cloned());
        let steps: Vec<&str> = path.split(['.', '[']).skip(1).collect();
        tree = Some(with_value(tree, &steps, value));
    }
    let check = tree.map(|tree| Check { part: ResponsePart::Body, claim: Claim::Is(tree) });
    others.extend(check.map(|check| Planned { check, fact: String::new(), keys, is_spare: false }));
    others
}

/// Puts a value into a tree. Each step is the name of a member, or `0]` for the only element of a list.
fn with_value(tree: Option<Datum>, steps: &[&str], value: Datum) -> Datum {
    let Some((step, rest)) = steps.split_first() else { return value };
    if step.ends_with(']') {
        let element = if let Some(Datum::List(mut items)) = tree { items.pop() } else { None };
        return Datum::List(vec![with_value(element, rest, value)]);
    }
    let mut members = if let Some(Datum::Object(members)) = tree { members } else { Vec::new() };
    let old = members.iter().position(|(name, _)| name == step).map(|at| members.remove(at).1);
    members.push(((*step).to_owned(), with_value(old, rest, value)));
    Datum::Object(members)
}
