use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Block, Exchange, Literal, Member, Request, Type};

/// Straight-line Java as typed data. Statement `i` defines variable `i`, unless its operation returns `void`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Program {
    pub statements: Vec<Statement>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Statement {
    pub op: Arc<Op>,
    /// Each argument is assignable to its parameter's type, by subtyping, boxing or unboxing.
    pub args: Vec<Arg>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Arg {
    /// The result of an earlier statement.
    Var(usize),
    Literal(Literal),
}

/// Something that a statement can do, with every type variable already chosen.
/// All of its types can be written, and accessed, from the test's package.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Op {
    /// The id is unique among the operations of one search, so `Hash` uses no other field.
    pub id: u32,
    pub kind: OpKind,
    /// A receiver or outer instance comes first. An operation that lists elements, like an array, has just their type.
    pub params: Vec<Type>,
    pub returns: Type,
    /// What a generic method's own type variables stand for.
    pub type_args: Vec<Type>,
}

/// What an operation does. A [`Member`]'s owner here is the class that source would name, which may only inherit it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum OpKind {
    Construct(Member),
    CallStatic(Member),
    Call(Member),
    /// Reads a static field, which may be an enum constant.
    GetStatic(Member),
    GetField(Member),
    SetField(Member),
    /// Gives its argument unchanged, in order to name a literal or to assert on a variable again.
    Value,
    /// `(T) x`
    Cast,
    /// `new T[] {a, b}`
    ArrayOf,
    /// `new T[n]`
    ArrayOfLength,
    /// `new ArrayList<>(Arrays.asList(a, b))`
    ListOf,
    /// `new LinkedHashSet<>(Arrays.asList(a, b))`
    SetOf,
    /// `list.stream().map(Item::getter).collect(toList())`, of a list or an array.
    Each(Member),
    /// An implementation of the functional interface that the operation returns; `method` is its abstract method.
    Lambda {
        method: Member,
        body: LambdaBody,
    },
    /// A call to a helper method of the test class.
    Block(Arc<Block>),
    /// Reads a field or a parameter of the test. It arises only when tests are printed, so the search never runs one.
    Name(Arc<str>),
    /// Sends a request, or checks its response. It arises only in finished tests, so the search never runs one.
    Exchange(Arc<Exchange>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum LambdaBody {
    /// `x -> {}`
    Nothing,
    /// `x -> value`, where the value is the statement's one argument.
    Constant,
    /// `x -> x`
    FirstParameter,
}

impl OpKind {
    pub fn is_copy_of(&self) -> bool {
        matches!(self, OpKind::CallStatic(member) if member.owner.is("java/util/Arrays") && &*member.name == "copyOf")
    }

    /// Whether it is `Array.get(array, index)`, which stands for `array[index]` and is printed so.
    pub fn is_element(&self) -> bool {
        matches!(self, OpKind::CallStatic(member) if member.owner.is("java/lang/reflect/Array") && &*member.name == "get")
    }
}

impl Op {
    /// An operation that belongs to no search, and so has no id of its own.
    pub fn new(kind: OpKind, params: Vec<Type>, returns: &Type) -> Arc<Op> {
        Arc::new(Op { id: u32::MAX, kind, params, returns: returns.clone(), type_args: Vec::new() })
    }

    pub fn named(name: &str, ty: &Type) -> Arc<Op> {
        Op::new(OpKind::Name(name.into()), Vec::new(), ty)
    }

    pub fn member(&self) -> Option<&Member> {
        match &self.kind {
            OpKind::Construct(member)
            | OpKind::CallStatic(member)
            | OpKind::Call(member)
            | OpKind::GetStatic(member)
            | OpKind::GetField(member)
            | OpKind::SetField(member) => Some(member),
            _ => None,
        }
    }

    /// See [`crate::BlockKind::is_single`].
    pub fn is_single(&self) -> bool {
        matches!(&self.kind, OpKind::Block(block) if block.kind.is_single())
    }

    pub fn request(&self) -> Option<&Request> {
        let OpKind::Exchange(exchange) = &self.kind else { return None };
        if let Exchange::Request(request) = &**exchange { Some(request) } else { None }
    }

    pub fn has_receiver(&self) -> bool {
        matches!(self.kind, OpKind::Call(_) | OpKind::GetField(_) | OpKind::SetField(_) | OpKind::Exchange(_))
    }

    /// Whether only the sign of the result has a meaning, as for `compareTo`.
    pub fn is_comparison(&self) -> bool {
        self.returns == Type::INT && self.member().is_some_and(|member| member.name.starts_with("compare"))
    }

    pub fn takes_any_number(&self) -> bool {
        matches!(self.kind, OpKind::ArrayOf | OpKind::ListOf | OpKind::SetOf)
    }

    /// The type that argument `position` must have.
    pub fn param(&self, position: usize) -> &Type {
        &self.params[if self.takes_any_number() { 0 } else { position }]
    }
}

impl std::hash::Hash for Op {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl Statement {
    pub fn vars(&self) -> impl Iterator<Item = usize> + '_ {
        self.args.iter().filter_map(Arg::var)
    }

    pub fn receiver(&self) -> Option<usize> {
        if self.op.has_receiver() { self.args.first()?.var() } else { None }
    }

    /// The field or parameter that the statement reads, if that is all that it does.
    pub fn name(&self) -> Option<&str> {
        if let OpKind::Name(name) = &self.op.kind { Some(name) } else { None }
    }
}

impl Arg {
    pub fn var(&self) -> Option<usize> {
        match self {
            Arg::Var(var) => Some(*var),
            Arg::Literal(_) => None,
        }
    }

    /// The same argument in a program whose statements have moved.
    pub fn renumbered(&self, new: impl Fn(usize) -> usize) -> Arg {
        self.var().map_or_else(|| self.clone(), |var| Arg::Var(new(var)))
    }
}

impl Program {
    pub fn len(&self) -> usize {
        self.statements.len()
    }

    pub fn is_empty(&self) -> bool {
        self.statements.is_empty()
    }

    /// Appends a statement and returns its variable.
    pub fn push(&mut self, op: &Arc<Op>, args: Vec<Arg>) -> usize {
        self.statements.push(Statement { op: op.clone(), args });
        self.len() - 1
    }

    /// Appends the statements of another program, and returns the number that was added to each of its variables.
    pub fn append(&mut self, other: &Program) -> usize {
        let shift = self.len();
        for statement in &other.statements {
            self.push(&statement.op, statement.args.iter().map(|arg| arg.renumbered(|var| var + shift)).collect());
        }
        shift
    }

    pub fn type_of(&self, var: usize) -> &Type {
        &self.statements[var].op.returns
    }

    pub fn is_used(&self, var: usize) -> bool {
        self.statements[var + 1..].iter().any(|statement| statement.vars().any(|used| used == var))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operations_of_two_searches_that_share_an_id_are_not_equal() {
        let op = |kind| Op { id: 1, kind, params: Vec::new(), returns: Type::object(), type_args: Vec::new() };

        assert_eq!(op(OpKind::ListOf), op(OpKind::ListOf));
        assert_ne!(op(OpKind::ListOf), op(OpKind::SetOf));
    }
}
