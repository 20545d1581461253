//! Writes `mockMvc.perform(…)` with its chain of `andExpect`. Each link is a step of its own, so that the gate can tell
//! from a line number which expectation failed.

use mockless_model::{ClassName, Exchange, Expected, OpKind, Request};

use super::Body;
use super::expression::Context;
use super::steps::{Action, Section};
use crate::assertion::Asserter;
use crate::layout::{BODY_INDENT, Expr};
use crate::typed::TypedExpr;
use crate::web::WebWriter;

/// The indentation of `.andExpect`, and of the calls that build the request.
const CHECK_INDENT: usize = BODY_INDENT + 8;
const BUILDER_INDENT: usize = BODY_INDENT + 16;
/// A request is written on one line only if it has at most this many calls after its first.
const MOST_CALLS_ON_LINE: usize = 2;

impl Body<'_, '_> {
    pub(super) fn exchange(&mut self, at: usize, exchange: &Exchange) {
        let statements = &self.test.program.statements;
        let is_check = |later: &usize| matches!(statements[*later].op.kind, OpKind::Exchange(_));
        let tail = if self.test.expected.range(at + 1..).any(|(later, _)| is_check(later)) { "" } else { ";" };
        let mut arguments = vec![TypedExpr { expr: Expr::text(""), ty: None }];
        arguments.extend(statements[at].args[1..].iter().map(|arg| self.argument(arg, Context::Open)));
        match exchange {
            Exchange::Request(request) => self.perform(at, request, &arguments, tail),
            Exchange::Check(check) => {
                let matcher = WebWriter { scope: self.scope, arguments: &arguments }.matcher(check);
                let link = Expr::Prefixed(".andExpect(".to_owned(), Box::new(matcher));
                let lines = link.lines(CHECK_INDENT, self.scope.width(), &format!("){tail}"));
                self.add(at, Section::Act, Action::Lines(lines));
            }
        }
    }

    fn perform(&mut self, at: usize, request: &Request, arguments: &[TypedExpr], tail: &str) {
        let mock_mvc = self.receiver(at).expr;
        let (start, links) = WebWriter { scope: self.scope, arguments }.request(request);
        let whole = links.iter().cloned().fold(start.clone(), Expr::dot);
        let call = mock_mvc.clone().invoke("perform", vec![whole]);
        if let Some(Expected::Throws { class, message, extent }) = self.test.expected.get(&at) {
            let (wrapper, thrown) =
                (crate::web::servlet_class(self.scope, "ServletException"), self.variables.fresh("thrown"));
            let mut asserter = Asserter { scope: self.scope, library: self.library, value_name: None };
            let message = message.as_ref().map(|text| (*extent, text));
            let (lines, checks) = asserter.throws_wrapped(&wrapper, class, message, call, &thrown);
            if checks.is_empty() {
                self.thrown.push(ClassName::new("java/lang/Exception"));
            }
            self.add(at, Section::Act, Action::Lines(lines));
            return checks.into_iter().for_each(|check| self.add(at, Section::Assert, Action::Assert(check)));
        }
        self.thrown.push(ClassName::new("java/lang/Exception"));
        let width = self.scope.width();
        let mut lines = call.lines(BODY_INDENT, width, tail);
        if lines.len() > 1 || links.len() > MOST_CALLS_ON_LINE {
            let end = |is_last: bool| if is_last { format!("){tail}") } else { String::new() };
            let head = Expr::Prefixed(format!("{}.perform(", mock_mvc.flat()), Box::new(start));
            lines = head.lines(BODY_INDENT, width, &end(links.is_empty()));
            for (position, link) in links.iter().enumerate() {
                let link = Expr::Prefixed(".".to_owned(), Box::new(link.clone()));
                lines.extend(link.lines(BUILDER_INDENT, width, &end(position + 1 == links.len())));
            }
        }
        self.add(at, Section::Act, Action::Lines(lines));
    }
}
