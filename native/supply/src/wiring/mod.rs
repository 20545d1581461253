//! Builds a component and its collaborators as Spring or CDI would, without starting either: it calls the constructors
//! and `@Bean` methods, fills the injected fields and setters, and then calls the `@PostConstruct` methods.

pub(crate) mod container;
pub(crate) mod expression;
pub(crate) mod nodes;
mod plain;
mod program;
pub(crate) mod settings;

use std::sync::Arc;

use mockless_model::{Block, BlockKind, BlockParam, ClassInfo, ClassName, Code, Member, Origin, Type};
use mockless_search::Subject;

use crate::collaborators::collaborators;
use crate::components::{self, injected_fields, is_component, lower_first, needs_injection, points};
use crate::{ObjectSource, SourceContext};
use container::{Choice, Container};
use nodes::Nodes;

pub const SPRING_TEST: &str = "org/springframework/test/util/ReflectionTestUtils";

/// Gives one block that makes all the beans of a test, and one that picks each of them.
pub(crate) struct Wiring;

impl ObjectSource for Wiring {
    fn blocks(&self, context: &SourceContext, subject: &mut Subject) -> Vec<Block> {
        let mut container = Container::new(context.module, context.properties, &subject.target);
        let real = context.earlier.iter().filter(|block| block.kind == BlockKind::Database);
        container.given = real.map(|block| block.returns.clone()).collect();
        container.given.splice(0..0, crate::team::provided_types(context, subject));
        if let Some(database) = context.database.filter(|_| container.may_reflect) {
            let hidden = database.hidden_repositories(subject.index, subject.target.package());
            container.hidden = hidden.map(|(class, block)| (class, Arc::new(block))).collect();
        }
        container.opens_files = !subject.file_openers.is_empty();
        let roots = roots(&container, subject);
        if roots.is_empty() {
            return Vec::new();
        }
        let mut nodes = Nodes::new(&container);
        let mut entries = Vec::new();
        for class in roots {
            let is_target = subject.index.is_subclass(&class.name, &subject.target);
            let methods = subject.index.methods(&class.generic_type()).into_iter();
            let methods = methods.filter(|it| !it.info.flags.is_private() && !it.declarer.is("java/lang/Object"));
            let methods = methods.map(|it| it.info.member_of(&class.name));
            if is_target {
                entries.extend(methods)
            } else {
                nodes.starts.extend(methods)
            }
            nodes.add_root(Choice::Class(class));
        }
        nodes.inject_for(&entries);
        let mut blocks = program::blocks(&nodes, &entries);
        if !blocks.is_empty() {
            blocks.extend(switches(&container, subject));
        }
        blocks
    }
}

/// The blocks for one collaborator alone, whose bean is the first. They are empty if it cannot be made.
pub(crate) fn blocks_to_try(container: &Container, choice: Choice, methods: &[Member]) -> Vec<Block> {
    let mut nodes = Nodes::new(container);
    nodes.starts.extend_from_slice(methods);
    nodes.add_root(choice);
    nodes.inject_for(&[]);
    let mut blocks = program::blocks(&nodes, &[]);
    blocks.truncate(if blocks.first().is_some_and(|graph| graph.params.is_empty()) { 2 } else { 0 });
    blocks
}

/// The classes to wire: the target or its subclass and their companions, or else the collaborators that need injection.
fn roots(container: &Container, subject: &Subject) -> Vec<Arc<ClassInfo>> {
    let index = subject.index;
    let family = std::iter::once(subject.target.clone()).chain(index.subtypes(&subject.target));
    let mut family = family.filter_map(|name| index.class(&name)).filter(|it| it.origin == Origin::Project);
    let own = family.find(|class| container.can_construct(class)).filter(|class| {
        let is_settings = components::settings_prefix(&class.annotations).is_some();
        let takes_beans =
            || points(index, class).iter().any(|it| !settings::is_value(index, &it.ty) || it.is_setting());
        is_component(index, class) && !is_settings && (needs_injection(index, class) || takes_beans())
    });
    let mut roots = Vec::from_iter(own);
    if roots.is_empty() {
        let others = collaborators(subject).into_iter().skip(1).map(|it| it.class);
        roots.extend(others.filter(|it| container.is_own(it) && needs_injection(index, it)));
    }
    let companions = subject.companions.iter().filter_map(|name| index.class(name));
    roots.extend(companions.filter(|it| needs_injection(index, it) || !points(index, it).is_empty()));
    roots.retain(|class| container.can_construct(class));
    roots
}

/// For each flag or enum that the target gets from the settings, a block that lets a test choose another value.
fn switches(container: &Container, subject: &Subject) -> Vec<Block> {
    let index = subject.index;
    let Some(class) = index.class(&subject.target).filter(|_| container.may_reflect) else { return Vec::new() };
    let is_choice = |ty: &Type| {
        let is_enum = ty.class_name().and_then(|name| index.class(name)).is_some_and(|it| it.flags.is_enum());
        is_enum || ty.boxed() == Type::BOOLEAN.boxed()
    };
    let hidden =
        injected_fields(index, &class).into_iter().filter(|(_, it)| it.flags.is_private() && is_choice(&it.ty));
    let switch = |(_, field): (ClassName, mockless_model::FieldInfo)| {
        let param = |name: &str, ty: Type| BlockParam { name: name.to_owned(), ty, original: None };
        let call = format!("setField(bean, \"{0}\", {0});", field.name);
        let mut block = expression::block(&format!("set{}", upper_first(&field.name)), Type::Void, Code::default());
        block.params = vec![param("bean", class.generic_type()), param(&field.name, field.ty)];
        if index.class(&ClassName::new(SPRING_TEST)).is_some() {
            block.body = Code::template(&format!("#{SPRING_TEST}#.{call}"));
        } else {
            block.body.text(&call);
            block.declarations.push(expression::set_field_declaration());
        }
        block
    };
    hidden.map(switch).collect()
}

/// The nearest collaborator, the target first, with injected fields that a test cannot see, and their names.
pub fn hidden_fields(subject: &Subject) -> Option<(ClassName, Vec<String>)> {
    let own = collaborators(subject).into_iter().filter(|it| it.class.origin == Origin::Project);
    own.filter(|it| !it.class.flags.is_abstract()).find_map(|it| {
        let mut hidden = injected_fields(subject.index, &it.class);
        hidden.retain(|(owner, field)| !field.flags.is_visible(owner, subject.target.package()));
        let names: Vec<String> = hidden.iter().map(|(_, field)| field.name.to_string()).collect();
        (!names.is_empty()).then(|| (it.class.name.clone(), names))
    })
}

/// Whether the block sets a private field.
pub fn sets_private_fields(block: &Block) -> bool {
    let sets = |op: &mockless_model::Op| matches!(&op.kind, mockless_model::OpKind::Block(it) if it.is_field_setter());
    match &block.kind {
        BlockKind::Graph(graph) => graph.program.statements.iter().any(|statement| sets(&statement.op)),
        kind => *kind == BlockKind::Wiring && block.returns == Type::Void,
    }
}

fn upper_first(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
