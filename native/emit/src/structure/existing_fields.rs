//! Finds the fields that an existing test class fills before each test, so that new tests can use them.

use mockless_java::frameworks::{Phase, Timing};
use mockless_java::syntax::{Kind, Node, Role};
use mockless_java::{MemberKind, TestFile, tokens};

pub struct Field {
    pub name: String,
    /// The tokens of its value, if it is assigned once and the set-up then calls nothing on it.
    pub value: Option<Vec<String>>,
}

/// Returns the class's instance fields. Static ones are left out, because earlier tests may have changed them.
pub fn fields(file: &TestFile) -> Vec<Field> {
    let of_kind = |kind| file.members.iter().filter(move |member| member.kind == kind);
    let set_up = of_kind(MemberKind::Fixture(Phase::SetUp, Timing::EachTest));
    let set_up: Vec<Node> = set_up.flat_map(|method| file.node(method).subtree()).collect();
    let fields = of_kind(MemberKind::Field).filter(|field| !file.node(field).has_modifier("static"));
    fields.map(|it| Field { name: it.name.clone(), value: value(file.node(it), &it.name, &set_up) }).collect()
}

fn value(field: Node, name: &str, set_up: &[Node]) -> Option<Vec<String>> {
    let is_the_field = |node: Node| node.child(Role::Field).unwrap_or(node).text() == name;
    let mut values = Vec::new();
    for node in field.children().chain(set_up.iter().copied()) {
        let starts_a_statement =
            || node.ancestors().any(|it| it.is(Kind::ExprStmt) && it.range().start == node.range().start);
        match node.kind() {
            Kind::Declarator if node.name() == name => values.extend(node.child(Role::Value)),
            Kind::Assign if node.child(Role::Left).is_some_and(is_the_field) => values.extend(node.child(Role::Right)),
            _ if node.child(Role::Object).is_some_and(is_the_field) && starts_a_statement() => return None,
            _ => {}
        }
    }
    let [value] = values[..] else { return None };
    Some(tokens::texts(value.text()).into_iter().map(str::to_owned).collect())
}
