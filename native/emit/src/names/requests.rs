//! Names the test of a request for its handler, its outcome and its cause.

use mockless_model::{Request, TestCase};

use super::title::{Circumstance, Outcome, Weight};
use super::{causes, english, words};

/// The outcome is given whole, with its cause, since no other words would be true of the test.
pub fn of(request: &Request, test: &TestCase) -> (Outcome, Vec<Circumstance>) {
    // A cause that the search gives is empty where only the conditions in the source tell it.
    let own = request.cause.as_deref().filter(|cause| !cause.is_empty());
    let own = own.map(|cause| english::agreeing(&words::split(cause)));
    let mut conditions = test.evidence.conditions.iter().chain(&test.evidence.usual_conditions);
    let of_source = conditions.next().filter(|_| request.cause.is_some()).map(|it| causes::condition(it));
    let mut text = words::upper_camel(&request.outcome);
    if let Some(cause) = own.or(of_source) {
        text += &format!("When{cause}");
    }
    // One handler may serve several verbs.
    let by_verb = Circumstance::new(format!("For{}", words::upper_camel(&request.verb)), Weight::Incidental);
    (Outcome { text, ..Outcome::default() }, vec![by_verb])
}
