//! What a JVM has seen of a crash.

use mockless_index::ClassIndex;
use mockless_model::{ClassName, Member, MethodCode, Origin};

/// Unless `Detail::Crash` was asked for, it has no message, no blank fields, and mostly one frame.
#[derive(Clone, Debug)]
pub struct Crash {
    pub kind: CrashKind,
    /// The class of what the JVM threw. A loop has none.
    pub exception: Option<ClassName>,
    /// The class of the exception that came out in its place, if the code caught and wrapped it.
    pub wrapper: Option<ClassName>,
    pub message: String,
    /// The frames outside the JDK, innermost first. For a stack overflow they are those of the cycle, sorted.
    pub frames: Vec<Frame>,
    /// The fields of the program's objects that were null or zero, each with the class that declares it.
    pub blank_fields: Vec<(ClassName, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CrashKind {
    Null,
    Index,
    Cast,
    Arithmetic,
    ConcurrentModification,
    StackOverflow,
    EndlessLoop,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Frame {
    pub class: ClassName,
    pub method: String,
    /// It is 0 if the class was compiled without line numbers.
    pub line: u32,
}

impl Crash {
    /// The class of the exception that the caller gets.
    pub fn thrown(&self) -> Option<&ClassName> {
        self.wrapper.as_ref().or(self.exception.as_ref())
    }

    /// The project's frame at fault. `None` if the crash is in a dependency or in a test's own code.
    pub fn fault(&self, index: &ClassIndex) -> Option<&Frame> {
        let is_ours = |frame: &&Frame| frame.origin(index) == Some(Origin::Project);
        match self.kind {
            CrashKind::StackOverflow => self.frames.iter().find(is_ours),
            _ => self.frames.first().filter(is_ours),
        }
    }
}

impl Frame {
    pub fn origin(&self, index: &ClassIndex) -> Option<Origin> {
        index.class(&self.class).map(|class| class.origin)
    }

    /// The method that the source has at this place. For a lambda it is the one that the lambda is written in.
    pub fn member(&self, index: &ClassIndex) -> Option<Member> {
        let outer = self.method.strip_prefix("lambda$").and_then(|rest| rest.split('$').next());
        let name = match outer {
            Some("new") => "<init>",
            Some("static") => "<clinit>",
            _ => outer.unwrap_or(&self.method),
        };
        self.body_named(index, name).or_else(|| self.body(index)).map(|body| body.member)
    }

    pub(super) fn body(&self, index: &ClassIndex) -> Option<MethodCode> {
        self.body_named(index, &self.method)
    }

    /// A frame has no descriptor, so of several overloads this takes the one whose lines are nearest.
    fn body_named(&self, index: &ClassIndex, name: &str) -> Option<MethodCode> {
        let rank = |body: &&MethodCode| {
            let (first, last) = body.lines.unwrap_or_default();
            let is_bridge = index.resolve_method(&body.member).is_some_and(|it| it.info.flags.is_bridge());
            (is_bridge, first.saturating_sub(self.line) + self.line.saturating_sub(last))
        };
        index.code(&self.class)?.methods.iter().filter(|it| &*it.member.name == name).min_by_key(rank).cloned()
    }
}
