//! The ways in which tests make mocks.

use mockless_java::frameworks::{MockKind, mock_declared_by};
use mockless_java::syntax::Node;
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Mock {
    /// The binary name of the mocked class, or `None` if the source does not show it.
    pub class: Option<String>,
    pub framework: Option<&'static str>,
    /// Whether it is a spy, or a mock of static methods or constructors. No real object can replace those.
    pub is_partial: bool,
    pub place: String,
}

/// The kind of mock that an annotation such as `@Mock` or `@Spy` makes of a field or parameter, and that annotation.
pub(crate) fn declared_by(declaration: Node<'_>) -> Option<(MockKind, Node<'_>)> {
    declaration.annotations().find_map(|(name, annotation)| Some((mock_declared_by(name)?, annotation)))
}
