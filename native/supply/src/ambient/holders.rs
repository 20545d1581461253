//! Finds the thread-locals and other static fields that have a way back: a setter with a getter, a method that resets
//! them, or a registration that can be removed.

use std::sync::Arc;

use mockless_index::ClassIndex;
use mockless_model::{
    Block, ClassInfo, ClassName, CleanUp, Code, FieldInfo, Member, MethodCode, MethodInfo, Op, OpKind, Type,
};
use mockless_search::{Ambient, Chain, Subject, WayBack};

use super::{block, call_op, clean_up, state_in};
use crate::call_graph::CallGraph;

const RESETTING: &str = "clear reset remove unset unbind clean cleanup restore";
const ADDING: &str = "register add put subscribe install bind";
const REMOVING: &str = "unregister deregister remove unsubscribe uninstall unbind";
/// The methods of the JDK's containers, atomics and thread-locals that change them.
const CHANGING: &str = "set add put remove clear push pop poll offer compute merge replace increment decrement update";
/// A field with one of these in its name holds nothing that a test should set or clear.
const CACHES: [&str; 6] = ["cache", "memo", "intern", "pool", "buffer", "logger"];
const MOST_GETTERS: usize = 2;

pub(super) fn find(subject: &Subject, graph: &CallGraph) -> Vec<Ambient> {
    let (index, mut seen, mut states) = (subject.index, Vec::new(), Vec::new());
    for method in &graph.methods {
        for used in method.code.reads.iter().chain(&method.code.writes) {
            let Some(class) = index.class(&used.owner) else { continue };
            let Some(field) = class.fields.iter().find(|it| it.name == used.name && it.flags.is_static()) else {
                continue;
            };
            let is_local = index.is_assignable(&field.ty.erased(), &Type::class("java/lang/ThreadLocal"));
            // Spring's own holders are handled one by one, and another library's settings are not the project's to test.
            let is_wanted = method.is_own || (is_local && !used.owner.as_str().starts_with("org/springframework/"));
            let name = field.name.to_lowercase();
            if !is_wanted || seen.contains(used) || name.contains('$') || CACHES.iter().any(|it| name.contains(it)) {
                continue;
            }
            seen.push(used.clone());
            let holder = Holder { index, graph, package: subject.target.package(), class: &class, field, is_local };
            if !index.is_accessible(&class.name, holder.package) {
                continue;
            }
            states.extend(holder.state(method.is_own));
            states.extend(holder.properties_of_singleton());
        }
    }
    states
}

/// One static field, and the class that declares it.
struct Holder<'a> {
    index: &'a ClassIndex,
    graph: &'a CallGraph,
    package: &'a str,
    class: &'a ClassInfo,
    field: &'a FieldInfo,
    is_local: bool,
}

impl Holder<'_> {
    fn state(&self, is_own: bool) -> Option<Ambient> {
        let (field, owner) = (self.field.member_of(&self.class.name), self.name_in_code());
        let users: Vec<&MethodInfo> =
            self.callable(true).filter(|it| self.any_body(it, |code| uses(code, &field))).collect();
        // A getter that fills the field on first use does not count as changing it.
        let is_command = |it: &&MethodInfo| {
            !starts_with(&it.name, "get current instance is") && self.any_body(it, |code| changes(code, &field))
        };
        let (commands, mut queries): (Vec<&MethodInfo>, Vec<&MethodInfo>) = users.into_iter().partition(is_command);
        queries.retain(|it| it.returns != Type::Void);
        let named = |verbs: &'static str, params: usize| {
            commands.iter().copied().filter(move |it| starts_with(&it.name, verbs) && it.params.len() == params)
        };
        let setter = named("set use bind", 1).find(|it| it.returns == Type::Void);
        let getter = setter.and_then(|setter| getter_for(setter, &queries));
        let reset = named(RESETTING, 0).next().filter(|_| self.may_be_reset(commands.len()));
        let removal = named(REMOVING, 1).find_map(|removes| {
            let adding = commands.iter().copied().filter(|it| starts_with(&it.name, ADDING));
            let mut shared =
                adding.filter_map(|it| Some((it, it.params.iter().position(|p| p.ty == removes.params[0].ty)?)));
            shared.next().map(|(adds, at)| WayBack::Removal(call_op(&owner, adds), call_op(&owner, removes), at))
        });

        let (class, noun) = (format!("#{}#", owner.as_str()), self.noun(setter));
        let by_reset = reset.map(|it| clean_up(&format!("reset{noun}"), &format!("{class}.{}();", it.name)));
        let by_getter = setter.zip(getter).map(|(setter, getter)| saving(&class, &noun, setter, getter));
        let by_null = setter.filter(|it| self.is_local && it.params[0].ty.is_reference());
        let by_null = by_null.map(|it| clean_up(&format!("reset{noun}"), &format!("{class}.{}(null);", it.name)));
        let ways = if self.is_local { [by_reset, by_getter, by_null] } else { [by_getter, by_reset, removal] };
        let ways_back: Vec<WayBack> = ways.into_iter().flatten().collect();
        if ways_back.is_empty() {
            return None;
        }
        let mut state = Ambient { ways_back, ..self.used_by_target(&field, self.is_local) };
        if is_own {
            let adding = commands.iter().copied().filter(|it| starts_with(&it.name, ADDING) && !it.params.is_empty());
            state.setters = setter.into_iter().chain(adding).map(|it| Chain::of(vec![call_op(&owner, it)])).collect();
            queries.sort_by_key(|it| Some(&it.name) != getter.map(|getter| &getter.name));
            let shown =
                queries.iter().filter(|it| it.params.len() <= 1).take(if getter.is_some() { 1 } else { MOST_GETTERS });
            state.getters = shown.map(|it| Chain::of(vec![call_op(&owner, it)])).collect();
        }
        Some(state)
    }

    /// The properties that the target uses of the one object in this field, as in `Settings.getInstance().setMode(…)`.
    fn properties_of_singleton(&self) -> Vec<Ambient> {
        let (name, own) = (&self.class.name, self.field.member_of(&self.class.name));
        let instances = self.class.fields.iter().filter(|it| it.flags.is_static() && it.ty.class_name() == Some(name));
        if self.field.ty.class_name() != Some(name) || instances.count() > 1 || !self.class.type_params.is_empty() {
            return Vec::new();
        }
        let gives_it = |it: &&MethodInfo| {
            it.params.is_empty() && it.returns == self.field.ty && self.any_body(it, |code| uses(code, &own))
        };
        let (instance, path) = match self.callable(true).find(gives_it) {
            Some(getter) => (call_op(name, getter), format!("#{}#.{}()", name.as_str(), getter.name)),
            None if self.field.flags.is_visible(name, self.package) => {
                let op = Op::new(OpKind::GetStatic(own), Vec::new(), &self.field.ty);
                (op, format!("#{}#.{}", name.as_str(), self.field.name))
            }
            None => return Vec::new(),
        };
        let mut states = Vec::new();
        for field in self.class.fields.iter().filter(|it| !it.flags.is_static()).map(|it| it.member_of(name)) {
            let users: Vec<&MethodInfo> =
                self.callable(false).filter(|it| self.any_body(it, |code| uses(code, &field))).collect();
            let is_setter = |it: &&MethodInfo| starts_with(&it.name, "set") && it.params.len() == 1;
            let Some(setter) = users.iter().copied().find(is_setter) else { continue };
            let (Some(getter), state) = (getter_for(setter, &users), self.used_by_target(&field, false)) else {
                continue;
            };
            if !state.readers.is_empty() || !state.writers.is_empty() {
                let [setters, getters] =
                    [setter, getter].map(|it| vec![Chain::of(vec![instance.clone(), call_op(name, it)])]);
                let ways_back = vec![saving(&path, &self.noun(Some(setter)), setter, getter)];
                states.push(Ambient { setters, getters, ways_back, ..state });
            }
        }
        states
    }

    fn used_by_target(&self, field: &Member, is_usually_set: bool) -> Ambient {
        let is_set_up = |code: &MethodCode| code.member.name.starts_with('<') && code.member.owner == field.owner;
        Ambient {
            readers: self
                .graph
                .leading_to(|it| it.code.reads.contains(field) && !is_set_up(&it.code) && !is_setter(&it.code)),
            writers: self.graph.leading_to(|it| changes(&it.code, field) && !is_set_up(&it.code)),
            ..state_in(&self.class.name, is_usually_set)
        }
    }

    /// The class's static or other methods that a test can call as they are.
    fn callable(&self, is_static: bool) -> impl Iterator<Item = &MethodInfo> {
        self.class.methods.iter().filter(move |it| {
            it.flags.is_static() == is_static
                && it.flags.is_visible(&self.class.name, self.package)
                && !it.flags.is_synthetic()
                && !it.name.starts_with('<')
                && !it.deprecated
                && it.type_params.is_empty()
                && it.throws.is_empty()
        })
    }

    /// Whether the test holds for the method's body, or for that of a method of the same class that it calls.
    fn any_body(&self, method: &MethodInfo, holds: impl Fn(&MethodCode) -> bool) -> bool {
        let Some(class) = self.index.code(&self.class.name) else { return false };
        let Some(body) = class.method(&method.name, &method.descriptor) else { return false };
        let own = body.calls.iter().filter(|call| call.owner == self.class.name);
        holds(body) || own.filter_map(|call| class.method(&call.name, &call.descriptor)).any(holds)
    }

    /// A field that only queries fill is a cache. One that other classes fill as they load could not be filled again.
    fn may_be_reset(&self, commands: usize) -> bool {
        let name = &self.class.name;
        let fills_it = |user: &ClassName| {
            let initialiser = self.index.code(user).and_then(|code| code.method("<clinit>", "()V").cloned());
            let is_command = |call: &Member| {
                call.owner == *name && (starts_with(&call.name, ADDING) || starts_with(&call.name, "set"))
            };
            user != name && initialiser.is_some_and(|code| code.calls.iter().any(is_command))
        };
        self.is_local || (commands > 1 && !self.index.users(name).iter().any(fills_it))
    }

    /// The class through which the project calls these methods, as it calls those of `PageMethod` through `PageHelper`.
    fn name_in_code(&self) -> ClassName {
        let calls = || self.graph.methods.iter().filter(|it| it.is_own).flat_map(|it| &it.code.calls);
        let is_inherited = |call: &&Member| {
            self.class.method(&call.name, &call.descriptor).is_some_and(|it| it.flags.is_static())
                && self.index.is_subclass(&call.owner, &self.class.name)
                && self.index.is_accessible(&call.owner, self.package)
        };
        calls().find(is_inherited).map_or_else(|| self.class.name.clone(), |call| call.owner.clone())
    }

    /// What to call the state: `Mode` for `setMode`, and else the name of its class.
    fn noun(&self, setter: Option<&MethodInfo>) -> String {
        let property = setter.and_then(|it| it.name.strip_prefix("set")).filter(|rest| !rest.is_empty());
        property.map_or_else(
            || self.name_in_code().local().rsplit('$').next().unwrap_or_default().to_owned(),
            str::to_owned,
        )
    }
}

/// The way back that keeps the getter's value in a field. `target` is the Java on which both methods are called.
fn saving(target: &str, noun: &str, setter: &MethodInfo, getter: &MethodInfo) -> WayBack {
    let field = format!("original{noun}");
    let body = Code::template(&format!("{target}.{}({field});", setter.name));
    WayBack::Block(Arc::new(Block {
        returns: getter.returns.clone(),
        clean_up: Some(CleanUp { name: format!("restore{noun}"), field: Some(field.clone()), body, throws: false }),
        ..block(&field, &format!("return {target}.{}();", getter.name))
    }))
}

/// The method that gives what the setter takes. One that is named after the same property is preferred.
fn getter_for<'m>(setter: &MethodInfo, methods: &[&'m MethodInfo]) -> Option<&'m MethodInfo> {
    let fitting = methods.iter().copied().filter(|it| it.params.is_empty() && it.returns == setter.params[0].ty);
    let property = setter.name.trim_start_matches("set").to_lowercase();
    fitting.min_by_key(|it| (!it.name.to_lowercase().ends_with(&property), it.name.len()))
}

fn uses(code: &MethodCode, field: &Member) -> bool {
    code.reads.contains(field) || code.writes.contains(field)
}

fn changes(code: &MethodCode, field: &Member) -> bool {
    let is_change = |call: &Member| {
        let is_on_field = field.descriptor.contains(call.owner.as_str()) || call.owner.local().ends_with("ThreadLocal");
        is_on_field && (starts_with(&call.name, CHANGING) || call.name.starts_with("getAnd"))
    };
    code.writes.contains(field) || (code.reads.contains(field) && code.calls.iter().any(is_change))
}

/// Whether the method only stores a value, so that what the field held before does not matter to it.
fn is_setter(code: &MethodCode) -> bool {
    starts_with(&code.member.name, "set") && code.complexity <= 1
}

/// Whether the first word of the name is one of these.
fn starts_with(name: &str, words: &str) -> bool {
    words.split(' ').filter_map(|word| name.strip_prefix(word)).any(|rest| !rest.starts_with(char::is_lowercase))
}
