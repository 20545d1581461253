//! Decides which statements get a line of their own, and which are inlined where they are used.

use mockless_index::ClassIndex;
use mockless_model::{Arg, BlockKind, Expected, FieldInfo, LambdaBody, Literal, OpKind, TestCase, Type};

use super::BodyOptions;
use crate::assertion::reads_twice;
use crate::callee::{Callee, has_effect, receiver_type};

/// An argument that takes more calls than this to build gets a variable, which reads better than deep nesting.
const MOST_NESTED_CALLS: usize = 2;
const LONGEST_REPEATED_STRING: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// The statement is left out, since it has no effect and nothing needs its value.
    Nowhere,
    /// The statement's expression is written inside each statement that uses it.
    Inline,
    /// The statement has a line of its own, and no variable.
    Line,
    Variable,
}

/// Chooses a place for each statement. The order of evaluation is kept: a statement that can have or see a side effect
/// is only inlined into the one that runs next.
pub fn places(
    index: &ClassIndex,
    package: &str,
    test: &TestCase,
    callees: &[Option<Callee>],
    options: &BodyOptions,
) -> Vec<Placement> {
    let statements = &test.program.statements;
    let mut facts = Facts { index, package, test, callees, options, uses: vec![Vec::new(); statements.len()] };
    let mut places = vec![Placement::Nowhere; statements.len()];
    for at in (0..statements.len()).rev() {
        if has_effect(&statements[at].op)
            || test.expected.contains_key(&at)
            || !facts.uses[at].is_empty()
            || facts.is_compared(at)
            || options.result == Some(at)
        {
            places[at] = if facts.needs_name(at) { Placement::Variable } else { Placement::Line };
            for (position, var) in statements[at].args.iter().enumerate().filter_map(|(n, arg)| Some((n, arg.var()?))) {
                facts.uses[var].push(Use { statement: at, position });
            }
        }
    }

    let mut lines: Vec<usize> = Vec::new();
    let mut calls = vec![0; statements.len()];
    for at in 0..statements.len() {
        if places[at] == Placement::Nowhere {
            continue;
        }
        let mut is_ordered = facts.is_ordered(at);
        calls[at] = usize::from(is_ordered);
        for (position, var) in statements[at].args.iter().enumerate().rev().filter_map(|(n, arg)| Some((n, arg.var()?)))
        {
            let is_call_on_it = statements[at].op.has_receiver() || matches!(statements[at].op.kind, OpKind::Each(_));
            let continues_chain = position == 0 && (is_call_on_it || options.result == Some(at));
            if lines.last() == Some(&var)
                && facts.may_inline(var)
                && (continues_chain || calls[var] <= MOST_NESTED_CALLS)
            {
                lines.pop();
                places[var] = Placement::Inline;
                calls[at] += calls[var];
                is_ordered = true;
            }
        }
        if !is_ordered && facts.may_inline(at) {
            places[at] = Placement::Inline;
        } else {
            lines.push(at);
        }
    }
    place_values_of_requests(&facts, &mut places);
    // Two hash codes are worked out in the assertion that compares them.
    for (&at, expected) in &test.expected {
        if let Expected::EqualTo(var) = *expected
            && var + 1 == at
            && statements[var].op == statements[at].op
            && facts.uses[var].is_empty()
            && !test.expected.contains_key(&var)
        {
            places[var] = Placement::Inline;
        }
    }
    places
}

/// Writes each getter that feeds a request or a check where it is used, and gives its object a name: `owner.getId()`.
fn place_values_of_requests(facts: &Facts, places: &mut [Placement]) {
    let statements = &facts.test.program.statements;
    for exchange in statements.iter().filter(|it| matches!(it.op.kind, OpKind::Exchange(_))) {
        for mut var in exchange.vars().skip(1) {
            while let (OpKind::Call(_), [Arg::Var(receiver)]) = (facts.kind(var), &statements[var].args[..])
                && facts.uses[var].len() == 1
            {
                places[var] = Placement::Inline;
                var = *receiver;
            }
            if !facts.is_constant(var) {
                places[var] = Placement::Variable;
            }
        }
    }
}

/// The field that a statement reads or writes, as its receiver's type sees it.
pub fn field(index: &ClassIndex, test: &TestCase, at: usize) -> Option<FieldInfo> {
    let op = &test.program.statements[at].op;
    let member = op.member()?;
    let owner = Type::Class(member.owner.clone(), Vec::new());
    let owner = if op.has_receiver() { receiver_type(&test.program, at) } else { &owner };
    index.fields(owner).into_iter().map(|found| found.info).find(|field| field.name == member.name)
}

#[derive(Clone, Copy)]
struct Use {
    statement: usize,
    position: usize,
}

struct Facts<'a> {
    index: &'a ClassIndex,
    package: &'a str,
    test: &'a TestCase,
    callees: &'a [Option<Callee>],
    options: &'a BodyOptions,
    uses: Vec<Vec<Use>>,
}

impl Facts<'_> {
    fn kind(&self, at: usize) -> &OpKind {
        &self.test.program.statements[at].op.kind
    }

    /// Whether it matters when the statement runs.
    fn is_ordered(&self, at: usize) -> bool {
        match self.kind(at) {
            OpKind::GetStatic(_) => !self.is_constant(at),
            OpKind::GetField(_) => true,
            // Filling a set calls `hashCode` on its elements, which may change in between.
            OpKind::SetOf => self.test.program.statements[at].vars().any(|var| !self.is_constant(var)),
            _ => has_effect(&self.test.program.statements[at].op),
        }
    }

    /// Whether writing the statement out again gives the same value.
    fn is_constant(&self, at: usize) -> bool {
        let statement = &self.test.program.statements[at];
        match (&statement.op.kind, statement.args.first()) {
            (OpKind::GetStatic(_), _) => field(self.index, self.test, at).is_some_and(|field| field.flags.is_final()),
            (OpKind::Value, Some(Arg::Literal(literal))) => match literal {
                Literal::Bytes(_) | Literal::Chars(_) => false,
                Literal::String(text) => text.units().len() <= LONGEST_REPEATED_STRING,
                Literal::Null | Literal::Class(_) => true,
                _ => !statement.op.returns.is_reference(),
            },
            (kind, _) => matches!(kind, OpKind::Name(_)),
        }
    }

    fn is_compared(&self, at: usize) -> bool {
        self.test.compares_with(at) || self.options.is_named(at)
    }

    fn needs_name(&self, at: usize) -> bool {
        if !self.uses[at].is_empty() || self.is_compared(at) {
            return true;
        }
        match self.test.expected.get(&at) {
            None | Some(Expected::Throws { .. }) => false,
            Some(expected) => {
                let is_act = at == self.test.focus && self.test.expected.range(at + 1..).next().is_some();
                is_act || !self.has_its_declared_type(at) || (at == self.test.focus && reads_twice(expected))
            }
        }
    }

    fn may_inline(&self, at: usize) -> bool {
        let is_constant = self.is_constant(at);
        let is_named_already = is_constant && matches!(self.kind(at), OpKind::GetStatic(_) | OpKind::Name(_));
        at != self.test.focus
            && self.options.result != Some(at)
            && !self.test.expected.contains_key(&at)
            && (is_named_already || !self.is_compared(at))
            && (is_constant || self.uses[at].len() == 1)
            && self.uses[at].iter().all(|&usage| self.fits(at, usage, is_constant))
    }

    fn fits(&self, at: usize, usage: Use, is_constant: bool) -> bool {
        let user = &self.test.program.statements[usage.statement].op;
        let leading = self.callees[usage.statement].as_ref().map_or(usize::from(user.has_receiver()), |c| c.leading);
        let is_receiver = usage.position < leading;
        // Only a constant may move into a lambda, since its body runs later and any number of times.
        let is_deferred = matches!(user.kind, OpKind::Lambda { .. });
        let is_subject = is_receiver && usage.statement == self.test.focus;
        if (is_deferred || is_subject) && !is_constant {
            return false;
        }
        // A call on an object stays out of `assertThrows`, where a reader could not tell which of the two throws.
        let throws = matches!(self.test.expected.get(&usage.statement), Some(Expected::Throws { .. }));
        if throws && matches!(self.kind(at), OpKind::Call(_)) {
            return false;
        }
        match self.kind(at) {
            OpKind::Lambda { .. } => !is_receiver && self.gives_lambda_its_type(at, usage),
            OpKind::ListOf | OpKind::SetOf | OpKind::ArrayOf | OpKind::ArrayOfLength => !is_receiver,
            OpKind::Block(block) if is_receiver && matches!(block.kind, BlockKind::TempFile { .. }) => false,
            // A literal can always be inlined as an argument, since the call adds any cast that its overload needs.
            OpKind::Value if !is_receiver && self.callees[usage.statement].is_some() => true,
            _ => self.has_its_declared_type(at),
        }
    }

    fn gives_lambda_its_type(&self, at: usize, usage: Use) -> bool {
        let lambda = self.test.program.type_of(at).erased();
        match (&self.callees[usage.statement], self.kind(usage.statement)) {
            (Some(callee), _) => {
                // `x -> x` needs a variable when passed to a generic method, since javac does not infer from it that
                // its two types are the same.
                let is_identity = matches!(self.kind(at), OpKind::Lambda { body: LambdaBody::FirstParameter, .. });
                (callee.variables.is_empty() || !is_identity)
                    && !callee.has_competing_overload()
                    && callee.formals.get(usage.position - callee.leading) == Some(&lambda)
            }
            (None, OpKind::Block(block)) => block.params[usage.position].ty.erased() == lambda,
            _ => false,
        }
    }

    /// Whether the bare expression has the type of the variable, and not a narrower or an inaccessible one.
    fn has_its_declared_type(&self, at: usize) -> bool {
        let statement = &self.test.program.statements[at];
        let actual = match (&statement.op.kind, &self.callees[at]) {
            (OpKind::Construct(member), _) => return statement.op.returns.class_name() == Some(&member.owner),
            (OpKind::Call(_) | OpKind::CallStatic(_), Some(callee)) => {
                Some(callee.method.returns.substitute(&callee.bindings()))
            }
            (OpKind::GetField(_) | OpKind::GetStatic(_), _) => field(self.index, self.test, at).map(|field| field.ty),
            (OpKind::Value, _) => match &statement.args[0] {
                Arg::Var(var) => Some(self.test.program.type_of(*var).clone()),
                Arg::Literal(literal) => literal.ty(),
            },
            (OpKind::Block(block), _) => Some(block.returns.clone()),
            (OpKind::Lambda { .. }, _) => None,
            _ => return true,
        };
        let is_accessible = |ty: &Type| ty.class_name().is_none_or(|name| self.index.is_accessible(name, self.package));
        match actual {
            Some(Type::Extends(bound)) => *bound == statement.op.returns,
            Some(Type::Wildcard) => statement.op.returns == Type::object(),
            Some(actual) => actual == statement.op.returns && is_accessible(&actual),
            None => false,
        }
    }
}
