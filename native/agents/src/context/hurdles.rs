//! Finds the methods at which the search is stuck for one of the two things that a model does far better.

use std::fmt;

use mockless_index::ClassIndex;
use mockless_model::{ClassName, Member, Origin, Type};

use super::{Method, Names};
use crate::Coverage;

/// A method counts as stuck if at least this many of its lines are uncovered, and at least a third of them.
const FEWEST_LINES: usize = 4;
const MOST_HURDLES: usize = 4;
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

/// Returns the stuck methods, the one with the most uncovered lines first.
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
    let with_hurdle = |method: &Method| Some((method.clone(), hurdle(index, &method.member, has_samples)?));
    stuck.into_iter().filter_map(with_hurdle).take(MOST_HURDLES).collect()
}

fn hurdle(index: &ClassIndex, method: &Member, has_samples: bool) -> Option<Hurdle> {
    let (declared, owner) = (index.resolve_method(method)?.info, index.class(&method.owner)?);
    let mut inputs: Vec<&Type> = declared.params.iter().map(|param| &param.ty).collect();
    let reads = READING_VERBS.iter().any(|verb| method.name.to_lowercase().contains(verb));
    let text = inputs.iter().copied().find(|ty| reads && is_text(ty));
    if !declared.flags.is_static() {
        let constructors = owner.methods.iter().filter(|it| it.is_constructor());
        let longest = constructors.max_by_key(|it| it.params.len());
        inputs.extend(longest.iter().flat_map(|it| &it.params).map(|param| &param.ty));
    }
    let is_a = |ty: &Type, name| ty.class_name().is_some_and(|class| index.is_subclass(class, &ClassName::new(name)));
    let is_carrier = |ty: &&Type| **ty == Type::bytes() || CARRIERS.iter().any(|name| is_a(ty, name));
    if let Some(input) = inputs.iter().copied().find(is_carrier).or(text).filter(|_| !has_samples) {
        return Some(Hurdle::Format(Names(index).ty(input)));
    }
    let is_object = |ty: &&Type| match ty {
        Type::Array(_) => true,
        Type::Class(class, _) if class.is("java/lang/Class") => true,
        _ => (ty.class_name().and_then(|class| index.class(class)))
            .is_some_and(|class| class.origin != Origin::Jdk && !class.flags.is_enum()),
    };
    let objects: Vec<String> = inputs.into_iter().filter(is_object).map(|ty| Names(index).ty(ty)).collect();
    (objects.len() > 1).then_some(Hurdle::Agreement(objects))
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
