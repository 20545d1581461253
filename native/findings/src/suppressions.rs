//! The findings that a team has decided to live with, from a file that it commits.

use std::fs;
use std::io::ErrorKind;

use globset::{Glob, GlobMatcher};
use mockless_project::{EngineError, Settings};

const FILE: &str = "mockless-suppressions.txt";

pub(super) struct Suppressions(Vec<GlobMatcher>);

impl Suppressions {
    /// Reads the file in the module's folder and the one at the root of the build.
    pub fn read(settings: &Settings) -> Result<Suppressions, EngineError> {
        let mut patterns = Vec::new();
        for path in [&settings.build_root, &settings.project.base_dir].map(|dir| dir.join(FILE)) {
            let text = match fs::read(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                read => String::from_utf8_lossy(&read.map_err(EngineError::io("read", &path))?).into_owned(),
            };
            patterns.extend(text.trim_start_matches('\u{feff}').lines().filter_map(pattern));
        }
        Ok(Suppressions(patterns))
    }

    pub fn cover(&self, id: &str) -> bool {
        let without_params = id.split('(').next().unwrap_or(id);
        let method = id.split(crate::crashes::MARK).next().unwrap_or(id);
        self.0.iter().any(|pattern| [id, method, without_params].iter().any(|form| pattern.is_match(form)))
    }
}

/// Parses a line into a pattern for ids such as `a.Point#equals`. So `#` starts a comment only at the start of a word.
/// Only `*` is a wildcard.
fn pattern(line: &str) -> Option<GlobMatcher> {
    let id: String = line.split_whitespace().take_while(|word| !word.starts_with('#')).collect();
    let pieces: Vec<String> = id.split('*').map(globset::escape).collect();
    let glob = pieces.join("*").replace("**", "*");
    if id.is_empty() { None } else { Some(Glob::new(&glob).ok()?.compile_matcher()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_names_one_method_its_overloads_or_a_pattern() {
        let file = "# all of a.Gone#equals\na.Point#equals  # on purpose\na.Cart#add(int, Object[])\nlegacy.*\n\n";
        let suppressions = Suppressions(file.lines().filter_map(pattern).collect());

        let covered = ["a.Point#equals(Object)", "a.Cart#add(int,Object[])", "legacy.Old$Inner#serialization"];
        let others = ["a.Gone#equals(Object)", "a.Cart#add(Object)", "a.Point#equalsIgnoringZ()", "a.Point3D#equals()"];
        assert_eq!(covered.map(|id| suppressions.cover(id)), [true; 3]);
        assert_eq!(others.map(|id| suppressions.cover(id)), [false; 4]);
    }
}
