//! The Initializer: the skeleton file in which each test is written and tried. Its empty placeholder test appears only
//! in prompts and in one trial compilation.

use mockless_java::Import;
use mockless_java::frameworks::framework_of;
use mockless_model::{ClassName, Framework, SourceFixture};

use crate::Assignment;

pub(crate) const PLACEHOLDER: &str = "placeholder";

pub(crate) struct Skeleton {
    pub class: ClassName,
    pub framework: Framework,
    pub has_assert_throws: bool,
    pub fixtures: Vec<SourceFixture>,
    /// The source name of the class that the test class extends.
    pub base_class: Option<String>,
}

impl Skeleton {
    pub fn new(assignment: &Assignment) -> Skeleton {
        let (index, framework) = (assignment.checker.knowledge.index(), assignment.settings.framework);
        let assert = index.class(&ClassName::new(framework.assertions()));
        let offers_it = assert.is_some_and(|class| class.methods.iter().any(|method| &*method.name == "assertThrows"));
        Skeleton {
            class: assignment.test_class.clone(),
            framework,
            has_assert_throws: framework == Framework::Jupiter || offers_it,
            fixtures: assignment.fixtures.to_vec(),
            base_class: assignment.base_class.map(|base| index.source_name(base).to_string()),
        }
    }

    pub fn with_placeholder(&self) -> String {
        let placeholder = format!("    @Test\n    {}void {PLACEHOLDER}() {{\n    }}\n", self.visibility());
        self.file(Vec::new(), &Vec::from_iter(&self.fixtures), &[placeholder])
    }

    /// Returns the test class's source with these fixtures and `members`, which must be indented and end in a line break.
    pub fn file(&self, mut imports: Vec<Import>, fixtures: &[&SourceFixture], members: &[String]) -> String {
        imports.extend(fixtures.iter().flat_map(|fixture| &fixture.imports).cloned().map(Import::of_class));
        let members: Vec<&str> = fixtures.iter().map(|it| &it.members).chain(members).map(String::as_str).collect();
        // Drop imports of another test framework. Models often mix them up, and most names exist in the right one too.
        imports.retain(|import| framework_of(&import.path).is_none_or(|framework| framework == self.framework));
        imports.push(Import { is_static: true, path: self.framework.assertions().replace('/', ".") + ".*" });
        imports.push(Import::of_class(self.framework.test_annotation().replace('/', ".")));
        imports.sort_by(|a, b| (!a.is_static, &a.path).cmp(&(!b.is_static, &b.path)));
        imports.dedup();
        let imports: Vec<String> = imports.iter().map(|import| format!("import {import};")).collect();
        let package = match self.class.package() {
            "" => String::new(),
            package => format!("package {};\n\n", package.replace('/', ".")),
        };
        let (imports, members) = (imports.join("\n"), members.join("\n"));
        let base = self.base_class.as_ref().map(|base| format!(" extends {base}")).unwrap_or_default();
        format!("{package}{imports}\n\n{}class {}{base} {{\n{members}}}\n", self.visibility(), self.class.local())
    }

    /// Returns the modifier, such as `public `, that the framework requires on the test class and its tests.
    pub fn visibility(&self) -> &'static str {
        self.framework.visibility()
    }
}
