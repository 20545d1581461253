//! Finds the class that a name means, and who owns it. Where the index does not know, imports and naming decide.

use mockless_java::frameworks::{self, Category, has_word};
use mockless_java::syntax::{Kind, Node};
use mockless_model::{ClassName, Origin, Type};

use crate::catalog::{Catalog, ClassId, File};

/// Which body of code a class belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Party {
    Application,
    Tests,
    Framework(Category),
    Library,
    Unknown,
}

/// Common classes by package. Without a class index, they resolve names from `java.lang` or a wildcard import.
const FAMILIAR: [(&str, &str); 9] = [
    (
        "java.lang",
        "Appendable AssertionError AutoCloseable Boolean Byte CharSequence Character Class ClassLoader Comparable \
         Double Enum Error Exception Float IllegalArgumentException IllegalStateException IndexOutOfBoundsException \
         Integer InterruptedException Iterable Long Math NullPointerException Number Object Process ProcessBuilder \
         Runnable Runtime RuntimeException Short String StringBuffer StringBuilder System Thread ThreadLocal Throwable \
         UnsupportedOperationException Void",
    ),
    (
        "java.util",
        "ArrayDeque ArrayList Arrays Calendar Collection Collections Comparator Date Deque HashMap HashSet Iterator \
         LinkedHashMap LinkedList List Locale Map Objects Optional Properties Queue Random Set TreeMap TreeSet UUID",
    ),
    (
        "java.io",
        "BufferedReader ByteArrayInputStream ByteArrayOutputStream File FileInputStream FileOutputStream FileReader \
         FileWriter IOException InputStream OutputStream PrintStream PrintWriter Reader StringReader StringWriter \
         Writer",
    ),
    ("java.net", "HttpURLConnection ServerSocket Socket URI URL"),
    ("java.sql", "Connection DriverManager PreparedStatement ResultSet Statement"),
    ("org.junit.jupiter.api", "Assertions Assumptions DynamicTest TestInfo"),
    ("org.junit", "Assert Assume"),
    ("junit.framework", "Assert TestCase TestSuite"),
    ("org.testng", "Assert AssertJUnit"),
];

/// Well-known static methods by kind of library. They tell which of several wildcard imports a name comes from.
const VOCABULARY: [(Category, &str); 2] = [
    (
        Category::Mocking,
        "mock spy mockStatic mockConstruction createMock createNiceMock createStrictMock niceMock strictMock when \
         expect replay reset verify verifyNoInteractions verifyNoMoreInteractions doAnswer doNothing doReturn doThrow \
         any anyInt anyLong anyString eq never times inOrder",
    ),
    (
        Category::Assertion,
        "is not equalTo nullValue notNullValue instanceOf sameInstance closeTo containsString startsWith endsWith \
         contains containsInAnyOrder empty hasEntry hasItem hasItems hasSize hasProperty greaterThan lessThan allOf \
         anyOf within offset entry tuple",
    ),
];

impl Catalog<'_> {
    /// The class that a type means inside the class `scope`. `None` for a primitive, an array and `var`.
    pub fn written_type(&self, scope: ClassId, ty: Node) -> Option<ClassName> {
        let plain = match ty.kind() {
            Kind::GenericType => ty.first()?,
            Kind::AnnotatedType => ty.children().last()?,
            _ => ty,
        };
        self.file(scope).class_of(ty).or_else(|| match plain.kind() {
            Kind::TypeName | Kind::ScopedType => self.class_named(scope, plain.text()),
            _ => None,
        })
    }

    /// The class for a name as it is written: `Map`, `Map.Entry` or `java.util.Map.Entry`.
    pub fn class_named(&self, scope: ClassId, written: &str) -> Option<ClassName> {
        match written.split_once('.') {
            _ if !written.starts_with(char::is_uppercase) => qualified(written),
            Some((outer, rest)) => Some(nested(&self.simple_class(scope, outer), &rest.replace('.', "$"))),
            None => Some(self.simple_class(scope, written)),
        }
    }

    fn simple_class(&self, scope: ClassId, name: &str) -> ClassName {
        let visible = self.enclosing(scope).flat_map(|outer| &self.classes[outer].lineage);
        let mut members = visible.flat_map(|&class| &self.classes[class].nested).map(|&class| &self.classes[class]);
        if let Some(member) = members.find(|class| class.name.as_str().rsplit('$').next() == Some(name)) {
            return member.name.clone();
        }
        let file = self.file(scope);
        let import = file.imports.iter().find(|import| import.name() == name);
        if let Some(class) = import.and_then(|import| qualified(&import.path)) {
            return class;
        }
        let wildcards = || file.imports.iter().filter(|import| import.is_wildcard() && !import.is_static);
        let imported = || wildcards().filter_map(|import| qualified(&format!("{}.{name}", import.owner())));
        let neighbour = file.in_package(name);
        let is_known = |class: &ClassName| {
            self.find(class).is_some()
                || self.main_classes.contains(class)
                || self.index.is_some_and(|index| index.class(class).is_some())
        };
        let familiar = || {
            let is_visible =
                |package: &str| package == "java.lang" || wildcards().any(|import| import.owner() == package);
            let (package, _) = FAMILIAR.iter().find(|(package, names)| has_word(names, name) && is_visible(package))?;
            qualified(&format!("{package}.{name}"))
        };
        // If the main sources are known and lack the class, it must come from a wildcard import.
        let foreign = || {
            let is_likely =
                |class: &ClassName| !matches!(self.party(class), Party::Application | Party::Framework(Category::Core));
            imported().filter(|_| !self.main_classes.is_empty()).find(is_likely)
        };
        let known = std::iter::once(neighbour.clone()).chain(imported()).find(is_known);
        known.or_else(familiar).or_else(foreign).unwrap_or(neighbour)
    }

    /// The class from which a file imports a static method or field.
    pub fn static_source(&self, file: &File, member: &str) -> Option<ClassName> {
        let statics = || file.imports.iter().filter(|import| import.is_static);
        if let Some(class) = statics().find(|import| import.name() == member).map(|import| import.owner()) {
            return qualified(class);
        }
        let expected = VOCABULARY.iter().find(|(_, names)| has_word(names, member)).map(|&(category, _)| category);
        let is_assertion = member.starts_with("assert") || member == "fail";
        let likelihood = |class: &ClassName| match (self.party(class), self.find(class)) {
            (_, Some(own)) if self.methods(own, member).next().or(self.field(own, member)).is_some() => Some(4),
            (_, Some(_)) => None,
            (Party::Framework(Category::Core | Category::Assertion), _) if is_assertion => Some(3),
            _ if is_assertion => None,
            (Party::Framework(category), _) if Some(category) == expected => Some(3),
            (Party::Framework(Category::Core), _) => None,
            (Party::Framework(Category::Assertion | Category::Mocking), _) => Some(1),
            _ => Some(2),
        };
        let classes = statics().filter(|import| import.is_wildcard()).filter_map(|import| qualified(import.owner()));
        let ranked = classes.filter_map(|class| Some((likelihood(&class)?, class)));
        ranked.rev().max_by_key(|&(likelihood, _)| likelihood).map(|(_, class)| class)
    }

    pub fn party(&self, class: &ClassName) -> Party {
        if let Some(&party) = self.parties.borrow().get(class) {
            return party;
        }
        let origin = self.index.and_then(|index| index.class(class)).map(|info| info.origin);
        let party = match (origin, frameworks::library_of(class.as_str())) {
            _ if self.find(class).is_some() => Party::Tests,
            (Some(Origin::Project), _) => Party::Application,
            (Some(Origin::Test), _) => Party::Tests,
            (_, Some(framework)) => Party::Framework(framework.category),
            (None, _) if self.application_packages.contains(class.package()) => Party::Application,
            _ => Party::Library,
        };
        self.parties.borrow_mut().insert(class.clone(), party);
        party
    }
}

impl File {
    /// The resolved class of a node. `Object` counts as unknown, since the index gives it for any uncompiled class.
    pub fn class_of(&self, node: Node) -> Option<ClassName> {
        let class = self.facts.as_ref()?.ty(node).and_then(Type::class_name)?;
        (!class.is("java/lang/Object")).then(|| class.clone())
    }
}

/// The class for a dotted name, whose first capitalised part is taken as the top-level class. `None` if there is none.
pub(crate) fn qualified(dotted: &str) -> Option<ClassName> {
    let parts: Vec<&str> = dotted.split('.').map(str::trim).collect();
    let top = parts.iter().position(|part| part.starts_with(char::is_uppercase))?;
    let package: String = parts[..top].iter().flat_map(|&part| [part, "/"]).collect();
    Some(ClassName::new(&(package + &parts[top..].join("$"))))
}

pub(crate) fn nested(outer: &ClassName, name: &str) -> ClassName {
    ClassName::new(&format!("{}${name}", outer.as_str()))
}

/// Whether a name in camel case is one of these words, or starts with one.
pub(crate) fn starts_with_word(name: &str, list: &str) -> bool {
    list.split(' ').any(|word| name.strip_prefix(word).is_some_and(|rest| !rest.starts_with(char::is_lowercase)))
}
