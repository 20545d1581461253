//! A support class is Java that all tests of a module share, such as the class that starts their database. Like a fake,
//! it is compiled before the search, reaches the source tree only with a test that names it, and is then the user's.

use mockless_emit::Fake;
use mockless_index::ClassIndex;
use mockless_model::{ClassName, Code, Origin};
use mockless_module::Module;
use mockless_module::targets::Target;

/// Names a support class.
pub(crate) struct SupportClass {
    /// Its simple name. It gets a prefix if the project has a class of that name already.
    pub name: &'static str,
    /// Methods of it, by which a file from an earlier run is told from a class that only has the same name.
    pub methods: &'static [&'static str],
}

impl SupportClass {
    /// Returns the class if the tests can use it, because this run has compiled it or an earlier one has written it.
    pub fn find(&self, module: &Module) -> Option<ClassName> {
        let index = &module.index;
        self.simple_names().iter().flat_map(|name| index.named(name)).find(|name| self.is_ours(index, name))
    }

    /// Returns the internal names of the other classes that have its name.
    pub fn namesakes(&self, index: &ClassIndex) -> Vec<String> {
        let others = index.named(self.name).into_iter().filter(|name| !self.is_ours(index, name));
        others.map(|name| name.as_str().to_owned()).collect()
    }

    fn is_ours(&self, index: &ClassIndex, name: &ClassName) -> bool {
        let Some(class) = index.class(name) else { return false };
        let has = |name: &&str| class.methods.iter().any(|method| &*method.name == *name);
        class.origin == Origin::Test && self.methods.iter().all(has)
    }

    /// Writes the class into the project's top package, unless it exists. `declaration` is given its simple name, and
    /// returns the public class with its Javadoc.
    pub fn draft(&self, module: &Module, targets: &[Target], declaration: impl FnOnce(&str) -> Code) -> Option<Fake> {
        if self.find(module).is_some() {
            return None;
        }
        let index = &module.index;
        let own = index.names(Origin::Project);
        let package = top_package(&own);
        let in_package = |name: String| if package.is_empty() { name } else { format!("{package}/{name}") };
        let mut names = self.simple_names().into_iter().map(|name| ClassName::new(&in_package(name)));
        let class = names.find(|name| index.class(name).is_none())?;
        let style = module.style.style(index, targets.first().map(|target| &target.class));
        Some(mockless_emit::render_support(index, &style, &class, &declaration(class.local())))
    }

    fn simple_names(&self) -> [String; 2] {
        [self.name.to_owned(), format!("Mockless{}", self.name)]
    }
}

/// Returns the least nested of the classes' packages. The default package is left out, since it cannot be imported.
pub(crate) fn top_package(classes: &[ClassName]) -> &str {
    let packages = classes.iter().map(ClassName::package).filter(|package| !package.is_empty());
    packages.min_by_key(|package| (package.matches('/').count(), *package)).unwrap_or_default()
}
