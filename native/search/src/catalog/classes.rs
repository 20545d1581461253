//! Chooses the classes that generated tests may use, and ranks them by their relevance to the class under test.

use std::rc::Rc;
use std::sync::Arc;

use mockless_index::{ClassIndex, Distance};
use mockless_java::frameworks::is_test_tool;
use mockless_model::{ClassInfo, ClassName, Literal, Nesting, Origin, Primitive, Type};

use super::{Catalog, TypeId, jdk};
use crate::Subject;
use crate::standing::{is_known_source, is_private_to_library};
use crate::tuning::*;

/// The classes to try for a `Class` parameter.
const USUAL_CLASSES: [&str; 8] = [
    "java/lang/String",
    "java/lang/Integer",
    "java/lang/Object",
    "java/lang/Double",
    "java/lang/Boolean",
    "java/util/List",
    "java/util/Map",
    "java/time/DayOfWeek",
];

/// Whether a generated test may use the class: it is no test, no part of a test or mocking framework, and not
/// internal to a dependency.
pub fn is_offered(index: &ClassIndex, name: &ClassName) -> bool {
    let Some(class) = index.class(name) else { return false };
    match class.origin {
        Origin::Project | Origin::Jdk => true,
        Origin::Dependency => !is_test_tool(name) && !is_private_to_library(index, name),
        Origin::Test => {
            let supertypes = index.supertypes(name);
            let is_test = |class: &ClassInfo| {
                class.methods.iter().flat_map(|method| &method.annotations).any(|it| is_test_tool(&it.name))
            };
            let mocks = index.code(name).is_some_and(|code| {
                code.methods.iter().flat_map(|method| &method.calls).any(|call| is_test_tool(&call.owner))
            });
            // Allow a nested class if it is a fake, since people often nest one in the first test that needs it.
            let is_fake = || {
                let is_own = |name: &ClassName| index.class(name).is_some_and(|it| it.origin == Origin::Project);
                class.flags.is_static() && class.interfaces.iter().filter_map(Type::class_name).any(is_own)
            };
            let is_for_testing =
                |name: &ClassName| is_test_tool(name) || index.class(name).is_some_and(|it| is_test(&it));
            let is_usable = !mocks && (class.nesting == Nesting::TopLevel || is_fake());
            is_usable && !supertypes.iter().chain([name]).any(is_for_testing)
        }
    }
}

/// The types that the target's code casts to, tests for or names in a class literal, and `with_made` those it makes.
pub(super) fn mentioned(subject: &Subject, with_made: bool) -> Vec<Type> {
    let mut types: Vec<Type> = Vec::new();
    for code in subject.target_classes.iter().filter_map(|name| subject.index.code(name)) {
        for method in &code.methods {
            let literals = method.constants.iter().filter_map(|constant| match constant {
                Literal::Class(ty) => Some(ty.clone()),
                _ => None,
            });
            let made = method.calls.iter().filter(|call| with_made && &*call.name == "<init>");
            let made = made.filter(|call| !call.owner.as_str().starts_with("java/"));
            let made = made.map(|call| Type::Class(call.owner.clone(), Vec::new()));
            for ty in method.casts.iter().cloned().chain(literals).chain(made) {
                if !types.contains(&ty) {
                    types.push(ty);
                }
            }
        }
    }
    types
}

impl Catalog<'_> {
    /// The subtypes that a test could use, most relevant first. Those of the JDK mostly come from `jdk.txt` instead.
    pub(super) fn near_subtypes(&self, name: &ClassName) -> Vec<Arc<ClassInfo>> {
        if name.is("java/lang/Object") {
            return Vec::new();
        }
        let from_jdk = self.index.class(name).is_some_and(|class| class.origin == Origin::Jdk);
        // Where the JDK has its own, a stranger's `Map` or exception is used only if the target looks for that one.
        let has_usual_one = from_jdk && jdk::supplies(self.index, name) && !name.is("java/lang/Enum");
        let is_meant = |class: &Arc<ClassInfo>| match class.origin {
            Origin::Jdk => from_jdk && class.flags.is_enum() && class.name.package() == "java/time",
            Origin::Test => true,
            _ if self.subject.family.contains(&class.name) => true,
            _ if has_usual_one => self.expected.iter().any(|ty| ty.class_name() == Some(&class.name)),
            _ => is_known_source(self.index, class, name),
        };
        let mut found: Vec<Arc<ClassInfo>> = (self.index.subtypes(name).iter())
            .filter(|subtype| !is_test_tool(subtype) && !subtype.as_str().starts_with("sun/"))
            .take(MOST_SUBTYPES_READ)
            .filter(|subtype| self.index.is_accessible(subtype, self.package) && is_offered(self.index, subtype))
            .filter_map(|subtype| self.index.class(subtype))
            .filter(is_meant)
            .collect();
        found.sort_by_key(|class| {
            let known = self.subject.target_classes.contains(&class.name)
                || self.mentioned.iter().any(|ty| ty.class_name() == Some(&class.name));
            let distance = Distance::of(&class.name, self.package);
            let is_near = self.near_callers.contains(&class.name);
            (!known, !is_near, class.deprecated, class.origin, class.flags.is_abstract(), distance)
        });
        found.truncate(MOST_SUBTYPES);
        found
    }

    /// The classes `X` for which `X.class` fits `wanted`, which is some `Class<…>` type.
    pub fn class_literals(&mut self, wanted: TypeId) -> Rc<[Type]> {
        if let Some(known) = &self.types[wanted.0].classes {
            return known.clone();
        }
        let ty = self.ty(wanted).clone();
        let mut candidates = self.usual_classes();
        candidates.extend([
            Type::INT,
            Type::array(Type::string()),
            Type::array(Type::INT),
            Type::Primitive(Primitive::Long),
        ]);
        let bound = ty.arguments().first().map_or_else(Type::object, Type::erased);
        let subtypes = bound.class_name().map(|name| self.near_subtypes(name)).unwrap_or_default();
        candidates.extend(subtypes.iter().map(|class| class.generic_type().erased()));
        candidates.push(bound);
        candidates.retain(|candidate| {
            let literal = Literal::Class(candidate.clone()).ty();
            self.can_offer(candidate) && literal.is_some_and(|literal| self.index.is_assignable(&literal, &ty))
        });
        let candidates: Rc<[Type]> = candidates.into();
        self.types[wanted.0].classes = Some(candidates.clone());
        candidates
    }

    pub(super) fn usual_classes(&self) -> Vec<Type> {
        let usual = USUAL_CLASSES.iter().map(|name| Type::class(name));
        let target = Type::Class(self.subject.target.clone(), Vec::new());
        usual.chain([target]).chain(self.mentioned.iter().cloned()).filter(|ty| self.can_offer(ty)).collect()
    }
}
