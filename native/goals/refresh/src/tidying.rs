//! The last edits of a changed file: it keeps nothing unused, its test names stay true, and its record fits.

use std::collections::{BTreeMap, BTreeSet};

use mockless_emit::{Style, retitled};
use mockless_java::{Edit, Import, Member, Record, TestFile, edit, tokens};

use super::revision::Revision;

/// Makes the last edits. Generated code that does not compile is taken out if `may_remove`, or else stays as it was.
pub(super) fn finish(file: &mut Revision, original: &Revision, may_remove: bool, style: &Style) {
    keep_what_masked_members_need(file);
    if may_remove && !(file.removed.is_empty() && file.cuts.is_empty() && file.text() == original.text()) {
        file.prune(style);
        while remove_unused(file, original, style) {}
    }
    restore_hidden(file, original, style);
    let new_names = rename_tests(file, style);
    file.edit(needless_imports(file, &original.current), &[], style);
    let mut record = Record::after_edits(&original.current, &file.current, &new_names);
    // Clear the `TestId`s of a changed test. It may now do something else, so they must not keep a new test out.
    for member in record.members.iter_mut().filter(|member| !original.current.record.lists(member.hash)) {
        member.tests.clear();
    }
    file.current.record = record;
    let text = file.text().to_owned();
    file.set_text(&text);
}

fn keep_what_masked_members_need(file: &mut Revision) {
    let needs =
        file.needs(false).into_iter().filter(|(name, _)| file.masked.contains_key(name) && !file.is_removed(name));
    let needed: BTreeSet<String> = needs.flat_map(|(_, needed)| needed).filter(|name| file.is_removed(name)).collect();
    file.removed.retain(|removed| !needed.contains(&removed.name));
    file.masked.extend(needed.into_iter().map(|name| (name, None)));
}

/// Removes our members that the edits have left unused, and fixtures that are now empty. Says whether there were any.
fn remove_unused(file: &mut Revision, original: &Revision, style: &Style) -> bool {
    let (now, before, named) = (in_use(file), in_use(original), file.named_by_a_person());
    let has_tests = file.members().iter().any(Member::is_test);
    let is_empty_fixture = |it: &Member| it.is_fixture() && file.current.statements(it).next().is_none();
    let is_unused = |it: &Member| !now.contains(&it.name) && (before.contains(&it.name) || !has_tests);
    let free = file.members().iter().filter(|it| file.ours.contains(&it.name) && !named.contains(&it.name));
    let edits: Vec<Edit> =
        free.filter(|it| is_unused(it) || is_empty_fixture(it)).map(|it| edit::removal(&it.extent)).collect();
    let any = !edits.is_empty();
    file.edit(edits, &[], style);
    any
}

fn in_use(file: &Revision) -> BTreeSet<String> {
    let (needs, has_a_person) = (file.needs(true), file.has_code_of_a_person());
    let is_root =
        |it: &&Member| it.is_test() || file.masked.contains_key(&it.name) || (has_a_person && it.is_fixture());
    let roots = file.members().iter().filter(is_root);
    roots.flat_map(|root| needs[&root.name].clone()).chain(file.named_by_a_person()).collect()
}

/// Undoes the repairs in members that still do not compile, since no run has confirmed them.
fn restore_hidden(file: &mut Revision, original: &Revision, style: &Style) {
    let mut before: Vec<&Member> = original.members().iter().collect();
    let mut edits = Vec::new();
    for member in file.members().iter().filter(|member| file.is_hidden(&member.name)) {
        if let Some(at) = before.iter().position(|old| old.name == member.name) {
            edits.push((member.range.clone(), original.current.code(before.remove(at)).to_owned()));
        }
    }
    file.edit(edits, &[], style);
}

/// Renames the tests whose names are no longer true. Returns a map from each old name to its new one.
fn rename_tests(file: &mut Revision, style: &Style) -> BTreeMap<String, String> {
    let mut taken: BTreeSet<String> = tokens::words(file.text()).into_iter().map(str::to_owned).collect();
    taken.extend(file.used_outside.iter().cloned().chain(file.removed.iter().map(|it| it.name.clone())));
    let (mut new_names, mut edits) = (BTreeMap::new(), Vec::new());
    for test in file.members().iter().filter(|member| member.is_test() && !file.is_hidden(&member.name)) {
        let Some(changes) = file.rewordings.get(&test.name) else { continue };
        if let Some((name, text)) = retitled(file.current.code(test), &test.name, changes, &|it| !taken.contains(it)) {
            taken.insert(name.clone());
            new_names.insert(test.name.clone(), name);
            edits.push((test.range.clone(), text));
        }
    }
    file.ours.extend(new_names.values().cloned());
    for cut in &mut file.cuts {
        cut.member = new_names.get(&cut.member).unwrap_or(&cut.member).clone();
    }
    file.edit(edits, &[], style);
    new_names
}

/// Removes each import that our edits have left unused. A broken import stays while broken code may need it.
fn needless_imports(file: &Revision, before: &TestFile) -> Vec<Edit> {
    let masked = TestFile::parse(&file.masked_text(), file.class.local());
    let (used, was_used) = (names_used(&file.current), names_used(before));
    let used_openly = names_used(masked.as_ref().unwrap_or(&file.current));
    let hidden: BTreeSet<&str> =
        file.hidden_code().into_iter().flat_map(|it| tokens::words(&file.text()[it])).collect();
    let imports = || file.current.imports.iter();

    let is_new = |import: &Import| before.imports.iter().all(|(known, _)| known != import);
    let is_unused = |import: &Import| match import.name() {
        "*" => false,
        name if is_new(import) => !used_openly.contains(name),
        name => !used.contains(name) && was_used.contains(name),
    };
    let is_replaced = |name: &str| imports().any(|(it, _)| is_new(it) && it.name() == name && !is_unused(it));
    let is_needless = |import: &Import| match import.name() {
        _ if !file.broken_imports.contains(import) => is_unused(import),
        "*" => hidden.is_empty(),
        name => !hidden.contains(name) || is_replaced(name),
    };
    imports().filter(|(import, _)| is_needless(import)).map(|(_, range)| edit::removal(range)).collect()
}

/// The names that can refer to an import, in the code or in a link of its Javadoc.
fn names_used(file: &TestFile) -> BTreeSet<&str> {
    let tags = ["{@link ", "{@linkplain ", "@see ", "@throws "].into_iter();
    let links = tags.flat_map(|tag| file.below_imports().split(tag).skip(1));
    links.filter_map(|rest| tokens::names_in_text(rest).next()).chain(file.used_names()).collect()
}
