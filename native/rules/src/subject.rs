//! A test calls a method with logic, in a state that a caller can reach.

use mockless_model::{Flags, Member, Type};

use crate::outline::{Action, Outline, Step};
use crate::{Rule, Trivial, Violation, triviality};

pub(crate) fn check(test: &Outline) -> Vec<Violation> {
    let mutators = test.set_up().iter().filter_map(|step| hidden_mutator(test, step));
    trivial_subject(test).into_iter().chain(mutators).collect()
}

fn trivial_subject(test: &Outline) -> Option<Violation> {
    let step = &test.steps[test.subject?];
    let rule = match &step.action {
        Action::Call(method) if triviality(test.index, method)? == Trivial::Generated => Rule::GeneratedSubject,
        Action::Call(_) | Action::Read(_) => Rule::TrivialSubject,
        _ => return None,
    };
    // A getter may show what another call did. Then the test is only about the wrong call.
    let has_logic = |step: &Step| match &step.action {
        Action::Call(method) => test.is_own(method) && triviality(test.index, method).is_none(),
        _ => false,
    };
    Some(rule.at(step.place).worthless_if(!test.steps.iter().any(has_logic)))
}

fn hidden_mutator(test: &Outline, step: &Step) -> Option<Violation> {
    let flags = match &step.action {
        Action::Call(method) if triviality(test.index, method) == Some(Trivial::Setter) => {
            test.index.resolve_method(method)?.info.flags
        }
        Action::Write(field) => flags_of(test, field)?,
        _ => return None,
    };
    // The other classes of a package may call what is package-private, so that state is one that a caller can reach.
    (!flags.is_public()).then(|| Rule::HiddenMutator.at(step.place).worthless_if(flags.is_protected()))
}

fn flags_of(test: &Outline, field: &Member) -> Option<Flags> {
    let fields = test.index.fields(&Type::class(field.owner.as_str()));
    fields.iter().find(|it| it.info.name == field.name).map(|it| it.info.flags)
}
