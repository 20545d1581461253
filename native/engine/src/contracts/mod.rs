use crate::EngineError;
use crate::events::Events;
use crate::module::Module;

pub(crate) fn run(_: &Module, _: std::time::Instant, _: Events<'_>) -> Result<(), EngineError> {
    Err(EngineError::Input("This version cannot check contracts.".into()))
}
