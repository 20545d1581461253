//! Knows what the set-up and tear-down methods of a class do, so that an adopted test does not have it done twice.

use mockless_java::{MemberKind, TestFile, tokens};

/// Each set-up or tear-down method of the class, with the tokens of its statements.
#[derive(Default)]
pub struct FixtureCode(Vec<(MemberKind, Vec<String>)>);

impl FixtureCode {
    /// Notes the fixture methods among these members of a class body.
    pub fn add(&mut self, members: &str) {
        self.0.extend(methods(members));
    }

    /// Whether the member is a fixture method, and another one runs its statements already.
    pub fn repeats(&self, member: &str) -> bool {
        methods(member).iter().any(|(kind, wanted)| {
            let mut known = self.0.iter().filter(|(other, _)| other == kind);
            known.any(|(_, code)| code.windows(wanted.len().max(1)).any(|window| window == wanted))
        })
    }
}

fn methods(members: &str) -> Vec<(MemberKind, Vec<String>)> {
    let Ok(file) = TestFile::parse(&format!("class T {{\n{members}\n}}"), "T") else { return Vec::new() };
    let code = |method| file.statements(method).flat_map(|it| tokens::texts(it.text())).map(str::to_owned).collect();
    file.members.iter().filter(|member| member.is_fixture()).map(|method| (method.kind, code(method))).collect()
}
