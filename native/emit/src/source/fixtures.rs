//! The fields that an existing test class fills before each test.

use super::outline::Outline;
use super::tokens::{self, Token, text_at};

const SET_UP: [&str; 3] = ["BeforeEach", "Before", "BeforeMethod"];

pub struct Field {
    pub name: String,
    /// The tokens of its value, if it is assigned once and the set-up then calls nothing on it.
    pub value: Option<Vec<String>>,
}

/// Static fields are left out: the tests that came before may have changed them.
pub fn fields(source: &str, outline: &Outline) -> Vec<Field> {
    let members: Vec<(&str, Vec<Token>)> =
        outline.members.iter().map(|it| (it.name.as_str(), tokens::code(&source[it.start..it.end]))).collect();
    let head = |(name, code): &(&str, Vec<Token>)| code.iter().position(|token| token.text == *name).unwrap_or(0);
    let has = |member: &(&str, Vec<Token>), words: &[&str]| {
        member.1[..head(member)].iter().any(|it| words.contains(&it.text))
    };
    let set_up: Vec<Token> = members.iter().filter(|it| has(it, &SET_UP)).flat_map(|(_, code)| code.clone()).collect();

    let is_field = |member: &&(&str, Vec<Token>)| ["=", ";"].contains(&text_at(&member.1, head(member) + 1));
    let fields = members.iter().filter(is_field).filter(|member| !has(member, &["static"]));
    let field = |member: &(&str, Vec<Token>)| {
        let code = [&member.1[head(member)..], &set_up[..]].concat();
        let mentions = || (0..code.len()).filter(|&at| code[at].text == member.0);
        let assignments: Vec<usize> = mentions().filter(|&at| text_at(&code, at + 1) == "=").collect();
        let is_called = |at: usize| {
            text_at(&code, at + 1) == "." && [";", "{", "}", "."].contains(&text_at(&code, at.wrapping_sub(1)))
        };
        let value = match assignments[..] {
            [at] if !mentions().any(is_called) => {
                Some(code[at + 2..].iter().take_while(|it| it.text != ";").map(|it| it.text.to_owned()).collect())
            }
            _ => None,
        };
        Field { name: member.0.to_owned(), value }
    };
    fields.map(field).collect()
}
