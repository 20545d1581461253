//! Fits a test that once compiled to code that has changed since. Some repairs are guesses, which a run has to confirm.

use std::ops::Range;

use mockless_analysis::Knowledge;
use mockless_java::syntax::{Kind, Node, Role};
use mockless_java::{Edit, Import};
use mockless_model::{ClassName, Origin, Param, Primitive, Type};

use crate::members::{Argument, Callable};
use crate::renames::{self, Candidate, Renames, Use};
use crate::symbols::{self, Cause, SymbolError};
use crate::{Fix, ResolvedFile, Rule, names, objects};

/// Phrases of javac's warnings, each with the name that suppresses it. `-Werror` turns these warnings into errors.
const WARNINGS: [(&str, &str); 7] = [
    ("marked for removal", "removal"),
    ("has been deprecated", "deprecation"),
    ("found raw type", "rawtypes"),
    ("unchecked ", "unchecked"),
    ("redundant cast", "cast"),
    ("should be qualified by type name", "static"),
    ("auto-closeable resource", "try"),
];

/// A member of the test class that javac refuses.
pub struct BrokenMember {
    pub name: String,
    pub range: Range<usize>,
    /// javac's messages, each with its line.
    pub errors: Vec<(u32, String)>,
    /// Whether a person's code relies on the member, in which case no statement may be dropped from it.
    pub serves_a_person: bool,
}

/// One repair of one member.
#[derive(Clone, Debug)]
pub struct Adaptation {
    pub edits: Vec<Edit>,
    pub imports: Vec<Import>,
    pub description: String,
    /// What this repair guesses at, such as `Cart#total` for the new name of that method. `None` if it is no guess.
    pub question: Option<String>,
    /// Whether there is another guess to try for the same question.
    pub has_alternative: bool,
    pub trust: Trust,
    /// The old and the new name, if the repair renames a class or member.
    pub renaming: Option<(String, String)>,
}

/// How many of the tests that depend on a guess must pass for it to be accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trust {
    /// At least half of the tests must pass.
    Likely,
    /// All of the tests must pass.
    Doubtful,
    /// All of the tests must pass, and they must not also pass under another blind guess at the same question.
    Blind,
}

pub struct Guesses<'a> {
    /// Given an [`Adaptation::question`], returns which of its possible answers to try, counting from 0. A number
    /// beyond the last answer gives no edit.
    pub choice: &'a (dyn Fn(&str) -> usize + Sync),
    pub renames: Option<&'a Renames<'a>>,
}

/// Returns the next repair for each broken member, if a rule has one.
pub fn adapt(
    knowledge: &Knowledge,
    target: &ClassName,
    source: &str,
    members: &[BrokenMember],
    guesses: &Guesses,
) -> Vec<Option<Adaptation>> {
    let edits = ResolvedFile::with(knowledge, target, source, |file| {
        let errors = symbols::errors(file);
        let one = |broken: &BrokenMember| {
            let is_blamed = |node: Node| {
                broken.range.contains(&node.range().start)
                    && broken.errors.iter().any(|(line, _)| node.lines().contains(line))
            };
            let adapter = Adapter { file, errors: &errors, broken, guesses };
            let by_error =
                errors.iter().filter(|error| is_blamed(error.node)).find_map(|error| adapter.for_error(error));
            by_error.or_else(|| {
                let edit = retype(file, &is_blamed).or_else(|| declare_exception(file, broken));
                edit.or_else(|| suppress_warning(file, broken)).map(Adaptation::sure)
            })
        };
        members.iter().map(one).collect()
    });
    edits.unwrap_or_else(|_| members.iter().map(|_| None).collect())
}

/// Whether a test's name contains the name of the method, or of the property if the method is a getter.
pub fn is_named_for(test: &str, method: &str) -> bool {
    let plain = |name: &str| name.to_lowercase().replace('_', "");
    let property = method.strip_prefix("get").filter(|rest| rest.starts_with(char::is_uppercase));
    plain(test).contains(&plain(property.unwrap_or(method)))
}

struct Adapter<'a, 't> {
    file: &'t ResolvedFile<'t>,
    /// The errors of the whole file, not only of this member.
    errors: &'a [SymbolError<'t>],
    broken: &'a BrokenMember,
    guesses: &'a Guesses<'a>,
}

impl<'t> Adapter<'_, 't> {
    fn for_error(&self, error: &SymbolError<'t>) -> Option<Adaptation> {
        let file = self.file;
        let is_method = matches!(error.node.kind(), Kind::Call | Kind::MethodRef);
        let typo = || names::fix(file, error).map(Adaptation::sure);
        let (question, answers) = match &error.cause {
            Cause::Package => return typo(),
            Cause::Class { .. } => match self.other_classes(error.node.text()) {
                answers if answers.is_empty() => return typo(),
                answers => (error.node.text().to_owned(), answers),
            },
            Cause::Abstract(class) => {
                (class.binary(), Vec::from_iter(objects::make_concrete(file, error).map(Adaptation::sure)))
            }
            Cause::Missing { .. } if !is_method && typo().is_some() => return typo(),
            Cause::Missing { owner, name, .. } | Cause::Hidden { owner, name } => {
                let mut answers = self.other_members(owner, name.text());
                let dropped = drop_statement(error.node, name.text(), self.broken).filter(|_| is_method);
                answers.extend(dropped.map(|edit| Adaptation { trust: Trust::Doubtful, ..Adaptation::sure(edit) }));
                (format!("{}#{}", owner.binary(), name.text()), answers)
            }
            Cause::Arguments(candidates) => {
                let (first, count) = (candidates.first()?, error.node.arguments().count());
                let question = format!("{}#{}/{count}", first.declarer.binary(), first.info.name);
                (question, other_arguments(file, error.node, candidates))
            }
            _ => return None,
        };
        let choice = (self.guesses.choice)(&question);
        let has_alternative = choice.saturating_add(1) < answers.len();
        let answer = answers.into_iter().nth(choice)?;
        Some(Adaptation { question: Some(question), has_alternative, ..answer })
    }

    fn other_members(&self, owner: &ClassName, old: &str) -> Vec<Adaptation> {
        let use_of = |error: &SymbolError<'t>| match &error.cause {
            Cause::Missing { owner: of, name, .. } | Cause::Hidden { owner: of, name } => {
                (of == owner && name.text() == old).then_some(Use { node: error.node, name: *name })
            }
            _ => None,
        };
        let uses: Vec<Use> = self.errors.iter().filter_map(use_of).collect();
        let candidates = self.guesses.renames.map(|it| it.of_member(self.file, owner, &uses)).unwrap_or_default();
        let verb = if matches!(uses[0].node.kind(), Kind::Call | Kind::MethodRef) { "Calls" } else { "Uses" };
        let answer = |Candidate { name, trust }| Adaptation {
            trust,
            ..self.renaming(verb, old, &name, uses.iter().map(|it| it.name))
        };
        candidates.into_iter().map(answer).collect()
    }

    /// Guesses the new name of a class. There is no guess if it has only moved to another package.
    fn other_classes(&self, old: &str) -> Vec<Adaptation> {
        let file = self.file;
        let namesake = names::best_class(file, old);
        let is_own = |class: &ClassName| file.index.class(class).is_some_and(|info| info.origin <= Origin::Test);
        let has_its_members = |class: &ClassName| renames::keeps_most(file, class, &renames::members_used(file, old));
        if namesake.is_some_and(|class| is_own(&class) || has_its_members(&class)) {
            return Vec::new();
        }
        let is_mention = |error: &&SymbolError| matches!(error.cause, Cause::Class { .. }) && error.node.text() == old;
        let answer = |Candidate { name, trust }| {
            let mut imports = Vec::new();
            let new = file.spell(&ClassName::new(&name), &mut imports);
            let mentions = self.errors.iter().filter(is_mention).map(|error| error.node);
            Adaptation { trust, imports, ..self.renaming("Uses", old, &new, mentions) }
        };
        self.guesses.renames.map(|it| it.of_class(file, old)).unwrap_or_default().into_iter().map(answer).collect()
    }

    /// Renames `old` to `new` in those `mentions` that lie inside the broken member.
    fn renaming(&self, verb: &str, old: &str, new: &str, mentions: impl Iterator<Item = Node<'t>>) -> Adaptation {
        let ranges = mentions.map(Node::range);
        let mut edits: Vec<_> =
            ranges.filter(|it| self.broken.range.contains(&it.start)).map(|it| (it, new.to_owned())).collect();
        edits.dedup();
        Adaptation {
            edits,
            renaming: Some((old.to_owned(), new.rsplit('.').next().unwrap_or(new).to_owned())),
            ..Adaptation::sure(Fix::new(Rule::NearMiss, format!("{verb} {new} in place of {old}."), 0..0, ""))
        }
    }
}

/// Drops a call of a method that is gone, unless it is in an assertion or the test is named for it.
fn drop_statement(call: Node, name: &str, broken: &BrokenMember) -> Option<Fix> {
    let statement = call.ancestors().find(|outer| outer.kind().is_statement())?;
    let matters = |node: Node| node.name().starts_with("assert") || is_named_for(&broken.name, node.name());
    let is_spare = !broken.serves_a_person
        && !is_named_for(&broken.name, name)
        && !statement.subtree().any(|node| node.is(Kind::Call) && matters(node))
        && !statement.ancestors().any(|outer| matches!(outer.kind(), Kind::Lambda | Kind::Try));
    let description = format!("Dropped `{}`, as {name} is gone.", statement.one_line());
    let may_go = is_spare && statement.is(Kind::ExprStmt) && statement.parent()?.is(Kind::Block);
    may_go.then(|| Fix::new(Rule::RemovedCall, description, statement.range(), ""))
}

/// Guesses how a signature has changed: it has more parameters, one less, or two in the other order.
fn other_arguments(file: &ResolvedFile, call: Node, candidates: &[Callable]) -> Vec<Adaptation> {
    let Some(list) = call.child(Role::Arguments) else { return Vec::new() };
    let given: Vec<&str> = call.arguments().map(Node::text).collect();
    let callee = if call.is(Kind::New) { call.child(Role::Type).map_or("", Node::text) } else { call.name() };
    // `order` gives for each parameter the position of the old argument that it takes, or `None` if it is new.
    let fits = |method: &Callable, order: &[Option<usize>]| {
        let mut types: Vec<_> = file.arguments_of(call).into_iter().map(Some).collect();
        let arranged = order.iter().map(|at| at.and_then(|at| types[at].take()).unwrap_or(Argument::Unknown));
        file.accepts(method, &arranged.collect::<Vec<_>>())
    };
    let edit = |order: &[Option<usize>], new: &str, imports: Vec<Import>, description: String| {
        let texts: Vec<&str> = order.iter().map(|at| at.map_or(new, |at| given[at])).collect();
        let text = format!("({})", texts.join(", "));
        Adaptation::sure(Fix { imports, ..Fix::new(Rule::NearMiss, description, list.range(), text) })
    };
    let same = || (0..given.len()).map(Some).collect::<Vec<_>>();
    let mut answers = Vec::new();
    for method in candidates {
        let params = &method.info.params;
        let mut imports = Vec::new();
        let added = params.get(given.len()..).filter(|added| added.len() > 1);
        if let Some(values) = added.and_then(|added| objects::arguments(file, added, &mut imports)) {
            let mut order = same();
            order.resize(params.len(), None);
            let description = format!("Passes {values} to {callee} too.");
            answers.extend(fits(method, &order).then(|| edit(&order[..=given.len()], &values, imports, description)));
        }
        for at in (0..params.len().max(given.len())).rev() {
            let mut order = same();
            if params.len() == given.len() + 1 {
                order.insert(at, None);
                for (value, imports) in values_for(file, &params[at]).into_iter().filter(|_| fits(method, &order)) {
                    answers.push(edit(&order, &value, imports, format!("Passes {value} to {callee} too.")));
                }
            } else if params.len() + 1 == given.len() {
                order.remove(at);
                let description = format!("Passes one argument less to {callee}.");
                answers.extend(fits(method, &order).then(|| edit(&order, "", Vec::new(), description)));
            } else if params.len() == given.len() && at > 0 {
                order.swap(at - 1, at);
                let description = format!("Swaps two arguments of {callee}.");
                answers.extend(fits(method, &order).then(|| edit(&order, "", Vec::new(), description)));
            }
        }
    }
    answers
}

/// The values to try for a new parameter, each with its imports. The one that is likeliest to change nothing is first.
fn values_for(file: &ResolvedFile, param: &Param) -> Vec<(String, Vec<Import>)> {
    let neutral = match param.ty.unboxed() {
        Some(Primitive::Boolean) => Some("false"),
        Some(Primitive::Int) => Some("0"),
        Some(Primitive::Long) => Some("0L"),
        Some(Primitive::Float) => Some("0f"),
        Some(Primitive::Double) => Some("0.0"),
        _ => param.ty.is_class("java/lang/String").then_some("\"\""),
    };
    let mut imports = Vec::new();
    let plain = objects::arguments(file, std::slice::from_ref(param), &mut imports);
    neutral.map(|text| (text.to_owned(), Vec::new())).into_iter().chain(plain.map(|text| (text, imports))).collect()
}

/// Declares a variable with the type that its value now has.
fn retype(file: &ResolvedFile, is_blamed: &dyn Fn(Node) -> bool) -> Option<Fix> {
    file.code().filter(|node| node.is(Kind::LocalDecl) && is_blamed(*node)).find_map(|declaration| {
        let (written, declarator) = (declaration.child(Role::Type)?, declaration.child_of(Kind::Declarator)?);
        let mut imports = Vec::new();
        let text = spell_type(file, &file.type_of(declarator.child(Role::Value)?)?, &mut imports)?;
        let description = format!("Declares {} as {text}.", declarator.name());
        let is_new = ![&*text, "var"].contains(&&*written.one_line());
        is_new.then(|| Fix { imports, ..Fix::new(Rule::ConcreteType, description, written.range(), text) })
    })
}

fn spell_type(file: &ResolvedFile, ty: &Type, imports: &mut Vec<Import>) -> Option<String> {
    match ty {
        Type::Primitive(primitive) => Some(primitive.keyword().to_owned()),
        Type::Array(element) => Some(spell_type(file, element, imports)? + "[]"),
        Type::Class(class, arguments) if file.index.is_accessible(class, &file.package) => {
            let inner: Vec<String> = arguments.iter().map(|it| spell_type(file, it, imports)).collect::<Option<_>>()?;
            let name = file.spell(class, imports);
            let is_complete = file.index.class(class)?.type_params.len() == inner.len();
            is_complete.then(|| if inner.is_empty() { name } else { format!("{name}<{}>", inner.join(", ")) })
        }
        _ => None,
    }
}

fn declare_exception(file: &ResolvedFile, broken: &BrokenMember) -> Option<Fix> {
    broken.errors.iter().find(|(_, message)| message.starts_with("unreported exception"))?;
    let method = file.code().find(|node| node.is(Kind::Method) && node.range().end == broken.range.end)?;
    let (end, description) = (method.child(Role::Parameters)?.range().end, "Declares a checked exception.".to_owned());
    match method.child_of(Kind::Throws) {
        Some(clause) if clause.one_line() == "throws Exception" => None,
        Some(clause) => Some(Fix::new(Rule::Throws, description, clause.range(), "throws Exception")),
        None => Some(Fix::new(Rule::Throws, description, end..end, " throws Exception")),
    }
}

/// Adds `@SuppressWarnings` for a warning that the changed code raises, as the emitter does when it writes a test.
fn suppress_warning(file: &ResolvedFile, broken: &BrokenMember) -> Option<Fix> {
    let name_of = |message: &str| WARNINGS.iter().find(|(words, _)| message.contains(words)).map(|(_, name)| *name);
    let warning = broken.errors.iter().find_map(|(_, message)| name_of(message))?;
    let is_member = |node: &Node| matches!(node.kind(), Kind::Method | Kind::FieldDecl | Kind::ClassDecl);
    let member = file.code().filter(is_member).find(|node| node.range().end == broken.range.end)?;
    let (description, quoted) = (format!("Silences the new {warning} warning."), format!("\"{warning}\""));
    if let Some((_, annotation)) = member.annotations().find(|(name, _)| *name == "SuppressWarnings") {
        let known: Vec<&str> = annotation.subtree().filter(|node| node.is(Kind::Str)).map(Node::text).collect();
        let text = format!("@SuppressWarnings({{{}, {quoted}}})", known.join(", "));
        return (!known.contains(&&*quoted)).then(|| Fix::new(Rule::NearMiss, description, annotation.range(), text));
    }
    let (source, start) = (file.unit.tree.text(), member.range().start);
    let before = &source[..start];
    let gap = &before[before.trim_end().len()..];
    let line_start = gap.rfind("\r\n").or(gap.rfind('\n')).map_or(" ", |at| &gap[at..]);
    Some(Fix::new(Rule::NearMiss, description, start..start, format!("@SuppressWarnings({quoted}){line_start}")))
}

impl Adaptation {
    fn sure(edit: Fix) -> Adaptation {
        Adaptation {
            edits: vec![(edit.range, edit.text)],
            imports: edit.imports,
            description: edit.step.description,
            question: None,
            has_alternative: false,
            trust: Trust::Likely,
            renaming: None,
        }
    }
}
