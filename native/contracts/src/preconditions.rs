//! Finds what a method's declaration and Javadoc say to put a crash down to its caller.

use std::sync::LazyLock;

use mockless_analysis::Knowledge;
use mockless_java::exceptions::CATCH_ALLS;
use mockless_model::{ClassName, Member, Origin, Type};
use regex_lite::Regex;

use crate::doc::{Doc, pattern};

static PRECONDITION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "(?i)\\b(?:must|assum\\w+|undefined|unspecified|unpredictable|preconditions?|unchecked|non.?empty|not empty\
         |(?:no|not|without) (?:\\w+ )?(?:check|validat|verif)\\w*|only (?:be )?(?:valid|called)|internal use)\\b",
    )
});

/// Whether the method, or one that it overrides outside the JDK, declares or documents the exception, or sets its
/// callers a condition without saying what happens otherwise. A call that never ends has no `exception`.
pub fn excuses_crash(knowledge: &Knowledge, method: &Member, exception: Option<&ClassName>) -> bool {
    let index = knowledge.index();
    let lineage = exception.into_iter().flat_map(|class| [vec![class.clone()], index.supertypes(class)].concat());
    let is_telling = |class: &ClassName| {
        !CATCH_ALLS.contains(&class.local()) && (class.local().ends_with("Exception") || Some(class) == exception)
    };
    let names: Vec<ClassName> = lineage.filter(is_telling).collect();
    let mut owners = vec![method.owner.clone()];
    if &*method.name != "<init>" {
        owners.extend(index.supertypes(&method.owner));
    }
    owners.iter().filter_map(|owner| index.class(owner)).filter(|class| class.origin != Origin::Jdk).any(|class| {
        let Some(declared) = class.method(&method.name, &method.descriptor) else { return false };
        let is_declared = declared.throws.iter().filter_map(Type::class_name).any(|thrown| names.contains(thrown));
        let unit = knowledge.unit(&class.name);
        let of_method = unit.and_then(|unit| unit.member(&declared.member_of(&class.name))?.javadoc()).map(Doc::read);
        let of_class = unit.and_then(|unit| unit.class(&class.name)?.javadoc()).map(Doc::read);
        is_declared
            || of_method.as_ref().is_some_and(sets_a_condition)
            || of_method.iter().chain(&of_class).any(|doc| names.iter().any(|name| mentions(doc, name)))
    })
}

/// No fair call passes null, so "@throws NullPointerException if name is null" excuses nothing.
fn mentions(doc: &Doc, exception: &ClassName) -> bool {
    let text = doc.text();
    let mut rests = text.lines().filter_map(|line| Some(line.split_once(exception.local())?.1));
    rests.any(|rest| !exception.is("java/lang/NullPointerException") || !rest.contains("null"))
}

fn sets_a_condition(doc: &Doc) -> bool {
    let mut sentences = [doc.body.as_str()].into_iter().chain(doc.tagged(&["param"])).flat_map(|it| it.split(". "));
    // A method that documents how it refuses bad input should do so, and not crash.
    doc.tagged(&["throws", "exception"]).all(|tag| tag.contains("null"))
        && sentences.any(|sentence| PRECONDITION.is_match(sentence) && !sentence.contains("null"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_condition_counts_unless_it_is_about_null_or_has_its_own_exception() {
        let comments = [
            "/** @param values the values, which must be sorted */",
            "/** Reads a row. No bounds checking is done. */",
            "/** @param name must not be null */",
            "/** @param text must be a date\n * @throws ParseException if it is none */",
            "/** Adds the values. */",
        ];

        assert_eq!(comments.map(|it| sets_a_condition(&Doc::read(it))), [true, true, false, false, false]);
    }

    #[test]
    fn a_null_pointer_exception_for_a_null_argument_excuses_no_other() {
        let comments = ["if name is null", "if the cart has no owner"];
        let docs = comments.map(|it| Doc::read(&format!("/** @throws NullPointerException {it} */")));

        assert_eq!(docs.map(|doc| mentions(&doc, &ClassName::new("java/lang/NullPointerException"))), [false, true]);
    }
}
