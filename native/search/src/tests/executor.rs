//! An [`Executor`] that interprets programs on the model in `account.rs`, and reports what a worker would.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use mockless_model::{Arg, Literal, Member, OpKind, Snapshot, Statement};

use super::account::{self, Account, DECISIONS, MUTANTS, PROBES};
use super::{id, subject};
use crate::edit;
use crate::executor::*;

#[derive(Default)]
pub struct InMemory {
    /// The probes that any run has hit, from which novelty is counted.
    seen: FixedBitSet,
}

impl InMemory {
    pub fn layout() -> Layout {
        let methods = methods();
        let place = |name: &str| Place { method: method_of(&methods, name), line: 1 };
        let both_ways = |(at, name): (usize, &&str)| {
            [BranchOutcome { place: place(name), decision: 2 * at, is_boundary: false }; 2]
        };
        Layout {
            probes: PROBES.map(place).into(),
            branches: DECISIONS.iter().enumerate().flat_map(both_ways).collect(),
            baseline: FixedBitSet::with_capacity(PROBES.len()),
            methods,
        }
    }
}

impl Executor for InMemory {
    fn run(&mut self, programs: &[Observed], options: RunOptions) -> Result<Vec<Run>, Stopped> {
        let run = |program| {
            let mut run = Machine::run(program, options.scope, None).run;
            run.novelty = run.probes.difference_count(&self.seen) as u32;
            self.seen.union_with(&run.probes);
            run
        };
        Ok(programs.iter().map(run).collect())
    }

    /// A threshold only saves traffic, so every distance is reported.
    fn set_threshold(&mut self, _: usize, _: f32) {}

    fn score(&mut self, probes: &FixedBitSet) -> Result<u32, Stopped> {
        Ok(probes.count_ones(..) as u32)
    }

    fn find_mutants(&mut self) -> Result<Vec<Mutant>, Stopped> {
        let methods = methods();
        let method = |name| methods[method_of(&methods, name)].clone();
        Ok(MUTANTS.map(|name| Mutant { method: method(name), line: 1, description: name.to_owned() }).into())
    }

    fn try_mutants(&mut self, programs: &[Observed], live: &[usize], _: u32) -> Result<Vec<MutantRun>, Stopped> {
        let try_one = |program| {
            let Machine { run, infected, .. } = Machine::run(program, LoaderScope::Search, None);
            let infected = infected.into_iter().filter(|mutant| live.contains(mutant));
            let infected = infected.map(|mutant| compare(program, &run, mutant)).collect();
            MutantRun { ending: run.ending, at: run.at, steps: run.steps, infected }
        };
        Ok(programs.iter().map(try_one).collect())
    }

    fn mistakes(&self) -> Mistakes {
        Mistakes::default()
    }

    fn try_in_call(&mut self, _: &Observed, _: usize, _: &[usize], _: u32) -> Result<MutantRun, Stopped> {
        unreachable!("the model has no mistakes to try")
    }
}

/// Runs the program with the mutant, and says how that differs from the original run.
fn compare(program: &Observed, original: &Run, mutant: usize) -> Infection {
    let run = Machine::run(program, LoaderScope::Search, Some(mutant)).run;
    let changed = edit::mask((0..original.at.min(run.at)).filter(|&at| run.values[at] != original.values[at]));
    let broken = u128::from(run.at >= original.at && run.ending != original.ending) << original.at.min(127);
    Infection { mutant, changed: changed | broken, broken, crashed: run.at < original.at }
}

fn methods() -> Vec<Member> {
    let subject = subject();
    subject.index.code(&subject.target).unwrap().methods.iter().map(|method| method.member.clone()).collect()
}

fn method_of(methods: &[Member], name: &str) -> usize {
    methods.iter().position(|method| name.split(' ').next() == Some(&method.name)).expect(name)
}

/// What a variable holds.
pub enum Object {
    Void,
    Literal(Literal),
    Account(Account),
}

/// The state of one run. The model calls it where the worker's instrumentation would be called.
pub struct Machine {
    run: Run,
    scope: LoaderScope,
    mutant: Option<usize>,
    infected: BTreeSet<usize>,
}

impl Machine {
    fn run(observed: &Observed, scope: LoaderScope, mutant: Option<usize>) -> Machine {
        let run = Run { probes: FixedBitSet::with_capacity(PROBES.len()), ..Run::default() };
        let mut machine = Machine { run, scope, mutant, infected: BTreeSet::new() };
        let mut vars = Vec::new();
        for (position, statement) in observed.program.statements.iter().enumerate() {
            let result = machine.execute(statement, &mut vars);
            let value = match &result {
                Ok(Object::Void) => Snapshot::Nothing,
                Ok(Object::Literal(literal)) => Snapshot::Literal(literal.clone()),
                Ok(Object::Account(_)) => Snapshot::Object { same_as: None, class: None },
                Err(_) if position >= observed.first_observer => Snapshot::Failed,
                Err(ending) => {
                    machine.run.ending = ending.clone();
                    break;
                }
            };
            if position < 64
                && !matches!(value, Snapshot::Nothing | Snapshot::Failed | Snapshot::Literal(Literal::Null))
            {
                machine.run.present |= 1 << position;
            }
            machine.run.values.push(value);
            vars.push(result.unwrap_or(Object::Void));
        }
        machine.run.at = vars.len();
        machine
    }

    fn execute(&mut self, statement: &Statement, vars: &mut [Object]) -> Result<Object, Ending> {
        self.run.steps += 1;
        let arg = statement.args.get(usize::from(statement.op.has_receiver())).map(|arg| match arg {
            Arg::Literal(literal) => literal.clone(),
            Arg::Var(var) => match &vars[*var] {
                Object::Literal(literal) => literal.clone(),
                _ => panic!("Account takes only numbers and strings"),
            },
        });
        match (&statement.op.kind, statement.receiver().map(|var| &mut vars[var])) {
            (OpKind::Construct(method) | OpKind::CallStatic(method), _) => {
                account::call_static(self, &method.name, arg)
            }
            (OpKind::Call(method), Some(Object::Account(account))) => account.call(self, &method.name, arg),
            (other, _) => panic!("the model cannot run {other:?}"),
        }
    }

    pub fn hit(&mut self, probe: &str) {
        self.run.probes.insert(id(&PROBES, probe));
    }

    pub fn is_greater(&mut self, decision: &str, left: i32, right: i32) -> bool {
        let excess = i64::from(left) - i64::from(right);
        self.decide(decision, left, right, [(1 - excess).max(0), excess.max(0)])
    }

    pub fn is_equal(&mut self, decision: &str, left: i32, right: i32) -> bool {
        self.decide(decision, left, right, [left.abs_diff(right).into(), (left == right).into()])
    }

    /// `distances` are those to the true and to the false branch.
    fn decide(&mut self, decision: &str, left: i32, right: i32, distances: [i64; 2]) -> bool {
        let first = 2 * id(&DECISIONS, decision);
        self.run.distances.extend([(first, distances[0] as f32), (first + 1, distances[1] as f32)]);
        let operands = Operands::Integers(left.into(), right.into());
        self.run.comparisons.push(Comparison { decision: Some(first), operands });
        distances[0] == 0
    }

    /// Gives `mutated` if this mutant is switched on, and notes whether it would make a difference.
    pub fn mutate<T: PartialEq>(&mut self, mutant: &str, original: T, mutated: T) -> T {
        let mutant = id(&MUTANTS, mutant);
        if original != mutated {
            self.infected.insert(mutant);
        }
        if self.mutant == Some(mutant) { mutated } else { original }
    }

    pub fn hour(&mut self) -> i32 {
        self.run.reads_clock_or_chance = true;
        if self.scope == LoaderScope::Varied { 23 } else { 9 }
    }
}
