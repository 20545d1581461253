use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Primitive, Type};

/// A value that Java can write in one expression. Equality is by bits, so NaN equals itself and -0.0 is not 0.0.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Literal {
    Null,
    Boolean(bool),
    Byte(i8),
    Char(u16),
    Short(i16),
    Int(i32),
    Long(i64),
    Float(#[serde(with = "as_text")] f32),
    Double(#[serde(with = "as_text")] f64),
    String(Text),
    /// A class literal such as `Foo.class`. The type is erased.
    Class(Type),
    /// An array expression, which gives a new `byte[]` each time that it is evaluated.
    Bytes(Arc<[u8]>),
    /// An array expression, which gives a new `char[]` each time that it is evaluated.
    Chars(Text),
}

/// A Java string: UTF-16, in which lone surrogates are legal.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Text(pub Arc<[u16]>);

/// Stores a floating-point number as text, because JSON has no NaN and no infinity.
mod as_text {
    use std::fmt::LowerExp;
    use std::num::ParseFloatError;
    use std::str::FromStr;

    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(number: &impl LowerExp, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(&format_args!("{number:e}"))
    }

    pub fn deserialize<'de, T: FromStr<Err = ParseFloatError>, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
        String::deserialize(from)?.parse().map_err(de::Error::custom)
    }
}

impl Literal {
    pub fn string(text: &str) -> Literal {
        Literal::String(Text::from(text))
    }

    pub fn text(&self) -> Option<Text> {
        if let Literal::String(text) = self { Some(text.clone()) } else { None }
    }

    /// The type of the expression; `null` has none.
    pub fn ty(&self) -> Option<Type> {
        Some(match self {
            Literal::Null => return None,
            Literal::String(_) => Type::string(),
            Literal::Class(ty) => Type::Class(crate::ClassName::new("java/lang/Class"), vec![ty.boxed()]),
            Literal::Bytes(_) => Type::array(Type::Primitive(Primitive::Byte)),
            Literal::Chars(_) => Type::array(Type::Primitive(Primitive::Char)),
            number => Type::Primitive(number.bits()?.0),
        })
    }

    /// The kind and bit pattern of a primitive; integers are sign-extended.
    pub fn bits(&self) -> Option<(Primitive, i64)> {
        Some(match *self {
            Literal::Boolean(value) => (Primitive::Boolean, value.into()),
            Literal::Byte(value) => (Primitive::Byte, value.into()),
            Literal::Char(value) => (Primitive::Char, value.into()),
            Literal::Short(value) => (Primitive::Short, value.into()),
            Literal::Int(value) => (Primitive::Int, value.into()),
            Literal::Long(value) => (Primitive::Long, value),
            Literal::Float(value) => (Primitive::Float, value.to_bits().into()),
            Literal::Double(value) => (Primitive::Double, value.to_bits() as i64),
            _ => return None,
        })
    }
}

impl PartialEq for Literal {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Literal::Null, Literal::Null) => true,
            (Literal::String(a), Literal::String(b)) | (Literal::Chars(a), Literal::Chars(b)) => a == b,
            (Literal::Class(a), Literal::Class(b)) => a == b,
            (Literal::Bytes(a), Literal::Bytes(b)) => a == b,
            _ => self.bits().is_some() && self.bits() == other.bits(),
        }
    }
}

impl Eq for Literal {}

impl Hash for Literal {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Literal::String(text) | Literal::Chars(text) => text.hash(state),
            Literal::Class(ty) => ty.hash(state),
            Literal::Bytes(bytes) => bytes.hash(state),
            other => other.bits().hash(state),
        }
    }
}

impl Text {
    pub fn units(&self) -> &[u16] {
        &self.0
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Text(text.encode_utf16().collect())
    }
}

impl From<Vec<u16>> for Text {
    fn from(units: Vec<u16>) -> Self {
        Text(units.into())
    }
}

/// Lone surrogates are shown as U+FFFD.
impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf16_lossy(&self.0))
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.to_string())
    }
}
