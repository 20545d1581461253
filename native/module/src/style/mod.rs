//! Learns how the project's test files look: their header, line endings, layout and assertion library.

mod constants;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use mockless_emit::Style;
use mockless_index::ClassIndex;
use mockless_java::{Encoding, LineEnding};
use mockless_model::{AssertionLibrary, ClassName, Conventions};
use mockless_project::Settings;
use walkdir::WalkDir;

const LEGAL_WORDS: [&str; 4] = ["copyright", "license", "licence", "spdx-"];
const NEIGHBOURS_READ: usize = 5;
/// How many test files are read to learn the project's conventions. A small sample shows them well enough.
const FILES_SAMPLED: usize = 40;

pub struct ProjectStyle<'a> {
    settings: &'a Settings,
    conventions: OnceLock<Conventions>,
}

impl<'a> ProjectStyle<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        ProjectStyle { settings, conventions: OnceLock::new() }
    }

    /// Returns the style of a test file for `class`, with its source's line endings and its package's licence header.
    pub fn style(&self, index: &ClassIndex, class: Option<&ClassName>) -> Style {
        let conventions = self.conventions.get_or_init(|| available(index, self.learn())).clone();
        let base_class = class.and_then(|class| crate::team::base_class_for(self.settings, index, class));
        Style { conventions, base_class, ..style(self.settings, index, class) }
    }

    /// Learns the conventions from the hand-written tests, or without any, the indentation from the main code.
    fn learn(&self) -> Conventions {
        let project = &self.settings.project;
        let tests = self.sample(&project.test_source_roots);
        if tests.iter().any(|text| text.contains("Test")) {
            return mockless_profile::conventions(&tests.iter().map(String::as_str).collect::<Vec<_>>());
        }
        let mut roots = project.source_roots.clone();
        roots.retain(|root| !project.generated_source_roots.contains(root));
        let main = self.sample(&roots);
        let main =
            mockless_profile::conventions(&main.iter().take(NEIGHBOURS_READ).map(String::as_str).collect::<Vec<_>>());
        Conventions { indent: main.indent, ..Conventions::default() }
    }

    /// Reads files at even intervals from the whole tree, and keeps those that a person wrote.
    fn sample(&self, roots: &[PathBuf]) -> Vec<String> {
        let entries = roots.iter().flat_map(|root| WalkDir::new(root).sort_by_file_name()).flatten();
        let ours = format!("{}.java", self.settings.output.test_suffix);
        let is_source = |path: &PathBuf| {
            path.to_str().is_some_and(|it| it.ends_with(".java") && (ours == "Test.java" || !it.ends_with(&ours)))
        };
        let files: Vec<PathBuf> = entries.map(|entry| entry.into_path()).filter(is_source).collect();
        let if_hand_written = |file: &PathBuf| {
            let text = self.settings.project.read_source(file).ok()?;
            let is_ours = mockless_analysis::read_record(file, &text).is_ok_and(|record| record.is_our_file());
            if is_ours { None } else { Some(text) }
        };
        files.iter().step_by(files.len().div_ceil(FILES_SAMPLED).max(1)).filter_map(if_hand_written).collect()
    }
}

/// Returns the style for tests that are appended to a hand-written file, which follows that file's own conventions.
pub fn for_appending(index: &ClassIndex, style: Style, file: &str) -> Style {
    Style { appends: true, conventions: available(index, mockless_profile::conventions(&[file])), ..style }
}

fn available(index: &ClassIndex, mut conventions: Conventions) -> Conventions {
    let entry = match conventions.assertions {
        AssertionLibrary::Framework => return conventions,
        AssertionLibrary::AssertJ => "org/assertj/core/api/Assertions",
        AssertionLibrary::Hamcrest => "org/hamcrest/MatcherAssert",
        AssertionLibrary::Truth => "com/google/common/truth/Truth",
    };
    if index.class(&ClassName::new(entry)).is_none() {
        conventions.assertions = AssertionLibrary::Framework;
    }
    conventions
}

fn style(settings: &Settings, index: &ClassIndex, class: Option<&ClassName>) -> Style {
    let project = &settings.project;
    let mut style = Style {
        tag: settings.output.tag.clone(),
        // Any fallback will do for an unknown encoding, since the gate then writes no file and reports the problem.
        encoding: project.source_encoding().unwrap_or(Encoding::ASCII),
        ..Style::new(project.framework, project.release)
    };
    let Some(class) = class else { return style };
    let read = |file: &PathBuf| project.read_source(file).ok();
    let file = index.class(class).and_then(|it| Some(Path::new(class.package()).join(it.source_file.as_deref()?)));
    let own = project.source_roots.iter().find_map(|root| read(&root.join(file.as_ref()?)));
    style.line_ending = own.as_deref().map_or(LineEnding::Lf, LineEnding::of);
    style.constants = constants::of(index, class, own.as_deref().unwrap_or_default());

    let headers = |roots: &[PathBuf]| -> Vec<String> {
        sources_in(roots, class.package()).iter().filter_map(read).filter_map(|text| header(&text)).collect()
    };
    let (of_tests, of_main) = (headers(&project.test_source_roots), headers(&project.source_roots));
    // A header is copied only if it is a licence or several files share it. Any other is about its own file.
    let is_for_all_files = |header: &&String| {
        let lower = header.to_lowercase();
        LEGAL_WORDS.iter().any(|word| lower.contains(word))
            || of_tests.iter().chain(&of_main).filter(|other| other == header).count() > 1
    };
    let own = own.as_deref().and_then(header);
    style.header = of_tests.iter().chain(&own).chain(&of_main).find(is_for_all_files).cloned().unwrap_or_default();
    style
}

fn sources_in(roots: &[PathBuf], package: &str) -> Vec<PathBuf> {
    let entries = roots.iter().filter_map(|root| root.join(package).read_dir().ok()).flatten().flatten();
    let is_class = |name: &str| name.ends_with(".java") && !name.contains('-');
    let classes = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_class));
    let mut files: Vec<PathBuf> = classes.map(|entry| entry.path()).collect();
    files.sort();
    files.truncate(NEIGHBOURS_READ);
    files
}

/// Returns the comments before the package or the imports, with the space after them.
fn header(source: &str) -> Option<String> {
    let source = source.trim_start_matches('\u{feff}');
    let first = *mockless_java::tokens::code(source).first()?;
    let header = source[..first.start].replace("\r\n", "\n");
    (matches!(first.text, "package" | "import") && !header.trim().is_empty()).then_some(header)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_is_what_stands_before_the_package_without_a_byte_order_mark() {
        assert_eq!(header("\u{feff}// (c) Acme\r\n\r\npackage a;").as_deref(), Some("// (c) Acme\n\n"));
        assert_eq!(header("/* package */package a;").as_deref(), Some("/* package */"));
    }

    #[test]
    fn the_javadoc_of_a_class_in_no_package_is_none() {
        assert_eq!(header("/** Copyright holders. */\nclass Owners {}"), None);
        assert_eq!(header("\npackage a;"), None);
    }
}
