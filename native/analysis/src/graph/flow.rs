//! Builds a method's control flow. A `finally` block is copied for each way through it, as javac does, so that no
//! path enters it by one way and leaves by another.

use mockless_java::syntax::{Kind, MAX_DEPTH, Node, Role};
use petgraph::graph::{DiGraph, NodeIndex};

use super::{Edge, MAX_STEPS, MethodGraph, Step};
use crate::resolve::Facts;

pub(super) fn build(facts: &Facts, method: Node) -> Option<MethodGraph> {
    let body = method.child(Role::Body).filter(|body| !body.is_broken())?;
    let mut graph = DiGraph::new();
    let [entry, exit, raise] = [Step::Entry, Step::Exit, Step::Raise].map(|step| graph.add_node(step));
    let frames = vec![Frame::Body { exit, raise }];
    let mut builder =
        Builder { facts, graph, open: vec![(entry, Edge::Next)], frames, work_left: 20 * MAX_STEPS, depth: 0 };
    builder.function(method, body, exit);
    (builder.work_left > 0).then_some(MethodGraph { graph: builder.graph, entry })
}

/// Edges whose target is the next step, which has not been added yet.
type OpenEdges = Vec<(NodeIndex, Edge)>;

struct Builder<'a> {
    facts: &'a Facts,
    graph: DiGraph<Step, Edge>,
    open: OpenEdges,
    /// The enclosing constructs that a jump may leave or aim at, the innermost last.
    frames: Vec<Frame<'a>>,
    /// How many more nodes may be visited before the method is given up. Nested `finally` blocks multiply the visits.
    work_left: usize,
    depth: usize,
}

enum Frame<'a> {
    Body {
        exit: NodeIndex,
        raise: NodeIndex,
    },
    Loop {
        statement: Node<'a>,
        next: NodeIndex,
        end: NodeIndex,
    },
    Switch {
        is_expression: bool,
        end: NodeIndex,
    },
    Label {
        name: &'a str,
        end: NodeIndex,
    },
    /// The step that receives every exception, to test it against catch clauses or to run a `finally` block.
    Handler(NodeIndex),
    Finally(Node<'a>),
}

impl<'a> Builder<'a> {
    fn function(&mut self, declaration: Node<'a>, body: Node<'a>, exit: NodeIndex) {
        for name in declaration.parameter_names() {
            self.step(Step::Define(name.id));
        }
        self.visit(body);
        self.go_to(exit);
    }

    fn visit(&mut self, node: Node<'a>) {
        if self.graph.node_count() > MAX_STEPS || self.depth > 2 * MAX_DEPTH {
            self.work_left = 0;
        }
        if self.work_left == 0 {
            return;
        }
        self.work_left -= 1;
        self.depth += 1;
        self.dispatch(node);
        self.depth -= 1;
    }

    fn dispatch(&mut self, node: Node<'a>) {
        match node.kind() {
            Kind::ClassDecl | Kind::ClassBody | Kind::Modifiers => {}
            Kind::Name => match self.facts.local(node) {
                Some(declaration) if declaration == node.id => drop(self.step(Step::Define(node.id))),
                Some(_) => drop(self.step(Step::Use(node.id))),
                None => {}
            },
            Kind::Declarator | Kind::Resource if node.child(Role::Name).is_some() => {
                if node.child(Role::Value).is_some() {
                    self.part(node, Role::Value);
                    self.part(node, Role::Name);
                }
            }
            Kind::Assign | Kind::Update => self.assignment(node),
            Kind::Call | Kind::New | Kind::ConstructorCall => {
                self.children(node);
                let call = self.step(Step::Call(node.id));
                let mut frames = self.frames.iter().rev();
                if let Some(Frame::Handler(handler)) =
                    frames.find(|frame| matches!(frame, Frame::Handler(_) | Frame::Body { .. }))
                {
                    self.graph.add_edge(call, *handler, Edge::Exception);
                }
            }
            Kind::Binary if matches!(node.operator(), "&&" | "||") => {
                let otherwise = self.condition(node);
                self.open.extend(otherwise);
            }
            Kind::If | Kind::Ternary => {
                let otherwise = self.condition_of(node);
                self.part(node, Role::Consequence);
                let after_first = std::mem::replace(&mut self.open, otherwise);
                self.part(node, Role::Alternative);
                self.open.extend(after_first);
            }
            Kind::While | Kind::Do | Kind::For | Kind::ForEach => self.loop_statement(node),
            Kind::Labeled => {
                let end = self.graph.add_node(Step::Join);
                self.frames.push(Frame::Label { name: node.first().map_or("", Node::text), end });
                self.children(node);
                self.frames.pop();
                self.pass(end);
            }
            Kind::Switch => self.switch(node),
            Kind::Try => self.try_statement(node),
            Kind::Lambda => self.lambda(node),
            Kind::Return | Kind::Throw => {
                self.children(node);
                self.step(Step::Leave(node.id));
                self.jump(node.kind(), None);
            }
            Kind::Yield => {
                self.children(node);
                self.jump(Kind::Yield, None);
            }
            Kind::Break | Kind::Continue => self.jump(node.kind(), node.first().map(Node::text)),
            _ => self.children(node),
        }
    }

    fn children(&mut self, node: Node<'a>) {
        node.children().for_each(|child| self.visit(child));
    }

    fn part(&mut self, node: Node<'a>, role: Role) {
        node.children().filter(|child| child.role() == role).for_each(|child| self.visit(child));
    }

    fn assignment(&mut self, node: Node<'a>) {
        let Some(target) = node.first() else { return };
        if node.operator() != "=" || !target.is(Kind::Name) {
            self.visit(target);
        }
        self.part(node, Role::Right);
        self.step(Step::Define(target.id));
    }

    fn condition_of(&mut self, node: Node<'a>) -> OpenEdges {
        node.child(Role::Condition).map_or_else(Vec::new, |condition| self.condition(condition))
    }

    /// Adds a condition. The edges on which it is true stay open, and those on which it is false are returned.
    fn condition(&mut self, node: Node<'a>) -> OpenEdges {
        let node = node.without_parens();
        match (node.kind(), node.operator(), node.child(Role::Left), node.children().last()) {
            (Kind::True, ..) => Vec::new(),
            (Kind::Unary, "!", _, Some(operand)) => {
                let otherwise = self.condition(operand);
                std::mem::replace(&mut self.open, otherwise)
            }
            (Kind::Binary, "&&", Some(left), Some(right)) => [self.condition(left), self.condition(right)].concat(),
            (Kind::Binary, "||", Some(left), Some(right)) => {
                let left_fails = self.condition(left);
                let left_holds = std::mem::replace(&mut self.open, left_fails);
                let otherwise = self.condition(right);
                self.open.extend(left_holds);
                otherwise
            }
            _ => {
                // Visit only the operands of a binary expression. For an `&&` that lacks one, `visit` would call this
                // function again without end.
                if node.is(Kind::Binary) {
                    self.children(node)
                } else {
                    self.visit(node)
                }
                self.branch(node)
            }
        }
    }

    fn branch(&mut self, node: Node) -> OpenEdges {
        let branch = self.step(Step::Branch(node.id));
        self.open = vec![(branch, Edge::True)];
        vec![(branch, Edge::False)]
    }

    fn loop_statement(&mut self, node: Node<'a>) {
        self.part(node, Role::Init);
        self.part(node, Role::Value);
        let head = self.step(Step::Join);
        let mut finished = match node.kind() {
            Kind::Do => Vec::new(),
            Kind::ForEach => self.branch(node),
            _ => self.condition_of(node),
        };
        self.part(node, Role::Name);
        let (next, end) = (self.graph.add_node(Step::Join), self.graph.add_node(Step::Join));
        self.frames.push(Frame::Loop { statement: node, next, end });
        self.part(node, Role::Body);
        self.frames.pop();
        self.pass(next);
        self.part(node, Role::Update);
        if node.is(Kind::Do) {
            finished = self.condition_of(node);
        }
        self.go_to(head);
        self.open = finished;
        self.pass(end);
    }

    fn switch(&mut self, node: Node<'a>) {
        self.part(node, Role::Condition);
        let selector = self.step(Step::Branch(node.id));
        self.open.clear();
        let is_statement = node.parent().is_some_and(|parent| match parent.kind() {
            Kind::Block | Kind::SwitchGroup | Kind::Labeled | Kind::If => true,
            Kind::While | Kind::Do | Kind::For | Kind::ForEach => node.role() == Role::Body,
            _ => false,
        });
        let end = self.graph.add_node(Step::Join);
        self.frames.push(Frame::Switch { is_expression: !is_statement, end });
        let mut is_exhaustive = !is_statement;
        let mut guard_failed = Vec::new();
        for arm in node.child(Role::Body).into_iter().flat_map(Node::children) {
            for part in arm.children() {
                if !part.is(Kind::SwitchLabel) {
                    self.visit(part);
                    continue;
                }
                is_exhaustive |= part.text().ends_with("default");
                self.open.push((selector, Edge::Case(part.id)));
                self.open.append(&mut guard_failed);
                for piece in part.children() {
                    match piece.first().filter(|_| piece.is(Kind::Guard)) {
                        Some(guard) => guard_failed = self.condition(guard),
                        None => self.visit(piece),
                    }
                }
            }
            if arm.is(Kind::SwitchRule) {
                self.go_to(end);
            }
        }
        self.frames.pop();
        self.open.extend(guard_failed.into_iter().chain((!is_exhaustive).then_some((selector, Edge::NoCase))));
        self.pass(end);
    }

    fn try_statement(&mut self, node: Node<'a>) {
        let finally = node.child_of(Kind::Finally).map(|block| (block, self.graph.add_node(Step::Join)));
        if let Some((block, failed)) = finally {
            self.frames.extend([Frame::Finally(block), Frame::Handler(failed)]);
        }
        let caught = node.child_of(Kind::Catch).map(|_| self.graph.add_node(Step::Join));
        self.frames.extend(caught.map(Frame::Handler));
        self.part(node, Role::Resources);
        self.part(node, Role::Body);
        if let Some(caught) = caught {
            self.frames.pop();
            let mut completed = std::mem::take(&mut self.open);
            for clause in node.children_of(Kind::Catch) {
                self.open = vec![(caught, Edge::Case(clause.id))];
                self.children(clause);
                completed.append(&mut self.open);
            }
            self.open = vec![(caught, Edge::Exception)];
            self.jump(Kind::Throw, None);
            self.open = completed;
        }
        if let Some((block, failed)) = finally {
            self.frames.truncate(self.frames.len() - 2);
            let completed = std::mem::replace(&mut self.open, vec![(failed, Edge::Next)]);
            self.visit(block);
            self.jump(Kind::Throw, None);
            self.open = completed;
            self.visit(block);
        }
    }

    fn lambda(&mut self, node: Node<'a>) {
        let Some(body) = node.child(Role::Body) else { return };
        let made = self.step(Step::Join);
        let exit = self.graph.add_node(Step::Exit);
        self.open = vec![(made, Edge::Lambda)];
        self.frames.push(Frame::Body { exit, raise: exit });
        self.function(node, body, exit);
        self.frames.pop();
        self.open = vec![(made, Edge::Next)];
    }

    /// Adds a jump, which leaves the enclosing constructs through their `finally` blocks until it meets its target.
    fn jump(&mut self, kind: Kind, label: Option<&str>) {
        let mut left = Vec::new();
        while let Some(frame) = self.frames.pop() {
            let target = match (&frame, kind) {
                (Frame::Body { raise, .. }, Kind::Throw) => Some(*raise),
                (Frame::Body { exit, .. }, _) => Some(*exit),
                (Frame::Handler(handler), Kind::Throw) => Some(*handler),
                (Frame::Label { name, end }, Kind::Break) if label == Some(name) => Some(*end),
                (Frame::Loop { end, .. } | Frame::Switch { end, .. }, Kind::Break) if label.is_none() => Some(*end),
                (Frame::Switch { is_expression: true, end }, Kind::Yield) => Some(*end),
                (Frame::Loop { statement, next, .. }, Kind::Continue) => {
                    let mut labels = statement.ancestors().take_while(|outer| outer.is(Kind::Labeled));
                    (label.is_none() || labels.any(|outer| outer.first().map(Node::text) == label)).then_some(*next)
                }
                (Frame::Finally(block), _) => {
                    self.visit(*block);
                    None
                }
                _ => None,
            };
            left.push(frame);
            if let Some(target) = target {
                self.go_to(target);
                break;
            }
        }
        self.frames.extend(left.into_iter().rev());
    }

    fn step(&mut self, step: Step) -> NodeIndex {
        let added = self.graph.add_node(step);
        self.pass(added);
        added
    }

    fn pass(&mut self, step: NodeIndex) {
        self.go_to(step);
        self.open.push((step, Edge::Next));
    }

    fn go_to(&mut self, target: NodeIndex) {
        for (from, edge) in self.open.drain(..) {
            self.graph.add_edge(from, target, edge);
        }
    }
}
