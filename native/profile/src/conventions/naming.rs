//! How a file names its tests.

use mockless_model::Naming;

use super::{TestSource, majority};

pub(super) fn of(file: &TestSource) -> Option<Naming> {
    let names: Vec<Option<Naming>> = file.tests.iter().map(|test| classify(test.name())).collect();
    let underscored = names.iter().flatten().filter(|naming| matches!(naming, Naming::Parts | Naming::SnakeCase));
    let when_unclear = majority(underscored.copied(), Naming::Parts).unwrap_or(Naming::SnakeCase);
    majority(names.iter().map(|naming| naming.unwrap_or(when_unclear)), Naming::Plain)
}

/// The style of a name. `None` for one such as `add_overflow_throws`, which may be three parts or three words.
fn classify(name: &str) -> Option<Naming> {
    let starts_with = |word: &str| name.strip_prefix(word).is_some_and(|rest| !rest.starts_with(char::is_lowercase));
    let parts: Vec<&str> = name.split('_').filter(|part| !part.is_empty()).collect();
    let has_humps = parts.iter().skip(1).any(|part| part.contains(char::is_uppercase));
    Some(if starts_with("test") {
        Naming::TestPrefix
    } else if (starts_with("given") || starts_with("when")) && (name.contains("Then") || name.contains("_then")) {
        Naming::GivenWhenThen
    } else if starts_with("should") {
        if parts.len() > 2 && !has_humps { Naming::SnakeCase } else { Naming::Should }
    } else if parts.len() < 2 {
        Naming::Plain
    } else if parts.len() > 4 || (parts.len() == 4 && !has_humps) {
        Naming::SnakeCase
    } else if has_humps {
        Naming::Parts
    } else {
        return None;
    })
}
