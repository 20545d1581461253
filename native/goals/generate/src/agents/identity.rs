//! Gives a model's test its [`TestId`], by which later runs recognise it, from the lines that it covers.

use mockless_agents::Coverage;
use mockless_agents::context::Method;
use mockless_model::{Decision, TestId};

/// Uses the covered lines in place of branch decisions, which are recorded only for the search's programs. The method
/// under test is taken to be the non-private one in which the test runs the most instructions.
pub(super) fn of_source(methods: &[Method], coverage: &Coverage, mutants: &[String]) -> TestId {
    let lines = |method: &Method| coverage.0.range(method.lines.clone()).map(|(_, line)| line);
    let mut decisions = Vec::new();
    for method in methods {
        let count = lines(method).count();
        for (position, line) in lines(method).enumerate().filter(|(_, line)| line.instructions.covered > 0) {
            let way = line.branches.covered as usize;
            decisions.push(Decision { method: method.member.clone(), position, count, way });
        }
    }
    let instructions = |method: &&Method| lines(method).map(|line| line.instructions.covered).sum::<u32>();
    let subject = methods.iter().filter(|method| !method.is_private).max_by_key(instructions);
    let (name, descriptor) = subject.map_or(("class", ""), |it| (&*it.member.name, &*it.member.descriptor));
    TestId::new(name, descriptor, "", &decisions, mutants)
}
