//! Puts the beans in an order in which they can be made, and writes the blocks that give them to the search.

use std::collections::BTreeSet;
use std::sync::Arc;

use mockless_model::{Arg, Bean, Block, BlockKind, BlockParam, Code, Graph, Literal, Member, Op, Program, Type};

use super::expression::{Expression, block};
use super::nodes::Nodes;
use super::upper_first;

/// The graph's block, and then one for each bean that a test may use. The first of those is the first root.
pub fn blocks(nodes: &Nodes, entries: &[Member]) -> Vec<Block> {
    let reached = nodes.reached(entries);
    let is_needed =
        |node: usize, step: usize| nodes.all[node].needs(&nodes.all[node].steps[step], &reached, nodes.container);
    let mut writer = Writer {
        nodes,
        is_needed: &is_needed,
        graph: Graph::default(),
        params: Vec::new(),
        states: vec![State::New; nodes.all.len()],
        late: Vec::new(),
        owners: Vec::new(),
    };
    nodes.roots.iter().for_each(|root| _ = writer.node(*root));
    while let Some((node, step)) = writer.late.pop() {
        writer.step(node, step);
    }
    writer.graph.needs = entries.iter().map(|entry| (entry.clone(), writer.statements_for(entry))).collect();

    let Writer { mut graph, params, states, .. } = writer;
    let array = Type::array(Type::object());
    let mut blocks = Vec::new();
    for (node, state) in nodes.all.iter().zip(states) {
        let State::Made(statement) = state else { continue };
        if node.making.is_none() {
            continue;
        }
        if node.is_offered {
            let mut body = Code::default();
            body.text("return (").ty(&node.ty).text(&format!(") beans[{}];", graph.beans.len()));
            let params = vec![BlockParam { name: "beans".to_owned(), ty: array.clone(), original: None }];
            blocks.push(Block {
                kind: BlockKind::Bean(graph.beans.len()),
                params,
                ..block(&node.name, node.ty.clone(), body)
            });
        }
        graph.beans.push(Bean { name: node.name.clone(), statement });
    }
    if blocks.is_empty() {
        return blocks;
    }
    let index = nodes.container.index;
    let mut called = graph.program.statements.iter().filter_map(|it| index.resolve_method(it.op.member()?));
    let throws = called.any(|method| !method.info.throws.is_empty());
    let name = format!("wire{}", upper_first(&blocks[0].name));
    let kind = BlockKind::Graph(Arc::new(graph));
    blocks.insert(0, Block { kind, params, throws, ..block(&name, array, Code::default()) });
    blocks
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    New,
    /// The arguments of its constructor are being made.
    Started,
    Made(usize),
}

struct Writer<'w> {
    nodes: &'w Nodes<'w>,
    is_needed: &'w dyn Fn(usize, usize) -> bool,
    graph: Graph,
    params: Vec<BlockParam>,
    states: Vec<State>,
    /// The steps that wait for a bean which needs their own bean first.
    late: Vec<(usize, usize)>,
    /// The statement of each step that has been written, with its node and its position there.
    owners: Vec<(usize, usize, usize)>,
}

impl Writer<'_> {
    /// Writes a bean after those that it needs, so that its own statements stand together.
    fn node(&mut self, node: usize) -> Arg {
        match self.states[node] {
            State::Made(statement) => return Arg::Var(statement),
            // Two constructors need each other, which only a container's proxy could solve.
            State::Started => return Arg::Literal(Literal::Null),
            State::New => self.states[node] = State::Started,
        }
        let all = &self.nodes.all;
        let steps: Vec<usize> = (0..all[node].steps.len()).filter(|&step| (self.is_needed)(node, step)).collect();
        let injected = steps.iter().filter_map(|&step| all[node].steps[step].expression.as_ref());
        for other in injected.chain(&all[node].making).flat_map(Expression::nodes) {
            if !self.is_leaf(other) && !self.is_made_from(other, &mut BTreeSet::new()) {
                self.node(other);
            }
        }
        let made = match &all[node].making {
            Some(making) => self.expression(making),
            None => self.parameter(node),
        };
        self.states[node] = made.var().map_or(State::New, State::Made);
        for step in steps {
            let needed = all[node].steps[step].expression.iter().flat_map(Expression::nodes);
            if needed.into_iter().any(|other| self.is_made_from(other, &mut BTreeSet::new())) {
                self.late.insert(0, (node, step));
            } else {
                self.step(node, step);
            }
        }
        made
    }

    /// Whether the bean is one expression, which can stand where it is used.
    fn is_leaf(&self, node: usize) -> bool {
        let node = &self.nodes.all[node];
        node.steps.iter().all(|it| it.expression.is_none()) && node.making.iter().all(|it| it.nodes().is_empty())
    }

    /// Whether making the bean takes one that is started and not yet made.
    fn is_made_from(&self, node: usize, seen: &mut BTreeSet<usize>) -> bool {
        let inputs = self.nodes.all[node].making.iter().flat_map(Expression::nodes);
        match self.states[node] {
            State::New => seen.insert(node) && inputs.into_iter().any(|input| self.is_made_from(input, seen)),
            state => state == State::Started,
        }
    }

    fn step(&mut self, node: usize, step: usize) {
        let nodes = self.nodes;
        if let Some(statement) =
            nodes.all[node].steps[step].expression.as_ref().and_then(|it| self.expression(it).var())
        {
            self.owners.push((statement, node, step));
        }
    }

    fn expression(&mut self, expression: &Expression) -> Arg {
        match expression {
            Expression::Literal(literal) => Arg::Literal(literal.clone()),
            Expression::Node(node) => self.node(*node),
            Expression::Op(op, args) => {
                let args = args.iter().map(|arg| self.expression(arg)).collect();
                Arg::Var(self.graph.program.push(op, args))
            }
        }
    }

    fn parameter(&mut self, node: usize) -> Arg {
        let (mut name, ty) = (self.nodes.all[node].name.clone(), &self.nodes.all[node].ty);
        while self.params.iter().any(|param| param.name == name) {
            name = format!("other{}", upper_first(&name));
        }
        self.params.push(BlockParam { name: name.clone(), ty: ty.clone(), original: None });
        Arg::Var(self.graph.program.push(&Op::named(&name, ty), Vec::new()))
    }

    /// The statements that a call of this method needs.
    fn statements_for(&self, entry: &Member) -> Vec<usize> {
        let (nodes, program): (_, &Program) = (self.nodes, &self.graph.program);
        let reached = nodes.reached(std::slice::from_ref(entry));
        let made = |node: usize| if let State::Made(statement) = self.states[node] { Some(statement) } else { None };
        let mut pending: Vec<usize> = nodes.roots.iter().filter_map(|root| made(*root)).collect();
        let mut needed = BTreeSet::new();
        while let Some(statement) = pending.pop() {
            if !needed.insert(statement) {
                continue;
            }
            pending.extend(program.statements[statement].vars());
            for &(own, node, step) in self.owners.iter().filter(|(_, node, _)| made(*node) == Some(statement)) {
                if nodes.all[node].needs(&nodes.all[node].steps[step], &reached, nodes.container) {
                    pending.push(own);
                }
            }
        }
        needed.into_iter().collect()
    }
}
