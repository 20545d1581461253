use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{ClassName, Graph, Literal, Member, Type};

/// Java source that builds one object. It is compiled once into a static method, which the search calls like a
/// constructor and the emitter prints as a helper of the test class.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Block {
    /// The method's name, such as `newLedger`; the emitter makes it unique.
    pub name: String,
    pub kind: BlockKind,
    pub params: Vec<BlockParam>,
    pub returns: Type,
    /// Statements that end in a `return`, indented from column 0 in steps of four spaces.
    pub body: Code,
    /// Whether the body may throw a checked exception.
    pub throws: bool,
    /// Static members of the test class that the body needs: nested types, constants and further helpers.
    pub declarations: Vec<Code>,
    /// What must be undone after a test that has called the block.
    #[serde(default)]
    pub clean_up: Option<CleanUp>,
}

/// Statements that run after a test, also one that has failed: in a tear-down method, and after each program in a worker.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CleanUp {
    /// The name of the tear-down method, such as `closeDatabase`, if the statements need one to themselves.
    pub name: String,
    /// The field through which `body` reads the block's result. A block that has one takes no parameters and runs once
    /// a test, in its set-up method, so that each call of it gives the same object.
    pub field: Option<String>,
    /// The statements, which cannot use the block's parameters or declarations.
    pub body: Code,
    /// Whether they may throw a checked exception.
    pub throws: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum BlockKind {
    /// The block was mined from source, at the `place` `path/File.java:line`.
    Usage { place: String },
    /// The block makes a minimal subclass of the class under test, which is abstract.
    Subclass,
    /// The block makes a small implementation of a collaborator's type that has none.
    Fake,
    /// The block makes a bean or an annotation, as input for code that uses reflection.
    Sample,
    /// The block does a part of a container's work: it gives one of a framework's objects, or sets a private field.
    Wiring,
    /// The block makes all beans of the graph, and gives them in an array. It has no body: the graph is printed.
    Graph(Arc<Graph>),
    /// The block takes that array, and gives the bean at this position.
    Bean(usize),
    /// The block builds the `MockMvc` of a controller.
    MockMvc,
    /// The block sends a request for the search. A test has an [`Exchange`](crate::Exchange) in its place.
    Sender,
    /// The block gives the test database, or an object that reaches it, such as a repository.
    Database,
    /// The block makes a valid entity, or inserts a row into the test database.
    Row,
    /// The block was mined from the set-up of an existing test class. With its original arguments it makes `field`.
    Fixture { field: String },
    /// The block gives a path with this name in the test's temporary folder, which its body calls `tempDir`.
    TempFile { name: String },
    /// The block reads what a file holds, for an assertion.
    FileContent,
    /// The block checks a contract. A test calls its first declaration directly, so its body is not printed there.
    Oracle,
    /// The block holds set-up that several tests share, which was moved out of them when they were printed.
    Extracted,
    /// The block reads the bytes of a test resource, given its name.
    Resource,
    /// The block copies a byte array and overwrites a few of its bytes.
    Overwrite,
    /// The block sets state that the code reads without being given it, such as the signed-in user.
    Ambient,
    /// The block is a field or method that the test class inherits from the team's base class, so it has no body.
    Inherited { member: Member },
}

impl Block {
    /// The name of the helper that sets a private field, given the object, the field's name and a value.
    pub const FIELD_SETTER: &str = "setField";

    pub fn is_field_setter(&self) -> bool {
        self.kind == BlockKind::Wiring && self.name == Block::FIELD_SETTER
    }
}

impl BlockKind {
    /// Tells a reader where such a block comes from.
    pub fn origin(&self) -> String {
        match self {
            BlockKind::Usage { place } => format!("From {place}"),
            BlockKind::Subclass => "A minimal subclass".to_owned(),
            BlockKind::Fake => "A fake".to_owned(),
            BlockKind::Wiring | BlockKind::Graph(_) | BlockKind::Bean(_) => "Wired as a container would".to_owned(),
            BlockKind::Database => "An in-memory database".to_owned(),
            BlockKind::Row => "A valid row".to_owned(),
            BlockKind::Sample => "Sample data".to_owned(),
            BlockKind::Fixture { field } => format!("The fixture {field}"),
            BlockKind::TempFile { .. } | BlockKind::FileContent => "In a temporary folder".to_owned(),
            BlockKind::Ambient => "Set for the test, and cleared after it".to_owned(),
            BlockKind::Inherited { member } => format!("Inherited from {}", member.owner.local()),
            BlockKind::Resource => "A test resource".to_owned(),
            BlockKind::MockMvc | BlockKind::Sender => "A MockMvc".to_owned(),
            BlockKind::Extracted | BlockKind::Oracle | BlockKind::Overwrite => "A helper".to_owned(),
        }
    }

    /// Whether a test has the block's object only once. Whatever needs its type gets that one, and a fixture makes it.
    pub fn is_single(&self) -> bool {
        matches!(self, BlockKind::Graph(_) | BlockKind::Bean(_) | BlockKind::Database | BlockKind::MockMvc)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BlockParam {
    pub name: String,
    pub ty: Type,
    /// The literal that this parameter replaced in the project's source, if the block was mined from there.
    pub original: Option<Literal>,
}

/// Source text whose class names are left open, so that the emitter can import or qualify them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Code(pub Vec<Piece>);

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Piece {
    Text(String),
    Type(Type),
}

impl Code {
    /// Reads source in which each class name stands between two `#`, as in `new #java/util/ArrayList#<>()`.
    pub fn template(template: &str) -> Code {
        let mut code = Code::default();
        for (position, piece) in template.trim_end().split('#').enumerate() {
            if position % 2 == 0 {
                code.text(piece)
            } else {
                code.class(&ClassName::new(piece))
            };
        }
        code
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        match self.0.last_mut() {
            Some(Piece::Text(last)) => last.push_str(text),
            _ => self.0.push(Piece::Text(text.to_owned())),
        }
        self
    }

    pub fn ty(&mut self, ty: &Type) -> &mut Self {
        self.0.push(Piece::Type(ty.clone()));
        self
    }

    pub fn class(&mut self, name: &ClassName) -> &mut Self {
        self.ty(&Type::Class(name.clone(), Vec::new()))
    }
}
