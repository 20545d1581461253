//! A test asserts what its call did.

use mockless_java::frameworks::has_word;
use mockless_model::{Literal, Member};

use crate::methods::code_of;
use crate::outline::{Assertion, Claim, Outline, Value};
use crate::{Rule, Trivial, Violation, stability, triviality};

const SIZE_METHODS: &str = "size length count";

pub(crate) fn check(test: &Outline) -> Vec<Violation> {
    if test.assertions.is_empty() {
        return vec![Rule::NoAssertion.at(test.place).worthless_if(true)];
    }
    let broken: Vec<Option<Rule>> = test.assertions.iter().map(|assertion| broken_rule(test, assertion)).collect();
    let judged = || test.assertions.iter().zip(broken.iter().copied());
    // The sign of a comparison is asserted along with its size, so that assertion is still worth something.
    let says_nothing = |(assertion, rule): (&Assertion, Option<Rule>)| {
        assertion.claim == Claim::NotNull || rule.is_some_and(|rule| rule != Rule::ComparisonSize)
    };
    let is_worthless = judged().all(says_nothing);
    let mut found: Vec<Violation> = judged().filter_map(|(assertion, rule)| Some(rule?.at(assertion.place))).collect();
    let sound: Vec<&Assertion> = judged().filter(|(_, rule)| rule.is_none()).map(|(assertion, _)| assertion).collect();
    if let Some(first) = sound.first()
        && sound.iter().all(|assertion| is_vague(test, assertion))
    {
        found.push(Rule::VagueAssertions.at(first.place));
    }
    found.into_iter().map(|violation| violation.worthless_if(is_worthless)).collect()
}

fn broken_rule(test: &Outline, assertion: &Assertion) -> Option<Rule> {
    if reads_back_input(test, assertion) == Some(true) {
        return Some(Rule::AssertsInput);
    }
    stability::broken_rule(test, assertion)
}

fn is_vague(test: &Outline, assertion: &Assertion) -> bool {
    match &assertion.claim {
        Claim::NotNull | Claim::InstanceOf(_) | Claim::Size => true,
        // A size of zero states the whole content, and the project's own `size` may be what is tested.
        Claim::Equals(Value::Literal(Literal::Int(1..))) => {
            let method = test.step(&assertion.actual).and_then(|step| step.callee());
            method.is_some_and(|method| has_word(SIZE_METHODS, &method.name) && !test.is_own(method))
        }
        _ => false,
    }
}

/// Whether the assertion reads, through a plain getter, what the set-up gave to a plain constructor for good.
fn reads_back_input(test: &Outline, assertion: &Assertion) -> Option<bool> {
    let Claim::Equals(expected) = &assertion.claim else { return None };
    let read = test.step(&assertion.actual)?;
    let getter = read.callee().filter(|it| triviality(test.index, it) == Some(Trivial::Getter))?;
    let Some(Value::Of(made_at)) = read.receiver else { return None };
    let made = &test.steps[made_at];
    Some(
        made_at < test.subject?
            && triviality(test.index, made.callee()?) == Some(Trivial::Constructor)
            && *expected != Value::Unknown
            && made.args.contains(expected)
            && is_set_once(test, code_of(test.index, getter)?.reads.first()?),
    )
}

/// Whether only constructors can write the field.
fn is_set_once(test: &Outline, field: &Member) -> bool {
    let (Some(class), Some(code)) = (test.index.class(&field.owner), test.index.code(&field.owner)) else {
        return false;
    };
    let Some(info) = class.fields.iter().find(|it| it.name == field.name) else { return false };
    let mut writers = code.methods.iter().filter(|method| method.writes.contains(field));
    let is_closed = info.flags.is_private() && class.nested.is_empty();
    // An array or a collection can change while the field holds the same one.
    let is_immutable = info.ty.unboxed().is_some() || info.ty.is_class("java/lang/String");
    is_immutable && (info.flags.is_final() || (is_closed && writers.all(|it| &*it.member.name == "<init>")))
}
