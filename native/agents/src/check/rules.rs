//! Finds what even a passing test may not do: mock, reflect into private members, or expect an unintended exception.

use mockless_java::exceptions::{CATCH_ALLS, NULL_CHECKS, RAISED_BY_THE_JVM};
use mockless_java::frameworks::{MOCK_CLASSES, is_mock_annotation, is_mock_library, mock_made_by};
use mockless_java::reflection::{UNLOCKING_CALLS, UNLOCKING_CLASSES, UNLOCKING_VERBS};
use mockless_java::syntax::{Kind, Node, Role};
use mockless_java::{imports, tokens};
use mockless_model::{ClassName, Origin};
use mockless_repair::ResolvedFile;

use super::{Finding, Level, assertions, injection};

pub(super) fn findings(file: &ResolvedFile) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut forbid = |line, problem: String, remedy| findings.push(Finding::new(Level::Rule, line, problem, remedy));
    let no_mocks = "Mocking frameworks are forbidden: build real objects.";
    for (import, node) in imports::of(&file.unit.tree) {
        if is_mock_library(&ClassName::new(&import.path)) {
            forbid(node.line(), format!("The test imports {}.", import.path), no_mocks);
        }
    }
    for node in file.code() {
        if let Some(name) = mock(file, node) {
            forbid(node.line(), format!("The test mocks with {name}."), no_mocks);
        }
        if let Some(name) = unlocking(file, node).filter(|_| !injection::is_part(file, node)) {
            let remedy = "That is forbidden: reach private code through the methods that call it.";
            forbid(node.line(), format!("The test uses {name} to reflect into private members."), remedy);
        }
    }
    for assertion in assertions::of(&file.unit.tree) {
        if let Some(exception) = assertion.exception().filter(|exception| is_accident(file, exception)) {
            let problem = format!("The test expects {exception}, which the class neither throws itself nor documents.");
            let remedy = "Pass valid input, or expect the exact exception that the class throws on purpose.";
            forbid(assertion.node.line(), problem, remedy);
        }
    }
    findings
}

fn mock(file: &ResolvedFile, node: Node) -> Option<String> {
    let facts = &file.unit.facts;
    let name = match node.kind() {
        Kind::Call | Kind::Annotation => node.name().to_owned(),
        Kind::Name | Kind::TypeName | Kind::ScopedType => node.text().to_owned(),
        Kind::FieldAccess if node.first().is_some_and(|first| first.subtree().nth(8).is_none()) => node.dotted(),
        _ => return None,
    };
    let is_mock = match facts.class(node).or_else(|| facts.method(node).map(|method| &method.class.name)) {
        Some(class) => {
            is_mock_library(class)
                || (node.is(Kind::Annotation) && name.starts_with("Mock") && is_mock_annotation(&name))
        }
        None if file.declares(&name) => false,
        None => match node.kind() {
            Kind::Call => node.child(Role::Object).is_none() && mock_made_by(&name).is_some(),
            Kind::Annotation => is_mock_annotation(&name) || is_mock_library(&ClassName::new(&name)),
            _ => MOCK_CLASSES.contains(&&*name) || is_mock_library(&ClassName::new(&name)),
        },
    };
    is_mock.then_some(name)
}

fn unlocking(file: &ResolvedFile, node: Node) -> Option<String> {
    let (object, name) = match node.kind() {
        Kind::Call => (node.child(Role::Object), node.name()),
        Kind::MethodRef => (node.first(), node.children().last()?.text()),
        _ => return None,
    };
    let class = file.unit.facts.method(node).map(|method| &method.class);
    if class.is_some_and(|class| class.origin == Origin::Project) {
        return None;
    }
    let owner = class.map(|class| class.simple_name()).or_else(|| object?.text().rsplit('.').next()).unwrap_or("");
    if UNLOCKING_CLASSES.contains(&owner) && UNLOCKING_VERBS.iter().any(|verb| name.starts_with(verb)) {
        return Some(format!("{owner}.{name}"));
    }
    (UNLOCKING_CALLS.contains(&name) && class.is_none_or(|class| class.origin == Origin::Jdk)).then(|| name.to_owned())
}

fn is_accident(file: &ResolvedFile, exception: &str) -> bool {
    let is_error = |class: &ClassName| {
        class.package().starts_with("java/") && file.index.is_subclass(class, &ClassName::new("java/lang/Error"))
    };
    if !RAISED_BY_THE_JVM.contains(&exception)
        && !CATCH_ALLS.contains(&exception)
        && !file.in_scope(exception).iter().any(is_error)
    {
        return false;
    }
    let documented = file.knowledge.documented_exceptions(file.target);
    let lineage = std::iter::once(file.target.clone()).chain(file.index.supertypes(file.target));
    let mut sources = lineage.filter_map(|class| file.knowledge.unit(&class)).map(|unit| unit.tree.text());
    let throws_it = |source: &str| {
        let words = tokens::texts(source);
        words.windows(3).any(|words| words == ["new", exception, "("])
            || (exception == "NullPointerException" && words.iter().any(|word| NULL_CHECKS.contains(word)))
    };
    !documented.iter().any(|(_, class)| class.local() == exception) && !sources.any(throws_it)
}
