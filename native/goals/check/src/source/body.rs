//! One test with its helpers, in the form that the rules on source share.

use mockless_analysis::branches::words;
use mockless_index::ClassIndex;
use mockless_java::assertion::{self, Assertion, Check};
use mockless_java::frameworks::has_word;
use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{ClassName, Framework, Origin, Type};
use mockless_profile::{AssertionKind, FoundTest, Runner, Site, TracedTest};

use crate::problem::{Code, Problem};

/// The words by which a test's name or comment says that it is only to get through.
const NOT_THROWING: &str = "throw throws throwing thrown exception exceptions npe crash crashes fail fails failing \
    failure error errors overflow hang hangs accept accepts accepted allow allows allowed tolerates survives context \
    compiles noop safe safely terminates ok issue bug regression";

/// How the names of methods start that check something, whoever has written them.
const CHECKING_WORDS: &str = "assert verify check expect should test validate ensure require fail await";

pub struct Body<'a> {
    pub index: &'a ClassIndex,
    pub found: &'a FoundTest<'a>,
    pub trace: TracedTest<'a>,
    /// The assertions of the method and then of its helpers, without the calls of helpers that are named like one.
    pub assertions: Vec<(Site<'a>, Assertion<'a>)>,
    /// The words of its name and display name, in lower case.
    pub title: Vec<String>,
}

impl<'a> Body<'a> {
    pub fn new(index: &'a ClassIndex, found: &'a FoundTest<'a>) -> Self {
        let method = found.method.node;
        let display_name = method.annotations().filter(|(name, _)| *name == "DisplayName");
        let texts = [method.name()].into_iter().chain(display_name.flat_map(|(_, it)| it.arguments().map(Node::text)));
        let title = texts.flat_map(words_of).collect();
        let mut body = Body { index, found, trace: found.trace(), assertions: Vec::new(), title };
        let read = |site: Site<'a>| Some((site, assertion::read(site.node, body.framework_of(site))?));
        let assertions = body.code().filter(|site| !body.calls_helper(*site)).filter_map(read);
        body.assertions = assertions.filter(|(_, it)| it.check != Check::Group).collect();
        body
    }

    /// Every node of the method and of its helpers.
    pub fn code(&self) -> impl Iterator<Item = Site<'a>> + '_ {
        let methods = [self.found.method].into_iter().chain(self.trace.helpers.iter().copied());
        methods.flat_map(|method| method.node.subtree().map(move |node| method.at(node)))
    }

    pub fn calls_helper(&self, call: Site) -> bool {
        call.node.is(Kind::Call) && call.facts.method(call.node).is_some_and(|it| it.class.origin == Origin::Test)
    }

    /// Whether its title has one of these words.
    pub fn says(&self, words: &str) -> bool {
        self.title.iter().any(|word| has_word(words, word))
    }

    /// Whether its title or a comment in it says that it is about not throwing.
    pub fn is_about_not_throwing(&self) -> bool {
        let method = self.found.method.node;
        let comments = method.tree().comments(method.bytes()).chain(method.javadoc());
        self.says(NOT_THROWING) || comments.flat_map(words_of).any(|word| has_word(NOT_THROWING, &word))
    }

    /// Whether all of its assertions say that some code does not throw.
    pub fn only_gets_through(&self) -> bool {
        self.assertions.iter().all(|(site, it)| {
            let mut calls = it.links.iter().chain([&site.node]).map(|call| call.name());
            it.check == Check::DoesNotThrow
                || calls.any(|name| has_word("assertThatNoException doesNotThrowAnyException", name))
        })
    }

    pub fn expects_exception(&self) -> bool {
        if !self.assertions.is_empty() && self.only_gets_through() {
            return false;
        }
        self.assertions.iter().any(|(_, it)| it.check == Check::Throws)
            || (self.trace.assertion_kinds.contains_key(&AssertionKind::Throwable)
                && self.assertions.iter().all(|(_, it)| it.check != Check::DoesNotThrow))
    }

    /// Whether it may check something in a way that [`Body::assertions`] does not show.
    pub fn has_other_checks(&self) -> bool {
        let is_read = |node: Node| self.assertions.iter().any(|(_, it)| it.node == node || it.links.contains(&node));
        let checks = |site: Site| match site.node.kind() {
            Kind::Throw => true,
            Kind::Call if is_read(site.node) || has_word("assertAll assertSoftly", site.node.name()) => false,
            Kind::Call | Kind::MethodRef => {
                let name = site.node.text().rsplit("::").next().filter(|_| site.node.is(Kind::MethodRef));
                let name = name.unwrap_or(site.node.name());
                let origin = site.facts.method(site.node).map(|it| it.class.origin);
                let is_followed =
                    origin == Some(Origin::Test) && self.trace.helpers.iter().any(|it| it.node.name() == name);
                let is_plain = matches!(origin, Some(Origin::Jdk | Origin::Project)) && !name.starts_with("assert");
                !is_followed && !is_plain && (is_named_like_a_check(name) || name == "andExpect")
            }
            _ => false,
        };
        self.trace.is_cut_short
            || self.trace.asserts_in_tear_down
            || self.trace.assertion_kinds.contains_key(&AssertionKind::Interaction)
            || self.code().any(checks)
    }

    pub fn origin(&self, class: &ClassName) -> Option<Origin> {
        self.index.class(class).map(|info| info.origin)
    }

    /// Whether an expression's type is one of the project's classes.
    pub fn is_of_project(&self, site: Site) -> bool {
        site.facts.ty(site.node).and_then(Type::class_name).and_then(|it| self.origin(it)) == Some(Origin::Project)
    }

    /// The framework whose order of arguments an assertion has.
    fn framework_of(&self, call: Site) -> Framework {
        let owner = call.facts.method(call.node).map(|method| &method.class.name);
        let owner = owner.filter(|owner| owner.local() != "AssertJUnit");
        match (owner.and_then(|it| mockless_java::frameworks::framework_of(it.as_str())), self.found.runner) {
            (Some(framework), _) => framework,
            (None, Runner::Jupiter) => Framework::Jupiter,
            (None, Runner::TestNg) => Framework::TestNg,
            (None, Runner::JUnit3 | Runner::JUnit4) => Framework::Junit4,
        }
    }
}

pub fn problem_at(site: Site, code: Code, message: impl Into<String>) -> Problem {
    code.at(site.path, site.node.line(), message)
}

pub fn line_of_name(declaration: Node) -> u32 {
    declaration.child(Role::Name).unwrap_or(declaration).line()
}

pub fn words_of(text: &str) -> Vec<String> {
    // `issue188Hangs` has the words issue and hangs.
    let text: String = text.chars().map(|letter| if letter.is_ascii_digit() { ' ' } else { letter }).collect();
    words(&text).split(' ').map(str::to_owned).collect()
}

pub fn is_named_like_a_check(method: &str) -> bool {
    words_of(method).first().is_some_and(|word| has_word(CHECKING_WORDS, word))
}

/// The start of some code, on one line, to be quoted in a message.
pub fn quoted(code: Node) -> String {
    const LONGEST: usize = 80;
    let line = code.one_line();
    match line.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("`{}...`", &line[..end]),
        None => format!("`{line}`"),
    }
}
