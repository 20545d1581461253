//! Objects that are built as the project's own code and tests build them.

use mockless_analysis::Knowledge;
use mockless_model::{Block, ClassName};
use mockless_module::destination;
use mockless_project::Feature;
use mockless_search::Subject;

use crate::{ObjectSource, SourceContext, may_inject, reflection};

const MOST_BLOCKS_OF_FACADE: usize = 6;

pub(crate) struct Usages;

impl ObjectSource for Usages {
    fn blocks(&self, context: &SourceContext, subject: &mut Subject) -> Vec<Block> {
        let SourceContext { module, knowledge, resources, .. } = context;
        if module.uses(Feature::Usages) {
            subject.block_values = knowledge.usages_with_values(&subject.target);
            subject.arguments = knowledge.arguments(&subject.target);
            subject.constraints = knowledge.constraints(&subject.target);
            subject.seeds = knowledge.seeds(&subject.target);
            for facade in subject.facades() {
                learn_from_facade(knowledge, &facade, subject);
            }
            let reflects = |block: &Block| reflection::opens_private_members(&module.index, block, may_inject(module));
            subject.block_values.retain(|(block, _)| !reflects(block));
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

/// Adds what the project does with a public class in front of the target: how it builds one, and what it passes.
fn learn_from_facade(knowledge: &Knowledge, facade: &ClassName, subject: &mut Subject) {
    let mut blocks = knowledge.usages_with_values(facade);
    blocks.retain(|(block, _)| {
        block.returns.class_name() == Some(facade) && subject.block_values.iter().all(|(known, _)| known != block)
    });
    subject.block_values.extend(blocks.into_iter().take(MOST_BLOCKS_OF_FACADE));
    for (method, values) in knowledge.arguments(facade) {
        subject.arguments.entry(method).or_insert(values);
    }
    subject.seeds.extend(knowledge.seeds(facade));
}
