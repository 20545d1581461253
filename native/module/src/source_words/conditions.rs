//! Says what must hold for a piece of a method to run. Conditions that may go either way on the way there are left out.

use mockless_java::syntax::{Kind, Node, Role};

use super::pieces::{quote, quoted};

/// The conditions around a node, and those of the earlier statements that would have left, in the order of the code.
pub(super) fn leading_to(node: Node) -> Vec<String> {
    let is_member = |it: &Node| it.kind().is_callable() || matches!(it.kind(), Kind::FieldDecl | Kind::ClassBody);
    let way = std::iter::once(node).chain(node.ancestors()).take_while(|it| !is_member(it));
    let mut steps: Vec<Vec<String>> = way.map(to_enter).collect();
    steps.reverse();
    steps.concat()
}

/// Says that a condition has a value, such as ``"`a < b` is true (line 12)"``. If that settles each of its parts, they
/// are listed one by one.
pub(super) fn is(condition: Node, value: bool) -> Vec<String> {
    let condition = condition.without_parens();
    let operands = condition.children().filter(|child| child.role() != Role::Operator);
    match (condition.kind(), condition.operator(), value) {
        (Kind::Unary, "!", _) => operands.flat_map(|operand| is(operand, !value)).collect(),
        (Kind::Binary, "&&", true) | (Kind::Binary, "||", false) => operands.flat_map(|it| is(it, value)).collect(),
        (Kind::True, _, true) => Vec::new(),
        _ => vec![on_line(format!("{} is {value}", quoted(condition)), condition)],
    }
}

pub(super) fn on_line(text: String, node: Node) -> String {
    format!("{text} (line {})", node.line())
}

/// What must hold to get from a node's parent to the node.
fn to_enter(node: Node) -> Vec<String> {
    let Some(parent) = node.parent() else { return Vec::new() };
    let part_is = |role, value| parent.child(role).map(|condition| is(condition, value)).unwrap_or_default();
    let condition = match (parent.kind(), node.role()) {
        (Kind::If | Kind::Ternary, Role::Consequence) | (Kind::While | Kind::For, Role::Body) => {
            return part_is(Role::Condition, true);
        }
        (Kind::If | Kind::Ternary, Role::Alternative) => return part_is(Role::Condition, false),
        (Kind::Binary, Role::Right) if matches!(parent.operator(), "&&" | "||") => {
            return part_is(Role::Left, parent.operator() == "&&");
        }
        (Kind::ForEach, Role::Body) => {
            parent.child(Role::Value).map(|items| on_line(format!("{} is not empty", quoted(items)), items))
        }
        (Kind::Lambda, Role::Body) => Some(on_line("the lambda is called".to_owned(), parent)),
        (Kind::Try, _) if node.is(Kind::Catch) => {
            let caught = node.first().and_then(|parameter| parameter.child_of(Kind::CatchType));
            caught.map(|caught| on_line(format!("the try block throws {}", quoted(caught)), parent))
        }
        (Kind::SwitchBlock, _) => case_of(node, parent),
        (Kind::Block | Kind::SwitchGroup, _) => {
            return parent.children().take_while(|earlier| *earlier != node).flat_map(to_get_past).collect();
        }
        _ => None,
    };
    Vec::from_iter(condition)
}

/// The labels of an arm of a `switch`, with those of the empty arms that fall into it.
fn case_of(arm: Node, block: Node) -> Option<String> {
    let earlier: Vec<Node> = block.children().take_while(|other| *other != arm).collect();
    let is_empty = |other: &&Node| other.children().all(|part| part.is(Kind::SwitchLabel));
    let first = earlier.len() - earlier.iter().rev().take_while(is_empty).count();
    let labels = earlier[first..].iter().chain([&arm]).flat_map(|arm| arm.children_of(Kind::SwitchLabel));
    let labels: Vec<String> = labels.map(Node::one_line).collect();
    let selector = quoted(block.parent()?.child(Role::Condition)?);
    let text = if labels.iter().any(|label| label == "default") {
        format!("{selector} matches no other case")
    } else {
        let values: Vec<&str> = labels.iter().map(|label| label.trim_start_matches("case").trim_start()).collect();
        format!("{selector} matches {}", quote(&values.join(", ")))
    };
    Some(on_line(text, arm))
}

/// What must hold for the code after a statement to run.
fn to_get_past(statement: Node) -> Vec<String> {
    let (mut conditions, mut next) = (Vec::new(), Some(statement));
    while let Some(branching) = next.filter(|it| it.is(Kind::If)) {
        let Some(condition) = branching.child(Role::Condition) else { break };
        next = branching.child(Role::Alternative);
        if branching.child(Role::Consequence).is_some_and(leaves) {
            conditions.extend(is(condition, false));
            continue;
        }
        if next.is_some_and(leaves) {
            conditions.extend(is(condition, true));
        }
        break;
    }
    conditions
}

/// Whether a statement never gets to the one after it.
pub(super) fn leaves(statement: Node) -> bool {
    match statement.kind() {
        Kind::Return | Kind::Throw | Kind::Break | Kind::Continue | Kind::Yield => true,
        Kind::Block => statement.children().last().is_some_and(leaves),
        Kind::If => {
            [Role::Consequence, Role::Alternative].iter().all(|role| statement.child(*role).is_some_and(leaves))
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use mockless_java::syntax::Tree;

    use super::*;

    #[track_caller]
    fn check(body: &str, expected: &[&str]) {
        let tree = Tree::parse(format!("class A {{ void f() {{ {body} }} }}")).unwrap();
        let goal = tree.root().subtree().find(|node| node.is(Kind::Call) && node.name() == "goal").unwrap();

        let expected: Vec<String> = expected.iter().map(|text| format!("{text} (line 1)")).collect();
        assert_eq!(leading_to(goal), expected);
    }

    #[test]
    fn an_earlier_condition_counts_only_if_its_branch_leaves() {
        check(
            "if (a) log(); if (!b) throw e; else if (c) { log(); return; } if (d) log(); else goal();",
            &["`b` is true", "`c` is false", "`d` is false"],
        );
        check("if (a) log(); else return; goal();", &["`a` is true"]);
        check("if (a) log(); else if (b) return; goal();", &[]);
    }

    #[test]
    fn a_condition_is_taken_apart_only_if_each_part_is_settled() {
        check(
            "if (a && !(b || c) && (d || e)) goal();",
            &["`a` is true", "`b` is false", "`c` is false", "`d || e` is true"],
        );
    }

    #[test]
    fn loops_operators_lambdas_and_handlers_are_conditions() {
        check("for (int n : all) while (true) use(n > 1 || goal());", &["`all` is not empty", "`n > 1` is false"]);
        check(
            "try { read(); } catch (A | B e) { later(() -> goal()); }",
            &["the try block throws `A | B`", "the lambda is called"],
        );
    }

    #[test]
    fn an_arm_of_a_switch_has_the_labels_that_fall_into_it() {
        check("switch (k) { case 1: break; case 2: case 3: goal(); }", &["`k` matches `2, 3`"]);
        check("switch (k) { case 1 -> log(); default -> goal(); }", &["`k` matches no other case"]);
    }
}
