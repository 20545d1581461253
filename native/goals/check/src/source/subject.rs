//! Finds the methods that a test is about, and whether it ought to notice if they did nothing.

use mockless_java::assertion::{Assertion, Check};
use mockless_java::frameworks::has_word;
use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{Literal, Origin};
use mockless_profile::{Callee, Site, TracedCall};

use super::assertions::whole;
use super::body::{Body, is_named_like_a_check, words_of};
use super::shape::{resolved, sources};
use crate::test::{Reading, Subject};

/// Each subject costs a run. A test with more has too many parts to be called empty for some of them.
const MOST_SUBJECTS: usize = 4;

/// The words by which a name says that nothing is to change, which an emptied method would do as well.
const ABOUT_NO_CHANGE: &str = "not no never nothing unchanged unaffected untouched independent independence isolated \
    same keep keeps preserve preserves retain retains leave leaves ignore ignores ignored immutable immutability \
    unmodified still stay stays remain remains without doesnt dont cannot noop idempotent defensive copy clone twice";

/// The words by which a name says that the answer is `false`, `null`, 0 or empty, or that there is nothing to act on.
const ABOUT_NOTHING: &str = "false null nulls zero empty blank none non missing absent unknown invalid illegal bad wrong \
    malformed unsupported unset undefined unrelated nonexistent negative reject rejects rejected refuse refuses deny \
    denies denied disallow disallows fail fails failing failure skip skips skipped omit omits exclude excludes excluded \
    different differs differ unequal mismatch other outside bounds beyond over past expired disabled off initial \
    initially default new fresh already cleared equal isnt wont cant neither nor lacks too";
/// The words by which a name says that a comparison is to give 0.
const ABOUT_A_TIE: &str = "equals equality equivalent identical itself self reflexive consistent tie ties alike";
/// The calls that ask something of every element, and so hold if there is none.
const QUANTIFIERS: &str = "allMatch noneMatch allSatisfy noneSatisfy";
const ABOUT_NO_ELEMENTS: &str = "empty nothing none zero no exhausted";
const ABOUT_VALIDATING: &str = "valid validate validates validation legal check checks verify verifies passes permits";

const ABOUT_A_RESULT: &str = "return returns gives yields computes produces correct correctly works";

pub fn read(body: &Body, reading: &mut Reading) {
    let calls: Vec<&TracedCall> =
        body.trace.calls.iter().filter(|call| call.callee == Callee::Project && call.name != "new").collect();
    let named = named(body, &calls);
    let mut chosen = if named.is_empty() { acts(body, &calls) } else { named };
    reading.asserts_conditionally =
        !body.assertions.is_empty() && body.assertions.iter().all(|(site, _)| conditions(*site).next().is_some());
    if let Some((first, _)) = body.assertions.first().filter(|_| reading.asserts_conditionally) {
        let deciding: Vec<Node> = conditions(*first).flat_map(|it| sources(first.at(it))).collect();
        let decides = |call: &&&TracedCall| call.site.path == first.path && deciding.contains(&call.site.node);
        chosen.extend(calls.iter().rfind(decides));
    }
    let is_quantified = body.assertions.iter().all(|(site, it)| quantified(*site, it).is_some());
    if let Some((site, first)) = body.assertions.first().filter(|_| is_quantified) {
        let elements = quantified(*site, first).map(|it| sources(site.at(it))).unwrap_or_default();
        let gives = |call: &&&TracedCall| call.site.path == site.path && elements.contains(&call.site.node);
        chosen = calls.iter().rfind(gives).map_or(chosen, |call| vec![*call]);
    }
    let class = words_of(body.found.class.local().split_once('$').map_or("", |(_, nested)| nested));
    reading.announces_nothing = body.says(ABOUT_NOTHING)
        || body.says(ABOUT_NO_CHANGE)
        || class.iter().any(|word| has_word(ABOUT_NOTHING, word))
        || body.found.method.node.name().ends_with('0')
        || (body.says(ABOUT_A_TIE) && chosen.iter().any(|call| call.name.starts_with("compare")));
    for call in chosen {
        let arguments = call.site.node.is(Kind::Call).then(|| call.site.node.arguments().count());
        let subject = call.class.clone().map(|class| Subject { class, name: call.name.to_owned(), arguments });
        reading.subjects.extend(subject.filter(|it| !reading.subjects.contains(it)));
    }
    let is_excused = |subject: &Subject| {
        subject.name == "hashCode"
            || body.assertions.iter().any(|(site, it)| {
                compares_results(*site, &subject.name)
                    || (reading.announces_nothing && holds_of_nothing(*site, it, &subject.name))
            })
    };
    // `catch (…) { fail(); }` says no more than a test without it.
    let says_not_throwing =
        body.assertions.iter().any(|(site, _)| site.node.name() != "fail") && !body.says(ABOUT_A_RESULT);
    let may_pass = reading.subjects.len() > MOST_SUBJECTS
        || (body.says(ABOUT_NO_CHANGE)
            && !is_quantified
            && !body.assertions.iter().all(|(site, it)| is_of_absence(*site, it)))
        || reading.subjects.iter().any(is_excused)
        || (body.only_gets_through() && (says_not_throwing || body.is_about_not_throwing()));
    reading.must_notice_emptying = !may_pass;
    reading.is_about_no_elements = body.says(ABOUT_NO_ELEMENTS);
    reading.is_about_validating =
        body.says(ABOUT_VALIDATING) || reading.subjects.iter().all(|it| is_named_like_a_check(&it.name));
    reading.subjects.truncate(MOST_SUBJECTS);
}

/// The expressions that decide whether an assertion is reached: the heads of loops and branches, and what is iterated.
fn conditions<'a>(assertion: Site<'a>) -> impl Iterator<Item = Node<'a>> {
    let inner = assertion.node.id;
    assertion.node.ancestors().flat_map(move |outer| {
        let decides = matches!(outer.kind(), Kind::If | Kind::For | Kind::ForEach | Kind::While)
            || (outer.is(Kind::Call) && has_word("forEach forEachRemaining ifPresent", outer.name()));
        outer.children().filter(move |part| decides && part.id < inner && !part.contains(inner))
    })
}

/// The stream or collection of which an assertion says only what would hold if it were empty.
fn quantified<'a>(site: Site<'a>, assertion: &Assertion<'a>) -> Option<Node<'a>> {
    let question = resolved(site.at(assertion.actual?)).node;
    match (assertion.check, &assertion.links[..]) {
        (Check::True, _) if has_word(QUANTIFIERS, question.name()) => question.child(Role::Object),
        (Check::False, _) if question.name() == "anyMatch" => question.child(Role::Object),
        (_, links @ [_, ..]) if links.iter().all(|it| has_word(QUANTIFIERS, it.name())) => Some(question),
        _ => None,
    }
}

/// Whether it says only that a text or a collection of the JDK lacks something, as an empty one does.
fn is_of_absence(site: Site, assertion: &Assertion) -> bool {
    let question = assertion.actual.map(|it| resolved(site.at(it)).node);
    let asks = question.is_some_and(|it| {
        it.name().starts_with("contains") && site.facts.method(it).is_some_and(|it| it.class.origin == Origin::Jdk)
    });
    (assertion.check == Check::False && asks)
        || (assertion.links.len() == 1 && assertion.expectation.starts_with("doesNotContain"))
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

/// Whether an assertion compares two results of the method.
fn compares_results(site: Site, method: &str) -> bool {
    let is_call = |node: &Node| node.is(Kind::Call) && node.name() == method;
    let is_use =
        |node: &&Node| is_call(node) || (node.is(Kind::MethodRef) && node.text().ends_with(&format!("::{method}")));
    sources(site.at(whole(site.node))).iter().filter(is_use).count() > 1
}

/// Whether an assertion expects of the method just what an emptied one gives.
fn holds_of_nothing(site: Site, assertion: &Assertion, method: &str) -> bool {
    let Some(actual) = assertion.actual else { return false };
    let is_call = |node: &Node| node.is(Kind::Call) && node.name() == method;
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
