//! Turns the bytes of a source file into text and back, in the encoding that the build declares. Nothing is guessed, and
//! no character is ever replaced.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252, mem};

const BYTE_ORDER_MARK: char = '\u{feff}';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    charset: Charset,
    /// Whether a file starts with a byte order mark, which is no part of its text.
    has_mark: bool,
}

/// `encoding_rs` follows the web, where US-ASCII and ISO-8859-1 mean windows-1252. In Java they do not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Charset {
    Ascii,
    Latin1,
    Web(&'static encoding_rs::Encoding),
}

/// Each message is a clause about one file, followed by the next step.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EncodingError {
    #[error("the build's source encoding, {0}, is not supported. Convert the sources to UTF-8, and declare that")]
    Unknown(String),
    #[error("it is not valid {0}. Save it in that encoding, or correct the one that the build declares")]
    Malformed(&'static str),
    #[error("{0} cannot hold its text. Write the other characters as Unicode escapes, or use UTF-8")]
    Unmappable(&'static str),
    #[error("writing it as {0} would change bytes that we did not edit. Save it again in that encoding")]
    Ambiguous(&'static str),
}

impl Encoding {
    pub const ASCII: Encoding = Encoding { charset: Charset::Ascii, has_mark: false };
    pub const UTF_8: Encoding = Encoding { charset: Charset::Web(UTF_8), has_mark: false };

    /// Takes the name of a Java charset, or one of its usual aliases.
    pub fn named(java_name: &str) -> Result<Encoding, EncodingError> {
        let name = java_name.to_ascii_lowercase();
        let charset = match name.replace(['-', '_'], "").as_str() {
            "usascii" | "ascii" | "ansix3.41968" => Charset::Ascii,
            "iso88591" | "88591" | "latin1" | "l1" => Charset::Latin1,
            // Java writes plain UTF-16 with a mark and the high byte first.
            "utf16" => return Ok(Encoding { charset: Charset::Web(UTF_16BE), has_mark: true }),
            "ms874" | "xwindows874" => Charset::Web(encoding_rs::WINDOWS_874),
            "ms936" | "cp936" | "xmswin936" => Charset::Web(encoding_rs::GBK),
            "ms949" | "xwindows949" => Charset::Web(encoding_rs::EUC_KR),
            "ms950" | "xwindows950" => Charset::Web(encoding_rs::BIG5),
            "macroman" | "xmacroman" => Charset::Web(encoding_rs::MACINTOSH),
            _ => {
                let known = encoding_rs::Encoding::for_label_no_replacement(name.replace('_', "-").as_bytes());
                Charset::Web(known.ok_or_else(|| EncodingError::Unknown(java_name.to_owned()))?)
            }
        };
        Ok(Encoding { charset, has_mark: false })
    }

    /// The text of a file, without its byte order mark.
    pub fn decode(self, bytes: &[u8]) -> Result<String, EncodingError> {
        let text = match self.as_marked(bytes).charset {
            Charset::Ascii if !bytes.is_ascii() => None,
            Charset::Ascii | Charset::Latin1 => Some(mem::decode_latin1(bytes)),
            Charset::Web(charset) => charset.decode_without_bom_handling_and_without_replacement(bytes),
        };
        let text = text.ok_or(EncodingError::Malformed(self.name()))?;
        Ok(text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&text).to_owned())
    }

    /// Decodes a file that is to be edited. The encoding that comes back writes the file's own byte order mark, and gives
    /// exactly the old bytes for the old text.
    pub fn decode_for_editing(self, bytes: &[u8]) -> Result<(String, Encoding), EncodingError> {
        let (text, encoding) = (self.decode(bytes)?, self.as_marked(bytes));
        // Check the round trip, since Shift_JIS and Big5 have two spellings of some characters.
        if encoding.encode(&text).is_ok_and(|again| again == bytes) {
            Ok((text, encoding))
        } else {
            Err(EncodingError::Ambiguous(self.name()))
        }
    }

    pub fn encode(self, text: &str) -> Result<Vec<u8>, EncodingError> {
        let text = if self.has_mark { format!("{BYTE_ORDER_MARK}{text}") } else { text.to_owned() };
        let bytes = match self.charset {
            Charset::Ascii => text.is_ascii().then(|| text.into_bytes()),
            Charset::Latin1 => mem::is_str_latin1(&text).then(|| mem::encode_latin1_lossy(&text).into_owned()),
            // `encoding_rs` has no encoder for UTF-16.
            Charset::Web(it) if it == UTF_16BE => Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
            Charset::Web(it) if it == UTF_16LE => Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            Charset::Web(charset) => {
                let (bytes, _, has_unmappable) = charset.encode(&text);
                (!has_unmappable).then(|| bytes.into_owned())
            }
        };
        bytes.ok_or(EncodingError::Unmappable(self.name()))
    }

    /// Whether new code may hold the character as it is, rather than as a Unicode escape. Beyond Unicode and Latin-1,
    /// only ASCII may, because Java's tables for the other charsets differ from those of `encoding_rs`.
    pub fn holds(self, character: char) -> bool {
        match self.charset {
            Charset::Web(charset) if [UTF_8, UTF_16BE, UTF_16LE].contains(&charset) => true,
            charset if [Charset::Latin1, Charset::Web(WINDOWS_1252)].contains(&charset) => {
                character.is_ascii() || ('\u{a0}'..='\u{ff}').contains(&character)
            }
            _ => character.is_ascii(),
        }
    }

    /// This encoding with a file's byte order mark, if any. As in Java, only plain UTF-16 takes its order from that.
    fn as_marked(self, bytes: &[u8]) -> Encoding {
        match encoding_rs::Encoding::for_bom(bytes).map(|(marked, _)| Charset::Web(marked)) {
            Some(charset) if charset == self.charset => Encoding { charset, has_mark: true },
            Some(charset) if charset == Charset::Web(UTF_16LE) && self.has_mark => Encoding { charset, has_mark: true },
            _ => Encoding { has_mark: false, ..self },
        }
    }

    fn name(self) -> &'static str {
        match self.charset {
            Charset::Ascii => "US-ASCII",
            Charset::Latin1 => "ISO-8859-1",
            Charset::Web(charset) => charset.name(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(name: &str) -> Encoding {
        Encoding::named(name).unwrap()
    }

    #[test]
    fn an_edited_file_keeps_its_mark_its_byte_order_and_its_line_ends() {
        let cases: [(&str, &[u8], &str, &[u8]); 6] = [
            ("UTF8", b"\xef\xbb\xbf\xc3\xa9\r\n", "é\r\n", b"!"),
            ("ISO8859_1", b"\x80\xe9", "\u{80}é", b"!"),
            ("Cp1252", b"\x80\xe9", "€é", b"!"),
            ("UTF-16", b"\xff\xfe\xe9\0", "é", b"!\0"),
            ("UTF-16", b"\0\xe9", "é", b"\0!"),
            ("windows-31j", b"\x93\xfa", "日", b"!"),
        ];
        for (name, bytes, expected, added) in cases {
            let (text, encoding) = named(name).decode_for_editing(bytes).unwrap();

            assert_eq!(text, expected, "{name}");
            assert_eq!(encoding.encode(&(text + "!")).unwrap(), [bytes, added].concat(), "{name}");
        }
        assert_eq!(named("UTF-16").encode("a").unwrap(), b"\xfe\xff\0a");
    }

    #[test]
    fn nothing_is_guessed_or_replaced() {
        assert_eq!(named("UTF-8").decode(b"caf\xe9"), Err(EncodingError::Malformed("UTF-8")));
        assert_eq!(named("UTF-8").decode(b"\xff\xfea\0"), Err(EncodingError::Malformed("UTF-8")));
        assert_eq!(named("US-ASCII").decode(b"caf\xe9"), Err(EncodingError::Malformed("US-ASCII")));
        assert_eq!(named("ISO-8859-1").encode("€"), Err(EncodingError::Unmappable("ISO-8859-1")));
        assert_eq!(named("Cp1252").encode("日"), Err(EncodingError::Unmappable("windows-1252")));
        assert_eq!(named("MS932").decode_for_editing(b"\x87\x90"), Err(EncodingError::Ambiguous("Shift_JIS")));
        assert_eq!(Encoding::named("IBM037"), Err(EncodingError::Unknown("IBM037".to_owned())));
    }
}
