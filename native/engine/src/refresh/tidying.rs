//! The last edits of a changed file: nothing unused stays behind, names stay true, and the marker fits.

use std::collections::{BTreeMap, BTreeSet};

use mockless_emit::revision::{self, Listing};
use mockless_emit::{Style, retitled};

use super::revision::Revision;

/// True if nothing is left of a file that was generated.
pub(super) fn finish(file: &mut Revision, original: &Revision, style: &Style) -> bool {
    while remove_unused(file, original) {}
    let new_names = rename_tests(file, style);
    let before = original.listing();
    fit_imports(file, original, &before, style);
    file.text = revision::resealed(&file.text, file.class.local(), &before, &new_names);
    !before.is_appended && file.listing().parts.is_empty()
}

fn remove_unused(file: &mut Revision, original: &Revision) -> bool {
    let in_use = |file: &Revision| {
        let (parts, needs) = (file.listing().parts, file.needs(true));
        let roots = parts.iter().filter(|part| part.is_test || !file.ours.contains(&part.name));
        roots.flat_map(|part| needs[&part.name].clone()).collect::<BTreeSet<String>>()
    };
    let (now, before) = (in_use(file), in_use(original));
    let is_empty_fixture = |part: &revision::Part| {
        file.is_fixture(part) && file.text[part.range.clone()].trim_end_matches('}').trim_end().ends_with('{')
    };
    let has_tests = file.listing().parts.iter().any(|part| part.is_test);
    let is_unused = |name: &String| !now.contains(name) && (before.contains(name) || !has_tests);
    let parts = file.listing().parts.into_iter().filter(|part| file.ours.contains(&part.name));
    let unused: BTreeMap<_, _> =
        parts.filter(|it| is_unused(&it.name) || is_empty_fixture(it)).map(|it| (it.name, None)).collect();
    file.remove(&unused);
    !unused.is_empty()
}

/// From each old name to its new one.
fn rename_tests(file: &mut Revision, style: &Style) -> BTreeMap<String, String> {
    let mut taken: BTreeSet<String> = revision::words(&file.text).into_iter().map(str::to_owned).collect();
    let needed = file.needed_by_a_person();
    let (mut new_names, mut edits) = (BTreeMap::new(), Vec::new());
    for part in file.listing().parts.into_iter().filter(|part| part.is_test && !needed.contains(&part.name)) {
        let Some(changes) = file.rewordings.get(&part.name) else { continue };
        if let Some((name, text)) =
            retitled(&file.text[part.range.clone()], &part.name, changes, &|it| !taken.contains(it))
        {
            taken.insert(name.clone());
            file.ours.insert(name.clone());
            if let Some(why) = file.masked.remove(&part.name) {
                file.masked.insert(name.clone(), why);
            }
            new_names.insert(part.name, name);
            edits.push((part.range, text));
        }
    }
    file.edit(edits, &[], style);
    new_names
}

/// An import goes if our edits have left it unused. A broken one comes back if a person's code still names it.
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
    let (used, was_used) = (words_below(&file.text, &now), words_below(&original.text, before));
    let is_new = |import: &String| before.imports.iter().all(|(known, _)| known != import);
    let is_unused = |import: &String| {
        name(import) != "*" && !used.contains(&name(import)) && (was_used.contains(&name(import)) || is_new(import))
    };
    let edits =
        now.imports.iter().filter(|(import, _)| is_unused(import)).map(|(_, range)| (range.clone(), String::new()));
    let lacks = |import: &&String| {
        used.contains(&name(import)) && now.imports.iter().all(|(other, _)| name(other) != name(import))
    };
    let broken = before.imports.iter().map(|(import, _)| import).filter(lacks).filter(|_| !file.masked.is_empty());
    file.broken_imports = broken.cloned().collect();
    file.edit(edits.collect(), &file.broken_imports.clone(), style);
}

fn javadoc_words(code: &str) -> impl Iterator<Item = &str> {
    code.split("{@link ").skip(1).filter_map(|rest| rest.split(|next: char| !next.is_alphanumeric()).next())
}
