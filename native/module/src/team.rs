//! The set-up that a team has written itself and named in the options: a base class for the tests, and factory classes.

use mockless_index::{ClassIndex, Inherited};
use mockless_java::frameworks::{Phase, Timing, fixture_named};
use mockless_model::{Annotation, ClassInfo, ClassName, MethodInfo, Origin, Type};
use mockless_project::{EngineError, Settings, files};

use crate::destination;

/// The annotations by which the test framework would do something for a base class that the search cannot do.
const EXTENDING: &str = "RunWith Rule ClassRule ExtendWith RegisterExtension TempDir Listeners Guice";
/// A name is offered as a correction if it is at most this many edits away.
const MOST_TYPOS: usize = 3;

/// Fails with the cause and the next step if an option names a class that cannot serve.
pub fn check(settings: &Settings, index: &ClassIndex) -> Result<(), EngineError> {
    let refuse = |option: &str, name: &str, why: String| {
        Err(EngineError::Input(format!("{{option:{option}}} names {name}, {why}")))
    };
    if let Some(name) = &settings.search.base_class {
        let problem = find(index, name).map_or_else(Some, |class| problem_of_base(settings, index, &class));
        problem.map_or(Ok(()), |why| refuse("baseClass", name, why))?;
    }
    for name in &settings.search.factory_classes {
        let problem = find(index, name).map_or_else(Some, |class| problem_of_factory(&class));
        problem.map_or(Ok(()), |why| refuse("factoryClasses", name, why))?;
    }
    Ok(())
}

pub fn factory_classes(settings: &Settings, index: &ClassIndex) -> Vec<ClassName> {
    settings.search.factory_classes.iter().filter_map(|name| Some(find(index, name).ok()?.name.clone())).collect()
}

pub fn base_class(settings: &Settings, index: &ClassIndex) -> Option<ClassName> {
    Some(find(index, settings.search.base_class.as_ref()?).ok()?.name.clone())
}

/// The base class, if the target's tests extend it.
pub fn base_class_for(settings: &Settings, index: &ClassIndex, target: &ClassName) -> Option<ClassName> {
    base_class(settings, index).filter(|_| why_without_base(settings, index, target).is_none())
}

/// Why the target's tests do not extend the base class that the options name, if that is so.
pub fn why_without_base(settings: &Settings, index: &ClassIndex, target: &ClassName) -> Option<String> {
    let base = base_class(settings, index)?;
    let (name, tests) = (base.local(), destination::choose(settings, target, &mut Vec::new()));
    let class = index.class(&base)?;
    if !index.is_accessible(&base, target.package()) || !has_constructor_for(&class, target.package()) {
        return Some(format!("Its tests do not extend {name}, which is hidden from their package. Make that public."));
    }
    let exists = settings.output.dir.join(files::path_of(&tests)).is_file();
    let why = format!("{} was there already, and does not extend {name}. Add that to have it used.", tests.local());
    (exists && !index.is_subclass(&tests, &base)).then_some(why)
}

/// The methods that the test framework runs around tests of a subclass, those of the topmost class first.
pub fn fixture_methods(index: &ClassIndex, base: &ClassName) -> Vec<(Inherited<MethodInfo>, Phase, Timing)> {
    let mut found: Vec<(Inherited<MethodInfo>, Phase, Timing)> = Vec::new();
    for class in lineage(index, base).iter().rev() {
        for info in &class.methods {
            let overridden =
                found.iter().position(|(it, ..)| it.info.name == info.name && it.info.descriptor == info.descriptor);
            let Some((phase, timing)) = info.annotations.iter().find_map(|it| fixture_named(it.local())) else {
                continue;
            };
            if let Some(position) = overridden {
                found.remove(position);
            }
            found.push((Inherited { declarer: class.name.clone(), info: info.clone() }, phase, timing));
        }
    }
    found
}

/// Whether the method is there for tests to call, and not for the test framework.
pub fn is_helper(method: &MethodInfo) -> bool {
    let is_run = |it: &Annotation| is_test(it) || fixture_named(it.local()).is_some() || it.local() == "DataProvider";
    !method.name.starts_with('<')
        && !method.flags.is_private()
        && !method.flags.is_synthetic()
        && !method.annotations.iter().any(is_run)
        // One that asserts sets nothing up.
        && !["assert", "verify", "expect", "main"].iter().any(|verb| method.name.starts_with(verb))
}

/// Finds a class by its full or simple name. The error completes a sentence that ends with that name.
fn find(index: &ClassIndex, name: &str) -> Result<std::sync::Arc<ClassInfo>, String> {
    let simple = name.rsplit(['.', '$']).next().unwrap_or(name);
    let mut classes = index.named(simple);
    let namesakes = classes.clone();
    classes.retain(|class| name == simple || class.binary() == name || index.source_name(class) == name);
    let is_own = |class: &ClassName| index.class(class).is_some_and(|it| it.origin <= Origin::Test);
    if classes.iter().any(is_own) {
        classes.retain(is_own);
    }
    let listed =
        |classes: &[ClassName]| classes.iter().take(3).map(|it| index.source_name(it)).collect::<Vec<_>>().join(", ");
    if classes.len() > 1 {
        return Err(format!("but several classes have that name: {}. Give the full name of one.", listed(&classes)));
    }
    if let Some(class) = classes.first().and_then(|class| index.class(class)) {
        return Ok(class);
    }
    let mut near = index.names(Origin::Test);
    near.retain(|class| strsim::damerau_levenshtein(class.local(), simple) <= MOST_TYPOS);
    let near = if near.is_empty() { namesakes } else { near };
    let hint = match near.is_empty() {
        true => {
            "Add it to the test sources. In a build with several modules, set the option only in those that have it."
                .to_owned()
        }
        false => format!("Did you mean {}?", listed(&near)),
    };
    Err(format!("but this module's test classpath has no such class. {hint}"))
}

fn problem_of_base(settings: &Settings, index: &ClassIndex, class: &ClassInfo) -> Option<String> {
    let as_factory = "If it only makes objects, name it in {option:factoryClasses} instead.";
    if class.flags.is_final() || class.flags.is_interface() || class.is_inner() || !class.type_params.is_empty() {
        return Some(format!(
            "which is final, generic, an inner class or an interface, so no test can extend it. {as_factory}"
        ));
    }
    if !has_constructor_for(class, class.name.package()) {
        return Some(format!("which has no constructor without parameters for a test to use. Add one. {as_factory}"));
    }
    if let Some(method) = index.abstract_methods(&Type::Class(class.name.clone(), Vec::new())).first() {
        return Some(format!(
            "whose method {} is abstract. Give it a body, since no generated test will.",
            method.info.name
        ));
    }
    let lineage = lineage(index, &class.name);
    let methods = || lineage.iter().flat_map(|class| &class.methods);
    if let Some(test) = methods().find(|method| method.annotations.iter().any(is_test)) {
        return Some(format!("whose test {} every generated class would run again. Move it to a subclass.", test.name));
    }
    let on_fields = lineage.iter().flat_map(|class| &class.fields).flat_map(|field| &field.annotations);
    let mut annotations = lineage.iter().flat_map(|class| &class.annotations).chain(on_fields);
    if let Some(annotation) = annotations.find(|it| extends_framework(index, it)) {
        let name = annotation.local();
        return Some(format!(
            "whose @{name} the search cannot run. Do that work in plain set-up and tear-down methods."
        ));
    }
    let package = settings.project.framework.test_annotation().trim_end_matches("/Test");
    for (Inherited { info, .. }, ..) in fixture_methods(index, &class.name) {
        if !info.annotations.iter().any(|it| it.name.package() == package) {
            let package = package.replace('/', ".");
            return Some(format!(
                "whose method {} is for another test framework. Use the annotations in {package}.",
                info.name
            ));
        }
        if !info.params.is_empty() {
            return Some(format!(
                "whose method {} has parameters, which the search cannot pass. Remove them.",
                info.name
            ));
        }
    }
    None
}

fn problem_of_factory(class: &ClassInfo) -> Option<String> {
    let has_instances = !class.flags.is_abstract() && has_constructor_for(class, class.name.package());
    let is_usable = |method: &MethodInfo| is_helper(method) && (method.flags.is_static() || has_instances);
    let why = "which has no method that a test could call. Add a public static one that returns an object.";
    (!class.methods.iter().any(is_usable)).then(|| why.to_owned())
}

fn has_constructor_for(class: &ClassInfo, package: &str) -> bool {
    class.method("<init>", "()V").is_some_and(|it| it.flags.is_protected() || it.flags.is_visible(&class.name, package))
}

/// The class and its superclasses.
fn lineage(index: &ClassIndex, class: &ClassName) -> Vec<std::sync::Arc<ClassInfo>> {
    std::iter::successors(index.class(class), |class| index.class(class.superclass.as_ref()?.class_name()?)).collect()
}

fn is_test(annotation: &Annotation) -> bool {
    ["Test", "ParameterizedTest", "RepeatedTest", "TestFactory"].contains(&annotation.local())
}

/// `@SpringBootTest` and the like are known by the annotations on them.
fn extends_framework(index: &ClassIndex, annotation: &Annotation) -> bool {
    let is_listed = |it: &Annotation| EXTENDING.split(' ').any(|name| name == it.local());
    is_listed(annotation) || index.class(&annotation.name).is_some_and(|class| class.annotations.iter().any(is_listed))
}
