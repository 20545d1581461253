//! Chooses the control-flow paths through uncovered code at which the model's next tests should aim.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt;

use mockless_analysis::Knowledge;
use mockless_analysis::graph::MethodPaths;
use mockless_model::{ClassName, Member};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Method, dead_ends, methods};

const MOST_DECISIONS: usize = 14;

#[derive(Clone, Debug, Default)]
pub struct Gaps {
    /// The lines that never ran.
    pub lines: BTreeSet<u32>,
    /// The lines with a branch that was never taken.
    pub branches: BTreeSet<u32>,
}

#[derive(Clone, Debug)]
pub struct TargetPath {
    pub method: Method,
    pub decisions: Vec<(u32, String)>,
    /// How the path ends, such as a `throw`. It is `None` for uncovered lines on no known path, such as a lambda's.
    pub outcome: Option<String>,
    pub uncovered_lines: BTreeSet<u32>,
}

impl TargetPath {
    pub fn is_same(&self, other: &TargetPath) -> bool {
        self.method.member == other.method.member
            && (&self.decisions, &self.uncovered_lines) == (&other.decisions, &other.uncovered_lines)
    }
}

pub struct PathChoice<'a> {
    pub count: usize,
    pub seed: u64,
    pub tried: &'a [TargetPath],
    /// The methods that get a path before any other.
    pub first: &'a [&'a Member],
}

/// Chooses paths to aim at, half from the methods with the most uncovered lines and half from random ones. Paths that
/// were tried less often go first, and then those with more uncovered lines.
pub fn choose_paths(knowledge: &Knowledge, target: &ClassName, gaps: &Gaps, choice: &PathChoice) -> Vec<TargetPath> {
    let PathChoice { count, seed, tried, first } = *choice;
    let methods = methods(knowledge, target);
    let owners: BTreeSet<&ClassName> = methods.iter().map(|method| &method.member.owner).collect();
    let mut analysed: Vec<MethodPaths> = owners.into_iter().flat_map(|owner| knowledge.paths(owner)).collect();
    let dead_ends = dead_ends(knowledge, target);
    for path in analysed.iter_mut().flat_map(|method| &mut method.paths) {
        if let Some(end) = path.lines.iter().position(|line| dead_ends.contains(line)) {
            path.outcome = format!("the call on line {} throws", path.lines[end]);
            path.lines.truncate(end);
            path.decisions.retain(|(line, _)| path.lines.contains(line));
        }
    }
    let mut open: Vec<TargetPath> = methods.iter().flat_map(|method| crossing(method, &analysed, gaps)).collect();
    let mut chosen: Vec<TargetPath> = Vec::new();
    while chosen.len() < count {
        let rank = |path: &TargetPath| {
            let method = &path.method;
            let turn = match chosen.len() < count.div_ceil(2) {
                true => u64::MAX - gaps.lines.range(method.lines.clone()).count() as u64,
                false => xxh3_64_with_seed(method.signature.as_bytes(), seed),
            };
            let is_new = |line: &&u32| chosen.iter().all(|other| !other.uncovered_lines.contains(line));
            let gain = path.uncovered_lines.iter().filter(is_new).count();
            let tries = tried.iter().filter(|other| other.is_same(path)).count();
            let siblings = chosen.iter().filter(|other| other.method.member == method.member).count();
            (
                tries,
                gain == 0,
                siblings,
                !first.contains(&&method.member),
                turn,
                Reverse(gain),
                Reverse(path.decisions.len()),
            )
        };
        let Some(best) = (0..open.len()).min_by_key(|&at| rank(&open[at])) else { break };
        chosen.push(open.remove(best));
    }
    chosen
}

fn crossing(method: &Method, analysed: &[MethodPaths], gaps: &Gaps) -> Vec<TargetPath> {
    let mut unexplained: BTreeSet<u32> = gaps.lines.range(method.lines.clone()).copied().collect();
    let mut found = Vec::new();
    for path in analysed.iter().filter(|it| it.member == method.member).flat_map(|it| &it.paths) {
        let uncovered_lines: BTreeSet<u32> = path.lines.iter().copied().filter(|it| gaps.lines.contains(it)).collect();
        unexplained.retain(|line| !uncovered_lines.contains(line));
        if !uncovered_lines.is_empty() || path.decisions.last().is_some_and(|(line, _)| gaps.branches.contains(line)) {
            let (decisions, outcome) = (path.decisions.clone(), Some(path.outcome.clone()));
            found.push(TargetPath { method: method.clone(), decisions, outcome, uncovered_lines });
        }
    }
    if !unexplained.is_empty() && found.iter().all(|path| path.uncovered_lines.is_empty()) {
        let method = method.clone();
        found.push(TargetPath { method, decisions: Vec::new(), outcome: None, uncovered_lines: unexplained });
    }
    found
}

impl fmt::Display for TargetPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<String> = self.uncovered_lines.iter().map(u32::to_string).collect();
        let gap = if lines.is_empty() { "a branch".to_owned() } else { format!("lines {}", lines.join(", ")) };
        let access = if self.method.is_private { ", which is private" } else { "" };
        writeln!(f, "In {}{access}, for {gap}:", self.method.signature)?;
        for (line, decision) in self.decisions.iter().take(MOST_DECISIONS) {
            writeln!(f, "- {line}: {decision}")?;
        }
        if self.decisions.len() > MOST_DECISIONS {
            writeln!(f, "- and {} more decisions", self.decisions.len() - MOST_DECISIONS)?;
        }
        writeln!(f, "- {}", self.outcome.as_deref().unwrap_or("any path"))
    }
}
