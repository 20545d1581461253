//! Finds the files that git ignores. They may hold secrets, and another checkout lacks them, so no test may use them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use walkdir::WalkDir;

use crate::{ProjectModel, git};

/// These files mark the top folder of a build that is in no git repository.
const BUILD_FILES: [&str; 3] = ["pom.xml", "settings.gradle", "settings.gradle.kts"];
/// How many folders, its own included, may lie between a module and the top of its build.
const MOST_MODULE_DEPTH: usize = 4;

#[derive(Debug, Default)]
pub struct Checkout {
    root: PathBuf,
    /// The files and folders that git ignores, and the build's copies of them on the classpath.
    ignored: BTreeSet<PathBuf>,
    /// The names that ignored resources have in a jar.
    ignored_resources: BTreeSet<String>,
}

impl Checkout {
    pub(crate) fn read(project: &ProjectModel) -> Checkout {
        let folders: Vec<&PathBuf> = project.test_runtime_classpath.iter().filter(|entry| entry.is_dir()).collect();
        let mut checkout = Checkout::at(root_of(&project.base_dir), &folders);
        // Treat filtered resources as ignored, because the build has filled in values that its files do not state.
        for (file, name) in &project.withheld_resources {
            checkout.ignored.insert(file.clone());
            if !folders.iter().any(|folder| file.starts_with(folder)) {
                checkout.ignored_resources.insert(name.clone());
            }
        }
        checkout
    }

    pub fn at(root: PathBuf, classpath_folders: &[&PathBuf]) -> Checkout {
        let forced: BTreeSet<PathBuf> = git::committed_but_ignored(&root).into_iter().collect();
        let (mut shared, mut ignored) = walk(&root);
        shared.extend(forced.iter().cloned());
        // Of an ignored folder that holds a committed file, only the other entries are ignored.
        while let Some(mixed) = ignored.iter().find(|it| forced.iter().any(|file| file.starts_with(it))).cloned() {
            ignored.remove(&mixed);
            ignored.extend(fs::read_dir(&mixed).into_iter().flatten().flatten().map(|entry| entry.path()));
        }
        let mut checkout = Checkout { root, ignored, ignored_resources: BTreeSet::new() };
        let is_output = |entry: &Path| classpath_folders.iter().any(|folder| folder.starts_with(entry));
        let sources: Vec<PathBuf> = checkout.ignored.iter().filter(|entry| !is_output(entry)).cloned().collect();
        for source in sources {
            checkout.add_copies(&source, classpath_folders, &shared);
        }
        checkout
    }

    /// Also ignores the copies that the build has made of an ignored resource. Any folder above it may be the resource
    /// root, so each is tried.
    fn add_copies(&mut self, ignored: &Path, classpath_folders: &[&PathBuf], shared: &BTreeSet<PathBuf>) {
        let root = self.root.clone();
        for above in ignored.ancestors().skip(1).take_while(|above| above.starts_with(&root)) {
            let Ok(rest) = ignored.strip_prefix(above) else { continue };
            let holds_resources = above.ends_with("resources");
            if !holds_resources && !classpath_folders.iter().any(|folder| folder.join(rest).exists()) {
                continue;
            }
            for file in WalkDir::new(ignored).follow_links(true).into_iter().flatten() {
                let (true, Ok(name)) = (file.file_type().is_file(), file.path().strip_prefix(above)) else { continue };
                let twins: Vec<&PathBuf> = shared.iter().filter(|other| other.ends_with(name)).collect();
                if holds_resources && twins.is_empty() {
                    self.ignored_resources.insert(name.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"));
                }
                let copies = classpath_folders.iter().map(|folder| folder.join(name)).filter(|copy| copy.is_file());
                for copy in copies {
                    let is_of = |source: &Path| fs::read(source).ok() == fs::read(&copy).ok();
                    let is_of_twin = twins.iter().any(|twin| is_of(twin));
                    // A copy that equals no source may have had its placeholders filled in, so it is ignored too.
                    if !is_of_twin && (twins.is_empty() || holds_resources || is_of(file.path())) {
                        self.ignored.insert(copy);
                    }
                }
            }
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Returns the topmost files and folders that are ignored, and their copies on the classpath.
    pub fn ignored(&self) -> &BTreeSet<PathBuf> {
        &self.ignored
    }

    /// Whether git ignores the file or a folder between it and `root`. That `root` itself is ignored does not count.
    pub fn is_ignored_below(&self, root: &Path, file: &Path) -> bool {
        file.ancestors().take_while(|path| *path != root).any(|path| self.ignored.contains(path))
    }

    /// Whether a file that is missing here may exist in another checkout, because git would ignore it or its source.
    pub fn may_be_private(&self, file: &Path, project: &ProjectModel) -> bool {
        let Some(name) = project.test_runtime_classpath.iter().find_map(|folder| file.strip_prefix(folder).ok()) else {
            return self.would_ignore(file);
        };
        let roots = project.source_roots.iter().chain(&project.test_source_roots);
        let mut roots = roots.filter(|root| !self.would_ignore(root));
        roots.any(|root| self.would_ignore(&root.with_file_name("resources").join(name)))
    }

    /// Whether git would ignore the file, which need not exist.
    fn would_ignore(&self, file: &Path) -> bool {
        let folders = file.ancestors().skip(1).take_while(|folder| folder.starts_with(&self.root));
        let mut verdicts = folders.filter_map(|folder| {
            let (rules, _) = ignore::gitignore::Gitignore::new(folder.join(".gitignore"));
            let verdict = rules.matched_path_or_any_parents(file, false);
            (!verdict.is_none()).then(|| verdict.is_ignore())
        });
        verdicts.next().unwrap_or(false)
    }

    /// Returns the rules that tell the guard's `FileReads.java` which files a test may read. A path's last rule wins.
    pub fn rules_for_guard(&self, project: &ProjectModel, tools_dir: &Path) -> String {
        let classpath = project.test_runtime_classpath.iter().chain(&project.runner_classpath);
        let open = classpath.map(PathBuf::as_path).chain([tools_dir]);
        let mut rules = vec![('=', self.root.display().to_string())];
        rules.extend(self.ignored.iter().map(|path| ('-', path.display().to_string())));
        rules.extend(open.map(|path| ('+', path.display().to_string())));
        rules.extend(self.ignored_resources.iter().map(|name| ('!', name.clone())));
        rules.retain(|(_, path)| !path.contains(['\n', '\r']));
        rules.iter().map(|(sign, path)| format!("{sign}{path}\n")).collect()
    }
}

/// Returns the top of the git repository, or that of the build if there is no repository or it ignores the project.
fn root_of(base_dir: &Path) -> PathBuf {
    let repository = base_dir.ancestors().find(|folder| folder.join(".git").exists());
    if let Some(root) = repository {
        let around = Checkout { root: root.to_owned(), ..Checkout::default() };
        if !around.would_ignore(&base_dir.join(BUILD_FILES[0])) {
            return around.root;
        }
    }
    // A build file above counts only if it names the module. A stray one in the home folder must not make that the top.
    let is_build = |folder: &&Path| {
        let Some(module) = base_dir.strip_prefix(folder).ok().and_then(|path| path.iter().next()) else { return true };
        let mut texts = BUILD_FILES.iter().filter_map(|file| fs::read(folder.join(file)).ok());
        texts.any(|text| String::from_utf8_lossy(&text).contains(&*module.to_string_lossy()))
    };
    let builds = base_dir.ancestors().take(MOST_MODULE_DEPTH).take_while(|folder| Some(*folder) != repository);
    builds.filter(is_build).last().unwrap_or(base_dir).to_owned()
}

/// Returns the files that are not ignored, and the topmost files and folders that are.
fn walk(root: &Path) -> (BTreeSet<PathBuf>, BTreeSet<PathBuf>) {
    let mut walker = WalkBuilder::new(root);
    walker.hidden(false).ignore(false).parents(false).require_git(false).current_dir(root);
    walker.filter_entry(|entry| entry.file_name() != ".git");
    let (mut kept, mut folders) = (BTreeSet::new(), Vec::new());
    for entry in walker.build().flatten() {
        if entry.file_type().is_some_and(|kind| kind.is_dir()) {
            folders.push(entry.path().to_owned());
        }
        kept.insert(entry.into_path());
    }
    let children = folders.iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
    let ignored = children.filter(|child| !kept.contains(child)).collect();
    (kept, ignored)
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    fn tree(files: &[(&str, &str)]) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let file = folder.path().join(name);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, text).unwrap();
        }
        folder
    }

    fn ignored(root: &Path) -> Vec<String> {
        let checkout = Checkout::at(root.to_owned(), &[&root.join("target/classes")]);
        let names = checkout.ignored.iter();
        names.map(|path| path.strip_prefix(root).unwrap().display().to_string()).collect()
    }

    #[test]
    fn the_copy_of_an_ignored_resource_is_ignored_but_not_that_of_its_committed_namesake() {
        let folder = tree(&[
            (".gitignore", "target/\nkeys/\n/app.properties\nlocal.*\n"),
            ("app.properties", "mine"),
            ("src/main/resources/app.properties", "ours ${version}"),
            ("src/main/resources/mail/local.properties", "secret ${version}"),
            ("src/main/resources/keys/a.txt", "key"),
            ("target/classes/app.properties", "ours 1"),
            ("target/classes/mail/local.properties", "secret 1"),
            ("target/classes/keys/a.txt", "key"),
        ]);

        let copies: Vec<_> = ignored(folder.path()).into_iter().filter(|it| it.starts_with("target/")).collect();

        assert_eq!(copies, ["target/classes/keys/a.txt", "target/classes/mail/local.properties"]);
    }

    #[test]
    fn a_file_that_is_committed_against_a_rule_is_not_ignored() {
        let folder =
            tree(&[(".gitignore", "*.zip\ndata/\n"), ("mine.zip", ""), ("data/sample.zip", ""), ("data/b.txt", "")]);
        for arguments in [&["init", "--quiet"][..], &["add", "--force", "data/sample.zip"]] {
            assert!(Command::new("git").args(arguments).current_dir(folder.path()).status().unwrap().success());
        }

        assert_eq!(ignored(folder.path()), [".git", "data/b.txt", "mine.zip"]);
    }

    #[test]
    fn without_a_repository_the_checkout_is_the_build_that_names_the_module() {
        let folder = tree(&[("pom.xml", "<module>core</module>"), ("core/pom.xml", ""), ("stranger/pom.xml", "")]);
        let root = folder.path();

        assert_eq!(root_of(&root.join("core")), root);
        assert_eq!(root_of(&root.join("stranger")), root.join("stranger"));
    }

    #[test]
    fn a_project_in_an_ignored_folder_is_a_checkout_of_its_own() {
        let files = [".git/HEAD", "pom.xml", "module/pom.xml", "target/example/pom.xml"].map(|name| (name, ""));
        let folder = tree(&[&files[..], &[(".gitignore", "target/\n")]].concat());
        let root = folder.path();

        assert_eq!(root_of(&root.join("module")), root);
        assert_eq!(root_of(&root.join("target/example")), root.join("target/example"));
    }
}
