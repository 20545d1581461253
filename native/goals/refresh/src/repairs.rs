//! Makes a file compile: repairs what a rule can, marks the rest of ours for removal, and hides what is a person's.

use std::collections::BTreeMap;
use std::ops::Range;

use mockless_emit::{Rewording, Style};
use mockless_java::syntax::{Kind, Node, Role};
use mockless_java::{Import, Member, MemberKind, edit, frameworks, tokens};
use mockless_jvm::source::wire::ClassFiles;
use mockless_model::ClassName;
use mockless_project::EngineError;
use mockless_repair::{BrokenMember, Guesses, adapt, is_named_for};

use super::plain;
use super::revision::{Cut, Revision};
use super::sandbox::Sandbox;

const MOST_REPAIRS_OF_A_MEMBER: usize = 16;

/// Returns the compiled classes. The inner error says why the file cannot be made to compile.
pub(super) fn make_compile(
    sandbox: &Sandbox,
    file: &mut Revision,
    guesses: &Guesses,
    style: &Style,
) -> Result<Result<ClassFiles, String>, EngineError> {
    loop {
        let text = file.masked_text();
        let unit = sandbox.tester.compile(&file.class, &text)?;
        let Some(first) = unit.errors.first() else { return Ok(Ok(unit.classes)) };
        if let Some(error) = unit.errors.iter().find(|error| error.message.starts_with("cannot access")) {
            let message = plain(&error.message);
            return Ok(Err(format!("the test class path is not whole ({message}). Fix that, and refresh again")));
        }
        let errors_in = |range: &Range<usize>| {
            let lines = edit::lines_of(&text, range);
            let within = unit.errors.iter().filter(|error| lines.contains(&error.line));
            within.map(|error| (error.line, plain(&error.message))).collect::<Vec<_>>()
        };

        let mut imports = file.current.imports.clone();
        imports.retain(|(import, range)| !file.broken_imports.contains(import) && !errors_in(range).is_empty());
        if let Some(why) = imports.iter().find_map(|(import, range)| obstacle_in(import, &errors_in(range)[0].1)) {
            return Ok(Err(why));
        }
        if !imports.is_empty() {
            file.broken_imports.extend(imports.into_iter().map(|(import, _)| import));
            continue;
        }

        let (named, has_a_person) = (file.named_by_a_person(), file.has_code_of_a_person());
        let with_errors = |name: &str, range: &Range<usize>, is_fixture: bool| BrokenMember {
            name: name.to_owned(),
            range: range.clone(),
            errors: errors_in(range),
            serves_a_person: named.contains(name) || (is_fixture && has_a_person),
        };
        let members = file.members().iter().map(|member| with_errors(&member.name, &member.range, member.is_fixture()));
        let classes = file.other_classes().map(|class| with_errors(class.name(), &class.range(), false));
        let broken = members.chain(classes).filter(|it| !it.errors.is_empty() && !file.is_hidden(&it.name));
        let (ours, theirs): (Vec<_>, Vec<_>) = broken.partition(|it| file.ours.contains(&it.name));
        if !ours.is_empty() {
            if !repair(sandbox, file, &text, &ours, guesses, style) {
                give_up(file, &ours);
            }
        } else if !theirs.is_empty() {
            for BrokenMember { name, errors, .. } in &theirs {
                file.mask(name, format!("It is a person's, and does not compile: {}", errors[0].1));
            }
        } else {
            let message = plain(&first.message);
            return Ok(Err(format!("line {} does not compile ({message}). Fix it, and refresh again", first.line)));
        }
    }
}

/// Returns a reason to leave the file alone if an import fails because the build has changed, and not the tested code.
fn obstacle_in(import: &Import, message: &str) -> Option<String> {
    let path = &import.path;
    if frameworks::is_framework(&ClassName::new(path)) {
        return Some(format!(
            "it imports {path}, which the test class path lacks. Add that library again, or delete the generated \
             tests and generate them anew"
        ));
    }
    message.contains("has been deprecated").then(|| format!("javac refuses an import ({message}). Fix it by hand"))
}

fn repair(
    sandbox: &Sandbox,
    file: &mut Revision,
    text: &str,
    broken: &[BrokenMember],
    guesses: &Guesses,
    style: &Style,
) -> bool {
    let suffix = &sandbox.module.settings.output.test_suffix;
    let target = ClassName::new(file.class.as_str().trim_end_matches(suffix.as_str()));
    let (mut edits, mut imports) = (Vec::new(), Vec::new());
    for (member, adaptation) in broken.iter().zip(adapt(&sandbox.module.knowledge, &target, text, broken, guesses)) {
        let so_far = file.repairs.iter().filter(|(name, _)| *name == member.name).count();
        let Some(adaptation) = adaptation.filter(|_| so_far < MOST_REPAIRS_OF_A_MEMBER) else { continue };
        edits.extend(adaptation.edits.clone());
        imports.extend(adaptation.imports.clone());
        if let Some((old, new)) = adaptation.renaming.clone() {
            let rewordings = file.rewordings.entry(member.name.clone()).or_default();
            if !rewordings.iter().any(|it| matches!(it, Rewording::Name { old: known, .. } if *known == old)) {
                rewordings.push(Rewording::Name { old, new });
            }
        }
        file.repairs.push((member.name.clone(), adaptation));
    }
    let any = !edits.is_empty();
    file.edit(edits, &imports, style);
    any
}

/// Cuts, hides or removes what no rule could repair. Helpers come before tests, because a test's error may only follow
/// from a helper's. Whatever used a removed helper then fails in the next round.
fn give_up(file: &mut Revision, broken: &[BrokenMember]) {
    let (current, named) = (file.current.clone(), file.named_by_a_person());
    let member_of = |broken: &BrokenMember| current.members.iter().find(|member| member.range == broken.range);
    let mut broken: Vec<(&Member, &BrokenMember)> = broken.iter().filter_map(|it| Some((member_of(it)?, it))).collect();
    if broken.iter().any(|(member, _)| !member.is_test()) {
        broken.retain(|(member, _)| !member.is_test());
    }
    let mut lost = BTreeMap::new();
    for (member, BrokenMember { errors, serves_a_person, .. }) in broken {
        let (line, message) = &errors[0];
        let why = first_cause(file, message);
        let statement = current.statements(member).find(|statement| statement.lines().contains(line));
        let cut = |it: Node| Cut { member: member.name.clone(), statement: it.text().to_owned(), why: why.clone() };
        let for_a_person = format!("A person's code needs it, and it does not compile: {message}");
        let to_remove = match statement.filter(|it| !file.is_cut(&member.name, it.text())) {
            // A fixture loses only the statement, and the field that the statement was to set up.
            Some(statement) if member.is_fixture() => {
                let field = field_named_first(statement, file);
                if field.as_ref().map_or(*serves_a_person, |field| named.contains(field)) {
                    file.mask(&member.name, for_a_person);
                    continue;
                }
                file.cuts.push(cut(statement));
                if member.is_set_up() { field } else { None }
            }
            Some(statement) if member.is_test() && is_spare_assertion(statement, &member.name) => {
                file.cuts.push(cut(statement));
                None
            }
            _ if *serves_a_person => {
                file.mask(&member.name, for_a_person);
                None
            }
            _ if member.is_fixture() => {
                file.mask(&member.name, format!("Every test needs it, and it does not compile: {message}"));
                None
            }
            _ => Some(member.name.clone()),
        };
        let Some(to_remove) = to_remove else { continue };
        // Remove the tests that name it too. A table names its rows' method in a string, which javac does not check.
        let users = current.members.iter().filter(|it| it.is_test() && it.used_names.contains(&member.name));
        lost.extend(users.map(|it| it.name.clone()).chain([to_remove]).map(|name| (name, Some(why.clone()))));
    }
    file.remove(&lost);
}

/// If javac only misses a member that we have hidden, this gives the reason why we hid it, and else javac's message.
fn first_cause(file: &Revision, message: &str) -> String {
    let symbol = message.strip_prefix("cannot find").and_then(|rest| rest.split("; location").next()).unwrap_or("");
    let cause = file.removed.iter().find(|it| tokens::names_in_text(symbol).any(|name| name == it.name));
    cause.and_then(|it| it.why.clone()).unwrap_or_else(|| message.to_owned())
}

/// Whether a statement is one of several assertions, and calls nothing that the test is named for.
fn is_spare_assertion(statement: Node, test: &str) -> bool {
    let is_assertion = |statement: Node| statement.text().starts_with("assert");
    let mut others = statement.parent().into_iter().flat_map(Node::children).filter(|it| it.text() != statement.text());
    let called = |node: Node| match node.kind() {
        Kind::Call => Some(node.name().to_owned()),
        Kind::New => node.child(Role::Type).map(|ty| ty.simple_name().to_owned()),
        _ => None,
    };
    is_assertion(statement)
        && others.any(is_assertion)
        && !statement.subtree().filter_map(called).any(|name| is_named_for(test, &name))
}

/// The field of ours that a statement starts with, as in `tank = …` or `this.tank.fill()`.
fn field_named_first(statement: Node, file: &Revision) -> Option<String> {
    let first = tokens::texts(statement.text()).into_iter().find(|word| !["this", "."].contains(word))?;
    let is_field = file.members().iter().any(|member| member.kind == MemberKind::Field && member.name == first);
    (is_field && file.ours.contains(first)).then(|| first.to_owned())
}
