//! Finds, in bytecode, the accessible methods that hand out a class under one of its supertypes, as
//! `Factory.createParser(String)` does through a protected hook that a subclass overrides.

use std::collections::{BTreeSet, VecDeque};

use mockless_index::{ClassIndex, Inherited};
use mockless_model::{ClassName, Member, MethodInfo, Origin, Type};

use super::draft::{Chunk, Draft, FoundIn, name_for, text, variable_name};
use super::references::cast_to;
use crate::library::Library;

const MAX_DISTANCE: usize = 4;
const MAX_VISITS: usize = 200;
const MAX_FACTORY_METHODS: usize = 24;

pub(super) struct Factory {
    product: ClassName,
    /// The class on which the method must be called to return `product`. It may only inherit the method.
    pub receiver: ClassName,
    pub method: MethodInfo,
    declarer: ClassName,
    /// Whether the method makes other classes too, so that its arguments decide what comes back.
    pub is_ambiguous: bool,
}

/// The methods that hand out `product`, those with the simplest parameters first.
pub(super) fn find(index: &ClassIndex, product: &ClassName, package: &str) -> Vec<Factory> {
    if !matches!(super::origin(index, product), Some(Origin::Project | Origin::Dependency)) {
        return Vec::new();
    }
    let is_product = |class: &ClassName| index.is_subclass(class, product);
    let creates = |call: &Member| &*call.name == "<init>" && is_product(&call.owner);
    let producers = |class: &ClassName| {
        index.users(class).into_iter().filter(|user| super::origin(index, user) == Some(Origin::Project))
    };
    let mut pending = VecDeque::new();
    for class in producers(product).chain([product.clone()]).filter(|class| super::calls(index, class, creates)) {
        for method in callers(index, &class, product, creates) {
            pending.push_back((class.clone(), method, 0, false));
        }
    }

    let mut seen = BTreeSet::new();
    let mut found = Vec::new();
    while let Some((receiver, method, distance, is_ambiguous)) = pending.pop_front() {
        if seen.len() == MAX_VISITS || !seen.insert(method.info.member_of(&receiver)) {
            continue;
        }
        let is_ambiguous = is_ambiguous || makes_others(index, &method, product);
        let is_visible =
            method.info.flags.is_visible(&method.declarer, package) && index.is_accessible(&receiver, package);
        if distance < MAX_DISTANCE {
            // Ignore the return type, since a covariant override is called by the overridden method's descriptor.
            let is_call = |call: &Member| {
                call.name == method.info.name
                    && call.descriptor.split(')').next() == method.info.descriptor.split(')').next()
                    && index.is_subclass(&receiver, &call.owner)
            };
            let mut classes = vec![receiver.clone()];
            if !is_visible {
                classes.extend(producers(&receiver).filter(|class| super::calls(index, class, is_call)));
            }
            for class in classes {
                for caller in callers(index, &class, product, is_call) {
                    pending.push_back((class.clone(), caller, distance + 1, is_ambiguous));
                }
            }
        }
        if is_visible && !method.info.deprecated {
            let Inherited { info: method, declarer } = method;
            found.push(Factory { product: product.clone(), receiver, method, declarer, is_ambiguous });
        }
    }
    found.sort_by_key(|factory| {
        (factory.is_ambiguous, factory.method.params.iter().map(|param| difficulty(&param.ty)).sum::<usize>())
    });
    found.truncate(MAX_FACTORY_METHODS);
    found
}

/// The declared and inherited methods of `class` that could return a `product`, and make a call that passes `is_call`.
fn callers(
    index: &ClassIndex,
    class: &ClassName,
    product: &ClassName,
    is_call: impl Fn(&Member) -> bool,
) -> Vec<Inherited<MethodInfo>> {
    let Some(info) = index.class(class) else { return Vec::new() };
    let mut methods = index.methods(&info.generic_type());
    methods.retain(|method| {
        let result = method.info.returns.class_name().filter(|result| !result.is("java/lang/Object"));
        result.is_some_and(|result| index.is_subclass(product, result) || index.is_subclass(result, product))
            && index.calls(&method.info.member_of(&method.declarer)).iter().any(&is_call)
    });
    methods
}

fn makes_others(index: &ClassIndex, method: &Inherited<MethodInfo>, product: &ClassName) -> bool {
    let Some(result) = method.info.returns.class_name() else { return false };
    index.calls(&method.info.member_of(&method.declarer)).iter().any(|call| {
        &*call.name == "<init>" && index.is_subclass(&call.owner, result) && !index.is_subclass(&call.owner, product)
    })
}

/// How hard it is for the search to supply a useful argument.
fn difficulty(ty: &Type) -> usize {
    match ty.class_name().map(ClassName::as_str) {
        Some("java/lang/String" | "java/io/Writer") => 1,
        None | Some("java/io/Reader" | "java/io/InputStream" | "java/io/OutputStream" | "java/lang/Object") => 2,
        Some("java/io/File" | "java/nio/file/Path" | "java/net/URL") => 8,
        Some(_) => 4,
    }
}

impl Factory {
    /// Writes `return (Product) new Factory().create(input);`, or the same with the factory as a parameter.
    pub fn draft<'k>(&self, library: &Library, package: &str, wanted: usize) -> Option<Draft<'k>> {
        let index = &library.index;
        let (factory, product) = (index.class(&self.receiver)?, index.class(&self.product)?);
        if !index.is_accessible(&self.product, package) {
            return None;
        }
        let returns = Type::Class(product.name.clone(), vec![Type::Wildcard; product.type_params.len()]);
        let is_hidden = !self.method.returns.class_name().is_some_and(|class| index.is_subclass(class, &product.name));
        let mut result = if is_hidden { cast_to(&returns) } else { Vec::new() };
        let plain =
            factory.method("<init>", "()V").filter(|constructor| constructor.flags.is_visible(&factory.name, package));
        match plain.filter(|_| !factory.flags.is_abstract() && factory.type_params.is_empty()) {
            // The search can find a call that needs no cast by itself. Offer one only if it makes the target, and is an
            // instance method with parameters.
            _ if !is_hidden && (wanted > 0 || self.method.flags.is_static() || self.method.params.is_empty()) => {
                return None;
            }
            _ if index.is_subclass(&factory.name, &product.name) && !self.method.flags.is_static() => return None,
            _ if self.is_ambiguous && wanted > 0 => return None,
            None if !is_hidden => return None,
            _ if self.method.flags.is_static() => result.push(Chunk::Class(factory.name.clone())),
            Some(constructor) => {
                result.extend([text("new "), Chunk::Class(factory.name.clone()), text("()")]);
                result.extend((!constructor.throws.is_empty()).then_some(Chunk::Throws));
            }
            None => result.push(Chunk::Hole(
                index.nameable(&factory.generic_type(), package),
                variable_name(factory.simple_name()),
            )),
        }
        result.push(text(&format!(".{}(", self.method.name)));
        for (position, param) in self.method.params.iter().enumerate() {
            let ty = index.nameable(&param.ty, package);
            if ty.erased() != param.ty.erased() {
                return None;
            }
            let name = param.name.as_deref().map_or_else(|| name_for(&ty), variable_name);
            result.extend((position > 0).then(|| text(", ")).into_iter().chain([Chunk::Hole(ty, name)]));
        }
        result.extend([text(")"), Chunk::Calls(self.method.member_of(&self.declarer))]);
        result.extend((!self.method.throws.is_empty()).then_some(Chunk::Throws));

        let code = index.code(&self.declarer)?;
        let line = code.method(&self.method.name, &self.method.descriptor)?.lines.map_or(1, |(first, _)| first);
        let place = format!("{}:{line}", library.path(&self.declarer));
        let (inputs, statements) = Default::default();
        let found_in = FoundIn::Production;
        Some(Draft { wanted, found_in, place, inputs, statements, result, returns, helper_size: 0 })
    }
}
