//! Lists the ways in which the test database could be set up, each as the values for its template.

use std::collections::BTreeSet;

use mockless_index::ClassIndex;
use mockless_model::{ClassName, Origin};

use super::engines::{DERBY, Engine, Hints};
use super::entities::fields_of;
use super::files::{Files, attributes, resource_name, without_comments};
use super::schema::{Schema, Sources};
use super::survey::{Survey, find};
use super::template::{Template, all_quoted, quoted};
use crate::properties::Properties;

/// Each plan that fails costs a compilation and up to a few seconds.
const MOST_PLANS: usize = 10;
const MOST_PLANS_WITH_SCRIPTS: usize = 6;
const JDBC_CLASSES: [&str; 3] = [
    "java/sql/PreparedStatement",
    "org/springframework/jdbc/core/JdbcTemplate",
    "org/springframework/jdbc/core/simple/JdbcClient",
];
/// The column types of servers whose values a driver reads and writes as text.
const SERVER_TYPES: [&str; 10] =
    ["json", "jsonb", "xml", "citext", "inet", "cidr", "ltree", "tinytext", "mediumtext", "longtext"];
const PERSISTENCE_XML: &str = "META-INF/persistence.xml";

const BOOT_PHYSICAL_NAMING: [&str; 3] = [
    "org/hibernate/boot/model/naming/PhysicalNamingStrategySnakeCaseImpl",
    "org/hibernate/boot/model/naming/CamelCaseToUnderscoresNamingStrategy",
    "org/springframework/boot/orm/jpa/hibernate/SpringPhysicalNamingStrategy",
];
const BOOT_IMPLICIT_NAMING: [&str; 2] = [
    "org/springframework/boot/orm/jpa/hibernate/SpringImplicitNamingStrategy",
    "org/springframework/boot/hibernate/SpringImplicitNamingStrategy",
];
const CONNECTION_PROVIDERS: [&str; 2] = [
    "org/hibernate/engine/jdbc/connections/internal/DatasourceConnectionProviderImpl",
    "org/hibernate/engine/jdbc/connections/internal/DataSourceConnectionProvider",
];
/// The settings under `spring.jpa.properties` that decide how entities are mapped. Others may name a server.
const MAPPING_SETTINGS: [&str; 7] = [
    "hibernate.physical_naming_strategy",
    "hibernate.implicit_naming_strategy",
    "hibernate.globally_quoted_identifiers",
    "hibernate.globally_quoted_identifiers_skip_column_definitions",
    "hibernate.auto_quote_keyword",
    "hibernate.id.new_generator_mappings",
    "hibernate.id.db_structure_naming_strategy",
];

pub(super) struct Plan {
    pub template: Template,
    /// Whether the tables come from the entities, and not from the project's scripts.
    pub is_from_entities: bool,
}

pub(super) struct Planner<'a> {
    pub index: &'a ClassIndex,
    pub properties: &'a Properties,
    pub files: &'a Files,
    pub survey: &'a Survey,
    pub hints: &'a Hints,
}

impl Planner<'_> {
    /// The likeliest comes first.
    pub fn plans(&self) -> Vec<Plan> {
        let (mut plans, mut fallbacks) = (Vec::new(), Vec::new());
        let has_entities = !self.survey.entities.is_empty();
        let stated = self.properties.get("spring.jpa.hibernate.ddl-auto").unwrap_or_default();
        let defers = self.is_on("spring.jpa.defer-datasource-initialization");
        // Scripts may make only some of the tables, and leave the others to Hibernate.
        let ddls: &[&str] = match () {
            () if !has_entities => &["none"],
            () if stated.starts_with("create") || stated == "update" || defers => &["update"],
            () => &["none", "update"],
        };
        for engine in self.hints.engines() {
            let schemas = self.sources(engine).schemas();
            for settings in self.hints.url_settings(engine) {
                for schema in &schemas {
                    plans.extend(ddls.iter().map(|ddl| self.plan(engine, &settings, schema, ddl, false)));
                }
                if has_entities || schemas.is_empty() {
                    fallbacks.push(self.plan(engine, &settings, &Schema::default(), "create-only", false));
                }
                if has_entities {
                    fallbacks.push(self.plan(engine, &settings, &Schema::default(), "create-only", true));
                }
            }
        }
        plans.truncate(MOST_PLANS_WITH_SCRIPTS);
        plans.extend(fallbacks);
        plans.truncate(MOST_PLANS);
        plans
    }

    /// Whether the project has scripts or migrations that were meant to make its tables.
    pub fn has_scripts(&self) -> bool {
        self.plans().first().is_some_and(|plan| !plan.is_from_entities)
    }

    fn sources(&self, engine: Engine) -> Sources<'_> {
        Sources {
            files: self.files,
            properties: self.properties,
            has_flyway: self.has("org/flywaydb/core/api/configuration/FluentConfiguration"),
            has_liquibase: self.has("liquibase/Liquibase"),
            vendors: [engine.name, self.hints.vendor()],
        }
    }

    fn plan(&self, engine: Engine, url_settings: &str, schema: &Schema, ddl: &str, quotes_names: bool) -> Plan {
        let mut template = Template::default();
        template.set("url", engine.url);
        template.set("settings", url_settings);
        template.set("user", if engine == DERBY { "APP" } else { "SA" });
        template.set("driver", engine.driver);
        template.include("hsqldb", engine.name == "hsqldb");
        template.include("sequences", engine != DERBY);
        self.add_schema(&mut template, schema);
        let is_own = |class: &ClassName| self.index.class(class).is_some_and(|it| it.origin == Origin::Project);
        let uses_sql = JDBC_CLASSES.iter().any(|class| self.index.users(&ClassName::new(class)).iter().any(is_own));
        template.include("plain-tables", self.survey.entities.is_empty() || uses_sql);
        if !self.survey.entities.is_empty() {
            self.add_jpa(&mut template, engine, ddl, quotes_names);
        }
        if !self.survey.mappers.is_empty() {
            template.include("plain-tables", true);
            self.add_mybatis(&mut template);
        }
        Plan { template, is_from_entities: schema.is_empty() }
    }

    fn add_schema(&self, template: &mut Template, schema: &Schema) {
        template.include("flyway", !schema.flyway.is_empty());
        template.set("flyway", all_quoted(&schema.flyway));
        template.include("liquibase", schema.liquibase.is_some());
        // Liquibase 3 has this method too, but not as a static one, and sends no analytics.
        let scope = self.index.class(&ClassName::new("liquibase/Scope"));
        let child = scope
            .as_ref()
            .and_then(|it| it.method("child", "(Ljava/lang/String;Ljava/lang/Object;Lliquibase/Scope$ScopedRunner;)V"));
        let has_scopes = child.is_some_and(|it| it.flags.is_static());
        template.include("liquibase-scopes", has_scopes);
        template.set("liquibase", quoted(schema.liquibase.as_deref().unwrap_or_default()));
        template.set("contexts", all_quoted(&self.properties.list("spring.liquibase.contexts")));

        // A test of entities makes its own rows. Without entities, the project's rows are the best guide to valid ones.
        let data = if self.survey.entities.is_empty() { &schema.data[..] } else { &[] };
        let scripts = [&schema.scripts[..], data].concat();
        template.include("scripts", !scripts.is_empty());
        template.set("scripts", all_quoted(&scripts));
        template.include("spring-scripts", self.has("org/springframework/jdbc/datasource/init/ScriptUtils"));
        template.include("mybatis-scripts", self.has("org/apache/ibatis/jdbc/ScriptRunner"));
        let setting = |new: &str, old: &str| {
            let keys = [format!("spring.sql.init.{new}"), format!("spring.datasource.{old}")];
            keys.iter().find_map(|key| self.properties.get(key))
        };
        let separator = setting("separator", "separator");
        template.set("encoding", quoted(&setting("encoding", "sql-script-encoding").unwrap_or("UTF-8".to_owned())));
        template.include("separator", separator.is_some());
        template.set("separator", quoted(&separator.unwrap_or_default()));
        let goes_on = setting("continue-on-error", "continue-on-error").is_some_and(|it| it == "true");
        template.include("continues-on-error", goes_on);
    }

    fn add_jpa(&self, template: &mut Template, engine: Engine, ddl: &str, quotes_names: bool) {
        let survey = self.survey;
        let has_spring = self.has("org/springframework/orm/jpa/LocalContainerEntityManagerFactoryBean");
        let xml = without_comments(&self.files.text(PERSISTENCE_XML));
        let unit = attributes(&xml, &["persistence-unit"], "name").first().copied();
        template.include("jpa", true);
        template.set("jpa", survey.jpa);
        template.set("jpa-prefix", survey.jpa.replace('/', "."));
        template.include("spring-orm", has_spring);
        template.include("spring-data", !survey.repositories.is_empty());
        template.include("querydsl", self.has("com/querydsl/jpa/impl/JPAQueryFactory"));
        template.include("auditing", self.is_audited());
        let server_types = self.server_types();
        template.include("server-types", engine != DERBY && !server_types.is_empty());
        template.set("server-types", all_quoted(&server_types));
        template.include("persistence-unit", unit.is_some());
        template.set("unit", quoted(unit.unwrap_or_default()));
        template.set("connection-provider", self.first_of(&CONNECTION_PROVIDERS).unwrap_or_default());
        template.set("entity-packages", all_quoted(&self.entity_packages()));
        let add = |entity: &ClassName| format!("configuration.addAnnotatedClass(#{}#.class);", entity.as_str());
        template.set_statements("entities", survey.entities.iter().map(add));

        let mut settings = self.mapping_settings();
        let mut set = |key: &str, value: &str| {
            settings.retain(|(known, _)| known != key);
            settings.push((key.to_owned(), value.to_owned()));
        };
        set("hibernate.dialect", &format!("org.hibernate.dialect.{}", engine.dialect));
        set("hibernate.hbm2ddl.auto", ddl);
        if ddl != "none" {
            set("hibernate.hbm2ddl.create_namespaces", "true");
        }
        if quotes_names {
            set("hibernate.globally_quoted_identifiers", "true");
            set("hibernate.globally_quoted_identifiers_skip_column_definitions", "true");
        }
        set("hibernate.cache.use_second_level_cache", "false");
        if let Some(scanner) = self.first_of(&["org/hibernate/boot/archive/scan/internal/DisabledScanner"])
            && has_spring
        {
            set("hibernate.archive.scanner", &scanner);
        }
        let put = |(key, value): &(String, String)| format!("settings.put({}, {});", quoted(key), quoted(value));
        template.set_statements("jpa-settings", settings.iter().map(put));
    }

    /// The naming strategies that Spring Boot would apply, and the settings of the project that change the mapping.
    fn mapping_settings(&self) -> Vec<(String, String)> {
        let is_boot = self.first_of(&BOOT_IMPLICIT_NAMING).is_some();
        let naming = |kind: &str, usual: &[&str]| {
            let stated = self.properties.get(&format!("spring.jpa.hibernate.naming.{kind}-strategy"));
            stated.or_else(|| self.first_of(usual).filter(|_| is_boot))
        };
        let by_boot = [naming("physical", &BOOT_PHYSICAL_NAMING), naming("implicit", &BOOT_IMPLICIT_NAMING)];
        let mut settings = Vec::new();
        for (at, key) in MAPPING_SETTINGS.into_iter().enumerate() {
            let stated = self.properties.get(&format!("spring.jpa.properties.{key}"));
            settings.extend(stated.or_else(|| by_boot.get(at)?.clone()).map(|value| (key.to_owned(), value)));
        }
        settings
    }

    /// Those of [`SERVER_TYPES`] that an entity names in a `columnDefinition`.
    fn server_types(&self) -> Vec<String> {
        let entities = self.survey.entities.iter().filter_map(|name| self.index.class(name));
        let fields = entities.flat_map(|class| fields_of(self.index, &class));
        let definitions = fields.filter_map(|field| find(&field.annotations, "Column")?.text("columnDefinition"));
        let types: BTreeSet<String> =
            definitions.filter_map(|it| it.split_whitespace().next().map(str::to_lowercase)).collect();
        types.into_iter().filter(|it| SERVER_TYPES.contains(&it.as_str())).collect()
    }

    fn is_audited(&self) -> bool {
        let classes = || self.index.names(Origin::Project).into_iter().filter_map(|name| self.index.class(&name));
        self.has("org/springframework/orm/hibernate5/SpringBeanContainer")
            && classes().any(|class| find(&class.annotations, "EnableJpaAuditing").is_some())
    }

    /// The package that holds all entities and converters, so that it will hold later ones too. Several if none does.
    fn entity_packages(&self) -> Vec<String> {
        let own = self.index.names(Origin::Project).into_iter().filter_map(|name| self.index.class(&name));
        let converters: Vec<_> = own.filter(|class| find(&class.annotations, "Converter").is_some()).collect();
        let classes = self.survey.entities.iter().chain(converters.iter().map(|class| &class.name));
        let packages: BTreeSet<&str> = classes.map(ClassName::package).collect();
        let mut common: Vec<&str> = packages.first().copied().unwrap_or_default().split('/').collect();
        for package in &packages {
            common.truncate(common.iter().zip(package.split('/')).take_while(|(one, other)| *one == other).count());
        }
        // A package such as `org.springframework` would have Spring read every class of many libraries.
        let own = self.index.names(Origin::Project);
        let top = crate::support::top_package(&own);
        if !common.is_empty() && (common.len() > 2 || common.join("/").starts_with(top)) {
            return vec![common.join(".")];
        }
        packages.iter().map(|package| package.replace('/', ".")).collect()
    }

    fn add_mybatis(&self, template: &mut Template) {
        let is_plus = self.has("com/baomidou/mybatisplus/core/MybatisConfiguration");
        let key = |name: &str| format!("{}.{name}", if is_plus { "mybatis-plus" } else { "mybatis" });
        let named = self.properties.get(&key("config-location"));
        let config = named.as_deref().and_then(resource_name).unwrap_or("mybatis-config.xml");
        let has_config = self.files.has(config) && !is_plus;
        let config_text = if has_config { without_comments(&self.files.text(config)) } else { String::new() };
        template.include("mybatis", true);
        template.include("mybatis-config", has_config);
        template.set("mybatis-config", quoted(config));
        let (configuration, builder) = if is_plus {
            let core = "com/baomidou/mybatisplus/core";
            (format!("{core}/MybatisConfiguration"), format!("{core}/MybatisSqlSessionFactoryBuilder"))
        } else {
            let session = "org/apache/ibatis/session";
            (format!("{session}/Configuration"), format!("{session}/SqlSessionFactoryBuilder"))
        };
        template.set("mybatis-configuration", configuration);
        template.set("mybatis-builder", builder);

        let mut settings = Vec::new();
        if self.is_on(&key("configuration.map-underscore-to-camel-case")) {
            settings.push("configuration.setMapUnderscoreToCamelCase(true);".to_owned());
        }
        if self.is_on(&key("configuration.use-generated-keys")) {
            settings.push("configuration.setUseGeneratedKeys(true);".to_owned());
        }
        for package in self.properties.list(&key("type-handlers-package")) {
            settings.push(format!("configuration.getTypeHandlerRegistry().register({});", quoted(&package)));
        }
        for package in self.alias_packages().iter().filter(|_| !config_text.contains("<typeAliases")) {
            settings.push(format!("configuration.getTypeAliasRegistry().registerAliases({});", quoted(package)));
        }
        template.set_statements("mybatis-settings", settings);

        // MyBatis itself finds a file that lies beside its interface, and those that its own settings list.
        let is_found = |name: &str| self.has(name.trim_end_matches(".xml")) || config_text.contains(name);
        let names = self.survey.mapper_files.iter().map(|(name, _)| name.clone());
        let files: Vec<String> = names.filter(|name| !is_found(name)).collect();
        template.include("mapper-files", !files.is_empty());
        template.include("mybatis-reads", has_config || !files.is_empty());
        template.set("mapper-files", all_quoted(&files));
    }

    /// The packages of the project's classes that the mapper files call by their simple names.
    fn alias_packages(&self) -> BTreeSet<String> {
        let mut packages = BTreeSet::new();
        for (_, xml) in &self.survey.mapper_files {
            let names = ["resultType", "parameterType", "type", "ofType", "javaType"];
            for alias in names.iter().flat_map(|name| attributes(xml, &[], name)).filter(|it| !it.contains('.')) {
                let simple = alias.chars().take(1).flat_map(char::to_uppercase).chain(alias.chars().skip(1));
                let classes = self.index.named(&simple.collect::<String>()).into_iter();
                let mut own = classes.filter(|it| self.index.class(it).is_some_and(|it| it.origin == Origin::Project));
                packages.extend(own.next().map(|class| class.package().replace('/', ".")));
            }
        }
        packages
    }

    fn is_on(&self, key: &str) -> bool {
        self.properties.get(key).is_some_and(|value| value == "true")
    }

    fn has(&self, class: &str) -> bool {
        self.index.class(&ClassName::new(class)).is_some()
    }

    /// The binary name of the first of these classes that is on the classpath.
    fn first_of(&self, classes: &[&str]) -> Option<String> {
        classes.iter().find(|class| self.has(class)).map(|class| class.replace('/', "."))
    }
}
