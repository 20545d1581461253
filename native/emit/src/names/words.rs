//! Splits and joins camel case, and spells numbers in English.

use mockless_model::Type;

const KEYWORDS: &str = "_ abstract assert boolean break byte case catch char class const continue default do double \
    else enum extends false final finally float for goto if implements import instanceof int interface long native new \
    null package private protected public record return short static strictfp super switch synchronized this throw \
    throws transient true try var void volatile while yield";

pub fn is_keyword(name: &str) -> bool {
    KEYWORDS.split(' ').any(|keyword| keyword == name)
}

/// The capitalised ASCII words of `parseURLList`, `MAX_VALUE` or a sentence.
pub fn split(text: &str) -> Vec<String> {
    let characters: Vec<char> = text.chars().collect();
    let mut words: Vec<String> = Vec::new();
    for (at, &next) in characters.iter().enumerate().filter(|(_, next)| next.is_ascii_alphanumeric()) {
        let previous = at.checked_sub(1).map(|before| characters[before]).filter(char::is_ascii_alphanumeric);
        let before_lowercase = characters.get(at + 1).is_some_and(char::is_ascii_lowercase);
        let starts = |previous: char| next.is_ascii_uppercase() && (!previous.is_ascii_uppercase() || before_lowercase);
        match words.last_mut() {
            Some(word) if !previous.is_none_or(starts) => word.push(next.to_ascii_lowercase()),
            _ => words.push(next.to_ascii_uppercase().to_string()),
        }
    }
    words
}

/// Like [`split`], but a number is a word of its own, as it is in a test's name.
pub fn split_name(name: &str) -> Vec<String> {
    let runs = |word: String| {
        let runs = word.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        runs.map(|run| capitalised(&String::from_utf8_lossy(run))).collect::<Vec<_>>()
    };
    split(name).into_iter().flat_map(runs).collect()
}

/// Joins the words of a text as in `MaxValue`.
pub fn upper_camel(text: &str) -> String {
    split(text).concat()
}

/// Joins the words of a text as in `maxValue`.
pub fn lower_camel(text: &str) -> String {
    let mut name = upper_camel(text);
    if let Some(first) = name.get_mut(..1) {
        first.make_ascii_lowercase();
    }
    name
}

/// Makes the first letter a capital, and leaves the rest as it is.
pub fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The property that a method's name is about: `Name` for `getName`.
pub fn property(method: &str) -> Option<String> {
    let words = split(method);
    (words.len() > 1 && ["Get", "Is", "To", "As", "New", "Create"].contains(&words[0].as_str()))
        .then(|| words[1..].concat())
}

/// The [`property`] that a method reads, or else the method's whole name: `Name` for `getName`, `Size` for `size`.
pub fn property_or_name(method: &str) -> String {
    property(method).unwrap_or_else(|| upper_camel(method))
}

/// Spells a type as a word, such as `Entry` or `ByteArray`.
pub fn of_type(ty: &Type) -> String {
    match ty {
        Type::Class(name, _) => upper_camel(name.local().rsplit('$').find(|part| !part.is_empty()).unwrap_or("Object")),
        Type::Array(element) => of_type(element) + "Array",
        Type::Primitive(primitive) => upper_camel(primitive.keyword()),
        _ => "Object".to_owned(),
    }
}

/// Spells a number, such as `MinusFortyTwo`.
pub fn number(value: i64) -> String {
    if value < 0 { format!("Minus{}", cardinal(value.unsigned_abs())) } else { cardinal(value.unsigned_abs()) }
}

fn cardinal(value: u64) -> String {
    const SMALL: &str = "Zero One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve Thirteen Fourteen Fifteen \
        Sixteen Seventeen Eighteen Nineteen";
    const TENS: [&str; 8] = ["Twenty", "Thirty", "Forty", "Fifty", "Sixty", "Seventy", "Eighty", "Ninety"];
    const SCALES: [(u64, &str); 4] =
        [(1_000_000_000, "Billion"), (1_000_000, "Million"), (1_000, "Thousand"), (100, "Hundred")];
    let rest = |rest: u64| if rest == 0 { String::new() } else { cardinal(rest) };
    match SCALES.into_iter().find(|&(scale, _)| value >= scale) {
        Some((scale, name)) => format!("{}{name}{}", cardinal(value / scale), rest(value % scale)),
        None if value >= 20 => format!("{}{}", TENS[value as usize / 10 - 2], rest(value % 10)),
        None => SMALL.split(' ').nth(value as usize).unwrap_or_default().to_owned(),
    }
}

/// Spells a position, such as `TwentyFirst`.
pub fn ordinal(position: usize) -> String {
    const IRREGULAR: [(&str, &str); 8] = [
        ("One", "First"),
        ("Two", "Second"),
        ("Three", "Third"),
        ("Five", "Fifth"),
        ("Eight", "Eighth"),
        ("Nine", "Ninth"),
        ("Twelve", "Twelfth"),
        ("y", "ieth"),
    ];
    let cardinal = cardinal(position as u64);
    let irregular = IRREGULAR.iter().find_map(|(end, other)| Some(format!("{}{other}", cardinal.strip_suffix(end)?)));
    irregular.unwrap_or(cardinal + "th")
}

/// `nameInSecondCase` and so on without end, for tests that differ in nothing that a name can say.
pub fn variants(name: &str) -> impl Iterator<Item = String> + '_ {
    (2..).map(move |position| format!("{name}In{}Case", ordinal(position)))
}

/// `otherLedger`, `thirdLedger` and so on without end, in the case style of `name`.
pub fn alternatives(name: &str) -> impl Iterator<Item = String> + '_ {
    (2..).map(move |position| {
        let prefix = if position == 2 { "Other".to_owned() } else { ordinal(position) };
        if !name.chars().any(char::is_lowercase) {
            format!("{}_{name}", prefix.to_ascii_uppercase())
        } else if name.starts_with(char::is_uppercase) {
            prefix + name
        } else {
            lower_camel(&prefix) + &upper_camel(name)
        }
    })
}
