//! The little grammar that names need. Words are capitalised, as in camel case.

use super::words;

/// Verbs that are common in the names and the Javadoc of methods.
const VERBS: &str = "Abbreviate Accept Add Adjust Allow Append Apply Assemble Assign Attach Bill Bind Book Borrow Build \
    Calculate Call Cancel Capitalize Change Charge Check Clamp Clean Clear Clone Close Collect Combine Compare Compile \
    Complete Compress Compute Concatenate Configure Connect Consume Convert Copy Count Create Decode Decrease Decrypt \
    Delete Deliver Deposit Derive Describe Deserialize Detect Disable Discard Divide Drop Empty Enable Encode Encrypt \
    Escape Evaluate Execute Expand Extend Extract Fail Fetch Fill Filter Find Finish Flatten Flush Format Generate Group \
    Handle Hash Ignore Include Increase Increment Indent Initialize Insert Invert Join Keep Leave Limit List Load Lock \
    Lower Make Map Mark Mask Match Merge Move Multiply Negate Normalise Normalize Notify Offer Open Output Pad Parse Pay Prepend \
    Print Process Publish Push Put Quote Raise Read Receive Record Redirect Reduce Register Reject Release Remove Rename Render \
    Repeat Replace Report Reserve Reset Resolve Restore Return Reverse Rotate Round Sanitise Sanitize Save Scale Select Send \
    Serialise Serialize Set Shift Ship Shorten Show Shrink Skip Sort Split Start Stop Store Strip Substitute Subtract Succeed Sum Suspend \
    Swap Take Throw Transform Translate Trim Truncate Unescape Unquote Unwrap Update Use Validate Vary Withdraw Wrap \
    Write Yield";

pub fn is_verb(word: &str) -> bool {
    VERBS.split_whitespace().any(|verb| verb == word)
}

/// `Copy` for `Copies`. `None` if the word is not that form of a known verb.
pub fn base_form(word: &str) -> Option<&'static str> {
    VERBS.split_whitespace().find(|verb| word.starts_with(&verb[..verb.len() - 1]) && with_s(verb) == word)
}

/// The plural of a noun, or the third person of a verb.
pub fn with_s(word: &str) -> String {
    match word.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        Some(stem) => format!("{stem}ies"),
        None if word.ends_with(['s', 'x']) || word.ends_with("ch") || word.ends_with("sh") => format!("{word}es"),
        None => format!("{word}s"),
    }
}

pub fn plural(noun: &str) -> String {
    if is_plural(noun) { noun.to_owned() } else { with_s(noun) }
}

pub fn singular(noun: &str) -> String {
    match (noun.strip_suffix("ies"), noun.strip_suffix("sses"), noun.strip_suffix('s')) {
        _ if !is_plural(noun) => noun.to_owned(),
        (Some(stem), ..) if !stem.ends_with("ook") => format!("{stem}y"),
        (_, Some(stem), _) => format!("{stem}ss"),
        (.., stem) => stem.unwrap_or("Child").to_owned(),
    }
}

/// `Saved` for `Save`. `None` if the word is no known verb.
pub fn participle(verb: &str) -> Option<String> {
    const IRREGULAR: &str = "Bind:Bound Build:Built Find:Found Keep:Kept Leave:Left Make:Made Output:Written Pay:Paid \
        Put:Stored Read:Read Reset:Reset Send:Sent Set:Stored Split:Split Take:Taken Throw:Thrown Withdraw:Withdrawn \
        Write:Written Cancel:Cancelled";
    const DOUBLING: &str = "Drop Format Map Pad Ship Skip Stop Strip Sum Swap Trim Unwrap Wrap";
    if let Some(form) = IRREGULAR.split_whitespace().find_map(|pair| pair.strip_prefix(verb)?.strip_prefix(':')) {
        return Some(form.to_owned());
    }
    if !is_verb(verb) {
        return None;
    }
    Some(match with_s(verb).strip_suffix("ies") {
        Some(stem) => format!("{stem}ied"),
        None if DOUBLING.split(' ').any(|it| it == verb) => format!("{verb}{}ed", &verb[verb.len() - 1..]),
        None => format!("{}ed", verb.trim_end_matches('e')),
    })
}

/// `Paid` for `pay`: what an object is once this method has been called on it. `None` for a method such as `add`, which
/// does something to its argument.
pub fn state_after(method: &str) -> Option<String> {
    const CHANGING: &str = "Cancel Clear Close Complete Connect Disable Enable Finish Flush Initialize Lock Open Pay \
        Release Reset Ship Sort Start Stop Suspend";
    let verb = words::capitalised(method);
    participle(&verb).filter(|_| CHANGING.split_whitespace().any(|it| it == verb))
}

/// Whether the head of a noun phrase is a plural: `Items`, but neither `Status` nor `SizeOfItems`.
pub fn is_plural(phrase: &str) -> bool {
    let all = words::split(phrase);
    let head = all.iter().take_while(|word| !["Of", "To", "In", "Per"].contains(&word.as_str())).last();
    head.is_some_and(|word| {
        let is_singular = ["ss", "us", "is", "as", "os"].iter().any(|end| word.ends_with(end));
        ["Children", "Ids"].contains(&word.as_str()) || (word.len() > 3 && word.ends_with('s') && !is_singular)
    })
}

/// Joins a subject and a predicate, whose verb is given in the singular: `ItemsAreEmpty` from `IsEmpty`.
pub fn clause(subject: &str, predicate: &str) -> String {
    let verb = words::split_name(predicate).into_iter().next().unwrap_or_default();
    match plural_verb(&verb).filter(|_| is_plural(subject) && !["IsTrue", "IsFalse"].contains(&predicate)) {
        Some(plural) => format!("{subject}{plural}{}", &predicate[verb.len()..]),
        None => format!("{subject}{predicate}"),
    }
}

/// `ThreeItems`, `OneItem` or `Age65`.
pub fn amount(name: &str, value: &str) -> String {
    match is_plural(name) {
        true if value == "One" => format!("One{}", singular(name)),
        true => format!("{value}{name}"),
        false => format!("{name}{value}"),
    }
}

/// Makes the verb of a whole clause agree with its subject.
pub fn agreeing(all: &[String]) -> String {
    match all.iter().position(|word| plural_verb(word).is_some()) {
        Some(verb) => clause(&all[..verb].concat(), &all[verb..].concat()),
        None => all.concat(),
    }
}

fn plural_verb(singular: &str) -> Option<&str> {
    match singular {
        "Is" => Some("Are"),
        "Has" => Some("Have"),
        "Does" => Some("Do"),
        "Exceeds" | "Contains" | "Starts" | "Ends" | "Differs" | "Equals" => singular.strip_suffix('s'),
        _ => None,
    }
}

/// `CodeSenderAndTown`, with as many of the items as fit in `room` letters, and at least one.
pub fn list(items: &[String], room: usize) -> String {
    let joined = |items: &[String]| match items {
        [rest @ .., last] if !rest.is_empty() => format!("{}And{last}", rest.concat()),
        _ => items.concat(),
    };
    let fitting = (2..=items.len()).rev().map(|count| joined(&items[..count])).find(|text| text.len() <= room);
    fitting.or_else(|| items.first().cloned()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn verbs_agree_and_have_their_forms() {
        assert_eq!(clause("Items", "IsEmpty"), "ItemsAreEmpty");
        assert_eq!(clause("Status", "IsNull"), "StatusIsNull");
        assert_eq!(agreeing(&words::split("size of items exceeds limit")), "SizeOfItemsExceedsLimit");
        let participles = ["Save", "Copy", "Trim", "Pay"].map(|verb| participle(verb).unwrap());
        assert_eq!(participles, ["Saved", "Copied", "Trimmed", "Paid"]);
        assert_eq!([base_form("Copies"), base_form("Cents")], [Some("Copy"), None]);
    }
}
