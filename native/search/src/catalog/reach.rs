//! Which of the target's methods a call can lead to, by the static call graph.

use std::collections::VecDeque;
use std::sync::Arc;

use mockless_model::{ClassName, Member, Origin, Type};
use rustc_hash::FxHashSet;

use super::Catalog;
use crate::tuning::*;

#[derive(Default)]
pub(crate) struct Reach {
    /// The reached methods, as indexes into `Layout::methods`, each with a nearness that is 1 for a direct call.
    pub methods: Vec<(usize, f32)>,
    /// The same for a call that gets there only through other classes. A run has to show that it really does.
    pub indirect: Vec<(usize, f32)>,
    /// The names of the fields that the call, or anything that it calls, may write.
    pub writes: Vec<Arc<str>>,
    pub(super) casts: Vec<Type>,
}

impl Reach {
    pub(super) fn of(catalog: &Catalog, start: &Member) -> Reach {
        let mut reach = Reach::default();
        let related = catalog.is_related(&start.owner);
        let leads_there = related || catalog.callers.distance_of_class(&start.owner) == Some(1);
        let mut seen = FxHashSet::from_iter([start.clone()]);
        let mut queue = VecDeque::from([(start.clone(), 0, 0)]);
        while let Some((call, depth, hops)) = queue.pop_front() {
            for body in catalog.bodies(&call) {
                let Some(class) = catalog.index.code(&body.owner) else { continue };
                let Some(code) = class.method(&body.name, &body.descriptor) else { continue };
                let inside = catalog.subject.target_classes.contains(&body.owner);
                if inside
                    && related
                    && let Some(method) = catalog.layout.methods.iter().position(|m| *m == body)
                {
                    reach.methods.push((method, nearness_after(depth)));
                }
                for field in &code.writes {
                    if !reach.writes.contains(&field.name) {
                        reach.writes.push(field.name.clone());
                    }
                }
                let is_near = inside || depth < 2;
                for cast in &code.casts {
                    if is_near && !reach.casts.contains(cast) && reach.casts.len() < MOST_CASTS {
                        reach.casts.push(cast.clone());
                    }
                }
                let hops = hops + u32::from(!inside);
                if !leads_there || seen.len() >= MOST_CALL_GRAPH_METHODS {
                    continue;
                }
                for callee in &code.calls {
                    if (hops < MOST_CALLS_OUTSIDE_TARGET || catalog.is_related(&callee.owner))
                        && seen.insert(callee.clone())
                    {
                        queue.push_back((callee.clone(), depth + 1, hops));
                    }
                }
            }
        }
        if reach.methods.is_empty()
            && let Some(found) = catalog.index.resolve_method(start)
        {
            let reached = catalog.callers.reached_from(&found.info.member_of(&found.declarer));
            reach.indirect = reached.into_iter().map(|(method, calls)| (method, nearness_after(calls))).collect();
        }
        reach
    }

    pub(super) fn uncovered_reach(&self, open: &[f32], is_confirmed: bool) -> f32 {
        let uncovered = self.all().map(|&(method, nearness)| nearness * nearness * open[method]).sum::<f32>().sqrt();
        if self.indirect.is_empty() || is_confirmed { uncovered } else { UNCONFIRMED_CALLER_FACTOR * uncovered }
    }

    pub fn nearness(&self, method: usize) -> f32 {
        self.all().find(|(reached, _)| *reached == method).map_or(0.0, |&(_, nearness)| nearness)
    }

    /// Whether the call leads to the target through other classes, and only to the methods that are marked.
    pub(super) fn is_only_to(&self, is_marked: &[bool]) -> bool {
        !self.indirect.is_empty() && self.indirect.iter().all(|&(method, _)| is_marked[method])
    }

    fn all(&self) -> impl Iterator<Item = &(usize, f32)> {
        self.methods.iter().chain(&self.indirect)
    }
}

fn nearness_after(calls: i32) -> f32 {
    NEARNESS_PER_CALL.powi(calls).max(LEAST_NEARNESS)
}

impl Catalog<'_> {
    /// Whether an object of this type may be, or inherit from, the target or a class nested in it.
    fn is_related(&self, class: &ClassName) -> bool {
        self.subject.family.contains(class)
    }

    /// The methods that a call may run: the one that it resolves to, and its overrides in the class under test.
    fn bodies(&self, call: &Member) -> Vec<Member> {
        let mut bodies = Vec::new();
        if let Some(found) = self.index.resolve_method(call)
            && self.index.class(&found.declarer).is_some_and(|class| class.origin != Origin::Jdk)
        {
            bodies.push(found.info.member_of(&found.declarer));
        }
        if self.is_related(&call.owner) && &*call.name != "<init>" && !call.owner.is("java/lang/Object") {
            for method in &self.layout.methods {
                if method.name == call.name
                    && method.descriptor == call.descriptor
                    && !bodies.contains(method)
                    && self.index.is_subclass(&method.owner, &call.owner)
                {
                    bodies.push(method.clone());
                }
            }
        }
        bodies
    }
}
