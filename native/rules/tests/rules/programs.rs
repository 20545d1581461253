use std::collections::BTreeMap;

use mockless_model::{Arg, ClassName, Expected, Literal, Op, OpKind, Program, TestCase, Type};
use mockless_rules::{Place, Rule, Violation, passes_null, violations_of_case};

use crate::{method, shop};

/// `new Cart("Ada")`, and then a call on it.
fn calling(name: &str, args: &[Literal]) -> Program {
    let (mut program, cart) = (Program::default(), Type::class("shop/Cart"));
    let constructor = Op::new(OpKind::Construct(method("Cart", "<init>")), Vec::new(), &cart);
    program.push(&constructor, vec![Arg::Literal(Literal::string("Ada"))]);
    let args = std::iter::once(Arg::Var(0)).chain(args.iter().cloned().map(Arg::Literal));
    program.push(&Op::new(OpKind::Call(method("Cart", name)), Vec::new(), &Type::INT), args.collect());
    program
}

fn violations(program: Program, expected: Expected) -> Vec<Violation> {
    violations_of_case(&shop().index, &TestCase::new(program, 1, BTreeMap::from([(1, expected)])))
}

#[test]
fn a_program_breaks_the_same_rules_as_source() {
    let worthless = |rule| [Violation { rule, place: Place::Statement(1), is_worthless: true }];
    let number = || Expected::Equals(Literal::Int(10));

    assert_eq!(violations(calling("doubled", &[]), number()), []);
    assert_eq!(violations(calling("limit", &[]), number()), worthless(Rule::TrivialSubject));
    assert_eq!(violations(calling("hashCode", &[]), number()), worthless(Rule::HashValue));
    assert_eq!(violations(calling("label", &[]), Expected::NotNull), worthless(Rule::VagueAssertions));
}

#[test]
fn a_null_pointer_exception_may_be_expected_only_of_a_call_that_is_given_null() {
    let thrown = || Expected::throws(ClassName::new("java/lang/NullPointerException"), None);
    let (with_null, without) = (calling("use", &[Literal::Null]), calling("label", &[]));

    assert!(passes_null(&with_null, 1) && !passes_null(&without, 1));
    assert_eq!(violations(with_null, thrown()), []);
    assert_eq!(violations(without, thrown())[0].rule, Rule::SetUpFailure);
}
