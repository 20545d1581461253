//! The code as it was before it changed, as far as git or the generated tests tell.

use std::collections::BTreeSet;
use std::path::Path;

use mockless_java::syntax::{Kind, Node, Tree};
use mockless_model::ClassName;
use mockless_project::ProjectModel;
use mockless_project::git::git;
use mockless_repair::{GoneClass, OldCode};

/// Only this many of a file's last versions are searched for a member that is gone.
const VERSIONS_READ: &str = "--max-count=20";
const LOG: [&str; 4] = ["log", "--no-show-signature", "--no-renames", "--format=%H"];

pub(super) struct History<'a> {
    pub project: &'a ProjectModel,
    /// The words of the module's generated tests. Without git, they say which classes there were.
    pub tested: BTreeSet<String>,
}

impl OldCode for History<'_> {
    fn members_beside(&self, class: &ClassName, member: &str) -> Option<BTreeSet<String>> {
        let file = format!("{}.java", class.as_str().split('$').next()?);
        let simple = class.local().rsplit('$').next()?;
        let versions = self.project.source_roots.iter().flat_map(|root| versions(root, &file));
        versions.filter_map(|source| members_in(source, simple)).find(|members| members.contains(member))
    }

    fn gone_class(&self, simple_name: &str) -> GoneClass {
        let file = format!("{simple_name}.java");
        let last = self.project.source_roots.iter().find_map(|root| last_version(root, &file));
        let Some((source, files)) = last else {
            return GoneClass { others: self.tested.clone(), ..GoneClass::default() };
        };
        let class_of = |file: &String| Some(Path::new(file).file_stem()?.to_str()?.to_owned());
        GoneClass {
            members: members_in(source, simple_name).unwrap_or_default(),
            others: files.iter().filter_map(class_of).collect(),
        }
    }
}

/// The committed texts of a file, newest first.
fn versions(root: &Path, file: &str) -> impl Iterator<Item = String> {
    let commits = git(root, &[&LOG[..], &[VERSIONS_READ, "--", file]].concat()).unwrap_or_default();
    let commits: Vec<String> = commits.lines().map(str::to_owned).collect();
    commits.into_iter().filter_map(move |commit| git(root, &["show", &format!("{commit}:./{file}")]).ok())
}

/// The last text of a file with this name in any package, and the files that stood beside it then.
fn last_version(root: &Path, name: &str) -> Option<(String, Vec<String>)> {
    let pattern = format!(":(glob)**/{name}");
    let log = git(root, &[&LOG[..], &["--max-count=1", "--name-only", "--relative", "--", &pattern]].concat()).ok()?;
    let (commit, file) = (log.lines().next()?, log.lines().next_back()?);
    // Try HEAD, in case the deletion is not committed yet, and then the parent of the commit that deleted the file.
    ["HEAD".to_owned(), format!("{commit}^")].iter().find_map(|revision| {
        let source = git(root, &["show", &format!("{revision}:./{file}")]).ok()?;
        let files = git(root, &["ls-tree", "-r", "--name-only", revision]).ok()?;
        Some((source, files.lines().map(str::to_owned).collect()))
    })
}

/// The names by which a test could reach something of the class, a record's components included.
fn members_in(source: String, class: &str) -> Option<BTreeSet<String>> {
    let tree = Tree::parse(source).ok()?;
    let class = tree.root().subtree().find(|node| node.is(Kind::ClassDecl) && node.name() == class)?;
    let mut names: Vec<&str> = class.parameter_names().map(Node::text).collect();
    for member in class.members().filter(|it| !it.is(Kind::Constructor) && !it.has_modifier("private")) {
        names.push(member.name());
        names.extend(member.children_of(Kind::Declarator).map(Node::name));
    }
    Some(names.into_iter().filter(|name| !name.is_empty()).map(str::to_owned).collect())
}
