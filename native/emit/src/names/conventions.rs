//! Rewrites a test's name, which is made of a method, a result and a condition, in the project's naming style.

use mockless_model::Naming;

use super::english;
use super::words::{self, capitalised};

/// The verbs with which the result starts in a name whose method is not known, such as one that a model gave.
const USUAL_VERBS: &str = "Return Throw Succeed Leave Yield Set Store Start Initialize Keep Increase Decrease Change \
    Reject Accept Ignore Add Remove Write Fail";
const CONDITIONS: [&str; 6] = ["When", "Because", "After", "Before", "For", "Without"];

struct Parts {
    method: String,
    /// The result's verb, and the form of it that follows "should".
    verb: (String, &'static str),
    result: String,
    /// The condition, with the word that introduces it, such as `When`.
    condition: String,
}

/// Returns the name in a naming style. A name that does not have our parts, as a model may give, keeps its order.
/// `method` is the method that the name starts with, or is empty if that is not known.
pub fn styled(name: &str, method: &str, naming: Naming) -> String {
    let snake = || camel_words(name).iter().map(|word| word.to_lowercase()).collect::<Vec<_>>().join("_");
    let prefixed = |prefix: &str| match camel_words(name)[0] == prefix && Parts::of(name, method).is_none() {
        true => name.to_owned(),
        false => format!("{prefix}{}", capitalised(name)),
    };
    match (naming, Parts::of(name, method)) {
        (Naming::TestPrefix, _) => prefixed("test"),
        (Naming::SnakeCase, _) => snake(),
        (Naming::Should, None) => prefixed("should"),
        (Naming::Plain, _) | (_, None) => name.to_owned(),
        (Naming::Should, Some(Parts { method, verb, result, condition })) => {
            let (verb, method) = (verb.1, capitalised(&method));
            match (verb, method.strip_suffix("Constructor")) {
                (_, Some(class)) => format!("should{verb}{result}On{class}Construction{condition}"),
                ("Vary", _) => format!("shouldVary{}{result}{condition}", words::property_or_name(&method)),
                ("Return" | "Throw", _) => format!("should{verb}{result}From{method}{condition}"),
                ("Handle" | "Include", _) => format!("should{verb}{result}In{method}{condition}"),
                _ => format!("should{verb}{result}On{method}{condition}"),
            }
        }
        (Naming::Parts, Some(Parts { method, verb, result, condition })) => {
            let condition = words::lower_camel(condition.strip_prefix("When").unwrap_or(&condition));
            let parts = [method, condition, format!("{}{result}", verb.0.to_lowercase())];
            parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("_")
        }
        (Naming::GivenWhenThen, Some(Parts { method, verb, result, condition })) => {
            let given = ["When", "Because", "For"].iter().find_map(|word| condition.strip_prefix(word));
            let given = match (given, condition.strip_prefix("After")) {
                (Some(given), _) => given.to_owned(),
                (_, Some(call)) => format!("Earlier{call}"),
                _ => condition.replacen("Before", "No", 1).replacen("Without", "No", 1),
            };
            let given = if given.is_empty() { String::new() } else { format!("given{given}_") };
            format!("{given}when{}_then{}{result}", capitalised(&method), verb.0)
        }
    }
}

/// Turns a name into a display name, such as `withdraw throws when amount exceeds balance`.
pub fn sentence(name: &str, method: &str) -> String {
    let method = Parts::of(name, method).map(|parts| parts.method).unwrap_or_default();
    let rest = camel_words(&name[method.len()..]).into_iter().map(str::to_lowercase);
    let words: Vec<String> = [method].into_iter().chain(rest).filter(|word| !word.is_empty()).collect();
    words.join(" ").replace(" na n", " NaN")
}

impl Parts {
    fn of(name: &str, method: &str) -> Option<Parts> {
        let words = camel_words(name);
        let as_verb = |at: usize| Some((at, (words[at].to_owned(), english::base_form(words[at])?)));
        let follows_method = |(at, _): &(usize, _)| words[..*at].concat() == method;
        let is_usual = |(_, (_, base)): &(usize, (String, &str))| USUAL_VERBS.split_whitespace().any(|it| it == *base);
        let verbs = || (1..words.len()).filter_map(as_verb);
        let (at, verb) = verbs().find(follows_method).or_else(|| verbs().find(is_usual))?;
        let end = (at + 1..words.len()).find(|&at| CONDITIONS.contains(&words[at])).unwrap_or(words.len());
        let [method, result, condition] = [&words[..at], &words[at + 1..end], &words[end..]].map(<[&str]>::concat);
        Some(Parts { method, verb, result, condition })
    }
}

/// The words of a name as they are written, without underscores. There is at least one.
fn camel_words(name: &str) -> Vec<&str> {
    let is_digit = |next: char| next.is_ascii_digit();
    let starts_word = |at: usize, next: char| {
        next.is_uppercase() || next == '_' || (is_digit(next) && !name[..at].ends_with(is_digit))
    };
    let starts = name.char_indices().filter(|&(at, next)| at > 0 && starts_word(at, next));
    let ends: Vec<usize> = [0].into_iter().chain(starts.map(|(at, _)| at)).chain([name.len()]).collect();
    let words = ends.windows(2).map(|pair| name[pair[0]..pair[1]].trim_start_matches('_'));
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    if words.is_empty() { vec![name] } else { words }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_keeps_the_method_the_result_and_the_condition() {
        let forms = [
            (Naming::Plain, "getFeeReturnsZeroWhenAgeIsBelowTen"),
            (Naming::TestPrefix, "testGetFeeReturnsZeroWhenAgeIsBelowTen"),
            (Naming::Should, "shouldReturnZeroFromGetFeeWhenAgeIsBelowTen"),
            (Naming::Parts, "getFee_ageIsBelowTen_returnsZero"),
            (Naming::SnakeCase, "get_fee_returns_zero_when_age_is_below_ten"),
            (Naming::GivenWhenThen, "givenAgeIsBelowTen_whenGetFee_thenReturnsZero"),
        ];
        for (naming, expected) in forms {
            assert_eq!(styled(forms[0].1, "getFee", naming), expected);
        }
        assert_eq!(sentence(forms[0].1, ""), "getFee returns zero when age is below ten");
    }

    #[test]
    fn any_verb_and_a_number_read_as_english_in_each_form() {
        assert_eq!(styled("toLabelCopiesTown", "toLabel", Naming::Should), "shouldCopyTownOnToLabel");
        assert_eq!(styled("constructorThrows", "constructor", Naming::Should), "shouldThrowOnConstruction");
        assert_eq!(styled("getFeeVariesWithAge", "getFee", Naming::Should), "shouldVaryFeeWithAge");
        assert_eq!(styled("shipThrowsBeforePay", "ship", Naming::GivenWhenThen), "givenNoPay_whenShip_thenThrows");
        assert_eq!(sentence("feeReturns250WhenAgeIs65", "fee"), "fee returns 250 when age is 65");
    }

    #[test]
    fn a_name_of_another_form_gets_no_second_prefix() {
        assert_eq!(styled("shouldWork", "", Naming::Should), "shouldWork");
        assert_eq!(styled("emptyCart", "", Naming::TestPrefix), "testEmptyCart");
    }
}
