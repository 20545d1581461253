//! The project's methods that lead to the class under test, found by walking the call graph backwards.

use std::sync::Arc;

use mockless_index::ClassIndex;
use mockless_model::{ClassInfo, ClassName, Member, MethodInfo, Origin, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::standing::is_api;
use crate::tuning::*;

/// A virtual call counts as a call of every override, so many of these methods never get there. Runs must confirm them.
#[derive(Default)]
pub(crate) struct Callers {
    /// The methods of the target come first, and then the others, nearest first.
    methods: Vec<Caller>,
    positions: FxHashMap<Member, usize>,
    own_count: usize,
    /// For each class with such a method, the fewest calls from it to the target.
    distances: FxHashMap<ClassName, u32>,
}

struct Caller {
    member: Member,
    distance: u32,
    callees: Vec<usize>,
    /// Whether a method of the public API, other than this one, leads here.
    has_public_caller: bool,
}

impl Callers {
    pub fn new(index: &ClassIndex, own: &[Member]) -> Callers {
        let mut callers = Callers { own_count: own.len(), ..Callers::default() };
        for method in own {
            callers.add(method, 0);
        }
        let mut sites = CallSites { index, scanned: FxHashSet::default(), by_callee: FxHashMap::default() };
        let mut known_owners = FxHashSet::default();
        // What throws an exception is no way to test it, since a test of that sees only the exception's class.
        let throwable = ClassName::new("java/lang/Throwable");
        let is_exception = own.iter().all(|method| index.is_subclass(&method.owner, &throwable));
        let mut next = 0;
        while next < callers.methods.len() && !is_exception {
            let (method, distance) = (callers.methods[next].member.clone(), callers.methods[next].distance);
            if known_owners.insert(method.owner.clone()) {
                sites.scan_users_of(&method.owner);
            }
            for caller in sites.callers_of(&method) {
                if let Some(&known) = callers.positions.get(&caller) {
                    callers.methods[known].callees.push(next);
                } else if callers.methods.len() < own.len() + MOST_CALLERS {
                    callers.add(&caller, distance + 1).callees.push(next);
                }
            }
            next += 1;
        }
        callers.mark_public_routes(index);
        callers
    }

    fn add(&mut self, member: &Member, distance: u32) -> &mut Caller {
        let position = self.methods.len();
        self.positions.insert(member.clone(), position);
        self.distances.entry(member.owner.clone()).or_insert(distance);
        self.methods.push(Caller { member: member.clone(), distance, callees: Vec::new(), has_public_caller: false });
        &mut self.methods[position]
    }

    fn mark_public_routes(&mut self, index: &ClassIndex) {
        let is_public = |member: &Member| {
            let is_open = declaration(index, member).is_some_and(|(_, method)| method.flags.is_public());
            is_open && is_api(index, &member.owner)
        };
        let mut pending: Vec<usize> =
            (0..self.methods.len()).filter(|&position| is_public(&self.methods[position].member)).collect();
        while let Some(position) = pending.pop() {
            for callee in self.methods[position].callees.clone() {
                if !std::mem::replace(&mut self.methods[callee].has_public_caller, true) {
                    pending.push(callee);
                }
            }
        }
    }

    /// Whether the method leads to the target, and no public method leads to it.
    pub fn is_outermost(&self, method: &Member) -> bool {
        self.positions.get(method).is_some_and(|&position| !self.methods[position].has_public_caller)
    }

    pub fn has_public_caller(&self, method: &Member) -> bool {
        self.positions.get(method).is_some_and(|&position| self.methods[position].has_public_caller)
    }

    pub fn distance_of_class(&self, class: &ClassName) -> Option<u32> {
        self.distances.get(class).copied()
    }

    /// The classes from which at most `distance` calls lead to the target, nearest first.
    pub fn classes_within(&self, distance: u32) -> Vec<ClassName> {
        let mut seen = FxHashSet::default();
        let near = self.methods.iter().take_while(|method| method.distance <= distance);
        near.map(|method| &method.member.owner).filter(|owner| seen.insert(*owner)).cloned().collect()
    }

    /// The target's methods that this one may lead to, by their positions in `own`, each with the calls that it takes.
    pub fn reached_from(&self, method: &Member) -> Vec<(usize, i32)> {
        let Some(&start) = self.positions.get(method) else { return Vec::new() };
        let mut is_seen = vec![false; self.methods.len()];
        is_seen[start] = true;
        let (mut found, mut next) = (vec![(start, 0)], 0);
        while let Some(&(position, calls)) = found.get(next) {
            for &callee in &self.methods[position].callees {
                if !std::mem::replace(&mut is_seen[callee], true) {
                    found.push((callee, calls + 1));
                }
            }
            next += 1;
        }
        found.retain(|(position, _)| *position < self.own_count);
        found
    }

    /// The methods of other classes that a test in `package` can call, those that are plainest to call first.
    pub fn entries(&self, index: &ClassIndex, package: &str) -> Vec<Member> {
        let mut entries = Vec::new();
        for Caller { member, distance, .. } in &self.methods[self.own_count..] {
            let Some((class, method)) = declaration(index, member) else { continue };
            let is_callable = method.flags.is_visible(&class.name, package)
                && !method.flags.is_synthetic()
                && &*method.name != "<clinit>"
                && index.is_accessible(&class.name, package);
            if is_callable {
                entries.push((distance / CALLS_WORTH_A_POINT + awkwardness(index, &class, &method), member));
            }
        }
        entries.sort();
        entries.into_iter().map(|(_, member)| member.clone()).collect()
    }
}

/// How much it takes to call the method from a test, and to see what came of it.
fn awkwardness(index: &ClassIndex, class: &ClassInfo, method: &MethodInfo) -> u32 {
    let is_object = |ty: &Type| ty.class_name().is_some_and(|name| name.package() != "java/lang");
    let has_receiver = !method.flags.is_static() && !method.is_constructor();
    let objects = method.params.iter().filter(|param| is_object(&param.ty)).count() + usize::from(has_receiver);
    let is_for_users = method.flags.is_public() && !method.deprecated && is_api(index, &class.name);
    // A yes or no, as from `isValid`, shows little of what the target did.
    let shows_little = method.returns.unboxed().is_some() || (method.returns == Type::Void && method.flags.is_static());
    AWKWARDNESS_OF_PARAMETER * method.params.len().max(1) as u32
        + AWKWARDNESS_OF_OBJECT * objects as u32
        + AWKWARDNESS_OF_MEAGRE_RESULT * u32::from(shows_little)
        + AWKWARDNESS_OF_INTERNAL_ENTRY * u32::from(!is_for_users)
}

fn declaration(index: &ClassIndex, member: &Member) -> Option<(Arc<ClassInfo>, MethodInfo)> {
    let class = index.class(&member.owner)?;
    let method = class.method(&member.name, &member.descriptor)?.clone();
    Some((class, method))
}

/// The calls in those of the project's classes that have been read so far.
struct CallSites<'a> {
    index: &'a ClassIndex,
    scanned: FxHashSet<ClassName>,
    /// For a method's name and descriptor, the class that each call names, and the method that makes the call.
    by_callee: FxHashMap<Signature, Vec<(ClassName, Member)>>,
}

type Signature = (Arc<str>, Arc<str>);

impl CallSites<'_> {
    /// Reads the classes that may call a method of this one. A call of an inherited method names the subclass.
    fn scan_users_of(&mut self, class: &ClassName) {
        let index = self.index;
        let mut named = index.subtypes(class);
        named.retain(|subtype| self.is_ours(subtype));
        named.push(class.clone());
        for user in named.iter().flat_map(|name| index.users(name).into_iter().chain([name.clone()])) {
            if self.scanned.insert(user.clone()) && self.is_ours(&user) {
                self.scan(&user);
            }
        }
    }

    fn scan(&mut self, class: &ClassName) {
        let Some(code) = self.index.code(class) else { return };
        let initialiser: Signature = ("<clinit>".into(), "()V".into());
        for method in &code.methods {
            for call in &method.calls {
                let sites = self.by_callee.entry((call.name.clone(), call.descriptor.clone())).or_default();
                sites.push((call.owner.clone(), method.member.clone()));
            }
            // To read a constant counts as a call of the initialiser that made it, as for `return Plain.INSTANCE`.
            for field in &method.reads {
                if self.is_our_constant(field) {
                    let sites = self.by_callee.entry(initialiser.clone()).or_default();
                    sites.push((field.owner.clone(), method.member.clone()));
                }
            }
        }
    }

    fn callers_of(&self, method: &Member) -> Vec<Member> {
        let Some((class, info)) = declaration(self.index, method) else { return Vec::new() };
        let is_inherited = !method.name.starts_with('<') && !info.flags.is_private();
        let may_name_it =
            |named: &ClassName| *named == class.name || (is_inherited && self.index.is_subclass(named, &class.name));
        let sites = self.by_callee.get(&(method.name.clone(), method.descriptor.clone())).into_iter().flatten();
        let mut callers: Vec<Member> = sites.filter(|(named, _)| may_name_it(named)).map(|it| it.1.clone()).collect();
        if !is_inherited || info.flags.is_static() {
            return callers;
        }
        for supertype in self.index.supertypes(&class.name).iter().filter_map(|name| self.index.class(name)) {
            let Some(overridden) = supertype.method(&method.name, &method.descriptor) else { continue };
            if supertype.origin == Origin::Project {
                callers.push(overridden.member_of(&supertype.name));
            } else if !supertype.name.is("java/lang/Object") {
                // A library calls this method back, out of our sight. So whatever makes the object may lead to it.
                let constructors = class.methods.iter().filter(|method| method.is_constructor());
                callers.extend(constructors.map(|constructor| constructor.member_of(&class.name)));
            }
        }
        callers
    }

    fn is_ours(&self, class: &ClassName) -> bool {
        self.index.class(class).is_some_and(|class| class.origin == Origin::Project)
    }

    fn is_our_constant(&self, field: &Member) -> bool {
        let Some(owner) = self.index.class(&field.owner).filter(|it| it.origin == Origin::Project) else {
            return false;
        };
        let is_object = field.descriptor.starts_with('L');
        is_object && owner.fields.iter().any(|declared| declared.flags.is_static() && declared.name == field.name)
    }
}
