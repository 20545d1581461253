//! The tables of testing libraries and of the annotations that mark tests, fixtures and mocks.

use mockless_model::{ClassName, FixtureScope, Framework};
use serde::Serialize;

use crate::syntax::{Kind, Node};

/// What a testing library is for. `test-profile.json` shows these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Category {
    Core,
    Assertion,
    Mocking,
    Android,
    Api,
    Ui,
    Bdd,
}

pub struct Library {
    pub category: Category,
    pub name: &'static str,
    package: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Phase {
    SetUp,
    TearDown,
}

/// How often a fixture runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Timing {
    Suite,
    Class,
    EachTest,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MockKind {
    Whole,
    /// A spy, or a mock of static methods or constructors.
    Partial,
}

const fn library(category: Category, name: &'static str, package: &'static str) -> Library {
    Library { category, name, package }
}

/// Libraries by package. The first match decides, so `org.junit.jupiter` has to stand before `org.junit`.
const LIBRARIES: &[Library] = &[
    library(Category::Core, "JUnit Jupiter", "org.junit.jupiter"),
    library(Category::Core, "JUnit Platform", "org.junit.platform"),
    library(Category::Core, "JUnit 4", "org.junit"),
    library(Category::Core, "JUnit 3", "junit"),
    library(Category::Core, "TestNG", "org.testng"),
    library(Category::Core, "jqwik", "net.jqwik"),
    library(Category::Assertion, "AssertJ", "org.assertj"),
    library(Category::Assertion, "Hamcrest", "org.hamcrest"),
    library(Category::Assertion, "Truth", "com.google.common.truth"),
    library(Category::Assertion, "FEST", "org.fest.assertions"),
    library(Category::Assertion, "JSONassert", "org.skyscreamer.jsonassert"),
    library(Category::Assertion, "XMLUnit", "org.xmlunit"),
    library(Category::Assertion, "Awaitility", "org.awaitility"),
    library(Category::Assertion, "EqualsVerifier", "nl.jqno.equalsverifier"),
    library(Category::Assertion, "Reactor Test", "reactor.test"),
    library(Category::Assertion, "ArchUnit", "com.tngtech.archunit"),
    library(Category::Assertion, "ApprovalTests", "org.approvaltests"),
    library(Category::Mocking, "Mockito", "org.mockito"),
    library(Category::Mocking, "EasyMock", "org.easymock"),
    library(Category::Mocking, "PowerMock", "org.powermock"),
    library(Category::Mocking, "jMock", "org.jmock"),
    library(Category::Mocking, "MockK", "io.mockk"),
    library(Category::Mocking, "JMockit", "mockit"),
    library(Category::Mocking, "Mockito", "org.springframework.boot.test.mock.mockito"),
    library(Category::Mocking, "Mockito", "org.springframework.test.context.bean.override.mockito"),
    library(Category::Mocking, "WireMock", "com.github.tomakehurst.wiremock"),
    library(Category::Mocking, "MockServer", "org.mockserver"),
    library(Category::Mocking, "MockWebServer", "okhttp3.mockwebserver"),
    library(Category::Ui, "Espresso", "androidx.test.espresso"),
    library(Category::Ui, "Espresso", "android.support.test.espresso"),
    library(Category::Ui, "UI Automator", "androidx.test.uiautomator"),
    library(Category::Ui, "Selenium", "org.openqa.selenium"),
    library(Category::Ui, "Selenide", "com.codeborne.selenide"),
    library(Category::Ui, "Playwright", "com.microsoft.playwright"),
    library(Category::Ui, "Appium", "io.appium"),
    library(Category::Ui, "HtmlUnit", "org.htmlunit"),
    library(Category::Ui, "HtmlUnit", "com.gargoylesoftware.htmlunit"),
    library(Category::Ui, "TestFX", "org.testfx"),
    library(Category::Android, "AndroidX Test", "androidx.test"),
    library(Category::Android, "Android Test", "android.test"),
    library(Category::Android, "Android Test", "android.support.test"),
    library(Category::Android, "Robolectric", "org.robolectric"),
    library(Category::Api, "REST Assured", "io.restassured"),
    library(Category::Api, "REST Assured", "com.jayway.restassured"),
    library(Category::Api, "MockMvc", "org.springframework.test.web.servlet"),
    library(Category::Api, "WebTestClient", "org.springframework.test.web.reactive"),
    library(Category::Api, "TestRestTemplate", "org.springframework.boot.test.web.client"),
    library(Category::Api, "Jersey Test", "org.glassfish.jersey.test"),
    library(Category::Api, "Karate", "com.intuit.karate"),
    library(Category::Bdd, "Cucumber", "io.cucumber"),
    library(Category::Bdd, "Cucumber", "cucumber.api"),
    library(Category::Bdd, "JBehave", "org.jbehave"),
    library(Category::Bdd, "JGiven", "com.tngtech.jgiven"),
    library(Category::Bdd, "Serenity", "net.serenitybdd"),
];

/// The packages that frameworks and mock libraries are built on, and Spring's support for tests.
const SUPPORT_PACKAGES: &str = "net.bytebuddy org.opentest4j org.apiguardian org.springframework.boot.test \
    org.springframework.test.context org.springframework.test.util";
/// The annotations other than `@Test` that make a method a test.
const TEST_ANNOTATIONS: [(Framework, &str); 2] = [
    (Framework::Junit4, "Theory"),
    (Framework::Jupiter, "ParameterizedTest RepeatedTest TestFactory TestTemplate CartesianTest RetryingTest"),
];
/// The annotations that keep a test or a class from running.
pub const DISABLING_ANNOTATIONS: &[&str] = &["Disabled", "Ignore"];
/// The annotations of fixtures in JUnit 4, Jupiter and TestNG, in that order.
const FIXTURE_ANNOTATIONS: [(Phase, Timing, [&str; 3]); 6] = [
    (Phase::SetUp, Timing::EachTest, ["Before", "BeforeEach", "BeforeMethod"]),
    (Phase::SetUp, Timing::Class, ["BeforeClass", "BeforeAll", "BeforeClass"]),
    (Phase::SetUp, Timing::Suite, ["", "", "BeforeSuite BeforeTest BeforeGroups"]),
    (Phase::TearDown, Timing::EachTest, ["After", "AfterEach", "AfterMethod"]),
    (Phase::TearDown, Timing::Class, ["AfterClass", "AfterAll", "AfterClass"]),
    (Phase::TearDown, Timing::Suite, ["", "", "AfterSuite AfterTest AfterGroups"]),
];

/// The methods of mock libraries that make a mock, and then the annotations that do.
const MOCK_MAKERS: [(MockKind, &str, &str); 2] = [
    (
        MockKind::Whole,
        "mock createMock niceMock createNiceMock strictMock createStrictMock",
        "Mock MockBean MockitoBean InjectMock Mocked Injectable Capturing",
    ),
    (
        MockKind::Partial,
        "spy mockStatic mockConstruction partialMockBuilder createMockBuilder createPartialMock",
        "Spy SpyBean MockitoSpyBean InjectSpy",
    ),
];
/// The annotations by which a mock library fills a field with something other than a mock.
const MOCK_WIRING_ANNOTATIONS: &str = "InjectMocks Captor TestSubject";
/// The entry points of mock libraries, for code in which they are not imported.
pub const MOCK_CLASSES: &[&str] = &["Mockito", "BDDMockito", "PowerMockito", "EasyMock", "ArgumentCaptor", "Mockery"];

/// The library of a class, a package or an imported member, written with dots or slashes.
pub fn library_of(name: &str) -> Option<&'static Library> {
    LIBRARIES.iter().find(|library| is_within(name, library.package))
}

/// The framework that a qualified name belongs to, if it is one that we write tests for.
pub fn framework_of(name: &str) -> Option<Framework> {
    match library_of(name)?.name {
        "JUnit 4" => Some(Framework::Junit4),
        "JUnit Jupiter" => Some(Framework::Jupiter),
        "TestNG" => Some(Framework::TestNg),
        _ => None,
    }
}

/// Whether the class belongs to a test framework or an assertion library.
pub fn is_framework(class: &ClassName) -> bool {
    library_of(class.as_str()).is_some_and(|it| matches!(it.category, Category::Core | Category::Assertion))
}

pub fn is_mock_library(class: &ClassName) -> bool {
    library_of(class.as_str()).is_some_and(|it| it.category == Category::Mocking)
}

/// Whether the class only serves to write or run tests, so that a generated test must not build objects from it.
pub fn is_test_tool(class: &ClassName) -> bool {
    is_framework(class) || is_mock_library(class) || SUPPORT_PACKAGES.split(' ').any(|it| is_within(class.as_str(), it))
}

/// Whether a method has an annotation that makes it a test.
pub fn is_test(method: Node) -> bool {
    let marks_a_test = |name: &str| name == "Test" || framework_of_test_annotation(name).is_some();
    method.is(Kind::Method) && method.annotations().any(|(name, _)| marks_a_test(name))
}

/// Whether a method has `@Test` itself, and so takes no rows and runs once.
pub fn is_plain_test(method: Node) -> bool {
    method.is(Kind::Method) && method.is_annotated(&["Test"])
}

/// The framework that has a test annotation of this name. It is `None` for `Test`, which all three frameworks have.
pub fn framework_of_test_annotation(simple_name: &str) -> Option<Framework> {
    TEST_ANNOTATIONS.iter().find(|(_, names)| has_word(names, simple_name)).map(|&(framework, _)| framework)
}

/// When a method runs, if its annotations make it a fixture.
pub fn fixture(method: Node) -> Option<(Phase, Timing)> {
    method.annotations().find_map(|(name, _)| fixture_named(name))
}

/// When a method with this annotation runs.
pub fn fixture_named(annotation: &str) -> Option<(Phase, Timing)> {
    let mut rows = FIXTURE_ANNOTATIONS.iter();
    let &(phase, timing, _) = rows.find(|(.., columns)| columns.iter().any(|names| has_word(names, annotation)))?;
    Some((phase, timing))
}

/// The internal names of the annotations to write for a fixture's set-up and tear-down.
pub fn fixture_annotations(framework: Framework, scope: FixtureScope) -> [String; 2] {
    let timing = if scope == FixtureScope::Test { Timing::EachTest } else { Timing::Class };
    let package = framework.test_annotation().trim_end_matches("Test");
    [Phase::SetUp, Phase::TearDown].map(|phase| {
        let rows = FIXTURE_ANNOTATIONS.iter().filter(|row| (row.0, row.1) == (phase, timing));
        rows.map(|(.., names)| format!("{package}{}", names[framework as usize])).collect()
    })
}

/// What a mock library's method of this name makes.
pub fn mock_made_by(method: &str) -> Option<MockKind> {
    MOCK_MAKERS.iter().find(|(_, methods, _)| has_word(methods, method)).map(|&(kind, ..)| kind)
}

/// What an annotation of this name makes of a field or parameter.
pub fn mock_declared_by(annotation: &str) -> Option<MockKind> {
    MOCK_MAKERS.iter().find(|(.., annotations)| has_word(annotations, annotation)).map(|&(kind, ..)| kind)
}

/// Whether a mock library fills the fields and parameters that have this annotation.
pub fn is_mock_annotation(name: &str) -> bool {
    mock_declared_by(name).is_some() || has_word(MOCK_WIRING_ANNOTATIONS, name)
}

/// Whether a name, with dots or slashes, is a dotted package or class, or lies below it.
pub fn is_within(name: &str, outer: &str) -> bool {
    let is_separator = |byte: u8| matches!(byte, b'.' | b'/' | b'$');
    name.len() >= outer.len()
        && name.bytes().zip(outer.bytes()).all(|(own, other)| own == other || (other == b'.' && is_separator(own)))
        && name.as_bytes().get(outer.len()).is_none_or(|&next| is_separator(next))
}

/// Whether a list with spaces between its words holds this one.
pub fn has_word(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}
