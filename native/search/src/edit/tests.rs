use std::collections::BTreeSet;
use std::sync::Arc;

use mockless_model::{ClassName, Member, Op, OpKind, Type};

use super::*;
use crate::chance::Chance;
use crate::executor::MOST_STATEMENTS;

#[test]
fn inserting_leaves_each_statement_its_inputs() {
    for_random_programs(|program, chance| {
        let position = chance.below(program.len() + 1);
        let mut edited = program.clone();

        let var = insert(&mut edited, position, |head| head.push(&call(999), Vec::new()));

        let mut expected = wiring(program);
        expected.insert(position, (999, Vec::new()));
        assert_eq!((var, wiring(&edited)), (position, expected));
    });
}

#[test]
fn an_appended_program_uses_only_its_own_variables() {
    for_random_programs(|program, chance| {
        let other = random_program(chance, 500);
        let mut joined = program.clone();

        assert_eq!(joined.append(&other), program.len());
        assert_eq!(wiring(&joined), [wiring(program), wiring(&other)].concat());
    });
}

#[test]
fn removing_takes_a_statement_and_exactly_those_that_depend_on_it() {
    for_random_programs(|program, chance| {
        let position = chance.below(program.len());
        let mut gone = BTreeSet::from([position as u32]);
        let mut expected = wiring(program);
        expected.retain(|(id, inputs)| {
            gone.extend(inputs.iter().any(|input| gone.contains(input)).then_some(*id));
            !gone.contains(id)
        });

        assert_eq!(wiring(&remove(program, 1 << position)), expected);
    });
}

#[test]
fn a_statement_with_its_inputs_stands_alone_and_has_nothing_spare() {
    for_random_programs(|program, chance| {
        let position = chance.below(program.len());

        let slice = keep(program, with_inputs(program, 1 << position));

        assert!(wiring(&slice).iter().all(|statement| wiring(program).contains(statement)));
        assert_eq!(wiring(&slice).last(), wiring(program).get(position));
        assert!((0..slice.len() - 1).all(|var| slice.is_used(var)));
    });
}

#[test]
fn a_recipe_stands_alone() {
    for_random_programs(|program, chance| {
        let var = chance.below(program.len());

        let needed = recipe(program, var, program.len());

        assert!(has(needed, var));
        assert_eq!(with_inputs(program, needed), needed);
    });
}

#[test]
fn a_recipe_has_the_set_up_of_its_inputs_but_no_later_or_unrelated_call() {
    let mut program = Program::default();
    let mut push = |vars: &[usize]| program.push(&call(0), vars.iter().copied().map(Arg::Var).collect());
    let builder = push(&[]);
    let set_up = push(&[builder]);
    let unrelated = push(&[]);
    let built = push(&[builder]);
    let _too_late_for_the_builder = push(&[builder]);
    let _on_another_object = push(&[unrelated]);
    let changed = push(&[built]);
    let end = push(&[built]);

    assert_eq!(recipe(&program, built, end), 1 << builder | 1 << set_up | 1 << built | 1 << changed);
}

#[test]
fn a_replaced_variable_is_no_longer_used() {
    for_random_programs(|program, chance| {
        let var = chance.below(program.len());
        let uses = program.statements.iter().flat_map(Statement::vars).filter(|used| *used == var).count();
        let mut edited = program.clone();

        replace_uses(&mut edited, var, &Arg::Literal(Literal::Null));

        assert!(!edited.is_used(var));
        assert_eq!(literals(&edited).filter(|(_, literal)| **literal == Literal::Null).count(), uses);
    });
}

#[test]
fn masks_reach_the_last_statement_of_the_longest_program() {
    assert_eq!((first(0), first(3), first(MOST_STATEMENTS)), (0, 0b111, u128::MAX));
    assert_eq!(rank(u128::MAX, MOST_STATEMENTS - 1), MOST_STATEMENTS - 1);
}

fn for_random_programs(check: impl Fn(&Program, &mut Chance)) {
    for seed in 0..200 {
        let mut chance = Chance::new(seed);
        check(&random_program(&mut chance, 0), &mut chance);
    }
}

/// Each statement has an operation of its own, by which it can be recognised after an edit.
fn random_program(chance: &mut Chance, first_id: u32) -> Program {
    let mut program = Program::default();
    for position in 0..chance.of([1, 2, 5, 12, 30, MOST_STATEMENTS]) {
        let args = (0..chance.below(3)).map(|_| match position > 0 && chance.odds(0.7) {
            true => Arg::Var(chance.below(position)),
            false => Arg::Literal(Literal::Int(7)),
        });
        program.push(&call(first_id + position as u32), args.collect());
    }
    program
}

fn call(id: u32) -> Arc<Op> {
    let method = Member { owner: ClassName::new("A"), name: "m".into(), descriptor: "()V".into() };
    Arc::new(Op { id, kind: OpKind::Call(method), params: Vec::new(), returns: Type::object(), type_args: Vec::new() })
}

/// Each statement's operation, with those of the earlier statements that it uses.
fn wiring(program: &Program) -> Vec<(u32, Vec<u32>)> {
    let wires = |(position, statement): (usize, &Statement)| {
        (statement.op.id, statement.vars().map(|var| program.statements[..position][var].op.id).collect())
    };
    program.statements.iter().enumerate().map(wires).collect()
}
