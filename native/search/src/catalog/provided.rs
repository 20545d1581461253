//! Puts first the ways to make an object that the team has provided, and finds the types for which it should give one.

use mockless_model::{BlockKind, Origin, Type};

use super::{Catalog, OpId, Producer, Source, TypeId};
use crate::tuning::*;

impl Catalog<'_> {
    /// Adds what the team's factory classes and base class offer, and leaves the other producers only a small share.
    pub(super) fn prefer_provided(&mut self, wanted: &Type, found: &mut Vec<Producer>) {
        if wanted.is_class("java/lang/Object") {
            return;
        }
        let (subject, mut ops) = (self.subject, Vec::new());
        for member in &subject.provided {
            let Some(class) = self.index.class(&member.owner) else { continue };
            let Some(method) = class.method(&member.name, &member.descriptor) else { continue };
            ops.extend(self.variants(&class, method, wanted));
        }
        for block in subject.blocks.iter().filter(|block| matches!(block.kind, BlockKind::Inherited { .. })) {
            if block.returns != Type::Void && self.index.is_assignable(&block.returns, wanted) {
                ops.push(self.block_op(block));
            }
        }
        if ops.is_empty() {
            return;
        }
        found.retain(|producer| !ops.iter().any(|op| producer.source == Source::Op(*op)));
        found.iter_mut().for_each(|producer| producer.weight *= NOT_PROVIDED_FACTOR);
        let weight = CONSTRUCTOR_WEIGHT / ops.len() as f32;
        found.extend(ops.into_iter().map(|op| Producer { source: Source::Op(op), weight }));
    }

    /// Whether the team's own code makes objects of this type.
    pub fn has_provided(&mut self, wanted: TypeId) -> bool {
        let has_any = !self.subject.provided.is_empty() || !self.subject.inherited.set_up.is_empty();
        let is_provided = |catalog: &Self, producer: &Producer| matches!(producer.source, Source::Op(op) if catalog.is_provided(&catalog.op(op).op));
        has_any && self.producers(wanted).iter().any(|producer| is_provided(self, producer))
    }

    /// The types that calls which lead to uncovered code need, and of which no run has ever made an object.
    pub fn lacking(&mut self) -> Vec<Type> {
        let open = self.entries.iter().map(|op| self.op(*op)).filter(|entry| entry.uncovered_reach > 0.0);
        let params: Vec<TypeId> = open.flat_map(|entry| entry.params.to_vec()).collect();
        let mut found: Vec<Type> = Vec::new();
        for param in params {
            let ty = self.ty(param).clone();
            if self.origin_of_type(&ty) != Origin::Jdk && !found.contains(&ty) && self.cannot_be_made(param) {
                found.push(ty);
            }
        }
        // If the target lacks only because something that it needs does, that is the one to name.
        if found.len() > 1 {
            found.retain(|ty| ty.class_name() != Some(&self.subject.target));
        }
        found
    }

    /// Whether there is no way to make the type, or those that were tried have all failed.
    fn cannot_be_made(&mut self, wanted: TypeId) -> bool {
        let has_failed = |catalog: &Self, producer: &Producer| match producer.source {
            Source::Op(op) | Source::Downcast(op, _) => catalog.op(op).stats.failures >= FAILURES_THAT_SHOW_A_LACK,
            Source::Narrower(_) => false,
        };
        let producers = self.producers(wanted);
        if !producers.is_empty() && !producers.iter().any(|producer| has_failed(self, producer)) {
            return false;
        }
        let working = (0..self.ops.len()).map(OpId).filter(|op| self.op(*op).stats.has_worked());
        let made: Vec<TypeId> = working.map(|op| self.op(op).returns).collect();
        !made.into_iter().any(|ty| self.fits(ty, wanted))
    }
}
