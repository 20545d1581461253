//! Fixes missing imports, and names that are a typo away from one that exists.

use std::collections::BTreeSet;

use mockless_index::{Site, Use};
use mockless_java::syntax::{Kind, Node, Role};
use mockless_java::{Import, imports};
use mockless_model::{ClassName, Origin};

use crate::symbols::{Cause, SymbolError, has_static};
use crate::{Fix, ResolvedFile, Rule};

/// Language models often call the static methods of these classes without importing them.
const USUAL_HOMES: [&str; 2] = ["java/util/Arrays", "java/util/Collections"];

pub fn fix(file: &ResolvedFile, error: &SymbolError) -> Option<Fix> {
    let node = error.node;
    match &error.cause {
        // Remove the import. A later fix then imports the name from where it really is.
        Cause::Import(import) => {
            Some(Fix::new(Rule::Import, format!("Removed import {}.", import.path), node.range(), ""))
        }
        Cause::Class { .. } => match best_class(file, node.text()) {
            Some(class) => {
                let full = file.index.source_name(&class);
                full.contains('.').then(|| import(node, Import::of_class(full)))
            }
            None => {
                let project = file.index.names(Origin::Project);
                let class = only_near(node.text(), project.iter().map(ClassName::local))?;
                Some(rename(node, class))
            }
        },
        Cause::Package => {
            let written = node.dotted();
            let class = best_class(file, written.rsplit('.').next()?)?;
            let mut edit = Fix::new(Rule::Import, format!("{written} is {}.", class.binary()), node.range(), "");
            edit.text = file.spell(&class, &mut edit.imports);
            Some(edit)
        }
        Cause::Undeclared => {
            let name = if node.is(Kind::Call) { node.name() } else { node.text() };
            let mut homes = std::iter::once(file.target.clone()).chain(USUAL_HOMES.map(ClassName::new));
            let home = homes.find(|home| has_static(file, home, name) && !home.package().is_empty())?;
            Some(import(node, Import { is_static: true, path: format!("{}.{name}", file.index.source_name(&home)) }))
        }
        Cause::Missing { owner, name, is_on_class } => {
            let members = usable_members(file, node, owner, *is_on_class);
            only_near(name.text(), members.iter().map(String::as_str)).map(|near| rename(*name, near))
        }
        _ => None,
    }
}

fn import(at: Node, import: Import) -> Fix {
    let fix = Fix::new(Rule::Import, format!("Imported {import}."), at.range(), at.text());
    Fix { imports: vec![import], ..fix }
}

fn rename(name: Node, to: &str) -> Fix {
    Fix::new(Rule::NearMiss, format!("{} is spelt {to}.", name.text()), name.range(), to)
}

/// Chooses among the classes with this simple name, by what the test does with it and what the target imports.
pub(crate) fn best_class(file: &ResolvedFile, simple: &str) -> Option<ClassName> {
    let source = file.knowledge.unit(file.target);
    let theirs: Vec<Import> =
        source.iter().flat_map(|unit| imports::of(&unit.tree)).map(|(import, _)| import).collect();
    let imports: Vec<ClassName> = theirs.iter().filter_map(|import| file.qualified(&import.path)).collect();
    let stars = theirs.iter().chain(&file.imports).filter(|import| import.is_wildcard());
    let on_demand: Vec<String> = stars.map(|import| import.owner().replace('.', "/")).collect();
    let uses: Vec<Use> = file.code().filter_map(|node| use_of(file, node, simple)).collect();
    let site = Site { package: &file.package, imports: &imports, on_demand: &on_demand, uses: &uses };
    file.index.rank(simple, &site).into_iter().next().filter(|class| file.index.is_accessible(class, &file.package))
}

fn use_of(file: &ResolvedFile, node: Node, simple: &str) -> Option<Use> {
    let names_it = |ty: Node| ty.text().split('<').next() == Some(simple);
    let arguments = || node.arguments().map(|argument| file.type_of(argument)).collect();
    // `Some(true)` means that the member is used on the class itself, and `Some(false)` on a variable of that class.
    let on_class = || {
        let object = node.child(Role::Object)?;
        let declaration = || file.unit.tree.node(file.unit.facts.local(object)?).ancestors().nth(1)?.child(Role::Type);
        (names_it(object) || declaration().is_some_and(names_it)).then(|| names_it(object))
    };
    match node.kind() {
        Kind::New if node.child(Role::Type).is_some_and(names_it) => Some(Use::Construct(arguments())),
        Kind::Call => Some(Use::Call { on_class: on_class()?, name: node.name().to_owned(), arguments: arguments() }),
        Kind::FieldAccess => {
            Some(Use::Field { on_class: on_class()?, name: node.child(Role::Field)?.text().to_owned() })
        }
        Kind::Annotation if node.name() == simple => Some(Use::Annotation),
        Kind::LocalDecl if node.child(Role::Type).is_some_and(names_it) => {
            file.type_of(node.child_of(Kind::Declarator)?.child(Role::Value)?).map(Use::FlowsFrom)
        }
        _ => None,
    }
}

/// The members of `owner` that could replace the unknown name in `mention`.
fn usable_members(file: &ResolvedFile, mention: Node, owner: &ClassName, is_on_class: bool) -> Vec<String> {
    if !matches!(mention.kind(), Kind::Call | Kind::MethodRef) {
        let usable = file.visible_fields(owner).into_iter().filter(|it| it.flags.is_static() || !is_on_class);
        return usable.map(|field| field.name.to_string()).collect();
    }
    let (methods, arguments) = (file.methods_of(owner), file.arguments_of(mention));
    let usable = methods.iter().filter(|method| file.sees(method) && (method.info.flags.is_static() || !is_on_class));
    let fitting = usable.filter(|method| mention.is(Kind::MethodRef) || file.accepts(method, &arguments));
    fitting.map(|method| method.info.name.to_string()).collect()
}

/// The name that differs from `wanted` only in case, in an accessor's prefix or by one typo, if there is exactly one.
/// `setX` is no typo for `getX`, nor is `UTF_16` for `UTF_17`.
fn only_near<'n>(wanted: &str, names: impl Iterator<Item = &'n str>) -> Option<&'n str> {
    let core = |name: &str| {
        let rest =
            ["get", "is"].iter().find_map(|it| name.strip_prefix(it).filter(|it| it.starts_with(char::is_uppercase)));
        rest.unwrap_or(name).replace('_', "").to_lowercase()
    };
    let digits = |name: &str| name.matches(char::is_numeric).collect::<String>();
    let is_typo = |name: &str| {
        wanted.len() > 5
            && name.chars().next() == wanted.chars().next()
            && digits(name) == digits(wanted)
            && strsim::damerau_levenshtein(name, wanted) == 1
    };
    let mut near: BTreeSet<&str> =
        names.filter(|name| *name != wanted && (core(name) == core(wanted) || is_typo(name))).collect();
    if near.len() == 1 { near.pop_first() } else { None }
}
