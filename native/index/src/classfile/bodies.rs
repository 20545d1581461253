//! What method bodies mention: constants, calls, fields and casts.

use std::hash::Hash;

use mockless_model::{ClassCode, Literal, Member, MethodCode};
use rustc_hash::FxHashSet;

use super::pool::{Constant, Pool};
use super::{Attributes, ClassFile, Cursor, Malformed, RawMember, Result, kept, woven};

/// A row of the `BootstrapMethods` attribute, as indices into the pool.
struct Bootstrap {
    handle: u16,
    arguments: Vec<u16>,
}

impl<'a> ClassFile<'a> {
    /// Reads every method body. Abstract and native methods have none, and are left out.
    pub(crate) fn bodies(&self) -> Result<ClassCode> {
        let bootstraps = match self.attribute(self.attributes, "BootstrapMethods") {
            Some(mut input) => {
                input.list(|input| Ok(Bootstrap { handle: input.u16()?, arguments: input.list(Cursor::u16)? }))?
            }
            None => Vec::new(),
        };
        let methods = self.methods.iter().filter_map(|method| self.method_code(method, &bootstraps).transpose());
        Ok(ClassCode { methods: kept(methods)? })
    }

    fn method_code(&self, method: &RawMember<'a>, bootstraps: &[Bootstrap]) -> Result<Option<MethodCode>> {
        let Some((instructions, attributes)) = self.body(method)? else { return Ok(None) };
        let code = MethodCode {
            member: self.member(method)?,
            constants: Vec::new(),
            calls: Vec::new(),
            reads: Vec::new(),
            writes: Vec::new(),
            casts: Vec::new(),
            complexity: 1,
            instructions: 0,
            computes: false,
            can_return: false,
            lines: self.lines(attributes)?,
        };
        let input = Cursor::new(instructions);
        Walk { pool: &self.pool, bootstraps, length: instructions.len(), input, code }.run().map(Some)
    }

    fn lines(&self, attributes: Attributes<'a>) -> Result<Option<(u32, u32)>> {
        let mut lines = Vec::new();
        for mut table in self.attributes_named(attributes, "LineNumberTable") {
            lines.extend(table.list(|row| Ok(row.u32()? & 0xFFFF))?);
        }
        Ok(lines.iter().copied().min().zip(lines.iter().copied().max()))
    }
}

struct Walk<'a, 'p> {
    pool: &'p Pool<'a>,
    bootstraps: &'p [Bootstrap],
    length: usize,
    input: Cursor<'a>,
    code: MethodCode,
}

impl Walk<'_, '_> {
    fn run(mut self) -> Result<MethodCode> {
        while self.input.remaining() > 0 {
            self.instruction()?;
            self.code.instructions += 1;
        }
        drop_repeats(&mut self.code.constants);
        drop_repeats(&mut self.code.calls);
        drop_repeats(&mut self.code.reads);
        drop_repeats(&mut self.code.writes);
        drop_repeats(&mut self.code.casts);
        Ok(self.code)
    }

    /// Reads one instruction, and records what it mentions. The opcodes are those of JVMS chapter 7.
    fn instruction(&mut self) -> Result<()> {
        let Walk { pool, input, code, .. } = self;
        let opcode = input.u8()?;
        // array loads and stores; arithmetic and comparisons; invokedynamic, arraylength, instanceof
        code.computes |= matches!(opcode, 46..=53 | 79..=86 | 96..=132 | 148..=152 | 186 | 190 | 193);
        match opcode {
            // iconst, lconst, fconst, dconst, bipush, sipush
            2..=8 => code.constants.push(Literal::Int(i32::from(opcode) - 3)),
            9..=10 => code.constants.push(Literal::Long((opcode - 9).into())),
            11..=13 => code.constants.push(Literal::Float((opcode - 11).into())),
            14..=15 => code.constants.push(Literal::Double((opcode - 14).into())),
            16 => code.constants.push(Literal::Int(i8::from_be_bytes(input.array()?).into())),
            17 => code.constants.push(Literal::Int(i16::from_be_bytes(input.array()?).into())),
            // ldc, ldc_w, ldc2_w
            18 => code.constants.extend(pool.literal(input.u8()?.into())?),
            19 | 20 => code.constants.extend(pool.literal(input.u16()?)?),
            // conditional jumps
            153..=166 | 198 | 199 => {
                input.take(2)?;
                code.complexity += 1;
            }
            170 => self.switch(true)?,
            171 => self.switch(false)?,
            172..=177 => code.can_return = true,
            // getstatic, getfield; putstatic, putfield
            178 | 180 => code.reads.push(pool.member(input.u16()?)?),
            179 | 181 => code.writes.push(pool.member(input.u16()?)?),
            // invokevirtual, invokespecial, invokestatic; invokeinterface; invokedynamic
            182..=184 => add_call(code, pool.member(input.u16()?)?),
            185 => code.calls.push(pool.member((input.u32()? >> 16) as u16)?),
            186 => self.dynamic_call()?,
            // checkcast, instanceof
            192 | 193 => code.casts.push(pool.ty(input.u16()?)?),
            // `wide` makes the next instruction's operands two bytes each. `iinc` (132) has two, the others one.
            196 => {
                let operands = if input.u8()? == 132 { 4 } else { 2 };
                input.take(operands)?;
            }
            // The remaining instructions mention nothing of interest, so only their operands are skipped.
            21..=25 | 54..=58 | 169 | 188 => _ = input.take(1)?,
            132 | 167 | 168 | 187 | 189 => _ = input.take(2)?,
            197 => _ = input.take(3)?,
            200 | 201 => _ = input.take(4)?,
            202.. => return Err(Malformed("it holds an unknown instruction")),
            _ => {}
        }
        Ok(())
    }

    fn switch(&mut self, dense: bool) -> Result<()> {
        let input = &mut self.input;
        let position = self.length - input.remaining();
        input.take(position.next_multiple_of(4) - position)?;
        let default = input.i32()?;
        let mut cases: Vec<(i32, i32)> = if dense {
            (input.i32()?..=input.i32()?).map(|key| Ok((key, input.i32()?))).collect::<Result<_>>()?
        } else {
            (0..input.i32()?).map(|_| Ok((input.i32()?, input.i32()?))).collect::<Result<_>>()?
        };
        // Drop the keys that jump to the default, since a `tableswitch` fills the gaps between its cases with those.
        cases.retain(|&(_, target)| target != default);
        self.code.constants.extend(cases.iter().map(|&(key, _)| Literal::Int(key)));
        self.code.complexity += cases.iter().map(|&(_, target)| target).collect::<FxHashSet<_>>().len() as u32;
        Ok(())
    }

    fn dynamic_call(&mut self) -> Result<()> {
        const BROKEN: Malformed = Malformed("it holds a broken dynamic call");
        let site = (self.input.u32()? >> 16) as u16;
        let Constant::Dynamic { bootstrap } = self.pool.get(site)? else { return Err(BROKEN) };
        let bootstrap = self.bootstraps.get(usize::from(bootstrap)).ok_or(BROKEN)?;
        let Constant::Handle { member, .. } = self.pool.get(bootstrap.handle)? else { return Err(BROKEN) };
        let factory = self.pool.member(member)?.name;
        self.pool.charge(bootstrap.arguments.len() * size_of::<Literal>())?;
        for &argument in &bootstrap.arguments {
            match (self.pool.get(argument)?, &*factory) {
                (Constant::Handle { kind: 1 | 2, member }, _) => self.code.reads.push(self.pool.member(member)?),
                (Constant::Handle { kind: 3 | 4, member }, _) => self.code.writes.push(self.pool.member(member)?),
                (Constant::Handle { member, .. }, _) => self.code.calls.push(self.pool.member(member)?),
                (Constant::Class(_), "typeSwitch" | "enumSwitch") => self.code.casts.push(self.pool.ty(argument)?),
                (_, "typeSwitch" | "enumSwitch") => self.code.constants.extend(self.pool.literal(argument)?),
                (_, "makeConcatWithConstants") => self.concatenation(argument)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Adds the constant parts of a string concatenation. In its recipe, U+0001 and U+0002 stand for the operands.
    fn concatenation(&mut self, recipe: u16) -> Result<()> {
        if let Some(Literal::String(recipe)) = self.pool.literal(recipe)? {
            let parts = recipe.units().split(|unit| matches!(unit, 1 | 2)).filter(|part| !part.is_empty());
            self.code.constants.extend(parts.map(|part| Literal::String(part.to_vec().into())));
        }
        Ok(())
    }
}

fn add_call(code: &mut MethodCode, call: Member) {
    if let Some(field) = woven::field_read_by(&call) {
        code.reads.push(field);
    } else if let Some(field) = woven::field_written_by(&call) {
        code.writes.push(field);
    } else {
        code.calls.push(call);
    }
}

fn drop_repeats<T: Clone + Eq + Hash>(items: &mut Vec<T>) {
    let mut seen = FxHashSet::default();
    items.retain(|item| seen.insert(item.clone()));
    items.shrink_to_fit();
}
