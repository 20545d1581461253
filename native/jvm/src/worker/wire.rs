//! Writes and reads the binary frames between the engine and a worker. The `wire` package in `jvm/fork` is the other
//! side. Numbers are big-endian, and a text is its length followed by its UTF-16 units.

use fixedbitset::FixedBitSet;
use mockless_model::{
    Arg, BlockKind, ClassName, LambdaBody, Literal, Member, Op, OpKind, Primitive, Snapshot, Text, Type,
};
use mockless_search::executor::Observed;

use super::codes::{Code, Command, OperationKind, Tag};

pub(super) struct Frame(pub Vec<u8>);

impl Frame {
    pub fn new(command: Command) -> Frame {
        Frame(vec![command.byte()])
    }

    pub fn u8(&mut self, value: u8) -> &mut Self {
        self.0.push(value);
        self
    }

    pub fn code(&mut self, code: impl Code) -> &mut Self {
        self.u8(code.byte())
    }

    /// `None` is written as -1.
    pub fn optional_index(&mut self, index: Option<usize>) -> &mut Self {
        self.raw(&index.map_or(-1, |index| index as i32).to_be_bytes())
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

    pub fn class_files<'f>(&mut self, files: impl Iterator<Item = &'f (ClassName, Vec<u8>)> + Clone) -> &mut Self {
        self.count(files.clone().count());
        files.fold(self, |frame, (name, bytes)| frame.text(name.as_str()).bytes(bytes))
    }

    pub fn probes(&mut self, probes: &FixedBitSet, count: usize) -> &mut Self {
        let mut words = vec![0u64; count.div_ceil(64)];
        probes.ones().for_each(|probe| words[probe / 64] |= 1 << (probe % 64));
        words.iter().fold(self, |frame, word| frame.raw(&word.to_be_bytes()))
    }

    /// Describes an operation. If it is a block, `block` is the class whose `build` method it was compiled to.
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
            OpKind::Construct(member) => (OperationKind::Construct, Some(member)),
            OpKind::CallStatic(member) => (OperationKind::CallStatic, Some(member)),
            OpKind::Block(block) => match &block.kind {
                BlockKind::Inherited { member } => (OperationKind::Inherited, Some(member)),
                _ => (OperationKind::CallStatic, built.as_ref()),
            },
            OpKind::Call(member) => (OperationKind::Call, Some(member)),
            OpKind::GetStatic(member) => (OperationKind::GetStatic, Some(member)),
            OpKind::GetField(member) => (OperationKind::GetField, Some(member)),
            OpKind::SetField(member) => (OperationKind::SetField, Some(member)),
            OpKind::Value => (OperationKind::Value, None),
            OpKind::Cast => (OperationKind::Cast, None),
            OpKind::ArrayOf => (OperationKind::ArrayOf, None),
            OpKind::ArrayOfLength => (OperationKind::ArrayOfLength, None),
            OpKind::ListOf => (OperationKind::ListOf, None),
            OpKind::SetOf => (OperationKind::SetOf, None),
            OpKind::Each(getter) => (OperationKind::Each, Some(getter)),
            OpKind::Lambda { method, body: LambdaBody::Nothing } => (OperationKind::LambdaNothing, Some(method)),
            OpKind::Lambda { method, body: LambdaBody::Constant } => (OperationKind::LambdaConstant, Some(method)),
            OpKind::Lambda { method, body: LambdaBody::FirstParameter } => {
                (OperationKind::LambdaFirstParameter, Some(method))
            }
            OpKind::Name(_) => unreachable!("only the emitter makes names"),
            OpKind::Exchange(_) => unreachable!("a request is run by its controller's block"),
        };
        let parts = member.map_or([""; 3], |member| [member.owner.as_str(), &member.name, &member.descriptor]);
        self.count(op.id as usize).code(kind);
        parts.into_iter().fold(self, Frame::text).text(&signature)
    }

    pub fn program(&mut self, observed: &Observed) -> &mut Self {
        self.u8(observed.program.len() as u8).u8(observed.first_observer as u8);
        for statement in &observed.program.statements {
            self.count(statement.op.id as usize).u8(statement.args.len() as u8);
            for arg in &statement.args {
                match arg {
                    Arg::Var(var) => self.code(Tag::Variable).u8(*var as u8),
                    Arg::Literal(literal) => self.literal(literal),
                };
            }
        }
        self
    }

    fn literal(&mut self, literal: &Literal) -> &mut Self {
        let tag = match literal {
            Literal::Null => return self.code(Tag::Null),
            Literal::String(text) => return self.code(Tag::String).units(text.units()),
            Literal::Chars(text) => return self.code(Tag::Chars).units(text.units()),
            Literal::Bytes(bytes) => return self.code(Tag::Bytes).bytes(bytes),
            Literal::Class(ty) => return self.code(Tag::Class).text(&ty.descriptor()),
            Literal::Boolean(_) => Tag::Boolean,
            Literal::Byte(_) => Tag::Byte,
            Literal::Char(_) => Tag::Char,
            Literal::Short(_) => Tag::Short,
            Literal::Int(_) => Tag::Int,
            Literal::Long(_) => Tag::Long,
            Literal::Float(_) => Tag::Float,
            Literal::Double(_) => Tag::Double,
        };
        self.code(tag).raw(&literal.bits().map_or(0, |(_, bits)| bits).to_be_bytes())
    }

    fn units(&mut self, units: &[u16]) -> &mut Self {
        self.count(units.len()).0.extend(units.iter().flat_map(|unit| unit.to_be_bytes()));
        self
    }
}

/// Each method gives `None` if the frame runs out or holds an unknown code, which only a broken worker lets happen.
pub(crate) struct Reader<'a>(pub &'a [u8]);

impl Reader<'_> {
    pub fn u8(&mut self) -> Option<u8> {
        self.take().map(u8::from_be_bytes)
    }

    pub fn flag(&mut self) -> Option<bool> {
        Some(self.u8()? == 1)
    }

    pub fn code<C: Code>(&mut self) -> Option<C> {
        C::ALL.get(usize::from(self.u8()?)).copied()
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
                let probe = first + word.trailing_zeros() as usize;
                if probe >= count {
                    return None;
                }
                probes.insert(probe);
                word &= word - 1;
            }
        }
        Some(probes)
    }

    pub fn snapshot(&mut self) -> Option<Snapshot> {
        Snapshot::from_parts(&self.string()?, self.list(Reader::literal)?)
    }

    pub fn literal(&mut self) -> Option<Literal> {
        Some(match self.code()? {
            Tag::Null => Literal::Null,
            Tag::Boolean => Literal::Boolean(self.i64()? != 0),
            Tag::Byte => Literal::Byte(self.i64()? as i8),
            Tag::Char => Literal::Char(self.i64()? as u16),
            Tag::Short => Literal::Short(self.i64()? as i16),
            Tag::Int => Literal::Int(self.i64()? as i32),
            Tag::Long => Literal::Long(self.i64()?),
            Tag::Float => Literal::Float(f32::from_bits(self.i64()? as u32)),
            Tag::Double => Literal::Double(f64::from_bits(self.i64()? as u64)),
            Tag::String => Literal::String(self.text()?),
            Tag::Class => Literal::Class(parse_descriptor(&self.string()?)?),
            Tag::Bytes => Literal::Bytes(self.list(Reader::u8)?.into()),
            Tag::Chars => Literal::Chars(self.text()?),
            Tag::Variable => return None,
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
