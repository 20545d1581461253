//! Writes a building block as an example for a reader, or a model, to copy from.

use mockless_index::ClassIndex;
use mockless_model::{Arg, Block, BlockKind};

use super::{Signature, files, folding, modifiers, wiring};
use crate::block_text;
use crate::scope::Scope;
use crate::{Framework, Style, literal};

/// Returns the block's imports and members, with the values that its original source had. `package` is in slash form.
pub fn render_example(index: &ClassIndex, package: &str, block: &Block) -> String {
    render_example_in(index, &Style::new(Framework::Jupiter, 8), package, block)
}

/// As [`render_example`], for a test class of this style that has the block's fixture.
pub fn render_example_in(index: &ClassIndex, style: &Style, package: &str, block: &Block) -> String {
    let scope = &mut Scope::new(index, style, package, "");
    block_text::reserve_names(scope, block);
    let declarations: String = block.declarations.iter().map(|code| block_text::declaration(scope, code)).collect();
    let (mut body, declarations) = match &block.kind {
        BlockKind::Graph(graph) => wiring::graph_method(scope, block, graph, true),
        _ => {
            // A folder of the test's own is a `Path` in a field, as the block expects.
            let has_own_folder = files::own_folder(scope, block).is_some();
            let code = if has_own_folder { block.body.clone() } else { files::in_test(scope, block).1 };
            (block_text::print(scope, &code, block), declarations)
        }
    };
    let args: Vec<Arg> = block.params.iter().map(|it| it.original.clone().map_or(Arg::Var(0), Arg::Literal)).collect();
    let mut open = Vec::new();
    for at in folding::fold(scope, block, &[&args], &mut body) {
        let param = &block.params[at];
        match &param.original {
            Some(value) => {
                let (ty, value) = (scope.ty(&param.ty), literal::write(scope, value).flat());
                body = format!("{ty} {} = {value};\n{body}", param.name);
            }
            None => open.push(at),
        }
    }
    let members =
        Signature::of(scope, block, &open, modifiers(block), block.throws).print(&block.name, &body) + &declarations;
    let imports = scope.imports().iter().map(|import| format!("import {import};\n"));
    imports.chain(members.lines().map(|line| format!("{}\n", line.strip_prefix("    ").unwrap_or(line)))).collect()
}

/// The statements that make the beans of a graph's block. It is empty for any other block.
pub fn render_wiring(index: &ClassIndex, package: &str, block: &Block) -> String {
    let BlockKind::Graph(graph) = &block.kind else { return String::new() };
    wiring::graph_method(&mut Scope::new(index, &Style::new(Framework::Jupiter, 8), package, ""), block, graph, true).0
}
