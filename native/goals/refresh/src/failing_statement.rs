//! The statement at which a test fails: the expression that it looks at, and what it expects of that.

use mockless_java::assertion::{self, Assertion, Check, SETTING_LINKS};
use mockless_java::frameworks::has_word;
use mockless_java::syntax::{Kind, Node, Role, quote};
use mockless_model::{ClassName, Expected, Framework, Literal};

pub(super) enum Reading<'t> {
    One(FailingStatement<'t>),
    /// A statement that holds several assertions, and the source of one new statement for each of them.
    Several(Node<'t>, Vec<String>),
}

pub(super) struct FailingStatement<'t> {
    pub statement: Node<'t>,
    /// The expression that the statement checks, or expects to throw.
    pub subject: String,
    /// A statement that is no assertion expects only [`Check::DoesNotThrow`].
    pub check: Check,
    /// The expected value, or the type of the exception.
    pub expected: Option<Node<'t>>,
    /// What the statement expects, for a person to read.
    pub expectation: String,
    /// The variable that holds the expected exception.
    pub variable: Option<&'t str>,
    pub checks_message: bool,
}

/// Reads the statement on a line of a test. Returns `None` if it is in a loop, or of a form that cannot be rewritten.
pub(super) fn at(method: Node<'_>, line: u32, framework: Framework) -> Option<Reading<'_>> {
    let stands_in_a_block = |node: &Node| node.parent().is_some_and(|it| it.is(Kind::Block));
    let is_in_a_lambda = |node: &Node| {
        node.ancestors().take_while(|it| *it != method).any(|it| matches!(it.kind(), Kind::Lambda | Kind::ClassBody))
    };
    let statements =
        method.subtree().filter(|it| it.kind().is_statement() && stands_in_a_block(it) && !is_in_a_lambda(it));
    let statement = statements.filter(|it| it.lines().contains(&line)).last()?;
    if statement.ancestors().any(|outer| outer.kind().is_loop()) {
        return None;
    }
    if let Some(found) = try_and_catch(statement, framework) {
        return Some(Reading::One(found));
    }
    let (expression, variable) = match statement.kind() {
        Kind::LocalDecl => {
            statement.child_of(Kind::Declarator).and_then(|it| Some((it.child(Role::Value)?, Some(it.name()))))?
        }
        Kind::ExprStmt => (statement.first()?, None),
        _ => return None,
    };
    let head =
        std::iter::successors(Some(expression), |it| it.child(Role::Object).filter(|it| it.is(Kind::Call))).last()?;
    let Some(found) = assertion::read(head, framework).filter(|_| head.name() != "fail") else {
        let (subject, expectation) = (expression.text().to_owned(), "no exception".to_owned());
        let (check, expected, variable) = (Check::DoesNotThrow, None, None);
        let plain =
            FailingStatement { statement, subject, check, expected, expectation, variable, checks_message: false };
        return Some(Reading::One(plain));
    };
    if found.check == Check::Group {
        let bodies = head.arguments().filter_map(|lambda| lambda.child(Role::Body));
        return Some(Reading::Several(statement, bodies.map(|body| format!("{};", body.text())).collect()));
    }
    if has_several_checks(&found) {
        let apart = found.links.iter().map(|link| unchained(&found, *link));
        return Some(Reading::Several(statement, apart.collect::<Option<_>>()?));
    }
    let linked =
        found.links.iter().find(|link| link.name().starts_with("hasMessage")).and_then(|it| it.arguments().next());
    let message = linked.or_else(|| message_check(later(statement), variable?));
    FailingStatement::of(statement, &found, variable, message).map(Reading::One)
}

/// The statements that follow this one in its block.
pub(super) fn later(statement: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    statement.parent().into_iter().flat_map(Node::children).filter(move |other| other.id > statement.id)
}

impl<'t> FailingStatement<'t> {
    /// `message` is what the test expects of the exception's message.
    fn of(
        statement: Node<'t>,
        found: &Assertion<'t>,
        variable: Option<&'t str>,
        message: Option<Node>,
    ) -> Option<Self> {
        let (check, expected) = (found.check, found.expected);
        let subject = match check {
            Check::Throws | Check::DoesNotThrow => action(found.actual?)?,
            _ => found.actual?.text().to_owned(),
        };
        // Show an expected string as one literal, even if it is written in pieces or as a text block.
        let text = |value: Option<Node>| quote(&value?.literal().filter(|it| matches!(it, Literal::String(_)))?);
        let expectation = match (check, text(expected), text(message)) {
            (Check::Equals, Some(text), _) => text,
            (Check::Throws, _, Some(text)) => format!("{}: {text}", found.expectation),
            _ => found.expectation.clone(),
        };
        let checks_message = message.is_some();
        Some(FailingStatement { statement, subject, check, expected, expectation, variable, checks_message })
    }

    /// The expected value, if it is a literal or a constant. The test's name may spell it.
    pub fn value(&self) -> Option<Expected> {
        let value = match (self.check, self.expected) {
            (Check::True | Check::False, _) => Literal::Boolean(self.check == Check::True),
            (Check::Null, _) => Literal::Null,
            (Check::Equals, Some(constant)) if constant.is(Kind::FieldAccess) => {
                let class = ClassName::new(constant.child(Role::Object)?.text());
                return Some(Expected::EnumConstant(class, constant.child(Role::Field)?.text().into()));
            }
            (Check::Equals, Some(value)) => value.literal()?,
            _ => return None,
        };
        Some(Expected::Equals(value))
    }
}

/// Whether the assertion chains checks on a variable, as `assertThat(cart).hasSize(1).returns(5, Cart::total)` does.
fn has_several_checks(found: &Assertion) -> bool {
    let has_link = |names: &str| found.links.iter().any(|link| has_word(names, link.name()));
    let is_on_a_variable = found.node.name() == "assertThat" && found.actual.is_some_and(|it| it.is(Kind::Name));
    is_on_a_variable && (has_link("returns") || (found.links.len() > 1 && !has_link(SETTING_LINKS)))
}

/// Writes one check of a chained assertion, such as `.hasSize(1)`, as a statement of its own.
fn unchained(chain: &Assertion, link: Node) -> Option<String> {
    let head = chain.node;
    let start = head.text().strip_suffix(head.child(Role::Arguments)?.text())?;
    Some(match (link.name(), &link.arguments().collect::<Vec<_>>()[..]) {
        ("returns", [value, getter]) if getter.is(Kind::MethodRef) => {
            let (subject, getter) = (chain.actual?.text(), getter.children().last()?.text());
            format!("{start}({subject}.{getter}()).isEqualTo({});", value.text())
        }
        ("returns", _) => return None,
        (name, _) => format!("{}.{name}{};", head.text(), link.child(Role::Arguments)?.text()),
    })
}

/// Reads `try { action; fail(…); } catch (…) { … }`, given one of the two statements in its first block.
fn try_and_catch(statement: Node<'_>, framework: Framework) -> Option<FailingStatement<'_>> {
    let (block, whole) = (statement.parent()?, statement.parent()?.parent()?);
    let [_, fail] = block.children().collect::<Vec<_>>()[..] else { return None };
    let found = assertion::read(fail.first()?, framework).filter(|it| it.node.name() == "fail")?;
    let clause = whole.child_of(Kind::Catch)?;
    let variable = clause.child_of(Kind::CatchParam)?.name();
    FailingStatement::of(whole, &found, Some(variable), message_check(clause.child(Role::Body)?.children(), variable))
}

/// The text that one of the statements expects of the exception's message, or else that whole statement.
fn message_check<'t>(mut statements: impl Iterator<Item = Node<'t>>, variable: &str) -> Option<Node<'t>> {
    let reads_message =
        |call: Node| call.name() == "getMessage" && call.child(Role::Object).is_some_and(|it| it.text() == variable);
    let check = statements.find(|statement| statement.subtree().any(reads_message))?;
    check.subtree().find(|it| matches!(it.literal(), Some(Literal::String(_)))).or(Some(check))
}

/// The code that an assertion runs, as an expression. Returns `None` for a lambda with a block, or a variable.
fn action(code: Node) -> Option<String> {
    if code.is(Kind::MethodRef) {
        return Some(match code.text().rsplit_once("::")? {
            (class, "new") => format!("new {class}()"),
            (object, name) => format!("{object}.{name}()"),
        });
    }
    let parent = code.parent()?;
    let is_in_a_try = parent.is(Kind::ExprStmt) && parent.ancestors().nth(1)?.is(Kind::Try);
    (parent.is(Kind::Lambda) || is_in_a_try).then(|| code.text().to_owned())
}
