//! The last edits of a changed file: nothing unused stays behind, names stay true, and the marker fits.

use std::collections::{BTreeMap, BTreeSet};

use mockless_emit::revision::{self, Listing, Part};
use mockless_emit::{Style, retitled};

use super::revision::Revision;

/// Unless it `may_remove`, what does not compile stays as it was.
pub(super) fn finish(file: &mut Revision, original: &Revision, may_remove: bool, style: &Style) {
    keep_what_masked_members_need(file);
    if may_remove && !(file.removed.is_empty() && file.cuts.is_empty() && file.text == original.text) {
        file.prune(style);
        while remove_unused(file, original, style) {}
    }
    restore_hidden(file, original, style);
    let new_names = rename_tests(file, style);
    let before = original.listing();
    fit_imports(file, original, &before, style);
    file.text = revision::resealed(&file.text, file.class.local(), &before, &new_names);
}

fn keep_what_masked_members_need(file: &mut Revision) {
    let needs =
        file.needs(false).into_iter().filter(|(name, _)| file.masked.contains_key(name) && !file.is_removed(name));
    let needed: BTreeSet<String> = needs.flat_map(|(_, needed)| needed).filter(|name| file.is_removed(name)).collect();
    file.removed.retain(|removed| !needed.contains(&removed.name));
    file.masked.extend(needed.into_iter().map(|name| (name, None)));
}

fn remove_unused(file: &mut Revision, original: &Revision, style: &Style) -> bool {
    let (now, before, named) = (in_use(file), in_use(original), file.named_by_a_person());
    let parts = file.listing().parts;
    let has_tests = parts.iter().any(|part| part.is_test);
    let is_empty_fixture = |part: &Part| {
        file.is_fixture(part) && file.text[part.range.clone()].trim_end_matches('}').trim_end().ends_with('{')
    };
    let is_unused = |part: &Part| !now.contains(&part.name) && (before.contains(&part.name) || !has_tests);
    let free = parts.iter().filter(|part| file.ours.contains(&part.name) && !named.contains(&part.name));
    let edits: Vec<_> =
        free.filter(|it| is_unused(it) || is_empty_fixture(it)).map(|it| (it.extent.clone(), String::new())).collect();
    let any = !edits.is_empty();
    file.edit(edits, &[], style);
    any
}

fn in_use(file: &Revision) -> BTreeSet<String> {
    let (parts, needs, has_a_person) = (file.listing().parts, file.needs(true), file.has_code_of_a_person());
    let roots = parts
        .iter()
        .filter(|part| part.is_test || file.masked.contains_key(&part.name) || (has_a_person && file.is_fixture(part)));
    roots.flat_map(|part| needs[&part.name].clone()).chain(file.named_by_a_person()).collect()
}

/// No run has borne out what was tried on a member that stays hidden.
fn restore_hidden(file: &mut Revision, original: &Revision, style: &Style) {
    let hidden =
        |of: &Revision| of.listing().parts.into_iter().filter(|part| file.is_hidden(&part.name)).collect::<Vec<_>>();
    let mut before = hidden(original);
    let mut edits = Vec::new();
    for part in hidden(file) {
        if let Some(at) = before.iter().position(|old| old.name == part.name) {
            edits.push((part.range, original.text[before.remove(at).range].to_owned()));
        }
    }
    file.edit(edits, &[], style);
}

/// From each old name to its new one.
fn rename_tests(file: &mut Revision, style: &Style) -> BTreeMap<String, String> {
    let mut taken: BTreeSet<String> = revision::words(&file.text).into_iter().map(str::to_owned).collect();
    taken.extend(file.used_outside.iter().cloned().chain(file.removed.iter().map(|it| it.name.clone())));
    let (mut new_names, mut edits) = (BTreeMap::new(), Vec::new());
    for part in file.listing().parts.into_iter().filter(|part| part.is_test) {
        let Some(changes) = file.rewordings.get(&part.name).filter(|_| !file.is_hidden(&part.name)) else { continue };
        if let Some((name, text)) =
            retitled(&file.text[part.range.clone()], &part.name, changes, &|it| !taken.contains(it))
        {
            taken.insert(name.clone());
            file.ours.insert(name.clone());
            file.cuts.iter_mut().filter(|cut| cut.member == part.name).for_each(|cut| cut.member = name.clone());
            new_names.insert(part.name, name);
            edits.push((part.range, text));
        }
    }
    file.edit(edits, &[], style);
    new_names
}

/// An import goes if our edits have left it unused. A broken one stays while hidden code may need it.
fn fit_imports(file: &mut Revision, original: &Revision, before: &Listing, style: &Style) {
    let words_below = |text: &str, listing: &Listing| {
        let end = listing.imports.last().map_or(0, |(_, range)| range.end);
        revision::mentions(&text[end..])
            .into_iter()
            .chain(javadoc_words(&text[end..]))
            .map(str::to_owned)
            .collect::<BTreeSet<_>>()
    };
    let name = |import: &str| import.rsplit('.').next().unwrap_or_default().to_owned();
    let now = file.listing();
    let is_new = |import: &String| before.imports.iter().all(|(known, _)| known != import);
    let (used, was_used) = (words_below(&file.text, &now), words_below(&original.text, before));
    let used_openly = words_below(&file.masked_text(), &now);
    let hidden: BTreeSet<&str> =
        file.hidden_code().into_iter().flat_map(|it| revision::words(&file.text[it])).collect();
    let is_unused = |import: &String| match name(import) {
        name if name == "*" => false,
        name if is_new(import) => !used_openly.contains(&name),
        name => !used.contains(&name) && was_used.contains(&name),
    };
    let is_replaced =
        |import: &String| now.imports.iter().any(|(it, _)| is_new(it) && name(it) == name(import) && !is_unused(it));
    let is_spent = |import: &String| match name(import) {
        name if name == "*" => hidden.is_empty(),
        name => !hidden.contains(&*name) || is_replaced(import),
    };
    let goes =
        |import: &String| if file.broken_imports.contains(import) { is_spent(import) } else { is_unused(import) };
    let edits = now.imports.iter().filter(|(import, _)| goes(import)).map(|(_, range)| (range.clone(), String::new()));
    file.edit(edits.collect(), &[], style);
}

/// The words of comments by which Javadoc links to a class.
fn javadoc_words(code: &str) -> impl Iterator<Item = &str> {
    let tags = ["{@link ", "{@linkplain ", "@see ", "@throws "].into_iter();
    let links = tags.flat_map(|tag| code.split(tag).skip(1));
    links.filter_map(|rest| rest.split(|next: char| !next.is_alphanumeric()).next())
}
