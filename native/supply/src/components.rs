//! Reads what the annotations of Spring, Jakarta, `javax`, Guice and MicroProfile say about a class.

use mockless_index::ClassIndex;
pub use mockless_java::reflection::INJECTIONS;
use mockless_model::{Annotation, Bindings, ClassInfo, ClassName, FieldInfo, MethodInfo, Origin, Type};

const CONTAINERS: [&str; 5] =
    ["org/springframework/", "javax/", "jakarta/", "com/google/inject/", "org/eclipse/microprofile/"];
const STEREOTYPES: [&str; 12] = [
    "Component",
    "Service",
    "Repository",
    "Controller",
    "RestController",
    "Configuration",
    "ControllerAdvice",
    "Named",
    "Singleton",
    "ApplicationScoped",
    "RequestScoped",
    "Stateless",
];

/// A field or parameter that a container fills.
#[derive(Clone)]
pub struct Point {
    pub name: String,
    pub ty: Type,
    pub annotations: Vec<Annotation>,
}

impl Point {
    pub fn of_field(field: &FieldInfo) -> Point {
        Point { name: field.name.to_string(), ty: field.ty.clone(), annotations: field.annotations.clone() }
    }

    /// One for each parameter. A setter's own annotations are about its parameter.
    pub fn of_method(method: &MethodInfo) -> Vec<Point> {
        let property = method.name.strip_prefix("set").filter(|rest| !rest.is_empty() && method.params.len() == 1);
        let point = |param: &mockless_model::Param| {
            let of_type = || param.ty.class_name().and_then(|it| it.local().rsplit('$').next());
            let name = property.or(param.name.as_deref()).or_else(of_type).unwrap_or("value");
            let shared = method.annotations.iter().filter(|_| property.is_some());
            let annotations = param.annotations.iter().chain(shared).cloned().collect();
            Point { name: lower_first(name), ty: param.ty.clone(), annotations }
        };
        method.params.iter().map(point).collect()
    }

    /// The text, with placeholders, that the point gets from the settings.
    pub fn placeholder(&self) -> Option<String> {
        if let Some(property) = find(&self.annotations, &["ConfigProperty"]) {
            let default = property.text("defaultValue").map(|it| format!(":{it}")).unwrap_or_default();
            return Some(format!("${{{}{default}}}", property.text("name")?));
        }
        find(&self.annotations, &["Value"])?.text("value")
    }

    pub fn is_setting(&self) -> bool {
        self.placeholder().is_some()
    }

    /// The name of the bean that the point asks for.
    pub fn qualifier(&self) -> Option<String> {
        let by_resource = || find(&self.annotations, &["Resource"])?.text("name");
        find(&self.annotations, &["Qualifier", "Named"]).and_then(|it| it.text("value")).or_else(by_resource)
    }
}

/// Whether a container makes objects of this class.
pub fn is_component(index: &ClassIndex, class: &ClassInfo) -> bool {
    let has_injected_constructor =
        || class.methods.iter().any(|it| it.is_constructor() && has_any(&it.annotations, &INJECTIONS));
    stereotype(index, class).is_some()
        || needs_injection(index, class)
        || has_injected_constructor()
        || constructor_in_factory(index, class).is_some()
}

pub fn stereotype<'c>(index: &ClassIndex, class: &'c ClassInfo) -> Option<&'c Annotation> {
    let is_composed = |it: &&Annotation| index.class(&it.name).is_some_and(|it| has_any(&it.annotations, &STEREOTYPES));
    find(&class.annotations, &STEREOTYPES).or_else(|| class.annotations.iter().find(is_composed))
}

/// Whether an object of the class is not ready once its constructor has run.
pub fn needs_injection(index: &ClassIndex, class: &ClassInfo) -> bool {
    !injected_fields(index, class).is_empty()
        || !annotated_methods(index, class, &INJECTIONS).is_empty()
        || !annotated_methods(index, class, &["PostConstruct"]).is_empty()
}

/// All that a container injects into the class.
pub fn points(index: &ClassIndex, class: &ClassInfo) -> Vec<Point> {
    let mut points = constructor(index, class).map(Point::of_method).unwrap_or_default();
    points.extend(injected_fields(index, class).iter().map(|(_, field)| Point::of_field(field)));
    points.extend(annotated_methods(index, class, &INJECTIONS).iter().flat_map(|(_, it)| Point::of_method(it)));
    points
}

/// The annotated constructor, or the one that a `@Bean` method calls, or else the one with the fewest parameters.
pub fn constructor<'c>(index: &ClassIndex, class: &'c ClassInfo) -> Option<&'c MethodInfo> {
    let all = || class.methods.iter().filter(|it| it.is_constructor() && !it.flags.is_synthetic());
    let called = if all().count() > 1 { constructor_in_factory(index, class) } else { None };
    all().filter(|it| !it.flags.is_private()).min_by_key(|it| {
        let is_called = called.as_ref() == Some(&it.descriptor);
        (!has_any(&it.annotations, &INJECTIONS), !is_called, !it.flags.is_public(), it.params.len())
    })
}

/// The descriptor of the constructor that a `@Bean` method calls in order to return an object of the class.
fn constructor_in_factory(index: &ClassIndex, class: &ClassInfo) -> Option<std::sync::Arc<str>> {
    let users = index.users(&class.name).into_iter().filter_map(|user| index.class(&user));
    users.filter(|user| user.origin == Origin::Project).find_map(|user| {
        let returns_it =
            |it: &&MethodInfo| it.returns.class_name().is_some_and(|to| index.is_subclass(&class.name, to));
        let factories = user.methods.iter().filter(|it| is_factory(it)).filter(returns_it);
        let mut calls = factories.flat_map(|factory| index.calls(&factory.member_of(&user.name)));
        calls.find(|call| call.owner == class.name && &*call.name == "<init>").map(|call| call.descriptor)
    })
}

pub fn is_factory(method: &MethodInfo) -> bool {
    method.annotations.iter().any(|it| {
        it.is("org/springframework/context/annotation/Bean")
            || it.is("com/google/inject/Provides")
            || it.name.as_str().ends_with("/enterprise/inject/Produces")
    })
}

/// The fields that Spring or the like injects. Final ones are left out: Lombok injects those through the constructor.
pub fn injected_fields(index: &ClassIndex, class: &ClassInfo) -> Vec<(ClassName, FieldInfo)> {
    let lineage = std::iter::once(class.name.clone()).chain(index.supertypes(&class.name));
    let mut fields = Vec::new();
    for owner in lineage.filter_map(|name| index.class(&name)) {
        let is_injected =
            |it: &&FieldInfo| !it.flags.is_static() && !it.flags.is_final() && has_any(&it.annotations, &INJECTIONS);
        for field in owner.fields.iter().filter(is_injected) {
            let seen_as = index.as_super(&class.generic_type(), &owner.name).unwrap_or_else(|| owner.generic_type());
            let ty = field.ty.substitute(&bindings(&owner, &seen_as));
            fields.extend((!ty.has_variables()).then(|| (owner.name.clone(), FieldInfo { ty, ..field.clone() })));
        }
    }
    fields
}

/// What the type variables of the class stand for in `ty`.
pub fn bindings(class: &ClassInfo, ty: &Type) -> Bindings {
    class.type_params.iter().map(|param| param.name.clone()).zip(ty.arguments().iter().cloned()).collect()
}

pub fn annotated_methods(index: &ClassIndex, class: &ClassInfo, names: &[&str]) -> Vec<(ClassName, MethodInfo)> {
    let methods = index.methods(&class.generic_type()).into_iter();
    let annotated = methods.filter(|it| !it.info.flags.is_static() && has_any(&it.info.annotations, names));
    annotated.map(|it| (it.declarer, it.info)).collect()
}

/// The prefix of the settings that a class or a `@Bean` method with these annotations is filled from.
pub fn settings_prefix(annotations: &[Annotation]) -> Option<String> {
    let annotation = find(annotations, &["ConfigurationProperties"])?;
    Some(annotation.text("prefix").or_else(|| annotation.text("value")).unwrap_or_default())
}

pub fn has_any(annotations: &[Annotation], names: &[&str]) -> bool {
    find(annotations, names).is_some()
}

/// The first of a container's annotations that has one of these names.
pub fn find<'a>(annotations: &'a [Annotation], names: &[&str]) -> Option<&'a Annotation> {
    annotations.iter().find(|annotation| {
        names.contains(&annotation.local())
            && CONTAINERS.iter().any(|prefix| annotation.name.as_str().starts_with(prefix))
    })
}

pub fn lower_first(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}
