//! Searches for programs in which one class breaks its contracts, and turns them into findings.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use mockless_jvm::worker::{Failure, Loaded, Session, Worker, first_line};
use mockless_model::contract::{Finding, Oracle, Promise, PromiseKind, Source};
use mockless_model::{Block, BlockKind, ClassName, Origin, Piece, TestCase};
use mockless_module::Module;
use mockless_module::targets::Target;
use mockless_project::EngineError;
use mockless_search::contract_search::{self, Breach, Claim, Claims};
use mockless_search::{Budget, Subject};
use mockless_supply::Supply;
use serde::Serialize;

use super::finding;
use crate::{CachedOracles, Contracts};

/// What a class and its nested classes should do: the oracles that apply to them, and the promises of their Javadoc.
pub struct Specification {
    pub target: ClassName,
    pub oracles: Vec<Oracle>,
    pub promises: Vec<Promise>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Checked {
    class: String,
    /// How many oracles and Javadoc promises apply to the class. `clauses_tried` counts those seen to hold or to fail.
    clauses: usize,
    clauses_tried: usize,
    pub(crate) executions: u64,
    /// The classes whose Javadoc admits to breaking a clause, each with the words that say so.
    deviations: BTreeMap<String, String>,
    pub notes: Vec<String>,
    #[serde(skip)]
    pub findings: Vec<Finding>,
    /// Passing tests for the rules that the class was seen to keep, which `generate` may add to its own.
    #[serde(skip)]
    pub passing_tests: Vec<(std::sync::Arc<str>, TestCase)>,
}

impl Specification {
    /// Gathers what the target should do. `written` are the oracles that a model wrote.
    pub fn of(contracts: &Contracts, target: &Target, written: &CachedOracles) -> Specification {
        let module = contracts.module;
        let target_classes = Subject::with_nested(&module.index, &target.class);
        let applies = |oracle: &&Oracle| {
            target_classes.iter().any(|class| contract_search::applies(&module.index, oracle, class))
                && target.selects(oracle.methods.first().map_or("", |method| &method.name))
        };
        let written = written.of(module, &target.class);
        let oracles = contracts.catalogue().iter().chain(&written).filter(applies).cloned().collect();
        let nameable = target_classes.iter().filter(|class| module.index.is_accessible(class, target.class.package()));
        let mut promises: Vec<Promise> =
            nameable.flat_map(|class| mockless_contracts::promises(&module.knowledge, class)).collect();
        promises.retain(|promise| target.selects(&promise.method.name));
        Specification { target: target.class.clone(), oracles, promises }
    }

    pub fn is_empty(&self) -> bool {
        self.oracles.is_empty() && self.promises.is_empty()
    }

    pub fn check(
        &self,
        contracts: &Contracts,
        supply: &Supply,
        worker: &mut Worker,
        time: Duration,
        executions: Option<u64>,
    ) -> Result<Checked, EngineError> {
        let module = contracts.module;
        let clauses = self.oracles.len() + self.promises.len();
        let mut checked = Checked { clauses, ..Checked::of(&self.target) };
        let mut subject = Subject::new(&module.index, &self.target);
        let mut session = Session::new(worker, subject.target_classes.clone());
        let layout = match session.load() {
            Ok(Loaded { layout, initializer_problem: None, .. }) => layout,
            Ok(Loaded { initializer_problem: Some(problem), .. }) => return Ok(checked.given_up(&problem)),
            Err(Failure::Lost(problem) | Failure::Refused(problem)) => return Ok(checked.given_up(&problem)),
            Err(Failure::Fatal(error)) => return Err(error),
        };
        let mut blocks = supply.blocks(&module.knowledge, &mut subject);
        blocks.retain(builds_only_real_objects);
        let mut compiled = supply.add_blocks(&mut subject, blocks)?;
        let wanted: Vec<_> = self.oracles.iter().map(|oracle| (&oracle.probe, &oracle.contract)).collect();
        compiled.extend(contracts.compile(&wanted)?);
        let (oracles, broken): (Vec<Oracle>, Vec<Oracle>) =
            self.oracles.iter().cloned().partition(|oracle| compiled.iter().any(|(block, _)| *block == oracle.probe));
        let unchecked = |oracle: &Oracle| format!("The project's compiler refuses the oracle {}.", oracle.name());
        checked.notes.extend(broken.iter().map(unchecked));
        session.add_blocks(compiled);
        subject.documented =
            subject.target_classes.iter().flat_map(|it| module.knowledge.documented_exceptions(it)).collect();
        subject.seeds = module.knowledge.seeds(&self.target);

        let excused = RefCell::new(BTreeMap::new());
        let excuses = |oracle: &Oracle, classes: &[ClassName]| {
            let deviation = mockless_contracts::deviation(&module.knowledge, oracle, classes);
            deviation.map(|(class, words)| excused.borrow_mut().insert(class.binary(), words)).is_some()
        };
        let claims = Claims { oracles: &oracles, promises: &self.promises, excuses: &excuses };
        let start = Instant::now();
        let elapsed = || start.elapsed();
        let budget = executions.map_or(Budget::Time { limit: time, elapsed: &elapsed }, Budget::Executions);
        let chance = (module.seed(&self.target), budget);
        let outcome = match (contract_search::run(&subject, &layout, &mut session, &claims, chance), session.failure) {
            (Ok(outcome), _) => outcome,
            (_, Some(Failure::Fatal(error))) => return Err(error),
            (_, Some(Failure::Lost(problem) | Failure::Refused(problem))) => return Ok(checked.given_up(&problem)),
            (_, None) => return Ok(checked.given_up("its worker gave no result")),
        };

        let failed = outcome.breaches.iter().map(|breach| breach.claim).filter(|claim| !outcome.held.contains(claim));
        checked.clauses_tried = outcome.held.len() + failed.collect::<std::collections::BTreeSet<_>>().len();
        checked.executions = outcome.executions;
        for breach in outcome.breaches.iter().filter(|breach| is_credible(module, &claims, breach, &outcome.held)) {
            match finding::reproduce(module, &self.target, &claims, breach)? {
                Ok(finding) => checked.findings.push(finding),
                Err(note) => checked.notes.push(note),
            }
        }
        checked.passing_tests = outcome.passing_tests;
        checked.deviations = excused.into_inner();
        Ok(checked)
    }
}

fn is_credible(module: &Module, claims: &Claims, breach: &Breach, held: &[Claim]) -> bool {
    match breach.claim {
        // A model's oracle for a type outside the JDK has not been validated. If it never held, it is probably wrong.
        Claim::Oracle(at) if claims.oracles[at].source == Source::Model => {
            let contract = module.index.class(&claims.oracles[at].contract);
            contract.is_some_and(|class| class.origin == Origin::Jdk) || held.contains(&breach.claim)
        }
        Claim::Oracle(_) => true,
        // Excuse a promised NullPointerException that some calls throw, since not every call uses the argument.
        Claim::Promise(at) => match &claims.promises[at].kind {
            // An optional exception is only ever broken by another one, which no call has an excuse for.
            PromiseKind::Rejects { is_optional: true, .. } => true,
            PromiseKind::Rejects { exception, .. } => {
                !(exception.is("java/lang/NullPointerException")
                    && (breach.is_partly_seen || held.contains(&breach.claim)))
            }
            PromiseKind::NeverNull => true,
        },
    }
}

impl Checked {
    pub fn of(class: &ClassName) -> Checked {
        Checked { class: class.binary(), ..Checked::default() }
    }

    fn given_up(mut self, problem: &str) -> Checked {
        self.notes.push(format!("Its contracts could not be checked: {}", first_line(problem)));
        self
    }

    pub fn in_words(&self) -> String {
        let found = match self.findings.len() {
            0 => String::new(),
            1 => ", 1 finding".to_owned(),
            count => format!(", {count} findings"),
        };
        if self.clauses == 0 {
            return format!("{}: looked for crashes{found}", self.class);
        }
        format!("{}: tried {} of {} clauses{found}", self.class, self.clauses_tried, self.clauses)
    }
}

/// Whether the block only builds real objects, with no lambda or anonymous class of its own.
pub(crate) fn builds_only_real_objects(block: &Block) -> bool {
    let pieces = block.declarations.iter().chain([&block.body]).flat_map(|code| &code.0);
    let text: String = pieces.map(|piece| if let Piece::Text(text) = piece { text } else { "T" }).collect();
    let has_a_body = |creation: &str| {
        let mut depth = 0;
        let end = creation.find(|it| {
            depth += i32::from(it == '(') - i32::from(it == ')');
            depth == 0 && matches!(it, ')' | '[')
        });
        end.is_some_and(|end| creation[end + 1..].trim_start().starts_with('{'))
    };
    matches!(block.kind, BlockKind::Usage { .. } | BlockKind::Wiring)
        && !["->", " class "].iter().any(|sign| text.contains(sign))
        && !text.match_indices("new ").any(|(at, _)| has_a_body(&text[at..]))
}
