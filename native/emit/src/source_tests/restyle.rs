//! Brings a test that came as source into the project's style.

use mockless_java::syntax::{Kind, Node, Role, Tree};
use mockless_java::{Edit, assertion, edit};
use mockless_model::AssertionLibrary;

use crate::assertion::library::translate;
use crate::layout::Expr;
use crate::scope::Scope;

/// Rewrites the assertions that are whole statements and have no message, and declarations that repeat their type.
pub fn restyled(scope: &mut Scope, member: &str) -> String {
    let Ok(tree) = Tree::parse(member.to_owned()) else { return member.to_owned() };
    let statements = tree.root().subtree().filter(|node| node.parent().is_some_and(|it| it.is(Kind::Block)));
    let mut edits: Vec<Edit> = Vec::new();
    for statement in Vec::from_iter(statements).into_iter().rev() {
        let edit = in_projects_library(scope, statement).or_else(|| with_var(scope, statement));
        // If an assertion inside this one's lambda has been rewritten already, this one stays.
        edits.extend(edit.filter(|(range, _)| edits.last().is_none_or(|(later, _)| range.end <= later.start)));
    }
    edit::apply(member, edits)
}

/// Rewrites one of the framework's assertions in the words of the project's assertion library.
fn in_projects_library(scope: &mut Scope, statement: Node) -> Option<Edit> {
    let library = scope.style.conventions.assertions;
    let call = statement.first().filter(|call| statement.is(Kind::ExprStmt) && call.child(Role::Object).is_none())?;
    let found = assertion::read(call, scope.style.framework)?;
    let mut arguments: Vec<Node> = call.arguments().collect();
    let is_simple = found.message.is_none() && arguments.iter().all(|argument| !argument.text().contains('\n'));
    if library == AssertionLibrary::Framework || !is_simple {
        return None;
    }
    // `translate` takes JUnit's order, in which the expected value comes first. TestNG has it second.
    if arguments.len() > 1 && found.expected == Some(arguments[1]) {
        arguments.swap(0, 1);
    }
    let arguments: Vec<Expr> = arguments.iter().map(|argument| Expr::text(argument.text())).collect();
    let indent = statement.tree().text()[..statement.range().start].rsplit('\n').next().map_or(0, str::len);
    let lines = translate(scope, library, call.name(), &arguments)?.statement(indent, scope.width());
    Some((statement.range(), lines.join("\n").trim_start().to_owned()))
}

/// Rewrites `Foo foo = new Foo(…)` as `var foo = new Foo(…)`, if the project does so.
fn with_var(scope: &Scope, statement: Node) -> Option<Edit> {
    let [ty, variable] = statement.children().collect::<Vec<_>>()[..] else { return None };
    let made = variable.child(Role::Value).filter(|value| value.is(Kind::New))?.child(Role::Type)?;
    let is_wanted = scope.style.conventions.uses_var && scope.style.release >= 10;
    (is_wanted && ty.is(Kind::TypeName) && made.text() == ty.text()).then(|| (ty.range(), "var".to_owned()))
}
