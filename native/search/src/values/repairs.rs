//! Edits that bring a text nearer to one that a person would write. Only a run can tell which of them keep the path.

use std::ops::Range;

use super::tokens::{self, Class, Token, ascii};
use super::{Dictionary, kinds, utf16};
use crate::chance::Chance;
use crate::tuning::*;

impl Dictionary {
    /// The text with one thing mended: odd words replaced, brackets closed, a gap filled, or a part left out.
    pub fn mended(&self, text: &[u16]) -> Vec<Vec<u16>> {
        let tokens = tokens::split(text);
        let mut found = self.with_better_words(text, &tokens);
        found.extend(paired(text));
        found.extend(filled(text, &tokens));
        found.extend(shortened(text, &tokens));
        found.extend(pruned(text, &tokens));
        found.push(compact(text));
        found.extend(of_length(text.len()));
        found
            .push(text.iter().map(|&unit| if ascii(unit).is_ascii_uppercase() { unit | 0x20 } else { unit }).collect());
        found
    }

    fn with_better_words(&self, text: &[u16], tokens: &[Token]) -> Vec<Vec<u16>> {
        let is_odd = |token: &&Token| match token.class {
            Class::Word => self.language.word_flaws(&text[token.range.clone()]) > 0,
            Class::Number => token.range.len() > 2 || ascii(text[token.range.start]) == '0',
            Class::Mark(unit) => !matches!(ascii(unit), ' '..='~' | '\n'),
            Class::Spaces => false,
        };
        let odd: Vec<&Token> = tokens.iter().filter(is_odd).collect();
        let mut all = text.to_vec();
        let mut found = Vec::new();
        for token in odd.iter().rev() {
            // Give equal words the same replacement, since an end tag must match its start tag.
            let old = &text[token.range.clone()];
            let twins: Vec<&&Token> = odd.iter().filter(|other| text[other.range.clone()] == *old).collect();
            let turn = odd.iter().position(|other| other.range == twins[0].range).unwrap_or(0);
            let others = replacements(old, token.class, turn);
            all = spliced(&all, token.range.clone(), &others[0]);
            for other in others.iter().filter(|_| odd.len() <= MOST_MENDED_PLACES || turn % 4 == 0) {
                found.push(spliced(text, token.range.clone(), other));
                if twins.len() > 1 {
                    let replace = |text: Vec<u16>, twin: &&&Token| spliced(&text, twin.range.clone(), other);
                    found.push(twins.iter().rev().fold(text.to_vec(), replace));
                }
            }
        }
        found.push(all);
        found
    }

    /// A cross of the text and a well-formed `host`: a piece of the one in the other, or the host with one thing wrong.
    pub fn crossed(&self, text: &[u16], host: &[u16], chance: &mut Chance) -> Vec<u16> {
        let (own, hosts) = (tokens::split(text), tokens::split(host));
        let piece = if chance.odds(WHOLE_PIECE_ODDS) { 0..text.len() } else { span(&own, chance) };
        let place = span(&hosts, chance);
        let gap = chance.of([0, place.start, place.start, place.end, place.end, host.len()]);
        let crossed = match chance.below(100) {
            0..22 => spliced(host, gap..gap, &text[piece]),
            22..44 => spliced(host, place, &text[piece]),
            44..54 => [&host[..gap], &text[piece.start..]].concat(),
            54..62 => [&text[..piece.end], &host[gap..]].concat(),
            62..72 => spliced(text, piece, &host[place]),
            72..78 => spliced(text, piece.end..piece.end, &host[place]),
            78..84 => spliced(host, place, &[]),
            84..89 => host[..gap].to_vec(),
            89..92 => spliced(host, place.end..place.end, &host[place]),
            92..96 => spliced(host, gap..gap, chance.pick(text).map_or(&[], std::slice::from_ref)),
            _ => spliced(host, place, &utf16(chance.of(["apple", "5", "-1", "x", "true", "\"red\"", " "]))),
        };
        if chance.odds(CLOSE_CROSSED_ODDS) { closed(&crossed) } else { crossed }
    }

    /// Changes a text token by token, so that a well-formed one often stays so. The search for coverage uses this.
    pub(super) fn regrown(&self, text: &[u16], chance: &mut Chance) -> Vec<u16> {
        let tokens = tokens::split(text);
        let keyword = self.texts.pick(chance).map_or(&[][..], |keyword| keyword.units());
        let word = chance.among(tokens.iter().filter(|token| matches!(token.class, Class::Word | Class::Number)));
        let groups = groups(text, &tokens);
        let Some(group) = chance.pick(&groups).cloned() else { return closed(text) };
        let donor = super::texts::input(self, chance);
        let donor_groups = self::groups(&donor, &tokens::split(&donor));
        let graft = chance.pick(&donor_groups).map_or(keyword, |range| &donor[range.clone()]);
        match (chance.below(100), word) {
            (0..35, Some(word)) => spliced(text, word.range.clone(), keyword),
            (0..60, _) => spliced(text, group, graft),
            (60..72, _) => spliced(text, group, &text[chance.pick(&groups).cloned().unwrap_or_default()]),
            (72..84, _) => {
                let separator = utf16(chance.of([",", ",", "", " "]));
                let other = if chance.odds(0.5) { graft } else { &text[group.clone()] };
                spliced(text, group.end..group.end, &[&separator, other].concat())
            }
            (84..92, _) => spliced(text, group, &utf16(chance.of(["5", "-2.5", "true", "null", "\"red\"", "[5]"]))),
            _ => closed(text),
        }
    }
}

/// The well-formed `host` with one thing wrong: a token left out or doubled, its end cut off, or a stray character,
/// start or end from the bad `text`. It is also given twice, around a mark of `text` that may separate a list.
pub(crate) fn near_misses(host: &[u16], text: &[u16]) -> Vec<Vec<u16>> {
    let tokens = tokens::split(host);
    let mut found = Vec::new();
    for range in tokens.iter().rev().take(MOST_MENDED_PLACES).map(|token| token.range.clone()) {
        found.extend([spliced(host, range.clone(), &[]), host[..range.start].to_vec()]);
        found.push(spliced(host, range.end..range.end, if range.len() == 1 { &host[range] } else { &[] }));
    }
    let mut strays: Vec<u16> = tokens::split(text).iter().map(|token| text[token.range.start]).collect();
    strays.retain(|unit| !ascii(*unit).is_ascii_alphabetic());
    strays.sort_unstable();
    strays.dedup();
    // The start or the end of the bad text may be all that matters of it.
    for token in tokens::split(text).iter().filter(|it| matches!(it.class, Class::Mark(_))).take(2 * MOST_MENDED_PLACES)
    {
        let first = &host[..tokens.first().map_or(0, |it| it.range.end)];
        found.extend([host, first].map(|start| [start, &text[token.range.start..]].concat()));
        found.push([&text[..token.range.end], host].concat());
        found.push([host, &text[token.range.clone()], host].concat());
    }
    let middle = tokens.get(tokens.len() / 2).map_or(0, |it| it.range.start + it.range.len() / 2);
    for stray in strays.into_iter().take(MOST_MENDED_PLACES).chain(utf16("x")) {
        found.extend([host.len(), middle, 0].map(|gap| spliced(host, gap..gap, &[stray])));
    }
    found
}

/// What could stand for an odd token, the likeliest first. Each `turn` gives other words and numbers.
fn replacements(old: &[u16], class: Class, turn: usize) -> Vec<Vec<u16>> {
    const SHORT_WORDS: [&str; 6] = ["name", "red", "size", "city", "green", "note"];
    const NUMBERS: [&str; 5] = ["5", "12", "3", "7", "25"];
    let (word, number) = (utf16(SHORT_WORDS[turn % SHORT_WORDS.len()]), utf16(NUMBERS[turn % NUMBERS.len()]));
    match class {
        Class::Word => {
            let mut found = vec![word, number];
            // Keep either end alone, since a keyword may have run together with other letters.
            for cut in 1..old.len().min(MOST_MENDED_PLACES) {
                found.extend([old[..cut].to_vec(), old[cut..].to_vec()]);
            }
            found.extend(["x", "p", "div"].map(utf16));
            found
        }
        Class::Number => {
            let round = [&old[..1], &vec![u16::from(b'0'); old.len() - 1]].concat();
            vec![number, utf16("1"), round, old[..old.len() / 2].to_vec(), word]
        }
        _ => [vec![word], ["é", "€", " ", "\n", "!", "\0"].map(utf16).to_vec()].concat(),
    }
}

/// The text with what it leaves open closed, and with what closes nothing opened or left out.
fn paired(text: &[u16]) -> Vec<Vec<u16>> {
    let unpaired = tokens::unpaired(text);
    let mut found = vec![closed(text)];
    for filler in ["name", "5", "\"red\"", ":5", "\"size\":5"] {
        found.push(closed(&[text, &utf16(filler)].concat()));
    }
    if let Some(closer) = unpaired.closers.first() {
        found.push([text, &utf16(closer)].concat());
        found.extend([":5", ":\"red\"", ":[5]"].map(|value| closed(&[text, &utf16(closer), &utf16(value)].concat())));
    }
    for (range, opener) in unpaired.strays.into_iter().take(MOST_MENDED_PLACES) {
        found.extend([spliced(text, range, &[]), spliced(text, 0..0, &utf16(&opener))]);
    }
    found
}

fn closed(text: &[u16]) -> Vec<u16> {
    [text, &utf16(&tokens::unpaired(text).closers.concat())].concat()
}

/// The text with a word or a number between two marks, as in `""`, or before or after all of it.
fn filled(text: &[u16], tokens: &[Token]) -> Vec<Vec<u16>> {
    let is_content = |at: usize| tokens.get(at).is_some_and(|it| matches!(it.class, Class::Word | Class::Number));
    let gaps = (0..=tokens.len()).filter(|&at| !is_content(at) && !is_content(at.wrapping_sub(1)));
    let gaps = gaps.map(|at| tokens.get(at).map_or(text.len(), |token| token.range.start));
    let mut found = Vec::new();
    for (turn, gap) in gaps.take(2 * MOST_MENDED_PLACES).enumerate() {
        found.extend(replacements(&[], Class::Word, turn)[..2].iter().map(|filler| spliced(text, gap..gap, filler)));
    }
    // Fill all empty quotes at once too, because two empty keys may have to stay equal.
    found.push(utf16(&String::from_utf16_lossy(text).replace("\"\"", "\"name\"")));
    found.push([&utf16("red"), text, &utf16("green")].concat());
    found
}

/// The text with a part in brackets or quotes made simple, left out or put in the place of all, or with the rest cut
/// off at some point and what is open there closed. A parser that refuses a text has read only its start.
fn pruned(text: &[u16], tokens: &[Token]) -> Vec<Vec<u16>> {
    let mut found = Vec::new();
    let is_comma = |at: usize| text.get(at).is_some_and(|&unit| ascii(unit) == ',');
    for group in groups(text, tokens).into_iter().filter(|group| group.len() > 2).rev().take(3 * MOST_MENDED_PLACES) {
        if ascii(text[group.start]).is_ascii_alphanumeric() {
            continue;
        }
        found.extend(["\"red\"", "5"].map(|simple| spliced(text, group.clone(), &utf16(simple))));
        found.push(spliced(text, group.start..group.end + usize::from(is_comma(group.end)), &[]));
        found.push(text[group].to_vec());
    }
    let ends = tokens.iter().filter(|token| matches!(token.class, Class::Mark(_))).map(|token| token.range.end);
    for end in ends.rev().take(6 * MOST_MENDED_PLACES) {
        let rest = if ":,[(=".contains(ascii(text[end - 1])) { &["5", "\"red\""][..] } else { &[""] };
        found.extend(rest.iter().map(|rest| closed(&[&text[..end], &utf16(rest)].concat())));
    }
    found
}

/// The text without white space next to marks, unless that is inside quotes.
fn compact(text: &[u16]) -> Vec<u16> {
    let is_word = |unit: Option<&u16>| unit.is_some_and(|&unit| ascii(unit).is_ascii_alphanumeric());
    let (mut kept, mut is_quoted): (Vec<u16>, bool) = (Vec::new(), false);
    for (at, &unit) in text.iter().enumerate() {
        is_quoted ^= ascii(unit) == '"';
        if is_quoted || !ascii(unit).is_ascii_whitespace() || (is_word(kept.last()) && is_word(text.get(at + 1))) {
            kept.push(unit);
        }
    }
    kept
}

/// The text without a half, a quarter and so on, down to single tokens.
fn shortened(text: &[u16], tokens: &[Token]) -> Vec<Vec<u16>> {
    let mut found: Vec<Vec<u16>> = Vec::new();
    let mut width = tokens.len() / 2;
    while width > 0 && found.len() < MOST_SHORTER_TEXTS {
        for first in (0..tokens.len()).step_by(if width <= 3 { 1 } else { width }) {
            let last = (first + width).min(tokens.len()) - 1;
            found.push(spliced(text, tokens[first].range.start..tokens[last].range.end, &[]));
        }
        width = if width <= 3 { width - 1 } else { (width / 2).max(3) };
    }
    let halves = [text.len() / 2, text.len() * 3 / 4, text.len().saturating_sub(1)];
    found.extend(halves.map(|length| text[..length].to_vec()));
    found
}

/// Plain texts for code that asks only for a length: a word, a code, digits, the start of a sentence, one letter.
pub(crate) fn of_length(length: usize) -> Vec<Vec<u16>> {
    let cycled = |text: &str| text.encode_utf16().cycle().take(length).collect();
    let is_word = |text: &&str| text.len() == length && text.bytes().all(|it| it.is_ascii_alphabetic() || it == b' ');
    let mut found: Vec<Vec<u16>> = kinds::all_texts().filter(is_word).take(2).map(utf16).collect();
    found.extend(["The quick brown fox jumps over the lazy dog. ", "ABCDEFGH", "1234567890", "a"].map(cycled));
    found
}

/// Each word, number, quoted text and pair of brackets with what it holds. One such part can often stand for another.
fn groups(text: &[u16], tokens: &[Token]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let (mut open, mut quote): (Vec<usize>, Option<usize>) = (Vec::new(), None);
    for token in tokens {
        let (start, end) = (token.range.start, token.range.end);
        match (token.class, ascii(text[start])) {
            (_, '"') => match quote.take() {
                Some(first) => found.push(first..end),
                None => quote = Some(start),
            },
            _ if quote.is_some() => {}
            (Class::Word | Class::Number, _) => found.push(start..end),
            (_, '(' | '[' | '{' | '<') => open.push(start),
            (_, ')' | ']' | '}' | '>') => found.extend(open.pop().map(|first| first..end)),
            _ => {}
        }
    }
    found
}

/// A few tokens in a row, chosen at random.
fn span(tokens: &[Token], chance: &mut Chance) -> Range<usize> {
    let first = chance.below(tokens.len());
    let last = (first + chance.of(SPAN_LENGTHS)).min(tokens.len());
    tokens.get(first).map_or(0..0, |token| token.range.start..tokens[last - 1].range.end)
}

fn spliced(text: &[u16], range: Range<usize>, with: &[u16]) -> Vec<u16> {
    [&text[..range.start], with, &text[range.end..]].concat()
}
