//! Finds the methods at which the search is stuck for one of the two things that a model does far better.

use std::fmt;

use mockless_index::ClassIndex;
use mockless_model::{ClassName, Member, Origin, Type};

use super::{Method, Names};
use crate::Coverage;

/// A method counts as stuck if at least this many of its lines are uncovered, and at least a third of them.
const FEWEST_LINES: usize = 4;
const MOST_OBJECTS: usize = 5;
/// The types that carry a document or a message, with their subtypes.
const CARRIERS: [&str; 8] = [
    "java/io/InputStream",
    "java/io/Reader",
    "java/io/DataInput",
    "java/io/File",
    "java/nio/file/Path",
    "java/nio/Buffer",
    "java/nio/channels/ReadableByteChannel",
    "java/util/StringTokenizer",
];
/// A text is in a format if the method that takes it has one of these in its name.
const READING_VERBS: [&str; 7] = ["parse", "read", "decode", "load", "compile", "deserialize", "token"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hurdle {
    /// The method reads input of this type, and the project has no sample of it.
    Format(String),
    /// The method works on objects of these types together.
    Agreement(Vec<String>),
}

/// Returns the stuck ones among the methods of a class, the one with the most uncovered lines first.
pub fn hurdles(
    index: &ClassIndex,
    methods: &[Method],
    coverage: &Coverage,
    has_samples: bool,
) -> Vec<(Method, Hurdle)> {
    let missed = |method: &Method| coverage.missed(method.lines.clone());
    let is_stuck = |method: &&Method| {
        missed(method) >= FEWEST_LINES && 3 * missed(method) >= coverage.lines(method.lines.clone()).total as usize
    };
    let mut stuck: Vec<&Method> = methods.iter().filter(is_stuck).collect();
    stuck.sort_by_cached_key(|method| std::cmp::Reverse(missed(method)));
    let with_hurdle = |method: &Method| Some((method.clone(), hurdle(index, method, methods, has_samples)?));
    stuck.into_iter().filter_map(with_hurdle).collect()
}

/// Judges a method by its parameters and the fields that it reads, and by those of the methods that lead to it.
fn hurdle(index: &ClassIndex, method: &Method, methods: &[Method], has_samples: bool) -> Option<Hurdle> {
    let (mut inputs, mut text): (Vec<Type>, Option<Type>) = Default::default();
    for member in ways_into(index, method, methods) {
        let Some(declared) = index.resolve_method(member) else { continue };
        let params = || declared.info.params.iter().map(|param| param.ty.clone());
        if READING_VERBS.iter().any(|verb| member.name.to_lowercase().contains(verb)) {
            text = text.or(params().find(is_text));
        }
        for ty in params().chain(fields_read(index, member)) {
            if !inputs.contains(&ty) && ty.class_name() != Some(&member.owner) {
                inputs.push(ty);
            }
        }
    }
    let is_a = |ty: &Type, name| ty.class_name().is_some_and(|class| index.is_subclass(class, &ClassName::new(name)));
    let is_carrier = |ty: &&Type| **ty == Type::bytes() || CARRIERS.iter().any(|name| is_a(ty, name));
    if let Some(input) = inputs.iter().find(is_carrier).or(text.as_ref()).filter(|_| !has_samples) {
        return Some(Hurdle::Format(Names(index).ty(input)));
    }
    let is_object = |ty: &&Type| match ty {
        Type::Array(_) => true,
        Type::Class(class, _) if class.is("java/lang/Class") => true,
        _ => (ty.class_name().and_then(|class| index.class(class)))
            .is_some_and(|class| class.origin != Origin::Jdk && !class.flags.is_enum()),
    };
    let objects: Vec<String> =
        inputs.iter().filter(is_object).take(MOST_OBJECTS).map(|ty| Names(index).ty(ty)).collect();
    (objects.len() > 1).then_some(Hurdle::Agreement(objects))
}

/// The method and, if it is private, its callers up to those that a test can call.
fn ways_into<'m>(index: &ClassIndex, method: &'m Method, methods: &'m [Method]) -> Vec<&'m Member> {
    let (mut found, mut next) = (vec![method], 0);
    while let Some(&callee) = found.get(next) {
        next += 1;
        for caller in methods.iter().filter(|it| callee.is_private && index.calls(&it.member).contains(&callee.member))
        {
            if found.iter().all(|known| known.member != caller.member) {
                found.push(caller);
            }
        }
    }
    found.into_iter().map(|method| &method.member).collect()
}

/// The types of the instance fields of its own class that a method reads.
fn fields_read(index: &ClassIndex, method: &Member) -> Vec<Type> {
    let (Some(class), Some(code)) = (index.class(&method.owner), index.code(&method.owner)) else { return Vec::new() };
    let reads = code.methods.iter().filter(|it| it.member == *method).flat_map(|it| &it.reads);
    let fields =
        reads.filter_map(|read| class.fields.iter().find(|it| read.owner == class.name && it.name == read.name));
    fields.filter(|field| !field.flags.is_static()).map(|field| field.ty.clone()).collect()
}

fn is_text(ty: &Type) -> bool {
    ty.is_class("java/lang/String") || ty.is_class("java/lang/CharSequence")
}

impl fmt::Display for Hurdle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Hurdle::Format(input) => write!(f, "needs valid input ({input}) in a format of which there is no sample"),
            Hurdle::Agreement(objects) => write!(f, "needs objects that agree with each other: {}", objects.join(", ")),
        }
    }
}
