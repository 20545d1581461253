//! Recognises the calls that are public only because the project's own parts need them, and that take for granted
//! what those parts have checked or built. A fault there counts once it shows through the project's own caller.

use mockless_index::ClassIndex;
use mockless_model::{Arg, ClassName, Literal, Member, OpKind, Origin, Program, Statement, Type};

use crate::catalog::{Catalog, starts_with_word};

/// A class with such an ending holds what a parser or an engine has worked out.
const PRODUCTS: [&str; 7] = ["Token", "Node", "Ast", "AST", "Tree", "Context", "State"];
const STAND_INS: [&str; 4] = ["Fake", "Dummy", "Mock", "Stub"];
const EXTRACTORS: [&str; 2] = ["get", "extract"];
const CHECKS: [&str; 4] = ["valid", "check", "verif", "strict"];

/// Whether the program gives the project a token, a syntax node or the like of its own making.
pub(super) fn passes_hand_built_part(index: &ClassIndex, program: &Program) -> bool {
    let is_part = |var: usize| {
        let OpKind::Construct(constructor) = &program.statements[var].op.kind else { return false };
        let class = &constructor.owner;
        PRODUCTS.iter().any(|ending| class.local().ends_with(ending))
            && is_ours(index, class)
            && is_called_by_others(index, class, |call| call.owner == *class && call.name == constructor.name)
    };
    program.statements.iter().any(|statement| arguments(statement).any(is_part))
}

/// Whether the program uses one of the project's own stand-ins, which do only a part of their type's work.
pub(super) fn uses_stand_in(program: &Program) -> bool {
    let mut owners = program.statements.iter().filter_map(|statement| statement.op.member()).map(|it| &it.owner);
    owners.any(|class| starts_with_word(class.local(), &STAND_INS))
}

/// Whether the last call is one that the project makes through an abstract method, with objects of its own. It then
/// chooses the implementation that fits those, and has checked them.
pub(super) fn calls_a_plug_in(index: &ClassIndex, program: &Program) -> bool {
    let call = &program.statements[program.len() - 1];
    let OpKind::Call(method) = &call.op.kind else { return false };
    let is_own_object = |var: usize| {
        let class = program.type_of(var).class_name().and_then(|class| index.class(class));
        class.is_some_and(|class| class.origin == Origin::Project && !class.flags.is_enum())
    };
    let is_same = |other: &Member| other.name == method.name && other.descriptor == method.descriptor;
    let declares_it = |class: &ClassName| {
        let declared = index.class(class).and_then(|it| Some(it.method(&method.name, &method.descriptor)?.flags));
        is_ours(index, class)
            && declared.is_some_and(|flags| flags.is_abstract())
            && is_called_by_others(index, class, |other| other.owner == *class && is_same(other))
    };
    arguments(call).any(is_own_object) && index.supertypes(&method.owner).iter().chain([&method.owner]).any(declares_it)
}

/// Whether the last call is a static getter of a part of a text, such as `getCountry(code)`. Unlike a parser, it is
/// meant only for a text of its format.
pub(super) fn takes_a_part_of_a_text(program: &Program) -> bool {
    let op = &program.statements[program.len() - 1].op;
    let is_extractor = matches!(&op.kind, OpKind::CallStatic(method) if starts_with_word(&method.name, &EXTRACTORS));
    is_extractor && op.params == [Type::string()] && op.returns == Type::string()
}

/// Whether the program passes `false` for a parameter such as `validate`.
pub(super) fn turns_a_check_off(catalog: &Catalog, program: &Program) -> bool {
    (0..program.len()).any(|position| {
        let mut named = program.statements[position].args.iter().zip(&catalog.entry_at(program, position).names);
        named.any(|(arg, name)| {
            let is_check = name.as_ref().is_some_and(|name| CHECKS.iter().any(|it| name.to_lowercase().contains(it)));
            is_check && *arg == Arg::Literal(Literal::Boolean(false))
        })
    })
}

fn arguments(statement: &Statement) -> impl Iterator<Item = usize> + '_ {
    statement.args.iter().skip(usize::from(statement.op.has_receiver())).filter_map(Arg::var)
}

/// Whether a class of the project that is not of this one's family makes such a call.
fn is_called_by_others(index: &ClassIndex, class: &ClassName, is_it: impl Fn(&Member) -> bool) -> bool {
    let others = index.users(class).into_iter().filter(|user| is_ours(index, user) && !index.is_subclass(user, class));
    others.filter_map(|user| index.code(&user)).any(|code| code.methods.iter().flat_map(|it| &it.calls).any(&is_it))
}

fn is_ours(index: &ClassIndex, class: &ClassName) -> bool {
    index.class(class).is_some_and(|class| class.origin == Origin::Project)
}
