//! Reads oracles from Java source: each is a static method that returns `boolean`, under the sentence that it checks.

use std::sync::Arc;

use mockless_analysis::graph::Unit;
use mockless_analysis::with_deep_stack;
use mockless_index::ClassIndex;
use mockless_java::syntax::{self, Kind, Node, Tree};
use mockless_model::contract::{Oracle, Premise, Role, Source};
use mockless_model::{Block, BlockKind, BlockParam, ClassName, Code, Member, Type};

use crate::doc::Doc;
use crate::snippet;

const PEERS: [&str; 2] = ["other", "third"];
const COMMENT_WIDTH: usize = 105;

/// Reads all oracles in a Java source. `about` is the method that they check; without it, their `@see` tags name it.
pub fn read(index: &ClassIndex, text: &str, source: Source, about: Option<&Member>) -> Vec<Oracle> {
    with_deep_stack(|| {
        let Ok(tree) = Tree::parse(text.to_owned()) else { return Vec::new() };
        let unit = Unit::draft(tree, index);
        let methods = snippet::members(&unit).into_iter().filter(|member| is_oracle(*member));
        methods.filter_map(|method| oracle(index, &unit, method, source, about)).collect()
    })
}

pub(crate) fn is_oracle(member: Node) -> bool {
    let gives_boolean = member.child(syntax::Role::Type).is_some_and(|ty| ty.text() == "boolean");
    member.is(Kind::Method) && gives_boolean && !member.has_modifier("private") && member.javadoc().is_some()
}

fn oracle(index: &ClassIndex, unit: &Unit, method: Node, source: Source, about: Option<&Member>) -> Option<Oracle> {
    let doc = Doc::read(method.javadoc()?);
    let (contract, methods) = match about {
        Some(about) => (about.owner.clone(), vec![about.clone()]),
        None => references(index, &doc)?,
    };
    let documented = about.and_then(|about| index.resolve_method(about)).map(|found| found.info);
    let is_static = documented.is_some_and(|info| info.flags.is_static() || info.is_constructor());
    let mut params = Vec::new();
    let mut roles: Vec<(Type, Role)> = Vec::new();
    for param in method.child(syntax::Role::Parameters)?.children().filter(|it| !it.is(Kind::Token)) {
        let ty = snippet::type_of(unit, param.child(syntax::Role::Type)?)?;
        let erased = erasure(unit, method, &ty);
        let is_related = |own: &ClassName| index.is_subclass(own, &contract) || index.is_subclass(&contract, own);
        let has_subject = roles.first().is_some_and(|(_, role)| *role == Role::Subject);
        let follows_a_stream = roles.last().is_some_and(|(_, role)| matches!(role, Role::Subject | Role::Twin));
        let role = match param.name() {
            _ if roles.is_empty() && !is_static && erased.class_name().is_some_and(is_related) => Role::Subject,
            "twin" | "triplet" if has_subject => Role::Twin,
            "sink" | "twinSink" | "tripletSink" if follows_a_stream && ty == Type::object() => Role::Sink,
            "copy" if has_subject => Role::Clone,
            name if has_subject && PEERS.contains(&name) => Role::Peer,
            _ => Role::Value,
        };
        roles.push((ty, role));
        params.push(BlockParam { name: param.name().to_owned(), ty: erased, original: None });
    }
    let shown = Block {
        name: method.name().to_owned(),
        kind: BlockKind::Oracle,
        params,
        returns: Type::BOOLEAN,
        body: Code::default(),
        throws: method.child_of(Kind::Throws).is_some(),
        declarations: snippet::declarations(unit, method, &comment(&doc.body)),
        clean_up: None,
    };
    let example = doc.tagged(&["example"]).next().and_then(premise);
    Some(Oracle {
        source,
        unless: doc.tagged(&["unless"]).map(str::to_owned).collect(),
        example,
        sentence: doc.body,
        contract,
        methods,
        probe: Arc::new(probe(&shown, &roles)),
        shown: Arc::new(shown),
        params: roles,
    })
}

/// Reads the tag `@example`. Only a clause that no single call and assertion can show has one.
fn premise(tag: &str) -> Option<Premise> {
    match tag {
        "always" => Some(Premise::None),
        "if equal" => Some(Premise::Equal),
        _ => None,
    }
}

fn probe(shown: &Block, roles: &[(Type, Role)]) -> Block {
    let names: Vec<&str> = shown.params.iter().map(|param| param.name.as_str()).collect();
    let compared = names.iter().zip(roles).filter(|(_, (_, role))| matches!(role, Role::Subject | Role::Peer));
    let classes: Vec<String> = compared.map(|(name, _)| format!("{name}.getClass().getName()")).collect();
    let mut body = Code::default();
    body.text(&format!("return {}({}) ? null : new ", shown.name, names.join(", "))).ty(&Type::string());
    body.text(&format!("[] {{{}}};", classes.join(", ")));
    Block { returns: Type::array(Type::string()), body, throws: true, ..shown.clone() }
}

/// Erases a parameter's type. A type variable of the method becomes its first bound.
fn erasure(unit: &Unit, method: Node, ty: &Type) -> Type {
    let bound = |name: &str| {
        let mut declared = method.child_of(Kind::TypeParams)?.children_of(Kind::TypeParam);
        let own = declared.find(|param| param.child_of(Kind::TypeName).is_some_and(|it| it.text() == name))?;
        snippet::type_of(unit, own.child_of(Kind::TypeBound)?.children().find(|it| it.kind().is_type())?)
    };
    match ty {
        Type::Variable(name) => bound(name).unwrap_or_else(Type::object).erased(),
        _ => ty.erased(),
    }
}

/// The class and the methods that tags such as `@see List#add(int, Object)` name.
fn references(index: &ClassIndex, doc: &Doc) -> Option<(ClassName, Vec<Member>)> {
    let (mut contract, mut methods) = (None, Vec::new());
    for reference in doc.tagged(&["see"]) {
        let (class, method) = reference.split_once('#').unwrap_or((reference, ""));
        let in_package =
            |package: &str| index.class(&ClassName::new(&format!("{package}/{}", class.replace('.', "$"))));
        let class = ["java/lang", "java/util", "java/io"].into_iter().find_map(in_package)?;
        let (name, params) = method.split_once('(').map_or((method, None), |(name, rest)| (name, Some(rest)));
        let is_meant = |member: &Member| {
            &*member.name == name
                && params.is_none_or(|it| it.replace(' ', "") == format!("{})", simple_params(member)))
        };
        methods.extend(class.methods.iter().map(|method| method.member_of(&class.name)).find(is_meant));
        contract.get_or_insert(class.name.clone());
    }
    Some((contract?, methods))
}

/// The simple names of a method's parameter types, such as `int,Object[]`.
pub fn simple_params(member: &Member) -> String {
    let simple = |ty: &Type| ty.to_string().rsplit(['.', '$']).next().unwrap_or_default().to_owned();
    mockless_index::parameter_types(&member.descriptor).iter().map(simple).collect::<Vec<_>>().join(",")
}

/// Writes the sentence as a Javadoc comment in ASCII, escaped so that it cannot end the comment or add a tag.
pub fn comment(sentence: &str) -> String {
    let escapes = [("&", "&amp;"), ("<", "&lt;"), ("@", "&#64;"), ("\\", "&#92;"), ("*/", "*&#47;")];
    let text = escapes.iter().fold(sentence.to_owned(), |text, (plain, entity)| text.replace(plain, entity));
    let ascii = |next: char| if next.is_ascii() { next.to_string() } else { format!("&#{};", u32::from(next)) };
    let text: String = text.chars().map(ascii).collect();
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| line.len() + word.len() < COMMENT_WIDTH) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.to_owned()),
        }
    }
    match lines.as_slice() {
        [line] => format!("/** {line} */\n"),
        _ => format!("/**\n * {}\n */\n", lines.join("\n * ")),
    }
}
