//! The methods and fields of a type, inherited ones included, as seen through its type arguments.

use std::cmp::Reverse;
use std::iter;
use std::sync::Arc;

use mockless_model::{Bindings, ClassInfo, ClassName, FieldInfo, Flags, Member, MethodInfo, Type, TypeParam};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ClassIndex;
use crate::access::is_preview;
use crate::generics::{erasure, field_as_member, method_as_member};
use crate::hierarchy::{OBJECT, upper_bound};

/// A method or field, together with the class that declares it.
#[derive(Clone, Debug)]
pub struct Inherited<T> {
    pub declarer: ClassName,
    pub info: T,
}

pub(crate) struct MethodRef(Arc<ClassInfo>, usize);

/// A name and erased parameter types: what one method must share with another to override it.
type Signature = (Arc<str>, Vec<Type>);

impl ClassIndex {
    /// Declared and inherited methods, static ones too, nearest declarer first. Constructors, synthetic methods and
    /// overridden ones are left out.
    pub fn methods(&self, ty: &Type) -> Vec<Inherited<MethodInfo>> {
        let ty = class_type(ty);
        let Some(entry) = ty.class_name().and_then(|name| self.entry(name)) else { return Vec::new() };
        let table = entry.methods.get_or_init(|| self.method_table(&entry.found.name));
        let mut methods = Vec::with_capacity(table.len());
        for group in table.chunk_by(|a, b| a.0.name == b.0.name) {
            let declarer = &group[0].0;
            let bindings = self.bindings_of(declarer, &ty);
            methods.extend(group.iter().map(|method| Inherited {
                declarer: declarer.name.clone(),
                info: method_as_member(method.get(), declarer, bindings.as_ref()),
            }));
        }
        methods
    }

    /// The fields that a type declares or inherits, without synthetic ones and those that a nearer field hides.
    pub fn fields(&self, ty: &Type) -> Vec<Inherited<FieldInfo>> {
        let ty = class_type(ty);
        let Some(class) = ty.class_name() else { return Vec::new() };
        let mut names = FxHashSet::default();
        let mut fields = Vec::new();
        for declarer in self.lineage(class) {
            let bindings = self.bindings_of(declarer, &ty);
            for field in declarer.fields.iter().filter(|field| !field.flags.is_synthetic()) {
                let is_hidden = !names.insert(&field.name);
                if !is_hidden && is_inherited(field.flags, declarer, class) && !is_preview(&field.annotations) {
                    let info = field_as_member(field, bindings.as_ref());
                    fields.push(Inherited { declarer: declarer.name.clone(), info });
                }
            }
        }
        fields
    }

    /// The methods that a concrete subclass of this type has to implement.
    pub fn abstract_methods(&self, ty: &Type) -> Vec<Inherited<MethodInfo>> {
        let object = self.info(&ClassName::new(OBJECT));
        // Leave out an interface's own `equals` and the like, since every class has them from `Object`.
        let is_restated = |method: &Inherited<MethodInfo>| {
            let inherited = object.and_then(|object| object.method(&method.info.name, &method.info.descriptor));
            inherited.is_some_and(|inherited| inherited.flags.is_public())
                && self.info(&method.declarer).is_some_and(|declarer| declarer.flags.is_interface())
        };
        self.methods(ty).into_iter().filter(|method| method.info.flags.is_abstract() && !is_restated(method)).collect()
    }

    /// The method that a lambda of this type implements; `None` if no lambda can have the type.
    pub fn functional_method(&self, ty: &Type) -> Option<Inherited<MethodInfo>> {
        let info = self.info(class_type(ty).class_name()?)?;
        if !info.flags.is_interface() || info.flags.is_annotation() || !info.permitted.is_empty() {
            return None;
        }
        let [method] = self.abstract_methods(ty).try_into().ok()?;
        method.info.type_params.is_empty().then_some(method)
    }

    /// The method that the JVM links a reference to (JVMS 5.4.3.3). Its type variables are not substituted.
    pub fn resolve_method(&self, reference: &Member) -> Option<Inherited<MethodInfo>> {
        let declared_in = |class: &Arc<ClassInfo>| {
            let info = class.method(&reference.name, &reference.descriptor)?.clone();
            Some(Inherited { declarer: class.name.clone(), info })
        };
        let own = declared_in(self.info(&reference.owner)?);
        if own.is_some() || reference.name.starts_with('<') {
            return own;
        }
        self.lineage(&reference.owner).into_iter().find_map(|class| {
            let method = declared_in(class)?;
            let flags = method.info.flags;
            (!class.flags.is_interface() || !(flags.is_static() || flags.is_private())).then_some(method)
        })
    }

    fn bindings_of(&self, declarer: &ClassInfo, ty: &Type) -> Option<Bindings> {
        self.bindings(declarer, &self.as_super(ty, &declarer.name)?)
    }

    /// A class and its supertypes, ordered so that a member comes before those that it overrides or hides: classes
    /// before interfaces, and each before its own supertypes. For an interface, `Object` comes last.
    fn lineage(&self, class: &ClassName) -> Vec<&Arc<ClassInfo>> {
        let Some(own) = self.info(class) else { return Vec::new() };
        let mut above: Vec<_> = self.ancestors(class).iter().filter_map(|name| self.info(name)).collect();
        above.sort_by_key(|info| {
            (info.flags.is_interface() != own.flags.is_interface(), Reverse(self.ancestors(&info.name).len()))
        });
        iter::once(own).chain(above).collect()
    }

    fn method_table(&self, class: &ClassName) -> Box<[MethodRef]> {
        let lineage = self.lineage(class);
        let Some(own) = lineage.first() else { return Box::default() };
        let mut table: Vec<MethodRef> = Vec::new();
        let mut taken = FxHashMap::<Signature, usize>::default();
        for &declarer in &lineage {
            let seen_as =
                self.climb(&own.generic_type(), &declarer.name, |info, ty| Some(bindings_or_bounds(info, ty)));
            let bindings = bindings_or_bounds(declarer, &seen_as.unwrap_or(Type::Void));
            for (position, method) in declarer.methods.iter().enumerate() {
                if !is_member(method, declarer, own) {
                    continue;
                }
                let candidate = MethodRef(declarer.clone(), position);
                // A method overrides one whose parameters it matches as inherited, or erased (JLS 8.4.2).
                let inherited = method_as_member(method, declarer, Some(&bindings));
                let signatures = [signature(&inherited, &own.type_params), signature(method, &declarer.type_params)];
                let mut positions = signatures.iter().filter_map(|signature| taken.get(signature).copied());
                match positions.find(|&at| table[at].0.name != declarer.name) {
                    Some(at) if self.displaces(&candidate, &table[at]) => table[at] = candidate,
                    Some(_) => {}
                    None => {
                        let [as_inherited, _] = signatures;
                        taken.insert(as_inherited, table.len());
                        table.push(candidate);
                    }
                }
            }
        }
        table.into()
    }

    /// Whether an interface's method replaces one that was found earlier. It replaces a non-public one such as
    /// `Object.clone`, and an abstract one whose return type is wider.
    fn displaces(&self, later: &MethodRef, earlier: &MethodRef) -> bool {
        let (new, old) = (later.get(), earlier.get());
        let narrower = new.returns.class_name().zip(old.returns.class_name());
        later.0.flags.is_interface()
            && (!old.flags.is_public()
                || (old.flags.is_abstract()
                    && narrower.is_some_and(|(new, old)| new != old && self.is_subclass(new, old))))
    }
}

impl MethodRef {
    fn get(&self) -> &MethodInfo {
        &self.0.methods[self.1]
    }
}

/// The class whose members a value of this type has.
fn class_type(ty: &Type) -> Type {
    match upper_bound(ty.clone()) {
        Type::Array(_) | Type::Variable(_) => Type::object(),
        other => other,
    }
}

fn is_member(method: &MethodInfo, declarer: &ClassInfo, class: &ClassInfo) -> bool {
    let flags = method.flags;
    if method.name.starts_with('<') || flags.is_synthetic() || flags.is_bridge() || is_preview(&method.annotations) {
        return false;
    }
    let stays_behind = if declarer.flags.is_interface() {
        flags.is_static()
    } else {
        class.flags.is_interface() && !flags.is_public()
    };
    // Count an abstract method even if `class` cannot see it, since it still has to be implemented.
    declarer.name == class.name
        || (!stays_behind && (flags.is_abstract() || is_inherited(flags, declarer, &class.name)))
}

fn is_inherited(flags: Flags, declarer: &ClassInfo, class: &ClassName) -> bool {
    declarer.name == *class || flags.is_protected() || flags.is_visible(&declarer.name, class.package())
}

/// Binds the type variables of `info` to the arguments of `ty`, or to their bounds if `ty` is raw. Extending a class as
/// a raw type does not change which methods override which.
fn bindings_or_bounds(info: &ClassInfo, ty: &Type) -> Bindings {
    let bound = |param: &TypeParam| erasure(&Type::Variable(param.name.clone()), &[&info.type_params]);
    let params = info.type_params.iter().enumerate();
    params
        .map(|(at, param)| (param.name.clone(), ty.arguments().get(at).cloned().unwrap_or_else(|| bound(param))))
        .collect()
}

fn signature(method: &MethodInfo, class_params: &[TypeParam]) -> Signature {
    let params = method.params.iter().map(|param| erasure(&param.ty, &[&method.type_params, class_params]));
    (method.name.clone(), params.collect())
}
