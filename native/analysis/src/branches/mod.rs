//! Matches the conditions in a source file with the jumps that javac made of them, to describe a branch in words.

mod phrases;

use std::ops::RangeInclusive;

use mockless_java::syntax::{Kind, Node, Role, Tree};

#[derive(Default)]
pub struct Branches {
    /// The conditions, in the order in which they are evaluated.
    conditions: Vec<Condition>,
    /// The lines of each `case` and `catch`, with the words for entering it. Outer ones come first.
    regions: Vec<(RangeInclusive<u32>, String)>,
}

struct Condition {
    /// The lines to which javac may attribute the jump that it makes of this condition.
    lines: RangeInclusive<u32>,
    ways: Option<[String; 2]>,
}

impl Branches {
    pub(crate) fn of(tree: &Tree) -> Branches {
        let mut jumps: Vec<Node> = tree.root().subtree().filter(|node| is_jump(*node)).collect();
        jumps.sort_by_key(|node| (node.bytes().end, std::cmp::Reverse(node.id)));
        let conditions = jumps.into_iter().map(|node| Condition { lines: lines(node), ways: phrases::ways(node) });
        let region = |node: Node| Some((node.lines(), phrases::region(node)?));
        Branches { conditions: conditions.collect(), regions: tree.root().subtree().filter_map(region).collect() }
    }

    /// Puts one outcome of a conditional jump into words. `lines` has the line of each such jump of the method, in
    /// bytecode order, and `decision` is a position in it. Way 0 means that the operands are equal, less or greater, or
    /// that the value is false; way 1 is the opposite. `None` if the source has a different number of conditions on
    /// those lines, or if the condition is too complex.
    pub fn decision(&self, lines: &[u32], decision: usize, way: usize) -> Option<&str> {
        let mut span = lines[decision]..=lines[decision];
        let overlaps = |a: &RangeInclusive<u32>, b: &RangeInclusive<u32>| a.start() <= b.end() && b.start() <= a.end();
        let conditions = loop {
            let near: Vec<&Condition> = self.conditions.iter().filter(|it| overlaps(&it.lines, &span)).collect();
            let wider = near.iter().map(|it| *it.lines.start()).min()?..=near.iter().map(|it| *it.lines.end()).max()?;
            if wider == span {
                break near;
            }
            span = wider;
        };
        let decisions: Vec<usize> = (0..lines.len()).filter(|&at| span.contains(&lines[at])).collect();
        if decisions.len() != conditions.len() {
            return None;
        }
        let position = decisions.iter().position(|&at| at == decision)?;
        conditions[position].ways.as_ref()?.get(way).map(String::as_str)
    }

    /// What must hold for a line under a `case` or `catch` to run.
    pub fn region(&self, line: u32) -> Option<&str> {
        self.regions.iter().rfind(|(lines, _)| lines.contains(&line)).map(|(_, phrase)| phrase.as_str())
    }
}

fn is_connective(node: Node) -> bool {
    node.is(Kind::Parens)
        || (matches!(node.kind(), Kind::Binary | Kind::Unary) && ["&&", "||", "!"].contains(&node.operator()))
}

fn is_jump(node: Node) -> bool {
    let is_tested = |node: Node| match node.parent() {
        Some(parent) if node.role() == Role::Condition => !parent.is(Kind::Switch),
        Some(parent) => is_connective(parent) && !parent.is(Kind::Parens) && node.role() != Role::Operator,
        None => false,
    };
    let outermost = node.ancestors().take_while(|outer| outer.is(Kind::Parens)).last().unwrap_or(node);
    let compares = node.is(Kind::Binary) && ["==", "!=", "<", "<=", ">", ">="].contains(&node.operator());
    let is_expression = !matches!(node.kind(), Kind::Token | Kind::Comment | Kind::True | Kind::False);
    compares || (is_expression && !is_connective(node) && is_tested(outermost))
}

/// The lines from the start of the condition's statement to the end of the whole condition.
fn lines(node: Node) -> RangeInclusive<u32> {
    let whole = node.ancestors().take_while(|outer| is_connective(*outer)).last().unwrap_or(node);
    let statement = node.ancestors().find(|outer| outer.kind().is_statement() || outer.is(Kind::FieldDecl));
    statement.filter(|it| !it.is(Kind::Do)).unwrap_or(whole).line()..=*whole.lines().end()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn branches(body: &str) -> Branches {
        Branches::of(&Tree::parse(format!("class A {{ void f(int age) {{\n{body}\n}} }}")).unwrap())
    }

    #[test]
    fn each_way_of_a_condition_is_put_in_words() {
        let cases = [
            ("amount > this.balance", "amount exceeds balance", "amount is at most balance"),
            ("count >= 0", "count is negative", "count is not negative"),
            ("10 < items.size()", "items size exceeds 10", "items size is at most 10"),
            ("null != order.getOwner()", "order owner is null", "order owner is not null"),
            ("text.length() == 0", "text is empty", "text is not empty"),
            ("kind == Kind.GIFT_CARD", "kind is gift card", "kind is not gift card"),
            ("!cart.isEmpty()", "cart is not empty", "cart is empty"),
            ("closed", "not closed", "closed"),
            ("name.startsWith(\"Dr\")", "name does not start with dr", "name starts with dr"),
            ("isBlank(name)", "name is not blank", "name is blank"),
            ("value instanceof java.util.List", "value is not list", "value is list"),
        ];
        for (condition, first, second) in cases {
            let branches = branches(&format!("if ({condition}) g();"));
            assert_eq!([0, 1].map(|way| branches.decision(&[2], 0, way)), [Some(first), Some(second)], "{condition}");
        }
    }

    #[test]
    fn conditions_on_one_line_are_told_apart_by_order_unless_the_counts_differ() {
        let branches = branches("if (name == null\n || (age < 0 && known)) g();");

        assert_eq!(branches.decision(&[2, 2, 2], 1, 0), Some("age is negative"));
        assert_eq!(branches.decision(&[2, 2], 1, 0), None);
    }

    #[test]
    fn arithmetic_and_one_letter_locals_have_no_words() {
        assert_eq!(branches("if (a + size > limit) g();").decision(&[2], 0, 0), None);
        assert_eq!(branches("if (i < limit) g();").decision(&[2], 0, 0), None);
    }

    #[test]
    fn a_line_under_one_label_is_named_by_it() {
        let branches = branches("switch (status) {\ncase SHIPPED:\n g();\ncase A: case B:\n g();\n}");

        assert_eq!([branches.region(4), branches.region(6)], [Some("status is shipped"), None]);
    }
}
