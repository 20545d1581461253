//! Recognises the skeleton's fixtures in an answer, however the model has copied or rearranged them.

use std::collections::BTreeSet;

use mockless_java::frameworks;
use mockless_java::syntax::{Kind, Node, Role};
use mockless_java::tokens;
use mockless_model::SourceFixture;

pub(super) struct Offered<'a> {
    fixtures: &'a [SourceFixture],
    /// The names of their fields and methods.
    names: BTreeSet<String>,
}

impl<'a> Offered<'a> {
    pub fn new(fixtures: &'a [SourceFixture]) -> Self {
        let members = fixtures.iter().flat_map(|fixture| mockless_java::members(&fixture.members));
        Offered { fixtures, names: members.map(|member| member.name).collect() }
    }

    /// Whether the member of an answer is a copy of a fixture's.
    pub fn declares(&self, member: Node) -> bool {
        let named = member.child_of(Kind::Declarator).unwrap_or(member);
        self.names.contains(named.name())
    }

    /// Whether a fixture's set-up method has this statement.
    pub fn sets_up(&self, statement: Node) -> bool {
        let before_tear_down = |fixture: &'a SourceFixture| fixture.members.split("@After").next().unwrap_or_default();
        self.fixtures.iter().any(|fixture| holds(before_tear_down(fixture), statement))
    }

    /// The fixtures whose field is among the words `used` by a test, and those that restore state if the answer,
    /// which has these `members`, has kept them.
    pub fn needed(&self, used: &BTreeSet<&str>, members: &[Node]) -> Vec<&'a SourceFixture> {
        let methods = members.iter().filter(|member| frameworks::fixture(**member).is_some());
        let kept: Vec<Node> = methods.filter_map(|it| it.child(Role::Body)).flat_map(Node::children).collect();
        let is_needed = |fixture: &&SourceFixture| match &fixture.field {
            Some(field) => used.contains(field.as_str()),
            None => kept.iter().any(|statement| holds(&fixture.members, *statement)),
        };
        self.fixtures.iter().filter(is_needed).collect()
    }
}

fn holds(code: &str, statement: Node) -> bool {
    let wanted = tokens::texts(statement.text());
    let wanted = wanted.strip_prefix(&["this", "."]).unwrap_or(&wanted);
    tokens::texts(code).windows(wanted.len().max(1)).any(|window| window == wanted)
}
