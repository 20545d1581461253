//! Turns a draft into a block: makes parameters of its literals, names its variables and helpers, and indents it.

use std::collections::{BTreeMap, BTreeSet};

use mockless_java::syntax::quote;
use mockless_model::{Block, BlockKind, BlockParam, Code, Literal, Type};

use super::copier::Copier;
use super::draft::{Chunk, CopyName, Draft, Statement, Var, text, variable_name};

/// Literals become parameters only while the block has fewer parameters than this.
const MAX_PARAMETERS: usize = 4;
const MAX_DECLARATIONS: usize = 10;

/// Names that copied code may not take: Java's keywords, the methods of `Object`, and `build`, which is what the worker
/// JVM calls a compiled block.
const RESERVED: &str = "abstract assert boolean break byte case catch char class const continue default do double else \
    enum extends false final finally float for goto if implements import instanceof int interface long native new null \
    package private protected public return short static strictfp super switch synchronized this throw throws transient \
    true try void volatile while clone equals finalize getClass hashCode notify notifyAll toString wait build";

/// Writes the blocks of one target. They may share a test class, so a copied declaration has one name in all of them.
pub(super) struct BlockWriter<'f, 'k> {
    copier: &'f Copier<'k>,
    members: BTreeSet<String>,
    copies: BTreeMap<CopyName<'k>, String>,
}

/// The variables and parameters of one method that is being written.
#[derive(Default)]
struct Locals<'k> {
    taken: BTreeSet<String>,
    variables: BTreeMap<Var<'k>, String>,
    lifted: Vec<(Literal, String)>,
    params: Vec<BlockParam>,
}

/// Takes the name `wanted`, or `otherWanted` and so on if it is reserved or already taken.
fn fresh(taken: &mut BTreeSet<String>, wanted: &str) -> String {
    let prefixed = |prefix: &str| match wanted.chars().next() {
        _ if !wanted.contains(char::is_lowercase) => format!("{}_{wanted}", prefix.to_uppercase()),
        Some(first) if first.is_lowercase() => {
            format!("{prefix}{}{}", first.to_uppercase(), &wanted[first.len_utf8()..])
        }
        _ => format!("{}{}{wanted}", prefix[..1].to_uppercase(), &prefix[1..]),
    };
    let counted = ["other", "third", "fourth", "fifth", "sixth"].into_iter().map(prefixed);
    let numbered = counted.chain((7..).map(|number| format!("{wanted}{number}")));
    let mut candidates = std::iter::once(wanted.to_owned()).chain(numbered);
    let is_free = |name: &String| !RESERVED.split(' ').any(|word| word == name) && taken.insert(name.clone());
    candidates.find(is_free).unwrap_or_default()
}

impl<'k> Locals<'k> {
    fn name(&mut self, var: Var<'k>) -> &str {
        self.variables.entry(var).or_insert_with(|| fresh(&mut self.taken, &variable_name(var.name)))
    }

    fn parameter(&mut self, wanted: &str, ty: Type, original: Option<Literal>) -> String {
        let name = fresh(&mut self.taken, wanted);
        self.params.push(BlockParam { name: name.clone(), ty, original });
        name
    }
}

impl<'f, 'k> BlockWriter<'f, 'k> {
    pub fn new(copier: &'f Copier<'k>) -> Self {
        // Reserve the target's name, because a nested class of that name would hide it.
        let mut members = BTreeSet::new();
        fresh(&mut members, copier.target.local());
        BlockWriter { copier, members, copies: BTreeMap::new() }
    }

    /// The size of the declarations that a draft needs; `None` if one of them could not be copied.
    pub fn helper_size(&self, draft: &Draft<'k>) -> Option<usize> {
        Some(self.declarations(draft)?.iter().map(|parts| parts.len()).sum())
    }

    /// The copied helpers that a draft needs, each after those that it uses unless they form a cycle. `None` if one
    /// could not be copied, or if there are too many.
    fn declarations(&self, draft: &Draft<'k>) -> Option<Vec<&'f [Chunk<'k>]>> {
        let copy_name = |part: &Chunk<'k>| if let Chunk::Copy(name) = part { Some(*name) } else { None };
        let mut pending: Vec<CopyName> = draft.parts().filter_map(copy_name).collect();
        let (mut seen, mut found) = (BTreeSet::new(), Vec::new());
        while let Some(name) = pending.pop() {
            if seen.insert(name) {
                let parts = self.copier.copies.get(&name).filter(|_| seen.len() <= MAX_DECLARATIONS)?;
                pending.extend(parts.iter().filter_map(copy_name));
                found.insert(0, &parts[..]);
            }
        }
        Some(found)
    }

    pub fn block(&mut self, draft: &Draft<'k>) -> Block {
        let mut locals = Locals::default();
        for (var, ty, original) in &draft.inputs {
            let name = locals.parameter(&variable_name(var.name), ty.clone(), original.clone());
            locals.variables.insert(*var, name);
        }
        let lifted = literals_to_lift(draft);
        let mut body = Vec::new();
        let mut declared: BTreeSet<Var> = draft.inputs.iter().map(|(var, ..)| *var).collect();
        for statement in &draft.statements {
            match statement {
                Statement::Other(parts) => body.extend_from_slice(parts),
                Statement::Define { var, ty, value } => {
                    let is_first = declared.insert(*var);
                    // `String xml = "<a/>";` becomes the parameter `xml`.
                    if let [Chunk::Literal(literal, wanted)] = &value[..]
                        && is_first
                        && lifted.contains(&literal)
                        && !locals.lifted.iter().any(|(known, _)| known == literal)
                    {
                        let name = lift(&mut locals, literal, wanted);
                        locals.variables.insert(*var, name);
                        continue;
                    }
                    if is_first {
                        locals.name(*var);
                        body.extend(ty.iter().cloned().chain([text(" ")]));
                    }
                    body.extend([&[Chunk::Var(*var), text(" = ")], &value[..], &[text(";")]].concat());
                }
            }
            body.push(Chunk::Line);
        }
        body.extend([text("return ")].into_iter().chain(draft.result.iter().cloned()).chain([text(";")]));

        let declarations = self.declarations(draft).unwrap_or_default();
        let declarations =
            declarations.into_iter().map(|parts| self.code(parts, &mut Locals::default(), &[])).collect();
        let code = self.code(&body, &mut locals, &lifted);
        let position = |original: &Literal| {
            draft.parts().position(|part| matches!(part, Chunk::Literal(value, _) if value == original))
        };
        locals.params.sort_by_key(|param| param.original.as_ref().and_then(position));
        let class = draft.returns.class_name().map_or("", |class| class.local().rsplit('$').next().unwrap_or(""));
        Block {
            name: format!("new{class}"),
            kind: BlockKind::Usage { place: draft.place.clone() },
            params: locals.params,
            returns: draft.returns.clone(),
            body: code,
            throws: body.contains(&Chunk::Throws),
            declarations,
            clean_up: None,
        }
    }

    fn code(&mut self, parts: &[Chunk<'k>], locals: &mut Locals<'k>, lifted: &[&Literal]) -> Code {
        let mut code = Code::default();
        let mut indent = 0;
        for (position, part) in parts.iter().enumerate() {
            match part {
                Chunk::Text(words) => code.text(words),
                Chunk::Class(class) => code.class(class),
                Chunk::Var(var) => code.text(locals.name(*var)),
                Chunk::Literal(literal, wanted) if lifted.contains(&literal) => {
                    code.text(&lift(locals, literal, wanted))
                }
                Chunk::Literal(literal, _) => code.text(&quote(literal).unwrap_or_default()),
                Chunk::Hole(ty, wanted) => code.text(&locals.parameter(wanted, ty.clone(), None)),
                Chunk::Copy(copy) => code.text(self.copies.entry(*copy).or_insert_with(|| {
                    fresh(&mut self.members, &helper_name(*copy, self.copier.copies.get(copy).map_or(&[], |it| it)))
                })),
                Chunk::Line if parts.get(position + 1) == Some(&Chunk::Line) => code.text("\n"),
                Chunk::Line => code.text("\n").text(&"    ".repeat(indent)),
                Chunk::Wrap => code.text("\n").text(&"    ".repeat(indent + 2)),
                Chunk::Indent | Chunk::Dedent => {
                    indent = if *part == Chunk::Indent { indent + 1 } else { indent.saturating_sub(1) };
                    continue;
                }
                Chunk::Calls(_) | Chunk::Throws | Chunk::Deprecated => continue,
            };
        }
        code
    }
}

/// A copied helper keeps its name, unless that is a bare verb, which gets the class that it makes: `createCargo`.
fn helper_name(copy: CopyName, declaration: &[Chunk]) -> String {
    // Rename a helper `newFoo` to `makeFoo`, because the emitter gives the name `newFoo` to blocks.
    if let Some(rest) = copy.name.strip_prefix("new").filter(|rest| rest.starts_with(char::is_uppercase)) {
        return format!("make{rest}");
    }
    let mut head = declaration.iter().take_while(|part| !matches!(part, Chunk::Copy(_)));
    let made =
        head.find_map(|part| if let Chunk::Class(class) = part { class.local().rsplit('$').next() } else { None });
    match made.filter(|_| ["create", "build", "make", "get", "load"].contains(&copy.name)) {
        Some(class) => format!("{}{class}", copy.name),
        None => copy.name.to_owned(),
    }
}

/// The literals that become parameters: texts first, from the longest down, then numbers, then flags.
fn literals_to_lift<'d>(draft: &'d Draft) -> Vec<&'d Literal> {
    let mut literals: Vec<&Literal> = Vec::new();
    for part in draft.parts() {
        if let Chunk::Literal(literal, _) = part
            && !literals.contains(&literal)
        {
            literals.push(literal);
        }
    }
    literals.sort_by_key(|literal| match literal {
        Literal::String(text) => (0, usize::MAX - text.units().len()),
        Literal::Bytes(bytes) => (0, usize::MAX - bytes.len()),
        Literal::Boolean(_) => (2, 0),
        _ => (1, 0),
    });
    let holes = draft.parts().filter(|part| matches!(part, Chunk::Hole(..))).count();
    literals.truncate(MAX_PARAMETERS.saturating_sub(draft.inputs.len() + holes));
    literals
}

/// Makes a parameter of a literal. Equal texts share one, since a key that is stored and then looked up must stay the
/// same. Numbers and flags are mostly equal by chance, so only the first becomes a parameter.
fn lift(locals: &mut Locals, literal: &Literal, wanted: &str) -> String {
    match locals.lifted.iter().find(|(known, _)| known == literal) {
        Some((Literal::String(_), name)) => name.clone(),
        Some(_) => quote(literal).unwrap_or_default(),
        None => {
            let name = locals.parameter(wanted, literal.ty().unwrap_or_else(Type::object), Some(literal.clone()));
            locals.lifted.push((literal.clone(), name.clone()));
            name
        }
    }
}
