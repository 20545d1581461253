//! Which of the target's methods a call can lead to, by the static call graph.

use std::collections::VecDeque;
use std::sync::Arc;

use mockless_model::{ClassName, Member, Origin, Type};
use rustc_hash::FxHashSet;

use super::Catalog;

const MOST_VISITS: usize = 250;
const MOST_FOREIGN_HOPS: u32 = 3;
const MOST_CASTS: usize = 40;

#[derive(Default)]
pub(crate) struct Reach {
    /// Methods of the layout, each with how directly it is reached, from 0 to 1.
    pub methods: Vec<(usize, f32)>,
    /// The names of the fields that may be written on the way.
    pub writes: Vec<Arc<str>>,
    pub(super) casts: Vec<Type>,
}

impl Reach {
    pub(super) fn of(catalog: &Catalog, start: &Member) -> Reach {
        let mut reach = Reach::default();
        let related = catalog.is_related(&start.owner);
        let leads_there = related || catalog.subject.neighbours.contains(&start.owner);
        let mut seen = FxHashSet::from_iter([start.clone()]);
        let mut queue = VecDeque::from([(start.clone(), 0, 0)]);
        while let Some((call, depth, hops)) = queue.pop_front() {
            for body in catalog.bodies(&call) {
                let Some(class) = catalog.index.code(&body.owner) else { continue };
                let Some(code) = class.method(&body.name, &body.descriptor) else { continue };
                let inside = catalog.subject.nest.contains(&body.owner);
                if let Some(method) = inside.then(|| catalog.layout.methods.iter().position(|m| *m == body)).flatten() {
                    reach.methods.push((method, 0.6f32.powi(depth).max(0.1)));
                }
                for field in &code.writes {
                    if !reach.writes.contains(&field.name) {
                        reach.writes.push(field.name.clone());
                    }
                }
                for cast in code.casts.iter().filter(|_| inside || depth < 2) {
                    if !reach.casts.contains(cast) && reach.casts.len() < MOST_CASTS {
                        reach.casts.push(cast.clone());
                    }
                }
                let hops = hops + u32::from(!inside);
                for callee in code.calls.iter().filter(|_| leads_there && seen.len() < MOST_VISITS).collect::<Vec<_>>()
                {
                    if (hops < MOST_FOREIGN_HOPS || catalog.is_related(&callee.owner)) && seen.insert(callee.clone()) {
                        queue.push_back((callee.clone(), depth + 1, hops));
                    }
                }
            }
        }
        reach
    }

    pub(super) fn appeal(&self, open: &[f32]) -> f32 {
        self.methods.iter().map(|&(method, nearness)| nearness * nearness * open[method]).sum::<f32>().sqrt()
    }

    pub fn nearness(&self, method: usize) -> f32 {
        self.methods.iter().find(|(reached, _)| *reached == method).map_or(0.0, |&(_, nearness)| nearness)
    }
}

impl Catalog<'_> {
    /// Whether an object of this type may be, or inherit from, the target or a class nested in it.
    fn is_related(&self, class: &ClassName) -> bool {
        self.subject.family.contains(class)
    }

    /// The declaration that a call links to, and the target's overrides of it.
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
