//! Finds the part of a text that the project words, and so the part that a newer JDK or dependency leaves alone.
//!
//! A word is the project's if it stands in one of the project's string constants or bundles at that place, names one
//! of its classes or fields, or comes from the test's input. Digits and signs belong to no one.

use std::ops::Range;

use mockless_index::ClassIndex;
use mockless_java::frameworks::has_word;
use mockless_model::{Expected, Extent, Literal, Program, Text};

use crate::methods::is_foreign;
use crate::outline::Outline;

/// Of a longer message, only a part is asserted.
const LONGEST_MESSAGE: usize = 200;
/// The fewest letters of an asserted start, and of a part. A shorter phrase may be in a library's text by chance.
const SHORTEST_START: usize = 5;
const SHORTEST_PART: usize = 10;
/// The words that any JVM prints for a value.
const VALUE_WORDS: &str = "null true false NaN Infinity E class interface Optional empty";
/// The words that show a text to be a message, and not something that the project has computed.
const MESSAGE_WORDS: &str = "a an at be by for from in is no not of on or out the to was cannot could must \
    expected expecting unexpected invalid illegal unrecognized unknown missing failed input";

/// Tells the project's words from those of other libraries, in the texts that one test sees.
pub struct Wording<'a> {
    index: &'a ClassIndex,
    /// The test's texts, in lower case. The project may quote any piece of one.
    inputs: Vec<String>,
    /// The names of the test's classes and constants, in lower case.
    names: Vec<String>,
}

/// What to assert of a string that a call in the program returned: all of it, unless it embeds another library's
/// message or `toString`; then the project's part, if there is one.
pub fn own_text(index: &ClassIndex, program: &Program, text: &Text) -> Option<Expected> {
    Wording::of_program(index, program).of_result(text).map(expected_text)
}

/// Expects a string of which the text is the whole, the start or a part.
pub fn expected_text((extent, text): (Extent, Text)) -> Expected {
    match extent {
        Extent::Whole => Expected::Equals(Literal::String(text)),
        Extent::Start => Expected::StartsWith(text),
        Extent::Part => Expected::Contains(text),
    }
}

impl<'a> Wording<'a> {
    /// `literals` are those that the test passes in.
    pub fn new<'l>(index: &'a ClassIndex, literals: impl IntoIterator<Item = &'l Literal>) -> Wording<'a> {
        let spelt = |literal: &Literal| match literal {
            Literal::String(text) | Literal::Chars(text) => Some(text.to_string()),
            Literal::Char(unit) => Some(String::from_utf16_lossy(&[*unit])),
            Literal::Bytes(bytes) => Some(String::from_utf8_lossy(bytes).into_owned()),
            _ => None,
        };
        let mut wording = Wording { index, inputs: Vec::new(), names: Vec::new() };
        for literal in literals {
            wording.inputs.extend(spelt(literal).map(|text| text.to_lowercase()));
            let ty = if let Literal::Class(ty) = literal { Some(ty.clone()) } else { literal.ty() };
            ty.iter().flat_map(|ty| [ty.clone(), ty.boxed()]).for_each(|ty| wording.add_names(&ty.to_string()));
        }
        wording
    }

    pub fn of_program(index: &'a ClassIndex, program: &Program) -> Wording<'a> {
        Wording::of_outline(&Outline::of_program(index, program, program.len()))
    }

    pub(crate) fn of_outline(test: &Outline<'a>) -> Wording<'a> {
        let literals = test.acting().iter().flat_map(|step| step.values()).filter_map(|value| value.literal());
        let mut wording = Wording::new(test.index, literals);
        for step in test.acting() {
            // A constant such as `DayOfWeek.MONDAY` is an input too, and so is the class of an object.
            step.member().iter().for_each(|member| wording.add_names(&member.name));
            step.ty.iter().for_each(|ty| wording.add_names(&ty.erased().to_string()));
        }
        wording
    }

    fn add_names(&mut self, qualified: &str) {
        self.names.extend(words(qualified).into_iter().map(|word| qualified[word].to_lowercase()));
    }

    /// What may be asserted of an exception's message. Any word that is not known to be the project's is left out.
    pub fn of_message(&self, message: &Text) -> Option<(Extent, Text)> {
        let text = message.to_string();
        let reading = self.read(&text);
        // A format writes its numbers in the digits of the default locale.
        let leads_to_number = |phrase: &&Range<usize>| {
            let next = text[phrase.end..].chars().find(|it| it.is_alphanumeric());
            next.is_some_and(char::is_numeric) && self.index.leads_to_formatted_number(&text[(*phrase).clone()])
        };
        if let Some(phrase) = reading.phrases.iter().find(leads_to_number) {
            return reading.start_up_to(phrase.end);
        }
        if reading.strange.is_empty() && message.units().len() <= LONGEST_MESSAGE {
            return Some((Extent::Whole, message.clone()));
        }
        reading.excerpt()
    }

    /// What may be asserted of an exception's message that differs from run to run in a number or an identity hash.
    pub fn of_varying_message(&self, message: &Text, again: &Text) -> Option<(Extent, Text)> {
        let excerpt = |message: &Text| self.read(&message.to_string()).excerpt();
        excerpt(message).filter(|first| Some(first) == excerpt(again).as_ref())
    }

    /// What may be asserted of a returned text. The project may have computed any word of it, so all of it may be,
    /// unless it shows a sign of another library.
    pub fn of_result(&self, result: &Text) -> Option<(Extent, Text)> {
        let text = result.to_string();
        let reading = self.read(&text);
        // The JDK's locale data decide how a time of day is written: since JDK 20, with a narrow space before `AM`.
        let is_time = |word: &Range<usize>| {
            let before = text[..word.start].strip_suffix([' ', '\u{202f}']).unwrap_or_default();
            let is_given =
                || self.inputs.iter().any(|input| input.contains(&text[before.len()..word.end].to_lowercase()));
            matches!(&text[word.clone()], "AM" | "PM") && before.ends_with(char::is_numeric) && !is_given()
        };
        if let Some(time) = words(&text).into_iter().find(is_time) {
            return reading.start_up_to(time.start);
        }
        let strange = || reading.strange.iter().map(|word| (&text[word.clone()], &text[word.end..]));
        let is_prose =
            |(word, rest): &(&str, &str)| rest.starts_with(' ') && has_word(MESSAGE_WORDS, &word.to_lowercase());
        let has_message = strange().count() > 2 && strange().filter(is_prose).count() > 1;
        if has_message || strange().any(|(word, rest)| self.starts_foreign_object(word, rest)) {
            return reading.excerpt();
        }
        Some((Extent::Whole, result.clone()))
    }

    /// Whether a word and what follows it are the start of the `toString` of another library's object.
    fn starts_foreign_object(&self, word: &str, rest: &str) -> bool {
        let is_compound = word.starts_with(char::is_uppercase) && word.chars().skip(1).any(char::is_uppercase);
        let is_printed =
            rest.starts_with(['{', '[', '(', '@']) || (word.ends_with("Exception") && rest.starts_with(':'));
        is_compound && is_printed && self.index.named(word).first().is_some_and(|class| is_foreign(self.index, class))
    }

    fn read<'t>(&self, text: &'t str) -> Reading<'t> {
        let mut reading = Reading { text, phrases: Vec::new(), strange: Vec::new() };
        let mut covered = 0;
        for word in words(text) {
            let (spelt, rest) = (&text[word.clone()], &text[word.start..]);
            let is_here = |own: &&String| {
                rest.strip_prefix(own.as_str()).is_some_and(|after| !after.starts_with(char::is_alphabetic))
            };
            let longest = self.index.project_texts_from(spelt).iter().filter(is_here).map(String::len).max();
            if let Some(end) = longest.map(|length| word.start + length).filter(|end| *end > covered) {
                reading.phrases.push(word.start..end);
                covered = end;
            }
            if word.end > covered && !self.is_value(spelt) {
                reading.strange.push(word);
            }
        }
        reading
    }

    fn is_value(&self, word: &str) -> bool {
        let lower = word.to_lowercase();
        has_word(VALUE_WORDS, word)
            || self.names.contains(&lower)
            || self.inputs.iter().any(|input| input.contains(&lower))
    }
}

/// A text, with the places of the project's phrases and of the words that nothing accounts for.
struct Reading<'t> {
    text: &'t str,
    phrases: Vec<Range<usize>>,
    strange: Vec<Range<usize>>,
}

impl Reading<'_> {
    /// The start of the text, up to the last of the project's phrases before `limit` and before any strange word.
    fn start_up_to(&self, limit: usize) -> Option<(Extent, Text)> {
        let limit = self.strange.first().map_or(limit, |word| word.start.min(limit));
        let ends = self.phrases.iter().map(|phrase| phrase.end);
        match ends.filter(|end| (SHORTEST_START..=limit.min(LONGEST_MESSAGE)).contains(end)).max() {
            Some(end) => Some((Extent::Start, Text::from(&self.text[..end]))),
            None => self.excerpt(),
        }
    }

    /// The longest of the project's phrases, as the start of the text where it is that.
    fn excerpt(&self) -> Option<(Extent, Text)> {
        let letters = |phrase: &Range<usize>| self.text[phrase.clone()].chars().filter(|it| it.is_alphabetic()).count();
        let is_several_words = |phrase: &Range<usize>| self.text[phrase.clone()].contains(' ');
        let is_start = |phrase: &Range<usize>| {
            // One word that runs on into the rest may be the first word of a library's sentence.
            let is_label = self.text[phrase.end..].starts_with([':', '[', '{', '(', '=']);
            phrase.start == 0 && letters(phrase) >= SHORTEST_START && (is_several_words(phrase) || is_label)
        };
        let is_part = |phrase: &Range<usize>| is_several_words(phrase) && letters(phrase) >= SHORTEST_PART;
        // A library's text may hold a phrase that the project has too, so prefer what comes before any strange word.
        let first_strange = self.strange.first().map_or(usize::MAX, |word| word.start);
        let usable = self.phrases.iter().filter(|phrase| is_start(phrase) || is_part(phrase));
        let best = usable.rev().max_by_key(|phrase| (is_start(phrase), phrase.start < first_strange, phrase.len()))?;
        let phrase: String = self.text[best.clone()].chars().take(LONGEST_MESSAGE).collect();
        let extent = if best.start == 0 { Extent::Start } else { Extent::Part };
        Some((extent, Text::from(phrase.as_str())))
    }
}

/// The places of the runs of letters.
fn words(text: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    for (at, letter) in text.char_indices().filter(|(_, it)| it.is_alphabetic()) {
        match words.last_mut() {
            Some(word) if word.end == at => word.end += letter.len_utf8(),
            _ => words.push(at..at + letter.len_utf8()),
        }
    }
    words
}
