//! A suite as a source file. A new file is an empty class to which everything is added, as to one that exists.

use std::collections::BTreeSet;

use mockless_index::ClassIndex;
use mockless_java::LineEnding;
use mockless_java::TestFile;
use mockless_java::finals;
use mockless_java::imports::package_line;
use mockless_java::marker::{self, Marker};
use mockless_model::{ClassName, Finals};

use crate::body::Spans;
use crate::helpers::{self, Members};
use crate::literal::escape_source;
use crate::method::{self, Name};
use crate::names::{conventions, title, words};
use crate::novelty::{self, History};
use crate::scope::{Import, Scope};
use crate::source::insertion::{self, Addition, Place, line_count};
use crate::source::{fixtures, margins};
use crate::structure::{self, Existing, Structure, TestPlan};
use crate::{EmitError, Refactoring, Rendered, RenderedHelper, RenderedMethod, Style, Suite, junit, written};

/// Writes the suite's tests as a new file, or adds to `existing` those that it neither holds nor has held.
pub fn render(index: &ClassIndex, style: &Style, suite: &Suite, existing: Option<&str>) -> Result<Rendered, EmitError> {
    render_with(index, style, suite, existing, &|_| Refactoring::Closing)
}

/// Like [`render`], with the level of each test given. That has no bearing on which tests are written.
pub fn render_with(
    index: &ClassIndex,
    style: &Style,
    suite: &Suite,
    existing: Option<&str>,
    level: &dyn Fn(usize) -> Refactoring,
) -> Result<Rendered, EmitError> {
    let class = &suite.test_class;
    let blank = Scope::new(index, style, class.package(), class.local());
    let mut scope = blank.clone();
    let source = match existing {
        Some(source) => source.to_owned(),
        None => empty_class(&mut scope, class)?,
    };
    let file = read(&source, class, style)?;
    if existing.is_some() {
        scope.adopt(&file);
    }
    let recorded = file.marker.as_ref().map(|marker| marker.entries.clone()).unwrap_or_default();
    let history = History::of(&file.members.iter().map(|member| member.entry).collect::<Vec<_>>(), &recorded);
    let held = Existing { members: by_name(file.members.clone()), fields: fixtures::fields(&file), recorded };

    let new = novelty::new_tests(&scope, &blank, suite, &held, &history);
    let plans = new.into_iter().map(|(at, case, title)| TestPlan::new(at, title, case, level(at))).collect();
    let structure = structure::arrange(&mut scope, &suite.tests, plans, &held);
    let mut parts = write(&mut scope, suite, structure);
    let mut members = held.members;
    members.extend(by_name(parts.iter().flat_map(|part| mockless_java::members(&part.addition.text)).collect()));
    let mut adoption = written::Adoption { members, history };
    for (at, test) in suite.tests.iter().enumerate() {
        let Some(test) = test.source() else { continue };
        let Some(adopted) = adoption.adopt(&mut scope, test, level(at)) else { continue };
        parts.push(NewMember {
            test: Some((adopted.name, false, Spans::new())),
            ..NewMember::new(Place::Tests, adopted.text, vec![at])
        });
        parts.extend(adopted.helpers.into_iter().map(|text| NewMember::new(Place::Helpers, text, vec![at])));
    }

    let escape = |text: &str| escape_source(text, style.encoding);
    let imports = scope.imports().iter().map(|it| Import { path: escape(&it.path), ..it.clone() }).collect();
    let fitted = |NewMember { addition, tests, .. }: &NewMember| {
        // A plain test has to keep its lines, by which a failure is traced to a statement.
        let is_styled = tests.iter().any(|&test| level(test) > Refactoring::Plain);
        let text =
            finals::with_finals(&addition.text, if is_styled { style.conventions.finals } else { Finals::default() });
        Addition { place: addition.place, text: escape(&margins::fitted(&text, &style.conventions)) }
    };
    let additions: Vec<Addition> = parts.iter().map(fitted).collect();
    let ending = existing.map_or(style.line_ending, LineEnding::of);
    let (source, starts) = insertion::insert(&file, (&imports, &additions), &style.conventions, ending);

    let mut rendered = Rendered { source, methods: Vec::new(), helpers: Vec::new() };
    for ((part, addition), start) in parts.into_iter().zip(&additions).zip(starts) {
        let lines = start..=start + line_count(&addition.text) - 1;
        let Some((name, closes, spans)) = part.test else {
            rendered.helpers.push(RenderedHelper { lines, tests: part.tests });
            continue;
        };
        // Where a line had to be broken once more, the statements cannot be told by their lines.
        let is_as_laid_out = line_count(&addition.text) == line_count(&part.addition.text);
        let spans =
            spans.into_iter().filter(|_| is_as_laid_out).map(|(first, last, at)| (start + first..=start + last, at));
        let (test, rows) = (part.tests[0], part.tests[1..].to_vec());
        rendered.methods.push(RenderedMethod { test, rows, name, closes, lines, statement_lines: spans.collect() });
    }
    Ok(rendered)
}

/// One or more new members.
struct NewMember {
    addition: Addition,
    /// The suite's tests that it runs, or that need it.
    tests: Vec<usize>,
    /// For a test method: its name, whether it closes something, and its statements.
    test: Option<(String, bool, Spans)>,
}

impl NewMember {
    fn new(place: Place, text: String, tests: Vec<usize>) -> NewMember {
        NewMember { addition: Addition { place, text }, tests, test: None }
    }
}

fn write(scope: &mut Scope, suite: &Suite, Structure { mut plans, helpers, fixture }: Structure) -> Vec<NewMember> {
    let users = |needs: &dyn Fn(&TestPlan) -> bool| {
        plans.iter().filter(|plan| needs(plan)).flat_map(|plan| plan.tests.clone()).collect()
    };
    let mut parts: Vec<NewMember> = Vec::new();
    for helper in helpers.iter() {
        let calls_it = |case| helpers::calls(case).any(|(block, _)| *block == helper.block);
        let tests: Vec<usize> = users(&|plan| {
            helpers::calls(&plan.case).any(|(block, _)| *block == helper.block)
                || suite.tests[plan.tests[0]].case().is_some_and(calls_it)
        });
        parts.extend(helper.members.iter().map(|text| NewMember::new(Place::Helpers, text.clone(), tests.clone())));
        parts.extend(helper.folder.iter().map(|text| NewMember::new(Place::Fields, text.clone(), tests.clone())));
    }
    parts.extend(fixture.into_iter().map(|it| NewMember::new(it.place, it.text, users(&|plan| plan.uses_fixture))));

    let names = names(scope, suite, &plans, helpers.members.keys().cloned().collect());
    for (plan, name) in plans.iter_mut().zip(names) {
        let method = method::write(scope, plan, &name);
        let test = Some((name.styled, plan.closes, method.spans));
        parts.push(NewMember { test, ..NewMember::new(Place::Tests, method.text, plan.tests.clone()) });
        parts.extend(method.provider.map(|text| NewMember::new(Place::Tests, text, plan.tests.clone())));
    }
    parts
}

fn names(scope: &Scope, suite: &Suite, plans: &[TestPlan], mut taken: BTreeSet<String>) -> Vec<Name> {
    let own = title::unique_names(plans.iter().map(|plan| plan.title.clone()).collect(), &taken);
    let name = |own: &String| {
        let better = suite.better_names.get(own);
        let mut choices = better.into_iter().chain([own]).cloned().chain(words::variants(own));
        let styled =
            |plain: String| Name { styled: conventions::styled(&plain, scope.style.conventions.naming), plain };
        choices.find_map(|plain| Some(styled(plain)).filter(|name| taken.insert(name.styled.clone())))
    };
    own.iter().filter_map(name).collect()
}

fn by_name(members: Vec<mockless_java::Member>) -> Members {
    let mut by_name = Members::new();
    members.into_iter().for_each(|member| by_name.entry(member.name).or_default().push(member.entry));
    by_name
}

fn empty_class(scope: &mut Scope, class: &ClassName) -> Result<String, EmitError> {
    let style = scope.style;
    let tag = style.tag.as_deref().map(|tag| junit::tag_annotation(scope, tag)).transpose()?;
    let annotations: String = tag.into_iter().chain(scope.take_suppression()).map(|line| line + "\n").collect();
    let (package, marker, visibility) = (package_line(class.package()), Marker::blank(), style.visibility());
    let source = format!("{}{package}{marker}{annotations}{visibility}class {} {{\n}}\n", style.header, class.local());
    Ok(style.line_ending.apply(&escape_source(&source, style.encoding)))
}

fn read(source: &str, class: &ClassName, style: &Style) -> Result<TestFile, EmitError> {
    let marker = Marker::find(source, &mockless_java::tokens::all(source));
    match &marker {
        None if !style.appends => return Err(EmitError::NoMarker(class.clone())),
        Some(marker) if marker.format > marker::FORMAT => {
            return Err(EmitError::NewerFormat { class: class.clone(), version: marker.format });
        }
        _ => {}
    }
    let escaped = escape_source(class.local(), style.encoding);
    let file = TestFile::parse(source, class.local()).or_else(|_| TestFile::parse(source, &escaped));
    file.map_err(|problem| EmitError::Unreadable { class: class.clone(), problem })
}
