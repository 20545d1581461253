//! Works out what javac would make of a call: which overloads compete, and which type arguments it would infer.

use mockless_index::ClassIndex;
use mockless_model::{Bindings, MethodInfo, Op, OpKind, Program, Type, TypeParam};

/// The method or constructor that a statement ran.
pub struct Callee {
    /// The method, with the receiver's type arguments filled in and without the parameter for an outer instance.
    pub method: MethodInfo,
    /// How many of the statement's arguments come before the parentheses: a receiver or an outer instance.
    pub leading: usize,
    /// The type variables that javac infers unless type arguments are written, each with the program's choice.
    pub variables: Vec<(TypeParam, Type)>,
    /// The erasure of each parameter.
    pub formals: Vec<Type>,
    other_overloads: Vec<Overload>,
}

struct Overload {
    formals: Vec<Type>,
    is_varargs: bool,
}

/// The phases of overload resolution, in the order in which they are tried (JLS 15.12.2).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    Subtyping,
    Boxing,
    Varargs,
}

/// Whether an operation calls code or assigns a field. It then has an effect, and Java accepts it as a statement.
pub fn has_effect(op: &Op) -> bool {
    use OpKind::{Block, Call, CallStatic, Construct, Each, Exchange, SetField};
    matches!(op.kind, Construct(_) | CallStatic(_) | Call(_) | SetField(_) | Block(_) | Exchange(_) | Each(_))
}

/// The name of the method or field that a statement uses. It is empty if there is none.
pub fn member_name(program: &Program, statement: usize) -> &str {
    program.statements[statement].op.member().map_or("", |member| &member.name)
}

/// The declared name of the parameter that takes a statement's argument at this position, if it is known.
pub fn parameter_name(op: &Op, callee: Option<&Callee>, position: usize) -> Option<String> {
    if let OpKind::Block(block) = &op.kind {
        return Some(block.params.get(position)?.name.clone());
    }
    let callee = callee?;
    Some(callee.method.params.get(position.checked_sub(callee.leading)?)?.name.as_deref()?.to_owned())
}

impl Callee {
    /// The type of the first parameter in which an overload with as many parameters differs.
    pub fn distinctive_type(&self) -> Option<&Type> {
        let rivals = || self.other_overloads.iter().filter(|it| it.formals.len() == self.formals.len());
        let differs = |&at: &usize| rivals().any(|it| it.formals[at] != self.formals[at]);
        (0..self.formals.len()).find(differs).map(|at| &self.formals[at])
    }

    pub fn of(index: &ClassIndex, package: &str, program: &Program, statement: usize) -> Option<Callee> {
        let op = &program.statements[statement].op;
        let member = op.member().filter(|_| !op.kind.is_element())?;
        let visible = |ty: &Type| -> Vec<MethodInfo> {
            let mut methods = index.methods(ty);
            methods.retain(|it| it.info.name == member.name && it.info.flags.is_visible(&it.declarer, package));
            methods.into_iter().map(|found| found.info).collect()
        };
        let class = index.class(&member.owner)?;
        let (mut overloads, leading) = match op.kind {
            OpKind::Construct(_) => {
                let usable =
                    class.methods.iter().filter(|method| method.is_constructor() && !method.flags.is_synthetic());
                let usable = usable.filter(|method| method.flags.is_visible(&class.name, package));
                (usable.cloned().collect(), usize::from(class.is_inner()))
            }
            OpKind::CallStatic(_) => (visible(&class.generic_type()), 0),
            OpKind::Call(_) => (visible(receiver_type(program, statement)), 1),
            _ => return None,
        };
        let parameters = |descriptor: &str| descriptor.split(')').next().map(str::to_owned);
        let position =
            overloads.iter().position(|method| parameters(&method.descriptor) == parameters(&member.descriptor));
        let mut method = match position {
            Some(position) => overloads.remove(position),
            None => index.resolve_method(member)?.info,
        };

        let (mut variables, mut class_variables) = (Vec::new(), &[][..]);
        if method.is_constructor() {
            for constructor in overloads.iter_mut().chain([&mut method]) {
                constructor.params.drain(..leading.min(constructor.params.len()));
            }
            method.returns = class.generic_type();
            class_variables = &class.type_params;
            variables.extend(class.type_params.iter().cloned().zip(op.returns.arguments().iter().cloned()));
        } else {
            variables.extend(method.type_params.iter().cloned().zip(op.type_args.iter().cloned()));
        }
        let formals = |method: &MethodInfo| -> Vec<Type> {
            let declared = [&method.type_params[..], class_variables].concat();
            method.params.iter().map(|param| erasure(&param.ty, &declared)).collect()
        };
        let rival = |method| Overload { formals: formals(method), is_varargs: method.flags.is_varargs() };
        let other_overloads = overloads.iter().map(rival).collect();
        Some(Callee { formals: formals(&method), other_overloads, method, leading, variables })
    }

    pub fn bindings(&self) -> Bindings {
        self.variables.iter().map(|(variable, ty)| (variable.name.clone(), ty.clone())).collect()
    }

    pub fn is_overloaded(&self) -> bool {
        !self.other_overloads.is_empty()
    }

    /// Whether another overload takes as many arguments.
    pub fn has_competing_overload(&self) -> bool {
        self.other_overloads.iter().any(|rival| rival.is_varargs || rival.formals.len() == self.formals.len())
    }

    /// Whether arguments of these static types, `None` being that of `null`, select this overload and no other.
    pub fn is_selected_by(&self, index: &ClassIndex, arguments: &[Option<Type>]) -> bool {
        let own = phase(index, &self.formals, false, arguments).unwrap_or(Phase::Boxing);
        let is_less_specific = |rival: &Overload| {
            self.formals.iter().zip(&rival.formals).all(|(own, other)| is_subtype(index, own, other))
        };
        self.other_overloads.iter().all(|rival| match phase(index, &rival.formals, rival.is_varargs, arguments) {
            Some(other) if other == own => is_less_specific(rival),
            Some(other) => other > own,
            None => true,
        })
    }

    /// Whether this overload is the only one that applies if its varargs are passed one by one, and not as an array.
    pub fn is_selected_when_spread(&self, index: &ClassIndex, arguments: &[Option<Type>]) -> bool {
        let applies = |rival: &Overload| phase(index, &rival.formals, rival.is_varargs, arguments).is_some();
        phase(index, &self.formals, true, arguments) == Some(Phase::Varargs)
            && !self.other_overloads.iter().any(applies)
    }

    /// Whether the arguments alone make javac infer the result type that the program has.
    pub fn is_inferred_from(&self, index: &ClassIndex, arguments: &[Option<Type>]) -> bool {
        self.variables.iter().all(|(variable, chosen)| {
            let variable = Type::Variable(variable.name.clone());
            let mut evidence = Vec::new();
            for (param, argument) in self.method.params.iter().zip(arguments) {
                if let Some(argument) = argument {
                    collect_evidence(index, &variable, &param.ty, argument, &mut evidence);
                }
            }
            // A wildcard among the arguments settles nothing, since javac captures it as a type that equals no other.
            let is_settled = !evidence.is_empty()
                && evidence.iter().all(|found| found == chosen)
                && !chosen.arguments().iter().any(Type::is_wildcard);
            is_settled || !self.method.returns.any(&mut |part| *part == variable)
        })
    }
}

pub fn receiver_type(program: &Program, statement: usize) -> &Type {
    let statement = &program.statements[statement];
    let declared = statement.args[0].var().map(|var| program.type_of(var));
    declared.filter(|ty| ty.class_name().is_some()).unwrap_or(&statement.op.params[0])
}

fn erasure(ty: &Type, variables: &[TypeParam]) -> Type {
    match ty {
        Type::Variable(name) => match variables.iter().position(|variable| variable.name == *name) {
            // Leaving the variable out ends the walk even if a broken class file has bounds that form a cycle.
            Some(at) => erasure(&variables[at].bounds[0], &[&variables[..at], &variables[at + 1..]].concat()),
            None => Type::object(),
        },
        Type::Array(element) => Type::array(erasure(element, variables)),
        other => other.erased(),
    }
}

fn collect_evidence(index: &ClassIndex, variable: &Type, formal: &Type, actual: &Type, evidence: &mut Vec<Type>) {
    match (formal, actual) {
        _ if formal == variable => evidence.push(actual.boxed()),
        (Type::Array(formal), Type::Array(actual)) => collect_evidence(index, variable, formal, actual, evidence),
        (Type::Extends(bound) | Type::Super(bound), _) => collect_evidence(index, variable, bound, actual, evidence),
        (Type::Class(name, formals), _) if !formals.is_empty() => {
            let seen_as = index.as_super(&actual.boxed(), name).unwrap_or(Type::Void);
            for (formal, actual) in formals.iter().zip(seen_as.arguments()) {
                collect_evidence(index, variable, formal, actual, evidence);
            }
        }
        _ => {}
    }
}

/// The first phase in which the method applies. It compares erasures, so it may find too many competing overloads, but
/// never too few.
fn phase(index: &ClassIndex, formals: &[Type], is_varargs: bool, arguments: &[Option<Type>]) -> Option<Phase> {
    let passes = |argument: &Option<Type>, formal: &Type, boxing: bool| {
        let Some(argument) = argument.as_ref().map(Type::erased) else { return formal.is_reference() };
        let converted = match argument.unboxed() {
            Some(primitive) if argument.is_reference() => Type::Primitive(primitive),
            _ => argument.boxed(),
        };
        is_subtype(index, &argument, formal) || (boxing && is_subtype(index, &converted, formal))
    };
    let all_pass =
        |formals: &[Type], boxing| arguments.iter().zip(formals).all(|(a, formal)| passes(a, formal, boxing));
    if formals.len() == arguments.len() && all_pass(formals, true) {
        return Some(if all_pass(formals, false) { Phase::Subtyping } else { Phase::Boxing });
    }
    let (Type::Array(element), fixed) = formals.split_last().filter(|_| is_varargs)? else { return None };
    let spread = arguments.get(fixed.len()..)?;
    (all_pass(fixed, true) && spread.iter().all(|argument| passes(argument, element, true))).then_some(Phase::Varargs)
}

/// Primitive widening counts as subtyping here, as it does in the JLS.
fn is_subtype(index: &ClassIndex, from: &Type, to: &Type) -> bool {
    match (from, to) {
        _ if from == to => true,
        (Type::Primitive(from), Type::Primitive(to)) => from.widens_to(*to),
        (Type::Class(from, _), Type::Class(to, _)) => to.is("java/lang/Object") || index.is_subclass(from, to),
        _ => from.is_reference() && to.is_reference() && index.is_assignable(from, to),
    }
}
