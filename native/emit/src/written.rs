//! Tests that came as source, each in a file of its own, as members of the one test class. Their names are made to
//! mean the same there: imports are merged or qualified, and helpers are shared or renamed.

use std::collections::{BTreeMap, BTreeSet};

use mockless_model::{ClassName, WrittenTest};

use crate::helpers::Members;
use crate::names::words;
use crate::scope::{Import, Scope};
use crate::source::marker::Entry;
use crate::source::outline::{self, Outline};
use crate::source::tokens::{self, Kind};

pub struct Adopted {
    pub name: String,
    pub text: String,
    /// The source of each helper that the file lacks.
    pub helpers: Vec<String>,
}

/// Nothing if the test is `known` by its code, was `deleted` by its name, or cannot be read. The scope and `members`
/// are then left as they were.
pub fn adopt(
    scope: &mut Scope,
    members: &mut Members,
    class: &ClassName,
    test: &WrittenTest,
    known: &mut BTreeSet<u32>,
    deleted: &BTreeSet<u32>,
) -> Option<Adopted> {
    let file = Outline::read(&test.source, class.local()).ok()?;
    let position = file.members.iter().position(|member| member.is_test && member.name == test.name)?;
    let own: BTreeSet<&str> = file.members.iter().map(|member| member.name.as_str()).collect();
    let mut draft = scope.clone();
    let mut spellings = BTreeMap::new();
    for word in file.words.iter().filter(|word| !own.contains(word.as_str()) && *word != class.local()) {
        spellings.extend(spelling(&mut draft, &file, word).map(|spelling| (word.clone(), spelling)));
    }
    // It compiled with the project's flags as it stands.
    draft.take_suppression();
    let source_of = |member: &outline::Member| format!("    {}\n", &test.source[member.start..member.end]);
    let mut texts: Vec<String> = file.members.iter().map(|member| respelled(&source_of(member), &spellings)).collect();

    // Renaming one helper changes those that mention it, which may then clash in their turn.
    let mut originals: BTreeMap<String, (String, usize)> = BTreeMap::new();
    while let Some(clash) = first_clash(&draft, members, &texts, position) {
        let (original, tried) = originals.remove(&clash).unwrap_or((clash.clone(), 0));
        let other = words::alternatives(&original).nth(tried)?;
        let renamed = BTreeMap::from([(clash, other.clone())]);
        texts.iter_mut().for_each(|text| *text = respelled(text, &renamed));
        originals.insert(other, (original, tried + 1));
    }

    let mut text = texts.remove(position);
    if deleted.contains(&Entry::hash_of_name(&test.name)) || !known.insert(member_of(&text)?.entry.code) {
        return None;
    }
    texts.retain(|text| member_of(text).is_some_and(|helper| !members.contains_key(&helper.name)));
    let again = |count: i64| format!("{}Variant{}", test.name, words::upper_camel(&words::number(count)));
    let name = [test.name.clone()].into_iter().chain((2..).map(again)).find(|name| !members.contains_key(name))?;
    let declared = tokens::code(&text).windows(2).find(|pair| pair[0].text == "void").map(|pair| pair[1].range())?;
    text.replace_range(declared, &name);
    for member in texts.iter().chain([&text]).filter_map(|text| member_of(text)) {
        draft.declare(&member.name);
        members.entry(member.name).or_default().push(member.entry);
    }
    *scope = draft;
    Some(Adopted { name, text, helpers: texts })
}

/// How the shared file says what a simple name meant in the test's own. Nothing for a local name.
fn spelling(scope: &mut Scope, file: &Outline, word: &str) -> Option<String> {
    let index = scope.index;
    let owners = |name: &str| -> Vec<(bool, &str)> {
        let owner = |import: &'_ Import| import.path.strip_suffix(name)?.strip_suffix('.').map(str::len);
        let imports = file.imports.iter().map(|(import, _)| import);
        imports.filter_map(|import| Some((import.is_static, &import.path[..owner(import)?]))).collect()
    };
    let package = scope.package.replace('/', ".");
    let places = [owners(word), vec![(false, package.as_str())], owners("*"), vec![(false, "java.lang")]].concat();
    for (is_static, owner) in places {
        if let Some(class) = class_named(scope, format!("{owner}.{word}").trim_start_matches('.')) {
            return Some(scope.imported(&class));
        }
        let Some(info) = class_named(scope, owner).and_then(|owner| index.class(&owner)).filter(|_| is_static) else {
            continue;
        };
        let ty = info.generic_type();
        if index.methods(&ty).iter().any(|method| &*method.info.name == word && method.info.flags.is_static())
            || index.fields(&ty).iter().any(|field| &*field.info.name == word && field.info.flags.is_static())
        {
            return Some(scope.static_member(info.name.as_str(), word));
        }
    }
    None
}

/// Source does not say which dots lead into a nested class.
fn class_named(scope: &Scope, qualified: &str) -> Option<ClassName> {
    let nested = |name: &String| name.rsplit_once('.').map(|(outer, inner)| format!("{outer}${inner}"));
    let mut names = std::iter::successors(Some(qualified.to_owned()), nested).map(|name| ClassName::new(&name));
    names.find(|name| scope.index.is_accessible(name, scope.package))
}

/// The name of a helper that means something else in the file.
fn first_clash(scope: &Scope, members: &Members, texts: &[String], test: usize) -> Option<String> {
    let helpers = texts.iter().enumerate().filter(|(at, _)| *at != test).filter_map(|(_, text)| member_of(text));
    let mut helpers = helpers.filter(|helper| !helper.name.is_empty());
    let clash = helpers.find(|helper| match members.get(&helper.name) {
        Some(entries) => !entries.contains(&helper.entry),
        None => scope.is_imported(&helper.name),
    });
    clash.map(|helper| helper.name)
}

fn member_of(text: &str) -> Option<outline::Member> {
    outline::members(text).pop()
}

fn respelled(text: &str, spellings: &BTreeMap<String, String>) -> String {
    let tokens = tokens::code(text);
    let mut changes: Vec<(usize, &String)> = (spellings.iter().filter(|(word, spelling)| word != spelling))
        .flat_map(|(word, spelling)| tokens::mentions(&tokens, word).into_iter().map(move |at| (at, spelling)))
        .filter(|(at, _)| tokens[*at].kind == Kind::Word)
        .collect();
    changes.sort();
    let mut result = text.to_owned();
    changes.into_iter().rev().for_each(|(at, spelling)| result.replace_range(tokens[at].range(), spelling));
    result
}
