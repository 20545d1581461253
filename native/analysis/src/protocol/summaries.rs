//! Summarises each method once, through the helpers that it calls on `this`: from its source, or else from the fields
//! that its bytecode writes.

use std::collections::BTreeMap;
use std::rc::Rc;

use mockless_java::syntax::Role;
use mockless_model::{ClassName, Member};

use super::fields::{Effects, Guard};
use super::this::ThisObject;
use super::{bytecode, walk};
use crate::library::{FileNode, Library};

const MAX_HELPER_DEPTH: usize = 8;
/// The statements assumed for a method without source. Its effects are guesses, so it should rank behind the others.
pub(super) const UNKNOWN_SIZE: usize = 100;

#[derive(Default)]
pub(super) struct Summary {
    pub guards: Vec<Guard>,
    pub effects: Effects,
    pub always_throws: bool,
    pub size: usize,
}

pub(super) struct Summaries<'k> {
    pub this: ThisObject<'k>,
    /// The summaries made so far. A method has `None` while it is being walked, which ends a recursive call.
    known: BTreeMap<Member, Option<Rc<Summary>>>,
    depth: usize,
}

impl<'k> Summaries<'k> {
    pub fn new(library: &'k Library, class: &ClassName) -> Self {
        Summaries { this: ThisObject { library, class: class.clone() }, known: BTreeMap::new(), depth: 0 }
    }

    pub fn of(&mut self, member: &Member) -> Rc<Summary> {
        let library = self.this.library;
        let source = match self.known.get(member) {
            Some(Some(summary)) => return summary.clone(),
            Some(None) => None,
            None => library.member(member).filter(|_| self.depth < MAX_HELPER_DEPTH),
        };
        let summary = match source.filter(|method| method.node.child(Role::Body).is_some()) {
            Some(method) => {
                self.known.insert(member.clone(), None);
                self.walk(method)
            }
            None => {
                let written = bytecode::written_fields(&library.index, &self.this.class, member);
                let effects = written.into_iter().map(|name| (name, None)).collect();
                Summary { size: UNKNOWN_SIZE, effects, ..Summary::default() }
            }
        };
        let summary = Rc::new(summary);
        self.known.insert(member.clone(), Some(summary.clone()));
        summary
    }

    fn walk(&mut self, code: FileNode<'k>) -> Summary {
        self.depth += 1;
        let summary = walk::summarise(self, code);
        self.depth -= 1;
        summary
    }

    /// The effects of running the superclass's plain constructor and the class's own initialisers.
    pub fn of_implicit_constructor(&mut self, class: &ClassName) -> Rc<Summary> {
        let member = Member { owner: class.clone(), name: "<init>".into(), descriptor: "()V".into() };
        let source = self.this.library.class(class).filter(|source| source.unit.member(&member).is_none());
        let Some(source) = source.filter(|_| self.depth < MAX_HELPER_DEPTH) else { return self.of(&member) };
        Rc::new(self.walk(source))
    }
}
