//! Writes JSON as a text block, or before Java 15 as a string.

use mockless_model::{Datum, Type, json_text};

use super::WebWriter;
use crate::layout::Expr;
use crate::literal;

/// The indentation of a text block in a request, to which its longest line adds.
const MARGIN: usize = 32;
/// Stands for a format's `%s` until the other percent signs have been doubled. JSON has no such character.
const HOLE: &str = "\u{1}";

impl WebWriter<'_, '_> {
    pub(super) fn json(&mut self, value: &Datum) -> Expr {
        let has_blocks = self.scope.style.release >= 15;
        let room = self.scope.width().saturating_sub(MARGIN);
        let mut filled = Vec::new();
        let mut leaf = |leaf: &Datum| {
            let (expr, is_text) = match leaf {
                Datum::Argument(position) => {
                    let argument = &self.arguments[*position];
                    (argument.expr.clone(), !argument.ty.as_ref().is_some_and(is_number))
                }
                Datum::Text(text) => (self.repetition(text)?, true),
                _ => return None,
            };
            filled.push(expr);
            Some(if is_text { format!("\"{HOLE}\"") } else { HOLE.to_owned() })
        };
        let lines = match value {
            Datum::Object(members) if has_blocks && value.json(&mut |_| None).len() > room => {
                let last = members.len() - 1;
                let member = |(at, (name, it)): (usize, &(String, Datum))| {
                    format!("  {}: {}{}", json_text(name), it.json(&mut leaf), if at < last { "," } else { "" })
                };
                [vec!["{".to_owned()], members.iter().enumerate().map(member).collect(), vec!["}".to_owned()]].concat()
            }
            _ => vec![value.json(&mut leaf)],
        };
        let as_format =
            |line: String| if filled.is_empty() { line } else { line.replace('%', "%%").replace(HOLE, "%s") };
        let lines: Vec<String> = lines.into_iter().map(as_format).collect();
        let is_plain = |line: &String| line.is_ascii() && !line.contains('\\') && line.len() <= room;
        if has_blocks && lines.concat().contains('"') && lines.iter().all(is_plain) {
            let block = Expr::TextBlock(lines.into_iter().chain(["\"\"\"".to_owned()]).collect());
            if filled.is_empty() {
                return block;
            }
            return Expr::Suffixed(Box::new(block), format!(".{}", Expr::call("formatted", filled).flat()));
        }
        let text: Vec<u16> =
            lines.iter().map(|line| line.trim()).collect::<Vec<_>>().join(" ").encode_utf16().collect();
        let text = Expr::Quoted(literal::spell(&text, '"', self.scope.style.encoding));
        if filled.is_empty() {
            return text;
        }
        Expr::call(self.scope.named("java/lang/String") + ".format", [vec![text], filled].concat())
    }
}

pub(super) fn is_number(ty: &Type) -> bool {
    ty.unboxed().is_some() || ty.class_name().is_some_and(|class| class.package() == "java/math")
}
