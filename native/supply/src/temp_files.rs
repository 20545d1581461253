//! Files and folders in the test's temporary folder, for code that takes a `File`, a `Path` or the name of one.

use mockless_model::{Block, BlockKind, Member, Type};
use mockless_search::Subject;

use crate::call_graph::{CallGraph, Reached};
use crate::{ObjectSource, SourceContext};

/// A method that is more calls than this from the target opens files of its own, and not those that a test names.
const DEEPEST_OPENING: u32 = 4;

/// The JDK's classes that make a file, a path or a stream from a name.
const OPENING: [&str; 11] = [
    "java/io/File",
    "java/io/FileInputStream",
    "java/io/FileOutputStream",
    "java/io/FileReader",
    "java/io/FileWriter",
    "java/io/PrintStream",
    "java/io/PrintWriter",
    "java/io/RandomAccessFile",
    "java/nio/file/Path",
    "java/nio/file/Paths",
    "java/util/zip/ZipFile",
];

pub(crate) struct TempFiles;

impl ObjectSource for TempFiles {
    fn blocks(&self, context: &SourceContext, subject: &mut Subject) -> Vec<Block> {
        let (mut types, path) = (subject.file_types(), Type::class("java/nio/file/Path"));
        // A bean gets its paths from the settings, and those are parameters of the block that wires it.
        let graphs = context.earlier.iter().filter(|block| matches!(block.kind, BlockKind::Graph(_)));
        for param in graphs.flat_map(|graph| &graph.params) {
            if (param.ty == path || param.ty.is_class("java/io/File")) && !types.contains(&param.ty) {
                types.push(param.ty.clone());
            }
        }
        let takes_names = !subject.file_openers.is_empty();
        if takes_names && !types.contains(&path) {
            types.push(path);
        }
        let mut blocks: Vec<Block> = types.iter().flat_map(mockless_emit::file_blocks).collect();
        if takes_names {
            blocks.extend(mockless_emit::folder_blocks());
        }
        blocks
    }
}

/// The methods of the class under test that lead to the opening of a file by its name.
pub(crate) fn openers(graph: &CallGraph) -> Vec<Member> {
    let opens = |call: &Member| {
        OPENING.contains(&call.owner.as_str())
            && ["<init>", "get", "of"].contains(&&*call.name)
            && call.descriptor.starts_with("(Ljava/lang/String;")
    };
    graph.leading_to(|it: &Reached| it.is_own && it.distance <= DEEPEST_OPENING && it.code.calls.iter().any(opens))
}
