//! The ways in which tests make mocks.

use mockless_analysis::syntax::Node;
use serde::Serialize;

use crate::names::has_word;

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

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Double {
    Whole,
    Partial,
}

const FACTORIES: [(Double, &str); 2] = [
    (Double::Whole, "mock createMock niceMock createNiceMock strictMock createStrictMock"),
    (Double::Partial, "spy mockStatic mockConstruction partialMockBuilder createMockBuilder createPartialMock"),
];
const ANNOTATIONS: [(Double, &str); 2] = [
    (Double::Whole, "Mock MockBean MockitoBean InjectMock Mocked Injectable Capturing"),
    (Double::Partial, "Spy SpyBean MockitoSpyBean InjectSpy"),
];

/// The kind of mock that a mocking framework's method of this name makes.
pub(crate) fn made_by(method: &str) -> Option<Double> {
    FACTORIES.iter().find(|(_, names)| has_word(names, method)).map(|&(double, _)| double)
}

/// The kind of mock that a field or parameter is annotated as, and that annotation.
pub(crate) fn declared_by(declaration: Node<'_>) -> Option<(Double, Node<'_>)> {
    declaration.annotations().find_map(|(name, annotation)| {
        ANNOTATIONS.iter().find(|(_, names)| has_word(names, name)).map(|&(double, _)| (double, annotation))
    })
}
