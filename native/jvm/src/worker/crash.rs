//! Reads what a worker says of a crash. `CrashReport.java` writes it.

use mockless_model::ClassName;
use mockless_search::crash_search::{Crash, CrashKind, Frame};

use super::codes;
use super::wire::Reader;

impl Reader<'_> {
    /// Gives `Some(None)` if the run has no crash to report.
    pub(super) fn crash(&mut self) -> Option<Option<Box<Crash>>> {
        let kind = match self.code()? {
            codes::CrashKind::None => return Some(None),
            codes::CrashKind::Null => CrashKind::Null,
            codes::CrashKind::Index => CrashKind::Index,
            codes::CrashKind::Cast => CrashKind::Cast,
            codes::CrashKind::Arithmetic => CrashKind::Arithmetic,
            codes::CrashKind::ConcurrentModification => CrashKind::ConcurrentModification,
            codes::CrashKind::StackOverflow => CrashKind::StackOverflow,
            codes::CrashKind::EndlessLoop => CrashKind::EndlessLoop,
        };
        let class = |name: String| if name.is_empty() { None } else { Some(ClassName::new(&name)) };
        Some(Some(Box::new(Crash {
            kind,
            exception: class(self.string()?),
            wrapper: class(self.string()?),
            message: self.string()?,
            frames: self
                .list(|it| Some(Frame { class: it.class()?, method: it.string()?, line: it.count()? as u32 }))?,
            blank_fields: self.list(|it| Some((it.class()?, it.string()?)))?,
        })))
    }
}
