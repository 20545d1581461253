//! Turns a plain call of a handler, which the search has found, into the request that makes that call.

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use mockless_model::{Arg, Literal, OpKind, Program, TestCase};

use super::ordinary::{Filling, Links, spelling};
use super::reply::Verdict;
use super::scenario::{Key, Scenario, Trial, Value};
use super::worlds::{Recipe, World};
use super::{Candidate, Purpose, Stage, titles, usual};
use crate::catalog::OpId;
use crate::compose::Composer;
use crate::edit;
use crate::endpoints::{Endpoint, Input};
use crate::executor::Stopped;

impl<'a> Stage<'_, 'a, '_> {
    /// The test as a request, if that takes the same way and kills the same mutants. `own` is what its call hits.
    pub(super) fn adopted(
        &mut self,
        test: &TestCase,
        own: &FixedBitSet,
        kills: &[usize],
    ) -> Result<Option<TestCase>, Stopped> {
        let Some(scenario) = self.as_request(&edit::prefix(&test.program, test.focus + 1))? else { return Ok(None) };
        let Some(trial) = self.try_out(scenario)?.filter(|it| self.may_expect(it) && own.is_subset(&it.probes)) else {
            return Ok(None);
        };
        let cause = self.cause_of(&trial);
        self.state.ordinary.extend(cause.is_none().then(|| trial.clone()));
        self.state.live = kills.to_vec();
        let finished = self.finish(&Candidate { trial, cause, purpose: Purpose::Gain }, 0)?;
        Ok(finished.filter(|it| it.kills.len() == kills.len()).map(|it| it.printed))
    }

    fn as_request(&mut self, program: &Program) -> Result<Option<Scenario<'a>>, Stopped> {
        let (subject, at) = (self.state.subject, program.len() - 1);
        let call = &program.statements[at];
        let is_called = |it: &&Endpoint| {
            call.op
                .member()
                .is_some_and(|own| (&own.name, &own.descriptor) == (&it.handler.name, &it.handler.descriptor))
        };
        let Some(controller) = subject.controllers.iter().find(|it| it.class == subject.target) else {
            return Ok(None);
        };
        let Some((endpoint, receiver)) = controller.endpoints.iter().find(is_called).zip(call.receiver()) else {
            return Ok(None);
        };

        // Each input has the argument that the call, a constructor or a setter was given for it.
        let mut given: Vec<Option<Arg>> = Vec::new();
        for input in &endpoint.inputs {
            given.push(match (input.parent, input.parameter) {
                (Some(parent), _) => {
                    given[parent].as_ref().and_then(|it| part_of(self.builder.composer, program, it.var()?, input))
                }
                (None, position) => position.and_then(|it| call.args.get(it + 1).cloned()),
            });
        }
        // What only served the call as an argument is no part of the set-up, and nor is an earlier call of a handler.
        let objects =
            (0..given.len()).filter(|&it| endpoint.inputs[it].has_parts()).filter_map(|it| given[it].as_ref()?.var());
        let is_stored = |var: usize| {
            program.statements[..at].iter().any(|it| {
                it.receiver().is_some_and(|on| program.statements[on].op.is_single()) && it.vars().any(|it| it == var)
            })
        };
        let mut gone = edit::mask(
            objects
                .chain(call.vars().skip(1))
                .filter(|&var| !is_stored(var) && !program.statements[var].op.is_single()),
        );
        gone |= edit::mask((0..at).filter(|&it| {
            program.statements[it].receiver() == Some(receiver)
                && controller.endpoints.iter().any(|own| program.statements[it].op.member() == Some(&own.handler))
        }));
        let kept = edit::first(at) & !edit::with_users(program, gone);
        if !edit::has(kept, receiver) {
            return Ok(None);
        }
        let mut set_up = edit::keep(program, kept);
        let (mut rows, mut values) = (Vec::new(), Vec::new());
        for (input, arg) in endpoint.inputs.iter().zip(&given) {
            values.push(arg.as_ref().map(|arg| value_of(program, input, arg, kept, &mut rows)));
        }
        let Some(beans) = self.beans(controller, &mut set_up, Some(edit::rank(kept, receiver))) else {
            return Ok(None);
        };
        let world = World { recipe: Recipe::default(), program: set_up, beans, rows, offers: Vec::new() };
        let Some(world) = self.examined(world)? else { return Ok(None) };
        let mut scenario =
            Scenario::filled(controller, endpoint, Rc::new(world), Filling { links: Links::None, ..Filling::USUAL });
        for (own, adopted) in scenario.values.iter_mut().zip(values) {
            match adopted {
                Some(Adopted::Value(value)) => *own = Some(value),
                Some(Adopted::Null) => *own = None,
                Some(Adopted::Unknown) | None => {}
            }
        }
        Ok(Some(scenario))
    }

    /// `None` if this is the first request of its handler that succeeds.
    fn cause_of(&self, trial: &Trial<'a>) -> Option<String> {
        let Scenario { controller, endpoint, world, values } = &trial.scenario;
        let is_its = |it: &Trial| std::ptr::eq(it.scenario.endpoint, *endpoint) && it.verdict == Verdict::Success;
        if trial.verdict == Verdict::Success && !self.state.ordinary.iter().any(is_its) {
            return None;
        }
        let usual = Scenario::filled(controller, endpoint, world.clone(), Filling::USUAL);
        let changed: Vec<usize> = (0..values.len()).filter(|&at| values[at] != usual.values[at]).collect();
        Some(match changed[..] {
            [at] if !matches!(values[at], Some(Value::Of(_) | Value::Parts)) => {
                format!(
                    "{} {}",
                    titles::label(endpoint, at),
                    values[at].as_ref().map_or("is missing".to_owned(), titles::of_value)
                )
            }
            _ => String::new(),
        })
    }
}

enum Adopted {
    Value(Value),
    Null,
    /// No text stands for the argument, so the input keeps its usual value.
    Unknown,
}

/// What an object was given for one of its properties, or its first element.
fn part_of(composer: &Composer, program: &Program, object: usize, part: &Input) -> Option<Arg> {
    let maker = &program.statements[object];
    if maker.op.takes_any_number() {
        return maker.args.first().cloned();
    }
    let sets_it = |at: &usize| {
        let statement = &program.statements[*at];
        let name = statement.op.member().map_or("", |member| member.name.strip_prefix("set").unwrap_or(&member.name));
        statement.receiver() == Some(object) && statement.args.len() == 2 && name.eq_ignore_ascii_case(&part.property)
    };
    let set = (object..program.len()).rfind(sets_it).map(|at| program.statements[at].args[1].clone());
    let named =
        (0..maker.args.len()).find(|&at| composer.name_of(OpId::of(&maker.op), at).as_deref() == Some(&part.property));
    set.or(named.map(|at| maker.args[at].clone()))
}

/// The value that sends an argument. If that is a property of a `kept` object, the object is added to `rows`.
fn value_of(
    program: &Program,
    input: &Input,
    arg: &Arg,
    kept: u128,
    rows: &mut Vec<(mockless_model::ClassName, usize)>,
) -> Adopted {
    let plain = |text: &str| {
        if text.contains(char::is_control) {
            Adopted::Unknown
        } else {
            Adopted::Value(Value::Plain(usual::typed(input, text)))
        }
    };
    let var = match arg {
        Arg::Literal(Literal::Null) => return Adopted::Null,
        _ if input.has_parts() => return Adopted::Value(Value::Parts),
        Arg::Literal(Literal::Boolean(flag)) => return plain(&flag.to_string()),
        Arg::Literal(Literal::Double(number)) if number.is_finite() => return plain(&usual::number(*number)),
        Arg::Literal(literal) => return spelling(literal).map_or(Adopted::Unknown, |text| plain(&text)),
        Arg::Var(var) => *var,
    };
    let statement = &program.statements[var];
    match (&statement.op.kind, &statement.args[..]) {
        (OpKind::GetStatic(constant), _) if usual::candidates(input).contains(&constant.name.to_string()) => {
            plain(&constant.name)
        }
        (OpKind::Value | OpKind::Construct(_) | OpKind::ListOf, [only]) => value_of(program, input, only, kept, rows),
        (OpKind::Call(_), [Arg::Var(row)]) if edit::has(kept, *row) => {
            let Some(class) = program.type_of(*row).class_name() else { return Adopted::Unknown };
            let entry = (class.clone(), edit::rank(kept, *row));
            rows.extend((!rows.contains(&entry)).then(|| entry.clone()));
            let nth = rows.iter().filter(|(other, _)| other == class).position(|it| *it == entry).unwrap_or(0);
            Adopted::Value(Value::Of(Key { class: class.clone(), nth, getters: vec![OpId::of(&statement.op)] }))
        }
        _ => Adopted::Unknown,
    }
}
