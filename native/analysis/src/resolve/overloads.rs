//! Resolves calls: the overload (JLS 15.12.2, on erased types) and enough inference to type the result.

use mockless_java::syntax::{Kind, Node, Role};
use mockless_model::{Bindings, ClassInfo, ClassName, Type};

use super::{Meaning, MethodRef, Resolver};

enum Argument {
    Typed(Type),
    Null,
    /// A lambda with its number of parameters, or a method reference.
    Function(Option<usize>),
    Unknown,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Strict,
    Boxing,
    Varargs,
}

impl<'a> Resolver<'a> {
    pub(super) fn call(&mut self, node: Node<'a>) -> Option<Type> {
        let name = node.name();
        node.child_of(Kind::TypeArgs).into_iter().for_each(|explicit| self.statement(explicit));
        let (receiver, candidates) = match node.child(Role::Object) {
            Some(object) => match self.expression(object, None).map(|ty| self.scope.upper_bound(&ty)) {
                Some(Type::Class(class, arguments)) => {
                    let candidates = self.scope.methods(&class, name);
                    (Type::Class(class, arguments), candidates)
                }
                Some(array) => (array, self.scope.methods(&ClassName::new("java/lang/Object"), name)),
                None => (Type::object(), Vec::new()),
            },
            None => self.unqualified(node),
        };
        let (method, bindings) = self.invoke(node, &receiver, candidates)?;
        let returns = match (name, &receiver) {
            ("clone", Type::Array(_)) => receiver,
            _ => match method.info().returns.substitute(&bindings) {
                Type::Extends(bound) => *bound,
                Type::Wildcard | Type::Super(_) => Type::object(),
                plain => plain,
            },
        };
        self.facts.record(node, Meaning::Method(method), Some(returns))
    }

    /// Resolves a call with no qualifier. The innermost class that has a method of that name is its receiver.
    fn unqualified(&mut self, call: Node<'a>) -> (Type, Vec<MethodRef>) {
        let name = call.name();
        for level in (0..self.scope.classes.len()).rev() {
            let own = self.scope.classes[level].own_methods.get(name).copied();
            let ty = self.scope.classes[level].ty.clone();
            let candidates = ty.class_name().map(|class| self.scope.methods(class, name)).unwrap_or_default();
            if let Some(declaration) = own {
                self.facts.record(call, Meaning::Declared(declaration), None);
            }
            if own.is_some() || !candidates.is_empty() {
                return (ty, candidates);
            }
        }
        let classes = self.scope.static_imports(name);
        (Type::object(), classes.iter().flat_map(|class| self.scope.methods(class, name)).collect())
    }

    pub(super) fn creation(&mut self, node: Node<'a>, expected: Option<&Type>) -> Option<Type> {
        let written = node.child(Role::Type)?;
        let outer = node.first().filter(|first| *first != written).and_then(|outer| self.expression(outer, None));
        let inner =
            outer.as_ref().and_then(Type::class_name).and_then(|outer| self.scope.member_class(outer, written.text()));
        let mut ty = inner.map(|class| Type::Class(class, Vec::new())).or_else(|| self.written_type(written));
        let class = ty.as_ref().and_then(Type::class_name).cloned();
        let candidates = class.as_ref().map(|class| self.scope.methods(class, "<init>")).unwrap_or_default();
        let found = self.invoke(node, ty.as_ref().unwrap_or(&Type::object()), candidates);
        if let (Some(info), true) = (class.and_then(|class| self.index.class(&class)), written.text().ends_with("<>")) {
            ty = Some(self.diamond(&info, expected));
        }
        if node.child_of(Kind::ClassBody).is_some() {
            self.class_body(node, ty.clone().unwrap_or_else(Type::object), None);
        }
        self.facts.record(node, found.map_or(Meaning::None, |(method, _)| Meaning::Method(method)), ty)
    }

    fn diamond(&self, class: &ClassInfo, expected: Option<&Type>) -> Type {
        let mut bindings = Bindings::new();
        let generic = class.generic_type();
        if let Some(expected) = expected
            && let Some(viewed) = expected.class_name().and_then(|name| self.index.as_super(&generic, name))
        {
            self.infer(&viewed, expected, &mut bindings);
        }
        for param in &class.type_params {
            bindings.entry(param.name.clone()).or_insert(Type::Wildcard);
        }
        generic.substitute(&bindings)
    }

    pub(super) fn constructor_call(&mut self, node: Node<'a>) -> Option<Type> {
        let ty = self.expression(node.child(Role::Constructor)?, None).unwrap_or_else(Type::object);
        let candidates = self.scope.methods(ty.class_name()?, "<init>");
        let (constructor, _) = self.invoke(node, &ty, candidates)?;
        self.facts.record(node, Meaning::Method(constructor), None)
    }

    /// Types the arguments of a call, and chooses among the overloads. Lambdas are typed last, since the chosen
    /// overload gives them their types.
    fn invoke(&mut self, call: Node<'a>, receiver: &Type, candidates: Vec<MethodRef>) -> Option<(MethodRef, Bindings)> {
        let arguments: Vec<Argument> = call.arguments().map(|argument| self.argument(argument)).collect();
        let chosen = self.choose(candidates, &arguments).map(|(method, phase)| {
            let bindings = self.bind(&method, phase, receiver, &arguments);
            (method, phase, bindings)
        });
        for (position, node) in call.arguments().enumerate() {
            if matches!(arguments[position], Argument::Function(_)) {
                let expected = chosen.as_ref().and_then(|(method, phase, bindings)| {
                    Some(parameter(method, position, *phase)?.substitute(bindings))
                });
                self.expression(node, expected.as_ref());
            }
        }
        chosen.map(|(method, _, bindings)| (method, bindings))
    }

    fn argument(&mut self, node: Node<'a>) -> Argument {
        match node.kind() {
            Kind::Null => Argument::Null,
            Kind::Lambda => Argument::Function(Some(node.parameter_names().count())),
            Kind::MethodRef => Argument::Function(None),
            _ => self.expression(node, None).map_or(Argument::Unknown, Argument::Typed),
        }
    }

    fn choose(&self, mut candidates: Vec<MethodRef>, arguments: &[Argument]) -> Option<(MethodRef, Phase)> {
        candidates.retain(|method| match method.written_params().len() {
            count if method.info().flags.is_varargs() => arguments.len() + 1 >= count,
            count => arguments.len() == count,
        });
        if candidates.len() == 1 && !candidates[0].info().flags.is_varargs() {
            return Some((candidates.pop()?, Phase::Strict));
        }
        for phase in [Phase::Strict, Phase::Boxing, Phase::Varargs] {
            let applicable = candidates.iter().filter(|method| self.is_applicable(method, arguments, phase));
            let most_specific = applicable.reduce(|best, other| {
                let is_narrower = |first, second| self.is_as_specific(first, second, arguments.len(), phase);
                if is_narrower(other, best) && !is_narrower(best, other) { other } else { best }
            });
            if let Some(method) = most_specific {
                return Some((method.clone(), phase));
            }
        }
        // No candidate applies. If the code compiles, an argument's type was inferred too widely, so take the first.
        candidates.into_iter().next().map(|method| (method, Phase::Boxing))
    }

    fn is_applicable(&self, method: &MethodRef, arguments: &[Argument], phase: Phase) -> bool {
        let has_arity = match phase {
            Phase::Varargs => method.info().flags.is_varargs(),
            _ => method.written_params().len() == arguments.len(),
        };
        let accepts = |param: &Type, argument: &Argument| match argument {
            Argument::Typed(ty) => self.converts(&self.scope.upper_bound(ty), param, phase != Phase::Strict),
            Argument::Null => param.is_reference(),
            Argument::Function(arity) => {
                let function = self.index.functional_method(&param.erased());
                function.is_some_and(|function| arity.is_none_or(|arity| arity == function.info.params.len()))
            }
            Argument::Unknown => true,
        };
        let fits = |at: usize| parameter(method, at, phase).is_some_and(|param| accepts(param, &arguments[at]));
        has_arity && (0..arguments.len()).all(fits)
    }

    fn is_as_specific(&self, first: &MethodRef, second: &MethodRef, arity: usize, phase: Phase) -> bool {
        (0..arity).all(|at| match (parameter(first, at, phase), parameter(second, at, phase)) {
            (Some(from), Some(to)) => self.converts(&from.erased(), to, false),
            _ => false,
        })
    }

    fn converts(&self, from: &Type, to: &Type, may_box: bool) -> bool {
        match (from, to) {
            (Type::Primitive(from), Type::Primitive(to)) => from.widens_to(*to),
            (Type::Primitive(_), _) => may_box && self.converts(&from.boxed(), to, false),
            (_, Type::Primitive(to)) => may_box && from.unboxed().is_some_and(|from| from.widens_to(*to)),
            (_, Type::Variable(_)) => true,
            (Type::Array(from), Type::Array(to)) if from.is_reference() => self.converts(&from.erased(), to, false),
            (Type::Array(from), Type::Array(to)) => from == to,
            (Type::Class(from, _), Type::Class(to, _)) => self.index.is_subclass(from, to),
            (Type::Array(_), Type::Class(to, _)) => self.index.as_super(from, to).is_some(),
            _ => false,
        }
    }

    /// What the variables in a method's signature stand for in one call.
    fn bind(&self, method: &MethodRef, phase: Phase, receiver: &Type, arguments: &[Argument]) -> Bindings {
        let info = method.info();
        if !info.returns.has_variables() && !info.params.iter().any(|param| param.ty.has_variables()) {
            return Bindings::new();
        }
        let mut bindings = self.class_bindings(receiver, &method.class);
        if info.type_params.is_empty() {
            return bindings;
        }
        let mut inferred = Bindings::new();
        for (position, argument) in arguments.iter().enumerate() {
            if let (Argument::Typed(ty), Some(param)) = (argument, parameter(method, position, phase)) {
                self.infer(param, &ty.boxed(), &mut inferred);
            }
        }
        for own in &info.type_params {
            let bound = || own.bounds.first().map_or(Type::Wildcard, |bound| Type::Extends(Box::new(bound.erased())));
            bindings.insert(own.name.clone(), inferred.remove(&own.name).unwrap_or_else(bound));
        }
        bindings
    }

    pub(super) fn class_bindings(&self, receiver: &Type, declarer: &ClassInfo) -> Bindings {
        if declarer.type_params.is_empty() {
            return Bindings::new();
        }
        let viewed = self.index.as_super(receiver, &declarer.name);
        let arguments = viewed.as_ref().map_or(&[][..], Type::arguments);
        let bound = declarer.type_params.iter().enumerate().map(|(position, param)| {
            let erased = || param.bounds.first().map_or_else(Type::object, Type::erased);
            (param.name.clone(), arguments.get(position).cloned().unwrap_or_else(erased))
        });
        bound.collect()
    }

    /// Binds the variables in `pattern` to the matching parts of `actual`. The first binding of each stays.
    fn infer(&self, pattern: &Type, actual: &Type, bindings: &mut Bindings) {
        match (pattern, actual) {
            (Type::Variable(name), _) => drop(bindings.entry(name.clone()).or_insert_with(|| actual.clone())),
            (Type::Extends(inner) | Type::Super(inner), _) => self.infer(inner, actual, bindings),
            (Type::Array(inner), Type::Array(element)) => self.infer(inner, element, bindings),
            (Type::Class(class, patterns), Type::Class(..)) if !patterns.is_empty() => {
                let viewed = self.index.as_super(actual, class);
                for (pattern, actual) in patterns.iter().zip(viewed.iter().flat_map(Type::arguments)) {
                    self.infer(pattern, actual, bindings);
                }
            }
            _ => {}
        }
    }
}

fn parameter(method: &MethodRef, position: usize, phase: Phase) -> Option<&Type> {
    let params = method.written_params();
    match &params.last()?.ty {
        Type::Array(element) if phase == Phase::Varargs && position + 1 >= params.len() => Some(element),
        _ => params.get(position).map(|param| &param.ty),
    }
}
