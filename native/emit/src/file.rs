//! Writes a suite as a source file. A new file starts as an empty class, and is then added to like an existing one.

use std::collections::BTreeSet;

use mockless_index::ClassIndex;
use mockless_java::imports::package_line;
use mockless_java::{
    FileKind, Import, LineEnding, MemberKind, Record, TestFile, authorship, finals, marker, migration,
};
use mockless_model::{ClassName, Finals, TestCase};

use crate::body::Spans;
use crate::helpers::{self, Helper};
use crate::insertion::{self, Addition, Insertion, Place, line_count};
use crate::literal::escape_source;
use crate::method::{self, Name};
use crate::names::title::Title;
use crate::names::{conventions, unique, words};
use crate::novelty::{self, History};
use crate::placement::TestPlaces;
use crate::scope::Scope;
use crate::source_tests::Adoption;
use crate::structure::{self, Structure, TestPlan};
use crate::{EmitError, Refactoring, Rendered, RenderedHelper, RenderedMethod, Style, Suite, junit, margins};

/// Writes the suite's tests as a new file, or adds those that are new to an `existing` source with its record.
pub fn render(
    index: &ClassIndex,
    style: &Style,
    suite: &Suite,
    existing: Option<(&str, &Record)>,
) -> Result<Rendered, EmitError> {
    render_with(index, style, suite, existing, &|_| Refactoring::Closing)
}

/// Like [`render`], with the level of refactoring of each test given. The level never decides which tests are written.
pub fn render_with(
    index: &ClassIndex,
    style: &Style,
    suite: &Suite,
    existing: Option<(&str, &Record)>,
    level: &dyn Fn(usize) -> Refactoring,
) -> Result<Rendered, EmitError> {
    let class = &suite.test_class;
    let mut scope = Scope::new(index, style, class.package(), class.local());
    let file = match existing {
        Some((source, record)) => read(source, record, class, style)?,
        None => read(&empty_class(&mut scope, class)?, &Record::default(), class, style)?,
    };
    if existing.is_some() {
        scope.adopt(&file);
    }
    let history = History::of(&file);
    let mut titles = titles(&scope, suite);
    let known = novelty::known_by_text(scope.clone(), suite, &titles, &file, &history);
    let mut new = novelty::unknown_identities(suite, &history);
    new.retain(|at| !known.contains(at));
    titles.retain(|(at, _)| new.contains(at));

    let tested = new.iter().map(|&at| suite.tests[at].id.method.as_str()).collect();
    let places = TestPlaces::new(&file, index, &suite.target, tested);
    if places.has_new_method() && file.record.kind == FileKind::Tests {
        scope.keep_mergeable(&file);
    }
    let structure = structure::arrange(&mut scope, &suite.tests, structure::plan(suite, &titles, level), &file);
    let mut adoption = Adoption { members: structure.helpers.members.clone(), history, fixtures: Default::default() };
    let mut members = write_programs(&mut scope, suite, structure, &places);
    members.iter().for_each(|member| adoption.members.add(&mockless_java::members(&member.addition.text)));
    if new.iter().any(|&at| suite.tests[at].source().is_some()) {
        let existing = file.members.iter().filter(|member| member.is_fixture()).map(|member| file.code(member));
        let added = members.iter().filter(|member| member.test.is_none()).map(|member| &*member.addition.text);
        existing.chain(added).for_each(|member| adoption.fixtures.add(member));
    }
    for at in new {
        let test = &suite.tests[at];
        let Some(adopted) = test.source().and_then(|it| adoption.adopt(&mut scope, it, level(at))) else { continue };
        let method = NewMember::new(places.of(&test.id.method), adopted.text, vec![at]);
        let test = Some(NewTest { name: adopted.name, cases: 1, closes: false, spans: Spans::new() });
        members.push(NewMember { test, ..method });
        members.extend(adopted.helpers.into_iter().map(|text| NewMember::new(place_of_helper(&text), text, vec![at])));
    }
    let ending = existing.map_or(style.line_ending, |(source, _)| LineEnding::of(source));
    Ok(add_to(&file, &scope, suite, members, level, ending))
}

/// Where a member goes that came as source with a test.
fn place_of_helper(text: &str) -> Place {
    match mockless_java::members(text).first().map(|member| member.kind) {
        Some(MemberKind::Field) => Place::Fields,
        Some(MemberKind::Fixture(..)) => Place::SetUp,
        _ => Place::End,
    }
}

/// A test method, helper or group of fields that is to be added to the class.
struct NewMember {
    addition: Addition,
    /// The suite's tests that it runs, or that need it.
    tests: Vec<usize>,
    test: Option<NewTest>,
}

/// What is known of a member that is a test method. See [`RenderedMethod`] for the fields.
struct NewTest {
    name: String,
    cases: usize,
    closes: bool,
    spans: Spans,
}

impl NewMember {
    fn new(place: Place, text: String, tests: Vec<usize>) -> NewMember {
        NewMember { addition: Addition::new(place, text), tests, test: None }
    }
}

/// The position and title of each program, in the order of the methods that they test, with constructors first.
fn titles(scope: &Scope, suite: &Suite) -> Vec<(usize, Title)> {
    let cases = suite.tests.iter().enumerate().filter_map(|(at, test)| Some((at, test.case()?)));
    let mut titles: Vec<_> =
        cases.map(|(at, case)| (at, Title::of(scope.index, scope.package, &suite.target, case))).collect();
    titles.sort_by_key(|(_, title)| (title.method != "constructor", title.method.clone()));
    titles
}

fn write_programs(scope: &mut Scope, suite: &Suite, structure: Structure, places: &TestPlaces) -> Vec<NewMember> {
    let Structure { mut plans, helpers, fixture } = structure;
    let place_of = |test: usize| places.of(&suite.tests[test].id.method);
    let mut members = Vec::new();
    let names = names(scope, suite, &plans, helpers.members.names().cloned().collect());
    for (plan, name) in plans.iter_mut().zip(names) {
        let (method, place) = (method::write(scope, plan, &name), place_of(plan.tests[0]));
        let cases = if plan.table.is_some() { plan.tests.len() } else { 1 };
        let test = Some(NewTest { name: name.styled, cases, closes: plan.closes, spans: method.spans });
        members.push(NewMember { test, ..NewMember::new(place, method.text, plan.tests.clone()) });
        members.extend(method.provider.map(|text| NewMember::new(place, text, plan.tests.clone())));
    }

    let users = |needs: &dyn Fn(&TestPlan) -> bool| -> Vec<usize> {
        plans.iter().filter(|plan| needs(plan)).flat_map(|plan| plan.tests.clone()).collect()
    };
    for Helper { block, method, declarations, folder } in &helpers.all {
        let calls_it = |case: &TestCase| helpers::calls(case).any(|(called, _)| called == block);
        let tests = users(&|plan| calls_it(&plan.case) || suite.tests[plan.tests[0]].case().is_some_and(calls_it));
        // At the end of the class, the helpers of two branches would conflict, so each stays with its tests.
        let place = match tests.first() {
            Some(&first) if scope.is_kept_mergeable() => place_of(first),
            _ => Place::End,
        };
        members.extend(method.iter().map(|text| NewMember::new(place, text.clone(), tests.clone())));
        members.extend(declarations.iter().map(|text| NewMember::new(Place::End, text.clone(), tests.clone())));
        members.extend(folder.iter().map(|text| NewMember::new(Place::Fields, text.clone(), tests.clone())));
    }
    members.extend(fixture.into_iter().map(|it| NewMember::new(it.place, it.text, users(&|plan| plan.uses_fixture))));
    members
}

/// Fits the members to the project's style, inserts them, and notes the lines that each has got.
fn add_to(
    file: &TestFile,
    scope: &Scope,
    suite: &Suite,
    members: Vec<NewMember>,
    level: &dyn Fn(usize) -> Refactoring,
    ending: LineEnding,
) -> Rendered {
    let conventions = &scope.style.conventions;
    let escape = |text: &str| escape_source(text, scope.style.encoding);
    let imports = scope.imports().iter().map(|it| Import { path: escape(&it.path), ..it.clone() }).collect();
    let fitted = |NewMember { addition, tests, test }: &NewMember| {
        // A plain test gets no `final`. The longer lines could be wrapped, and the gate tells from a failure's line number
        // which statement failed.
        let is_styled = tests.iter().any(|&test| level(test) > Refactoring::Plain);
        let text = finals::with_finals(&addition.text, if is_styled { conventions.finals } else { Finals::default() });
        let rows = if test.is_some() { tests.as_slice() } else { &[] };
        let tests = rows.iter().map(|&at| suite.tests[at].id.clone()).collect();
        Addition { place: addition.place, text: escape(&margins::fitted(&text, conventions)), tests }
    };
    let additions: Vec<Addition> = members.iter().map(fitted).collect();
    let Insertion { source, record, first_lines } =
        insertion::insert(file, &imports, &additions, conventions.imports, ending);

    let mut rendered = Rendered { source, record, methods: Vec::new(), helpers: Vec::new() };
    for ((member, addition), start) in members.into_iter().zip(&additions).zip(first_lines) {
        let lines = start..=start + line_count(&addition.text) - 1;
        let Some(NewTest { name, cases, closes, mut spans }) = member.test else {
            rendered.helpers.push(RenderedHelper { lines, tests: member.tests });
            continue;
        };
        // Forget the statements' lines if fitting the method to the project's style has broken a line.
        if line_count(&addition.text) != line_count(&member.addition.text) {
            spans.clear();
        }
        let statement_lines = spans.into_iter().map(|(first, last, at)| (start + first..=start + last, at)).collect();
        let (test, rows) = (member.tests[0], member.tests[1..].to_vec());
        rendered.methods.push(RenderedMethod { test, rows, name, cases, closes, lines, statement_lines });
    }
    rendered
}

fn names(scope: &Scope, suite: &Suite, plans: &[TestPlan], mut taken: BTreeSet<String>) -> Vec<Name> {
    let own = unique::names(&plans.iter().map(|plan| plan.title.clone()).collect::<Vec<_>>(), &taken);
    let name = |(own, plan): (&String, &TestPlan)| {
        let better = suite.better_names.get(own);
        let mut choices = better.into_iter().chain([own]).cloned().chain(words::variants(own));
        let styled = |plain: String| Name {
            styled: conventions::styled(&plain, &plan.title.method, scope.style.conventions.naming),
            plain,
        };
        choices.find_map(|plain| Some(styled(plain)).filter(|name| taken.insert(name.styled.clone())))
    };
    own.iter().zip(plans).filter_map(name).collect()
}

fn empty_class(scope: &mut Scope, class: &ClassName) -> Result<String, EmitError> {
    let style = scope.style;
    let tag = style.tag.as_deref().map(|tag| junit::tag_annotation(scope, tag)).transpose()?;
    let base = style.base_class.as_ref().map(|base| format!(" extends {}", scope.class(base))).unwrap_or_default();
    let annotations: String = tag.into_iter().chain(scope.take_suppression()).map(|line| line + "\n").collect();
    let (package, marker, visibility) = (package_line(class.package()), marker::COMMENT, style.visibility());
    let source =
        format!("{}{package}{marker}\n{annotations}{visibility}class {}{base} {{\n}}\n", style.header, class.local());
    Ok(style.line_ending.apply(&escape_source(&source, style.encoding)))
}

/// Reads the file to add to, upgraded to the present format. Its record gets the [`FileKind`] that it will have.
fn read(source: &str, record: &Record, class: &ClassName, style: &Style) -> Result<TestFile, EmitError> {
    let (source, mut record) = (migration::upgraded(source), record.clone());
    record.kind = match record.kind {
        FileKind::Appended => FileKind::Appended,
        _ if marker::Marker::of(&source).is_some() => FileKind::Tests,
        _ if style.appends => FileKind::Appended,
        _ => return Err(EmitError::NoMarker(class.clone())),
    };
    let read = |name: &str| authorship::read(&source, name, &record);
    let file = read(class.local()).or_else(|_| read(&escape_source(class.local(), style.encoding)));
    file.map_err(|problem| EmitError::Unreadable { class: class.clone(), problem })
}
