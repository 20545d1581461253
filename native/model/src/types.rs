use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::ClassName;

/// A Java type, with its type arguments.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Type {
    Void,
    Primitive(Primitive),
    /// A generic class with no arguments is raw. The arguments of an enclosing class are not kept.
    Class(ClassName, Vec<Type>),
    Array(Box<Type>),
    Variable(Arc<str>),
    /// `?`
    Wildcard,
    /// `? extends T`
    Extends(Box<Type>),
    /// `? super T`
    Super(Box<Type>),
}

/// What each type variable stands for.
pub type Bindings = BTreeMap<Arc<str>, Type>;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TypeParam {
    pub name: Arc<str>,
    /// The upper bounds. There is at least one, since an unbounded variable has `Object`.
    pub bounds: Vec<Type>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Primitive {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
}

impl Type {
    pub const INT: Type = Type::Primitive(Primitive::Int);
    pub const BOOLEAN: Type = Type::Primitive(Primitive::Boolean);

    pub fn class(name: &str) -> Type {
        Type::Class(ClassName::new(name), Vec::new())
    }

    pub fn object() -> Type {
        Type::class("java/lang/Object")
    }

    pub fn string() -> Type {
        Type::class("java/lang/String")
    }

    pub fn array(element: Type) -> Type {
        Type::Array(Box::new(element))
    }

    pub fn bytes() -> Type {
        Type::array(Type::Primitive(Primitive::Byte))
    }

    pub fn class_name(&self) -> Option<&ClassName> {
        match self {
            Type::Class(name, _) => Some(name),
            _ => None,
        }
    }

    pub fn arguments(&self) -> &[Type] {
        match self {
            Type::Class(_, arguments) => arguments,
            _ => &[],
        }
    }

    pub fn is_class(&self, internal: &str) -> bool {
        self.class_name().is_some_and(|name| name.is(internal))
    }

    pub fn is_reference(&self) -> bool {
        !matches!(self, Type::Void | Type::Primitive(_))
    }

    /// The primitive that this type is or wraps.
    pub fn unboxed(&self) -> Option<Primitive> {
        match self {
            Type::Primitive(primitive) => Some(*primitive),
            Type::Class(name, _) => Primitive::ALL.into_iter().find(|primitive| name.is(primitive.wrapper())),
            _ => None,
        }
    }

    /// The wrapper of a primitive; any other type is its own.
    pub fn boxed(&self) -> Type {
        match self {
            Type::Primitive(primitive) => Type::class(primitive.wrapper()),
            other => other.clone(),
        }
    }

    /// Drops type arguments. A variable becomes `Object`, since its bounds are not known here.
    pub fn erased(&self) -> Type {
        match self {
            Type::Class(name, _) => Type::Class(name.clone(), Vec::new()),
            Type::Array(element) => Type::array(element.erased()),
            Type::Extends(bound) => bound.erased(),
            Type::Variable(_) | Type::Wildcard | Type::Super(_) => Type::object(),
            Type::Void | Type::Primitive(_) => self.clone(),
        }
    }

    /// The JVM's descriptor of the erased type, such as `[Ljava/lang/String;`.
    pub fn descriptor(&self) -> String {
        match self {
            Type::Void => "V".to_owned(),
            Type::Primitive(primitive) => primitive.descriptor().to_string(),
            Type::Class(name, _) => format!("L{};", name.as_str()),
            Type::Array(element) => format!("[{}", element.descriptor()),
            other => other.erased().descriptor(),
        }
    }

    /// Replaces each type variable that `bindings` has, and leaves the others.
    pub fn substitute(&self, bindings: &Bindings) -> Type {
        match self {
            Type::Variable(name) => bindings.get(name).unwrap_or(self).clone(),
            Type::Class(name, arguments) => {
                Type::Class(name.clone(), arguments.iter().map(|argument| argument.substitute(bindings)).collect())
            }
            Type::Array(element) => Type::array(element.substitute(bindings)),
            Type::Extends(bound) => match bound.substitute(bindings) {
                Type::Wildcard | Type::Super(_) => Type::Wildcard,
                nested @ Type::Extends(_) => nested,
                plain => Type::Extends(Box::new(plain)),
            },
            Type::Super(bound) => match bound.substitute(bindings) {
                Type::Wildcard | Type::Extends(_) => Type::Wildcard,
                nested @ Type::Super(_) => nested,
                plain => Type::Super(Box::new(plain)),
            },
            Type::Void | Type::Primitive(_) | Type::Wildcard => self.clone(),
        }
    }

    /// Whether this type, or any type inside it, passes the test.
    pub fn any(&self, test: &mut impl FnMut(&Type) -> bool) -> bool {
        test(self)
            || match self {
                Type::Class(_, arguments) => arguments.iter().any(|argument| argument.any(test)),
                Type::Array(inner) | Type::Extends(inner) | Type::Super(inner) => inner.any(test),
                _ => false,
            }
    }

    pub fn has_variables(&self) -> bool {
        self.any(&mut |part| matches!(part, Type::Variable(_)))
    }

    /// A type to use for this type argument: the bound of a wildcard, or `Object` if it has none.
    pub fn without_wildcard(&self) -> Type {
        match self {
            Type::Extends(bound) | Type::Super(bound) => (**bound).clone(),
            Type::Wildcard => Type::object(),
            exact => exact.clone(),
        }
    }

    pub fn is_wildcard(&self) -> bool {
        matches!(self, Type::Wildcard | Type::Extends(_) | Type::Super(_))
    }
}

/// Prints a type for messages, with binary names. Java source comes from the `emit` crate.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Void => f.write_str("void"),
            Type::Primitive(primitive) => f.write_str(primitive.keyword()),
            Type::Class(name, arguments) if arguments.is_empty() => write!(f, "{name}"),
            Type::Class(name, arguments) => {
                let arguments: Vec<String> = arguments.iter().map(Type::to_string).collect();
                write!(f, "{name}<{}>", arguments.join(", "))
            }
            Type::Array(element) => write!(f, "{element}[]"),
            Type::Variable(name) => f.write_str(name),
            Type::Wildcard => f.write_str("?"),
            Type::Extends(bound) => write!(f, "? extends {bound}"),
            Type::Super(bound) => write!(f, "? super {bound}"),
        }
    }
}

impl Primitive {
    pub const ALL: [Primitive; 8] =
        [Self::Boolean, Self::Byte, Self::Char, Self::Short, Self::Int, Self::Long, Self::Float, Self::Double];

    /// Whether a value of this type may be passed as `other` without a cast (JLS 5.1.2).
    pub fn widens_to(self, other: Primitive) -> bool {
        let is_wider = self < other && self != Primitive::Boolean && other != Primitive::Char;
        self == other || (is_wider && (self, other) != (Primitive::Char, Primitive::Short))
    }

    pub fn keyword(self) -> &'static str {
        self.spellings().0
    }

    pub fn descriptor(self) -> char {
        self.spellings().1
    }

    pub fn wrapper(self) -> &'static str {
        self.spellings().2
    }

    fn spellings(self) -> (&'static str, char, &'static str) {
        match self {
            Self::Boolean => ("boolean", 'Z', "java/lang/Boolean"),
            Self::Byte => ("byte", 'B', "java/lang/Byte"),
            Self::Char => ("char", 'C', "java/lang/Character"),
            Self::Short => ("short", 'S', "java/lang/Short"),
            Self::Int => ("int", 'I', "java/lang/Integer"),
            Self::Long => ("long", 'J', "java/lang/Long"),
            Self::Float => ("float", 'F', "java/lang/Float"),
            Self::Double => ("double", 'D', "java/lang/Double"),
        }
    }
}
