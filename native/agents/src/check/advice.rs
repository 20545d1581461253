//! Puts a flaw into words, with what exists in its place.

use std::collections::BTreeSet;

use mockless_index::Site;
use mockless_java::syntax::{Kind, Node};
use mockless_model::{ClassName, Origin, Type};
use mockless_repair::ResolvedFile;
use mockless_repair::members::{Argument, Callable};
use mockless_repair::symbols::{Fault, Flaw};

use super::{Finding, Level};
use crate::context::{Names, ways_to_build};

const MOST_ALTERNATIVES: usize = 8;

/// Below this Jaro-Winkler similarity, one class is no likely slip for another.
const NEAR: f64 = 0.88;

pub(super) fn finding(file: &ResolvedFile, flaw: &Flaw) -> Finding {
    let (node, names) = (flaw.node, Names(file.index));
    let (problem, remedy) = match &flaw.fault {
        Fault::Import(import) => {
            let remedy = match file.qualified(import.owner()) {
                Some(owner) if !import.is_wildcard() => nearest_members(file, &owner, import.name(), true, true),
                None if !import.is_wildcard() && !import.is_static => classes(file, import.name()),
                _ => "Remove the import, and use only what is on the classpath.".to_owned(),
            };
            (format!("The import {} does not exist.", import.path), remedy)
        }
        Fault::Class { is_ambiguous } => {
            let why = if *is_ambiguous { "is imported by more than one *" } else { "is neither imported nor declared" };
            (format!("The class {} {why}.", node.text()), classes(file, node.text()))
        }
        Fault::Package => {
            let name = node.dotted();
            (format!("The class {name} does not exist."), classes(file, name.rsplit('.').next().unwrap_or("")))
        }
        Fault::HiddenClass(class) => (
            format!("The class {} is not accessible from the test's package.", file.index.source_name(class)),
            "Use a public supertype, and get the object from a public method.".to_owned(),
        ),
        Fault::Undeclared if node.is(Kind::Call) => (
            format!("The method {} is neither declared in the test nor imported.", node.name()),
            "Import it statically, call it on its object or class, or write the helper.".to_owned(),
        ),
        Fault::Undeclared => (
            format!("The variable {} is not declared.", node.text()),
            "Declare it in the test, or qualify it with its class.".to_owned(),
        ),
        Fault::Missing { owner, name, is_on_class } => {
            let is_method = matches!(node.kind(), Kind::Call | Kind::MethodRef);
            let mut remedy = nearest_members(file, owner, name.text(), is_method, *is_on_class);
            if *is_on_class && is_method {
                remedy = format!("{remedy} {}", ways(file, owner));
            }
            let kind = if is_method { "method" } else { "field or nested class" };
            (format!("{} has no {kind} {}.", names.class(owner), name.text()), remedy)
        }
        Fault::Hidden { owner, name } => (
            format!("{}.{} is not accessible from the test.", names.class(owner), name.text()),
            "Reach it through a method that the test may call, and without reflection.".to_owned(),
        ),
        Fault::NotStatic { owner, name } => (
            format!("{}.{} is not static.", names.class(owner), name.text()),
            format!("Use it on an object. {}", ways(file, owner)),
        ),
        Fault::Arguments(candidates) => arguments(file, node, candidates),
        Fault::Abstract(class) => {
            (format!("{} is abstract or an enum, so `new` cannot make one.", names.class(class)), ways(file, class))
        }
        Fault::Constructor(class) => {
            (format!("{} has no constructor that the test may call.", names.class(class)), ways(file, class))
        }
    };
    Finding::new(Level::Symbol, node.line(), problem, remedy)
}

fn arguments(file: &ResolvedFile, call: Node, candidates: &[Callable]) -> (String, String) {
    let names = Names(file.index);
    let given = file.arguments_of(call).into_iter().map(|argument| match argument {
        Argument::Typed(ty) => names.ty(&ty),
        Argument::Null => "null".to_owned(),
        Argument::Function => "a lambda".to_owned(),
        Argument::Unknown => "?".to_owned(),
    });
    let owner = candidates.first().map_or_else(String::new, |first| names.class(&first.declarer));
    let what =
        if call.is(Kind::New) { format!("constructor of {owner}") } else { format!("method {owner}.{}", call.name()) };
    let mut nearest: Vec<&Callable> = candidates.iter().collect();
    nearest.sort_by_key(|method| method.info.params.len().abs_diff(call.arguments().count()));
    let signatures = nearest.iter().map(|method| names.declaration(&method.declarer, &method.info));
    (format!("No {what} takes ({}).", given.collect::<Vec<_>>().join(", ")), listed("There are", signatures, ""))
}

fn classes(file: &ResolvedFile, simple: &str) -> String {
    let is_accessible = |class: &ClassName| file.index.is_accessible(class, &file.package);
    let mut found = file.index.rank(simple, &Site { package: &file.package, ..Site::default() });
    found.retain(is_accessible);
    let heading = if found.is_empty() { "No accessible class has that name. Similar" } else { "Import one of" };
    if found.is_empty() {
        let all =
            [Origin::Project, Origin::Dependency, Origin::Jdk].into_iter().flat_map(|origin| file.index.names(origin));
        let scored = all.map(|class| (similarity(class.local().rsplit('$').next().unwrap_or(""), simple), class));
        let mut near: Vec<_> = scored.filter(|(score, class)| *score >= NEAR && is_accessible(class)).collect();
        near.sort_by(|first, second| second.0.total_cmp(&first.0));
        found = near.into_iter().map(|(_, class)| class).collect();
    }
    let found = found.iter().take(MOST_ALTERNATIVES / 2).map(|class| file.index.source_name(class));
    listed(heading, found, "Nothing on the classpath has that name or one like it.")
}

fn nearest_members(file: &ResolvedFile, owner: &ClassName, name: &str, is_method: bool, is_static: bool) -> String {
    let names = Names(file.index);
    let mut members: Vec<(String, String)> = Vec::new();
    for method in file.methods_of(owner).iter().filter(|method| file.sees(method)) {
        let is_telling = !method.declarer.is("java/lang/Object") && (method.info.flags.is_static() || !is_static);
        if is_telling && (is_method || method.info.params.is_empty()) {
            members.push((method.info.name.to_string(), names.declaration(&method.declarer, &method.info)));
        }
    }
    for field in file.index.fields(&Type::Class(owner.clone(), Vec::new())).iter().filter(|_| !is_method) {
        if field.info.flags.is_visible(&field.declarer, &file.package) && (field.info.flags.is_static() || !is_static) {
            members.push((field.info.name.to_string(), format!("{} {}", names.ty(&field.info.ty), field.info.name)));
        }
    }
    let nested = file.index.class(owner).map(|info| info.nested.clone()).filter(|_| is_static && !is_method);
    for class in nested.iter().flatten().filter(|class| file.index.is_accessible(class, &file.package)) {
        members
            .push((class.local().rsplit('$').next().unwrap_or("").to_owned(), format!("class {}", names.class(class))));
    }
    members.sort_by(|first, second| similarity(&second.0, name).total_cmp(&similarity(&first.0, name)));
    listed("The nearest that it has", members.into_iter().map(|(_, text)| text), "It has nothing of the kind.")
}

fn ways(file: &ResolvedFile, class: &ClassName) -> String {
    let none = "Nothing accessible makes one; write a small subclass in the test if it is abstract.";
    listed("Ways to get one", ways_to_build(file.index, class, &file.package).into_iter(), none)
}

/// Spelling counts, and so does a name that is part of the other, as `size` is of `getSize`.
fn similarity(first: &str, second: &str) -> f64 {
    let (first, second) = (first.to_lowercase(), second.to_lowercase());
    let is_part = first.len().min(second.len()) > 3 && (first.ends_with(&second) || second.ends_with(&first));
    strsim::jaro_winkler(&first, &second).max(if is_part { NEAR } else { 0.0 })
}

fn listed(heading: &str, items: impl Iterator<Item = String>, otherwise: &str) -> String {
    let mut seen = BTreeSet::new();
    let items: Vec<String> = items.filter(|item| seen.insert(item.clone())).take(MOST_ALTERNATIVES).collect();
    if items.is_empty() { otherwise.to_owned() } else { format!("{heading}: {}.", items.join("; ")) }
}
