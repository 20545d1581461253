//! Which tests are judged: those that the globs name, or else those that have changed, or else all.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};
use mockless_model::ClassName;
use mockless_project::{EngineError, ProjectModel, Settings, files, git};

use crate::test::top_level;

/// A test as the selectors see it. Its places are paths from the module's folder, with lines.
pub struct Candidate<'a> {
    pub class: &'a ClassName,
    pub method: &'a str,
    pub place: (&'a str, RangeInclusive<u32>),
    /// Where the class that runs it is named.
    pub class_place: (&'a str, u32),
}

pub enum Selection {
    All,
    Named(Vec<Selector>),
    /// The changed lines of each file.
    Changed(BTreeMap<String, Vec<RangeInclusive<u32>>>),
}

/// One pattern of the `tests` option, such as `CartTest`, `com.acme.*`, `**/CartTest.java` or `CartTest#adds*`.
pub struct Selector {
    text: String,
    class: GlobMatcher,
    is_path: bool,
    method: Option<GlobMatcher>,
}

impl Selection {
    pub fn new(settings: &Settings, globs: &[String]) -> Result<Selection, EngineError> {
        if !globs.is_empty() {
            return globs.iter().map(|text| Selector::parse(text)).collect::<Result<_, _>>().map(Selection::Named);
        }
        let (Some(since), project) = (&settings.selectors.since, &settings.project) else { return Ok(Selection::All) };
        let mut changed = BTreeMap::new();
        for root in project.test_source_roots.iter().filter(|root| root.is_dir()) {
            let changes = git::changes_below(project, [root.as_path()].into_iter(), since)?;
            changed.extend(changes.into_iter().map(|(file, lines)| (shown(project, &root.join(file)), lines)));
        }
        Ok(Selection::Changed(changed))
    }

    /// Whether it is known to select nothing, before any source is read.
    pub fn is_empty(&self) -> bool {
        matches!(self, Selection::Changed(changed) if changed.is_empty())
    }

    /// Says of each test whether it is selected. A selector that matches no test of the build is an error.
    pub fn apply(&self, project: &ProjectModel, tests: &[Candidate]) -> Result<Vec<bool>, EngineError> {
        match self {
            Selection::All => Ok(vec![true; tests.len()]),
            Selection::Changed(changed) => Ok(tests.iter().map(|test| has_changed(changed, test)).collect()),
            Selection::Named(selectors) => {
                let mut selected = vec![false; tests.len()];
                for selector in selectors {
                    let matches: Vec<bool> = tests.iter().map(|test| selector.matches(project, test)).collect();
                    if !matches.contains(&true) && !selector.may_match_elsewhere(project) {
                        return Err(selector.unmatched(project, tests));
                    }
                    selected.iter_mut().zip(matches).for_each(|(is_selected, matches)| *is_selected |= matches);
                }
                Ok(selected)
            }
        }
    }

    /// Whether a file may hold a selected test, as far as its path tells.
    pub fn concerns(&self, project: &ProjectModel, file: &str) -> bool {
        match self {
            Selection::All => true,
            Selection::Changed(changed) => changed.contains_key(file),
            Selection::Named(selectors) => {
                let stem = file.rsplit('/').next().unwrap_or(file).trim_end_matches(".java");
                selectors.iter().any(|it| it.matches_path(&project.base_dir.join(file)) || it.class.is_match(stem))
            }
        }
    }
}

/// The path from the module's folder, with slashes.
pub fn shown(project: &ProjectModel, file: &Path) -> String {
    file.strip_prefix(&project.base_dir).unwrap_or(file).to_string_lossy().replace('\\', "/")
}

/// An inherited test is new as well when the class that inherits it is.
fn has_changed(changed: &BTreeMap<String, Vec<RangeInclusive<u32>>>, test: &Candidate) -> bool {
    let overlaps = |file: &str, lines: &RangeInclusive<u32>| {
        changed.get(file).into_iter().flatten().any(|it| it.start() <= lines.end() && lines.start() <= it.end())
    };
    let (class_file, class_line) = test.class_place;
    overlaps(test.place.0, &test.place.1)
        || (class_file != test.place.0 && overlaps(class_file, &(class_line..=class_line)))
}

impl Selector {
    fn parse(text: &str) -> Result<Selector, EngineError> {
        let glob = |pattern: &str| match GlobBuilder::new(pattern).literal_separator(true).build() {
            Ok(glob) => Ok(glob.compile_matcher()),
            Err(error) => Err(EngineError::Input(format!(
                "\"{text}\" in {{option:tests}} is not a pattern: {}. Write CartTest, com.acme.* or CartTest#adds.",
                error.kind()
            ))),
        };
        let (class, method) = text.split_once('#').map_or((text, None), |(class, method)| (class, Some(method)));
        let method = method.map(|method| glob(method.split('(').next().unwrap_or(method).trim())).transpose()?;
        let class = class.trim().replace('\\', "/");
        let is_path = class.contains('/') || class.ends_with(".java");
        let class = match class.trim_start_matches("./").trim_end_matches('/') {
            "" => "*".to_owned(),
            path if is_path => path.trim_end_matches(".java").to_owned(),
            name => name.replace('$', ".").replace("**", "*"),
        };
        Ok(Selector { text: text.to_owned(), class: glob(&class)?, is_path, method })
    }

    fn matches(&self, project: &ProjectModel, test: &Candidate) -> bool {
        self.matches_class(project, test) && self.method.as_ref().is_none_or(|method| method.is_match(test.method))
    }

    /// A class stands for those nested in it, and a base class for the tests that it passes on.
    fn matches_class(&self, project: &ProjectModel, test: &Candidate) -> bool {
        if self.is_path {
            return [test.class_place.0, test.place.0]
                .iter()
                .any(|file| self.matches_path(&project.base_dir.join(file)));
        }
        let declarer = test.place.0.rsplit('/').next().unwrap_or_default().trim_end_matches(".java");
        self.matches_name(test.class) || self.matches_name(&top_level(test.class)) || self.class.is_match(declarer)
    }

    fn matches_name(&self, class: &ClassName) -> bool {
        let simple = class.local().rsplit('$').next().unwrap_or_default();
        [&class.binary(), class.local(), simple].iter().any(|name| self.class.is_match(name.replace('$', ".")))
    }

    /// A pattern may start at any folder, and may name the file or a folder above it.
    fn matches_path(&self, file: &Path) -> bool {
        let path = file.to_string_lossy().replace('\\', "/");
        let path = path.trim_end_matches(".java");
        let slashes = || path.match_indices('/').map(|(at, _)| at);
        let names_folders = !self.text.contains(['*', '?']);
        let mut ends = slashes().filter(|_| names_folders).chain([path.len()]);
        let matches_up_to = |end: usize| {
            let mut starts = [0].into_iter().chain(slashes().map(|at| at + 1)).filter(|start| *start < end);
            starts.any(|start| self.class.is_match(&path[start..end]))
        };
        self.is_path && ends.any(matches_up_to)
    }

    /// Whether another module of this run has such a file. That module checks the rest of the selector.
    fn may_match_elsewhere(&self, project: &ProjectModel) -> bool {
        let pattern = self.class.glob().glob();
        project.other_test_source_roots.iter().any(|root| {
            files::java_files([root]).any(|file| {
                let path = file.strip_prefix(root).unwrap_or(&file).with_extension("");
                let class = ClassName::new(&path.to_string_lossy().replace('\\', "/"));
                let is_outer = [&class.binary(), class.local()].iter().any(|it| pattern.starts_with(&format!("{it}.")));
                self.matches_path(&file) || self.matches_name(&class) || is_outer
            })
        })
    }

    fn unmatched(&self, project: &ProjectModel, tests: &[Candidate]) -> EngineError {
        let of_class = tests.iter().filter(|test| self.matches_class(project, test));
        let mut known: Vec<String> = of_class.map(|test| format!("{}#{}", test.class.binary(), test.method)).collect();
        let mut wanted = self.text.as_str();
        if known.is_empty() {
            known = tests.iter().map(|test| test.class.binary()).collect();
            wanted = wanted.split('#').next().unwrap_or(wanted).trim_end_matches(".java");
        }
        let simple = |name: &str| name.rsplit(['.', '/', '#']).next().unwrap_or(name).to_lowercase();
        known.sort();
        known.dedup();
        known.sort_by_cached_key(|name| strsim::damerau_levenshtein(&simple(name), &simple(wanted)));
        known.truncate(3);
        let advice = if known.is_empty() {
            "The module has no tests.".to_owned()
        } else {
            format!("Did you mean {}?", known.join(", "))
        };
        EngineError::Input(format!("\"{}\" in {{option:tests}} matches no test. {advice}", self.text))
    }
}
