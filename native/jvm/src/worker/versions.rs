//! What `diff` asks of a worker besides running programs: outlines of class files, marks, and earlier method bodies.

use std::collections::BTreeMap;
use std::sync::Arc;

use mockless_model::{ClassName, Flags, Literal, Member};

use super::codes::Command;
use super::wire::{Frame, Reader};
use super::{Failure, Worker};

/// A class file in a form that can be compared with another version of it.
pub struct ClassOutline {
    /// Its supertypes, and the annotations that are kept at run time.
    pub declarations: String,
    pub methods: Vec<MethodOutline>,
}

pub struct MethodOutline {
    pub member: Member,
    /// The name, less the numbers that javac gives anew with each compilation.
    pub steady_name: String,
    pub flags: Flags,
    pub pieces: Vec<Piece>,
}

/// The instructions from one entry of the line number table to the next.
pub struct Piece {
    /// It is 0 if the class was compiled without line numbers.
    pub line: u32,
    /// The instructions with their variables' names and without their jumps' targets. So it is the same wherever the
    /// same source line stands.
    pub words: String,
    /// The instructions with their variables' slots and their jumps' targets. So it is the same after a renaming.
    pub code: String,
    pub constants: Vec<Literal>,
}

/// The calls to weave into one version's classes.
#[derive(Default)]
pub struct Marks {
    pub list: Vec<Mark>,
    /// Whether a run that hits no mark is traced too.
    pub traces_every_run: bool,
    /// The old version's files of the changed classes.
    pub earlier_classes: BTreeMap<ClassName, Vec<u8>>,
    /// For each changed method, its name in the old version.
    pub earlier_names: BTreeMap<Member, String>,
}

pub struct Mark {
    pub method: Member,
    pub place: MarkPlace,
}

#[derive(Clone, Copy)]
pub enum MarkPlace {
    /// Tells of this change whenever the method is called.
    Start {
        change: usize,
    },
    Line {
        line: u32,
        change: usize,
    },
    /// Tells that the method of this change was called, whether or not its lines are run.
    Entry {
        change: usize,
    },
    /// Adds what the method returns to the run's hash.
    Returns,
}

impl Marks {
    pub(super) fn revert_frame(&self, method: &Member) -> Option<Frame> {
        let mut frame = Frame::new(Command::Revert);
        frame.text(method.owner.as_str()).bytes(self.earlier_classes.get(&method.owner)?);
        frame.text(&method.name).text(&method.descriptor).text(self.earlier_names.get(method)?);
        Some(frame)
    }
}

impl Worker<'_> {
    /// Reads a class file, without loading it.
    pub fn outline(&mut self, class_file: &[u8]) -> Result<ClassOutline, Failure> {
        self.start()?;
        let mut frame = Frame::new(Command::Outline);
        frame.bytes(class_file);
        self.call(&frame, |reader| Some(ClassOutline { declarations: reader.string()?, methods: reader.list(method)? }))
    }

    /// Has this JVM, and each that replaces it, weave the marks. No class may have been loaded yet.
    pub fn weave_marks(&mut self, marks: &Arc<Marks>) -> Result<(), Failure> {
        if self.marks.replace(marks.clone()).is_some() {
            return Ok(());
        }
        if self.jvm.is_some() { self.send_marks() } else { self.start() }
    }

    pub(super) fn send_marks(&mut self) -> Result<(), Failure> {
        let Some(marks) = &self.marks else { return Ok(()) };
        let mut frame = Frame::new(Command::Mark);
        frame.u8(marks.traces_every_run.into()).count(marks.list.len());
        for Mark { method, place } in &marks.list {
            frame.text(method.owner.as_str()).text(&method.name).text(&method.descriptor);
            match *place {
                MarkPlace::Start { change } => frame.count(0).count(change),
                MarkPlace::Line { line, change } => frame.count(line as usize).count(change),
                MarkPlace::Returns => frame.raw(&(-1i32).to_be_bytes()).count(0),
                MarkPlace::Entry { change } => frame.raw(&(-2i32).to_be_bytes()).count(change),
            };
        }
        self.call(&frame, |_| Some(()))
    }
}

fn method(reader: &mut Reader) -> Option<MethodOutline> {
    let (member, steady_name, flags) = (reader.member()?, reader.string()?, Flags(reader.count()? as u16));
    let pieces = reader.list(|reader| {
        let (line, words, code) = (reader.count()? as u32, reader.string()?, reader.string()?);
        Some(Piece { line, words, code, constants: reader.list(Reader::literal)? })
    })?;
    Some(MethodOutline { member, steady_name, flags, pieces })
}
