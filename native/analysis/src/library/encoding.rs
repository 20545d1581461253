//! Decodes source files, given Java's name for their encoding.

use encoding_rs::{Encoding, UTF_8, UTF_16BE};

/// `None` for an unknown encoding. A byte order mark is obeyed and dropped.
pub fn decode(bytes: &[u8], java_name: &str) -> Option<String> {
    let name = java_name.to_ascii_lowercase().replace('_', "-");
    let encoding = match name.as_str() {
        "" => UTF_8,
        // The web's labels read these two as windows-1252 and as little-endian; Java does not.
        "iso-8859-1" | "iso8859-1" | "8859-1" | "latin1" => return Some(latin1(bytes)),
        "utf-16" => UTF_16BE,
        "ms932" => encoding_rs::SHIFT_JIS,
        "ms936" => encoding_rs::GBK,
        "ms949" => encoding_rs::EUC_KR,
        "ms950" => encoding_rs::BIG5,
        label => Encoding::for_label_no_replacement(label.as_bytes())?,
    };
    Some(encoding.decode(bytes).0.into_owned())
}

/// For a sources jar, which does not say how it is encoded.
pub(super) fn guess(bytes: Vec<u8>) -> String {
    match String::from_utf8(bytes) {
        Ok(text) => text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text),
        Err(error) => latin1(error.as_bytes()),
    }
}

fn latin1(bytes: &[u8]) -> String {
    encoding_rs::mem::decode_latin1(bytes).into_owned()
}
