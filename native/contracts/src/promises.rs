//! The plain statements of a class's own Javadoc: `@throws … if x is null` or `negative`, and "never null".
//! An exception may be called optional. A sentence with any further condition is passed over.

use std::sync::LazyLock;

use mockless_analysis::Knowledge;
use mockless_model::contract::{BadValue, Promise, PromiseKind};
use mockless_model::{ClassName, MethodInfo, Primitive, Type};
use regex_lite::Regex;

use crate::doc::{Doc, pattern};

static CLAUSE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:if |when )?([\w ,]+?) ?(?:is |are |==)? ?(null|negative|less than (?:zero|0)|< ?(?:zero|0))(?:$|,? or |, )",
    )
});
static NEVER_NULL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)(?:^|[,;.(-] ?|, and )(?:(?:will |it |this )?never (?:be |returns? |is )?null|not null)\)?\.?$")
});
/// The words that make an exception optional, as in `if key is null (optional)` or `may be thrown if key is null`.
static OPTIONAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^\(?(?:optional(?:ly)?|possibly|(?:may|might) be thrown)\)?,? | ?\(optional\)| and (?:this|the) \w+ does not (?:permit|allow|support) nulls?(?: (?:elements|keys|values))?",
    )
});
const FILLERS: [&str; 11] =
    ["the", "either", "given", "specified", "supplied", "provided", "passed", "argument", "parameter", "input", "of"];
const EVERY_PARAMETER: [&str; 7] = [
    "any argument",
    "any parameter",
    "either argument",
    "either parameter",
    "any of the arguments",
    "any of the parameters",
    "any input",
];

pub fn promises(knowledge: &Knowledge, class: &ClassName) -> Vec<Promise> {
    let (Some(unit), Some(info)) = (knowledge.unit(class), knowledge.index().class(class)) else { return Vec::new() };
    let exceptions = knowledge.documented_exceptions(class);
    let mut promises = Vec::new();
    for method in info.methods.iter().filter(|method| !method.flags.is_private() && !method.flags.is_abstract()) {
        let member = method.member_of(class);
        let Some(node) = unit.member(&member) else { continue };
        let Some(doc) = node.javadoc().map(Doc::read) else { continue };
        let mut promise = |sentence: String, kind| promises.push(Promise { method: member.clone(), sentence, kind });
        for text in doc.tagged(&["return"]).filter(|text| method.returns.is_reference() && is_never_null(text)) {
            promise(format!("@return {text}"), PromiseKind::NeverNull);
        }
        let names: Vec<&str> = node.parameter_names().map(|name| name.text()).collect();
        for text in doc.tagged(&["throws", "exception"]) {
            let (written, condition) = text.split_once(' ').unwrap_or_default();
            let is_meant = |thrown: &ClassName| thrown.local().rsplit('$').next() == written.rsplit('.').next();
            let Some((_, exception)) = exceptions.iter().find(|(own, thrown)| *own == member && is_meant(thrown))
            else {
                continue;
            };
            let is_optional = OPTIONAL.is_match(condition);
            for (param, value) in rejected(&OPTIONAL.replace_all(condition, ""), &names, method) {
                let exception = exception.clone();
                promise(format!("@throws {text}"), PromiseKind::Rejects { param, value, exception, is_optional });
            }
        }
    }
    promises
}

fn is_never_null(text: &str) -> bool {
    let lower = text.to_lowercase();
    NEVER_NULL.is_match(text) && lower.matches("null").count() == 1 && !lower.contains("if ")
}

/// Returns the position and the forbidden value of each parameter in a condition such as `if name is null or size is
/// negative`. It stops at the first clause that it does not understand, since later ones might depend on that.
fn rejected(condition: &str, names: &[&str], method: &MethodInfo) -> Vec<(usize, BadValue)> {
    let condition = condition.to_lowercase();
    let mut rest = condition.trim_end_matches(['.', ' ']).trim_start_matches("thrown ");
    let hidden = method.params.len().saturating_sub(names.len());
    let mut found = Vec::new();
    while let Some(clause) = CLAUSE.captures(rest) {
        let value = if &clause[2] == "null" { BadValue::Null } else { BadValue::Negative };
        let Some(params) = parameters(&clause[1], names) else { break };
        rest = &rest[clause[0].len()..];
        if clause[0].ends_with(", ") && !CLAUSE.is_match(rest) {
            break;
        }
        let suits = |param: &usize| method.params.get(*param).is_some_and(|param| can_be(&param.ty, value));
        found.extend(params.into_iter().map(|param| param + hidden).filter(suits).map(|param| (param, value)));
    }
    found
}

/// The positions of the parameters that a phrase names. `None` unless every part of it names one.
fn parameters(phrase: &str, names: &[&str]) -> Option<Vec<usize>> {
    if EVERY_PARAMETER.contains(&phrase) {
        return Some((0..names.len()).collect());
    }
    let position = |word: &str| names.iter().position(|name| name.eq_ignore_ascii_case(word));
    let parameter = |part: &str| {
        let words: Vec<&str> = part.split_whitespace().collect();
        let told: Vec<&str> = words.iter().copied().filter(|word| !FILLERS.contains(word)).collect();
        if told.is_empty() { position(words.last()?) } else { position(&told.concat()) }
    };
    let parts = phrase.split(" or ").flat_map(|part| part.split(','));
    parts.filter(|part| !part.trim().is_empty()).map(parameter).collect()
}

fn can_be(ty: &Type, value: BadValue) -> bool {
    match value {
        BadValue::Null => ty.is_reference(),
        BadValue::Negative => ty.unboxed().is_some_and(|kind| !matches!(kind, Primitive::Boolean | Primitive::Char)),
    }
}

#[cfg(test)]
mod tests {
    use mockless_model::Param;

    use super::*;

    #[test]
    fn a_plain_condition_names_its_parameters() {
        check("if {@code name} is <code>null</code>", "name Null");
        check("if the name or the tag is null.", "name Null, tag Null");
        check("if name is null or size is negative", "name Null, size Negative");
        check("if size &lt; 0, or the tag == null", "size Negative, tag Null");
        check("if any argument is null", "name Null, tag Null");
        check("if the size is less than zero or greater than the capacity", "size Negative");
    }

    #[test]
    fn any_further_condition_makes_it_no_promise() {
        check("if name is null and tag is not", "");
        check("if name is null, unless the map allows that", "");
        check("if name and tag are null", "");
        check("if any element of name is null", "");
        check("if name is not null", "");
        check("if size is null", "");
        check("if the list is fixed and name is null", "");
    }

    #[test]
    fn the_words_that_make_an_exception_optional_are_cut_from_its_condition() {
        for condition in [
            "if name is null (optional)",
            "may be thrown if name is null",
            "(optional) if name is null",
            "if name is null and this map does not permit null keys (optional)",
        ] {
            assert_eq!(OPTIONAL.replace_all(condition, ""), "if name is null");
        }
        assert!(!OPTIONAL.is_match("if the optional name is null") && !OPTIONAL.is_match("if optional is null"));
    }

    #[test]
    fn never_null_must_be_said_without_a_condition() {
        let said = ["the name, never null", "a copy, not null.", "the list (never null)", "Never null"];
        let unsaid = ["true if not null", "the name, null if unknown, otherwise not null", "whether it is not null"];
        assert_eq!((said.map(is_never_null), unsaid.map(is_never_null)), ([true; 4], [false; 3]));
    }

    #[track_caller]
    fn check(condition: &str, expected: &str) {
        let names = ["name", "size", "tag"];
        let method = MethodInfo {
            name: "put".into(),
            descriptor: "".into(),
            params: [Type::string(), Type::INT, Type::object()]
                .map(|ty| Param { name: None, ty, annotations: Vec::new() })
                .into(),
            returns: Type::Void,
            flags: Default::default(),
            type_params: Vec::new(),
            throws: Vec::new(),
            annotations: Vec::new(),
            deprecated: false,
        };
        let found = rejected(&Doc::read(condition).body, &names, &method);
        let found: Vec<String> = found.iter().map(|(param, value)| format!("{} {value:?}", names[*param])).collect();
        assert_eq!(found.join(", "), expected, "{condition}");
    }
}
