//! Java literals, from source text and back.

use mockless_model::{Literal, Text};

use super::{Kind, Node, Role};

impl Node<'_> {
    /// The value of a literal, a negated number or a concatenation of string literals.
    pub fn literal(self) -> Option<Literal> {
        let text = self.text();
        Some(match self.kind() {
            Kind::True => Literal::Boolean(true),
            Kind::False => Literal::Boolean(false),
            Kind::Null => Literal::Null,
            Kind::Integer | Kind::Floating => parse_number(text)?,
            Kind::Char => Literal::Char(*unescape(text.strip_prefix('\'')?.strip_suffix('\'')?).first()?),
            Kind::Str => Literal::String(match text.strip_prefix("\"\"\"") {
                Some(block) => unescape(&strip_indent(block.strip_suffix("\"\"\"")?)).into(),
                None => unescape(text.strip_prefix('"')?.strip_suffix('"')?).into(),
            }),
            Kind::Unary if self.operator() == "-" => match self.child(Role::Operand)?.literal()? {
                Literal::Int(value) => Literal::Int(value.wrapping_neg()),
                Literal::Long(value) => Literal::Long(value.wrapping_neg()),
                Literal::Float(value) => Literal::Float(-value),
                Literal::Double(value) => Literal::Double(-value),
                _ => return None,
            },
            Kind::Binary if self.operator() == "+" => {
                let Literal::String(right) = self.child(Role::Right)?.literal()? else { return None };
                let Literal::String(left) = self.child(Role::Left)?.literal()? else { return None };
                Literal::String([left.units(), right.units()].concat().into())
            }
            _ => return None,
        })
    }
}

/// Parses a numeric literal. Returns `None` for hexadecimal floating point, which callers keep as source text.
pub fn parse_number(text: &str) -> Option<Literal> {
    let text = text.replace('_', "").to_ascii_lowercase();
    if !text.starts_with("0x") && text.contains(['.', 'e', 'f', 'd']) {
        return match text.strip_suffix('f') {
            Some(digits) => digits.parse().ok().map(Literal::Float),
            None => text.trim_end_matches('d').parse().ok().map(Literal::Double),
        };
    }
    let digits = text.trim_end_matches('l');
    let bits = match digits.as_bytes() {
        [b'0', b'x', ..] => u64::from_str_radix(&digits[2..], 16),
        [b'0', b'b', ..] => u64::from_str_radix(&digits[2..], 2),
        [b'0', ..] => u64::from_str_radix(digits, 8),
        _ => digits.parse(),
    };
    let bits = bits.ok()?;
    Some(if text.ends_with('l') { Literal::Long(bits as i64) } else { Literal::Int(u32::try_from(bits).ok()? as i32) })
}

pub fn unescape(text: &str) -> Vec<u16> {
    let mut units = Vec::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(next) = chars.next() {
        if next != '\\' {
            units.extend_from_slice(next.encode_utf16(&mut [0; 2]));
            continue;
        }
        units.push(match chars.next() {
            Some('b') => 8,
            Some('t') => 9,
            Some('n') => 10,
            Some('f') => 12,
            Some('r') => 13,
            Some('s') => 32,
            Some('u') => {
                while chars.next_if_eq(&'u').is_some() {}
                u16::from_str_radix(&chars.by_ref().take(4).collect::<String>(), 16).unwrap_or(0xFFFD)
            }
            Some(first @ '0'..='7') => {
                let more = std::iter::from_fn(|| chars.next_if(|digit| digit.is_digit(8)));
                let digits = std::iter::once(first).chain(more.take(if first <= '3' { 2 } else { 1 }));
                digits.fold(0, |value, digit| value * 8 + (digit as u16 - u16::from(b'0')))
            }
            Some('\n') | None => continue,
            Some(other) => other as u16,
        });
    }
    units
}

/// Removes the incidental white space of a text block (JLS 3.10.6).
fn strip_indent(block: &str) -> String {
    let lines: Vec<&str> = block.split('\n').skip(1).collect();
    let counted = lines.iter().enumerate().filter(|(at, line)| at + 1 == lines.len() || !line.trim().is_empty());
    let indent = counted.map(|(_, line)| line.len() - line.trim_start_matches([' ', '\t']).len()).min().unwrap_or(0);
    lines.iter().map(|line| line.get(indent..).unwrap_or("").trim_end()).collect::<Vec<_>>().join("\n")
}

/// Java source for a string, character, number, boolean or `byte[]`, in ASCII so that it suits any encoding.
pub fn quote(literal: &Literal) -> Option<String> {
    Some(match literal {
        Literal::Boolean(value) => value.to_string(),
        Literal::Byte(value) => format!("(byte) {value}"),
        Literal::Short(value) => format!("(short) {value}"),
        Literal::Int(value) => value.to_string(),
        Literal::Long(value) => format!("{value}L"),
        Literal::Float(value) if value.is_finite() => format!("{value:?}f"),
        Literal::Double(value) if value.is_finite() => format!("{value:?}"),
        Literal::Char(unit) => delimited(&vec![*unit].into(), '\''),
        Literal::String(text) => delimited(text, '"'),
        Literal::Bytes(bytes) => {
            let elements: Vec<String> = bytes.iter().map(|byte| (*byte as i8).to_string()).collect();
            format!("new byte[] {{{}}}", elements.join(", "))
        }
        _ => return None,
    })
}

fn delimited(text: &Text, delimiter: char) -> String {
    let mut source = String::from(delimiter);
    for &unit in text.units() {
        match u8::try_from(unit).map(char::from) {
            Ok('\n') => source.push_str("\\n"),
            Ok('\r') => source.push_str("\\r"),
            Ok('\t') => source.push_str("\\t"),
            Ok(special) if special == delimiter || special == '\\' => source.extend(['\\', special]),
            Ok(plain @ ' '..='~') => source.push(plain),
            _ => source.push_str(&format!("\\u{unit:04x}")),
        }
    }
    source.push(delimiter);
    source
}
