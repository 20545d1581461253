//! Objects that are built as the project's own code and tests build them.

use std::collections::BTreeSet;

use mockless_analysis::Knowledge;
use mockless_model::{Block, ClassName, Origin};
use mockless_module::destination;
use mockless_project::Feature;
use mockless_search::{Subject, is_one_call};

use crate::{ObjectSource, SourceContext, reflection};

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
            add_arguments_of_single_calls(knowledge, subject);
            let reflects = |block: &Block| {
                reflection::opens_private_members(&module.index, block, module.settings.search.inject_fields)
            };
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
        // A slice of a hand-written test lacks its tear-down, and the database that it leaves open cannot begin again.
        if let Some(database) = context.database {
            subject.block_values.retain(|(block, _)| !database.is_begun_by(block));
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
    add_arguments(knowledge, facade, subject);
    subject.seeds.extend(knowledge.seeds(facade));
}

/// A block of one call makes a poor helper, so the search makes that call itself. For that it needs the block's values.
fn add_arguments_of_single_calls(knowledge: &Knowledge, subject: &mut Subject) {
    let single = subject.block_values.iter().filter(|(block, _)| is_one_call(block));
    let classes: BTreeSet<ClassName> = single.filter_map(|(block, _)| block.returns.class_name().cloned()).collect();
    for class in classes {
        if subject.index.class(&class).is_some_and(|class| class.origin != Origin::Jdk) {
            add_arguments(knowledge, &class, subject);
        }
    }
}

/// Adds the constants that the project passes to the methods of a class, for those that have none yet.
pub(crate) fn add_arguments(knowledge: &Knowledge, class: &ClassName, subject: &mut Subject) {
    for (method, values) in knowledge.arguments(class) {
        if method.owner == *class {
            subject.arguments.entry(method).or_insert(values);
        }
    }
}
