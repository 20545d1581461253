//! Reads what a class declares. If a generic signature is broken or contradicts its descriptor, the descriptor is used.

use std::borrow::Cow;
use std::sync::Arc;

use mockless_model::{
    Annotation, ClassInfo, ClassName, FieldInfo, Flags, Literal, MethodInfo, Nesting, Origin, Param, Primitive, Type,
};

use super::signature::{self, ClassSignature};
use super::{Attributes, ClassFile, RawMember, Result, kept, woven};

/// A row of the `InnerClasses` attribute.
struct NestedClass {
    name: ClassName,
    outer: Option<ClassName>,
    simple_name: Option<Arc<str>>,
    flags: Flags,
}

impl<'a> ClassFile<'a> {
    pub(crate) fn declarations(&self, origin: Origin) -> Result<ClassInfo> {
        let rows = self.nested_classes()?;
        let own_row = rows.iter().find(|row| row.name == self.name);
        let ClassSignature { type_params, supertypes: mut interfaces } = self.class_signature();
        let superclass = self.superclass.is_some().then(|| interfaces.remove(0));
        if origin != Origin::Jdk && !self.flags.is_interface() && self.methods.iter().any(|it| self.is_woven(it)) {
            interfaces.retain(|interface| !woven::is_woven_interface(interface));
        }
        let annotations = self.annotations(self.attributes);
        Ok(ClassInfo {
            name: self.name.clone(),
            origin,
            flags: own_row.map_or(self.flags, |row| row.flags),
            nesting: own_row.map_or(Ok(Nesting::TopLevel), |row| self.nesting(row))?,
            type_params,
            superclass,
            interfaces,
            fields: kept(self.fields.iter().map(|field| self.field(field)))?,
            methods: kept(self.methods.iter().map(|method| self.method(method)))?,
            nested: rows.iter().filter(|row| row.is_directly_in(&self.name)).map(|row| row.name.clone()).collect(),
            permitted: self.class_list(self.attributes, "PermittedSubclasses")?,
            record_components: self.record_components()?,
            source_file: self.text_attribute(self.attributes, "SourceFile").map(Arc::from),
            deprecated: self.is_deprecated(self.attributes, &annotations),
            annotations,
        })
    }

    fn class_signature(&self) -> ClassSignature {
        let generic = self.text_attribute(self.attributes, "Signature").and_then(|text| signature::class(&text).ok());
        generic
            .filter(|generic| generic.supertypes.iter().map(Type::class_name).eq(self.direct_supertypes().map(Some)))
            .unwrap_or_else(|| ClassSignature {
                type_params: Vec::new(),
                supertypes: self.direct_supertypes().map(|name| Type::Class(name.clone(), Vec::new())).collect(),
            })
    }

    fn nested_classes(&self) -> Result<Vec<NestedClass>> {
        let Some(mut input) = self.attribute(self.attributes, "InnerClasses") else { return Ok(Vec::new()) };
        input.list(|input| {
            Ok(NestedClass {
                name: self.pool.class(input.u16()?)?,
                outer: input.optional_index()?.map(|index| self.pool.class(index)).transpose()?,
                simple_name: input.optional_index()?.map(|index| self.pool.text(index)).transpose()?.map(Arc::from),
                flags: Flags(input.u16()?),
            })
        })
    }

    fn nesting(&self, row: &NestedClass) -> Result<Nesting> {
        if let (Some(outer), Some(simple_name)) = (&row.outer, &row.simple_name) {
            return Ok(Nesting::Member { outer: outer.clone(), simple_name: simple_name.clone() });
        }
        let outer = match self.attribute(self.attributes, "EnclosingMethod") {
            Some(mut input) => self.pool.class(input.u16()?)?,
            // Compilers before Java 5 wrote no `EnclosingMethod`, so take the outer class from the name.
            None => ClassName::new(self.name.as_str().rsplit_once('$').map_or(self.name.as_str(), |(outer, _)| outer)),
        };
        Ok(Nesting::Local { outer })
    }

    fn record_components(&self) -> Result<Option<Vec<Arc<str>>>> {
        let Some(mut input) = self.attribute(self.attributes, "Record") else { return Ok(None) };
        let names = input.list(|input| {
            let (name, _descriptor) = (input.u16()?, input.u16()?);
            Attributes::read(input)?;
            Ok(self.pool.text(name)?.into())
        });
        names.map(Some)
    }

    fn field(&self, raw: &RawMember<'a>) -> Result<FieldInfo> {
        let descriptor = self.pool.text(raw.descriptor)?;
        let erased = signature::field(&descriptor)?;
        let generic = self.text_attribute(raw.attributes, "Signature").and_then(|text| signature::field(&text).ok());
        let constant = match self.attribute(raw.attributes, "ConstantValue") {
            Some(mut input) => self.pool.literal(input.u16()?)?.map(|value| narrowed(value, &erased)),
            None => None,
        };
        let annotations = self.annotations(raw.attributes);
        Ok(FieldInfo {
            name: self.pool.text(raw.name)?.into(),
            descriptor: descriptor.into(),
            flags: self.member_flags(raw),
            ty: generic.filter(|generic| erases_to(generic, &erased)).unwrap_or(erased),
            constant,
            deprecated: self.is_deprecated(raw.attributes, &annotations),
            annotations,
        })
    }

    fn method(&self, raw: &RawMember<'a>) -> Result<MethodInfo> {
        let descriptor = self.pool.text(raw.descriptor)?;
        let mut types = signature::method(&descriptor)?;
        let thrown = self.class_list(raw.attributes, "Exceptions")?;
        types.throws = thrown.into_iter().map(|name| Type::Class(name, Vec::new())).collect();
        let names = self.param_names(raw, &types.params).unwrap_or_default();

        let generic = self.text_attribute(raw.attributes, "Signature").and_then(|text| signature::method(&text).ok());
        if let Some(generic) = generic
            && erases_to(&generic.returns, &types.returns)
            && let Some(start) = first_declared_param(&generic.params, &types.params)
        {
            types.params.splice(start..start + generic.params.len(), generic.params);
            types.type_params = generic.type_params;
            types.returns = generic.returns;
            if !generic.throws.is_empty() {
                types.throws = generic.throws;
            }
        }

        let mut names = names.into_iter();
        let param_annotations = self.param_annotations(raw.attributes, types.params.len());
        let params = types.params.into_iter().zip(param_annotations);
        let annotations = self.annotations(raw.attributes);
        Ok(MethodInfo {
            name: self.pool.text(raw.name)?.into(),
            descriptor: descriptor.into(),
            flags: self.member_flags(raw),
            type_params: types.type_params,
            params: params.map(|(ty, annotations)| Param { name: names.next().flatten(), ty, annotations }).collect(),
            returns: types.returns,
            throws: types.throws,
            deprecated: self.is_deprecated(raw.attributes, &annotations),
            annotations,
        })
    }

    fn param_names(&self, method: &RawMember<'a>, params: &[Type]) -> Result<Vec<Option<Arc<str>>>> {
        let mut names = vec![None; params.len()];
        if let Some(mut input) = self.attribute(method.attributes, "MethodParameters")
            && usize::from(input.u8()?) == params.len()
        {
            for name in &mut names {
                *name = input.optional_index()?.map(|index| self.pool.text(index)).transpose()?.map(Arc::from);
                let _flags = input.u16()?;
            }
        }
        let Some((_, attributes)) = self.body(method)? else { return Ok(names) };
        let slots = param_slots(method.flags, params);
        for mut table in self.attributes_named(attributes, "LocalVariableTable") {
            for _ in 0..table.u16()? {
                let (start, _length, name) = (table.u16()?, table.u16()?, table.u16()?);
                let (_descriptor, slot) = (table.u16()?, table.u16()?);
                if let (0, Ok(position)) = (start, slots.binary_search(&slot.into())) {
                    names[position].get_or_insert(self.pool.text(name)?.into());
                }
            }
        }
        Ok(names)
    }

    /// A member's flags. Before Java 5, an attribute and not a flag marked it as synthetic.
    fn member_flags(&self, member: &RawMember<'a>) -> Flags {
        let is_synthetic = self.attribute(member.attributes, "Synthetic").is_some() || self.is_woven(member);
        Flags(member.flags.0 | if is_synthetic { 0x1000 } else { 0 })
    }

    fn is_woven(&self, member: &RawMember<'a>) -> bool {
        self.pool.text(member.name).is_ok_and(|name| woven::is_woven(&name))
    }

    fn is_deprecated(&self, table: Attributes<'a>, annotations: &[Annotation]) -> bool {
        self.attribute(table, "Deprecated").is_some() || annotations.iter().any(|name| name.is("java/lang/Deprecated"))
    }

    fn text_attribute(&self, table: Attributes<'a>, name: &str) -> Option<Cow<'a, str>> {
        self.pool.text(self.attribute(table, name)?.u16().ok()?).ok()
    }

    fn class_list(&self, table: Attributes<'a>, name: &str) -> Result<Vec<ClassName>> {
        let Some(mut input) = self.attribute(table, name) else { return Ok(Vec::new()) };
        input.list(|input| self.pool.class(input.u16()?))
    }
}

impl NestedClass {
    /// Whether `class` directly encloses this class. The row of a local class names no outer class, so a name such as
    /// `Outer$1Local` decides.
    fn is_directly_in(&self, class: &ClassName) -> bool {
        if let Some(outer) = &self.outer {
            return outer == class;
        }
        let suffix = self.name.as_str().strip_prefix(class.as_str()).and_then(|rest| rest.strip_prefix('$'));
        let number = suffix.and_then(|suffix| suffix.strip_suffix(self.simple_name.as_deref().unwrap_or("")));
        number.is_some_and(|number| !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit()))
    }
}

/// Where the parameters of a generic signature start among the descriptor's. The compiler adds an outer instance, or an
/// enum's name and ordinal, in front of them, and captured variables behind.
fn first_declared_param(declared: &[Type], all: &[Type]) -> Option<usize> {
    let added = all.len().checked_sub(declared.len())?;
    (0..=added.min(2)).rev().find(|&start| declared.iter().zip(&all[start..]).all(|(ty, erased)| erases_to(ty, erased)))
}

fn erases_to(generic: &Type, erased: &Type) -> bool {
    match (generic, erased) {
        (Type::Variable(_), _) => erased.is_reference(),
        (Type::Array(generic), Type::Array(erased)) => erases_to(generic, erased),
        (Type::Class(generic, _), Type::Class(erased, _)) => generic == erased,
        _ => generic == erased,
    }
}

fn param_slots(flags: Flags, params: &[Type]) -> Vec<usize> {
    let mut slots = Vec::new();
    let mut next = usize::from(!flags.is_static());
    for ty in params {
        slots.push(next);
        next += if matches!(ty, Type::Primitive(Primitive::Long | Primitive::Double)) { 2 } else { 1 };
    }
    slots
}

/// Gives a constant its field's type. The pool stores `boolean`, `byte`, `char` and `short` as `int`.
fn narrowed(value: Literal, ty: &Type) -> Literal {
    match (value, ty.unboxed()) {
        (Literal::Int(value), Some(Primitive::Boolean)) => Literal::Boolean(value != 0),
        (Literal::Int(value), Some(Primitive::Byte)) => Literal::Byte(value as i8),
        (Literal::Int(value), Some(Primitive::Char)) => Literal::Char(value as u16),
        (Literal::Int(value), Some(Primitive::Short)) => Literal::Short(value as i16),
        (value, _) => value,
    }
}
