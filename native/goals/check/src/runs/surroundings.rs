//! Runs tests with other answers from what they read, and with another locale, zone, charset, line end and hash order.

use std::time::{Duration, Instant};

use mockless_jvm::check::CheckJvm;
use mockless_jvm::check::wire::{Ending, Outcome, Read, Run, Scenario, Source, Variation};
use mockless_project::{EngineError, ProjectModel};

use super::bench::Bench;
use crate::problem::Code;

/// A slow test meets as many scenarios of a source as fit into this time, but at least this many.
const TIME_PER_SOURCE: Duration = Duration::from_millis(1500);
/// All the tests of a class share this many times that.
const SHARES_PER_CLASS: u32 = 3;
const FEWEST_SCENARIOS: usize = 4;

/// The first and last scenario of chance make every draw the lowest or highest. For a test with more draws than this,
/// that would never happen.
const MOST_EXTREME_DRAWS: u32 = 6;

/// How often the other scenarios of chance are run.
const ROUNDS_OF_CHANCE: usize = 3;

/// Turkish has its own case rules and German its own separators. The zones are on either side of the date line.
const VARIATIONS: [Variation; 2] = [
    Variation {
        locale: Some("tr-TR"),
        zone: Some("Pacific/Chatham"),
        charset: Some("ISO-8859-1"),
        other_platform: true,
        hash_capacity: Some(1024),
    },
    Variation {
        locale: Some("de-DE"),
        zone: Some("Pacific/Pago_Pago"),
        charset: Some("UTF-8"),
        other_platform: false,
        hash_capacity: Some(2),
    },
];

/// Runs each test that has read a source in the scenarios of that source.
pub fn run_scenarios(bench: &Bench, jvm: &mut CheckJvm, class: &[usize]) -> Result<(), EngineError> {
    let reads_of = |test: usize| bench.alone[test].ran.iter().flat_map(|ran| &ran.reads);
    let readers: Vec<usize> = bench.judged(class).into_iter().filter(|&it| reads_of(it).next().is_some()).collect();
    let readers: Vec<usize> = readers.into_iter().filter(|&test| !bench.alone[test].is_slow()).collect();
    let mut remembered: Vec<(usize, &Read)> = Vec::new();
    for (number, &test) in readers.iter().enumerate() {
        if number == 0 {
            bench.run(jvm, &[test], &Run { undoes: !bench.alone[test].is_in_container, ..bench.run_of(&[test]) })?;
        }
        let (start, recording) = (Instant::now(), Run { records: true, direct: true, ..bench.repeat_of(test) });
        let Some(mut again) = bench.run(jvm, &[test], &recording)? else { continue };
        let time = start.elapsed() * (readers.len() as u32 / SHARES_PER_CLASS).max(1);
        let direct = again.outcomes[0].ending == Ending::Passed;
        if !direct {
            again = bench.run(jvm, &[test], &Run { direct, ..recording })?.unwrap_or(again);
        }
        for read in reads_of(test) {
            let repeated = again.reads.iter().find(|it| it.source == read.source);
            if repeated.is_none_or(|it| it.count < read.count) && !bench.alone[test].is_in_container {
                remembered.push((test, read));
            }
            let Some(read) = repeated else { continue };
            for scenario in scenarios(read, time) {
                if fails_in(bench, jvm, test, read, &Run { direct, scenario: Some(scenario), ..bench.repeat_of(test) })?
                {
                    break;
                }
            }
        }
    }
    // A read that a static field remembers needs new classes for each scenario. The tests share those.
    remembered.sort_by_key(|(_, read)| read.source);
    for group in remembered.chunk_by(|one, next| one.1.source == next.1.source) {
        let mut open = group.to_vec();
        let time =
            bench.alone[group[0].0].time.min(TIME_PER_SOURCE / 10) + Duration::from_millis(group.len() as u64 * 3);
        for scenario in scenarios(group[0].1, time) {
            let mut steady = Vec::new();
            for (number, &(test, read)) in open.iter().enumerate() {
                // Confirming a failure leaves classes that were loaded without the scenario.
                let fresh = number == 0 || steady.last().is_none_or(|&(last, _)| last != open[number - 1].0);
                let run = Run { fresh, direct: true, scenario: Some(scenario), ..bench.repeat_of(test) };
                if !fails_in(bench, jvm, test, read, &run)? {
                    steady.push((test, read));
                }
            }
            open = steady;
        }
    }
    Ok(())
}

/// Blames a source if the test, which fails alone, passes with other answers from it.
pub fn explain_failure(bench: &Bench, jvm: &mut CheckJvm, test: usize, failure: &Outcome) -> Result<bool, EngineError> {
    for read in bench.alone[test].ran.iter().flat_map(|ran| &ran.reads) {
        for scenario in scenarios(read, bench.alone[test].time.min(TIME_PER_SOURCE / 20)) {
            if bench.ends(jvm, &[test], &Run { scenario: Some(scenario), ..bench.run_of(&[test]) }, Ending::Passed)? {
                let message = format!("It fails now, and passes with other answers from {}.", read.description);
                bench.blame(test, bench.problem(test, code_of(read.source), failure, message));
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// Makes a run in a scenario, and blames the source if the test fails there and nothing else explains it.
fn fails_in(bench: &Bench, jvm: &mut CheckJvm, test: usize, read: &Read, run: &Run) -> Result<bool, EngineError> {
    let Some(ran) = bench.run(jvm, &[test], run)? else { return Ok(true) };
    let failure = &ran.outcomes[0];
    // A class that does not load with made-up answers fails any test.
    let is_broken = failure.unlinked || failure.thrown.as_deref() == Some("java.lang.ExceptionInInitializerError");
    if failure.ending != Ending::Failed || is_broken || ran.blocked.is_some() {
        return Ok(false);
    }
    let plain = Run { scenario: None, ..run.clone() };
    let is_cause = if read.source == Source::Chance {
        // A draw is not made twice. It is enough that the test can also pass when it is repeated.
        let mut passes = false;
        for _ in 0..FEWEST_SCENARIOS * 2 {
            passes = passes || bench.ends(jvm, &[test], &plain, Ending::Passed)?;
        }
        passes
    } else {
        let again = Run { direct: false, fresh: !bench.alone[test].is_in_container, ..run.clone() };
        bench.ends(jvm, &[test], &again, Ending::Failed)?
            && bench.ends(jvm, &[test], &Run { scenario: None, ..again }, Ending::Passed)?
    };
    if is_cause {
        let message = format!("It fails with other answers from {}.", read.description);
        bench.blame(test, bench.problem(test, code_of(read.source), failure, message));
    }
    Ok(is_cause)
}

/// Picks the scenarios for a test that takes this long, spread evenly and with both ends of the series.
fn scenarios(read: &Read, time: Duration) -> Vec<Scenario> {
    let mut numbers: Vec<usize> = (0..read.scenarios).collect();
    if read.source == Source::Chance {
        let usual = numbers[1..read.scenarios - 1].repeat(ROUNDS_OF_CHANCE);
        numbers =
            if read.count > MOST_EXTREME_DRAWS { usual } else { [&[0], &usual[..], &[read.scenarios - 1]].concat() };
    }
    let affordable = (TIME_PER_SOURCE.as_micros() / time.as_micros().max(1)) as usize;
    let count = affordable.max(FEWEST_SCENARIOS).min(numbers.len());
    let spread = (0..count).map(|step| numbers[step * (numbers.len() - 1) / (count - 1).max(1)]);
    spread.map(|number| Scenario { source: read.source, number }).collect()
}

fn code_of(source: Source) -> Code {
    match source {
        Source::Chance => Code::DependsOnChance,
        Source::Clock => Code::DependsOnClock,
        Source::Environment => Code::DependsOnEnvironment,
        Source::Machine => Code::DependsOnMachine,
    }
}

/// Runs the tests of a class with all settings changed, and those that fail there with one at a time.
pub fn run_variations(bench: &Bench, jvm: &mut CheckJvm, class: &[usize]) -> Result<(), EngineError> {
    let tests: Vec<usize> = bench
        .judged(class)
        .into_iter()
        .filter(|&it| !bench.alone[it].is_in_container && !bench.alone[it].is_slow())
        .collect();
    let mut failures = |tests: &[usize], variation| {
        let mut failed: Vec<(usize, Outcome)> = Vec::new();
        if let Some(ran) =
            if tests.is_empty() { None } else { bench.run(jvm, tests, &Run { variation, ..bench.run_of(tests) })? }
        {
            failed.extend(tests.iter().copied().zip(ran.outcomes).filter(|(_, it)| it.ending == Ending::Failed));
        }
        Ok::<_, EngineError>(failed)
    };
    for variation in VARIATIONS.map(|variation| without_stated(variation, &bench.module.settings.project)) {
        let mut suspects: Vec<usize> = failures(&tests, Some(variation))?.into_iter().map(|(test, _)| test).collect();
        let failing_anyway = failures(&suspects, None)?;
        suspects.retain(|test| failing_anyway.iter().all(|(other, _)| other != test));
        for (factor, code, words) in factors(variation) {
            let once: Vec<usize> = failures(&suspects, Some(factor))?.into_iter().map(|(test, _)| test).collect();
            for (test, failure) in failures(&once, Some(factor))? {
                bench.blame(test, bench.problem(test, code, &failure, format!("It fails {words}.")));
                suspects.retain(|other| *other != test);
            }
        }
    }
    Ok(())
}

/// Leaves alone the settings that the build states, since its tests may rely on those.
fn without_stated(variation: Variation, project: &ProjectModel) -> Variation {
    let jvm = &project.test_jvm;
    let states = |property: &str| {
        jvm.system_properties.contains_key(property)
            || jvm.args.iter().any(|it| it.starts_with(&format!("-D{property}=")))
    };
    let has_variable = |names: &[&str]| names.iter().any(|name| jvm.environment.contains_key(*name));
    // Since Java 18 the default charset is UTF-8 on every machine.
    let is_charset_fixed = states("file.encoding") || project.jdk_version() >= Some(18);
    Variation {
        locale: variation.locale.filter(|_| !states("user.language") && !has_variable(&["LANG", "LC_ALL"])),
        zone: variation.zone.filter(|_| !states("user.timezone") && !has_variable(&["TZ"])),
        charset: variation.charset.filter(|_| !is_charset_fixed),
        other_platform: variation.other_platform && !states("line.separator"),
        ..variation
    }
}

fn factors(all: Variation) -> Vec<(Variation, Code, String)> {
    let none = Variation::default();
    let locale = all
        .locale
        .map(|it| (Variation { locale: Some(it), ..none }, Code::DependsOnLocale, format!("in the locale {it}")));
    let zone =
        all.zone.map(|it| (Variation { zone: Some(it), ..none }, Code::DependsOnZone, format!("in the zone {it}")));
    let charset = all.charset.map(|it| {
        (Variation { charset: Some(it), ..none }, Code::DependsOnLocale, format!("where the default charset is {it}"))
    });
    let platform = all.other_platform.then(|| {
        let words = "with the other kind of line end, or where the JDK's classes have more members".to_owned();
        (Variation { other_platform: true, ..none }, Code::DependsOnMachine, words)
    });
    let words = "when hash tables iterate in another order".to_owned();
    let hashes = (Variation { hash_capacity: all.hash_capacity, ..none }, Code::HashOrder, words);
    [locale, zone, charset, platform, Some(hashes)].into_iter().flatten().collect()
}
