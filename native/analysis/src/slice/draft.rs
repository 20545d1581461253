//! A slice before its names are chosen and its literals become parameters.

use std::sync::Arc;

use mockless_java::syntax::NodeId;
use mockless_model::{ClassName, Literal, Member, Type};

use crate::library::FileNode;
use crate::resolve::FieldRef;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Chunk<'k> {
    Text(String),
    Class(ClassName),
    Var(Var<'k>),
    /// A literal that may become a parameter, with a name for that parameter.
    Literal(Literal, String),
    /// An expression that cannot be copied, with the type and name of the parameter that replaces it.
    Hole(Type, String),
    Copy(CopyName<'k>),
    Line,
    /// A line break inside a statement.
    Wrap,
    Indent,
    Dedent,
    /// Notes that a method is called. Like `Throws` and `Deprecated`, it is only a marker and prints nothing.
    Calls(Member),
    Throws,
    Deprecated,
}

/// A helper method or class that is copied into the generated test class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct CopyName<'k> {
    pub name: &'k str,
    /// A hash that tells apart different declarations of one name.
    pub digest: u64,
}

/// A variable of the original code. Fields become local variables too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Var<'k> {
    pub key: Key<'k>,
    pub name: &'k str,
    pub ty: Option<&'k Type>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Key<'k> {
    /// A local variable, identified by its file and declaration.
    Local(&'k str, NodeId),
    /// A field, identified by its declaring class and descriptor.
    Field(&'k ClassName, &'k Arc<str>),
    This,
}

impl<'k> Var<'k> {
    pub fn local(name: FileNode<'k>) -> Option<Var<'k>> {
        let declaration = name.unit.tree.node(name.unit.facts.local(name.node)?);
        let key = Key::Local(&name.unit.path, declaration.id);
        Some(Var { key, name: declaration.text(), ty: name.unit.facts.ty(declaration) })
    }

    pub fn field(field: &'k FieldRef) -> Var<'k> {
        let info = field.info();
        Var { key: Key::Field(&field.class.name, &info.descriptor), name: &info.name, ty: Some(&info.ty) }
    }

    pub fn member(self) -> Option<Member> {
        let Key::Field(owner, descriptor) = self.key else { return None };
        Some(Member { owner: owner.clone(), name: self.name.into(), descriptor: descriptor.clone() })
    }
}

pub(super) enum Statement<'k> {
    /// The statement `var = value;`. The first such statement for each variable also declares it, with the type `ty`.
    Define {
        var: Var<'k>,
        ty: Vec<Chunk<'k>>,
        value: Vec<Chunk<'k>>,
    },
    Other(Vec<Chunk<'k>>),
}

impl<'k> Statement<'k> {
    pub fn code_mut(&mut self) -> &mut Vec<Chunk<'k>> {
        let (Statement::Define { value: code, .. } | Statement::Other(code)) = self;
        code
    }
}

/// Where a slice was found, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum FoundIn {
    PassingTest,
    Production,
    Dependency,
    FailingTest,
}

pub(super) struct Draft<'k> {
    /// Which class the slice builds: 0 for the target, and from 1 on its dependencies in the order of `slice::wanted`.
    pub wanted: usize,
    pub found_in: FoundIn,
    pub place: String,
    /// Variables that nothing in the slice defines, each with its type and any value that a test's annotation gives.
    pub inputs: Vec<(Var<'k>, Type, Option<Literal>)>,
    pub statements: Vec<Statement<'k>>,
    pub result: Vec<Chunk<'k>>,
    pub returns: Type,
    /// The number of [`Chunk`]s in the helper methods and classes that must be copied along with the slice.
    pub helper_size: usize,
}

impl<'k> Draft<'k> {
    pub fn parts(&self) -> impl Iterator<Item = &Chunk<'k>> {
        let statements = self.statements.iter().flat_map(|statement| match statement {
            Statement::Define { ty, value, .. } => ty.iter().chain(value),
            Statement::Other(parts) => parts.iter().chain(&[]),
        });
        statements.chain(&self.result)
    }

    pub fn calls(&self) -> impl Iterator<Item = &Member> {
        self.parts().filter_map(|part| if let Chunk::Calls(member) = part { Some(member) } else { None })
    }

    /// The types of the block's parameters for which the source shows no value, so that the search must supply one.
    pub fn open_types(&self) -> impl Iterator<Item = &Type> {
        let inputs = self.inputs.iter().filter(|(.., original)| original.is_none()).map(|(_, ty, _)| ty);
        inputs.chain(self.parts().filter_map(|part| if let Chunk::Hole(ty, _) = part { Some(ty) } else { None }))
    }

    pub fn open_count(&self) -> usize {
        self.open_types().count()
    }
}

pub(super) fn text<'k>(text: &str) -> Chunk<'k> {
    Chunk::Text(text.to_owned())
}

/// Makes a name camel case: `XMLReader` gives `xmlReader`, and `_next_name` and `NEXT_NAME` give `nextName`.
pub(super) fn variable_name(source: &str) -> String {
    let source = source.rsplit('$').next().unwrap_or(source);
    let mut name = String::new();
    for word in source.split('_').filter(|word| !word.is_empty()) {
        let capitals = word.chars().take_while(|letter| !letter.is_lowercase()).count();
        let lowered = if capitals > 1 && capitals < word.chars().count() { capitals - 1 } else { capitals };
        let is_first = name.is_empty();
        for (position, letter) in word.chars().enumerate() {
            name.push(match position {
                0 if !is_first => letter.to_ascii_uppercase(),
                _ if position < lowered => letter.to_ascii_lowercase(),
                _ => letter,
            });
        }
    }
    match name.as_str() {
        "string" | "str" => "text".to_owned(),
        "object" | "obj" => "value".to_owned(),
        _ if name.starts_with(char::is_alphabetic) => name,
        _ => format!("value{name}"),
    }
}

/// A name for a value of which only the type is known.
pub(super) fn name_for(ty: &Type) -> String {
    match ty {
        Type::Class(class, _) if class.is("java/lang/String") => "text".to_owned(),
        Type::Class(class, _) => variable_name(class.local()),
        Type::Array(_) => "values".to_owned(),
        _ if *ty == Type::BOOLEAN => "flag".to_owned(),
        _ => "value".to_owned(),
    }
}
