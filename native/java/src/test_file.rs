//! The one model of a test file: its imports, the members of its test class, and who wrote each member.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::authorship::Author;
use crate::frameworks::{self, Phase, Timing};
use crate::imports::{self, Import};
use crate::marker::Marker;
use crate::syntax::{Kind, Node, NodeId, Role, Tree};
use crate::tokens::{self, Token, TokenKind};
use crate::{MemberHash, Record};

/// A file as it was read. Ranges are of bytes in [`Self::text`], and [`crate::edit`] changes the text at such ranges.
#[derive(Clone, Debug)]
pub struct TestFile {
    pub tree: Tree,
    class: NodeId,
    pub imports: Vec<(Import, Range<usize>)>,
    pub members: Vec<Member>,
    /// The file's other top-level declarations.
    pub others: Vec<Range<usize>>,
    pub marker: Option<Marker>,
    /// What was generated in the file. Only [`crate::authorship::read`] fills it in.
    pub record: Record,
}

/// A field, method, initialiser or nested class of the test class.
#[derive(Clone, Debug)]
pub struct Member {
    /// The name is empty for an initialiser, and for a declaration that does not parse.
    pub name: String,
    pub kind: MemberKind,
    node: NodeId,
    pub range: Range<usize>,
    /// The range together with the comments above the member and those after it on its last line.
    pub extent: Range<usize>,
    /// The names by which its code can use other members and imports, as [`tokens::used_names`] finds them.
    pub used_names: BTreeSet<String>,
    /// The hashes of its name and of its code.
    pub hash: MemberHash,
    /// What a [`Record`] lists for the member: [`Self::hash`], and then the hash of its comments if it has any.
    pub hashes: Vec<MemberHash>,
    /// Every member is a person's until [`crate::authorship`] finds it in the record.
    pub author: Author,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberKind {
    Test,
    Fixture(Phase, Timing),
    Field,
    Other,
}

impl TestFile {
    /// Reads the top-level class of this name. A syntax error inside it costs only the member that holds the error.
    /// The `Err` is a clause about the file, such as "it declares no class T".
    ///
    /// ```
    /// let file = mockless_java::TestFile::parse("class T { int n; @Test void adds() {} }", "T").unwrap();
    /// assert!(file.members[1].is_test() && file.members[1].name == "adds");
    /// ```
    pub fn parse(source: &str, class: &str) -> Result<TestFile, String> {
        let tokens = tokens::all(source);
        if !brackets_match(&tokens) {
            return Err("its brackets do not match".to_owned());
        }
        let tree = Tree::parse(source.to_owned()).map_err(|refusal| refusal.to_string())?;
        let class = tree.classes().find(|it| it.name() == class).ok_or(format!("it declares no class {class}"))?;
        let marker = Marker::find(&tokens);

        let mut members: Vec<Member> = Vec::new();
        for node in class.members() {
            // A comment belongs to one member at most, and our marker comment to none.
            let marker_end = marker.as_ref().map(|it| it.range.end).filter(|end| *end <= node.range().start);
            let free_from = members.last().map(|last| last.extent.end).max(marker_end).unwrap_or(0);
            members.push(Member::read(node, &tokens, free_from));
        }
        let is_other = |node: &Node| *node != class && !matches!(node.kind(), Kind::Package | Kind::Import);
        let others = tree.root().children().filter(is_other).map(Node::range).collect();
        let imports = imports::of(&tree).map(|(import, node)| (import, node.range())).collect();
        Ok(TestFile { class: class.id, imports, members, others, marker, record: Record::default(), tree })
    }

    pub fn text(&self) -> &str {
        self.tree.text()
    }

    pub fn class(&self) -> Node<'_> {
        self.tree.node(self.class)
    }

    /// What lies between the braces of the class.
    pub fn body(&self) -> Range<usize> {
        let braces = self.class().child_of(Kind::ClassBody).unwrap_or(self.class()).range();
        braces.start + 1..braces.end - 1
    }

    pub fn node(&self, member: &Member) -> Node<'_> {
        self.tree.node(member.node)
    }

    /// The source of a member, without the comments around it.
    pub fn code(&self, member: &Member) -> &str {
        self.node(member).text()
    }

    /// The statements that stand directly in a method's body.
    pub fn statements(&self, method: &Member) -> impl Iterator<Item = Node<'_>> {
        let body = self.node(method).child(Role::Body).filter(|body| body.is(Kind::Block));
        body.into_iter().flat_map(Node::children)
    }

    /// The text after the package and the imports.
    pub fn below_imports(&self) -> &str {
        let header = self.tree.root().children().filter(|it| matches!(it.kind(), Kind::Package | Kind::Import));
        &self.text()[header.last().map_or(0, |last| last.range().end)..]
    }

    /// The names in the code that can refer to an import or to a member of the class.
    pub fn used_names(&self) -> BTreeSet<&str> {
        tokens::used_names(&tokens::code(self.below_imports()))
    }

    /// The names in the file's code that do not follow a dot. A new import must not take one of them.
    pub fn unqualified_names(&self) -> BTreeSet<String> {
        let code = tokens::code(self.below_imports());
        let is_wanted = |&at: &usize| code[at].kind == TokenKind::Word && tokens::qualifier(&code, at).is_none();
        (0..code.len()).filter(is_wanted).map(|at| code[at].text.to_owned()).collect()
    }
}

/// Reads the members in a piece of a class body, for their names and hashes. Their ranges do not fit `source`.
pub fn members(source: &str) -> Vec<Member> {
    TestFile::parse(&format!("class T {{\n{source}\n}}"), "T").map(|file| file.members).unwrap_or_default()
}

impl Member {
    /// `tokens` are those of the whole file. Comments before the offset `free_from` belong to something else.
    fn read(node: Node, tokens: &[Token], free_from: usize) -> Member {
        let range = node.range();
        let position = |offset: usize| tokens.partition_point(|token| token.start < offset);
        let (first, end) = (position(range.start), position(range.end));
        let is_comment = |token: &Token| token.kind == TokenKind::Comment;
        let line_end = range.end + node.tree().text()[range.end..].split(['\r', '\n']).next().map_or(0, str::len);
        let above = tokens[..first].iter().rev().take_while(|it| is_comment(it) && it.start >= free_from).count();
        let after = tokens[end..].iter().take_while(|it| is_comment(it) && it.range().end <= line_end).count();
        let with_comments = &tokens[first - above..end + after];

        let name_node = name_of(node);
        let name = name_node.map_or("", Node::text);
        let is_name = |token: &Token| name_node.is_some_and(|it| it.range().start == token.start);
        let code: Vec<Token> =
            tokens[first..end].iter().copied().filter(|it| !is_comment(it) && !is_name(it)).collect();
        let hash = MemberHash::of(name, &code);
        let kind = match frameworks::fixture(node) {
            _ if frameworks::is_test(node) => MemberKind::Test,
            Some((phase, timing)) => MemberKind::Fixture(phase, timing),
            None if node.is(Kind::FieldDecl) => MemberKind::Field,
            None => MemberKind::Other,
        };
        let start = with_comments.first().map_or(range.start, |token| token.start);
        Member {
            name: name.to_owned(),
            kind,
            node: node.id,
            extent: start..with_comments.last().map_or(range.end, |token| token.range().end),
            range,
            used_names: tokens::used_names(&code).into_iter().map(str::to_owned).collect(),
            hash,
            hashes: [hash].into_iter().chain(MemberHash::of_comments(name, with_comments)).collect(),
            author: Author::Person,
        }
    }

    pub fn is_test(&self) -> bool {
        self.kind == MemberKind::Test
    }

    pub fn is_fixture(&self) -> bool {
        matches!(self.kind, MemberKind::Fixture(..))
    }

    pub fn is_set_up(&self) -> bool {
        matches!(self.kind, MemberKind::Fixture(Phase::SetUp, _))
    }
}

/// A declaration of several fields is named for the first that has a value, or else for the last. The hashes that
/// users have committed depend on this rule.
fn name_of(member: Node<'_>) -> Option<Node<'_>> {
    let fields = || member.children_of(Kind::Declarator);
    let named = fields().find(|field| field.child(Role::Value).is_some()).or(fields().last()).unwrap_or(member);
    named.child(Role::Name)
}

/// Whether the brackets pair up. If they do not, there is no telling where a member ends.
fn brackets_match(tokens: &[Token]) -> bool {
    let depth = tokens.iter().try_fold(0usize, |depth, token| match token.text {
        "(" | "{" => Some(depth + 1),
        ")" | "}" => depth.checked_sub(1),
        _ => Some(depth),
    });
    depth == Some(0)
}
