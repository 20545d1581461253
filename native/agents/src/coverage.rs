//! JaCoCo's counters for the lines of one source file.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeBounds;

use crate::context::Gaps;
use crate::measures::Ratio;

#[derive(Clone, Debug, Default)]
pub struct Coverage(pub BTreeMap<u32, Line>);

/// Maps a line to the ways that its conditions have never gone, such as "`count > 0` is false".
pub type MissedWays = BTreeMap<u32, Vec<String>>;

#[derive(Clone, Copy, Debug, Default)]
pub struct Line {
    pub instructions: Ratio,
    pub branches: Ratio,
    /// Whether JaCoCo never counts the line, as a call on or before it always throws. No test is sought for it.
    pub is_dead_end: bool,
}

impl Line {
    fn is_gap(&self) -> bool {
        self.instructions.covered == 0 && !self.is_dead_end
    }
}

impl Coverage {
    /// The number of instructions and branches that are covered.
    pub fn score(&self) -> u32 {
        self.0.values().map(|line| line.instructions.covered + line.branches.covered).sum()
    }

    pub fn lines(&self, within: impl RangeBounds<u32>) -> Ratio {
        self.0.range(within).map(|(_, line)| Ratio { covered: line.instructions.covered.min(1), total: 1 }).sum()
    }

    /// Counts the uncovered lines that a test could still cover.
    pub fn missed(&self, within: impl RangeBounds<u32>) -> usize {
        self.0.range(within).filter(|(_, line)| line.is_gap()).count()
    }

    /// Counts the uncovered lines and the branches never taken, together.
    pub fn open(&self, within: impl RangeBounds<u32> + Clone) -> usize {
        let branches = self.branches(within.clone());
        self.missed(within) + (branches.total - branches.covered) as usize
    }

    pub fn branches(&self, within: impl RangeBounds<u32>) -> Ratio {
        self.0.range(within).map(|(_, line)| line.branches).sum()
    }

    pub fn gaps(&self) -> Gaps {
        let those = |is_gap: fn(&Line) -> bool| self.0.iter().filter(move |(_, line)| is_gap(line)).map(|(at, _)| *at);
        Gaps {
            lines: those(|line| line.is_gap()).collect(),
            branches: those(|line| line.branches.covered < line.branches.total).collect(),
        }
    }

    /// Describes what is uncovered, such as `lines 3-7, 12; branches at 9 (1 of 2 missed)`. `None` if all is covered.
    pub(crate) fn describe_gaps(&self, within: impl RangeBounds<u32>, ways: &MissedWays) -> Option<String> {
        let gaps = self.gaps();
        let known: Vec<u32> = self.0.range(within).map(|(at, _)| *at).collect();
        let runs = known.split(|at| !gaps.lines.contains(at)).filter_map(|run| match run {
            [] => None,
            [only] => Some(only.to_string()),
            [first, .., last] => Some(format!("{first}-{last}")),
        });
        let partial: BTreeSet<&u32> = gaps.branches.difference(&gaps.lines).collect();
        let branches = known.iter().filter(|at| partial.contains(at)).map(|at| {
            let Ratio { covered, total } = self.0[at].branches;
            match ways.get(at) {
                Some(ways) => format!("{at} (no test in which {})", ways.join(", or ")),
                None => format!("{at} ({} of {total} missed)", total - covered),
            }
        });
        let parts = [("lines", runs.collect::<Vec<_>>()), ("branches at", branches.collect())];
        let parts = parts.iter().filter(|(_, list)| !list.is_empty());
        let parts: Vec<String> = parts.map(|(what, list)| format!("{what} {}", list.join(", "))).collect();
        (!parts.is_empty()).then(|| parts.join("; "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_are_told_as_runs_that_pass_over_lines_without_code() {
        let line = |covered, branches| Line {
            instructions: Ratio { covered, total: 2 },
            branches: Ratio { covered: covered.min(branches), total: 2 * branches },
            is_dead_end: false,
        };
        let coverage = Coverage([(3, line(0, 1)), (7, line(0, 0)), (9, line(1, 1)), (12, line(0, 0))].into());
        assert_eq!(
            coverage.describe_gaps(.., &MissedWays::new()).unwrap(),
            "lines 3-7, 12; branches at 9 (1 of 2 missed)"
        );
        let ways = [(9, vec!["`a` is true".to_owned()])].into();
        assert_eq!(coverage.describe_gaps(9..12, &ways).unwrap(), "branches at 9 (no test in which `a` is true)");
        assert_eq!(coverage.describe_gaps(10..12, &ways), None);
    }
}
