//! Declares locals and parameters `final`, for projects that want that wherever it is possible.

use mockless_model::Finals;

use crate::edit;
use crate::syntax::{Kind, Node, Role, Tree};

const CLASS_START: &str = "class Members {\n";

/// Adds `final` in `members`, which is a piece of a class body. A piece that cannot be parsed stays as it is.
pub fn with_finals(members: &str, finals: Finals) -> String {
    if finals == Finals::default() {
        return members.to_owned();
    }
    let tree = Tree::parse(format!("{CLASS_START}{members}\n}}")).ok().filter(|tree| tree.first_error().is_none());
    let Some(tree) = tree else { return members.to_owned() };
    let declarations = tree.root().subtree().filter(|node| !node.has_modifier("final") && is_wanted(*node, finals));
    let types = declarations.filter_map(|node| node.children().find(|child| child.kind().is_type()));
    let starts = types.map(|ty| ty.range().start - CLASS_START.len());
    edit::apply(members, starts.map(|start| (start..start, "final ".to_owned())))
}

/// Returns these members with each combination of `final` on locals and on parameters. An earlier run may have written
/// any of them, since the build's style check can ask for a `final` that the project's tests do not show.
pub fn spellings(members: &str) -> impl Iterator<Item = String> {
    [(false, false), (true, false), (false, true), (true, true)]
        .into_iter()
        .map(move |(locals, parameters)| with_finals(members, Finals { locals, parameters }))
}

fn is_wanted(declaration: Node, finals: Finals) -> bool {
    let Some(parent) = declaration.parent() else { return false };
    match declaration.kind() {
        Kind::LocalDecl if finals.locals && !parent.is(Kind::For) => {
            // Search the whole `switch`, since a variable of one `case x:` can be assigned in the next.
            let scope = if parent.is(Kind::SwitchGroup) { parent.parent().unwrap_or(parent) } else { parent };
            let mut variables = declaration.children_of(Kind::Declarator);
            variables.all(|variable| variable.child(Role::Value).is_some() && !assigns(scope, variable.name()))
        }
        Kind::ForEach if finals.locals => !assigns(declaration, declaration.name()),
        Kind::Param | Kind::Spread if finals.parameters => {
            let name = declaration.child_of(Kind::Declarator).unwrap_or(declaration).name();
            // Skip methods without a body, where Checkstyle calls `final` redundant, and lambdas, where it wants none.
            let callable = parent.parent().filter(|owner| owner.kind().is_callable());
            callable.and_then(|owner| owner.child(Role::Body)).is_some_and(|body| !assigns(body, name))
        }
        _ => false,
    }
}

fn assigns(scope: Node, variable: &str) -> bool {
    let is_variable = |target: Node| target.without_parens().text() == variable;
    scope.subtree().any(|node| match node.kind() {
        Kind::Assign => node.child(Role::Left).is_some_and(is_variable),
        Kind::Update => node.children().any(is_variable),
        _ => false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `expected` has `final` wherever it is to be added.
    #[track_caller]
    fn check(finals: Finals, expected: &str) {
        assert_eq!(with_finals(&expected.replace("final ", ""), finals), expected);
        assert_eq!(with_finals(expected, finals), expected);
    }

    #[test]
    fn a_local_is_final_unless_it_changes_or_is_implicitly_so() {
        check(
            Finals { locals: true, parameters: false },
            r#"int field = 1;
            void t(int given) {
                final List<String> names = of("int x = 1;");
                @Odd final var tank = new Tank() { int level = 2; int f() { final int[] a = {1}; a[0] = 2; return 1; } };
                int sum = 0, kept = 1; int steps = 0; String later;
                for (final String name : names) { sum += 1; (steps)++; }
                for (int i = 0; i < 2; i++) {}
                try (Reader in = open()) {} catch (Exception e) {}
                switch (given) { case 1: int shared = 1; break; default: shared = 2; }
            }"#,
        );
    }

    #[test]
    fn a_parameter_is_final_if_its_method_has_a_body_that_leaves_it_alone() {
        check(
            Finals { locals: false, parameters: true },
            "void t(@TempDir final Path folder, int count, final String... rest) {
                int local = count--; run((String text) -> text);
            }
            class Fake { Fake(final int size) { this.size = size; } abstract void f(int unused); }",
        );
    }
}
