//! Generates inputs for contract checks: an object, calls on it, a view such as `keySet()`, and other arguments.

use std::rc::Rc;

use mockless_model::contract::{Oracle, Role};
use mockless_model::{Arg, Bindings, ClassName, Literal, OpKind, Origin, Primitive, Program, Type};
use rustc_hash::FxHashMap;

use super::case::{self, Case, Claim};
use super::{Claims, blame, fairness};
use crate::catalog::{Catalog, OpId, TypeId};
use crate::compose::{Composer, Need};
use crate::executor::Run;
use crate::tuning::*;
use crate::{Subject, edit, values};

/// A program, and the variable in it that holds the object to check.
type Instance = (Program, usize);

pub(super) struct CaseGenerator<'c> {
    claims: &'c Claims<'c>,
    /// The target's types, and those of its subclasses.
    own: Vec<TypeId>,
    /// The types in `own`, and the target's superclasses in the project.
    relatives: Vec<TypeId>,
    /// Objects to reuse in later cases, mostly because their own case ran new code.
    kept: Vec<Instance>,
    /// For each static type, the oracles that apply to it: an index into `claims.oracles`, and the operation to call.
    checks: FxHashMap<TypeId, Rc<[(usize, OpId)]>>,
    /// Pairs of an index into `claims.promises` and an operation that calls the method which makes that promise.
    promising: Vec<(usize, OpId)>,
}

impl<'c> CaseGenerator<'c> {
    pub fn new(composer: &mut Composer, claims: &'c Claims<'c>) -> Self {
        let catalog = &mut composer.catalog;
        let (subject, index) = (catalog.subject, catalog.index);
        let mut types = |classes: Vec<ClassName>| -> Vec<TypeId> {
            let usable = classes.iter().filter(|class| index.is_accessible(class, subject.target.package()));
            let ours = usable.filter_map(|class| index.class(class)).filter(|class| class.origin == Origin::Project);
            let mut found = Vec::new();
            for class in ours.take(MOST_RELATED_CLASSES) {
                for element in [Type::string(), Type::string(), Type::class("java/lang/Integer")] {
                    found.push(catalog.type_id(&catalog.applied(&class, &element)));
                }
            }
            found
        };
        let own = [types(subject.target_classes.clone()), types(index.subtypes(&subject.target))].concat();
        let relatives = [own.clone(), types(index.supertypes(&subject.target))].concat();
        let mut promising = Vec::new();
        for (at, promise) in claims.promises.iter().enumerate() {
            let method = &promise.method;
            // Skip instance calls if a subclass overrides the method, since the override may promise something else.
            let overrides =
                |class: &ClassName| blame::implementation(index, class, method).as_ref() != Some(&method.owner);
            let is_overridden = index.subtypes(&method.owner).iter().any(overrides);
            let runs_it = |op: &&OpId| {
                let op = &catalog.op(**op).op;
                blame::calls(index, op, method) && !(is_overridden && op.has_receiver())
            };
            promising.extend(catalog.entries.iter().filter(runs_it).map(|op| (at, *op)));
        }
        promising.retain(|(_, op)| fairness::is_api(catalog, *op));
        CaseGenerator { claims, own, relatives, kept: Vec::new(), checks: FxHashMap::default(), promising }
    }

    pub fn case(&mut self, composer: &mut Composer) -> Option<Case> {
        let promises = self.promising.len().min(MOST_WEIGHT_OF_PROMISES);
        let share = promises as f32 / (promises + ORACLE_WEIGHT * self.claims.oracles.len()).max(1) as f32;
        let mut program = Program::default();
        let claim = match composer.chance.sometimes_pick(&self.promising, share).copied() {
            Some((promise, op)) => {
                let receiver = self.used_receiver(composer, op, &mut program);
                composer.call(&mut program, op, receiver, 1).map(|_| Claim::Promise(promise))?
            }
            None => self.oracle_case(composer, &mut program)?,
        };
        let case = Case { claim, program };
        if fairness::is_fair(&composer.catalog, self.claims, &case) {
            return Some(case);
        }
        for op in case.program.statements[..case.program.len() - 1].iter().map(|statement| OpId::of(&statement.op)) {
            if !fairness::is_api(&composer.catalog, op) {
                composer.catalog.stats(op).is_banned = true;
            }
        }
        None
    }

    pub fn learn(&mut self, composer: &mut Composer, case: &Case, run: &Run, is_novel: bool) {
        let end = case.program.len() - 1;
        let Some(var) = case.last().args.first().and_then(Arg::var) else { return };
        let is_made = run.at >= end && run.present >> var & 1 == 1 && !run.probes.is_clear();
        if is_made
            && matches!(case.claim, Claim::Oracle(_))
            && (is_novel || composer.chance.odds(KEEP_ORDINARY_OBJECT_ODDS))
        {
            let recipe = case::making(&case.program, var, end);
            if self.kept.len() >= MOST_KEPT_OBJECTS {
                self.kept.swap_remove(composer.chance.below(MOST_KEPT_OBJECTS));
            }
            self.kept.push((edit::keep(&case.program, recipe), edit::rank(recipe, var)));
        }
    }

    /// The cases whose failure would explain this one's: its object checked by each earlier oracle, and that object's
    /// parts checked by the same oracle. Only oracles that need no further argument are used.
    pub fn earlier_cases(&mut self, composer: &mut Composer, case: &Case) -> Vec<Case> {
        let (Claim::Oracle(failed), Some(subject)) = (case.claim, case.last().args.first().and_then(Arg::var)) else {
            return Vec::new();
        };
        let end = case.program.len() - 1;
        let whole = case::making(&case.program, subject, end);
        let mut cases = Vec::new();
        for var in (0..end).filter(|var| edit::has(whole, *var)) {
            let until = if var < subject { subject } else { end };
            let recipe = case::making(&case.program, var, until);
            let (ty, index) = (case.program.type_of(var), composer.catalog.index);
            let mut checks = self.checks_of(composer, &case.program, var).to_vec();
            checks.retain(|(oracle, _)| if var == subject { *oracle < failed } else { *oracle == failed });
            // A part of the checked object may be of any class, while `checks_of` knows only the target's relatives.
            let suits = ty.class_name().is_some_and(|class| blame::applies(index, &self.claims.oracles[failed], class));
            if var != subject && checks.is_empty() && suits {
                let op = operation(&mut composer.catalog, &self.claims.oracles[failed], Some(ty));
                checks.extend(op.map(|op| (failed, op)));
            }
            for (oracle, op) in checks {
                let params = &self.claims.oracles[oracle].params;
                if params.iter().all(|(_, role)| !matches!(role, Role::Peer | Role::Value)) {
                    let mut program = edit::keep(&case.program, recipe);
                    program.push(&composer.catalog.op(op).op, vec![Arg::Var(edit::rank(recipe, var)); params.len()]);
                    cases.push(Case { claim: Claim::Oracle(oracle), program });
                }
            }
        }
        cases.retain(|case| fairness::is_fair(&composer.catalog, self.claims, case));
        cases
    }

    /// Sometimes makes a receiver that has had calls already, because a new, empty object may ignore its argument.
    fn used_receiver(&mut self, composer: &mut Composer, op: OpId, program: &mut Program) -> Option<usize> {
        if !composer.catalog.op(op).op.has_receiver() || !composer.chance.odds(USED_RECEIVER_ODDS) {
            return None;
        }
        let (used, var) = self.instance(composer)?;
        let (ty, wanted) = (composer.catalog.type_of(&used, var), composer.catalog.op(op).params[0]);
        if !composer.catalog.fits(ty, wanted) {
            return None;
        }
        *program = used;
        Some(var)
    }

    fn oracle_case(&mut self, composer: &mut Composer, program: &mut Program) -> Option<Claim> {
        let any = composer.chance.below(self.claims.oracles.len());
        if let Some(oracle) = self.claims.oracles.get(any)
            && oracle.params.first().is_none_or(|(_, role)| *role != Role::Subject)
        {
            let op = operation(&mut composer.catalog, oracle, None)?;
            return composer.call(program, op, None, 1).map(|_| Claim::Oracle(any));
        }
        let var;
        (*program, var) = self.instance(composer)?;
        let ty = composer.catalog.type_of(program, var);
        let checks = self.checks(&mut composer.catalog, ty);
        // Favour the oracles with more parameters, since they have more ways to fail.
        let weight = |(oracle, _): &(usize, OpId)| {
            let params = &self.claims.oracles[*oracle].params;
            // The copies of a stream and their sinks leave nothing to choose, so together they count as one.
            let has_sink = params.iter().any(|(_, role)| *role == Role::Sink);
            (if has_sink { 2 } else { params.len() }).pow(2) as f32
        };
        let &(oracle, op) = composer.chance.weighted(&checks, weight)?;
        let mut args = vec![Arg::Var(var)];
        for (arg_index, (_, role)) in self.claims.oracles[oracle].params.iter().enumerate().skip(1) {
            let need = Need { ty: composer.catalog.op(op).params[arg_index], taker: Some((op, arg_index)), depth: 1 };
            let like = |other: &usize| composer.catalog.op(op).params[*other] == need.ty;
            let model = composer.chance.among((usize::from(*role == Role::Value)..arg_index).filter(like));
            args.push(match (role, model.map(|model| &args[model])) {
                (Role::Twin | Role::Clone | Role::Sink, _) => Arg::Var(var),
                (Role::Peer, model) => {
                    Arg::Var(self.peer(composer, program, model.and_then(Arg::var).unwrap_or(var), need)?)
                }
                (_, Some(Arg::Var(model))) => Arg::Var(self.peer(composer, program, *model, need)?),
                (_, Some(Arg::Literal(model))) if composer.chance.odds(NEAR_VALUE_ODDS) => {
                    Arg::Literal(composer.near(model))
                }
                _ => value(composer, program, need)?,
            });
        }
        let op = self.swap_operands(composer, (program, oracle), &mut args).unwrap_or(op);
        program.push(&composer.catalog.op(op).op, args);
        (program.len() <= 2 * LONGEST_SETUP).then_some(Claim::Oracle(oracle))
    }

    /// Sometimes turns `a.equals(b)` into `b.equals(a)`, since a superclass may answer wrongly about the target.
    /// Returns the oracle's operation for the swapped types.
    fn swap_operands(
        &mut self,
        composer: &mut Composer,
        (program, oracle): (&Program, usize),
        args: &mut [Arg],
    ) -> Option<OpId> {
        let peers = (0..args.len()).filter(|arg_index| self.claims.oracles[oracle].params[*arg_index].1 == Role::Peer);
        let arg_index = composer.chance.among(peers)?;
        if !composer.chance.odds(SWAP_OPERANDS_ODDS) {
            return None;
        }
        let checks = self.checks_of(composer, program, args[arg_index].var()?);
        let (_, op) = *checks.iter().find(|(own, _)| *own == oracle)?;
        let params = composer.catalog.op(op).params.clone();
        let mut swapped = args.to_vec();
        swapped.swap(0, arg_index);
        let mut typed = swapped.iter().zip(params.iter()).filter_map(|(arg, param)| Some((arg.var()?, *param)));
        if !typed.all(|(var, param)| composer.catalog.fits(composer.catalog.type_of(program, var), param)) {
            return None;
        }
        args.swap(0, arg_index);
        Some(op)
    }

    fn instance(&mut self, composer: &mut Composer) -> Option<Instance> {
        let (mut program, mut var) = match composer.chance.sometimes_pick(&self.kept, KEPT_OBJECT_ODDS) {
            Some((program, var)) if composer.chance.odds(NEAR_COPY_ODDS) => (composer.near_copy(program, *var), *var),
            Some(kept) => kept.clone(),
            None => self.fresh(composer)?,
        };
        for depth in 0..MOST_NESTED_VIEWS {
            let is_checked = !self.checks_of(composer, &program, var).is_empty();
            for _ in 0..composer.chance.of(if depth == 0 { CALLS_ON_OBJECT } else { CALLS_ON_VIEW }) {
                act(composer, &mut program, var);
            }
            let calls = composer.catalog.calls(composer.catalog.type_of(&program, var));
            if is_checked && !composer.chance.odds(VIEW_ODDS) {
                break;
            }
            let ops = calls.actions.iter().map(|(op, _)| *op).collect();
            let Some(view) = self.pick_checkable(composer, ops) else { break };
            var = composer.call(&mut program, view, Some(var), 2)?;
        }
        (program.len() <= LONGEST_SETUP).then_some((program, var))
    }

    fn fresh(&mut self, composer: &mut Composer) -> Option<Instance> {
        let mut program = Program::default();
        let entries = composer.chance.odds(OBJECT_FROM_ENTRY_ODDS).then(|| composer.catalog.entries.clone());
        let var = match entries.and_then(|entries| self.pick_checkable(composer, entries)) {
            Some(op) => composer.call(&mut program, op, None, 1)?,
            None => {
                let ty = *composer.chance.pick(&self.own)?;
                composer.make(&mut program, Need { ty, taker: None, depth: 1 })?.var()?
            }
        };
        Some((program, var))
    }

    /// Picks one of these operations whose result some oracle applies to.
    fn pick_checkable(&mut self, composer: &mut Composer, mut ops: Vec<OpId>) -> Option<OpId> {
        ops.retain(|op| {
            let returns = composer.catalog.op(*op).returns;
            !self.checks(&mut composer.catalog, returns).is_empty()
        });
        composer.chance.weighted(&ops, |op| composer.catalog.op(*op).stats.reliability()).copied()
    }

    /// Appends an object to compare with `model`. Returning `model` itself asks `Case::programs` for an equal copy.
    fn peer(&mut self, composer: &mut Composer, program: &mut Program, model: usize, need: Need) -> Option<usize> {
        let making = case::making(program, model, program.len());
        let (recipe, var) = (edit::keep(program, making), edit::rank(making, model));
        let (peer, var) = match composer.chance.below(10) {
            0..2 => return Some(model),
            2..6 => (composer.near_copy(&recipe, var), var),
            way => {
                let kept = composer.chance.sometimes_pick(&self.kept, KEPT_PEER_ODDS).cloned();
                let (mut other, var) = kept.or_else(|| {
                    let relative = *composer.chance.pick(&self.relatives)?;
                    let ty = if composer.catalog.fits(relative, need.ty) { relative } else { need.ty };
                    let mut other = Program::default();
                    let var = composer.make(&mut other, Need { ty, taker: None, depth: 1 })?.var()?;
                    Some((other, var))
                })?;
                if way < 9 {
                    composer.borrow_values(&mut other, &recipe);
                }
                (other, var)
            }
        };
        let fits = composer.catalog.fits(composer.catalog.type_of(&peer, var), need.ty);
        (fits && program.len() + peer.len() < 2 * LONGEST_SETUP).then(|| program.append(&peer) + var)
    }

    fn checks_of(&mut self, composer: &mut Composer, program: &Program, var: usize) -> Rc<[(usize, OpId)]> {
        let ty = composer.catalog.type_of(program, var);
        self.checks(&mut composer.catalog, ty)
    }

    fn checks(&mut self, catalog: &mut Catalog, subject: TypeId) -> Rc<[(usize, OpId)]> {
        let find = || {
            let (ty, index) = (catalog.ty(subject).clone(), catalog.index);
            let Some(class) = ty.class_name().filter(|class| !class.is("java/lang/Object")) else {
                return Rc::from([]);
            };
            let Subject { target, target_classes, family, .. } = catalog.subject;
            let family = target_classes.iter().chain(family.iter().filter(|it| index.is_subclass(it, target)));
            let family: Vec<&ClassName> = family.filter(|own| index.is_subclass(own, class)).collect();
            let suits = |oracle: &&Oracle| family.iter().any(|own| blame::applies(index, oracle, own));
            let suiting = self.claims.oracles.iter().enumerate().filter(|(_, oracle)| suits(oracle));
            suiting.filter_map(|(at, oracle)| Some((at, operation(catalog, oracle, Some(&ty))?))).collect()
        };
        self.checks.entry(subject).or_insert_with(find).clone()
    }
}

/// Appends a call on the variable, unless the call would be given a null or another existing object.
fn act(composer: &mut Composer, program: &mut Program, var: usize) {
    let start = program.len();
    if composer.act_on(program, var, 2).is_some() {
        let added = &program.statements[start..];
        let shares = added.iter().flat_map(|it| it.vars()).filter(|used| *used < start).count() > 1;
        if shares || added.iter().any(|statement| statement.args.contains(&Arg::Literal(Literal::Null))) {
            program.statements.truncate(start);
        }
    }
}

/// An argument for an oracle: mostly an index that a small collection has, or an element that it may hold.
fn value(composer: &mut Composer, program: &mut Program, need: Need) -> Option<Arg> {
    if *composer.catalog.ty(need.ty) == Type::INT && composer.chance.odds(SMALL_INDEX_ODDS) {
        return Some(Arg::Literal(values::number(Primitive::Int, composer.chance.of([0, 0, 0, 1, 1, 2, 3]))));
    }
    let (index, wanted) = (composer.catalog.index, composer.catalog.ty(need.ty));
    let fitting = edit::literals(program).filter(|(_, it)| it.ty().is_some_and(|ty| index.is_assignable(&ty, wanted)));
    match composer.chance.among(fitting) {
        Some((_, literal)) if composer.chance.odds(PRESENT_ELEMENT_ODDS) => Some(Arg::Literal(literal.clone())),
        _ => composer.make(program, need),
    }
}

/// The operation that calls the oracle on an object of type `subject`. `None` if no type arguments make it fit.
fn operation(catalog: &mut Catalog, oracle: &Oracle, subject: Option<&Type>) -> Option<OpId> {
    let index = catalog.index;
    let mut bindings = Bindings::new();
    if let Some(subject) = subject {
        let (declared, Role::Subject) = oracle.params.first()? else { return None };
        let viewed = index.as_super(subject, oracle.shown.params[0].ty.class_name()?)?;
        match declared {
            // For `T extends Comparable<? super T>`, bind `T` to the type that the object compares itself with.
            Type::Variable(name) => {
                let peers = viewed.arguments().first().filter(|peers| index.is_assignable(peers, &viewed));
                let peers = peers.filter(|it| index.is_assignable(subject, it));
                bindings.insert(name.clone(), peers.unwrap_or(subject).clone());
            }
            _ => {
                for (at, own) in declared.arguments().iter().enumerate() {
                    if let Type::Variable(name) = own {
                        bindings.insert(name.clone(), viewed.arguments().get(at).cloned().unwrap_or_else(Type::object));
                    }
                }
            }
        }
    }
    let mut params = Vec::new();
    for (declared, role) in &oracle.params {
        declared.any(&mut |part| {
            if let Type::Variable(name) = part {
                bindings.entry(name.clone()).or_insert_with(Type::string);
            }
            false
        });
        let ty = declared.substitute(&bindings);
        let own = if *role == Role::Subject { subject } else { None };
        let is_variable = matches!(declared, Type::Variable(_));
        params.push(match own {
            Some(own) if !is_variable && !index.is_assignable(own, &ty) && !ty.any(&mut Type::is_wildcard) => {
                return None;
            }
            Some(own) => own.clone(),
            None if ty.is_wildcard() || !catalog.can_write(&ty) => return None,
            None => ty,
        });
    }
    Some(catalog.plain_op(OpKind::Block(oracle.probe.clone()), params, oracle.probe.returns.clone()))
}
