//! Finds the mocks of types that a test could build, with the code that builds each.

use std::collections::{BTreeMap, BTreeSet};

use mockless_java::syntax::quote;
use mockless_model::{Block, BlockKind, ClassName, Origin, Piece, Type};
use mockless_module::Module;

use super::body::Body;
use crate::problem::{Code, Problem};
use crate::test::Reading;

pub struct Recipes<'a> {
    module: &'a Module<'a>,
    /// The code that builds a class in a package, or `None` if there is no way.
    known: BTreeMap<(ClassName, String), Option<String>>,
}

impl<'a> Recipes<'a> {
    pub fn new(module: &'a Module<'a>) -> Self {
        Recipes { module, known: BTreeMap::new() }
    }

    pub fn read(&mut self, body: &Body, reading: &mut Reading) {
        let package = body.found.class.package();
        let mut seen = BTreeSet::new();
        for mock in body.trace.mocks.iter().filter(|mock| !mock.is_partial) {
            let Some(class) = mock.class.as_deref().map(ClassName::new).filter(|it| seen.insert(it.clone())) else {
                continue;
            };
            let key = (class.clone(), package.to_owned());
            let example = self.known.entry(key).or_insert_with(|| code_for(self.module, &class, package)).clone();
            if let Some((file, line)) = mock.place.rsplit_once(':').filter(|_| example.is_some()) {
                let message = format!("It mocks {}, which can be built.", class.local().replace('$', "."));
                reading.problems.push(Problem { example, ..Code::Mock.at(file, line.parse().unwrap_or(1), message) });
            }
        }
    }
}

/// Returns the imports and the statements that give a variable of the class.
fn code_for(module: &Module, class: &ClassName, package: &str) -> Option<String> {
    let name = class.local().replace('$', ".");
    let mut letters = name.rsplit('.').next()?.chars();
    let variable = format!("real{}{}", letters.next()?.to_uppercase(), letters.as_str());
    let (code, mut classes) = match mockless_profile::code_to_build(&module.index, class, package) {
        Some((expression, classes)) => (format!("{name} {variable} = {expression};"), classes),
        None => {
            module.index.class(class).filter(|info| info.origin != Origin::Jdk)?;
            let usages = module.knowledge.usages(class);
            usages.iter().find_map(|block| from_usage(module, block, class, package))?
        }
    };
    classes.insert(class.clone());
    let needs_import = |class: &ClassName| ![package, "java/lang"].contains(&class.package());
    let imported: BTreeSet<ClassName> = classes.iter().map(crate::test::top_level).filter(needs_import).collect();
    Some(imported.iter().map(|class| format!("import {};\n", class.binary())).chain([code]).collect())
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
