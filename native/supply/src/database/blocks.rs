//! Gives a class's search what it needs of the test database: the objects that reach it, and the ways to make rows.

use std::collections::BTreeSet;

use mockless_index::ClassIndex;
use mockless_model::{Block, BlockKind, BlockParam, ClassName, CleanUp, Code, Origin, Piece, Type};
use mockless_search::{Database, Subject};

use super::TestDatabase;
use super::entities::Entities;
use super::template::quoted;
use crate::collaborators::collaborators;
use crate::{ObjectSource, SourceContext};

/// For each type that reaches a database: its class, and Java that makes one from `database`. `JPA` is a package.
const HANDLES: [(&str, &str); 11] = [
    ("java/sql/Connection", "database.connection()"),
    ("javax/sql/DataSource", "database.dataSource()"),
    ("JPA/EntityManager", "database.entityManager()"),
    ("JPA/EntityManagerFactory", "database.entityManagerFactory()"),
    ("org/hibernate/Session", "database.entityManager().unwrap(#CLASS#.class)"),
    ("org/springframework/jdbc/core/JdbcTemplate", "new #CLASS#(database.dataSource())"),
    ("org/springframework/jdbc/core/namedparam/NamedParameterJdbcTemplate", "new #CLASS#(database.dataSource())"),
    ("org/springframework/jdbc/core/simple/JdbcClient", "#CLASS#.create(database.dataSource())"),
    ("org/springframework/jdbc/datasource/DataSourceTransactionManager", "new #CLASS#(database.dataSource())"),
    (
        "org/springframework/transaction/support/TransactionTemplate",
        "new #CLASS#(new #org/springframework/jdbc/datasource/DataSourceTransactionManager#(database.dataSource()))",
    ),
    ("com/querydsl/jpa/impl/JPAQueryFactory", "new #CLASS#(database.entityManager())"),
];

/// The project's code only takes a type from these packages if it means to reach a database.
const DATABASE_PACKAGES: [&str; 7] = [
    "java/sql",
    "javax/sql",
    "javax/persistence",
    "jakarta/persistence",
    "org/springframework/jdbc",
    "org/springframework/transaction",
    "com/querydsl",
];

pub(crate) struct DatabaseObjects;

impl ObjectSource for DatabaseObjects {
    fn blocks(&self, context: &SourceContext, subject: &mut Subject) -> Vec<Block> {
        let Some(database) = context.database else { return Vec::new() };
        let needed = collaborator_classes(subject);
        let (index, package) = (subject.index, subject.target.package());
        let mut blocks = Vec::new();
        for (class, java) in handles(database.survey.jpa) {
            if is_needed(index, &class, &needed) {
                blocks.push(database.block(&class, &java));
            }
        }
        for (method, class) in database.stores() {
            if is_needed(index, &class, &needed) && index.is_accessible(&class, package) {
                blocks.push(database.block(&class, &format!("database.{method}(#{}#.class)", class.as_str())));
            }
        }
        let has_hidden = || database.hidden_repositories(index, package).any(|it| needed.contains(&it.0));
        if blocks.is_empty() && !has_hidden() {
            return blocks;
        }
        blocks.insert(0, database.opening());
        let rows = database.for_subject(subject, &needed);
        blocks.extend(rows.tables.iter().filter_map(|table| table.maker.clone()));
        for class in rows.value_classes(index) {
            crate::usages::add_arguments(context.knowledge, &class, subject);
        }
        subject.database = Some(rows);
        blocks
    }
}

/// The classes that it takes to build the subject and its companions, and to call it.
pub(super) fn collaborator_classes(subject: &Subject) -> BTreeSet<ClassName> {
    let companions = subject.companions.iter().flat_map(|class| collaborators(&Subject::new(subject.index, class)));
    collaborators(subject).into_iter().chain(companions).map(|it| it.class.name.clone()).collect()
}

/// Whether an object of this class would serve for one of those that are needed.
pub(super) fn is_needed(index: &ClassIndex, class: &ClassName, needed: &BTreeSet<ClassName>) -> bool {
    let is_telling = |name: &&ClassName| {
        let is_spring =
            ["org/springframework/data/", "org/springframework/beans/"].iter().any(|it| name.as_str().starts_with(it));
        let is_own = !is_spring && index.class(name).is_some_and(|it| it.origin != Origin::Jdk);
        *name == class || is_own || DATABASE_PACKAGES.iter().any(|package| name.as_str().starts_with(package))
    };
    let is_stray = |name: &ClassName| class.is("org/hibernate/Session") && name != class;
    needed.iter().filter(|name| index.is_subclass(class, name) && !is_stray(name)).any(|name| is_telling(&name))
}

/// The types that reach a database, each with the Java that makes one.
pub(super) fn handles(jpa: &str) -> Vec<(ClassName, String)> {
    let usable = HANDLES.iter().filter(|(_, java)| !jpa.is_empty() || !java.contains("entityManager"));
    let handle = |(class, java): &(&str, &str)| {
        let class = class.replace("JPA/", &format!("{jpa}/"));
        (ClassName::new(&class), java.replace("CLASS", &class))
    };
    usable.map(handle).collect()
}

impl TestDatabase {
    /// The repositories that a test in this package cannot name, each with a block that gives it as an `Object`.
    pub fn hidden_repositories(&self, index: &ClassIndex, package: &str) -> impl Iterator<Item = (ClassName, Block)> {
        let classes = self.survey.repositories.iter().map(|store| &store.class);
        classes.filter(move |class| !index.is_accessible(class, package)).map(|class| {
            let load =
                "#org/springframework/util/ClassUtils#.resolveClassName(name, database.getClass().getClassLoader())";
            let body = format!("String name = {};\nreturn database.repository({load});", quoted(&class.binary()));
            let block = self.block(class, "");
            (
                class.clone(),
                Block { kind: BlockKind::Wiring, returns: Type::object(), body: Code::template(&body), ..block },
            )
        })
    }

    fn opening(&self) -> Block {
        let field = Some("database".to_owned());
        let body = Code::template("database.close();");
        Block {
            name: "beginTransaction".to_owned(),
            params: Vec::new(),
            clean_up: Some(CleanUp { name: "rollBack".to_owned(), field, body, throws: false }),
            ..self.block(&self.class, &format!("#{}#.begin()", self.class.as_str()))
        }
    }

    /// Whether the block's code names the support class, and begins a transaction.
    pub(crate) fn is_begun_by(&self, block: &Block) -> bool {
        let pieces = || std::iter::once(&block.body).chain(&block.declarations).flat_map(|code| &code.0);
        pieces().any(|piece| matches!(piece, Piece::Type(ty) if ty.class_name() == Some(&self.class)))
            && pieces().any(|piece| matches!(piece, Piece::Text(text) if text.contains("begin(")))
    }

    fn block(&self, class: &ClassName, java: &str) -> Block {
        let database = BlockParam { name: "database".to_owned(), ty: Type::class(self.class.as_str()), original: None };
        Block {
            name: format!("new{}", class.local().replace('$', "")),
            kind: BlockKind::Database,
            params: vec![database],
            returns: Type::class(class.as_str()),
            body: Code::template(&format!("return {java};")),
            throws: false,
            declarations: Vec::new(),
            clean_up: None,
        }
    }

    /// What the search needs to know. Only the tables that the subject's code comes near keep their makers.
    fn for_subject(&self, subject: &Subject, needed: &BTreeSet<ClassName>) -> Database {
        let index = subject.index;
        let stores: Vec<_> = self.survey.stores().filter(|it| is_needed(index, &it.class, needed)).cloned().collect();
        let mut words: BTreeSet<String> = BTreeSet::new();
        for store in &stores {
            let methods = index.class(&store.class).map(|it| it.methods.clone()).unwrap_or_default();
            words.extend(methods.iter().map(|it| it.name.to_lowercase()));
            words.extend(store.queries.iter().map(|(_, query)| query.to_lowercase().replace('_', "")));
        }
        for code in subject.target_classes.iter().filter_map(|class| index.code(class)) {
            words.extend(code.methods.iter().flat_map(|it| &it.calls).map(|call| call.name.to_lowercase()));
            let texts = code.methods.iter().flat_map(|it| &it.constants).filter_map(|it| it.text());
            words.extend(texts.map(|text| text.to_string().to_lowercase().replace('_', "")));
        }
        let is_mentioned = |property: &str| words.iter().any(|word| word.contains(&property.to_lowercase()));
        let (package, all, columns) = (subject.target.package(), &self.survey.entities, &self.columns);
        let mut tables = Entities { index, package, all, columns, is_mentioned: &is_mentioned }.tables();
        if index.class(&self.class).is_some_and(|class| class.methods.iter().any(|it| &*it.name == "rows")) {
            super::tables::add_plain_tables(&mut tables, &self.class, columns);
        }
        let mut database = Database { class: self.class.clone(), tables, stores };
        database.keep_near(index, subject.target_classes.iter().chain(needed));
        database
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_usage_that_begins_a_transaction_is_told_from_one_that_is_handed_the_database() {
        let class = ClassName::new("shop/TestDatabase");
        let database = TestDatabase { class: class.clone(), survey: Default::default(), columns: Vec::new() };
        let begins = |java| database.is_begun_by(&database.block(&class, java));

        assert!(begins("new Till(#shop/TestDatabase#.begin().dataSource())"));
        assert!(!begins("new Till(database.dataSource())"));
        assert!(!begins("#shop/Shift#.begin()"));
    }
}
