//! The one printer of fixtures: their fields, and their set-up and tear-down methods, for every framework.

use std::collections::BTreeMap;
use std::sync::Arc;

use mockless_java::frameworks::{Phase, fixture_annotations};
use mockless_java::tokens;
use mockless_model::{Block, CleanUp, FieldValue, Fixture, FixtureScope, Framework, Piece, Program};

use crate::Refactoring;
use crate::block_text;
use crate::body::{BodyOptions, Statements};
use crate::insertion::{Addition, Place};
use crate::layout::BODY_INDENT;
use crate::members::Members;
use crate::names::variables::Variables;
use crate::names::words;
use crate::scope::Scope;

pub const TEMP_DIR: &str = "org/junit/jupiter/api/io/TempDir";

/// What a block with a clean-up has the fixture do.
pub struct Chore {
    pub block: Arc<Block>,
    pub clean_up: CleanUp,
    /// The name that [`CleanUp::field`] has in this class.
    pub field: Option<String>,
    /// The helper method that gives the field its value, if that takes more than one expression.
    pub maker: Option<String>,
}

/// The members that a new test class needs for the fixture and the chores, with one set-up and one tear-down method.
pub fn write(scope: &mut Scope, fixture: &Fixture, chores: &[Chore], members: &mut Members) -> Vec<Addition> {
    let declared = chores.iter().map(|chore| chore.declaration(scope)).collect::<String>() + &fields(scope, fixture);
    let mut additions = Vec::from_iter((!declared.is_empty()).then(|| Addition::new(Place::Fields, declared)));
    let suffix = if fixture.scope == FixtureScope::Class { "Class" } else { "" };

    let mut set_up = Method::default();
    chores.iter().for_each(|chore| set_up.add_set_up(scope, chore));
    let mut assigned = BTreeMap::new();
    for field in &fixture.fields {
        if let FieldValue::SetUp(statement) = field.value {
            assigned.insert(statement, field.name.clone());
        }
    }
    let mut taken = Variables::default();
    taken.reserve(chores.iter().filter_map(|chore| chore.field.as_deref()));
    taken.reserve(scope.inherited_fields().iter().map(String::as_str));
    fixture.locals.iter().for_each(|(statement, name)| taken.give(*statement, name));
    set_up.add_program(scope, &fixture.set_up, assigned, taken);
    let names = [format!("setUp{suffix}"), "setUpFixture".to_owned()];
    additions.extend(set_up.print(scope, fixture.scope, Phase::SetUp, &names, members));

    // What needs no field is cleared first, so that a `close` which throws cannot keep it from running.
    let mut tear_down = Method::default();
    let (held, loose): (Vec<&Chore>, Vec<&Chore>) = chores.iter().partition(|chore| chore.field.is_some());
    loose.iter().for_each(|chore| tear_down.add_tear_down(scope, chore));
    tear_down.add_program(scope, &fixture.tear_down, BTreeMap::new(), Variables::default());
    held.iter().rev().for_each(|chore| tear_down.add_tear_down(scope, chore));
    let names = [format!("tearDown{suffix}"), "tearDownFixture".to_owned()];
    additions.extend(tear_down.print(scope, fixture.scope, Phase::TearDown, &names, members));
    additions
}

/// The members that an existing test class needs for the chores. Each gets methods of its own, since no line may change.
pub fn write_apart(scope: &mut Scope, chores: &[Chore], members: &mut Members) -> Vec<Addition> {
    let mut additions = Vec::new();
    for chore in chores {
        if let Some(field) = &chore.field {
            additions.push(Addition::new(Place::Fields, chore.declaration(scope)));
            let mut set_up = Method::default();
            set_up.add_set_up(scope, chore);
            let name = format!("setUp{}", words::capitalised(field));
            additions.extend(set_up.print(scope, FixtureScope::Test, Phase::SetUp, &[name], members));
        }
        let mut tear_down = Method::default();
        tear_down.add_tear_down(scope, chore);
        let names = std::slice::from_ref(&chore.clean_up.name);
        additions.extend(tear_down.print(scope, FixtureScope::Test, Phase::TearDown, names, members));
    }
    additions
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

impl Chore {
    /// Has `add_helper` write the block and name it, unless its body is one expression that can be assigned to the field.
    pub fn add_maker(&mut self, add_helper: impl FnOnce(&Arc<Block>) -> String) {
        let has_lines = |piece: &Piece| matches!(piece, Piece::Text(text) if text.trim_end().contains(";\n"));
        let returns_at_once =
            matches!(self.block.body.0.first(), Some(Piece::Text(text)) if text.starts_with("return "));
        let is_expression =
            returns_at_once && !self.block.body.0.iter().any(has_lines) && self.block.declarations.is_empty();
        if self.field.is_some() && !is_expression {
            let maker = Arc::new(Block { clean_up: None, ..(*self.block).clone() });
            self.maker = Some(add_helper(&maker));
        }
    }

    pub fn tear_down(&self, scope: &mut Scope) -> String {
        let text = block_text::print(scope, &self.clean_up.body, &self.block);
        match (&self.clean_up.field, &self.field) {
            (Some(wanted), Some(name)) => tokens::renamed(&text, wanted, name),
            _ => text,
        }
    }

    fn declaration(&self, scope: &mut Scope) -> String {
        let Some(name) = &self.field else { return String::new() };
        let ty = scope.ty(&self.block.returns);
        let suppression = scope.take_suppression().map(|line| format!("    {line}\n")).unwrap_or_default();
        format!("{suppression}    private {ty} {name};\n")
    }
}

/// The body of a set-up or tear-down method.
#[derive(Default)]
struct Method {
    lines: Vec<String>,
    /// The `throws` clause with a space before it, or nothing.
    throws: String,
}

impl Method {
    fn add_set_up(&mut self, scope: &mut Scope, chore: &Chore) {
        let Some(field) = &chore.field else { return };
        let text = match &chore.maker {
            Some(maker) => format!("{field} = {maker}();"),
            None => {
                block_text::print(scope, &chore.block.body, &chore.block).replacen("return", &format!("{field} ="), 1)
            }
        };
        self.add_text(scope, &text, chore.block.throws);
    }

    fn add_tear_down(&mut self, scope: &mut Scope, chore: &Chore) {
        let text = chore.tear_down(scope);
        self.add_text(scope, &text, chore.clean_up.throws);
    }

    fn add_text(&mut self, scope: &mut Scope, text: &str, throws: bool) {
        self.lines.extend(block_text::indented(text, BODY_INDENT).lines().map(str::to_owned));
        if throws && self.throws.is_empty() {
            self.throws = format!(" throws {}", scope.named("java/lang/Exception"));
        }
    }

    /// `assigned` names the field that takes the result of a statement.
    fn add_program(
        &mut self,
        scope: &mut Scope,
        program: &Program,
        assigned: BTreeMap<usize, String>,
        taken: Variables,
    ) {
        let options = BodyOptions { fields: assigned, ..BodyOptions::new(Refactoring::Styled, taken) };
        let statements = Statements::of_program(scope, program, &options);
        statements.print(&mut self.lines);
        if !statements.throws.is_empty() {
            self.throws = statements.throws;
        }
    }

    /// The method under the first of `names` that is free, if it has any statement.
    fn print(
        self,
        scope: &mut Scope,
        lifetime: FixtureScope,
        phase: Phase,
        names: &[String],
        members: &mut Members,
    ) -> Option<Addition> {
        if self.lines.is_empty() {
            return None;
        }
        let name = names.iter().cloned().chain(words::variants(&names[0])).find(|name| !members.has_name(name))?;
        members.reserve(&name);
        let [before, after] = fixture_annotations(scope.style.framework, lifetime);
        let modifier = if lifetime == FixtureScope::Class { "static " } else { "" };
        // Without `alwaysRun`, TestNG skips a method that is not in the groups which it runs.
        let always = if scope.style.framework == Framework::TestNg { "(alwaysRun = true)" } else { "" };
        let mut lines =
            vec![format!("    @{}{always}", scope.named(if phase == Phase::SetUp { &before } else { &after }))];
        lines.extend(scope.take_suppression().map(|suppression| format!("    {suppression}")));
        lines.push(format!("    {}{modifier}void {name}(){} {{", scope.style.visibility(), self.throws));
        lines.extend(self.lines);
        Some(Addition::new(Place::SetUp, lines.join("\n") + "\n    }\n"))
    }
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

        let members =
            write(&mut Scope::new(&project.index, &style, "p", "ShopTest"), &fixture, &[], &mut Members::default());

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
