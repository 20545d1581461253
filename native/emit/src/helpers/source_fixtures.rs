//! Writes the fixtures that blocks need as source, one by one, so that a model's test can take those that it uses.

use std::sync::Arc;

use mockless_index::ClassIndex;
use mockless_model::{Block, BlockKind, SourceFixture};

use super::{Helpers, files};
use crate::Style;
use crate::fixture::{self, Chore};
use crate::members::Members;
use crate::scope::Scope;

/// Returns each fixture once, spelt as the search's tests get it, so that both kinds can share it in one file.
pub fn render_fixtures(index: &ClassIndex, style: &Style, package: &str, blocks: &[Block]) -> Vec<SourceFixture> {
    let mut fixtures: Vec<SourceFixture> = Vec::new();
    for block in blocks {
        let scope = &mut Scope::new(index, style, package, "");
        let Some((members, field)) = fixture_of(scope, block) else { continue };
        if fixtures.iter().all(|known| known.members != members) {
            let imports = scope.imports().iter().map(|import| import.path.clone()).collect();
            fixtures.push(SourceFixture { imports, members, field });
        }
    }
    fixtures
}

/// Returns the members, and the field that a test reads.
fn fixture_of(scope: &mut Scope, block: &Block) -> Option<(String, Option<String>)> {
    if let Some(folder) = files::own_folder(scope, block) {
        return Some((clean_up(scope, folder.clone())?, folder.clean_up.as_ref()?.field.clone()));
    }
    if let (Some(folder), _) = files::in_test(scope, block) {
        return Some((fixture::fields(scope, &folder), Some(folder.fields.first()?.name.clone())));
    }
    let field = block.clean_up.as_ref()?.field.clone().filter(|_| block.kind != BlockKind::Ambient);
    Some((clean_up(scope, Arc::new(block.clone()))?, field))
}

fn clean_up(scope: &mut Scope, block: Arc<Block>) -> Option<String> {
    let clean_up = block.clean_up.clone()?;
    let mut helpers = Helpers { all: Vec::new(), members: Members::default() };
    let mut chore = Chore { block, field: clean_up.field.clone(), clean_up, maker: None };
    chore.add_maker(|maker| {
        helpers.add(scope, maker, &[], "setUp");
        scope.helper(maker).name.clone()
    });
    let additions = fixture::write_apart(scope, &[chore], &mut helpers.members);
    let makers = helpers.all.into_iter().flat_map(|helper| helper.method.into_iter().chain(helper.declarations));
    Some(additions.into_iter().map(|addition| addition.text).chain(makers).collect::<Vec<_>>().join("\n"))
}
