//! Checks a class's contracts briefly after its search, so that no generated test expects behaviour that breaks one.

use std::time::Duration;

use mockless_agents::check::Checker;
use mockless_findings::{CachedOracles, Specification};
use mockless_jvm::worker::Worker;
use mockless_model::contract::Source;
use mockless_model::{Arg, ClassName, Expected, Literal, OpKind, Program, Skip, SourceTest, Statement, Test, TestCase};
use mockless_module::targets::Target;
use mockless_module::{Module, destination};
use mockless_project::{EngineError, Event, Events, Feature, files};
use mockless_search::contract_search;

use crate::context::Context;
use crate::searched::Searched;

/// Checking a class's contracts gets this share of the class's time or executions, on top of what the search took.
const SHARE: f64 = 0.05;
const FEWEST_EXECUTIONS: u64 = 400;
/// The contract rules about a zero or negative length passed to `read`, each with the least length outside its scope.
/// They are reported only if the method's other rules hold, so tests with ordinary lengths can stay.
const ABOUT_LENGTH: [(&str, i32); 2] = [(".emptyReadReturnsZero", 1), (".readRejectsANegativeLength", 0)];
/// The rules about a call that is a mistake: with null or the wrong type, out of range, or after `close`. These too come
/// after the method's other rules, so the tests of its ordinary calls can stay.
const ABOUT_MISUSE: [&str; 8] = [
    ".containsAnswersOrRejectsNull",
    ".containsAnswersOrRejectsAnotherType",
    ".getAnswersOrRejectsNull",
    ".getAnswersOrRejectsAnotherType",
    ".appendOfNullWritesNull",
    ".writeRejectsARangeOutside",
    ".writeOfANegativeLengthWritesNothing",
    ".writeAfterCloseDoesNotCrash",
];

/// Loads the oracles that a model has written in earlier runs of `contracts`. No model is asked.
pub(crate) fn cached_oracles(module: &Module, targets: &[Target], events: Events) -> CachedOracles {
    if !module.uses(Feature::Contracts) {
        return CachedOracles::default();
    }
    let mut oracles = CachedOracles::load(module, targets);
    oracles.notes.drain(..).for_each(|message| events(Event::Warning { message }));
    oracles
}

pub(crate) fn check_class(
    context: &Context,
    worker: &mut Worker,
    target: &Target,
    time: Duration,
    searched: &mut Searched,
) -> Result<(), EngineError> {
    let module = context.module;
    if searched.kills.tests.is_empty() || !module.uses(Feature::Contracts) {
        return Ok(());
    }
    let specification = Specification::of(&context.contracts, target, &context.oracles);
    if specification.is_empty() {
        return Ok(());
    }
    let executions =
        module.settings.search.executions_per_class.map(|all| FEWEST_EXECUTIONS.max((all as f64 * SHARE) as u64));
    let mut checked =
        specification.check(&context.contracts, &context.supply, worker, time.mul_f64(SHARE), executions)?;
    searched.result.notes.append(&mut checked.notes);
    searched.result.findings.append(&mut checked.findings);

    let breaks_a_promise =
        |test: &TestCase| specification.promises.iter().any(|it| contract_search::breaks(&module.index, test, it));
    searched.kills.retain(|test| !test.case().is_some_and(breaks_a_promise));
    let written = files::path_of(&destination::choose(module.settings, &target.class, &mut Vec::new()));
    let written = module.settings.project.read_source(&module.settings.output.dir.join(written)).unwrap_or_default();
    let written = mockless_java::tokens::words(&written);
    // Add contract tests only if the file has none yet, or each run would add the same check on other values.
    if specification.oracles.iter().all(|oracle| !written.contains(oracle.name())) {
        for (method, case) in checked.passing_tests {
            if !searched.kills.candidates().filter_map(Test::case).any(|test| says_the_same(test, &method)) {
                searched.kills.add(Test::of_contract(case), Vec::new());
            }
        }
    }
    drop_tests_of_findings(module, searched);
    skip_if_no_test_is_left(searched);
    Ok(())
}

/// Whether a plain test already relates the method to something else, as a contract's test would: it calls the method
/// twice, or compares what it gives with another object.
fn says_the_same(test: &TestCase, method: &str) -> bool {
    let is_call = |statement: &Statement| statement.op.member().is_some_and(|it| &*it.name == method);
    let compares = test.expected.get(&test.focus).is_some_and(|expected| expected.other().is_some());
    is_call(&test.program.statements[test.focus])
        && (compares || test.program.statements.iter().filter(|it| is_call(it)).count() > 1)
}

/// Drops the tests that expect anything of a method with a finding, since nobody knows which of its results are right.
pub(crate) fn drop_tests_of_findings(module: &Module, searched: &mut Searched) {
    let (index, before) = (&module.index, searched.candidates());
    // No test expects a crash, and what a method gives for other input is not put in doubt by one.
    for finding in searched.result.findings.iter().filter(|finding| finding.source != Source::Crash) {
        let (class, method) = (ClassName::new(&finding.class), finding.method.as_str());
        let is_related = |other: &ClassName| index.is_subclass(other, &class) || index.is_subclass(&class, other);
        let calls_it =
            |call: &&Statement| call.op.member().is_some_and(|it| *it.name == *method && is_related(&it.owner));
        let about_length = ABOUT_LENGTH.iter().find(|(rule, _)| finding.rule.ends_with(rule));
        let is_about_misuse = ABOUT_MISUSE.iter().any(|rule| finding.rule.ends_with(rule));
        let expects_it = |test: &TestCase| match about_length {
            None if is_about_misuse => {
                (0..test.program.len()).any(|at| calls_it(&&test.program.statements[at]) && may_be_misuse(test, at))
            }
            Some(&(_, least)) => {
                test.program.statements.iter().filter(calls_it).any(|read| least_length(&test.program, read) < least)
            }
            None => test.expected.keys().chain([&test.focus]).any(|&at| calls_it(&&test.program.statements[at])),
        };
        // A finding from Javadoc concerns only some arguments, and `check_class` has dropped the tests that use those.
        if finding.source != Source::Javadoc {
            searched.kills.retain(|test| !test.case().is_some_and(expects_it));
        }
        let checker = Checker::of_names(&module.knowledge, &class);
        let may_call_it = |test: &SourceTest| checker.may_call(&test.source, method);
        searched.kills.retain(|test| !test.source().is_some_and(may_call_it));
    }
    let dropped = before - searched.candidates();
    if dropped > 0 {
        let note = format!("Left out {dropped} of its tests, which would expect what a finding says is wrong.");
        searched.result.notes.push(note);
        skip_if_no_test_is_left(searched);
    }
}

/// Returns the fewest bytes or characters that a call of `read` may be asking for.
fn least_length(program: &Program, read: &Statement) -> i32 {
    match read.args.iter().skip(1).next_back().map(|arg| unnamed(program, arg)) {
        None => 1,
        Some(Arg::Literal(Literal::Int(length))) => *length,
        Some(Arg::Literal(Literal::Bytes(buffer))) => i32::from(!buffer.is_empty()),
        Some(Arg::Literal(Literal::Chars(buffer))) => i32::from(!buffer.units().is_empty()),
        Some(_) if read.args.len() == 2 => 0,
        Some(_) => i32::MIN,
    }
}

/// Whether a call is expected to throw, follows a `close`, or is given null or a range that may not lie in its array.
fn may_be_misuse(test: &TestCase, at: usize) -> bool {
    let (program, call) = (&test.program, &test.program.statements[at]);
    let closes = |it: &Statement| it.op.member().is_some_and(|it| &*it.name == "close");
    let args: Vec<&Arg> = call.args.iter().map(|arg| unnamed(program, arg)).collect();
    let is_inside = |length: usize, offset: i32, count: i32| {
        offset >= 0 && count >= 0 && i64::from(offset) + i64::from(count) <= length as i64
    };
    let has_sound_range = match args[..] {
        [_, Arg::Literal(data), Arg::Literal(Literal::Int(offset)), Arg::Literal(Literal::Int(count))] => match data {
            Literal::Bytes(bytes) => is_inside(bytes.len(), *offset, *count),
            Literal::Chars(text) | Literal::String(text) => is_inside(text.units().len(), *offset, *count),
            _ => false,
        },
        [_, _, _, _] => false,
        _ => true,
    };
    matches!(test.expected.get(&at), Some(Expected::Throws { .. }))
        || program.statements[..at].iter().any(|it| closes(it) && it.receiver() == call.receiver())
        || args.contains(&&Arg::Literal(Literal::Null))
        || !has_sound_range
}

/// The literal that a variable only gives a name to, or else the argument itself.
fn unnamed<'p>(program: &'p Program, arg: &'p Arg) -> &'p Arg {
    let named = |var: usize| Some(&program.statements[var]).filter(|it| it.op.kind == OpKind::Value)?.args.first();
    arg.var().and_then(named).unwrap_or(arg)
}

fn skip_if_no_test_is_left(searched: &mut Searched) {
    if searched.candidates() == 0 && searched.result.skipped.is_none() {
        searched.result.skipped = Some(Skip::breaks_contract());
    }
}
