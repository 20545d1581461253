//! Chooses what fills a field or parameter, as a container does: by type, qualifier, profile, `@Primary` and name.

use std::sync::Arc;

use mockless_index::ClassIndex;
use mockless_model::{Annotation, AnnotationValue, Block, ClassInfo, ClassName, Literal, MethodInfo, Origin, Type};
use mockless_module::Module;
use mockless_search::{fake_of, is_decorator, is_known_source, is_offered, is_own_code};

use super::{lower_first, plain};
use crate::components::{self, Point, constructor, find, has_any, is_factory, stereotype};
use crate::properties::Properties;

pub struct Container<'a> {
    pub index: &'a ClassIndex,
    pub properties: &'a Properties,
    pub target: ClassName,
    /// The types that the embedded database supplies.
    pub given: Vec<Type>,
    /// The database's repositories that the test's package cannot name, each with the block that gets it.
    pub hidden: Vec<(ClassName, Arc<Block>)>,
    /// Whether the target may open a file by its name, so that a setting which names one gets a temporary path.
    pub opens_files: bool,
    /// The names in the option `fakeTypes`.
    pub forced: &'a [String],
    pub may_reflect: bool,
}

#[derive(Clone)]
pub enum Choice {
    /// An object of this type comes from outside the graph.
    Given(Type),
    Plain(Arc<Block>),
    Fake(Arc<ClassInfo>),
    Class(Arc<ClassInfo>),
    /// A `@Bean` method, with its class.
    Factory(Arc<ClassInfo>, MethodInfo),
}

struct Candidate {
    choice: Choice,
    names: Vec<String>,
    /// Its own annotations, and for a `@Bean` method those of its class too.
    annotations: Vec<Annotation>,
    is_declared: bool,
}

impl<'a> Container<'a> {
    pub fn new(module: &'a Module, properties: &'a Properties, target: &ClassName) -> Self {
        let search = &module.settings.search;
        let (forced, may_reflect) = (&search.fake_types[..], search.inject_fields);
        Container {
            index: &module.index,
            properties,
            target: target.clone(),
            given: Vec::new(),
            hidden: Vec::new(),
            opens_files: false,
            forced,
            may_reflect,
        }
    }

    /// What to inject into a point of the class `holder`. `None` if nothing will do.
    pub fn choose(&self, point: &Point, holder: &ClassName) -> Option<Choice> {
        let class = self.index.class(point.ty.class_name()?)?;
        let fake = self.fake(&class.name);
        if fake.is_some() && self.is_forced(&class.name) {
            return fake;
        }
        let fitting = || self.given.iter().filter(|ty| self.index.is_assignable(ty, &point.ty));
        if let Some(ty) = fitting().find(|ty| **ty == point.ty).or_else(|| fitting().next()) {
            return Some(Choice::Given(ty.clone()));
        }
        let candidates = self.candidates(point, holder);
        let own = candidates.into_iter().next().map(|it| it.choice);
        if let Some(block) = plain::block(self.index, &point.ty) {
            // The project's own mapper decides what its JSON looks like, so it is used if it needs nothing unusual.
            let is_simple = |it: &Choice| match it {
                Choice::Factory(_, method) => method.params.iter().all(|it| plain::block(self.index, &it.ty).is_some()),
                _ => false,
            };
            let own = own.filter(|it| class.simple_name() == "ObjectMapper" && is_simple(it));
            return own.or(Some(Choice::Plain(Arc::new(block))));
        }
        match fake.or(own) {
            Some(Choice::Class(class)) => Some(self.fake(&class.name).unwrap_or(Choice::Class(class))),
            None if !self.is_own(&class) => self.of_library(&class).map(Choice::Class),
            other => other,
        }
    }

    /// Every bean of a type, for a point that takes a list of them.
    pub fn all(&self, point: &Point, holder: &ClassName) -> Vec<Choice> {
        let mut candidates = self.candidates(point, holder);
        candidates.retain(|it| it.is_declared && self.is_active(&it.annotations));
        let order = |it: &Candidate| find(&it.annotations, &["Order", "Priority"])?.literal("value")?.bits();
        candidates.sort_by_key(|it| order(it).map_or(i64::MAX, |(_, order)| order));
        if candidates.is_empty() {
            return Vec::from_iter(self.choose(point, holder));
        }
        let or_fake = |choice: Choice| match &choice {
            Choice::Class(class) => self.fake(&class.name).unwrap_or(choice),
            _ => choice,
        };
        candidates.into_iter().map(|it| or_fake(it.choice)).collect()
    }

    pub fn hidden_repository(&self, ty: &Type) -> Option<&Arc<Block>> {
        self.hidden.iter().find(|(class, _)| ty.class_name() == Some(class)).map(|(_, block)| block)
    }

    pub fn is_forced(&self, class: &ClassName) -> bool {
        self.forced.iter().any(|name| is_named(self.index, class, name))
    }

    /// Whether the class is of the project, or of a module that is built along with it.
    pub fn is_own(&self, class: &ClassInfo) -> bool {
        is_own_code(class, &self.target)
    }

    pub fn can_construct(&self, class: &ClassInfo) -> bool {
        let package = self.target.package();
        !class.flags.is_abstract()
            && !class.flags.is_enum()
            && !class.is_inner()
            && class.type_params.is_empty()
            && self.index.is_accessible(&class.name, package)
            && constructor(self.index, class).is_some_and(|it| it.flags.is_visible(&class.name, package))
    }

    pub fn fake(&self, class: &ClassName) -> Option<Choice> {
        let is_usable = |fake: &Arc<ClassInfo>| self.index.is_accessible(&fake.name, self.target.package());
        fake_of(self.index, class).filter(|fake| *class != self.target && is_usable(fake)).map(Choice::Fake)
    }

    /// The beans that fit the point, the one that a container would take first.
    fn candidates(&self, point: &Point, holder: &ClassName) -> Vec<Candidate> {
        let (index, mut found) = (self.index, Vec::new());
        let Some(wanted) = point.ty.class_name().filter(|it| !it.is("java/lang/Object")) else { return found };
        let family = std::iter::once(wanted.clone()).chain(index.subtypes(wanted));
        for (position, name) in family.enumerate() {
            let Some(class) = index.class(&name).filter(|it| position == 0 || self.is_own(it)) else { continue };
            found.extend(self.factories(&class, &point.ty, holder));
            let is_declared = stereotype(index, &class).is_some() || name == self.target;
            let is_wanted = index.class(wanted).is_some_and(|it| self.is_own(&it));
            let fits = index.is_assignable(&class.generic_type(), &point.ty) && name != *holder;
            let is_helper = class.origin == Origin::Test
                && (!is_offered(index, &name) || mockless_search::is_our_fake(&class) || is_decorator(&class, wanted));
            if fits && self.is_own(&class) && (is_declared || is_wanted) && !is_helper && self.can_construct(&class) {
                let given = [stereotype(index, &class), find(&class.annotations, &["Qualifier"])].into_iter().flatten();
                let mut names: Vec<String> = given.filter_map(|it| it.text("value")).collect();
                names.push(lower_first(class.simple_name()));
                let annotations = class.annotations.clone();
                found.push(Candidate { choice: Choice::Class(class), names, annotations, is_declared });
            }
        }
        let qualifier = point.qualifier();
        let is_qualifier =
            |it: &&Annotation| index.class(&it.name).is_some_and(|it| has_any(&it.annotations, &["Qualifier"]));
        let marks: Vec<&Annotation> = point.annotations.iter().filter(is_qualifier).collect();
        found.sort_by_cached_key(|it| {
            let class = if let Choice::Class(class) = &it.choice { Some(class) } else { None };
            (
                !qualifier.as_ref().is_some_and(|name| it.names.contains(name)),
                !marks.iter().all(|mark| it.annotations.contains(mark)),
                class.is_none_or(|class| class.name != self.target),
                class.is_none_or(|class| class.origin != Origin::Test || !needs_nothing(index, class)),
                !self.is_active(&it.annotations),
                !it.is_declared,
                !has_any(&it.annotations, &["Primary"]),
                !it.names.contains(&point.name),
                has_any(&it.annotations, &["ConditionalOnMissingBean", "Fallback", "Alternative"]),
                class.is_some_and(|class| is_decorator(class, wanted)),
            )
        });
        found
    }

    /// The `@Bean` methods that are declared to return this class.
    fn factories(&self, class: &ClassInfo, wanted: &Type, holder: &ClassName) -> Vec<Candidate> {
        let mut found = Vec::new();
        for member in self.index.suppliers(&class.name) {
            let Some(owner) = self.index.class(&member.owner) else { continue };
            let Some(method) = owner.method(&member.name, &member.descriptor).filter(|it| is_factory(it)) else {
                continue;
            };
            let fits = self.index.is_assignable(&method.returns, wanted) && method.type_params.is_empty();
            if !fits || !self.is_own(&owner) || owner.origin == Origin::Test {
                continue;
            }
            let is_callable = method.flags.is_visible(&owner.name, self.target.package()) && self.can_construct(&owner);
            let choice = match self.only_constructs(&owner, method) {
                Some(made) if made.name == *holder => continue,
                Some(made) => Choice::Class(made),
                None if is_callable => Choice::Factory(owner.clone(), method.clone()),
                None => continue,
            };
            let given = method.annotations.iter().filter(|it| ["Bean", "Qualifier", "Named"].contains(&it.local()));
            let given = given.flat_map(|it| it.all("name").iter().chain(it.all("value")));
            let names = given.filter_map(AnnotationValue::text).chain([method.name.to_string()]).collect();
            let annotations = [&method.annotations[..], &owner.annotations].concat();
            found.push(Candidate { choice, names, annotations, is_declared: true });
        }
        found
    }

    /// The class of which a `@Bean` method only calls the constructor, which a test can then do itself.
    fn only_constructs(&self, owner: &ClassInfo, method: &MethodInfo) -> Option<Arc<ClassInfo>> {
        let code = self.index.code(&owner.name)?;
        let body = code.method(&method.name, &method.descriptor)?;
        let mut calls = body.calls.iter().filter(|call| call.owner != owner.name);
        let (call, None) = (calls.next()?, calls.next()) else { return None };
        let made = self.index.class(&call.owner).filter(|it| self.is_own(it) && self.can_construct(it))?;
        let params = &made.method(&call.name, &call.descriptor).filter(|it| it.is_constructor())?.params;
        let takes_values = params.iter().any(|param| super::settings::is_value(self.index, &param.ty));
        let is_configured = components::settings_prefix(&method.annotations).is_some();
        (!takes_values && !is_configured).then_some(made)
    }

    /// The class that a library offers for its own type, if that needs no arguments.
    fn of_library(&self, wanted: &Arc<ClassInfo>) -> Option<Arc<ClassInfo>> {
        let is_ready = |class: &Arc<ClassInfo>| {
            self.can_construct(class)
                && !class.deprecated
                && constructor(self.index, class).is_some_and(|it| it.params.is_empty())
        };
        if wanted.origin == Origin::Jdk || !wanted.flags.is_abstract() {
            return Some(wanted.clone()).filter(|it| it.origin != Origin::Jdk && is_ready(it));
        }
        let name = wanted.simple_name();
        // A factory of connections is of no use without its server.
        if name.ends_with("Factory") {
            return None;
        }
        let stem = name.trim_end_matches("Operations");
        let is_alike = |it: &ClassInfo| {
            it.simple_name().contains(stem) || (name.ends_with("Template") && it.simple_name().ends_with("Template"))
        };
        let subtypes = self.index.subtypes(&wanted.name).into_iter().filter_map(|name| self.index.class(&name));
        let subtypes = subtypes.filter(|it| it.origin == Origin::Dependency && is_alike(it) && is_ready(it));
        let known =
            subtypes.filter(|it| is_offered(self.index, &it.name) && is_known_source(self.index, it, &wanted.name));
        known.min_by_key(|it| (!it.simple_name().starts_with("Mock"), it.simple_name().len()))
    }

    /// Whether a bean's profile and its condition on a setting hold. The profile of the class under test always does.
    fn is_active(&self, annotations: &[Annotation]) -> bool {
        let texts = |it: &Annotation, name| it.all(name).iter().filter_map(AnnotationValue::text).collect::<Vec<_>>();
        let target = self.index.class(&self.target);
        let own = target.as_ref().and_then(|it| find(&it.annotations, &["Profile"])).map(|it| texts(it, "value"));
        let holds = |profile: &String| match &own {
            Some(own) if !own.iter().any(|it| self.properties.is_active(it)) => own.contains(profile),
            _ => self.properties.is_active(profile),
        };
        let is_set = |condition: &Annotation| {
            let prefix =
                condition.text("prefix").map(|it| it.trim_end_matches('.').to_owned() + ".").unwrap_or_default();
            [texts(condition, "name"), texts(condition, "value")].concat().iter().all(|name| {
                match (self.properties.get(&format!("{prefix}{name}")), condition.text("havingValue")) {
                    (None, _) => condition.literal("matchIfMissing") == Some(&Literal::Boolean(true)),
                    (Some(value), Some(wanted)) => value.eq_ignore_ascii_case(&wanted),
                    (Some(value), None) => value != "false",
                }
            })
        };
        annotations.iter().all(|annotation| match annotation.local() {
            "Profile" => texts(annotation, "value").iter().any(holds),
            "ConditionalOnProperty" => is_set(annotation),
            _ => true,
        })
    }
}

/// Whether an option's `name` means this class: its simple name or its full one.
pub fn is_named(index: &ClassIndex, class: &ClassName, name: &str) -> bool {
    class.local().rsplit('$').next() == Some(name) || class.binary() == name || index.source_name(class) == name
}

/// Whether a helper among the project's tests is ready for use, and does not wait to be given its answers.
fn needs_nothing(index: &ClassIndex, class: &ClassInfo) -> bool {
    constructor(index, class).is_some_and(|it| it.params.is_empty())
}
