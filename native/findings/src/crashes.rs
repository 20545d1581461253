//! Turns the crashes that a search has judged to be fair into findings.

use mockless_emit::{render_crash_test, with_time_limit};
use mockless_gate::FailsBy;
use mockless_model::contract::{Finding, Source};
use mockless_model::{ClassName, Member};
use mockless_module::Module;
use mockless_module::targets::Target;
use mockless_project::{EngineError, lock};
use mockless_search::crash_search::{CrashKind, FairCrash, Frame};

use crate::Contracts;
use crate::finding::{self, Proof};

/// What stands between a crash's method and the mark of its line, in its id.
pub(crate) const MARK: &str = ":crash-";
const LONGEST_DETAIL: usize = 160;

/// Returns a finding for each crash whose test fails in a fresh JVM, and adds a note for each other.
pub fn report_crashes(
    contracts: &Contracts,
    target: &Target,
    crashes: &[FairCrash],
    notes: &mut Vec<String>,
) -> Result<Vec<Finding>, EngineError> {
    let module = contracts.module;
    let mut findings: Vec<Finding> = Vec::new();
    for crash in crashes {
        let Some((finding, test_class)) = describe(module, target, crash) else { continue };
        if findings.iter().any(|known| known.id == finding.id) {
            continue;
        }
        // Many classes may lead to one line. A repeatable run shares nothing, or its tests would depend on their order.
        let known = lock(&contracts.crashes).get(&finding.id).cloned();
        if let Some(known) = known.filter(|_| module.settings.search.executions_per_class.is_none()) {
            findings.extend(known);
            continue;
        }
        let (id, test) = (finding.id.clone(), test_of(module, (&target.class, &test_class), crash));
        let proved = finding::prove(module, finding, test_class, test)?;
        lock(&contracts.crashes).insert(id, proved.clone().ok());
        match proved {
            Ok(finding) => findings.push(finding),
            Err(note) => notes.push(note),
        }
    }
    Ok(findings)
}

fn test_of(module: &Module, classes: (&ClassName, &ClassName), found: &FairCrash) -> Option<Proof> {
    let (style, thrown) = (finding::style(module, classes.0), found.crash.thrown());
    let (name, source) = render_crash_test(&module.index, &style, classes, &found.program, thrown.is_none())?;
    let (source, fails_by) = match thrown {
        Some(class) => (source, FailsBy::Exception(class.clone())),
        None => (with_time_limit(&source, &name, &style)?, FailsBy::Timeout { unlimited: source }),
    };
    Some(Proof { name, source, fails_by })
}

/// Returns the finding and the class of its test. `None` if the user has not selected the methods concerned.
fn describe(module: &Module, target: &Target, found: &FairCrash) -> Option<(Finding, ClassName)> {
    let (crash, called) = (&found.crash, found.program.statements.last()?.op.member()?);
    let method = found.fault.member(&module.index)?;
    if !target.selects(&called.name) && !target.selects(&method.name) {
        return None;
    }
    let (line, text) = place(module, &found.fault, crash.kind);
    // The id goes by the line's text and not by its number, so that a suppression outlasts edits above it.
    let mark = format!("{:04x}", mockless_store::hash(text) as u16);
    let (rule, clause) = rule(crash.kind);
    let contract = crash.exception.as_ref().map_or("an endless loop", ClassName::local);
    let mut message = match crash.exception {
        Some(_) => format!("{} throws {contract}{}", title(&method), detail(&crash.message)),
        None => format!("{} has a loop that does not end", title(&method)),
    };
    if title(called) != title(&method) {
        message += &format!(", in a call of {}", title(called));
    }
    if let Some(wrapper) = &crash.wrapper {
        message += &format!(", and it is wrapped in {}", wrapper.local());
    }
    let test_class = finding::test_class(module, &target.class, &method, &format!("Crash {mark}"));
    let finding = Finding {
        id: format!("{}{MARK}{mark}", finding::id_of(&method)),
        class: method.owner.binary(),
        method: method.name.to_string(),
        disagrees_with: None,
        contract: contract.to_owned(),
        rule: format!("Crash.{rule}"),
        clause: clause.to_owned(),
        source: Source::Crash,
        file: module.knowledge.unit(&method.owner).map(|unit| unit.path.replace('\\', "/")),
        line: (line > 0).then_some(line),
        message: message + ".",
        test: format!("findings/{}.java", test_class.as_str()),
        test_source: String::new(),
        suppressed: false,
    };
    Some((finding, test_class))
}

/// The line at fault and its text without spaces, or its number if there is no source. A loop is placed at its start.
fn place(module: &Module, fault: &Frame, kind: CrashKind) -> (u32, String) {
    let Some(unit) = module.knowledge.unit(&fault.class) else { return (fault.line, fault.line.to_string()) };
    let mut line = fault.line;
    if kind == CrashKind::EndlessLoop {
        let loops = unit.tree.root().subtree().filter(|node| node.kind().is_loop() && node.lines().contains(&line));
        line = loops.map(|node| node.line()).max().unwrap_or(line);
    }
    let text = line.checked_sub(1).and_then(|before| unit.tree.text().lines().nth(before as usize));
    (line, text.unwrap_or_default().split_whitespace().collect())
}

fn rule(kind: CrashKind) -> (&'static str, &'static str) {
    match kind {
        CrashKind::Null => ("null", "A call that is given no null does not trip over one."),
        CrashKind::Index => ("index", "A call with fair input keeps its own indexes within bounds."),
        CrashKind::Cast => ("cast", "A call with fair input casts no value to the wrong type."),
        CrashKind::Arithmetic => ("arithmetic", "A call with fair input makes no division that has no result."),
        CrashKind::ConcurrentModification => {
            ("concurrentModification", "A call does not change a collection while it iterates over it.")
        }
        CrashKind::StackOverflow => ("stackOverflow", "A call with small input does not overflow the stack."),
        CrashKind::EndlessLoop => ("endlessLoop", "A call with small input ends."),
    }
}

fn title(method: &Member) -> String {
    let class = method.owner.local().replace('$', ".");
    if &*method.name == "<init>" { format!("new {class}") } else { format!("{class}.{}", method.name) }
}

/// The JVM's message in parentheses, without what it says of modules and class loaders.
fn detail(message: &str) -> String {
    let plain = message.split(" (").next().unwrap_or_default().chars().filter(|it| (' '..='~').contains(it));
    let text: String = plain.take(LONGEST_DETAIL).collect();
    if text.is_empty() { text } else { format!(" ({})", text.trim_end_matches('.')) }
}
