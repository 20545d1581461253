//! Writes values as Java expressions of exactly their type.

use base64::Engine;
use mockless_java::Encoding;
use mockless_model::Literal;

use crate::layout::Expr;
use crate::scope::Scope;

/// A longer string is split, since a class file holds 65,535 bytes in one constant and a character takes up to three.
const LONGEST_CONSTANT: usize = 20_000;
/// A longer array is not listed byte by byte, since each element costs bytecode and a method holds only 64 KB of that.
const MOST_LISTED_BYTES: usize = 128;
const SHORTEST_BLOCK: usize = 20;
const LONGEST_BLOCK_LINE: usize = 90;

pub fn write(scope: &mut Scope, literal: &Literal) -> Expr {
    if let Some((class, constant)) = named_constant(literal) {
        return Expr::Text(format!("{}.{constant}", scope.named(&format!("java/lang/{class}"))));
    }
    Expr::Text(match literal {
        Literal::Null => "null".to_owned(),
        Literal::Boolean(value) => value.to_string(),
        Literal::Byte(value) => return Expr::Prefixed("(byte) ".into(), Box::new(Expr::text(value.to_string()))),
        Literal::Short(value) => return Expr::Prefixed("(short) ".into(), Box::new(Expr::text(value.to_string()))),
        Literal::Char(unit) => format!("'{}'", spell(&[*unit], '\'', scope.style.encoding).concat()),
        Literal::Int(value) => grouped(i64::from(*value)),
        Literal::Long(value) => grouped(*value) + "L",
        Literal::Float(value) => format!("{value:?}f"),
        Literal::Double(value) => format!("{value:?}"),
        Literal::String(text) => return string(scope, text.units()),
        Literal::Class(ty) => scope.erasure(ty) + ".class",
        Literal::Bytes(content) => return bytes(scope, content),
        Literal::Chars(text) if text.units().iter().all(|&unit| unit == 0) => {
            format!("new char[{}]", text.units().len())
        }
        Literal::Chars(text) => return string(scope, text.units()).invoke("toCharArray", vec![]),
    })
}

/// Writes a value with no cast to `byte` or `short`, for places where Java converts it by itself.
pub fn write_uncast(scope: &mut Scope, literal: &Literal) -> Expr {
    match *literal {
        Literal::Byte(value) => Expr::text(value.to_string()),
        Literal::Short(value) if named_constant(literal).is_none() => Expr::text(value.to_string()),
        _ => write(scope, literal),
    }
}

/// The wrapper class and the field that name this value.
pub fn named_constant(literal: &Literal) -> Option<(&'static str, &'static str)> {
    let floating = |value: f64, max: f64, tiny: f64| match value {
        _ if value.is_nan() => Some("NaN"),
        f64::INFINITY => Some("POSITIVE_INFINITY"),
        f64::NEG_INFINITY => Some("NEGATIVE_INFINITY"),
        _ if value == max => Some("MAX_VALUE"),
        _ if value == tiny => Some("MIN_VALUE"),
        _ => None,
    };
    Some(match *literal {
        Literal::Byte(i8::MAX) => ("Byte", "MAX_VALUE"),
        Literal::Byte(i8::MIN) => ("Byte", "MIN_VALUE"),
        Literal::Short(i16::MAX) => ("Short", "MAX_VALUE"),
        Literal::Short(i16::MIN) => ("Short", "MIN_VALUE"),
        Literal::Char(u16::MAX) => ("Character", "MAX_VALUE"),
        Literal::Int(i32::MAX) => ("Integer", "MAX_VALUE"),
        Literal::Int(i32::MIN) => ("Integer", "MIN_VALUE"),
        Literal::Long(i64::MAX) => ("Long", "MAX_VALUE"),
        Literal::Long(i64::MIN) => ("Long", "MIN_VALUE"),
        Literal::Float(value) => ("Float", floating(value.into(), f32::MAX.into(), f32::from_bits(1).into())?),
        Literal::Double(value) => ("Double", floating(value, f64::MAX, f64::from_bits(1))?),
        _ => return None,
    })
}

/// Replaces what the encoding cannot hold with Unicode escapes, which Java reads anywhere in a file.
pub fn escape_source(source: &str, encoding: Encoding) -> String {
    source.chars().map(|next| if encoding.holds(next) { next.to_string() } else { unicode_escape(next) }).collect()
}

fn grouped(value: i64) -> String {
    let mut digits = value.unsigned_abs().to_string();
    if digits.len() > 6 {
        for at in (1..=digits.len() - 3).rev().step_by(3) {
            digits.insert(at, '_');
        }
    }
    if value < 0 { format!("-{digits}") } else { digits }
}

fn string(scope: &mut Scope, units: &[u16]) -> Expr {
    let encoding = scope.style.encoding;
    let quoted = |units: &[u16]| Expr::Quoted(spell(units, '"', encoding));
    let join = |scope: &mut Scope, parts: Vec<Expr>| {
        Expr::call(scope.named("java/lang/String") + ".join", [vec![quoted(&[])], parts].concat())
    };
    let repeats = |period: &usize| units.chunks(*period).all(|chunk| chunk == &units[..*period]);
    if units.len() > 40
        && let Some(period) = (1..=8).find(repeats)
    {
        let (part, count) = (quoted(&units[..period]), Expr::text((units.len() / period).to_string()));
        if scope.style.release >= 11 {
            return part.invoke("repeat", vec![count]);
        }
        let copies = Expr::call(scope.named("java/util/Collections") + ".nCopies", vec![count, part]);
        return join(scope, vec![copies]);
    }
    if units.len() > LONGEST_CONSTANT {
        return join(scope, units.chunks(LONGEST_CONSTANT).map(quoted).collect());
    }
    let block = if scope.style.release >= 15 { text_block(&spell(units, '\\', encoding)) } else { None };
    block.unwrap_or_else(|| quoted(units))
}

/// Writes a text of several lines as a text block. The closing quotes end its last line, which fixes the margin.
fn text_block(characters: &[String]) -> Option<Expr> {
    let lines: Vec<String> = characters.split(|next| next == "\\n").map(<[String]>::concat).collect();
    let is_worth_it = lines.iter().filter(|line| !line.is_empty()).count() > 1 && characters.len() > SHORTEST_BLOCK;
    let has_margin = lines.iter().any(|line| !line.is_empty() && !line.starts_with(' ')) || lines.last()?.is_empty();
    if !is_worth_it || !has_margin || lines.iter().any(|line| line.len() > LONGEST_BLOCK_LINE || !line.is_ascii()) {
        return None;
    }
    let line = |line: &String| {
        let line = line.replace("\"\"\"", "\"\"\\\"");
        line.strip_suffix(' ').map_or_else(|| line.clone(), |rest| format!("{rest}\\s"))
    };
    let mut lines: Vec<String> = lines.iter().map(line).collect();
    let last = lines.pop()?;
    if last.ends_with('"') {
        lines.extend([last + "\\", "\"\"\"".to_owned()]);
    } else {
        lines.push(last + "\"\"\"");
    }
    // A text with a Unicode escape or `\r` gets no text block: javac may strip the first as white space, and a reader
    // would miss the second.
    lines.iter().all(|line| !line.contains("\\u") && !line.contains("\\r")).then_some(Expr::TextBlock(lines))
}

fn bytes(scope: &mut Scope, content: &[u8]) -> Expr {
    if content.iter().all(|&byte| byte == 0) {
        return Expr::Text(format!("new byte[{}]", content.len()));
    }
    let is_text = |text: &&str| text.len() > 1 && text.chars().all(|next| is_visible(next) || "\t\r\n".contains(next));
    if let Some(text) = str::from_utf8(content).ok().filter(is_text) {
        let charset = scope.static_member("java/nio/charset/StandardCharsets", "UTF_8");
        return write(scope, &Literal::string(text)).invoke("getBytes", vec![Expr::Text(charset)]);
    }
    if content.len() > MOST_LISTED_BYTES {
        let encoded = write(scope, &Literal::string(&base64::engine::general_purpose::STANDARD.encode(content)));
        return Expr::call(scope.named("java/util/Base64") + ".getDecoder", vec![]).invoke("decode", vec![encoded]);
    }
    Expr::array("byte[]", content.iter().map(|byte| Expr::text(byte.cast_signed().to_string())).collect())
}

/// Spells each character as it stands between quotes. Line ends, quotes and backslashes never become Unicode escapes,
/// which javac would read as the real thing.
pub fn spell(units: &[u16], quote: char, encoding: Encoding) -> Vec<String> {
    let one = |decoded: Result<char, std::char::DecodeUtf16Error>| match decoded {
        Ok('\n') => "\\n".to_owned(),
        Ok('\r') => "\\r".to_owned(),
        Ok('\t') => "\\t".to_owned(),
        Ok('\u{8}') => "\\b".to_owned(),
        Ok('\u{c}') => "\\f".to_owned(),
        Ok(next) if next == quote || next == '\\' => format!("\\{next}"),
        Ok(next) if is_visible(next) && encoding.holds(next) => next.to_string(),
        Ok(next) => unicode_escape(next),
        Err(lone) => format!("\\u{:04x}", lone.unpaired_surrogate()),
    };
    let mut spelled: Vec<String> = char::decode_utf16(units.iter().copied()).map(one).collect();
    // This works around javac 17, which miscounts backslashes while it looks for the other half of a lone surrogate.
    for at in 1..spelled.len() {
        if spelled[at] == "\\\\" && spelled[at - 1].starts_with("\\ud") {
            spelled[at] = "\\134".to_owned();
        }
    }
    spelled
}

/// Whether a reader could tell what this character is. Rust's debug format escapes exactly those that do not print.
fn is_visible(character: char) -> bool {
    character.is_ascii_graphic() || (character.escape_debug().len() == 1 && character != char::REPLACEMENT_CHARACTER)
}

fn unicode_escape(character: char) -> String {
    character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect()
}

/// Writes a text as one string literal that is never split, as an annotation needs it.
pub fn quoted(scope: &Scope, text: &str) -> String {
    Expr::Quoted(spell(&text.encode_utf16().collect::<Vec<_>>(), '"', scope.style.encoding)).flat()
}
