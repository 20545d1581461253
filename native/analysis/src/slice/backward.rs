//! Walks backwards through the statements that run before an expression, keeping those that its object depends on.

use std::collections::{BTreeMap, BTreeSet};

use mockless_java::frameworks::is_mock_annotation;
use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{ClassName, Literal, Origin, Primitive, Type};

use super::copier::{Copier, CopyError};
use super::draft::{Chunk, Draft, Key, Statement, Var, text};
use super::sites::{self, Site};
use super::trace::{Item, Trace, member_around};
use super::{tidy, touches};
use crate::library::FileNode;
use crate::test_code;

const MAX_STATEMENTS: usize = 40;
const MAX_CALLERS: usize = 4;
const MAX_CALLER_DEPTH: usize = 2;

/// A call, and the method that it enters.
type Invocation<'k> = (FileNode<'k>, FileNode<'k>);

/// Cuts out the code that builds the object at `site`. If that code needs the parameters of its method, longer slices
/// that start in the method's callers are returned too. A slice that tells the search no more than a signature would is
/// kept only with `keeps_all`.
pub(super) fn slices<'k>(
    copier: &mut Copier<'k>,
    site: &Site<'k>,
    wanted: &ClassName,
    keeps_all: bool,
) -> Vec<Draft<'k>> {
    let mut drafts = Vec::new();
    let mut pending: Vec<Vec<Invocation>> = vec![Vec::new()];
    while let Some(entries) = pending.pop() {
        let start = entries.first().map_or(site.value, |(call, _)| *call);
        let Some((member, class)) = member_around(start) else { continue };
        copier.move_to(class, start.unit.origin == Origin::Test);
        let Some(items) = trace(copier, &entries, site.value) else { continue };
        let Ok(mut draft) = slice(copier, site, &items, wanted) else { continue };
        draft.found_in = sites::found_in(copier.library, start.at(member));

        let parameters: Vec<Var> = member.parameter_names().filter_map(|name| Var::local(start.at(name))).collect();
        let mut has_open_parameter = false;
        for (var, ty, original) in draft.inputs.iter_mut().filter(|(var, ..)| parameters.contains(var)) {
            if member.parameter_names().find(|name| name.text() == var.name).is_some_and(is_in_mock_declaration) {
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
            let is_fresh = |call: &FileNode| !member.contains(call.node.id) || !std::ptr::eq(call.unit, method.unit);
            let calls = callers(copier, method).into_iter().filter(is_fresh);
            pending.extend(calls.take(MAX_CALLERS).map(|call| [&[(call, method)], &entries[..]].concat()));
        }
    }
    drafts
}

/// Whether the parameter or field that directly holds this name or declarator has an annotation such as `@Mock`.
fn is_in_mock_declaration(node: Node) -> bool {
    node.parent().is_some_and(|declaration| declaration.annotations().any(|(name, _)| is_mock_annotation(name)))
}

/// The first value of a parameterised test's `@ValueSource`.
fn first_value(method: Node) -> Option<Literal> {
    let (_, source) = method.annotations().find(|(name, _)| *name == "ValueSource")?;
    source.subtree().find_map(Node::literal)
}

fn callers<'k>(copier: &Copier<'k>, method: FileNode<'k>) -> Vec<FileNode<'k>> {
    let library = copier.library;
    let Some(callee) = method.unit.facts.method(method.node).map(|callee| callee.member()) else { return Vec::new() };
    let is_caller = |user: &ClassName| {
        super::calls(&library.index, user, |call| call.name == callee.name && call.descriptor == callee.descriptor)
    };
    let others = library.users(&callee.owner).into_iter().filter(is_caller).take(2);
    let calls_in = |unit: &'k crate::graph::Unit| {
        let is_call = |node: &Node| {
            matches!(node.kind(), Kind::Call | Kind::New)
                && unit.facts.method(*node).is_some_and(|it| it.info().name == callee.name && it.member() == callee)
                && test_code::expected_exception(unit, *node).is_none()
        };
        let calls = test_code::hand_written(unit).flat_map(Node::subtree).filter(is_call);
        calls.take(MAX_CALLERS).map(|node| FileNode { unit, node }).collect::<Vec<_>>()
    };
    library.units(std::iter::once(callee.owner.clone()).chain(others)).flat_map(calls_in).collect()
}

fn trace<'k>(copier: &Copier<'k>, entries: &[Invocation<'k>], value: FileNode<'k>) -> Option<Vec<Item<'k>>> {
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
) -> Result<Draft<'k>, CopyError> {
    let product = touches::root(copier, site.value).filter(|_| !site.value.node.is(Kind::Call));
    let changes = changes(copier, items);
    let (statements, needed, open, assigned) = Default::default();
    let mut slice = Slice { copier, statements, needed, open, assigned };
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
        return Err(CopyError::Unusable);
    }
    let inputs = needed.into_iter().map(|var| Ok((var, copier.input_type(var.ty).ok_or(CopyError::Unusable)?, None)));
    let inputs = inputs.collect::<Result<_, CopyError>>()?;

    // Simplify `Foo foo = make(); return foo;` to `return make();`.
    let mut ty = site.value.unit.facts.ty(site.value.node).ok_or(CopyError::Unusable)?;
    while let (Some(Statement::Define { var, value, .. }), [Chunk::Var(returned)]) =
        (statements.last_mut(), &result[..])
        && var == returned
        && !value.contains(&Chunk::Var(*var))
        && ty.class_name().is_some_and(|class| copier.library.index.is_subclass(class, wanted))
    {
        ty = var.ty.unwrap_or(ty);
        result = std::mem::take(value);
        statements.pop();
    }
    let returns = copier.result_type(ty, wanted, &mut result).ok_or(CopyError::Unusable)?;
    let (wanted, found_in, place) = (site.wanted, site.found_in, site.value.unit.place(site.value.node));
    let mut draft = Draft { wanted, found_in, place, inputs, statements, result, returns, helper_size: 0 };
    tidy::propagate_copies(&mut draft, &Vec::from_iter(assigned));
    tidy::drop_unread(&mut draft);
    Ok(draft)
}

/// For each statement in `items`, the variables whose objects it may change, directly or through a wrapper or a part.
fn changes<'k>(copier: &Copier<'k>, items: &[Item<'k>]) -> Vec<BTreeSet<Var<'k>>> {
    let mut aliases: BTreeMap<Var, Vec<Var>> = BTreeMap::new();
    let with_aliases = |aliases: &BTreeMap<Var<'k>, Vec<Var<'k>>>, direct: Vec<Var<'k>>| -> BTreeSet<Var<'k>> {
        direct.iter().flat_map(|var| aliases.get(var).into_iter().flatten().chain([var])).copied().collect()
    };
    let changes = items.iter().map(|item| match *item {
        Item::Define(_, None) => BTreeSet::new(),
        Item::Define(var, Some(value)) => {
            let advanced = if touches::is_advancing(value) { touches::root(copier, value) } else { None };
            let changed = with_aliases(&aliases, Vec::from_iter(advanced));
            aliases.insert(var, Vec::from_iter(with_aliases(&aliases, touches::aliased(copier, value))));
            changed
        }
        Item::Effect(code) => with_aliases(&aliases, Vec::from_iter(touches::changed(copier, code))),
    });
    changes.collect()
}

/// Whether the code closes the object that is being built, which would make it useless to the search.
fn closes<'k>(copier: &Copier<'k>, code: FileNode<'k>, product: Option<Var<'k>>) -> bool {
    product.is_some()
        && code.node.subtree().any(|call| call.name() == "close" && touches::root(copier, code.at(call)) == product)
}

impl<'k> Slice<'_, 'k> {
    fn define(&mut self, var: Var<'k>, value: Option<FileNode<'k>>) -> Result<(), CopyError> {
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
            (Err(CopyError::Mock), _) | (_, Err(CopyError::Mock)) => return Err(CopyError::Mock),
            _ => self.open.extend(was_needed.then_some(var)),
        }
        Ok(())
    }

    /// Copies a statement that changes a needed object. One that cannot be copied is left out, since running the block
    /// later shows whether it mattered.
    fn effect(&mut self, code: FileNode<'k>) -> Result<(), CopyError> {
        match self.copier.code(code) {
            Ok(mut parts) => {
                parts.extend(code.node.is(Kind::Call).then(|| text(";")));
                self.need(&parts, code);
                self.assigned.extend(touches::assigned(self.copier, code));
                self.statements.push(Statement::Other(parts));
                Ok(())
            }
            Err(CopyError::Mock) => Err(CopyError::Mock),
            Err(CopyError::Unusable) => Ok(()),
        }
    }

    /// Marks as needed the variables that the copy reads, except those that `code` itself declares.
    fn need(&mut self, parts: &[Chunk<'k>], code: FileNode<'k>) {
        let is_inner = |var: &Var| matches!(var.key, Key::Local(file, declaration) if file == code.unit.path && code.node.contains(declaration));
        let read = parts.iter().filter_map(|part| if let Chunk::Var(var) = part { Some(*var) } else { None });
        self.needed.extend(read.filter(|var| !is_inner(var)));
    }

    /// Defines each field that the slice still needs from its initialiser. An initialiser can use only the fields above
    /// it, and the slice grows backwards, so the lowest field is taken first.
    fn initialise_fields(&mut self) -> Result<(), CopyError> {
        let library = self.copier.library;
        loop {
            let declared = self.needed.iter().filter_map(|var| Some((*var, library.member(&var.member()?)?)));
            let order = |(var, declarator): &(Var, FileNode)| {
                let is_static = declarator.node.parent().is_some_and(|field| field.has_modifier("static"));
                (!is_static, var.member().map(|field| library.index.supertypes(&field.owner).len()), declarator.node.id)
            };
            let Some((var, declarator)) = declared.max_by_key(order) else { return Ok(()) };
            if is_in_mock_declaration(declarator.node) {
                return Err(CopyError::Mock);
            }
            if self.statements.len() > MAX_STATEMENTS {
                return Err(CopyError::Unusable);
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
