//! Names helper methods for what they make.

use mockless_java::tokens::{self, TokenKind};
use mockless_model::{Literal, Program};

use super::{english, values, variables, words};
use crate::callee::member_name;

const LONGEST: usize = 40;

/// Names set-up that was moved out of tests: `paidOrder`, `cartWithProduct`, or `openThenWrite` for calls on a field.
/// `calls` are the statements that call a method of `root`.
pub fn of_set_up(program: &Program, root: usize, calls: &[usize], makes_it: bool) -> String {
    let noun = words::upper_camel(&variables::for_type(program.type_of(root)));
    let name = |at: &usize| words::upper_camel(member_name(program, *at));
    let state = if member_name(program, root) == "save" { "saved" } else { "new" };
    let Some((first, last)) = calls.first().zip(calls.last()) else { return format!("{state}{noun}") };
    if !makes_it {
        let is_one_method = name(first) == name(last);
        let rest = if is_one_method { format!("On{noun}") } else { format!("Then{}", name(last)) };
        return words::lower_camel(&(name(first) + &rest));
    }
    if let Some(state) = english::state_after(member_name(program, *last)) {
        return words::lower_camel(&(state + &noun));
    }
    let mut contents: Vec<String> = Vec::new();
    for at in calls {
        let Some(content) = content(program, *at) else { continue };
        match contents.iter().position(|known| *known == content || *known == english::plural(&content)) {
            Some(known) => contents[known] = english::plural(&content),
            None => contents.push(content),
        }
    }
    if contents.is_empty() {
        return words::lower_camel(&format!("{noun}After{}", name(last)));
    }
    words::lower_camel(&format!("{noun}With{}", english::list(&contents, LONGEST.saturating_sub(noun.len() + 4))))
}

/// What a call gives to its receiver: `Name` for `setName`, `Product` for `add(product, 2)`.
fn content(program: &Program, at: usize) -> Option<String> {
    let method = words::split(member_name(program, at));
    let (verb, object) = method.split_first()?;
    if !["Set", "With", "Add", "Put", "Push", "Register", "Save", "Store", "Receive"].contains(&verb.as_str()) {
        return None;
    }
    if !object.is_empty() {
        return Some(object.concat());
    }
    let noun = variables::for_type(program.statements[at].op.params.get(1)?);
    Some(if ["text", "number", "value"].contains(&noun.as_str()) {
        "Entry".to_owned()
    } else {
        words::upper_camel(&noun)
    })
}

/// Names for a helper `newCargo` that say how its `body` differs from those of the `others` of that name.
pub fn by_difference(name: &str, body: &str, others: &[&str]) -> Vec<String> {
    let Some(noun) = name.strip_prefix("new").filter(|_| !others.is_empty()) else { return Vec::new() };
    let (own, theirs) = (Contents::of(body), Contents::of(&others.concat()));
    let only = |these: &[String], those: &[String]| -> Vec<String> {
        these.iter().filter(|it| !those.contains(it)).cloned().collect()
    };
    let room = LONGEST.saturating_sub(noun.len());
    let linked = |link: &str, items: Vec<String>| {
        (!items.is_empty())
            .then(|| words::lower_camel(noun) + link + &english::list(&items[..items.len().min(2)], room))
    };
    let class = only(&own.classes, &theirs.classes).into_iter().find(|class| class.ends_with(noun) && class != noun);
    // A helper that this one calls may set what it seems to lack.
    let calls_helper = tokens::words(body).into_iter().any(|word| word.len() > 3 && word.starts_with("new"));
    let names = [
        class.map(|class| format!("new{class}")),
        linked("For", only(&own.constants, &theirs.constants)),
        linked("With", only(&own.properties, &theirs.properties)),
        linked("Without", only(&theirs.properties, &own.properties)).filter(|_| !calls_helper),
        linked("With", only(&own.classes, &[theirs.classes.clone(), vec![noun.to_owned()]].concat())),
        linked("For", only(&own.texts, &theirs.texts)),
    ];
    names.into_iter().flatten().collect()
}

/// The words of a helper's source by which a reader would know it.
#[derive(Default)]
struct Contents {
    classes: Vec<String>,
    constants: Vec<String>,
    /// What it sets by a setter or a builder.
    properties: Vec<String>,
    texts: Vec<String>,
}

impl Contents {
    fn of(source: &str) -> Contents {
        let (all, mut contents) = (tokens::code(source), Contents::default());
        for (at, token) in all.iter().enumerate().skip(1) {
            let (before, parts) = (all[at - 1].text, words::split(token.text));
            let takes_value = tokens::text_at(&all, at + 1) == "(" && tokens::text_at(&all, at + 2) != ")";
            let (list, word) = match parts.first().map(String::as_str) {
                None => continue,
                _ if token.kind == TokenKind::Quoted => {
                    let Some(word) = values::plain(&Literal::string(token.text.trim_matches('"'))) else { continue };
                    (&mut contents.texts, word)
                }
                _ if before == "new" => (&mut contents.classes, parts.concat()),
                _ if token.text.len() > 2 && token.text.chars().all(|it| it.is_ascii_uppercase() || it == '_') => {
                    (&mut contents.constants, parts.concat())
                }
                _ if before != "." || !takes_value => continue,
                Some("Set" | "With" | "Add") if parts.len() > 1 => (&mut contents.properties, parts[1..].concat()),
                Some(word) if at > 1 && all[at - 2].text == ")" && !english::is_verb(word) => {
                    (&mut contents.properties, parts.concat())
                }
                _ => continue,
            };
            if !list.contains(&word) {
                list.push(word);
            }
        }
        contents
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_helper_for_a_class_says_how_it_differs() {
        let first = |body: &str, other: &str| by_difference("newCargo", body, &[other]).remove(0);

        assert_eq!(first("return new Cargo(TOKYO, OSLO);", "return new Cargo(ROME, OSLO);"), "cargoForTokyo");
        assert_eq!(first("return builder().build();", "return builder().weight(3).build();"), "cargoWithoutWeight");
        assert_eq!(first("return new BulkCargo();", "return new Cargo();"), "newBulkCargo");
        assert_eq!(first("return newCargo(\"Oslo\");", "cargo.setOrigin(origin);"), "cargoForOslo");
    }
}
