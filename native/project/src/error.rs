use std::io;
use std::path::Path;

/// Why a whole run stopped. What user code does is never an error: it costs one class, with a reason.
/// Options appear in messages as `{option:NAME=VALUE}` or `{option:NAME}`, for the plugin to spell in its tool's syntax.
#[derive(Debug, thiserror::Error)]
pub enum EngineError {
    /// The user can fix the cause, and the message says how.
    #[error("{0}")]
    Input(String),
    /// A JVM of ours did not start, or broke its protocol.
    #[error("{0}")]
    Jvm(String),
    #[error("Could not {action}: {source}. Check the path, its permissions and the free disk space.")]
    Io { action: String, source: io::Error },
    #[error("The run was cancelled; the source tree is unchanged.")]
    Cancelled,
}

impl EngineError {
    /// For `map_err`: `fs::write(path, bytes).map_err(EngineError::io("write", path))`.
    pub fn io(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> EngineError + use<> {
        let action = format!("{verb} {}", path.display());
        |source| EngineError::Io { action, source }
    }
}
