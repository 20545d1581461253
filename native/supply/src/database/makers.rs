//! Writes the helper that makes a valid entity, by its constructor, its builder or its setters.

use mockless_model::{Block, BlockKind, BlockParam, ClassInfo, Code, FieldInfo, MethodInfo, Origin, Primitive, Type};
use mockless_search::{Property, Table};

use super::columns::is_alike;
use super::entities::{Entities, Settable, has_any};

/// A helper has at most this many parameters, unless more are required.
const MOST_PROPERTIES: usize = 8;
/// Optional values that the code under test does not speak of are set only until a row has this many.
const FEW_PROPERTIES: usize = 3;
/// An entity with more links than this gets only those that are required, or that the code under test speaks of.
const FEW_LINKS: usize = 2;

/// Gives the table a helper, or else the constructors that do the whole job.
pub(super) fn add_to(
    table: &mut Table,
    entities: &Entities,
    class: &ClassInfo,
    fields: &[FieldInfo],
    all: Vec<Settable>,
) {
    let methods = entities.methods(class);
    let setter = |it: &Settable| {
        let sets = |method: &&MethodInfo| {
            matches!(&method.params[..], [only] if only.ty.boxed() == it.ty.boxed())
                && method.name.strip_prefix("set").is_some_and(|name| {
                    is_alike(name, it.property.name.trim_start_matches("is")) || is_alike(name, &it.property.name)
                })
        };
        methods.iter().find(sets).map(|method| method.name.clone())
    };
    let wanted = wanted(entities, &all);
    let is_passed = |constructor: &MethodInfo, it: &Settable| {
        constructor
            .params
            .iter()
            .any(|param| param.name.as_deref().is_some_and(|name| is_alike(name, &it.property.name)))
    };
    let mut constructors: Vec<&MethodInfo> = class.methods.iter().filter(|it| it.is_constructor()).collect();
    constructors.retain(|it| {
        it.flags.is_visible(&class.name, entities.package) && !it.flags.is_protected() && !it.flags.is_synthetic()
    });
    let missing = |it: &MethodInfo| wanted.iter().filter(|want| !is_passed(it, want) && setter(want).is_none()).count();
    let texts = |it: &MethodInfo| it.params.iter().filter(|param| param.ty == Type::string()).count();
    let best = constructors.iter().copied().min_by_key(|it| (missing(it), it.params.len(), texts(it)));

    let mut maker = Maker { class, params: Vec::new(), properties: Vec::new(), body: Code::default() };
    if best.is_none_or(|it| missing(it) > 0 || it.params.len() > wanted.len()) && maker.use_builder(entities, &wanted) {
        return maker.finish(table);
    }
    let Some(constructor) = best else { return };
    let to_set: Vec<_> =
        wanted.iter().filter(|it| !is_passed(constructor, it)).filter_map(|it| Some((*it, setter(it)?))).collect();
    let unset = |param: &mockless_model::Param| {
        let field = fields.iter().find(|field| param.name.as_deref().is_some_and(|name| is_alike(name, &field.name)));
        field.filter(|it| has_any(&it.annotations, &["GeneratedValue", "Version"])).map(|_| nothing(&param.ty))
    };
    if to_set.is_empty() && constructor.params.iter().all(|param| unset(param).is_none()) {
        // A class that takes a value object and also its text has the second way only for the persistence provider.
        let is_as_good = |it: &&&MethodInfo| {
            !it.params.is_empty() && texts(it) <= texts(constructor) && it.params.iter().all(|it| unset(it).is_none())
        };
        table.constructors = constructors.iter().filter(is_as_good).map(|it| it.member_of(&class.name)).collect();
        table.properties = all.into_iter().map(|it| it.property).collect();
        return;
    }

    let object = variable(class.simple_name(), &wanted);
    let mut args = Vec::new();
    for (position, param) in constructor.params.iter().enumerate() {
        let name = param.name.as_deref().map_or_else(|| format!("value{position}"), str::to_owned);
        let known = all.iter().find(|it| is_alike(&it.property.name, &name)).map(|it| it.property.clone());
        let property = Property { name, ..known.unwrap_or_default() };
        args.push(unset(param).map_or_else(|| maker.add(property, &param.ty), str::to_owned));
    }
    if to_set.is_empty() {
        maker.body.text("return new ").class(&class.name).text(&format!("({});", args.join(", ")));
        return maker.finish(table);
    }
    maker
        .body
        .class(&class.name)
        .text(&format!(" {object} = new "))
        .class(&class.name)
        .text(&format!("({});\n", args.join(", ")));
    for (settable, setter) in to_set {
        let value = maker.add(settable.property.clone(), &settable.ty);
        maker.body.text(&format!("{object}.{setter}({value});\n"));
    }
    maker.body.text(&format!("return {object};"));
    maker.finish(table);
}

/// The properties to set, in the order of the class: all that are required, and then the most telling of the others.
fn wanted<'s>(entities: &Entities, all: &'s [Settable]) -> Vec<&'s Settable> {
    let has_few_links = all.iter().filter(|it| it.is_link).count() <= FEW_LINKS;
    let is_value = |ty: &Type| {
        let class = ty.class_name().and_then(|name| entities.index.class(name));
        let is_container =
            !ty.arguments().is_empty() || matches!(ty, Type::Array(_)) || ty.is_class("java/lang/Object");
        !is_container && class.is_none_or(|class| class.origin == Origin::Jdk || class.flags.is_enum())
    };
    let rank = |it: &Settable| match it {
        _ if it.property.is_required => Some(0),
        _ if (entities.is_mentioned)(&it.property.name) && it.ty.arguments().is_empty() => Some(1),
        _ if is_value(&it.ty) => Some(2),
        _ => (it.is_link && has_few_links).then_some(3),
    };
    let mut ranked: Vec<(u8, usize)> = (0..all.len()).filter_map(|at| Some((rank(&all[at])?, at))).collect();
    ranked.sort_unstable();
    let count = |last_rank: u8| ranked.iter().filter(|(rank, _)| *rank <= last_rank).count();
    let (required, spoken_of) = (count(0), count(1));
    ranked.truncate(required.max(MOST_PROPERTIES));
    // A value that nothing speaks of only makes the row look real, for which a few will do.
    let mut room = FEW_PROPERTIES.saturating_sub(spoken_of);
    ranked.retain(|(rank, _)| *rank != 2 || room.checked_sub(1).inspect(|left| room = *left).is_some());
    ranked.sort_unstable_by_key(|(_, at)| *at);
    ranked.into_iter().map(|(_, at)| &all[at]).collect()
}

struct Maker<'a> {
    class: &'a ClassInfo,
    params: Vec<BlockParam>,
    properties: Vec<Property>,
    body: Code,
}

impl Maker<'_> {
    /// Adds a parameter, and returns its name.
    fn add(&mut self, property: Property, ty: &Type) -> String {
        let name = property.name.clone();
        self.params.push(BlockParam { name: name.clone(), ty: ty.clone(), original: None });
        self.properties.push(property);
        name
    }

    /// Writes the body with a builder such as Lombok's. Returns false if the class has none.
    fn use_builder(&mut self, entities: &Entities, wanted: &[&Settable]) -> bool {
        let starts = |it: &&MethodInfo| {
            &*it.name == "builder" && it.flags.is_static() && it.flags.is_public() && it.params.is_empty()
        };
        let builder =
            self.class.methods.iter().find(starts).and_then(|it| entities.index.class(it.returns.class_name()?));
        let options = builder.map(|builder| entities.methods(&builder)).unwrap_or_default();
        if options.iter().all(|it| &*it.name != "build") {
            return false;
        }
        self.body.text("return ").class(&self.class.name).text(".builder()");
        for settable in wanted {
            if let Some(option) =
                options.iter().find(|it| it.params.len() == 1 && is_alike(&it.name, &settable.property.name))
            {
                let value = self.add(settable.property.clone(), &option.params[0].ty);
                self.body.text(&format!("\n        .{}({value})", option.name));
            }
        }
        self.body.text("\n        .build();");
        true
    }

    fn finish(self, table: &mut Table) {
        table.properties = self.properties;
        table.maker = Some(Block {
            name: format!("new{}", self.class.simple_name()),
            kind: BlockKind::Row,
            params: self.params,
            returns: self.class.generic_type(),
            body: self.body,
            throws: false,
            declarations: Vec::new(),
            clean_up: None,
        });
    }
}

/// What is passed for an id that the database will give.
fn nothing(ty: &Type) -> &'static str {
    match ty {
        Type::Primitive(Primitive::Long) => "0L",
        Type::Primitive(_) => "0",
        _ => "null",
    }
}

/// A name for the new object that no parameter has.
fn variable(class: &str, wanted: &[&Settable]) -> String {
    let name: String = class.chars().take(1).flat_map(char::to_lowercase).chain(class.chars().skip(1)).collect();
    let is_taken = super::tables::is_keyword(&name) || wanted.iter().any(|it| it.property.name == name);
    if is_taken { "entity".to_owned() } else { name }
}
