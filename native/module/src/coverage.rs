//! Decides which class files and lines of a target count as coverage, and which of its methods lead to which.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use mockless_agents::{Line, context};
use mockless_index::ClassIndex;
use mockless_jvm::source::Measured;
use mockless_model::{ClassName, Member};
use mockless_project::EngineError;
use mockless_search::Subject;

use crate::Module;
use crate::targets::Target;

pub struct CoverageScope {
    class_files: Vec<PathBuf>,
    /// The lines of the selected methods, or None if all methods are selected.
    only: Option<Vec<RangeInclusive<u32>>>,
    except: Vec<RangeInclusive<u32>>,
    dead_ends: BTreeSet<u32>,
    /// Each caller with one of its callees.
    calls: Vec<(Member, Member)>,
}

impl CoverageScope {
    pub fn of(module: &Module, target: &Target) -> CoverageScope {
        let target_classes = Subject::with_nested(&module.index, &target.class);
        let file = |class: &ClassName| {
            let dirs = module.settings.project.class_dirs.iter();
            dirs.map(|dir| dir.join(format!("{}.class", class.as_str()))).find(|path| path.is_file())
        };
        let methods = context::methods(&module.knowledge, &target.class);
        let named = |names: &[String]| -> BTreeSet<Member> {
            let members = methods.iter().map(|method| method.member.clone());
            members.filter(|member| names.iter().any(|name| **name == *member.name)).collect()
        };
        let lines = |members: BTreeSet<Member>| -> Vec<_> {
            methods.iter().filter(|it| members.contains(&it.member)).map(|it| it.lines.clone()).collect()
        };
        let calls = calls(&module.index, &target_classes, &module.index.supertypes(&target.class));
        // The private helpers of a selected method are part of it.
        let is_private = |callee: &Member| methods.iter().any(|it| it.is_private && it.member == *callee);
        let helpers = calls.iter().filter(|(_, callee)| is_private(callee)).map(|(caller, callee)| (caller, callee));
        let only = (!target.only_methods.is_empty()).then(|| lines(closure(named(&target.only_methods), helpers)));
        let except = lines(named(&target.except_methods));
        let dead_ends = context::dead_ends(&module.knowledge, &target.class);
        CoverageScope { dead_ends, class_files: target_classes.iter().filter_map(file).collect(), only, except, calls }
    }

    /// Merges JaCoCo execution data, and returns its coverage of the lines of the selected methods.
    pub fn measure(&self, module: &Module, execs: &[&[u8]]) -> Result<Measured, EngineError> {
        let mut measured = module.compiler.measure(&self.class_files, execs, module.cancel)?;
        let holds = |ranges: &[RangeInclusive<u32>], line| ranges.iter().any(|range| range.contains(line));
        let counts = |line| self.only.as_ref().is_none_or(|only| holds(only, line)) && !holds(&self.except, line);
        let lines = measured.coverage.0.iter().filter(|(line, _)| counts(*line));
        measured.coverage.0 =
            lines.map(|(at, line)| (*at, Line { is_dead_end: self.dead_ends.contains(at), ..*line })).collect();
        Ok(measured)
    }

    /// Returns the names of the method and of those that may lead to it. Going by name covers virtual calls too.
    pub fn ways_into(&self, method: &Member) -> BTreeSet<&str> {
        let name = self.calls.iter().map(|(_, callee)| &*callee.name).find(|name| **name == *method.name);
        let edges = self.calls.iter().map(|(caller, callee)| (&*callee.name, &*caller.name));
        let edges: Vec<(&str, &str)> = edges.collect();
        closure(name.into_iter().collect(), edges.iter().map(|(callee, caller)| (callee, caller)))
    }
}

fn calls(index: &ClassIndex, target_classes: &[ClassName], supertypes: &[ClassName]) -> Vec<(Member, Member)> {
    let family: BTreeSet<&ClassName> =
        target_classes.iter().chain(supertypes).filter(|it| !it.is("java/lang/Object")).collect();
    let mut calls = Vec::new();
    for class in &family {
        for method in index.code(class).iter().flat_map(|code| &code.methods) {
            let callees = method.calls.iter().filter(|callee| family.contains(&callee.owner));
            calls.extend(callees.map(|callee| (method.member.clone(), callee.clone())));
        }
    }
    calls
}

/// Returns `reached` and all that the edges lead to from there.
fn closure<'e, T: Ord + Clone + 'e>(
    mut reached: BTreeSet<T>,
    edges: impl Iterator<Item = (&'e T, &'e T)> + Clone,
) -> BTreeSet<T> {
    while let Some((_, to)) = edges.clone().find(|(from, to)| reached.contains(from) && !reached.contains(to)) {
        reached.insert(to.clone());
    }
    reached
}
