//! Cuts one test out of its file, with the set-up, members and imports that it needs.

use mockless_java::frameworks::{self, is_mock_library};
use mockless_java::syntax::{Kind, Node, Role, with_members_needed};
use mockless_java::{imports, tokens};
use mockless_model::ClassName;

pub(crate) struct Excerpt {
    pub java: String,
    pub uses_mocks: bool,
}

pub(crate) fn of(test: Node) -> Excerpt {
    let classes: Vec<Node> = test.ancestors().filter(|outer| outer.is(Kind::ClassDecl)).collect();
    let mut members: Vec<Node> = classes.iter().flat_map(|class| class.members()).collect();
    members.retain(|member| !frameworks::is_test(*member) && !classes.contains(member));
    let is_root = |member: &&Node| {
        let is_source = test.annotations().any(|(name, it)| {
            name == "MethodSource"
                && (member.name() == test.name() || it.text().contains(&format!("\"{}\"", member.name())))
        });
        frameworks::fixture(**member).is_some() || member.name() == "setUp" || member.is(Kind::Constructor) || is_source
    };
    let roots: Vec<Node> = members.iter().filter(is_root).copied().chain([test]).collect();
    let mut needed = with_members_needed(&roots, &members);
    needed.sort_by_key(|member| member.id);

    let body =
        classes.last().map_or_else(|| test.text().to_owned(), |outermost| with_only(*outermost, &classes, &needed));
    let used = tokens::words(&body);
    let imports = imports::of(test.tree()).map(|(import, _)| import);
    let imports: Vec<_> = imports.filter(|import| import.is_wildcard() || used.contains(import.name())).collect();
    let is_mock_call = |word: &&str| frameworks::mock_made_by(word).is_some() || frameworks::is_mock_annotation(word);
    let uses_mocks =
        imports.iter().any(|it| is_mock_library(&ClassName::new(&it.path))) && used.iter().any(is_mock_call);
    let imports: String = imports.iter().map(|import| format!("import {import};\n")).collect();
    Excerpt { java: format!("{imports}{body}").replace('\r', ""), uses_mocks }
}

/// The class with the needed members only. `classes` are those around the test, which stay too.
fn with_only(class: Node, classes: &[Node], needed: &[Node]) -> String {
    let body = class.child(Role::Body).map_or(class.bytes().end, |body| body.bytes().start);
    let mut text = format!("{}{} {{\n", class.margin(), class.tree().code(class.bytes().start..body).trim_end());
    for member in class.members() {
        if classes.contains(&member) {
            text += &with_only(member, classes, needed);
        } else if needed.contains(&member) {
            text += &format!("{}{}\n", member.margin(), member.text());
        }
    }
    format!("{text}{}}}\n", class.margin())
}

#[cfg(test)]
mod tests {
    use mockless_java::syntax::Tree;

    use super::*;

    #[test]
    fn a_nested_test_keeps_the_outer_set_up_and_loses_what_only_other_tests_need() {
        let source = "import a.Cart;\nimport a.Tax;\nclass T {\n  Cart cart;\n  Tax tax;\n  \
            @BeforeEach void start() { cart = new Cart(); }\n  @Test void other() { tax.rate(); }\n  \
            @Nested class Full {\n    @Test void pays() { cart.pay(); }\n  }\n}";
        let tree = Tree::parse(source.to_owned()).unwrap();

        let excerpt = of(tree.root().subtree().find(|node| node.is(Kind::Method) && node.name() == "pays").unwrap());

        let expected = "import a.Cart;\nclass T {\n  Cart cart;\n  @BeforeEach void start() { cart = new Cart(); }\n  \
            @Nested class Full {\n    @Test void pays() { cart.pay(); }\n  }\n}\n";
        assert_eq!(excerpt.java, expected);
    }
}
