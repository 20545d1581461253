//! Minimal subclasses of the abstract types that nothing on the classpath implements.

use mockless_model::{Block, BlockKind};
use mockless_search::Subject;

use crate::collaborators::unimplemented_types;
use crate::{ObjectSource, SourceContext};

pub(crate) struct Subclasses;

impl ObjectSource for Subclasses {
    fn blocks(&self, context: &SourceContext, subject: &mut Subject) -> Vec<Block> {
        let mut blocks = Vec::new();
        for ty in unimplemented_types(subject) {
            let is_target = ty.class_name() == Some(&subject.target);
            let has_real_one = context.earlier.iter().any(|it| it.kind == BlockKind::Database && it.returns == ty);
            // A subclass of anything but the target stands in for a collaborator, and so counts as a fake.
            if has_real_one || !(is_target || context.module.settings.search.fakes) {
                continue;
            }
            for block in mockless_emit::subclass_blocks(subject.index, &ty, subject.target.package()) {
                blocks.push(Block { kind: if is_target { BlockKind::Subclass } else { BlockKind::Fake }, ..block });
            }
        }
        blocks
    }
}
