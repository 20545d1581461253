//! Takes the differences that the searches find: confirms each that says something new, and prints it at once.

use std::collections::BTreeSet;
use std::sync::Mutex;

use mockless_emit::{Refactoring, Style, Suite};
use mockless_java::shown::shown;
use mockless_jvm::source::wire::Failure;
use mockless_model::{ClassName, Expected, Literal, Member, Test, TestBody, TestId, TestOrigin};
use mockless_module::Module;
use mockless_project::{EngineError, Event, Events, lock};
use mockless_search::diff::{Difference, Expects, Kind, Outcome};

use crate::changes::{Changes, signature};
use crate::confirm::FreshJvms;
use crate::record;

/// The same changed lines get at most this many examples of one kind, each with another call.
const MOST_EXAMPLES_OF_A_KIND: usize = 2;

/// A longer value is printed from a little before the place where the two differ.
const LONGEST_PRINTED_VALUE: usize = 160;
const PRINTED_CONTEXT: usize = 40;

pub(crate) struct Example {
    pub target: ClassName,
    pub test: Test,
    pub record: record::Difference,
    call: Option<Member>,
}

pub(crate) struct Examples<'a> {
    module: &'a Module<'a>,
    changes: &'a Changes,
    fresh_jvms: FreshJvms<'a>,
    events: Events<'a>,
    found: Mutex<Vec<Example>>,
}

impl<'a> Examples<'a> {
    pub fn new(module: &'a Module<'a>, changes: &'a Changes, fresh_jvms: FreshJvms<'a>, events: Events<'a>) -> Self {
        Examples { module, changes, fresh_jvms, events, found: Mutex::default() }
    }

    /// Returns whether the difference is confirmed, or has an example already.
    pub fn offer(&self, target: &ClassName, mut difference: Difference) -> Result<bool, EngineError> {
        // A class that no longer loads runs none of its lines.
        if difference.causes.is_empty() {
            let is_own = |change: &usize| self.changes.list[*change].class == *target;
            difference.causes = (0..self.changes.list.len()).filter(is_own).collect();
        }
        let mut found = lock(&self.found);
        let call = difference.program.statements[difference.call].op.member().cloned();
        let alike = found.iter().filter(|it| it.record.changes == difference.causes && it.record.is_public);
        let alike: Vec<&Example> = alike.filter(|it| it.record.kind == difference.kind).collect();
        let name_of = |call: &Option<Member>| call.as_ref().map(|it| it.name.clone());
        if alike.len() >= MOST_EXAMPLES_OF_A_KIND || alike.iter().any(|it| name_of(&it.call) == name_of(&call)) {
            return Ok(true);
        }
        match self.confirmed(target, difference, call, &found)? {
            Ok(example) => {
                self.print(&example.record);
                found.push(example);
                Ok(true)
            }
            Err(why) => {
                tracing::debug!(why, "a difference was not confirmed");
                Ok(false)
            }
        }
    }

    fn confirmed(
        &self,
        target: &ClassName,
        difference: Difference,
        call: Option<Member>,
        found: &[Example],
    ) -> Result<Result<Example, String>, EngineError> {
        let (module, case) = (self.module, difference.test.clone());
        let (class, method) = call.as_ref().map_or((target, ""), |call| (&call.owner, &*call.name));
        let test_class = test_class_of(target, class, method, found);
        let example = mockless_emit::render_call(&module.index, target.package(), &difference.program, difference.call);
        let id = TestId::of_program(&case, &[], &[format!("{} {}", example.set_up, example.expression)]);
        let test = Test { id, origin: TestOrigin::Search, body: TestBody::Program(case) };
        // Write the test in ASCII, so that the file is right under any encoding.
        let style = Style {
            encoding: mockless_java::Encoding::ASCII,
            tag: None,
            ..module.style.style(&module.index, Some(target))
        };
        let Some((name, source)) = render(module, &style, (target, &test_class), &test, &difference) else {
            return Ok(Err("its test could not be written".to_owned()));
        };
        let heading = match difference.expects {
            Expects::Was => "// This test passed before the change, and fails until the new crash is fixed.",
            Expects::Now | Expects::NowOnlyToShow => "// This test passes now, and failed before the change.",
        };
        let text = mockless_java::marker::replaced(&source, heading);
        let confirmed = match self.fresh_jvms.check(&difference, (&test_class, &name, &text))? {
            Ok(confirmed) => confirmed,
            Err(why) => return Ok(Err(format!("{why}\n{text}"))),
        };
        // The guard allows no wait for another thread, so only the test that is handed over has a time limit.
        let limited =
            (difference.now == Outcome::Endless).then(|| mockless_emit::with_time_limit(&text, &name, &style));
        let text = limited.flatten().unwrap_or(text);
        let both_return = matches!((&difference.was, &difference.now), (Outcome::Gave(_), Outcome::Gave(_)));
        let [was, now] = [&difference.was, &difference.now].map(|outcome| match outcome {
            _ if outcome.is_crash() => shown_crash(outcome, confirmed.failure.as_ref()),
            Outcome::Gave(Some(value)) if value.is_vague() && !both_return => shown_outcome(&Outcome::Gave(None)),
            _ => shown_outcome(outcome),
        });
        let name = call.as_ref().map_or_else(|| target.binary(), signature);
        let namesakes = found.iter().filter(|it| it.call == call).count();
        let record = record::Difference {
            id: format!("{name}-{}", namesakes + 1),
            kind: difference.kind,
            class: class.binary(),
            method: method.to_owned(),
            is_public: difference.is_public,
            changes: difference.causes,
            example: example.set_up,
            expression: example.expression,
            was,
            now,
            test: format!("diff/tests/{}.java", test_class.as_str()),
            test_source: text,
            can_be_accepted: difference.expects == Expects::Now && !confirmed.leaves_traces,
        };
        Ok(Ok(Example { target: target.clone(), test, record, call }))
    }

    fn print(&self, difference: &record::Difference) {
        let places = difference.changes.iter().map(|&change| self.changes.list[change].place());
        let places = Vec::from_iter(BTreeSet::from_iter(places));
        let mut lines = vec![format!("{}, from {}:", difference.title(), places.join(", "))];
        lines.extend(difference.example.lines().chain(difference.expression.lines()).map(|line| format!("    {line}")));
        let [was, now] = around_first_difference(&difference.was, &difference.now);
        lines.extend([format!("      was: {was}"), format!("      now: {now}")]);
        lines.into_iter().for_each(|message| (self.events)(Event::Info { message }));
    }

    /// New crashes come first, and what only internal members show comes last.
    pub fn into_sorted(self) -> Vec<Example> {
        let mut examples = std::mem::take(&mut *lock(&self.found));
        examples.sort_by_key(|Example { record, .. }| {
            (!record.is_public, record.kind != Kind::NewCrash, record.changes.clone(), record.kind, record.id.clone())
        });
        examples
    }
}

/// Returns the name of the test method, and the source of its file.
fn render(
    module: &Module,
    style: &Style,
    (target, test_class): (&ClassName, &ClassName),
    test: &Test,
    difference: &Difference,
) -> Option<(String, String)> {
    if difference.test.expected.is_empty() {
        let is_endless = [&difference.was, &difference.now].contains(&&Outcome::Endless);
        return mockless_emit::render_crash_test(
            &module.index,
            style,
            (target, test_class),
            &difference.program,
            is_endless,
        );
    }
    let suite = Suite::new(target, test_class, vec![test.clone()]);
    let rendered = mockless_emit::render_with(&module.index, style, &suite, None, &|_| Refactoring::Styled).ok()?;
    Some((rendered.methods.first()?.name.clone(), rendered.source))
}

/// A name such as `CartTotalDifferenceTest` in the target's package, which no earlier example has in any case of letters.
fn test_class_of(target: &ClassName, class: &ClassName, method: &str, found: &[Example]) -> ClassName {
    let words = format!("{} {}", class.local(), if method == "<init>" { "constructor" } else { method });
    let capital =
        |word: &str| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect::<String>();
    let stem: String = words.split(|it: char| !it.is_alphanumeric()).map(capital).collect();
    let is_taken = |class: &ClassName| {
        found.iter().any(|it| it.record.test.eq_ignore_ascii_case(&format!("diff/tests/{}.java", class.as_str())))
    };
    let named = |number: &str| {
        ClassName::new(format!("{}/{stem}Difference{number}Test", target.package()).trim_start_matches('/'))
    };
    let (mut name, mut number) = (named(""), 1);
    while is_taken(&name) {
        number += 1;
        name = named(&number.to_string());
    }
    name
}

fn shown_outcome(outcome: &Outcome) -> String {
    match outcome {
        Outcome::Gave(None) => "no exception".to_owned(),
        Outcome::Gave(Some(Expected::Equals(Literal::Bytes(bytes)))) if is_text(bytes) => {
            format!("the bytes of {}", shown(&Expected::Equals(Literal::string(&String::from_utf8_lossy(bytes)))))
        }
        Outcome::Gave(Some(expected)) => shown(expected),
        Outcome::Threw { class, message, .. } => shown(&Expected::throws(class.clone(), message.clone())),
        Outcome::Endless => "does not end".to_owned(),
        Outcome::Broke(why) => format!("throws {}", why.trim_start_matches("java.lang.")),
    }
}

fn is_text(bytes: &[u8]) -> bool {
    bytes.len() > 1 && bytes.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace())
}

/// Adds what the fresh JVM saw: the error that ended a long run, and the line that threw.
fn shown_crash(outcome: &Outcome, failure: Option<&Failure>) -> String {
    let Some(failure) = failure else { return shown_outcome(outcome) };
    let error = ["StackOverflowError", "OutOfMemoryError"].into_iter().find(|it| failure.message.contains(it));
    let what = error.map_or_else(|| shown_outcome(outcome), |error| format!("throws {error}"));
    let place = |frame: &String| Some(frame.strip_suffix(')')?.rsplit_once('(')?.1.to_owned());
    match failure.trace.iter().filter(|it| it.starts_with("at ")).find_map(place) {
        Some(place) => format!("{what} at {place}"),
        None => what,
    }
}

fn around_first_difference(was: &str, now: &str) -> [String; 2] {
    let common = was.chars().zip(now.chars()).take_while(|(one, other)| one == other).count();
    let is_long = was.chars().count().max(now.chars().count()) > LONGEST_PRINTED_VALUE;
    let start = if is_long { common.saturating_sub(PRINTED_CONTEXT) } else { 0 };
    [was, now].map(|text| {
        let part: String = text.chars().skip(start).take(LONGEST_PRINTED_VALUE).collect();
        let is_cut = text.chars().count() > start + LONGEST_PRINTED_VALUE;
        format!("{}{part}{}", if start > 0 { "..." } else { "" }, if is_cut { "..." } else { "" })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_value_is_printed_around_the_place_where_it_differs() {
        let (start, end) = ("a".repeat(300), "z".repeat(300));

        let [was, now] = around_first_difference(&format!("{start}1{end}"), &format!("{start}2{end}"));

        assert_eq!(was, format!("...{}1{}...", &start[..40], &end[..119]));
        assert_eq!(now, was.replace('1', "2"));
        assert_eq!(around_first_difference("490", "590"), ["490", "590"]);
    }
}
