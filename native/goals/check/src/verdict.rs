//! Puts what the source and the runs have shown together, into a verdict on each selected test.

use std::collections::{BTreeMap, BTreeSet};

use mockless_index::ClassIndex;
use mockless_jvm::check::wire::{Ending, Mutant, Ran, Setting};
use mockless_model::ClassName;

use crate::mocks::Examples;
use crate::problem::{Code, Problem};
use crate::report::{
    self, Adds, ClassReport, Kill, LineCount, LinesOfClass, MeasuredAgainst, MethodUnderTest, MutantCount, Report,
    TestReport, Verdict,
};
use crate::runs::{Alone, Emptied, Fate, Later, NotJudged, Seen};
use crate::source::plain_words;
use crate::test::{PinnedMessage, Reach, Test, top_level};

/// A test with one of these checks nothing, so it is not told in further ways that it checks too little.
const CHECKS_NOTHING: [Code; 5] =
    [Code::NothingOfProject, Code::Tautology, Code::SwallowedFailure, Code::AssertionsNotRun, Code::NoAssertion];

const UNSTEADY: [Code; 7] = [
    Code::DependsOnClock,
    Code::DependsOnChance,
    Code::DependsOnEnvironment,
    Code::DependsOnMachine,
    Code::HashOrder,
    Code::DependsOnTest,
    Code::Polluted,
];

pub fn report(index: &ClassIndex, tests: &[Test], seen: Seen, examples: &Examples) -> Report {
    let selected = tests.iter().enumerate().filter(|(_, test)| test.is_selected);
    let reports = selected.map(|(position, _)| judge(index, tests, position, &seen, examples)).collect();
    let measured_against = MeasuredAgainst {
        test_classes: tests.iter().map(|test| top_level(&test.class).binary()).collect(),
        tests: seen.alone.iter().filter(|alone| alone.ran.is_some()).count(),
    };
    Report::new(reports, measured_against, classes(&seen), seen.notes)
}

fn judge(index: &ClassIndex, tests: &[Test], position: usize, seen: &Seen, examples: &Examples) -> TestReport {
    let test = &tests[position];
    let (alone, later) = (&seen.alone[position], &seen.later[position]);
    let adds = alone.passes().then(|| adds(position, seen));
    let mut problems = [&test.reading.problems[..], &later.problems].concat();
    for mock in &test.reading.mocks {
        if let Some(example) = examples.get(&(mock.class.clone(), test.class.package().to_owned())) {
            let message = format!("It mocks {}, which can be built.", mock.class.local().replace('$', "."));
            problems.push(Problem { example: Some(example.clone()), ..Code::Mock.at(&mock.file, mock.line, message) });
        }
    }
    if test.is_disabled && !test.reading.has_excuse {
        problems.push(test.problem(Code::Disabled, "It is disabled, and does not say why."));
    }
    problems.extend(missing_file(test, alone));
    if alone.is_flaky && problems.iter().all(|it| it.code != Code::Flaky) {
        problems.push(test.problem(Code::Flaky, "It failed, and passed in the next run."));
    }
    if let Some(ran) = alone.ran.as_ref().filter(|_| alone.passes()) {
        problems.extend(leak(test, ran).filter(|_| problems.iter().all(|it| it.code != Code::Pollutes)));
        if problems.iter().all(|it| !CHECKS_NOTHING.contains(&it.code)) {
            problems.extend(emptiness(test, ran, &later.emptied));
        }
        if problems.iter().all(|it| it.code != Code::ForeignText) {
            problems.extend(foreign_message(index, &test.reading.pinned_messages, ran));
        }
        // A verdict must not depend on the speed of the machine, which decides whether the further classes are mutated.
        let is_own = |(mutant, fate): &(Mutant, Fate)| {
            *fate == Fate::KilledOnlyBy(position) && !seen.kills.further.contains(&mutant.class_name)
        };
        if later.lines_alone.is_empty() && !seen.kills.mutants.iter().any(is_own) {
            problems.extend(test.reading.if_it_adds_nothing.iter().cloned());
            problems.extend(duplicate(tests, test, ran, seen));
        }
    }
    let has = |problems: &[Problem], codes: &[Code]| problems.iter().any(|it| codes.contains(&it.code));
    if has(&problems, &CHECKS_NOTHING) || has(&problems, &[Code::PassesEmptied, Code::ForeignClass]) {
        problems.retain(|it| it.code != Code::WeakAssertion);
    }
    if has(&problems, &UNSTEADY) {
        problems.retain(|it| it.code != Code::Flaky);
    }
    problems.sort_by(|one, other| (one.code, &one.file, one.line).cmp(&(other.code, &other.file, other.line)));
    problems.dedup_by(|one, other| {
        (one.code, &one.file, one.line) == (other.code, &other.file, other.line) && one.example.is_none()
    });

    let not_judged = alone.not_judged.clone().or(later.not_judged.clone());
    let not_judged = not_judged.or_else(|| (alone.passes() && alone.is_slow()).then(NotJudged::too_slow));
    let not_judged = not_judged.or_else(|| (test.is_disabled && test.reading.has_excuse).then(NotJudged::disabled));
    let is_unexplained = alone.needed_new_container && !has(&problems, &UNSTEADY);
    let not_judged = not_judged.or_else(|| is_unexplained.then(NotJudged::needed_new_container));
    let verdict = match (&problems[..], &not_judged) {
        ([_, ..], _) => Verdict::Problems,
        ([], Some(_)) => Verdict::NotJudged,
        ([], None) => Verdict::Clean,
    };
    let method = |it: &Emptied| MethodUnderTest { name: it.method.clone(), passes_emptied: it.passes };
    TestReport {
        name: test.name(),
        file: test.file.clone(),
        line: test.line,
        verdict,
        not_judged,
        passes_alone: if fails_alone(alone, later) {
            Some(false)
        } else {
            (alone.passes() && !alone.is_in_container).then_some(true)
        },
        passes_in_any_order: passes_in_any_order(alone, later),
        depends_on: later.depends_on.clone(),
        polluted_by: later.polluted_by.clone(),
        reads: alone.ran.as_ref().map(reads).unwrap_or_default(),
        methods_under_test: later.emptied.iter().map(method).collect(),
        adds,
        problems,
    }
}

/// The twin must run all that the test runs. It may run more, as the first test runs the static initialisers.
fn duplicate(tests: &[Test], test: &Test, ran: &Ran, seen: &Seen) -> Option<Problem> {
    let name = test.reading.twin.as_ref()?;
    let twin = tests.iter().position(|it| it.name() == *name)?;
    let covers = |one: &Ran, other: &Ran| {
        let mut hits = other.probes.iter();
        hits.all(|(class, hit)| one.probes.get(class).is_some_and(|own| hit.iter().all(|it| own.contains(it))))
    };
    let other = seen.alone[twin].ran.as_ref()?;
    let message = format!("It does just what {} does.", tests[twin].short_name());
    (covers(other, ran) || covers(ran, other)).then(|| test.problem(Code::Duplicate, message))
}

/// Finds a pinned message with words that none of the classes which the test has run can have written.
fn foreign_message(index: &ClassIndex, pinned: &[PinnedMessage], ran: &Ran) -> Option<Problem> {
    /// One strange word may be a value, such as the name of a month.
    const FEWEST_STRANGE_WORDS: usize = 2;
    pinned.first()?;
    let classes: Vec<_> = ran.probes.keys().filter_map(|class| index.code(&ClassName::new(class))).collect();
    let methods = || classes.iter().flat_map(|class| &class.methods);
    let constants = methods().flat_map(|method| &method.constants);
    let mut texts: Vec<String> = constants.filter_map(|it| Some(it.text()?.to_string())).collect();
    if methods().flat_map(|method| &method.calls).any(|call| call.owner.is("java/util/ResourceBundle")) {
        texts.extend_from_slice(index.project_texts_from(""));
    }
    let known: BTreeSet<String> = texts.iter().flat_map(|text| plain_words(text)).collect();
    let is_foreign = |message: &&PinnedMessage| {
        message.phrases.iter().any(|phrase| texts.iter().all(|text| !text.contains(phrase)))
            || message.words.iter().filter(|word| !known.contains(*word)).count() >= FEWEST_STRANGE_WORDS
    };
    pinned.iter().find(is_foreign).map(|message| message.problem.clone())
}

/// A failure that our own JVM may have caused does not count.
fn fails_alone(alone: &Alone, later: &Later) -> bool {
    alone.failure().is_some() && later.not_judged.is_none()
}

fn passes_in_any_order(alone: &Alone, later: &Later) -> Option<bool> {
    if fails_alone(alone, later) || !later.polluted_by.is_empty() {
        return Some(false);
    }
    (later.orders_passed == report::ORDERS && !alone.needed_new_container).then_some(true)
}

fn reads(ran: &Ran) -> Vec<String> {
    let file = ran.blocked.iter().filter_map(|effect| effect.strip_prefix("reads: ")).map(str::to_owned);
    ran.reads.iter().map(|read| read.description.clone()).chain(file).collect()
}

/// Says in which way a passing test checks nothing, if the runs show that it does.
fn emptiness(test: &Test, ran: &Ran, emptied: &[Emptied]) -> Option<Problem> {
    let reading = &test.reading;
    if reading.reach == Reach::None || (reading.reach == Reach::ThroughFields && ran.probes.is_empty()) {
        // An empty test that is meant to be so only starts its container.
        return match (reading.is_silent, reading.asserts) {
            (true, _) => {
                Some(test.problem(Code::NoAssertion, "It asserts nothing, and calls none of the project's code."))
            }
            (false, true) => Some(test.problem(Code::NothingOfProject, "It calls none of the project's code.")),
            (false, false) => None,
        };
    }
    if let Some((file, line)) = reading.first_assertion.as_ref().filter(|_| !ran.asserted) {
        return Some(Code::AssertionsNotRun.at(file, *line, "It passes without reaching this or any other assertion."));
    }
    let noticed = emptied.iter().find(|it| it.passes == Some(false));
    let unnoticed = emptied.iter().find(|it| {
        it.passes == Some(true)
            && (it.has_effect || (it.is_called && !reading.announces_nothing && !reading.expects_exception))
    });
    if reading.is_silent {
        // A method that only validates has nothing to show but that it does not throw.
        let only_validates = reading.is_about_validating
            && !emptied.is_empty()
            && emptied.iter().all(|it| it.is_called && !it.has_effect && it.is_void);
        return (!only_validates).then(|| test.problem(Code::NoAssertion, "It asserts nothing."));
    }
    if let Some(Emptied { method, .. }) =
        emptied.iter().find(|it| it.skips_assertions && reading.first_assertion.is_some())
    {
        let message = format!("If {method} returns nothing, it passes without reaching an assertion.");
        return Some(test.problem(Code::PassesEmptied, message));
    }
    if noticed.is_some() || !reading.must_notice_emptying || emptied.iter().any(|it| it.passes.is_none()) {
        return None;
    }
    if let Some(Emptied { method, returns_empty, .. }) = unnoticed {
        let message = if *returns_empty {
            format!("It passes when {method} returns an empty result.")
        } else {
            format!("It passes with the body of {method} emptied.")
        };
        return Some(test.problem(Code::PassesEmptied, message));
    }
    let missed = emptied.first().filter(|_| emptied.iter().all(|it| !it.is_called))?;
    Some(test.problem(Code::PassesEmptied, format!("Its exception comes before {} is called.", missed.method)))
}

/// The guard answers for a file outside the checkout as another machine would: that it is missing.
fn missing_file(test: &Test, alone: &Alone) -> Option<Problem> {
    let ran = alone.ran.as_ref().filter(|ran| ran.outcomes[0].ending == Ending::Failed && !alone.is_in_container)?;
    let read =
        ran.blocked.as_ref()?.strip_prefix("reads: ").filter(|it| it.starts_with("a file outside the checkout"))?;
    let is_own_read = read.contains(&format!("in {}.", test.class.local()));
    is_own_read.then(|| test.problem(Code::DependsOnMachine, format!("It fails without {read}.")))
}

/// Static state counts only if the test itself calls its class, and no fixture looks after it.
fn leak(test: &Test, ran: &Ran) -> Option<Problem> {
    if let Some(setting) = ran.left_settings.first().filter(|_| test.reading.changes_settings) {
        let setting = match setting {
            Setting::Locale => "the default locale",
            Setting::Zone => "the default time zone",
            Setting::Stream => "a standard stream",
            Setting::Property => "a system property",
        };
        return Some(test.problem(Code::LeaksState, format!("It leaves {setting} changed.")));
    }
    let change = ran.left_state.as_ref()?;
    let holder = change.rsplit(' ').next()?.rsplit('.').nth(1)?;
    let is_its_doing = test.reading.calls_without_fixture.iter().any(|class| class == holder);
    is_its_doing.then(|| test.problem(Code::LeaksState, format!("It {change}, and does not take that back.")))
}

fn adds(test: usize, seen: &Seen) -> Adds {
    let lines = seen.later[test].lines_alone.iter();
    let kills = seen.kills.mutants.iter().filter(|(_, fate)| *fate == Fate::KilledOnlyBy(test));
    let kills = kills.map(|(mutant, _)| Kill {
        class: ClassName::new(&mutant.class_name).binary(),
        method: mutant.method.clone(),
        line: mutant.line,
        mutator: mutant.mutator.clone(),
        description: mutant.description.clone(),
    });
    Adds {
        lines: lines.map(|(class, lines)| LinesOfClass { class: class.binary(), lines: lines.clone() }).collect(),
        kills: kills.collect(),
    }
}

fn classes(seen: &Seen) -> Vec<ClassReport> {
    let mut mutants: BTreeMap<ClassName, MutantCount> = BTreeMap::new();
    for (mutant, fate) in &seen.kills.mutants {
        let count = mutants.entry(ClassName::new(&mutant.class_name)).or_default();
        count.total += 1;
        count.killed += usize::from(matches!(fate, Fate::Killed | Fate::KilledOnlyBy(_)));
        count.undecided += usize::from(*fate == Fate::Undecided);
    }
    let names: BTreeSet<&ClassName> = seen.lines.iter().map(|it| &it.class).chain(mutants.keys()).collect();
    let report = |class: &ClassName| {
        let lines = seen.lines.iter().find(|it| it.class == *class);
        ClassReport {
            name: class.binary(),
            lines: lines.map(|it| LineCount { covered: it.covered.len(), total: it.total }),
            mutants: seen.kills.classes.contains(class).then(|| mutants.get(class).copied().unwrap_or_default()),
        }
    };
    names.into_iter().map(report).collect()
}
