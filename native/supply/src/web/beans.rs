//! Lists the properties of a form's object or of a JSON body as inputs.

use mockless_index::ClassIndex;
use mockless_model::{Annotation, Carrier, ClassInfo, ClassName, FieldInfo, Literal, Origin, Type};
use mockless_search::endpoints::{Input, InputKind, Need, Rule};

use super::inputs::InputReader;
use super::{constraints, find, kinds, lineage, upper_first};

const DEEPEST_NESTING: usize = 3;
const MOST_INPUTS: usize = 48;
/// An ordinary request has this many of an object's optional properties, since a reader has to take them all in.
const MOST_USUAL_PROPERTIES: usize = 6;
/// The annotations of properties that the application fills in itself.
const FILLED_IN: [&str; 7] = [
    "CreatedBy",
    "CreatedDate",
    "CreationTimestamp",
    "LastModifiedBy",
    "LastModifiedDate",
    "UpdateTimestamp",
    "Version",
];
const FRAMEWORKS: [&str; 8] = [
    "jakarta/",
    "javax/",
    "com/fasterxml/",
    "org/springframework/ui/",
    "org/springframework/validation/",
    "org/springframework/web/",
    "org/springframework/http/",
    "org/springframework/data/",
];

struct Property {
    name: String,
    ty: Type,
    /// Those of the field, the getter and the constructor's parameter.
    annotations: Vec<Annotation>,
    /// Whether a setter or a constructor takes it.
    is_settable: bool,
}

impl InputReader<'_> {
    /// Adds the parameters that Spring binds to an object of this type.
    pub fn add_form(&mut self, ty: &Type) {
        let Some(class) = bean_class(self.project.index, ty) else { return };
        let first = self.inputs.len();
        self.inputs.push(Input::new(Carrier::Parameter, "", InputKind::Object, Need::Fixed));
        self.add_properties(first, ty, &mut Vec::new());

        // An object that a `@ModelAttribute` method has loaded, or one for a search, needs only what the handler reads.
        let is_loaded = self.model_methods().any(|it| it.method.returns.class_name() == Some(&class.name));
        let calls = || self.code.iter().flat_map(|code| &code.calls);
        let is_read = |input: &Input| {
            let getter = format!("get{}", upper_first(&input.property));
            calls().any(|call| call.owner == class.name && [&getter, &input.property].contains(&&call.name.to_string()))
        };
        let mut params = self.handler.method.params.iter().filter(|param| param.ty == *ty);
        let is_validated =
            params.any(|it| ["Valid", "Validated"].iter().any(|name| find(&it.annotations, name).is_some()));
        let has_other_form = self.handler.method.params.iter().any(|it| find(&it.annotations, "Valid").is_some());
        let read: Vec<bool> = self.inputs[first..].iter().map(|it| it.property != "id" && is_read(it)).collect();
        let is_search = self.verb == "GET" && (is_loaded || read.contains(&true));
        if is_validated || !(is_search || has_other_form) {
            return;
        }
        for (input, is_read) in self.inputs[first..].iter_mut().zip(read).skip(1) {
            (input.need, input.rules) = (if is_read { Need::Usual } else { Need::Rare }, Vec::new());
        }
        // Spring binds every parameter to each object, so one that is only loaded needs no parameters of its own.
        if self.inputs[first..].iter().all(|it| it.need != Need::Usual) {
            self.inputs.truncate(first);
        }
    }

    pub fn add_json(&mut self, content_type: &str, ty: &Type, need: Need) -> Option<()> {
        let root_name = bean_class(self.project.index, ty).filter(|_| self.project.unwraps_root()).map(|class| {
            find(&class.annotations, "JsonRootName")
                .and_then(|it| it.text("value"))
                .unwrap_or(class.simple_name().to_owned())
        });
        let (mut name, mut parent) = (content_type.to_owned(), None);
        if let Some(root_name) = root_name {
            let wrapper = Input::new(Carrier::Json, content_type, InputKind::Object, need);
            self.inputs.push(Input { property: "body".to_owned(), ..wrapper });
            (name, parent) = (root_name, Some(self.inputs.len() - 1));
        }
        let body =
            Input::new(Carrier::Json, &name, InputKind::Object, if parent.is_some() { Need::Fixed } else { need });
        let first = self.inputs.len();
        self.add_value(Input { property: "body".to_owned(), parent, ..body }, ty, &[], &mut Vec::new());
        if self.inputs.len() == first && ty.class_name().is_some_and(|it| it.local().ends_with("Map")) {
            return self.add_keys(Input::new(Carrier::Json, content_type, InputKind::Object, need));
        }
        (self.inputs.len() > first).then_some(())
    }

    /// Adds a body that is bound to a map, with the keys that the handler may look up.
    fn add_keys(&mut self, body: Input) -> Option<()> {
        let parent = Some(self.inputs.len());
        self.inputs.push(Input { property: "body".to_owned(), ..body });
        let texts =
            self.code.iter().flat_map(|code| &code.constants).filter_map(Literal::text).map(|it| it.to_string());
        let keys =
            texts.filter(|text| !text.is_empty() && text.chars().all(|it| it.is_ascii_alphanumeric() || it == '_'));
        let keys = keys.map(|key| Input { parent, ..Input::new(Carrier::Json, &key, InputKind::Text, Need::Guessed) });
        self.inputs.extend(keys.take(MOST_USUAL_PROPERTIES).collect::<Vec<_>>());
        Some(())
    }

    /// Adds a value with its parts, unless its type cannot be sent. `place` has all that does not depend on the type.
    fn add_value(&mut self, place: Input, ty: &Type, annotations: &[Annotation], around: &mut Vec<ClassName>) {
        let (index, at) = (self.project.index, self.inputs.len());
        let element = kinds::element_of(index, ty);
        let simple = self.simple(place.carrier, &place.property, ty, annotations);
        if let Some(Input { carrier, kind, rules, examples, .. }) = simple {
            return self.inputs.push(Input { carrier, kind, rules, examples, ..place });
        }
        if around.len() >= DEEPEST_NESTING || at >= MOST_INPUTS {
            return;
        }
        let kind = if element.is_some() { InputKind::List } else { InputKind::Object };
        let part = Input { name: String::new(), parent: Some(at), need: Need::Fixed, ..place.clone() };
        self.inputs.push(Input { rules: constraints::rules(annotations, &kind), kind, ..place });
        match element {
            Some(element) => self.add_value(part, &element, &[], around),
            None => self.add_properties(at, ty, around),
        }
        if self.inputs.len() == at + 1 {
            self.inputs.pop();
        }
    }

    fn add_properties(&mut self, parent: usize, ty: &Type, around: &mut Vec<ClassName>) {
        let index = self.project.index;
        let Some(class) = bean_class(index, ty).filter(|class| !around.contains(&class.name)) else { return };
        let (carrier, is_nested) = (self.inputs[parent].carrier, !around.is_empty());
        let is_snake_case = self.project.uses_snake_case(&class);
        around.push(class.name.clone());
        let mut optional = 0;
        for Property { name, ty, annotations, is_settable } in properties(index, ty) {
            let has = |name: &str| find(&annotations, name).is_some();
            let is_ignored = if carrier == Carrier::Json { has("JsonIgnore") } else { !is_settable };
            // An entity inside another is only referred to.
            if is_ignored || (is_nested && is_entity(&class) && name != "id") {
                continue;
            }
            let renamed =
                find(&annotations, "JsonProperty").and_then(|it| it.text("value")).filter(|it| !it.is_empty());
            let spelt = match renamed {
                Some(renamed) if carrier == Carrier::Json => renamed,
                None if carrier == Carrier::Json && is_snake_case => snake_case(&name),
                _ => name.clone(),
            };
            let (at, owner) = (self.inputs.len(), class.simple_name().to_owned());
            let place = Input::new(carrier, &spelt, InputKind::Text, Need::Usual);
            self.add_value(
                Input { property: name.clone(), owner, parent: Some(parent), ..place },
                &ty,
                &annotations,
                around,
            );
            let Some(input) = self.inputs.get_mut(at) else { continue };

            let says =
                |element: &str, value: &str| annotations.iter().any(|it| it.text(element).as_deref() == Some(value));
            let is_read_only =
                says("access", "READ_ONLY") || says("accessMode", "READ_ONLY") || FILLED_IN.iter().any(|it| has(it));
            let is_demanded = annotations.iter().any(|it| it.literal("required") == Some(&Literal::Boolean(true)));
            let is_required =
                input.rules.iter().any(|it| matches!(it, Rule::NotNull | Rule::NotEmpty | Rule::NotBlank));
            optional += usize::from(!is_required && !input.has_parts() && !is_read_only && name != "id");
            input.need = match name.as_str() {
                _ if is_required || (is_demanded && !is_read_only) => Need::Required,
                "id" if is_nested => Need::Usual,
                "id" => Need::Id,
                _ if is_read_only || has("OneToMany") => Need::Rare,
                _ if input.has_parts() || optional > MOST_USUAL_PROPERTIES => Need::Full,
                _ => Need::Usual,
            };
        }
        around.pop();
    }
}

/// The class, if it is one of data: the project's own, or that of another of its modules.
pub fn bean_class(index: &ClassIndex, ty: &Type) -> Option<std::sync::Arc<ClassInfo>> {
    let class = index.class(ty.class_name()?)?;
    let is_framework = FRAMEWORKS.iter().any(|prefix| class.name.as_str().starts_with(prefix));
    (class.origin != Origin::Jdk && !is_framework && !class.flags.is_abstract() && !class.flags.is_enum())
        .then_some(class)
}

/// The properties of a bean, those of its superclasses first.
fn properties(index: &ClassIndex, ty: &Type) -> Vec<Property> {
    let classes = ty.class_name().map(|name| lineage(index, name)).unwrap_or_default();
    let methods = || classes.iter().flat_map(|class| &class.methods);
    let property = |field: FieldInfo| {
        let (name, mut annotations) = (field.name.to_string(), field.annotations);
        let [setter, getter, flag] = ["set", "get", "is"].map(|prefix| format!("{prefix}{}", upper_first(&name)));
        let accessors = methods().filter(|it| [&setter, &getter, &flag].iter().any(|name| ***name == *it.name));
        annotations.extend(accessors.flat_map(|it| it.annotations.iter().cloned()));
        let constructors = methods().filter(|it| it.is_constructor());
        let taken: Vec<_> =
            constructors.flat_map(|it| &it.params).filter(|it| it.name.as_deref() == Some(&name)).collect();
        annotations.extend(taken.iter().flat_map(|it| it.annotations.iter().cloned()));
        let is_settable = !taken.is_empty() || methods().any(|it| *it.name == *setter && it.flags.is_public());
        Property { name, ty: field.ty, annotations, is_settable }
    };
    fields_of(index, ty).into_iter().map(property).collect()
}

/// The instance fields of a class and of those above it, private ones too, with the type arguments filled in.
pub fn fields_of(index: &ClassIndex, ty: &Type) -> Vec<FieldInfo> {
    let mut fields = Vec::new();
    for class in ty.class_name().map(|name| lineage(index, name)).unwrap_or_default().iter().rev() {
        let seen = index.as_super(ty, &class.name);
        let arguments = seen.as_ref().map_or(&[][..], Type::arguments).iter().map(Type::without_wildcard);
        let bindings = class.type_params.iter().map(|it| it.name.clone()).zip(arguments).collect();
        let own = class.fields.iter().filter(|it| !it.flags.is_static() && !it.flags.is_synthetic());
        fields.extend(own.map(|field| FieldInfo { ty: field.ty.substitute(&bindings), ..field.clone() }));
    }
    fields
}

fn is_entity(class: &ClassInfo) -> bool {
    find(&class.annotations, "Entity").is_some()
}

fn snake_case(name: &str) -> String {
    name.chars().map(|it| if it.is_uppercase() { format!("_{}", it.to_lowercase()) } else { it.to_string() }).collect()
}
