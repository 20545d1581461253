//! Words the causes and effects that lie in ambient state, such as who is signed in.

use mockless_model::{Block, BlockKind, Cause, Change, Expected, OpKind, Proof};

use super::readings::Reading;
use super::title::{Circumstance, Weight};
use super::view::TestView;
use super::{values, words};

/// What a name says if the set-up makes one of these calls, and if it lacks that.
const SETTERS: [(&str, &str, &str); 2] =
    [("signIn", "WhenSignedIn", "WhenNobodyIsSignedIn"), ("setRequestAttributes", "DuringRequest", "OutsideRequest")];

/// That the user is anonymous is said even where a test with nobody signed in has the same outcome.
pub fn of_set_up(view: &TestView) -> Option<Circumstance> {
    let is_anonymous = (0..view.test.focus).any(|at| helper(view, at).is_some_and(|it| it.name == "visitAnonymously"));
    is_anonymous.then(|| Circumstance::new("ForAnonymousUser".to_owned(), Weight::Cause))
}

/// A path at which there is no file, if the test does not go on to read one there.
pub fn missing_file(view: &TestView) -> Option<Circumstance> {
    let is_missing = |&at: &usize| matches!(&view.statement(at).op.kind, OpKind::Block(it) if it.name == "missingFile");
    let path = (0..view.test.focus).find(is_missing)?;
    let is_read = view.test.program.statements[view.test.focus + 1..].iter().any(|it| it.vars().any(|var| var == path));
    let is_negative =
        matches!(view.result(), Some(Expected::Equals(it)) if values::number(it).is_some_and(|it| it < 0.0));
    let declines = view.throws() || is_negative || view.result().is_some_and(Expected::is_default);
    (declines && !is_read).then(|| Circumstance::new("WhenFileIsMissing".to_owned(), Weight::Special))
}

pub fn cause(view: &TestView, proof: &Proof) -> Option<Circumstance> {
    let row = |method: &str| SETTERS.iter().find(|(name, ..)| method.starts_with(name));
    let (text, weight) = match &proof.cause {
        Cause::MissingCall(method) => (row(method)?.2.to_owned(), Weight::Cause),
        Cause::Call(at) => match &view.statement(*at).op.kind {
            OpKind::Block(block) => (row(&block.name)?.1.to_owned(), Weight::Matters),
            OpKind::CallStatic(setter) if ["set", "put"].contains(&&*setter.name) => {
                let key = view.literal((*at, 0)).filter(|_| &*setter.name == "put").and_then(|it| it.text());
                let state = setter.owner.local().trim_end_matches("Holder").trim_end_matches("Context");
                let state = key.map_or_else(|| state.to_owned(), |key| key.to_string());
                (format!("When{}IsSet", words::upper_camel(&state)), Weight::Matters)
            }
            _ => (row(view.name(*at))?.1.to_owned(), Weight::Matters),
        },
        Cause::Part { place, .. }
            if proof.is_decisive && helper(view, place.0)?.params[place.1].name == "authority" =>
        {
            let authority = view.literal(*place)?.text()?.to_string();
            let text = match authority.strip_prefix("ROLE_") {
                Some(role) => format!("For{}", words::upper_camel(role)),
                None => format!("With{}Authority", words::upper_camel(&authority)),
            };
            (text, Weight::Cause)
        }
        Cause::Argument { place, .. } if proof.is_decisive && place.0 == view.test.focus => {
            let value = view.literal(*place)?;
            (0..view.test.focus).find(|&at| helper(view, at).is_some() && view.literal((at, 0)) == Some(value))?;
            (format!("When{}IsSignedInUser", view.parameter(*place)), Weight::Cause)
        }
        _ => return None,
    };
    Some(Circumstance::new(text, weight))
}

/// `Writes` and `File`, for a change to what a temporary file or folder holds.
pub fn effect_on_file(view: &TestView, reading: &Reading) -> Option<(&'static str, String)> {
    let OpKind::Block(block) = &view.statement(reading.root).op.kind else { return None };
    let BlockKind::TempFile { name } = &block.kind else { return None };
    if !reading.path.is_empty() {
        return None;
    }
    let is_folder = !name.contains('.');
    let change = match reading.change? {
        Change::Replaced if is_folder && reading.expected.is_default() => Change::Decreased,
        Change::Replaced if block.params.is_empty() => Change::Set,
        other => other,
    };
    let verb = match (change, view.verb(view.test.focus).as_str()) {
        (Change::Kept, _) => return Some(("Leaves", "FileUnchanged".to_owned())),
        (Change::Decreased, "Delete") => "Removes",
        (Change::Decreased, _) => "Deletes",
        (Change::Replaced, _) => "Changes",
        (_, "Write") => "Creates",
        _ => "Writes",
    };
    Some((verb, "File".to_owned()))
}

fn helper<'a>(view: &TestView<'a>, at: usize) -> Option<&'a Block> {
    match &view.statement(at).op.kind {
        OpKind::Block(block) if block.kind == BlockKind::Ambient => Some(block),
        _ => None,
    }
}

/// The class whose static state this statement reads after the call under test, if it does so.
pub fn holder(view: &TestView, at: usize) -> Option<String> {
    let statement = view.statement(at);
    let OpKind::CallStatic(getter) = &statement.op.kind else { return None };
    let is_read = at > view.test.focus && statement.vars().next().is_none();
    is_read.then(|| words::upper_camel(getter.owner.local().trim_end_matches("Holder")))
}
