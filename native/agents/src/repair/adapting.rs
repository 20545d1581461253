//! Fits a test that once compiled to code that has changed since. What a rule only guesses, a run has to bear out.

use std::collections::BTreeSet;
use std::ops::Range;

use mockless_analysis::syntax::{Kind, Node, Role};
use mockless_model::{ClassName, Param, Primitive, Type};

use super::{Edit, Rule, names, objects, spell};
use crate::check::Checker;
use crate::check::draft::Draft;
use crate::check::members::{Argument, Callable};
use crate::check::symbols::{self, Fault, Flaw};

const MOST_NAMES_TRIED: usize = 2;
const LEAST_LIKENESS: f64 = 0.5;

/// A member of the test class that javac refuses.
pub struct Trouble {
    pub name: String,
    pub range: Range<usize>,
    /// Each with its line.
    pub errors: Vec<(u32, String)>,
}

/// One edit of one member.
#[derive(Clone, Debug)]
pub struct Adaptation {
    pub range: Range<usize>,
    pub text: String,
    /// As what follows `import`.
    pub imports: Vec<String>,
    pub description: String,
    /// What it is about, if it is one of several guesses at what has changed.
    pub question: Option<String>,
    /// Whether the question has a further answer.
    pub has_alternative: bool,
    /// The old and the new name of a method.
    pub renaming: Option<(String, String)>,
}

pub struct Guesses<'a> {
    /// Which answer to a question is to be tried, counted from 0. One beyond the last gives no edit.
    pub choice: &'a (dyn Fn(&str) -> usize + Sync),
    /// The words of the file as it was. A method that it already called is no new name for another.
    pub known: &'a BTreeSet<String>,
}

/// For each trouble the next edit, if a rule has one.
pub fn adapt(checker: &Checker, source: &str, troubles: &[Trouble], guesses: &Guesses) -> Vec<Option<Adaptation>> {
    let edits = checker.with_draft(source, |draft| {
        let flaws = symbols::flaws(draft);
        let one = |trouble: &Trouble| {
            let is_blamed = |node: Node| {
                trouble.range.contains(&(node.bytes().start as usize))
                    && trouble.errors.iter().any(|(line, _)| node.lines().contains(line))
            };
            let mut flaws = flaws.iter().filter(|flaw| is_blamed(flaw.node));
            let by_flaw = flaws.find_map(|flaw| for_flaw(checker, draft, flaw, trouble, guesses));
            by_flaw.or_else(|| {
                retype(draft, &is_blamed).or_else(|| declare_exception(draft, trouble)).map(Adaptation::sure)
            })
        };
        troubles.iter().map(one).collect()
    });
    edits.unwrap_or_else(|_| troubles.iter().map(|_| None).collect())
}

fn for_flaw(checker: &Checker, draft: &Draft, flaw: &Flaw, trouble: &Trouble, guesses: &Guesses) -> Option<Adaptation> {
    let is_method = matches!(flaw.node.kind(), Kind::Call | Kind::MethodRef);
    let (question, mut answers) = match &flaw.fault {
        Fault::Class { .. } | Fault::Package => return names::mend(checker, draft, flaw).map(Adaptation::sure),
        Fault::Abstract(class) => {
            (class.binary(), Vec::from_iter(objects::make_concrete(draft, flaw).map(Adaptation::sure)))
        }
        Fault::Missing { .. } if !is_method => return names::mend(checker, draft, flaw).map(Adaptation::sure),
        Fault::Missing { owner, name, .. } | Fault::Hidden { owner, name } if is_method => {
            let mut answers = renamings(draft, flaw.node, owner, *name, guesses.known);
            answers.extend(drop_statement(flaw.node, name.text(), trouble).map(Adaptation::sure));
            (format!("{}#{}", owner.binary(), name.text()), answers)
        }
        Fault::Arguments(candidates) => {
            let first = candidates.first()?;
            let question = format!("{}#{}/{}", first.declarer.binary(), first.info.name, flaw.node.arguments().count());
            (question, other_arguments(draft, flaw.node, candidates))
        }
        _ => return None,
    };
    let choice = (guesses.choice)(&question);
    let has_alternative = choice.saturating_add(1) < answers.len();
    (choice < answers.len()).then(|| Adaptation {
        question: Some(question),
        has_alternative,
        ..answers.swap_remove(choice)
    })
}

/// The methods that could stand in its place: those with a like name, or else the only one.
fn renamings(draft: &Draft, call: Node, owner: &ClassName, name: Node, known: &BTreeSet<String>) -> Vec<Adaptation> {
    let (old, arguments) = (name.text(), draft.arguments_of(call));
    let is_on_class = call.child(Role::Object).and_then(|it| draft.receiver(it)).is_some_and(|(_, is_class)| is_class);
    let methods = draft.methods_of(owner);
    let fitting = methods.iter().filter(|method| {
        let is_of_object = !draft.methods_named(&ClassName::new("java/lang/Object"), &method.info.name).is_empty();
        let fits = call.is(Kind::MethodRef)
            || (method.info.flags.is_static() == is_on_class && draft.accepts(method, &arguments));
        fits && draft.sees(method) && !is_of_object && !known.contains(&*method.info.name)
    });
    let mut names = Vec::from_iter(BTreeSet::from_iter(fitting.map(|method| &*method.info.name)));
    let likeness = |new: &str| strsim::sorensen_dice(&old.to_lowercase(), &new.to_lowercase());
    if names.len() > 1 {
        names.retain(|new| likeness(new) >= LEAST_LIKENESS);
        names.sort_by(|a, b| likeness(b).total_cmp(&likeness(a)));
    }
    let renaming = |new: &str| Adaptation {
        renaming: Some((old.to_owned(), new.to_owned())),
        ..Adaptation::sure(Edit::new(Rule::NearMiss, format!("Calls {new} in place of {old}."), name.bytes(), new))
    };
    names.into_iter().take(MOST_NAMES_TRIED).map(renaming).collect()
}

/// Never the call that a test is named for, nor its last assertion.
fn drop_statement(call: Node, name: &str, trouble: &Trouble) -> Option<Edit> {
    let statement = call.ancestors().find(|outer| outer.kind().is_statement())?;
    let method = statement.ancestors().find(|outer| outer.is(Kind::Method))?;
    let asserts = |node: Node| node.is(Kind::Call) && node.name().starts_with("assert");
    let later_check = method.subtree().any(|node| asserts(node) && !statement.contains(node.id));
    let title = trouble.name.to_lowercase().replace('_', "");
    let is_named = |word: &str| title.contains(word.to_lowercase().trim_start_matches("get"));
    let holds_the_act = statement.subtree().any(|node| node.is(Kind::Call) && is_named(node.name()));
    let is_spare = !is_named(name) && !holds_the_act && (later_check || !method.subtree().any(asserts));
    let description = format!("Dropped `{}`, as {name} is gone.", statement.one_line());
    (statement.is(Kind::ExprStmt) && statement.parent()?.is(Kind::Block) && is_spare)
        .then(|| Edit::new(Rule::RemovedCall, description, statement.bytes(), ""))
}

/// The call with one argument more, one less, or two swapped.
fn other_arguments(draft: &Draft, call: Node, candidates: &[Callable]) -> Vec<Adaptation> {
    let Some(list) = call.child(Role::Arguments) else { return Vec::new() };
    let given: Vec<&str> = call.arguments().map(Node::text).collect();
    let callee = if call.is(Kind::New) { call.child(Role::Type).map_or("", Node::text) } else { call.name() };
    // `order` gives for each parameter the position of its argument, or none for a new one.
    let fits = |method: &Callable, order: &[Option<usize>]| {
        let mut types: Vec<_> = draft.arguments_of(call).into_iter().map(Some).collect();
        let arranged = order.iter().map(|at| at.and_then(|at| types[at].take()).unwrap_or(Argument::Unknown));
        draft.accepts(method, &arranged.collect::<Vec<_>>())
    };
    let edit = |order: &[Option<usize>], new: &str, imports: Vec<String>, description: String| {
        let texts: Vec<&str> = order.iter().map(|at| at.map_or(new, |at| given[at])).collect();
        let text = format!("({})", texts.join(", "));
        Adaptation::sure(Edit { imports, ..Edit::new(Rule::NearMiss, description, list.bytes(), text) })
    };
    let same = || (0..given.len()).map(Some).collect::<Vec<_>>();
    let mut answers = Vec::new();
    for method in candidates {
        let params = &method.info.params;
        for at in (0..params.len().max(given.len())).rev() {
            let mut order = same();
            if params.len() == given.len() + 1 {
                order.insert(at, None);
                for (value, imports) in values_for(draft, &params[at]).into_iter().filter(|_| fits(method, &order)) {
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

/// The value that is likeliest to change nothing comes first.
fn values_for(draft: &Draft, param: &Param) -> Vec<(String, Vec<String>)> {
    let neutral = match param.ty.unboxed() {
        Some(Primitive::Boolean) => Some("false"),
        Some(Primitive::Int) => Some("0"),
        Some(Primitive::Long) => Some("0L"),
        Some(Primitive::Float) => Some("0f"),
        Some(Primitive::Double) => Some("0.0"),
        _ => param.ty.is_class("java/lang/String").then_some("\"\""),
    };
    let mut imports = Vec::new();
    let plain = objects::arguments(draft, std::slice::from_ref(param), 0, &mut imports);
    neutral.map(|text| (text.to_owned(), Vec::new())).into_iter().chain(plain.map(|text| (text, imports))).collect()
}

/// A variable takes the type that its value now has.
fn retype(draft: &Draft, is_blamed: &dyn Fn(Node) -> bool) -> Option<Edit> {
    draft.code().filter(|node| node.is(Kind::LocalDecl) && is_blamed(*node)).find_map(|declaration| {
        let (written, declarator) = (declaration.child(Role::Type)?, declaration.child_of(Kind::Declarator)?);
        let mut imports = Vec::new();
        let text = spell_type(draft, &draft.type_of(declarator.child(Role::Value)?)?, &mut imports)?;
        let description = format!("Declares {} as {text}.", declarator.name());
        let is_new = ![&*text, "var"].contains(&&*written.one_line());
        is_new.then(|| Edit { imports, ..Edit::new(Rule::ConcreteType, description, written.bytes(), text) })
    })
}

fn spell_type(draft: &Draft, ty: &Type, imports: &mut Vec<String>) -> Option<String> {
    match ty {
        Type::Primitive(primitive) => Some(primitive.keyword().to_owned()),
        Type::Array(element) => Some(spell_type(draft, element, imports)? + "[]"),
        Type::Class(class, arguments) if draft.index.is_accessible(class, &draft.package) => {
            let inner: Vec<String> =
                arguments.iter().map(|it| spell_type(draft, it, imports)).collect::<Option<_>>()?;
            let name = spell(draft, class, imports);
            let is_complete = draft.index.class(class)?.type_params.len() == inner.len();
            is_complete.then(|| if inner.is_empty() { name } else { format!("{name}<{}>", inner.join(", ")) })
        }
        _ => None,
    }
}

fn declare_exception(draft: &Draft, trouble: &Trouble) -> Option<Edit> {
    trouble.errors.iter().find(|(_, message)| message.starts_with("unreported exception"))?;
    let method = draft.code().find(|node| node.is(Kind::Method) && node.bytes().end as usize == trouble.range.end)?;
    let (end, description) = (method.child(Role::Parameters)?.bytes().end, "Declares a checked exception.".to_owned());
    match method.child_of(Kind::Throws) {
        Some(clause) if clause.one_line() == "throws Exception" => None,
        Some(clause) => Some(Edit::new(Rule::Throws, description, clause.bytes(), "throws Exception")),
        None => Some(Edit::new(Rule::Throws, description, end..end, " throws Exception")),
    }
}

impl Adaptation {
    fn sure(edit: Edit) -> Adaptation {
        let bare = |import: &String| import.trim_start_matches("import ").trim_end_matches(';').to_owned();
        Adaptation {
            range: edit.range.start as usize..edit.range.end as usize,
            text: edit.text,
            imports: edit.imports.iter().map(bare).collect(),
            description: edit.step.description,
            question: None,
            has_alternative: false,
            renaming: None,
        }
    }
}
