//! Which packages the module system lets a test use.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::classfile::Module;

/// A module descriptor. `container` is the position on the classpath of the folder, jar or JDK that holds it.
pub(crate) struct Declared {
    pub(crate) container: usize,
    pub(crate) module: Module,
}

/// The packages that a test may use, by the classpath position of each folder, jar or JDK that holds named modules. One
/// that is not in the map hides no package.
pub(crate) struct Exports(FxHashMap<usize, FxHashSet<String>>);

impl Exports {
    /// Works out the usable packages. A modular project's tests are patched into its module, and the modules that it
    /// requires hide their unexported packages. On the class path, only the JDK hides any.
    pub(crate) fn resolve(modules: &[Declared], jdk: usize, project: Option<&Module>) -> Exports {
        let mut open = FxHashMap::<usize, FxHashSet<String>>::default();
        let resolved = project.map(|project| required(project, modules, false));
        let readable = project.map(|project| required(project, modules, true));
        for Declared { container, module } in modules {
            let name = module.name.as_str();
            if *container != jdk && !resolved.as_ref().is_some_and(|resolved| resolved.contains(name)) {
                continue;
            }
            let packages = open.entry(*container).or_default();
            if readable.as_ref().is_none_or(|readable| readable.contains(name)) {
                let reaches =
                    |to: &[String]| to.is_empty() || project.is_some_and(|project| to.contains(&project.name));
                let exports = module.exports.iter().filter(|export| reaches(&export.to));
                packages.extend(exports.map(|export| export.package.clone()));
            }
        }
        Exports(open)
    }

    pub(crate) fn allow(&self, container: usize, package: &str) -> bool {
        self.0.get(&container).is_none_or(|packages| packages.contains(package))
    }
}

/// The modules that `project` requires, directly or not. With `transitive_only`, an indirect one counts only if it is
/// passed on by `requires transitive`.
fn required<'a>(project: &'a Module, modules: &'a [Declared], transitive_only: bool) -> FxHashSet<&'a str> {
    let mut found = FxHashSet::default();
    let mut pending: Vec<&str> = project.requires.iter().map(|requires| requires.module.as_str()).collect();
    while let Some(name) = pending.pop() {
        if found.insert(name)
            && let Some(Declared { module, .. }) = modules.iter().find(|declared| declared.module.name == name)
        {
            let passed_on = module.requires.iter().filter(|requires| requires.transitive || !transitive_only);
            pending.extend(passed_on.map(|requires| requires.module.as_str()));
        }
    }
    found
}
