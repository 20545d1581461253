//! Usage slices: the code that a project already uses to build an object, cut out as a self-contained method.
//!
//! `sites` finds where an object is made or passed, `trace` lists what runs before that point, `backward` keeps what
//! the object depends on, `copier` rewrites it for another class, `ranking` chooses and `finish` makes the block.
//! `factories` adds factory methods that hide the class behind a supertype.

mod alternatives;
mod backward;
mod copier;
mod declarations;
mod draft;
mod factories;
mod finish;
mod ranking;
mod references;
mod sites;
mod tidy;
mod touches;
mod trace;

use std::collections::BTreeSet;

use mockless_index::ClassIndex;
use mockless_java::syntax::Role;
use mockless_model::{Block, BlockKind, ClassName, Literal, Origin, Type};

use crate::graph::Unit;
use crate::library::Library;
use alternatives::Alternatives;
use copier::Copier;
use factories::Factory;
use finish::BlockWriter;

const MAX_DEPENDENCIES: usize = 24;
const MAX_FACTORIES: usize = 5;
const MAX_CLIENT_FILES: usize = 40;
const FILES_FOR_A_DEPENDENCY: usize = 5;
/// The most syntax nodes (about 50,000 lines) to read in the files that use the target. The files that use its
/// dependencies get as many again.
const NODE_BUDGET: usize = 250_000;

/// A class to find slices for.
struct Wanted {
    class: ClassName,
    /// Whether the class is the JDK's. Such objects are made everywhere, so only those passed to the target count.
    is_jdk: bool,
    factories: Vec<Factory>,
}

/// The blocks that build the target and its dependencies, each with the values that are known for its parameters.
pub(crate) fn usages(library: &Library, target: &ClassName) -> Vec<(Block, Vec<Vec<Literal>>)> {
    let index = &library.index;
    let wanted = wanted(index, target);
    let mut copier = Copier::new(library, target);
    let mut drafts = Vec::new();
    let units = files(library, &wanted);
    for unit in &units {
        for site in sites::find(library, unit, &wanted) {
            drafts.extend(backward::slices(&mut copier, &site, &wanted[site.wanted].class, false));
        }
    }
    for (position, wanted) in wanted.iter().enumerate() {
        let usable = wanted.factories.iter().filter(|it| position == 0 || !index.is_subclass(&it.receiver, target));
        let calls = usable.filter_map(|factory| factory.draft(library, target.package(), position));
        drafts.extend(calls.take(MAX_FACTORIES));
    }
    let mut block_writer = BlockWriter::new(&copier);
    drafts.retain_mut(|draft| {
        let Some(size) = block_writer.helper_size(draft) else { return false };
        draft.helper_size = size;
        true
    });
    let own_tests = library.users(target).iter().map(|user| library.path(user)).collect::<BTreeSet<_>>();
    let tests = units.iter().filter(|unit| unit.origin == Origin::Test && own_tests.contains(&unit.path));
    let alternatives = Alternatives::collect(&drafts, tests.copied());
    let finish = |draft| {
        let block = block_writer.block(draft);
        let values = alternatives.of(draft, &block);
        (block, values)
    };
    ranking::choose(drafts).iter().map(finish).collect()
}

pub(crate) fn fixtures(
    library: &Library,
    target: &ClassName,
    test_class: &ClassName,
) -> Vec<(Block, Vec<Vec<Literal>>)> {
    let Some(unit) = library.unit(test_class) else { return Vec::new() };
    let (wanted, mut copier) = (wanted(&library.index, target), Copier::new(library, target));
    let mut drafts = Vec::new();
    for site in sites::find(library, unit, &wanted).iter().filter(|site| site.value.node.role() == Role::Name) {
        let slices = backward::slices(&mut copier, site, &wanted[site.wanted].class, true);
        drafts.extend(slices.into_iter().find(|draft| draft.open_count() == 0).map(|it| (site.value.node.text(), it)));
    }
    let mut block_writer = BlockWriter::new(&copier);
    drafts.retain(|(_, draft)| block_writer.helper_size(draft).is_some());
    let finish = |(field, draft): &(&str, _)| {
        let block = Block { kind: BlockKind::Fixture { field: (*field).to_owned() }, ..block_writer.block(draft) };
        let values = block.params.iter().map(|param| param.original.iter().cloned().collect()).collect();
        (block, values)
    };
    drafts.iter().map(finish).collect()
}

/// The classes to find slices for: the target, and then its dependencies.
fn wanted(index: &ClassIndex, target: &ClassName) -> Vec<Wanted> {
    let classes = std::iter::once(target.clone()).chain(dependencies(index, target)).take(1 + MAX_DEPENDENCIES);
    let wanted = |class| Wanted {
        is_jdk: origin(index, &class) == Some(Origin::Jdk),
        factories: factories::find(index, &class, target.package()),
        class,
    };
    classes.map(wanted).collect()
}

/// The classes in the target's signatures: those that constructors take, then parameters, fields and results.
pub(crate) fn dependencies(index: &ClassIndex, target: &ClassName) -> Vec<ClassName> {
    let Some(info) = index.class(target) else { return Vec::new() };
    let mut methods: Vec<_> = info.methods.iter().filter(|method| !method.flags.is_synthetic()).collect();
    methods.sort_by_key(|method| (method.flags.is_private(), !method.is_constructor()));
    let params = methods.iter().flat_map(|method| &method.params).map(|param| &param.ty);
    let fields = info.fields.iter().filter(|field| !field.flags.is_synthetic()).map(|field| &field.ty);
    let mut seen = BTreeSet::from([target.clone()]);
    let mut found = Vec::new();
    for ty in params.chain(fields).chain(methods.iter().map(|method| &method.returns)) {
        ty.any(&mut |part: &Type| {
            if let Some(class) = part.class_name()
                && !matches!(class.package(), "java/lang" | "java/util" | "java/util/function")
                && index.is_accessible(class, target.package())
                && index.class(class).is_some_and(|info| !info.flags.is_enum())
                && seen.insert(class.clone())
            {
                found.push(class.clone());
            }
            false
        });
    }
    found
}

/// The classes that use the target, by name or through a factory that hides it, tests first.
pub(crate) fn clients(library: &Library, target: &ClassName) -> Vec<ClassName> {
    let factories = factories::find(&library.index, target, target.package());
    let receivers: BTreeSet<&ClassName> =
        factories.iter().filter(|factory| !factory.is_ambiguous).map(|factory| &factory.receiver).collect();
    let calls_factory = |user: &ClassName| {
        calls(&library.index, user, |call| factories.iter().any(|factory| factory.method.name == call.name))
    };
    let indirect = receivers.into_iter().flat_map(|receiver| library.users(receiver)).filter(calls_factory);
    library.users(target).into_iter().chain(indirect).collect()
}

/// The target's file and those of its users, as many as are worth reading.
pub(crate) fn users<'k>(library: &'k Library, target: &ClassName) -> Vec<&'k Unit> {
    let index = &library.index;
    let mut clients = clients(library, target);
    // Read first the classes that build the object, since they show more than those that are only given one.
    clients.sort_by_cached_key(|client| (origin(index, client) != Some(Origin::Test), !makes(index, client, target)));
    let first_producers: Vec<_> =
        clients.iter().filter(|client| origin(index, client) != Some(Origin::Test)).take(3).cloned().collect();
    let own = std::iter::once(target.clone()).chain(first_producers).chain(clients);
    within_budget(library.units(own).take(MAX_CLIENT_FILES))
}

fn files<'k>(library: &'k Library, wanted: &[Wanted]) -> Vec<&'k Unit> {
    let index = &library.index;
    let mut units = users(library, &wanted[0].class);
    let makers = wanted[1..].iter().filter(|dependency| !dependency.is_jdk).flat_map(|dependency| {
        let users = library.users(&dependency.class).into_iter().filter(|user| makes(index, user, &dependency.class));
        users.take(FILES_FOR_A_DEPENDENCY).chain([dependency.class.clone()])
    });
    let known: BTreeSet<&str> = units.iter().map(|unit| unit.path.as_str()).collect();
    units.extend(within_budget(library.units(makers).filter(|unit| !known.contains(unit.path.as_str()))));
    units
}

fn within_budget<'k>(units: impl Iterator<Item = &'k Unit>) -> Vec<&'k Unit> {
    let mut spent = 0;
    let is_affordable = |unit: &&Unit| {
        let has_room = spent < NODE_BUDGET;
        spent += unit.tree.node_count();
        has_room
    };
    units.take_while(is_affordable).collect()
}

/// Whether a class's bytecode calls a constructor of `product` or of a subclass, or a method that returns one.
fn makes(index: &ClassIndex, class: &ClassName, product: &ClassName) -> bool {
    let result = format!(")L{};", product.as_str());
    calls(index, class, |call| {
        call.descriptor.ends_with(&result)
            || (&*call.name == "<init>" && call.owner != *class && index.is_subclass(&call.owner, product))
    })
}

fn calls(index: &ClassIndex, class: &ClassName, test: impl FnMut(&mockless_model::Member) -> bool) -> bool {
    index.code(class).is_some_and(|code| code.methods.iter().flat_map(|method| &method.calls).any(test))
}

fn origin(index: &ClassIndex, class: &ClassName) -> Option<Origin> {
    index.class(class).map(|info| info.origin)
}
