//! Reads a controller's mappings, those that it inherits from interfaces and superclasses too.

use mockless_index::ClassIndex;
use mockless_model::{Annotation, AnnotationValue, Carrier, ClassInfo, ClassName, MethodInfo, Origin, Type};
use mockless_search::endpoints::{Endpoint, Input, InputKind, Need, Rule};

use super::inputs::InputReader;
use super::{Project, find, lineage};

const VERBS: [&str; 5] = ["Get", "Post", "Put", "Patch", "Delete"];
/// A handler with such a result answers later, which takes more than `perform`.
const LATE_RESULTS: [&str; 11] = [
    "Callable",
    "CompletableFuture",
    "CompletionStage",
    "DeferredResult",
    "Flux",
    "ListenableFuture",
    "Mono",
    "ResponseBodyEmitter",
    "SseEmitter",
    "StreamingResponseBody",
    "WebAsyncTask",
];

/// A method of a controller, with the annotations of the methods that it overrides.
pub struct Handler {
    pub declarer: ClassName,
    pub method: MethodInfo,
}

/// The methods that Spring looks at, private ones too, in the order of their classes.
pub fn handlers(index: &ClassIndex, controller: &ClassInfo) -> Vec<Handler> {
    let mut found: Vec<Handler> = Vec::new();
    for class in lineage(index, &controller.name) {
        let seen_from_controller = index.as_super(&controller.generic_type(), &class.name);
        let arguments = seen_from_controller.as_ref().map_or(&[][..], Type::arguments);
        let bindings = class.type_params.iter().map(|it| it.name.clone()).zip(arguments.iter().cloned()).collect();
        for method in class.methods.iter().filter(|it| !it.flags.is_synthetic() && !it.flags.is_static()) {
            let mut method = method.clone();
            method.params.iter_mut().for_each(|param| param.ty = param.ty.substitute(&bindings));
            method.returns = method.returns.substitute(&bindings);
            let types = |method: &MethodInfo| method.params.iter().map(|it| it.ty.erased()).collect::<Vec<_>>();
            match found.iter_mut().find(|it| it.method.name == method.name && types(&it.method) == types(&method)) {
                Some(own) => {
                    own.method.annotations.extend(method.annotations);
                    for (own, inherited) in own.method.params.iter_mut().zip(method.params) {
                        own.annotations.extend(inherited.annotations);
                    }
                }
                None => found.push(Handler { declarer: class.name.clone(), method }),
            }
        }
    }
    found
}

pub fn endpoints(project: &Project, controller: &ClassInfo) -> Vec<Endpoint> {
    let (index, handlers) = (project.index, handlers(project.index, controller));
    let classes = lineage(index, &controller.name);
    let shared = classes.iter().find_map(|class| find(&class.annotations, "RequestMapping"));
    let mut endpoints: Vec<(Endpoint, Option<String>)> = Vec::new();
    for handler in &handlers {
        let Some((verb, mapping)) = mapping_of(&handler.method) else { continue };
        let is_late = |ty: &Type| ty.class_name().is_some_and(|name| LATE_RESULTS.contains(&name.local()));
        // An interface's default method stands in for a handler that nobody has written yet.
        let is_stub = index.class(&handler.declarer).is_none_or(|it| it.flags.is_interface());
        if is_stub || handler.method.returns.any(&mut |part| is_late(part)) {
            continue;
        }
        let of_mapping = |element: &str| mapping.text(element).or_else(|| shared?.text(element));
        let pattern = [shared, Some(mapping)].map(|it| it.and_then(path_of).unwrap_or_default());
        let pattern =
            project.resolved(&format!("/{}/{}", pattern[0].trim_matches('/'), pattern[1].trim_start_matches('/')));
        let ends_in_slash = path_of(mapping).is_some_and(|path| path.ends_with('/'));
        let (route, variables) = route_of(&pattern, ends_in_slash);

        let mut reader = InputReader::new(project, handler, &handlers, of_mapping("consumes"));
        reader.add_route(&route, variables);
        reader.verb = verb.or_else(|| shared?.text("method")).unwrap_or_else(|| reader.likely_verb());
        if reader.add_parameters().is_none() {
            continue;
        }
        for (element, carrier) in [("params", Carrier::Parameter), ("headers", Carrier::Header)] {
            let conditions = shared.into_iter().chain([mapping]).flat_map(|it| it.all(element));
            conditions.filter_map(AnnotationValue::text).for_each(|it| add_condition(&mut reader.inputs, carrier, &it));
        }
        let endpoint = Endpoint {
            handler: handler.method.member_of(&handler.declarer),
            model_methods: reader.model_methods().map(|it| it.method.member_of(&it.declarer)).collect(),
            verb: reader.verb,
            route,
            inputs: reader.inputs,
            result: result_of(index, &handler.method.returns),
        };
        endpoints.push((endpoint, of_mapping("produces")));
    }
    // Where two handlers differ only in what they produce, the request has to say which it accepts.
    let places: Vec<_> = endpoints.iter().map(|(it, _)| (it.verb.clone(), it.route.clone())).collect();
    for (endpoint, produces) in &mut endpoints {
        let rivals = places.iter().filter(|(verb, route)| *verb == endpoint.verb && *route == endpoint.route);
        if let Some(produces) = produces.as_ref().filter(|_| rivals.count() > 1) {
            add_condition(&mut endpoint.inputs, Carrier::Header, &format!("Accept={produces}"));
        }
    }
    endpoints.into_iter().map(|(endpoint, _)| endpoint).collect()
}

/// The annotation that maps a method, and the verb if it names one.
fn mapping_of(method: &MethodInfo) -> Option<(Option<String>, &Annotation)> {
    method.annotations.iter().find_map(|annotation| match annotation.local().strip_suffix("Mapping")? {
        "Request" => Some((annotation.text("method").filter(|it| it != "TRACE"), annotation)),
        verb if VERBS.contains(&verb) => Some((Some(verb.to_uppercase()), annotation)),
        _ => None,
    })
}

fn path_of(mapping: &Annotation) -> Option<String> {
    mapping.text("value").or_else(|| mapping.text("path"))
}

/// Turns a mapping's pattern into a URL template. Also gives its variables, each with the rule that its pattern sets.
fn route_of(pattern: &str, ends_in_slash: bool) -> (String, Vec<(String, Option<Rule>)>) {
    let (mut route, mut variables, mut variable, mut depth) = (String::new(), Vec::new(), String::new(), 0);
    for letter in pattern.chars() {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        match letter {
            '}' if depth == 0 => {
                let spelt = std::mem::take(&mut variable);
                let spelt = spelt.trim_start_matches(['{', '*']);
                let (name, regex) = spelt.split_once(':').map_or((spelt, None), |(name, it)| (name, Some(it)));
                route += &format!("{{{name}}}");
                variables.push((name.to_owned(), regex.map(|it| Rule::Pattern(it.to_owned()))));
            }
            _ if depth > 0 => variable.push(letter),
            '/' if route.ends_with('/') => {}
            _ => route.push(letter),
        }
    }
    if route.len() > 1 && route.ends_with('/') && !ends_in_slash {
        route.pop();
    }
    (route.replace("**", "*").replace('*', "any").replace('?', "x"), variables)
}

/// Makes the request meet a condition such as `action=save`.
fn add_condition(inputs: &mut Vec<Input>, carrier: Carrier, condition: &str) {
    if let Some(absent) = condition.strip_prefix('!') {
        inputs.iter_mut().filter(|it| it.carrier == carrier && it.name == absent).for_each(|it| it.need = Need::Rare);
    }
    if condition.contains('!') {
        return;
    }
    let (name, value) = condition.split_once('=').map_or((condition, None), |(name, it)| (name, Some(it)));
    let only = |value: &str| InputKind::Choice(vec![value.to_owned()]);
    match inputs.iter_mut().find(|it| it.carrier == carrier && it.name == name) {
        Some(input) => (input.need, input.kind) = (Need::Fixed, value.map_or(input.kind.clone(), only)),
        None => inputs.push(Input::new(carrier, name, only(value.unwrap_or_default()), Need::Fixed)),
    }
}

/// The innermost of the project's classes in a result such as `ResponseEntity<List<OwnerDto>>`.
fn result_of(index: &ClassIndex, returns: &Type) -> Option<ClassName> {
    let returns = returns.without_wildcard();
    let class = index.class(returns.class_name()?)?;
    if !class.type_params.is_empty() {
        return result_of(index, returns.arguments().last()?);
    }
    (class.origin != Origin::Jdk
        && !class.name.as_str().starts_with("org/springframework/web/")
        && !class.name.as_str().starts_with("org/springframework/http/"))
    .then(|| class.name.clone())
}
