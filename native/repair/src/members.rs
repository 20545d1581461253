//! The methods and constructors that a test could mean, and whether they take its arguments.

use std::rc::Rc;
use std::sync::Arc;

use mockless_index::Inherited;
use mockless_java::syntax::{Kind, Node};
use mockless_model::{ClassInfo, ClassName, FieldInfo, Flags, MethodInfo, Type};

use crate::ResolvedFile;

/// A method or constructor, without the parameters that javac adds, such as an inner class's outer instance.
pub type Callable = Inherited<MethodInfo>;

pub enum Argument {
    Typed(Type),
    Null,
    /// A lambda or a method reference.
    Function,
    Unknown,
}

impl ResolvedFile<'_> {
    /// The declared and inherited methods, whether or not the test may call them.
    pub fn methods_of(&self, class: &ClassName) -> Rc<[Callable]> {
        let list = || {
            let seen = self.index.methods(&Type::Class(class.clone(), Vec::new()));
            let members = seen.iter().map(|method| method.info.member_of(&method.declarer));
            members.filter_map(|member| self.index.resolve_method(&member)).collect()
        };
        self.methods.borrow_mut().entry(class.clone()).or_insert_with(list).clone()
    }

    pub fn methods_named(&self, class: &ClassName, name: &str) -> Vec<Callable> {
        self.methods_of(class).iter().filter(|method| &*method.info.name == name).cloned().collect()
    }

    /// The declared and inherited fields that the test may use without being a subclass.
    pub fn visible_fields(&self, class: &ClassName) -> Vec<FieldInfo> {
        let all = self.index.fields(&Type::Class(class.clone(), Vec::new())).into_iter();
        all.filter(|field| field.info.flags.is_visible(&field.declarer, &self.package)).map(|it| it.info).collect()
    }

    pub fn visible_nested(&self, outer: &ClassName) -> Vec<Arc<ClassInfo>> {
        let nested = self.index.class(outer).map(|info| info.nested.clone()).unwrap_or_default();
        let visible = nested.iter().filter(|class| self.index.is_accessible(class, &self.package));
        visible.filter_map(|class| self.index.class(class)).collect()
    }

    pub fn constructors_of(&self, class: &ClassName) -> Vec<Callable> {
        let Some(info) = self.index.class(class) else { return Vec::new() };
        let declared = info.methods.iter().filter(|method| method.is_constructor() && !method.flags.is_synthetic());
        let written = declared.cloned().map(|mut method| {
            method.params.drain(..usize::from(info.is_inner()).min(method.params.len()));
            Inherited { declarer: class.clone(), info: method }
        });
        written.collect()
    }

    /// Whether the test may use a member without being a subclass.
    pub fn sees(&self, method: &Callable) -> bool {
        method.info.flags.is_visible(&method.declarer, &self.package)
    }

    /// Whether the code at a node might be allowed to use a member.
    pub fn may_use(&self, flags: Flags, declarer: &ClassName, at: Node) -> bool {
        let may_be_subclass = || self.may_inherit(at) || at.child_of(Kind::ClassBody).is_some();
        flags.is_visible(declarer, &self.package) || (flags.is_protected() && may_be_subclass())
    }

    pub fn arguments_of(&self, call: Node) -> Vec<Argument> {
        let arguments = call.arguments().map(|argument| match argument.without_parens().kind() {
            Kind::Null => Argument::Null,
            Kind::Lambda | Kind::MethodRef => Argument::Function,
            _ => self.type_of(argument).map_or(Argument::Unknown, Argument::Typed),
        });
        arguments.collect()
    }

    /// Whether a method may take these arguments. It is false only if javac is sure to refuse them.
    pub fn accepts(&self, method: &Callable, arguments: &[Argument]) -> bool {
        let params: Vec<&Type> = method.info.params.iter().map(|param| &param.ty).collect();
        let passes = |(argument, param): (&Argument, &&Type)| self.passes(argument, param);
        if params.len() == arguments.len() && arguments.iter().zip(&params).all(passes) {
            return true;
        }
        let Some((Type::Array(element), fixed)) = params.split_last() else { return false };
        method.info.flags.is_varargs()
            && arguments.len() >= fixed.len()
            && arguments.iter().zip(fixed.iter().chain(std::iter::repeat(&&**element))).all(passes)
    }

    pub(crate) fn passes(&self, argument: &Argument, param: &Type) -> bool {
        match (argument, param) {
            (Argument::Unknown, _) | (_, Type::Variable(_)) => true,
            (Argument::Null, _) => param.is_reference(),
            (Argument::Function, Type::Class(class, _)) => {
                self.index.class(class).is_none_or(|info| info.flags.is_interface())
            }
            (Argument::Function, _) => false,
            (Argument::Typed(ty), Type::Primitive(to)) => ty.unboxed().is_some_and(|from| from.widens_to(*to)),
            (Argument::Typed(ty), _) => self.may_be_subtype(&ty.boxed(), param),
        }
    }

    fn may_be_subtype(&self, from: &Type, to: &Type) -> bool {
        match (from, to) {
            (Type::Primitive(_), _) | (_, Type::Primitive(_)) => from == to,
            (_, Type::Variable(_)) => true,
            (Type::Array(from), Type::Array(to)) => self.may_be_subtype(from, to),
            (Type::Class(from, _), Type::Class(to, _)) => self.index.is_subclass(from, to) || !self.is_complete(from),
            _ => self.index.is_assignable(&from.erased(), &to.erased()),
        }
    }
}
