//! Finds the project's entities, its Spring Data repositories and its MyBatis mappers.

use std::collections::BTreeSet;

use mockless_index::ClassIndex;
use mockless_model::{Annotation, AnnotationValue, ClassInfo, ClassName, Origin};
use mockless_search::Store;

use super::files::{Files, attribute, attributes, without_comments};

const REPOSITORY: &str = "org/springframework/data/repository/Repository";
const JPA_PACKAGES: [&str; 2] = ["jakarta/persistence", "javax/persistence"];
const QUERY_ANNOTATIONS: [&str; 6] = ["Query", "NativeQuery", "Select", "Insert", "Update", "Delete"];

#[derive(Default)]
pub(super) struct Survey {
    /// The package of JPA that the entities use. It is empty if there are none.
    pub jpa: &'static str,
    pub entities: Vec<ClassName>,
    pub repositories: Vec<Store>,
    pub mappers: Vec<Store>,
    /// The name and text of each of MyBatis's mapper files.
    pub mapper_files: Vec<(String, String)>,
}

impl Survey {
    pub fn of(index: &ClassIndex, files: &Files) -> Survey {
        let mut survey = Survey::default();
        let has = |class: &str| index.class(&ClassName::new(class)).is_some();
        if JPA_PACKAGES.iter().any(|package| has(&format!("{package}/EntityManager"))) {
            survey.find_repositories(index);
            survey.find_entities(index);
        }
        if has("org/apache/ibatis/session/SqlSession") {
            survey.find_mappers(index, files);
        }
        survey
    }

    pub fn stores(&self) -> impl Iterator<Item = &Store> {
        self.repositories.iter().chain(&self.mappers)
    }

    fn find_repositories(&mut self, index: &ClassIndex) {
        if index.class(&ClassName::new("org/springframework/data/jpa/repository/JpaRepository")).is_none() {
            return;
        }
        let base = ClassName::new(REPOSITORY);
        for class in index.subtypes(&base).iter().filter_map(|name| index.class(name)) {
            let seen_as = index.as_super(&class.generic_type(), &base);
            let entity = seen_as.as_ref().and_then(|ty| ty.arguments().first()?.class_name());
            let is_base = !class.type_params.is_empty() || find(&class.annotations, "NoRepositoryBean").is_some();
            let is_jpa = entity.and_then(|name| index.class(name)).is_some_and(|it| jpa_of(&it).is_some());
            if class.flags.is_interface() && class.origin != Origin::Test && !is_base && is_jpa {
                let (entity, queries) = (entity.cloned(), annotated_queries(&class));
                self.repositories.push(Store { class: class.name.clone(), entity, queries });
            }
        }
    }

    /// Finds the project's own, those of the repositories, and all that they refer to, which may be in another module.
    fn find_entities(&mut self, index: &ClassIndex) {
        let mut pending = index.names(Origin::Project);
        pending.extend(self.repositories.iter().filter_map(|it| it.entity.clone()));
        let mut found = BTreeSet::new();
        while let Some(name) = pending.pop() {
            let Some((class, jpa)) = index.class(&name).and_then(|it| Some((it.clone(), jpa_of(&it)?))) else {
                continue;
            };
            if found.insert(name) {
                self.jpa = jpa;
                for field in super::entities::fields_of(index, &class) {
                    pending.extend(field.ty.arguments().last().unwrap_or(&field.ty).class_name().cloned());
                }
            }
        }
        self.entities = found.into_iter().collect();
    }

    fn find_mappers(&mut self, index: &ClassIndex, files: &Files) {
        for name in files.names().filter(|name| name.ends_with(".xml")) {
            let xml = without_comments(&files.text(name));
            let Some(namespace) = attributes(&xml, &["mapper"], "namespace").pop() else { continue };
            if let Some(class) = index.class(&ClassName::new(namespace)).filter(|it| it.flags.is_interface()) {
                let queries = [annotated_queries(&class), statements(&xml)].concat();
                match self.mappers.iter_mut().find(|known| known.class == class.name) {
                    Some(known) => known.queries.extend(queries),
                    None => self.mappers.push(Store { class: class.name.clone(), entity: None, queries }),
                }
            }
            self.mapper_files.push((name.to_owned(), xml));
        }
        let plus = ClassName::new("com/baomidou/mybatisplus/core/mapper/BaseMapper");
        for class in index.names(Origin::Project).iter().filter_map(|name| index.class(name)) {
            let mut annotations = class.methods.iter().flat_map(|it| &it.annotations).chain(&class.annotations);
            let is_mapper = annotations.any(|it| it.name.package() == "org/apache/ibatis/annotations")
                || index.is_subclass(&class.name, &plus);
            let is_new = self.mappers.iter().all(|known| known.class != class.name);
            if class.flags.is_interface() && class.type_params.is_empty() && is_mapper && is_new {
                self.mappers.push(Store {
                    class: class.name.clone(),
                    entity: None,
                    queries: annotated_queries(&class),
                });
            }
        }
    }
}

pub(super) fn find<'a>(annotations: &'a [Annotation], name: &str) -> Option<&'a Annotation> {
    annotations.iter().find(|it| it.local() == name)
}

/// The package of the class's `@Entity`, if it has one.
fn jpa_of(class: &ClassInfo) -> Option<&'static str> {
    let package = find(&class.annotations, "Entity")?.name.package();
    JPA_PACKAGES.into_iter().find(|it| *it == package)
}

fn annotated_queries(class: &ClassInfo) -> Vec<(String, String)> {
    let mut queries = Vec::new();
    for method in &class.methods {
        for annotation in method.annotations.iter().filter(|it| QUERY_ANNOTATIONS.contains(&it.local())) {
            let parts: Vec<String> = annotation.all("value").iter().filter_map(AnnotationValue::text).collect();
            queries.push((method.name.to_string(), parts.join(" ")));
        }
    }
    queries
}

/// The id and the text of each statement in a mapper's file.
fn statements(xml: &str) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for tag in ["select", "insert", "update", "delete"] {
        for element in xml.split(&format!("<{tag} ")).skip(1) {
            let element = element.split(&format!("</{tag}>")).next().unwrap_or_default();
            let Some((start, text)) = element.split_once('>') else { continue };
            found.extend(attribute(&format!(" {start}"), "id").map(|id| (id.to_owned(), text.to_owned())));
        }
    }
    found
}
