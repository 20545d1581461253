//! Rejects the cases that use a class in a way its authors did not intend, since its contracts do not cover those.

use mockless_model::contract::Role;
use mockless_model::{Arg, BlockKind, ClassName, Literal, Member, Nesting, OpKind, Origin, Program, Statement, Type};

use super::case::{Case, Claim};
use super::{Claims, blame};
use crate::catalog::{Catalog, OpId};
use crate::crash_search::uses_after_close;
use crate::edit;

const CONTAINERS: [&str; 4] =
    ["java/util/Collection", "java/util/Map", "java/util/Map$Entry", "java/util/ListIterator"];
/// Interfaces that have one abstract method, but are not used as callbacks.
const NOT_CALLBACKS: [&str; 3] = ["java/lang/Iterable", "java/lang/Comparable", "java/io/Closeable"];

pub(super) fn is_fair(catalog: &Catalog, claims: &Claims, case: &Case) -> bool {
    let program = &case.program;
    let is_oracle = matches!(case.claim, Claim::Oracle(_));
    let setup = &program.statements[..program.len() - usize::from(is_oracle)];
    let is_usable = setup.iter().all(|statement| is_api(catalog, OpId::of(&statement.op)))
        && edit::literals(program).all(|(_, literal)| *literal != Literal::Null)
        && is_unshared(catalog, program, is_oracle)
        && !uses_after_close(program);
    let Claim::Oracle(oracle) = case.claim else { return is_usable };
    let (oracle, last) = (&claims.oracles[oracle], case.last());
    let is_copied = oracle.contract.is("java/io/Serializable");
    let is_object = |(arg, (_, role)): (&Arg, &(Type, Role))| *role == Role::Value || arg.var().is_some();
    // Do not pass the object as its own element, or a collection would contain itself.
    let is_apart = |(arg, (_, role)): (&Arg, &(Type, Role))| {
        *role != Role::Value || oracle.params[0].1 != Role::Subject || *arg != last.args[0]
    };
    // Copies and sinks are made from the subject later. Another object in their place would be built and never used.
    let is_derived = |(arg, (_, role)): (&Arg, &(Type, Role))| {
        !matches!(role, Role::Twin | Role::Clone | Role::Sink) || *arg == last.args[0]
    };
    is_usable
        && last.args.iter().zip(&oracle.params).all(|pair| is_object(pair) && is_apart(pair) && is_derived(pair))
        && !gives_a_container_a_callback(catalog, program)
        && !(oracle.params.iter().any(|(_, role)| *role == Role::Twin)
            && passes_an_identity_object(catalog, setup, is_copied))
        && (!is_copied || gives_only_serializable_parts(catalog, program))
}

/// Whether a user of the class could write this operation. Fakes and lambdas are refused, as they keep no contracts.
pub(crate) fn is_api(catalog: &Catalog, op: OpId) -> bool {
    let op = &catalog.op(op).op;
    let Some(member) = op.member() else {
        return match &op.kind {
            OpKind::Block(block) => matches!(block.kind, BlockKind::Usage { .. } | BlockKind::Wiring),
            OpKind::Lambda { .. } => false,
            OpKind::ArrayOfLength => !matches!(&op.returns, Type::Array(element) if element.is_reference()),
            _ => true,
        };
    };
    let index = catalog.index;
    let Some(owner) = index.class(&member.owner).filter(|owner| owner.origin != Origin::Test) else { return false };
    let field = || index.fields(&owner.generic_type()).into_iter().find(|it| it.info.name == member.name);
    let flags = index.resolve_method(member).map(|it| it.info.flags).or_else(|| field().map(|it| it.info.flags));
    // Leave the construction of a non-public nested class to its outer class, which knows the valid arguments.
    let is_for_its_package = !owner.flags.is_public() && owner.nesting == Nesting::TopLevel;
    let is_built_by_its_host =
        !owner.flags.is_public() && !is_for_its_package && matches!(op.kind, OpKind::Construct(_));
    flags.is_some_and(|flags| flags.is_public() || (is_for_its_package && !flags.is_protected()))
        && !is_built_by_its_host
}

/// Whether no statement uses a mutable object after it was passed to another, or after a view of it is in use.
pub(crate) fn is_unshared(catalog: &Catalog, program: &Program, ends_in_oracle: bool) -> bool {
    let is_mutable = |var: usize| {
        let ty = program.type_of(var);
        (catalog.shape(catalog.type_of(program, var)).is_none() || matches!(ty, Type::Array(_))) && ty.is_reference()
    };
    let mut given_away = 0u128;
    for (at, statement) in program.statements.iter().enumerate() {
        let before = given_away;
        for (arg_index, arg) in statement.args.iter().enumerate() {
            let Some(var) = arg.var() else { continue };
            let earlier = if ends_in_oracle && at + 1 == program.len() { before } else { given_away };
            if edit::has(earlier, var) {
                return false;
            }
            let is_receiver = arg_index == 0 && statement.op.has_receiver();
            if is_mutable(var) && (!is_receiver || (is_mutable(at) && program.is_used(at))) {
                given_away |= 1 << var;
            }
        }
    }
    true
}

/// Whether a collection is given a comparator, transformer or factory, which can make it depart from its interface.
fn gives_a_container_a_callback(catalog: &Catalog, program: &Program) -> bool {
    let index = catalog.index;
    let is_callback = |ty: &Type| {
        ty.class_name().is_some_and(|name| !NOT_CALLBACKS.contains(&name.as_str()))
            && index.functional_method(&ty.erased()).is_some()
    };
    program.statements.iter().any(|statement| {
        let involved = statement.op.params.iter().take(usize::from(statement.op.has_receiver()));
        involved.chain([&statement.op.returns]).any(|ty| CONTAINERS.iter().any(|it| is_a(catalog, ty, it)))
            && statement.op.params.iter().any(is_callback)
    })
}

/// Whether some argument's class lacks its own `toString`, or its own `equals` if `is_copied` by serialization. Two
/// objects built alike from such arguments differ through no fault of the class under test.
fn passes_an_identity_object(catalog: &Catalog, setup: &[Statement], is_copied: bool) -> bool {
    let object = ClassName::new("java/lang/Object");
    let (name, descriptor) =
        if is_copied { ("equals", "(Ljava/lang/Object;)Z") } else { ("toString", "()Ljava/lang/String;") };
    let method = Member { owner: object.clone(), name: name.into(), descriptor: descriptor.into() };
    let has_only_an_identity = |ty: &Type| match ty.class_name() {
        Some(_) if CONTAINERS.iter().any(|it| is_a(catalog, ty, it)) => false,
        Some(class) => blame::implementation(catalog.index, class, &method).is_none_or(|owner| owner == object),
        None => matches!(ty, Type::Array(_)) && !is_copied,
    };
    setup.iter().any(|statement| {
        let given = statement.args.iter().zip(&statement.op.params).skip(usize::from(statement.op.has_receiver()));
        let kept = given.filter(|(_, ty)| is_copied || ty.is_class(object.as_str()));
        kept.filter_map(|(arg, _)| arg.var()).any(|var| has_only_an_identity(&setup[var].op.returns))
    })
}

/// Whether every argument is serializable. An object from a helper method counts as not, since its parts are unknown.
fn gives_only_serializable_parts(catalog: &Catalog, program: &Program) -> bool {
    program.statements.iter().flat_map(|statement| statement.vars()).all(|var| {
        let op = &program.statements[var].op;
        match op.kind {
            OpKind::ListOf | OpKind::SetOf => true,
            OpKind::Block(_) => false,
            _ => op.returns.class_name().is_none() || is_a(catalog, &op.returns, "java/io/Serializable"),
        }
    })
}

fn is_a(catalog: &Catalog, ty: &Type, ancestor: &str) -> bool {
    ty.class_name().is_some_and(|class| catalog.index.is_subclass(class, &ClassName::new(ancestor)))
}
