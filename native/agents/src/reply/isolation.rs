//! Gives each test of an answer a file of its own, with only what it needs. Tests end up in one class with others, so
//! set-up methods and the fields that they fill are moved into the test. Only the skeleton's fixtures stay members.

use std::collections::BTreeSet;

use mockless_java::frameworks::{self, Phase, is_plain_test};
use mockless_java::syntax::{Kind, Node, Role, Tree, with_members_needed};
use mockless_java::{Import, balance_brackets, edit, imports, tokens};

use super::fixtures::Offered;
use crate::initializer::{PLACEHOLDER, Skeleton};

/// When an answer is cut short, this many of its last closing braces are tried as the end of its last whole test.
const MOST_ENDS_TRIED: usize = 40;

pub(super) fn isolate(blocks: &[String], is_cut_short: bool, skeleton: &Skeleton) -> Vec<String> {
    let lines = blocks.iter().flat_map(|block| block.lines()).filter(|line| is_header(line) && line.contains(';'));
    let headers: Vec<Tree> = lines.filter_map(|line| Tree::parse(line.to_owned()).ok()).collect();
    let imports: Vec<Import> = headers.iter().flat_map(imports::of).map(|(import, _)| import).collect();
    let parse = |(at, block): (usize, &String)| parse(block, is_cut_short && at + 1 == blocks.len());
    let trees: Vec<Tree> = blocks.iter().enumerate().filter_map(parse).collect();

    let mut tests: Vec<(&str, String)> = Vec::new();
    for tree in &trees {
        let (homes, others): (Vec<Node>, Vec<Node>) =
            tree.classes().partition(|class| class.members().any(is_plain_test));
        for class in homes {
            let members: Vec<Node> = class.members().chain(others.iter().copied()).collect();
            for test in class.members().filter(|member| is_plain_test(*member)) {
                if test.name() != PLACEHOLDER {
                    // If a model writes a test twice, the second is its correction of the first.
                    tests.retain(|(name, _)| *name != test.name());
                    tests.push((test.name(), file(test, &members, &imports, skeleton)));
                }
            }
        }
    }
    tests.into_iter().map(|(_, source)| source).collect()
}

/// Whether the line is an import or package line. Models put those anywhere, so they are read apart from the rest.
fn is_header(line: &str) -> bool {
    ["import ", "package "].iter().any(|start| line.trim_start().starts_with(start))
}

/// Parses a block of code, which may be a file or only members, and may lack brackets or its end.
fn parse(block: &str, is_cut_short: bool) -> Option<Tree> {
    let code: String = block.lines().filter(|line| !is_header(line)).map(|line| format!("{line}\n")).collect();
    let words = tokens::texts(&code);
    let first_test = words.windows(2).position(|pair| matches!(pair, ["@" | ".", "Test"]))?;
    // If the first test stands in no braces, the block holds only members.
    let count = |brace: &str| words[..first_test].iter().filter(|word| **word == brace).count();
    let has_class = count("{") > count("}");
    let mut code = if has_class { code } else { format!("class Members {{\n{code}") };
    let whole = |code: &str| {
        let closed = [code.to_owned(), format!("{code}\n}}")].into_iter();
        closed.filter_map(|code| Tree::parse(code).ok()).find(|tree| tree.first_error().is_none())
    };
    if let Some(tree) = whole(&code) {
        return Some(tree);
    }
    if is_cut_short {
        // Keep only the whole tests. Closing the brackets of half a test would give one that checks too little.
        return code.rmatch_indices('}').take(MOST_ENDS_TRIED).find_map(|(end, _)| whole(&code[..=end]));
    }
    if !has_class {
        code += "}\n";
    }
    Tree::parse(balance_brackets(&code).unwrap_or(code)).ok()
}

fn file(test: Node, members: &[Node], imports: &[Import], skeleton: &Skeleton) -> String {
    let offered = Offered::new(&skeleton.fixtures);
    let is_set_up = |member: &Node| matches!(frameworks::fixture(*member), Some((Phase::SetUp, _)));
    let set_ups: Vec<Node> = members.iter().copied().filter(is_set_up).collect();
    let statements = set_ups.iter().filter_map(|method| method.child(Role::Body)).flat_map(Node::children);
    let statements: Vec<Node> = statements.filter(|statement| !offered.sets_up(*statement)).collect();
    let roots = [&set_ups[..], &[test]].concat();
    let is_candidate = |member: &Node| !is_plain_test(*member) && !offered.declares(*member);
    let candidates: Vec<Node> = members.iter().copied().filter(is_candidate).collect();
    let mut needed = with_members_needed(&roots, &candidates).split_off(roots.len());
    needed.sort_by_key(|member| member.id);

    let is_plain_field = |member: &Node| {
        member.is(Kind::FieldDecl) && member.annotations().next().is_none() && !member.has_modifier("static")
    };
    let shared: BTreeSet<&str> =
        needed.iter().filter(|it| !is_plain_field(it)).flat_map(|it| tokens::words(it.text())).collect();
    let mut fields = needed.iter().filter(|it| is_plain_field(it)).flat_map(|it| it.children_of(Kind::Declarator));
    let fields_stay = fields.any(|field| shared.contains(field.name()));
    let (locals, helpers): (Vec<Node>, Vec<Node>) = needed.iter().partition(|it| is_plain_field(it) && !fields_stay);

    let locals = locals.iter().filter_map(|field| Some(laid_out(field.child(Role::Type)?, *field, 8)));
    let prelude: String = locals.chain(statements.iter().map(|it| laid_out(*it, *it, 8))).collect();
    let prelude = if fields_stay { prelude } else { without_this(&prelude) };
    let must_throw = !statements.is_empty() && set_ups.iter().any(|method| method.child_of(Kind::Throws).is_some());

    let mut texts = vec![test_method(test, &prelude, must_throw, skeleton)];
    texts.extend(helpers.iter().map(|helper| match laid_out(*helper, *helper, 4) {
        text if helper.parent() == Some(helper.tree().root()) => format!("    static {}", text.trim_start()),
        text => text,
    }));
    let all = texts.concat();
    let used = tokens::words(&all);
    let imports = imports.iter().filter(|import| import.is_wildcard() || used.contains(import.name()));
    skeleton.file(imports.cloned().collect(), &offered.needed(&used, members), &texts)
}

/// Removes each `this.` from set-up code whose fields have become local variables of the test.
fn without_this(statements: &str) -> String {
    let code = tokens::code(statements);
    let qualifiers = code.windows(2).filter(|pair| [pair[0].text, pair[1].text] == ["this", "."]);
    edit::apply(statements, qualifiers.map(|pair| edit::removal(&(pair[0].start..pair[1].range().end))))
}

/// Rewrites a test with the visibility that JUnit needs, and without annotations that would skip, order or time it.
fn test_method(test: Node, prelude: &str, must_throw: bool, skeleton: &Skeleton) -> String {
    let (Some(returns), Some(parameters), Some(body)) =
        (test.child(Role::Type), test.child(Role::Parameters), test.child(Role::Body))
    else {
        return laid_out(test, test, 4);
    };
    let annotations = test.annotations().filter_map(|(name, annotation)| match name {
        "Test" if !annotation.text().contains("expected") => Some("    @Test\n".to_owned()),
        "Test" | "SuppressWarnings" => Some(format!("    {}\n", annotation.one_line())),
        _ => None,
    });
    let throws = match test.child_of(Kind::Throws) {
        _ if must_throw => " throws Exception".to_owned(),
        declared => declared.map(|throws| format!(" {}", throws.one_line())).unwrap_or_default(),
    };
    let head = format!("{}{} {}{}{throws}", skeleton.visibility(), returns.text(), test.name(), parameters.one_line());
    let inside = body.text().strip_prefix('{').unwrap_or(body.text());
    let inside = inside.strip_suffix('}').unwrap_or(inside);
    let (same_line, rest) = inside.split_once('\n').unwrap_or((inside, ""));
    let margin = rest.lines().find(|line| !line.trim().is_empty()).map_or(0, margin_of);
    let statements = shifted(same_line.trim(), 0, 8) + &shifted(rest.trim_end().trim_start_matches('\n'), margin, 8);
    format!("{}    {head} {{\n{prelude}{statements}    }}\n", annotations.collect::<String>())
}

/// The text from the start of `first` to the end of `whole`, as lines with this indent.
fn laid_out(first: Node, whole: Node, indent: usize) -> String {
    shifted(&whole.tree().text()[first.range().start..whole.range().end], margin_of(whole.margin()), indent)
}

/// Changes a text's indentation from `margin` to `indent`. All lines move alike, so a text block keeps its value.
fn shifted(text: &str, margin: usize, indent: usize) -> String {
    let shift = |line: &str| match line.trim_start_matches([' ', '\t']) {
        "" => "\n".to_owned(),
        code => format!("{}{code}\n", " ".repeat(indent + margin_of(line).saturating_sub(margin))),
    };
    text.lines().map(shift).collect()
}

/// The width of a line's indentation, with a tab counted as four spaces.
fn margin_of(line: &str) -> usize {
    line[..line.len() - line.trim_start_matches([' ', '\t']).len()].replace('\t', "    ").len()
}
