//! Test cases, built as the search would build them.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use mockless_index::ClassIndex;
use mockless_model::{
    Arg, Bindings, Block, ClassName, Expected, LambdaBody, Literal, MethodInfo, Op, OpKind, Primitive, Program,
    TestCase, Text, Type,
};

pub const NULL: Literal = Literal::Null;

/// Arguments from variables (`usize`), literals and Rust values.
#[macro_export]
macro_rules! args {
    ($($value:expr),* $(,)?) => { vec![$($crate::support::IntoArg::arg($value)),*] };
}

pub trait IntoArg {
    fn arg(self) -> Arg;
}

macro_rules! literal_args {
    ($($rust:ty => $literal:expr),*) => {
        $(impl IntoArg for $rust { fn arg(self) -> Arg { Arg::Literal($literal(self)) } })*
    };
}

literal_args!(Literal => Literal::from, &str => Literal::string, bool => Literal::Boolean, i8 => Literal::Byte,
    i16 => Literal::Short, i32 => Literal::Int, i64 => Literal::Long, f32 => Literal::Float, f64 => Literal::Double);

impl IntoArg for usize {
    fn arg(self) -> Arg {
        Arg::Var(self)
    }
}

pub fn equals(value: impl IntoArg) -> Expected {
    let Arg::Literal(literal) = value.arg() else { panic!("not a literal") };
    Expected::Equals(literal)
}

pub fn throws(class: &str, message: Option<&str>) -> Expected {
    Expected::throws(ClassName::new(class), message.map(Text::from))
}

/// Reads `java.util.Map<String, int[]>`. A capitalised name without a package is from `java.lang`, unless it starts
/// with a dot, which stands for the default package.
pub fn ty(text: &str) -> Type {
    let text = text.trim();
    if let Some(element) = text.strip_suffix("[]") {
        return Type::array(ty(element));
    }
    if let Some(bound) = text.strip_prefix('?') {
        return bound.strip_prefix(" extends").map_or(Type::Wildcard, |bound| Type::Extends(Box::new(ty(bound))));
    }
    if let Some(primitive) = Primitive::ALL.into_iter().find(|primitive| primitive.keyword() == text) {
        return Type::Primitive(primitive);
    }
    let (name, arguments) = text.strip_suffix('>').and_then(|text| text.split_once('<')).unwrap_or((text, ""));
    let name = if name.contains('.') { name.trim_start_matches('.').to_owned() } else { format!("java.lang.{name}") };
    Type::Class(ClassName::new(&name), arguments.split(',').filter(|part| !part.is_empty()).map(ty).collect())
}

/// Each method adds a statement and returns its variable. A method is selected by its name, followed by as much of
/// its descriptor as it takes, and preceded by any type arguments: `<String>of(Ljava/lang/Object;)`.
pub struct Case<'a> {
    index: &'a ClassIndex,
    package: &'a str,
    program: Program,
    expected: BTreeMap<usize, Expected>,
}

impl<'a> Case<'a> {
    pub fn new(index: &'a ClassIndex, package: &'a str) -> Self {
        Case { index, package, program: Program::default(), expected: BTreeMap::new() }
    }

    pub fn construct(&mut self, class: &str, descriptor: &str, args: Vec<Arg>) -> usize {
        let class = ty(class);
        let info = self.index.class(class.class_name().unwrap()).unwrap();
        let is_meant = |method: &&MethodInfo| method.is_constructor() && method.descriptor.starts_with(descriptor);
        let method = info.methods.iter().filter(is_meant).find(|method| method.params.len() == args.len()).unwrap();
        let bindings: Bindings =
            info.type_params.iter().map(|p| p.name.clone()).zip(class.arguments().to_vec()).collect();
        let params = method.params.iter().map(|param| param.ty.substitute(&bindings)).collect();
        self.push(OpKind::Construct(method.member_of(&info.name)), params, class, vec![], args)
    }

    pub fn call(&mut self, receiver: usize, method: &str, args: Vec<Arg>) -> usize {
        self.invoke(self.program.type_of(receiver).clone(), Some(receiver), method, args)
    }

    pub fn call_static(&mut self, class: &str, method: &str, args: Vec<Arg>) -> usize {
        self.invoke(self.index.class(ty(class).class_name().unwrap()).unwrap().generic_type(), None, method, args)
    }

    pub fn constant(&mut self, class: &str, name: &str) -> usize {
        let field = self.index.fields(&ty(class)).into_iter().find(|field| &*field.info.name == name).unwrap();
        self.push(OpKind::GetStatic(field.info.member_of(&field.declarer)), vec![], field.info.ty, vec![], vec![])
    }

    /// Reads the field, or writes it if there is a value.
    pub fn field(&mut self, receiver: usize, name: &str, value: Vec<Arg>) -> usize {
        let owner = self.program.type_of(receiver).clone();
        let field = self.index.fields(&owner).into_iter().find(|field| &*field.info.name == name).unwrap().info;
        let member = field.member_of(owner.class_name().unwrap());
        match value.is_empty() {
            true => self.push(OpKind::GetField(member), vec![owner], field.ty, vec![], vec![Arg::Var(receiver)]),
            false => self.push(
                OpKind::SetField(member),
                vec![owner, field.ty],
                Type::Void,
                vec![],
                [vec![Arg::Var(receiver)], value].concat(),
            ),
        }
    }

    /// For the kinds that refer to no member.
    pub fn make(&mut self, kind: OpKind, result: &str, args: Vec<Arg>) -> usize {
        let result = ty(result);
        let param = match (&kind, &result) {
            (OpKind::ArrayOf, Type::Array(element)) => (**element).clone(),
            (OpKind::ListOf | OpKind::SetOf, _) => result.arguments()[0].clone(),
            (OpKind::ArrayOfLength, _) => Type::INT,
            (OpKind::Cast, _) => Type::object(),
            _ => result.clone(),
        };
        self.push(kind, vec![param], result, vec![], args)
    }

    pub fn lambda(&mut self, interface: &str, body: LambdaBody, args: Vec<Arg>) -> usize {
        let method = self.index.functional_method(&ty(interface)).unwrap();
        let kind = OpKind::Lambda { method: method.info.member_of(&method.declarer), body };
        self.push(kind, vec![method.info.returns; args.len()], ty(interface), vec![], args)
    }

    pub fn block(&mut self, block: &Block, args: Vec<Arg>) -> usize {
        let params = block.params.iter().map(|param| param.ty.clone()).collect();
        self.push(OpKind::Block(Arc::new(block.clone())), params, block.returns.clone(), vec![], args)
    }

    /// Of the latest statement.
    pub fn expect(&mut self, expected: Expected) {
        self.expected.insert(self.program.len() - 1, expected);
    }

    pub fn about(self, focus: usize) -> TestCase {
        TestCase::new(self.program, focus, self.expected)
    }

    /// Ends a test that is about its last statement.
    pub fn gives(mut self, expected: Expected) -> TestCase {
        self.expect(expected);
        let focus = self.program.len() - 1;
        self.about(focus)
    }

    fn invoke(&mut self, owner: Type, receiver: Option<usize>, selector: &str, args: Vec<Arg>) -> usize {
        let (witness, selector) = selector.split_at(selector.rfind('>').map_or(0, |at| at + 1));
        let type_args = ty(&format!("Object{witness}")).arguments().to_vec();
        let is_meant = |method: &MethodInfo| {
            let rest = selector.strip_prefix(&*method.name);
            method.params.len() == args.len()
                && rest.is_some_and(|descriptor| method.descriptor.starts_with(descriptor))
        };
        let method = self.index.methods(&owner).into_iter().map(|found| found.info).find(is_meant).expect(selector);
        let bindings: Bindings = method.type_params.iter().map(|p| p.name.clone()).zip(type_args.clone()).collect();
        let params = method.params.iter().map(|param| param.ty.substitute(&bindings));
        let params = receiver.map(|_| owner.clone()).into_iter().chain(params).collect();
        let returns = self.index.nameable(&method.returns.substitute(&bindings), self.package);
        let member = method.member_of(owner.class_name().unwrap());
        let kind = if receiver.is_some() { OpKind::Call(member) } else { OpKind::CallStatic(member) };
        self.push(kind, params, returns, type_args, receiver.map(Arg::Var).into_iter().chain(args).collect())
    }

    fn push(&mut self, kind: OpKind, params: Vec<Type>, returns: Type, type_args: Vec<Type>, args: Vec<Arg>) -> usize {
        let mut hasher = DefaultHasher::new();
        (&kind, &params, &returns).hash(&mut hasher);
        self.program.push(&Arc::new(Op { id: hasher.finish() as u32, kind, params, returns, type_args }), args)
    }
}
