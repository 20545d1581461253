//! Writes the SQL with which a test fills and reads a table that no entity is mapped to.

use mockless_analysis::Demand;
use mockless_model::{Block, BlockKind, BlockParam, ClassName, Code, Literal, Primitive, Type};
use mockless_search::{Property, Table};

use super::columns::Column;
use super::template::quoted;

const MOST_COLUMNS: usize = 8;
/// The tables in which Flyway and Liquibase keep their own records.
const BOOKKEEPING: [&str; 3] = ["flyway_schema_history", "databasechangelog", "schema_version"];
const KEYWORDS: &str = "abstract assert boolean break byte case catch char class const continue database default do \
    double else enum extends final finally float for goto if implements import instanceof int interface long native new \
    package private protected public return short static super switch this throw throws transient try void while";

/// Appends a table for each that is not among `tables` yet.
pub(super) fn add_plain_tables(tables: &mut Vec<Table>, database: &ClassName, columns: &[Column]) {
    let first = tables.len();
    for column in columns {
        let is_ours = !BOOKKEEPING.iter().any(|name| column.table.to_lowercase().starts_with(name));
        if is_ours && is_word(&column.table) && tables.iter().all(|table| table.name != column.table) {
            tables.push(Table { name: column.table.clone(), ..Table::default() });
        }
    }
    let names: Vec<String> = tables.iter().map(|table| table.name.clone()).collect();
    for table in &mut tables[first..] {
        let own: Vec<&Column> = columns.iter().filter(|it| it.table == table.name && is_word(&it.name)).collect();
        let parent_of = |column: &Column| names.iter().position(|name| *name == column.parent && *name != column.table);
        table.parents = own.iter().filter_map(|column| parent_of(column)).collect();
        table.samples = own.iter().map(|column| (column.name.clone(), samples(column))).collect();
        table.select = select(&table.name, &own, columns);
        let given = given_columns(&own);
        table.properties = given.iter().map(|column| property(column, parent_of(column))).collect();
        table.is_id_generated = own.iter().any(|column| column.is_generated());
        table.maker = insert(database, &table.name, &own, &given);
    }
}

/// The columns that an insert gives values: all that need one, and then the first of the others.
fn given_columns<'c>(own: &[&'c Column]) -> Vec<&'c Column> {
    let is_needed = |column: &Column| column.is_not_null() && !column.has_default();
    let mut room = MOST_COLUMNS.saturating_sub(own.iter().filter(|it| is_needed(it)).count());
    let mut given = Vec::new();
    for &column in own.iter().filter(|it| !it.is_generated() && it.java_type().is_some()) {
        let is_optional = column.parent != column.table && !is_moment(column) && room > 0;
        if is_needed(column) || is_optional {
            room -= usize::from(!is_needed(column));
            given.push(column);
        }
    }
    given
}

fn property(column: &Column, parent: Option<usize>) -> Property {
    Property {
        name: java_name(&column.name),
        is_required: column.is_not_null(),
        is_unique: column.is_unique(),
        demands: Vec::from_iter(column.length().map(|most| Demand::Length(1, most))),
        parent,
    }
}

/// A helper that inserts a row and returns its key. `None` if the table has no column that a test can fill.
fn insert(database: &ClassName, table: &str, own: &[&Column], given: &[&Column]) -> Option<Block> {
    given.first()?;
    let mut params =
        vec![BlockParam { name: "database".to_owned(), ty: Type::class(database.as_str()), original: None }];
    for column in given {
        params.push(BlockParam { name: java_name(&column.name), ty: column.java_type()?, original: None });
    }
    let names: Vec<String> = given.iter().map(|column| in_sql(&column.name)).collect();
    let sql =
        format!("insert into {} ({}) values ({})", in_sql(table), names.join(", "), vec!["?"; given.len()].join(", "));
    let values: Vec<&str> = params[1..].iter().map(|param| param.name.as_str()).collect();
    let method = if own.iter().any(|it| it.is_key() && it.is_generated()) { "insertWithId" } else { "insert" };
    let call = format!("database.{method}({}, {});", quoted(&sql), values.join(", "));
    let keys: Vec<&&Column> = own.iter().filter(|column| column.is_key()).collect();
    let (returns, body) = match keys[..] {
        [key] if key.is_generated() && key.java_type() == Some(Type::INT) => {
            (Type::INT, format!("return (int) {call}"))
        }
        [key] if given.iter().any(|it| it.name == key.name) => {
            (key.java_type()?, format!("{call}\nreturn {};", java_name(&key.name)))
        }
        _ => (Type::Primitive(Primitive::Long), format!("return {call}")),
    };
    let name = java_name(&format!("insert_{table}"));
    let (kind, body, declarations) = (BlockKind::Row, Code::template(&body), Vec::new());
    Some(Block { name, kind, params, returns, body, throws: false, declarations, clean_up: None })
}

/// A query for the columns that hold the same in every run, so neither generated ids nor times.
fn select(table: &str, own: &[&Column], all: &[Column]) -> Option<String> {
    let has_generated_id = |table: &str| all.iter().any(|it| it.table == table && it.is_generated());
    let is_steady = |it: &&&Column| {
        !it.is_generated() && !has_generated_id(&it.parent) && !is_moment(it) && it.java_type().is_some()
    };
    let names: Vec<String> = own.iter().filter(is_steady).take(MOST_COLUMNS).map(|it| in_sql(&it.name)).collect();
    let keys: Vec<String> = own.iter().filter(|it| it.is_key()).map(|it| in_sql(&it.name)).collect();
    let order = if keys.is_empty() { &names } else { &keys };
    (!names.is_empty())
        .then(|| format!("select {} from {} order by {}", names.join(", "), in_sql(table), order.join(", ")))
}

fn is_moment(column: &Column) -> bool {
    column.java_type().is_some_and(|ty| ty.class_name().is_some_and(|name| name.local().ends_with("DateTime")))
}

fn samples(column: &Column) -> Vec<Literal> {
    let literal = |text: &String| match column.java_type()? {
        Type::Primitive(Primitive::Int) => text.parse().ok().map(Literal::Int),
        Type::Primitive(Primitive::Long) => text.parse().ok().map(Literal::Long),
        _ => Some(Literal::string(text)),
    };
    column.samples.iter().filter_map(literal).collect()
}

/// Whether a name can stand in SQL and in Java as it is.
fn is_word(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
}

/// A database holds an unquoted name in one case, so a name in mixed case was quoted.
fn in_sql(name: &str) -> String {
    if name == name.to_uppercase() || name == name.to_lowercase() { name.to_lowercase() } else { format!("\"{name}\"") }
}

/// Turns `FIRST_NAME` into `firstName`.
fn java_name(name: &str) -> String {
    let mut camel = String::new();
    for word in name.to_lowercase().split('_').filter(|word| !word.is_empty()) {
        let first = if camel.is_empty() { word[..1].to_owned() } else { word[..1].to_uppercase() };
        camel = camel + &first + &word[1..];
    }
    if is_keyword(&camel) { camel + "Value" } else { camel }
}

pub(super) fn is_keyword(name: &str) -> bool {
    KEYWORDS.split_whitespace().any(|keyword| keyword == name)
}
