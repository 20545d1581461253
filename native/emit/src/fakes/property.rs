//! Resolves a property in the name of a query, such as `CustomerEmail`, to the getters that lead there.

use mockless_index::ClassIndex;
use mockless_model::{Flags, Type};

use crate::names::words::capitalised;

pub struct Property {
    /// The calls or fields that lead from a row to the property.
    steps: Vec<String>,
    pub ty: Type,
}

impl Property {
    /// Resolves a capitalised `name`. As in Spring Data, `getCustomerEmail()` wins over `getCustomer().getEmail()`.
    pub fn find(index: &ClassIndex, owner: &Type, name: &str) -> Option<Property> {
        let camel_words = name.char_indices().filter(|(at, next)| *at > 0 && (next.is_uppercase() || *next == '_'));
        let ends: Vec<usize> = camel_words.map(|(at, _)| at).chain([name.len()]).collect();
        ends.into_iter().rev().find_map(|end| {
            let (step, ty) = step(index, owner, &name[..end])?;
            let mut found = match name[end..].trim_start_matches('_') {
                "" => Property { steps: Vec::new(), ty },
                rest => Property::find(index, &ty, rest)?,
            };
            found.steps.insert(0, step);
            Some(found)
        })
    }

    /// Finds the property of `owner` that has the type `ty`, if exactly one of its instance fields has that type.
    pub fn only_of_type(index: &ClassIndex, owner: &Type, ty: &Type) -> Option<Property> {
        let fields =
            index.fields(owner).into_iter().filter(|it| !it.info.flags.is_static() && it.info.ty.boxed() == ty.boxed());
        let names: Vec<String> = fields.map(|field| capitalised(&field.info.name)).collect();
        let [only] = names.as_slice() else { return None };
        Property::find(index, owner, only)
    }

    pub fn read(&self) -> String {
        format!("row.{}", self.steps.join("."))
    }

    /// The null checks that must pass before the property can be read, and with `itself` before its value can be used.
    /// Each ends in `&& `.
    pub fn guards(&self, itself: bool) -> String {
        let last = self.steps.len() - usize::from(!(itself && self.ty.is_reference()));
        (1..=last).map(|count| format!("row.{} != null && ", self.steps[..count].join("."))).collect()
    }
}

fn step(index: &ClassIndex, owner: &Type, name: &str) -> Option<(String, Type)> {
    owner.class_name()?;
    let is_named = |member: &str| {
        [member.strip_prefix("get"), member.strip_prefix("is")].contains(&Some(name)) || capitalised(member) == name
    };
    let is_readable = |flags: Flags| flags.is_public() && !flags.is_static();
    let methods = index.methods(owner).into_iter().map(|it| it.info);
    let mut getters = methods.filter(|it| is_readable(it.flags) && it.params.is_empty() && it.returns != Type::Void);
    if let Some(getter) = getters.find(|method| is_named(&method.name)) {
        return Some((format!("{}()", getter.name), getter.returns));
    }
    let mut fields = index.fields(owner).into_iter().map(|it| it.info);
    let field = fields.find(|it| is_readable(it.flags) && capitalised(&it.name) == name)?;
    Some((field.name.to_string(), field.ty))
}
