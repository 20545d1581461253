//! Writes the helper that builds a controller's `MockMvc`. It configures only what the controller's requests need in
//! order to be handled as the application would handle them.

use std::collections::BTreeSet;
use std::sync::Arc;

use mockless_model::{
    AnnotationValue, Block, BlockKind, BlockParam, ClassInfo, ClassName, CleanUp, Code, Literal, Origin, Piece, Type,
};
use mockless_search::endpoints::{Endpoint, InputKind};

use super::routes::{self, Handler};
use super::{FORMATTER, Project, find, is_advice, lineage};
use crate::components::{INJECTIONS, annotated_methods, injected_fields};

const MOCK_MVC: &str = "org/springframework/test/web/servlet/MockMvc";
const JACKSON: &str = "com/fasterxml/jackson/databind";
const MOST_CLASSES_OF_DATA: usize = 60;
/// The resolvers that Spring Boot would register, each with the type or annotation of the parameters that it serves.
const LIBRARY_RESOLVERS: [(&str, &str); 3] = [
    ("Pageable", "org/springframework/data/web/PageableHandlerMethodArgumentResolver"),
    ("Sort", "org/springframework/data/web/SortHandlerMethodArgumentResolver"),
    (
        "AuthenticationPrincipal",
        "org/springframework/security/web/method/annotation/AuthenticationPrincipalArgumentResolver",
    ),
];
const FEATURES: [(&str, &str); 3] = [
    ("serialization", "SerializationFeature"),
    ("deserialization", "DeserializationFeature"),
    ("mapper", "MapperFeature"),
];

pub fn helper(project: &Project, controller: &ClassInfo, endpoints: &[Endpoint]) -> Block {
    let mut handlers = routes::handlers(project.index, controller);
    handlers.retain(|it| endpoints.iter().any(|endpoint| endpoint.handler == it.method.member_of(&it.declarer)));
    let params = vec![BlockParam { name: "controller".to_owned(), ty: controller.generic_type(), original: None }];
    let mut builder = Builder { project, params, statements: Vec::new(), options: Vec::new() };
    let advice: Vec<Arc<ClassInfo>> = project.own_classes().filter(|it| is_advice(it)).collect();
    let sent = classes_of_data(project, handlers.iter().flat_map(|it| &it.method.params).map(|it| &it.ty));
    let results = handlers.iter().filter(|it| has_body(project, controller, it)).map(|it| &it.method.returns);
    let returned = classes_of_data(project, results);

    let beans: Vec<String> = advice.iter().map(|class| builder.bean(class)).collect();
    builder.option("setControllerAdvice", &beans);
    builder.add_formatters(endpoints, &sent);
    builder.add_resolvers(&handlers);
    builder.add_validators(&sent);
    builder.add_jackson(&sent, &returned, &handlers);
    builder.add_views(controller, endpoints);
    builder.add_placeholders(controller, &handlers);

    let Builder { params, mut statements, options, .. } = builder;
    let margin = if options.is_empty() { "" } else { "\n        " };
    let options: String = options.iter().map(|option| format!("{margin}.{option}")).collect();
    let start = "#org/springframework/test/web/servlet/setup/MockMvcBuilders#.standaloneSetup(controller)";
    statements.push(format!("return {start}{options}{margin}.build();"));
    let mut body = Code::template(&statements.join("\n"));
    // A number sign in a text of the project's was kept from being read as the start of a class name.
    for piece in &mut body.0 {
        if let Piece::Text(text) = piece {
            *text = text.replace('\0', "#");
        }
    }
    let (name, kind, returns) = ("newMockMvc".to_owned(), BlockKind::MockMvc, Type::class(MOCK_MVC));
    Block { name, kind, params, returns, body, throws: false, declarations: Vec::new(), clean_up: None }
}

/// The block whose clean-up takes a request off the thread.
pub fn clean_up() -> Block {
    let body =
        Code::template("#org/springframework/web/context/request/RequestContextHolder#.resetRequestAttributes();");
    Block {
        name: "request".to_owned(),
        kind: BlockKind::Ambient,
        params: Vec::new(),
        returns: Type::Void,
        body: Code::default(),
        throws: false,
        declarations: Vec::new(),
        clean_up: Some(CleanUp { name: "resetRequest".to_owned(), field: None, body, throws: false }),
    }
}

struct Builder<'a> {
    project: &'a Project<'a>,
    params: Vec<BlockParam>,
    statements: Vec<String>,
    /// The calls of the `MockMvc`'s builder.
    options: Vec<String>,
}

impl Builder<'_> {
    fn option(&mut self, method: &str, arguments: &[String]) {
        if !arguments.is_empty() {
            self.options.push(format!("{method}({})", arguments.join(", ")));
        }
    }

    /// An expression for one of the project's objects. One that has collaborators becomes a parameter.
    fn bean(&mut self, class: &ClassInfo) -> String {
        if !self.has_collaborators(class) {
            return format!("new #{}#()", class.name.as_str());
        }
        let mut letters = class.simple_name().chars();
        let name: String = letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect();
        if self.params.iter().all(|param| param.name != name) {
            self.params.push(BlockParam { name: name.clone(), ty: class.generic_type(), original: None });
        }
        name
    }

    fn has_collaborators(&self, class: &ClassInfo) -> bool {
        let index = self.project.index;
        let mut constructors = class.methods.iter().filter(|it| it.is_constructor() && !it.flags.is_synthetic());
        !constructors.all(|it| it.params.is_empty() && it.flags.is_visible(&class.name, self.project.package))
            || !injected_fields(index, class).is_empty()
            || annotated_methods(index, class, &INJECTIONS)
                .iter()
                .any(|(owner, _)| !owner.as_str().starts_with("org/spring"))
    }

    fn add_formatters(&mut self, endpoints: &[Endpoint], sent: &BTreeSet<ClassName>) {
        let inputs = endpoints.iter().flat_map(|it| &it.inputs);
        let mut classes: BTreeSet<&ClassName> = inputs
            .filter_map(|it| if let InputKind::Reference(class) = &it.kind { Some(class) } else { None })
            .collect();
        classes.extend(sent.iter().filter(|it| self.project.index.class(it).is_some_and(|it| it.flags.is_enum())));
        let formatters: Vec<_> = classes.into_iter().filter_map(|class| self.project.formatter_of(class)).collect();
        if formatters.is_empty() {
            return;
        }
        let service = "#org/springframework/format/support/DefaultFormattingConversionService#";
        self.statements.push(format!("{service} conversions = new {service}();"));
        for class in formatters {
            let is_formatter = self.project.index.is_subclass(&class.name, &ClassName::new(FORMATTER));
            let (method, bean) = (if is_formatter { "addFormatter" } else { "addConverter" }, self.bean(&class));
            self.statements.push(format!("conversions.{method}({bean});"));
        }
        self.option("setConversionService", &["conversions".to_owned()]);
    }

    fn add_resolvers(&mut self, handlers: &[Handler]) {
        let mut resolvers: Vec<String> = Vec::new();
        for param in handlers.iter().flat_map(|it| &it.method.params) {
            let serves = |name: &str| {
                find(&param.annotations, name).is_some() || param.ty.class_name().is_some_and(|it| it.local() == name)
            };
            let known = LIBRARY_RESOLVERS.iter().find(|(name, class)| serves(name) && self.project.has(class));
            let own = self.project.resolver_of(param).map(|class| self.bean(&class));
            let resolver = own.or(known.map(|(_, class)| format!("new #{class}#()")));
            resolvers.extend(resolver.filter(|it| !resolvers.contains(it)));
        }
        self.option("setCustomArgumentResolvers", &resolvers);
    }

    /// Hands Bean Validation the project's validators that need collaborators, which it could not make by itself.
    fn add_validators(&mut self, sent: &BTreeSet<ClassName>) {
        let index = self.project.index;
        let mut validators: Vec<(ClassName, String)> = Vec::new();
        for class in sent.iter().filter_map(|name| index.class(name)) {
            let annotations = class.fields.iter().flat_map(|it| &it.annotations).chain(&class.annotations);
            for declared in annotations.filter_map(|it| index.class(&it.name)) {
                let Some(constraint) = find(&declared.annotations, "Constraint") else { continue };
                let Some(Literal::Class(Type::Class(name, _))) = constraint.literal("validatedBy") else { continue };
                if let Some(validator) = self.project.usable(name).filter(|it| self.has_collaborators(it)) {
                    let entry =
                        (ClassName::new(&format!("{}Validator", constraint.name.as_str())), self.bean(&validator));
                    validators.extend((!validators.contains(&entry)).then_some(entry));
                }
            }
        }
        let Some((interface, _)) = validators.first() else { return };
        let package = "org/springframework/validation/beanvalidation";
        let choices: String = validators
            .iter()
            .map(|(_, it)| {
                format!("        if (type.isInstance({it})) {{\n            return type.cast({it});\n        }}\n")
            })
            .collect();
        self.statements.push(format!(
            "#{package}/LocalValidatorFactoryBean# validator = new #{package}/LocalValidatorFactoryBean#();\n\
             validator.setConstraintValidatorFactory(new #{package}/SpringConstraintValidatorFactory#(\n        \
             new #org/springframework/beans/factory/support/DefaultListableBeanFactory#()) {{\n    \
             @Override\n    public <T extends #{}#<?, ?>> T getInstance(#java/lang/Class#<T> type) {{\n\
             {choices}        return super.getInstance(type);\n    }}\n}});\nvalidator.afterPropertiesSet();",
            interface.as_str()
        ));
        self.option("setValidator", &["validator".to_owned()]);
    }

    /// Sets Jackson up as Spring Boot does, where that differs from plain Spring for this controller's data.
    fn add_jackson(&mut self, sent: &BTreeSet<ClassName>, returned: &BTreeSet<ClassName>, handlers: &[Handler]) {
        let project = self.project;
        let takes_body =
            handlers.iter().flat_map(|it| &it.method.params).any(|it| find(&it.annotations, "RequestBody").is_some());
        if !project.has(&format!("{JACKSON}/ObjectMapper")) || (returned.is_empty() && !takes_body) {
            return;
        }
        let mut options = self.jackson_settings();
        let modules: Vec<String> =
            project.implementations(&format!("{JACKSON}/Module")).iter().map(|it| self.bean(it)).collect();
        options.extend((!modules.is_empty()).then(|| format!("modulesToInstall({})", modules.join(", "))));
        let classes =
            |names: &BTreeSet<ClassName>| names.iter().filter_map(|it| project.index.class(it)).collect::<Vec<_>>();
        let is_date = |name: &ClassName| name.package() == "java/time" || name.local() == "Date";
        // Without a map or the like, the fields show all that a body can hold.
        let may_have_dates = returned.iter().any(|name| is_date(name) || name.is("java/lang/Object"));
        let prefers_xml = project.has("com/fasterxml/jackson/dataformat/xml/XmlMapper")
            || classes(returned).iter().any(|it| find(&it.annotations, "XmlRootElement").is_some());
        if options.is_empty() && !may_have_dates && !prefers_xml && !classes(sent).iter().any(|it| needs_names(it)) {
            return;
        }
        if options.iter().all(|it| !it.contains("WRITE_DATES_AS_TIMESTAMPS")) {
            options.insert(0, format!("featuresToDisable(#{JACKSON}/SerializationFeature#.WRITE_DATES_AS_TIMESTAMPS)"));
        }
        let names = "com/fasterxml/jackson/module/paramnames/ParameterNamesModule";
        if classes(sent).iter().any(|it| needs_names(it)) && project.has(names) && modules.is_empty() {
            options.push(format!("modulesToInstall(new #{names}#())"));
        }
        let package = "org/springframework/http/converter";
        let options: String = options.iter().map(|option| format!("\n        .{option}")).collect();
        self.statements.push(format!(
            "#{JACKSON}/ObjectMapper# mapper = #{package}/json/Jackson2ObjectMapperBuilder#.json(){options}\n        .build();"
        ));
        let mut converters = Vec::new();
        let types = || {
            handlers.iter().flat_map(|it| {
                it.method
                    .params
                    .iter()
                    .filter(|it| find(&it.annotations, "RequestBody").is_some())
                    .map(|it| &it.ty)
                    .chain([&it.method.returns])
            })
        };
        let is_whole = |ty: &Type, wanted: &Type| {
            ty == wanted || (ty.arguments() == std::slice::from_ref(wanted) && ty.to_string().contains("Entity"))
        };
        let resource = Type::class("org/springframework/core/io/Resource");
        for (wanted, converter) in [(Type::bytes(), "ByteArray"), (Type::string(), "String"), (resource, "Resource")] {
            let is_open = |ty: &Type| {
                wanted == Type::string()
                    && ty.to_string().contains("Entity")
                    && ty.arguments().iter().all(|it| it.is_wildcard() || *it == Type::object())
            };
            if types().any(|ty| is_whole(ty, &wanted) || is_open(ty)) {
                converters.push(format!("new #{package}/{converter}HttpMessageConverter#()"));
            }
        }
        converters.push(format!("new #{package}/json/MappingJackson2HttpMessageConverter#(mapper)"));
        self.option("setMessageConverters", &converters);
    }

    /// The calls of Jackson's builder that stand for the project's `spring.jackson` properties.
    fn jackson_settings(&self) -> Vec<String> {
        let (project, mut options) = (self.project, Vec::new());
        let has_field = |class: &str, name: &str| {
            project
                .index
                .class(&ClassName::new(class))
                .is_some_and(|it| it.fields.iter().any(|field| &*field.name == name))
        };
        for (group, class) in
            FEATURES.map(|(group, class)| (format!("spring.jackson.{group}"), format!("{JACKSON}/{class}")))
        {
            for key in project.properties.keys_below(&group) {
                let is_on = project.properties.get(&format!("{group}.{key}")).is_some_and(|it| it == "true");
                let feature = key.to_uppercase().replace('-', "_");
                if has_field(&class, &feature) {
                    options
                        .push(format!("featuresTo{}(#{class}#.{feature})", if is_on { "Enable" } else { "Disable" }));
                }
            }
        }
        let get = |key: &str| project.properties.get(&format!("spring.jackson.{key}"));
        let include = "com/fasterxml/jackson/annotation/JsonInclude$Include";
        let inclusion = get("default-property-inclusion").map(|it| it.to_uppercase().replace('-', "_"));
        options.extend(
            inclusion.filter(|it| has_field(include, it)).map(|it| format!("serializationInclusion(#{include}#.{it})")),
        );
        options.extend(
            get("date-format").filter(|it| it.contains("yy")).map(|it| format!("simpleDateFormat({})", quoted(&it))),
        );
        options.extend(get("time-zone").map(|it| format!("timeZone({})", quoted(&it))));
        if project.has_snake_case() {
            let class = ["Strategies", "Strategy"]
                .map(|it| format!("{JACKSON}/PropertyNaming{it}"))
                .into_iter()
                .find(|it| project.has(it));
            options.extend(class.map(|class| format!("propertyNamingStrategy(#{class}#.SNAKE_CASE)")));
        }
        options
    }

    /// By default a view is forwarded to by its name, which Spring refuses if that is the request's own path.
    fn add_views(&mut self, controller: &ClassInfo, endpoints: &[Endpoint]) {
        let code = lineage(self.project.index, &controller.name)
            .into_iter()
            .filter_map(|it| self.project.index.code(&it.name));
        let texts: Vec<String> = code
            .flat_map(|it| it.methods.iter().flat_map(|it| &it.constants).filter_map(Literal::text).collect::<Vec<_>>())
            .map(|text| text.to_string())
            .collect();
        let is_circular =
            |route: &str| texts.iter().any(|view| view == route || route.rsplit('/').next() == Some(view));
        let has_views = find(&controller.annotations, "RestController").is_none();
        if has_views && endpoints.iter().any(|it| is_circular(&it.route)) {
            let resolver =
                "new #org/springframework/web/servlet/view/InternalResourceViewResolver#(\"/templates/\", \".html\")";
            self.option("setViewResolvers", &[resolver.to_owned()]);
        }
    }

    fn add_placeholders(&mut self, controller: &ClassInfo, handlers: &[Handler]) {
        let classes = lineage(self.project.index, &controller.name);
        let annotations =
            classes.iter().flat_map(|it| &it.annotations).chain(handlers.iter().flat_map(|it| &it.method.annotations));
        let mappings = annotations.filter(|it| it.local().ends_with("Mapping"));
        let paths =
            mappings.flat_map(|it| it.all("value").iter().chain(it.all("path"))).filter_map(AnnotationValue::text);
        let mut keys = BTreeSet::new();
        for path in paths {
            keys.extend(path.split("${").skip(1).filter_map(|rest| rest.split([':', '}']).next()).map(str::to_owned));
        }
        for key in keys {
            if let Some(value) = self.project.properties.get(&key) {
                self.option("addPlaceholderValue", &[quoted(&key), quoted(&value)]);
            }
        }
    }
}

fn has_body(project: &Project, controller: &ClassInfo, handler: &Handler) -> bool {
    let says_so =
        |annotations: &[_]| ["ResponseBody", "RestController"].iter().any(|it| find(annotations, it).is_some());
    let is_entity = handler.method.returns.class_name().is_some_and(|it| it.local().ends_with("Entity"));
    is_entity
        || says_so(&handler.method.annotations)
        || lineage(project.index, &controller.name).iter().any(|it| says_so(&it.annotations))
}

/// Whether Jackson can make an object of the class only by the names of its constructor's parameters.
fn needs_names(class: &ClassInfo) -> bool {
    let is_known = |it: &mockless_model::MethodInfo| it.params.is_empty() || !it.annotations.is_empty();
    class.origin == Origin::Project
        && class.record_components.is_none()
        && !class.flags.is_enum()
        && !class.flags.is_abstract()
        && !class.methods.iter().any(|it| it.is_constructor() && is_known(it))
}

/// The classes in these types, and in the fields of those that hold data. A raw type or a wildcard counts as `Object`.
fn classes_of_data<'t>(project: &Project, types: impl Iterator<Item = &'t Type>) -> BTreeSet<ClassName> {
    let (mut waiting, mut found): (Vec<Type>, _) = (types.cloned().collect(), BTreeSet::new());
    while let Some(ty) = waiting.pop().filter(|_| found.len() < MOST_CLASSES_OF_DATA) {
        waiting.extend(ty.arguments().iter().map(Type::without_wildcard));
        let Some(class) = ty.class_name().and_then(|name| project.index.class(name)) else { continue };
        waiting.extend((ty.arguments().len() < class.type_params.len()).then(Type::object));
        if found.insert(class.name.clone()) && super::beans::bean_class(project.index, &ty).is_some() {
            waiting.extend(super::beans::fields_of(project.index, &ty).into_iter().map(|field| field.ty));
        }
    }
    found
}

/// A text of the project's as a Java literal, for a template.
fn quoted(text: &str) -> String {
    mockless_model::json_text(&text.replace(char::is_control, " ")).replace('#', "\0")
}
