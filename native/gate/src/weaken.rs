//! Works out what is left of a test when some of its statements turn out not to hold.

use std::collections::BTreeMap;

use mockless_model::{Expected, Program, TestCase, Type};

/// What is wrong with a statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    /// It runs, but does not always give what the test expects.
    Assertion,
    /// It does not always run to its end.
    Statement,
}

/// Removes the flawed statements or assertions. Returns `None` if the test would lose its set-up, the call under test
/// or its last assertion on that call.
pub fn weaken(test: &TestCase, flaws: &BTreeMap<usize, Flaw>) -> Option<TestCase> {
    let mut test = test.clone();
    let mut removed = vec![false; test.program.len()];
    for (&at, &flaw) in flaws {
        match (flaw, test.expected.get_mut(&at)) {
            (Flaw::Assertion, Some(Expected::Throws { message: message @ Some(_), .. })) => *message = None,
            (Flaw::Statement, _) | (_, None | Some(Expected::Throws { .. })) => removed[at] = true,
            (Flaw::Assertion, Some(_)) => {
                test.expected.remove(&at);
            }
        }
    }
    for (at, statement) in test.program.statements.iter().enumerate() {
        removed[at] |= statement.vars().any(|var| removed[var]);
    }
    if removed[..=test.focus].contains(&true) {
        return None;
    }
    test.expected.retain(|&at, expected| !removed[at] && !expected.others().iter().any(|&other| removed[other]));
    remove_idle_observers(&test, &mut removed);
    let checks_the_call = test.expected.range(test.focus..).next().is_some();
    if checks_the_call { Some(without(&test, &removed)) } else { None }
}

/// Removes the statements after the call under test that no assertion needs any more, since they only observe.
fn remove_idle_observers(test: &TestCase, removed: &mut [bool]) {
    let mut needed = vec![false; removed.len()];
    for at in (test.focus + 1..removed.len()).rev() {
        let statement = &test.program.statements[at];
        let expected = test.expected.get(&at);
        // Keep a void call that an assertion follows, since the assertion may check its effect.
        let has_effect = statement.op.returns == Type::Void && test.expected.range(at..).next().is_some();
        removed[at] |= !needed[at] && expected.is_none() && !has_effect;
        if !removed[at] {
            statement.vars().for_each(|var| needed[var] = true);
        }
        for other in expected.map(Expected::others).unwrap_or_default() {
            needed[other] = true;
        }
    }
}

fn without(test: &TestCase, removed: &[bool]) -> TestCase {
    let moved = |at: usize| removed[..at].iter().filter(|gone| !**gone).count();
    let mut program = Program::default();
    for (statement, _) in test.program.statements.iter().zip(removed).filter(|(_, gone)| !**gone) {
        program.push(&statement.op, statement.args.iter().map(|arg| arg.renumbered(moved)).collect());
    }
    let expected = test.expected.iter().map(|(&at, expected)| (moved(at), expected.renumbered(moved)));
    let mut evidence = test.evidence.clone();
    let is_left = |at: &usize| removed.get(*at) == Some(&false);
    evidence.changes =
        evidence.changes.into_iter().filter(|(at, _)| is_left(at)).map(|(at, it)| (moved(at), it)).collect();
    TestCase { program, expected: expected.collect(), evidence, ..test.clone() }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use mockless_model::{Arg, ClassName, Op, OpKind, Text};

    use super::*;

    /// Each statement uses the given variables, and the second is the focus.
    fn test(uses: &[&[usize]], expected: &[(usize, Expected)]) -> TestCase {
        let op =
            Arc::new(Op { id: 0, kind: OpKind::Value, params: vec![], returns: Type::object(), type_args: vec![] });
        let mut program = Program::default();
        for vars in uses {
            program.push(&op, vars.iter().copied().map(Arg::Var).collect());
        }
        TestCase::new(program, 1, expected.iter().cloned().collect())
    }

    fn weakened(test: &TestCase, at: usize, flaw: Flaw) -> Option<TestCase> {
        weaken(test, &BTreeMap::from([(at, flaw)]))
    }

    #[test]
    fn an_observer_goes_with_its_assertion_and_later_variables_move_up() {
        let before = test(&[&[], &[0], &[0], &[2], &[1], &[4]], &[(3, Expected::NotNull), (5, Expected::Same(4))]);
        let after = test(&[&[], &[0], &[1], &[2]], &[(3, Expected::Same(2))]);
        assert_eq!(weakened(&before, 3, Flaw::Assertion), Some(after));
    }

    #[test]
    fn the_focus_is_still_called_when_its_assertion_goes() {
        let before = test(&[&[], &[0], &[0]], &[(1, Expected::NotNull), (2, Expected::NotNull)]);
        assert_eq!(weakened(&before, 1, Flaw::Assertion), Some(test(&[&[], &[0], &[0]], &[(2, Expected::NotNull)])));
    }

    #[test]
    fn an_observer_that_throws_takes_those_that_use_it() {
        let before = test(&[&[], &[0], &[0], &[2]], &[(1, Expected::NotNull), (3, Expected::NotNull)]);
        assert_eq!(weakened(&before, 2, Flaw::Statement), Some(test(&[&[], &[0]], &[(1, Expected::NotNull)])));
    }

    #[test]
    fn nothing_is_left_without_the_set_up_or_the_last_assertion() {
        let before = test(&[&[], &[0]], &[(1, Expected::NotNull)]);
        assert_eq!(weakened(&before, 0, Flaw::Statement), None);
        assert_eq!(weakened(&before, 1, Flaw::Assertion), None);
    }

    #[test]
    fn an_exception_loses_its_message_before_its_test() {
        let throwing = |message| {
            let class = ClassName::new("java/lang/IllegalStateException");
            test(&[&[], &[0], &[0]], &[(1, Expected::throws(class, message)), (2, Expected::NotNull)])
        };
        assert_eq!(weakened(&throwing(Some(Text::from("at 12:00"))), 1, Flaw::Assertion), Some(throwing(None)));
        assert_eq!(weakened(&throwing(None), 1, Flaw::Assertion), None);
    }
}
