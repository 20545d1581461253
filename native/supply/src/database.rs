//! A real, private, in-memory database for JDBC code, with the project's own schema.

use std::path::PathBuf;

use mockless_model::{Block, BlockKind, BlockParam, ClassName, Code, Type};
use mockless_search::Subject;

use crate::{ObjectSource, SourceContext};

const CONNECTION: &str = "java/sql/Connection";
const DATA_SOURCE: &str = "javax/sql/DataSource";
const SPRING_SOURCE: &str = "org/springframework/jdbc/datasource/SingleConnectionDataSource";
const H2_POOL: &str = "org/h2/jdbcx/JdbcConnectionPool";

/// For each database: the start of its jar's name, its name in Spring Boot's scripts, and Java for an in-memory URL.
const ENGINES: [(&str, &str, &str); 2] = [
    ("h2-", "h2", "\"jdbc:h2:mem:;DB_CLOSE_ON_EXIT=FALSE\""),
    ("hsqldb-", "hsqldb", "\"jdbc:hsqldb:mem:\" + #java/util/UUID#.randomUUID() + \";shutdown=true\""),
];

pub(crate) struct InMemoryDatabase;

impl ObjectSource for InMemoryDatabase {
    fn blocks(&self, context: &SourceContext, subject: &mut Subject) -> Vec<Block> {
        // Look for a driver on the runtime classpath, since no test names it in its source.
        let classpath = &context.module.settings.project.test_runtime_classpath;
        let is_there = |jar: &str| {
            let mut names = classpath.iter().filter_map(|entry| entry.file_name()?.to_str()?.strip_prefix(jar));
            names.any(|version| version.starts_with(|first: char| first.is_ascii_digit()))
        };
        let Some((_, engine, address)) = ENGINES.into_iter().find(|(jar, ..)| is_there(jar)) else { return Vec::new() };
        let uses_jdbc = crate::collaborators::collaborators(subject).iter().map(|it| &it.class.name).any(|name| {
            name.is(CONNECTION) || name.is(DATA_SOURCE) || name.as_str().starts_with("org/springframework/jdbc/")
        });
        if !uses_jdbc {
            return Vec::new();
        }
        let block = |name: &str, returns: &str, params: Vec<BlockParam>, body: String| Block {
            name: name.to_owned(),
            kind: BlockKind::Database,
            params,
            returns: Type::class(returns),
            body: Code::template(&body),
            throws: true,
            declarations: Vec::new(),
            clean_up: None,
        };
        let schema = schema(&scripts(classpath, engine), &subject.target);
        let open = format!("#{CONNECTION}# connection = #java/sql/DriverManager#.getConnection({address});\n");
        let mut blocks =
            vec![block("newDatabase", CONNECTION, Vec::new(), format!("{open}{schema}return connection;"))];
        let has = |class: &str| subject.index.is_accessible(&ClassName::new(class), subject.target.package());
        if has(SPRING_SOURCE) {
            let param = BlockParam { name: "connection".to_owned(), ty: Type::class(CONNECTION), original: None };
            let body = format!("return new #{SPRING_SOURCE}#(connection, true);");
            blocks.push(Block { throws: false, ..block("dataSourceOf", DATA_SOURCE, vec![param], body) });
        } else if has(H2_POOL) && engine == "h2" {
            // The pool keeps the connection open after `close`, so the in-memory database lives on.
            let body = format!(
                "#{DATA_SOURCE}# pool = #{H2_POOL}#.create({address}, \"\", \"\");\n\
                 #{CONNECTION}# connection = pool.getConnection();\n{schema}connection.close();\nreturn pool;"
            );
            blocks.push(block("newDataSource", DATA_SOURCE, Vec::new(), body));
        }
        blocks
    }
}

/// Returns Java that runs these SQL scripts from the classpath on the variable `connection`.
fn schema(scripts: &[String], target: &ClassName) -> String {
    if scripts.is_empty() {
        return String::new();
    }
    let names: Vec<String> = scripts.iter().map(|name| format!("\"/{name}\"")).collect();
    format!(
        "for (#java/lang/String# name : new #java/lang/String#[] {{{}}}) {{\n    \
         try (#java/sql/Statement# statement = connection.createStatement();\n            \
         #java/util/Scanner# script = new #java/util/Scanner#(#{}#.class.getResourceAsStream(name), \"UTF-8\")) {{\n        \
         script.useDelimiter(\";\\\\s*(\\\\R|$)\\\\s*\");\n        \
         while (script.hasNext()) {{\n            statement.execute(script.next());\n        }}\n    }}\n}}\n",
        names.join(", "),
        target.as_str()
    )
}

/// Returns the SQL scripts that Flyway and Spring Boot would run, in their order.
fn scripts(classpath: &[PathBuf], engine: &str) -> Vec<String> {
    let folders: Vec<&PathBuf> = classpath.iter().filter(|entry| entry.is_dir()).collect();
    let listed = folders.iter().filter_map(|folder| folder.join("db/migration").read_dir().ok()).flatten().flatten();
    let names = listed.filter_map(|entry| entry.file_name().into_string().ok());
    let mut migrations: Vec<(Vec<u64>, String)> = names.filter_map(|name| Some((version(&name)?, name))).collect();
    migrations.sort();
    migrations.dedup();
    let usual = ["schema", "data"].map(|kind| [format!("{kind}-{engine}.sql"), format!("{kind}.sql")]);
    let present = usual.into_iter().flatten().filter(|name| folders.iter().any(|it| it.join(name).is_file()));
    migrations.into_iter().map(|(_, name)| format!("db/migration/{name}")).chain(present).collect()
}

/// Reads the version from a name such as `V1_2__orders.sql`. A name that would need escaping in Java is refused.
fn version(name: &str) -> Option<Vec<u64>> {
    let (version, _) = name.strip_prefix('V')?.strip_suffix(".sql")?.split_once("__")?;
    if !name.chars().all(|next| next.is_ascii_alphanumeric() || "._- ".contains(next)) {
        return None;
    }
    version.split(['.', '_']).map(|part| part.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn migrations_run_by_version_before_the_usual_scripts() {
        let folder = tempfile::tempdir().unwrap();
        let migrations = ["V10__c.sql", "V2_1__b.sql", "V2__a.sql", "V3__\"quoted\".sql", "R__view.sql"];
        for name in migrations.map(|name| format!("db/migration/{name}")).into_iter().chain(["data.sql".to_owned()]) {
            mockless_store::write_atomically(&folder.path().join(name), b"").unwrap();
        }

        let found = scripts(&[folder.path().to_owned()], "h2");

        assert_eq!(
            found,
            ["db/migration/V2__a.sql", "db/migration/V2_1__b.sql", "db/migration/V10__c.sql", "data.sql"]
        );
    }
}
