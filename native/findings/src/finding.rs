//! Turns a breach that a worker saw into a finding: a place in the source, and a test that fails in a fresh JVM.

use mockless_contracts::simple_params;
use mockless_emit::{Refactoring, Style, Suite};
use mockless_gate::{Change, ChangeSet, FailingTest, FailsBy, Gate};
use mockless_model::contract::{Finding, Promise, PromiseKind, Source};
use mockless_model::{ClassInfo, ClassName, Member, MethodInfo, Test};
use mockless_module::Module;
use mockless_project::EngineError;
use mockless_search::contract_search::{Breach, Claim, Claims, Culprit};

const OPTIONAL_THROWS: &str = "Javadoc.optionalThrows";

/// A test that should fail: the name of its method, and the source of its file.
pub(super) struct Proof {
    pub name: String,
    pub source: String,
    pub fails_by: FailsBy,
}

/// Writes and runs a test for the breach. If that does not fail as it should, a note says why nothing is reported.
pub(super) fn reproduce(
    module: &Module,
    target: &ClassName,
    claims: &Claims,
    breach: &Breach,
) -> Result<Result<Finding, String>, EngineError> {
    let (finding, test_class) = describe(module, target, claims, breach);
    let suite = Suite::new(target, &test_class, vec![Test::of_contract(breach.test.clone())]);
    let style = style(module, target);
    let rendered = mockless_emit::render_with(&module.index, &style, &suite, None, &|_| Refactoring::Styled).ok();
    let test = rendered.and_then(|it| {
        Some(Proof { name: it.methods.first()?.name.clone(), source: it.source, fails_by: FailsBy::Assertion })
    });
    prove(module, finding, test_class, test)
}

/// The style of a finding's test. It is written in ASCII, so that the file is right under any encoding.
pub(super) fn style(module: &Module, target: &ClassName) -> Style {
    let style = module.style.style(&module.index, Some(target));
    Style { encoding: mockless_java::Encoding::ASCII, tag: None, base_class: None, ..style }
}

/// Gives the finding its test, if that fails as it should. Else it gives a note.
pub(super) fn prove(
    module: &Module,
    mut finding: Finding,
    test_class: ClassName,
    test: Option<Proof>,
) -> Result<Result<Finding, String>, EngineError> {
    let dropped = |why: &str| Ok(Err(format!("A suspected fault in {} is not reported: {why}.", finding.id)));
    let Some(Proof { name, source, fails_by }) = test else { return dropped("its test could not be written") };
    let (text, file) = (with_heading(&source, &finding), module.settings.work_dir.join(&finding.test));
    let test = FailingTest { class: test_class, method: name, text: text.clone(), file, fails_by };
    let change_set = ChangeSet { changes: vec![Change::Demonstrate(test)], fakes: &[] };
    if let Err(skip) = Gate::new(module).check(&change_set)?.swap_remove(0).outcome {
        return dropped(&skip.reason);
    }
    finding.test_source = text;
    Ok(Ok(finding))
}

fn describe(module: &Module, target: &ClassName, claims: &Claims, breach: &Breach) -> (Finding, ClassName) {
    let Culprit { class, method, descriptor } = &breach.culprit;
    let simple = |class: &ClassName| class.local().replace('$', ".");
    let (contract, rule, clause, source) = match breach.claim {
        Claim::Oracle(at) => {
            let oracle = &claims.oracles[at];
            let about = oracle.methods.first().map(|it| format!(".{}", it.name)).unwrap_or_default();
            let rule = format!("{}.{}", simple(&oracle.contract), oracle.name());
            (simple(&oracle.contract) + &about, rule, oracle.sentence.clone(), oracle.source)
        }
        Claim::Promise(at) => {
            let Promise { sentence, kind, .. } = &claims.promises[at];
            let rule = match kind {
                PromiseKind::NeverNull => "Javadoc.return",
                PromiseKind::Rejects { is_optional: false, .. } => "Javadoc.throws",
                PromiseKind::Rejects { is_optional: true, .. } => OPTIONAL_THROWS,
            };
            ("its Javadoc".to_owned(), rule.to_owned(), sentence.clone(), Source::Javadoc)
        }
    };
    let info = module.index.class(class);
    let own = info.as_ref().and_then(|info| as_written(info, method, descriptor));
    let member = own.map_or_else(
        || Member { owner: class.clone(), name: method.clone(), descriptor: descriptor.clone() },
        |own| own.member_of(class),
    );
    let unit = module.knowledge.unit(class);
    let line = unit
        .and_then(|unit| unit.member(&member).or_else(|| unit.class(class)))
        .map(|node| node.child(mockless_java::syntax::Role::Name).unwrap_or(node).line());
    let in_class_file = || Some(module.index.code(class)?.method(&member.name, &member.descriptor)?.lines?.0);
    let line = line.or_else(in_class_file);
    let subject = if descriptor.is_empty() { simple(class) } else { format!("{}.{}", simple(class), name_of(&member)) };
    let test_class = test_class(module, target, &member, "");
    let finding = Finding {
        id: id_of(&member),
        class: class.binary(),
        method: method.to_string(),
        disagrees_with: breach.other_suspect.as_ref().map(ClassName::binary),
        message: format!("{subject} breaks {contract}: {clause}"),
        contract,
        rule,
        clause,
        source,
        file: unit.map(|unit| unit.path.replace('\\', "/")),
        line,
        test: format!("findings/{}.java", test_class.as_str()),
        test_source: String::new(),
        suppressed: false,
    };
    (finding, test_class)
}

pub(super) fn id_of(method: &Member) -> String {
    format!("{}#{}{}", method.owner.binary(), name_of(method), params_of(method))
}

/// The class of the test for a finding in this method. `detail` tells it from those of the method's other findings.
pub(super) fn test_class(module: &Module, target: &ClassName, method: &Member, detail: &str) -> ClassName {
    let info = module.index.class(&method.owner);
    let namesakes = info.iter().flat_map(|it| &it.methods).filter(|it| it.name == method.name && !it.flags.is_bridge());
    let told_apart = if namesakes.count() > 1 { params_of(method).replace("[]", "Array") } else { String::new() };
    let name = if &*method.name == "<init>" { "constructor" } else { &method.name };
    let words = format!("{} {name} {told_apart} {detail}", method.owner.local());
    let capital =
        |word: &str| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect::<String>();
    let local: String = words.split(|it: char| !it.is_alphanumeric()).map(capital).collect();
    ClassName::new(format!("{}/{local}FindingTest", target.package()).trim_start_matches('/'))
}

fn name_of(method: &Member) -> &str {
    if &*method.name == "<init>" { method.owner.local().rsplit('$').next().unwrap_or_default() } else { &method.name }
}

fn params_of(method: &Member) -> String {
    if method.descriptor.is_empty() { String::new() } else { format!("({})", simple_params(method)) }
}

/// Returns the method as the source declares it, which for a bridge method is the one that it calls.
fn as_written<'c>(class: &'c ClassInfo, name: &str, descriptor: &str) -> Option<&'c MethodInfo> {
    let method = class.method(name, descriptor)?;
    let is_bridged =
        |it: &&MethodInfo| it.name == method.name && it.params.len() == method.params.len() && !it.flags.is_bridge();
    if method.flags.is_bridge() { class.methods.iter().find(is_bridged) } else { Some(method) }
}

/// Replaces the comment that marks a file as generated with the finding's message, so no later run changes the test.
fn with_heading(source: &str, finding: &Finding) -> String {
    let mut text = format!("This test fails until the fault is fixed. {}", finding.message);
    if finding.source == Source::Crash {
        text += " If the fix is to refuse this input, expect that exception here.";
    }
    if finding.rule == OPTIONAL_THROWS {
        text += " If the fix is to accept this input, expect its result here.";
    }
    let comment = mockless_contracts::comment(&text);
    mockless_java::marker::replaced(source, comment.trim_end())
}
