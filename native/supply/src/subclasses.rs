//! Minimal subclasses of an abstract target, and of the abstract types that nothing on the classpath implements.

use mockless_model::{Block, BlockKind};
use mockless_search::Subject;

use crate::collaborators::{collaborators, unimplemented_types};
use crate::{ObjectSource, SourceContext};

pub(crate) struct Subclasses;

impl ObjectSource for Subclasses {
    fn blocks(&self, context: &SourceContext, subject: &mut Subject) -> Vec<Block> {
        let mut blocks = Vec::new();
        let mut types = unimplemented_types(subject);
        // The search falls back on a subclass of the target if it can make none of the real ones.
        let target = collaborators(subject).into_iter().next().filter(|it| it.class.flags.is_abstract());
        types.extend(target.filter(|it| !it.class.flags.is_enum() && !types.contains(&it.ty)).map(|it| it.ty));
        for ty in types {
            let is_target = ty.class_name() == Some(&subject.target);
            let mut real = context.earlier.iter().filter(|it| it.kind == BlockKind::Database);
            let has_real_one = real.any(|it| subject.index.is_assignable(&it.returns, &ty));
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
