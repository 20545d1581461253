//! Finds the setters of a collaborator that matter to the class under test: those of the properties that it reads, and
//! those that plug it in, such as `Parser.Builder.extensions`.

use std::rc::Rc;

use mockless_model::{ClassName, Literal, Member, MethodCode, Op, Origin, Type};

use super::{Catalog, OpId, TypeId};
use crate::tuning::*;

#[derive(Clone)]
pub(crate) struct Setter {
    pub op: OpId,
    /// The texts for its first argument, if that is a key: `"id"` where the target calls `getParameter("id")`.
    pub keys: Vec<Literal>,
    /// Its part of the odds, which the setters of one property share.
    pub share: f32,
}

impl Catalog<'_> {
    pub fn needed_setters(&mut self, ty: TypeId) -> Rc<[Setter]> {
        if let Some(known) = &self.types[ty.0].setters {
            return known.clone();
        }
        let calls = self.calls(ty);
        let actions: Vec<&Op> = calls.actions.iter().map(|(op, _)| &*self.op(*op).op).collect();
        // The options of a builder become the properties of what it builds.
        let products = actions.iter().filter(|op| op.member().is_some_and(|member| &*member.name == "build"));
        let holders: Vec<&ClassName> =
            products.map(|op| &op.returns).chain([self.ty(ty)]).filter_map(Type::class_name).collect();
        let mut setters: Vec<Setter> = Vec::new();
        let readers = self.subject.target_classes.iter().chain(&self.subject.state_readers);
        for code in readers.filter_map(|name| self.index.code(name)) {
            for (reader, getter) in code.methods.iter().flat_map(|it| it.calls.iter().map(move |call| (it, call))) {
                if holders.iter().any(|holder| self.index.is_subclass(holder, &getter.owner)) {
                    add_setters_for(getter, reader, &actions, &mut setters);
                }
            }
        }
        if !self.is_for_users || self.subject.family.len() > self.subject.target_classes.len() + 1 {
            let plugs: Vec<&&Op> = actions.iter().filter(|op| self.plugs_in_target(op)).collect();
            let share = 1.0 / (plugs.len() as f32).sqrt();
            setters.extend(plugs.iter().map(|op| Setter { op: OpId::of(op), keys: Vec::new(), share }));
        }
        let setters: Rc<[Setter]> = setters.into();
        self.types[ty.0].setters = Some(setters.clone());
        setters
    }

    /// Whether the call takes an abstract type of the project that the target, or a class that makes it, implements.
    fn plugs_in_target(&self, op: &Op) -> bool {
        let is_socket = |part: &Type| {
            let Some(class) = part.class_name().and_then(|name| self.index.class(name)) else { return false };
            class.origin == Origin::Project
                && class.flags.is_abstract()
                && self.near_callers.iter().any(|near| *near != class.name && self.index.is_subclass(near, &class.name))
        };
        let configures = op.returns == Type::Void || op.returns == op.params[0];
        configures && op.params.len() == 2 && op.params[1].any(&mut |part| is_socket(part))
    }
}

/// Adds the calls among `actions` that set what `getter` gets. `reader` is the method that calls the getter.
fn add_setters_for(getter: &Member, reader: &MethodCode, actions: &[&Op], setters: &mut Vec<Setter>) {
    let has_key = getter.descriptor.starts_with("(Ljava/lang/String;)");
    if getter.descriptor.ends_with('V') || !(has_key || getter.descriptor.starts_with("()")) {
        return;
    }
    let read = property(&getter.name, &["get", "is", "has"]);
    let sets_it = |op: &&&Op| {
        let takes_value = op.params.len() == 2 + usize::from(has_key) && (!has_key || op.params[1] == Type::string());
        takes_value && op.member().is_some_and(|it| property(&it.name, &["set", "with", "add", "put"]) == read)
    };
    let mut fitting: Vec<&&Op> = actions.iter().filter(sets_it).collect();
    // Of `setParameter(String, String)` and `addParameter(String, String...)`, keep the plain one.
    let rank = |op: &Op| {
        let is_array = matches!(op.params.last(), Some(Type::Array(_)));
        (is_array, op.member().is_some_and(|member| member.name.starts_with("add")))
    };
    let best = fitting.iter().map(|op| rank(op)).min();
    fitting.retain(|op| Some(rank(op)) == best);
    let is_key = |constant: &&Literal| {
        let Literal::String(text) = constant else { return false };
        has_key && (1..=LONGEST_KEY).contains(&text.units().len()) && !text.units().contains(&u16::from(b' '))
    };
    for op in &fitting {
        let op = OpId::of(op);
        let position = setters.iter().position(|known| known.op == op).unwrap_or(setters.len());
        if position == setters.len() {
            setters.push(Setter { op, keys: Vec::new(), share: 1.0 / fitting.len() as f32 });
        }
        for key in reader.constants.iter().filter(is_key) {
            if !setters[position].keys.contains(key) {
                setters[position].keys.push(key.clone());
            }
        }
    }
}

/// The name of an accessor without its prefix or plural ending, in lower case: `item` for `getItems` and `addItem`.
fn property(name: &str, prefixes: &[&str]) -> String {
    let mut rests = prefixes.iter().filter_map(|prefix| name.strip_prefix(prefix));
    let rest = rests.find(|rest| rest.starts_with(char::is_uppercase)).unwrap_or(name);
    rest.trim_end_matches("List").trim_end_matches('s').to_lowercase()
}
