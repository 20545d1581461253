//! One test binary, so that each Java fixture is compiled once.

mod access;
mod classpath;
mod declarations;
mod forge;
mod members;
mod ranking;
mod robustness;
mod types;

use mockless_model::{ClassName, Primitive, Type};

fn name(text: &str) -> ClassName {
    ClassName::new(text)
}

fn strings<T: ToString>(items: impl IntoIterator<Item = T>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

/// Reads a type as `Type` prints it. A single capital is a variable, and `java.lang` may be left out.
fn ty(text: &str) -> Type {
    let text = text.trim();
    if let Some(bound) = text.strip_prefix("? extends ") {
        Type::Extends(Box::new(ty(bound)))
    } else if let Some(bound) = text.strip_prefix("? super ") {
        Type::Super(Box::new(ty(bound)))
    } else if let Some(element) = text.strip_suffix("[]") {
        Type::array(ty(element))
    } else if let Some((class, arguments)) = text.strip_suffix('>').and_then(|text| text.split_once('<')) {
        let mut depth = 0;
        let arguments = arguments.split(|next| {
            depth += i32::from(next == '<') - i32::from(next == '>');
            next == ',' && depth == 0
        });
        Type::Class(ty(class).class_name().unwrap().clone(), arguments.map(ty).collect())
    } else if let Some(primitive) = Primitive::ALL.into_iter().find(|primitive| primitive.keyword() == text) {
        Type::Primitive(primitive)
    } else {
        match text {
            "?" => Type::Wildcard,
            _ if text.len() == 1 => Type::Variable(text.into()),
            _ if text.contains('.') => Type::class(text),
            _ => Type::class(&format!("java.lang.{text}")),
        }
    }
}
