//! Makes the rows that a call needs in the test database, valid and linked, and reads what the call has stored.

mod linking;
mod making;
mod near;
mod operations;
mod variants;

use mockless_analysis::Demand;
use mockless_model::{Block, BlockKind, ClassName, Literal, Member, Op, OpKind, Program};

pub(crate) use operations::{Row, RowOps};
pub(crate) use variants::Likeness;

/// What the search knows of the test database.
#[derive(Clone)]
pub struct Database {
    /// The support class that starts it.
    pub class: ClassName,
    pub tables: Vec<Table>,
    /// The repositories and mappers that the class under test works with, or is.
    pub stores: Vec<Store>,
}

/// An interface that Spring Data or MyBatis implements.
#[derive(Clone)]
pub struct Store {
    pub class: ClassName,
    pub entity: Option<ClassName>,
    /// The name of a method, and the query that is written for it.
    pub queries: Vec<(String, String)>,
}

#[derive(Clone, Default)]
pub struct Table {
    /// Its name in the database.
    pub name: String,
    pub entity: Option<ClassName>,
    /// The entity's getter for its id.
    pub id: Option<Member>,
    pub is_id_generated: bool,
    /// The helper that makes a valid entity. With no entity, it inserts a row and gives its key.
    pub maker: Option<Block>,
    /// The entity's constructors, if it needs no helper.
    pub constructors: Vec<Member>,
    /// What is known of the parameters of those, by their names.
    pub properties: Vec<Property>,
    /// The entity's collections of other entities.
    pub adders: Vec<Adder>,
    /// The tables that it refers to. A table is known by its position in [`Database::tables`].
    pub parents: Vec<usize>,
    /// The query that shows its content, if it has no entity.
    pub select: Option<String>,
    /// For each column, the values in the first rows that the project's scripts have inserted.
    pub samples: Vec<(String, Vec<Literal>)>,
}

#[derive(Clone, Default)]
pub struct Property {
    pub name: String,
    pub is_required: bool,
    pub is_unique: bool,
    pub demands: Vec<Demand>,
    /// The table whose key it holds, if its own table has no entity.
    pub parent: Option<usize>,
}

#[derive(Clone)]
pub struct Adder {
    /// The table of the elements.
    pub table: usize,
    /// The method that adds one. There is none if the elements refer to their holder themselves.
    pub method: Option<Member>,
    /// Whether an element is stored along with its holder.
    pub cascades: bool,
    /// Whether an element exists only inside such a holder.
    pub owns: bool,
}

/// Whether the operation is a method of the test database, such as `save`.
pub(crate) fn is_database_call(op: &Op) -> bool {
    matches!(&op.kind, OpKind::Call(method) if method.owner.local().ends_with("TestDatabase"))
}

pub(crate) fn is_row_helper(op: &Op) -> bool {
    matches!(&op.kind, OpKind::Block(block) if block.kind == BlockKind::Row)
}

/// Whether the operation puts a row into the database.
pub(crate) fn stores_row(op: &Op) -> bool {
    let is_database =
        |ty: &mockless_model::Type| ty.class_name().is_some_and(|it| it.local().ends_with("TestDatabase"));
    (is_database_call(op) && op.member().is_some_and(|method| &*method.name == "save"))
        || (is_row_helper(op) && op.params.first().is_some_and(is_database))
}

pub(crate) fn has_rows(program: &Program) -> bool {
    program.statements.iter().any(|statement| stores_row(&statement.op))
}

/// A name in lower case and with only its letters and digits, so that `pet_type` and `PetType` are the same.
fn letters(name: &str) -> String {
    name.chars().filter(|it| it.is_alphanumeric()).collect::<String>().to_lowercase()
}

impl Table {
    /// What one row is called, in the form that [`letters`] gives.
    fn noun(&self) -> String {
        match &self.entity {
            Some(entity) => letters(entity.local().trim_end_matches("Entity").trim_end_matches("Jpa")),
            None => letters(&self.name).trim_end_matches('s').to_owned(),
        }
    }
}
