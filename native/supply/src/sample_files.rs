//! Writes the helpers with which a test reads one of the project's test resources and overwrites some of its bytes.

use mockless_model::{Block, BlockKind, BlockParam, Code, Literal, Type};
use mockless_project::Feature;
use mockless_search::{SampleFile, Subject};

use crate::{ObjectSource, SourceContext};

const BYTE_SOURCES: [&str; 4] =
    ["java/io/InputStream", "java/io/DataInput", "java/nio/ByteBuffer", "java/nio/channels/ReadableByteChannel"];

/// Offers the files that the target's tests name, if the target takes bytes, bare or in a stream.
pub(crate) struct SampleFiles;

impl ObjectSource for SampleFiles {
    fn blocks(&self, context: &SourceContext, subject: &mut Subject) -> Vec<Block> {
        let holds_bytes = |ty: &Type| *ty == Type::bytes() || BYTE_SOURCES.iter().any(|source| ty.is_class(source));
        if !context.module.uses(Feature::Usages) || !subject.takes(holds_bytes) {
            return Vec::new();
        }
        let mut names = context.knowledge.seeds(&subject.target);
        names.retain(|seed| context.resources.is_name(seed));
        offer_files(subject, context.resources.samples(&names))
    }
}

/// Gives the subject these files, and returns the blocks that read and damage them.
fn offer_files(subject: &mut Subject, files: Vec<SampleFile>) -> Vec<Block> {
    let names: Vec<Literal> = files.iter().map(|file| Literal::string(&file.name)).collect();
    let Some(first) = names.first().cloned() else { return Vec::new() };
    let param = |name: &str, ty, original| BlockParam { name: name.to_owned(), ty, original };
    let block = |name: &str, kind, params, body: &str| Block {
        name: name.to_owned(),
        throws: kind == BlockKind::Resource,
        kind,
        params,
        returns: Type::bytes(),
        body: Code::template(body),
        declarations: Vec::new(),
        clean_up: None,
    };
    let read = format!(
        "#java/net/URL# url = #{}#.class.getResource(\"/\" + name);\n\
         return #java/nio/file/Files#.readAllBytes(#java/nio/file/Paths#.get(url.toURI()));",
        subject.target.as_str()
    );
    let resource = block("resource", BlockKind::Resource, vec![param("name", Type::string(), Some(first))], &read);
    let (bytes, patch) = (param("bytes", Type::bytes(), None), param("patch", Type::bytes(), None));
    let write = "byte[] copy = bytes.clone();\n#java/lang/System#.arraycopy(patch, 0, copy, offset, patch.length);\n\
                 return copy;";
    let overwrite =
        block("overwrite", BlockKind::Overwrite, vec![bytes, param("offset", Type::INT, None), patch], write);
    subject.file_names.extend(names.iter().cloned());
    subject.block_values.push((resource.clone(), vec![names]));
    subject.sample_files = files;
    vec![resource, overwrite]
}
