//! An assertion pins only the project's own facts, so that it holds with another JDK or a newer dependency.

use mockless_index::ClassIndex;
use mockless_java::frameworks::has_word;
use mockless_model::{ClassName, Extent, Literal, Member, Origin, Text, Type};

use crate::methods::{is_foreign, origin};
use crate::outline::{Assertion, Claim, Outline, Step, Value};
use crate::{Rule, Wording, is_foreign_internal};

/// The methods of `Class` whose results grow with the JDK's releases.
const LISTING_METHODS: &str = "getMethods getDeclaredMethods getFields getDeclaredFields getConstructors \
    getDeclaredConstructors getInterfaces getGenericInterfaces getDeclaredClasses getAnnotations";
/// How many calls deep the code under test is searched for one of the [`LISTING_METHODS`].
const DEEPEST_LISTING: usize = 2;
/// The trees whose `toString` is documented to give their JSON.
const JSON_TREES: [&str; 4] = [
    "com/fasterxml/jackson/databind/JsonNode",
    "tools/jackson/databind/JsonNode",
    "com/google/gson/JsonElement",
    "jakarta/json/JsonValue",
];

pub(crate) fn broken_rule(test: &Outline, assertion: &Assertion) -> Option<Rule> {
    let step = test.step(&assertion.actual);
    let calls = |name: &str| step.is_some_and(|step| step.calls(name));
    let is_text = |step: Option<&Step>| step.and_then(|it| it.ty.as_ref()) == Some(&Type::string());
    match &assertion.claim {
        Claim::Says(message) => {
            let own = Wording::of_outline(test).of_message(message);
            (own != Some((Extent::Whole, message.clone()))).then_some(Rule::ForeignText)
        }
        Claim::Holds(text) | Claim::Equals(Value::Literal(Literal::String(text)))
            if is_foreign_text(test, step, text) =>
        {
            Some(Rule::ForeignText)
        }
        Claim::Lists(texts) => texts.iter().any(|text| is_foreign_text(test, None, text)).then_some(Rule::ForeignText),
        Claim::InstanceOf(Some(class)) if is_replaceable(test, class) => Some(Rule::ForeignClass),
        Claim::Equals(Value::Literal(Literal::Class(Type::Class(class, _))))
            if calls("getClass") && is_replaceable(test, class) =>
        {
            Some(Rule::ForeignClass)
        }
        Claim::Size if is_text(step) => Some(Rule::TextLength),
        Claim::Equals(Value::Literal(Literal::Int(number))) if *number != 0 => {
            let method = step.and_then(Step::callee);
            if calls("hashCode") {
                Some(Rule::HashValue)
            } else if method.is_some_and(|method| is_comparison(test, method)) {
                Some(Rule::ComparisonSize)
            } else if calls("length") && method.is_some_and(|method| method.owner.is("java/lang/String")) {
                Some(Rule::TextLength)
            } else {
                lists_jdk_members(test).then_some(Rule::JdkFact)
            }
        }
        Claim::Size => lists_jdk_members(test).then_some(Rule::JdkFact),
        _ => None,
    }
}

fn is_foreign_text(test: &Outline, step: Option<&Step>, text: &Text) -> bool {
    let wording = Wording::of_outline(test);
    let is_worded_by_a_library = step.is_some_and(|step| {
        let receiver = step.receiver.as_ref().and_then(|receiver| test.step(receiver)?.ty.as_ref()?.class_name());
        let is_of_a_dependency = receiver.is_some_and(|class| {
            origin(test.index, class) == Some(Origin::Dependency) && !is_json_tree(test.index, class)
        });
        (step.calls("getMessage") && step.args.is_empty()) || (step.calls("toString") && is_of_a_dependency)
    });
    let own = if is_worded_by_a_library { wording.of_message(text) } else { wording.of_result(text) };
    own != Some((Extent::Whole, text.clone()))
}

/// Whether the class's `toString` gives JSON, which is no wording of its library's.
pub fn is_json_tree(index: &ClassIndex, class: &ClassName) -> bool {
    JSON_TREES.iter().any(|tree| index.is_subclass(class, &ClassName::new(tree)))
}

/// Whether a class is one implementation among several that its library, or the project, could hand out.
fn is_replaceable(test: &Outline, class: &ClassName) -> bool {
    let Some(info) = test.index.class(class).filter(|_| is_foreign(test.index, class)) else { return false };
    is_foreign_internal(test.index, class) || !info.flags.is_public()
}

fn is_comparison(test: &Outline, method: &Member) -> bool {
    let implements = |interface: &str| test.index.is_subclass(&method.owner, &ClassName::new(interface));
    match &*method.name {
        "compareTo" => implements("java/lang/Comparable"),
        "compare" => implements("java/util/Comparator"),
        _ => false,
    }
}

/// Whether the code under test is given a class of the JDK, and lists the members of classes.
fn lists_jdk_members(test: &Outline) -> bool {
    let (Some(subject), Some((_, method))) = (test.subject, test.subject_call()) else { return false };
    let is_of_the_jdk = |literal: &&Literal| match literal {
        Literal::Class(Type::Class(class, _)) => origin(test.index, class) == Some(Origin::Jdk),
        _ => false,
    };
    test.literals_behind(subject).iter().any(is_of_the_jdk) && lists_members(test, method, DEEPEST_LISTING)
}

fn lists_members(test: &Outline, method: &Member, depth: usize) -> bool {
    test.index.calls(method).iter().any(|call| {
        let is_listing = call.owner.is("java/lang/Class") && has_word(LISTING_METHODS, &call.name);
        is_listing || (depth > 0 && lists_members(test, call, depth - 1))
    })
}
