//! What a method reads, and whether it changes anything, as far as its bytecode shows.

use std::rc::Rc;

use mockless_model::{ClassInfo, ClassName, Member, Op, OpKind, Origin, Type};
use mockless_rules::{Trivial, triviality};

use super::Catalog;
use crate::tuning::*;

const GETTER_PREFIXES: [&str; 9] = ["get", "is", "has", "can", "size", "length", "count", "to", "as"];
/// Further methods that change nothing, where there is no body to look at or it is the JDK's.
const QUERY_PREFIXES: [&str; 22] = [
    "contains",
    "equals",
    "compare",
    "find",
    "index",
    "last",
    "first",
    "peek",
    "stream",
    "iterator",
    "keySet",
    "values",
    "entrySet",
    "of",
    "copyOf",
    "unmodifiable",
    "empty",
    "singleton",
    "ordinal",
    "name",
    "charAt",
    "hashCode",
];
/// The JDK's classes and packages whose methods change no object.
const PURE_OWNERS: [&str; 7] = [
    "java/lang/String",
    "java/lang/Math",
    "java/util/Objects",
    "java/util/Optional",
    "java/math",
    "java/time",
    "java/util/stream",
];

#[derive(Default)]
pub(crate) struct Footprint {
    /// The instance fields of its own object that it reads, directly or not.
    pub reads: Vec<Member>,
    pub is_pure: bool,
    /// Whether it gives the value of its one field, or a copy or view of that.
    pub shows_field: bool,
    /// Whether it only returns a field.
    pub is_accessor: bool,
    pub calls_dependency: bool,
    pub instructions: u32,
}

impl Catalog<'_> {
    /// The footprint of a call or of a field access. That of any other operation is empty.
    pub fn footprint(&self, op: &Op) -> Rc<Footprint> {
        match &op.kind {
            OpKind::Call(method) | OpKind::CallStatic(method) => self.footprint_of(method),
            OpKind::GetField(field) => Rc::new(Footprint {
                reads: vec![field.clone()],
                is_pure: true,
                shows_field: true,
                ..Default::default()
            }),
            _ => Rc::default(),
        }
    }

    pub fn footprint_of(&self, method: &Member) -> Rc<Footprint> {
        if let Some(known) = self.readers.footprints.borrow().get(method) {
            return known.clone();
        }
        let footprint = Rc::new(self.trace(method));
        self.readers.footprints.borrow_mut().insert(method.clone(), footprint.clone());
        footprint
    }

    fn trace(&self, start: &Member) -> Footprint {
        let is_accessor = triviality(self.index, start) == Some(Trivial::Getter);
        let mut found = Footprint { is_pure: true, is_accessor, ..Footprint::default() };
        let mut methods = vec![start.clone()];
        let mut next = 0;
        while let Some(call) = methods.get(next).cloned() {
            next += 1;
            let declarer = self.index.resolve_method(&call).map_or_else(|| call.owner.clone(), |it| it.declarer);
            let origin = self.origin(&declarer);
            found.calls_dependency |= origin == Origin::Dependency;
            let code = if origin == Origin::Jdk { None } else { self.index.code(&declarer) };
            let Some(body) = code.as_ref().and_then(|code| code.method(&call.name, &call.descriptor)) else {
                // A builder that the method makes itself is no state of any object.
                let is_local = call.owner.is("java/lang/StringBuilder")
                    && methods.iter().any(|it| it.owner == call.owner && &*it.name == "<init>");
                let bodies = if origin == Origin::Project { self.implementations(&call) } else { Vec::new() };
                found.is_pure &= is_local || is_pure_by_name(&call) || !bodies.is_empty();
                for body in bodies {
                    if !methods.contains(&body) {
                        methods.push(body);
                    }
                }
                continue;
            };
            found.instructions += body.instructions;
            // A constructor writes the fields of a new object, which changes nothing that was there before.
            if &*call.name == "<init>" {
                continue;
            }
            found.is_pure &= body.writes.is_empty();
            for field in body.reads.iter().filter(|field| self.is_own_field(&start.owner, field)) {
                if found.reads.iter().all(|known| known.name != field.name) {
                    found.reads.push(field.clone());
                }
            }
            for callee in &body.calls {
                if methods.len() >= MOST_METHODS_IN_FOOTPRINT {
                    found.is_pure = false;
                } else if !methods.contains(callee) {
                    methods.push(callee.clone());
                }
            }
        }
        let returned = start.descriptor.strip_prefix("()").unwrap_or_default();
        let is_container = returned.starts_with('[') || returned.starts_with("Ljava/util/");
        found.shows_field = matches!(&found.reads[..], [only] if *only.descriptor == *returned || is_container);
        found
    }

    /// The project's own implementations of an abstract method that returns something, unless there are many.
    fn implementations(&self, method: &Member) -> Vec<Member> {
        let subtypes = self.index.subtypes(&method.owner);
        if method.descriptor.ends_with(")V") || subtypes.len() > MOST_IMPLEMENTATIONS_IN_FOOTPRINT {
            return Vec::new();
        }
        let classes =
            subtypes.iter().filter_map(|name| self.index.class(name)).filter(|it| it.origin == Origin::Project);
        let own = |class: &ClassInfo| {
            let body = class.method(&method.name, &method.descriptor).filter(|it| !it.flags.is_abstract())?;
            Some(body.member_of(&class.name))
        };
        classes.filter_map(|class| own(&class)).collect()
    }

    fn is_own_field(&self, class: &ClassName, field: &Member) -> bool {
        let is_static = || {
            let owner = self.index.class(&field.owner);
            owner.is_some_and(|it| it.fields.iter().any(|info| info.name == field.name && info.flags.is_static()))
        };
        self.index.is_subclass(class, &field.owner) && !is_static()
    }

    /// Where a class comes from. One that the index lacks counts as the JDK's.
    pub fn origin(&self, class: &ClassName) -> Origin {
        self.index.class(class).map_or(Origin::Jdk, |info| info.origin)
    }

    /// Where a type's class comes from. Arrays and primitives count as the JDK's.
    pub fn origin_of_type(&self, ty: &Type) -> Origin {
        ty.class_name().map_or(Origin::Jdk, |class| self.origin(class))
    }
}

pub(super) fn is_named_like_getter(name: &str) -> bool {
    starts_with_word(name, &GETTER_PREFIXES) && !name.starts_with("getAnd") && !name.starts_with("getNext")
}

pub(crate) fn starts_with_word(name: &str, words: &[&str]) -> bool {
    words.iter().filter_map(|word| name.strip_prefix(word)).any(|rest| !rest.starts_with(char::is_lowercase))
}

fn is_pure_by_name(method: &Member) -> bool {
    let (owner, name) = (&method.owner, &*method.name);
    name == "<init>"
        || PURE_OWNERS.iter().any(|pure| owner.is(pure) || owner.package() == *pure)
        || Type::Class(owner.clone(), Vec::new()).unboxed().is_some()
        // A loop over a collection calls `next` on an iterator of its own.
        || (owner.is("java/util/Iterator") && name == "next")
        || is_named_like_getter(name)
        || starts_with_word(name, &QUERY_PREFIXES)
}
