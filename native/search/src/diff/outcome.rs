//! What a statement did, and whether a caller could tell that from what it did in the other version.

use mockless_java::exceptions::{Intent, RAISED_BY_THE_JVM};
use mockless_model::{ClassName, Expected, Literal, Origin, Program, Snapshot, Text, Value};
use serde::{Deserialize, Serialize};

use super::versions::Outcomes;
use crate::catalog::Catalog;
use crate::executor::{Ending, Run};
use crate::suite::names_our_class;
use crate::tuning::*;

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// It returned. There is nothing to expect of a void call, or of a constructor.
    Gave(Option<Expected>),
    Threw {
        class: ClassName,
        message: Option<Text>,
        is_crash: bool,
    },
    /// It used up its steps, the stack or the heap.
    Endless,
    /// A class or member could not be linked or initialised.
    Broke(String),
}

/// The kinds of difference, the most urgent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    NewCrash,
    Exception,
    Result,
    State,
    Collaborator,
    FixedCrash,
}

impl Outcome {
    /// `None` if the statement did not run, or was stopped for a reason that says nothing of the code.
    pub(super) fn of(catalog: &Catalog, program: &Program, position: usize, run: &Run) -> Option<Outcome> {
        match &run.ending {
            Ending::Blocked(_) | Ending::ChangedStaticState(_) | Ending::KilledWorker | Ending::NotRun => None,
            _ if position < run.at => match run.values.get(position)? {
                Snapshot::Failed => None,
                value => Some(Outcome::Gave(catalog.assertable(program, position, value).filter(is_behaviour))),
            },
            _ if position > run.at => None,
            Ending::Threw { class, intent, message } => {
                let is_of_jvm = RAISED_BY_THE_JVM.contains(&class.local())
                    || ["IndexOutOfBoundsException", "ConcurrentModificationException"].contains(&class.local());
                let is_unmeant = is_of_jvm && catalog.documented(program, position, class).is_none();
                Some(Outcome::Threw {
                    class: class.clone(),
                    message: message.clone().filter(|text| !names_our_class(text) && catalog.is_own_exception(intent)),
                    is_crash: *intent == Intent::Accident || (*intent == Intent::Unknown && is_unmeant),
                })
            }
            Ending::OverBudget => Some(Outcome::Endless),
            Ending::Unlinkable(why) => Some(Outcome::Broke(why.clone())),
            Ending::Returned | Ending::Invalid => None,
        }
    }

    pub fn is_crash(&self) -> bool {
        matches!(self, Outcome::Threw { is_crash: true, .. } | Outcome::Endless | Outcome::Broke(_))
    }
}

/// A stack trace, or the name of a class beside an identity hash, changes with any refactoring.
fn is_behaviour(expected: &Expected) -> bool {
    let is_incidental = |text: Text| {
        let text = text.to_string();
        text.contains(".java:") || text.contains("$$Lambda")
    };
    !expected.literals().iter().filter_map(Literal::text).any(is_incidental)
}

impl Outcomes {
    /// The outcomes of one statement, if they differ.
    pub fn at(catalog: &Catalog, program: &Program, position: usize, (old, new): (&Run, &Run)) -> Option<Outcomes> {
        let (was, now) = (Outcome::of(catalog, program, position, old)?, Outcome::of(catalog, program, position, new)?);
        let has_identity = |run: &Run| matches!(run.values.get(position), Some(Snapshot::LongText { length: 0, .. }));
        let differs = match (&was, &now) {
            (Outcome::Broke(_), _) => false,
            // A version that takes a few more steps than it is given is slower, and not endless.
            (Outcome::Endless, other) => !other.is_crash() && new.steps < MOST_STEPS_BESIDE_A_LOOP,
            (other, Outcome::Endless) => !other.is_crash() && old.steps < MOST_STEPS_BESIDE_A_LOOP,
            _ if was.is_crash() && now.is_crash() => false,
            (Outcome::Gave(Some(was)), Outcome::Gave(Some(now))) => {
                !has_identity(old) && !has_identity(new) && values_differ(catalog, was, now)
            }
            (Outcome::Gave(_), Outcome::Gave(_)) => false,
            (Outcome::Threw { class, message, .. }, Outcome::Threw { class: other, message: other_message, .. }) => {
                class != other || (message.is_some() && other_message.is_some() && message != other_message)
            }
            _ => true,
        };
        differs.then_some(Outcomes { was, now })
    }

    /// Does not yet tell a result from state. A crash is the caller's fault if it passes `null`, or an input that
    /// the old version refused.
    pub fn kind(&self, program: &Program) -> Kind {
        let is_fair = (0..program.len()).all(|position| !mockless_rules::passes_null(program, position));
        match (&self.was, &self.now) {
            (Outcome::Gave(_), Outcome::Gave(_)) => Kind::Result,
            (Outcome::Gave(_), now) if now.is_crash() && is_fair => Kind::NewCrash,
            (was, Outcome::Gave(_)) if was.is_crash() && is_fair => Kind::FixedCrash,
            _ => Kind::Exception,
        }
    }
}

/// Another class behind the same content, or a copy in place of the original, is not taken for a difference.
fn values_differ(catalog: &Catalog, was: &Expected, now: &Expected) -> bool {
    let is_null = |it: &Expected| *it == Expected::Equals(Literal::Null);
    let is_ours = |class| catalog.index.class(class).is_some_and(|it| it.origin == Origin::Project);
    let are_related = |one, other| catalog.index.is_subclass(one, other) || catalog.index.is_subclass(other, one);
    match (was, now) {
        _ if was == now => false,
        _ if is_null(was) || is_null(now) => true,
        (Expected::InstanceOf(was), Expected::InstanceOf(now)) => {
            [was, now].iter().all(|it| is_ours(it) && crate::standing::is_api(catalog.index, it))
                && !are_related(was, now)
        }
        _ if was.is_vague() || now.is_vague() => false,
        (Expected::Length(length), other) | (other, Expected::Length(length)) => length_of(other) != Some(*length),
        (Expected::Equals(Literal::Double(was)), Expected::Equals(Literal::Double(now))) => {
            !is_near(*was, *now, DOUBLE_TOLERANCE)
        }
        (Expected::Equals(Literal::Float(was)), Expected::Equals(Literal::Float(now))) => {
            !is_near((*was).into(), (*now).into(), FLOAT_TOLERANCE)
        }
        _ => true,
    }
}

fn length_of(expected: &Expected) -> Option<usize> {
    match expected {
        Expected::Length(length) => Some(*length),
        Expected::Elements(items) => Some(items.len()),
        Expected::Equals(literal) => crate::values::length(literal),
        Expected::Value(value) => value.items().map(<[Value]>::len),
        _ => None,
    }
}

fn is_near(one: f64, other: f64, tolerance: f64) -> bool {
    one.is_finite() && other.is_finite() && (one - other).abs() <= tolerance * one.abs().max(other.abs()).max(1.0)
}
