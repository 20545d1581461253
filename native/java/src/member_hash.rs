//! The hashes by which a generated member is recognised later. They are stored in users' repositories, so what goes into
//! them must not change.

use std::fmt;

use sha2::{Digest, Sha256};

use crate::tokens::{Token, TokenKind, text_at};

/// The comment that we write into an otherwise empty `catch` block. It is left out of the hash of a member's comments.
pub const STOCK_COMMENT: &str = "// This is the expected outcome.";
const NAME_DIGITS: usize = 5;
const CODE_DIGITS: usize = 7;

/// The hash of a member's name, and that of its other tokens or of its comments. White space counts for neither.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemberHash {
    pub name: u32,
    pub code: u32,
}

impl MemberHash {
    pub fn of(name: &str, code: &[Token]) -> MemberHash {
        // Formatters split and join long strings, so a sum of string literals counts as one.
        let is_string = |at: usize| text_at(code, at).starts_with('"');
        let joins = |at: usize| text_at(code, at) == "+" && is_string(at.wrapping_sub(1)) && is_string(at + 1);
        let mut text = String::new();
        for (at, token) in code.iter().enumerate().filter(|&(at, _)| !joins(at)) {
            if joins(at.wrapping_sub(1)) {
                text.pop();
                text.push_str(&token.text[1..]);
            } else {
                text.push(' ');
                // Trim the lines of a text block, since formatters indent those anew.
                text.extend(token.text.lines().map(|line| if token.text.contains('\n') { line.trim() } else { line }));
            }
        }
        MemberHash { name: MemberHash::hash_of_name(name), code: hash(&text, CODE_DIGITS) }
    }

    /// Hashes the words of a member's comments, if it has any, so that a model's comments can be told from a person's.
    pub fn of_comments(name: &str, all: &[Token]) -> Option<MemberHash> {
        let comments = all.iter().filter(|token| token.kind == TokenKind::Comment && token.text != STOCK_COMMENT);
        let text: String =
            comments.flat_map(|token| token.text.chars()).filter(|next| next.is_alphanumeric()).collect();
        (!text.is_empty()).then(|| MemberHash { name: MemberHash::hash_of_name(name), code: hash(&text, CODE_DIGITS) })
    }

    pub fn hash_of_name(name: &str) -> u32 {
        hash(name, NAME_DIGITS)
    }

    /// Whether one member could have become the other, by an edit to its code or by a rename.
    pub fn resembles(self, other: MemberHash) -> bool {
        self.name == other.name || self.code == other.code
    }

    pub(crate) fn parse(word: &str) -> Option<MemberHash> {
        let (name, code) = word.split_at_checked(NAME_DIGITS).filter(|(_, code)| code.len() == CODE_DIGITS)?;
        Some(MemberHash { name: u32::from_str_radix(name, 16).ok()?, code: u32::from_str_radix(code, 16).ok()? })
    }
}

impl fmt::Display for MemberHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:0NAME_DIGITS$x}{:0CODE_DIGITS$x}", self.name, self.code)
    }
}

/// Hashes a character and its Unicode escape alike, so that a file's encoding does not matter.
fn hash(text: &str, hex_digits: usize) -> u32 {
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    let digest = Sha256::digest(text.encode_utf16().map(escape).collect::<String>());
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]]) >> (32 - 4 * hex_digits)
}
