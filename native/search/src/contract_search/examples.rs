//! Writes tests of the clauses that a class keeps. Each asserts its premise, so that it cannot pass by saying nothing.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use mockless_model::contract::{Premise, Role};
use mockless_model::{Expected, Literal, Member, Snapshot, TestCase};
use mockless_rules::{Trivial, triviality};

use super::case::{Case, Verdict};
use super::{Breach, Claim, Claims, ContractSearch, implementation};
use crate::budget::Meter;
use crate::compose::Composer;
use crate::edit;
use crate::executor::{LoaderScope, Stopped};
use crate::tuning::*;

impl ContractSearch<'_, '_> {
    pub(super) fn passing_tests(&mut self, breaches: &[Breach]) -> Result<Vec<(Arc<str>, TestCase)>, Stopped> {
        let (claims, subject, layout) = (self.claims, self.composer.catalog.subject, self.composer.catalog.layout);
        let mut found = Vec::new();
        for (claim, (case, probes)) in self.best.clone() {
            let Claim::Oracle(oracle) = claim else { continue };
            let oracle = &claims.oracles[oracle];
            let (Some(premise), Some(method)) = (oracle.example, oracle.methods.first()) else { continue };
            let in_target = Member { owner: subject.target.clone(), ..method.clone() };
            let is_own = implementation(subject.index, &subject.target, method).as_ref() == Some(&subject.target)
                && triviality(subject.index, &in_target) != Some(Trivial::Generated);
            let is_doubted = self.investigations.keys().any(|(other, _)| *other == claim)
                || breaches.iter().any(|breach| oracle.methods.iter().any(|it| it.name == breach.culprit.method));
            let is_about_it = |probe: &usize| layout.methods[layout.probes[*probe].method].name == method.name;
            let probes: FixedBitSet = probes.ones().filter(is_about_it).collect();
            if !is_own || is_doubted || probes.is_subset(&layout.baseline) || found.len() == MOST_PASSING_CONTRACT_TESTS
            {
                continue;
            }
            let shrunk = self.shrink(&case, &|composer, meter, case| {
                let (verdict, runs) = case.try_out(composer, meter, claims, LoaderScope::Search)?;
                Ok(verdict == Verdict::Holds
                    && probes.is_subset(&runs[0].probes)
                    && with_premise(composer, meter, claims, case, premise)?.is_some())
            })?;
            let test = with_premise(&mut self.composer, self.meter, claims, &shrunk, premise)?;
            found.extend(test.map(|test| (method.name.clone(), test)));
        }
        Ok(found)
    }
}

impl Case {
    /// Whether the oracle gets an object and a copy that is built alike, which makes them likely to be equal.
    pub(super) fn has_twins(&self, claims: &Claims) -> bool {
        let Claim::Oracle(oracle) = self.claim else { return false };
        let args = &self.last().args;
        claims.oracles[oracle].params.get(1).is_some_and(|(_, role)| *role == Role::Twin || args[0] == args[1])
    }
}

/// The case as a test that first asserts the premise. `None` if the premise does not hold.
fn with_premise(
    composer: &mut Composer,
    meter: &mut Meter,
    claims: &Claims,
    case: &Case,
    premise: Premise,
) -> Result<Option<TestCase>, Stopped> {
    let Some(mut test) = case.test(composer, claims) else { return Ok(None) };
    if premise == Premise::None {
        return Ok(Some(test));
    }
    let equals = composer.catalog.calls_named(composer.catalog.type_of(&case.program, subject(case)), "equals");
    let takes_any = |op: &&_| composer.catalog.op(**op).op.params.get(1) == Some(&mockless_model::Type::object());
    let Some(&equals) = equals.iter().find(takes_any) else { return Ok(None) };
    let pair = test.program.statements[test.focus].args[..2].to_vec();
    let variables: Vec<usize> = pair.iter().filter_map(|arg| arg.var()).collect();
    let asked = edit::insert(&mut test.program, test.focus, |head| head.push(&composer.catalog.op(equals).op, pair));
    let run = meter.values_of(edit::prefix(&test.program, asked + 1).into(), LoaderScope::Search, MANY_STEPS)?;
    let first_holder = |var: usize| match run.values.get(var) {
        Some(Snapshot::Object { same_as: Some(earlier), .. }) => *earlier,
        _ => var,
    };
    let are_two = matches!(variables[..], [one, other] if first_holder(one) != first_holder(other));
    if !are_two || run.values.get(asked) != Some(&Snapshot::Literal(Literal::Boolean(true))) {
        return Ok(None);
    }
    test.focus += 1;
    test.expected = [asked, test.focus].map(|position| (position, Expected::Equals(Literal::Boolean(true)))).into();
    Ok(Some(test))
}

fn subject(case: &Case) -> usize {
    case.last().vars().next().unwrap_or_default()
}
