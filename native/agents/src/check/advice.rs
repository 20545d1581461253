//! Explains a wrong name to the model, and lists what exists in its place.

use std::collections::BTreeSet;

use mockless_index::Site;
use mockless_java::syntax::{Kind, Node};
use mockless_model::{ClassName, Origin};
use mockless_repair::members::{Argument, Callable};
use mockless_repair::symbols::{Cause, SymbolError};
use mockless_repair::{ResolvedFile, objects};

use super::{Finding, Level};
use crate::context::{Names, ways_to_build};

const MOST_ALTERNATIVES: usize = 8;
const MOST_EXAMPLES: usize = 2;

/// A class is suggested for a misspelt one only if their Jaro-Winkler similarity is at least this.
const NEAR: f64 = 0.88;

pub(super) fn finding(file: &ResolvedFile, error: &SymbolError) -> Finding {
    let (node, names) = (error.node, Names(file.index));
    let (problem, remedy) = match &error.cause {
        Cause::Import(import) => {
            let remedy = match file.qualified(import.owner()) {
                Some(owner) if !import.is_wildcard() => nearest_members(file, &owner, import.name(), true, true),
                None if !import.is_wildcard() && !import.is_static => classes(file, import.name()),
                _ => "Remove the import, and use only what is on the classpath.".to_owned(),
            };
            (format!("The import {} does not exist.", import.path), remedy)
        }
        Cause::Class { is_ambiguous } => {
            let why = if *is_ambiguous { "is imported by more than one *" } else { "is neither imported nor declared" };
            (format!("The class {} {why}.", node.text()), classes(file, node.text()))
        }
        Cause::Package => {
            let name = node.dotted();
            (format!("The class {name} does not exist."), classes(file, name.rsplit('.').next().unwrap_or("")))
        }
        Cause::HiddenClass(class) => (
            format!("The class {} is not accessible from the test's package.", file.index.source_name(class)),
            "Use a public supertype, and get the object from a public method.".to_owned(),
        ),
        Cause::Undeclared if node.is(Kind::Call) => (
            format!("The method {} is neither declared in the test nor imported.", node.name()),
            "Import it statically, call it on its object or class, or write the helper.".to_owned(),
        ),
        Cause::Undeclared => (
            format!("The variable {} is not declared.", node.text()),
            "Declare it in the test, or qualify it with its class.".to_owned(),
        ),
        Cause::Missing { owner, name, is_on_class } => {
            let is_method = matches!(node.kind(), Kind::Call | Kind::MethodRef);
            let mut remedy = nearest_members(file, owner, name.text(), is_method, *is_on_class);
            if *is_on_class && is_method {
                remedy = format!("{remedy} {}", ways(file, owner));
            }
            let kind = if is_method { "method" } else { "field or nested class" };
            (format!("{} has no {kind} {}.", names.class(owner), name.text()), remedy)
        }
        Cause::Hidden { owner, name } => (
            format!("{}.{} is not accessible from the test.", names.class(owner), name.text()),
            "Reach it through a method that the test may call, and without reflection.".to_owned(),
        ),
        Cause::NotStatic { owner, name } => (
            format!("{}.{} is not static.", names.class(owner), name.text()),
            format!("Use it on an object. {}", ways(file, owner)),
        ),
        Cause::Arguments(candidates) => arguments(file, node, candidates),
        Cause::Abstract(class) => {
            (format!("{} is abstract or an enum, so `new` cannot make one.", names.class(class)), ways(file, class))
        }
        Cause::Constructor(class) => {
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
    let mut heading = "Import one of";
    if found.is_empty() {
        heading = "No accessible class has that name. Similar";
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
        let is_relevant = !method.declarer.is("java/lang/Object") && (method.info.flags.is_static() || !is_static);
        if is_relevant && (is_method || method.info.params.is_empty()) {
            members.push((method.info.name.to_string(), names.declaration(&method.declarer, &method.info)));
        }
    }
    if !is_method {
        for field in file.visible_fields(owner).iter().filter(|field| field.flags.is_static() || !is_static) {
            members.push((field.name.to_string(), format!("{} {}", names.ty(&field.ty), field.name)));
        }
    }
    if !is_method && is_static {
        for class in file.visible_nested(owner) {
            members.push((class.simple_name().to_owned(), format!("class {}", names.class(&class.name))));
        }
    }
    members.sort_by(|first, second| similarity(&second.0, name).total_cmp(&similarity(&first.0, name)));
    listed("The nearest that it has", members.into_iter().map(|(_, text)| text), "It has nothing of the kind.")
}

fn ways(file: &ResolvedFile, class: &ClassName) -> String {
    let none = "Nothing accessible makes one; write a small subclass in the test if it is abstract.";
    let ways = listed("Ways to get one", ways_to_build(file.index, class, &file.package).into_iter(), none);
    let examples = objects::examples(file, class, MOST_EXAMPLES).into_iter().map(|(code, imports)| {
        let paths: Vec<String> = imports.into_iter().map(|import| import.path).collect();
        if paths.is_empty() { code } else { format!("{code} (import {})", paths.join(", ")) }
    });
    format!("{ways} {}", listed("With its arguments built, the nearest first", examples, "")).trim_end().to_owned()
}

/// Scores from 0 to 1 how alike two names are. One that ends the other, as `size` ends `getSize`, is at least [`NEAR`].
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
