//! Generic signatures (JVMS 4.7.9.1). A descriptor is a signature without generics, so this reads both.

use mockless_model::{ClassName, Primitive, Type, TypeParam};

use super::{Malformed, Result};
use crate::MAX_TYPE_PARTS;

const BROKEN: Malformed = Malformed("it holds a broken descriptor");

pub(super) struct ClassSignature {
    pub(super) type_params: Vec<TypeParam>,
    pub(super) supertypes: Vec<Type>,
}

pub(crate) struct MethodSignature {
    pub(super) type_params: Vec<TypeParam>,
    pub(crate) params: Vec<Type>,
    pub(crate) returns: Type,
    pub(super) throws: Vec<Type>,
}

pub(super) fn class(text: &str) -> Result<ClassSignature> {
    let mut parser = Parser::new(text);
    let type_params = parser.type_params()?;
    let mut supertypes = Vec::new();
    while !parser.rest.is_empty() {
        supertypes.push(parser.whole_type()?);
    }
    Ok(ClassSignature { type_params, supertypes })
}

pub(crate) fn method(text: &str) -> Result<MethodSignature> {
    let mut parser = Parser::new(text);
    let type_params = parser.type_params()?;
    parser.expect('(')?;
    let mut params = Vec::new();
    while !parser.eat(')') {
        params.push(parser.whole_type()?);
    }
    let returns = if parser.eat('V') { Type::Void } else { parser.whole_type()? };
    let mut throws = Vec::new();
    while parser.eat('^') {
        throws.push(parser.whole_type()?);
    }
    parser.finish(MethodSignature { type_params, params, returns, throws })
}

pub(crate) fn field(text: &str) -> Result<Type> {
    let mut parser = Parser::new(text);
    let ty = parser.whole_type()?;
    parser.finish(ty)
}

/// The classes that `text` names, if it is a signature of any kind.
pub(super) fn classes_in(text: &str) -> Vec<ClassName> {
    let (type_params, types) = match (method(text), class(text)) {
        (Ok(method), _) => (method.type_params, [method.params, vec![method.returns], method.throws].concat()),
        (_, Ok(class)) => (class.type_params, class.supertypes),
        _ => return Vec::new(),
    };
    let mut names = Vec::new();
    for ty in type_params.iter().flat_map(|param| &param.bounds).chain(&types) {
        ty.any(&mut |part| {
            names.extend(part.class_name().cloned());
            false
        });
    }
    names
}

struct Parser<'a> {
    rest: &'a str,
    /// How many parts the type that is being read has so far. [`MAX_TYPE_PARTS`] limits this, and so bounds the
    /// recursion of all code that walks types.
    parts: usize,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Self {
        Parser { rest: text, parts: 0 }
    }

    fn type_params(&mut self) -> Result<Vec<TypeParam>> {
        let mut params = Vec::new();
        if !self.eat('<') {
            return Ok(params);
        }
        while !self.eat('>') {
            let name = self.until(&[':'])?.into();
            let mut bounds = Vec::new();
            while self.eat(':') {
                if self.rest.starts_with(['L', 'T', '[']) {
                    bounds.push(self.whole_type()?);
                }
            }
            if bounds.is_empty() {
                bounds.push(Type::object());
            }
            params.push(TypeParam { name, bounds });
        }
        Ok(params)
    }

    fn whole_type(&mut self) -> Result<Type> {
        self.parts = 0;
        self.ty()
    }

    fn ty(&mut self) -> Result<Type> {
        self.count_part()?;
        if self.eat('[') {
            Ok(Type::array(self.ty()?))
        } else if self.eat('L') {
            self.class_type()
        } else if self.eat('T') {
            let name = self.until(&[';'])?;
            self.expect(';')?;
            Ok(Type::Variable(name.into()))
        } else {
            let primitive = Primitive::ALL.into_iter().find(|primitive| self.eat(primitive.descriptor()));
            primitive.map(Type::Primitive).ok_or(BROKEN)
        }
    }

    fn class_type(&mut self) -> Result<Type> {
        let mut name = String::new();
        loop {
            name.push_str(self.until(&['<', '.', ';'])?);
            let mut arguments = Vec::new();
            if self.eat('<') {
                while !self.eat('>') {
                    arguments.push(self.argument()?);
                }
            }
            if self.eat(';') {
                arguments.shrink_to_fit();
                return Ok(Type::Class(ClassName::new(&name), arguments));
            }
            self.expect('.')?;
            name.push('$');
        }
    }

    fn argument(&mut self) -> Result<Type> {
        if self.eat('*') {
            self.count_part().map(|()| Type::Wildcard)
        } else if self.eat('+') {
            Ok(Type::Extends(Box::new(self.ty()?)))
        } else if self.eat('-') {
            Ok(Type::Super(Box::new(self.ty()?)))
        } else {
            self.ty()
        }
    }

    fn count_part(&mut self) -> Result<()> {
        self.parts += 1;
        if self.parts > MAX_TYPE_PARTS { Err(Malformed("it holds a type of more than 256 parts")) } else { Ok(()) }
    }

    fn until(&mut self, ends: &[char]) -> Result<&'a str> {
        let (word, rest) = self.rest.split_at(self.rest.find(ends).filter(|&end| end > 0).ok_or(BROKEN)?);
        self.rest = rest;
        Ok(word)
    }

    fn eat(&mut self, expected: char) -> bool {
        let Some(rest) = self.rest.strip_prefix(expected) else { return false };
        self.rest = rest;
        true
    }

    fn expect(&mut self, expected: char) -> Result<()> {
        if self.eat(expected) { Ok(()) } else { Err(BROKEN) }
    }

    fn finish<T>(self, value: T) -> Result<T> {
        if self.rest.is_empty() { Ok(value) } else { Err(BROKEN) }
    }
}
