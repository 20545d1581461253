//! Matches the conditions in a source file with the jumps that javac made of them, to describe a branch in words.

mod course;
mod phrases;
mod vocabulary;

pub use vocabulary::words;

use std::ops::RangeInclusive;

use mockless_java::syntax::{Kind, Node, Role, Tree};

pub use course::Course;

#[derive(Default)]
pub struct Branches {
    /// The conditions, in the order in which they are evaluated.
    conditions: Vec<Condition>,
}

struct Condition {
    /// The lines to which javac may attribute the jump that it makes of this condition.
    lines: RangeInclusive<u32>,
    ways: Option<[Way; 2]>,
}

/// One outcome of a condition.
pub struct Way {
    /// The outcome in the words of the class's API, such as `amount exceeds balance`.
    pub words: String,
    /// The parameters of the condition's method that it reads.
    pub parameters: Vec<String>,
    pub course: Course,
}

impl Branches {
    pub(crate) fn of(tree: &Tree) -> Branches {
        let conditions = jumps(tree.root()).into_iter().map(|(node, lines)| Condition { lines, ways: ways(node) });
        Branches { conditions: conditions.collect() }
    }

    /// Puts one outcome of a conditional jump into words. `lines` has the line of each such jump of the method, in
    /// bytecode order, and `decision` is a position in it. Way 0 means that the operands are equal, less or greater, or
    /// that the value is false; way 1 is the opposite. `None` if the source has a different number of conditions on
    /// those lines, or if the condition is too complex.
    pub fn decision(&self, lines: &[u32], decision: usize, way: usize) -> Option<&Way> {
        let spans: Vec<_> = self.conditions.iter().map(|condition| condition.lines.clone()).collect();
        self.conditions[align(&spans, lines, decision)?].ways.as_ref()?.get(way)
    }
}

/// Returns the conditions below a node of which javac makes a jump each, in the order in which they are evaluated. Each
/// comes with the lines to which javac may attribute its jump.
pub fn jumps(within: Node<'_>) -> Vec<(Node<'_>, RangeInclusive<u32>)> {
    let mut jumps: Vec<Node> = within.subtree().filter(|node| is_jump(*node)).collect();
    jumps.sort_by_key(|node| (node.bytes().end, std::cmp::Reverse(node.id)));
    jumps.into_iter().map(|node| (node, lines(node))).collect()
}

/// Whether a condition is true on way 0 of its jump.
pub fn holds_first(condition: Node) -> bool {
    condition.is(Kind::Binary) && ["==", "<", ">"].contains(&condition.operator())
}

/// Finds the piece of source that an instruction was made of. `lines` has the line of each instruction of its kind, and
/// `at` is a position in it. `spans` has the lines of each such piece, in the same order. Returns a position in `spans`,
/// or `None` if the two counts differ on those lines.
pub fn align(spans: &[RangeInclusive<u32>], lines: &[u32], at: usize) -> Option<usize> {
    let mut span = lines[at]..=lines[at];
    let overlaps = |a: &RangeInclusive<u32>, b: &RangeInclusive<u32>| a.start() <= b.end() && b.start() <= a.end();
    let pieces = loop {
        let near: Vec<usize> = (0..spans.len()).filter(|&piece| overlaps(&spans[piece], &span)).collect();
        let first = near.iter().map(|&piece| *spans[piece].start()).min()?;
        let wider = first..=near.iter().map(|&piece| *spans[piece].end()).max()?;
        if wider == span {
            break near;
        }
        span = wider;
    };
    let instructions: Vec<usize> = (0..lines.len()).filter(|&other| span.contains(&lines[other])).collect();
    if instructions.len() != pieces.len() {
        return None;
    }
    Some(pieces[instructions.iter().position(|&other| other == at)?])
}

fn ways(condition: Node) -> Option<[Way; 2]> {
    let [first, second] = phrases::ways(condition)?;
    let holds_first = holds_first(condition);
    let way = |words: String, holds: bool| {
        let course = match course::of(condition, holds)? {
            Course::Special if phrases::is_unremarkable(&words) && !course::is_the_answer(condition, holds) => {
                Course::Usual
            }
            Course::Usual if phrases::is_edge(&words) => Course::Special,
            course => course,
        };
        Some(Way { words, parameters: vocabulary::parameters_read(condition), course })
    };
    Some([way(first, holds_first)?, way(second, !holds_first)?])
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

    const MEMBERS: &str =
        "int pos; int subtotal; boolean closed; int balance() {} boolean isClosed() {} int available(int id) {}";
    const PARAMETERS: &str =
        "int age, int amount, int count, L items, O order, S text, K kind, C cart, S name, O value, A other";

    fn branches(body: &str) -> Branches {
        Branches::of(&Tree::parse(format!("class A {{ {MEMBERS} void f({PARAMETERS}) {{\n{body}\n}} }}")).unwrap())
    }

    fn words(body: &str, lines: &[u32], decision: usize, way: usize) -> Option<String> {
        branches(body).decision(lines, decision, way).map(|way| way.words.clone())
    }

    #[test]
    fn each_way_of_a_condition_is_put_in_words() {
        let cases = [
            ("amount > this.balance", "amount exceeds balance", "amount is at most balance"),
            ("subtotal > 50", "subtotal exceeds 50", "subtotal is at most 50"),
            ("other.subtotal >= subtotal", "other is smaller", "other is at least as large"),
            ("count >= 0", "count is negative", "count is not negative"),
            ("10 < items.size()", "size of items exceeds 10", "size of items is at most 10"),
            ("null != order.getOwner()", "order owner is null", "order owner is not null"),
            ("text.length() == 0", "text is empty", "text is not empty"),
            ("kind == Kind.GIFT_CARD", "kind is gift card", "kind is not gift card"),
            ("!cart.isEmpty()", "cart is not empty", "cart is empty"),
            ("closed", "it is not closed", "it is closed"),
            ("name.startsWith(\"Dr\")", "name does not start with dr", "name starts with dr"),
            ("isBlank(name)", "name is not blank", "name is blank"),
            ("value instanceof java.util.List", "value is not list", "value is list"),
        ];
        for (condition, first, second) in cases {
            let ways = [0, 1].map(|way| words(&format!("if ({condition}) g();"), &[2], 0, way).unwrap());
            assert_eq!(ways, [first, second], "{condition}");
        }
    }

    #[test]
    fn conditions_on_one_line_are_told_apart_by_order_unless_the_counts_differ() {
        let body = "if (name == null\n || (age < 0 && known)) g();";

        assert_eq!(words(body, &[2, 2, 2], 1, 0).unwrap(), "age is negative");
        assert_eq!(words(body, &[2, 2], 1, 0), None);
    }

    #[test]
    fn what_a_caller_cannot_know_has_no_words() {
        let bodies = [
            "if (age + count > amount) g();",
            "if (pos < age) g();",
            "int index = g(1); if (index < age) g();",
            "age = age / 2; if (age < 3) g();",
            "while (age < 3) g();",
        ];
        for body in bodies {
            assert_eq!(words(body, &[2], 0, 0), None, "{body}");
        }
    }

    #[test]
    fn a_local_variable_is_read_as_what_it_holds() {
        let body = "int left = available(1) - amount; if (left < 0) g();";

        assert_eq!(words(body, &[2], 0, 0).unwrap(), "amount exceeds available");
    }

    #[test]
    fn only_the_way_into_a_throw_is_its_cause() {
        let courses = |body: &str| [0, 1].map(|way| branches(body).decision(&[2], 0, way).unwrap().course.clone());

        assert_eq!(courses("if (amount <= 0) throw e;"), [Course::PassesGuard, Course::Throws(2..=2)]);
        assert_eq!(courses("if (!(age > 5)) { g(); throw e; }"), [Course::PassesGuard, Course::Throws(2..=2)]);
        assert_eq!(courses("checkArgument(age > 5);"), [Course::PassesGuard, Course::FailsCheck]);
        assert_eq!(courses("if (age > 5) return;"), [Course::Special, Course::Usual]);
    }
}
