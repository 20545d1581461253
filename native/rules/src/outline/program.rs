//! Reads a program into an outline. Each statement is the step at the same position.

use mockless_index::ClassIndex;
use mockless_model::{Arg, Expected, Literal, OpKind, Program, TestCase, Type};

use super::{Action, Assertion, Claim, Outline, Step, Value};
use crate::Place;

impl<'a> Outline<'a> {
    pub fn of_case(index: &'a ClassIndex, case: &TestCase) -> Outline<'a> {
        let mut outline = Outline::of_program(index, &case.program, case.focus);
        for (position, step) in outline.steps.iter_mut().enumerate() {
            step.is_discarded &= !case.expected.contains_key(&position) && !case.compares_with(position);
        }
        for (&position, expected) in &case.expected {
            let (place, actual) = (Place::Statement(position), value(&case.program, &Arg::Var(position)));
            outline.assertions.push(Assertion { place, actual: actual.clone(), claim: claim(expected) });
            if let Expected::Throws { message: Some(message), .. } = expected {
                outline.assertions.push(Assertion { place, actual, claim: Claim::Says(message.clone()) });
            }
        }
        outline
    }

    /// The outline of a program that has no assertions yet.
    pub fn of_program(index: &'a ClassIndex, program: &Program, focus: usize) -> Outline<'a> {
        let steps: Vec<Step> = (0..program.len()).map(|position| step(program, position)).collect();
        let subject = (focus < steps.len()).then_some(focus);
        Outline { index, name: None, place: Place::Statement(focus), steps, subject, assertions: Vec::new() }
    }
}

fn step(program: &Program, position: usize) -> Step {
    let statement = &program.statements[position];
    let mut args: Vec<Value> = statement.args.iter().map(|arg| value(program, arg)).collect();
    let receiver = statement.op.has_receiver().then(|| args.remove(0));
    let action = match &statement.op.kind {
        OpKind::Construct(method) | OpKind::CallStatic(method) | OpKind::Call(method) => Action::Call(method.clone()),
        OpKind::GetStatic(field) | OpKind::GetField(field) => Action::Read(field.clone()),
        OpKind::SetField(field) => Action::Write(field.clone()),
        OpKind::ArrayOf | OpKind::ListOf | OpKind::SetOf => Action::Collect,
        _ => Action::Other,
    };
    let ty: Type = statement.op.returns.clone();
    Step {
        is_discarded: !program.is_used(position),
        ..Step::new(Place::Statement(position), action, receiver, args, Some(ty))
    }
}

/// What an argument is, behind any statements that only name or cast it.
fn value(program: &Program, arg: &Arg) -> Value {
    match arg {
        Arg::Literal(literal) => Value::Literal(literal.clone()),
        Arg::Var(var) => match (&program.statements[*var].op.kind, program.statements[*var].args.first()) {
            (OpKind::Value | OpKind::Cast, Some(inner)) => value(program, inner),
            _ => Value::Of(*var),
        },
    }
}

fn claim(expected: &Expected) -> Claim {
    match expected {
        Expected::Equals(literal) => Claim::Equals(Value::Literal(literal.clone())),
        Expected::StartsWith(text) | Expected::Contains(text) => Claim::Holds(text.clone()),
        Expected::Length(_) => Claim::Size,
        Expected::InstanceOf(class) => Claim::InstanceOf(Some(class.clone())),
        Expected::NotNull => Claim::NotNull,
        Expected::Throws { class, .. } => Claim::Throws(Some(class.clone())),
        Expected::Elements(_) | Expected::Value(_) => {
            Claim::Lists(expected.literals().iter().filter_map(Literal::text).collect())
        }
        _ => Claim::Other,
    }
}
