//! Checks some suites of new tests together, in rounds, until each is accepted or has no test left.
//!
//! A round compiles what has changed, and reruns each changed test in several orders and surroundings. So far each test
//! is a plain method, so that a failure points at one statement. A suite that comes through unchanged is refactored into
//! its final form, and those bytes get one last run, under the project's test framework.

use std::path::PathBuf;

use mockless_emit::Suite;
use mockless_jvm::source::wire::Source;
use mockless_project::{EngineError, Feature};

use crate::candidate::{Build, Candidate};
use crate::existing::Destination;
use crate::tester::THOROUGH;
use crate::{Gate, Results, SharedFake, Tester, Tests, Verdict, blame};

pub(crate) struct Batch<'a> {
    pub gate: &'a Gate<'a>,
    pub fakes: &'a [SharedFake],
    /// How many of its JVMs may be at work at once.
    pub workers: usize,
}

impl Batch<'_> {
    pub fn check(&self, suites: &[Suite], tester: &mut Tester) -> Result<Vec<Verdict>, EngineError> {
        let Gate { settings, index, .. } = *self.gate;
        let candidate = |suite: &Suite| Candidate::new(suite.clone(), Destination::read(self.gate, suite));
        let mut candidates: Vec<Candidate> = suites.iter().map(candidate).collect();
        // Start the test JVMs while javac compiles, if two JVMs may work at once.
        let start: [&mut (dyn FnMut() -> Result<(), EngineError> + Send); 2] =
            [&mut || self.compile(&mut candidates), &mut || tester.start_all()];
        mockless_threads::map_at_once(start.into_iter().take(self.workers), |job| job())
            .into_iter()
            .collect::<Result<(), _>>()?;

        while candidates.iter().any(Candidate::is_open) {
            self.rerun_changed_tests(&mut candidates, tester)?;
            candidates.iter_mut().for_each(|it| it.refactor(index, settings.search.uses(Feature::Polish)));
            self.compile(&mut candidates)?;
            for candidate in candidates.iter_mut().filter(|candidate| candidate.refactoring.is_some()) {
                self.run_final_form(candidate, tester)?;
            }
            self.compile(&mut candidates)?;
        }
        candidates.into_iter().filter_map(|candidate| candidate.into_verdict(settings).transpose()).collect()
    }

    /// Compiles each undecided suite that has changed, and drops what javac rejects until the rest compiles.
    fn compile(&self, candidates: &mut [Candidate]) -> Result<(), EngineError> {
        loop {
            let stale = candidates.iter_mut().filter(|candidate| candidate.is_open() && candidate.build.is_none());
            let drafts: Vec<_> = stale.filter_map(|it| Some((it.render(self.gate.index)?, it))).collect();
            if drafts.is_empty() {
                return Ok(());
            }
            let sources = drafts
                .iter()
                .map(|(rendered, it)| Source { name: it.suite.test_class.as_str(), text: &rendered.source });
            let units = self.gate.jvms.compile(&sources.collect::<Vec<_>>(), self.gate.cancel)?;
            for ((rendered, candidate), unit) in drafts.into_iter().zip(units) {
                if unit.errors.is_empty() {
                    candidate.build = Some(Build { rendered, classes: unit.classes });
                } else {
                    candidate.handle_errors(rendered, &unit.errors);
                }
            }
        }
    }

    fn rerun_changed_tests(&self, candidates: &mut [Candidate], tester: &mut Tester) -> Result<(), EngineError> {
        let mut plain: Vec<_> =
            candidates.iter_mut().filter(|it| it.build.is_some() && it.refactoring.is_none()).collect();
        let builds: Vec<&Build> = plain.iter().filter_map(|candidate| candidate.build.as_ref()).collect();
        let tests: Vec<Tests> = plain.iter().filter_map(|candidate| candidate.unproven_tests()).collect();
        let ruled_out = |at: usize, results: &Results| {
            let blames = blame::for_run(&builds[at].rendered, results);
            let is_lost = |test: usize| blames.iter().any(|blame| blame.test == test && blame.statement.is_none());
            builds[at].rendered.methods.iter().filter(|it| is_lost(it.test)).map(|it| it.name.clone()).collect()
        };
        let runs = tester.rerun_varied(&tests, THOROUGH, self.workers, &ruled_out)?;

        let project = &self.gate.settings.project;
        let folders = [&project.base_dir, &project.test_jvm.working_dir, &project.java_home].map(PathBuf::as_path);
        for (candidate, runs) in plain.iter_mut().zip(runs) {
            let Some(Build { rendered, .. }) = &candidate.build else { continue };
            let mut blames = blame::for_local_paths(rendered, &candidate.suite.tests, &folders);
            blames.extend(runs.iter().flat_map(|results| blame::for_run(rendered, results)));
            candidate.handle_reruns(blames);
        }
        Ok(())
    }

    fn run_final_form(&self, candidate: &mut Candidate, tester: &mut Tester) -> Result<(), EngineError> {
        let Some(Build { rendered, classes }) = &candidate.build else { return Ok(()) };
        let methods = rendered.methods.iter().map(|method| method.name.as_str()).collect();
        let results = tester.run(&Tests { class: &candidate.suite.test_class, classes, methods })?;
        let blames = blame::for_run(rendered, &results);
        if blames.is_empty() {
            candidate.accept(self.gate.settings, results.exec, self.fakes);
        } else {
            candidate.handle_final_run(blames);
        }
        Ok(())
    }
}
