//! Building blocks as static methods of the test class.

pub mod example;
pub mod files;
mod folding;
pub mod subclass;
pub mod text;

use std::collections::BTreeMap;
use std::sync::Arc;

use mockless_java::MemberHash;
use mockless_java::finals;
use mockless_java::tokens;
use mockless_model::{Arg, Block, BlockKind, OpKind, Test, TestCase};

use crate::layout::signature;
use crate::names::words;
use crate::scope::{HelperCall, Scope};
use crate::{Framework, Style, fixture};

/// Members of `Object` and what tests import statically: a helper of such a name would clash with them or hide them.
const RESERVED: [&str; 12] = [
    "clone",
    "equals",
    "finalize",
    "getClass",
    "hashCode",
    "notify",
    "notifyAll",
    "toString",
    "wait",
    "fail",
    "expectThrows",
    "UTF_8",
];

const LONGEST_NAME: usize = 40;

pub struct Helpers {
    all: Vec<Helper>,
    /// Of the test class, these helpers included.
    pub members: Members,
    recorded: Vec<MemberHash>,
}

pub struct Helper {
    pub block: Arc<Block>,
    /// The source of its method, unless the file has it already.
    pub method: Option<String>,
    /// The nested classes, constants and further methods that it needs and the file lacks.
    pub declarations: Vec<String>,
    /// The field for the temporary folder, if the block needs it and the file lacks it.
    pub folder: Option<String>,
}

/// The members of the test class so far, by name.
pub type Members = BTreeMap<String, Vec<MemberHash>>;

impl Helpers {
    /// Writes a helper for each block that `tests` use; each comes with the name of the method that it tests. A parameter
    /// is replaced by its value if that is the same throughout `suite`.
    /// `recorded` holds members that are to count as present, though the user may have changed them since.
    pub fn write(
        scope: &mut Scope,
        suite: &[Test],
        tests: &[(&TestCase, &str)],
        members: Members,
        recorded: &[MemberHash],
    ) -> Helpers {
        let mut helpers = Helpers { all: Vec::new(), members, recorded: recorded.to_vec() };
        for (block, _) in tests.iter().flat_map(|(test, _)| calls(test)) {
            text::reserve_names(scope, block);
        }
        let all_calls = || suite.iter().filter_map(Test::case).flat_map(calls);
        for (test, method) in tests {
            for (block, _) in calls(test) {
                if helpers.iter().all(|helper| helper.block != *block) {
                    let callers: Vec<_> =
                        all_calls().filter(|(other, _)| *other == block).map(|(_, args)| args).collect();
                    helpers.add(scope, block, &callers, method);
                }
            }
        }
        helpers
    }

    /// Adds a helper, first needed by a test of `method`. It suppresses the warnings that are pending in the scope.
    pub fn add(&mut self, scope: &mut Scope, block: &Arc<Block>, callers: &[&[Arg]], method: &str) {
        self.all.push(Helper::write(scope, block, callers, method, &mut self.members, &self.recorded));
    }

    pub fn iter(&self) -> impl Iterator<Item = &Helper> {
        self.all.iter()
    }
}

pub fn calls(test: &TestCase) -> impl Iterator<Item = (&Arc<Block>, &[Arg])> {
    test.program.statements.iter().filter_map(|statement| match &statement.op.kind {
        OpKind::Block(block) => Some((block, statement.args.as_slice())),
        _ => None,
    })
}

impl Helper {
    fn write(
        scope: &mut Scope,
        block: &Arc<Block>,
        callers: &[&[Arg]],
        tested: &str,
        members: &mut Members,
        recorded: &[MemberHash],
    ) -> Helper {
        // Those of the members in a text that the file lacks, with or without `final`.
        let lacking = |members: &Members, text: &str| {
            let is_present = |own: &mockless_java::Member| {
                recorded.contains(&own.hash) || members.get(&own.name).is_some_and(|it| it.contains(&own.hash))
            };
            let mut lacking = mockless_java::members(text);
            let is_known = |own: &mockless_java::Member| {
                members.contains_key(&own.name) || recorded.iter().any(|entry| entry.name == own.hash.name)
            };
            if lacking.iter().any(is_known) {
                for present in finals::spellings(text).flat_map(|it| mockless_java::members(&it)).filter(is_present) {
                    lacking.retain(|own| own.name != present.name);
                }
            }
            lacking
        };
        let (fixture, code) = files::in_test(scope, block);
        let mut declarations: Vec<String> = block.declarations.iter().map(|it| text::declaration(scope, it)).collect();
        declarations.extend(fixture.as_ref().map(|fixture| fixture::fields(scope, fixture)));
        let is_oracle = block.kind == BlockKind::Oracle;
        let mut body = if is_oracle { block.name.clone() } else { text::print(scope, &code, block) };
        // A test should show which file it reads, and where that is changed.
        let parameters = match block.kind {
            BlockKind::Oracle | BlockKind::Resource | BlockKind::Overwrite => (0..block.params.len()).collect(),
            _ => folding::fold(scope, block, callers, &mut body),
        };

        // Renaming one declaration changes those that mention it, which may then clash in their turn.
        let declared = |declarations: &[String]| {
            declarations.iter().flat_map(|text| mockless_java::members(text)).collect::<Vec<_>>()
        };
        let mut original_names = BTreeMap::new();
        while let Some(clash) =
            (declarations.iter().flat_map(|text| lacking(members, text)).collect::<Vec<_>>().into_iter())
                .find(|own| !own.name.is_empty() && members.contains_key(&own.name))
        {
            let (original, tried) = original_names.remove(&clash.name).unwrap_or((clash.name.clone(), 0));
            let other = words::alternatives(&original).nth(tried).unwrap_or_default();
            for text in declarations.iter_mut().chain([&mut body]) {
                *text = tokens::renamed(text, &clash.name, &other);
            }
            scope.declare(&other);
            original_names.insert(other, (original, tried + 1));
        }
        declarations.retain(|text| !lacking(members, text).is_empty());
        for own in declared(&declarations) {
            members.entry(own.name).or_default().push(own.hash);
        }
        // A block that has a fixture declares nothing else, so the one declaration is the fixture's field.
        let folder = if fixture.is_some() { declarations.pop() } else { None };
        if is_oracle {
            scope.declare_helper(block, HelperCall { name: body, parameters });
            return Helper { block: block.clone(), method: None, declarations, folder };
        }

        let throws =
            if block.throws { format!(" throws {}", scope.named("java/lang/Exception")) } else { String::new() };
        let method = Signature::of(
            scope,
            block,
            &parameters,
            if fixture.is_some() { "private" } else { "private static" },
            throws,
        );
        let entry_as =
            |name: &str| mockless_java::members(&method.print(name, &body)).first().map(|member| member.hash);
        let is_reusable = |members: &Members, name: &str| {
            entry_as(name).is_some() && lacking(members, &method.print(name, &body)).is_empty()
        };
        let is_free = |name: &str| {
            let is_reserved = RESERVED.contains(&name) || name.starts_with("assert") || words::is_keyword(name);
            !is_reserved && !members.contains_key(name) && !scope.is_imported(name)
        };
        // Two branches may each need this helper, so it is named for the method that its branch has added.
        let suffix =
            if scope.is_kept_mergeable() { format!("For{}", words::upper_camel(tested)) } else { String::new() };
        let suffixed = |name: String| if name.ends_with(&suffix) { name } else { name + &suffix };
        let mut earlier = members.keys().filter(|name| name.starts_with(&format!("{}For", block.name)));
        let name = earlier.find(|name| is_reusable(members, name)).cloned().or_else(|| {
            let mut choices =
                names(block, &parameters).map(|it| if is_reusable(members, &it) { it } else { suffixed(it) });
            choices.find(|name| is_reusable(members, name) || is_free(name))
        });
        let (name, mut text) = (name.unwrap_or_default(), None);
        if !is_reusable(members, &name) {
            members.entry(name.clone()).or_default().extend(entry_as(&name));
            text = Some(method.print(&name, &body));
        }
        scope.declare(&name);
        scope.declare_helper(block, HelperCall { name, parameters });
        Helper { block: block.clone(), method: text, declarations, folder }
    }
}

/// The block's own name, then names that say how it differs from another of that name.
fn names<'a>(block: &'a Block, parameters: &[usize]) -> impl Iterator<Item = String> + 'a {
    let passed: Vec<String> = parameters.iter().take(2).map(|&at| words::upper_camel(&block.params[at].name)).collect();
    let with = (!passed.is_empty()).then(|| format!("{}With{}", block.name, passed.join("And")));
    let with_one = passed.iter().rev().map(|name| format!("{}With{name}", block.name)).collect::<Vec<_>>();
    let with = with_one.into_iter().chain(with.filter(|name| name.len() <= LONGEST_NAME));
    let like = match &block.kind {
        BlockKind::Usage { place } => place.rsplit(['/', '\\']).next().and_then(|file| file.split_once('.')),
        _ => None,
    };
    let like = like.map(|(class, _)| format!("{}AsIn{}", block.name, words::upper_camel(class)));
    let noun = block.name.strip_prefix("new").filter(|noun| noun.starts_with(char::is_uppercase));
    let others = words::alternatives(noun.unwrap_or(&block.name));
    let others = others.map(move |other| if noun.is_some() { format!("new{other}") } else { other });
    [block.name.clone()].into_iter().chain(with).chain(like).chain(others)
}

struct Signature {
    suppression: Option<String>,
    head: String,
    parameters: Vec<String>,
    throws: String,
}

impl Signature {
    fn of(scope: &mut Scope, block: &Block, parameters: &[usize], modifiers: &str, throws: String) -> Signature {
        let head = format!("{modifiers} {}", scope.ty(&block.returns));
        let parameter = |&at: &usize| format!("{} {}", scope.ty(&block.params[at].ty), block.params[at].name);
        let parameters = parameters.iter().map(parameter).collect();
        Signature { head, parameters, throws, suppression: scope.take_suppression() }
    }

    fn print(&self, name: &str, body: &str) -> String {
        let annotation = self.suppression.iter().map(|annotation| format!("    {annotation}"));
        let head = signature(4, &format!("{} {name}", self.head), &self.parameters, &format!("{} {{", self.throws));
        let lines: Vec<String> = annotation.chain(head).collect();
        format!("{}\n{}    }}\n", lines.join("\n"), text::indented(body, 8))
    }
}

/// A public class with `public static T build(params) throws Exception`, in ASCII. `package` is in slash form.
pub fn render_blocks(index: &mockless_index::ClassIndex, package: &str, class_name: &str, block: &Block) -> String {
    let style = Style::new(Framework::Jupiter, 8);
    let class_name = class_name.rsplit(['/', '.']).next().unwrap_or(class_name);
    let scope = &mut Scope::new(index, &style, package, class_name);
    text::reserve_names(scope, block);
    let declarations: String =
        block.declarations.iter().map(|code| format!("\n{}", text::declaration(scope, code))).collect();
    let body = text::print(scope, &files::in_worker(block), block);
    let throws = format!(" throws {}", scope.named("java/lang/Exception"));
    let method = Signature::of(scope, block, &(0..block.params.len()).collect::<Vec<_>>(), "public static", throws)
        .print("build", &body);
    let imports: String = scope.imports().iter().map(|import| format!("import {};\n", import.path)).collect();
    let header = mockless_java::imports::package_line(package);
    let source = format!("{header}{imports}\npublic class {class_name} {{\n{method}{declarations}}}\n");
    crate::literal::escape_source(&source, style.encoding)
}
