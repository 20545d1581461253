//! Reads class files. Attributes stay undecoded slices until asked for, so a scan of a whole classpath is cheap.
//! Nothing here trusts its input: every read is checked, and nothing recurses without a limit. That is why
//! this is not left to `noak`, whose reader counts past the end of a switch on `Integer.MAX_VALUE`.

mod annotations;
mod bodies;
mod cursor;
mod declarations;
mod module;
mod pool;
pub(crate) mod signature;
mod woven;

use cursor::Cursor;
use mockless_model::{ClassCode, ClassInfo, ClassName, Flags, Member, Origin};
pub(crate) use module::Module;
use pool::Pool;
pub use woven::is_woven;

/// Reads all of one class file, outside any index.
pub fn parse_class(bytes: &[u8], origin: Origin) -> Result<(ClassInfo, ClassCode)> {
    let file = ClassFile::parse(bytes)?;
    Ok((file.declarations(origin)?, file.bodies()?))
}

/// The parameter types in a method descriptor. A broken descriptor has none.
pub fn parameter_types(descriptor: &str) -> Vec<mockless_model::Type> {
    signature::method(descriptor).map(|method| method.params).unwrap_or_default()
}

/// Why a class file cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Malformed(&'static str);

type Result<T> = std::result::Result<T, Malformed>;

pub(crate) struct ClassFile<'a> {
    major_version: u16,
    pool: Pool<'a>,
    flags: Flags,
    pub(crate) name: ClassName,
    superclass: Option<ClassName>,
    interfaces: Vec<ClassName>,
    fields: Vec<RawMember<'a>>,
    methods: Vec<RawMember<'a>>,
    attributes: Attributes<'a>,
}

struct RawMember<'a> {
    flags: Flags,
    name: u16,
    descriptor: u16,
    attributes: Attributes<'a>,
}

/// The undecoded attributes of a class, a member or a method body. The cursor stands at their two-byte count.
#[derive(Clone, Copy)]
struct Attributes<'a>(Cursor<'a>);

impl<'a> ClassFile<'a> {
    pub(crate) fn parse(bytes: &'a [u8]) -> Result<Self> {
        let mut input = Cursor::new(bytes);
        if input.u32()? != 0xCAFE_BABE {
            return Err(Malformed("it is not a class file"));
        }
        let _minor_version = input.u16()?;
        let major_version = input.u16()?;
        let pool = Pool::read(&mut input)?;
        let flags = Flags(input.u16()?);
        let name = pool.class(input.u16()?)?;
        let superclass = input.optional_index()?.map(|index| pool.class(index)).transpose()?;
        let interfaces = input.list(|input| pool.class(input.u16()?))?;
        let fields = input.list(RawMember::read)?;
        let methods = input.list(RawMember::read)?;
        let attributes = Attributes::read(&mut input)?;
        Ok(ClassFile { major_version, pool, flags, name, superclass, interfaces, fields, methods, attributes })
    }

    /// The oldest Java that loads this class.
    pub(crate) fn java_version(&self) -> u32 {
        u32::from(self.major_version).saturating_sub(44)
    }

    pub(crate) fn direct_supertypes(&self) -> impl Iterator<Item = &ClassName> {
        self.superclass.iter().chain(&self.interfaces)
    }

    /// The classes that this class's non-private fields hold, or that its non-private methods return.
    pub(crate) fn supplied_classes(&self) -> Vec<ClassName> {
        let mut names: Vec<&[u8]> = self.supplying_members().map(|(_, supplied)| supplied).collect();
        names.sort_unstable();
        names.dedup();
        names.into_iter().map(|name| ClassName::new(&String::from_utf8_lossy(name))).collect()
    }

    pub(crate) fn suppliers_of(&self, class: &ClassName) -> Vec<Member> {
        self.supplying_members()
            .filter(|(_, supplied)| *supplied == class.as_str().as_bytes())
            .filter_map(|(member, _)| self.member(member).ok())
            .collect()
    }

    pub(crate) fn mentioned_classes(&self) -> Vec<ClassName> {
        self.pool.mentioned_classes()
    }

    fn supplying_members(&self) -> impl Iterator<Item = (&RawMember<'a>, &'a [u8])> {
        let members = self.fields.iter().chain(&self.methods);
        members.filter(|member| !member.flags.is_private() && !member.flags.is_synthetic()).filter_map(|member| {
            let result = self.pool.bytes(member.descriptor).ok()?.rsplit(|&byte| byte == b')').next()?;
            Some((member, result.strip_prefix(b"L")?.strip_suffix(b";")?))
        })
    }

    fn member(&self, raw: &RawMember<'_>) -> Result<Member> {
        let (name, descriptor) = (self.pool.text(raw.name)?, self.pool.text(raw.descriptor)?);
        Ok(Member { owner: self.name.clone(), name: name.into(), descriptor: descriptor.into() })
    }

    fn attribute(&self, table: Attributes<'a>, name: &str) -> Option<Cursor<'a>> {
        self.attributes_named(table, name).next()
    }

    fn attributes_named(&self, table: Attributes<'a>, name: &str) -> impl Iterator<Item = Cursor<'a>> {
        let mut input = table.0;
        (0..input.u16().unwrap_or(0))
            .map_while(move |_| Attributes::entry(&mut input).ok())
            .filter(move |(index, _)| self.pool.bytes(*index) == Ok(name.as_bytes()))
            .map(|(_, content)| content)
    }

    /// The instructions of a method, and the attributes that describe them.
    fn body(&self, method: &RawMember<'a>) -> Result<Option<(&'a [u8], Attributes<'a>)>> {
        let Some(mut input) = self.attribute(method.attributes, "Code") else { return Ok(None) };
        let _stack_and_locals = input.u32()?;
        let length = input.u32()?;
        let instructions = input.take(length as usize)?;
        let handlers = input.u16()?;
        input.take(usize::from(handlers) * 8)?;
        Ok(Some((instructions, Attributes::read(&mut input)?)))
    }
}

impl<'a> RawMember<'a> {
    fn read(input: &mut Cursor<'a>) -> Result<Self> {
        let (flags, name, descriptor) = (Flags(input.u16()?), input.u16()?, input.u16()?);
        Ok(RawMember { flags, name, descriptor, attributes: Attributes::read(input)? })
    }
}

impl<'a> Attributes<'a> {
    fn read(input: &mut Cursor<'a>) -> Result<Self> {
        let start = *input;
        for _ in 0..input.u16()? {
            Self::entry(input)?;
        }
        Ok(Attributes(start))
    }

    fn entry(input: &mut Cursor<'a>) -> Result<(u16, Cursor<'a>)> {
        let (name, length) = (input.u16()?, input.u32()?);
        Ok((name, Cursor::new(input.take(length as usize)?)))
    }
}

/// Collects without spare capacity, since the index keeps the result for the whole run.
fn kept<T>(items: impl Iterator<Item = Result<T>>) -> Result<Vec<T>> {
    items.collect::<Result<Box<[T]>>>().map(Vec::from)
}
