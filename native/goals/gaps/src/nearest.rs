//! Gives each gap the program that gets furthest into its method: one of the search's, or an existing test.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use mockless_agents::context::Names;
use mockless_emit::Suite;
use mockless_java::syntax::{Kind, Role, Tree};
use mockless_java::{edit, frameworks};
use mockless_model::{ClassName, Test};
use mockless_module::targets::Target;
use mockless_module::{Module, destination};
use mockless_search::examples::Example;

use crate::class_gaps::Found;
use crate::examples::ClassExamples;
use crate::excerpt;
use crate::record::{Nearest, PathKind};

/// Longer Java is not shown. Of an existing test, only the method is then, if that fits.
const MOST_BYTES: usize = 4_500;
const MOST_LINES_NAMED: usize = 6;

pub(crate) fn attach(module: &Module, target: &Target, examples: &ClassExamples, gaps: &mut [&mut Found]) {
    let mut shown: Vec<(String, String)> = Vec::new();
    for found in gaps {
        let (program, test) = (of_search(module, target, examples, found), existing(module, found));
        let mut nearest = match (program, test) {
            (Some((program, covers_more)), Some((_, uses_mocks))) if covers_more || uses_mocks => program,
            (_, Some((nearest, _))) | (Some((nearest, _)), None) => nearest,
            (None, None) => continue,
        };
        if let Some((_, method)) = shown.iter().find(|(java, _)| Some(java) == nearest.java.as_ref()) {
            nearest.summary += &format!(" Its Java is with the gap in {method}.");
            nearest.java = None;
        }
        shown.extend(nearest.java.clone().map(|java| (java, found.gap.method.clone())));
        found.gap.nearest = Some(nearest);
    }
}

/// Returns the search's best program for the method, and whether it covers something that no test does.
fn of_search(module: &Module, target: &Target, examples: &ClassExamples, found: &Found) -> Option<(Nearest, bool)> {
    let layout = &examples.layout;
    let within = |example: &Example| -> Vec<usize> {
        example.probes.ones().filter(|&probe| found.method.lines.contains(&layout.probes[probe].line)).collect()
    };
    let is_new = |probe: &&usize| !layout.baseline.contains(**probe);
    let mut candidates: Vec<&Example> = examples.found.programs.iter().filter(|it| !within(it).is_empty()).collect();
    candidates.sort_by_cached_key(|example| {
        let probes = within(example);
        let new = probes.iter().filter(is_new).count();
        (
            new == 0,
            !example.is_usable,
            Reverse((new, probes.len())),
            example.thrown.is_some(),
            example.case.program.len(),
        )
    });
    let (example, java) = candidates.into_iter().find_map(|it| Some((it, java_of(module, target, it)?)))?;

    let probes = within(example);
    let new_lines: BTreeSet<u32> = probes.iter().filter(is_new).map(|&probe| layout.probes[probe].line).collect();
    let entered = found.gap.paths.iter().filter(|path| {
        path.kind == PathKind::Lines && new_lines.range(path.first_line..=path.last_line).next().is_some()
    });
    let entered: Vec<String> = entered.map(|path| path.first_line.to_string()).collect();
    let reach = match &entered[..] {
        [] if new_lines.is_empty() => {
            format!("gets to line {}", probes.iter().map(|&it| layout.probes[it].line).max()?)
        }
        [] => "goes a way that no test goes".to_owned(),
        [line] => format!("runs the path at line {line}"),
        lines if lines.len() > MOST_LINES_NAMED => format!("runs {} of the paths", lines.len()),
        lines => format!("runs the paths at lines {}", lines.join(", ")),
    };
    let ending = match &example.thrown {
        Some(thrown) if example.is_usable => format!(", and throws {}", Names(&module.index).class(thrown)),
        Some(thrown) => {
            format!(", and then fails with {}, which may be its own fault", Names(&module.index).class(thrown))
        }
        None => String::new(),
    };
    let summary = format!("This program of the search {reach}{ending}. It asserts nothing.");
    Some((Nearest { summary, java: Some(java), ..Nearest::default() }, !new_lines.is_empty()))
}

fn java_of(module: &Module, target: &Target, example: &Example) -> Option<String> {
    let test_class = destination::own_class(module.settings, &target.class);
    let suite = Suite::new(&target.class, &test_class, vec![Test::of_contract(example.case.clone())]);
    let tree = Tree::parse(mockless_jvm::source::draft(module.settings, &module.index, &suite)?.source).ok()?;
    let test = tree.classes().next()?.members().find(|member| frameworks::is_test(*member))?;
    // The names would claim a behaviour that the program does not check, and a file that `generate` writes.
    let names = [(test.child(Role::Name)?, "nearest"), (tree.classes().next()?.child(Role::Name)?, "Example")];
    let tree = Tree::parse(edit::apply(tree.text(), names.map(|(node, name)| (node.range(), name.to_owned())))).ok()?;
    let java = excerpt::of(tree.classes().next()?.members().find(|member| frameworks::is_test(*member))?).java;
    (java.len() <= MOST_BYTES).then_some(java)
}

/// Returns the existing test that gets nearest to the start of the gap, and whether it uses mocks.
fn existing(module: &Module, found: &Found) -> Option<(Nearest, bool)> {
    let (gap, tests) = (&found.gap, &found.tests_within);
    let aim = gap.paths.first().map(|path| path.first_line).or(gap.mutants.first().map(|mutant| mutant.line))?;
    let (name, mut summary) = match tests.iter().min_by_key(|(line, _)| (*line > aim, line.abs_diff(aim))) {
        Some((line, name)) => (name, format!("This existing test gets to line {line}.")),
        None => (found.test_of_caller.as_ref()?, "This existing test runs a method that leads here.".to_owned()),
    };
    let (class, method) = name.split_once('#')?;
    let class = ClassName::new(class);
    let method = method.split(['(', '[']).next()?;
    // A test may be inherited.
    let declared = std::iter::once(class.clone()).chain(module.index.supertypes(&class)).find_map(|class| {
        let unit = module.knowledge.unit(&class)?;
        let mut namesakes = unit.class(&class)?.members().filter(|it| it.is(Kind::Method) && it.name() == method);
        let first = namesakes.next()?;
        Some((unit, namesakes.find(|it| frameworks::is_test(*it)).unwrap_or(first)))
    });
    let excerpt = declared.map(|(_, test)| excerpt::of(test));
    let uses_mocks = excerpt.as_ref().is_some_and(|it| it.uses_mocks);
    if uses_mocks {
        summary += " It uses mocks, so take only its input from it.";
    }
    let place = declared.map(|(unit, test)| unit.place(test).replace('\\', "/"));
    let alone = declared.map(|(_, test)| format!("{}{}\n", test.margin(), test.text().replace('\r', "")));
    let java = excerpt.map(|it| it.java).into_iter().chain(alone).find(|java| java.len() <= MOST_BYTES);
    Some((Nearest { summary, test: Some(name.clone()), place, java }, uses_mocks))
}
