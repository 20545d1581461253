use std::sync::atomic::AtomicBool;

use crate::EngineError;
use crate::events::Events;
use crate::request::Request;

pub(crate) fn run(_: &Request, _: Events<'_>, _: &AtomicBool) -> Result<(), EngineError> {
    Err(EngineError::Input("This version cannot refresh tests.".into()))
}
