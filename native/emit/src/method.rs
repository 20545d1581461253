//! Writes a test method, from its annotations to its closing brace.

use crate::body::{Spans, Statements};
use crate::layout::Expr;
use crate::names::conventions;
use crate::scope::Scope;
use crate::structure::{self, TestPlan};
use crate::{Framework, Refactoring, junit, literal};

pub struct Method {
    pub text: String,
    pub spans: Spans,
    /// The source of the method that supplies a parameterised test's rows, if it needs one.
    pub provider: Option<String>,
}

/// A test's name in plain camel case, from which its display name is made, and in the project's naming style.
pub struct Name {
    pub plain: String,
    pub styled: String,
}

pub fn write(scope: &mut Scope, plan: &mut TestPlan, name: &Name) -> Method {
    let provider_name = format!("{}Cases", name.plain);
    let (mut annotations, provider) = match &plan.table {
        Some(table) => table.source(scope, &provider_name),
        None => (vec![junit::test_annotation(scope)], None),
    };
    annotations.splice(1..1, further_annotations(scope, &name.plain, &plan.title.method));
    let parameters = plan.table.as_ref().map(|table| table.parameters(scope)).unwrap_or_default();
    structure::name_expected_values(scope, plan);
    let statements = Statements::write(scope, &plan.case, &plan.options);
    annotations.extend(scope.take_suppression());

    let mut lines: Vec<String> = annotations.iter().map(|annotation| format!("    {annotation}")).collect();
    let head = format!("{}void {}", scope.style.visibility(), name.styled);
    let tail = format!("{} {{", statements.throws);
    match parameters.is_empty() {
        true if 6 + head.len() + tail.len() > scope.width() && !statements.throws.is_empty() => {
            lines.extend([format!("    {head}()"), format!("           {tail}")]);
        }
        true => lines.push(format!("    {head}(){tail}")),
        false => {
            lines.extend(Expr::call(head, parameters.iter().map(Expr::text).collect()).lines(4, scope.width(), &tail))
        }
    }
    let spans = statements.print(&mut lines);
    let spans = if plan.options.level < Refactoring::Shared { spans } else { Spans::new() };
    Method { text: lines.join("\n") + "\n    }\n", spans, provider }
}

/// The annotations that follow `@Test`: a display name if the project uses those, and the tag if the class is a
/// person's and so cannot carry it.
pub fn further_annotations(scope: &mut Scope, plain: &str, method: &str) -> Vec<String> {
    let (style, mut annotations) = (scope.style, Vec::new());
    if style.conventions.display_names && style.framework == Framework::Jupiter {
        let text = literal::quoted(scope, &conventions::sentence(plain, method));
        annotations.push(format!("@{}({text})", scope.named("org/junit/jupiter/api/DisplayName")));
    }
    if style.appends
        && style.framework != Framework::TestNg
        && let Some(tag) = &style.tag
    {
        annotations.extend(junit::tag_annotation(scope, tag).ok());
    }
    annotations
}
