//! Finds the conventions of hand-written tests. Each file has one vote, so a huge file does not decide alone.

mod assertions;
mod import_order;
mod line_length;
mod naming;

use mockless_analysis::test_code;
use mockless_java::syntax::{Kind, Node, Role, Tree};
use mockless_java::{Import, imports};
use mockless_model::{Conventions, Finals, ImportHabits};

/// What most of these files do. The default applies where no file shows a preference, and it wins ties.
pub fn conventions(sources: &[&str]) -> Conventions {
    let trees: Vec<Tree> = sources.iter().filter_map(|&source| Tree::parse(source.to_owned()).ok()).collect();
    let voters: Vec<TestSource> = trees.iter().map(TestSource::new).collect();
    let usual = Conventions::default();
    Conventions {
        assertions: elect(&voters, assertions::library, usual.assertions),
        naming: elect(&voters, naming::of, usual.naming),
        display_names: elect(&voters, has_display_names, usual.display_names),
        is_public: elect(&voters, is_public, usual.is_public),
        uses_var: elect(&voters, uses_var, usual.uses_var),
        finals: Finals {
            locals: elect(&voters, has_final_locals, usual.finals.locals),
            parameters: elect(&voters, has_final_parameters, usual.finals.parameters),
        },
        imports: ImportHabits {
            static_first: elect(&voters, import_order::static_first, usual.imports.static_first),
            static_wildcards: elect(&voters, assertions::imports_wildcards, usual.imports.static_wildcards),
            qualifies_assertions: elect(&voters, assertions::are_qualified, usual.imports.qualifies_assertions),
            java_packages: elect(&voters, import_order::java_packages, usual.imports.java_packages),
        },
        indent: elect(&voters, indent, &usual.indent).to_owned(),
        line_length: line_length::of(&trees).unwrap_or(usual.line_length),
        chains_assertions: elect(&voters, assertions::are_chained, usual.chains_assertions),
        groups_assertions: elect(&voters, assertions::are_grouped, usual.groups_assertions),
    }
}

struct TestSource<'t> {
    tree: &'t Tree,
    imports: Vec<Import>,
    tests: Vec<Node<'t>>,
}

impl<'t> TestSource<'t> {
    fn new(tree: &'t Tree) -> Self {
        // Count a method with no annotation only if it is public, since JUnit 3 runs no other `test…` method.
        let can_run = |method: &Node| method.annotations().next().is_some() || method.has_modifier("public");
        let methods = tree.root().subtree().filter(|node| node.is(Kind::Method));
        let tests = methods.filter(|&method| test_code::is_test(method)).filter(can_run).collect();
        TestSource { tree, imports: imports::of(tree).map(|(import, _)| import).collect(), tests }
    }

    fn imports_from(&self, package: &str) -> bool {
        self.imports.iter().any(|import| import.is_from(package))
    }

    /// The file's tests if it uses JUnit 5 or later, and else none. Older frameworks leave no choice of visibility,
    /// display names or `assertAll`.
    fn jupiter_tests(&self) -> &[Node<'t>] {
        if self.imports_from("org.junit.jupiter") { &self.tests } else { &[] }
    }
}

fn elect<'t, T: Ord + Copy>(voters: &[TestSource<'t>], vote: impl Fn(&TestSource<'t>) -> Option<T>, default: T) -> T {
    majority(voters.iter().filter_map(vote), default).unwrap_or(default)
}

/// The most frequent vote, or `None` if there is none.
fn majority<T: Ord + Copy>(votes: impl IntoIterator<Item = T>, wins_ties: T) -> Option<T> {
    let counts = crate::summary::tally(votes.into_iter());
    counts.into_iter().rev().max_by_key(|&(vote, count)| (count, vote == wins_ties)).map(|(vote, _)| vote)
}

fn has_display_names(file: &TestSource) -> Option<bool> {
    majority(file.jupiter_tests().iter().map(|test| test.is_annotated(&["DisplayName"])), false)
}

fn is_public(file: &TestSource) -> Option<bool> {
    majority(file.jupiter_tests().iter().map(|test| test.has_modifier("public")), false)
}

/// Whether the file uses `var`. Primitives, literals and lambdas are not counted: users of `var` give those a type too.
fn uses_var(file: &TestSource) -> Option<bool> {
    let vote = |local: Node| {
        let (ty, value) = (local.child(Role::Type)?, local.child_of(Kind::Declarator)?.child(Role::Value)?);
        let had_no_choice = matches!(value.kind(), Kind::Lambda | Kind::MethodRef | Kind::ArrayInit);
        let is_var = ty.text() == "var";
        (is_var || !(had_no_choice || value.kind().is_literal() || ty.is(Kind::PrimitiveType))).then_some(is_var)
    };
    majority(file.tree.root().subtree().filter(|node| node.is(Kind::LocalDecl)).filter_map(vote), false)
}

/// Whether local variables are `final`. Loop counters and variables that are assigned later are not counted.
fn has_final_locals(file: &TestSource) -> Option<bool> {
    let has_choice = |local: &Node| {
        let has_value = local.child_of(Kind::Declarator).is_some_and(|it| it.child(Role::Value).is_some());
        local.is(Kind::LocalDecl) && has_value && local.parent().is_some_and(|parent| !parent.is(Kind::For))
    };
    majority(file.tree.root().subtree().filter(has_choice).map(|local| local.has_modifier("final")), false)
}

fn has_final_parameters(file: &TestSource) -> Option<bool> {
    let methods = file.tree.root().subtree().filter(|it| it.kind().is_callable() && it.child(Role::Body).is_some());
    let parameters = methods.filter_map(|method| method.child(Role::Parameters)).flat_map(Node::children);
    majority(parameters.filter(|it| it.is(Kind::Param)).map(|it| it.has_modifier("final")), false)
}

fn indent<'t>(file: &TestSource<'t>) -> Option<&'t str> {
    let members = file.tree.root().children_of(Kind::ClassDecl).flat_map(Node::members);
    let is_one_level =
        |margin: &&str| *margin == "\t" || ((1..=8).contains(&margin.len()) && margin.bytes().all(|byte| byte == b' '));
    majority(members.map(margin).filter(is_one_level), "    ")
}

/// What precedes a node on its line.
fn margin(node: Node<'_>) -> &str {
    let before = node.tree().text().get(..node.bytes().start as usize).unwrap_or("");
    before.rsplit('\n').next().unwrap_or("")
}
