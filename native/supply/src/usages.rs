//! Objects that are built as the project's own code and tests build them.

use mockless_model::Block;
use mockless_module::destination;
use mockless_project::Feature;
use mockless_search::Subject;

use crate::{ObjectSource, SourceContext, may_inject, reflection};

pub(crate) struct Usages;

impl ObjectSource for Usages {
    fn blocks(&self, context: &SourceContext, subject: &mut Subject) -> Vec<Block> {
        let SourceContext { module, knowledge, resources, .. } = context;
        if module.uses(Feature::Usages) {
            subject.block_values = knowledge.usages_with_values(&subject.target);
            let reflects = |block: &Block| reflection::opens_private_members(&module.index, block, may_inject(module));
            subject.block_values.retain(|(block, _)| !reflects(block));
            subject.arguments = knowledge.arguments(&subject.target);
            subject.seeds = knowledge.seeds(&subject.target);
            subject.seeds.retain(|seed| !resources.is_name(seed));
        }
        // Where the project's code passes the name of a test resource, let the search try all with the same extension.
        for values in subject.block_values.iter_mut().flat_map(|(_, values)| values) {
            if let Some(names) = resources.names_like(values) {
                subject.file_names.extend(names.iter().cloned());
                *values = names;
            }
        }
        // If the new tests go into an existing test class, let them use the fields that its set-up fills.
        if let Some(Ok(test_class)) = destination::existing_test(module.settings, &subject.target) {
            subject.block_values.extend(knowledge.fixtures(&subject.target, &test_class));
        }
        subject.block_values.iter().map(|(block, _)| block.clone()).collect()
    }
}
