//! Refreshes one file that has a marker.

use std::collections::BTreeMap;

use mockless_emit::Style;
use mockless_java::Author;
use mockless_jvm::source::wire::Unit;
use mockless_model::ClassName;
use mockless_project::EngineError;
use mockless_repair::OldCode;

use super::bench::{Bench, Verdict, Verdicts};
use super::record::{Action, FileRecord, Remark};
use super::revision::Revision;
use super::sources::{Sources, TestSource};
use super::{behaviour, guesses, tidying};

pub(super) struct File<'a, 'm> {
    pub bench: &'a mut Bench<'m>,
    pub sources: &'a Sources,
    pub at: usize,
    pub old: &'a dyn OldCode,
    pub style: &'a dyn Fn() -> Style,
    pub record: &'a mut FileRecord,
}

/// What there is to stage.
#[derive(Default)]
pub(super) struct Texts {
    pub new: Option<Vec<u8>>,
    /// For the build's compiler and runner, if a member of the file does not compile or is not safe to run.
    pub checked: Option<Vec<u8>>,
}

impl<'a> File<'a, '_> {
    /// `unit` is what javac made of the file, if that is known to compile.
    pub fn refresh(&mut self, unit: Option<Unit>) -> Result<Texts, EngineError> {
        let original = match Revision::of(self.source(), self.sources.used_outside(self.at)) {
            Ok(original) => original,
            Err(why) => return Ok(self.give_up(why)),
        };
        self.record.tests = original.tests().len();
        let attempt = match unit {
            Some(unit) => {
                Ok((self.bench.run(&original, &unit.classes, &original.tests())?, original.clone(), unit.classes))
            }
            None => match self.uncompiled_subject() {
                Some(why) => Err(why),
                None => guesses::settle(self.bench, &original, self.old, &(self.style)())?,
            },
        };
        let (mut verdicts, mut revision, classes) = match attempt {
            Ok(mended) => mended,
            Err(why) => return Ok(self.give_up(why)),
        };
        self.sources.keep_classes(&classes)?;
        let of_theirs = self.bench.run(&revision, &classes, &revision.their_tests())?;
        self.note_what_is_left(&revision, &verdicts, &of_theirs);
        remove_what_fails_for_a_cut(&mut revision, &mut verdicts);

        let accepts = self.bench.module.settings.accept;
        if verdicts.values().any(Verdict::shows_a_change) {
            let mut updated = revision.clone();
            self.record.changes = behaviour::follow(self.bench, &mut updated, verdicts, &(self.style)())?;
            self.record.left.append(&mut updated.left);
            if accepts {
                revision = updated;
            }
        }
        if revision.masked_text() == original.text() && revision.text() == original.text() {
            self.record.compiles = true;
            return Ok(Texts::default());
        }
        tidying::finish(&mut revision, &original, accepts, &(self.style)());
        self.record.describe(&revision, self.source());
        if revision.text() == original.text() {
            return Ok(Texts { new: None, checked: self.bench.encode(self.source(), &revision.masked_text())? });
        }
        if accepts && self.source().is_made_by_us() && revision.members().is_empty() {
            let Some(why) = self.sources.reason_to_keep(self.at) else {
                self.record.action = Action::Delete;
                return Ok(Texts::default());
            };
            let text = format!("No generated test is left in the file. It stays, since {why}.");
            self.record.left.push(Remark { member: None, text });
        }
        self.follow_subject(&mut revision);
        self.confirm(revision)
    }

    pub fn give_up(&mut self, why: String) -> Texts {
        self.record.leave(why);
        Texts::default()
    }

    fn source(&self) -> &'a TestSource {
        &self.sources.all[self.at]
    }

    fn subject(&self) -> Option<&'a str> {
        self.source().class.as_str().strip_suffix(&*self.bench.module.settings.output.test_suffix)
    }

    /// A class whose source is still there has not gone, whatever javac says.
    fn uncompiled_subject(&self) -> Option<String> {
        let (module, subject) = (self.bench.module, self.subject()?);
        let mut files = module.settings.project.source_roots.iter().map(|root| root.join(format!("{subject}.java")));
        let file =
            files.find(|file| file.is_file()).filter(|_| module.index.class(&ClassName::new(subject)).is_none())?;
        Some(format!("the build has left no class of {}. Compile it, and refresh again", file.display()))
    }

    /// The test class of a class that was renamed is named after it, unless somebody relies on the old name.
    fn follow_subject(&mut self, revision: &mut Revision) {
        let (source, suffix) = (self.source(), &self.bench.module.settings.output.test_suffix);
        let (old, subject) = (source.class.local(), self.subject().map(ClassName::new));
        let mut renamings = revision.repairs.iter().filter_map(|(_, repair)| repair.renaming.as_ref());
        let Some((_, new)) = renamings.find(|(old, _)| subject.as_ref().is_some_and(|it| it.local() == old)) else {
            return;
        };
        let name = format!("{new}{suffix}");
        let path = source.path.with_file_name(format!("{name}.java"));
        let is_relied_on = revision.text().matches(old).count() > 1 || !self.sources.users(self.at).is_empty();
        if !source.is_made_by_us() || is_relied_on || source.path.is_symlink() || path.symlink_metadata().is_ok() {
            return;
        }
        revision.rename_class(&name);
        self.record.repaired.push(Remark { member: None, text: format!("It is now {name}.") });
        self.record.moves_to = Some(path);
    }

    /// Runs the final text, since only tests that have passed under the guard may reach the build's runner.
    fn confirm(&mut self, mut revision: Revision) -> Result<Texts, EngineError> {
        let unit = self.bench.compile(&revision.class, &revision.masked_text())?;
        if let Some(error) = unit.errors.first() {
            return Ok(self.give_up(format!("its new text does not compile ({})", error.message)));
        }
        let verdicts = self.bench.run(&revision, &unit.classes, &revision.tests())?;
        let compiles = revision.masked_text() == revision.text();
        let harmful = verdicts.iter().filter(|(_, verdict)| !verdict.is_harmless());
        revision.masked.extend(harmful.map(|(test, _)| (test.clone(), None)));
        let (source, masked) = (self.source(), revision.masked_text());
        let Some((new, checked)) = self.bench.encode(source, revision.text())?.zip(self.bench.encode(source, &masked)?)
        else {
            return Ok(self.give_up("the project's encoding cannot hold its new text".to_owned()));
        };
        self.record.action = Action::Write;
        self.record.new_class = self.record.moves_to.is_some().then(|| revision.class.binary());
        self.record.compiles = compiles;
        self.record.is_safe_to_run = !verdicts.values().any(|verdict| matches!(verdict, Verdict::NotRun(_)));
        let passing = verdicts.iter().filter(|(_, verdict)| matches!(verdict, Verdict::Passed));
        self.record.passing = passing.map(|(test, _)| test.clone()).collect();
        Ok(Texts { checked: (checked != new).then_some(checked), new: Some(new) })
    }

    fn note_what_is_left(&mut self, revision: &Revision, verdicts: &Verdicts, of_theirs: &Verdicts) {
        let left = &mut self.record.left;
        left.extend(revision.masked.iter().filter_map(|(member, why)| Some(Remark::new(member, why.as_ref()?))));
        for member in revision.members() {
            let Some(failure) = of_theirs.get(&member.name).and_then(Verdict::failure) else { continue };
            let whose = match member.author {
                Author::Generator => "A person's code needs it",
                Author::Editor => "It was edited",
                Author::Person => "A person wrote it",
            };
            left.push(Remark::new(&member.name, format!("{whose}, and it fails: {}", failure.message)));
        }
        let not_run =
            verdicts.values().filter_map(|verdict| if let Verdict::NotRun(why) = verdict { Some(why) } else { None });
        if let [why, others @ ..] = &not_run.collect::<Vec<_>>()[..] {
            let why = format!("{} of its tests could not be run: {why}. Run them with the build.", others.len() + 1);
            left.push(Remark { member: None, text: why });
        }
    }
}

/// The rest of such a test may have counted on what the lost assertion did, so it shows no change in behaviour.
fn remove_what_fails_for_a_cut(revision: &mut Revision, verdicts: &mut Verdicts) {
    let failing = revision.cuts.iter().filter(|cut| verdicts.get(&cut.member).is_some_and(Verdict::shows_a_change));
    let failing: BTreeMap<_, _> = failing.map(|cut| (cut.member.clone(), Some(cut.why.clone()))).collect();
    verdicts.retain(|test, _| !failing.contains_key(test));
    revision.remove(&failing);
}
