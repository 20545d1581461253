//! The Initializer: the skeleton file in which each test is written and tried. Its empty placeholder test appears only
//! in prompts and in one trial compilation.

use mockless_index::ClassIndex;
use mockless_java::Import;
use mockless_java::frameworks::framework_of;
use mockless_model::{ClassName, Framework};

pub(crate) const PLACEHOLDER: &str = "placeholder";

pub(crate) struct Skeleton {
    pub class: ClassName,
    pub framework: Framework,
    pub has_assert_throws: bool,
}

impl Skeleton {
    pub fn new(index: &ClassIndex, class: &ClassName, framework: Framework) -> Skeleton {
        let assert = index.class(&ClassName::new(framework.assertions()));
        let offers_it = assert.is_some_and(|class| class.methods.iter().any(|method| &*method.name == "assertThrows"));
        Skeleton { class: class.clone(), framework, has_assert_throws: framework == Framework::Jupiter || offers_it }
    }

    pub fn with_placeholder(&self) -> String {
        let placeholder =
            format!("    @Test\n    {}void {PLACEHOLDER}() throws Exception {{\n    }}\n", self.visibility());
        self.file(Vec::new(), &[placeholder])
    }

    /// Returns the test class's source with these `members`, which must be indented and end in a line break.
    pub fn file(&self, mut imports: Vec<Import>, members: &[String]) -> String {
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
        format!("{package}{imports}\n\n{}class {} {{\n{members}}}\n", self.visibility(), self.class.local())
    }

    /// Returns the modifier, such as `public `, that the framework requires on the test class and its tests.
    pub fn visibility(&self) -> &'static str {
        self.framework.visibility()
    }
}
