//! Whether the project's own tests and code use a member from outside its class.

use std::rc::Rc;
use std::sync::Arc;

use mockless_model::{ClassName, Member, Origin};
use rustc_hash::FxHashMap;

use super::Catalog;
use crate::tuning::*;

/// Who uses a member. The order is that in which ways to build an object are preferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum UsedBy {
    Tests,
    OtherClasses,
    Nobody,
}

/// The users of one class's members, by name, descriptor and whether the use writes a field.
pub(super) type Uses = FxHashMap<(Arc<str>, Arc<str>, bool), UsedBy>;

impl Catalog<'_> {
    /// Who calls or reads the member, also through a supertype of the project.
    pub(super) fn used_by(&mut self, member: &Member) -> UsedBy {
        let mut owners = if &*member.name == "<init>" { Vec::new() } else { self.index.supertypes(&member.owner) };
        owners.retain(|name| self.index.class(name).is_some_and(|class| class.origin == Origin::Project));
        owners.push(member.owner.clone());
        let key = (member.name.clone(), member.descriptor.clone(), false);
        owners.iter().filter_map(|owner| self.uses_of(owner).get(&key).copied()).min().unwrap_or(UsedBy::Nobody)
    }

    pub(super) fn written_by(&mut self, field: &Member) -> UsedBy {
        let key = (field.name.clone(), field.descriptor.clone(), true);
        self.uses_of(&field.owner).get(&key).copied().unwrap_or(UsedBy::Nobody)
    }

    fn uses_of(&mut self, class: &ClassName) -> Rc<Uses> {
        if let Some(known) = self.uses.get(class) {
            return known.clone();
        }
        let mut uses = Uses::default();
        for user in self.index.users(class).iter().take(MOST_USERS_OF_MEMBERS_READ) {
            let (Some(info), Some(code)) = (self.index.class(user), self.index.code(user)) else { continue };
            // Our own earlier tests are no evidence of how the project uses the class.
            if top_level(user) == top_level(class) || user.local().contains("Mockless") {
                continue;
            }
            let by = if info.origin == Origin::Test { UsedBy::Tests } else { UsedBy::OtherClasses };
            for method in &code.methods {
                let reads = method.calls.iter().chain(&method.reads).map(|member| (member, false));
                for (member, writes) in reads.chain(method.writes.iter().map(|member| (member, true))) {
                    if member.owner == *class {
                        let known = uses.entry((member.name.clone(), member.descriptor.clone(), writes)).or_insert(by);
                        *known = by.min(*known);
                    }
                }
            }
        }
        self.uses.entry(class.clone()).or_insert(Rc::new(uses)).clone()
    }
}

fn top_level(class: &ClassName) -> &str {
    class.as_str().split('$').next().unwrap_or_default()
}
