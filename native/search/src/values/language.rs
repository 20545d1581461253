//! Judges how far a text is from one that a person would write, by the words and the sequences of marks in the
//! built-in samples and in the project's own texts.

use std::cell::RefCell;
use std::sync::LazyLock;

use mockless_model::Text;
use rustc_hash::{FxHashMap, FxHashSet};

use super::tokens::{self, Class, Token, ascii, words_of};
use super::{Flaws, kinds, utf16};
use crate::tuning::*;

/// The marks that people put between the parts of one name.
const JOINING_MARKS: &str = ".-_/:'";

/// What one project's texts add to the built-in knowledge.
#[derive(Default)]
pub(crate) struct Language {
    own: Usage,
    judged: RefCell<FxHashMap<Text, Flaws>>,
}

/// The words in some texts, and the runs of two and three tokens in which each word or number stands for any other.
#[derive(Default)]
struct Usage {
    texts: FxHashSet<Text>,
    words: FxHashSet<String>,
    pairs: FxHashSet<[u16; 2]>,
    triples: FxHashSet<[u16; 3]>,
}

static COMMON: LazyLock<Usage> = LazyLock::new(|| {
    let mut usage = Usage::default();
    usage.words.extend(include_str!("words.txt").split_whitespace().map(str::to_owned));
    kinds::all_texts().for_each(|text| usage.learn(&utf16(text)));
    usage
});

/// The runs of three letters in common words. A word made of them can at least be spoken.
static SYLLABLES: LazyLock<FxHashSet<&[u8]>> = LazyLock::new(|| {
    include_str!("words.txt").split_whitespace().flat_map(|word| word.as_bytes().windows(3)).collect()
});

/// Stands for the start and the end of a text among its tokens.
const EDGE: u16 = 0;

impl Language {
    /// Learns from a text that a person wrote as an input.
    pub fn learn(&mut self, text: &[u16]) {
        if !text.iter().any(|&unit| is_unprintable(unit)) {
            self.own.learn(text);
            self.judged.get_mut().clear();
        }
    }

    /// Learns only the words of a text that is no input, such as a keyword, a message or a name.
    pub fn learn_words(&mut self, text: &str) {
        self.own.words.extend(words_of(text));
    }

    pub fn flaws(&self, text: &Text) -> Flaws {
        let mut judged = self.judged.borrow_mut();
        if let Some(flaws) = judged.get(text) {
            return *flaws;
        }
        if judged.len() >= MOST_JUDGED_TEXTS {
            judged.clear();
        }
        let flaws = self.judge(text);
        judged.insert(text.clone(), flaws);
        flaws
    }

    /// Whether the project has this very text, in its code, tests or documents.
    pub fn has_text(&self, text: &Text) -> bool {
        self.own.texts.contains(text)
    }

    fn judge(&self, whole: &Text) -> Flaws {
        let text = whole.units();
        let mut flaws = Flaws::default();
        if text.iter().all(|&unit| ascii(unit).is_ascii_whitespace()) {
            flaws.add_point(EMPTY_TEXT_FLAW + text.len().saturating_sub(1) as u32);
            return flaws;
        }
        // A long run of one character is how people write a text that is about its length.
        if text.len() >= SHORTEST_FILLER && text.iter().all(|&unit| unit == text[0] && !is_unprintable(unit)) {
            return Flaws::point(FILLER_FLAW);
        }
        flaws.add((text.len().saturating_sub(LONGEST_EASY_TEXT) / CHARACTERS_PER_FLAW) as u32);
        if COMMON.texts.contains(whole) {
            return flaws;
        }
        let tokens = tokens::split(text);
        self.judge_tokens(text, &tokens, &mut flaws);
        if self.own.texts.contains(whole) {
            // A person wrote it, but people write "aaa" too, so a text with better words still wins.
            return Flaws::of(flaws.total.min(OWN_TEXT_MOST_FLAWS + (text.len() / LONGEST_EASY_TEXT) as u32));
        }
        self.judge_order(&tokens, &mut flaws);
        flaws.add(BROKEN_WORD_FLAW * tokens.windows(3).filter(|run| self.is_broken_word(text, run)).count() as u32);
        let unpaired = tokens::unpaired(text);
        let mistakes = unpaired.closers.len() + unpaired.strays.len() + unpaired.crossings;
        (0..mistakes).for_each(|_| flaws.add_point(UNPAIRED_FLAW));
        judge_json(&whole.to_string(), mistakes > 0, &mut flaws);
        for (at, pair) in text.windows(2).enumerate() {
            let is_inside_word = at > 0 && ascii(text[at - 1]).is_ascii_alphanumeric();
            match (ascii(pair[0]), ascii(pair[1])) {
                ('"', '"') | ('\'', '\'') if !is_inside_word => flaws.add_point(EMPTY_QUOTES_FLAW),
                ('[', ']') | ('{', '}') | ('(', ')') if !is_inside_word => flaws.add_point(EMPTY_BRACKETS_FLAW),
                _ => {}
            }
        }
        if !tokens.iter().any(|token| matches!(token.class, Class::Word | Class::Number)) {
            flaws.add(ONLY_MARKS_FLAW);
        }
        // A reader forgives a short text one or two oddities, and gives up on a long one that has more.
        flaws.add((text.len().saturating_sub(LONGEST_USUAL_TEXT) / CHARACTERS_PER_FLAW) as u32);
        flaws.add(flaws.total.saturating_sub(MOST_FORGIVEN_FLAWS));
        flaws
    }

    fn judge_tokens(&self, text: &[u16], tokens: &[Token], flaws: &mut Flaws) {
        let mut previous: Option<&[u16]> = None;
        for token in tokens {
            let units = &text[token.range.clone()];
            match token.class {
                Class::Word if is_short_tag(text, token) => {}
                Class::Word => flaws.add(self.word_flaws(units)),
                Class::Number => flaws.add_point(digits_flaws(units)),
                Class::Spaces if token.range.start > 0 && ascii(text[token.range.start - 1]) == '\n' => flaws.add(1),
                Class::Spaces => flaws.add(units.len() as u32 / 2),
                // A pair of surrogates is one character, which is counted at the first of them.
                Class::Mark(0xdc00..=0xdfff) if is_pair(text, token.range.start.wrapping_sub(1)) => {}
                Class::Mark(_) if is_pair(text, token.range.start) => flaws.add_point(FOREIGN_CHARACTER_FLAW),
                Class::Mark(unit) if is_unprintable(unit) => flaws.add_point(UNPRINTABLE_FLAW),
                Class::Mark(0x20ac) => flaws.add(ACCENT_FLAW),
                Class::Mark(0x80..) => flaws.add_point(FOREIGN_CHARACTER_FLAW),
                Class::Mark(_) => {}
            }
            if matches!(token.class, Class::Word | Class::Number) {
                let is_end_tag = text[..token.range.start].ends_with(&[b'<'.into(), b'/'.into()]);
                flaws.add(if previous == Some(units) && !is_end_tag { REPEATED_WORD_FLAW } else { 0 });
                previous = Some(units);
            }
        }
    }

    /// Whether the three tokens are a known word with a mark in it, such as `so;th`, whose pieces may be words too.
    fn is_broken_word(&self, text: &[u16], run: &[Token]) -> bool {
        let [Class::Word, Class::Mark(mark), Class::Word] = [0, 1, 2].map(|at| run[at].class) else { return false };
        let [start, end] = [0, 2].map(|at| String::from_utf16_lossy(&text[run[at].range.clone()]));
        let mut whole = ('a'..='z').map(|lost| format!("{start}{lost}{end}")).chain([format!("{start}{end}")]);
        start.len().min(end.len()) == 2
            && !JOINING_MARKS.contains(ascii(mark))
            && whole.any(|word| COMMON.words.contains(&word) || self.own.words.contains(&word))
    }

    /// Counts the tokens that never follow those before them. One wrong mark spoils up to three, which are one flaw.
    fn judge_order(&self, tokens: &[Token], flaws: &mut Flaws) {
        let symbols = symbols(tokens);
        let mut costs = Vec::with_capacity(symbols.len());
        for at in 1..symbols.len() {
            let pair = [symbols[at - 1], symbols[at]];
            let triple = [symbols[at.saturating_sub(2)], symbols[at - 1], symbols[at]];
            let is_known_triple = at == 1 || COMMON.triples.contains(&triple) || self.own.triples.contains(&triple);
            costs.push(if !COMMON.pairs.contains(&pair) && !self.own.pairs.contains(&pair) {
                UNKNOWN_PAIR_FLAW
            } else if !is_known_triple {
                UNKNOWN_TRIPLE_FLAW
            } else {
                0
            });
        }
        for run in costs.split(|cost| *cost == 0).flat_map(|run| run.chunks(3)) {
            flaws.add_point(run.iter().sum());
        }
    }

    pub(super) fn word_flaws(&self, units: &[u16]) -> u32 {
        let text = String::from_utf16_lossy(units);
        let is_known = |word: &str| COMMON.words.contains(word) || self.own.words.contains(word);
        let is_repeated = |word: &str| word.as_bytes().windows(3).any(|run| run[0] == run[1] && run[1] == run[2]);
        let parts = words_of(&text);
        let mut cost = units.iter().filter(|&&unit| tokens::is_accented(unit)).count() as u32 * ACCENT_FLAW;
        for word in &parts {
            let stems = ["s", "es", "ed", "d", "ing"].iter().filter_map(|ending| word.strip_suffix(ending));
            cost += if word.len() == 1 {
                if parts.len() == 1 { LETTER_FLAW } else { UNKNOWN_WORD_FLAW }
            } else if word.starts_with("abc") && !text.starts_with("ABC") {
                UNKNOWN_WORD_FLAW + (word.len() / LETTERS_PER_FLAW) as u32
            } else if is_known(word) || stems.filter(|stem| stem.len() > 3).any(is_known) {
                0
            } else if !is_repeated(word) && word.as_bytes().windows(3).all(|run| SYLLABLES.contains(run)) {
                UNKNOWN_WORD_FLAW
            } else {
                GARBLED_WORD_FLAW + (word.len() / LETTERS_PER_FLAW) as u32
            };
        }
        // Words that run together are mostly two tokens that the search joined by chance.
        cost + if parts.len() > 1 && !is_known(&text.to_lowercase()) { parts.len() as u32 - 1 } else { 0 }
    }
}

impl Usage {
    fn learn(&mut self, text: &[u16]) {
        let tokens = tokens::split(text);
        for token in tokens.iter().filter(|token| token.class == Class::Word) {
            let word = String::from_utf16_lossy(&text[token.range.clone()]);
            self.words.extend(words_of(&word));
            self.words.insert(word.to_lowercase());
        }
        let symbols = symbols(&tokens);
        self.pairs.extend(symbols.windows(2).map(|run| [run[0], run[1]]));
        self.triples.extend(symbols.windows(3).map(|run| [run[0], run[1], run[2]]));
        self.texts.insert(text.to_vec().into());
    }
}

/// Judges a text that starts as JSON does by JSON's grammar, since runs of three tokens say little about nesting.
fn judge_json(text: &str, is_known_bad: bool, flaws: &mut Flaws) {
    let start: String = text.chars().filter(|it| !it.is_whitespace()).take(2).collect();
    if !["{\"", "[{", "[\""].contains(&start.as_str()) {
        return;
    }
    if !is_known_bad && serde_json::from_str::<serde::de::IgnoredAny>(text).is_err() {
        flaws.add_point(BROKEN_JSON_FLAW);
    }
    let mut quoted = text.split('"').skip(1).step_by(2);
    if !text.contains("\\\"") && quoted.any(|it| it.contains(['{', '}', '[', ']', '\n'])) {
        flaws.add(BROKEN_JSON_FLAW);
    }
    // A mix of layouts shows that the text was cut together from several.
    if text.contains("\": ") && text.replace("\": ", "").contains("\":") {
        flaws.add(MIXED_LAYOUT_FLAW);
    }
}

/// One symbol for each token, between two edges. A character that is judged by itself counts as part of a word.
fn symbols(tokens: &[Token]) -> Vec<u16> {
    let word = u16::from(b'a');
    let mut symbols = vec![EDGE];
    for token in tokens {
        let symbol = match token.class {
            Class::Word => word,
            Class::Number => b'0'.into(),
            Class::Spaces => b' '.into(),
            Class::Mark(unit) if unit >= 0x80 || is_unprintable(unit) => word,
            Class::Mark(unit) => unit,
        };
        if symbol != word || symbols.last() != Some(&word) {
            symbols.push(symbol);
        }
    }
    symbols.push(EDGE);
    symbols
}

fn digits_flaws(digits: &[u16]) -> u32 {
    let is_zero = |unit: &u16| ascii(*unit) == '0';
    match digits.len() {
        1 => digits.iter().all(is_zero).into(),
        2 => 0,
        3 | 4 => 1 + 2 * u32::from(is_zero(&digits[0])),
        length => length.min(LONGEST_COUNTED_NUMBER) as u32 / 2 + 1,
    }
}

/// Whether the token is one of HTML's tags of one letter, which is no placeholder there.
fn is_short_tag(text: &[u16], token: &Token) -> bool {
    let before: String = text[..token.range.start].iter().rev().take(2).map(|&unit| ascii(unit)).collect();
    let is_tag = token.range.len() == 1 && "abipu".contains(ascii(text[token.range.start]));
    is_tag && (before.starts_with('<') || before == "/<")
}

fn is_pair(text: &[u16], at: usize) -> bool {
    matches!(text.get(at), Some(0xd800..=0xdbff)) && matches!(text.get(at + 1), Some(0xdc00..=0xdfff))
}

pub(super) fn is_unprintable(unit: u16) -> bool {
    matches!(unit, 0..=8 | 0x0b | 0x0c | 0x0e..=0x1f | 0x7f..=0x9f | 0xd800..=0xf8ff | 0xfff0..)
}
