//! The files among the test resources, which are often samples of what the project parses.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use mockless_model::Literal;
use mockless_project::checkout::Checkout;
use mockless_search::SampleFile;
use walkdir::WalkDir;

/// The most bytes in a file whose content the search uses as a value. That may become a literal in a test.
const LARGEST_SEED: u64 = 1024;
const MOST_SEEDS: usize = 100;
/// Larger files are not used, because reading one takes the search as long as hundreds of other programs.
const LARGEST_FILE: u64 = 128 << 10;
const MOST_NAMES: usize = 80;
const MOST_SAMPLES: usize = 120;
/// Files with these extensions are never used. They are code, or settings that may hold secrets.
const EXCLUDED_EXTENSIONS: [&str; 9] = ["class", "properties", "yml", "yaml", "env", "pem", "key", "jks", "p12"];

pub struct Resources {
    /// The examples of the README and the contents of the small files, for the search to use as inputs.
    pub seeds: Vec<Literal>,
    /// Each file's path below its resource folder, with its size.
    files: Vec<(String, u64)>,
    folders: Vec<PathBuf>,
}

impl Resources {
    pub fn read(folders: &[PathBuf], checkout: &Checkout) -> Resources {
        let mut resources = Resources { seeds: Vec::new(), files: Vec::new(), folders: folders.to_vec() };
        for folder in folders {
            for entry in WalkDir::new(folder).sort_by_file_name().into_iter().flatten() {
                let is_sample =
                    entry.path().extension().is_some_and(|it| EXCLUDED_EXTENSIONS.iter().all(|other| it != *other));
                let is_sample = is_sample && !checkout.is_ignored_below(folder, entry.path());
                let Some(file) = entry.metadata().ok().filter(|file| file.is_file() && is_sample) else { continue };
                let name = entry.path().strip_prefix(folder).ok().and_then(Path::to_str);
                resources.files.extend(name.map(|name| (name.replace(std::path::MAIN_SEPARATOR, "/"), file.len())));
                if (1..=LARGEST_SEED).contains(&file.len()) && resources.seeds.len() < MOST_SEEDS {
                    resources.seeds.extend(fs::read(entry.path()).map(|bytes| Literal::Bytes(bytes.into())));
                }
            }
        }
        resources
    }

    pub fn is_name(&self, value: &Literal) -> bool {
        self.split(value).is_some()
    }

    /// If the first of a parameter's values names a resource, returns the names of all resources with the extensions
    /// that the values have, spelt with the same prefix as that first one.
    pub fn names_like(&self, values: &[Literal]) -> Option<Vec<Literal>> {
        let (prefix, _) = self.split(values.first()?)?;
        let (named, mut files) = self.of_same_kinds(values);
        files.sort_by_key(|(name, size)| (name != named[0], extension(name) != extension(named[0]), *size));
        let names = files.iter().take(MOST_NAMES).map(|(name, _)| Literal::string(&format!("{prefix}{name}")));
        if files.is_empty() { None } else { Some(names.collect()) }
    }

    /// Reads the resources with the extensions that these values name: the named ones first, and then by size.
    pub fn samples(&self, values: &[Literal]) -> Vec<SampleFile> {
        let (named, mut files) = self.of_same_kinds(values);
        files.sort_by_key(|(name, size)| (!named.contains(&name.as_str()), *size));
        let read = |(name, _): &(String, u64)| {
            let content = self.folders.iter().find_map(|folder| fs::read(folder.join(name)).ok())?;
            Some(SampleFile { name: name.clone(), content: content.into() })
        };
        files.into_iter().filter_map(read).take(MOST_SAMPLES).collect()
    }

    /// Returns the resources that these values name, and all that have one of their extensions and are not too large.
    fn of_same_kinds(&self, values: &[Literal]) -> (Vec<&str>, Vec<&(String, u64)>) {
        let named: Vec<&str> = values.iter().filter_map(|value| self.split(value)).map(|(_, name)| name).collect();
        let kinds: BTreeSet<&str> = named.iter().map(|name| extension(name)).collect();
        let files = self.files.iter().filter(|(name, size)| *size <= LARGEST_FILE && kinds.contains(extension(name)));
        (named, files.collect())
    }

    /// Splits a value that names a resource into a prefix, such as `/` or `src/test/resources/`, and the name.
    fn split(&self, value: &Literal) -> Option<(String, &str)> {
        let Literal::String(text) = value else { return None };
        let text = text.to_string();
        let fitting =
            self.files.iter().filter_map(|(name, _)| Some((text.strip_suffix(name.as_str())?, name.as_str())));
        let fitting = fitting.filter(|(prefix, _)| prefix.is_empty() || prefix.ends_with(['/', ':']));
        fitting.min_by_key(|(prefix, _)| prefix.len()).map(|(prefix, name)| (prefix.to_owned(), name))
    }
}

fn extension(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_name_brings_the_other_quick_files_of_its_kind_in_the_same_spelling() {
        let files = [("a.zip", 90), ("deep/b.zip", 10), ("huge.zip", LARGEST_FILE + 1), ("c.tar", 5)];
        let files = files.map(|(name, size)| (name.to_owned(), size)).into();
        let resources = Resources { seeds: Vec::new(), files, folders: Vec::new() };
        let like = |name| resources.names_like(&[Literal::string(name)]);

        assert_eq!(like("/a.zip"), Some(["/a.zip", "/deep/b.zip"].map(Literal::string).into()));
        assert_eq!(like("huge.zip"), Some(["deep/b.zip", "a.zip"].map(Literal::string).into()));
        assert_eq!(like("pizza.zip"), None);
    }

    #[test]
    fn a_file_that_git_ignores_is_no_seed() {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [(".gitignore", "credentials.json"), ("credentials.json", "made-up"), ("a.json", "{}")] {
            fs::write(folder.path().join(name), text).unwrap();
        }

        let resources = Resources::read(&[folder.path().to_owned()], &Checkout::at(folder.path().to_owned(), &[]));

        assert_eq!(resources.seeds, [Literal::Bytes(b"{}".as_slice().into())]);
    }

    #[test]
    fn samples_are_the_named_files_and_then_the_smaller_of_their_kind_but_never_settings() {
        let folder = tempfile::tempdir().unwrap();
        for (name, size) in [("named.zip", 30), ("large.zip", 20), ("small.zip", 10), ("a.tar", 1), ("own.key", 1)] {
            fs::write(folder.path().join(name), vec![7; size]).unwrap();
        }

        let named = ["/named.zip", "own.key"].map(Literal::string);
        let samples = Resources::read(&[folder.path().to_owned()], &Checkout::default()).samples(&named);

        let found: Vec<_> = samples.iter().map(|file| (&*file.name, file.content.len())).collect();
        assert_eq!(found, [("named.zip", 30), ("small.zip", 10), ("large.zip", 20)]);
    }
}
