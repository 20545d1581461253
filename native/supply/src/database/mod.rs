//! A real, private, in-memory database with the project's own schema. The support class `TestDatabase` starts it. It is
//! tried once under the guard before any search, and whatever does not work on it keeps its fake.

mod blocks;
mod columns;
mod engines;
mod entities;
mod files;
mod makers;
mod plans;
mod schema;
mod survey;
mod tables;
mod template;
mod trial;

use mockless_emit::Fake;
use mockless_index::ClassIndex;
use mockless_jvm::worker::DatabaseCall;
use mockless_model::ClassName;
use mockless_module::Module;
use mockless_module::targets::Target;
use mockless_project::EngineError;
use mockless_search::Subject;

use crate::properties::Properties;
use crate::support::SupportClass;
pub(crate) use blocks::DatabaseObjects;
use columns::Column;
use engines::Hints;
use files::Files;
use plans::Planner;
use survey::Survey;

pub(crate) const SUPPORT: SupportClass =
    SupportClass { name: "TestDatabase", methods: &["begin", "close", "connection", "dataSource"] };

const NO_EMBEDDED_DATABASE: &str = "No embedded database is on the test classpath, so repositories and mappers got fakes, \
    and no query was run. To test them on a real database, add H2. In Maven: <dependency><groupId>com.h2database</groupId>\
    <artifactId>h2</artifactId><version>2.2.224</version><scope>test</scope></dependency>. In Gradle: \
    testRuntimeOnly(\"com.h2database:h2:2.2.224\")";

/// A test database that has started, with the entities, repositories and mappers that work on it.
pub(crate) struct TestDatabase {
    class: ClassName,
    survey: Survey,
    columns: Vec<Column>,
}

/// What came of preparing the database for a module.
#[derive(Default)]
pub(crate) struct Prepared {
    pub database: Option<TestDatabase>,
    /// The support class, unless an earlier run has written it.
    pub file: Option<Fake>,
    /// What the user should know, with the next step.
    pub notes: Vec<String>,
}

/// Writes and tries the test database, if a target needs one.
pub(crate) fn prepare(module: &Module, targets: &[Target]) -> Result<Prepared, EngineError> {
    if targets.is_empty() {
        return Ok(Prepared::default());
    }
    let (index, files) = (&*module.index, Files::read(module));
    let mut survey = Survey::of(index, &files);
    if !targets.iter().any(|target| is_needed_by(&Subject::new(index, &target.class), &survey)) {
        return Ok(Prepared::default());
    }
    let properties = Properties::read(module);
    let hints = Hints::of(&module.settings.project, &properties);
    let only_a_note = |note: String| Ok(Prepared { notes: vec![note], ..Prepared::default() });
    if hints.engines().is_empty() {
        return only_a_note(NO_EMBEDDED_DATABASE.to_owned());
    }
    let planner = Planner { index, properties: &properties, files: &files, survey: &survey, hints: &hints };
    let started = match trial::start(module, targets, &planner)? {
        Ok(started) => started,
        Err(problem) => {
            let step = match SUPPORT.find(module) {
                Some(class) => format!("Mend {}, or delete it to have it written anew", class.local()),
                None => {
                    "Add a schema.sql that the embedded database understands to the test resources, and name it in \
                         spring.sql.init.schema-locations there. logs/database.log shows what was tried"
                        .to_owned()
                }
            };
            return only_a_note(format!(
                "The test database did not start, so fakes stand in for it: {problem}. {step}."
            ));
        }
    };

    let mut notes = Vec::new();
    if let Some(problem) = &started.script_problem {
        notes.push(format!(
            "The test database has its tables from the entities, since the project's scripts do not work on it: \
             {problem}. To test the mappings against your schema, add scripts for the embedded database."
        ));
    }
    for (class, why) in &started.failures {
        notes.push(format!("{} does not work on the test database, so no test uses it there: {why}.", class.local()));
    }
    let works = |class: &ClassName| started.failures.iter().all(|(failed, _)| failed != class);
    survey.entities.retain(works);
    survey.repositories.retain(|store| works(&store.class) && store.entity.as_ref().is_none_or(works));
    survey.mappers.retain(|store| works(&store.class));
    let columns = started.columns.iter().filter_map(|line| Column::parse(line)).collect();
    let database = TestDatabase { class: started.class, survey, columns };
    Ok(Prepared { database: Some(database), file: started.file, notes })
}

fn is_needed_by(subject: &Subject, survey: &Survey) -> bool {
    let needed = blocks::collaborator_classes(subject);
    let handles = blocks::handles(survey.jpa).into_iter().map(|(class, _)| class);
    let mut classes = handles.chain(survey.stores().map(|store| store.class.clone()));
    classes.any(|class| blocks::is_needed(subject.index, &class, &needed))
}

impl TestDatabase {
    /// Whether it has a real object of this type, which then needs no fake.
    pub fn supplies(&self, index: &ClassIndex, ty: &ClassName) -> bool {
        let handles = blocks::handles(self.survey.jpa).into_iter().map(|(class, _)| class);
        let needed = [ty.clone()].into();
        handles.chain(self.stores().map(|(_, class)| class)).any(|class| blocks::is_needed(index, &class, &needed))
    }

    /// Its class, and the calls that load most of what the subject's programs will need. `None` if they need nothing.
    pub fn warm_up(&self, subject: &Subject) -> Option<(&ClassName, Vec<DatabaseCall>)> {
        let rows = subject.database.as_ref()?;
        let entity = self.survey.entities.first().map(|class| ("findAll", class.clone()));
        let stores = self.stores().filter(|(_, class)| rows.stores.iter().any(|store| store.class == *class));
        Some((&self.class, entity.into_iter().chain(stores).collect()))
    }

    /// The call that gives each repository and mapper.
    pub fn stores(&self) -> impl Iterator<Item = DatabaseCall> {
        let repositories = self.survey.repositories.iter().map(|store| ("repository", store.class.clone()));
        repositories.chain(self.survey.mappers.iter().map(|store| ("mapper", store.class.clone())))
    }
}
