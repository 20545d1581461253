//! Gives each test of a class a name of its own, which says how it differs from the other tests of its method.

use std::collections::BTreeSet;

use super::title::{Circumstance, LONGEST, Title, Weight};
use super::words;

/// A different name for each title, none of them `taken`. The first title of a method is its ordinary case.
pub fn names(titles: &[Title], taken: &BTreeSet<String>) -> Vec<String> {
    let mut choices: Vec<Vec<String>> = Vec::new();
    for at in 0..titles.len() {
        choices.push(choices_for(titles, at, &choices));
    }
    let mut used = taken.clone();
    // Every test has its first choice before any takes a second one, which may be another test's first.
    let firsts: Vec<Option<String>> =
        choices.iter().map(|it| used.insert(it[0].clone()).then(|| it[0].clone())).collect();
    let name = |(first, choices): (Option<String>, &Vec<String>)| {
        let mut rest = choices.iter().cloned().chain(words::variants(&choices[0]));
        first.or_else(|| rest.find(|name| used.insert(name.clone()))).unwrap_or_default()
    };
    firsts.into_iter().zip(&choices).map(name).collect()
}

/// The names that would do for a test, the best first. `earlier` has those of the tests before it.
fn choices_for(titles: &[Title], at: usize, earlier: &[Vec<String>]) -> Vec<String> {
    let title = &titles[at];
    let siblings: Vec<usize> = (0..titles.len()).filter(|&it| it != at && titles[it].method == title.method).collect();
    let ordinary = siblings.first().filter(|&&first| first < at).map(|&first| &titles[first]);
    let has = |other: &Title, it: &Circumstance| other.circumstances.iter().any(|known| known.text == it.text);
    let sharers = |it: &Circumstance| siblings.iter().filter(|&&other| has(&titles[other], it)).count();
    let fits = |it: &&Circumstance| title.name_with(Some(it)).len() <= LONGEST;

    // Among proved circumstances, one that few other tests have says most. A cause keeps its rank.
    let mut ranked: Vec<&Circumstance> = title.circumstances.iter().filter(fits).collect();
    ranked.sort_by_key(|it| match it.weight {
        Weight::Cause => (0, 0, it.weight),
        Weight::Overload if sharers(it) == siblings.len() => (5, 0, it.weight),
        Weight::Overload | Weight::Describes => (2, sharers(it), it.weight),
        Weight::Incidental => (4, sharers(it), it.weight),
        _ if !siblings.is_empty() && sharers(it) == siblings.len() => (3, 0, it.weight),
        _ => (1, usize::from(it.weight == Weight::Matters) + sharers(it), it.weight),
    });
    let is_stated = |it: &&Circumstance| match it.weight {
        Weight::Cause => true,
        Weight::Special if title.outcome.is_a_case => true,
        Weight::Special if siblings.is_empty() => it.feature.is_none() && it.text.starts_with("When"),
        Weight::Special => ordinary.is_some_and(|ordinary| !has(ordinary, it)),
        _ => false,
    };
    let mut stated = ranked.iter().copied().find(is_stated);
    // Only the ordinary case goes without a circumstance, and only if its outcome can stand alone.
    let can_stand_alone = !title.outcome.is_a_case || title.outcome.alone.is_some();
    let is_like_ordinary = ordinary.is_some_and(|it| it.name_with(None) == title.name_with(None));
    if stated.is_none() && (!can_stand_alone || is_like_ordinary) {
        let is_needless = |it: &Circumstance| {
            it.weight == Weight::Incidental || (it.weight == Weight::Overload && sharers(it) == siblings.len())
        };
        // The first test of another overload is that one's ordinary case.
        let is_first = |it: &&Circumstance| !siblings.iter().any(|&other| other < at && has(&titles[other], it));
        let overload = ranked.iter().copied().find(|it| it.weight == Weight::Overload && is_first(it));
        let best = overload.filter(|_| is_like_ordinary && can_stand_alone).or(ranked.first().copied());
        stated = best.filter(|it| !is_needless(it) || is_like_ordinary);
    }

    let first = title.name_with(stated);
    let mut found = Vec::new();
    // A detail of the input would be read as the cause, so any free name that says only what is asserted is better.
    if stated.is_some_and(|it| it.weight == Weight::Incidental) {
        let is_own = |text: &&String| siblings.iter().all(|&it| !titles[it].outcome.others.contains(text));
        let others = title.outcome.others.iter().filter(is_own).map(|text| format!("{}{text}", title.method));
        let plain = [title.name_with(None)].into_iter().chain(others);
        found.extend(plain.filter(|name| name.len() <= LONGEST && earlier.iter().all(|it| it[0] != *name)));
    }
    found.push(first.clone());
    let rivals: Vec<&Title> =
        siblings.iter().map(|&it| &titles[it]).filter(|other| is_rival(title, other, stated)).collect();
    ranked.retain(|&it| Some(it) != stated);
    ranked.sort_by_key(|it| (rivals.iter().any(|rival| has(rival, it)), it.weight.max(Weight::Matters)));
    let (telling, shared): (Vec<_>, Vec<_>) =
        ranked.into_iter().partition(|it| !rivals.iter().all(|rival| has(rival, it)) || rivals.is_empty());
    for &other in &telling {
        // A proved circumstance can stand in the place of the first. One that only describes is added to it.
        let both = stated.map(|stated| joined(&first, stated, other, title));
        let instead = Some(title.name_with(Some(other)));
        let names = if other.weight >= Weight::Overload { [both, instead] } else { [instead, both] };
        found.extend(names.into_iter().flatten().filter(|name| name.len() <= LONGEST));
    }
    let ending = stated.map_or("", |it| &it.text);
    found.extend(title.outcome.others.iter().map(|text| format!("{}{text}{ending}", title.method)));
    found.extend(shared.into_iter().map(|other| title.name_with(Some(other))));
    found
}

/// Whether the other test could have the same name.
fn is_rival(title: &Title, other: &Title, stated: Option<&Circumstance>) -> bool {
    match stated {
        Some(stated) => other.circumstances.iter().any(|it| other.name_with(Some(it)) == title.name_with(Some(stated))),
        None => other.name_with(None) == title.name_with(None),
    }
}

/// Adds a second circumstance to a name, with `And` in the place of a word that would come twice.
fn joined(name: &str, first: &Circumstance, second: &Circumstance, title: &Title) -> String {
    if let (true, Some(_), Some(feature)) = (title.outcome.is_general, &first.feature, &second.feature) {
        return format!("{name}And{feature}");
    }
    let opening = words::split(&first.text).into_iter().next().unwrap_or_default();
    match second.text.strip_prefix(&opening).filter(|_| name.ends_with(&first.text)) {
        Some(rest) => format!("{name}And{rest}"),
        None => format!("{name}{}", second.text),
    }
}
