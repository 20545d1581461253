//! Finds what people have written in a generated file, and which of their files use it. All of that has to be kept.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::path::Path;

use mockless_java::{TestFile, additions, authorship, tokens};
use mockless_project::Settings;
use walkdir::WalkDir;

use super::sources::{Sources, TestSource};

/// Tests in other languages can extend a class of ours, and a TestNG suite or a POM can list it.
const OTHER_LANGUAGES: [&str; 4] = ["kt", "groovy", "scala", "xml"];

/// A file that cannot be read as Java, with the words that it holds.
pub(super) struct ForeignFile {
    name: String,
    words: BTreeSet<String>,
}

impl ForeignFile {
    /// The file's encoding is not known, so its words are the runs of bytes that could be a name.
    pub fn of(path: &Path, bytes: &[u8]) -> ForeignFile {
        let runs = bytes.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric() && *byte != b'_');
        let words = runs.filter_map(|run| String::from_utf8(run.to_vec()).ok()).collect();
        ForeignFile { name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(), words }
    }
}

impl TestSource {
    /// Whether we made the file, rather than only added to a person's class.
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
        let ranges = authorship::hand_written(&self.text, &self.record.clone().unwrap_or_default())
            .into_iter()
            .chain(self.additions());
        ranges.flat_map(|range| words_in(&self.text[range])).collect()
    }
}

impl Sources {
    /// The words of a person's code that names this class from outside its members.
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

    /// The files in which a person's code names the class, or names one that does, each with the words of that code.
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
        let main = self
            .project
            .source_roots
            .iter()
            .flat_map(WalkDir::new)
            .flatten()
            .filter(|it| has_extension(it.path(), &["java"]));
        let of_main = main.filter_map(|file| Some(words(&self.project.read_source(file.path()).ok()?)));
        !header.is_empty() && !of_tests.chain(of_main).any(|other| other == header)
    }
}

/// The files in other languages that name one of our classes, in the folder that holds a test root or at the top of the module.
pub(super) fn foreign_files(settings: &Settings, sources: &[TestSource]) -> Vec<ForeignFile> {
    let project = &settings.project;
    let beside = |root| Path::parent(root).filter(|it| it.starts_with(&project.base_dir) && *it != project.base_dir);
    let folders: BTreeSet<&Path> = project.test_source_roots.iter().map(|root| beside(root).unwrap_or(root)).collect();
    let walks = folders.into_iter().map(WalkDir::new).chain([WalkDir::new(&project.base_dir).max_depth(1)]);
    let ours: Vec<&str> = sources.iter().filter(|it| it.is_made_by_us()).map(|it| it.class.local()).collect();
    let entries = walks.flatten().flatten().filter(|it| has_extension(it.path(), &OTHER_LANGUAGES));
    let files = entries.map(|entry| ForeignFile::of(entry.path(), &fs::read(entry.path()).unwrap_or_default()));
    files.filter(|file| ours.iter().any(|class| file.words.contains(*class))).collect()
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|it| extensions.iter().any(|wanted| it == *wanted))
}

/// All names in some code, qualified or not, and those that a string or a link in Javadoc holds.
fn words_in(code: &str) -> BTreeSet<&str> {
    tokens::words(code).into_iter().chain(tokens::references(code, "")).collect()
}
