//! Finds where the project says that its schema comes from.

use super::files::{Files, attributes, resource_name, without_comments};
use crate::properties::Properties;

const MIGRATIONS: &str = "db/migration";
const CHANGE_LOGS: [&str; 4] = ["yaml", "yml", "xml", "json"];
const VENDORS: [&str; 8] = ["h2", "hsql", "derby", "mysql", "mariadb", "postgres", "oracle", "sqlserver"];

#[derive(Clone, Default, Debug, PartialEq)]
pub(super) struct Schema {
    /// Flyway's locations.
    pub flyway: Vec<String>,
    /// Liquibase's change log.
    pub liquibase: Option<String>,
    /// The resources that make the tables, in their order.
    pub scripts: Vec<String>,
    /// The resources that fill them.
    pub data: Vec<String>,
}

pub(super) struct Sources<'a> {
    pub files: &'a Files,
    pub properties: &'a Properties,
    pub has_flyway: bool,
    pub has_liquibase: bool,
    /// The embedded database, and the one that the project's URL names.
    pub vendors: [&'a str; 2],
}

impl Schema {
    pub fn is_empty(&self) -> bool {
        self.flyway.is_empty() && self.liquibase.is_none() && self.scripts.is_empty()
    }
}

impl Sources<'_> {
    /// The schemas to try, the likeliest first. There are none if the project has no script.
    pub fn schemas(&self) -> Vec<Schema> {
        let (mut scripts, mut data) = (self.scripts("schema"), self.scripts("data"));
        if scripts.is_empty() {
            (scripts, data) = self.scripts_of_xml().unwrap_or((scripts, data));
        }
        let declared = Schema { flyway: self.flyway(), liquibase: self.change_log(), scripts, data };
        let twins = |names: &[String]| names.iter().map(|name| self.twin(name)).collect();
        let for_engine = Schema { scripts: twins(&declared.scripts), data: twins(&declared.data), ..declared.clone() };
        // A build may run the migrations by a plugin, or Flyway may lack the module for this database.
        let scripts = [self.migrations(), declared.scripts.clone()].concat();
        let unmanaged = Schema { flyway: Vec::new(), scripts, ..declared.clone() };
        let mut schemas = Vec::new();
        for schema in [for_engine, declared, unmanaged] {
            if !schema.is_empty() && !schemas.contains(&schema) {
                schemas.push(schema);
            }
        }
        if schemas.is_empty() {
            schemas.extend(self.likely_script().map(|name| Schema { scripts: vec![name], ..Schema::default() }));
        }
        schemas
    }

    /// The scripts that Spring Boot runs. `kind` is `schema` or `data`.
    fn scripts(&self, kind: &str) -> Vec<String> {
        let keys = [format!("spring.sql.init.{kind}-locations"), format!("spring.datasource.{kind}")];
        let mut locations: Vec<String> = keys.iter().flat_map(|key| self.properties.list(key)).collect();
        if locations.is_empty() {
            let keys = ["spring.sql.init.platform", "spring.datasource.platform"];
            let platform = keys.iter().find_map(|key| self.properties.get(key));
            let platform = platform.unwrap_or_else(|| self.vendors[0].to_owned());
            locations = vec![format!("{kind}-{platform}.sql"), format!("{kind}-all.sql"), format!("{kind}.sql")];
        }
        locations.iter().flat_map(|location| self.files.matching(location)).collect()
    }

    /// The scripts of a `<jdbc:embedded-database>` or the like: those that make tables, and the others.
    fn scripts_of_xml(&self) -> Option<(Vec<String>, Vec<String>)> {
        self.files.xml_texts().find_map(|xml| {
            let xml = without_comments(&xml);
            let locations = attributes(&xml, &["script"], "location").into_iter();
            let names = locations.filter_map(|it| self.properties.resolve(it)).flat_map(|it| self.files.matching(&it));
            let (schema, data): (Vec<String>, Vec<String>) = names.partition(|name| self.makes_tables(name));
            (!schema.is_empty()).then_some((schema, data))
        })
    }

    /// The script for the embedded database that stands beside one for a server, or else that script itself.
    fn twin(&self, name: &str) -> String {
        let servers = ["postgresql", "postgres", "mysql", "mariadb", "oracle", "sqlserver"];
        let mut twins = servers.iter().map(|server| name.replace(server, self.vendors[0]));
        twins.find(|twin| twin != name && self.files.has(twin)).unwrap_or_else(|| name.to_owned())
    }

    /// A script that makes tables, for a project that names it only in its code.
    fn likely_script(&self) -> Option<String> {
        let engine = self.vendors[0].trim_end_matches("db");
        let is_for_another = |name: &str| VENDORS.iter().any(|it| name.contains(it)) && !name.contains(engine);
        let scripts = self.files.names().filter(|name| name.ends_with(".sql") && self.makes_tables(name));
        scripts.min_by_key(|name| (is_for_another(name), !name.contains("schema"))).map(str::to_owned)
    }

    fn makes_tables(&self, name: &str) -> bool {
        let text = self.files.text(name).to_lowercase();
        text.split("create").skip(1).any(|rest| rest.split_whitespace().take(2).any(|word| word == "table"))
    }

    fn migration_folders(&self) -> Vec<String> {
        let mut locations = self.properties.list("spring.flyway.locations");
        if locations.is_empty() {
            locations.push(MIGRATIONS.to_owned());
        }
        let exists = |folder: &String| self.files.names().any(|name| name.starts_with(&format!("{folder}/")));
        let folder_of = |location: &String| {
            let name = resource_name(location)?.trim_end_matches('/');
            self.vendors.iter().map(|vendor| name.replace("{vendor}", vendor)).find(exists)
        };
        locations.iter().filter_map(folder_of).collect()
    }

    fn is_switched_off(&self, library: &str) -> bool {
        self.properties.get(&format!("spring.{library}.enabled")).is_some_and(|it| it == "false")
    }

    fn flyway(&self) -> Vec<String> {
        if !self.has_flyway || self.is_switched_off("flyway") {
            return Vec::new();
        }
        self.migration_folders().iter().map(|folder| format!("classpath:{folder}")).collect()
    }

    /// Flyway's versioned scripts, in the order in which it would run them.
    fn migrations(&self) -> Vec<String> {
        let folders = if self.is_switched_off("flyway") { Vec::new() } else { self.migration_folders() };
        let inside = self.files.names().filter(|name| folders.iter().any(|it| name.starts_with(&format!("{it}/"))));
        let mut migrations: Vec<(Vec<u64>, &str)> = inside.filter_map(|name| Some((version(name)?, name))).collect();
        migrations.sort();
        migrations.into_iter().map(|(_, name)| name.to_owned()).collect()
    }

    fn change_log(&self) -> Option<String> {
        if !self.has_liquibase || self.is_switched_off("liquibase") {
            return None;
        }
        let named = self.properties.get("spring.liquibase.change-log").into_iter();
        let usual = CHANGE_LOGS.map(|extension| format!("db/changelog/db.changelog-master.{extension}"));
        named.chain(usual).find_map(|location| self.files.matching(&location).pop())
    }
}

/// Reads the version from a name such as `db/V1_2__orders.sql`.
fn version(name: &str) -> Option<Vec<u64>> {
    let (version, _) = name.rsplit('/').next()?.strip_prefix('V')?.strip_suffix(".sql")?.split_once("__")?;
    version.split(['.', '_']).map(|part| part.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::properties::tests::read;

    const TABLE: &str = "CREATE TABLE room (id int);";

    fn schemas(resources: &[(&str, &str)], has_flyway: bool) -> Vec<Schema> {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in resources {
            mockless_store::write_atomically(&folder.path().join(name), text.as_bytes()).unwrap();
        }
        let (files, properties) = (&Files::below(&[folder.path().to_owned()]), &read(resources));
        Sources { files, properties, has_flyway, has_liquibase: false, vendors: ["h2", "mysql"] }.schemas()
    }

    #[test]
    fn a_script_for_the_embedded_database_comes_before_the_one_that_the_properties_name() {
        let properties = "database=mysql\nspring.sql.init.schema-locations=classpath*:db/${database}/*.sql";
        let files = [("application.properties", properties), ("db/mysql/a.sql", TABLE), ("db/h2/a.sql", TABLE)];

        let scripts: Vec<_> = schemas(&files, false).into_iter().map(|it| it.scripts).collect();

        assert_eq!(scripts, [["db/h2/a.sql"], ["db/mysql/a.sql"]]);
    }

    #[test]
    fn flyway_runs_its_migrations_or_else_they_run_by_version() {
        let names = ["db/migration/V10__c.sql", "db/migration/V2_1__b.sql", "db/migration/V2__a.sql"];

        let found = schemas(&names.map(|name| (name, TABLE)), true);

        assert_eq!(found[0].flyway, ["classpath:db/migration"]);
        assert_eq!(found[1].scripts, [names[2], names[1], names[0]]);
    }

    #[test]
    fn a_spring_file_may_name_the_scripts() {
        let xml = r#"<!-- <jdbc:script location="old.sql"/> -->
            <jdbc:script location="classpath:tables.sql"/><jdbc:script location="classpath:rows.sql"/>"#;
        let files = [("beans.xml", xml), ("old.sql", TABLE), ("tables.sql", TABLE), ("rows.sql", "INSERT")];

        let found = schemas(&files, false).remove(0);

        assert_eq!((found.scripts, found.data), (vec!["tables.sql".to_owned()], vec!["rows.sql".to_owned()]));
    }

    #[test]
    fn a_file_outside_the_classpath_is_no_schema() {
        let properties = "spring.sql.init.schema-locations=file:schema.sql,../schema.sql";

        assert_eq!(schemas(&[("application.properties", properties)], false), []);
    }
}
