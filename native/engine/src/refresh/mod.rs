//! Brings generated tests up to date with changed code. It needs nothing but the main classes and the test sources, and
//! leaves `refresh/result.json` and the new files in the work folder.

mod behaviour;
mod bench;
mod fakes;
mod guesses;
mod mending;
mod probe;
mod record;
mod revision;
mod site;
mod sources;
mod table;
mod tidying;

use std::path::Path;
use std::sync::atomic::AtomicBool;

use mockless_emit::Style;
use mockless_emit::revision::Author;
use mockless_model::ClassName;

use crate::EngineError;
use crate::events::{Event, Events};
use crate::gate::wire::Unit;
use crate::gate::{self, Compiler};
use crate::house::{self, House};
use crate::module::Module;
use crate::request::Request;
use bench::{Bench, Verdict, Verdicts};
use record::{Action, FileRecord, Remark};
use revision::Revision;
use sources::{Sources, TestSource};

pub(crate) fn run(request: &Request, events: Events<'_>, cancel: &AtomicBool) -> Result<(), EngineError> {
    let folder = request.work_dir.join("refresh");
    let mut sources = Sources::read(request, folder.join("classes"))?;
    let count = sources.selected().len();
    let mut files = Vec::new();
    if count + sources.fakes().len() > 0 {
        events(Event::Info { message: format!("Checking the generated tests in {count} of the module's files") });
        files = refresh_all(&sources.request_for(request)?, &mut sources, &folder.join("staged"), cancel)?;
    }
    let path = folder.join("result.json");
    let json = serde_json::to_vec_pretty(&record::Record { format_version: 1, files }).map_err(std::io::Error::from);
    gate::write(&path, &json.map_err(EngineError::io("write", &path))?)
}

fn refresh_all(
    request: &Request,
    sources: &mut Sources,
    staged: &Path,
    cancel: &AtomicBool,
) -> Result<Vec<FileRecord>, EngineError> {
    let compiler = Compiler::new(request);
    let mut units = sources.compile(&[sources.fakes(), sources.selected()].concat(), &compiler, cancel)?;
    let module = Module::open(request, cancel)?;
    let (house, mut bench) = (House::new(request), Bench::new(&module, &compiler));
    let mut files = Vec::new();
    let mut finish = |mut record: FileRecord, class: &ClassName, bytes: Option<Vec<u8>>| {
        record.staged = bytes.is_some().then(|| staged.join(gate::path_of(class)));
        record.staged.iter().zip(bytes).try_for_each(|(path, bytes)| gate::write(path, &bytes))?;
        files.push(record);
        Ok::<(), EngineError>(())
    };
    for at in sources.fakes().into_iter().filter(|at| !units.contains_key(at)) {
        let mut record = FileRecord::new(&sources.all[at], sources.needs_of(at));
        let bytes = fakes::renew(&bench, sources, at, &house.style(&module.index, None), &mut record)?;
        finish(record, &sources.all[at].class, bytes)?;
    }
    for at in sources.selected() {
        let (source, unit) = (&sources.all[at], units.remove(&at));
        let obstacle = if unit.is_some() { None } else { sources.build_needs_of(at, &compiler, cancel)? };
        let mut record = FileRecord::new(source, sources.needs_of(at));
        let style = || house::for_appending(&module.index, house.style(&module.index, None), &source.text);
        let mut file = File { bench: &mut bench, source, style: &style, record: &mut record };
        let bytes = match obstacle.map_or_else(|| Revision::of(source), Err) {
            Ok(revision) => file.refresh(revision, unit, sources)?,
            Err(why) => file.give_up(why),
        };
        finish(record, &source.class, bytes)?;
    }
    Ok(files)
}

struct File<'a, 'm> {
    bench: &'a mut Bench<'m>,
    source: &'a TestSource,
    style: &'a dyn Fn() -> Style,
    record: &'a mut FileRecord,
}

impl File<'_, '_> {
    /// The file's new bytes, if it is to have any. `unit` is what javac made of it, if that is known to compile.
    fn refresh(
        &mut self,
        original: Revision,
        unit: Option<Unit>,
        sources: &Sources,
    ) -> Result<Option<Vec<u8>>, EngineError> {
        self.record.tests = original.tests().len();
        let attempt = match unit {
            Some(unit) => {
                Ok((self.bench.run(&original, &unit.classes, &original.tests())?, original.clone(), unit.classes))
            }
            None => guesses::settle(self.bench, &original, &(self.style)())?,
        };
        let (verdicts, mut revision, classes) = match attempt {
            Ok(mended) => mended,
            Err(why) => return Ok(self.give_up(why)),
        };
        sources.keep_classes(&classes)?;
        let edited = revision.tests_by(Author::Editor);
        let of_edited = self.bench.run(&revision, &classes, &edited)?;
        self.note_what_is_left(&revision, &verdicts, &of_edited);

        if verdicts.values().any(Verdict::shows_a_change) {
            let mut updated = revision.clone();
            self.record.changes = behaviour::follow(self.bench, &mut updated, verdicts, &(self.style)())?;
            self.record.left.append(&mut updated.left);
            if self.bench.module.request.options.accept {
                revision = updated;
            }
        }
        if revision.text == original.text {
            self.record.compiles = revision.masked.is_empty();
            return Ok(None);
        }
        let is_empty = tidying::finish(&mut revision, &original, &(self.style)());
        self.record.describe(&revision);
        if is_empty {
            self.record.action = Action::Delete;
            return Ok(None);
        }
        self.confirm(&revision)
    }

    /// Runs the final text, since only bytes that have passed under the guard may reach the build's runner.
    fn confirm(&mut self, revision: &Revision) -> Result<Option<Vec<u8>>, EngineError> {
        let unit = self.bench.compile(&revision.class, &revision.masked_text())?;
        if let Some(error) = unit.errors.first() {
            return Ok(self.give_up(format!("its new text does not compile ({})", error.message)));
        }
        let Some(bytes) = self.bench.encode(self.source, &revision.text)? else {
            return Ok(self.give_up("the project's encoding cannot hold its new text".to_owned()));
        };
        let verdicts = self.bench.run(revision, &unit.classes, &revision.tests())?;
        self.record.action = Action::Write;
        self.record.compiles = revision.masked.is_empty();
        self.record.is_safe_to_run = self.record.compiles && verdicts.values().all(Verdict::is_harmless);
        let passing = verdicts.iter().filter(|(_, verdict)| matches!(verdict, Verdict::Passed));
        self.record.passing = passing.map(|(test, _)| test.clone()).collect();
        Ok(Some(bytes))
    }

    fn note_what_is_left(&mut self, revision: &Revision, verdicts: &Verdicts, of_edited: &Verdicts) {
        let left = &mut self.record.left;
        left.extend(revision.masked.iter().filter_map(|(member, why)| Some(Remark::new(member, why.as_ref()?))));
        for (test, verdict) in of_edited {
            left.extend(
                verdict.failure().map(|it| Remark::new(test, format!("It was edited, and fails: {}", it.message))),
            );
        }
        let not_run =
            verdicts.values().filter_map(|verdict| if let Verdict::NotRun(why) = verdict { Some(why) } else { None });
        if let [why, others @ ..] = &not_run.collect::<Vec<_>>()[..] {
            let why = format!("{} of its tests could not be run: {why}. Run them with the build.", others.len() + 1);
            left.push(Remark { member: None, text: why });
        }
    }

    fn give_up(&mut self, why: String) -> Option<Vec<u8>> {
        self.record.leave(why);
        None
    }
}
