//! Refreshes one file that has generated tests.

use std::collections::BTreeMap;

use mockless_emit::Style;
use mockless_gate::{Change, Rewrite, TestResult};
use mockless_java::{Author, migration};
use mockless_jvm::source::wire::Unit;
use mockless_model::ClassName;
use mockless_project::{EngineError, files};
use mockless_repair::OldCode;

use super::record::FileRecord;
use super::revision::{Remark, Revision};
use super::sandbox::{Sandbox, TestResults};
use super::sources::{Sources, TestSource};
use super::{behaviour, guesses, tidying};

pub(super) struct File<'a, 'm> {
    pub sandbox: &'a mut Sandbox<'m>,
    pub sources: &'a Sources,
    pub at: usize,
    pub old: &'a dyn OldCode,
    pub style: &'a dyn Fn() -> Style,
    pub record: &'a mut FileRecord,
}

impl<'a> File<'a, '_> {
    /// Returns the change to make, if any. `unit` is what javac made of the file, if it is known to compile.
    pub fn refresh(&mut self, unit: Option<Unit>) -> Result<Option<Change>, EngineError> {
        let original = match Revision::of(self.source(), self.sources.used_outside(self.at)) {
            Ok(original) => original,
            Err(why) => return Ok(self.give_up(why)),
        };
        self.record.tests = original.tests().len();
        let attempt = match unit {
            Some(unit) => {
                Ok((self.sandbox.run(&original, &unit.classes, &original.tests())?, original.clone(), unit.classes))
            }
            None => match self.uncompiled_subject() {
                Some(why) => Err(why),
                None => guesses::choose(self.sandbox, &original, self.old, &(self.style)())?,
            },
        };
        let (mut results, mut revision, classes) = match attempt {
            Ok(repaired) => repaired,
            Err(why) => return Ok(self.give_up(why)),
        };
        self.sources.keep_classes(&classes)?;
        let of_theirs = self.sandbox.run(&revision, &classes, &revision.their_tests())?;
        self.note_what_is_left(&revision, &results, &of_theirs);
        remove_what_fails_for_a_cut(&mut revision, &mut results);

        let accepts = self.sandbox.module.settings.accept;
        if results.values().any(TestResult::went_wrong) {
            let mut updated = revision.clone();
            self.record.changes = behaviour::follow(self.sandbox, &mut updated, results, &(self.style)())?;
            self.record.left.append(&mut updated.left);
            if accepts {
                revision = updated;
            }
        }
        if revision.masked_text() == original.text() && revision.text() == original.text() {
            return Ok(None);
        }
        tidying::finish(&mut revision, &original, accepts, &(self.style)());
        self.record.describe(&revision);
        if revision.text() == original.text() {
            // The file stays broken. Write the parts that do compile, so that files which need it can be verified.
            if let Ok(bytes) = self.source().original().encode(&revision.masked_text()) {
                let folder = self.sandbox.module.settings.work_dir.join("refresh/runnable");
                files::write(&folder.join(files::path_of(&revision.class)), &bytes)?;
            }
            return Ok(None);
        }
        if accepts && self.source().is_made_by_us() && revision.members().is_empty() {
            let Some(why) = self.sources.reason_to_keep(self.at) else {
                return Ok(Some(Change::Delete(self.source().original())));
            };
            let text = format!("No generated test is left in the file. It stays, since {why}.");
            self.record.left.push(Remark { member: None, text });
        }
        self.follow_subject(&mut revision);
        Ok(Some(Change::Rewrite(self.rewrite(revision))))
    }

    pub fn give_up(&mut self, why: String) -> Option<Change> {
        self.record.leave(why);
        None
    }

    fn source(&self) -> &'a TestSource {
        &self.sources.all[self.at]
    }

    fn subject(&self) -> Option<&'a str> {
        self.source().class.as_str().strip_suffix(&*self.sandbox.module.settings.output.test_suffix)
    }

    /// Returns a reason to leave the file alone if the tested class still has a source, but no class file.
    fn uncompiled_subject(&self) -> Option<String> {
        let (module, subject) = (self.sandbox.module, self.subject()?);
        let mut files = module.settings.project.source_roots.iter().map(|root| root.join(format!("{subject}.java")));
        if module.index.class(&ClassName::new(subject)).is_some() {
            return None;
        }
        let file = files.find(|file| file.is_file())?;
        Some(format!("the build has left no class of {}. Compile it, and refresh again", file.display()))
    }

    /// Renames the test class after the class that it tests was renamed, unless other code relies on the old name.
    fn follow_subject(&mut self, revision: &mut Revision) {
        let (source, suffix) = (self.source(), &self.sandbox.module.settings.output.test_suffix);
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

    fn rewrite(&self, revision: Revision) -> Rewrite {
        let source = self.source();
        let members = revision.members().iter().filter(|member| !revision.ours.contains(&member.name));
        let members = members.map(|member| revision.text()[member.extent.clone()].to_owned());
        Rewrite {
            original: source.original(),
            compilable: migration::upgraded(&revision.masked_text()),
            record: revision.current.record.clone(),
            tests: revision.tests(),
            hand_written: members.chain(source.additions().into_iter().map(|it| source.text[it].to_owned())).collect(),
            has_hand_written_fixture: revision.has_hand_written_fixture(),
            needs: self.sources.needs_for_gate(self.at),
            text: migration::upgraded(revision.text()),
            class: revision.class,
        }
    }

    fn note_what_is_left(&mut self, revision: &Revision, results: &TestResults, of_theirs: &TestResults) {
        let left = &mut self.record.left;
        left.extend(revision.masked.iter().filter_map(|(member, why)| Some(Remark::new(member, why.as_ref()?))));
        for member in revision.members() {
            let Some(failure) = of_theirs.get(&member.name).and_then(TestResult::failure) else { continue };
            let whose = match member.author {
                Author::Generator => "A person's code needs it",
                Author::Editor => "It was edited",
                Author::Person => "A person wrote it",
            };
            left.push(Remark::new(&member.name, format!("{whose}, and it fails: {}", failure.message)));
        }
        let not_run =
            results.values().filter_map(|result| if let TestResult::NotRun(why) = result { Some(why) } else { None });
        if let [why, others @ ..] = &not_run.collect::<Vec<_>>()[..] {
            let why = format!("{} of its tests could not be run: {why}. Run them with the build.", others.len() + 1);
            left.push(Remark { member: None, text: why });
        }
    }
}

/// Removes the tests that fail after losing a statement. They may have relied on it, so they show no change in behaviour.
fn remove_what_fails_for_a_cut(revision: &mut Revision, results: &mut TestResults) {
    let failing = revision.cuts.iter().filter(|cut| results.get(&cut.member).is_some_and(TestResult::went_wrong));
    let failing: BTreeMap<_, _> = failing.map(|cut| (cut.member.clone(), Some(cut.why.clone()))).collect();
    results.retain(|test, _| !failing.contains_key(test));
    revision.remove(&failing);
}
