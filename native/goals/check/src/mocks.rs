//! Finds code that builds each mocked type, and proves it by compiling it and running it under the guard.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use mockless_java::frameworks::has_word;
use mockless_java::syntax::quote;
use mockless_jvm::launch::Surroundings;
use mockless_jvm::source::runner::Runner;
use mockless_jvm::source::wire::{Mode, Source};
use mockless_model::{Block, BlockKind, ClassName, Origin, Piece, Type};
use mockless_module::Module;
use mockless_project::EngineError;

use crate::test::{Test, top_level};

/// This many of the project's own ways to build a class are tried.
const MOST_USAGES: usize = 6;

/// An object that uses one of these can be built, but would not work in a test.
const OUTSIDE: [&str; 14] = [
    "java/net/Socket",
    "java/net/HttpURLConnection",
    "java/net/http/HttpClient",
    "java/sql/DriverManager",
    "java/lang/ProcessBuilder",
    "javax/naming/",
    "javax/mail/Transport",
    "jakarta/mail/Transport",
    "okhttp3/OkHttpClient",
    "org/apache/http/impl/client/",
    "org/apache/hc/client5/",
    "org/springframework/web/client/Rest",
    "org/springframework/web/reactive/function/client/WebClient",
    "org/springframework/mail/javamail/JavaMailSenderImpl",
];
const DEEPEST_CALL: usize = 2;

/// Abstract types of the JDK, a plain value of each, and the class that this names. All are below `java/`.
const PLAIN: [(&str, &str, &str); 28] = [
    ("time/temporal/TemporalAmount", "Duration.ofDays(2)", "time/Duration"),
    (
        "time/temporal/Temporal time/temporal/TemporalAccessor time/temporal/TemporalAdjuster time/chrono/ChronoLocalDate",
        "LocalDate.of(2020, 3, 4)",
        "time/LocalDate",
    ),
    ("time/temporal/TemporalUnit", "ChronoUnit.DAYS", "time/temporal/ChronoUnit"),
    ("time/temporal/TemporalField", "ChronoField.YEAR", "time/temporal/ChronoField"),
    ("time/temporal/TemporalQuery", "TemporalQueries.localDate()", "time/temporal/TemporalQueries"),
    ("time/ZoneId time/ZoneOffset", "ZoneOffset.UTC", "time/ZoneOffset"),
    ("time/InstantSource", "InstantSource.fixed(Instant.EPOCH)", "time/Instant"),
    ("util/TimeZone", "TimeZone.getTimeZone(\"UTC\")", ""),
    ("util/Calendar", "new GregorianCalendar(2020, 2, 4)", "util/GregorianCalendar"),
    ("util/Comparator", "Comparator.naturalOrder()", ""),
    ("util/Iterator util/ListIterator", "Arrays.asList(\"a\").listIterator()", "util/Arrays"),
    ("util/Enumeration", "Collections.emptyEnumeration()", "util/Collections"),
    ("util/Queue util/Deque", "new ArrayDeque<>()", "util/ArrayDeque"),
    ("util/SortedSet util/NavigableSet", "new TreeSet<>()", "util/TreeSet"),
    ("util/SortedMap util/NavigableMap", "new TreeMap<>()", "util/TreeMap"),
    ("util/Map$Entry", "new AbstractMap.SimpleEntry<>(\"a\", 1)", "util/AbstractMap"),
    ("util/stream/Stream", "Stream.of(\"a\")", ""),
    ("util/function/Supplier util/concurrent/Callable", "() -> \"a\"", ""),
    ("util/function/Function util/function/UnaryOperator", "value -> value", ""),
    ("util/function/BiFunction util/function/BinaryOperator", "(first, second) -> first", ""),
    ("util/concurrent/Executor", "Runnable::run", ""),
    (
        "util/concurrent/Future util/concurrent/CompletionStage",
        "CompletableFuture.completedFuture(\"a\")",
        "util/concurrent/CompletableFuture",
    ),
    ("lang/CharSequence lang/Appendable lang/Comparable", "new StringBuilder(\"a\")", ""),
    ("io/Reader lang/Readable", "new StringReader(\"a\")", "io/StringReader"),
    ("io/Writer", "new StringWriter()", "io/StringWriter"),
    ("io/InputStream", "new ByteArrayInputStream(new byte[] {1})", "io/ByteArrayInputStream"),
    ("io/OutputStream", "new ByteArrayOutputStream()", "io/ByteArrayOutputStream"),
    ("nio/file/Path", "Paths.get(\"a.txt\")", "nio/file/Paths"),
];

/// An object that takes longer to build is no replacement for a mock.
const TIME_LIMIT: Duration = Duration::from_secs(10);

/// The code that builds a class in a package, with its imports.
pub type Examples = BTreeMap<(ClassName, String), String>;

struct Recipe {
    class: ClassName,
    package: String,
    imports: String,
    /// A statement that declares a variable, or else a method.
    code: String,
    /// The name of that method.
    method: Option<String>,
}

/// Returns working code for each mocked class that has some. It starts no JVM if no test has a mock.
pub fn examples(module: &Module, tests: &[Test]) -> Result<Examples, EngineError> {
    let mocked =
        tests.iter().flat_map(|test| test.reading.mocks.iter().map(|mock| (&mock.class, test.class.package())));
    let recipes: Vec<Recipe> =
        BTreeSet::from_iter(mocked).into_iter().flat_map(|(class, package)| recipes(module, class, package)).collect();
    let mut examples = Examples::new();
    if recipes.is_empty() {
        return Ok(examples);
    }
    let trials: Vec<(ClassName, String)> = recipes.iter().enumerate().map(|(number, it)| it.trial(number)).collect();
    let sources: Vec<Source> = trials.iter().map(|(class, text)| Source { name: class.as_str(), text }).collect();
    let units = module.compiler.compile(&sources, module.cancel)?;
    let name = "check-examples".to_owned();
    let mut runner = Runner::new(module.settings, name, Surroundings::default(), Some(TIME_LIMIT), module.cancel);
    for ((recipe, (trial, _)), unit) in recipes.into_iter().zip(&trials).zip(units) {
        let key = (recipe.class, recipe.package);
        if examples.contains_key(&key) || !unit.errors.is_empty() {
            continue;
        }
        let run = runner.run(&trial.binary(), &unit.classes, &["builds"], Mode::Alone)?;
        if run.outcomes.first().is_some_and(|it| it.failures.is_empty() && it.blocked.is_none()) {
            examples.insert(key, recipe.imports + &recipe.code);
        }
    }
    Ok(examples)
}

/// The ways to try: the shortest that the signatures offer, and then those of the project's own code.
fn recipes(module: &Module, class: &ClassName, package: &str) -> Vec<Recipe> {
    let recipe = |(code, mut classes): (String, BTreeSet<ClassName>), method| {
        classes.insert(class.clone());
        let needs_import = |class: &ClassName| ![package, "java/lang"].contains(&class.package());
        let imported: BTreeSet<ClassName> = classes.iter().map(top_level).filter(needs_import).collect();
        let is_shut_in = !classes.iter().any(|class| reaches_outside(module, class, DEEPEST_CALL));
        let imports = imported.iter().map(|class| format!("import {};\n", class.binary())).collect();
        is_shut_in.then(|| Recipe { class: class.clone(), package: package.to_owned(), imports, code, method })
    };
    let Some(info) = module.index.class(class) else { return Vec::new() };
    let mut recipes = Vec::new();
    for (expression, classes) in
        plain(class).into_iter().chain(mockless_profile::code_to_build(&module.index, class, package))
    {
        let statement = format!("{} real{} = {expression};", class.local().replace('$', "."), info.simple_name());
        recipes.extend(recipe((statement, classes), None));
    }
    let usages = if info.origin == Origin::Jdk { Vec::new() } else { module.knowledge.usages(class) };
    let written = |block: &Block| recipe(from_usage(module, block, class, package)?, Some(block.name.clone()));
    recipes.extend(usages.iter().filter_map(written).take(MOST_USAGES));
    recipes
}

fn plain(class: &ClassName) -> Option<(String, BTreeSet<ClassName>)> {
    let name = class.as_str().strip_prefix("java/")?;
    let (_, code, named) = PLAIN.iter().find(|(types, ..)| has_word(types, name))?;
    Some(((*code).to_owned(), named.split_whitespace().map(|it| ClassName::new(&format!("java/{it}"))).collect()))
}

/// Whether a class, or one of the project's that it calls, talks to the world outside a test.
fn reaches_outside(module: &Module, class: &ClassName, depth: usize) -> bool {
    if OUTSIDE.iter().any(|start| class.as_str().starts_with(start)) {
        return true;
    }
    let is_own = module.index.class(class).is_some_and(|info| info.origin == Origin::Project);
    let code = module.index.code(class).filter(|_| is_own && depth > 0).unwrap_or_default();
    let calls = || code.methods.iter().flat_map(|method| &method.calls);
    let called: BTreeSet<&ClassName> = calls().map(|call| &call.owner).filter(|owner| *owner != class).collect();
    calls().any(|call| call.owner.is("java/net/URL") && call.name.starts_with("open"))
        || called.into_iter().any(|other| reaches_outside(module, other, depth - 1))
}

impl Recipe {
    /// Returns the name and the source of a class whose method `builds` runs the recipe.
    fn trial(&self, number: usize) -> (ClassName, String) {
        let (name, Recipe { package, imports, code, .. }) = (format!("MocklessExample{number}"), self);
        let members = match &self.method {
            Some(method) => format!("void builds() throws Throwable {{ {method}().getClass(); }}\n{code}"),
            None => format!("void builds() throws Throwable {{ {code} }}"),
        };
        let head = if package.is_empty() { String::new() } else { format!("package {};\n", package.replace('/', ".")) };
        // The project may turn warnings into errors, and a generic class is written without its arguments.
        let quiet = r#"@SuppressWarnings({"rawtypes", "unchecked", "deprecation"})"#;
        let class = ClassName::new(format!("{package}/{name}").trim_start_matches('/'));
        (class, format!("{head}{imports}{quiet}\nclass {name} {{\n{members}\n}}\n"))
    }
}

/// Writes the way in which the project itself builds the class as a method, if that needs nothing from outside.
fn from_usage(
    module: &Module,
    block: &Block,
    class: &ClassName,
    package: &str,
) -> Option<(String, BTreeSet<ClassName>)> {
    let is_usage = matches!(block.kind, BlockKind::Usage { .. }) && block.declarations.is_empty();
    if !is_usage || block.returns.class_name() != Some(class) {
        return None;
    }
    let mut classes = BTreeSet::new();
    let mut written = |ty: &Type| {
        let ty = ty.erased();
        classes.extend(ty.class_name().cloned());
        ty.class_name().map_or_else(|| ty.to_string(), |class| class.local().replace('$', "."))
    };
    let mut statements = String::new();
    for param in &block.params {
        statements += &format!("{} {} = {};\n", written(&param.ty), param.name, quote(param.original.as_ref()?)?);
    }
    for piece in &block.body.0 {
        match piece {
            Piece::Text(text) => statements += text,
            Piece::Type(ty) => statements += &written(ty),
        }
    }
    let throws = if block.throws { " throws Exception" } else { "" };
    let head = format!("private static {} {}(){throws} {{\n", written(&block.returns), block.name);
    let lines: String = statements.lines().map(|line| format!("    {line}\n")).collect();
    classes.iter().all(|it| module.index.is_accessible(it, package)).then(|| (head + &lines + "}", classes))
}
