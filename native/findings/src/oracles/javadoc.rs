//! Finds the Javadoc of a class: in the project, in a dependency's sources, or in the JDK's `src.zip`.

use std::collections::{BTreeMap, BTreeSet};

use mockless_analysis::graph::Unit;
use mockless_analysis::{SourceJar, with_deep_stack};
use mockless_contracts::Part;
use mockless_java::syntax::Tree;
use mockless_model::{ClassInfo, ClassName, Member, Origin};
use mockless_module::Module;
use mockless_module::targets::Target;
use mockless_search::Subject;

pub struct Javadoc<'a> {
    module: &'a Module<'a>,
    jdk: Option<Option<SourceJar>>,
    /// The parts of each class so far, since many targets share a supertype.
    parts: BTreeMap<ClassName, Vec<Part>>,
    pub notes: Vec<String>,
}

impl<'a> Javadoc<'a> {
    pub fn new(module: &'a Module<'a>) -> Self {
        Javadoc { module, jdk: None, parts: BTreeMap::new(), notes: Vec::new() }
    }

    /// Returns the Javadoc of the targets' methods, and that of each method that they override.
    pub fn parts_for(&mut self, targets: &[Target]) -> Vec<Part> {
        let index = &self.module.index;
        let mut wanted: BTreeMap<ClassName, BTreeSet<Member>> = BTreeMap::new();
        for target in targets {
            for class in Subject::with_nested(index, &target.class).iter().filter_map(|name| index.class(name)) {
                let is_nameable = index.is_accessible(&class.name, class.name.package());
                let family = index.supertypes(&class.name).into_iter().chain(is_nameable.then(|| class.name.clone()));
                for owner in family {
                    let Some(declarer) = index.class(&owner) else { continue };
                    for method in class.methods.iter().filter(|it| owner == class.name || !it.is_constructor()) {
                        if target.selects(&method.name) && declarer.method(&method.name, &method.descriptor).is_some() {
                            wanted.entry(owner.clone()).or_default().insert(method.member_of(&owner));
                        }
                    }
                }
            }
        }
        let chosen = |(class, methods): (ClassName, BTreeSet<Member>)| {
            self.parts_of(&class).into_iter().filter(move |part| methods.contains(&part.method))
        };
        wanted.into_iter().flat_map(chosen).collect()
    }

    pub fn parts_of(&mut self, class: &ClassName) -> Vec<Part> {
        if !self.parts.contains_key(class) {
            let parts = self.read(class);
            self.parts.insert(class.clone(), parts);
        }
        self.parts[class].clone()
    }

    fn read(&mut self, class: &ClassName) -> Vec<Part> {
        let Some(info) = self.module.index.class(class) else { return Vec::new() };
        if info.origin != Origin::Jdk {
            let unit = self.module.knowledge.unit(class);
            return unit.map(|unit| mockless_contracts::parts(unit, &info)).unwrap_or_default();
        }
        let (Some(text), index) = (self.source_in_jdk(&info), &self.module.index) else { return Vec::new() };
        with_deep_stack(|| {
            let unit = Tree::parse(text).map(|tree| Unit::new(String::new(), Origin::Jdk, tree, index));
            unit.map(|unit| mockless_contracts::parts(&unit, &info)).unwrap_or_default()
        })
    }

    fn source_in_jdk(&mut self, class: &ClassInfo) -> Option<String> {
        let home = &self.module.settings.project.java_home;
        let sources = self.jdk.get_or_insert_with(|| {
            let found = ["lib/src.zip", "src.zip"].into_iter().find_map(|path| SourceJar::open(&home.join(path)).ok());
            if found.is_none() {
                self.notes.push(format!(
                    "The JDK at {} has no src.zip, so no oracles were written for its types; the built-in ones still \
                     apply. Install its sources to have them.",
                    home.display()
                ));
            }
            found
        });
        // In `src.zip`, each file lies below a folder that is named after its JDK module.
        let path = format!("{}.java", class.name.as_str().split('$').next()?);
        let sources = sources.as_ref()?;
        sources.read(sources.files().find(|file| file.split_once('/').is_some_and(|(_, below)| below == path))?).ok()
    }
}
