//! Turns the measures of one class into its totals, and a gap for each method that has something left to test.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use mockless_agents::context::{self, Method};
use mockless_analysis::graph::Unit;
use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{ClassName, Member, Type};
use mockless_module::Module;
use mockless_module::source_words::mutants::{self as mutant_words, Words};
use mockless_module::source_words::{is_lambda, paths};
use mockless_module::targets::Target;
use mockless_mutants::MutantStatus;
use mockless_search::Subject;
use mockless_search::executor::Mutant;

use crate::causes::{self, Causes};
use crate::measure::Measured;
use crate::record::{ClassRecord, Gap, LiveMutant, Missed, MutantTotals, Totals};

const MOST_CALLERS: usize = 4;

/// A gap with what is needed to rank it and to find its examples.
pub(crate) struct Found {
    pub gap: Gap,
    pub value: usize,
    pub method: Method,
    /// The live mutants, each with its position among those of the class.
    pub survivors: Vec<(usize, Mutant)>,
    /// The existing tests that get into the method, each with a line that it reaches.
    pub tests_within: Vec<(u32, String)>,
    /// An existing test that runs one of the method's callers.
    pub test_of_caller: Option<String>,
}

struct Class<'a> {
    module: &'a Module<'a>,
    target: &'a Target,
    measured: &'a Measured,
    unit: Option<&'a Unit>,
    methods: Vec<Method>,
    causes: Causes,
    /// What each live mutant changes, in the order of all mutants.
    words: Vec<Option<Words>>,
}

pub(crate) fn of(module: &Module, target: &Target, measured: &Measured) -> (ClassRecord, Vec<Found>) {
    let (unit, kills, mut notes) = (module.knowledge.unit(&target.class), &measured.kills, Vec::new());
    let mut methods = context::methods(&module.knowledge, &target.class);
    methods.extend(unit.iter().flat_map(|unit| initializers(unit, target)));
    let is_live = |id: usize| matches!(kills.statuses[id], MutantStatus::Alive | MutantStatus::Unproven);
    let words = (0..kills.mutants.len()).map(|id| is_live(id).then(|| mutant_words::of(unit, &kills.mutants, id)));
    let causes = Causes::load(module, &target.class, measured.skip.as_ref(), &mut notes);
    let class = Class { module, target, measured, unit, methods, causes, words: words.collect() };

    let found: Vec<Found> = class.methods.iter().filter_map(|method| class.gap_in(method)).collect();
    notes.extend(kills.notes.iter().map(|note| causes::without_placeholders(note)));
    if let Some(skip) = &measured.skip {
        notes.push(format!("Its mutants were not measured, as {}", module.without_own_paths(&skip.reason)));
    }
    let has_no_lines = !kills.mutants.is_empty() && kills.mutants.iter().all(|mutant| mutant.line == 0);
    if has_no_lines {
        notes.push("Its class file has no line numbers, so its gaps cannot be found. Compile it with -g.".to_owned());
    }
    let (class, totals) = (target.class.binary(), class.totals());
    let is_incomplete = has_no_lines || measured.skip.is_some() || totals.mutants.untried > 0;
    (ClassRecord { class, totals, gaps: found.len(), is_incomplete, notes, ..ClassRecord::default() }, found)
}

/// The static blocks and the fields with a lambda, whose code lies in no method of the source.
fn initializers<'u>(unit: &'u Unit, target: &'u Target) -> impl Iterator<Item = Method> + 'u {
    unit.class(&target.class).into_iter().flat_map(Node::subtree).filter_map(|node| {
        let signature = match node.kind() {
            Kind::StaticInit => "static {}".to_owned(),
            Kind::FieldDecl if node.subtree().any(|it| it.is(Kind::Lambda)) => {
                node.child_of(Kind::Declarator)?.name().to_owned()
            }
            Kind::EnumConstant if node.child(Role::Arguments)?.subtree().any(|it| it.is(Kind::Lambda)) => {
                node.name().to_owned()
            }
            _ => return None,
        };
        let member = Member { owner: target.class.clone(), name: "<clinit>".into(), descriptor: "()V".into() };
        Some(Method { member, signature, lines: node.lines(), complexity: 1, is_private: false })
    })
}

impl Class<'_> {
    fn totals(&self) -> Totals {
        let (Measured { coverage, kills, .. }, mut mutants) = (self.measured, MutantTotals::default());
        for id in (0..kills.mutants.len()).filter(|&id| self.is_selected(&kills.mutants[id])) {
            mutants.total += 1;
            mutants.killed += usize::from(kills.statuses[id] == MutantStatus::Killed);
            mutants.untried += usize::from(kills.statuses[id] == MutantStatus::Untried);
            mutants.equivalent += usize::from(self.words[id].as_ref().is_some_and(|words| words.is_equivalent));
        }
        Totals { lines: coverage.lines(..), branches: coverage.branches(..), mutants }
    }

    fn is_selected(&self, mutant: &Mutant) -> bool {
        !self.target.is_partial() || self.measured.coverage.0.contains_key(&mutant.line)
    }

    fn gap_in(&self, method: &Method) -> Option<Found> {
        if !self.is_worth_a_test(method) {
            return None;
        }
        let Measured { coverage, kills, layout, taken, .. } = self.measured;
        let lines = coverage.0.range(method.lines.clone()).map(|(line, _)| *line);
        let lines: BTreeSet<u32> = lines.filter(|&line| self.is_innermost(method, line)).collect();
        let paths = paths::of(self.unit, paths::Measured { coverage, layout, taken }, method, &lines);
        let survivors = kills.mutants.iter().cloned().enumerate().filter(|(id, mutant)| {
            self.words[*id].as_ref().is_some_and(|words| !words.is_equivalent)
                && self.is_selected(mutant)
                && self.lies_in(method, mutant)
        });
        let survivors: Vec<(usize, Mutant)> = survivors.collect();
        let why = if paths.is_empty() { None } else { self.causes.of(self.module, &method.member) };
        let mut mutants: Vec<LiveMutant> = survivors.iter().filter_map(|(id, _)| self.live_mutant(*id)).collect();
        if paths.is_empty() && mutants.is_empty() {
            return None;
        }
        mutants.sort_by_key(|mutant| mutant.survived_search);

        let counters = || lines.iter().map(|line| &coverage.0[line]).filter(|line| !line.is_dead_end);
        let missed = Missed {
            lines: counters().filter(|line| line.instructions.covered == 0).count(),
            branches: counters().map(|line| (line.branches.total - line.branches.covered) as usize).sum(),
            mutants: survivors.len(),
        };
        // A mutant that a search could not kill is often equivalent, so it counts half.
        let searched = mutants.iter().filter(|mutant| mutant.survived_search).count();
        let value = 2 * (missed.lines + missed.branches + missed.mutants) - searched;

        let callers = self.callers(method);
        let overlaps = |it: &RangeInclusive<u32>| it.start() <= method.lines.end() && method.lines.start() <= it.end();
        let name = self.unit.and_then(|unit| unit.member(&method.member)?.child(Role::Name));
        let gap = Gap {
            class: self.target.class.binary(),
            method: self.name_of(method),
            file: self.unit.map_or_else(|| self.target.source.clone(), |unit| unit.path.replace('\\', "/")),
            line: name.map_or(*method.lines.start(), Node::line),
            is_changed: self.target.changed_lines.iter().any(overlaps),
            never_runs: missed.lines > 0 && missed.lines == counters().count(),
            missed,
            called_from: callers.iter().take(MOST_CALLERS).map(|caller| self.name_of(caller)).collect(),
            paths,
            mutants,
            why,
            ..Gap::default()
        };
        let test_of_caller = callers.iter().find_map(|caller| Some(self.tests_within(caller).pop()?.1));
        Some(Found {
            gap,
            value,
            method: method.clone(),
            survivors,
            tests_within: self.tests_within(method),
            test_of_caller,
        })
    }

    /// A bare accessor or generated code is not, and neither is a private constructor that is there never to be called.
    fn is_worth_a_test(&self, method: &Method) -> bool {
        let (index, member) = (&*self.module.index, &method.member);
        if &*member.name == "<clinit>" {
            return true;
        }
        let is_called = || {
            let classes = Subject::with_nested(index, &self.target.class);
            classes
                .iter()
                .filter_map(|it| index.code(it))
                .any(|it| it.methods.iter().any(|it| it.calls.contains(member)))
        };
        mockless_rules::triviality(index, member).is_none()
            && !(method.is_private && &*member.name == "<init>" && !is_called())
    }

    /// Whether no shorter method holds the line, as one of an anonymous class would.
    fn is_innermost(&self, method: &Method, line: u32) -> bool {
        let length = |method: &Method| method.lines.end() - method.lines.start();
        self.methods.iter().all(|other| !other.lines.contains(&line) || length(other) >= length(method))
    }

    fn lies_in(&self, method: &Method, mutant: &Mutant) -> bool {
        if is_lambda(&mutant.method) {
            method.lines.contains(&mutant.line) && self.is_innermost(method, mutant.line)
        } else {
            mutant.method == method.member
                && (&*mutant.method.name != "<clinit>" || method.lines.contains(&mutant.line))
        }
    }

    /// Describes a live mutant, unless it is on a line that never runs: the path to that line says more.
    fn live_mutant(&self, id: usize) -> Option<LiveMutant> {
        let Measured { coverage, kills, .. } = self.measured;
        let (mutant, words, test) = (&kills.mutants[id], self.words[id].as_ref()?, kills.infected_tests.get(&id));
        if test.is_none() && coverage.0.get(&mutant.line).is_none_or(|line| line.instructions.covered == 0) {
            return None;
        }
        let next_step = match (test, &words.input) {
            (Some(test), _) => format!("Assert on its effect. {test} runs into it, and still passes."),
            (None, Some(input)) => format!("Write a test in which {input}, and assert on the outcome."),
            (None, None) => "Write a test in which this makes a difference. In none does it change a value.".to_owned(),
        };
        Some(LiveMutant {
            line: mutant.line,
            change: words.change.clone(),
            next_step,
            survived_search: self.causes.has_searched_for(mutant),
            is_unproven: kills.statuses[id] == MutantStatus::Unproven,
        })
    }

    fn tests_within(&self, method: &Method) -> Vec<(u32, String)> {
        let kills = &self.measured.kills;
        let tests = kills.infected_tests.iter().filter(|(id, _)| self.lies_in(method, &kills.mutants[**id]));
        tests.map(|(id, test)| (kills.mutants[*id].line, test.clone())).collect()
    }

    /// If a test cannot call the method, returns those of the class that it can call and that lead there.
    fn callers(&self, method: &Method) -> Vec<&Method> {
        let (index, package) = (&*self.module.index, self.target.class.package());
        let is_callable = |it: &Method| {
            !it.is_private && index.is_accessible(&it.member.owner, package) && &*it.member.name != "<clinit>"
        };
        if is_callable(method) {
            return Vec::new();
        }
        let classes = Subject::with_nested(index, &self.target.class);
        let code: Vec<_> = classes.iter().filter_map(|class| index.code(class)).collect();
        let (mut reached, mut next, mut callers) = (vec![&method.member], 0, Vec::new());
        while let Some(&callee) = reached.get(next) {
            for body in code.iter().flat_map(|code| &code.methods).filter(|body| body.calls.contains(callee)) {
                match self.methods.iter().find(|it| it.member == body.member && is_callable(it)) {
                    Some(caller) if !callers.iter().any(|it: &&Method| it.member == caller.member) => {
                        callers.push(caller)
                    }
                    None if !reached.contains(&&body.member) => reached.push(&body.member),
                    _ => {}
                }
            }
            next += 1;
        }
        if callers.is_empty() {
            // It is called through a supertype, as the method of an anonymous class is.
            let ways = self.measured.scope.ways_into(&method.member);
            let leads_there = |it: &Method| ways.contains(&*it.member.name) || it.lines.contains(method.lines.start());
            callers.extend(self.methods.iter().filter(|it| is_callable(it) && leads_there(it)));
        }
        callers
    }

    /// The method's signature, after the name of its class if that is a nested one. An anonymous class goes by the name
    /// of its supertype.
    fn name_of(&self, method: &Method) -> String {
        let class = self.module.index.class(&method.member.owner).filter(|class| class.name != self.target.class);
        let Some(class) = class.filter(|_| &*method.member.name != "<init>") else { return method.signature.clone() };
        let simple = |name: &ClassName| name.local().rsplit('$').next().unwrap_or_default().to_owned();
        let is_anonymous = simple(&class.name).bytes().all(|byte| byte.is_ascii_digit());
        let supertype = class.interfaces.iter().chain(&class.superclass).find_map(Type::class_name);
        format!("{}.{}", simple(supertype.filter(|_| is_anonymous).unwrap_or(&class.name)), method.signature)
    }
}
