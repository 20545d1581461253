//! Writes the assertions and annotations of the project's test framework, as far as its version has them.

use mockless_model::ClassName;

use crate::layout::Expr;
use crate::scope::Scope;
use crate::{EmitError, Framework, literal};

/// Writes a call of one of the framework's assertions. `arguments` are in JUnit's order, with the expected value first.
pub fn assertion(scope: &mut Scope, name: &str, mut arguments: Vec<Expr>) -> Expr {
    let framework = scope.style.framework;
    let mut name = name;
    if framework == Framework::TestNg && ["assertEquals", "assertArrayEquals", "assertSame"].contains(&name) {
        arguments.swap(0, 1);
        name = if name == "assertSame" { name } else { "assertEquals" };
    }
    Expr::call(scope.assertion(&[framework.assertions()], name), arguments)
}

/// Whether the framework has an assertion of this name whose descriptor starts with `descriptor`.
pub fn offers(scope: &Scope, name: &str, descriptor: &str) -> bool {
    let class = scope.index.class(&ClassName::new(scope.style.framework.assertions()));
    class.is_some_and(|class| class.methods.iter().any(|m| &*m.name == name && m.descriptor.starts_with(descriptor)))
}

pub fn test_annotation(scope: &mut Scope) -> String {
    format!("@{}", scope.named(scope.style.framework.test_annotation()))
}

/// Writes the annotation that tags a test. JUnit 4 has no string tags, so there the tag has to name a category class.
pub fn tag_annotation(scope: &mut Scope, tag: &str) -> Result<String, EmitError> {
    let text = literal::write(&mut scope.clone(), &mockless_model::Literal::string(tag)).flat();
    match scope.style.framework {
        Framework::Jupiter => return Ok(format!("@{}({text})", scope.named("org/junit/jupiter/api/Tag"))),
        Framework::TestNg => return Ok(format!("{}(groups = {text})", test_annotation(scope))),
        Framework::Junit4 => {}
    }
    let mut classes = scope.index.named(tag.rsplit(['.', '$']).next().unwrap_or(tag));
    classes.retain(|class| !tag.contains('.') || class.binary() == tag || scope.index.source_name(class) == tag);
    classes.retain(|class| scope.index.is_accessible(class, scope.package));
    let [category] = classes.as_slice() else { return Err(EmitError::UnknownCategory(tag.to_owned())) };
    Ok(format!("@{}({}.class)", scope.named("org/junit/experimental/categories/Category"), scope.class(category)))
}
