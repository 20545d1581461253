//! The frames between the engine and a worker. The worker's `wire` package is the other side.

use fixedbitset::FixedBitSet;
use mockless_model::{Arg, ClassName, LambdaBody, Literal, Member, Op, OpKind, Primitive, Text, Type};
use mockless_search::executor::{Observed, Value};

const NULL: u8 = 0;
/// The primitives follow in the order of [`Primitive::ALL`].
const FIRST_PRIMITIVE: u8 = 1;
const STRING: u8 = 9;
const CLASS: u8 = 10;
const BYTES: u8 = 11;
const CHARS: u8 = 12;
const VARIABLE: u8 = 13;
const ENUM: u8 = 14;
const ARRAY: u8 = 15;
const LENGTH: u8 = 16;
const LONG_TEXT: u8 = 17;
const OBJECT: u8 = 18;
const NOTHING: u8 = 19;
const FAILED: u8 = 20;
const LIST: u8 = 21;
const NO_VARIABLE: u8 = 255;

#[derive(Clone, Copy)]
pub(super) enum Command {
    Open,
    Load,
    AddClasses,
    Run,
    Discard,
    Score,
    FindMutants,
    TryMutants,
    ExistingTests,
    CountMutants,
}

pub(super) struct Frame(pub Vec<u8>);

impl Frame {
    pub fn new(command: Command) -> Frame {
        Frame(vec![command as u8])
    }

    pub fn u8(&mut self, value: u8) -> &mut Self {
        self.0.push(value);
        self
    }

    pub fn count(&mut self, value: usize) -> &mut Self {
        self.raw(&(value as u32).to_be_bytes())
    }

    pub fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend_from_slice(bytes);
        self
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.count(bytes.len()).raw(bytes)
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.units(Text::from(text).units())
    }

    pub fn texts<T: AsRef<str>>(&mut self, texts: impl ExactSizeIterator<Item = T>) -> &mut Self {
        self.count(texts.len());
        texts.fold(self, |frame, text| frame.text(text.as_ref()))
    }

    pub fn probes(&mut self, probes: &FixedBitSet, count: usize) -> &mut Self {
        let mut words = vec![0u64; count.div_ceil(64)];
        probes.ones().for_each(|probe| words[probe / 64] |= 1 << (probe % 64));
        words.iter().fold(self, |frame, word| frame.raw(&word.to_be_bytes()))
    }

    /// `block` is the method that a building block was compiled to.
    pub fn op(&mut self, op: &Op, block: Option<&ClassName>) -> &mut Self {
        let describe = |params: String| format!("({params}){}", op.returns.descriptor());
        let signature = describe(op.params.iter().map(Type::descriptor).collect());
        // An oracle is generic, so it may be called with narrower types than it declares.
        let descriptor = match &op.kind {
            OpKind::Block(block) => describe(block.params.iter().map(|param| param.ty.descriptor()).collect()),
            _ => signature.clone(),
        };
        let built =
            block.map(|class| Member { owner: class.clone(), name: "build".into(), descriptor: descriptor.into() });
        let (kind, member) = match &op.kind {
            OpKind::Construct(member) => (0, Some(member)),
            OpKind::CallStatic(member) => (1, Some(member)),
            OpKind::Block(_) => (1, built.as_ref()),
            OpKind::Call(member) => (2, Some(member)),
            OpKind::GetStatic(member) => (3, Some(member)),
            OpKind::GetField(member) => (4, Some(member)),
            OpKind::SetField(member) => (5, Some(member)),
            OpKind::Value => (6, None),
            OpKind::Cast => (7, None),
            OpKind::ArrayOf => (8, None),
            OpKind::ArrayOfLength => (9, None),
            OpKind::ListOf => (10, None),
            OpKind::SetOf => (11, None),
            OpKind::Name(_) => unreachable!("only the emitter makes names"),
            OpKind::Lambda { method, body: LambdaBody::Nothing } => (12, Some(method)),
            OpKind::Lambda { method, body: LambdaBody::Constant } => (13, Some(method)),
            OpKind::Lambda { method, body: LambdaBody::FirstParameter } => (14, Some(method)),
        };
        let parts = member.map_or([""; 3], |member| [member.owner.as_str(), &member.name, &member.descriptor]);
        self.count(op.id as usize).u8(kind);
        parts.into_iter().fold(self, Frame::text).text(&signature)
    }

    pub fn program(&mut self, observed: &Observed) -> &mut Self {
        self.u8(observed.program.len() as u8).u8(observed.first_observer as u8);
        for statement in &observed.program.statements {
            self.count(statement.op.id as usize).u8(statement.args.len() as u8);
            for arg in &statement.args {
                match arg {
                    Arg::Var(var) => self.u8(VARIABLE).u8(*var as u8),
                    Arg::Literal(literal) => self.literal(literal),
                };
            }
        }
        self
    }

    fn literal(&mut self, literal: &Literal) -> &mut Self {
        match (literal, literal.bits()) {
            (_, Some((kind, bits))) => self.u8(FIRST_PRIMITIVE + kind as u8).raw(&bits.to_be_bytes()),
            (Literal::String(text), _) => self.u8(STRING).units(text.units()),
            (Literal::Chars(text), _) => self.u8(CHARS).units(text.units()),
            (Literal::Bytes(bytes), _) => self.u8(BYTES).bytes(bytes),
            (Literal::Class(ty), _) => self.u8(CLASS).text(&ty.descriptor()),
            _ => self.u8(NULL),
        }
    }

    fn units(&mut self, units: &[u16]) -> &mut Self {
        self.count(units.len()).0.extend(units.iter().flat_map(|unit| unit.to_be_bytes()));
        self
    }
}

/// Each method gives nothing once the frame runs out, which only a broken worker lets happen.
pub(super) struct Reader<'a>(pub &'a [u8]);

impl Reader<'_> {
    pub fn u8(&mut self) -> Option<u8> {
        self.take().map(u8::from_be_bytes)
    }

    pub fn i32(&mut self) -> Option<i32> {
        self.take().map(i32::from_be_bytes)
    }

    pub fn count(&mut self) -> Option<usize> {
        usize::try_from(self.i32()?).ok()
    }

    pub fn i64(&mut self) -> Option<i64> {
        self.take().map(i64::from_be_bytes)
    }

    pub fn u128(&mut self) -> Option<u128> {
        self.take().map(u128::from_be_bytes)
    }

    pub fn f32(&mut self) -> Option<f32> {
        self.take().map(f32::from_be_bytes)
    }

    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.count()?).map(|_| item(self)).collect()
    }

    pub fn text(&mut self) -> Option<Text> {
        self.list(|reader| reader.take().map(u16::from_be_bytes)).map(Text::from)
    }

    pub fn string(&mut self) -> Option<String> {
        self.text().map(|text| text.to_string())
    }

    pub fn class(&mut self) -> Option<ClassName> {
        self.string().map(|name| ClassName::new(&name))
    }

    pub fn member(&mut self) -> Option<Member> {
        Some(Member { owner: self.class()?, name: self.string()?.into(), descriptor: self.string()?.into() })
    }

    pub fn probes(&mut self, count: usize) -> Option<FixedBitSet> {
        let mut probes = FixedBitSet::with_capacity(count);
        for first in (0..count).step_by(64) {
            let mut word = self.i64()? as u64;
            while word != 0 {
                probes.insert(Some(first + word.trailing_zeros() as usize).filter(|probe| *probe < count)?);
                word &= word - 1;
            }
        }
        Some(probes)
    }

    pub fn value(&mut self) -> Option<Value> {
        Some(match self.u8()? {
            NOTHING => Value::Nothing,
            FAILED => Value::Failed,
            ENUM => Value::Enum(self.class()?, self.string()?.into()),
            ARRAY => Value::Array(self.list(Reader::element)?),
            LIST => Value::List(self.list(Reader::element)?),
            LENGTH => Value::ArrayLength(self.count()?),
            LONG_TEXT => Value::LongText { length: self.count()?, start: self.text()? },
            OBJECT => Value::Object {
                same_as: Some(self.u8()?).filter(|var| *var != NO_VARIABLE).map(usize::from),
                class: Some(self.class()?).filter(|class| !class.as_str().is_empty()),
            },
            tag => Value::Literal(self.literal(tag)?),
        })
    }

    fn element(&mut self) -> Option<Literal> {
        let tag = self.u8()?;
        self.literal(tag)
    }

    fn literal(&mut self, tag: u8) -> Option<Literal> {
        Some(match tag {
            NULL => Literal::Null,
            STRING => Literal::String(self.text()?),
            CHARS => Literal::Chars(self.text()?),
            BYTES => Literal::Bytes(self.list(Reader::u8)?.into()),
            CLASS => Literal::Class(parse_descriptor(&self.string()?)?),
            _ => {
                let (kind, bits) = (*Primitive::ALL.get(usize::from(tag - FIRST_PRIMITIVE))?, self.i64()?);
                match kind {
                    Primitive::Boolean => Literal::Boolean(bits != 0),
                    Primitive::Byte => Literal::Byte(bits as i8),
                    Primitive::Char => Literal::Char(bits as u16),
                    Primitive::Short => Literal::Short(bits as i16),
                    Primitive::Int => Literal::Int(bits as i32),
                    Primitive::Long => Literal::Long(bits),
                    Primitive::Float => Literal::Float(f32::from_bits(bits as u32)),
                    Primitive::Double => Literal::Double(f64::from_bits(bits as u64)),
                }
            }
        })
    }

    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (head, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*head)
    }
}

fn parse_descriptor(descriptor: &str) -> Option<Type> {
    let element = descriptor.trim_start_matches('[');
    let ty = match element.strip_prefix('L') {
        Some(name) => Type::class(name.strip_suffix(';')?),
        None => Primitive::ALL
            .into_iter()
            .find(|kind| element.starts_with(kind.descriptor()))
            .map_or(Type::Void, Type::Primitive),
    };
    Some((element.len()..descriptor.len()).fold(ty, |ty, _| Type::array(ty)))
}

#[cfg(test)]
mod tests;
