//! The `analyze-tests` goal, and the comparison of generated with hand-written tests for the report of `generate`.

mod authorship;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use mockless_java::syntax::{MAX_BYTES, Tree};
use mockless_module::Module;
use mockless_profile::{Problem, Project, Source};
use mockless_project::{EngineError, Event, Events, ProjectModel, Settings, files};

/// Writes `test-profile.json`, and prints its summary.
pub fn run(module: &Module, events: Events) -> Result<(), EngineError> {
    let settings = module.settings;
    let main = read(&settings.project, java_files(&settings.project.source_roots)).0;
    let (mut profile, unreadable) =
        with_tests(module, &[], |project| mockless_profile::profile(Project { main, ..project }));
    profile.problems.extend(unreadable);
    files::write_json(&settings.work_dir.join("test-profile.json"), &profile)?;
    profile.to_string().lines().for_each(|line| events(Event::Info { message: line.to_owned() }));
    Ok(())
}

/// Writes `test-comparison.json`. The `staged` files count as if they were in the output folder.
pub fn compare(module: &Module, staged: &[PathBuf]) -> Result<(), EngineError> {
    let (comparison, _) = with_tests(module, staged, mockless_profile::compare);
    files::write_json(&module.settings.work_dir.join("test-comparison.json"), &comparison)
}

/// Measures the module's tests. It also returns the problem with each file that could not be read.
fn with_tests<T>(module: &Module, staged: &[PathBuf], measure: impl FnOnce(Project) -> T) -> (T, Vec<Problem>) {
    let Settings { project, output, work_dir, .. } = module.settings;
    let mut files = java_files(project.test_source_roots.iter().chain([&output.dir]));
    files.extend(staged.iter().map(|path| (output.dir.join(path), work_dir.join("staged").join(path))));
    let by_shown_path: BTreeMap<String, PathBuf> =
        files.iter().map(|(place, file)| (shown(project, place), file.clone())).collect();
    let generated = |path: &str, tree: &Tree| {
        let record = mockless_analysis::read_record(&by_shown_path[path], tree.text()).unwrap_or_default();
        authorship::generated(tree, &record)
    };
    let (tests, unreadable) = read(project, files);
    let knowledge = Some(&module.knowledge);
    (measure(Project { tests, main: Vec::new(), knowledge, generated: &generated }), unreadable)
}

fn shown(project: &ProjectModel, place: &Path) -> String {
    place.strip_prefix(&project.base_dir).unwrap_or(place).to_string_lossy().replace('\\', "/")
}

/// Maps each file's place in the source tree to the file that holds its text, which for a staged file is elsewhere.
type Files = BTreeMap<PathBuf, PathBuf>;

fn java_files<'a>(roots: impl IntoIterator<Item = &'a PathBuf>) -> Files {
    files::java_files(roots).map(|path| (path.clone(), path)).collect()
}

fn read(project: &ProjectModel, files: Files) -> (Vec<Source>, Vec<Problem>) {
    let (mut sources, mut problems) = (Vec::new(), Vec::new());
    for (place, file) in files {
        let path = shown(project, &place);
        match text_of(&file, project) {
            Ok(text) => sources.push(Source { path, text }),
            Err(error) => problems.push(Problem { path, reason: format!("it cannot be read: {error}") }),
        }
    }
    (sources, problems)
}

fn text_of(file: &Path, project: &ProjectModel) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(file)?.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_BYTES {
        return Err(io::Error::other(mockless_java::syntax::Refusal::TooLarge));
    }
    project.decode(&bytes).map_err(io::Error::other)
}
