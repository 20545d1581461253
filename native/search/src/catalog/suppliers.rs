//! Finds the members of other classes that give an object of a class: its builders, factories and getters.

use std::sync::Arc;

use mockless_index::Distance;
use mockless_model::{ClassInfo, ClassName, Member, OpKind, Origin, Type};

use super::costs::is_factory_name;
use super::{Catalog, Source, is_offered};
use crate::standing::{is_known_source, is_same_library};
use crate::tuning::*;

impl Catalog<'_> {
    /// Methods and fields of any class whose declared type is exactly `class`, such as builders, factories and getters.
    pub(super) fn supplied(&mut self, class: &ClassInfo, wanted: &Type, most: usize) -> Vec<Source> {
        let mut suppliers: Vec<(Arc<ClassInfo>, Member)> = (self.index.suppliers(&class.name).into_iter())
            .filter(|member| {
                self.index.is_accessible(&member.owner, self.package) && is_offered(self.index, &member.owner)
            })
            .filter_map(|member| Some((self.index.class(&member.owner)?, member)))
            .filter(|(owner, member)| self.is_meant_supplier(owner, member, class))
            .collect();
        suppliers.sort_by_key(|(owner, member)| {
            let params = member.descriptor.split(')').next().unwrap_or_default();
            let is_circular =
                params.contains(&class.generic_type().descriptor()) || self.index.is_subclass(&owner.name, &class.name);
            let distance = Distance::of(&owner.name, self.package);
            (is_circular, owner.origin, distance, member.descriptor.matches(';').count())
        });
        let mut ops = Vec::new();
        for (owner, member) in suppliers {
            if ops.len() >= most {
                break;
            }
            match owner.method(&member.name, &member.descriptor) {
                Some(method) => ops.extend(self.variants(&owner, method, wanted)),
                None => ops.extend(self.named_field_op(&owner, &member.name, wanted)),
            }
        }
        ops.into_iter().map(Source::Op).collect()
    }

    /// Whether a person would look to this member for a `made`. In a dependency, many a getter happens to return one.
    fn is_meant_supplier(&self, owner: &ClassInfo, member: &Member, made: &ClassInfo) -> bool {
        if owner.origin != Origin::Dependency {
            return !self.needs_container(owner, member);
        }
        let is_static = match owner.method(&member.name, &member.descriptor) {
            Some(method) => method.flags.is_static(),
            None => owner.fields.iter().any(|field| field.name == member.name && field.flags.is_static()),
        };
        let is_factory = is_static
            || is_factory_name(&member.name)
            || ["Builder", "Factory"].iter().any(|ending| owner.name.local().ends_with(ending));
        if is_factory {
            is_known_source(self.index, owner, &made.name)
        } else {
            is_same_library(&owner.name, &made.name) && !self.has_direct_maker(made)
        }
    }

    /// Whether this is a `@Bean` method that reads an injected field, which is null unless a container made its class.
    fn needs_container(&self, owner: &ClassInfo, member: &Member) -> bool {
        let (Some(method), Some(code)) = (owner.method(&member.name, &member.descriptor), self.index.code(&owner.name))
        else {
            return false;
        };
        let is_injected =
            |read: &Member| owner.fields.iter().any(|it| it.name == read.name && !it.annotations.is_empty());
        method.annotations.iter().any(|annotation| annotation.local() == "Bean")
            && code.method(&member.name, &member.descriptor).is_some_and(|body| body.reads.iter().any(is_injected))
    }

    /// Methods that make this class but are declared to return a supertype of it.
    pub(super) fn downcasts(&mut self, class: &ClassInfo, wanted: &Type) -> Vec<Source> {
        let mut found = Vec::new();
        if !wanted.arguments().is_empty() {
            // Offer none for a generic type, because the cast to it would be unchecked.
            return found;
        }
        for user in self.index.users(&class.name).iter().take(MOST_USERS_READ) {
            let (Some(owner), Some(code)) = (self.index.class(user), self.index.code(user)) else { continue };
            let mut makers: Vec<&Member> = Vec::new();
            for _ in 0..FACTORY_CALL_DEPTH {
                for method in &code.methods {
                    let makes =
                        |call: &Member| (&*call.name == "<init>" && call.owner == class.name) || makers.contains(&call);
                    if method.calls.iter().any(makes) && !makers.contains(&&method.member) {
                        makers.push(&method.member);
                    }
                }
            }
            for maker in makers.iter().filter_map(|maker| owner.method(&maker.name, &maker.descriptor)) {
                let is_wider = |name: &ClassName| *name != class.name && self.index.is_subclass(&class.name, name);
                let wider = maker.returns.class_name().is_some_and(is_wider);
                if wider && is_offered(self.index, user) && maker.flags.is_visible(user, self.package) {
                    let Some(op) = self.member_op(&owner, maker, None, &Type::object()) else { continue };
                    let cast = self.plain_op(OpKind::Cast, vec![self.op(op).op.returns.clone()], wanted.clone());
                    found.push(Source::Downcast(op, cast));
                }
            }
        }
        found.truncate(MOST_SUPPLIERS);
        found
    }
}
