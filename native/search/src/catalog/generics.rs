//! Turns a generic member into an operation by choosing its type variables.

use mockless_model::{Bindings, ClassInfo, ClassName, MethodInfo, Op, OpKind, Type, TypeParam};

use super::{Catalog, OpId};

impl Catalog<'_> {
    /// The operation for a constructor or method of `class`. Its type variables are chosen so that its result fits
    /// `wanted`; those that this leaves open become `preferred` where their bounds allow.
    pub fn member_op(
        &mut self,
        class: &ClassInfo,
        method: &MethodInfo,
        wanted: Option<&Type>,
        preferred: &Type,
    ) -> Option<OpId> {
        let instance = (!method.flags.is_static()).then(|| class.generic_type());
        let class_params = if instance.is_some() { class.type_params.as_slice() } else { &[] };
        if method.is_constructor() {
            if class.flags.is_abstract() || class.flags.is_enum() {
                return None;
            }
            let method = MethodInfo { returns: class.generic_type(), ..method.clone() };
            return self.instantiate(&class.name, None, class_params, &method, wanted, preferred);
        }
        self.instantiate(&class.name, instance.as_ref(), class_params, method, wanted, preferred)
    }

    /// The operation for a method in whose signature the receiver's type arguments are already filled in.
    pub fn call_op(&mut self, receiver: &Type, method: &MethodInfo, preferred: &Type) -> Option<OpId> {
        self.instantiate(receiver.class_name()?, Some(receiver), &[], method, None, preferred)
    }

    /// The class with type arguments, `preferred` where it fits. The type is raw if no choice meets the bounds.
    pub fn applied(&self, class: &ClassInfo, preferred: &Type) -> Type {
        let mut bindings = Bindings::new();
        let params: Vec<&TypeParam> = class.type_params.iter().collect();
        let chosen = self.choose(&params, &mut bindings, preferred);
        if chosen { class.generic_type().substitute(&bindings) } else { class.generic_type().erased() }
    }

    fn instantiate(
        &mut self,
        owner: &ClassName,
        receiver: Option<&Type>,
        class_params: &[TypeParam],
        method: &MethodInfo,
        wanted: Option<&Type>,
        preferred: &Type,
    ) -> Option<OpId> {
        if method.flags.is_synthetic() || !self.index.is_accessible(owner, self.package) {
            return None;
        }
        let mut bindings = Bindings::new();
        if let Some(wanted) = wanted {
            self.unify(&method.returns, wanted, &mut bindings);
        }
        let open: Vec<&TypeParam> = class_params.iter().chain(&method.type_params).collect();
        if !self.choose(&open, &mut bindings, preferred) {
            return None;
        }
        let written = receiver.into_iter().chain(method.params.iter().map(|param| &param.ty));
        let params: Vec<Type> = written.map(|ty| ty.substitute(&bindings)).collect();
        let returns = match method.returns.substitute(&bindings) {
            ty if ty.is_reference() => self.index.nameable(&ty, self.package),
            ty => ty,
        };
        let type_args: Vec<Type> = method.type_params.iter().map(|param| bindings[&param.name].clone()).collect();
        if params.iter().chain(&type_args).any(|ty| ty.is_wildcard() || !self.can_write(ty))
            || wanted.is_some_and(|wanted| !self.index.is_assignable(&returns, wanted))
            || (method.is_constructor() && returns.class_name() != Some(owner))
        {
            return None;
        }
        let member = method.member_of(owner);
        let kind = match receiver {
            Some(_) => OpKind::Call(member),
            None if method.is_constructor() => OpKind::Construct(member),
            None => OpKind::CallStatic(member),
        };
        Some(self.add_op(Op { id: 0, kind, params, returns, type_args }, Some(method)))
    }

    /// Binds the variables of `pattern` to what stands in their place in `wanted`.
    fn unify(&self, pattern: &Type, wanted: &Type, bindings: &mut Bindings) {
        match (pattern, wanted) {
            (_, Type::Wildcard) => {}
            (_, Type::Extends(bound) | Type::Super(bound)) => self.unify(pattern, bound, bindings),
            (Type::Extends(bound) | Type::Super(bound), _) => self.unify(bound, wanted, bindings),
            (Type::Variable(name), _) if wanted.is_reference() => {
                bindings.entry(name.clone()).or_insert_with(|| wanted.clone());
            }
            (Type::Array(pattern), Type::Array(wanted)) => self.unify(pattern, wanted, bindings),
            (Type::Class(..), Type::Class(name, arguments)) if !arguments.is_empty() => {
                let seen_as = self.index.as_super(pattern, name);
                for (pattern, wanted) in seen_as.iter().flat_map(Type::arguments).zip(arguments) {
                    self.unify(pattern, wanted, bindings);
                }
            }
            _ => {}
        }
    }

    /// Binds each of `params` that `bindings` lacks, and returns whether all of them then meet their bounds.
    fn choose(&self, params: &[&TypeParam], bindings: &mut Bindings, preferred: &Type) -> bool {
        // A bound may name a variable that is declared later, so those with plain bounds go first.
        let mut order = params.to_vec();
        order.sort_by_key(|param| param.bounds.iter().any(|bound| names_another(bound, &param.name)));
        for param in order {
            if bindings.contains_key(&param.name) {
                continue;
            }
            let bound = param.bounds[0].substitute(bindings);
            let usual = [preferred.clone(), bound.clone(), Type::string(), Type::class("java/lang/Integer")];
            let subtypes = std::iter::once_with(|| self.plain_subtypes(&bound)).flatten();
            let found = usual.into_iter().chain(subtypes).find(|candidate| {
                bindings.insert(param.name.clone(), candidate.clone());
                self.can_write(candidate) && self.meets_bounds(param, bindings)
            });
            if found.is_none() {
                return false;
            }
        }
        params.iter().all(|param| self.meets_bounds(param, bindings))
    }

    fn meets_bounds(&self, param: &TypeParam, bindings: &Bindings) -> bool {
        param.bounds.iter().all(|bound| self.index.is_assignable(&bindings[&param.name], &bound.substitute(bindings)))
    }

    fn plain_subtypes(&self, bound: &Type) -> Vec<Type> {
        let subtypes = bound.class_name().map(|name| self.near_subtypes(name)).unwrap_or_default();
        subtypes.iter().filter(|class| class.type_params.is_empty()).map(|class| class.generic_type()).collect()
    }
}

fn names_another(bound: &Type, own: &str) -> bool {
    bound.any(&mut |part| matches!(part, Type::Variable(name) if &**name != own))
}
