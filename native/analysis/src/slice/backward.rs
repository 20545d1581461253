//! Walks a trace backwards from a site, keeping what the object depends on.

use std::collections::{BTreeMap, BTreeSet};

use mockless_java::frameworks::is_mock_annotation;
use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{ClassName, Literal, Origin, Primitive, Type};

use super::copier::{Copier, Stop};
use super::draft::{Draft, Key, Part, Statement, Var, text};
use super::sites::{self, Site};
use super::trace::{Item, Trace, member_around};
use super::{tidy, touches};
use crate::library::Spot;
use crate::test_code;

const MAX_STATEMENTS: usize = 40;
const MAX_CALLERS: usize = 4;
const MAX_CALLER_DEPTH: usize = 2;

/// A call, and the method that it enters.
type Entry<'k> = (Spot<'k>, Spot<'k>);

/// The slice of a site, and if that needs its method's parameters, the slices that the method's callers complete. A
/// slice that shows no more than a signature does is kept only with `keeps_all`.
pub(super) fn slices<'k>(
    copier: &mut Copier<'k>,
    site: &Site<'k>,
    wanted: &ClassName,
    keeps_all: bool,
) -> Vec<Draft<'k>> {
    let mut drafts = Vec::new();
    let mut pending: Vec<Vec<Entry>> = vec![Vec::new()];
    while let Some(entries) = pending.pop() {
        let start = entries.first().map_or(site.value, |(call, _)| *call);
        let Some((member, class)) = member_around(start) else { continue };
        copier.move_to(class, start.unit.origin == Origin::Test);
        let Some(items) = trace(copier, &entries, site.value) else { continue };
        let Ok(mut draft) = slice(copier, site, &items, wanted) else { continue };
        draft.standing = sites::standing(copier.library, start.at(member));

        let parameters: Vec<Var> = member.parameter_names().filter_map(|name| Var::local(start.at(name))).collect();
        let mut has_open_parameter = false;
        for (var, ty, original) in draft.inputs.iter_mut().filter(|(var, ..)| parameters.contains(var)) {
            if is_mock_parameter(member, *var) {
                return drafts;
            }
            *original = first_value(member).filter(|value| parameters[0] == *var && value.ty().as_ref() == Some(ty));
            has_open_parameter |= original.is_none();
        }
        if (keeps_all || tidy::is_instructive(&draft, &copier.library.index, wanted, &copier.target))
            && member.name() != "main"
        {
            drafts.push(draft);
        }
        if has_open_parameter && entries.len() < MAX_CALLER_DEPTH {
            let method = start.at(member);
            let is_fresh = |call: &Spot| !member.contains(call.node.id) || !std::ptr::eq(call.unit, method.unit);
            let calls = callers(copier, method).into_iter().filter(is_fresh);
            pending.extend(calls.take(MAX_CALLERS).map(|call| [&[(call, method)], &entries[..]].concat()));
        }
    }
    drafts
}

fn is_mock_parameter(method: Node, var: Var) -> bool {
    let declaration = method.parameter_names().find(|name| name.text() == var.name).and_then(Node::parent);
    declaration.is_some_and(|parameter| parameter.annotations().any(|(name, _)| is_mock_annotation(name)))
}

/// The first value of a parameterised test's `@ValueSource`.
fn first_value(method: Node) -> Option<Literal> {
    let (_, source) = method.annotations().find(|(name, _)| *name == "ValueSource")?;
    source.subtree().find_map(Node::literal)
}

fn callers<'k>(copier: &Copier<'k>, method: Spot<'k>) -> Vec<Spot<'k>> {
    let library = copier.library;
    let Some(callee) = method.unit.facts.method(method.node).map(|callee| callee.member()) else { return Vec::new() };
    let is_caller = |user: &ClassName| {
        super::calls(&library.index, user, |call| call.name == callee.name && call.descriptor == callee.descriptor)
    };
    let others = library.users(&callee.owner).into_iter().filter(is_caller).take(2);
    let calls_in = |unit: &'k crate::graph::Unit| {
        let nodes = test_code::hand_written(unit)
            .flat_map(Node::subtree)
            .filter(|node| matches!(node.kind(), Kind::Call | Kind::New));
        let calls = nodes.filter(|call| {
            unit.facts.method(*call).is_some_and(|found| found.info().name == callee.name && found.member() == callee)
        });
        calls
            .filter(|call| test_code::expected_exception(unit, *call).is_none())
            .take(MAX_CALLERS)
            .map(move |node| Spot { unit, node })
            .collect::<Vec<_>>()
    };
    library.units(std::iter::once(callee.owner.clone()).chain(others)).flat_map(calls_in).collect()
}

fn trace<'k>(copier: &Copier<'k>, entries: &[Entry<'k>], value: Spot<'k>) -> Option<Vec<Item<'k>>> {
    let mut trace = Trace::new(copier);
    let (first, _) = member_around(entries.first().map_or(value, |(call, _)| *call))?;
    if !first.is(Kind::FieldDecl) || value.node.role() == Role::Name {
        trace.set_up(first);
    }
    for (call, method) in entries {
        trace.lead_up(member_around(*call)?.0, *call);
        trace.bind(*method, *call)?;
    }
    trace.lead_up(member_around(value)?.0, value);
    Some(trace.items)
}

struct Slice<'s, 'k> {
    copier: &'s mut Copier<'k>,
    /// The statements of the slice so far, in reverse order.
    statements: Vec<Statement<'k>>,
    needed: BTreeSet<Var<'k>>,
    /// The variables that are needed, but whose definitions cannot be copied. They become parameters.
    open: BTreeSet<Var<'k>>,
    /// The variables that are assigned somewhere inside a larger statement.
    assigned: BTreeSet<Var<'k>>,
}

fn slice<'k>(
    copier: &mut Copier<'k>,
    site: &Site<'k>,
    items: &[Item<'k>],
    wanted: &ClassName,
) -> Result<Draft<'k>, Stop> {
    let product = touches::root(copier, site.value).filter(|_| !site.value.node.is(Kind::Call));
    let changes = changes(copier, items);
    let mut slice = Slice {
        copier,
        statements: Vec::new(),
        needed: BTreeSet::new(),
        open: BTreeSet::new(),
        assigned: BTreeSet::new(),
    };
    let mut result = slice.copier.code(site.value)?;
    slice.need(&result, site.value);
    for (item, changed) in items.iter().zip(&changes).rev() {
        let is_relevant = changed.iter().any(|var| slice.needed.contains(var));
        match *item {
            Item::Define(var, value) if slice.needed.contains(&var) || is_relevant => slice.define(var, value)?,
            Item::Effect(code) if is_relevant && !closes(slice.copier, code, product) => slice.effect(code)?,
            _ => {}
        }
    }
    slice.initialise_fields()?;

    let Slice { copier, mut statements, mut needed, open, assigned } = slice;
    needed.extend(open);
    statements.reverse();
    let is_given = |var: &Var| Some(*var) == product;
    let is_null = |statement: &Statement| matches!(statement, Statement::Define { var, value, .. } if is_given(var) && *value == [text("null")]);
    if needed.iter().any(is_given) || statements.len() > MAX_STATEMENTS || statements.last().is_some_and(is_null) {
        return Err(Stop::Unusable);
    }
    let inputs = needed.into_iter().map(|var| Ok((var, copier.input_type(var.ty).ok_or(Stop::Unusable)?, None)));
    let inputs = inputs.collect::<Result<_, Stop>>()?;

    // Simplify `Foo foo = make(); return foo;` to `return make();`.
    let mut ty = site.value.unit.facts.ty(site.value.node).ok_or(Stop::Unusable)?;
    while let (Some(Statement::Define { var, value, .. }), [Part::Var(returned)]) = (statements.last_mut(), &result[..])
        && var == returned
        && !value.contains(&Part::Var(*var))
        && ty.class_name().is_some_and(|class| copier.library.index.is_subclass(class, wanted))
    {
        ty = var.ty.unwrap_or(ty);
        result = std::mem::take(value);
        statements.pop();
    }
    let returns = copier.result_type(ty, wanted, &mut result).ok_or(Stop::Unusable)?;
    let (wanted, standing, place) = (site.wanted, site.standing, site.value.unit.place(site.value.node));
    let mut draft = Draft { wanted, standing, place, inputs, statements, result, returns, bulk: 0 };
    tidy::propagate_copies(&mut draft, &Vec::from_iter(assigned));
    tidy::drop_unread(&mut draft);
    Ok(draft)
}

/// For each item, the variables whose objects it may change, directly or through a wrapper or a part.
fn changes<'k>(copier: &Copier<'k>, items: &[Item<'k>]) -> Vec<BTreeSet<Var<'k>>> {
    let mut aliases: BTreeMap<Var, Vec<Var>> = BTreeMap::new();
    let with_aliases = |aliases: &BTreeMap<Var<'k>, Vec<Var<'k>>>, direct: Vec<Var<'k>>| -> BTreeSet<Var<'k>> {
        direct.iter().flat_map(|var| aliases.get(var).into_iter().flatten().chain([var])).copied().collect()
    };
    let changes = items.iter().map(|item| match *item {
        Item::Define(_, None) => BTreeSet::new(),
        Item::Define(var, Some(value)) => {
            let advanced = touches::is_advancing(value).then(|| touches::root(copier, value)).flatten();
            let changed = with_aliases(&aliases, Vec::from_iter(advanced));
            aliases.insert(var, Vec::from_iter(with_aliases(&aliases, touches::aliased(copier, value))));
            changed
        }
        Item::Effect(code) => with_aliases(&aliases, Vec::from_iter(touches::changed(copier, code))),
    });
    changes.collect()
}

/// Whether the code closes the object that is being built, which would make it useless to the search.
fn closes<'k>(copier: &Copier<'k>, code: Spot<'k>, product: Option<Var<'k>>) -> bool {
    product.is_some()
        && code.node.subtree().any(|call| call.name() == "close" && touches::root(copier, code.at(call)) == product)
}

impl<'k> Slice<'_, 'k> {
    fn define(&mut self, var: Var<'k>, value: Option<Spot<'k>>) -> Result<(), Stop> {
        let ty = self.copier.declared_type(var, value);
        let parts = match value {
            Some(value) => self.copier.value(var, value),
            None => Ok(vec![text(default_value(var.ty))]),
        };
        let was_needed = self.needed.remove(&var);
        match (ty, parts) {
            (Ok(ty), Ok(parts)) => {
                value.into_iter().for_each(|value| self.need(&parts, value));
                self.statements.push(Statement::Define { var, ty, value: parts });
            }
            (Err(Stop::Mock), _) | (_, Err(Stop::Mock)) => return Err(Stop::Mock),
            _ => self.open.extend(was_needed.then_some(var)),
        }
        Ok(())
    }

    /// Copies a statement that changes a needed object. If that fails it is left out, and a run shows whether it was
    /// needed.
    fn effect(&mut self, code: Spot<'k>) -> Result<(), Stop> {
        match self.copier.code(code) {
            Ok(mut parts) => {
                parts.extend(code.node.is(Kind::Call).then(|| text(";")));
                self.need(&parts, code);
                let targets = code
                    .node
                    .subtree()
                    .filter(|node| matches!(node.kind(), Kind::Assign | Kind::Update))
                    .filter_map(Node::first);
                self.assigned.extend(targets.filter_map(|target| self.copier.variable(code.at(target))));
                self.statements.push(Statement::Other(parts));
                Ok(())
            }
            Err(Stop::Mock) => Err(Stop::Mock),
            Err(Stop::Unusable) => Ok(()),
        }
    }

    /// Marks as needed the variables that the copy reads, except those that `code` itself declares.
    fn need(&mut self, parts: &[Part<'k>], code: Spot<'k>) {
        let is_inner = |var: &Var| matches!(var.key, Key::Local(file, declaration) if file == code.unit.path && code.node.contains(declaration));
        let read = parts.iter().filter_map(|part| if let Part::Var(var) = part { Some(*var) } else { None });
        self.needed.extend(read.filter(|var| !is_inner(var)));
    }

    /// Defines the fields that are still needed by their initialisers. A field can only use those above it, so the
    /// lowest is taken first.
    fn initialise_fields(&mut self) -> Result<(), Stop> {
        let library = self.copier.library;
        loop {
            let declared = self.needed.iter().filter_map(|var| Some((*var, library.member(&var.member()?)?)));
            let order = |(var, declarator): &(Var, Spot)| {
                let is_static = declarator.node.parent().is_some_and(|field| field.has_modifier("static"));
                (!is_static, var.member().map(|field| library.index.supertypes(&field.owner).len()), declarator.node.id)
            };
            let Some((var, declarator)) = declared.max_by_key(order) else { return Ok(()) };
            if declarator
                .node
                .parent()
                .is_some_and(|field| field.annotations().any(|(name, _)| is_mock_annotation(name)))
            {
                return Err(Stop::Mock);
            }
            if self.statements.len() > MAX_STATEMENTS {
                return Err(Stop::Unusable);
            }
            match declarator.node.child(Role::Value).map(|value| declarator.at(value)) {
                // Ignore a `null` initialiser in production code, where the field has probably been set since.
                Some(value) if declarator.unit.origin == Origin::Test || !value.node.is(Kind::Null) => {
                    self.define(var, Some(value))?
                }
                None if self.assigned.contains(&var) => self.define(var, None)?,
                _ => self.open.extend(self.needed.take(&var)),
            }
        }
    }
}

fn default_value(ty: Option<&Type>) -> &'static str {
    match ty {
        Some(Type::Primitive(Primitive::Boolean)) => "false",
        Some(Type::Primitive(_)) => "0",
        _ => "null",
    }
}
