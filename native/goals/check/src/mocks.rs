//! Finds code that builds each mocked type, and proves it by compiling it and running it under the guard.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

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
        let imports = imported.iter().map(|class| format!("import {};\n", class.binary())).collect();
        Recipe { class: class.clone(), package: package.to_owned(), imports, code, method }
    };
    let Some(info) = module.index.class(class) else { return Vec::new() };
    let mut recipes = Vec::new();
    if let Some((expression, classes)) = mockless_profile::code_to_build(&module.index, class, package) {
        let statement = format!("{} real{} = {expression};", class.local().replace('$', "."), info.simple_name());
        recipes.push(recipe((statement, classes), None));
    }
    let usages = if info.origin == Origin::Jdk { Vec::new() } else { module.knowledge.usages(class) };
    let written = |block: &Block| Some(recipe(from_usage(module, block, class, package)?, Some(block.name.clone())));
    recipes.extend(usages.iter().filter_map(written).take(MOST_USAGES));
    recipes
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
