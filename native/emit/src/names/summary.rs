//! Shortens the first sentence of a method's Javadoc to what a name can say: `ReturnsNumberOfItems`.

use super::{english, words};

const LONGEST: usize = 40;
const LEFT_OUT: &str =
    "The A An This Its Given Specified Provided Supplied New Current Passed Corresponding Actual Instance Object";
/// The phrase ends before one of these.
const ENDS: &str = "That Which Using Based According Where While Suitable Containing Representing Represented \
    Associated Used So Such Is Are Has Have Will Can Contained Held Between Starting Including And";
const LINKS: &str = "Of To Into From In For With By As At On Off";
/// A sentence with one of these describes several cases, and the test shows only one.
const CASES: &str = "If Whether Unless When Otherwise True False Not No Or";

/// `None` if the sentence does not start with a verb and its object, or says no more than `known`, which
/// holds the method's name and then those of its class, its result and its parameters.
pub fn phrase(sentence: &str, known: &str) -> Option<String> {
    let is_in = |list: &str, word: &str| list.split_whitespace().any(|it| it == word);
    let all = words::split(sentence.split([',', ';', ':', '(', '<', '#', '"', '\'']).next()?);
    // A number would be read as the result, and `a stand-alone, deep copy` cannot be cut at its comma.
    let is_cut_badly = sentence.split_once(',').is_some_and(|(head, _)| head.contains('-'));
    if is_cut_badly
        || words::split(sentence)
            .iter()
            .any(|word| is_in(CASES, word) || word.starts_with(|it: char| it.is_ascii_digit()))
    {
        return None;
    }
    let verb = match all.first()?.as_str() {
        "The" => "Return",
        "Get" | "Gets" | "Retrieve" | "Retrieves" | "Obtains" | "Provides" | "Gives" => "Return",
        word if english::is_verb(word) => word,
        word => english::base_form(word)?,
    };
    let verb = verb.to_owned();
    let mut object: Vec<String> = all.into_iter().skip(1).filter(|word| !is_in(LEFT_OUT, word)).collect();
    // Of "a copy of this amount with the fee added", only what follows the amount says anything.
    if object.starts_with(&["Copy".to_owned(), "Of".to_owned()]) {
        let change = object.iter().position(|word| word == "With" || word.ends_with("ed"))?;
        object.drain(1..change);
    }
    object.truncate(object.iter().position(|word| is_in(ENDS, word)).unwrap_or(object.len()));
    if is_in(LINKS, object.first()?) {
        return None;
    }
    if let Some(at) =
        object.windows(2).position(|two| is_in(LINKS, &two[0]) && (two[1].ends_with("ing") || is_in(LINKS, &two[1])))
    {
        object.truncate(at);
    }
    let own = words::split(known);
    if matches!(&object[..], [_, .., of, owner] if of == "Of" && own.contains(owner)) {
        object.truncate(object.len() - 2);
    }
    let start = english::with_s(&verb);
    while start.len() + object.concat().len() > LONGEST || is_in(LINKS, object.last()?) {
        object.truncate(object.iter().rposition(|word| is_in(LINKS, word))?);
    }

    let is_empty = |word: &String| own.contains(word) || is_in("Value String Result It Of", word);
    let repeats_verb = own.first().is_some_and(|first| verb.starts_with(first));
    (!repeats_verb && !object.iter().all(is_empty)).then(|| start + &object.concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_is_cut_to_its_verb_and_object() {
        assert_eq!(phrase("Returns the change", "pay").unwrap(), "ReturnsChange");
        assert_eq!(phrase("Get the number of items that are in the cart", "size").unwrap(), "ReturnsNumberOfItems");
        assert_eq!(
            phrase("Returns a copy of this bill with the fee added", "plus").unwrap(),
            "ReturnsCopyWithFeeAdded"
        );
        assert_eq!(phrase("Parses the given text", "parse"), None);
        assert_eq!(phrase("Returns true if it is empty", "isEmpty"), None);
        assert_eq!(phrase("How much to take off an order", "on"), None);
    }
}
