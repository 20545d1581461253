//! Finds the requests that reach the class under test, if it is a Spring controller or an advice of controllers.

mod beans;
mod constraints;
mod inputs;
mod kinds;
mod mock_mvc;
mod routes;
mod sender;

use std::sync::Arc;

use mockless_index::ClassIndex;
use mockless_model::{Annotation, Block, ClassInfo, ClassName, Literal, MethodCode, Origin, Param, Type};
use mockless_search::Subject;
use mockless_search::endpoints::Controller;

use crate::properties::Properties;
use crate::{ObjectSource, SourceContext};
use routes::Handler;

const NEEDED_CLASSES: [&str; 2] =
    ["org/springframework/test/web/servlet/MockMvc", "org/springframework/web/servlet/DispatcherServlet"];
const FORMATTER: &str = "org/springframework/format/Formatter";
const CONVERTER: &str = "org/springframework/core/convert/converter/Converter";
const RESOLVER: &str = "org/springframework/web/method/support/HandlerMethodArgumentResolver";
/// An advice is tested through this many controllers, since each has to be compiled and wired.
const MOST_CONTROLLERS_OF_ADVICE: usize = 2;

/// Gives a block for each controller, by which the search sends it requests.
pub(crate) struct Web;

impl ObjectSource for Web {
    fn blocks(&self, context: &SourceContext, subject: &mut Subject) -> Vec<Block> {
        subject.controllers = controllers(subject.index, context.properties, &subject.target);
        let beans = subject.controllers.iter().flat_map(|it| &it.helper.params).filter_map(|it| it.ty.class_name());
        for bean in beans {
            if *bean != subject.target && !subject.companions.contains(bean) {
                subject.companions.push(bean.clone());
            }
        }
        subject.controllers.iter().map(|controller| (*controller.sender).clone()).collect()
    }
}

/// The controllers through which requests reach the target. There are none if the tests have no `MockMvc`.
pub(crate) fn controllers(index: &ClassIndex, properties: &Properties, target: &ClassName) -> Vec<Controller> {
    let project = Project { index, properties, package: target.package() };
    let Some(class) = project.usable(target).filter(|_| NEEDED_CLASSES.iter().all(|it| project.has(it))) else {
        return Vec::new();
    };
    let classes = if project.is_controller(&class) {
        vec![class]
    } else if is_advice(&class) {
        project.own_classes().filter(|it| project.is_controller(it)).collect()
    } else {
        return Vec::new();
    };
    let mut found: Vec<_> = classes.into_iter().map(|class| (routes::endpoints(&project, &class), class)).collect();
    found.retain(|(endpoints, _)| !endpoints.is_empty());
    // A controller with constraints and many routes can fail in the most ways.
    found.sort_by_cached_key(|(endpoints, _)| {
        let is_validated = endpoints.iter().flat_map(|it| &it.inputs).any(|input| !input.rules.is_empty());
        std::cmp::Reverse((is_validated, endpoints.len()))
    });
    let controller = |(endpoints, class): (Vec<_>, Arc<ClassInfo>)| {
        let helper = mock_mvc::helper(&project, &class, &endpoints);
        Controller {
            class: class.name.clone(),
            endpoints,
            sender: Arc::new(sender::block(&project, &helper)),
            helper: Arc::new(helper),
            clean_up: Arc::new(mock_mvc::clean_up()),
            has_json_path: project.has("com/jayway/jsonpath/JsonPath"),
            has_json_assert: project.has("org/skyscreamer/jsonassert/JSONAssert"),
            has_hamcrest: project.has("org/hamcrest/Matchers"),
        }
    };
    found.into_iter().take(MOST_CONTROLLERS_OF_ADVICE).map(controller).collect()
}

/// The project, as a test in `package` sees it.
struct Project<'a> {
    index: &'a ClassIndex,
    properties: &'a Properties,
    package: &'a str,
}

impl Project<'_> {
    fn has(&self, class: &str) -> bool {
        self.index.class(&ClassName::new(class)).is_some()
    }

    /// The class, if a test can make an object of it.
    fn usable(&self, name: &ClassName) -> Option<Arc<ClassInfo>> {
        let class = self.index.class(name)?;
        let is_plain = !class.flags.is_abstract() && !class.is_inner() && class.type_params.is_empty();
        (is_plain && self.index.is_accessible(name, self.package)).then_some(class)
    }

    fn own_classes(&self) -> impl Iterator<Item = Arc<ClassInfo>> {
        self.index.names(Origin::Project).into_iter().filter_map(|name| self.usable(&name))
    }

    /// The project's classes that implement an interface.
    fn implementations(&self, interface: &str) -> Vec<Arc<ClassInfo>> {
        let subtypes = self.index.subtypes(&ClassName::new(interface));
        subtypes.iter().filter_map(|name| self.usable(name)).filter(|it| it.origin == Origin::Project).collect()
    }

    fn is_controller(&self, class: &ClassInfo) -> bool {
        let says_so = |it: &Annotation| {
            it.name.as_str().starts_with("org/springframework/") && it.local().ends_with("Controller")
        };
        let composes =
            |it: &Annotation| self.index.class(&it.name).is_some_and(|it| it.annotations.iter().any(says_so));
        class.annotations.iter().any(|annotation| says_so(annotation) || composes(annotation))
    }

    /// The project's formatter or converter that turns a text into an object of this class.
    fn formatter_of(&self, wanted: &ClassName) -> Option<Arc<ClassInfo>> {
        [FORMATTER, CONVERTER].into_iter().find_map(|interface| {
            self.implementations(interface).into_iter().find(|class| {
                let seen = self.index.as_super(&class.generic_type(), &ClassName::new(interface));
                match seen.as_ref().map_or(&[][..], Type::arguments) {
                    [made] => made.class_name() == Some(wanted),
                    [from, made] => *from == Type::string() && made.class_name() == Some(wanted),
                    _ => false,
                }
            })
        })
    }

    /// The project's resolver that names the parameter's type, or one of its annotations.
    fn resolver_of(&self, param: &Param) -> Option<Arc<ClassInfo>> {
        let is_its = |class: &ClassName| {
            param.annotations.iter().any(|it| it.name == *class) || param.ty.class_name() == Some(class)
        };
        self.implementations(RESOLVER).into_iter().find(|resolver| {
            let Some(code) = self.index.code(&resolver.name) else { return false };
            let supports = code.methods.iter().filter(|it| &*it.member.name == "supportsParameter");
            let mut named = supports.flat_map(|it| &it.constants);
            let is_own = |class: &ClassName| self.index.class(class).is_some_and(|it| it.origin != Origin::Jdk);
            named.any(|it| matches!(it, Literal::Class(Type::Class(class, _)) if is_its(class) && is_own(class)))
        })
    }

    fn code_of_resolvers(&self, handler: &Handler) -> Vec<MethodCode> {
        let resolvers = handler.method.params.iter().filter_map(|param| self.resolver_of(param));
        resolvers.filter_map(|it| self.index.code(&it.name)).flat_map(|code| code.methods.clone()).collect()
    }

    /// Fills in the placeholders of a mapping.
    fn resolved(&self, pattern: &str) -> String {
        self.properties.resolve(pattern).unwrap_or_else(|| pattern.to_owned())
    }

    fn unwraps_root(&self) -> bool {
        self.properties.get("spring.jackson.deserialization.unwrap-root-value").is_some_and(|it| it == "true")
    }

    fn has_snake_case(&self) -> bool {
        self.properties
            .get("spring.jackson.property-naming-strategy")
            .is_some_and(|it| it.to_lowercase().contains("snake"))
    }

    fn uses_snake_case(&self, class: &ClassInfo) -> bool {
        let strategy = find(&class.annotations, "JsonNaming").and_then(|it| it.literal("value"));
        self.has_snake_case() || matches!(strategy, Some(Literal::Class(it)) if it.to_string().contains("Snake"))
    }
}

fn is_advice(class: &ClassInfo) -> bool {
    ["ControllerAdvice", "RestControllerAdvice"].iter().any(|name| find(&class.annotations, name).is_some())
}

fn find<'a>(annotations: &'a [Annotation], simple_name: &str) -> Option<&'a Annotation> {
    annotations.iter().find(|annotation| annotation.local() == simple_name)
}

/// A class and those above it, but none of the JDK.
fn lineage(index: &ClassIndex, class: &ClassName) -> Vec<Arc<ClassInfo>> {
    let names = [class.clone()].into_iter().chain(index.supertypes(class));
    names.filter_map(|name| index.class(&name)).filter(|it| it.origin != Origin::Jdk).collect()
}

fn upper_first(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

#[cfg(test)]
mod tests;
