//! A suite as a source file. A new file is an empty class to which everything is added, as to one that exists.

use std::collections::BTreeSet;

use mockless_index::ClassIndex;
use mockless_model::{ClassName, TestCase};

use crate::body::Method;
use crate::helpers::{self, Helpers, Members};
use crate::literal::escape_source;
use crate::names::title::{self, Title};
use crate::scope::Scope;
use crate::source::insertion::{self, Additions, line_count};
use crate::source::marker::{self, Entry, Marker};
use crate::source::outline::{self, Outline};
use crate::{EmitError, LineEnding, Rendered, RenderedHelper, RenderedMethod, Style, Suite, junit, written};

/// Writes the suite's tests as a new file, or adds to `existing` those that it neither holds nor has held.
pub fn render(index: &ClassIndex, style: &Style, suite: &Suite, existing: Option<&str>) -> Result<Rendered, EmitError> {
    let class = &suite.test_class;
    let mut scope = Scope::new(index, style, class.package(), class.local());
    let source = match existing {
        Some(source) => source.to_owned(),
        None => empty_class(&mut scope, class)?,
    };
    let file = File::read(&source, class, style)?;
    if existing.is_some() {
        scope.adopt(&file.outline);
    }

    let (positions, titles): (Vec<usize>, Vec<Title>) = file.new_tests(&scope, suite).into_iter().unzip();
    let tests: Vec<&TestCase> = positions.iter().map(|&at| &suite.tests[at]).collect();
    let helpers = Helpers::write(&mut scope, &suite.tests, &tests, file.members(), &[]);
    let taken = file.members().into_keys().chain(helpers.iter().map(|helper| helper.name.clone())).collect();
    let names = title::unique_names(titles, &taken);

    let escape = |text: &str| escape_source(text, style.repertoire);
    let printed: Vec<_> =
        tests.iter().zip(&names).map(|(test, name)| Method::write(&mut scope, &helpers, test).print(name)).collect();
    let mut test_texts: Vec<String> = printed.iter().map(|(text, _)| escape(text)).collect();
    let mut helper_texts: Vec<String> =
        helpers.iter().flat_map(|helper| &helper.members).map(|text| escape(text)).collect();
    let adopted = file.adopt_written(&mut scope, suite, &[test_texts.concat(), helper_texts.concat()].concat());
    test_texts.extend(adopted.iter().map(|(_, test)| escape(&test.text)));
    helper_texts.extend(adopted.iter().flat_map(|(_, test)| &test.helpers).map(|text| escape(text)));
    let mut imports = scope.imports().clone().into_iter().collect::<Vec<_>>();
    imports.iter_mut().for_each(|import| import.path = escape(&import.path));
    let additions = Additions { imports: &imports.into_iter().collect(), tests: &test_texts, helpers: &helper_texts };
    let ending = existing.map_or(style.line_ending, LineEnding::of);
    let (source, starts) = insertion::insert(&source, &file.outline, &file.marker, &additions, ending);

    let mut spans =
        test_texts.iter().chain(&helper_texts).zip(starts).map(|(text, start)| start..=start + line_count(text) - 1);
    let mut methods = Vec::new();
    for (((&test, name), (_, steps)), lines) in positions.iter().zip(names).zip(&printed).zip(spans.by_ref()) {
        let statement_lines =
            steps.iter().map(|&(first, last, at)| (lines.start() + first..=lines.start() + last, at)).collect();
        methods.push(RenderedMethod { test, name, lines, statement_lines });
    }
    for ((test, adopted), lines) in adopted.iter().zip(spans.by_ref()) {
        methods.push(RenderedMethod { test: *test, name: adopted.name.clone(), lines, statement_lines: Vec::new() });
    }
    let blocks = helpers.iter().flat_map(|helper| helper.members.iter().map(|_| &helper.block));
    let helpers = blocks.zip(spans.by_ref()).map(|(block, lines)| {
        let needs_it = |&&at: &&usize| helpers::calls(&suite.tests[at]).any(|(other, _)| other == block);
        let tests = positions.iter().filter(needs_it).copied().collect();
        RenderedHelper { block: Some(block.clone()), lines, tests }
    });
    let mut helpers: Vec<RenderedHelper> = helpers.collect();
    let owners = adopted.iter().flat_map(|(test, adopted)| adopted.helpers.iter().map(move |_| *test));
    helpers.extend(owners.zip(spans).map(|(test, lines)| RenderedHelper { block: None, lines, tests: vec![test] }));
    Ok(Rendered { source, methods, helpers })
}

/// With the blank line after it; nothing for the default package.
pub fn package_line(package: &str) -> String {
    if package.is_empty() { String::new() } else { format!("package {};\n\n", package.replace('/', ".")) }
}

fn empty_class(scope: &mut Scope, class: &ClassName) -> Result<String, EmitError> {
    let style = scope.style;
    let tag = style.tag.as_deref().map(|tag| junit::tag_annotation(scope, tag)).transpose()?;
    let annotations: String = tag.into_iter().chain(scope.take_suppression()).map(|line| line + "\n").collect();
    let (package, marker, visibility) = (package_line(class.package()), Marker::blank(), style.framework.visibility());
    let source = format!("{}{package}{marker}{annotations}{visibility}class {} {{\n}}\n", style.header, class.local());
    Ok(style.line_ending.apply(&escape_source(&source, style.repertoire)))
}

struct File {
    outline: Outline,
    marker: Marker,
}

impl File {
    fn read(source: &str, class: &ClassName, style: &Style) -> Result<File, EmitError> {
        let marker = Marker::find(source).ok_or_else(|| EmitError::NoMarker(class.clone()))?;
        if marker.format > marker::FORMAT {
            return Err(EmitError::NewerFormat { class: class.clone(), version: marker.format });
        }
        let escaped = escape_source(class.local(), style.repertoire);
        let outline = Outline::read(source, class.local()).or_else(|_| Outline::read(source, &escaped));
        Ok(File {
            marker,
            outline: outline.map_err(|problem| EmitError::Unreadable { class: class.clone(), problem })?,
        })
    }

    fn members(&self) -> Members {
        let mut members = Members::new();
        for member in &self.outline.members {
            members.entry(member.name.clone()).or_default().push(member.entry);
        }
        members
    }

    /// The hashes of the code that the file holds or has held, and of the names that were deleted from it.
    fn history(&self) -> (BTreeSet<u32>, BTreeSet<u32>) {
        let present: Vec<Entry> = self.outline.members.iter().map(|member| member.entry).collect();
        let is_gone = |entry: &&Entry| present.iter().all(|other| other.name != entry.name && other.code != entry.code);
        let deleted = self.marker.entries.iter().filter(is_gone).map(|entry| entry.name).collect();
        (present.iter().chain(&self.marker.entries).map(|entry| entry.code).collect(), deleted)
    }

    /// The suite's written tests that are new, each with its index. `added` holds the members that precede them.
    fn adopt_written(&self, scope: &mut Scope, suite: &Suite, added: &str) -> Vec<(usize, written::Adopted)> {
        let (mut known, deleted) = self.history();
        let mut members = self.members();
        for member in outline::members(added) {
            members.entry(member.name).or_default().push(member.entry);
        }
        let adopt = |(at, test)| {
            Some((at, written::adopt(scope, &mut members, &suite.test_class, test, &mut known, &deleted)?))
        };
        (suite.tests.len()..).zip(&suite.written).filter_map(adopt).collect()
    }

    /// The tests that are not in the file, were not before the user changed or deleted them, and repeat no other,
    /// in the order of the methods that they are about.
    fn new_tests(&self, scope: &Scope, suite: &Suite) -> Vec<(usize, Title)> {
        let (mut known, deleted) = self.history();

        // A draft in a scope of its own, so that a test that is left out leaves no import behind.
        let mut draft = scope.clone();
        let mut titled: Vec<(usize, Title)> = suite
            .tests
            .iter()
            .map(|test| Title::of(scope.index, scope.package, &suite.target, test))
            .enumerate()
            .collect();
        titled.sort_by_key(|(_, title)| (title.method != "constructor", title.method.clone()));
        let tests: Vec<&TestCase> = titled.iter().map(|(at, _)| &suite.tests[*at]).collect();
        let helpers = Helpers::write(&mut draft, &suite.tests, &tests, self.members(), &self.marker.entries);
        titled.retain(|(at, title)| {
            let (text, _) = Method::write(&mut draft, &helpers, &suite.tests[*at]).print("draft");
            let written = outline::members(&text);
            let was_deleted =
                !deleted.is_empty() && title.possible_names().any(|name| deleted.contains(&Entry::hash_of_name(&name)));
            written.iter().all(|member| known.insert(member.entry.code)) && !was_deleted
        });
        titled
    }
}
