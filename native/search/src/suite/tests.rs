//! Shrinking and the choice of assertions, on the account that `crate::tests` models.

use mockless_model::Program;

use super::shrink::Job;
use super::*;
use crate::tests::{InMemory, MUTANTS, PROBES, id, parse, print, print_test, subject};
use crate::{Budget, Seed};

#[test]
fn shrinking_drops_the_calls_that_the_goal_does_not_need() {
    check_shrunk(
        r#"new("Ada"); v0.setLimit(3); fee(1); v0.deposit(2); v0.getOwner()"#,
        &["deposit adds"],
        r#"new("Ada"); v0.deposit(2)"#,
    );
}

#[test]
fn shrinking_keeps_the_call_that_sets_up_the_state() {
    check_shrunk(
        r#"new("Ada"); v0.deposit(4); v0.deposit(5); v0.withdraw(3)"#,
        &["withdraw subtracts"],
        r#"new("Ada"); v0.deposit(4); v0.withdraw(3)"#,
    );
}

#[test]
fn a_number_becomes_as_round_as_its_branch_allows() {
    check_natural("fee(48611)", &["fee is waived"], "fee(40000)");
    check_natural("fee(4861)", &["fee is due"], "fee(25)");
    check_natural("unlock(48611)", &["unlock opens"], "unlock(48611)");
}

#[test]
fn a_garbled_text_or_a_needless_null_becomes_a_text_that_suits_the_parameters_name() {
    for program in [r#"new("x#~q"); v0.deposit(1)"#, "new(null); v0.deposit(1)"] {
        check_natural(program, &["deposit adds"], r#"new("Ada Lovelace"); v0.deposit(25)"#);
    }
}

#[test]
fn texts_that_must_stay_equal_change_together() {
    let natural = r#"new("Ada Lovelace"); v0.sameOwner("Ada Lovelace")"#;
    check_natural(r#"new("x#~q"); v0.sameOwner("x#~q")"#, &["sameOwner agrees"], natural);
}

#[test]
fn equal_numbers_come_to_differ_unless_a_kill_needs_them_equal() {
    let program = r#"new("Ada"); v0.deposit(1); v0.withdraw(1)"#;
    let with = |balance: i32| format!(r#"new("Ada Lovelace"); v0.deposit({balance}); v0.withdraw(25)"#);
    check_natural(program, &["withdraw subtracts"], &with(40));
    check_natural(program, &["withdraw refuses the whole balance"], &with(25));
}

#[test]
fn a_refusal_stays_one() {
    check_natural(r#"new("Ada"); v0.deposit(-4711)"#, &["<init>"], r#"new("Ada Lovelace"); v0.deposit(0)"#);
}

#[test]
fn a_computed_argument_becomes_a_literal() {
    check_shrunk(r#"fee(7); new("Ada"); v1.deposit(v0)"#, &["deposit adds"], r#"new("Ada"); v0.deposit(3)"#);
}

#[test]
fn shrinking_keeps_what_a_kill_needs_beyond_coverage() {
    let program = r#"new("Ada"); v0.deposit(4); v0.withdraw(4)"#;
    check_shrunk(program, &["deposit adds", "withdraw refuses the whole balance"], program);
    check_shrunk(program, &["deposit adds"], r#"new("Ada"); v0.deposit(4)"#);
}

#[test]
fn a_result_is_asserted_and_no_getter_beside_it() {
    check_asserted(r#"new("Ada"); v0.withdraw(2)"#, &[], r#"new("Ada"); v0.withdraw(2) == false"#);
}

#[test]
fn a_void_call_is_shown_by_all_that_it_changed_and_nothing_else() {
    let program = r#"new("Ada"); v0.deposit(7)"#;
    check_asserted(program, &[], &format!("{program}; v0.getBalance() == 7; v0.getDeposits() == 1"));
}

#[test]
fn a_setter_that_changes_nothing_gives_no_test() {
    check_asserted(r#"new("Ada"); v0.setLimit(0)"#, &[], NO_TEST);
}

#[test]
fn a_new_object_is_shown_without_its_default_values() {
    check_asserted(r#"new("Ada")"#, &[], r#"new("Ada"); v0.getOwner() == "Ada""#);
}

#[test]
fn a_result_does_not_excuse_a_change_from_being_asserted() {
    let program = r#"new("Ada"); v0.deposit(4); v0.withdraw(4)"#;
    check_asserted(program, &["withdraw adds"], &format!("{program} == true; v0.getBalance() == 0"));
}

#[test]
fn a_refusal_asserts_the_state_that_the_call_changes_in_another_test() {
    let test = with_builder(r#"new("Ada"); v0.deposit(4); v0.withdraw(3)"#, |builder, granted| {
        let refused = parse(&builder.composer.catalog, r#"new("Ada"); v0.deposit(4); v0.withdraw(9)"#);
        let draft = builder.drafts(&[granted, refused])?.pop().flatten().expect("a draft");
        builder.assert(&draft, &[])
    });

    let expected = r#"new("Ada"); v0.deposit(4); v0.withdraw(9) == false; v0.getBalance() == 4"#;
    assert_eq!(print_test(&test.unwrap()), expected);
}

#[test]
fn a_deliberate_exception_is_expected_with_its_message_and_ends_the_test() {
    check_asserted(
        r#"new("Ada"); v0.deposit(0); v0.getBalance()"#,
        &[],
        r#"new("Ada"); v0.deposit(0) throws IllegalArgumentException: too small"#,
    );
}

#[test]
fn an_accidental_exception_gives_no_test() {
    check_asserted(r#"new("Ada"); v0.sameOwner(null)"#, &[], NO_TEST);
}

#[test]
fn a_result_that_moves_with_the_clock_gives_no_test() {
    check_asserted("hour()", &[], NO_TEST);
}

#[test]
fn a_call_with_no_effect_does_not_borrow_an_unrelated_assertion() {
    check_asserted("audit()", &[], NO_TEST);
    check_asserted("fee(1); audit()", &[], NO_TEST);
}

const NO_TEST: &str = "no test";

/// `goals` name the probes that the program must still hit and the mutants that it must still kill.
#[track_caller]
fn check_shrunk(program: &str, goals: &[&str], expected: &str) {
    let job = job(goals);

    let shrunk = with_builder(program, |builder, program| builder.shrink(&program, &job, false));

    assert_eq!(print(&shrunk).join("; "), expected);
}

#[track_caller]
fn check_natural(program: &str, goals: &[&str], expected: &str) {
    let natural = with_builder(program, |builder, program| {
        let mut draft = builder.drafts(&[program])?.pop().flatten().expect("a draft");
        builder.make_natural(&mut draft, &job(goals), 1)?;
        Ok(draft.base)
    });

    assert_eq!(print(&natural).join("; "), expected);
}

#[track_caller]
fn job(goals: &[&str]) -> Job {
    let among = |names: &'static [&str]| goals.iter().filter(|it| names.contains(it)).map(|it| id(names, it));
    let job = Job { probes: among(&PROBES).collect(), mutants: among(&MUTANTS).collect() };
    assert_eq!(job.probes.count_ones(..) + job.mutants.len(), goals.len(), "an unknown goal");
    job
}

/// The test is to kill these mutants, which is checked by running it against them.
#[track_caller]
fn check_asserted(program: &str, mutants: &[&str], expected: &str) {
    let mut mutants: Vec<usize> = mutants.iter().map(|name| id(&MUTANTS, name)).collect();
    mutants.sort_unstable();

    let test = with_builder(program, |builder, program| {
        let Some(mut draft) = builder.drafts(&[program])?.pop().flatten() else { return Ok(NO_TEST.to_owned()) };
        builder.run_mutants(&mut draft, &Vec::from_iter(0..MUTANTS.len()))?;
        let test = builder.assert(&draft, &mutants)?.expect("assertions that hold");
        assert_eq!(builder.kills_of(&test, &mutants)?, mutants);
        Ok(print_test(&test))
    });

    assert_eq!(test, expected);
}

fn with_builder<T>(program: &str, act: impl FnOnce(&mut SuiteBuilder, Program) -> Result<T, Stopped>) -> T {
    let (subject, layout, mut executor) = (subject(), InMemory::layout(), InMemory::default());
    let mut composer = Composer::new(&subject, &layout, Seed(1));
    let mut meter = Meter::new(&mut executor, Budget::Executions(1));
    let program = parse(&composer.catalog, program);
    act(&mut SuiteBuilder::new(&mut composer, &mut meter, &FixedBitSet::new()), program).unwrap()
}
