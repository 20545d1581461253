//! Collects for the prompts what the search's tests of a class are set up with: usages, wiring and fixtures.

use mockless_agents::Usage;
use mockless_model::{Block, BlockKind, ClassName, SourceFixture};
use mockless_project::{EngineError, Feature};
use mockless_search::Subject;

use super::shared::SharedByAgents;

pub(super) struct SetUp {
    pub usages: Vec<Usage>,
    pub fixtures: Vec<SourceFixture>,
    pub base_class: Option<ClassName>,
    pub has_samples: bool,
}

impl SetUp {
    pub fn of(shared: &SharedByAgents, class: &ClassName) -> Result<SetUp, EngineError> {
        let (module, supply) = (shared.module, &shared.context.supply);
        let offered = supply.blocks(&module.knowledge, &mut Subject::new(&module.index, class));
        let style = module.style.style(&module.index, Some(class));
        let mut usages = Vec::new();
        if module.uses(Feature::Usages) && shared.agent_settings.usages > 0 {
            let mut subject = Subject::new(&module.index, class);
            let working = supply.working_blocks(&mut shared.workers.borrow(), &mut subject)?;
            usages.extend(working.iter().filter_map(|block| usage(shared, class, block)));
        }
        // A helper such as `signIn` gives no object. It is filed under the class, since any test of that may need it.
        let setters = offered.iter().filter(|block| block.kind == BlockKind::Ambient && block.clean_up.is_none());
        usages.extend(setters.map(|block| Usage {
            builds: class.clone(),
            code: example(shared, class, block),
            is_slice: false,
        }));
        Ok(SetUp {
            usages,
            fixtures: mockless_emit::render_fixtures(&module.index, &style, class.package(), &offered),
            base_class: style.base_class,
            has_samples: offered.iter().any(|block| block.kind == BlockKind::Resource),
        })
    }
}

/// Returns a block that has given an object as an example, unless a model knows better or the skeleton has it.
fn usage(shared: &SharedByAgents, class: &ClassName, block: &Block) -> Option<Usage> {
    let is_made_up =
        matches!(block.kind, BlockKind::Fake | BlockKind::Sample | BlockKind::TempFile { .. } | BlockKind::FileContent);
    if is_made_up || block.clean_up.is_some() {
        return None;
    }
    let is_slice = matches!(block.kind, BlockKind::Usage { .. } | BlockKind::Fixture { .. });
    Some(Usage { builds: block.returns.class_name()?.clone(), code: example(shared, class, block), is_slice })
}

fn example(shared: &SharedByAgents, class: &ClassName, block: &Block) -> String {
    mockless_emit::render_example(&shared.module.index, class.package(), block)
}
