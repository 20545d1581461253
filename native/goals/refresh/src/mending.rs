//! Makes a file compile: repairs what a rule can, marks the rest of ours for removal, and hides what is a person's.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use mockless_agents::check::Checker;
use mockless_agents::repair::{self, Guesses, Trouble};
use mockless_analysis::test_code;
use mockless_emit::revision::{self, Part, mentions};
use mockless_emit::{Rewording, Style};
use mockless_java::tokens;
use mockless_jvm::source::wire::ClassFiles;
use mockless_model::ClassName;
use mockless_project::EngineError;

use super::bench::Bench;
use super::revision::{Cut, Lines, Revision, statements};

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
        if let Some(error) = unit.errors.iter().find(|error| error.message.starts_with("cannot access")) {
            let message = plain(&error.message);
            return Ok(Err(format!("the test class path is not whole ({message}). Mend that, and refresh again")));
        }
        let (listing, lines) = (file.listing(), Lines::of(&text));
        let errors_in = |range: &Range<usize>| {
            let within = unit.errors.iter().filter(|error| lines.touches(range, error.line));
            within.map(|error| (error.line, plain(&error.message))).collect::<Vec<_>>()
        };

        let mut imports = listing.imports.clone();
        imports.retain(|(import, range)| !file.broken_imports.contains(import) && !errors_in(range).is_empty());
        if let Some(why) = imports.iter().find_map(|(import, range)| obstacle_in(import, &errors_in(range)[0].1)) {
            return Ok(Err(why));
        }
        if !imports.is_empty() {
            file.broken_imports.extend(imports.into_iter().map(|(import, _)| import));
            continue;
        }

        let (named, has_a_person) = (file.named_by_a_person(), file.has_code_of_a_person());
        let trouble = |name: &str, range: &Range<usize>, is_fixture: bool| Trouble {
            name: name.to_owned(),
            range: range.clone(),
            errors: errors_in(range),
            serves_a_person: named.contains(name) || (is_fixture && has_a_person),
        };
        let members = listing.parts.iter().map(|part| trouble(&part.name, &part.range, file.is_fixture(part)));
        let classes = file.other_classes().into_iter().map(|(name, range)| trouble(&name, &range, false));
        let troubles = members.chain(classes).filter(|it| !it.errors.is_empty() && !file.is_hidden(&it.name));
        let (ours, theirs): (Vec<_>, Vec<_>) = troubles.partition(|it| file.ours.contains(&it.name));
        if !ours.is_empty() {
            if !repair(bench, file, &text, &ours, guesses, style) {
                give_up(file, &text, &listing.parts, &ours);
            }
        } else if !theirs.is_empty() {
            for Trouble { name, errors, .. } in &theirs {
                file.mask(name, format!("It is a person's, and does not compile: {}", errors[0].1));
            }
        } else {
            let message = plain(&first.message);
            return Ok(Err(format!("line {} does not compile ({message}). Mend it, and refresh again", first.line)));
        }
    }
}

/// javac pads its messages into columns.
pub(super) fn plain(message: &str) -> String {
    message.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// An import that is refused because the build has changed, and not the code under test, is no reason to lose a test.
fn obstacle_in(import: &str, message: &str) -> Option<String> {
    let path = import.trim_start_matches("static ");
    if test_code::is_framework(&ClassName::new(path)) {
        return Some(format!(
            "it imports {path}, which the test class path lacks. Add that library again, or delete the generated \
             tests and generate them anew"
        ));
    }
    message.contains("has been deprecated").then(|| format!("javac refuses an import ({message}). Mend it by hand"))
}

fn repair(
    bench: &Bench,
    file: &mut Revision,
    text: &str,
    troubles: &[Trouble],
    guesses: &Guesses,
    style: &Style,
) -> bool {
    let suffix = &bench.module.settings.output.test_suffix;
    let target = ClassName::new(file.class.as_str().trim_end_matches(suffix.as_str()));
    let checker =
        Checker { knowledge: &bench.module.knowledge, target: &target, symbols: true, protocols: None, memory: None };
    let (mut edits, mut imports) = (Vec::new(), Vec::new());
    for (trouble, adaptation) in troubles.iter().zip(repair::adapt(&checker, text, troubles, guesses)) {
        let so_far = file.repairs.iter().filter(|(member, _)| *member == trouble.name).count();
        let Some(adaptation) = adaptation.filter(|_| so_far < MOST_REPAIRS_OF_A_MEMBER) else { continue };
        edits.extend(adaptation.edits.clone());
        imports.extend(adaptation.imports.clone());
        if let Some((old, new)) = adaptation.renaming.clone() {
            let rewordings = file.rewordings.entry(trouble.name.clone()).or_default();
            if !rewordings.iter().any(|it| matches!(it, Rewording::Name { old: known, .. } if *known == old)) {
                rewordings.push(Rewording::Name { old, new });
            }
        }
        file.repairs.push((trouble.name.clone(), adaptation));
    }
    let any = !edits.is_empty();
    file.edit(edits, &imports, style);
    any
}

/// Helpers go before tests, whose errors may be theirs. Whatever used them fails in the next round.
fn give_up(file: &mut Revision, text: &str, parts: &[Part], troubles: &[Trouble]) {
    let part_of =
        |trouble: &Trouble| parts.iter().find(|part| part.range == trouble.range).expect("a trouble is a part");
    let is_shared = |trouble: &&Trouble| !part_of(trouble).is_test;
    let has_shared = troubles.iter().any(|it| is_shared(&it));
    let (named, lines) = (file.named_by_a_person(), Lines::of(text));
    let mut lost = BTreeMap::new();
    for trouble in troubles.iter().filter(|it| is_shared(it) || !has_shared) {
        let (part, (line, message)) = (part_of(trouble), &trouble.errors[0]);
        let why = first_cause(file, message);
        let all = statements(text, part);
        let statement = all.iter().find(|range| lines.touches(range, *line)).map(|range| &text[range.clone()]);
        let is_new =
            |statement: &&str| !file.cuts.iter().any(|it| it.member == part.name && it.statement == *statement);
        let statement = statement.filter(is_new);
        let cut =
            |statement: &str| Cut { member: part.name.clone(), statement: statement.to_owned(), why: why.clone() };
        let for_a_person = format!("A person's code needs it, and it does not compile: {message}");
        let victim = match statement {
            // A fixture loses only the statement, and the object that this was to set up.
            Some(statement) if file.is_fixture(part) => {
                let field = field_named_first(statement, parts, file);
                if field.as_ref().map_or(trouble.serves_a_person, |field| named.contains(field)) {
                    file.mask(&part.name, for_a_person);
                    continue;
                }
                file.cuts.push(cut(statement));
                field.filter(|_| file.is_set_up(part))
            }
            Some(statement) if part.is_test && is_spare(statement, part, all.iter().map(|it| &text[it.clone()])) => {
                file.cuts.push(cut(statement));
                None
            }
            _ if trouble.serves_a_person => {
                file.mask(&part.name, for_a_person);
                continue;
            }
            _ if file.is_fixture(part) => {
                file.mask(&part.name, format!("Every test needs it, and it does not compile: {message}"));
                continue;
            }
            _ => Some(part.name.clone()),
        };
        let Some(victim) = victim else { continue };
        // A table names the method that gives its rows in a string, which javac does not check.
        let users = parts.iter().filter(|it| it.is_test && mentions(&text[it.range.clone()]).contains(&*part.name));
        lost.extend(users.map(|it| it.name.clone()).chain([victim]).map(|name| (name, Some(why.clone()))));
    }
    file.remove(&lost);
}

/// Where javac only misses a member that we have hidden, the reason for which we hid that.
fn first_cause(file: &Revision, message: &str) -> String {
    let missing = message.split("; location").next().filter(|it| it.starts_with("cannot find")).map(revision::words);
    let cause = file.removed.iter().find(|it| missing.as_ref().is_some_and(|words| words.contains(&*it.name)));
    cause.and_then(|it| it.why.clone()).unwrap_or_else(|| message.to_owned())
}

/// Whether it is one of several assertions, and about nothing that the test is named for.
fn is_spare<'a>(statement: &str, test: &Part, all: impl Iterator<Item = &'a str>) -> bool {
    let is_assertion = |statement: &str| statement.starts_with("assert");
    let code = tokens::code(statement);
    let mut calls = code.windows(2).filter(|pair| pair[1].text == "(" && pair[0].kind == tokens::Kind::Word);
    is_assertion(statement)
        && all.into_iter().any(|other| is_assertion(other) && other != statement)
        && !calls.any(|pair| repair::is_named_for(&test.name, pair[0].text))
}

fn field_named_first(statement: &str, parts: &[Part], file: &Revision) -> Option<String> {
    let is_field = |part: &&Part| file.text[part.range.clone()].ends_with(';') && file.ours.contains(&part.name);
    let fields: BTreeSet<&str> = parts.iter().filter(is_field).map(|part| &*part.name).collect();
    let first = tokens::code(statement.trim_start_matches("this.")).first()?.text;
    fields.contains(first).then(|| first.to_owned())
}
