//! Words the causes and effects that lie in ambient state, such as who is signed in.

use mockless_model::{BlockKind, Cause, OpKind, Proof};

use super::title::{Circumstance, Weight};
use super::view::TestView;
use super::words;

/// What a name says if the set-up lacks one of these calls.
const WITHOUT: [(&str, &str); 2] = [("signIn", "WhenNobodyIsSignedIn"), ("setRequestAttributes", "OutsideRequest")];

pub fn cause(view: &TestView, proof: &Proof) -> Option<Circumstance> {
    let helper = |at: usize| match &view.statement(at).op.kind {
        OpKind::Block(block) if block.kind == BlockKind::Ambient => Some(block),
        _ => None,
    };
    let (text, weight) = match &proof.cause {
        Cause::MissingCall(method) => (WITHOUT.iter().find(|(name, _)| method.starts_with(name))?.1.to_owned(), Weight::Cause),
        Cause::Call(at) if helper(*at)?.name == "signIn" => ("WhenSignedIn".to_owned(), Weight::Matters),
        Cause::Call(_) => ("ForAnonymousUser".to_owned(), Weight::Cause),
        Cause::Part { place, .. } if proof.is_decisive && helper(place.0)?.params[place.1].name == "authority" => {
            let authority = view.literal(*place)?.text()?.to_string();
            let text = match authority.strip_prefix("ROLE_") {
                Some(role) => format!("For{}", words::upper_camel(role)),
                None => format!("With{}Authority", words::upper_camel(&authority)),
            };
            (text, Weight::Cause)
        }
        _ => return None,
    };
    Some(Circumstance::new(text, weight))
}

/// The class whose static state this statement reads after the call under test, if it does so.
pub fn holder(view: &TestView, at: usize) -> Option<String> {
    let statement = view.statement(at);
    let OpKind::CallStatic(getter) = &statement.op.kind else { return None };
    let is_read = at > view.test.focus && statement.vars().next().is_none();
    is_read.then(|| words::upper_camel(getter.owner.local().trim_end_matches("Holder")))
}
