//! The Initializer: the skeleton file in which each test is written and tried. Its empty placeholder test appears only
//! in prompts and in one trial compilation.

use mockless_index::ClassIndex;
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
        self.file(&[], &[placeholder])
    }

    /// `imports` are whole declarations; `members` are indented and end their last line.
    pub fn file(&self, imports: &[&str], members: &[String]) -> String {
        let dotted = |class: &str| class.replace('/', ".");
        let own = [
            format!("import static {}.*;", dotted(self.framework.assertions())),
            format!("import {};", dotted(self.framework.test_annotation())),
        ];
        // Drop imports of another framework. Models often take the wrong one, and most names mean the same in the right
        // one.
        let framework_of = |line: &str| match () {
            () if line.contains(" org.junit.jupiter.") => Framework::Jupiter,
            () if line.contains(" org.junit.") => Framework::Junit4,
            () if line.contains(" org.testng.") => Framework::TestNg,
            () => self.framework,
        };
        let right = imports.iter().copied().filter(|line| framework_of(line) == self.framework);
        let mut imports: Vec<&str> = right.chain(own.iter().map(String::as_str)).collect();
        imports.sort_by_key(|line| (!line.starts_with("import static "), *line));
        imports.dedup();
        let package = match self.class.package() {
            "" => String::new(),
            package => format!("package {};\n\n", package.replace('/', ".")),
        };
        let (imports, members) = (imports.join("\n"), members.join("\n"));
        format!("{package}{imports}\n\n{}class {} {{\n{members}}}\n", self.visibility(), self.class.local())
    }

    /// The modifier that the test class and its tests need.
    pub fn visibility(&self) -> &'static str {
        self.framework.visibility()
    }
}
