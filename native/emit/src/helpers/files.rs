//! Blocks that create files for code that takes a `File` or a `Path`. A test creates them in its framework's temporary
//! folder, and the search below its worker's `java.io.tmpdir`.

use std::sync::Arc;

use mockless_model::{
    Block, BlockKind, BlockParam, CleanUp, Code, FieldValue, Fixture, FixtureField, Framework, Literal, Piece, Type,
};

use crate::fixture::TEMP_DIR;
use crate::scope::Scope;

const FOLDER: &str = "tempDir";
const FILES: &str = "#java/nio/file/Files#";
const UTF_8: &str = "#java/nio/charset/StandardCharsets#.UTF_8";

/// Returns blocks that create a `wanted`, which is `File` or `Path`, and one that reads it.
pub fn file_blocks(wanted: &Type) -> Vec<Block> {
    let is_file = wanted.is_class("java/io/File");
    let (to_file, to_path) = if is_file { (".toFile()", ".toPath()") } else { ("", "") };
    let param = |name: &str, ty, original| BlockParam { name: name.to_owned(), ty, original };
    let text = || vec![param("content", Type::string(), Some(Literal::string("first line\nsecond line\n")))];
    let bytes = vec![param("content", Type::bytes(), None)];
    let block = |name: &str, kind, params, returns: &Type, body: String| Block {
        name: name.to_owned(),
        kind,
        params,
        returns: returns.clone(),
        throws: body.contains(FILES),
        body: Code::template(&body),
        declarations: Vec::new(),
        clean_up: None,
    };
    let path = |method: &str, name: &str, params, body: &str| {
        let body = body.replace("PATH", &format!("{FOLDER}.resolve(\"{name}\")"));
        block(method, BlockKind::TempFile { name: name.to_owned() }, params, wanted, format!("{body}{to_file};"))
    };
    let folder = format!(
        "#java/nio/file/Path# folder = {FILES}.createDirectories(PATH);\n\
         {FILES}.write(folder.resolve(\"entry.txt\"), content.getBytes({UTF_8}));\nreturn folder"
    );
    let read = format!("return new #java/lang/String#({FILES}.readAllBytes(file{to_path}), {UTF_8});");
    vec![
        path("textFile", "input.txt", text(), &format!("return {FILES}.write(PATH, content.getBytes({UTF_8}))")),
        path("binaryFile", "input.bin", bytes, &format!("return {FILES}.write(PATH, content)")),
        path("missingFile", "output.txt", Vec::new(), "return PATH"),
        path("folderWithFile", "folder", text(), &folder),
        block("contentOf", BlockKind::FileContent, vec![param("file", wanted.clone(), None)], &Type::string(), read),
    ]
}

/// Returns further blocks for code that keeps files in a folder: two that create a `Path`, and one that reads all in it.
pub fn folder_blocks() -> Vec<Block> {
    let path = Type::class("java/nio/file/Path");
    let text = |name: &str, value: &str| BlockParam {
        name: name.to_owned(),
        ty: Type::string(),
        original: Some(Literal::string(value)),
    };
    let folder = |method: &str, name: &str, params, body: String| Block {
        name: method.to_owned(),
        kind: BlockKind::TempFile { name: name.to_owned() },
        params,
        returns: path.clone(),
        throws: true,
        body: Code::template(
            &body.replace("CREATED", &format!("{FILES}.createDirectories({FOLDER}.resolve(\"{name}\"))")),
        ),
        declarations: Vec::new(),
        clean_up: None,
    };
    let filled = format!(
        "#java/nio/file/Path# folder = CREATED;\n{FILES}.write(folder.resolve(fileName), content.getBytes({UTF_8}));\nreturn folder;"
    );
    let read = format!(
        "#java/util/Map#<#java/lang/String#, #java/lang/String#> contents = new #java/util/TreeMap#<>();\n\
         try (#java/nio/file/DirectoryStream#<#java/nio/file/Path#> files = {FILES}.newDirectoryStream(folder)) {{\n    \
         for (#java/nio/file/Path# file : files) {{\n        \
         contents.put(file.getFileName().toString(), new #java/lang/String#({FILES}.readAllBytes(file), {UTF_8}));\n    \
         }}\n}}\nreturn contents;"
    );
    let reader = Block {
        kind: BlockKind::FileContent,
        params: vec![BlockParam { name: "folder".to_owned(), ty: path.clone(), original: None }],
        returns: Type::Class(mockless_model::ClassName::new("java/util/Map"), vec![Type::string(); 2]),
        ..folder("filesIn", "", Vec::new(), read)
    };
    vec![
        folder("emptyFolder", "empty", Vec::new(), "return CREATED;".to_owned()),
        folder("folderWith", "files", vec![text("fileName", "notes.txt"), text("content", "first line")], filled),
        reader,
    ]
}

/// The block that makes and deletes a folder for the files of `block`, if it has any and the framework has no folders.
pub fn own_folder(scope: &Scope, block: &Block) -> Option<Arc<Block>> {
    let has_folders = match scope.style.framework {
        Framework::Jupiter => scope.has_class(TEMP_DIR),
        other => other == Framework::Junit4,
    };
    if has_folders || !matches!(block.kind, BlockKind::TempFile { .. }) {
        return None;
    }
    let (name, field, body) = ("deleteTempDir".to_owned(), Some(FOLDER.to_owned()), Code::template(&deletion(FOLDER)));
    Some(Arc::new(Block {
        name: "newTempDir".to_owned(),
        kind: BlockKind::Ambient,
        params: Vec::new(),
        returns: Type::class("java/nio/file/Path"),
        body: Code::template(&format!("return {FILES}.createTempDirectory(\"test\");")),
        throws: true,
        declarations: Vec::new(),
        clean_up: Some(CleanUp { name, field, body, throws: true }),
    }))
}

/// Java that deletes the file or the whole folder that the expression `path` gives.
fn deletion(path: &str) -> String {
    format!(
        "try (#java/util/stream/Stream#<#java/nio/file/Path#> paths = {FILES}.walk({path})) {{\n    \
         paths.sorted(#java/util/Comparator#.reverseOrder()).forEach(path -> path.toFile().delete());\n}}"
    )
}

/// The fixture that a block needs in a test class, if any, and its body there.
pub(super) fn in_test(scope: &Scope, block: &Block) -> (Option<Fixture>, Code) {
    if !matches!(block.kind, BlockKind::TempFile { .. }) {
        return (None, block.body.clone());
    }
    let with_folder = |folder: &str| {
        let replaced = |piece: &Piece| match piece {
            Piece::Text(text) => Piece::Text(text.replace(FOLDER, folder)),
            other => other.clone(),
        };
        Code(block.body.0.iter().map(replaced).collect())
    };
    if let Some(folder) = own_folder(scope, block) {
        return (None, with_folder(&scope.helper(&folder).name));
    }
    let field = FixtureField { name: FOLDER.to_owned(), value: FieldValue::TempFolder };
    let fixture = Fixture { fields: vec![field], ..Fixture::default() };
    if scope.style.framework == Framework::Jupiter {
        return (Some(fixture), block.body.clone());
    }
    (Some(fixture), with_folder(&format!("{FOLDER}.getRoot().toPath()")))
}

/// A block's body as the search runs it. One that creates a file first deletes what an earlier program left there.
pub(super) fn in_worker(block: &Block) -> Code {
    let BlockKind::TempFile { name } = &block.kind else { return block.body.clone() };
    let old = format!("{FOLDER}.resolve(\"{name}\")");
    // The search asserts no text with "Mockless" in it, so the folder's name keeps these paths out of assertions.
    let mut code = Code::template(&format!(
        "#java/nio/file/Path# {FOLDER} = {FILES}.createDirectories(\
         #java/nio/file/Paths#.get(#java/lang/System#.getProperty(\"java.io.tmpdir\"), \"MocklessFiles\"));\n\
         if ({FILES}.exists({old})) {{\n{}\n}}",
        deletion(&old)
    ));
    code.text("\n").0.extend(block.body.0.iter().cloned());
    code
}
