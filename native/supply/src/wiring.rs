//! Builds an object as Spring or CDI would, without starting either: it calls the constructor, fills the injected
//! fields and setters, and then calls the `@PostConstruct` methods.

use mockless_model::{Block, BlockKind, BlockParam, ClassInfo, ClassName, Code, FieldInfo, MethodInfo, Origin, Type};
use mockless_search::Subject;

use crate::collaborators::{CONTAINERS, INJECTIONS, annotated_methods, collaborators, has_any, injected_fields};
use crate::{ObjectSource, SourceContext, may_inject};

pub const SPRING_TEST: &str = "org/springframework/test/util/ReflectionTestUtils";

/// Gives a block for each collaborator that needs more than its constructor.
pub(crate) struct Wiring;

impl ObjectSource for Wiring {
    fn blocks(&self, context: &SourceContext, subject: &mut Subject) -> Vec<Block> {
        let components = collaborators(subject).into_iter().filter(|it| is_component(subject, &it.class));
        components.filter_map(|it| block(subject, &it.class, may_inject(context.module))).collect()
    }
}

/// The nearest collaborator, the target first, with injected fields that a test cannot see, and their names.
pub fn hidden_fields(subject: &Subject) -> Option<(ClassName, Vec<String>)> {
    collaborators(subject).into_iter().filter(|it| is_component(subject, &it.class)).find_map(|it| {
        let hidden = injected_fields(subject.index, &it.class).into_iter().filter(|field| !is_visible(subject, field));
        let names: Vec<String> = hidden.map(|(_, field)| field.name.to_string()).collect();
        (!names.is_empty()).then(|| (it.class.name.clone(), names))
    })
}

/// Writes the block that builds `class`, or `None` if it needs no injection. `may_reflect` lets it set hidden fields.
fn block(subject: &Subject, class: &ClassInfo, may_reflect: bool) -> Option<Block> {
    let (index, package) = (subject.index, subject.target.package());
    let visible = |names: &[&str]| -> Vec<MethodInfo> {
        let methods = annotated_methods(index, class, names).into_iter();
        methods.filter(|(owner, method)| method.flags.is_visible(owner, package)).map(|(_, method)| method).collect()
    };
    let (setters, starters) = (visible(&INJECTIONS), visible(&["PostConstruct"]));
    let mut fields = injected_fields(index, class);
    fields.retain(|field| may_reflect || is_visible(subject, field));
    if fields.is_empty() && setters.is_empty() && starters.is_empty() {
        return None;
    }
    let constructors = class.methods.iter().filter(|method| {
        method.is_constructor() && !method.flags.is_synthetic() && method.flags.is_visible(&class.name, package)
    });
    // Choose as a container does: the annotated constructor, or else the one with the fewest parameters.
    let constructor = constructors.min_by_key(|it| (!has_any(&it.annotations, &INJECTIONS), it.params.len()))?;

    let object = lower_first(class.simple_name());
    let mut params = Params { taken: object.clone(), all: Vec::new() };
    let mut body = Code::default();
    body.class(&class.name).text(&format!(" {object} = new ")).class(&class.name);
    body.text(&format!("({});\n", params.add_those_of(constructor)));
    for field in &fields {
        let (name, value) = (&field.1.name, params.add(&field.1.name, &field.1.ty));
        if is_visible(subject, field) {
            body.text(&format!("{object}.{name} = {value};\n"));
        } else {
            body.ty(&Type::class(SPRING_TEST)).text(&format!(".setField({object}, \"{name}\", {value});\n"));
        }
    }
    for method in setters.iter().chain(&starters) {
        body.text(&format!("{object}.{}({});\n", method.name, params.add_those_of(method)));
    }
    body.text(&format!("return {object};"));
    Some(Block {
        name: format!("new{}", class.simple_name()),
        kind: BlockKind::Wiring,
        params: params.all,
        returns: class.generic_type(),
        body,
        throws: setters.iter().chain(&starters).chain([constructor]).any(|method| !method.throws.is_empty()),
        declarations: Vec::new(),
        clean_up: None,
    })
}

struct Params {
    /// The name of the variable that holds the new object, which no parameter may have.
    taken: String,
    all: Vec<BlockParam>,
}

impl Params {
    /// Adds a parameter for each of the method's, and returns them as an argument list.
    fn add_those_of(&mut self, method: &MethodInfo) -> String {
        let property = method.name.strip_prefix("set").filter(|rest| !rest.is_empty() && method.params.len() == 1);
        let names = method.params.iter().map(|param| {
            let of_type = || param.ty.class_name().and_then(|it| it.local().rsplit('$').next());
            let name = param.name.as_deref().or(property).or_else(of_type).unwrap_or("value");
            self.add(&lower_first(name), &param.ty)
        });
        names.collect::<Vec<_>>().join(", ")
    }

    fn add(&mut self, wanted: &str, ty: &Type) -> String {
        let mut name = wanted.to_owned();
        while name == self.taken || self.all.iter().any(|param| param.name == name) {
            let mut letters = name.chars();
            name = format!("other{}{}", letters.next().unwrap_or('_').to_uppercase(), letters.as_str());
        }
        self.all.push(BlockParam { name: name.clone(), ty: ty.clone(), original: None });
        name
    }
}

fn is_component(subject: &Subject, class: &ClassInfo) -> bool {
    class.origin != Origin::Jdk
        && !class.flags.is_abstract()
        && !class.is_inner()
        && class.type_params.is_empty()
        && !CONTAINERS.iter().any(|prefix| class.name.as_str().starts_with(prefix))
        && subject.index.is_accessible(&class.name, subject.target.package())
}

fn is_visible(subject: &Subject, (owner, field): &(ClassName, FieldInfo)) -> bool {
    field.flags.is_visible(owner, subject.target.package())
}

fn lower_first(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}
