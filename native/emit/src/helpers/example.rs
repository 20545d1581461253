//! Writes a building block as an example for a reader, or a model, to copy from.

use mockless_index::ClassIndex;
use mockless_model::{Arg, Block, BlockKind};

use super::{Signature, folding, wiring};
use crate::block_text;
use crate::scope::Scope;
use crate::{Framework, Style, literal};

/// Returns the block's imports and members, with the values that its original source had. `package` is in slash form.
pub fn render_example(index: &ClassIndex, package: &str, block: &Block) -> String {
    let style = Style::new(Framework::Jupiter, 8);
    let scope = &mut Scope::new(index, &style, package, "");
    block_text::reserve_names(scope, block);
    let declarations: String = block.declarations.iter().map(|code| block_text::declaration(scope, code)).collect();
    let (mut body, declarations) = match &block.kind {
        BlockKind::Graph(graph) => wiring::graph_method(scope, block, graph, true),
        _ => (block_text::print(scope, &block.body, block), declarations),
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
        Signature::of(scope, block, &open, "private static", block.throws).print(&block.name, &body) + &declarations;
    let imports = scope.imports().iter().map(|import| format!("import {import};\n"));
    imports.chain(members.lines().map(|line| format!("{}\n", line.strip_prefix("    ").unwrap_or(line)))).collect()
}

/// The statements that make the beans of a graph's block. It is empty for any other block.
pub fn render_wiring(index: &ClassIndex, package: &str, block: &Block) -> String {
    let BlockKind::Graph(graph) = &block.kind else { return String::new() };
    wiring::graph_method(&mut Scope::new(index, &Style::new(Framework::Jupiter, 8), package, ""), block, graph, true).0
}
