//! Finds the methods that a test is about, and whether it ought to notice if they did nothing.

use mockless_java::assertion::{Assertion, Check};
use mockless_java::frameworks::has_word;
use mockless_java::syntax::{Kind, Node};
use mockless_model::Literal;
use mockless_profile::{Callee, Site, TracedCall};

use super::assertions::whole;
use super::body::{Body, words_of};
use super::shape::{resolved, sources};
use crate::test::{Reading, Subject};

/// Each subject costs a run. A test with more has too many parts to be called empty for some of them.
const MOST_SUBJECTS: usize = 4;

/// The words by which a name says that nothing is to change, which an emptied method would do as well.
const ABOUT_NO_CHANGE: &str = "not no never nothing unchanged unaffected untouched independent independence isolated \
    same keep keeps preserve preserves retain retains leave leaves ignore ignores ignored immutable immutability \
    unmodified still stay stays remain remains without doesnt dont cannot noop idempotent defensive copy clone twice";

const ABOUT_A_RESULT: &str = "return returns gives yields computes produces correct correctly works";

pub fn read(body: &Body, reading: &mut Reading) {
    let calls: Vec<&TracedCall> =
        body.trace.calls.iter().filter(|call| call.callee == Callee::Project && call.name != "new").collect();
    let named = named(body, &calls);
    let chosen = if named.is_empty() { acts(body, &calls) } else { named };
    for call in chosen {
        let arguments = call.site.node.is(Kind::Call).then(|| call.site.node.arguments().count());
        let subject = call.class.clone().map(|class| Subject { class, name: call.name.to_owned(), arguments });
        reading.subjects.extend(subject.filter(|it| !reading.subjects.contains(it)));
    }
    let is_excused = |subject: &Subject| {
        subject.name == "hashCode"
            || body.assertions.iter().any(|(site, it)| holds_of_nothing(*site, it, &subject.name))
    };
    // `catch (…) { fail(); }` says no more than a test without it.
    let says_not_throwing =
        body.assertions.iter().any(|(site, _)| site.node.name() != "fail") && !body.says(ABOUT_A_RESULT);
    let may_pass = reading.subjects.len() > MOST_SUBJECTS
        || body.says(ABOUT_NO_CHANGE)
        || reading.subjects.iter().any(is_excused)
        || (body.only_gets_through() && (says_not_throwing || body.is_about_not_throwing()));
    reading.must_notice_emptying = !may_pass;
    reading.subjects.truncate(MOST_SUBJECTS);
}

/// The calls of the method that the test's name starts with, or else of all that it mentions.
fn named<'c, 'a>(body: &Body, calls: &[&'c TracedCall<'a>]) -> Vec<&'c TracedCall<'a>> {
    let title = words_of(body.found.method.node.name());
    let start = title.iter().take_while(|word| has_word("test should can it", word)).count();
    let mention = |call: &TracedCall| {
        let name = words_of(call.name);
        let is_at = |words: &[String]| words.iter().zip(&name).all(|(word, own)| is_form_of(word, own));
        // `of` and `with` are in many a title by chance.
        let at = title.windows(name.len()).position(is_at).filter(|at| *at <= start || call.name.len() > 4)?;
        Some((at, name.len()))
    };
    let mentioned: Vec<_> = calls.iter().filter_map(|call| Some((*call, mention(call)?))).collect();
    let longest_first = mentioned.iter().filter(|(_, (at, _))| *at <= start).map(|(_, (_, length))| *length).max();
    let is_chosen = |&(at, length): &(usize, usize)| longest_first.is_none_or(|most| at <= start && length == most);
    mentioned.into_iter().filter(|(_, mention)| is_chosen(mention)).map(|(call, _)| call).collect()
}

/// Whether a word is the verb, or a form of it such as `adds`, `added` or `removing`.
fn is_form_of(word: &str, verb: &str) -> bool {
    let ending =
        word.strip_prefix(verb).or_else(|| word.strip_prefix(verb.strip_suffix('e')?).filter(|it| *it == "ing"));
    ending.is_some_and(|ending| ["", "s", "es", "d", "ed", "ing"].contains(&ending))
}

/// For each assertion, the last call with logic since the one before. A query that only reads the outcome gives way to
/// the statement that acted.
fn acts<'c, 'a>(body: &Body, calls: &[&'c TracedCall<'a>]) -> Vec<&'c TracedCall<'a>> {
    let member = |call: &TracedCall| call.site.facts.method(call.site.node).map(|method| method.member());
    let has_logic = |call: &&&TracedCall| {
        !has_word("close flush", call.name)
            && member(call).is_none_or(|it| mockless_rules::triviality(body.index, &it).is_none())
    };
    let is_statement = |call: &TracedCall| call.site.node.parent().is_some_and(|it| it.is(Kind::ExprStmt));
    let only_reads = |call: &TracedCall| {
        let is_pure = member(call).is_some_and(|it| mockless_rules::is_pure(body.index, &it));
        !is_statement(call) && call.site.node.arguments().next().is_none() && is_pure
    };
    let calls: Vec<&TracedCall> = calls.iter().filter(has_logic).copied().collect();
    let mut acts = Vec::new();
    for step in calls.chunk_by(|one, next| one.assertions_before == next.assertions_before) {
        let act = step.iter().rev().find(|call| !only_reads(call)).filter(|call| is_statement(call));
        let is_first_or_acts = acts.is_empty() || !step.iter().all(|call| only_reads(call));
        acts.extend(act.or(step.last()).filter(|_| is_first_or_acts));
    }
    acts
}

/// Whether an assertion expects of the method just what an emptied one gives, or compares two of its results.
fn holds_of_nothing(site: Site, assertion: &Assertion, method: &str) -> bool {
    let Some(actual) = assertion.actual else { return false };
    let is_call = |node: &Node| node.is(Kind::Call) && node.name() == method;
    let is_use =
        |node: &&Node| is_call(node) || (node.is(Kind::MethodRef) && node.text().ends_with(&format!("::{method}")));
    if sources(site.at(whole(site.node))).iter().filter(is_use).count() > 1 {
        return true;
    }
    let is_result = |operand: Node| is_call(&resolved(site.at(operand)).node);
    let is_default = |operand: Node| match resolved(site.at(operand)).node.literal() {
        Some(Literal::Null | Literal::Boolean(false)) => true,
        Some(Literal::Double(number)) => number == 0.0,
        literal => literal.and_then(|it| it.bits()).is_some_and(|(_, bits)| bits == 0),
    };
    match (assertion.check, assertion.expected) {
        (Check::False | Check::Null, _) => is_result(actual),
        (Check::Equals | Check::Relates, Some(expected)) => {
            (assertion.check == Check::Equals && is_result(actual) && is_default(expected))
                || (is_result(expected) && is_default(actual))
        }
        _ => false,
    }
}
