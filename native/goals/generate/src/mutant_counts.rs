//! Counts the mutants of the classes that no test was run against, since they too belong in the module's total.

use std::collections::BTreeMap;

use mockless_jvm::worker::{Failure, Worker};
use mockless_model::{ClassName, SkipCode};
use mockless_module::Module;
use mockless_module::corpus::own_code;
use mockless_project::EngineError;
use mockless_project::deadline::Deadline;
use mockless_results::generation::ClassResult;
use mockless_search::Subject;
use mockless_store::Stored;
use serde::{Deserialize, Serialize};

/// For each class, a hash of its code and the number of mutants in that code.
#[derive(Default, PartialEq, Clone, Serialize, Deserialize)]
struct Counts(BTreeMap<ClassName, (u64, usize)>);

impl Stored for Counts {
    const KIND: &str = "counts";
    const VERSION: u32 = 2;
}

/// Sets `unmet_mutants` in each result without a mutation score, and returns notes for the user. A class stays without
/// a count if the deadline comes first, or PIT cannot read it.
pub(crate) fn fill_in<'r>(
    module: &Module,
    results: impl Iterator<Item = &'r mut ClassResult>,
    deadline: Deadline,
) -> Result<Vec<String>, EngineError> {
    let path = module.settings.module_state(mockless_module::corpus::FOLDER).join(format!("mutants.{}", Counts::KIND));
    let mut notes = Vec::new();
    let stored: Counts = mockless_store::load(&path, |note| notes.push(note)).unwrap_or_default();
    let mut counts = stored.clone();
    counts.0.retain(|class, _| module.index.class(class).is_some());
    let mut uncounted = Vec::new();
    for result in results.filter(|result| result.mutation.is_none()) {
        let class = ClassName::new(&result.class);
        let code = own_code(&module.index, &class);
        let has_no_code = result.skip_code() == Some(SkipCode::NoCode);
        match counts.0.get(&class) {
            _ if has_no_code => result.unmet_mutants = Some(0),
            Some(&(counted_code, count)) if counted_code == code => result.unmet_mutants = Some(count),
            _ => uncounted.push((result, class, code)),
        }
    }
    deadline.cut_off(module.cancel, |halt| {
        let mut worker = Worker::new(module.settings, halt, 1);
        for (result, class, code) in uncounted {
            match worker.count_mutants(&Subject::with_nested(&module.index, &class)) {
                Ok(count) => {
                    result.unmet_mutants = Some(count);
                    counts.0.insert(class, (code, count));
                }
                Err(Failure::Fatal(error)) => return Err(error),
                Err(Failure::Lost(_) | Failure::Refused(_)) => {}
            }
        }
        Ok(())
    })?;
    if counts != stored {
        notes.extend(mockless_store::save(&path, &counts).err());
    }
    Ok(notes)
}
