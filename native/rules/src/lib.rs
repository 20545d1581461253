//! The rules of a test that a maintainer would merge, each stated once. A program and a method in a source file are
//! both read into an outline, and the rules see only that and the class index. Nothing here runs a test, so what only
//! a run can show, such as whether a name's cause is true, is no rule here.

mod assertions;
mod body;
mod collaborators;
mod exceptions;
mod methods;
mod name;
mod outline;
mod stability;
mod subject;
mod values;
mod violation;
mod wording;

use mockless_analysis::Knowledge;
use mockless_index::ClassIndex;
use mockless_java::frameworks::is_test;
use mockless_java::syntax::Kind;
use mockless_model::{ClassName, Test, TestBody, TestCase};
use mockless_repair::ResolvedFile;

pub use collaborators::is_foreign_internal;
pub use exceptions::{blames_set_up, passes_null};
pub use methods::{Trivial, has_no_logic, is_pure, triviality};
pub use name::filler_in;
use outline::Outline;
pub use stability::is_json_tree;
pub use values::is_debris;
pub use violation::{Place, Rule, Violation};
pub use wording::{Wording, expected_text, own_text};

/// The violations of a test of `target`. Source that does not parse has none.
pub fn violations(knowledge: &Knowledge, target: &ClassName, test: &Test) -> Vec<Violation> {
    match &test.body {
        TestBody::Program(case) => violations_of_case(knowledge.index(), case),
        TestBody::Source(test) => {
            let methods = ResolvedFile::with(knowledge, target, &test.source, violations_in_file).unwrap_or_default();
            methods.into_iter().filter(|(name, _)| *name == test.name).flat_map(|(_, found)| found).collect()
        }
    }
}

/// The violations of a program. It has no name and no nesting until it is printed, so it breaks no rule on those.
pub fn violations_of_case(index: &ClassIndex, case: &TestCase) -> Vec<Violation> {
    check(&Outline::of_case(index, case))
}

/// The name of each test method in a file, with its violations.
pub fn violations_in_file(file: &ResolvedFile) -> Vec<(String, Vec<Violation>)> {
    let tests = file.code().filter(|node| node.is(Kind::Method) && is_test(*node));
    tests.map(|method| (method.name().to_owned(), check(&Outline::of_method(file, method)))).collect()
}

fn check(test: &Outline) -> Vec<Violation> {
    let families = [
        subject::check,
        assertions::check,
        exceptions::check,
        values::check,
        collaborators::check,
        name::check,
        body::check,
    ];
    let mut found: Vec<Violation> = families.iter().flat_map(|family| family(test)).collect();
    found.sort_by_key(|violation| (violation.place, violation.rule, !violation.is_worthless));
    found.dedup_by_key(|violation| (violation.place, violation.rule));
    found
}
