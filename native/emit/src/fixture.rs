//! The one printer of fixtures: their fields, and their set-up and tear-down methods, for every framework.

use std::collections::BTreeMap;

use mockless_java::frameworks::fixture_annotations;
use mockless_model::{FieldValue, Fixture, FixtureScope, Framework, Program, TestCase};

use crate::Refactoring;
use crate::body::{BodyOptions, Statements};
use crate::insertion::{Addition, Place};
use crate::names::variables::Variables;
use crate::scope::Scope;

pub const TEMP_DIR: &str = "org/junit/jupiter/api/io/TempDir";

/// The members that a test class needs for the fixture.
pub fn write(scope: &mut Scope, fixture: &Fixture) -> Vec<Addition> {
    let mut members = Vec::new();
    if !fixture.fields.is_empty() {
        members.push(Addition::new(Place::Fields, fields(scope, fixture)));
    }
    let [before, after] = fixture_annotations(scope.style.framework, fixture.scope);
    let mut assigned = BTreeMap::new();
    for field in &fixture.fields {
        if let FieldValue::SetUp(statement) = field.value {
            assigned.insert(statement, field.name.clone());
        }
    }
    let methods =
        [("setUp", before, &fixture.set_up, assigned), ("tearDown", after, &fixture.tear_down, BTreeMap::new())];
    for (name, annotation, program, assigned) in methods {
        if !program.is_empty() {
            let text = method(scope, fixture.scope, name, &annotation, program, assigned);
            members.push(Addition::new(Place::SetUp, text));
        }
    }
    members
}

/// The declarations of the fixture's fields, indented for the class body.
pub fn fields(scope: &mut Scope, fixture: &Fixture) -> String {
    let is_shared = fixture.scope == FixtureScope::Class;
    let modifier = if is_shared { "static " } else { "" };
    let mut lines = Vec::new();
    for field in &fixture.fields {
        let name = &field.name;
        match field.value {
            FieldValue::SetUp(statement) => {
                let ty = scope.ty(fixture.set_up.type_of(statement));
                lines.extend(scope.take_suppression());
                lines.push(format!("private {modifier}{ty} {name};"));
            }
            FieldValue::TempFolder if scope.style.framework == Framework::Jupiter => {
                lines.push(format!("@{}", scope.named(TEMP_DIR)));
                lines.push(format!("{modifier}{} {name};", scope.named("java/nio/file/Path")));
            }
            FieldValue::TempFolder => {
                lines.push(format!(
                    "@{}",
                    scope.named(if is_shared { "org/junit/ClassRule" } else { "org/junit/Rule" })
                ));
                let rule = scope.named("org/junit/rules/TemporaryFolder");
                lines.push(format!("public {modifier}final {rule} {name} = new {rule}();"));
            }
        }
    }
    lines.iter().map(|line| format!("    {line}\n")).collect()
}

/// `assigned` names the field that takes the result of a statement.
fn method(
    scope: &mut Scope,
    lifetime: FixtureScope,
    name: &str,
    annotation: &str,
    program: &Program,
    assigned: BTreeMap<usize, String>,
) -> String {
    let options = BodyOptions { fields: assigned, ..BodyOptions::new(Refactoring::Styled, Variables::default()) };
    let statements =
        Statements::write(scope, &TestCase::new(program.clone(), program.len(), BTreeMap::new()), &options);
    let (modifier, suffix) = if lifetime == FixtureScope::Class { ("static ", "Class") } else { ("", "") };
    // Without `alwaysRun`, TestNG skips a method that is not in the groups which it runs.
    let always = if scope.style.framework == Framework::TestNg { "(alwaysRun = true)" } else { "" };
    let mut lines = vec![format!("    @{}{always}", scope.named(annotation))];
    lines.extend(scope.take_suppression().map(|suppression| format!("    {suppression}")));
    lines.push(format!("    {}{modifier}void {name}{suffix}(){} {{", scope.style.visibility(), statements.throws));
    statements.print(&mut lines);
    lines.join("\n") + "\n    }\n"
}

#[cfg(test)]
mod tests {
    use mockless_index::fixtures;
    use mockless_model::{FixtureField, Member, Op, OpKind, Type};

    use super::*;
    use crate::Style;

    /// Prints a fixture that opens a `Shop` and closes it.
    fn check(framework: Framework, lifetime: FixtureScope, expected: &[&str]) {
        let project = fixtures::Fixture::builder().main(&["package p; class Shop { void close() {} }"]).build();
        let shop = Type::class("p/Shop");
        let owner = shop.class_name().unwrap().clone();
        let constructor = OpKind::Construct(Member { owner, name: "<init>".into(), descriptor: "()V".into() });
        let mut fixture = Fixture { scope: lifetime, ..Fixture::default() };
        let statement = fixture.set_up.push(&Op::new(constructor, Vec::new(), &shop), Vec::new());
        fixture.fields.push(FixtureField { name: "shop".to_owned(), value: FieldValue::SetUp(statement) });
        fixture.close_first("shop", &shop);
        let style = Style::new(framework, 11);

        let members = write(&mut Scope::new(&project.index, &style, "p", "ShopTest"), &fixture);

        let printed = members.iter().map(|member| member.text.split_whitespace().collect::<Vec<_>>().join(" "));
        assert_eq!(printed.collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_fixture_is_set_up_and_torn_down_around_each_test() {
        let expected = [
            "private Shop shop;",
            "@BeforeEach void setUp() { shop = new Shop(); }",
            "@AfterEach void tearDown() { shop.close(); }",
        ];
        check(Framework::Jupiter, FixtureScope::Test, &expected);
    }

    #[test]
    fn a_fixture_of_the_whole_class_is_static() {
        let expected = [
            "private static Shop shop;",
            "@BeforeClass public static void setUpClass() { shop = new Shop(); }",
            "@AfterClass public static void tearDownClass() { shop.close(); }",
        ];
        check(Framework::Junit4, FixtureScope::Class, &expected);
    }
}
