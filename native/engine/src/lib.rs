//! The pipeline from a project model to staged test files. It has never heard of Maven or Gradle.

mod agents;
mod class_search;
pub mod error;
pub mod events;
mod existing;
pub mod gate;
mod generate;
pub mod generation;
mod inspect;
pub mod launch;
mod llm_client;
mod module;
mod mutation;
pub mod request;
mod resources;
mod schedule;
mod skips;
mod targets;
mod worker;

use std::sync::atomic::AtomicBool;
use std::time::Instant;

pub use error::EngineError;
use events::{Event, Events};
use module::Module;
use request::{Goal, Request};

/// Runs one goal. `generate` ends with `generation.json` and `staged/` in the work folder.
pub fn run(request: &Request, events: Events<'_>, cancel: &AtomicBool) -> Result<(), EngineError> {
    let start = Instant::now();
    std::fs::create_dir_all(&request.work_dir).map_err(EngineError::io("create", &request.work_dir))?;
    let module = Module::open(request, cancel)?;
    let selection = targets::select(request, &module.index)?;
    match request.goal {
        Goal::Generate => generate::generate(&module, selection, start, events),
        Goal::Inspect => {
            let mut worker = worker::Worker::new(request, cancel, 1);
            for target in &selection.targets {
                worker.warm_up()?;
                let blocks = class_search::working_blocks(&module, &mut worker, &target.class)?;
                let text = inspect::report(request, &module.index, &module.knowledge, &target.class, &blocks)?;
                text.lines().for_each(|line| events(Event::Info { message: line.to_owned() }));
            }
            Ok(())
        }
    }
}
