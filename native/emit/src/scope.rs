//! Tracks what each simple name means in one file, and which warnings the code written so far would raise.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use mockless_index::ClassIndex;
use mockless_java::{Import, TestFile};
use mockless_model::{AssertionLibrary, Block, ClassName, Nesting, Origin, Type};

use crate::Style;

#[derive(Clone)]
pub struct Scope<'a> {
    pub index: &'a ClassIndex,
    pub style: &'a Style,
    pub package: &'a str,
    /// Maps the simple name of a type to its qualified one, which is empty for a type that the file declares.
    types: BTreeMap<String, String>,
    /// Maps the name of a static member to its class, which is empty for a member that the file declares.
    statics: BTreeMap<String, String>,
    /// What the file imports with `.*`.
    on_demand: BTreeSet<String>,
    /// Every word of the file so far. A new import must not change what one of them means.
    words: BTreeSet<String>,
    imports: BTreeSet<Import>,
    warnings: BTreeSet<&'static str>,
    helpers: Vec<(Arc<Block>, HelperCall)>,
    /// The classes that the file imported before this run. It is set only by [`Scope::keep_mergeable`].
    earlier_imports: Option<Vec<String>>,
}

/// How tests call the helper method that a block has become.
#[derive(Clone)]
pub struct HelperCall {
    pub name: String,
    /// The positions of the block's parameters that callers still pass.
    pub parameters: Vec<usize>,
}

impl<'a> Scope<'a> {
    pub fn new(index: &'a ClassIndex, style: &'a Style, package: &'a str, class: &str) -> Self {
        Scope {
            index,
            style,
            package,
            types: BTreeMap::from([(class.to_owned(), String::new())]),
            statics: BTreeMap::new(),
            on_demand: BTreeSet::new(),
            words: BTreeSet::new(),
            imports: BTreeSet::new(),
            warnings: BTreeSet::new(),
            helpers: Vec::new(),
            earlier_imports: None,
        }
    }

    /// Records what the imports and members of an existing file make each name mean.
    pub fn adopt(&mut self, file: &TestFile) {
        for (import, _) in &file.imports {
            let (owner, name) = (import.owner(), import.name());
            if name == "*" {
                self.on_demand.insert(owner.to_owned());
                continue;
            }
            if import.is_static {
                self.statics.insert(name.to_owned(), owner.to_owned());
            }
            self.types.insert(name.to_owned(), import.path.clone());
        }
        for member in &file.members {
            self.declare(&member.name);
        }
        self.words = file.unqualified_names();
    }

    /// From now on, avoids the imports that would most likely conflict with those of another git branch. An assertion
    /// that the file does not import is called through its class, so that both branches add the same import.
    pub fn keep_mergeable(&mut self, file: &TestFile) {
        let classes = file.imports.iter().filter(|(import, _)| !import.is_static);
        self.earlier_imports = Some(classes.map(|(import, _)| import.path.clone()).collect());
    }

    pub fn is_kept_mergeable(&self) -> bool {
        self.earlier_imports.is_some()
    }

    /// Whether this JDK class would be imported on the line where another git branch may import the assertions' class.
    fn would_conflict(&self, class: &str) -> bool {
        let Some(imports) = &self.earlier_imports else { return false };
        let assertions = self.style.framework.assertions().replace('/', ".");
        class.starts_with("java.") && !imports.iter().any(|import| class < import.as_str() && *import < assertions)
    }

    /// Records a member of the test class, which hides any import of its name.
    pub fn declare(&mut self, name: &str) {
        self.types.insert(name.to_owned(), String::new());
        self.statics.insert(name.to_owned(), String::new());
    }

    /// The names of the fields and methods that the test class inherits from the team's base class.
    pub fn inherited_names(&self) -> Vec<String> {
        let Some(base) = &self.style.base_class else { return Vec::new() };
        let mut methods = self.index.methods(&Type::Class(base.clone(), Vec::new()));
        methods.retain(|method| !method.info.flags.is_private() && !method.declarer.is("java/lang/Object"));
        methods.iter().map(|method| method.info.name.to_string()).chain(self.inherited_fields()).collect()
    }

    pub fn inherited_fields(&self) -> Vec<String> {
        let Some(base) = &self.style.base_class else { return Vec::new() };
        let fields = self.index.fields(&Type::Class(base.clone(), Vec::new())).into_iter();
        fields.filter(|field| !field.info.flags.is_private()).map(|field| field.info.name.to_string()).collect()
    }

    pub fn declare_helper(&mut self, block: &Arc<Block>, call: HelperCall) {
        self.helpers.push((block.clone(), call));
    }

    pub fn helper(&self, block: &Arc<Block>) -> &HelperCall {
        &self.helpers.iter().find(|(known, _)| known == block).expect("every block of a test has a helper").1
    }

    pub fn is_imported(&self, name: &str) -> bool {
        [&self.types, &self.statics].iter().any(|names| names.get(name).is_some_and(|meaning| !meaning.is_empty()))
    }

    /// The imports that the file lacks.
    pub fn imports(&self) -> &BTreeSet<Import> {
        &self.imports
    }

    /// A type as a declaration, cast or type argument spells it.
    pub fn ty(&mut self, ty: &Type) -> String {
        match ty {
            Type::Class(name, arguments) => {
                if self.is_raw(ty) {
                    self.warn("rawtypes");
                }
                match self.generic_outer(name) {
                    // `Outer.Inner<T>` is malformed when `Outer` is generic too.
                    Some((outer, simple)) if !arguments.is_empty() => {
                        format!("{}.{simple}{}", self.ty(&outer), self.type_arguments(arguments))
                    }
                    _ => self.class(name) + &self.type_arguments(arguments),
                }
            }
            Type::Array(element) => self.ty(element) + "[]",
            Type::Extends(bound) => format!("? extends {}", self.ty(bound)),
            Type::Super(bound) => format!("? super {}", self.ty(bound)),
            Type::Void | Type::Primitive(_) | Type::Variable(_) | Type::Wildcard => ty.to_string(),
        }
    }

    /// A type as `.class` and `instanceof` spell it.
    pub fn erasure(&mut self, ty: &Type) -> String {
        match ty.erased() {
            Type::Class(name, _) => self.class(&name),
            Type::Array(element) => self.erasure(&element) + "[]",
            other => other.to_string(),
        }
    }

    /// Writes type arguments as `<A, B>`, or nothing if there are none.
    pub fn type_arguments(&mut self, arguments: &[Type]) -> String {
        if arguments.is_empty() {
            return String::new();
        }
        format!("<{}>", arguments.iter().map(|argument| self.ty(argument)).collect::<Vec<_>>().join(", "))
    }

    pub fn named(&mut self, class: &str) -> String {
        self.class(&ClassName::new(class))
    }

    /// The shortest name that means this class, importing it where that is safe.
    pub fn class(&mut self, name: &ClassName) -> String {
        let info = self.index.class(name);
        let is_deprecated = info.as_ref().is_some_and(|info| info.deprecated);
        if is_deprecated {
            self.warn_deprecated();
        }
        if let Some(info) = &info {
            if let Nesting::Member { outer, simple_name } = &info.nesting {
                return format!("{}.{simple_name}", self.class(outer));
            }
            let file = info.source_file.as_deref().and_then(|file| file.strip_suffix(".java"));
            if info.origin != Origin::Jdk && !info.flags.is_public() && file.is_some_and(|file| file != name.local()) {
                self.warn("auxiliaryclass");
            }
        }
        let (simple, qualified) = (name.local(), name.binary());
        if let Some(meaning) = self.types.get(simple) {
            return if *meaning == qualified { simple.to_owned() } else { qualified };
        }
        if name.package() != self.package {
            if self.index.class(&class_in(self.package, simple)).is_some() {
                return qualified;
            }
            let is_in_scope =
                name.package() == "java/lang" || self.on_demand.contains(&name.package().replace('/', "."));
            if !is_in_scope || self.is_ambiguous_on_demand(name) {
                // Qualify a deprecated class on Java 8, where its import raises a warning that cannot be suppressed.
                let would_warn = is_deprecated && self.style.release < 9;
                if would_warn || self.words.contains(simple) || self.would_conflict(&qualified) {
                    return qualified;
                }
                self.imports.insert(Import { is_static: false, path: qualified.clone() });
            }
        }
        self.types.insert(simple.to_owned(), qualified);
        simple.to_owned()
    }

    /// Like [`Scope::class`], but a nested class is imported too.
    pub fn imported(&mut self, name: &ClassName) -> String {
        let qualified = self.index.source_name(name);
        let simple = qualified.rsplit('.').next().unwrap_or_default();
        let is_free = !self.words.contains(simple) && self.index.class(&class_in(self.package, simple)).is_none();
        if simple != name.local() && is_free && !self.types.contains_key(simple) {
            self.imports.insert(Import { is_static: false, path: qualified.clone() });
            self.types.insert(simple.to_owned(), qualified.clone());
        }
        if self.types.get(simple) == Some(&qualified) { simple.to_owned() } else { self.class(name) }
    }

    /// A static member by its simple name, unless that means something else here.
    pub fn static_member(&mut self, class: &str, member: &str) -> String {
        let owner = self.index.source_name(&ClassName::new(class));
        if !self.statics.contains_key(member) && !self.on_demand.contains(&owner) && !self.words.contains(member) {
            self.imports.insert(Import { is_static: true, path: format!("{owner}.{member}") });
            self.statics.insert(member.to_owned(), owner.clone());
        }
        match self.statics.get(member).map_or(self.on_demand.contains(&owner), |meaning| *meaning == owner) {
            true => member.to_owned(),
            false => format!("{}.{member}", self.named(class)),
        }
    }

    /// An assertion or matcher, imported as the project does it. Of several classes that have it, one that the file
    /// takes it from already is preferred, and then the first.
    pub fn assertion(&mut self, classes: &[&str], member: &str) -> String {
        let owner = |class: &str| self.index.source_name(&ClassName::new(class));
        let is_taken =
            |class: &&&str| self.statics.get(member) == Some(&owner(class)) || self.on_demand.contains(&owner(class));
        if let Some(class) = classes.iter().find(is_taken) {
            return self.static_member(class, member);
        }
        let (habits, owner) = (self.style.conventions.imports, owner(classes[0]));
        if self.is_kept_mergeable()
            || (habits.qualifies_assertions && member.starts_with(['a', 'e', 'f']) && member != "equalTo")
        {
            return format!("{}.{member}", self.named(classes[0]));
        }
        // Only a new file gets a wildcard import, since one could change what a name in an existing file means.
        // JUnit 4's `Assert` gets none beside an assertion library, since both have an `assertThat`.
        let has_rival =
            classes[0] == "org/junit/Assert" && self.style.conventions.assertions != AssertionLibrary::Framework;
        if habits.static_wildcards && !has_rival && self.words.is_empty() && self.on_demand.insert(owner.clone()) {
            self.imports.insert(Import { is_static: true, path: format!("{owner}.*") });
        }
        self.static_member(classes[0], member)
    }

    pub fn has_class(&self, class: &str) -> bool {
        self.index.class(&ClassName::new(class)).is_some()
    }

    /// The longest line that the project allows.
    pub fn width(&self) -> usize {
        self.style.conventions.line_length
    }

    pub fn is_raw(&self, ty: &Type) -> bool {
        match ty {
            Type::Class(name, arguments) if arguments.is_empty() => {
                self.index.class(name).is_some_and(|info| !info.type_params.is_empty())
                    || self.generic_outer(name).is_some()
            }
            Type::Array(element) => self.is_raw(element),
            _ => false,
        }
    }

    /// Notes a warning that the code being written raises, by the name that `@SuppressWarnings` knows it by.
    pub fn warn(&mut self, warning: &'static str) {
        self.warnings.insert(warning);
    }

    /// Notes a use of something deprecated, with both warnings, since the index does not say if it is for removal.
    pub fn warn_deprecated(&mut self) {
        self.warn("deprecation");
        self.warn("removal");
    }

    /// Returns `@SuppressWarnings` for the warnings that were noted since the last call, if there are any.
    pub fn take_suppression(&mut self) -> Option<String> {
        let warnings: Vec<String> =
            std::mem::take(&mut self.warnings).iter().map(|name| format!("\"{name}\"")).collect();
        let list = match warnings.as_slice() {
            [] => return None,
            [only] => only.clone(),
            several => format!("{{{}}}", several.join(", ")),
        };
        Some(format!("@{}({list})", self.named("java/lang/SuppressWarnings")))
    }

    /// If the class is an inner class of a generic one, returns `Outer<?>` and its own simple name.
    fn generic_outer(&self, name: &ClassName) -> Option<(Type, String)> {
        let info = self.index.class(name).filter(|info| info.is_inner())?;
        let Nesting::Member { outer, simple_name } = &info.nesting else { return None };
        let count = self.index.class(outer)?.type_params.len();
        (count > 0).then(|| (Type::Class(outer.clone(), vec![Type::Wildcard; count]), simple_name.to_string()))
    }

    fn is_ambiguous_on_demand(&self, name: &ClassName) -> bool {
        let packages = self.on_demand.iter().map(String::as_str).chain(["java/lang"]);
        packages
            .map(|package| class_in(package, name.local()))
            .any(|other| other != *name && self.index.class(&other).is_some_and(|info| info.flags.is_public()))
    }
}

pub fn class_in(package: &str, simple: &str) -> ClassName {
    if package.is_empty() { ClassName::new(simple) } else { ClassName::new(&format!("{package}/{simple}")) }
}
