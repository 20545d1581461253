//! Follows a method's calls through the project's code and its beans, to find all that it can call and read.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use mockless_index::ClassIndex;
use mockless_model::{ClassName, Member, MethodCode, Nesting, Origin, Type};

use crate::standing::is_own_code;
use crate::tuning::*;

#[derive(Default)]
pub struct Reached {
    /// What the reached code calls, in the order in which it comes to that.
    pub calls: Vec<Member>,
    /// The types that the project's code casts to.
    pub casts: Vec<Type>,
    /// By the name of a field, each class through which it is read, and how.
    reads: BTreeMap<Arc<str>, Vec<(ClassName, Reading)>>,
}

/// What code does with a field's value. The one that depends more on it is the greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reading {
    /// The value goes straight into a setter, so a null does no harm.
    Copied,
    Used,
}

impl Reached {
    /// `beans` are the classes that stand behind interfaces, and `home` is any class of the project.
    pub fn from(index: &ClassIndex, starts: &[Member], beans: &[ClassName], home: &ClassName) -> Reached {
        let (reached, seen, called) = Default::default();
        let mut walk = Walk { index, beans, home, reached, seen, called };
        starts.iter().for_each(|start| walk.call(start, Reading::Used));
        walk.reached
    }

    /// How a field of an object of this class is read, if it is.
    pub fn reading(&self, index: &ClassIndex, class: &ClassName, field: &str) -> Option<Reading> {
        let reads = self.reads.get(field)?.iter().filter(|(owner, _)| index.is_subclass(class, owner));
        reads.map(|(_, reading)| *reading).max()
    }
}

struct Walk<'a> {
    index: &'a ClassIndex,
    beans: &'a [ClassName],
    home: &'a ClassName,
    reached: Reached,
    /// The methods whose code has been read, each with the class of the object that it ran on.
    seen: BTreeSet<(Member, ClassName)>,
    called: BTreeSet<Member>,
}

impl Walk<'_> {
    fn call(&mut self, call: &Member, reading: Reading) {
        let index = self.index;
        if self.called.insert(call.clone()) {
            self.reached.calls.push(call.clone());
        }
        let Some(owner) = index.class(&call.owner).filter(|it| !it.name.is("java/lang/Object")) else { return };
        let is_virtual = !call.name.starts_with('<');
        let beans = self.beans.iter().filter(|bean| is_virtual && index.is_subclass(bean, &call.owner));
        let mut receivers: Vec<&ClassName> = beans.collect();
        if is_own_code(&owner, self.home) && !receivers.contains(&&call.owner) {
            let is_replaced = |bean: &&ClassName| index.class(bean).is_some_and(|it| it.origin == Origin::Test);
            if receivers.is_empty() || !receivers.iter().all(is_replaced) {
                receivers.push(&call.owner);
            }
        }
        for receiver in receivers {
            let method = Member { owner: receiver.clone(), ..call.clone() };
            let declarer = index.resolve_method(&method).map_or(receiver.clone(), |found| found.declarer);
            self.enter(&Member { owner: declarer, ..method }, receiver, reading);
        }
        // Whoever is given an anonymous class may call any of its methods.
        if !is_virtual && matches!(owner.nesting, Nesting::Local { .. }) {
            for method in owner.methods.iter().filter(|it| !it.is_constructor()) {
                self.enter(&method.member_of(&owner.name), &owner.name, Reading::Used);
            }
        }
    }

    fn enter(&mut self, method: &Member, receiver: &ClassName, reading: Reading) {
        let is_of_jdk = self.index.class(&method.owner).is_none_or(|class| class.origin == Origin::Jdk);
        let Some(code) = (!is_of_jdk).then(|| self.index.code(&method.owner)).flatten() else { return };
        let Some(body) = code.method(&method.name, &method.descriptor) else { return };
        if body.calls.is_empty() {
            return self.note_reads(body, receiver, reading);
        }
        if self.seen.len() >= MOST_REACHED_METHODS || !self.seen.insert((method.clone(), receiver.clone())) {
            return;
        }
        self.note_reads(body, receiver, Reading::Used);
        if self.index.class(&method.owner).is_some_and(|class| class.origin != Origin::Test) {
            self.reached.casts.extend(body.casts.iter().cloned());
        }
        for (position, call) in body.calls.iter().enumerate() {
            let is_copied = body.calls.get(position + 1).is_some_and(|next| next.name.starts_with("set"));
            self.call(call, if is_copied { Reading::Copied } else { Reading::Used });
        }
    }

    fn note_reads(&mut self, body: &MethodCode, receiver: &ClassName, reading: Reading) {
        for field in &body.reads {
            // Two fakes may inherit one field, and only the one that is called reads it.
            let is_of_fake = self.index.class(receiver).is_some_and(|class| class.origin == Origin::Test);
            let owner = if is_of_fake && field.owner == body.member.owner { receiver } else { &field.owner };
            let reads = self.reached.reads.entry(field.name.clone()).or_default();
            if !reads.contains(&(owner.clone(), reading)) {
                reads.push((owner.clone(), reading));
            }
        }
    }
}
