//! Makes a file compile: repairs what a rule can, removes the rest of ours, and hides what is a person's.

use std::collections::{BTreeMap, BTreeSet};

use mockless_agents::check::Checker;
use mockless_agents::repair::{self, Guesses, Trouble};
use mockless_analysis::syntax::{Kind, Role, Tree};
use mockless_emit::revision::{self, Part, mentions};
use mockless_emit::{Rewording, Style};

use super::bench::Bench;
use super::revision::{Lines, Revision};
use crate::EngineError;
use crate::gate::wire::ClassFiles;

const MOST_REPAIRS_OF_A_MEMBER: usize = 16;

/// The inner error says why the file cannot be made to compile.
pub(super) fn mend(
    bench: &Bench,
    file: &mut Revision,
    guesses: &Guesses,
    style: &Style,
) -> Result<Result<ClassFiles, String>, EngineError> {
    loop {
        let text = file.masked_text();
        let unit = bench.compile(&file.class, &text)?;
        let Some(first) = unit.errors.first() else { return Ok(Ok(unit.classes)) };
        let (listing, lines) = (file.listing(), Lines::of(&text));
        let errors_in = |range| {
            let within = unit.errors.iter().filter(|error| lines.touches(range, error.line));
            within.map(|error| (error.line, plain(&error.message))).collect::<Vec<_>>()
        };
        let imports = listing.imports.iter().filter(|(_, range)| !errors_in(range).is_empty());
        let imports: Vec<_> = imports.map(|(_, range)| (range.clone(), String::new())).collect();
        if !imports.is_empty() {
            file.edit(imports, &[], style);
            continue;
        }
        let trouble = |part| {
            let Part { name, range, .. }: &Part = part;
            Trouble { name: name.clone(), range: range.clone(), errors: errors_in(range) }
        };
        let unmasked = listing.parts.iter().filter(|part| !file.masked.contains_key(&part.name));
        let (ours, theirs): (Vec<_>, Vec<_>) =
            unmasked.map(trouble).filter(|it| !it.errors.is_empty()).partition(|it| file.ours.contains(&it.name));
        if ours.is_empty() && theirs.is_empty() {
            return Ok(Err(format!(
                "line {} does not compile ({}). Mend it, and refresh again",
                first.line,
                plain(&first.message)
            )));
        }
        if ours.is_empty() {
            theirs.iter().for_each(|it| {
                file.mask(&it.name, format!("It is a person's, and does not compile: {}", it.errors[0].1))
            });
        } else if !repair(bench, file, &text, &ours, guesses, style) {
            give_up(file, &text, &listing.parts, &ours, style);
        }
    }
}

/// javac pads its messages into columns.
pub(super) fn plain(message: &str) -> String {
    message.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn repair(
    bench: &Bench,
    file: &mut Revision,
    text: &str,
    troubles: &[Trouble],
    guesses: &Guesses,
    style: &Style,
) -> bool {
    let suffix = &bench.module.request.options.test_suffix;
    let target = mockless_model::ClassName::new(file.class.as_str().trim_end_matches(suffix.as_str()));
    let checker =
        Checker { knowledge: &bench.module.knowledge, target: &target, symbols: true, protocols: None, memory: None };
    let (mut edits, mut imports) = (Vec::new(), Vec::new());
    for (trouble, adaptation) in troubles.iter().zip(repair::adapt(&checker, text, troubles, guesses)) {
        let so_far = file.repairs.iter().filter(|(member, _)| *member == trouble.name).count();
        let Some(adaptation) = adaptation.filter(|_| so_far < MOST_REPAIRS_OF_A_MEMBER) else { continue };
        edits.push((adaptation.range.clone(), adaptation.text.clone()));
        imports.extend(adaptation.imports.clone());
        if let Some((old, new)) = adaptation.renaming.clone() {
            let rewordings = file.rewordings.entry(trouble.name.clone()).or_default();
            if !rewordings.iter().any(|it| matches!(it, Rewording::Method { old: known, .. } if *known == old)) {
                rewordings.push(Rewording::Method { old, new });
            }
        }
        file.repairs.push((trouble.name.clone(), adaptation));
    }
    let any = !edits.is_empty();
    file.edit(edits, &imports, style);
    any
}

/// Helpers go before tests, whose errors may be theirs. Whatever used them fails in the next round.
fn give_up(file: &mut Revision, text: &str, parts: &[Part], troubles: &[Trouble], style: &Style) {
    let part_of =
        |trouble: &Trouble| parts.iter().find(|part| part.range == trouble.range).expect("a trouble is a part");
    let is_shared = |trouble: &&Trouble| !part_of(trouble).is_test;
    let first: Vec<&Trouble> =
        troubles.iter().filter(|it| is_shared(it) || !troubles.iter().any(|it| is_shared(&it))).collect();
    let needed = file.needed_by_a_person();
    let (mut doomed, mut edits) = (BTreeMap::new(), Vec::new());
    for trouble in first {
        let (part, message) = (part_of(trouble), &trouble.errors[0].1);
        let missing =
            message.split("; location").next().filter(|it| it.starts_with("cannot find")).map(revision::words);
        let cause = file.removed.iter().find(|it| missing.as_ref().is_some_and(|words| words.contains(&*it.name)));
        let why = cause.and_then(|it| it.why.clone()).unwrap_or_else(|| message.clone());
        let statement = file.is_fixture(part).then(|| statement_at(text, part, trouble.errors[0].0)).flatten();
        let victim = match &statement {
            Some(range) => field_named_first(&text[range.clone()], parts, file).filter(|_| file.is_set_up(part)),
            None => Some(trouble.name.clone()),
        };
        if victim.as_ref().is_some_and(|it| needed.contains(it)) || (statement.is_none() && file.is_fixture(part)) {
            file.mask(&trouble.name, format!("A person's method needs it, and it does not compile: {message}"));
            continue;
        }
        edits.extend(statement.map(|range| (range, String::new())));
        // A table names the method that gives its rows in a string, which javac does not check.
        let tables = parts.iter().filter(|it| it.is_test && mentions(&text[it.range.clone()]).contains(&*trouble.name));
        doomed.extend(tables.map(|it| it.name.clone()).chain(victim).map(|name| (name, Some(why.clone()))));
    }
    file.edit(edits, &[], style);
    file.remove(&doomed);
}

/// A fixture loses only the statement, and the object that this was to set up.
fn statement_at(text: &str, fixture: &Part, line: u32) -> Option<std::ops::Range<usize>> {
    let tree = Tree::parse(text.to_owned()).ok()?;
    let method =
        tree.root().subtree().find(|it| it.is(Kind::Method) && it.bytes().end as usize == fixture.range.end)?;
    let statement = method.child(Role::Body)?.children().find(|it| it.lines().contains(&line))?.bytes();
    Some(statement.start as usize..statement.end as usize)
}

fn field_named_first(statement: &str, parts: &[Part], file: &Revision) -> Option<String> {
    let is_field = |part: &&Part| file.text[part.range.clone()].ends_with(';') && file.ours.contains(&part.name);
    let fields: BTreeSet<&str> = parts.iter().filter(is_field).map(|part| &*part.name).collect();
    let (_, first) = mockless_analysis::syntax::tokens(statement).next()?;
    fields.contains(first).then(|| first.to_owned())
}
