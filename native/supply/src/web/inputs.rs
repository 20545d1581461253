//! Works out from a handler's parameters what its request carries.

use mockless_model::{Annotation, Carrier, Literal, MethodCode, Param, Type};
use mockless_search::endpoints::{Input, InputKind, Need, Rule};

use super::routes::Handler;
use super::{Project, constraints, find, kinds};

const NAMED_CARRIERS: [(&str, Carrier); 6] = [
    ("RequestParam", Carrier::Parameter),
    ("RequestPart", Carrier::Parameter),
    ("RequestHeader", Carrier::Header),
    ("CookieValue", Carrier::Cookie),
    ("SessionAttribute", Carrier::SessionAttribute),
    ("RequestAttribute", Carrier::RequestAttribute),
];
/// A handler that takes any verb is sent a POST if its name starts so.
const CHANGING_VERBS: [&str; 9] =
    ["add", "create", "delete", "process", "register", "remove", "save", "submit", "update"];
const MOST_GUESSES: usize = 6;

pub struct InputReader<'a> {
    pub project: &'a Project<'a>,
    pub handler: &'a Handler,
    /// All methods of the controller. Those with `@ModelAttribute` run before each handler.
    siblings: &'a [Handler],
    consumes: Option<String>,
    /// The code of the handler, and of the methods of its class that it calls.
    pub code: Vec<MethodCode>,
    pub verb: String,
    pub inputs: Vec<Input>,
}

impl<'a> InputReader<'a> {
    pub fn new(project: &'a Project, handler: &'a Handler, siblings: &'a [Handler], consumes: Option<String>) -> Self {
        let mut members = vec![handler.method.member_of(&handler.declarer)];
        let mut code: Vec<MethodCode> = Vec::new();
        while let Some(member) = members.pop() {
            let class = project.index.code(&member.owner);
            let Some(body) = class.as_ref().and_then(|it| it.method(&member.name, &member.descriptor)) else {
                continue;
            };
            if code.iter().all(|known| known.member != member) {
                members.extend(body.calls.iter().filter(|call| call.owner == member.owner).cloned());
                code.push(body.clone());
            }
        }
        InputReader { project, handler, siblings, consumes, code, verb: String::new(), inputs: Vec::new() }
    }

    /// The verb for a mapping that names none.
    pub fn likely_verb(&self) -> String {
        let method = &self.handler.method;
        let has_body = method.params.iter().any(|param| find(&param.annotations, "RequestBody").is_some());
        let changes = CHANGING_VERBS.iter().any(|verb| method.name.starts_with(verb));
        if has_body || changes { "POST" } else { "GET" }.to_owned()
    }

    pub fn add_route(&mut self, route: &str, variables: Vec<(String, Option<Rule>)>) {
        for (name, rule) in variables {
            let takes_it = |param: &Param| {
                find(&param.annotations, "PathVariable").is_some_and(|it| name_of(it, param).as_ref() == Some(&name))
            };
            let own = self.handler.method.params.iter().position(takes_it);
            let all = [self.handler].into_iter().chain(self.siblings).flat_map(|it| &it.method.params);
            let mut input = match all.into_iter().find(|param| takes_it(param)) {
                Some(param) => self.simple(Carrier::Route, &name, &param.ty, &param.annotations),
                None => None,
            }
            .unwrap_or_else(|| Input::new(Carrier::Route, &name, InputKind::Text, Need::Required));
            let before = route.split(&format!("{{{name}}}")).next().unwrap_or_default();
            input.owner =
                before.rsplit('/').find(|it| !it.is_empty() && !it.contains('{')).unwrap_or_default().to_owned();
            input.rules.extend(rule);
            self.inputs.push(Input { need: Need::Required, parameter: own, ..input });
        }
    }

    /// Adds what the handler's parameters take. `None` if one of them is of a kind that no test here can send.
    pub fn add_parameters(&mut self) -> Option<()> {
        for (position, param) in self.handler.method.params.iter().enumerate() {
            let first = self.inputs.len();
            self.add_parameter(param)?;
            self.inputs[first..]
                .iter_mut()
                .filter(|it| it.parent.is_none())
                .for_each(|it| it.parameter = Some(position));
        }
        for sibling in self.model_methods() {
            for param in sibling.method.params.iter().filter(|it| find(&it.annotations, "RequestParam").is_some()) {
                self.add_parameter(param)?;
            }
        }
        for code in self.code.clone().iter().chain(&self.project.code_of_resolvers(self.handler)) {
            self.add_guesses(code);
        }
        Some(())
    }

    /// The methods that fill the model before any handler runs.
    pub fn model_methods(&self) -> impl Iterator<Item = &'a Handler> + use<'a> {
        let is_handler = |it: &Handler| it.method.annotations.iter().any(|it| it.local().ends_with("Mapping"));
        self.siblings
            .iter()
            .filter(move |it| find(&it.method.annotations, "ModelAttribute").is_some() && !is_handler(it))
    }

    fn add_parameter(&mut self, param: &Param) -> Option<()> {
        let (ty, annotations) = (&param.ty, &param.annotations);
        if let Some(body) = find(annotations, "RequestBody") {
            let need = if is_optional(body, ty) { Need::Usual } else { Need::Required };
            return self.add_body(ty, need);
        }
        let named = NAMED_CARRIERS.iter().find_map(|(name, carrier)| Some((find(annotations, name)?, *carrier)));
        if let Some((annotation, carrier)) = named {
            let need = match annotation.text("defaultValue") {
                Some(_) => Need::Rare,
                None if is_optional(annotation, ty) => Need::Usual,
                None => Need::Required,
            };
            let Some(mut input) = self.simple(carrier, &name_of(annotation, param)?, ty, annotations) else {
                let is_map =
                    ty.class_name().is_some_and(|it| it.local().ends_with("Map") || it.local() == "HttpHeaders");
                return (is_map || need != Need::Required).then_some(());
            };
            // A value that differs from the default shows that it is passed on.
            let default = annotation.text("defaultValue").and_then(|it| it.parse::<i32>().ok());
            input.examples.extend(default.map(|number| (number + 1).to_string()));
            if self.inputs.iter().all(|known| (known.carrier, &known.name) != (input.carrier, &input.name)) {
                self.inputs.push(Input { need, ..input });
            }
            return Some(());
        }
        let is_resolved = ["PathVariable", "AuthenticationPrincipal"].iter().any(|it| find(annotations, it).is_some());
        if is_resolved || self.project.resolver_of(param).is_some() {
            return Some(());
        }
        let user = |carrier| Input::new(carrier, "username", InputKind::Text, Need::Fixed);
        match ty.class_name().map_or("", |name| name.as_str()) {
            "java/security/Principal" => self.inputs.push(user(Carrier::Principal)),
            "org/springframework/security/core/Authentication" => self.inputs.push(user(Carrier::Authentication)),
            "org/springframework/http/HttpEntity" | "org/springframework/http/RequestEntity" => {
                self.add_body(ty.arguments().first()?, Need::Required)?;
            }
            "org/springframework/data/domain/Pageable" => {
                let size = Input::new(Carrier::Parameter, "size", InputKind::Whole, Need::Rare);
                self.inputs.push(Input { examples: vec!["1".to_owned()], ..size });
            }
            _ => match self.simple(Carrier::Parameter, param.name.as_deref().unwrap_or_default(), ty, annotations) {
                // The project's own class is bound as a form, even if a formatter could look one up.
                Some(input) if !matches!(input.kind, InputKind::Reference(_)) && !input.name.is_empty() => {
                    self.inputs
                        .push(Input { need: if ty.is_reference() { Need::Usual } else { Need::Required }, ..input });
                }
                _ => self.add_form(ty),
            },
        }
        Some(())
    }

    fn add_body(&mut self, ty: &Type, need: Need) -> Option<()> {
        if *ty == Type::string() {
            let content_type = self.consumes.clone().unwrap_or_else(|| "text/plain".to_owned());
            let body = Input::new(Carrier::Body, &content_type, InputKind::Text, need);
            self.inputs.push(Input { property: "body".to_owned(), ..body });
            return Some(());
        }
        let content_type = self.consumes.clone().unwrap_or_else(|| "application/json".to_owned());
        content_type.contains("json").then(|| self.add_json(&content_type, ty, need))?
    }

    /// An input that is sent as one text. `None` if the type has properties of its own.
    pub fn simple(&self, carrier: Carrier, name: &str, ty: &Type, annotations: &[Annotation]) -> Option<Input> {
        let is_json = carrier == Carrier::Json;
        let element = kinds::element_of(self.project.index, ty).filter(|_| !is_json);
        let ty = kinds::without_optional(element.as_ref().unwrap_or(ty));
        if ty.is_class("org/springframework/web/multipart/MultipartFile") {
            return Some(Input {
                property: "content".to_owned(),
                ..Input::new(Carrier::File, name, InputKind::Text, Need::Usual)
            });
        }
        let mut kind = kinds::of(self.project, &ty, annotations, is_json)?;
        if kind == InputKind::Text
            && let Some(pattern) = kinds::pattern_for(name, &self.code)
        {
            kind = InputKind::Moment(pattern);
        }
        let rules = if element.is_some() { Vec::new() } else { constraints::rules(annotations, &kind) };
        let mut examples = kinds::examples(&ty, annotations);
        if kind == InputKind::Text && examples.is_empty() {
            examples = kinds::constants_named(self.project.index, name);
        }
        Some(Input { rules, examples, ..Input::new(carrier, name, kind, Need::Usual) })
    }

    /// Adds the texts that the code may pass to `getParameter` or `getHeader`.
    fn add_guesses(&mut self, code: &MethodCode) {
        for (getter, carrier) in [("getParameter", Carrier::Parameter), ("getHeader", Carrier::Header)] {
            if !code.calls.iter().any(|call| call.name.starts_with(getter) && call.owner.local().contains("Request")) {
                continue;
            }
            let is_name = |text: &String| {
                text.starts_with(char::is_alphabetic)
                    && text.chars().all(|it| it.is_ascii_alphanumeric() || "-_.".contains(it))
            };
            let texts = code.constants.iter().filter_map(Literal::text).map(|text| text.to_string());
            for name in texts.filter(is_name).take(MOST_GUESSES) {
                if self.inputs.iter().all(|known| (known.carrier, &known.name) != (carrier, &name)) {
                    let kind = kinds::pattern_for(&name, &self.code).map_or(InputKind::Text, InputKind::Moment);
                    self.inputs.push(Input::new(carrier, &name, kind, Need::Guessed));
                }
            }
        }
    }
}

fn name_of(annotation: &Annotation, param: &Param) -> Option<String> {
    annotation.text("value").or_else(|| annotation.text("name")).or_else(|| param.name.as_deref().map(str::to_owned))
}

fn is_optional(annotation: &Annotation, ty: &Type) -> bool {
    annotation.literal("required") == Some(&Literal::Boolean(false)) || ty.is_class("java/util/Optional")
}
