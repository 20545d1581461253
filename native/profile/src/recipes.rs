//! How a test could build a real object of a class.

use std::collections::BTreeSet;

use mockless_analysis::Knowledge;
use mockless_index::ClassIndex;
use mockless_java::frameworks::has_word;
use mockless_java::tokens;
use mockless_model::{BlockKind, ClassInfo, ClassName, MethodInfo, Nesting, Origin, Type};
use serde::Serialize;

use crate::names::starts_with_word;
use crate::values::Values;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Way {
    Constructor,
    Factory,
    Implementation,
    Lambda,
    Usage,
}

/// How deep the constructor calls in a suggestion may nest.
const MAX_DEPTH: usize = 3;
/// The most constructors and factories that are tried for one mocked class.
const MAX_TRIES: usize = 200;
const MAX_IMPLEMENTATIONS: usize = 30;
/// Packages whose values any test can write.
const PLAIN_PACKAGES: &str =
    "java/lang java/math java/time java/util java/util/function java/nio/charset java/nio/file";

/// A way to build the class in this package. A constructor or factory counts only if its arguments can be built.
pub(crate) fn find(knowledge: &Knowledge, class: &ClassName, package: &str) -> Option<(Way, String)> {
    let mut search = Search { index: knowledge.index(), package, open: Vec::new(), tries: 0, values: None };
    search.build(class).or_else(|| {
        knowledge.index().class(class).filter(|info| info.origin != Origin::Jdk)?;
        knowledge.usages(class).into_iter().find_map(|block| match block.kind {
            BlockKind::Usage { place } if block.returns.class_name() == Some(class) => Some((Way::Usage, place)),
            _ => None,
        })
    })
}

/// An expression that builds the class in this package, with plain values for arguments, and the classes that it names.
pub fn code_to_build(index: &ClassIndex, class: &ClassName, package: &str) -> Option<(String, BTreeSet<ClassName>)> {
    let mut search = Search { index, package, open: Vec::new(), tries: 0, values: Some(Values::default()) };
    let code = search.values.as_mut()?.of_jdk(class).or_else(|| Some(search.build(class)?.1))?;
    // The search also notes the classes of the ways that it gave up.
    let words = tokens::words(&code);
    let is_named = |class: &ClassName| class.local().split('$').all(|part| words.contains(part));
    let named = search.values?.classes.into_iter().filter(is_named).collect();
    Some((code, named))
}

struct Search<'a> {
    index: &'a ClassIndex,
    package: &'a str,
    /// The classes that are being built. They are not offered as their own arguments.
    open: Vec<ClassName>,
    tries: usize,
    /// Writes the plain arguments. Without it, their types stand in for them.
    values: Option<Values>,
}

impl Search<'_> {
    fn build(&mut self, class: &ClassName) -> Option<(Way, String)> {
        if self.open.len() == MAX_DEPTH || self.open.contains(class) {
            return None;
        }
        let info = self.index.class(class)?;
        self.open.push(class.clone());
        let is_function =
            info.origin == Origin::Jdk || info.annotations.iter().any(|it| it.is("java/lang/FunctionalInterface"));
        let function = self.index.functional_method(&Type::Class(class.clone(), Vec::new()));
        let recipe = match function {
            Some(method) if is_function => self.lambda(&method.info).map(|how| (Way::Lambda, how)),
            _ => self.directly(&info).or_else(|| Some((Way::Implementation, self.implementation(&info)?))),
        };
        self.open.pop();
        recipe
    }

    fn lambda(&mut self, method: &MethodInfo) -> Option<String> {
        if self.values.is_none() {
            return Some("a lambda".to_owned());
        }
        let params: Vec<String> = (1..=method.params.len()).map(|number| format!("argument{number}")).collect();
        let body = match &method.returns {
            Type::Void => "{}".to_owned(),
            // What a type variable stands for is known only where the lambda is written.
            ty if ty.has_variables() => "null".to_owned(),
            ty => self.argument(ty, None)?,
        };
        Some(format!("({}) -> {body}", params.join(", ")))
    }

    fn directly(&mut self, class: &ClassInfo) -> Option<(Way, String)> {
        if !self.index.is_accessible(&class.name, self.package) {
            return None;
        }
        let is_usable = |method: &&MethodInfo| {
            let makes_one = if method.is_constructor() {
                !class.flags.is_abstract() && !class.is_inner()
            } else {
                method.flags.is_static() && method.returns.class_name() == Some(&class.name)
            };
            // Leave out `Writer.nullWriter()` and the like, which do less than the mock did.
            makes_one
                && !starts_with_word(&method.name, "null")
                && method.flags.is_visible(&class.name, self.package)
                && !method.flags.is_synthetic()
        };
        let mut makers: Vec<&MethodInfo> = class.methods.iter().filter(is_usable).collect();
        makers.sort_by_key(|maker| (maker.deprecated, !maker.is_constructor(), maker.params.len()));
        makers.into_iter().find_map(|maker| {
            self.tries += 1;
            if let Some(values) = &mut self.values {
                values.classes.insert(class.name.clone());
            }
            let arguments = maker.params.iter().map(|param| self.argument(&param.ty, param.name.as_deref()));
            let (name, arguments) =
                (class.name.local().replace('$', "."), arguments.collect::<Option<Vec<_>>>()?.join(", "));
            Some(if maker.is_constructor() {
                (Way::Constructor, format!("new {name}({arguments})"))
            } else {
                (Way::Factory, format!("{name}.{}({arguments})", maker.name))
            })
        })
    }

    /// The shortest way to build an implementation, preferring the project's own to those of tests and libraries.
    fn implementation(&mut self, class: &ClassInfo) -> Option<String> {
        let subtypes = self.subtypes(class).into_iter().filter_map(|name| self.index.class(&name));
        let is_offered = |it: &ClassInfo| !it.flags.is_abstract() && it.nesting == Nesting::TopLevel;
        let candidates: Vec<_> = subtypes.filter(|it| is_offered(it)).take(MAX_IMPLEMENTATIONS).collect();
        let recipes = candidates.iter().filter_map(|it| Some((it.origin, self.directly(it)?.1)));
        recipes.min_by_key(|(origin, how)| (*origin, how.len())).map(|(_, how)| how)
    }

    /// The subtypes that could replace a mock. For a JDK type, only those in its own package count, since most other
    /// implementations of a type such as `Closeable` serve another purpose.
    fn subtypes(&self, class: &ClassInfo) -> Vec<ClassName> {
        if class.origin != Origin::Jdk {
            return self.index.subtypes(&class.name);
        }
        let mut names = self.index.names(Origin::Jdk);
        names.retain(|name| {
            name.package() == class.name.package() && *name != class.name && self.index.is_subclass(name, &class.name)
        });
        // Leave out pipes and files, which need more than a constructor call to work.
        names.retain(|name| !starts_with_word(name.local(), "Piped File"));
        names
    }

    fn argument(&mut self, ty: &Type, name: Option<&str>) -> Option<String> {
        if let Some(values) = &mut self.values {
            let plain = values.of(self.index, ty, name);
            let class = ty.class_name().filter(|_| self.tries < MAX_TRIES);
            return plain.or_else(|| Some(self.build(class?)?.1));
        }
        match ty {
            Type::Primitive(primitive) => Some(primitive.keyword().to_owned()),
            Type::Array(element) => {
                self.argument(element, None).map(|it| if it.ends_with(')') { format!("{{{it}}}") } else { it + "[]" })
            }
            Type::Class(class, _) if self.is_plain(class) => Some(class.local().replace('$', ".")),
            Type::Class(class, _) if self.tries < MAX_TRIES => self.build(class).map(|(_, how)| how),
            Type::Variable(_) => Some("Object".to_owned()),
            _ => None,
        }
    }

    fn is_plain(&self, class: &ClassName) -> bool {
        let is_enum = self.index.class(class).is_some_and(|info| info.flags.is_enum());
        !self.open.contains(class) && (is_enum || has_word(PLAIN_PACKAGES, class.package()))
    }
}
