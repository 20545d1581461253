//! Lists, in order, what runs before an expression: a test's set-up, then the statements above it.

use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{ClassName, Origin};

use super::copier::Copier;
use super::draft::Var;
use super::touches;
use crate::library::FileNode;
use crate::test_code;

const MAX_INLINING: usize = 3;
const MAX_HELPERS: usize = 8;
const MAX_ITEMS: usize = 400;

#[derive(Clone, Copy)]
pub(super) enum Item<'k> {
    /// A declaration or a plain assignment.
    Define(Var<'k>, Option<FileNode<'k>>),
    /// Any other statement, however large, or a call taken out of an assertion.
    Effect(FileNode<'k>),
}

pub(super) struct Trace<'t, 'k> {
    copier: &'t Copier<'k>,
    pub items: Vec<Item<'k>>,
    depth: usize,
}

/// The member of a named class that a node is in.
pub(super) fn member_around(spot: FileNode<'_>) -> Option<(Node<'_>, &ClassName)> {
    let mut outward = std::iter::once(spot.node).chain(spot.node.ancestors());
    let member = outward.find(|node| {
        node.parent().is_some_and(|parent| matches!(parent.kind(), Kind::ClassBody | Kind::EnumMembers))
    })?;
    let class = member.ancestors().find(|outer| outer.is(Kind::ClassBody))?.parent()?;
    Some((member, spot.unit.facts.class(class)?))
}

impl<'t, 'k> Trace<'t, 'k> {
    pub fn new(copier: &'t Copier<'k>) -> Self {
        Trace { copier, items: Vec::new(), depth: 0 }
    }

    /// Adds what JUnit runs before `member` of the current test class: the static set-up, and then the constructors and
    /// set-up methods of each enclosing class, inherited ones first.
    pub fn set_up(&mut self, member: Node<'k>) {
        let classes = &self.copier.test_classes;
        let sources = |lineage: &[ClassName]| {
            lineage.iter().filter_map(|class| self.copier.library.class(class)).collect::<Vec<_>>()
        };
        let members = |sources: &[FileNode<'k>], keep: &dyn Fn(Node) -> bool| {
            let all = sources.iter().flat_map(|class| class.node.members().map(|member| class.at(member)));
            all.filter(|member| keep(member.node) && !member.node.is_broken()).collect::<Vec<_>>()
        };
        let mut steps = members(&sources(&classes.concat()), &test_code::is_class_set_up);
        for lineage in classes {
            let sources = sources(lineage);
            steps.extend(members(&sources, &|node| {
                node.is(Kind::Block) || (node.is(Kind::Constructor) && node.parameter_names().count() == 0)
            }));
            let set_up = members(&sources, &test_code::is_set_up);
            let is_overridden =
                |at: usize| set_up[at + 1..].iter().any(|later| later.node.name() == set_up[at].node.name());
            steps.extend((0..set_up.len()).filter(|&at| !is_overridden(at)).map(|at| set_up[at]));
        }
        for step in steps.into_iter().take_while(|step| step.node != member) {
            let body = if step.node.is(Kind::Block) { Some(step.node) } else { step.node.child_of(Kind::Block) };
            body.into_iter().flat_map(Node::children).for_each(|statement| self.statement(step.at(statement)));
        }
    }

    /// Adds the statements of `member` that have finished when `value` is evaluated.
    pub fn lead_up(&mut self, member: Node<'k>, value: FileNode<'k>) {
        let mut path: Vec<Node> = value.node.ancestors().take_while(|outer| *outer != member).collect();
        path.reverse();
        for outer in path {
            let earlier = outer.children().take_while(|child| !child.contains(value.node.id));
            for child in earlier {
                match (outer.kind(), child.kind()) {
                    (Kind::Block | Kind::SwitchGroup | Kind::Resources, _) | (Kind::For, Kind::LocalDecl) => {
                        self.statement(value.at(child))
                    }
                    (Kind::Try, Kind::Resources) => {
                        child.children().for_each(|resource| self.statement(value.at(resource)))
                    }
                    (Kind::LocalDecl, Kind::Declarator) => self.declaration(value.at(child)),
                    _ => {}
                }
            }
        }
    }

    /// Adds a definition of each of the method's parameters from the call's arguments. `None` for a varargs method.
    pub fn bind(&mut self, method: FileNode<'k>, call: FileNode<'k>) -> Option<()> {
        if call.unit.facts.method(call.node)?.info().flags.is_varargs() {
            return None;
        }
        for (name, argument) in method.node.parameter_names().zip(call.node.arguments()) {
            self.items.extend(Var::local(method.at(name)).map(|var| Item::Define(var, Some(call.at(argument)))));
        }
        Some(())
    }

    fn statement(&mut self, spot: FileNode<'k>) {
        let node = spot.node;
        if self.items.len() > MAX_ITEMS {
            return;
        }
        if test_code::is_assertion(spot.unit, node) {
            // Keep the calls that have an effect: `assertEquals(START, parser.next())` moves the parser on.
            let calls = node.subtree().filter(|call| touches::is_advancing(spot.at(*call)));
            let direct = calls.filter(|call| {
                !call.ancestors().take_while(|outer| *outer != node).any(|outer| outer.is(Kind::Lambda))
            });
            return self.items.extend(direct.map(|call| Item::Effect(spot.at(call))));
        }
        match (node.kind(), node.first()) {
            (Kind::LocalDecl, _) => {
                node.children_of(Kind::Declarator).for_each(|declarator| self.declaration(spot.at(declarator)))
            }
            (Kind::Resource, _) => self.declaration(spot),
            (Kind::ClassDecl | Kind::ConstructorCall | Kind::SwitchLabel | Kind::Return | Kind::Throw, _) => {}
            (Kind::ExprStmt, Some(assignment)) if assignment.is(Kind::Assign) && assignment.operator() == "=" => {
                let target = assignment.first().and_then(|left| self.copier.variable(spot.at(left)));
                match (target, assignment.child(Role::Right)) {
                    (Some(var), Some(value)) => self.define(var, spot.at(value)),
                    _ => self.items.push(Item::Effect(spot)),
                }
            }
            (Kind::ExprStmt, Some(call)) if self.inline(spot.at(call)).is_some() => {}
            _ => self.items.push(Item::Effect(spot)),
        }
    }

    fn declaration(&mut self, declarator: FileNode<'k>) {
        let Some(var) = declarator.node.child(Role::Name).and_then(|name| Var::local(declarator.at(name))) else {
            return;
        };
        match declarator.node.child(Role::Value) {
            Some(value) => self.define(var, declarator.at(value)),
            None => self.items.push(Item::Define(var, None)),
        }
    }

    fn define(&mut self, var: Var<'k>, value: FileNode<'k>) {
        let value = self.inline(value).flatten().unwrap_or(value);
        self.items.push(Item::Define(var, Some(value)));
    }

    /// Adds the statements of a test's own helper in place of a call to it, if the helper works on the test's fields.
    /// `None` means that the call stays. Otherwise the result is the expression that the helper returns, if any.
    fn inline(&mut self, call: FileNode<'k>) -> Option<Option<FileNode<'k>>> {
        let helper =
            self.copier.own_helper(call).filter(|_| self.depth < MAX_INLINING && call.unit.origin == Origin::Test)?;
        let body = helper.node.child(Role::Body)?;
        let result = body.children().last().filter(|last| last.is(Kind::Return));
        let returns_early = body.subtree().any(|node| {
            node.is(Kind::Return) && Some(node) != result && !node.ancestors().any(|outer| outer.is(Kind::Lambda))
        });
        if returns_early || !self.works_on_fields(helper, result.is_none(), MAX_INLINING) {
            return None;
        }
        self.bind(helper, call)?;
        self.depth += 1;
        body.children().for_each(|statement| self.statement(helper.at(statement)));
        self.depth -= 1;
        Some(result.and_then(Node::first).map(|value| helper.at(value)))
    }

    /// Whether a helper assigns a field or, if it is `void`, changes the object that a field holds.
    fn works_on_fields(&self, helper: FileNode<'k>, is_void: bool, depth: usize) -> bool {
        let is_field = |var: &Var| var.member().is_some();
        let helpers = helper.node.subtree().filter_map(|call| self.copier.own_helper(helper.at(call)));
        touches::assigned(self.copier, helper).iter().any(is_field)
            || (is_void && touches::changed(self.copier, helper).iter().any(is_field))
            || (depth > 0 && helpers.take(MAX_HELPERS).any(|inner| self.works_on_fields(inner, is_void, depth - 1)))
    }
}
