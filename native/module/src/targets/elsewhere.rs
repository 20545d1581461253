//! Finds the classes of the run's other modules by their sources, since those modules may not be compiled yet.

use std::path::PathBuf;

use globset::GlobMatcher;
use mockless_java::syntax::{Kind, Tree};
use mockless_project::ProjectModel;

/// Each source file, with the full name that its path suggests.
pub(super) struct OtherModules(Vec<(String, PathBuf)>);

impl OtherModules {
    pub fn list(roots: &[PathBuf]) -> OtherModules {
        let mut files = Vec::new();
        for root in roots {
            for file in mockless_project::files::java_files([root]) {
                let path = file.strip_prefix(root).ok().and_then(|path| path.to_str()?.strip_suffix(".java"));
                files.extend(path.map(|path| (path.replace(['/', '\\'], "."), file.clone())));
            }
        }
        OtherModules(files)
    }

    pub fn names(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(name, _)| name.clone())
    }

    /// Whether another module may have the class. That module checks the rest of the selector when it is run.
    pub fn may_match(&self, class: &GlobMatcher, project: &ProjectModel) -> bool {
        let simple = |name: &str| name.rsplit('.').next().unwrap_or_default().to_owned();
        let wanted = simple(class.glob().glob());
        let declares_it = |(name, file): &(String, PathBuf)| {
            let package = &name[..name.len() - simple(name).len()];
            let spellings = [package.to_owned(), format!("{name}."), format!("{}.", simple(name)), String::new()];
            let text = || project.read_source(file).unwrap_or_default();
            spellings.iter().any(|outer| class.is_match(format!("{outer}{wanted}"))) && declares(&text(), &wanted)
        };
        self.names().any(|name| class.is_match(&name) || class.is_match(simple(&name)))
            || self.0.iter().any(declares_it)
    }
}

fn declares(source: &str, name: &str) -> bool {
    let has_it = |tree: Tree| tree.root().subtree().any(|node| node.is(Kind::ClassDecl) && node.name() == name);
    source.contains(name) && Tree::parse(source.to_owned()).is_ok_and(has_it)
}
