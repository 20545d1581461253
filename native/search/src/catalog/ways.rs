//! Ranks the ways to make an object, so that the tests of all classes agree on one without knowing of each other.

use std::cmp::Reverse;

use mockless_model::{ClassName, Member, OpKind, Origin};

use super::costs::is_factory_name;
use super::uses::UsedBy;
use super::{Catalog, OpId, Producer, Source, TypeId};
use crate::standing::is_test_support;
use crate::tuning::*;

/// Where a way to make an object comes from, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Provenance {
    /// The team has named its class in an option.
    Provided,
    TestHelper,
    UsedByTests,
    UsedByProject,
    OwnLibrary,
    TestSupport,
    Helper,
    Lambda,
}

/// The lowest is the plainest. No part depends on the class under test or on chance.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_questionable: bool,
    /// A decorator or a copy needs another object of the type first.
    is_circular: bool,
    /// For a JDK type, the weight of its row in `jdk.txt`.
    custom: Reverse<u32>,
    provenance: Provenance,
    /// Another object's getter comes after any constructor or factory.
    is_getter: bool,
    /// A class that can be made itself comes before its subclasses.
    is_subclass: bool,
    cost: u32,
    objects: usize,
    params: usize,
    member: Option<Member>,
}

impl Catalog<'_> {
    /// Sorts the producers, the plainest first, and gives that one more weight, so that it is sure to be tried.
    pub(super) fn rank_producers(&mut self, wanted: TypeId, producers: &mut [Producer]) {
        producers.sort_by_cached_key(|producer| match producer.source {
            Source::Narrower(_) => None,
            Source::Op(op) | Source::Downcast(op, _) => Some(self.rank(op, producer.weight, wanted)),
        });
        if let Some(plainest) = producers.iter_mut().find(|producer| !matches!(producer.source, Source::Narrower(_)))
            && !self.is_of_jdk(self.ty(wanted))
        {
            plainest.weight += PLAINEST_WAY_WEIGHT;
        }
        // One of a library's implementations is as good as another, so the others are only for when the first fails.
        let implementation = |producer: &Producer| {
            let Source::Op(op) = producer.source else { return None };
            let class = self.index.class(self.op(op).op.returns.class_name()?)?;
            (class.origin == Origin::Dependency).then(|| class.name.clone())
        };
        let Some(first) = producers.first().and_then(implementation) else { return };
        for producer in producers {
            if implementation(producer).is_some_and(|class| class != first) {
                producer.weight *= OTHER_IMPLEMENTATION_FACTOR;
            }
        }
    }

    fn rank(&mut self, op: OpId, weight: f32, wanted: TypeId) -> Rank {
        let entry = self.op(op);
        let (operation, params, cost) = (entry.op.clone(), entry.params.clone(), entry.costs.of_making());
        let member = operation.member().cloned();
        let origin = member.as_ref().and_then(|member| self.index.class(&member.owner)).map(|class| class.origin);
        let is_row = origin == Some(Origin::Jdk) || operation.takes_any_number();
        let provenance = match (&operation.kind, &member) {
            _ if self.is_provided(&operation) => Provenance::Provided,
            (OpKind::Lambda { .. }, _) => Provenance::Lambda,
            _ if is_row => Provenance::OwnLibrary,
            (_, None) => Provenance::Helper,
            _ if origin == Some(Origin::Test) => Provenance::TestHelper,
            (_, Some(member)) => match self.used_by(member) {
                UsedBy::Tests => Provenance::UsedByTests,
                UsedBy::OtherClasses => Provenance::UsedByProject,
                UsedBy::Nobody if is_test_support(&member.owner) => Provenance::TestSupport,
                UsedBy::Nobody => Provenance::OwnLibrary,
            },
        };
        let is_hidden = self.is_hidden_implementation(self.op(op).returns, wanted);
        let wanted = self.ty(wanted).class_name();
        let is_concrete = wanted.and_then(|name| self.index.class(name)).is_some_and(|it| !it.flags.is_abstract());
        let throwable = ClassName::new("java/lang/Throwable");
        let is_exception = |class: Option<&ClassName>| class.is_some_and(|it| self.index.is_subclass(it, &throwable));
        let is_stray_exception = is_exception(operation.returns.class_name()) && !is_exception(wanted);
        Rank {
            is_questionable: cost > OWN_USE_COST || is_hidden || is_stray_exception,
            is_circular: operation.params.iter().any(|param| param.class_name() == wanted),
            custom: Reverse(if is_row { (weight * 100.0) as u32 } else { 0 }),
            provenance,
            is_getter: !is_row
                && operation.has_receiver()
                && operation.member().is_some_and(|it| !is_factory_name(&it.name)),
            is_subclass: is_concrete && operation.returns.class_name() != wanted,
            cost,
            objects: params.iter().filter(|param| self.shape(**param).is_none()).count(),
            params: params.len(),
            // The rows of the JDK keep the order of their table.
            member: if is_row { None } else { member },
        }
    }
}
