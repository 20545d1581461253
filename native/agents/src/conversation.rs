//! Fits a prompt into the model's window, asks, and asks again if the answer is not in the format.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use mockless_model::Framework;
use serde_json::{Value, json};

use crate::context::{self, Extent, NoListing, estimate_tokens};
use crate::initializer::Skeleton;
use crate::measures::Spent;
use crate::model::{Answer, Question, Silence};
use crate::team::View;
use crate::{Assignment, Model};

/// What is added to the temperature at each try, since an unusable answer would come again at the same temperature.
const TEMPERATURE_STEPS: [f64; 3] = [0.0, 0.3, 0.6];

const MOST_SHRINKS: usize = 3;

/// The tokens that are kept back for a reply, since its length is not known before the call.
const REPLY_TOKENS: usize = 2_500;

/// The usual share of the context window for the source listing of a [`View::Methods`] or [`View::Sliced`].
const NARROW_VIEW: f64 = 0.35;

/// The template values that are emptied, in this order, until a prompt fits into the context window.
const DISPENSABLE: [&str; 13] = [
    "collaborators",
    "supportClasses",
    "callees",
    "tests",
    "gaps",
    "gold",
    "unfixable",
    "antiPatterns",
    "nearest",
    "usages",
    "setbacks",
    "recipe",
    "attempt",
];

const FROM_MEMORY: [&str; 4] = ["gold", "unfixable", "antiPatterns", "recipe"];

pub(crate) struct Conversation<'a> {
    assignment: &'a Assignment<'a>,
    model: &'a dyn Model,
    /// The values that every prompt template can use, such as the class's name.
    common: Value,
    state: Mutex<Progress>,
}

#[derive(Default)]
pub(crate) struct Progress {
    pub spent: Spent,
    pub notes: BTreeSet<String>,
    pub has_ended: bool,
    /// Whether a prompt was held back because the class has had its tokens.
    pub is_out_of_tokens: bool,
    /// The flaws that a review has not mended, each as its problem and its line of code.
    pub left_by_review: BTreeSet<(String, String)>,
    /// The tokens that the calls in flight are expected to take.
    reserved: u64,
    /// The room for a prompt, in tokens. It shrinks when the server says that a prompt is too long.
    window: usize,
}

pub(crate) struct Request<'a> {
    pub step: &'static str,
    pub view: View<'a>,
    pub values: Value,
}

impl<'a> Conversation<'a> {
    pub fn new(assignment: &'a Assignment<'a>, model: &'a dyn Model, skeleton: &Skeleton) -> Self {
        let settings = assignment.settings;
        let common = json!({
            "class": assignment.checker.target.binary(),
            "junit": if settings.framework == Framework::Jupiter { 5 } else { 4 },
            "testng": settings.framework == Framework::TestNg,
            "release": settings.release,
            "assertThrows": skeleton.has_assert_throws,
            "fakes": settings.fakes,
            "injectFields": settings.inject_fields,
            "baseClass": skeleton.base_class,
            "fixtures": !skeleton.fixtures.is_empty(),
            "neverCall": settings.never_call,
            "skeleton": skeleton.with_placeholder().trim_end(),
        });
        let state = Mutex::new(Progress { window: settings.prompt_tokens, ..Progress::default() });
        Conversation { assignment, model, common, state }
    }

    /// Asks until `read` accepts an answer, and sends its errors back to the model. `None` if every try fails.
    pub fn ask<T>(&self, request: &Request, read: impl Fn(&Answer) -> Result<T, String>) -> Option<T> {
        let is_greedy = matches!(request.view, View::Sliced(_));
        let start = if is_greedy { 0.0 } else { self.assignment.settings.temperature };
        let mut complaint = None;
        for more in TEMPERATURE_STEPS {
            let answer = self.answer(request, complaint.as_deref(), (start + more).min(start.max(1.0)))?;
            match read(&answer) {
                Ok(found) => return Some(found),
                Err(problem) if answer.is_cut_short => complaint = Some(format!("{problem} It was too long.")),
                Err(problem) => complaint = Some(problem),
            }
        }
        self.note(format!("The model's answers to the {} prompt were not usable: {}", request.step, complaint?));
        None
    }

    pub fn state(&self) -> MutexGuard<'_, Progress> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether no more questions can be asked about the class.
    pub fn is_over(&self) -> bool {
        let state = self.state();
        state.has_ended || state.is_out_of_tokens
    }

    /// How many more calls of the size so far the class's tokens allow. There is no telling before the first.
    pub fn calls_left(&self) -> usize {
        let spent = self.state().spent;
        let left = self.assignment.settings.class_tokens.saturating_sub(spent.tokens());
        left.saturating_mul(spent.calls as u64).checked_div(spent.tokens()).map_or(usize::MAX, |calls| calls as usize)
    }

    /// Sets tokens aside for a call, if the class has that many left.
    fn reserve(&self, tokens: u64) -> bool {
        let mut state = self.state();
        let fits = state.spent.tokens() + state.reserved + tokens <= self.assignment.settings.class_tokens;
        if fits {
            state.reserved += tokens;
        } else {
            state.is_out_of_tokens = true;
        }
        fits
    }

    fn answer(&self, request: &Request, complaint: Option<&str>, temperature: f64) -> Option<Answer> {
        let step = request.step;
        for _ in 0..=MOST_SHRINKS {
            let written = self.write(request, complaint);
            let [system, text, gist] =
                written.map_err(|problem| self.note(format!("A {step} prompt was not sent: {problem}"))).ok()?;
            let expected = (estimate_tokens(&system) + estimate_tokens(&text) + REPLY_TOKENS) as u64;
            if !self.reserve(expected) {
                return None;
            }
            let answer = self.model.ask(&Question { step, system: &system, text: &text, gist: &gist, temperature });
            let mut state = self.state();
            state.reserved -= expected;
            match answer {
                Ok(answer) => {
                    state.spent.add(&answer);
                    return Some(answer);
                }
                Err(Silence::TooLong) => {
                    state.window = state.window.min((estimate_tokens(&system) + estimate_tokens(&text)) * 3 / 4);
                }
                Err(Silence::Failed(why)) => {
                    state.notes.insert(format!("A {step} prompt got no answer: {why}"));
                    return None;
                }
                Err(Silence::Ended) => {
                    state.has_ended = true;
                    return None;
                }
            }
        }
        self.note(format!(
            "A {step} prompt was too long for the server. Set {{option:llm.contextTokens}} to its window."
        ));
        None
    }

    /// Renders the system prompt, the prompt, and the prompt's cache key, which leaves out the values [`FROM_MEMORY`].
    fn write(&self, request: &Request, complaint: Option<&str>) -> Result<[String; 3], String> {
        let render = |step, values: &Value| {
            let rendered = self.assignment.prompts.render(step, values);
            rendered.map_err(|error| format!("{error}. Fix the template in {{option:llm.promptDir}}."))
        };
        let mut values = merged(self.common.clone(), request.values.clone());
        values["complaint"] = json!(complaint);
        if let View::Sliced(method) = request.view {
            values["method"] = json!(method.signature);
        }
        let system = render("system", &values)?;
        let retry = if complaint.is_some() { render("retry", &values)? } else { String::new() };
        let window = self.state().window;
        let room = |values: &Value| {
            let rest = render(request.step, values)?;
            Ok::<_, String>(window.checked_sub([&system, &rest, &retry].map(|it| estimate_tokens(it)).iter().sum()))
        };
        let mut dispensable = DISPENSABLE.iter();
        let listing = loop {
            if let Some(listing) = room(&values)?.and_then(|room| self.listing(request.view, room, window)) {
                break listing;
            }
            let name = dispensable.next().ok_or(
                "the code that it is about does not fit the model's window. Raise {option:llm.contextTokens}.",
            )?;
            values[name] = json!([]);
        };
        values["listing"] = json!(listing.trim_end());
        let text = render(request.step, &values)?;
        FROM_MEMORY.iter().for_each(|name| values[name] = json!([]));
        let gist = render(request.step, &values)?;
        Ok([system, text + &retry, gist + &retry])
    }

    fn listing(&self, view: View, room: usize, window: usize) -> Option<String> {
        let (knowledge, target) = (self.assignment.checker.knowledge, self.assignment.checker.target);
        let within = |tokens| match view {
            View::Class(focus) => context::listing(knowledge, target, focus, Extent::Whole, tokens),
            View::Methods(focus, others) => context::listing(knowledge, target, focus, Extent::With(others), tokens),
            View::Sliced(method) => context::method_context(knowledge, &method.member, tokens),
        };
        // Give the listing a fixed share, so that prompts start alike and the server can cache their prefix.
        let share = if matches!(view, View::Class(_)) { 2.0 * NARROW_VIEW } else { NARROW_VIEW };
        match within(room.min((window as f64 * share) as usize)).or_else(|_| within(room)) {
            Ok(text) => Some(text),
            Err(NoListing::TooLarge) => match view {
                View::Class([fewer @ .., _]) if !fewer.is_empty() => self.listing(View::Class(fewer), room, window),
                View::Methods([fewer @ .., _], others) if !fewer.is_empty() => {
                    self.listing(View::Methods(fewer, others), room, window)
                }
                _ => None,
            },
            Err(NoListing::NoSource) => Some(context::outline(knowledge.index(), target, target.package()))
                .filter(|outline| estimate_tokens(outline) <= room),
        }
    }

    fn note(&self, note: String) {
        self.state().notes.insert(note);
    }
}

/// Merges two JSON objects. Where both have a field, that of `second` wins.
pub(crate) fn merged(mut first: Value, second: Value) -> Value {
    if let (Value::Object(first), Value::Object(second)) = (&mut first, second) {
        first.extend(second);
    }
    first
}
