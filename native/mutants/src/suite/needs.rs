//! Tells which test classes a worker cannot run, by the libraries that they and their helpers use.

use std::collections::{BTreeMap, BTreeSet};

use mockless_index::ClassIndex;
use mockless_model::{ClassName, Origin};

/// What a test class needs, from the cheapest to start up to what the guard never gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// A library that takes seconds to load, or a Java agent. The test calls the code that it names.
    Library,
    /// A container, through which the test may reach classes that it does not name.
    Container,
    /// A server's port, or Docker.
    Network,
}

const NEEDS: [(&str, Need); 16] = [
    ("org/testcontainers/", Need::Network),
    ("org/springframework/boot/test/web/server/LocalServerPort", Need::Network),
    ("org/springframework/boot/web/server/LocalServerPort", Need::Network),
    ("org/springframework/boot/test/", Need::Container),
    ("org/springframework/boot/SpringApplication", Need::Container),
    ("org/springframework/test/context/", Need::Container),
    ("org/springframework/context/annotation/AnnotationConfigApplicationContext", Need::Container),
    ("org/springframework/context/support/ClassPathXmlApplicationContext", Need::Container),
    ("org/mybatis/spring/boot/test/", Need::Container),
    ("org/springframework/test/web/", Need::Library),
    ("org/springframework/orm/", Need::Library),
    ("org/apache/ibatis/session/", Need::Library),
    ("jakarta/persistence/EntityManager", Need::Library),
    ("javax/persistence/EntityManager", Need::Library),
    ("org/mockito/", Need::Library),
    ("org/easymock/", Need::Library),
];

const SPRING_BOOT_TEST: &str = "org/springframework/boot/test/context/SpringBootTest";

/// Returns those of the test classes that need more than a worker offers.
pub fn of(test_classes: &[ClassName], index: &ClassIndex) -> BTreeMap<ClassName, Need> {
    if test_classes.is_empty() {
        return BTreeMap::new();
    }
    let all = index.names(Origin::Test);
    let mentions = index.traces(&all).into_iter().map(|trace| trace.map(|(_, classes)| classes).unwrap_or_default());
    let mentions: BTreeMap<&ClassName, Vec<ClassName>> = all.iter().zip(mentions).collect();
    let need_of = |test_class: &ClassName| {
        // A test also needs what its superclasses, nested classes, helpers and own annotations need.
        let (mut need, mut seen, mut open) = (None, BTreeSet::from([test_class.clone()]), vec![test_class.clone()]);
        while let Some(class) = open.pop() {
            let annotations = index.class(&class).map(|info| info.annotations.clone()).unwrap_or_default();
            let mut environments = annotations.iter().filter(|it| it.is(SPRING_BOOT_TEST));
            if environments.any(|it| it.text("webEnvironment").is_some_and(|kind| kind.ends_with("_PORT"))) {
                return Some(Need::Network);
            }
            for used in mentions.get(&class).into_iter().flatten().chain(annotations.iter().map(|it| &it.name)) {
                need = need.max(NEEDS.iter().find(|(start, _)| used.as_str().starts_with(start)).map(|it| it.1));
                if mentions.contains_key(used) && seen.insert(used.clone()) {
                    open.push(used.clone());
                }
            }
        }
        need
    };
    test_classes.iter().filter_map(|class| Some((class.clone(), need_of(class)?))).collect()
}
