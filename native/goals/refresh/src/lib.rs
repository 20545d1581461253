//! Brings generated tests up to date with changed code. It needs nothing but the main classes and the test sources, and
//! leaves `refresh/result.json` and the new files in the work folder.

mod accidents;
mod behaviour;
mod bench;
mod failing_statement;
mod fakes;
mod file;
mod guesses;
mod history;
mod mending;
mod ownership;
mod probe;
mod record;
mod revision;
mod sources;
mod table;
mod tidying;

use std::path::Path;
use std::sync::atomic::AtomicBool;

use mockless_jvm::source::Compiler;
use mockless_model::ClassName;
use mockless_module::Module;
use mockless_module::house::{self, House};
use mockless_project::{EngineError, Event, Events, Settings, files};

use bench::Bench;
use file::{File, Texts};
use history::History;
use record::FileRecord;
use sources::Sources;

pub fn run(mut settings: Settings, events: Events<'_>, cancel: &AtomicBool) -> Result<(), EngineError> {
    let folder = settings.work_dir.join("refresh");
    let mut sources = Sources::read(&settings, folder.join("classes"))?;
    let count = sources.selected().len();
    let mut files = Vec::new();
    if count + sources.fakes().len() > 0 {
        events(Event::Info { message: format!("Checking the generated tests in {count} of the module's files") });
        sources.put_on_classpath(&mut settings)?;
        files = refresh_all(&settings, &mut sources, &folder, cancel)?;
    }
    let path = folder.join("result.json");
    let json = serde_json::to_vec_pretty(&record::Record { format_version: 1, files }).map_err(std::io::Error::from);
    files::write(&path, &json.map_err(EngineError::io("write", &path))?)
}

fn refresh_all(
    settings: &Settings,
    sources: &mut Sources,
    folder: &Path,
    cancel: &AtomicBool,
) -> Result<Vec<FileRecord>, EngineError> {
    let compiler = Compiler::new(settings);
    let mut units = sources.compile(&[sources.fakes(), sources.selected()].concat(), &compiler, cancel)?;
    let (house, old) =
        (House::new(settings), History { project: &settings.project, tested: sources.generated_words() });
    let mut module = Module::open(settings, cancel)?;
    let mut files = Vec::new();
    for at in sources.fakes().into_iter().filter(|at| !units.contains_key(at)) {
        let mut record = FileRecord::new(&sources.all[at], sources.needs_of(at));
        let (bench, style) = (Bench::new(&module, &compiler), house.style(&module.index, None));
        let new = fakes::renew(&bench, sources, at, &old, &style, &mut record)?;
        files.push(stage(record, Texts { new, checked: None }, folder)?);
    }
    if files.iter().any(|fake| fake.staged.is_some()) {
        // The tests are repaired against the new fakes, which the index lacks.
        module = Module::open(settings, cancel)?;
    }
    let mut bench = Bench::new(&module, &compiler);
    for at in sources.selected() {
        let (source, unit) = (&sources.all[at], units.remove(&at));
        let obstacle = if unit.is_some() { None } else { sources.build_needs_of(at, &compiler, cancel)? };
        let mut record = FileRecord::new(source, sources.needs_of(at));
        let style = || house::for_appending(&module.index, house.style(&module.index, None), &source.text);
        let mut file = File { bench: &mut bench, sources, at, old: &old, style: &style, record: &mut record };
        let texts = match obstacle {
            None => file.refresh(unit)?,
            Some(why) => file.give_up(why),
        };
        files.push(stage(record, texts, folder)?);
    }
    Ok(files)
}

fn stage(mut record: FileRecord, texts: Texts, folder: &Path) -> Result<FileRecord, EngineError> {
    let relative = files::path_of(&ClassName::new(record.new_class.as_ref().unwrap_or(&record.test_class)));
    let write = |kind: &str, bytes: Option<Vec<u8>>| {
        let path = folder.join(kind).join(&relative);
        bytes.map(|bytes| files::write(&path, &bytes).map(|()| path)).transpose()
    };
    (record.staged, record.checked) = (write("staged", texts.new)?, write("checked", texts.checked)?);
    Ok(record)
}
