//! Describes the lines of a method that never run, and the ways that its conditions never go.

use std::collections::BTreeSet;

use mockless_agents::Coverage;
use mockless_agents::context::Method;
use mockless_agents::measures::Ratio;
use mockless_analysis::branches::{align, holds_first, jumps};
use mockless_analysis::graph::Unit;
use mockless_java::syntax::{Kind, Node, Role};
use mockless_search::executor::Layout;
use serde::{Deserialize, Serialize};

use super::conditions::{self, leading_to, leaves, on_line};
use super::pieces::{self, Piece, is_lambda, quoted};

/// A path lists this many conditions at most: the last ones.
const MOST_CONDITIONS: usize = 8;

/// Lines that never run, or a way that a condition never goes.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Path {
    pub kind: PathKind,
    pub first_line: u32,
    pub last_line: u32,
    /// What must hold on the way there, in the order of the code. For a branch, the last is the way that is missed.
    pub conditions: Vec<String>,
    pub source: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PathKind {
    Lines,
    Branch,
}

/// What the tests so far cover of a class.
#[derive(Clone, Copy)]
pub struct Measured<'a> {
    pub coverage: &'a Coverage,
    pub layout: &'a Layout,
    /// For each of the layout's branches, whether a test takes it.
    pub taken: &'a [bool],
}

struct Finder<'a> {
    unit: &'a Unit,
    measured: Measured<'a>,
    /// The nodes of the method that start in it, outer ones first.
    nodes: Vec<Node<'a>>,
}

/// Returns the paths in the order of their lines. `lines` are those of the method that JaCoCo counts.
pub fn of(unit: Option<&Unit>, measured: Measured, method: &Method, lines: &BTreeSet<u32>) -> Vec<Path> {
    let is_missed = |line: &u32| measured.coverage.missed(*line..=*line) > 0;
    let all: Vec<u32> = lines.iter().copied().collect();
    let runs = all.split(|line| !is_missed(line)).filter(|run| !run.is_empty());
    let partly_covered = all.iter().copied().filter(|line| {
        let counters = measured.coverage.0[line];
        let is_short = |ratio: Ratio| ratio.covered < ratio.total;
        counters.instructions.covered > 0 && (is_short(counters.instructions) || is_short(counters.branches))
    });
    let mut paths = Vec::new();
    match unit {
        Some(unit) => {
            let within = unit.member(&method.member).unwrap_or(unit.tree.root());
            let nodes = within.subtree().filter(|node| method.lines.contains(&node.line())).collect();
            let finder = Finder { unit, measured, nodes };
            runs.for_each(|run| paths.extend(finder.missed_lines(run)));
            partly_covered.for_each(|line| paths.extend(finder.missed_ways(line)));
        }
        None => {
            paths.extend(runs.map(|run| path(PathKind::Lines, run[0], run[run.len() - 1], Vec::new())));
            let counted = |line| Some(path(PathKind::Branch, line, line, vec![count_of_missed(measured, line)?]));
            paths.extend(partly_covered.filter_map(counted));
        }
    }
    drop_implied(&mut paths);
    for path in &mut paths {
        path.source = unit.map(|it| pieces::source(&it.tree, path.first_line..=path.last_line)).unwrap_or_default();
        let surplus = path.conditions.len().saturating_sub(MOST_CONDITIONS);
        if surplus > 1 {
            path.conditions.splice(..surplus, [format!("{surplus} earlier conditions")]);
        }
    }
    paths.sort_by_key(|path| path.first_line);
    paths
}

/// Drops the lines that lie on the way to other missed lines, so that each path that is left needs a test of its own.
fn drop_implied(paths: &mut Vec<Path>) {
    let all: Vec<Vec<String>> =
        paths.iter().filter(|path| path.kind == PathKind::Lines).map(|path| path.conditions.clone()).collect();
    let leads_on = |own: &[String]| all.iter().any(|other| other.len() > own.len() && other.starts_with(own));
    paths.retain(|path| path.kind == PathKind::Branch || !leads_on(&path.conditions));
}

fn path(kind: PathKind, first_line: u32, last_line: u32, conditions: Vec<String>) -> Path {
    Path { kind, first_line, last_line, conditions, source: String::new() }
}

fn count_of_missed(measured: Measured, line: u32) -> Option<String> {
    let branches = measured.coverage.0.get(&line)?.branches;
    let missed = branches.total - branches.covered;
    (missed > 0)
        .then(|| format!("the code takes the {missed} of {} branches on line {line} that are missed", branches.total))
}

impl<'a> Finder<'a> {
    /// Cuts a run of missed lines wherever the conditions change.
    fn missed_lines(&self, run: &[u32]) -> Vec<Path> {
        let mut paths: Vec<Path> = Vec::new();
        for &line in run {
            let first = self.first_on(line);
            // The second line of a statement belongs with its first, and so does a closing brace.
            let is_new = first.is_some_and(|node| {
                node.kind().is_statement()
                    || !node.ancestors().any(|it| {
                        it.kind().is_statement()
                            && !it.is(Kind::Block)
                            && it.child(Role::Body).is_none()
                            && run.contains(&it.line())
                    })
            });
            let around = || self.nodes.iter().rfind(|node| node.lines().contains(&line)).copied();
            let conditions = first.or_else(around).map(leading_to).unwrap_or_default();
            match paths.last_mut() {
                Some(last) if !is_new || last.conditions == conditions => last.last_line = line,
                _ => paths.push(path(PathKind::Lines, line, line, conditions)),
            }
        }
        paths
    }

    /// The statement or clause that starts on a line, or else the outermost piece of an expression that does.
    fn first_on(&self, line: u32) -> Option<Node<'a>> {
        let mut starting = self.nodes.iter().copied().filter(|node| node.line() == line);
        let is_step = |node: &Node| (node.kind().is_statement() && !node.is(Kind::Block)) || node.is(Kind::Catch);
        starting.clone().find(is_step).or_else(|| starting.next())
    }

    /// Says which ways are missed on a line that runs, except those that only lead to missed lines.
    fn missed_ways(&self, line: u32) -> Vec<Path> {
        let mut ways = self.uncalled_lambdas(line);
        // An `assert` has a branch that no test can take: the one without assertions.
        let is_assert = self.nodes.iter().any(|node| node.is(Kind::Assert) && node.lines().contains(&line));
        if let Some(count) = count_of_missed(self.measured, line).filter(|_| !is_assert) {
            let around = || self.first_on(line).map(leading_to).unwrap_or_default();
            let untaken = self.untaken(line).unwrap_or_else(|| {
                tracing::debug!(file = self.unit.path, line, "a missed branch has no sure place");
                vec![[around(), vec![count]].concat()]
            });
            ways.extend(untaken);
        }
        ways.into_iter().map(|conditions| path(PathKind::Branch, line, line, conditions)).collect()
    }

    /// The conditions for each lambda on the line, if none of them ever runs.
    fn uncalled_lambdas(&self, line: u32) -> Vec<Vec<String>> {
        let layout = self.measured.layout;
        let probes = layout.probes.iter().enumerate().filter(|(_, place)| place.line == line);
        let methods: BTreeSet<usize> =
            probes.map(|(_, it)| it.method).filter(|it| is_lambda(&layout.methods[*it])).collect();
        if methods.is_empty() || layout.baseline.ones().any(|probe| methods.contains(&layout.probes[probe].method)) {
            return Vec::new();
        }
        let bodies = self.nodes.iter().filter(|node| node.is(Kind::Lambda)).filter_map(|it| it.child(Role::Body));
        bodies.filter(|body| body.line() == line).map(leading_to).take(1).collect()
    }

    /// The conditions for each untaken way on a line. It is None if its jumps cannot be told in the source.
    fn untaken(&self, line: u32) -> Option<Vec<Vec<String>>> {
        let Measured { layout, taken, .. } = self.measured;
        let starts = || layout.branches.iter().enumerate().filter(|(at, branch)| branch.decision == *at);
        let (mut ways, mut is_explained) = (Vec::new(), false);
        for (first, branch) in starts().filter(|(_, branch)| branch.place.line == line) {
            let own = (first..layout.branches.len()).take_while(|&at| layout.branches[at].decision == first);
            let (boundaries, own): (Vec<usize>, Vec<usize>) = own.partition(|&at| layout.branches[at].is_boundary);
            let own: Vec<bool> = own.into_iter().map(|at| taken.get(at).copied()).collect::<Option<_>>()?;
            // A condition that is never evaluated lies behind another's untaken way.
            if own.iter().all(|is_taken| *is_taken == own[0]) {
                continue;
            }
            is_explained = true;
            let siblings = || starts().filter(|(_, other)| other.place.method == branch.place.method);
            let lines: Vec<u32> = siblings().map(|(_, other)| other.place.line).collect();
            let pieces = pieces::of_method(self.unit, (&layout.methods[branch.place.method], line), decisions);
            let spans: Vec<_> = pieces.iter().map(|(_, span)| span.clone()).collect();
            let Some(piece) = align(&spans, &lines, siblings().position(|(at, _)| at == first)?) else {
                // javac makes several jumps of a switch on texts. Its missed arms are missed lines.
                let is_open = |node: &&Node| node.is(Kind::Switch) && node.line() == line && self.misses_lines(**node);
                self.nodes.iter().find(is_open)?;
                continue;
            };
            let node = pieces[piece].0;
            let way = self.way(node, &own, !boundaries.is_empty())?;
            if !way.is_empty() {
                ways.push([leading_to(node), way].concat());
            }
        }
        is_explained.then_some(ways)
    }

    /// Words the untaken way of a decision. The list is empty if missed lines stand for it.
    fn way(&self, node: Node, taken: &[bool], is_ordering: bool) -> Option<Vec<String>> {
        let (statement, said) = (node.parent()?, |text: &str| vec![on_line(format!("{} {text}", quoted(node)), node)]);
        if statement.is(Kind::Switch) {
            let has_default = statement.subtree().any(|it| it.is(Kind::SwitchLabel) && it.text() == "default");
            let is_statement = statement.parent().is_some_and(|it| it.is(Kind::Block) || it.is(Kind::SwitchGroup));
            if is_statement && !has_default && taken.last() == Some(&false) {
                return Some(said("matches no case"));
            }
            return self.misses_lines(statement).then(Vec::new);
        }
        if statement.is(Kind::ForEach) && node.role() == Role::Value {
            // A loop over an array goes on while its index is less, and any other while `hasNext` is not false.
            if taken[usize::from(!is_ordering)] {
                return Some(said("is looped over to its end"));
            }
            return Some(if self.is_missed(statement.child(Role::Body)?) { Vec::new() } else { said("is not empty") });
        }
        let value = taken[0] != holds_first(node);
        let is_told = destination(node, value).is_some_and(|(code, is_last)| {
            self.is_missed(code) && (is_last || self.measured.coverage.missed(code.lines()) == 0)
        });
        Some(if is_told { Vec::new() } else { conditions::is(node, value) })
    }

    /// Whether the first line of this code is one that JaCoCo does not count as run.
    fn is_missed(&self, code: Node) -> bool {
        let first = if code.is(Kind::Block) { code.first() } else { Some(code) };
        let line = first.and_then(|first| self.measured.coverage.0.range(first.line()..=*code.lines().end()).next());
        line.is_some_and(|(_, line)| line.instructions.covered == 0)
    }

    fn misses_lines(&self, node: Node) -> bool {
        self.measured.coverage.missed(node.lines()) > 0
    }
}

/// What javac makes a decision of: each condition, what a `for` loops over, and the selector of a `switch`.
fn decisions(within: Node<'_>) -> Vec<Piece<'_>> {
    let others = within.subtree().filter_map(|node| {
        let part = match node.kind() {
            Kind::ForEach => node.child(Role::Value)?,
            Kind::Switch => node.child(Role::Condition)?,
            _ => return None,
        };
        Some((part, node.line()..=*part.lines().end()))
    });
    jumps(within).into_iter().chain(others).collect()
}

/// The code that runs next if a part of a condition has this value, if that settles the whole condition. Also says
/// whether it is the last part.
fn destination(mut part: Node<'_>, mut value: bool) -> Option<(Node<'_>, bool)> {
    let mut is_last = true;
    while part.role() != Role::Condition {
        let parent = part.parent()?;
        match (parent.kind(), parent.operator()) {
            (Kind::Parens, _) => {}
            (Kind::Unary, "!") => value = !value,
            (Kind::Binary, "&&" | "||") if part.role() == Role::Right => {}
            (Kind::Binary, "&&") if !value => is_last = false,
            (Kind::Binary, "||") if value => is_last = false,
            _ => return None,
        }
        part = parent;
    }
    let statement = part.parent()?;
    let following = || {
        let is_only_way = statement.is(Kind::If) && statement.child(Role::Consequence).is_some_and(leaves);
        statement.parent()?.children().skip_while(|other| *other != statement).nth(1).filter(|_| is_only_way)
    };
    let code = match (statement.kind(), value) {
        (Kind::Do, _) => None,
        (_, true) => statement.child(Role::Consequence).or(statement.child(Role::Body)),
        (_, false) => statement.child(Role::Alternative).or_else(following),
    };
    Some((code?, is_last))
}
