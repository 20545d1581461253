//! The operations that make, store and read rows, and the rows that a program has.

use std::rc::Rc;

use mockless_model::{Arg, BlockKind, Literal, Member, Op, OpKind, Program, Type};
use rustc_hash::FxHashMap;

use super::{Database, Property, is_database_call, is_row_helper, letters, stores_row};
use crate::catalog::{Catalog, OpId, TypeId, starts_with_word};
use crate::edit;
use crate::suited::Param;
use crate::tuning::*;

/// A method whose name starts so is taken to store nothing.
pub(super) const QUESTIONS: [&str; 12] =
    ["find", "get", "count", "exists", "search", "list", "load", "is", "has", "lookup", "select", "show"];

#[derive(Default)]
pub(crate) struct RowOps {
    /// For each table, the operations that make a row.
    makers: Vec<Vec<OpId>>,
    near: FxHashMap<Member, Rc<[usize]>>,
}

/// A row that a program has stored.
#[derive(Clone, Copy)]
pub(crate) struct Row {
    pub table: usize,
    /// The variable that holds the entity, or else the row's key.
    pub var: usize,
    /// The position of the statement that has the row's values as its arguments.
    pub made: usize,
}

impl<'a> Catalog<'a> {
    pub fn database(&self) -> Option<&'a Database> {
        self.subject.database.as_ref()
    }

    pub(crate) fn find_row_makers(&mut self) {
        let subject = self.subject;
        for table in self.database().iter().flat_map(|database| &database.tables) {
            let helper = subject.blocks.iter().find(|block| table.maker.as_ref() == Some(&***block));
            let mut makers = Vec::from_iter(helper.map(|block| self.block_op(block)));
            for constructor in &table.constructors {
                let Some(class) = self.index.class(&constructor.owner) else { continue };
                let method = class.method(&constructor.name, &constructor.descriptor);
                makers.extend(method.and_then(|method| self.member_op(&class, method, None, &Type::object())));
            }
            self.rows.makers.push(makers);
        }
    }

    pub fn row_makers(&self, table: usize) -> &[OpId] {
        &self.rows.makers[table]
    }

    pub fn table_made_by(&self, op: OpId) -> Option<usize> {
        self.rows.makers.iter().position(|makers| makers.contains(&op))
    }

    pub fn table_of_type(&self, ty: &Type) -> Option<usize> {
        self.database()?.table_of(ty.class_name()?)
    }

    /// The tables that a method may work on, the likeliest first.
    pub fn tables_of(&mut self, method: &Member) -> Rc<[usize]> {
        let (Some(database), index) = (self.database(), self.index) else { return Rc::default() };
        self.rows.near.entry(method.clone()).or_insert_with(|| database.tables_near(index, method).into()).clone()
    }

    /// What is known of a parameter of an operation that makes a row.
    pub fn property(&self, (op, arg_index): Param) -> Option<&'a Property> {
        let table = &self.database()?.tables[self.table_made_by(op)?];
        let name = letters(self.op(op).names.get(arg_index)?.as_ref()?);
        table.properties.iter().find(|property| letters(&property.name) == name)
    }

    /// The operation that gives the test database.
    pub(super) fn database_op(&self) -> Option<OpId> {
        let class = &self.database()?.class;
        self.singles.iter().copied().find(|op| self.op(*op).op.returns.class_name() == Some(class))
    }

    /// A method of the test database, for this entity.
    pub(super) fn database_method(&mut self, name: &str, entity: &Type) -> Option<OpId> {
        let class = self.index.class(&self.database()?.class)?;
        let method = class.methods.iter().find(|method| &*method.name == name)?;
        self.call_op(&class.generic_type(), method, entity)
    }

    /// The operation that calls this method of an entity.
    pub(super) fn entity_method(&mut self, method: &Member) -> Option<OpId> {
        let receiver = self.type_id(&Type::class(method.owner.as_str()));
        self.calls_named(receiver, &method.name).into_iter().find(|op| self.op(*op).op.member() == Some(method))
    }

    /// Whether the operation gives an id that the database has chosen, and that differs from run to run.
    pub fn gives_generated_id(&self, op: &Op) -> bool {
        let Some(database) = self.database() else { return false };
        let mut generated = database.tables.iter().filter(|table| table.is_id_generated);
        match &op.kind {
            OpKind::Call(method) => generated.any(|table| table.id.as_ref() == Some(method)),
            OpKind::Block(block) => generated.any(|it| it.entity.is_none() && it.maker.as_ref() == Some(&**block)),
            _ => false,
        }
    }

    /// Whether a test only hands an object of this type on: the database, or what reaches it for the code under test.
    pub fn is_database_handle(&self, ty: &Type) -> bool {
        let Some(class) = ty.class_name().filter(|class| self.database().is_some() && **class != self.subject.target)
        else {
            return false;
        };
        self.subject
            .blocks
            .iter()
            .any(|block| block.kind == BlockKind::Database && block.returns.class_name() == Some(class))
    }

    /// Whether the type is a mapper, whose own methods are a fair way to make rows and to look them up.
    pub fn is_mapper(&self, ty: &Type) -> bool {
        let mut stores = self.database().into_iter().flat_map(|database| &database.stores);
        stores.any(|store| store.entity.is_none() && ty.class_name() == Some(&store.class))
    }

    /// The rows that the program has stored, in their order.
    pub fn rows_in(&self, program: &Program) -> Vec<Row> {
        let mut rows = Vec::new();
        for (var, statement) in program.statements.iter().enumerate().filter(|(_, it)| stores_row(&it.op)) {
            if is_row_helper(&statement.op) {
                rows.extend(self.table_made_by(OpId::of(&statement.op)).map(|table| Row { table, var, made: var }));
            } else if let (Some(made), Some(table)) =
                (statement.args[1].var(), self.table_of_type(&statement.op.returns))
            {
                rows.push(Row { table, var, made });
                self.add_held(program, made, var, &mut rows);
            }
        }
        rows
    }

    /// Adds the new entities that were put into `holder` before `end`, and so are stored with it.
    fn add_held(&self, program: &Program, holder: usize, end: usize, rows: &mut Vec<Row>) {
        for statement in program.statements[..end].iter().filter(|it| it.receiver() == Some(holder)) {
            let Some(var) = statement.args.get(1).and_then(Arg::var) else { continue };
            if let Some(table) = self.table_made_by(OpId::of(&program.statements[var].op))
                && rows.iter().all(|row| row.made != var)
            {
                rows.push(Row { table, var, made: var });
                self.add_held(program, var, end, rows);
            }
        }
    }

    /// The statements that only make rows and take their ids. A reader takes them in as data.
    pub fn row_statements(&self, program: &Program) -> u128 {
        let is_about_rows = |&at: &usize| {
            let op = &program.statements[at].op;
            is_database_call(op) || is_row_helper(op) || self.gives_generated_id(op)
        };
        edit::with_inputs(program, edit::mask((0..program.len()).filter(is_about_rows)))
    }

    /// The reads of the test database that may show what this call has stored, each with its one argument.
    pub fn database_reads(&mut self, receiver: TypeId, call: &Op) -> Vec<(OpId, Literal)> {
        let requested = self.requested.clone();
        let (Some(database), Some(method)) = (self.database(), call.member().or(requested.as_ref())) else {
            return Vec::new();
        };
        let is_question = starts_with_word(&method.name, &QUESTIONS)
            && !starts_with_word(&method.name, &["getNext", "getOr", "findOr"])
            && call.returns != Type::Void;
        if self.ty(receiver).class_name() != Some(&database.class) || is_question {
            return Vec::new();
        }
        let mut tables = self.tables_of(method).to_vec();
        if tables.is_empty() {
            tables.extend((0..database.tables.len()).filter(|&table| !self.row_makers(table).is_empty()));
        }
        for table in tables.clone() {
            let others: Vec<usize> = database.relatives(table).filter(|other| !tables.contains(other)).collect();
            tables.extend(others);
        }
        // A row that exists only inside another is read there, which also shows that it is in the right one.
        let all = tables.clone();
        tables.retain(|&table| {
            database
                .holder_of(table)
                .is_none_or(|(holder, _)| !all.contains(&holder) || database.holder_of(holder).is_some())
        });
        let mut reads = Vec::new();
        for table in tables.into_iter().take(MOST_TABLES_READ).map(|table| &database.tables[table]) {
            let read = match (&table.entity, &table.select) {
                (Some(entity), _) => {
                    let ty = Type::class(entity.as_str());
                    self.database_method("findAll", &ty).filter(|_| self.can_write(&ty)).zip(Some(Literal::Class(ty)))
                }
                (None, Some(query)) => self.database_method("rows", &Type::object()).zip(Some(Literal::string(query))),
                _ => None,
            };
            reads.extend(read);
        }
        reads
    }
}
