//! Finds the assertions that pin what is not the project's own fact. The rules are those of generated tests, but a
//! person's test is blamed only where the evidence is plain.

use std::collections::BTreeMap;

use mockless_java::assertion::{Assertion, Check};
use mockless_java::frameworks::has_word;
use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{ClassName, Literal, Origin, Type};
use mockless_module::Module;
use mockless_profile::Site;
use mockless_repair::ResolvedFile;
use mockless_rules::{Place, Rule, Violation, Wording};

use super::assertions::whole;
use super::body::{Body, problem_at, quoted};
use super::shape::{is_constant, resolved, sources};
use crate::problem::Code;
use crate::test::{PinnedMessage, Reading};

/// The JDK's commonest messages, which show even where the project has put words of its own around them.
const JDK_PHRASES: [&str; 10] = [
    "For input string",
    "out of bounds for length",
    "String index out of range",
    "Cannot invoke",
    "/ by zero",
    "No enum constant",
    "could not be parsed",
    "cannot be cast to",
    "No such file or directory",
    "No value present",
];

pub struct Brittleness<'a> {
    module: &'a Module<'a>,
    /// The violations in each file, with the name of the test that has them.
    violations: BTreeMap<String, Vec<(String, Vec<Violation>)>>,
}

impl<'a> Brittleness<'a> {
    pub fn new(module: &'a Module<'a>) -> Self {
        Brittleness { module, violations: BTreeMap::new() }
    }

    pub fn read(&mut self, body: &Body, reading: &mut Reading) {
        let method = body.found.method;
        let in_file = self.violations.entry(method.path.to_owned()).or_insert_with(|| {
            let (knowledge, text) = (&self.module.knowledge, method.node.tree().text());
            ResolvedFile::with(knowledge, &body.found.class, text, mockless_rules::violations_in_file)
                .unwrap_or_default()
        });
        let own = in_file.iter().filter(|(name, _)| name == method.node.name()).flat_map(|(_, found)| found);
        let own: Vec<&Violation> = own.collect();
        for (site, assertion) in &body.assertions {
            reading.pinned_messages.extend(pinned_message(body, *site, assertion));
            let is_here = |it: &&&Violation| site.path == method.path && it.place == Place::Line(site.node.line());
            let by_rule = own.iter().filter(is_here).find_map(|it| code_of(body, *site, assertion, it));
            if let Some(code) = by_rule.or_else(|| beyond_the_rules(body, *site, assertion))
                && reading.problems.iter().all(|known| known.code != code)
            {
                let message = format!("{} See {}.", code.meaning(), quoted(whole(site.node)));
                reading.problems.push(problem_at(*site, code, message));
            }
        }
    }
}

fn code_of(body: &Body, site: Site, assertion: &Assertion, violation: &Violation) -> Option<Code> {
    match violation.rule {
        Rule::HashValue => Some(Code::HashValue),
        // Many a class documents that it compares to -1, 0 or 1.
        Rule::ComparisonSize if !has_word("1 -1", &assertion.expectation) => Some(Code::ComparisonSize),
        Rule::TextLength if violation.is_worthless && !body.says("length size long digits characters") => {
            Some(Code::TextLength)
        }
        Rule::ForeignText if pins_foreign_text(body, site, assertion) => Some(Code::ForeignText),
        Rule::ForeignClass => Some(Code::ForeignClass),
        Rule::JdkFact => Some(Code::JdkFact),
        Rule::SetUpFailure if is_accident(body) => Some(Code::SetUpFailure),
        _ => None,
    }
}

/// Finds the forms that no generated test has, and so no rule knows.
fn beyond_the_rules(body: &Body, site: Site, assertion: &Assertion) -> Option<Code> {
    let actual = sources(site.at(assertion.actual?));
    let calls = |name: &str| actual.iter().any(|node| node.is(Kind::Call) && node.name() == name);
    let expected = site.at(assertion.expected?);
    let is_container = |class: &ClassName| {
        let is_a = |ancestor| body.index.is_subclass(class, &ClassName::new(ancestor));
        body.origin(class) == Some(Origin::Jdk) && (is_a("java/util/Collection") || is_a("java/util/Map"))
    };
    let is_collection =
        |class: &ClassName| is_container(class) && body.index.class(class).is_some_and(|it| !it.flags.is_abstract());
    let written = if expected.node.is(Kind::ClassLiteral) { expected.node.first()? } else { expected.node };
    let class = site.facts.ty(written).and_then(Type::class_name).filter(|_| written.kind().is_type());
    let is_declared_so = site.facts.ty(assertion.actual?).is_some_and(|it| it.is_class("java/lang/Object"));
    let names_jdk_class = resolved(expected).node.literal().and_then(|it| it.text()).is_some_and(|name| {
        body.index.named(name.to_string().rsplit(['.', '$']).next().unwrap_or_default()).iter().any(is_collection)
            || name.to_string().starts_with("java.util.")
    });
    if (class.is_some_and(is_collection) && !is_declared_so && !body.says("type class instance"))
        || (calls("getClass") && names_jdk_class)
    {
        return Some(Code::ForeignClass);
    }
    let value = resolved(site.at(assertion.actual?)).node;
    let is_pinned = assertion.check == Check::Equals && is_constant(expected) && assertion.expectation != "0";
    if is_pinned && value.is(Kind::Call) && value.name() == "hashCode" {
        return Some(Code::HashValue);
    }
    // A list's text is a common way to state its content. That of a set or a map also states an order.
    let is_unordered =
        |class: &ClassName| is_container(class) && !body.index.is_subclass(class, &ClassName::new("java/util/List"));
    let printed = value.child(Role::Object).filter(|_| value.is(Kind::Call) && value.name() == "toString");
    if is_pinned && printed.and_then(|it| site.facts.ty(it)?.class_name()).is_some_and(is_unordered) {
        return Some(Code::ForeignText);
    }
    // The rules know a message only where the exception is expected in the same statement.
    (calls("getMessage") && is_of_jdk_exception(body, site, &actual) && pins_foreign_text(body, site, assertion))
        .then_some(Code::ForeignText)
}

fn is_of_jdk_exception(body: &Body, site: Site, actual: &[Node]) -> bool {
    let mut exceptions =
        actual.iter().filter(|node| node.name() == "getMessage").filter_map(|it| it.child(Role::Object));
    exceptions
        .any(|it| site.facts.ty(it).and_then(Type::class_name).and_then(|it| body.origin(it)) == Some(Origin::Jdk))
}

/// Whether the text is a message or a `toString`, whose words neither the project nor the test accounts for.
fn pins_foreign_text(body: &Body, site: Site, assertion: &Assertion) -> bool {
    let code = sources(site.at(whole(site.node)));
    let is_worded = |node: &Node| node.is(Kind::Call) && (node.name() == "toString" || node.name().contains("Message"));
    if !code.iter().any(is_worded) {
        return false;
    }
    let stated = assertion.expected.into_iter().chain(assertion.links.iter().flat_map(|link| link.arguments()));
    let stated: Vec<Node> = stated.flat_map(|it| sources(site.at(it))).filter(|it| it.is(Kind::Str)).collect();
    let text = |node: &Node| node.literal()?.text().map(|text| text.to_string());
    let inputs = inputs(body, &stated);
    let is_known = |phrase: &str| body.index.project_texts_from("").iter().chain(&inputs).any(|it| it.contains(phrase));
    let literals: Vec<Literal> = inputs.iter().map(|it| Literal::String(it.as_str().into())).collect();
    let wording = Wording::new(body.index, &literals);
    let is_library_object = assertion.actual.is_some_and(|it| is_library_text(body, resolved(site.at(it))));
    stated.iter().filter_map(text).any(|text| {
        let words: Vec<&str> = text.split(' ').map(|word| word.trim_end_matches([':', '.', ','])).collect();
        let is_word = |word: &&str| !word.is_empty() && word.chars().all(char::is_alphabetic);
        let pairs: Vec<String> = words.windows(2).filter(|it| it.iter().all(is_word)).map(|it| it.join(" ")).collect();
        let is_strange = 2 * pairs.iter().filter(|pair| !is_known(pair)).count() > pairs.len();
        is_library_object
            || JDK_PHRASES.iter().any(|phrase| text.contains(phrase) && !is_known(phrase))
            || (is_strange && wording.of_message(&text.as_str().into()).is_none())
    })
}

/// The texts of a test, its helpers, fixtures and fields, but for those that an assertion states.
fn inputs(body: &Body, stated: &[Node]) -> Vec<String> {
    let fixtures = body.trace.fixtures.iter().flat_map(|part| part.node.subtree());
    let fields = body.found.declaration.node.members().filter(|it| it.is(Kind::FieldDecl)).flat_map(Node::subtree);
    let nodes = body.code().map(|site| site.node).chain(fixtures).chain(fields);
    nodes.filter(|it| !stated.contains(it)).filter_map(|it| Some(it.literal()?.text()?.to_string())).collect()
}

/// The words of a text in lower case, without names in camel case or capitals, which come of classes and constants.
pub fn plain_words(text: &str) -> Vec<String> {
    let words = text.split(|letter: char| !letter.is_alphabetic());
    words.filter(|it| it.len() > 1 && it.chars().skip(1).all(char::is_lowercase)).map(str::to_lowercase).collect()
}

/// What an assertion states of the message of an exception, or of its cause.
fn pinned_message(body: &Body, site: Site, assertion: &Assertion) -> Option<PinnedMessage> {
    let is_of_exception = |call: &Node| {
        let class = call.child(Role::Object).and_then(|it| site.facts.ty(it)?.class_name());
        has_word("getMessage getLocalizedMessage toString", call.name())
            && class.is_some_and(|it| body.index.is_subclass(it, &ClassName::new("java/lang/Throwable")))
    };
    let actual = assertion.actual.map(|it| sources(site.at(it))).unwrap_or_default();
    let reads_message = actual.iter().any(is_of_exception);
    let says_so = |link: &&Node| {
        let is_positive = !link.name().contains("Not") && !has_word("as describedAs withFailMessage", link.name());
        is_positive && (reads_message || link.name().contains("Message"))
    };
    let searches = actual.iter().filter(|it| has_word("contains startsWith endsWith equals", it.name()));
    let searched = searches.filter(|_| assertion.check == Check::True).flat_map(|it| it.arguments());
    let is_positive = reads_message && assertion.check != Check::False && !site.node.name().contains("Not");
    let stated = assertion.expected.into_iter().chain(searched).filter(|_| is_positive);
    let stated = stated.chain(assertion.links.iter().filter(says_so).flat_map(|link| link.arguments()));
    let stated = stated.flat_map(|it| sources(site.at(it))).flat_map(|it| given(body, site.at(it)));
    let stated: Vec<Node> = stated.filter(|it| it.is(Kind::Str)).collect();
    let texts: Vec<String> = stated.iter().filter_map(|it| Some(it.literal()?.text()?.to_string())).collect();
    let (text, input) = (texts.first().map(|_| texts.join(" "))?, inputs(body, &stated).join(" "));
    let (mut words, known) = (plain_words(&text), plain_words(&input));
    words.retain(|word| !known.contains(word));
    words.sort();
    words.dedup();
    let phrases = JDK_PHRASES.into_iter().filter(|it| text.contains(it) && !input.contains(it)).collect();
    let message = format!("{} See {}.", Code::ForeignText.meaning(), quoted(whole(site.node)));
    Some(PinnedMessage { words, phrases, problem: problem_at(site, Code::ForeignText, message) })
}

/// The node itself, or what the test passes for it if it is a parameter of a helper.
fn given<'a>(body: &Body<'a>, site: Site<'a>) -> Vec<Node<'a>> {
    let declared = site.facts.local(site.node);
    let parameter =
        site.node.ancestors().find(|it| it.is(Kind::Method)).and_then(|helper| {
            Some((helper.name(), helper.parameter_names().position(|name| Some(name.id) == declared)?))
        });
    let Some((helper, position)) = parameter else { return vec![site.node] };
    let calls = body.code().filter(|call| body.calls_helper(*call) && call.node.name() == helper);
    calls.filter_map(|call| Some(resolved(call.at(call.node.arguments().nth(position)?)).node)).collect()
}

fn is_library_text(body: &Body, value: Site) -> bool {
    let receiver = value.node.child(Role::Object).filter(|_| value.node.name() == "toString");
    let class = receiver.and_then(|it| value.facts.ty(it)?.class_name());
    class.and_then(|class| body.origin(class)) == Some(Origin::Dependency)
}

/// A null that the test passes on purpose is no accident of its set-up.
fn is_accident(body: &Body) -> bool {
    let expects_null = body.assertions.iter().any(|(_, it)| it.exception() == Some("NullPointerException"));
    expects_null && !body.says("null npe nulls") && body.found.method.node.subtree().all(|node| !is_null_for_act(node))
}

/// Whether a node is a `null` that is given to anything but a constructor.
fn is_null_for_act(node: Node) -> bool {
    let user = node.ancestors().find(|outer| !matches!(outer.kind(), Kind::Arguments | Kind::Cast | Kind::Parens));
    let is_kept = |made: Node| made.is(Kind::New) && made.parent().is_some_and(|it| it.is(Kind::Declarator));
    node.is(Kind::Null) && !user.is_some_and(is_kept)
}
