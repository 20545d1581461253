//! Which test class a target's tests go to: one of our own, or with `append` the hand-written one.

use std::fs;

use mockless_emit::Suite;
use mockless_java::TestFile;
use mockless_java::syntax::{Kind, Node};
use mockless_model::ClassName;
use mockless_project::{Settings, files};

/// The annotations that a class may have if we are to append to it. Others may bring a runner, a container or mocks.
const INERT_ANNOTATIONS: [&str; 9] = [
    "Category",
    "DisplayName",
    "DisplayNameGeneration",
    "FixMethodOrder",
    "SuppressWarnings",
    "Tag",
    "Test",
    "TestMethodOrder",
    "Timeout",
];

/// Returns the name of our own test class for a target. A `$` becomes `_`, or runners would skip it as a nested class.
pub fn own_class(settings: &Settings, target: &ClassName) -> ClassName {
    let (package, name) = target.as_str().split_at(target.as_str().len() - target.local().len());
    ClassName::new(&format!("{package}{}{}", name.replace('$', "_"), settings.output.test_suffix))
}

pub fn choose(settings: &Settings, target: &ClassName, notes: &mut Vec<String>) -> ClassName {
    match existing_test(settings, target) {
        Some(Ok(class)) => return class,
        Some(Err(note)) => notes.push(note),
        None => {}
    }
    own_class(settings, target)
}

pub fn is_appended(settings: &Settings, suite: &Suite) -> bool {
    existing_test(settings, &suite.target).and_then(Result::ok).as_ref() == Some(&suite.test_class)
}

/// Returns the target's hand-written test class if `append` is on and there is one, or why that cannot take more tests.
pub fn existing_test(settings: &Settings, target: &ClassName) -> Option<Result<ClassName, String>> {
    let (package, name) = target.as_str().split_at(target.as_str().len() - target.local().len());
    if !settings.output.append || name.contains('$') {
        return None;
    }
    let names = [format!("{name}Test"), format!("{name}Tests"), format!("{name}TestCase"), format!("Test{name}")];
    let (class, bytes) = names.iter().find_map(|name| {
        let class = ClassName::new(&format!("{package}{name}"));
        fs::read(settings.output.dir.join(files::path_of(&class))).ok().map(|bytes| (class, bytes))
    })?;
    let file = settings.project.decode(&bytes).map_err(|why| why.to_string());
    let file = file.and_then(|text| TestFile::parse(&text, class.local()));
    Some(match file.map_or_else(Some, |file| obstacle(settings, file.class())) {
        Some(why) => Err(format!("The tests were not appended to {}: {why}.", class.local())),
        None => Ok(class),
    })
}

fn obstacle(settings: &Settings, class: Node) -> Option<String> {
    let package = settings.project.framework.test_annotation().trim_end_matches("Test").replace('/', ".");
    let mut imports = class.tree().root().children_of(Kind::Import).map(Node::one_line);
    if !imports.any(|import| ["Test;", "*;"].iter().any(|name| import == format!("import {package}{name}"))) {
        return Some(format!("it does not use {package}Test"));
    }
    if let Some((name, _)) = class.annotations().find(|(name, _)| !INERT_ANNOTATIONS.contains(name)) {
        return Some(format!("its @{name} would apply to them too"));
    }
    if class.has_modifier("abstract") { Some("it is abstract".to_owned()) } else { None }
}
