//! Joins a test's assertions into an AssertJ chain or `assertAll`, if the project's own tests do so.

use mockless_model::{AssertionLibrary, ClassName, Origin};

use super::Body;
use super::plan::Placement;
use super::steps::{Action, Section};
use crate::assertion::library;
use crate::layout::Expr;
use crate::{Framework, Refactoring};

/// Assertions on these types are not chained, because AssertJ's `assertThat` for them has no `returns`.
const SPECIAL_SUBJECTS: [&str; 5] =
    ["java/lang/Iterable", "java/util/Map", "java/util/Iterator", "java/lang/CharSequence", "java/io/InputStream"];

impl Body<'_, '_> {
    pub(super) fn group_assertions(&mut self) {
        let style = self.scope.style;
        if self.options.level == Refactoring::Plain {
            return;
        }
        if style.conventions.chains_assertions && self.library == AssertionLibrary::AssertJ {
            self.chain();
        }
        let is_check =
            |step: &&super::Step| step.section == Section::Assert && matches!(step.action, Action::Assert(_));
        let count = self.steps.iter().rev().take_while(is_check).count();
        if style.conventions.groups_assertions && style.framework == Framework::Jupiter && count > 1 {
            let checks = self.steps.split_off(self.steps.len() - count);
            let statement = checks[0].statement;
            let lambdas = checks.into_iter().filter_map(|step| match step.action {
                Action::Assert(check) => Some(Expr::Prefixed("() -> ".to_owned(), Box::new(check))),
                _ => None,
            });
            let all = crate::junit::assertion(self.scope, "assertAll", lambdas.collect());
            self.add(statement, Section::Assert, Action::Assert(all));
        }
    }

    fn chain(&mut self) {
        let (index, program) = (self.scope.index, &self.test.program);
        let is_plain = |class: &ClassName| {
            index.class(class).is_some_and(|info| info.origin != Origin::Jdk && info.type_params.is_empty())
                && !SPECIAL_SUBJECTS.iter().any(|special| index.is_subclass(class, &ClassName::new(special)))
        };
        let mut classes = Vec::new();
        for (at, statement) in program.statements.iter().enumerate() {
            let name = match self.places[at] {
                Placement::Variable => Some(self.variables.name(at)),
                _ => statement.name(),
            };
            let class = statement.op.returns.class_name().filter(|class| is_plain(class));
            classes.extend(name.map(str::to_owned).zip(class));
        }
        for at in (1..self.steps.len()).rev() {
            let (Action::Assert(first), Action::Assert(second)) = (&self.steps[at - 1].action, &self.steps[at].action)
            else {
                continue;
            };
            // Work on a copy of the scope, so that a chain which is not used leaves no import behind.
            let draft = std::cell::RefCell::new(self.scope.clone());
            let type_of = |variable: &str| {
                classes.iter().find(|(name, _)| name == variable).map(|(_, class)| draft.borrow_mut().class(class))
            };
            if let Some(chain) = library::chained(first, second, &type_of) {
                *self.scope = draft.into_inner();
                self.steps[at - 1].action = Action::Assert(chain);
                self.steps.remove(at);
            }
        }
    }
}
