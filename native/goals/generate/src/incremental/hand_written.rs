//! Hashes of the hand-written tests, by the classes that they name. Generated tests are left out, because otherwise the
//! tests that one run writes would make the next run search again.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use mockless_analysis::read_record;
use mockless_java::tokens::{self, Token};
use mockless_java::{Record, authorship};
use mockless_project::{Settings, files};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

#[derive(Default)]
pub(super) struct HandWritten {
    /// The sum of the hashes of all hand-written test files. Sums, here and in the maps, do not depend on file order.
    pub all: u64,
    by_word: BTreeMap<String, u64>,
    by_name: BTreeMap<String, u64>,
}

impl HandWritten {
    pub fn read(settings: &Settings) -> HandWritten {
        let mut tests = HandWritten::default();
        for file in files::java_files(&settings.project.test_source_roots) {
            let (Some(name), Ok(bytes)) = (file.file_stem().and_then(|it| it.to_str()), fs::read(&file)) else {
                continue;
            };
            match settings.project.decode(&bytes) {
                Ok(text) => tests.add(name, &text, &read_record(&file, &text).unwrap_or_default()),
                Err(_) => tests.all = tests.all.wrapping_add(xxh3_64(&bytes)),
            }
        }
        tests
    }

    /// Returns the hash of the files that mention this simple name.
    pub fn naming(&self, class: &str) -> Option<u64> {
        self.by_word.get(class).copied()
    }

    /// Returns the hash of the files that declare a top-level class with this simple name.
    pub fn of_named(&self, class: &str) -> Option<u64> {
        self.by_name.get(class).copied()
    }

    fn add(&mut self, name: &str, text: &str, record: &Record) {
        let ranges = authorship::hand_written(text, record);
        let theirs = code(text).filter(|token| ranges.iter().any(|range| range.contains(&token.start)));
        let words: Vec<&str> = theirs.map(|token| token.text).collect();
        if words.is_empty() {
            return;
        }
        let digest = digest_of(words.iter().copied());
        let add = |sum: &mut u64| *sum = sum.wrapping_add(digest);
        add(&mut self.all);
        add(self.by_name.entry(name.to_owned()).or_default());
        for word in BTreeSet::from_iter(words).into_iter().filter(|word| !word.starts_with(['"', '\''])) {
            add(self.by_word.entry(word.to_owned()).or_default());
        }
    }
}

/// A digest of a source file that a formatter does not change. A file that does not decode counts by its bytes.
pub(super) fn digest(settings: &Settings, source: &[u8]) -> u64 {
    settings.project.decode(source).map_or_else(|_| xxh3_64(source), |text| digest_of_text(&text))
}

fn digest_of_text(text: &str) -> u64 {
    digest_of(code(text).map(|token| token.text))
}

fn digest_of<'a>(words: impl Iterator<Item = &'a str>) -> u64 {
    let mut hash = Xxh3::new();
    // Hash trimmed lines, because a formatter may indent a text block anew, and git may change its line endings.
    for line in words.flat_map(str::lines) {
        hash.update(line.trim().as_bytes());
        hash.update(b"\n");
    }
    hash.digest()
}

/// The tokens outside the imports.
fn code(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut in_import = false;
    tokens::code(text).into_iter().filter(move |token| {
        let was_in_import = in_import || token.text == "import";
        in_import = was_in_import && token.text != ";";
        !was_in_import
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> HandWritten {
        let mut tests = HandWritten::default();
        tests.add("CartTest", text, &Record::read(None, text).unwrap());
        tests
    }

    #[test]
    fn layout_comments_and_imports_do_not_count_but_a_value_does() {
        let plain = digest_of_text("import a.B; import a.C; class T { int n = 1; }");

        assert_eq!(plain, digest_of_text("import a.*;\r\n/** T */\r\nclass T {\r\n\tint n = 1; // one\r\n}\r\n"));
        assert_ne!(plain, digest_of_text("import a.B; import a.C; class T { int n = 2; }"));
    }

    #[test]
    fn what_we_wrote_is_no_test_of_the_classes_that_it_names() {
        let theirs = read("class CartTest { void mine() { new Cart(); } }");
        let ours = "void ours() { new Cart(new Tax()); }";
        let hash = mockless_java::members(ours)[0].hash;
        let appended = read(&format!(
            "import shop.Tax; class CartTest {{ void mine() {{ new Cart(); }}
             // mocklesstester format 1, appended.
             // {hash}
             {ours} }}"
        ));
        let generated =
            |added: &str| read(&format!("/* mocklesstester format 1. {hash} */ class T {{ {ours} {added} }}"));

        assert!(theirs.naming("Cart").is_some());
        assert_eq!((appended.naming("Cart"), appended.naming("Tax")), (theirs.naming("Cart"), None));
        assert_eq!((generated("").naming("Cart"), generated("").all), (None, 0));
        assert!(generated("void mine() { new Cart(); }").naming("Cart").is_some());
    }
}
