use mockless_model::{Extent, Literal, Text};
use mockless_rules::Wording;

use crate::shop;

fn wording() -> Wording<'static> {
    Wording::new(&shop().index, &[Literal::string("blue pen")])
}

/// Writes a start as `text...`, and a part as `...text...`.
fn shown(own: Option<(Extent, Text)>) -> String {
    match own {
        Some((Extent::Whole, text)) => text.to_string(),
        Some((Extent::Start, text)) => format!("{text}..."),
        Some((Extent::Part, text)) => format!("...{text}..."),
        None => String::new(),
    }
}

#[test]
fn a_message_of_constants_formats_bundles_inputs_and_numbers_is_asserted_whole() {
    for message in ["Cart of PEN", "We can't sell 12 of them", "Money[cents=5]"] {
        assert_eq!(shown(wording().of_message(&message.into())), message);
    }
}

#[test]
fn of_a_message_with_foreign_words_only_the_projects_phrase_is_asserted() {
    let own = |message: &str| shown(wording().of_message(&message.into()));

    assert_eq!(own("Cannot load the cart: Unexpected end-of-input"), "Cannot load the cart...");
    assert_eq!(own("At [Source: x]: Cannot load the cart"), "...Cannot load the cart...");
    assert_eq!(own("java.lang.NumberFormatException: For input string: \"pen\""), "");
}

#[test]
fn a_number_or_a_time_that_the_locale_formats_is_left_out() {
    let (number, time) = ("Price of blue pen is below 0".into(), "Cart of Jan 15, 2020, 10:30 AM".into());

    assert_eq!(shown(wording().of_message(&number)), "Price of blue pen is below...");
    assert_eq!(shown(wording().of_result(&time)), "Cart of...");
}

#[test]
fn of_a_message_that_varies_the_steady_phrase_is_asserted() {
    let (first, second) = ("Cannot load the cart: Cart@1b".into(), "Cannot load the cart: Cart@2c".into());

    assert_eq!(shown(wording().of_varying_message(&first, &second)), "Cannot load the cart...");
}

#[test]
fn a_result_is_asserted_whole_unless_it_embeds_a_foreign_message_or_object() {
    let own = |result: &str| shown(wording().of_result(&result.into()));

    assert_eq!(own("Ymx1ZSBwZW4= oyhr cra"), "Ymx1ZSBwZW4= oyhr cra");
    assert_eq!(own("Cannot load the cart: Index 3 out of bounds for length 2"), "Cannot load the cart...");
    assert_eq!(own("Cart of JsonNode{depth=1}"), "Cart of...");
}
