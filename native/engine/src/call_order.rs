//! The typestate graph of a class, for the report.

use mockless_model::ClassName;

use crate::module::Module;

pub(crate) fn of(_: &Module, _: &ClassName) -> Option<serde_json::Value> {
    None
}
