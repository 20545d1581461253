//! Brings generated tests up to date with changed code. It needs nothing but the main classes and the test sources.
//! It stages its changes like any goal, and says what it found in `refresh/result.json`.

mod accidents;
mod answer;
mod behaviour;
mod failing_statement;
mod fakes;
mod file;
mod foreign;
mod guesses;
mod history;
mod ownership;
pub mod record;
mod repairs;
mod revision;
mod sandbox;
mod sources;
mod table;
mod tidying;

use std::sync::atomic::AtomicBool;

use mockless_gate::{Change, ChangeSet, Gate, TestJvms};
use mockless_jvm::source::Compiler;
use mockless_module::Module;
use mockless_module::style::{ProjectStyle, for_appending};
use mockless_project::{EngineError, Event, Events, Settings, files};

use file::File;
use history::History;
use record::{Action, FileRecord};
use sandbox::Sandbox;
use sources::Sources;

pub fn run(settings: Settings, events: Events<'_>, cancel: &AtomicBool) -> Result<(), EngineError> {
    run_with(settings, events, cancel, Compiler::new)
}

/// Like [`run`], but `open_jvms` supplies the JVMs. The settings that it gets have refresh's classes on the class path.
pub fn run_with<J: TestJvms>(
    mut settings: Settings,
    events: Events<'_>,
    cancel: &AtomicBool,
    open_jvms: impl FnOnce(&Settings) -> J,
) -> Result<(), EngineError> {
    let folder = settings.work_dir.join("refresh");
    let mut sources = Sources::read(&settings, folder.join("classes"))?;
    for (name, why) in &sources.undecodable {
        events(Event::Warning { message: format!("Did not refresh {name}.java: {why}.") });
    }
    let count = sources.selected().len();
    let (mut files, mut accepted) = (Vec::new(), Vec::new());
    if count + sources.fakes().len() > 0 {
        events(Event::Info { message: format!("Checking the generated tests in {count} of the module's files") });
        sources.put_on_classpath(&mut settings)?;
        let (jvms, project_style) = (open_jvms(&settings), ProjectStyle::new(&settings));
        let (module, plans) = plan(&settings, &project_style, &jvms, &mut sources, cancel)?;
        let gate =
            Gate { settings: &settings, index: &module.index, project_style: &project_style, jvms: &jvms, cancel };
        let mut changes = Vec::new();
        for (mut record, change) in plans {
            record.action = match change {
                None => Action::Keep,
                Some(Change::Delete(_)) => Action::Delete,
                Some(_) => Action::Write,
            };
            changes.extend(change);
            files.push(record);
        }
        let changed = files.iter_mut().filter(|record| record.action != Action::Keep);
        for (record, verdict) in changed.zip(gate.check(&ChangeSet { changes, fakes: &[] })?) {
            match verdict.outcome {
                Ok(change) => accepted.push(change),
                Err(skip) => record.leave(format!("{} {}", skip.reason, skip.next_step)),
            }
        }
    }
    mockless_gate::stage(&settings, &folder, &Vec::from_iter(&accepted))?;
    files::write_json(&folder.join("result.json"), &record::Record { format_version: 1, files })
}

/// What refresh has found in each file, and the change that it means to make, if any.
type Plans = Vec<(FileRecord, Option<Change>)>;

/// Works out the change to each file. Fakes come first, so that the tests can be repaired against their new members.
fn plan<'a>(
    settings: &'a Settings,
    project_style: &ProjectStyle,
    jvms: &dyn TestJvms,
    sources: &mut Sources,
    cancel: &'a AtomicBool,
) -> Result<(Module<'a>, Plans), EngineError> {
    let mut units = sources.compile(&[sources.fakes(), sources.selected()].concat(), jvms, cancel)?;
    let mut module = Module::open(settings, cancel)?;
    let old = History { project: &settings.project, tested: sources.generated_words() };
    let mut plans = Plans::new();
    for at in sources.fakes().into_iter().filter(|at| !units.contains_key(at)) {
        let (mut record, style) = (FileRecord::new(&sources.all[at]), project_style.style(&module.index, None));
        let plan = fakes::renew(&Sandbox::new(&module, jvms), sources, at, &old, &style, &mut record)?;
        plans.push((record, plan));
    }
    if plans.iter().any(|(_, plan)| matches!(plan, Some(Change::Rewrite(_)))) {
        module = module.reindex()?;
    }
    let mut sandbox = Sandbox::new(&module, jvms);
    for at in sources.selected() {
        let (source, unit) = (&sources.all[at], units.remove(&at));
        let obstacle = if unit.is_some() { None } else { sources.build_needs_of(at, jvms, cancel)? };
        let mut record = FileRecord::new(source);
        let style = || for_appending(&module.index, project_style.style(&module.index, None), &source.text);
        let mut file = File { sandbox: &mut sandbox, sources, at, old: &old, style: &style, record: &mut record };
        let plan = match obstacle {
            None => file.refresh(unit)?,
            Some(why) => file.give_up(why),
        };
        plans.push((record, plan));
    }
    drop(sandbox);
    Ok((module, plans))
}

/// Collapses the white space with which javac pads its messages into columns.
fn plain(message: &str) -> String {
    message.split_whitespace().collect::<Vec<_>>().join(" ")
}
