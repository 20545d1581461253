//! Merges tests that came as source, each in a file of its own, into the one test class. Their names are made to
//! mean the same there: imports are merged or qualified, and helpers are shared or renamed.

mod fixtures;
mod restyle;

use std::collections::{BTreeMap, BTreeSet};

use mockless_java::syntax::Tree;
use mockless_java::{TestFile, edit, tokens};
use mockless_model::{ClassName, SourceTest};

use crate::members::Members;
use crate::names::{conventions, words};
use crate::novelty::History;
use crate::scope::Scope;
use crate::{Refactoring, method};
pub use fixtures::FixtureCode;

pub struct Adopted {
    pub name: String,
    pub text: String,
    /// The source of each helper that the file lacks.
    pub helpers: Vec<String>,
}

/// What the test class holds so far, including the tests that this run has added.
pub struct Adoption {
    pub members: Members,
    pub history: History,
    pub fixtures: FixtureCode,
}

impl Adoption {
    /// Rewrites a test as members of the class. Returns `None`, and leaves the scope alone, if the file holds or has
    /// held the test or its source cannot be read.
    pub fn adopt(&mut self, scope: &mut Scope, test: &SourceTest, level: Refactoring) -> Option<Adopted> {
        let text = |level| Some(self.draft(&mut scope.clone(), test, level, &test.name)?.text);
        let texts = [text(Refactoring::Plain)?, text(Refactoring::Styled)?];
        if self.history.has_retired(scope, &test.name, "") || texts.iter().any(|text| self.history.has_code(text)) {
            return None;
        }
        texts.iter().for_each(|text| self.history.add_code(text));
        let is_free =
            |name: &String| !self.members.has_name(&conventions::styled(name, "", scope.style.conventions.naming));
        let name = [test.name.clone()].into_iter().chain(words::variants(&test.name)).find(is_free)?;
        let adopted = self.draft(scope, test, level, &name)?;
        let added = mockless_java::members(&(adopted.helpers.concat() + &adopted.text));
        added.iter().for_each(|member| scope.declare(&member.name));
        self.members.add(&added);
        adopted.helpers.iter().for_each(|helper| self.fixtures.add(helper));
        Some(adopted)
    }

    fn draft(&self, scope: &mut Scope, test: &SourceTest, level: Refactoring, name: &str) -> Option<Adopted> {
        let tree = Tree::parse(test.source.clone()).ok()?;
        let class = tree.classes().next()?.name();
        let file = TestFile::parse(&test.source, class).ok()?;
        let position = file.members.iter().position(|member| member.is_test() && member.name == test.name)?;
        let mut texts: Vec<String> = file.members.iter().map(|it| format!("    {}\n", file.code(it))).collect();
        if level > Refactoring::Plain {
            texts.iter_mut().for_each(|text| *text = restyle::restyled(scope, text));
        }
        let own: BTreeSet<&str> = file.members.iter().map(|member| member.name.as_str()).chain([class]).collect();
        let all = texts.concat();
        let code = tokens::code(&all);
        let mut spellings = BTreeMap::new();
        for word in file.unqualified_names() {
            if !own.contains(word.as_str()) && !tokens::mentions(&code, &word).is_empty() {
                spellings.extend(spelling(scope, &file, &word).map(|spelling| (word, spelling)));
            }
        }
        // The test has compiled with the project's flags as it is, so it needs no further `@SuppressWarnings`.
        scope.take_suppression();
        texts.iter_mut().for_each(|text| *text = respelled(text, &spellings));

        let mut text = texts.remove(position);
        self.members.fit_in(&mut texts, &mut text, |name| scope.is_imported(name));
        texts.retain(|helper| !self.fixtures.repeats(helper));
        let styled = conventions::styled(name, "", scope.style.conventions.naming);
        let text = with_head(scope, &text, name, &styled)?;
        Some(Adopted { name: styled, text, helpers: texts })
    }
}

/// Rewrites a test's declaration with the project's visibility, the name `styled`, and the annotations that it lacks.
fn with_head(scope: &mut Scope, text: &str, plain: &str, styled: &str) -> Option<String> {
    let code = tokens::code(text);
    let void = code.iter().position(|token| token.text == "void")?;
    let start = code[void - usize::from(tokens::text_at(&code, void.wrapping_sub(1)) == "public")].start;
    let is_there =
        |annotation: &String| code[..void].iter().any(|it| annotation.starts_with(&format!("@{}(", it.text)));
    let wanted = method::further_annotations(scope, plain, "");
    let annotations: String = wanted.into_iter().filter(|it| !is_there(it)).map(|it| it + "\n    ").collect();
    let rest = &text[code.get(void + 1)?.range().end..];
    Some(format!("{}{annotations}{}void {styled}{rest}", &text[..start], scope.style.visibility()))
}

/// Returns how the test class must spell a simple name from the test's own file, or `None` for a local name.
fn spelling(scope: &mut Scope, file: &TestFile, word: &str) -> Option<String> {
    let index = scope.index;
    let owners = |name: &str| -> Vec<(bool, &str)> {
        let imports = file.imports.iter().filter(|(import, _)| import.name() == name);
        imports.map(|(import, _)| (import.is_static, import.owner())).collect()
    };
    let package = scope.package.replace('/', ".");
    let places = [owners(word), vec![(false, package.as_str())], owners("*"), vec![(false, "java.lang")]].concat();
    for (is_static, owner) in places {
        if let Some(class) = class_named(scope, format!("{owner}.{word}").trim_start_matches('.')) {
            return Some(scope.imported(&class));
        }
        let (true, Some(info)) = (is_static, class_named(scope, owner).and_then(|it| index.class(&it))) else {
            continue;
        };
        let ty = info.generic_type();
        let field = index.fields(&ty).into_iter().find(|it| &*it.info.name == word && it.info.flags.is_static());
        // One test imports `UTF_8` and the next qualifies it. Spelt in one way, their helpers are the same and are shared.
        if field.as_ref().is_some_and(|field| !field.info.flags.is_enum()) {
            return Some(format!("{}.{word}", scope.imported(&info.name)));
        }
        if field.is_some() || index.methods(&ty).iter().any(|it| &*it.info.name == word && it.info.flags.is_static()) {
            let class = info.name.as_str();
            let is_assertion = class == scope.style.framework.assertions();
            return Some(if is_assertion { scope.assertion(&[class], word) } else { scope.static_member(class, word) });
        }
    }
    None
}

/// Finds the class of a qualified name. Any dot may lead into a nested class, so each reading is tried.
fn class_named(scope: &Scope, qualified: &str) -> Option<ClassName> {
    let nested = |name: &String| name.rsplit_once('.').map(|(outer, inner)| format!("{outer}${inner}"));
    let mut names = std::iter::successors(Some(qualified.to_owned()), nested).map(|name| ClassName::new(&name));
    names.find(|name| scope.index.is_accessible(name, scope.package))
}

fn respelled(text: &str, spellings: &BTreeMap<String, String>) -> String {
    let code = &tokens::code(text);
    let edits = spellings.iter().flat_map(|(word, spelling)| {
        tokens::mentions(code, word).into_iter().map(|at| (code[at].range(), spelling.clone()))
    });
    edit::apply(text, edits)
}
