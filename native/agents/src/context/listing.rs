//! Prints a class's source for a prompt, with line numbers, and cuts it down member by member until it fits.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use mockless_analysis::Knowledge;
use mockless_analysis::graph::Unit;
use mockless_java::syntax::{Kind, Node, NodeId, Role, Tree};
use mockless_model::{ClassName, Member, Origin};
use mockless_rules::{Trivial, triviality};

use super::{Names, estimate_tokens};

const SHORT_VALUE_BYTES: usize = 120;
const JAVADOC_WORDS: usize = 50;

#[derive(Debug, PartialEq, Eq)]
pub enum NoListing {
    NoSource,
    /// Not even the methods that the prompt is about fit into the given tokens.
    TooLarge,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shown {
    Hidden,
    Signature,
    Code,
    Commented,
}

/// A byte range to leave out of a listing, and the text to print in its place.
type Cut = (Range<u32>, &'static str);

/// What a listing shows, if tokens are left, after the methods that the prompt is about and the members that they use.
#[derive(Clone, Copy)]
pub enum Extent<'a> {
    Whole,
    /// The code of these methods, and the signatures of the other members that are not private.
    With(&'a [Member]),
}

/// Lists the target's whole file if it fits into `tokens`. Otherwise it lists the methods in `focus`, then the members
/// that they use, then the `extent`.
pub fn listing(
    knowledge: &Knowledge,
    target: &ClassName,
    focus: &[Member],
    extent: Extent,
    tokens: usize,
) -> Result<String, NoListing> {
    let unit = knowledge.unit(target).ok_or(NoListing::NoSource)?;
    let whole = render(&unit.tree, after_licence(&unit.tree), Vec::new());
    if estimate_tokens(&whole) <= tokens {
        return Ok(whole);
    }
    let mut selection = Selection::around(unit, focus, tokens)?;
    let members = selection.members.clone();
    let (private, open): (Vec<Node>, Vec<Node>) = members.iter().partition(|member| member.has_modifier("private"));
    match extent {
        Extent::Whole => {
            selection.offer(open.into_iter().chain(private), Shown::Signature);
            selection.offer(members, Shown::Code);
        }
        Extent::With(others) => {
            selection.offer(selection.declarations(others), Shown::Code);
            selection.offer(open, Shown::Signature);
        }
    }
    Ok(selection.text())
}

/// Lists one method with its Javadoc, fields, callers and callees, as far as they fit into `tokens`.
pub fn method_context(knowledge: &Knowledge, method: &Member, tokens: usize) -> Result<String, NoListing> {
    let unit = knowledge.unit(&method.owner).ok_or(NoListing::NoSource)?;
    let mut selection = Selection::around(unit, std::slice::from_ref(method), tokens)?;
    let open = selection.members.clone().into_iter().filter(|member| !member.has_modifier("private"));
    selection.offer(open, Shown::Signature);
    Ok(selection.text())
}

/// The Javadoc and source, on one line each, of what these methods call in the project's other files. An accessor or an
/// abstract method is listed only if it has Javadoc, since its signature says the rest.
pub fn callees_elsewhere(knowledge: &Knowledge, methods: &[Member]) -> Vec<String> {
    let (mut found, mut seen) = (Vec::new(), BTreeSet::new());
    for method in methods {
        let Some(unit) = knowledge.unit(&method.owner) else { continue };
        let callees =
            unit.member(method).into_iter().flat_map(Node::subtree).filter_map(|node| unit.facts.method(node));
        for callee in callees.filter(|it| it.class.origin == Origin::Project && unit.class(&it.class.name).is_none()) {
            let source = knowledge.unit(&callee.class.name).and_then(|home| home.member(&callee.member()));
            let has_logic =
                !matches!(triviality(knowledge.index(), &callee.member()), Some(Trivial::Getter | Trivial::Setter));
            let says_something =
                |node: &Node| (has_logic && node.child(Role::Body).is_some()) || node.javadoc().is_some();
            let Some(source) = source.filter(|node| says_something(node) && seen.insert(callee.member())) else {
                continue;
            };
            let owner = Names(knowledge.index()).class(&callee.class.name);
            let javadoc = source.javadoc().map(|comment| format!(": {}", brief(comment))).unwrap_or_default();
            found.push(format!("/* {owner}{javadoc} */ {}", source.one_line()));
        }
    }
    found
}

/// The first words of a Javadoc comment, without its frame.
fn brief(comment: &str) -> String {
    let lines = comment.trim_start_matches("/**").trim_end_matches("*/").lines();
    let words = lines.flat_map(|line| line.trim_start().trim_start_matches('*').split_whitespace());
    words.take(JAVADOC_WORDS).collect::<Vec<_>>().join(" ")
}

/// Some lines of a file, without comments.
pub(super) fn excerpt(tree: &Tree, lines: &std::ops::RangeInclusive<u32>) -> String {
    let all = 0..tree.text().len() as u32;
    let text = render(tree, all.clone(), comments(tree, all));
    let is_wanted =
        |line: &&str| line.split(' ').next().and_then(|it| it.parse().ok()).is_some_and(|it| lines.contains(&it));
    text.split_inclusive('\n').filter(is_wanted).collect()
}

struct Selection<'u> {
    unit: &'u Unit,
    /// The file's fields, methods and initialisers in source order, those of nested classes included.
    members: Vec<Node<'u>>,
    shown: BTreeMap<NodeId, Shown>,
    tokens_left: usize,
}

impl<'u> Selection<'u> {
    /// Selects the methods in `focus`, and then as much as fits of what a test of them needs, the most needed first.
    fn around(unit: &'u Unit, focus: &[Member], tokens: usize) -> Result<Selection<'u>, NoListing> {
        let mut members = Vec::new();
        let mut pending: Vec<Node> = unit.tree.root().children_of(Kind::ClassDecl).collect();
        while let Some(class) = pending.pop() {
            let (classes, others): (Vec<Node>, Vec<Node>) = class.members().partition(|it| it.is(Kind::ClassDecl));
            pending.extend(classes);
            members.extend(others.into_iter().filter(|member| !member.is(Kind::EnumConstant)));
        }
        members.sort_by_key(|member| member.id);
        let mut selection = Selection { unit, members, shown: BTreeMap::new(), tokens_left: 0 };
        let focus: Vec<Node> = selection.declarations(focus);
        selection.shown.extend(focus.iter().map(|member| (member.id, Shown::Code)));
        selection.tokens_left = tokens.checked_sub(estimate_tokens(&selection.text())).ok_or(NoListing::TooLarge)?;

        let used = selection.used_by(&focus);
        let (fields, callees): (Vec<Node>, Vec<Node>) = used.iter().partition(|member| member.is(Kind::FieldDecl));
        let constructors: Vec<Node> = selection.members.iter().copied().filter(|it| it.is(Kind::Constructor)).collect();
        selection.offer(fields.iter().chain(&constructors).chain(&callees).copied(), Shown::Signature);
        selection.offer(focus.clone(), Shown::Commented);
        selection.offer(selection.ways_into(&focus), Shown::Code);
        selection.offer(callees.iter().chain(&constructors).copied(), Shown::Code);
        selection.offer(selection.writers(&fields), Shown::Code);
        selection.offer(fields.into_iter().chain(selection.used_by(&callees)), Shown::Code);
        selection.offer(callees, Shown::Commented);
        Ok(selection)
    }

    /// Raises each member to the `wanted` level of detail, if enough tokens are left for that.
    fn offer(&mut self, members: impl IntoIterator<Item = Node<'u>>, wanted: Shown) {
        for member in members {
            let cost = |shown| estimate_tokens(&render(&self.unit.tree, with_javadoc(member), cuts(member, shown)));
            let now = self.shown.get(&member.id).copied().unwrap_or(Shown::Hidden);
            if wanted > now
                && let Some(left) = (self.tokens_left + cost(now)).checked_sub(cost(wanted))
            {
                self.tokens_left = left;
                self.shown.insert(member.id, wanted);
            }
        }
    }

    fn text(&self) -> String {
        let (tree, all) = (&self.unit.tree, after_licence(&self.unit.tree));
        let shown = |member: &Node| self.shown.get(&member.id).copied().unwrap_or(Shown::Hidden);
        let commented: Vec<_> =
            self.members.iter().filter(|it| shown(it) == Shown::Commented).map(|it| with_javadoc(*it)).collect();
        let mut all_cuts = comments(tree, all.clone());
        all_cuts.retain(|(comment, _)| !commented.iter().any(|kept| kept.contains(&comment.start)));
        all_cuts.extend(self.members.iter().flat_map(|member| cuts(*member, shown(member))));
        let is_whole = self.members.iter().all(|member| shown(member) > Shown::Hidden);
        render(tree, all, all_cuts) + if is_whole { "" } else { "// Other members are left out.\n" }
    }

    fn declarations(&self, members: &[Member]) -> Vec<Node<'u>> {
        members.iter().filter_map(|member| self.holder(self.unit.member(member)?)).collect()
    }

    fn holder(&self, node: Node) -> Option<Node<'u>> {
        let before = self.members.partition_point(|member| member.id <= node.id);
        self.members[..before].last().copied().filter(|member| member.contains(node.id))
    }

    fn declaration(&self, mention: Node) -> Option<Node<'u>> {
        let facts = &self.unit.facts;
        let member =
            facts.method(mention).map(|it| it.member()).or_else(|| facts.field(mention).map(|it| it.member()))?;
        self.holder(self.unit.member(&member)?)
    }

    fn used_by(&self, users: &[Node<'u>]) -> Vec<Node<'u>> {
        let mut seen: BTreeSet<NodeId> = users.iter().map(|user| user.id).collect();
        let used = users.iter().flat_map(|user| user.subtree()).filter_map(|mention| self.declaration(mention));
        used.filter(|member| seen.insert(member.id)).collect()
    }

    /// Returns the methods in `focus` and, for private ones, their callers up to the first that a test can call.
    fn ways_into(&self, focus: &[Node<'u>]) -> Vec<Node<'u>> {
        let calls: Vec<(Node, Vec<Node>)> = self.members.iter().map(|&it| (it, self.used_by(&[it]))).collect();
        let (mut found, mut next) = (focus.to_vec(), 0);
        while let Some(&callee) = found.get(next) {
            next += 1;
            for (caller, callees) in calls.iter().filter(|_| callee.has_modifier("private")) {
                if callees.contains(&callee) && !found.contains(caller) {
                    found.push(*caller);
                }
            }
        }
        found
    }

    fn writers(&self, fields: &[Node<'u>]) -> Vec<Node<'u>> {
        let writes = |node: Node| {
            let written = node.child(Role::Left).filter(|_| node.is(Kind::Assign));
            written.and_then(|left| self.declaration(left)).is_some_and(|field| fields.contains(&field))
        };
        self.members.iter().copied().filter(|member| member.subtree().any(writes)).collect()
    }
}

fn with_javadoc(member: Node) -> Range<u32> {
    let text = member.tree().text();
    let start = member.javadoc().and_then(|javadoc| text[..member.bytes().start as usize].rfind(javadoc));
    start.map_or(member.bytes().start, |start| start as u32)..member.bytes().end
}

fn cuts(member: Node, shown: Shown) -> Vec<Cut> {
    let mut cuts = if shown == Shown::Commented { Vec::new() } else { comments(member.tree(), with_javadoc(member)) };
    match shown {
        Shown::Hidden => cuts.push((member.bytes(), "")),
        Shown::Signature => {
            let values = member.children_of(Kind::Declarator).filter_map(|declarator| declarator.child(Role::Value));
            cuts.extend(values.filter(|it| it.text().len() > SHORT_VALUE_BYTES).map(|value| (value.bytes(), "...")));
            let body = member.child_of(Kind::Block).or(member.is(Kind::Block).then_some(member));
            cuts.extend(body.map(|body| (body.bytes(), "{ ... }")));
            cuts.extend(member.annotations().map(|(_, annotation)| (annotation.bytes(), "")));
        }
        Shown::Code | Shown::Commented => {}
    }
    cuts
}

fn comments(tree: &Tree, within: Range<u32>) -> Vec<Cut> {
    tree.comment_ranges(within).iter().map(|comment| (comment.clone(), "")).collect()
}

fn after_licence(tree: &Tree) -> Range<u32> {
    tree.root().child_of(Kind::Package).map_or(0, |package| package.bytes().start)..tree.text().len() as u32
}

/// Prints a range with the cuts applied, with line numbers, no blank lines and half the indentation.
fn render(tree: &Tree, range: Range<u32>, mut cuts: Vec<Cut>) -> String {
    let part = |from: u32, to: u32| tree.text().get(from as usize..to as usize).unwrap_or("");
    cuts.sort_by_key(|(cut, _)| (cut.start, std::cmp::Reverse(cut.end)));
    let (mut text, mut at) = (String::new(), range.start);
    for (cut, replacement) in cuts {
        if cut.start >= at {
            text += part(at, cut.start);
            text += replacement;
            text.extend(part(cut.start, cut.end).matches('\n'));
            at = cut.end;
        }
    }
    text += part(at, range.end);
    let lines = (tree.line_at(range.start)..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let mut listing = String::new();
    for (number, line) in lines {
        let margin = line.len() - line.trim_start_matches(' ').len();
        listing += &format!("{number} {}\n", line[margin / 2..].trim_end());
    }
    listing
}
