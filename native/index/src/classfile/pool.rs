//! The constant pool.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};

use mockless_model::{ClassName, Literal, Member, Type};
use rustc_hash::FxHashMap;

use super::{Cursor, Malformed, Result, signature};

/// The most text that one file may decode to. If many members share one long string, a small file gives gigabytes.
const MAX_DECODED_BYTES: usize = 32 << 20;

const BAD_INDEX: Malformed = Malformed("it refers to a constant that is missing or of the wrong kind");

pub(super) struct Pool<'a> {
    constants: Vec<Constant<'a>>,
    decoded_bytes: Cell<usize>,
    /// The members decoded so far, so that all the methods that call one share its strings.
    members: RefCell<FxHashMap<u16, Member>>,
}

#[derive(Clone, Copy)]
pub(super) enum Constant<'a> {
    Utf8(&'a [u8]),
    Int(i32),
    Float(f32),
    Long(i64),
    Double(f64),
    Class(u16),
    String(u16),
    Member { class: u16, name_and_type: u16 },
    NameAndType(u16, u16),
    Handle { kind: u8, member: u16 },
    Dynamic { bootstrap: u16 },
    ModuleOrPackage(u16),
    Unused,
}

impl<'a> Pool<'a> {
    pub(super) fn read(input: &mut Cursor<'a>) -> Result<Self> {
        let count = usize::from(input.u16()?);
        let mut constants = Vec::with_capacity(count);
        constants.push(Constant::Unused);
        while constants.len() < count {
            let constant = Constant::read(input)?;
            constants.push(constant);
            if matches!(constant, Constant::Long(_) | Constant::Double(_)) {
                constants.push(Constant::Unused);
            }
        }
        Ok(Pool { constants, decoded_bytes: Cell::new(0), members: RefCell::default() })
    }

    pub(super) fn get(&self, index: u16) -> Result<Constant<'a>> {
        self.constants.get(usize::from(index)).copied().ok_or(BAD_INDEX)
    }

    pub(super) fn bytes(&self, index: u16) -> Result<&'a [u8]> {
        let Constant::Utf8(bytes) = self.get(index)? else { return Err(BAD_INDEX) };
        Ok(bytes)
    }

    pub(super) fn text(&self, index: u16) -> Result<Cow<'a, str>> {
        let bytes = self.bytes_to_decode(index)?;
        Ok(str::from_utf8(bytes).map_or_else(|_| String::from_utf16_lossy(&utf16(bytes)).into(), Cow::Borrowed))
    }

    pub(super) fn class(&self, index: u16) -> Result<ClassName> {
        let Constant::Class(name) = self.get(index)? else { return Err(BAD_INDEX) };
        Ok(ClassName::new(&self.text(name)?))
    }

    /// Reads a class constant as a type, since it may also stand for an array.
    pub(super) fn ty(&self, index: u16) -> Result<Type> {
        let name = self.class(index)?;
        if name.as_str().starts_with('[') { signature::field(name.as_str()) } else { Ok(Type::Class(name, Vec::new())) }
    }

    pub(super) fn module_or_package(&self, index: u16) -> Result<String> {
        let Constant::ModuleOrPackage(name) = self.get(index)? else { return Err(BAD_INDEX) };
        Ok(self.text(name)?.into_owned())
    }

    pub(super) fn member(&self, index: u16) -> Result<Member> {
        if let Some(known) = self.members.borrow().get(&index) {
            return Ok(known.clone());
        }
        let Constant::Member { class, name_and_type } = self.get(index)? else { return Err(BAD_INDEX) };
        let Constant::NameAndType(name, descriptor) = self.get(name_and_type)? else { return Err(BAD_INDEX) };
        let owner = self.class(class)?;
        // Use `Object` for an array type, which is the owner of an array's `clone` but is no class.
        let owner = if owner.as_str().starts_with('[') { ClassName::new("java/lang/Object") } else { owner };
        let member = Member { owner, name: self.text(name)?.into(), descriptor: self.text(descriptor)?.into() };
        self.members.borrow_mut().insert(index, member.clone());
        Ok(member)
    }

    /// Reads a constant as a Java literal. `None` if it is of a kind that has no literal, such as a method handle.
    pub(super) fn literal(&self, index: u16) -> Result<Option<Literal>> {
        Ok(Some(match self.get(index)? {
            Constant::Int(value) => Literal::Int(value),
            Constant::Float(value) => Literal::Float(value),
            Constant::Long(value) => Literal::Long(value),
            Constant::Double(value) => Literal::Double(value),
            Constant::String(text) => Literal::String(utf16(self.bytes_to_decode(text)?).into()),
            Constant::Class(_) => Literal::Class(self.ty(index)?),
            _ => return Ok(None),
        }))
    }

    /// Class constants, and the classes that appear only in descriptors and signatures.
    pub(super) fn mentioned_classes(&self) -> Vec<ClassName> {
        let mut names = Vec::new();
        for (index, constant) in (0..=u16::MAX).zip(&self.constants) {
            match constant {
                Constant::Class(_) => names.extend(self.class(index)),
                Constant::Utf8(bytes) if bytes.contains(&b';') => {
                    names.extend(self.text(index).iter().flat_map(|text| signature::classes_in(text)));
                }
                _ => {}
            }
        }
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Counts bytes that are about to be decoded against the limit for one file.
    pub(super) fn charge(&self, bytes: usize) -> Result<()> {
        self.decoded_bytes.set(self.decoded_bytes.get().saturating_add(bytes));
        if self.decoded_bytes.get() > MAX_DECODED_BYTES {
            return Err(Malformed("its names and constants add up to more than 32 MB"));
        }
        Ok(())
    }

    fn bytes_to_decode(&self, index: u16) -> Result<&'a [u8]> {
        let bytes = self.bytes(index)?;
        self.charge(bytes.len()).map(|()| bytes)
    }
}

impl<'a> Constant<'a> {
    fn read(input: &mut Cursor<'a>) -> Result<Self> {
        Ok(match input.u8()? {
            1 => {
                let length = input.u16()?;
                Constant::Utf8(input.take(length.into())?)
            }
            3 => Constant::Int(input.i32()?),
            4 => Constant::Float(f32::from_be_bytes(input.array()?)),
            5 => Constant::Long(i64::from_be_bytes(input.array()?)),
            6 => Constant::Double(f64::from_be_bytes(input.array()?)),
            7 => Constant::Class(input.u16()?),
            8 => Constant::String(input.u16()?),
            9..=11 => Constant::Member { class: input.u16()?, name_and_type: input.u16()? },
            12 => Constant::NameAndType(input.u16()?, input.u16()?),
            15 => Constant::Handle { kind: input.u8()?, member: input.u16()? },
            16 => input.u16().map(|_method_type| Constant::Unused)?,
            17 | 18 => {
                let (bootstrap, _name_and_type) = (input.u16()?, input.u16()?);
                Constant::Dynamic { bootstrap }
            }
            19 | 20 => Constant::ModuleOrPackage(input.u16()?),
            _ => return Err(Malformed("it holds a constant of an unknown kind")),
        })
    }
}

/// Decodes modified UTF-8, which spells each UTF-16 unit by itself, so lone surrogates survive.
fn utf16(bytes: &[u8]) -> Vec<u16> {
    let mut units = Vec::with_capacity(bytes.len());
    let mut bytes = bytes.iter().map(|&byte| u16::from(byte));
    while let Some(first) = bytes.next() {
        let mut next = || bytes.next().unwrap_or(0) & 0x3F;
        units.push(match first {
            0x00..0x80 => first,
            0x80..0xE0 => (first & 0x1F) << 6 | next(),
            _ => (first & 0x0F) << 12 | next() << 6 | next(),
        });
    }
    units
}
