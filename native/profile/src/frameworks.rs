//! Testing frameworks, known by their packages.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::imports::{Import, is_within};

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

pub(crate) struct Framework {
    pub category: Category,
    pub name: &'static str,
    package: &'static str,
}

const fn framework(category: Category, name: &'static str, package: &'static str) -> Framework {
    Framework { category, name, package }
}

/// The first match decides, so each package is listed before any that contains it.
const FRAMEWORKS: &[Framework] = &[
    framework(Category::Core, "JUnit Jupiter", "org.junit.jupiter"),
    framework(Category::Core, "JUnit Platform", "org.junit.platform"),
    framework(Category::Core, "JUnit 4", "org.junit"),
    framework(Category::Core, "JUnit 3", "junit"),
    framework(Category::Core, "TestNG", "org.testng"),
    framework(Category::Core, "jqwik", "net.jqwik"),
    framework(Category::Assertion, "AssertJ", "org.assertj"),
    framework(Category::Assertion, "Hamcrest", "org.hamcrest"),
    framework(Category::Assertion, "Truth", "com.google.common.truth"),
    framework(Category::Assertion, "FEST", "org.fest.assertions"),
    framework(Category::Assertion, "JSONassert", "org.skyscreamer.jsonassert"),
    framework(Category::Assertion, "XMLUnit", "org.xmlunit"),
    framework(Category::Assertion, "Awaitility", "org.awaitility"),
    framework(Category::Assertion, "EqualsVerifier", "nl.jqno.equalsverifier"),
    framework(Category::Assertion, "Reactor Test", "reactor.test"),
    framework(Category::Assertion, "ArchUnit", "com.tngtech.archunit"),
    framework(Category::Assertion, "ApprovalTests", "org.approvaltests"),
    framework(Category::Mocking, "Mockito", "org.mockito"),
    framework(Category::Mocking, "EasyMock", "org.easymock"),
    framework(Category::Mocking, "PowerMock", "org.powermock"),
    framework(Category::Mocking, "jMock", "org.jmock"),
    framework(Category::Mocking, "JMockit", "mockit"),
    framework(Category::Mocking, "Mockito", "org.springframework.boot.test.mock.mockito"),
    framework(Category::Mocking, "Mockito", "org.springframework.test.context.bean.override.mockito"),
    framework(Category::Mocking, "WireMock", "com.github.tomakehurst.wiremock"),
    framework(Category::Mocking, "MockServer", "org.mockserver"),
    framework(Category::Mocking, "MockWebServer", "okhttp3.mockwebserver"),
    framework(Category::Ui, "Espresso", "androidx.test.espresso"),
    framework(Category::Ui, "Espresso", "android.support.test.espresso"),
    framework(Category::Ui, "UI Automator", "androidx.test.uiautomator"),
    framework(Category::Ui, "Selenium", "org.openqa.selenium"),
    framework(Category::Ui, "Selenide", "com.codeborne.selenide"),
    framework(Category::Ui, "Playwright", "com.microsoft.playwright"),
    framework(Category::Ui, "Appium", "io.appium"),
    framework(Category::Ui, "HtmlUnit", "org.htmlunit"),
    framework(Category::Ui, "HtmlUnit", "com.gargoylesoftware.htmlunit"),
    framework(Category::Ui, "TestFX", "org.testfx"),
    framework(Category::Android, "AndroidX Test", "androidx.test"),
    framework(Category::Android, "Android Test", "android.test"),
    framework(Category::Android, "Android Test", "android.support.test"),
    framework(Category::Android, "Robolectric", "org.robolectric"),
    framework(Category::Api, "REST Assured", "io.restassured"),
    framework(Category::Api, "REST Assured", "com.jayway.restassured"),
    framework(Category::Api, "MockMvc", "org.springframework.test.web.servlet"),
    framework(Category::Api, "WebTestClient", "org.springframework.test.web.reactive"),
    framework(Category::Api, "TestRestTemplate", "org.springframework.boot.test.web.client"),
    framework(Category::Api, "Jersey Test", "org.glassfish.jersey.test"),
    framework(Category::Api, "Karate", "com.intuit.karate"),
    framework(Category::Bdd, "Cucumber", "io.cucumber"),
    framework(Category::Bdd, "Cucumber", "cucumber.api"),
    framework(Category::Bdd, "JBehave", "org.jbehave"),
    framework(Category::Bdd, "JGiven", "com.tngtech.jgiven"),
    framework(Category::Bdd, "Serenity", "net.serenitybdd"),
];

/// The framework of a class, a package or an imported member.
pub(crate) fn of(name: &str) -> Option<&'static Framework> {
    FRAMEWORKS.iter().find(|framework| is_within(name, framework.package))
}

pub(crate) fn imported<'a>(
    imports: impl IntoIterator<Item = &'a Import>,
) -> BTreeMap<Category, BTreeSet<&'static str>> {
    let mut found: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for framework in imports.into_iter().filter_map(|import| of(&import.path)) {
        found.entry(framework.category).or_default().insert(framework.name);
    }
    found
}
