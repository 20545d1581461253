//! Rewrites a fake that no longer fits its interface, or deletes it if the interface is gone. What a person has added
//! around its members stays, and a fake whose members were edited is left alone.

use std::collections::BTreeSet;

use mockless_emit::{Places, Style, render_fakes};
use mockless_gate::{Change, Rewrite};
use mockless_java::{FileKind, Import, LineEnding, Record, TestFile, additions, edit, migration, tokens};
use mockless_model::{ClassName, Origin};
use mockless_project::EngineError;
use mockless_repair::OldCode;

use super::record::FileRecord;
use super::revision::Remark;
use super::sandbox::Sandbox;
use super::sources::{Sources, TestSource};

/// Decides whether a fake that no longer compiles is written anew, deleted or left to a person.
pub(super) fn renew(
    sandbox: &Sandbox,
    sources: &mut Sources,
    at: usize,
    old: &dyn OldCode,
    style: &Style,
    record: &mut FileRecord,
) -> Result<Option<Change>, EngineError> {
    let remark = |text: &str| vec![Remark { member: None, text: text.to_owned() }];
    let fake = &sources.all[at];
    let Some(new) = written_anew(sandbox, fake, &sources.needs_of(at), old, style) else {
        let why = "Its interface is gone, or can no longer have a fake.";
        if let Some(keeper) = sources.reason_to_keep(at) {
            record.leave(format!("no new fake can be written, and {keeper}. Fix it by hand"));
            return Ok(None);
        }
        let original = fake.original();
        sources.forget(at);
        if !sandbox.module.settings.accept {
            record.to_remove = remark(why);
            return Ok(None);
        }
        record.removed = remark(why);
        return Ok(Some(Change::Delete(original)));
    };
    let name = fake.class.local();
    let added = fake.additions();
    let text = if added.is_empty() { Some(with_header_of(fake, &new)) } else { with_members_of(fake, &new, style) };
    let text = migration::upgraded(&text.unwrap_or_default());
    let (before, now) = (member_names(&fake.text, name), member_names(&text, name));
    if let Some(needed) = (&before - &now).intersection(&sources.used_outside(at)).next() {
        record.leave(format!("a person's code uses its {needed}, which a new fake would lack. Fix it by hand"));
        return Ok(None);
    }
    let unit = sandbox.tester.compile(&fake.class, &text)?;
    if !unit.errors.is_empty() || now.is_empty() {
        let why =
            unit.errors.first().map_or("it cannot be written to this file".to_owned(), |it| super::plain(&it.message));
        record.leave(format!("a new fake would not do either ({why}). Fix it by hand"));
        return Ok(None);
    }
    sources.keep_classes(&unit.classes)?;
    record.repaired = remark("The fake was written anew, for its interface as it is now.");
    Ok(Some(Change::Rewrite(Rewrite {
        original: fake.original(),
        class: fake.class.clone(),
        compilable: text.clone(),
        record: Record::of_all(FileKind::Fake, &text, name),
        text,
        tests: Vec::new(),
        hand_written: added.into_iter().map(|range| fake.text[range].to_owned()).collect(),
        has_hand_written_fixture: false,
        needs: sources.needs_for_gate(at),
    })))
}

/// The source of a fake for the interface as it is now, with the name and the line ends of the old fake.
fn written_anew(
    sandbox: &Sandbox,
    fake: &TestSource,
    needs: &[&TestSource],
    old: &dyn OldCode,
    style: &Style,
) -> Option<String> {
    let index = &sandbox.module.index;
    let named = mockless_java::fake::interface(&fake.text)?;
    let package = fake.class.package();
    let places = Places { package, shared_package: needs.first().map_or(package, |base| base.class.package()) };
    let mut namesakes = index.named(named);
    // Of two interfaces with one simple name, take the one whose package the fake imports or shares.
    namesakes.sort_by_key(|class| !fake.text.contains(&index.source_name(class)) && class.package() != package);
    let is_base = fake.class.local().starts_with("InMemory");
    let interface =
        namesakes.into_iter().next().or_else(|| successor(sandbox, fake, named, old)).filter(|_| !is_base)?;
    let new = render_fakes(index, style, &interface, places).pop()?;
    let text = tokens::renamed(&new.source, new.class.local(), fake.class.local());
    Some(LineEnding::of(&fake.text).apply(&text.replace("\r\n", "\n")))
}

/// Finds the interface after a rename: the one new interface that has most of the methods that the fake implements.
fn successor(sandbox: &Sandbox, fake: &TestSource, named: &str, old: &dyn OldCode) -> Option<ClassName> {
    let index = &sandbox.module.index;
    let file = TestFile::parse(&fake.text, fake.class.local()).ok()?;
    let overriding = file.class().members().filter(|member| member.is_annotated(&["Override"]));
    let methods: BTreeSet<&str> = overriding.map(|method| method.name()).collect();
    let others = old.gone_class(named).others;
    let mut found = index.names(Origin::Project).into_iter().filter(|name| {
        index.class(name).is_some_and(|class| {
            let is_new = class.flags.is_interface() && !others.contains(class.simple_name());
            let kept = methods.iter().filter(|method| class.methods.iter().any(|it| &*it.name == **method)).count();
            is_new && kept > 0 && 2 * kept >= methods.len()
        })
    });
    let only = found.next()?;
    found.next().is_none().then_some(only)
}

fn with_header_of(fake: &TestSource, new: &str) -> String {
    let header = &fake.text[..additions::header(&fake.text).end];
    let gap = &fake.text[header.len()..fake.text.len() - fake.text[header.len()..].trim_start().len()];
    [header, gap, new[additions::header(new).end..].trim_start()].concat()
}

/// Puts the members of the `new` fake, and the imports that they need, into the old fake's file. The rest stays.
fn with_members_of(fake: &TestSource, new: &str, style: &Style) -> Option<String> {
    let name = fake.class.local();
    let (before, after) = (TestFile::parse(&fake.text, name).ok()?, TestFile::parse(new, name).ok()?);
    let span = |file: &TestFile| Some(file.members.first()?.extent.start..file.members.last()?.extent.end);
    let members = span(&before)?;
    let text = edit::apply(&fake.text, [(members.clone(), new[span(&after)?].to_owned())]);

    let below_imports = before.imports.last().map_or(0, |(_, range)| range.end);
    let used: BTreeSet<&str> = tokens::names_in_text(&text[below_imports..]).collect();
    let was_used = tokens::words(&fake.text[members]);
    let is_needless = |import: &Import| {
        let has_moved = after.imports.iter().any(|(it, _)| it != import && it.name() == import.name());
        has_moved || (was_used.contains(import.name()) && !used.contains(import.name()))
    };
    let removals = before.imports.iter().filter(|(import, _)| is_needless(import)).map(|(_, at)| edit::removal(at));
    let wanted: Vec<Import> =
        after.imports.iter().map(|(it, _)| it.clone()).filter(|it| used.contains(it.name())).collect();
    Some(edit::with_imports(edit::apply(&text, removals), &wanted, style.conventions.imports))
}

fn member_names(source: &str, class: &str) -> BTreeSet<String> {
    TestFile::parse(source, class).into_iter().flat_map(|file| file.members).map(|member| member.name).collect()
}
