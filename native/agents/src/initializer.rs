//! The Initializer: the file in which each test is written and tried. Its placeholder never leaves this crate's prompts
//! and one compilation.

use mockless_index::ClassIndex;
use mockless_model::ClassName;

pub(crate) const PLACEHOLDER: &str = "placeholder";

pub(crate) struct Skeleton {
    pub class: ClassName,
    pub jupiter: bool,
    pub has_assert_throws: bool,
}

impl Skeleton {
    pub fn new(index: &ClassIndex, class: &ClassName, jupiter: bool) -> Skeleton {
        let assert = index.class(&ClassName::new("org/junit/Assert"));
        let offers_it = assert.is_some_and(|class| class.methods.iter().any(|method| &*method.name == "assertThrows"));
        Skeleton { class: class.clone(), jupiter, has_assert_throws: jupiter || offers_it }
    }

    pub fn with_placeholder(&self) -> String {
        let placeholder =
            format!("    @Test\n    {}void {PLACEHOLDER}() throws Exception {{\n    }}\n", self.visibility());
        self.file(&[], &[placeholder])
    }

    /// `imports` are whole declarations; `members` are indented and end their last line.
    pub fn file(&self, imports: &[&str], members: &[String]) -> String {
        let own = match self.jupiter {
            true => ["import static org.junit.jupiter.api.Assertions.*;", "import org.junit.jupiter.api.Test;"],
            false => ["import static org.junit.Assert.*;", "import org.junit.Test;"],
        };
        // Models often take the wrong JUnit, and its names mean the same in the right one.
        let is_wrong_junit = |line: &str| line.contains(" org.junit.") && line.contains(".jupiter.") != self.jupiter;
        let mut imports: Vec<&str> = imports.iter().copied().filter(|line| !is_wrong_junit(line)).chain(own).collect();
        imports.sort_by_key(|line| (!line.starts_with("import static "), *line));
        imports.dedup();
        let package = match self.class.package() {
            "" => String::new(),
            package => format!("package {};\n\n", package.replace('/', ".")),
        };
        let (imports, members) = (imports.join("\n"), members.join("\n"));
        format!("{package}{imports}\n\n{}class {} {{\n{members}}}\n", self.visibility(), self.class.local())
    }

    /// Of the class and its tests.
    pub fn visibility(&self) -> &'static str {
        if self.jupiter { "" } else { "public " }
    }
}
