//! The embedded databases, and how each is opened in memory. The project's own URL is read for hints, and never used.

use mockless_project::ProjectModel;

use crate::properties::Properties;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Engine {
    /// Its name in URLs and in the names of scripts. Its jar's name starts with it too.
    pub name: &'static str,
    pub url: &'static str,
    pub driver: &'static str,
    settings: &'static str,
    pub dialect: &'static str,
}

const H2: Engine = Engine {
    name: "h2",
    url: "jdbc:h2:mem:",
    driver: "org.h2.Driver",
    settings: ";DB_CLOSE_ON_EXIT=FALSE",
    dialect: "H2Dialect",
};
const HSQLDB: Engine = Engine {
    name: "hsqldb",
    url: "jdbc:hsqldb:mem:",
    driver: "org.hsqldb.jdbc.JDBCDriver",
    settings: "",
    dialect: "HSQLDialect",
};
pub(super) const DERBY: Engine = Engine {
    name: "derby",
    url: "jdbc:derby:memory:",
    driver: "org.apache.derby.jdbc.EmbeddedDriver",
    settings: ";create=true",
    dialect: "DerbyDialect",
};

/// The settings of an embedded URL that only say which SQL is understood. Others, such as `INIT`, can run code.
const HARMLESS_SETTINGS: [&str; 7] = [
    "MODE",
    "DATABASE_TO_LOWER",
    "DATABASE_TO_UPPER",
    "NON_KEYWORDS",
    "CASE_INSENSITIVE_IDENTIFIERS",
    "DEFAULT_NULL_ORDERING",
    "SQL.SYNTAX_",
];

/// For each server: its name in URLs, the start of its driver's jar, and how H2 and HSQLDB name its syntax.
const SERVERS: [(&str, &str, &str, &str); 5] = [
    ("mysql", "mysql-connector", "MySQL", "mys"),
    ("mariadb", "mariadb-java", "MySQL", "mys"),
    ("postgresql", "postgresql-", "PostgreSQL", "pgs"),
    ("oracle", "ojdbc", "Oracle", "ora"),
    ("sqlserver", "mssql-jdbc", "MSSQLServer", "mss"),
];

/// Servers allow these words as names, and H2 from version 2 does not. Version 1 is told to pass over the setting.
const AS_NAMES: &str = ";NON_KEYWORDS=USER,VALUE,KEY,YEAR,MONTH,DAY,HOUR,MINUTE,SECOND;IGNORE_UNKNOWN_SETTINGS=TRUE";

pub(super) struct Hints {
    url: String,
    jars: Vec<String>,
}

impl Hints {
    pub fn of(project: &ProjectModel, properties: &Properties) -> Hints {
        let jars = project.test_runtime_classpath.iter().filter_map(|entry| entry.file_name()?.to_str());
        let url = ["spring.datasource.url", "spring.datasource.jdbc-url"].iter().find_map(|key| properties.get(key));
        Hints { url: url.unwrap_or_default(), jars: jars.map(str::to_owned).collect() }
    }

    /// The databases on the classpath, first the one that the project's URL names.
    pub fn engines(&self) -> Vec<Engine> {
        let is_there = |engine: &Engine| {
            let mut versions = self.jars.iter().filter_map(|jar| jar.strip_prefix(engine.name)?.strip_prefix('-'));
            versions.any(|version| version.starts_with(|first: char| first.is_ascii_digit()))
        };
        let mut engines: Vec<Engine> = [H2, HSQLDB, DERBY].into_iter().filter(is_there).collect();
        engines.sort_by_key(|engine| self.vendor() != engine.name);
        engines
    }

    /// The kind of database that the project's URL names, such as `mysql`. It is empty if there is no URL.
    pub fn vendor(&self) -> &str {
        self.url.split(':').skip(1).find(|part| !["tc", "p6spy", "log4jdbc"].contains(part)).unwrap_or_default()
    }

    /// The endings of the URL to try, the likeliest first: as the project has it, and in the syntax of its server.
    pub fn url_settings(&self, engine: Engine) -> Vec<String> {
        let is_harmless = |setting: &&str| {
            let Some((name, value)) = setting.split_once('=') else { return false };
            let is_word = |text: &str| text.chars().all(|it| it.is_ascii_alphanumeric() || "_,.".contains(it));
            is_word(name) && is_word(value) && HARMLESS_SETTINGS.iter().any(|it| name.to_uppercase().starts_with(it))
        };
        let own = self.url.split(';').skip(1).filter(|_| self.vendor() == engine.name).filter(is_harmless);
        let own = own.fold(engine.settings.to_owned(), |all, setting| format!("{all};{setting}"));
        let named = SERVERS.iter().find(|server| server.0 == self.vendor());
        let by_driver = || SERVERS.iter().find(|server| self.jars.iter().any(|jar| jar.starts_with(server.1)));
        let in_syntax = match named.or_else(by_driver) {
            Some((_, _, mode, _)) if engine == H2 => format!("{};MODE={mode}{AS_NAMES}", engine.settings),
            Some((.., syntax)) if engine == HSQLDB => format!(";sql.syntax_{syntax}=true"),
            _ => return vec![own],
        };
        if named.is_some() { vec![in_syntax, own] } else { vec![own, in_syntax] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hints(url: &str, jars: &[&str]) -> Hints {
        Hints { url: url.to_owned(), jars: jars.iter().map(|it| (*it).to_owned()).collect() }
    }

    #[test]
    fn only_the_syntax_is_taken_from_the_projects_url() {
        let hints = hints("jdbc:h2:tcp://db.invalid/shop;MODE=MySQL;PASSWORD=hunter2;INIT=DROP", &["h2-2.2.224.jar"]);

        assert_eq!(hints.url_settings(H2), [";DB_CLOSE_ON_EXIT=FALSE;MODE=MySQL"]);
    }

    #[test]
    fn a_server_is_imitated_by_the_embedded_database() {
        let hints = hints("jdbc:postgresql://db.invalid/shop", &["h2-console.jar", "hsqldb-2.7.3.jar"]);

        assert!(hints.engines() == [HSQLDB]);
        assert_eq!(hints.url_settings(HSQLDB), [";sql.syntax_pgs=true", ""]);
    }
}
