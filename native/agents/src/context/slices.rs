//! Cuts a complex method into slices, which are runs of whole statements that a model can test one at a time.

use std::ops::RangeInclusive;

use mockless_analysis::Knowledge;
use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::Member;
use serde::Deserialize;

use super::listing::excerpt;

/// [`structural_slices`] ends a slice before a statement that would take it past this many decisions.
const DECISIONS: usize = 5;
const DESCRIPTION_CHARS: usize = 70;

#[derive(Clone, Debug)]
pub struct Slice {
    pub description: String,
    pub lines: RangeInclusive<u32>,
    /// The slice's source, with line numbers.
    pub code: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ProposedSlice {
    pub description: String,
    pub first_line: u32,
    pub last_line: u32,
}

/// Accepts a model's slices if they lie in the method in order, and each simple statement is whole in one of them.
pub fn check_slices(knowledge: &Knowledge, method: &Member, proposed: &[ProposedSlice]) -> Option<Vec<Slice>> {
    let declaration = knowledge.unit(&method.owner)?.member(method)?;
    let holds = |outer: RangeInclusive<u32>, inner: RangeInclusive<u32>| {
        !inner.is_empty() && outer.contains(inner.start()) && outer.contains(inner.end())
    };
    let lines = |slice: &ProposedSlice| slice.first_line..=slice.last_line;
    let statements = steps(declaration.child(Role::Body)?, 0);
    let mut simple =
        statements.iter().filter(|(statement, _)| parts(*statement).is_empty() && !statement.is(Kind::Block));
    let is_sound = proposed.iter().all(|slice| holds(declaration.lines(), lines(slice)))
        && proposed.windows(2).all(|pair| pair[0].last_line < pair[1].first_line)
        && simple.all(|(statement, _)| proposed.iter().any(|slice| holds(lines(slice), statement.lines())));
    is_sound.then(|| proposed.iter().map(|it| slice(declaration, it.description.clone(), lines(it))).collect())
}

/// Slices a method by its syntax tree alone. The result is empty if the method has no source.
pub fn structural_slices(knowledge: &Knowledge, method: &Member) -> Vec<Slice> {
    let declaration = knowledge.unit(&method.owner).and_then(|unit| unit.member(method));
    let Some(body) = declaration.and_then(|declaration| declaration.child(Role::Body)) else { return Vec::new() };
    let (mut starts, mut load): (Vec<Node>, usize) = (Vec::new(), 0);
    for (step, weight) in steps(body, DECISIONS).into_iter().filter(|(step, _)| *step != body) {
        if starts.last().is_none_or(|last| load > 0 && load + weight > DECISIONS && step.line() > last.line()) {
            starts.push(step);
            load = 0;
        }
        load += weight;
    }
    let ends = starts.iter().skip(1).map(|next| next.line() - 1).chain([*body.lines().end()]);
    let slices = starts.iter().zip(ends).map(|(start, end)| {
        let head: String = start.text().lines().next().unwrap_or("").chars().take(DESCRIPTION_CHARS).collect();
        slice(body, format!("from `{}`", head.trim_end_matches([' ', '{'])), start.line()..=end)
    });
    slices.collect()
}

fn slice(within: Node, description: String, lines: RangeInclusive<u32>) -> Slice {
    Slice { description, code: excerpt(within.tree(), &lines), lines }
}

/// Lists a body's statements, each with its own count of decisions. One with `limit` or more is followed by its parts.
fn steps(body: Node<'_>, limit: usize) -> Vec<(Node<'_>, usize)> {
    let (mut steps, mut pending) = (Vec::new(), vec![body]);
    while let Some(step) = pending.pop() {
        let all = decisions(step);
        let parts = if all >= limit || step == body { parts(step) } else { Vec::new() };
        steps.push((step, all - parts.iter().map(|part| decisions(*part)).sum::<usize>()));
        pending.extend(parts.into_iter().rev());
    }
    steps
}

/// The statements and clauses directly inside a statement.
fn parts(statement: Node<'_>) -> Vec<Node<'_>> {
    let inner = statement.child_of(Kind::SwitchBlock).unwrap_or(statement).children();
    let is_clause = |kind| matches!(kind, Kind::Catch | Kind::Finally | Kind::SwitchGroup | Kind::SwitchRule);
    let is_header = |part: &Node| part.role() == Role::Init || part.role() == Role::Value;
    inner.filter(|part| (part.kind().is_statement() || is_clause(part.kind())) && !is_header(part)).collect()
}

fn decisions(node: Node) -> usize {
    let decides = |node: &Node| match node.kind() {
        Kind::If | Kind::Ternary | Kind::Catch | Kind::SwitchLabel => true,
        Kind::Binary => matches!(node.operator(), "&&" | "||"),
        kind => kind.is_loop(),
    };
    node.subtree().filter(decides).count()
}
