//! Says what a mutant changes in the words of the source, where PIT speaks of bytecode.

use mockless_analysis::branches::{align, jumps};
use mockless_analysis::graph::Unit;
use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{Primitive, Type};
use mockless_search::executor::Mutant;

use super::pieces::{self, Piece, quote, quoted};

/// If the place of a mutant is not certain, this many are named at most.
const MOST_ALTERNATIVES: usize = 3;

/// PIT's word for an operation, the operator, and the one that takes its place.
const MATH: [(&str, &str, &str); 11] = [
    ("addition with", "+", "-"),
    ("subtraction with", "-", "+"),
    ("multiplication with", "*", "/"),
    ("division with", "/", "*"),
    ("modulus with", "%", "*"),
    ("bitwise AND with", "&", "|"),
    ("bitwise OR with", "|", "&"),
    ("XOR with", "^", "&"),
    ("Shift Left with", "<<", ">>"),
    ("Unsigned Shift Right with", ">>>", "<<"),
    ("Shift Right with", ">>", "<<"),
];

/// Each comparison, with what its boundary mutant and its negation make of it.
const COMPARISONS: [(&str, Option<&str>, &str); 6] = [
    ("<", Some("<="), ">="),
    ("<=", Some("<"), ">"),
    (">", Some(">="), "<="),
    (">=", Some(">"), "<"),
    ("==", None, "!="),
    ("!=", None, "=="),
];

pub struct Words {
    /// Such as ``"`a < b` became `a <= b`"``.
    pub change: String,
    /// What must hold for the mutant to make a difference, if the source shows it.
    pub input: Option<String>,
    pub is_equivalent: bool,
}

#[derive(Clone, PartialEq)]
enum Change {
    Boundary,
    Negation,
    Math(&'static str, &'static str),
    Increment,
    RemovedMinus,
    RemovedCall(String),
    Returns(String),
}

/// Describes the mutant at position `id`. The others tell which of several like places on a line is its own.
pub fn of(unit: Option<&Unit>, mutants: &[Mutant], id: usize) -> Words {
    let mutant = &mutants[id];
    let plain = |change| Words { change, input: None, is_equivalent: false };
    let (Some(unit), Some(change)) = (unit, Change::of(&mutant.description)) else {
        return plain(mutant.description.clone());
    };
    let is_alike =
        |other: &Mutant| other.method == mutant.method && Change::of(&other.description).as_ref() == Some(&change);
    let lines: Vec<u32> = mutants.iter().filter(|other| is_alike(other)).map(|other| other.line).collect();
    let position = mutants[..id].iter().filter(|other| is_alike(other)).count();
    let mut pieces = pieces::of_method(unit, (&mutant.method, mutant.line), |within| change.places(unit, within));
    let spans: Vec<_> = pieces.iter().map(|(_, span)| span.clone()).collect();
    let own = align(&spans, &lines, position);
    match own {
        Some(own) => pieces = vec![pieces.swap_remove(own)],
        None => pieces.retain(|(_, span)| span.contains(&mutant.line)),
    }
    if pieces.len() != 1 {
        tracing::debug!(class = %mutant.method.owner, mutant.line, mutant.description, places = pieces.len(), "a mutant has no sure place");
    }
    match &pieces[..] {
        [(node, _)] => Words {
            change: change.describe(*node),
            input: change.input(*node),
            is_equivalent: own.is_some() && change == Change::Boundary && chooses_between_its_operands(unit, *node),
        },
        several if (2..=MOST_ALTERNATIVES).contains(&several.len()) => {
            plain(several.iter().map(|(node, _)| change.describe(*node)).collect::<Vec<_>>().join(", or "))
        }
        _ => plain(format!(
            "{}, in {}",
            mutant.description,
            quote(&pieces::source(&unit.tree, mutant.line.max(1)..=mutant.line))
        )),
    }
}

impl Change {
    fn of(description: &str) -> Option<Change> {
        if let Some(method) = description.strip_prefix("removed call to ") {
            return Some(Change::RemovedCall(method.rsplit("::").next()?.to_owned()));
        }
        if description.starts_with("replaced ") && description.contains(" return ") {
            let value = description.split_once(" with ")?.1.rsplit_once(" for ")?.0;
            return Some(Change::Returns(match value {
                "True" | "False" => value.to_lowercase(),
                _ if value.starts_with(char::is_uppercase) && !value.ends_with(')') => format!("{value}()"),
                _ => value.replace("&quot;", "\""),
            }));
        }
        match description {
            "changed conditional boundary" => Some(Change::Boundary),
            "negated conditional" => Some(Change::Negation),
            "removed negation" => Some(Change::RemovedMinus),
            _ if description.starts_with("Changed increment") => Some(Change::Increment),
            _ => {
                MATH.iter().find(|(words, ..)| description.contains(words)).map(|(_, from, to)| Change::Math(from, to))
            }
        }
    }

    /// The pieces below a node that have a mutant of this kind.
    fn places<'t>(&self, unit: &Unit, within: Node<'t>) -> Vec<Piece<'t>> {
        if matches!(self, Change::Boundary | Change::Negation) {
            let mut jumps = jumps(within);
            jumps.retain(|(node, _)| *self == Change::Negation || comparison(*node).is_some_and(|it| it.1.is_some()));
            return jumps;
        }
        let span = |node: Node| {
            let is_step = |it: &Node| it.kind().is_statement() || it.is(Kind::FieldDecl);
            let statement = std::iter::once(node).chain(node.ancestors()).find(is_step);
            statement.filter(|it| !it.is(Kind::Do) && !it.is(Kind::Block)).unwrap_or(node).line()..=*node.lines().end()
        };
        within.subtree().filter(|node| self.applies_to(unit, *node)).map(|node| (node, span(node))).collect()
    }

    fn applies_to(&self, unit: &Unit, node: Node) -> bool {
        match self {
            Change::Math(from, _) => {
                let is_text = |it: Node| unit.facts.ty(it).is_some_and(|ty| ty.is_class("java/lang/String"));
                arithmetic(node) == Some(from)
                    && !is_increment(unit, node)
                    && !is_constant(unit, node)
                    && !is_text(node)
                    && !node.children().any(is_text)
            }
            Change::Increment => is_increment(unit, node),
            Change::RemovedMinus => node.is(Kind::Unary) && node.operator() == "-" && !is_constant(unit, node),
            Change::RemovedCall(name) => node.is(Kind::Call) && node.name() == name,
            Change::Returns(value) => returned(node).is_some_and(|it| it.one_line() != *value),
            Change::Boundary | Change::Negation => false,
        }
    }

    fn describe(&self, node: Node) -> String {
        let with_operator = |new: &str| {
            let part = |role| node.child(role).map(Node::one_line).unwrap_or_default();
            match node.kind() {
                Kind::Update if node.text().contains("++") => node.one_line().replace("++", "--"),
                Kind::Update => node.one_line().replace("--", "++"),
                Kind::Assign => format!("{} {new}= {}", part(Role::Left), part(Role::Right)),
                _ => format!("{} {new} {}", part(Role::Left), part(Role::Right)),
            }
        };
        let mutated = match (self, comparison(node)) {
            (Change::RemovedCall(_), _) => return format!("{} was removed", quoted(node)),
            (Change::Returns(value), _) if node.is(Kind::Return) => format!("return {value}"),
            (Change::Returns(value), _) => value.clone(),
            (Change::Boundary, Some((_, Some(new), _))) | (Change::Negation, Some((_, _, new))) => with_operator(new),
            (Change::Boundary | Change::Negation, _) if node.is(Kind::Call) || node.is(Kind::Name) => {
                format!("!{}", node.one_line())
            }
            (Change::Boundary | Change::Negation, _) => format!("!({})", node.one_line()),
            (Change::Math(_, new), _) => with_operator(new),
            (Change::Increment, _) => with_operator(if arithmetic(node) == Some("+") { "-" } else { "+" }),
            (Change::RemovedMinus, _) => node.children().last().map(Node::one_line).unwrap_or_default(),
        };
        format!("{} became {}", quoted(node), quote(&mutated))
    }

    fn input(&self, node: Node) -> Option<String> {
        match self {
            Change::Boundary => {
                Some(format!("{} equals {}", quoted(node.child(Role::Left)?), quoted(node.child(Role::Right)?)))
            }
            Change::Returns(_) if returned(node).is_some_and(|it| it.is(Kind::New) || it.kind().is_literal()) => {
                Some(format!("{} is returned", quoted(returned(node)?)))
            }
            Change::Returns(value) if value == "true" || value == "false" => {
                Some(format!("{} is {}", quoted(returned(node)?), value == "false"))
            }
            Change::Returns(value) => Some(format!("{} is not {}", quoted(returned(node)?), quote(value))),
            _ => None,
        }
    }
}

fn comparison(node: Node) -> Option<(&'static str, Option<&'static str>, &'static str)> {
    COMPARISONS.into_iter().find(|(operator, ..)| node.is(Kind::Binary) && node.operator() == *operator)
}

/// The operator of `a + b`, `a += b` or `a++`, which is `+` for all three.
fn arithmetic(node: Node<'_>) -> Option<&str> {
    match node.kind() {
        Kind::Binary => Some(node.operator()),
        Kind::Assign => node.operator().strip_suffix('=').filter(|it| !it.is_empty()),
        Kind::Update => Some(if node.text().starts_with("++") || node.text().ends_with("++") { "+" } else { "-" }),
        _ => None,
    }
}

/// Whether javac makes an `iinc` of it: a constant is added to a local `int`.
fn is_increment(unit: &Unit, node: Node) -> bool {
    let is_local_int = |it: Node| unit.facts.local(it).is_some() && unit.facts.ty(it) == Some(&Type::INT);
    !node.is(Kind::Binary)
        && matches!(arithmetic(node), Some("+" | "-"))
        && node.first().is_some_and(is_local_int)
        && node.child(Role::Right).is_none_or(|it| is_constant(unit, it))
}

/// Whether javac works the value out itself. A field whose name is in capitals is taken for a constant.
fn is_constant(unit: &Unit, node: Node) -> bool {
    match node.kind() {
        Kind::Binary | Kind::Unary | Kind::Parens => {
            node.children().filter(|child| child.role() != Role::Operator).all(|it| is_constant(unit, it))
        }
        Kind::Name => unit.facts.local(node).is_none() && !node.text().contains(char::is_lowercase),
        Kind::FieldAccess => node.child(Role::Field).is_some_and(|it| is_constant(unit, it)),
        kind => kind.is_literal(),
    }
}

/// The value of a `return`, or the node itself if it is all of a lambda's body.
fn returned(node: Node<'_>) -> Option<Node<'_>> {
    let is_body = node.role() == Role::Body && !node.is(Kind::Block) && node.parent()?.is(Kind::Lambda);
    if is_body { Some(node) } else { node.first().filter(|_| node.is(Kind::Return)) }
}

/// Whether a comparison of whole numbers only picks the greater or the less, as in `a < b ? a : b` or
/// `if (a > most) most = a;`. Where they are equal, either way gives the same.
fn chooses_between_its_operands(unit: &Unit, comparison: Node) -> bool {
    let code = |node: Node, role| node.child(role).map(|part| part.without_parens().one_line());
    let is_plain = |operand: Node| {
        let is_whole = matches!(unit.facts.ty(operand), Some(Type::Primitive(it)) if !matches!(it, Primitive::Float | Primitive::Double));
        is_whole && !operand.subtree().any(|it| matches!(it.kind(), Kind::Call | Kind::Update | Kind::Assign))
    };
    let whole = comparison.ancestors().take_while(|it| it.is(Kind::Parens)).last().unwrap_or(comparison);
    let Some(choice) = whole.parent().filter(|_| whole.role() == Role::Condition) else { return false };
    let chosen = match choice.kind() {
        Kind::Ternary => [code(choice, Role::Consequence), code(choice, Role::Alternative)],
        Kind::If if choice.child(Role::Alternative).is_none() => {
            let mut steps = choice.child(Role::Consequence).into_iter().flat_map(Node::subtree);
            let first = steps.find(|it| !it.is(Kind::Block) && !it.is(Kind::ExprStmt));
            let is_alone = choice.subtree().filter(|it| it.kind().is_statement() && !it.is(Kind::Block)).count() == 2;
            match first.filter(|it| is_alone && it.is(Kind::Assign) && it.operator() == "=") {
                Some(assignment) => [code(assignment, Role::Left), code(assignment, Role::Right)],
                None => return false,
            }
        }
        _ => return false,
    };
    let (left, right) = (code(comparison, Role::Left), code(comparison, Role::Right));
    [Role::Left, Role::Right].iter().all(|role| comparison.child(*role).is_some_and(is_plain))
        && (chosen == [left.clone(), right.clone()] || chosen == [right, left])
}
