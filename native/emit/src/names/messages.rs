//! Turns the message of an exception into the cause that a name states, where it makes plain English.

use super::{english, words};

const LONGEST: usize = 40;
const FAULTS: &str = "Invalid Illegal Unknown Unexpected Unsupported Malformed Missing Duplicate Unclosed Unterminated \
    Unrecognized Unrecognised Bad Wrong Empty Negative Null Insufficient Incorrect Unmatched Unbalanced Incomplete \
    Truncated Corrupt Corrupted Ambiguous Undefined Unresolved Circular Leading Trailing Premature Mismatched Misplaced \
    Unparsed Unparseable Unparsable Inconsistent Incompatible Conflicting Unsorted Expired Too";
/// A phrase that ends in one of these was cut off before a value.
const LOOSE_ENDS: &str = "At In For Of To From By With On And Or But Than Near Is Was Are Be The A An Not Between \
    Position Index Line Column Offset Got Found";

/// `WhenOrderIsEmpty` or `ForUnknownKey`. `subject` names the argument that is known to be at fault, and `inputs` are
/// the test's texts, which a message may quote.
pub fn cause(message: &str, subject: Option<&str>, inputs: &[String]) -> Option<String> {
    let mut message = message.to_owned();
    for input in inputs.iter().filter(|input| input.len() > 2) {
        for quoted in [format!("'{input}'"), format!("\"{input}\""), format!("[{input}]")] {
            message = message.replace(&quoted, "");
        }
        message = message.strip_prefix(input).or(message.strip_suffix(input)).unwrap_or(&message).to_owned();
    }
    let message = without_quotations(&message);
    let is_prose = |next: char| next.is_ascii_alphanumeric() || " '-_".contains(next);
    let message =
        message.replace(" / ", " or ").replace("n't", " not").replace("an not", "annot").replace("a not", "annot");
    let mut all = words::split(message.trim_start().split(|next| !is_prose(next)).next()?);
    all.retain(|word| !["The", "This", "Given", "Provided", "Specified", "Supplied"].contains(&word.as_str()));
    if all.len() > 1 && ["A", "An"].contains(&all[0].as_str()) {
        all.remove(0);
    }
    // A number between a subject and what is said of it, as in `Index 4 out of bounds`, can be left out.
    let is_predicate = |word: &str| is_in("Out Is Not Does Already Exceeds Must", word);
    if let Some(at) = all.windows(2).position(|two| two[0].parse::<u64>().is_ok() && is_predicate(&two[1])) {
        all.remove(at);
    }
    let is_range = all.iter().any(|word| word == "Between");
    if !is_range {
        all.truncate(
            all.iter().position(|it| it.starts_with(|first: char| first.is_ascii_digit())).unwrap_or(all.len()),
        );
    }
    all.truncate(all.iter().position(|word| ["But", "Because"].contains(&word.as_str())).unwrap_or(all.len()));
    if all.len() > 3 && all[all.len() - 2] == "With" {
        all.truncate(all.len() - 2);
    }
    if all.ends_with(&["Of".to_owned(), "Type".to_owned()]) {
        all.pop();
    }
    while all.last().is_some_and(|last| is_in(LOOSE_ENDS, last)) && !ends_well(&all) {
        all.pop();
    }
    let all: Vec<&str> = all.iter().map(String::as_str).collect();
    // A long sentence mostly says enough before its first link.
    let is_link = |at: &usize| *at > 2 && is_in("To With In At On For Of From And Or When If", all[*at]);
    let ends = [all.len()].into_iter().chain((0..all.len()).filter(is_link));
    let whole = worded(&all, subject);
    let mut wordings = ends.filter(|_| whole.is_some()).filter_map(|end| worded(&all[..end], subject));
    wordings.find(|text| text.len() <= LONGEST + "When".len()).or_else(|| fault_within(&all))
}

/// Leaves out each value that the message quotes.
fn without_quotations(message: &str) -> String {
    let is_quotation = |word: &&str| {
        let word = word.trim_end_matches([',', '.']);
        word.len() > 1 && ['\'', '"', '`'].iter().any(|&quote| word.starts_with(quote) && word.ends_with(quote))
    };
    message.split(' ').filter(|word| !is_quotation(word)).collect::<Vec<_>>().join(" ")
}

/// `ForUnknownCargo`, from a longer sentence that has such words, or from a phrase that names a fault.
fn fault_within(all: &[&str]) -> Option<String> {
    let is_fault = |&at: &usize| is_in(FAULTS, all[at]) && (at == 0 || !is_in("Not Non No Be Is", all[at - 1]));
    if let Some(at) = (0..all.len()).find(is_fault) {
        let thing =
            all[at + 1..].iter().take_while(|word| !is_in(LOOSE_ENDS, word) && !is_in("Detected Encountered", word));
        let thing: Vec<&str> = thing.copied().collect();
        if (1..=3).contains(&thing.len()) {
            return Some(format!("For{}{}", all[at], thing.concat()));
        }
    }
    match all {
        ["Division", "By", _] => Some(format!("For{}", all.concat())),
        [.., last] if all.len() <= 4 && is_in("Mismatch Overflow Underflow Conflict Violation", last) => {
            Some(format!("For{}", all.concat()))
        }
        [.., "Non", "Existing" | "Existent", thing] | [.., "Nonexistent", thing] => Some(format!("ForUnknown{thing}")),
        _ => None,
    }
}

fn ends_well(all: &[String]) -> bool {
    matches!(all, [.., not, found] if not == "Not" && found == "Found")
        || matches!(all, [fault, index] if is_in(FAULTS, fault) && index.len() > 3)
}

fn worded(all: &[&str], subject: Option<&str>) -> Option<String> {
    let when = |thing: &[&str], predicate: String| {
        let thing = &thing[..thing.iter().position(|word| is_in("For With", word)).unwrap_or(thing.len())];
        let thing = if thing.is_empty() { subject?.to_owned() } else { thing.concat() };
        Some(format!("When{}", english::clause(&thing, &predicate)))
    };
    match all.iter().position(|word| ["Could", "Did"].contains(word)).map(|at| all.split_at(at)) {
        Some((thing @ [_, ..], ["Could", "Not", rest @ ..])) => return when(thing, format!("Cannot{}", rest.concat())),
        Some((thing @ [_, ..], ["Did", "Not", rest @ ..])) => return when(thing, format!("DoesNot{}", rest.concat())),
        _ => {}
    }
    if let (["Expected", ..], Some(at)) = (all, all.windows(2).position(|two| two == ["To", "Be"])) {
        return match (&all[1..at], all[at + 2..].concat()) {
            (_, state) if state.is_empty() => None,
            ([thing @ .., "Not"], state) => when(thing, format!("Is{state}")),
            (thing, state) => when(thing, format!("IsNot{state}")),
        };
    }
    let is_modal = |word: &&str| ["Must", "Should", "May", "Cannot", "Needs"].contains(word);
    if let Some(at) = all.iter().position(is_modal) {
        return match (&all[..at], &all[at..]) {
            (thing, ["Cannot", "Be", rest @ ..] | [_, "Not", "Be", rest @ ..]) if !rest.is_empty() => {
                // `Name cannot be changed` states an inability, and `name cannot be null` a bad value.
                let verb = if rest[0].ends_with("ed") { "CannotBe" } else { "Is" };
                when(thing, format!("{verb}{}", rest.concat()))
            }
            (thing, ["Must" | "Should", "Be", rest @ ..] | ["Needs", "To", "Be", rest @ ..]) => match rest {
                [] => None,
                ["Non", rest @ ..] => when(thing, format!("Is{}", rest.concat())),
                _ => when(thing, format!("IsNot{}", rest.concat())),
            },
            (thing, ["Must" | "Should", verb @ ("Contain" | "Have" | "Start" | "End" | "Match"), rest @ ..]) => {
                when(thing, format!("DoesNot{verb}{}", rest.concat())).filter(|_| !rest.is_empty())
            }
            (
                thing,
                ["Cannot", verb @ ("Contain" | "Exceed"), rest @ ..]
                | [_, "Not", verb @ ("Contain" | "Exceed"), rest @ ..],
            ) => when(thing, format!("{verb}s{}", rest.concat())).filter(|_| !rest.is_empty()),
            ([], ["Cannot", rest @ ..]) if rest.len() > 1 => Some(format!("WhenItCannot{}", rest.concat())),
            _ => None,
        };
    }
    let is_verb = |word: &&str| ["Is", "Are", "Has", "Have", "Does", "Exceeds", "Contains"].contains(word);
    match (all, all.iter().position(is_verb)) {
        ([thing @ .., "Is" | "Are", "Required"] | [thing @ .., "Required"], _) => when(thing, "IsMissing".to_owned()),
        // Such a sentence states the rule, and not what broke it.
        (_, Some(at)) if all[at..].iter().any(|it| ["Between", "Only", "Least", "Most", "Expected"].contains(it)) => {
            None
        }
        (_, Some(at)) if at + 1 < all.len() && at > 0 => when(&all[..at], all[at..].concat()),
        (_, Some(_)) => None,
        (["Not", "A" | "An", _, ..], _) => Some(format!("When{}Is{}", subject.unwrap_or("Input"), all.concat())),
        (["Not", "Enough", _, ..], _) => Some(format!("WhenThere{}", there_is(all))),
        (["No", _, ..], _) if all.len() <= 4 && !all[all.len() - 1].ends_with("ed") => {
            Some(format!("WhenThere{}", there_is(all)))
        }
        (["Unable" | "Failed", "To", rest @ ..] | ["Could", "Not", rest @ ..], _) if rest.len() > 1 => {
            Some(format!("WhenItCannot{}", rest.concat()))
        }
        ([phrase @ .., "Detected" | "Encountered" | "Found"] | phrase, _)
            if phrase.len() > 1 && is_in(FAULTS, phrase[0]) =>
        {
            Some(format!("For{}", phrase.concat()))
        }
        (["Expected" | "Expecting", rest @ ..], _)
            if (1..=3).contains(&rest.len()) && rest[rest.len() - 1].len() > 2 =>
        {
            let thing: Vec<&str> = rest.iter().copied().filter(|word| !["A", "An"].contains(word)).collect();
            // In "Expected value false but found true", a value differs, and nothing is missing.
            if thing.contains(&"Value") { None } else { when(&thing, "IsMissing".to_owned()) }
        }
        _ => {
            let at = all.iter().position(|word| ["Not", "Already", "Too", "Out"].contains(word))?;
            let state = format!("Is{}", all.get(at..).filter(|state| state.len() > 1)?.concat());
            if at == 0 && all[0] != "Out" { Some(format!("WhenIt{state}")) } else { when(&all[..at], state) }
        }
    }
}

fn there_is(all: &[&str]) -> String {
    format!("{}{}", if english::is_plural(&all.concat()) { "Are" } else { "Is" }, all.concat())
}

fn is_in(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|it| it == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_becomes_a_cause_only_if_it_makes_english() {
        let cases = [
            ("The order is empty", Some("WhenOrderIsEmpty")),
            ("expected source ID not to be empty", Some("WhenSourceIdIsEmpty")),
            ("Expected the limit to be positive", Some("WhenLimitIsNotPositive")),
            ("A weight must be positive", Some("WhenWeightIsNotPositive")),
            ("items must not be empty", Some("WhenItemsAreEmpty")),
            ("Not an address: ada", Some("WhenEmailIsNotAnAddress")),
            ("Unexpected character at position 4", Some("ForUnexpectedCharacter")),
            ("Unknown colour ada", Some("ForUnknownColour")),
            ("Parcel 'ada' not found", Some("WhenParcelIsNotFound")),
            ("Stream already closed", Some("WhenStreamIsAlreadyClosed")),
            ("A discount is between 1 and 50 percent", None),
            ("Label could not be printed", Some("WhenLabelCannotBePrinted")),
            ("Closing tag with mismatched name 'a' != 'b'", Some("ForMismatchedName")),
            ("Price for 'tea' not found", Some("WhenPriceIsNotFound")),
            ("Printer has not been configured to be able to print labels", Some("WhenPrinterHasNotBeenConfigured")),
            ("Order at least one", None),
            ("limit < 0", None),
        ];
        for (message, expected) in cases {
            assert_eq!(cause(message, Some("Email"), &["ada".to_owned()]).as_deref(), expected, "{message}");
        }
    }
}
