//! Java text as a sequence of tokens. The parser's leaves say where the comments and the quoted literals are, and the
//! code between them falls into words and symbols. Text that does not parse still gives tokens.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::syntax;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A name, a keyword, or the digits of a number.
    Word,
    /// A string, text block or character.
    Quoted,
    /// One character, so `->` is two tokens. The member hashes that users have committed depend on this.
    Symbol,
    Comment,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

/// The tokens of a file or of any piece of one, comments included.
pub fn all(source: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut from) = (Vec::new(), 0);
    for (kind, range) in syntax::comments_and_quotes(source) {
        push_words_and_symbols(&mut tokens, &source[..range.start], from);
        from = range.end;
        tokens.push(Token { kind, start: range.start, text: &source[range] });
    }
    push_words_and_symbols(&mut tokens, source, from);
    tokens
}

/// The tokens without the comments.
pub fn code(source: &str) -> Vec<Token<'_>> {
    all(source).into_iter().filter(|token| token.kind != TokenKind::Comment).collect()
}

/// The text of each token, without the comments.
pub fn texts(source: &str) -> Vec<&str> {
    code(source).iter().map(|token| token.text).collect()
}

/// Every name and keyword in some code.
pub fn words(source: &str) -> BTreeSet<&str> {
    all(source).iter().filter(|token| token.kind == TokenKind::Word).map(|token| token.text).collect()
}

/// The words of a comment, without its stars, slashes and punctuation.
pub fn prose(comment: &str) -> impl Iterator<Item = &str> {
    comment.split(|next: char| !next.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Whatever could be a Java name in text that is not Java, such as a prompt, a string's content or a Kotlin file.
pub fn names_in_text(text: &str) -> impl Iterator<Item = &str> {
    text.split(|next: char| !next.is_alphanumeric() && next != '_' && next != '$').filter(|name| !name.is_empty())
}

/// The text of a token, or an empty string for a position beyond either end.
pub fn text_at<'a>(tokens: &[Token<'a>], position: usize) -> &'a str {
    tokens.get(position).map_or("", |token| token.text)
}

/// What stands before the dot, if the token is a member as in `a.b`. The dots in `String... b` select nothing.
pub fn qualifier<'a>(tokens: &[Token<'a>], position: usize) -> Option<&'a str> {
    let before = |distance: usize| text_at(tokens, position.wrapping_sub(distance));
    (before(1) == "." && before(2) != ".").then(|| before(2))
}

/// The positions at which `name` stands on its own, and not after `.` or `::`.
pub fn mentions(tokens: &[Token], name: &str) -> Vec<usize> {
    let is_method_reference = |at: usize| [1, 2].iter().all(|back| text_at(tokens, at.wrapping_sub(*back)) == ":");
    let stands_alone = |at: usize| qualifier(tokens, at).is_none() && !is_method_reference(at);
    (0..tokens.len()).filter(|&at| tokens[at].text == name && stands_alone(at)).collect()
}

/// Returns `source` with `text` in place of the tokens at these ascending positions.
pub fn replace(source: &str, tokens: &[Token], positions: &[usize], text: &str) -> String {
    let mut result = source.to_owned();
    for &position in positions.iter().rev() {
        result.replace_range(tokens[position].range(), text);
    }
    result
}

/// Returns `source` with `new` wherever the name `old` stands on its own.
pub fn renamed(source: &str, old: &str, new: &str) -> String {
    let code = code(source);
    replace(source, &code, &mentions(&code, old), new)
}

/// The names by which generated code can use a member of its own class or an import: those that are unqualified or
/// follow `this`, and the string by which a parameterised test names the method that gives its rows.
pub fn used_names<'a>(code: &[Token<'a>]) -> BTreeSet<&'a str> {
    let mut names = BTreeSet::new();
    for (at, token) in code.iter().enumerate() {
        if token.kind == TokenKind::Word && qualifier(code, at).is_none_or(|object| object == "this") {
            names.insert(token.text);
        }
        if ["MethodSource", "dataProvider"].contains(&token.text) {
            names.insert(text_at(code, at + 2).trim_matches('"'));
        }
    }
    names
}

/// The names by which a person's code may reach a member of `class`. Beyond [`used_names`], these are the ones after
/// `super` or the class's name, those in a string, as for `dependsOnMethods`, and those that Javadoc links to.
pub fn references<'a>(source: &'a str, class: &str) -> BTreeSet<&'a str> {
    let all = all(source);
    let mut names = used_names(&code(source));
    for (at, token) in all.iter().enumerate() {
        match token.kind {
            TokenKind::Word if qualifier(&all, at).is_some_and(|object| object == "super" || object == class) => {
                names.insert(token.text);
            }
            TokenKind::Quoted if !token.text.contains(' ') => names.extend(names_in_text(token.text)),
            TokenKind::Comment => {
                names.extend(token.text.split('#').skip(1).filter_map(|link| names_in_text(link).next()));
            }
            _ => {}
        }
    }
    names.remove("");
    names
}

/// Splits `code[from..]`, which holds no comment and no quoted literal.
fn push_words_and_symbols<'a>(tokens: &mut Vec<Token<'a>>, code: &'a str, from: usize) {
    // Outside a literal, a backslash can only start a Unicode escape in a name.
    let is_word_part = |next: char| next.is_alphanumeric() || matches!(next, '_' | '$' | '\\');
    for (offset, next) in code[from..].char_indices() {
        let (start, end) = (from + offset, from + offset + next.len_utf8());
        match tokens.last_mut() {
            _ if next.is_whitespace() || next == '\u{feff}' => {}
            Some(word) if is_word_part(next) && word.kind == TokenKind::Word && word.range().end == start => {
                word.text = &code[word.start..end];
            }
            _ => {
                let kind = if is_word_part(next) { TokenKind::Word } else { TokenKind::Symbol };
                tokens.push(Token { kind, text: &code[start..end], start });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_are_whole_and_operators_are_single_characters() {
        let source = "f(\"a // b\", '\"', x -> 1.5f); // c\r\ncaf\\u00e9(\"\"\"\n \"q\" \"\"\");";
        let expected = "f|(|\"a // b\"|,|'\"'|,|x|-|>|1|.|5f|)|;|// c|caf\\u00e9|(|\"\"\"\n \"q\" \"\"\"|)|;";

        assert_eq!(all(source).iter().map(|token| token.text).collect::<Vec<_>>().join("|"), expected);
    }

    #[test]
    fn code_that_is_cut_off_still_gives_its_tokens() {
        assert_eq!(
            texts("class T { void t() { f(\"a }\", b /* c */").join(" "),
            "class T { void t ( ) { f ( \"a }\" , b"
        );
    }
}
