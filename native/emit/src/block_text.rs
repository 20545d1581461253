//! Prints a block's source, importing the classes that it names and noting the compiler warnings that it may raise.

use std::collections::BTreeSet;

use mockless_java::tokens::{self, Token, TokenKind, text_at};
use mockless_model::{Block, BlockKind, ClassName, Code, Piece, Type};

use crate::layout::WIDTH;
use crate::margins::with_long_lines_broken;
use crate::scope::Scope;
use crate::typed::is_reifiable;

/// Keeps imports from taking the names that the block declares.
pub fn reserve_names(scope: &mut Scope, block: &Block) {
    for code in &block.declarations {
        let text: String = code.0.iter().map(|piece| if let Piece::Text(text) = piece { text } else { "T" }).collect();
        mockless_java::members(&text).iter().for_each(|member| scope.declare(&member.name));
    }
}

/// Prints a static member, indented for the class body and with the `@SuppressWarnings` that it needs.
pub fn declaration(scope: &mut Scope, code: &Code) -> String {
    let text = with_types(scope, code, Vec::new());
    let is_annotatable = mockless_java::members(&text).first().is_some_and(|member| !member.name.is_empty());
    let suppression = scope.take_suppression().filter(|_| is_annotatable && !text.contains("SuppressWarnings"));
    indented(&suppression.map_or(text.clone(), |annotation| format!("{annotation}\n{text}")), 4)
}

/// Prints the body of a block. The warnings that it raises are left in the scope, for the caller to suppress.
pub fn print(scope: &mut Scope, code: &Code, block: &Block) -> String {
    let types: Vec<&Type> = block.params.iter().map(|param| &param.ty).chain([&block.returns]).collect();
    if types.iter().any(|ty| scope.is_raw(ty)) {
        scope.warn("unchecked");
    }
    with_types(scope, code, types.into_iter().filter_map(Type::class_name).cloned().collect())
}

pub fn indented(text: &str, indent: usize) -> String {
    let line = |line: &str| if line.trim().is_empty() { "\n".to_owned() } else { format!("{:indent$}{line}\n", "") };
    with_long_lines_broken(&text.trim_end().lines().map(line).collect::<String>(), WIDTH)
}

pub fn with_types(scope: &mut Scope, code: &Code, mut classes: Vec<ClassName>) -> String {
    let mut text = String::new();
    for (position, piece) in code.0.iter().enumerate() {
        let ty = match piece {
            Piece::Text(plain) => {
                text.push_str(plain);
                continue;
            }
            Piece::Type(ty) => ty,
        };
        classes.extend(ty.class_name().cloned());
        let next = if let Some(Piece::Text(next)) = code.0.get(position + 1) { next.trim_start() } else { "" };
        let is_bare_name = next.starts_with(['<', '.', ':']) || text.trim_end().ends_with("instanceof");
        let is_cast = text.ends_with('(') && next.starts_with(')');
        if (scope.is_raw(ty) && !is_bare_name) || (is_cast && !is_reifiable(ty)) {
            scope.warn("unchecked");
        }
        text.push_str(&if is_bare_name && ty.arguments().is_empty() { scope.erasure(ty) } else { scope.ty(ty) });
    }
    let tokens = tokens::code(&text);
    if uses_deprecated(scope, &tokens, classes.clone()) {
        scope.warn_deprecated();
    }
    let serializable = ClassName::new("java/io/Serializable");
    let is_subclassed = |class: &ClassName| {
        let simple = class.local().rsplit('$').next().unwrap_or_default();
        tokens.windows(2).any(|pair| ["extends", "implements"].contains(&pair[0].text) && pair[1].text == simple)
    };
    if classes.iter().any(|class| is_subclassed(class) && scope.index.is_subclass(class, &serializable)) {
        scope.warn("serial");
    }
    text
}

/// Whether the code may use a deprecated member of a class that it mentions or is passed. Text has no types, so members
/// are matched by name and argument count.
fn uses_deprecated(scope: &Scope, tokens: &[Token], classes: Vec<ClassName>) -> bool {
    let mut classes: BTreeSet<ClassName> = classes.into_iter().collect();
    for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.kind == TokenKind::Word) {
        let count = argument_count(tokens, at + 1);
        for class in classes.clone() {
            let Some(info) = scope.index.class(&class) else { continue };
            let Some(count) = count else {
                if info.fields.iter().any(|field| field.deprecated && &*field.name == token.text) {
                    return true;
                }
                continue;
            };
            // Only a constructor that takes a number is deprecated, and not `new String(bytes, UTF_8)`.
            if class.is("java/lang/String") && token.text == "String" && tokens.iter().any(|it| it.text == "UTF_8") {
                continue;
            }
            let mut candidates: Vec<_> = match info.simple_name() == token.text {
                true => info.methods.iter().filter(|method| method.is_constructor()).cloned().collect(),
                false => {
                    let methods = scope.index.methods(&info.generic_type()).into_iter().map(|found| found.info);
                    methods.filter(|method| &*method.name == token.text).collect()
                }
            };
            candidates.retain(|method| method.params.len() == count || method.flags.is_varargs());
            if candidates.iter().any(|method| method.deprecated) {
                return true;
            }
            classes.extend(candidates.iter().filter_map(|method| method.returns.class_name().cloned()));
        }
    }
    false
}

/// Counts the arguments in the list that opens at `start`, skipping any type arguments before it.
fn argument_count(tokens: &[Token], start: usize) -> Option<usize> {
    let (mut depth, mut commas, mut opened) = (0usize, 0, None);
    for (at, token) in tokens.iter().enumerate().skip(start) {
        match token.text {
            "(" if depth == 0 => (depth, opened) = (1, Some(at)),
            "<" if opened.is_none() || text_at(tokens, at - 1).starts_with(char::is_uppercase) => depth += 1,
            _ if depth == 0 => return None,
            ")" if depth == 1 => return Some(if opened? + 1 == at { 0 } else { commas + 1 }),
            "(" | "{" => depth += 1,
            ">" if opened.is_some() && (depth == 1 || text_at(tokens, at - 1) == "-") => {}
            ")" | "}" | ">" => depth -= 1,
            "," if depth == 1 && opened.is_some() => commas += 1,
            _ => {}
        }
    }
    None
}

/// Whether the block is one line of wiring, which is written in the place of each call.
pub fn is_inlined(block: &Block) -> bool {
    let texts = block.body.0.iter().map(|piece| if let Piece::Text(text) = piece { text.as_str() } else { "T" });
    let text: String = texts.collect();
    let code = tokens::code(&text);
    matches!(block.kind, BlockKind::Wiring | BlockKind::Database)
        && block.clean_up.is_none()
        && block.declarations.is_empty()
        && text.matches(';').count() == 1
        && !text.contains(['\n', '{'])
        && !text.contains("::")
        && block.params.iter().all(|param| tokens::mentions(&code, &param.name).len() == 1)
}

/// The expression of an inlined block with these arguments.
pub fn inlined(scope: &mut Scope, block: &Block, args: &[String]) -> String {
    let body = print(scope, &block.body, block);
    let body = body.trim_start_matches("return ").trim_end_matches(';');
    let code = tokens::code(body);
    let uses = block
        .params
        .iter()
        .zip(args)
        .flat_map(|(it, arg)| tokens::mentions(&code, &it.name).into_iter().map(move |at| (at, arg)));
    let mut uses: Vec<(usize, &String)> = uses.collect();
    uses.sort();
    let mut written = body.to_owned();
    uses.into_iter().rev().for_each(|(at, arg)| written.replace_range(code[at].range(), arg));
    written
}
