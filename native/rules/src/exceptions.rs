//! A test expects an exception that the project means for that input, and never a failure of its own set-up.

use mockless_index::ClassIndex;
use mockless_java::exceptions::SET_UP_FAILURES;
use mockless_java::frameworks::has_word;
use mockless_model::{Arg, ClassName, Literal, OpKind, Origin, Program, Text};

use crate::methods::{LOMBOK_NULL_CHECK, is_used_by_project, origin};
use crate::outline::{Action, Claim, Outline, Step, Value};
use crate::{Rule, Violation};

pub(crate) fn check(test: &Outline) -> Vec<Violation> {
    let message =
        test.assertions.iter().find_map(|it| if let Claim::Says(text) = &it.claim { Some(text) } else { None });
    let mut found = Vec::new();
    for assertion in &test.assertions {
        let (Claim::Throws(Some(class)), Value::Of(at)) = (&assertion.claim, &assertion.actual) else { continue };
        if is_set_up_failure(test, *at, class, message) {
            found.push(Rule::SetUpFailure.at(assertion.place).worthless_if(true));
        } else if message.is_some_and(|text| text.to_string().ends_with(LOMBOK_NULL_CHECK)) {
            found.push(Rule::GeneratedSubject.at(assertion.place).worthless_if(true));
        } else if origin(test.index, class) == Some(Origin::Dependency) && !is_used_by_project(test.index, class) {
            found.push(Rule::ForeignException.at(assertion.place));
        }
    }
    found
}

/// Whether the exception that statement `at` throws comes of something that the statements before it left out.
pub fn blames_set_up(
    index: &ClassIndex,
    program: &Program,
    at: usize,
    class: &ClassName,
    message: Option<&Text>,
) -> bool {
    is_set_up_failure(&Outline::of_program(index, program, at), at, class, message)
}

/// Whether statement `at` is given `null`, by itself or as an element. It is quick enough to ask of every run.
pub fn passes_null(program: &Program, at: usize) -> bool {
    program.statements[at].args.iter().any(|arg| match arg {
        Arg::Literal(literal) => *literal == Literal::Null,
        Arg::Var(var) => {
            let op = &program.statements[*var].op;
            (op.takes_any_number() || matches!(op.kind, OpKind::Value | OpKind::Cast)) && passes_null(program, *var)
        }
    })
}

fn is_set_up_failure(test: &Outline, at: usize, class: &ClassName, message: Option<&Text>) -> bool {
    let mut lineage = test.index.supertypes(class).into_iter().chain([class.clone()]);
    if lineage.any(|it| has_word(SET_UP_FAILURES, it.local())) {
        return true;
    }
    if may_pass_null(test, &test.steps[at]) {
        return false;
    }
    let has_null = |step: &Step| step.args.contains(&Value::Literal(Literal::Null));
    let speaks_of_null = message.is_some_and(|text| text.to_string().to_lowercase().contains("null"));
    class.is("java/lang/NullPointerException") || (speaks_of_null && test.steps[..at].iter().any(has_null))
}

fn may_pass_null(test: &Outline, step: &Step) -> bool {
    step.args.iter().any(|arg| match arg {
        Value::Literal(literal) => *literal == Literal::Null,
        Value::Of(position) => {
            test.steps[*position].action == Action::Collect && may_pass_null(test, &test.steps[*position])
        }
        Value::Unknown => true,
    })
}
