//! Decides when one assertion of an object's `toString` stands for those of its properties.

use mockless_model::{Expected, Literal, Origin};

use super::describe::{Describer, Fact, Weight};
use super::objects::Property;
use crate::tuning::*;

impl Describer<'_, '_> {
    /// The object's text, with the few of these facts that it leaves out. `None` if the facts say it better.
    /// `all` counts the facts with the default values that were left out, which a text would show as well.
    pub(super) fn with_text(&self, text: &Property, facts: &[Fact], all: usize, origin: Origin) -> Option<Vec<Fact>> {
        let (reading, own) = (self.reading, text.facts[0]);
        let shown = reading.expected[own.position].as_ref()?.literals().first()?.text()?.to_string();
        let object = reading.parent(text.position)?;
        if self.catalog.is_printable(reading.program.type_of(object)) {
            // Bytes that are no text are better shown as bytes.
            let is_binary = shown.contains(|next: char| next.is_control() && !"\t\r\n".contains(next));
            let has_bytes = facts.iter().any(|fact| reading.name(fact.position) == "toByteArray");
            return (!is_binary || !has_bytes).then(|| vec![own]);
        }
        if text.footprint.calls_dependency || origin == Origin::Dependency {
            return None;
        }
        if facts.iter().all(|fact| fact.weight == Weight::Outline) {
            return Some(vec![own]);
        }
        if facts.iter().any(|fact| fact.weight < Weight::Default && reading.name(fact.position) == "asString") {
            return None;
        }
        let is_missing = |fact: &&Fact| {
            let Some(expected) = &reading.expected[fact.position] else { return false };
            let mut parts = expected.literals().into_iter().filter_map(spelt);
            matches!(expected, Expected::Same(_)) || parts.any(|part| !shown.contains(&part))
        };
        let missing: Vec<Fact> =
            facts.iter().filter(|it| it.weight < Weight::Default).filter(is_missing).copied().collect();
        let is_complete = all >= FEWEST_FACTS_FOR_TEXT && missing.is_empty();
        let is_direct = |fact: &Fact| fact.weight == Weight::Telling && reading.parent(fact.position) == Some(object);
        let others: Vec<Fact> = missing.into_iter().filter(is_direct).collect();
        let is_shorter = facts.len() > USUAL_ASSERTIONS && others.len() <= MOST_FACTS_BESIDE_TEXT;
        let is_fit = own.weight != Weight::Outline && !is_for_debugging(&shown) && (is_complete || is_shorter);
        is_fit.then(|| [vec![own], others].concat())
    }
}

/// A value as it would stand in a text.
fn spelt(literal: Literal) -> Option<String> {
    match literal {
        Literal::String(text) => Some(text.to_string()),
        Literal::Int(number) => Some(number.to_string()),
        Literal::Long(number) => Some(number.to_string()),
        _ => None,
    }
}

/// Whether the text lists fields, as `Label[code=A1]` does. Such a form is no promise, unlike that of a version.
pub(super) fn is_for_debugging(text: &str) -> bool {
    let after_name = text.trim_start_matches(|next: char| next.is_alphanumeric() || ".$_".contains(next));
    let has_name = after_name.len() < text.len() && after_name.trim_start().starts_with(['[', '{', '(', '@']);
    let has_pairs = (text.matches('=').count() > 1 && text.contains(", ")) || text.matches(": ").count() > 2;
    let has_label = text.starts_with('[') && text[1..].starts_with(char::is_uppercase) && text.contains(',');
    let has_parts = after_name.starts_with('(') && text.starts_with(char::is_uppercase) && text.contains("), ");
    has_pairs || has_label || (has_name && (has_parts || text.contains(['=', ':'])))
}

#[cfg(test)]
mod tests {
    use super::is_for_debugging;

    #[test]
    fn a_list_of_fields_is_no_written_form() {
        assert!(["[Move, position: 0]", "[OPEN,a,b]", "Item(Id(A1), Count(1))"].into_iter().all(is_for_debugging));
        assert!(!["1.2.3", "[1.0,2.0)", "max(a, b)"].into_iter().any(is_for_debugging));
    }
}
