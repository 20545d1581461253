//! Outside Linux the agent is the guard's only layer.

use std::path::Path;
use std::process::Command;

pub(super) fn confine(_: &mut Command, _scratch: &Path) -> Vec<String> {
    Vec::new()
}
