//! Cuts the results down to what a reader can take in, and writes `gaps.json`, `gaps.txt` and the support classes.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::Path;

use mockless_java::{FileKind, tokens};
use mockless_module::Module;
use mockless_project::{EngineError, Event, Events, Settings, files};
use mockless_supply::Fakes;

use crate::causes::without_placeholders;
use crate::record::{self, ClassRecord, Gap, Record, Status, Support};
use crate::text;

/// The gaps, with the set-up code of their classes, take about this many bytes at most.
const MOST_BYTES: usize = 40_000;

/// The gaps share this many paths and as many mutants, but each may list the least number.
const SHARED_ITEMS: usize = 40;
const LEAST_ITEMS: usize = 6;

pub(crate) struct Results {
    /// The most valuable gaps, in their order.
    pub gaps: Vec<Gap>,
    /// How many gaps there are in all.
    pub count: usize,
    pub classes: Vec<ClassRecord>,
    pub no_time: Vec<String>,
}

pub(crate) fn write(module: &Module, fakes: &Fakes, results: Results, events: Events) -> Result<(), EngineError> {
    let (settings, Results { mut gaps, count, mut classes, no_time }) = (module.settings, results);
    shorten(&mut gaps, &mut classes);
    let first_gap = |class: &ClassRecord| gaps.iter().position(|gap| gap.class == class.class).unwrap_or(usize::MAX);
    classes.sort_by_cached_key(|class| (first_gap(class), !class.is_incomplete, Reverse(class.gaps)));
    let totals: record::Totals = classes.iter().map(|class| class.totals).sum();
    let is_covered = count == 0 && no_time.is_empty() && !classes.iter().any(|class| class.is_incomplete);
    let mut notes = [module.index.notes(), module.knowledge.notes(), fakes.notes.clone()].concat();
    if !settings.baseline.failing_tests.is_empty() {
        let (failing, first) = (settings.baseline.failing_tests.len(), &settings.baseline.failing_tests[0]);
        notes.push(format!("Tests that fail kill no mutants. There are {failing}, such as {first}."));
    }
    let record = Record {
        format: record::FORMAT,
        status: if is_covered { Status::Covered } else { Status::Gaps },
        totals,
        gaps_left_out: count - gaps.len(),
        support: write_support(settings, fakes, &gaps, &classes)?,
        gaps,
        classes,
        no_time,
        notes: notes.iter().map(|note| without_placeholders(note)).collect(),
    };
    let json = settings.work_dir.join("gaps.json");
    let text = text::of(&record, &shown(settings, &json));
    files::write(&settings.work_dir.join("gaps.txt"), text.as_bytes())?;
    files::write_json(&json, &record)?;
    text.lines().for_each(|line| events(Event::Info { message: line.to_owned() }));
    Ok(())
}

fn shorten(gaps: &mut Vec<Gap>, classes: &mut [ClassRecord]) {
    fn size(part: &impl serde::Serialize) -> usize {
        serde_json::to_vec_pretty(part).map_or(0, |json| json.len())
    }
    let most = LEAST_ITEMS.max(SHARED_ITEMS / gaps.len().max(1));
    let (mut bytes, mut listed, mut kept) = (0, BTreeSet::new(), 0);
    for gap in gaps.iter_mut() {
        gap.paths_left_out = gap.paths.drain(most.min(gap.paths.len())..).count();
        gap.mutants_left_out = gap.mutants.drain(most.min(gap.mutants.len())..).count();
        let new_class = classes.iter().find(|class| class.class == gap.class && !listed.contains(&class.class));
        bytes += size(gap) + new_class.map_or(0, size);
        if kept > 0 && bytes > MOST_BYTES {
            break;
        }
        listed.insert(gap.class.clone());
        kept += 1;
    }
    gaps.truncate(kept);
    for class in classes.iter_mut().filter(|class| !listed.contains(&class.class)) {
        (class.set_up, class.call_order) = Default::default();
    }
}

/// Writes the fakes and support classes that the Java names, and those that they name in turn, to the work folder.
fn write_support(
    settings: &Settings,
    fakes: &Fakes,
    gaps: &[Gap],
    classes: &[ClassRecord],
) -> Result<Option<Support>, EngineError> {
    let folder = settings.work_dir.join("gaps-support");
    files::clear(&folder)?;
    let nearest = gaps.iter().filter_map(|gap| gap.nearest.as_ref()?.java.as_deref());
    let set_up = classes.iter().flat_map(|class| &class.set_up).map(|set_up| set_up.java.as_str());
    let mut words: BTreeSet<&str> = nearest.chain(set_up).flat_map(tokens::words).collect();
    let mut others: Vec<_> = fakes.files().iter().filter(|fake| fake.edit.replaces.is_none()).collect();
    let mut written = Vec::new();
    while let Some(position) = others.iter().position(|fake| words.contains(fake.class.local())) {
        let fake = others.remove(position);
        let file = folder.join(files::path_of(&fake.class));
        // With its record beside it, the copy is one that `generate` and `refresh` go on to look after.
        let record = mockless_java::Record::of_all(FileKind::Fake, &fake.source, fake.class.local());
        files::write(&file, fake.edit.bytes.as_deref().unwrap_or_default())?;
        files::write(&mockless_java::Record::path_beside(&file), record.print(&fake.source).as_bytes())?;
        words.extend(tokens::words(&fake.source));
        written.push(fake.class.binary());
    }
    let (folder, copy_to) = (shown(settings, &folder), shown(settings, &settings.output.dir));
    Ok((!written.is_empty()).then_some(Support { classes: written, folder, copy_to }))
}

/// The path from the module's folder, if it lies below that.
fn shown(settings: &Settings, path: &Path) -> String {
    path.strip_prefix(&settings.project.base_dir).unwrap_or(path).to_string_lossy().replace('\\', "/")
}
