//! A test uses plausible values, which differ wherever two could be mixed up.

use mockless_java::frameworks::has_word;
use mockless_model::{Literal, Primitive, Text};

use crate::outline::{Outline, Step, Value};
use crate::{Rule, Violation};

/// The last words of the names of parameters that identify something.
const KEY_WORDS: [&str; 3] = ["key", "name", "id"];
/// The methods for which it is a case of its own that both operands are one object.
const RELATIONS: &str = "equals compareTo compare";
/// A text has at least this many characters before it can be told to be a jumble.
const SHORTEST_JUMBLE: usize = 6;

pub(crate) fn check(test: &Outline) -> Vec<Violation> {
    let mut found = Vec::new();
    for (position, step) in test.acting().iter().enumerate() {
        // The odd value may be the very thing that the call is tested with, or refuses.
        let is_tested = test.subject == Some(position);
        let is_refused = is_tested && test.expects_exception();
        if step.args.iter().filter_map(Value::text).any(|text| is_debris(&text)) {
            found.push(Rule::Debris.at(step.place));
        }
        if has_empty_key(test, step, is_tested) && !is_refused {
            found.push(Rule::EmptyKey.at(step.place));
        }
        if has_same_object_twice(test, step) && !is_refused {
            found.push(Rule::SameObjectTwice.at(step.place));
        }
        if is_tested && !is_refused && is_all_zeros(test, position) {
            found.push(Rule::AllZeros.at(step.place));
        }
    }
    found
}

/// Whether a text looks like a fuzzer's. One odd character by itself does not, since it may be what is tested.
pub fn is_debris(text: &Text) -> bool {
    let chars: Vec<char> =
        char::decode_utf16(text.units().iter().copied()).map(|it| it.unwrap_or('\u{fffd}')).collect();
    let is_odd = |it: &&char| {
        (it.is_control() && !"\t\r\n".contains(**it))
            || matches!(**it, '\u{e000}'..='\u{f8ff}' | '\u{fff0}'..='\u{ffff}')
    };
    let odd = chars.iter().filter(is_odd).count();
    // In a jumble, hardly two letters or digits stand together, and hardly a sign is used twice.
    let mut signs: Vec<char> = chars.iter().copied().filter(char::is_ascii_punctuation).collect();
    signs.retain(|sign| !"{}[]()\"':,.".contains(*sign));
    signs.sort_unstable();
    signs.dedup();
    let has_word = chars.windows(3).any(|three| three.iter().all(|it| it.is_alphanumeric()));
    let is_jumble = chars.len() >= SHORTEST_JUMBLE && !has_word && 2 * signs.len() >= chars.len();
    odd > 1 || is_jumble
}

fn has_empty_key(test: &Outline, step: &Step, is_tested: bool) -> bool {
    let texts = || step.args.iter().map(|arg| arg.text().map(|text| text.to_string()));
    if texts().flatten().any(|text| text.contains("\"\":")) {
        return true;
    }
    let Some(method) = step.callee().filter(|_| !is_tested) else { return false };
    let params = test.index.resolve_method(method).map(|found| found.info.params).unwrap_or_default();
    let is_key = |position: usize| {
        let name = params.get(position).and_then(|param| param.name.as_deref()).unwrap_or_default();
        let last_word = name[name.rfind(char::is_uppercase).unwrap_or(0)..].to_lowercase();
        KEY_WORDS.contains(&last_word.as_str()) || (position == 0 && &*method.name == "put" && step.args.len() == 2)
    };
    texts().enumerate().any(|(position, text)| text.as_deref() == Some("") && is_key(position))
}

fn has_same_object_twice(test: &Outline, step: &Step) -> bool {
    if step.callee().is_none_or(|method| has_word(RELATIONS, &method.name)) {
        return false;
    }
    let is_object = |value: &&Value| {
        test.step(value).and_then(|made| made.ty.as_ref()).is_some_and(|ty| ty.is_reference() && ty.unboxed().is_none())
    };
    let objects: Vec<&Value> = step.values().filter(is_object).collect();
    objects.iter().enumerate().any(|(position, object)| objects[..position].contains(object))
}

fn is_all_zeros(test: &Outline, position: usize) -> bool {
    let bits = test.literals_behind(position).into_iter().filter_map(Literal::bits);
    let numbers: Vec<i64> =
        bits.filter(|it| !matches!(it.0, Primitive::Boolean | Primitive::Char)).map(|it| it.1).collect();
    numbers.len() > 1 && numbers.iter().all(|number| *number == 0)
}
