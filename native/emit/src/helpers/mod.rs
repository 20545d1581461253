//! Writes each [`Block`], which is a piece of Java source that programs call, as a helper method of the test class.

pub mod example;
pub mod files;
mod folding;
pub mod source_fixtures;
pub mod subclass;
pub mod wiring;

use std::sync::Arc;

use mockless_model::{Arg, Block, BlockKind, OpKind, Test, TestCase};

use crate::layout::signature;
use crate::members::Members;
use crate::names::helpers::by_difference;
use crate::names::words;
use crate::scope::{HelperCall, Scope};
use crate::{Framework, Style, block_text, fixture};

/// Names that a helper may not have, since it would clash with a member of `Object` or hide a static import.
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
    pub all: Vec<Helper>,
    /// The members of the test class, these helpers included.
    pub members: Members,
}

pub struct Helper {
    pub block: Arc<Block>,
    /// The source of its method, unless the file has it already.
    pub method: Option<String>,
    /// The nested classes, constants and further methods that it needs and the file lacks.
    pub declarations: Vec<String>,
    /// The declaration of the field for a temporary folder, if the block needs one and the file lacks it.
    pub folder: Option<String>,
}

impl Helpers {
    /// Writes a helper for each block that `tests` use. Each test comes with the name of the method that it tests.
    /// A helper's parameter is replaced by its value if all of `suite` passes the same one.
    pub fn write(scope: &mut Scope, suite: &[Test], tests: &[(&TestCase, &str)], members: Members) -> Helpers {
        let mut helpers = Helpers { all: Vec::new(), members };
        for (block, _) in tests.iter().flat_map(|(test, _)| calls(test)) {
            block_text::reserve_names(scope, block);
        }
        // Hand on a value that the reader needs as if it were a variable, so that it stays a parameter.
        let hidden = |test: &TestCase, arg: &Arg| match arg {
            Arg::Literal(value) if crate::telling::is_telling(test, value) => Arg::Var(0),
            _ => arg.clone(),
        };
        let mut all_calls: Vec<(&Arc<Block>, Vec<Arg>)> = Vec::new();
        for test in suite.iter().filter_map(Test::case) {
            all_calls
                .extend(calls(test).map(|(block, args)| (block, args.iter().map(|it| hidden(test, it)).collect())));
        }
        for (test, method) in tests {
            for (block, _) in calls(test) {
                if let BlockKind::Inherited { member } = &block.kind {
                    let parameters = (0..block.params.len()).collect();
                    scope.declare_helper(block, HelperCall { name: member.name.to_string(), parameters });
                } else if block.kind == BlockKind::Extracted
                    || block_text::is_inlined(block)
                    || wiring::use_spring_test(scope, block)
                {
                    continue;
                } else if helpers.all.iter().all(|helper| helper.block != *block) {
                    let callers: Vec<_> =
                        all_calls.iter().filter(|(other, _)| *other == block).map(|(_, args)| &args[..]).collect();
                    helpers.add(scope, block, &callers, method);
                }
            }
        }
        helpers
    }

    /// Adds a helper, first needed by a test of `method`. It suppresses the warnings that are pending in the scope.
    pub fn add(&mut self, scope: &mut Scope, block: &Arc<Block>, callers: &[&[Arg]], method: &str) {
        let namesakes = self.all.iter().filter(|helper| helper.block.name == block.name);
        let namesakes: Vec<&str> = namesakes.filter_map(|helper| helper.method.as_deref()).collect();
        let helper = Helper::write(scope, block, callers, (method, &namesakes), &mut self.members);
        self.all.push(helper);
    }
}

pub fn calls(test: &TestCase) -> impl Iterator<Item = (&Arc<Block>, &[Arg])> {
    test.program.statements.iter().filter_map(|statement| match &statement.op.kind {
        OpKind::Block(block) => Some((block, statement.args.as_slice())),
        _ => None,
    })
}

impl Helper {
    /// `namesakes` holds the source of the helpers whose blocks have the same name.
    fn write(
        scope: &mut Scope,
        block: &Arc<Block>,
        callers: &[&[Arg]],
        (tested, namesakes): (&str, &[&str]),
        members: &mut Members,
    ) -> Helper {
        let (fixture, code) = files::in_test(scope, block);
        let mut declarations: Vec<String> =
            block.declarations.iter().map(|it| block_text::declaration(scope, it)).collect();
        declarations.extend(fixture.as_ref().map(|fixture| fixture::fields(scope, fixture)));
        let is_oracle = block.kind == BlockKind::Oracle;
        let mut body = if is_oracle { block.name.clone() } else { block_text::print(scope, &code, block) };
        // The name of a resource and the bytes to overwrite always stay parameters, so that the test shows them.
        let parameters = match block.kind {
            BlockKind::Oracle | BlockKind::Resource | BlockKind::Overwrite => (0..block.params.len()).collect(),
            // So does who is signed in.
            BlockKind::Ambient => (0..block.params.len()).collect(),
            _ => folding::fold(scope, block, callers, &mut body),
        };

        members.fit_in(&mut declarations, &mut body, |_| false);
        let declared = mockless_java::members(&declarations.concat());
        members.add(&declared);
        declared.iter().for_each(|member| scope.declare(&member.name));
        // A block that has a fixture declares nothing else, so the one declaration is the fixture's field.
        let folder = if fixture.is_some() { declarations.pop() } else { None };
        if is_oracle {
            scope.declare_helper(block, HelperCall { name: body, parameters });
            return Helper { block: block.clone(), method: None, declarations, folder };
        }

        let method = Signature::of(scope, block, &parameters, modifiers(block), block.throws);
        let is_reusable = |name: &str| members.has_name(name) && members.lacking(&method.print(name, &body)).is_empty();
        let is_free = |name: &str| {
            let is_reserved = RESERVED.contains(&name) || name.starts_with("assert") || words::is_keyword(name);
            !is_reserved && !members.has_name(name) && !scope.is_imported(name)
        };
        // Put the tested method into the helper's name, so that two git branches do not both add the same name.
        let suffix =
            if scope.is_kept_mergeable() { format!("For{}", words::upper_camel(tested)) } else { String::new() };
        let suffixed = |name: String| if name.ends_with(&suffix) { name } else { name + &suffix };
        let earlier =
            members.names().filter(|name| name.starts_with(&format!("{}For", block.name)) && is_reusable(name));
        let telling = by_difference(&block.name, &body, namesakes);
        let own = names(block, &parameters, telling).map(|name| if is_reusable(&name) { name } else { suffixed(name) });
        let name = earlier.cloned().chain(own).find(|name| is_reusable(name) || is_free(name)).unwrap_or_default();
        let text = if is_reusable(&name) { None } else { Some(method.print(&name, &body)) };
        members.add(&mockless_java::members(text.as_deref().unwrap_or_default()));
        scope.declare(&name);
        scope.declare_helper(block, HelperCall { name, parameters });
        Helper { block: block.clone(), method: text, declarations, folder }
    }
}

/// A helper that creates a file cannot be static, as it reads the field with the temporary folder.
fn modifiers(block: &Block) -> &'static str {
    if matches!(block.kind, BlockKind::TempFile { .. }) { "private" } else { "private static" }
}

/// The names to try for a helper: the block's own, and then names that say how it differs from another of that name.
fn names<'a>(block: &'a Block, parameters: &[usize], telling: Vec<String>) -> impl Iterator<Item = String> + 'a {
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
    [block.name.clone()].into_iter().chain(telling).chain(with).chain(like).chain(others)
}

pub struct Signature {
    suppression: Option<String>,
    head: String,
    parameters: Vec<String>,
    throws: String,
}

impl Signature {
    pub fn of(scope: &mut Scope, block: &Block, parameters: &[usize], modifiers: &str, throws: bool) -> Signature {
        let throws = if throws { format!(" throws {}", scope.named("java/lang/Exception")) } else { String::new() };
        let head = format!("{modifiers} {}", scope.ty(&block.returns));
        let parameter = |&at: &usize| format!("{} {}", scope.ty(&block.params[at].ty), block.params[at].name);
        let parameters = parameters.iter().map(parameter).collect();
        Signature { head, parameters, throws, suppression: scope.take_suppression() }
    }

    pub fn print(&self, name: &str, body: &str) -> String {
        let annotation = self.suppression.iter().map(|annotation| format!("    {annotation}"));
        let head = signature(4, &format!("{} {name}", self.head), &self.parameters, &format!("{} {{", self.throws));
        let lines: Vec<String> = annotation.chain(head).collect();
        format!("{}\n{}    }}\n", lines.join("\n"), block_text::indented(body, 8))
    }
}

/// Writes a block for the worker, as a public class with `public static T build(params) throws Exception`, in ASCII.
/// A clean-up is the method `mocklessCleanUp`, whose parameter is its field. `package` is in slash form.
pub fn render_blocks(index: &mockless_index::ClassIndex, package: &str, class_name: &str, block: &Block) -> String {
    let style = Style::new(Framework::Jupiter, 8);
    let class_name = class_name.rsplit(['/', '.']).next().unwrap_or(class_name);
    let scope = &mut Scope::new(index, &style, package, class_name);
    block_text::reserve_names(scope, block);
    let declarations: String =
        block.declarations.iter().map(|code| format!("\n{}", block_text::declaration(scope, code))).collect();
    let (body, declarations) = match &block.kind {
        BlockKind::Graph(graph) => wiring::graph_method(scope, block, graph, false),
        _ => (block_text::print(scope, &files::in_worker(block), block), declarations),
    };
    let method = Signature::of(scope, block, &(0..block.params.len()).collect::<Vec<_>>(), "public static", true)
        .print("build", &body);
    let clean_up = block.clean_up.as_ref().map_or_else(String::new, |clean_up| {
        let parameter = clean_up.field.as_ref().map(|field| format!("{} {field}", scope.ty(&block.returns)));
        let body = block_text::print(scope, &clean_up.body, block);
        let (head, throws) = ("public static void".to_owned(), " throws java.lang.Exception".to_owned());
        let (suppression, parameters) = (scope.take_suppression(), Vec::from_iter(parameter));
        Signature { suppression, head, parameters, throws }.print("mocklessCleanUp", &body)
    });
    let imports: String = scope.imports().iter().map(|import| format!("import {};\n", import.path)).collect();
    let header = mockless_java::imports::package_line(package);
    let source = format!("{header}{imports}\npublic class {class_name} {{\n{method}{clean_up}{declarations}}}\n");
    crate::literal::escape_source(&source, style.encoding)
}
