//! Lays out a method's statements as arrange, act and assert, with blank lines between those.

use crate::layout::{BODY_INDENT, Expr};

pub struct Step {
    /// The position of the program's statement that this step was written for.
    pub statement: usize,
    pub section: Section,
    pub action: Action,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Arrange,
    Act,
    Assert,
}

pub enum Action {
    Run(Expr),
    Assert(Expr),
    /// The declaration of a resource, which stays open to the end of the method.
    Open(Expr),
    /// Lines that are laid out already, with an indentation of [`BODY_INDENT`].
    Lines(Vec<String>),
}

/// For each [`Step`], its first and last line in the method, counted from 0, and its [`Step::statement`].
pub type Spans = Vec<(u32, u32, usize)>;

pub fn print(steps: &[Step], width: usize, lines: &mut Vec<String>) -> Spans {
    let (mut spans, mut indent) = (Vec::new(), BODY_INDENT);
    for (position, step) in steps.iter().enumerate() {
        let previous = position.checked_sub(1).map(|before| &steps[before]);
        if previous.is_some_and(|previous| previous.ends_block_before(step)) {
            lines.push(String::new());
        }
        let first = lines.len() as u32;
        match &step.action {
            Action::Run(expr) | Action::Assert(expr) => lines.extend(expr.statement(indent, width)),
            Action::Lines(own) => lines.extend(own.iter().map(|line| " ".repeat(indent - BODY_INDENT) + line)),
            Action::Open(declaration) => {
                let is_last = !steps.get(position + 1).is_some_and(Step::opens);
                let tail = if is_last { ") {" } else { ";" };
                lines.extend(match previous.is_some_and(Step::opens) {
                    true => declaration.lines(indent + 8, width, tail),
                    false => {
                        Expr::Prefixed("try (".to_owned(), Box::new(declaration.clone())).lines(indent, width, tail)
                    }
                });
                indent += if is_last { 4 } else { 0 };
            }
        }
        spans.push((first, lines.len() as u32 - 1, step.statement));
    }
    lines.extend((BODY_INDENT..indent).step_by(4).rev().map(|indent| " ".repeat(indent) + "}"));
    spans
}

impl Step {
    pub fn opens(&self) -> bool {
        matches!(self.action, Action::Open(_))
    }

    /// Whether a blank line follows this step: at the end of a section, or after assertions within the set-up.
    fn ends_block_before(&self, next: &Step) -> bool {
        let checks = |step: &Step| matches!(step.action, Action::Assert(_));
        !self.opens()
            && (self.section != next.section || (self.section == Section::Arrange && checks(self) && !checks(next)))
    }
}

impl Section {
    /// Where the assertions on a statement of this section go.
    pub fn checking(self) -> Section {
        if self == Section::Act { Section::Assert } else { self }
    }
}
