//! What the project's version of JUnit offers.

use mockless_model::ClassName;

use crate::layout::Expr;
use crate::scope::Scope;
use crate::{EmitError, Framework, literal};

fn assertions(scope: &Scope) -> &'static str {
    match scope.style.framework {
        Framework::Junit4 => "org/junit/Assert",
        Framework::Jupiter => "org/junit/jupiter/api/Assertions",
    }
}

pub fn assertion(scope: &mut Scope, name: &str, arguments: Vec<Expr>) -> Expr {
    Expr::call(scope.static_member(assertions(scope), name), arguments)
}

/// Whether there is an assertion of this name whose descriptor starts so.
pub fn offers(scope: &Scope, name: &str, descriptor: &str) -> bool {
    let class = scope.index.class(&ClassName::new(assertions(scope)));
    class.is_some_and(|class| class.methods.iter().any(|m| &*m.name == name && m.descriptor.starts_with(descriptor)))
}

pub fn has_assert_throws(scope: &Scope) -> bool {
    scope.style.framework == Framework::Jupiter || offers(scope, "assertThrows", "(")
}

pub fn test_annotation(scope: &mut Scope) -> String {
    let class = match scope.style.framework {
        Framework::Junit4 => "org/junit/Test",
        Framework::Jupiter => "org/junit/jupiter/api/Test",
    };
    format!("@{}", scope.named(class))
}

/// Of test classes and methods.
pub fn visibility(scope: &Scope) -> &'static str {
    if scope.style.framework == Framework::Junit4 { "public " } else { "" }
}

/// JUnit 4 has no string tags, so there the tag has to name a category class.
pub fn tag_annotation(scope: &mut Scope, tag: &str) -> Result<String, EmitError> {
    if scope.style.framework == Framework::Jupiter {
        let text = literal::write(scope, &mockless_model::Literal::string(tag));
        return Ok(format!("@{}({})", scope.named("org/junit/jupiter/api/Tag"), text.flat()));
    }
    let mut classes = scope.index.named(tag.rsplit(['.', '$']).next().unwrap_or(tag));
    classes.retain(|class| !tag.contains('.') || class.binary() == tag || scope.index.source_name(class) == tag);
    classes.retain(|class| scope.index.is_accessible(class, scope.package));
    let [category] = classes.as_slice() else { return Err(EmitError::UnknownCategory(tag.to_owned())) };
    Ok(format!("@{}({}.class)", scope.named("org/junit/experimental/categories/Category"), scope.class(category)))
}
