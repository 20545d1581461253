//! Finds the method of the project that is at fault when a check of a contract fails.

use std::sync::Arc;

use mockless_index::ClassIndex;
use mockless_model::contract::{Oracle, Role};
use mockless_model::{ClassName, Literal, Member, Op, Origin, Snapshot, Type};

use super::case::{Case, Claim, Verdict};
use super::{Breach, Claims};
use crate::budget::Meter;
use crate::compose::Composer;
use crate::crash_search::is_half_built;
use crate::edit;
use crate::executor::{Detail, LoaderScope, RunOptions, Stopped};
use crate::tuning::*;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Culprit {
    pub class: ClassName,
    /// The method's name, or `serialization` if the broken contract is about no single method.
    pub method: Arc<str>,
    /// The method's descriptor, which is empty for `serialization`.
    pub descriptor: Arc<str>,
}

/// The method at fault, and any other class whose method of that name could just as well be the wrong one.
pub(super) type Blame = (Culprit, Option<ClassName>);

/// Runs the case and names the method at fault. `None` if the case passes, if the fault is not in the project's code,
/// or if that code's Javadoc says that it departs from the contract.
pub(super) fn find(
    composer: &mut Composer,
    meter: &mut Meter,
    claims: &Claims,
    case: &Case,
    scope: LoaderScope,
) -> Result<Option<Blame>, Stopped> {
    if case.try_out(composer, meter, claims, scope)?.0 != Verdict::Broken {
        return Ok(None);
    }
    let oracle = match case.claim {
        Claim::Oracle(oracle) => &claims.oracles[oracle],
        Claim::Promise(promise) => return Ok(Some((Culprit::of(&claims.promises[promise].method), None))),
    };
    let Some(program) = case.programs(composer, claims).pop() else { return Ok(None) };
    if trips_over_unset_field(composer, meter, oracle, case)? {
        return Ok(None);
    }
    let run = meter.values_of(program.clone().into(), scope, MANY_STEPS)?;
    let Some(Snapshot::Array(names)) = run.values.get(program.len() - 1) else { return Ok(None) };
    let class = |name: &Literal| Some(ClassName::new(&name.text()?.to_string()));
    let mut classes: Vec<ClassName> = names.iter().filter_map(class).collect();
    let culprit = culprit(composer.catalog.index, oracle, &classes);
    classes.extend(program.statements.iter().filter_map(|statement| statement.op.returns.class_name()).cloned());
    Ok(if culprit.is_some() && (claims.excuses)(oracle, &classes) { None } else { culprit })
}

/// Whether the clause is about `toString`, `hashCode` or `equals`, and that method crashes on a half-built object.
fn trips_over_unset_field(
    composer: &mut Composer,
    meter: &mut Meter,
    oracle: &Oracle,
    case: &Case,
) -> Result<bool, Stopped> {
    let catalog = &mut composer.catalog;
    let method = oracle.methods.first().filter(|_| oracle.contract.is("java/lang/Object"));
    let (Some(method), Some(object)) = (method, case.last().args.first()) else { return Ok(false) };
    let Some(op) = catalog.jdk_method("java/lang/Object", &method.name, &method.descriptor) else { return Ok(false) };
    let mut program = edit::prefix(&case.program, case.program.len() - 1);
    program.push(&catalog.op(op).op, vec![object.clone(); catalog.op(op).params.len()]);
    let options = RunOptions { scope: LoaderScope::Search, detail: Detail::Crash, steps: MANY_STEPS };
    let run = meter.run_one(program.clone().into(), options)?;
    Ok(run.crash.is_some_and(|crash| is_half_built(catalog.index, &program, &crash)))
}

/// Picks the culprit among the classes of the compared objects. A subclass is blamed before its superclass.
fn culprit(index: &ClassIndex, oracle: &Oracle, classes: &[ClassName]) -> Option<Blame> {
    let is_ours = |class: &ClassName| index.class(class).is_some_and(|info| info.origin == Origin::Project);
    let Some(subject) = classes.first() else { return Some((Culprit::of(oracle.methods.first()?), None)) };
    for method in &oracle.methods {
        let declarers = classes.iter().filter_map(|class| implementation(index, class, method)).filter(is_ours);
        if let Some(class) =
            declarers.clone().reduce(|one, other| if index.is_subclass(&other, &one) { other } else { one })
        {
            let other_suspect = declarers.into_iter().find(|other| !index.is_subclass(&class, other));
            return Some((Culprit { class, ..Culprit::of(method) }, other_suspect));
        }
    }
    let named = oracle.methods.first().map(Culprit::of);
    let unnamed = || Culprit { class: subject.clone(), method: "serialization".into(), descriptor: "".into() };
    // Do not blame a class for a method that it inherits from `Object`, which keeps its own contract.
    let is_at_fault = is_ours(subject) && !oracle.contract.is("java/lang/Object");
    is_at_fault.then(|| (Culprit { class: subject.clone(), ..named.unwrap_or_else(unnamed) }, None))
}

/// Drops each breach that only follows from another in the same class, since one fault breaks many clauses. A breach
/// follows from another if its set-up calls the other's culprit, or if its class does not declare the blamed method.
pub(super) fn without_consequences(index: &ClassIndex, mut breaches: Vec<Breach>) -> Vec<Breach> {
    let is_declared = |Culprit { class, method, descriptor }: &Culprit| {
        descriptor.is_empty() || index.class(class).is_some_and(|info| info.method(method, descriptor).is_some())
    };
    let follows_from = |breach: &Breach, other: &Breach| {
        let setup = &breach.test.program.statements[..breach.test.focus];
        let uses_it = setup.iter().filter_map(|it| it.op.member()).any(|called| called.name == other.culprit.method);
        let are_oracles = matches!((breach.claim, other.claim), (Claim::Oracle(_), Claim::Oracle(_)));
        are_oracles && other.culprit.class == breach.culprit.class && (uses_it || !is_declared(&breach.culprit))
    };
    breaches.sort_by_key(|breach| (!is_declared(&breach.culprit), breach.claim));
    for at in (0..breaches.len()).rev() {
        if (0..breaches.len()).any(|other| other != at && follows_from(&breaches[at], &breaches[other])) {
            breaches.remove(at);
        }
    }
    breaches
}

impl Culprit {
    pub(super) fn of(method: &Member) -> Culprit {
        Culprit { class: method.owner.clone(), method: method.name.clone(), descriptor: method.descriptor.clone() }
    }
}

/// The class whose code runs when the method is called on an object of `class`.
pub fn implementation(index: &ClassIndex, class: &ClassName, method: &Member) -> Option<ClassName> {
    let superclass = |class: &ClassName| index.class(class)?.superclass.as_ref()?.class_name().cloned();
    let chain = std::iter::successors(Some(class.clone()), superclass).take(64);
    let flags = |class: &ClassName| Some(index.class(class)?.method(&method.name, &method.descriptor)?.flags);
    chain.chain(index.supertypes(class)).find(|class| flags(class).is_some_and(|flags| !flags.is_abstract()))
}

/// Whether the oracle is worth running on objects of this class: they fit it, and project code decides the result.
pub fn applies(index: &ClassIndex, oracle: &Oracle, class: &ClassName) -> bool {
    let Some((param, (_, Role::Subject))) = oracle.shown.params.first().zip(oracle.params.first()) else {
        return oracle.contract == *class;
    };
    let is_ours = |class: ClassName| index.class(&class).is_some_and(|info| info.origin == Origin::Project);
    let is_overridden = || oracle.methods.iter().filter_map(|method| implementation(index, class, method)).any(is_ours);
    // The JDK serializes and compares an enum's constants itself, so only an overriding method can be at fault.
    let is_enum = index.is_subclass(class, &ClassName::new("java/lang/Enum"));
    index.is_assignable(&Type::Class(class.clone(), Vec::new()), &param.ty)
        && index.is_subclass(class, &oracle.contract)
        && (!(oracle.contract.is("java/lang/Object") || is_enum) || is_overridden())
}

/// Whether the operation runs this very method, as far as its static types tell.
pub(super) fn calls(index: &ClassIndex, op: &Op, method: &Member) -> bool {
    op.member().is_some_and(|called| {
        (&called.name, &called.descriptor) == (&method.name, &method.descriptor)
            && implementation(index, &called.owner, method).as_ref() == Some(&method.owner)
    })
}
