//! Finds what people have written in a generated file, and which of their files use it. All of that has to be kept.

use std::collections::BTreeSet;
use std::ops::Range;

use mockless_java::{TestFile, additions, authorship, tokens};
use walkdir::WalkDir;

use super::foreign::has_extension;
use super::sources::{Sources, TestSource};

impl TestSource {
    /// Whether the whole file was generated, as opposed to a person's class with generated tests in it.
    pub fn is_made_by_us(&self) -> bool {
        self.record.as_ref().is_ok_and(mockless_java::Record::is_our_file)
    }

    /// What a person has put outside the members of a file that we made.
    pub fn additions(&self) -> Vec<Range<usize>> {
        if !self.is_made_by_us() {
            return Vec::new();
        }
        let file = TestFile::parse(&self.text, self.class.local());
        file.map(|file| additions::of(&file, self.tag.as_deref())).unwrap_or_default()
    }

    fn words_of_a_person(&self) -> BTreeSet<&str> {
        let ranges = authorship::hand_written(&self.text, &self.record.clone().unwrap_or_default());
        ranges.into_iter().chain(self.additions()).flat_map(|range| words_in(&self.text[range])).collect()
    }
}

impl Sources {
    /// The words of all hand-written code that names the class of `all[at]` from outside, as a subclass does.
    pub fn used_outside(&self, at: usize) -> BTreeSet<String> {
        let source = &self.all[at];
        let added = source.additions().into_iter().map(|range| words_in(&source.text[range]));
        let own = added.filter(|words| words.contains(source.class.local()));
        own.chain(self.users(at).into_iter().map(|(_, words)| words)).flatten().map(str::to_owned).collect()
    }

    /// Why a file of ours may not be deleted even with no member left, as a clause.
    pub fn reason_to_keep(&self, at: usize) -> Option<String> {
        let source = &self.all[at];
        let first = source.additions().first().map(|range| range.start);
        if let Some(start) = first.or_else(|| self.has_its_own_header(at).then_some(0)) {
            return Some(format!("a person wrote its line {}", 1 + source.text[..start].matches('\n').count()));
        }
        self.users(at).first().map(|(name, _)| format!("{name} names it"))
    }

    /// The files in which a person's code names the class of `all[at]`, or a class that does, with that code's words.
    pub fn users(&self, at: usize) -> Vec<(String, BTreeSet<&str>)> {
        let (mut users, mut reached, mut pending) = (Vec::new(), BTreeSet::from([at]), vec![at]);
        while let Some(used) = pending.pop() {
            let name = self.all[used].class.local();
            for (other, source) in self.all.iter().enumerate().filter(|(_, it)| it.text.contains(name)) {
                let words = source.words_of_a_person();
                if words.contains(name) && reached.insert(other) {
                    users.push((format!("{}.java", source.class.local()), words));
                    pending.push(other);
                }
            }
        }
        let foreign = self.foreign.iter().filter(|file| file.words.contains(self.all[at].class.local()));
        users.extend(foreign.map(|file| (file.name.clone(), file.words.iter().map(String::as_str).collect())));
        users
    }

    /// Whether the file starts with a comment that no file of the project's has, so that we cannot have copied it.
    /// Numbers do not count, because a formatter may give a licence another year.
    fn has_its_own_header(&self, at: usize) -> bool {
        let words = |text: &str| {
            let prose = tokens::prose(&text[additions::header(text)]);
            prose.filter(|word| word.parse::<u32>().is_err()).map(str::to_owned).collect::<Vec<_>>()
        };
        let header = words(&self.all[at].text);
        let of_tests = self.all.iter().filter(|source| !source.is_made_by_us()).map(|source| words(&source.text));
        let files = self.project.source_roots.iter().flat_map(WalkDir::new).flatten();
        let main = files.filter(|file| has_extension(file.path(), &["java"]));
        let of_main = main.filter_map(|file| Some(words(&self.project.read_source(file.path()).ok()?)));
        !header.is_empty() && !of_tests.chain(of_main).any(|other| other == header)
    }
}

/// All names in some code, qualified or not, and those that a string or a link in Javadoc holds.
fn words_in(code: &str) -> BTreeSet<&str> {
    tokens::words(code).into_iter().chain(tokens::references(code, "")).collect()
}
