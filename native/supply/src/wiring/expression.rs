//! The expressions that make beans and fill them.

use std::sync::Arc;

use mockless_index::ClassIndex;
use mockless_model::{Block, BlockKind, BlockParam, ClassName, Code, Literal, MethodInfo, Op, OpKind, Type};

const SET_FIELD: &str = r#"for (#java/lang/Class#<?> type = bean.getClass(); type != null; type = type.getSuperclass()) {
    try {
        #java/lang/reflect/Field# field = type.getDeclaredField(name);
        field.setAccessible(true);
        field.set(bean, value);
        return;
    } catch (#java/lang/ReflectiveOperationException# e) {
        if (type.getSuperclass() == null) {
            throw new #java/lang/IllegalStateException#("Cannot set the field " + name, e);
        }
    }
}"#;

#[derive(Clone)]
pub enum Expression {
    Literal(Literal),
    /// The bean with this position among the nodes.
    Node(usize),
    Op(Arc<Op>, Vec<Expression>),
}

impl Expression {
    pub fn text(text: &str) -> Expression {
        Expression::Literal(Literal::string(text))
    }

    /// A call of a constructor, a static method, or a method of the first argument, whose class `owner` is.
    pub fn call(owner: &Type, method: &MethodInfo, args: Vec<Expression>) -> Expression {
        let member = method.member_of(owner.class_name().expect("only a class has methods"));
        let mut params: Vec<Type> = method.params.iter().map(|param| param.ty.clone()).collect();
        let (kind, returns) = if method.is_constructor() {
            (OpKind::Construct(member), owner)
        } else if method.flags.is_static() {
            (OpKind::CallStatic(member), &method.returns)
        } else {
            params.insert(0, owner.clone());
            (OpKind::Call(member), &method.returns)
        };
        Expression::Op(Op::new(kind, params, returns), args)
    }

    /// A call of the constructor or static method with this name whose descriptor starts with `params`.
    pub fn of_class(index: &ClassIndex, class: &str, name: &str, params: &str, arg: Literal) -> Option<Expression> {
        let info = index.class(&ClassName::new(class))?;
        let method = info.methods.iter().find(|it| &*it.name == name && it.descriptor.starts_with(params))?;
        Some(Expression::call(&Type::class(class), method, vec![Expression::Literal(arg)]))
    }

    pub fn of_block(block: Arc<Block>, args: Vec<Expression>) -> Expression {
        let params = block.params.iter().map(|param| param.ty.clone()).collect();
        Expression::Op(Op::new(OpKind::Block(block.clone()), params, &block.returns), args)
    }

    /// A list, set or array of these elements, or `None` if `ty` is none of those.
    pub fn collection(ty: &Type, elements: Vec<Expression>) -> Option<Expression> {
        let element = element(ty)?;
        let of = |class: &str| Type::Class(ClassName::new(class), vec![element.clone()]);
        let (kind, returns) = match ty {
            Type::Array(_) => (OpKind::ArrayOf, ty.clone()),
            _ if ty.is_class("java/util/Set") => (OpKind::SetOf, of("java/util/Set")),
            _ => (OpKind::ListOf, of("java/util/List")),
        };
        Some(Expression::Op(Op::new(kind, vec![element], &returns), elements))
    }

    /// Sets a private field. The emitter calls spring-test in place of this helper, if the project has that.
    pub fn set_field(bean: usize, name: &str, value: Expression) -> Expression {
        let mut helper = block(Block::FIELD_SETTER, Type::Void, Code::template(SET_FIELD));
        let params = [("bean", Type::object()), ("name", Type::string()), ("value", Type::object())];
        helper.params = params.map(|(name, ty)| BlockParam { name: name.to_owned(), ty, original: None }).into();
        Expression::of_block(Arc::new(helper), vec![Expression::Node(bean), Expression::text(name), value])
    }

    /// The beans that it mentions.
    pub fn nodes(&self) -> Vec<usize> {
        match self {
            Expression::Literal(_) => Vec::new(),
            Expression::Node(node) => vec![*node],
            Expression::Op(_, args) => args.iter().flat_map(Expression::nodes).collect(),
        }
    }
}

/// The type of the elements of a list, set or array.
pub fn element(ty: &Type) -> Option<Type> {
    let is_collection = ["java/util/List", "java/util/Set", "java/util/Collection"].iter().any(|it| ty.is_class(it));
    match ty {
        Type::Array(element) => Some((**element).clone()),
        _ if is_collection => ty.arguments().first().map(Type::without_wildcard),
        _ => None,
    }
}

pub fn block(name: &str, returns: Type, body: Code) -> Block {
    let (name, params, declarations) = (name.to_owned(), Vec::new(), Vec::new());
    Block { name, kind: BlockKind::Wiring, params, returns, body, throws: false, declarations, clean_up: None }
}

/// The helper that sets a private field, as a member of the test class.
pub fn set_field_declaration() -> Code {
    let head =
        "private static void setField(#java/lang/Object# bean, #java/lang/String# name, #java/lang/Object# value)";
    Code::template(&format!("{head} {{\n    {}\n}}", SET_FIELD.replace('\n', "\n    ")))
}
