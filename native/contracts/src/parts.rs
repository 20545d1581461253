//! Cuts a class's Javadoc into one part for each method, together with the methods under its "See Also".

use mockless_analysis::graph::Unit;
use mockless_java::syntax::{Node, Role};
use mockless_model::{ClassInfo, Member, Nesting};
use xxhash_rust::xxh3::xxh3_64;

use crate::doc::Doc;

const SILENT_TAGS: [&str; 7] = ["see", "since", "author", "jls", "implSpec", "implNote", "apiNote"];

#[derive(Clone)]
pub struct Part {
    pub method: Member,
    /// The class's name with its type variables, as its source has them.
    pub class: String,
    pub is_static: bool,
    pub text: String,
}

pub fn parts(unit: &Unit, class: &ClassInfo) -> Vec<Part> {
    let Some(node) = unit.class(&class.name) else { return Vec::new() };
    let variables = node.child_of(mockless_java::syntax::Kind::TypeParams).map(Node::one_line).unwrap_or_default();
    let binary = class.name.binary();
    let in_source = if class.nesting == Nesting::TopLevel { binary } else { binary.replace('$', ".") };
    let name = format!("{in_source}{variables}");
    let mut parts = Vec::new();
    for info in class.methods.iter().filter(|method| !method.flags.is_private() && !method.flags.is_synthetic()) {
        let method = info.member_of(&class.name);
        let Some((own, doc)) = unit.member(&method).and_then(documented) else { continue };
        let names: Vec<&str> = doc.tagged(&["see"]).filter_map(|see| neighbour(see, class.simple_name())).collect();
        let others =
            node.members().filter(|other| *other != own && names.contains(&other.name())).filter_map(documented);
        let related: String = others.map(|(other, doc)| format!("\n\nSee also:\n{}", describe(other, &doc))).collect();
        let is_static = info.flags.is_static() || info.is_constructor();
        parts.push(Part { method, class: name.clone(), is_static, text: describe(own, &doc) + &related });
    }
    parts
}

impl Part {
    /// A hash that changes when the Javadoc or the signature does.
    pub fn hash(&self) -> String {
        format!("{:016x}", xxh3_64(format!("{}\n{}", self.class, self.text).as_bytes()))
    }
}

/// The method with its Javadoc. `None` if it has none, or only `{@inheritDoc}`.
fn documented(method: Node) -> Option<(Node, Doc)> {
    let doc = Doc::read(method.javadoc()?);
    let says_something =
        !doc.body.replace("(as inherited)", "").trim().is_empty() || doc.tagged(&["return", "throws"]).next().is_some();
    says_something.then_some((method, doc))
}

/// The method that `#get(int)` or `List#get` names, if it is of this class.
fn neighbour<'a>(reference: &'a str, class: &str) -> Option<&'a str> {
    let (owner, method) = reference.split_once('#')?;
    if owner.is_empty() || owner.rsplit('.').next() == Some(class) { method.split(['(', ' ']).next() } else { None }
}

fn describe(method: Node, doc: &Doc) -> String {
    let end = method.child(Role::Body).map_or(method.bytes().end, |body| body.bytes().start);
    let signature = method.tree().code(method.bytes().start..end).split_whitespace().collect::<Vec<_>>().join(" ");
    let tags = doc.tags.iter().filter(|(name, _)| !SILENT_TAGS.contains(&name.as_str())).cloned().collect();
    format!("{signature}\n{}", Doc { body: doc.body.clone(), tags }.text())
}
