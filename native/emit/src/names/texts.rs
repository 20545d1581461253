//! Says what is notable in a text: a sign, a keyword, a leading zero, a quote that is not closed.

use mockless_model::parts_of;

use super::{english, values, words};

const LONGEST_WORD: usize = 14;
/// In a longer text no one part is notable.
const LONGEST_TEXT: usize = 400;

/// Something that a text has.
#[derive(Clone, Debug, PartialEq)]
pub struct Feature {
    /// It is a noun phrase, such as `LeadingZero`.
    pub noun: String,
    /// The part of the text that shows it. It is empty if it is a property of the whole.
    pub part: String,
}

impl Feature {
    /// `TextContainsComma`, or `VersionHasLeadingZero`.
    pub fn in_text(&self, subject: &str) -> String {
        english::clause(subject, &format!("{}{}", if self.is_striking() { "Has" } else { "Contains" }, self.noun))
    }

    /// Whether it is a flaw or an oddity of the text, and no mere part of it.
    pub fn is_striking(&self) -> bool {
        ["Leading", "Trailing", "Unclosed", "Unmatched"].iter().any(|it| self.noun.starts_with(it))
    }

    /// Whether it only keeps the parts of a text apart, as it does in most texts of that form.
    pub fn is_separator(&self) -> bool {
        ["Dot", "Space"].contains(&self.noun.as_str())
    }

    /// Whether it is a plain word or number, as any text may have.
    pub fn is_plain(&self) -> bool {
        self.part.starts_with(|first: char| first.is_ascii_alphanumeric()) && self.noun != "LeadingZero"
    }
}

/// The features of a text, the most striking first. A part may have several, of which the first says most.
pub fn features(text: &str) -> Vec<Feature> {
    if text.len() > LONGEST_TEXT {
        return Vec::new();
    }
    let parts = parts_of(text);
    let (mut striking, mut signs, mut plain) = (Vec::new(), Vec::new(), Vec::new());
    for (at, &part) in parts.iter().enumerate() {
        let feature = |noun: String| Feature { noun, part: part.to_owned() };
        let Some(first) = part.chars().next() else { continue };
        if first.is_ascii_digit() {
            let is_fraction = at >= 2 && parts[at - 1] == "." && text.matches('.').count() == 1;
            if first == '0' && part.len() > 1 && !is_fraction && !is_time_or_date(&parts, at) {
                striking.push(feature("LeadingZero".to_owned()));
            }
            plain.push(feature(number(part)));
        } else if first.is_ascii_alphabetic() {
            plain.extend(word(part).map(feature));
        } else {
            let noun = sign(part);
            striking.extend(unbalanced(text, part).map(|it| feature(it.to_owned())));
            let is_alone = parts.len() > 1 && parts.iter().filter(|other| **other == part).count() == 1;
            let is_separator = " \t\n.,;:/-+_|&".contains(part);
            if is_separator && (is_alone || part == " ") && (at == 0 || at + 1 == parts.len()) && parts.len() > 1 {
                striking.push(feature(format!("{}{noun}", if at == 0 { "Leading" } else { "Trailing" })));
            }
            signs.push(feature(noun));
        }
    }
    let has = |is_it: fn(&char) -> bool| text.chars().any(|next| is_it(&next));
    let kinds = [(has(char::is_ascii_uppercase), "UpperCaseLetter"), (has(char::is_ascii_digit), "Digit")];
    let kinds = kinds.into_iter().filter(|(holds, _)| *holds);
    let kinds = kinds.map(|(_, noun)| Feature { noun: noun.to_owned(), part: String::new() });
    let mut found: Vec<Feature> = Vec::new();
    for feature in striking.into_iter().chain(signs).chain(plain).chain(kinds) {
        if found.iter().all(|known| known.noun != feature.noun || known.part != feature.part) {
            found.push(feature);
        }
    }
    found
}

/// The kind of thing that a whole text is, if it has a well-known form.
pub fn form(text: &str) -> Option<&'static str> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let is_number = !digits.is_empty() && digits.chars().all(|next| next.is_ascii_digit() || next == '.');
    Some(match text {
        "{}" => "EmptyBraces",
        "[]" => "EmptyBrackets",
        "()" => "EmptyParentheses",
        "\"\"" | "''" => "EmptyQuotes",
        _ if json(text).is_some() => return json(text),
        _ if !is_number || text.parse::<f64>().is_err() => return None,
        _ if text.starts_with('-') => "NegativeNumber",
        _ if text.contains('.') => "DecimalNumber",
        _ => "WholeNumber",
    })
}

/// What the text is if it looks like JSON, whose braces and quotes are then nothing notable.
pub fn json(text: &str) -> Option<&'static str> {
    let is_between = |start: &str, end: char| text.starts_with(start) && text.ends_with(end);
    if is_between("{\"", '}') && text.contains("\":") {
        return Some("JsonObject");
    }
    (is_between("[\"", ']') || is_between("[{", ']')).then_some("JsonArray")
}

fn is_time_or_date(parts: &[&str], at: usize) -> bool {
    let is_separator = |at: Option<usize>| at.and_then(|at| parts.get(at)).is_some_and(|it| ":-/".contains(it));
    parts[at].len() == 2 && (is_separator(at.checked_sub(1)) || is_separator(Some(at + 1)))
}

fn number(digits: &str) -> String {
    match digits.parse::<i64>() {
        Ok(value) if value < 1_000_000 => values::whole(value),
        _ => "LargeNumber".to_owned(),
    }
}

fn word(letters: &str) -> Option<String> {
    let word = words::upper_camel(letters);
    match word.as_str() {
        _ if letters.len() == 1 => Some(format!("Letter{word}")),
        // A reader would take these for the value itself, or for a part of the name's grammar.
        "Null" | "Empty" | "Blank" | "True" | "False" | "And" | "Or" | "Not" | "In" | "Is" | "If" | "For" | "When"
        | "With" | "As" | "On" | "To" | "By" | "Of" | "After" | "Before" => Some(format!("{word}Keyword")),
        _ => (word.len() <= LONGEST_WORD).then_some(word),
    }
}

fn unbalanced(text: &str, sign: &str) -> Option<&'static str> {
    let count = |sign: &str| text.matches(sign).count();
    Some(match sign {
        "\"" if (count("\"") - count("\\\"")) % 2 == 1 => "UnclosedQuote",
        "(" if count("(") > count(")") => "UnclosedParenthesis",
        "[" if count("[") > count("]") => "UnclosedBracket",
        "{" | "${" if count("{") > count("}") => "UnclosedBrace",
        ")" if count("(") < count(")") => "UnmatchedParenthesis",
        "]" if count("[") < count("]") => "UnmatchedBracket",
        "}" if count("{") < count("}") => "UnmatchedBrace",
        _ => return None,
    })
}

/// The name of a character that is no letter or digit of ASCII, or of an operator.
pub fn sign(part: &str) -> String {
    const NAMES: &str = "!:ExclamationMark \":Quote #:HashSign $:DollarSign %:PercentSign &:Ampersand ':Apostrophe \
        (:Parenthesis ):Parenthesis *:Asterisk +:PlusSign ,:Comma -:Hyphen .:Dot /:Slash ::Colon ;:Semicolon \
        <:LessThanSign =:EqualsSign >:GreaterThanSign ?:QuestionMark @:AtSign [:Bracket \\:Backslash ]:Bracket ^:Caret \
        _:Underscore `:Backtick {:Brace |:Pipe }:Brace ~:Tilde <=:LessOrEqualOperator >=:GreaterOrEqualOperator \
        ==:EqualityOperator !=:InequalityOperator <>:InequalityOperator &&:AndOperator ||:OrOperator --:DoubleHyphen \
        ..:DoubleDot //:DoubleSlash /*:BlockComment ${:Placeholder";
    let listed = NAMES.split_whitespace().find_map(|entry| entry.rsplit_once(':').filter(|(sign, _)| *sign == part));
    let name = match (listed, part) {
        (Some((_, name)), _) => name,
        (_, " ") => "Space",
        (_, "\t") => "Tab",
        (_, "\n") => "LineFeed",
        (_, "\r") => "CarriageReturn",
        (_, "\r\n") => "WindowsLineBreak",
        (_, "\0") => "NulCharacter",
        _ if part.starts_with(char::is_control) => "ControlCharacter",
        _ if part.len() == 4 => "SupplementaryCharacter",
        _ if part.starts_with(char::is_alphabetic) => "NonAsciiLetter",
        _ => "NonAsciiCharacter",
    };
    name.to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_striking_feature_comes_first() {
        let cases = [
            ("1.02.3", "LeadingZero"),
            ("a,\"b", "UnclosedQuote"),
            ("a <= b", "Space"),
            ("docs/", "TrailingSlash"),
            ("a&b", "Ampersand"),
            ("null", "NullKeyword"),
        ];
        for (text, noun) in cases {
            assert_eq!(features(text)[0].noun, noun, "{text}");
        }
    }
}
