//! A fake that no longer fits its interface gets new members, or goes with it. What a person has added around them stays,
//! and a fake whose members were edited is a person's.

use std::collections::BTreeSet;
use std::ops::Range;

use mockless_agents::repair::OldCode;
use mockless_emit::{LineEnding, Places, Style, render_fakes, revision};
use mockless_java::outline::Outline;
use mockless_java::{frame, seal, tokens};
use mockless_model::{ClassName, Origin};
use mockless_project::EngineError;

use super::bench::Bench;
use super::record::{Action, FileRecord, Remark};
use super::sources::{Sources, TestSource};

/// For a fake that does not compile. Gives its new bytes, if it is to have any.
pub(super) fn renew(
    bench: &Bench,
    sources: &mut Sources,
    at: usize,
    old: &dyn OldCode,
    style: &Style,
    record: &mut FileRecord,
) -> Result<Option<Vec<u8>>, EngineError> {
    let remark = |text: &str| vec![Remark { member: None, text: text.to_owned() }];
    let fake = &sources.all[at];
    let Some(new) = written_anew(bench, fake, &sources.needs_of(at), old, style) else {
        let why = "Its interface is gone, or can no longer have a fake.";
        if let Some(keeper) = sources.reason_to_keep(at) {
            record.leave(format!("no new fake can be written, and {keeper}. Mend it by hand"));
            return Ok(None);
        }
        sources.forget(at);
        if bench.module.settings.accept {
            (record.action, record.removed) = (Action::Delete, remark(why));
        } else {
            record.to_remove = remark(why);
        }
        return Ok(None);
    };
    let name = fake.class.local();
    let added = fake.additions();
    let text = if added.is_empty() { Some(with_header_of(fake, &new)) } else { with_members_of(fake, &new, style) };
    let text = seal::resealed(&text.unwrap_or_default(), name);
    let (before, now) = (member_names(&fake.text, name), member_names(&text, name));
    if let Some(needed) = (&before - &now).intersection(&sources.used_outside(at)).next() {
        record.leave(format!("a person's code uses its {needed}, which a new fake would lack. Mend it by hand"));
        return Ok(None);
    }
    let unit = bench.compile(&fake.class, &text)?;
    let bytes = bench.encode(fake, &text)?.filter(|_| unit.errors.is_empty() && !now.is_empty());
    if bytes.is_none() {
        let why = unit
            .errors
            .first()
            .map_or("it cannot be written to this file".to_owned(), |it| super::mending::plain(&it.message));
        record.leave(format!("a new fake would not do either ({why}). Mend it by hand"));
        return Ok(None);
    }
    sources.keep_classes(&unit.classes)?;
    (record.action, record.compiles, record.is_safe_to_run) = (Action::Write, true, true);
    record.repaired = remark("The fake was written anew, for its interface as it is now.");
    record.hand_written = added.into_iter().map(|range| fake.text[range].to_owned()).collect();
    Ok(bytes)
}

/// With the name and the line ends of the old one.
fn written_anew(
    bench: &Bench,
    fake: &TestSource,
    needs: &[&TestSource],
    old: &dyn OldCode,
    style: &Style,
) -> Option<String> {
    let index = &bench.module.index;
    let named = seal::interface(&fake.text)?;
    let package = fake.class.package();
    let places = Places { package, shared_package: needs.first().map_or(package, |base| base.class.package()) };
    let mut namesakes = index.named(named);
    // Of two interfaces with one name, the fake names the package of its own.
    namesakes.sort_by_key(|class| !fake.text.contains(&index.source_name(class)) && class.package() != package);
    let is_base = fake.class.local().starts_with("InMemory");
    let interface = namesakes.into_iter().next().or_else(|| successor(bench, fake, named, old)).filter(|_| !is_base)?;
    let new = render_fakes(index, style, &interface, places).pop()?;
    let code = tokens::code(&new.source);
    let text = tokens::replace(&new.source, &code, &tokens::mentions(&code, new.class.local()), fake.class.local());
    Some(LineEnding::of(&fake.text).apply(&text.replace("\r\n", "\n")))
}

/// The one new interface that has most of the methods that the fake implements.
fn successor(bench: &Bench, fake: &TestSource, named: &str, old: &dyn OldCode) -> Option<ClassName> {
    let index = &bench.module.index;
    let members = Outline::read(&fake.text, fake.class.local()).ok()?.members.into_iter();
    let methods: BTreeSet<String> =
        members.filter(|it| fake.text[it.start..].starts_with("@Override")).map(|it| it.name).collect();
    let others = old.gone_class(named).others;
    let mut found = index.names(Origin::Project).into_iter().filter(|name| {
        index.class(name).is_some_and(|class| {
            let is_new = class.flags.is_interface() && !others.contains(class.simple_name());
            let kept = methods.iter().filter(|method| class.methods.iter().any(|it| *it.name == **method)).count();
            is_new && kept > 0 && 2 * kept >= methods.len()
        })
    });
    let only = found.next()?;
    found.next().is_none().then_some(only)
}

fn with_header_of(fake: &TestSource, new: &str) -> String {
    let header = &fake.text[..frame::header(&fake.text).end];
    let gap = &fake.text[header.len()..fake.text.len() - fake.text[header.len()..].trim_start().len()];
    [header, gap, new[frame::header(new).end..].trim_start()].concat()
}

/// The old file, with only its members and the imports that these take from the new one.
fn with_members_of(fake: &TestSource, new: &str, style: &Style) -> Option<String> {
    let name = fake.class.local();
    let (before, after) = (Outline::read(&fake.text, name).ok()?, Outline::read(new, name).ok()?);
    let span = |outline: &Outline, text: &str| -> Option<Range<usize>> {
        let extents = outline.extents(text, None);
        Some(extents.first()?.start..extents.last()?.end)
    };
    let mut text = fake.text.clone();
    let members = span(&before, &fake.text)?;
    text.replace_range(members.clone(), &new[span(&after, new)?]);
    let below_imports = before.imports.last().map_or(0, |(_, range)| range.end);
    let used: BTreeSet<String> = tokens::prose(&text[below_imports..]).map(str::to_owned).collect();
    let was_used = revision::words(&fake.text[members]);
    let simple = |path: &str| path.rsplit('.').next().unwrap_or_default().to_owned();
    for (import, range) in before.imports.iter().rev() {
        let has_moved = after.imports.iter().any(|(it, _)| it != import && simple(&it.path) == simple(&import.path));
        if has_moved || (was_used.contains(&*simple(&import.path)) && !used.contains(&simple(&import.path))) {
            text = revision::without(&text, range.clone());
        }
    }
    let wanted = after.imports.iter().filter(|(import, _)| used.contains(&simple(&import.path)));
    let wanted: Vec<String> = wanted.map(|(import, _)| import.to_string()).collect();
    Some(revision::with_imports(&text, name, &wanted, style.conventions.imports))
}

fn member_names(source: &str, class: &str) -> BTreeSet<String> {
    Outline::read(source, class).into_iter().flat_map(|it| it.members).map(|member| member.name).collect()
}
