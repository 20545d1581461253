//! The `gaps` goal: lists what the tests that exist now leave to test, most valuable first, with what it takes to write
//! those tests. It changes no source.

mod call_order;
mod causes;
mod class_gaps;
mod examples;
mod excerpt;
mod measure;
mod nearest;
mod publish;
pub mod record;
mod set_up;
mod text;

use std::cmp::Reverse;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use mockless_module::targets::Target;
use mockless_project::{EngineError, Event, Events, Settings};
use mockless_supply::Fakes;

use class_gaps::Found;
use record::ClassRecord;

/// The most gaps that are described, and the most classes that they may lie in. Each class costs a short search.
const MOST_GAPS: usize = 20;
const MOST_CLASSES: usize = 6;

/// Runs the goal, and leaves `gaps.json` and `gaps.txt` in the work folder. The time limits count from `start`.
pub fn run(mut settings: Settings, start: Instant, events: Events, cancel: &AtomicBool) -> Result<(), EngineError> {
    let module = mockless_supply::open_module(&mut settings, cancel)?;
    let mut targets = module.select()?.targets;
    measure::order(&module, &mut targets);
    events(Event::Info { message: format!("Classes to measure: {}", targets.len()) });
    let measured = measure::all(&module, &targets, start)?;

    let (mut classes, mut found, mut no_time): (Vec<ClassRecord>, Vec<Found>, Vec<String>) = Default::default();
    for (target, measured) in targets.iter().zip(measured) {
        match measured {
            Some(measured) => {
                let (class, gaps) = class_gaps::of(&module, target, &measured);
                classes.push(class);
                found.extend(gaps);
            }
            None => no_time.push(target.class.binary()),
        }
    }
    found.sort_by_key(|it| (!it.gap.is_changed, Reverse(it.value)));
    let count = found.len();
    let described = keep_first(&mut found, &targets);

    let (module, fakes) = &Fakes::add_to(module, &described)?;
    for (target, examples) in described.iter().zip(examples::all(module, fakes, &described, &found, start)?) {
        let name = target.class.binary();
        let Some(class) = classes.iter_mut().find(|class| class.class == name) else { continue };
        let mut own: Vec<&mut Found> = found.iter_mut().filter(|it| it.gap.class == name).collect();
        nearest::attach(module, target, &examples, &mut own);
        class.set_up = set_up::of(module, target, &examples, &own);
        class.call_order = call_order::attach(module, target, &mut own);
        class.notes.extend(examples.notes);
    }
    let gaps = found.into_iter().map(|it| it.gap).collect();
    publish::write(module, fakes, publish::Results { gaps, count, classes, no_time }, events)
}

/// Keeps as many of the first gaps as are described, and returns their classes.
fn keep_first(found: &mut Vec<Found>, targets: &[Target]) -> Vec<Target> {
    let mut described: Vec<Target> = Vec::new();
    found.truncate(MOST_GAPS);
    for (position, it) in found.iter().enumerate() {
        let is_its_class = |target: &&Target| target.class.binary() == it.gap.class;
        if described.iter().any(|target| is_its_class(&target)) {
            continue;
        }
        if described.len() == MOST_CLASSES {
            found.truncate(position);
            break;
        }
        described.extend(targets.iter().find(is_its_class).cloned());
    }
    described
}
