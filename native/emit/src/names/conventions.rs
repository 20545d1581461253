//! Rewrites a test's name, which is made of a method, a result and a condition, in the project's naming style.

use mockless_model::Naming;

use super::words::{self, capitalised};

/// The verbs with which the result in a name starts, each with the form that follows "should".
const VERBS: [(&str, &str); 20] = [
    ("Returns", "Return"),
    ("Throws", "Throw"),
    ("Succeeds", "Succeed"),
    ("Leaves", "Leave"),
    ("Yields", "Yield"),
    ("Sets", "Set"),
    ("Stores", "Store"),
    ("Starts", "Start"),
    ("Initializes", "Initialize"),
    ("Keeps", "Keep"),
    ("Increases", "Increase"),
    ("Decreases", "Decrease"),
    ("Changes", "Change"),
    ("Rejects", "Reject"),
    ("Accepts", "Accept"),
    ("Ignores", "Ignore"),
    ("Adds", "Add"),
    ("Removes", "Remove"),
    ("Writes", "Write"),
    ("Fails", "Fail"),
];
const CONDITIONS: [&str; 4] = ["When", "Because", "After", "For"];

struct Parts {
    method: String,
    /// The result's verb in its two forms, as in [`VERBS`].
    verb: (&'static str, &'static str),
    result: String,
    /// The condition, with the word that introduces it, such as `When`.
    condition: String,
}

/// Returns the name in a naming style. A name that does not have our parts, as a model may give, keeps its order.
pub fn styled(name: &str, naming: Naming) -> String {
    let snake = || camel_words(name).iter().map(|word| word.to_lowercase()).collect::<Vec<_>>().join("_");
    let prefixed = |prefix: &str| match camel_words(name)[0] == prefix && Parts::of(name).is_none() {
        true => name.to_owned(),
        false => format!("{prefix}{}", capitalised(name)),
    };
    match (naming, Parts::of(name)) {
        (Naming::TestPrefix, _) => prefixed("test"),
        (Naming::SnakeCase, _) => snake(),
        (Naming::Should, None) => prefixed("should"),
        (Naming::Plain, _) | (_, None) => name.to_owned(),
        (Naming::Should, Some(Parts { method, verb, result, condition })) => {
            format!("should{}{result}On{}{condition}", verb.1, capitalised(&method))
        }
        (Naming::Parts, Some(Parts { method, verb, result, condition })) => {
            let condition = words::lower_camel(condition.strip_prefix("When").unwrap_or(&condition));
            let parts = [method, condition, format!("{}{result}", verb.0.to_lowercase())];
            parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("_")
        }
        (Naming::GivenWhenThen, Some(Parts { method, verb, result, condition })) => {
            let given = ["When", "Because", "For"].iter().find_map(|word| condition.strip_prefix(word));
            let given = given.unwrap_or(&condition);
            let given = if given.is_empty() { String::new() } else { format!("given{given}_") };
            format!("{given}when{}_then{}{result}", capitalised(&method), verb.0)
        }
    }
}

/// Turns a name into a display name, such as `withdraw throws when amount exceeds balance`.
pub fn sentence(name: &str) -> String {
    let method = Parts::of(name).map(|parts| parts.method).unwrap_or_default();
    let rest = camel_words(&name[method.len()..]).into_iter().map(str::to_lowercase);
    let words: Vec<String> = [method].into_iter().chain(rest).filter(|word| !word.is_empty()).collect();
    words.join(" ").replace(" na n", " NaN")
}

impl Parts {
    fn of(name: &str) -> Option<Parts> {
        let words = camel_words(name);
        let as_verb = |at: usize| Some((at, VERBS.into_iter().find(|(verb, _)| *verb == words[at])?));
        let (at, verb) = (1..words.len()).find_map(as_verb)?;
        let end = (at + 1..words.len()).find(|&at| CONDITIONS.contains(&words[at])).unwrap_or(words.len());
        let [method, result, condition] = [&words[..at], &words[at + 1..end], &words[end..]].map(<[&str]>::concat);
        Some(Parts { method, verb, result, condition })
    }
}

/// The words of a name as they are written, without underscores. There is at least one.
fn camel_words(name: &str) -> Vec<&str> {
    let starts = name.char_indices().filter(|(at, next)| *at > 0 && (next.is_uppercase() || *next == '_'));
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
            (Naming::Should, "shouldReturnZeroOnGetFeeWhenAgeIsBelowTen"),
            (Naming::Parts, "getFee_ageIsBelowTen_returnsZero"),
            (Naming::SnakeCase, "get_fee_returns_zero_when_age_is_below_ten"),
            (Naming::GivenWhenThen, "givenAgeIsBelowTen_whenGetFee_thenReturnsZero"),
        ];
        for (naming, expected) in forms {
            assert_eq!(styled(forms[0].1, naming), expected);
        }
        assert_eq!(sentence(forms[0].1), "getFee returns zero when age is below ten");
    }

    #[test]
    fn a_name_of_another_form_gets_no_second_prefix() {
        assert_eq!(styled("shouldWork", Naming::Should), "shouldWork");
        assert_eq!(styled("emptyCart", Naming::TestPrefix), "testEmptyCart");
    }
}
