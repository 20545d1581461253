//! Files and folders in the test's temporary folder, for code that takes a `File` or a `Path`.

use mockless_model::Block;
use mockless_search::Subject;

use crate::{ObjectSource, SourceContext};

pub(crate) struct TempFiles;

impl ObjectSource for TempFiles {
    fn blocks(&self, _: &SourceContext, subject: &mut Subject) -> Vec<Block> {
        let types = subject.file_types();
        types.iter().flat_map(mockless_emit::file_blocks).collect()
    }
}
