//! The code that a call of the class under test may run, through its collaborators and their interfaces.

use std::collections::BTreeMap;

use mockless_index::ClassIndex;
use mockless_model::{ClassName, Member, MethodCode, Origin};

const MOST_METHODS: usize = 3_000;
const MOST_IMPLEMENTATIONS: usize = 8;
/// Another library is entered only by its static methods, and left after this many of its classes.
const MOST_CLASSES_IN_LIBRARY: u32 = 3;

/// The methods are in the order of their distance from the start.
pub(crate) struct CallGraph {
    pub methods: Vec<Reached>,
    positions: BTreeMap<Member, usize>,
}

pub(crate) struct Reached {
    pub code: MethodCode,
    /// Whether the method is the project's, or of a module or library of the same organisation.
    pub is_own: bool,
    pub distance: u32,
    classes_in_library: u32,
    callers: Vec<usize>,
}

impl CallGraph {
    /// Starts from every method of these classes.
    pub fn of_classes(index: &ClassIndex, classes: &[ClassName]) -> CallGraph {
        let code: Vec<_> = classes.iter().filter_map(|class| index.code(class)).collect();
        let starts: Vec<Member> = code.iter().flat_map(|code| &code.methods).map(|it| it.member.clone()).collect();
        CallGraph::of(index, &starts)
    }

    pub fn of(index: &ClassIndex, starts: &[Member]) -> CallGraph {
        let mut graph = CallGraph { methods: Vec::new(), positions: BTreeMap::new() };
        let Some(home) = starts.first().map(|start| start.owner.clone()) else { return graph };
        starts.iter().for_each(|start| graph.add(index, start, true, None));
        let mut bodies_of: BTreeMap<Member, Vec<Member>> = BTreeMap::new();
        let mut next = 0;
        while next < graph.methods.len() {
            for call in graph.methods[next].code.calls.clone() {
                for body in bodies_of.entry(call.clone()).or_insert_with(|| bodies(index, &call, &home)) {
                    graph.add(index, body, is_own(index, &body.owner, &home), Some(next));
                }
            }
            next += 1;
        }
        graph
    }

    fn add(&mut self, index: &ClassIndex, method: &Member, is_own: bool, caller: Option<usize>) {
        if let Some(&known) = self.positions.get(method) {
            return self.methods[known].callers.extend(caller);
        }
        let from = caller.map(|caller| &self.methods[caller]);
        let is_other_class = from.is_none_or(|it| it.code.member.owner != method.owner);
        let classes_in_library =
            if is_own { 0 } else { from.map_or(0, |it| it.classes_in_library) + u32::from(is_other_class) };
        if classes_in_library > MOST_CLASSES_IN_LIBRARY || self.methods.len() >= MOST_METHODS {
            return;
        }
        let class = index.code(&method.owner);
        let Some(code) = class.and_then(|it| it.method(&method.name, &method.descriptor).cloned()) else { return };
        let distance = from.map_or(0, |it| it.distance + 1);
        self.positions.insert(method.clone(), self.methods.len());
        self.methods.push(Reached { code, is_own, distance, classes_in_library, callers: Vec::from_iter(caller) });
    }

    /// The methods that call a method of this class whose name is accepted.
    pub fn callers_of<'g>(
        &'g self,
        class: &'g str,
        is_meant: impl Fn(&str) -> bool + 'g,
    ) -> impl Iterator<Item = &'g Reached> + 'g {
        self.methods.iter().filter(move |it| it.calls(class, &is_meant))
    }

    /// The starting methods that lead to one which is accepted. If a constructor does, all of them depend on it.
    pub fn leading_to(&self, is_goal: impl Fn(&Reached) -> bool) -> Vec<Member> {
        let leads = self.ways_to(is_goal);
        let starts = || self.methods.iter().zip(&leads).filter(|(method, _)| method.distance == 0);
        let is_in_constructor = starts().any(|(method, leads)| *leads && &*method.code.member.name == "<init>");
        starts().filter(|(_, leads)| **leads || is_in_constructor).map(|(it, _)| it.code.member.clone()).collect()
    }

    /// Says for each of the methods whether it is accepted, or leads to one that is.
    pub fn ways_to(&self, is_goal: impl Fn(&Reached) -> bool) -> Vec<bool> {
        let mut leads: Vec<bool> = self.methods.iter().map(is_goal).collect();
        let mut pending: Vec<usize> = (0..leads.len()).filter(|&at| leads[at]).collect();
        while let Some(callee) = pending.pop() {
            for &caller in &self.methods[callee].callers {
                if !std::mem::replace(&mut leads[caller], true) {
                    pending.push(caller);
                }
            }
        }
        leads
    }
}

impl Reached {
    pub fn calls(&self, class: &str, is_meant: impl Fn(&str) -> bool) -> bool {
        self.code.calls.iter().any(|call| call.owner.is(class) && is_meant(&call.name))
    }

    /// The texts in the method that could be a key or a name.
    pub fn words(&self) -> impl Iterator<Item = String> + '_ {
        let is_word = |text: &String| {
            (2..=40).contains(&text.len()) && text.chars().all(|it| it.is_ascii_alphanumeric() || "._-:".contains(it))
        };
        self.code.constants.iter().filter_map(|constant| Some(constant.text()?.to_string())).filter(is_word)
    }
}

/// The methods that a call may run, as far as they are worth following.
fn bodies(index: &ClassIndex, call: &Member, home: &ClassName) -> Vec<Member> {
    if index.class(&call.owner).is_none_or(|class| class.origin == Origin::Jdk) {
        return Vec::new();
    }
    let Some(found) = index.resolve_method(call) else { return Vec::new() };
    let (declared, flags) = (found.info.member_of(&found.declarer), found.info.flags);
    if !is_own(index, &call.owner, home) {
        return Vec::from_iter(flags.is_static().then_some(declared));
    }
    let mut bodies = vec![declared];
    if !flags.is_static() && !flags.is_private() && !flags.is_final() && !found.info.is_constructor() {
        let subtypes = index.subtypes(&call.owner).into_iter().filter(|subtype| is_own(index, subtype, home));
        let overrides = subtypes
            .filter_map(|name| Some(index.class(&name)?.method(&call.name, &call.descriptor)?.member_of(&name)));
        bodies.extend(overrides.take(MOST_IMPLEMENTATIONS));
    }
    bodies
}

/// A sibling module comes as a jar like any library, so it is known by the first two parts of its packages.
fn is_own(index: &ClassIndex, class: &ClassName, home: &ClassName) -> bool {
    match index.class(class).map(|class| class.origin) {
        Some(Origin::Project | Origin::Test) => true,
        Some(Origin::Dependency) => class.package().split('/').take(2).eq(home.package().split('/').take(2)),
        _ => false,
    }
}
