//! Chooses the set-up code to show for a class: what builds it, then what builds the arguments of its gaps' methods.

use std::collections::BTreeSet;
use std::sync::Arc;

use mockless_agents::context::Names;
use mockless_emit::{render_example, render_example_in, render_fixtures};
use mockless_java::tokens;
use mockless_model::{Bean, Block, BlockKind, ClassName, Code, Graph, Origin, Program, Type};
use mockless_module::Module;
use mockless_module::targets::Target;

use crate::class_gaps::Found;
use crate::examples::ClassExamples;
use crate::record::SetUp;

const MOST_SHOWN: usize = 10;
const MOST_BYTES: usize = 8_000;

/// The class under test may be shown in this many ways, and any other in one.
const WAYS_OF_TARGET: usize = 2;

pub(crate) fn of(module: &Module, target: &Target, examples: &ClassExamples, gaps: &[&mut Found]) -> Vec<SetUp> {
    let (index, package, names) = (&*module.index, target.class.package(), Names(&module.index));
    let blocks = examples.found.blocks.iter().filter(|block| !matches!(block.kind, BlockKind::Inherited { .. }));
    let blocks =
        blocks.map(|block| (mockless_supply::as_example(module, package, (**block).clone()), block.kind.origin()));
    let makers = examples.found.makers.iter().map(|(class, program)| (maker(class, program), "Its own API".to_owned()));
    let mut ways: Vec<(Block, String)> = blocks.chain(makers).collect();

    let methods = gaps.iter().filter_map(|found| index.resolve_method(&found.method.member));
    let parameters: Vec<Type> = methods.flat_map(|method| method.info.params).map(|param| param.ty).collect();
    let own = index.class(&target.class).map(|info| info.methods.clone()).unwrap_or_default();
    let others: Vec<Type> = own.into_iter().flat_map(|method| method.params).map(|param| param.ty).collect();
    let rank = |block: &Block| {
        let builds = |class: &ClassName| {
            !class.is("java/lang/Object") && block.returns.class_name().is_some_and(|it| index.is_subclass(it, class))
        };
        let is_among = |types: &[Type]| types.iter().any(|ty| ty.any(&mut |it| it.class_name().is_some_and(builds)));
        let is_fixture =
            matches!(block.kind, BlockKind::MockMvc | BlockKind::Database | BlockKind::Ambient | BlockKind::Row);
        let is_of_jdk =
            block.returns.class_name().and_then(|it| index.class(it)).is_none_or(|it| it.origin == Origin::Jdk);
        [builds(&target.class), is_fixture, is_among(&parameters), is_among(&others) && !is_of_jdk]
            .iter()
            .position(|it| *it)
    };
    // There is a row for every table, of which a class uses few.
    let source = module.knowledge.unit(&target.class).map(|unit| unit.tree.text());
    let nearest = gaps.iter().filter_map(|found| found.gap.nearest.as_ref()?.java.as_deref());
    let words: BTreeSet<&str> = source.into_iter().chain(nearest).flat_map(tokens::words).collect();
    let is_named = |block: &Block| {
        words.contains(&*block.name) || block.returns.class_name().is_some_and(|class| words.contains(class.local()))
    };
    ways.retain(|(block, _)| rank(block).is_some() && (block.kind != BlockKind::Row || is_named(block)));
    ways.sort_by_cached_key(|(block, _)| (rank(block), needs_values(block), mockless_supply::reflects(block)));

    let (mut shown, mut bytes_left): (Vec<SetUp>, usize) = (Vec::new(), MOST_BYTES);
    for (block, origin) in ways {
        let builds = if block.kind == BlockKind::Ambient || !block.returns.is_reference() {
            block.name.clone()
        } else {
            names.ty(&block.returns)
        };
        let most = if rank(&block) == Some(0) && !needs_values(&block) { WAYS_OF_TARGET } else { 1 };
        let java = java_of(module, target, &block);
        let is_known = shown.iter().filter(|other| other.builds == builds).count() >= most;
        if !is_known && shown.len() < MOST_SHOWN && java.len() <= bytes_left {
            bytes_left -= java.len();
            shown.push(SetUp { builds, origin, java });
        }
    }
    shown
}

/// Whether the reader has to find arguments for the block.
fn needs_values(block: &Block) -> bool {
    block.params.iter().any(|param| param.original.is_none())
}

/// The imports and members: any fixture that cleans up after the block, and the block's method unless that has it.
fn java_of(module: &Module, target: &Target, block: &Block) -> String {
    let (index, package) = (&*module.index, target.class.package());
    let style = module.style.style(index, Some(&target.class));
    let Some(fixture) = render_fixtures(index, &style, package, std::slice::from_ref(block)).pop() else {
        return render_example(index, package, block);
    };
    let has_field = block.clean_up.as_ref().is_some_and(|clean_up| clean_up.field.is_some());
    let example = if has_field { String::new() } else { render_example_in(index, &style, package, block) };
    let (imports, method): (Vec<&str>, Vec<&str>) = example.lines().partition(|line| line.starts_with("import "));
    let imports: BTreeSet<String> = imports
        .into_iter()
        .map(str::to_owned)
        .chain(fixture.imports.iter().map(|it| format!("import {it};")))
        .collect();
    let members = fixture.members.lines().map(|line| line.strip_prefix("    ").unwrap_or(line));
    imports.iter().map(String::as_str).chain(members).chain(method).map(|line| format!("{line}\n")).collect()
}

/// The calls that make an object, in the form in which wiring is printed.
fn maker(class: &ClassName, program: &Program) -> Block {
    let (last, simple) = (program.len() - 1, class.local().rsplit('$').next().unwrap_or_default());
    let bean = Bean { name: "result".to_owned(), statement: last };
    Block {
        name: format!("new{simple}"),
        kind: BlockKind::Graph(Arc::new(Graph { program: program.clone(), beans: vec![bean], needs: Vec::new() })),
        params: Vec::new(),
        returns: program.type_of(last).clone(),
        body: Code::default(),
        throws: true,
        declarations: Vec::new(),
        clean_up: None,
    }
}
