//! What a test in a given package can name.

use mockless_model::{Annotation, ClassName, Nesting, Type};

use crate::ClassIndex;
use crate::hierarchy::OBJECT;
use crate::index::MAX_ENCLOSING;

/// These supertypes say next to nothing about a value, so an inaccessible class is widened to one of them only if it
/// has no other. The least useful comes last.
const VAGUE: [&str; 4] = ["java/lang/Comparable", "java/lang/Cloneable", "java/io/Serializable", OBJECT];

impl ClassIndex {
    /// Whether code in `package` may name the class: it and the classes around it are visible, and its module
    /// exports it.
    pub fn is_accessible(&self, class: &ClassName, package: &str) -> bool {
        let importable = !class.package().is_empty() || package.is_empty();
        if !importable || !self.entry(class).is_some_and(|entry| self.is_exported(entry)) {
            return false;
        }
        let mut current = class;
        for _ in 0..MAX_ENCLOSING {
            let Some(info) = self.info(current) else { break };
            if !info.flags.is_visible(current, package) || info.flags.is_synthetic() || is_preview(&info.annotations) {
                break;
            }
            match &info.nesting {
                Nesting::TopLevel => return true,
                Nesting::Member { outer, .. } => current = outer,
                Nesting::Local { .. } => break,
            }
        }
        false
    }

    /// The nearest type that a test in `package` can write, and assign a value of `ty` to.
    pub fn nameable(&self, ty: &Type, package: &str) -> Type {
        self.widen(ty, package, 4)
    }

    /// Replaces each part of `ty` that `package` cannot name by a supertype. `depth` ends the recursion for an
    /// inaccessible class such as `Node implements Comparable<Node>`.
    fn widen(&self, ty: &Type, package: &str, depth: u32) -> Type {
        match ty {
            Type::Void | Type::Primitive(_) => ty.clone(),
            Type::Variable(_) | Type::Wildcard | Type::Super(_) => Type::object(),
            Type::Extends(bound) => self.widen(bound, package, depth),
            Type::Array(element) => Type::array(self.widen(element, package, depth)),
            Type::Class(class, _) => {
                let Some(Type::Class(name, arguments)) = self.nearest_accessible(ty, class, package) else {
                    return Type::object();
                };
                let arguments = match self.info(&name) {
                    Some(info) if self.has_generic_outer(info) => Vec::new(),
                    // Give a generic supertype wildcards, so that only a class which the caller passed raw stays raw.
                    Some(info) if arguments.is_empty() && name != *class => {
                        vec![Type::Wildcard; info.type_params.len()]
                    }
                    _ => arguments.iter().map(|argument| self.widen_argument(argument, package, depth)).collect(),
                };
                Type::Class(name, arguments)
            }
        }
    }

    fn widen_argument(&self, argument: &Type, package: &str, depth: u32) -> Type {
        if self.is_writable(argument, package) {
            return argument.clone();
        }
        match depth.checked_sub(1).map(|depth| self.widen(argument, package, depth)) {
            Some(bound) if !bound.is_class(OBJECT) => Type::Extends(Box::new(bound)),
            _ => Type::Wildcard,
        }
    }

    fn is_writable(&self, argument: &Type, package: &str) -> bool {
        !argument.any(&mut |part| match part {
            Type::Variable(_) => true,
            Type::Array(element) => element.is_wildcard(),
            Type::Class(name, _) => {
                !self.is_accessible(name, package) || self.info(name).is_some_and(|info| self.has_generic_outer(info))
            }
            _ => false,
        })
    }

    fn nearest_accessible(&self, ty: &Type, class: &ClassName, package: &str) -> Option<Type> {
        if self.is_accessible(class, package) {
            return Some(ty.clone());
        }
        let accessible = self.ancestors(class).iter().filter(|name| self.is_accessible(name, package));
        self.as_super(ty, accessible.min_by_key(|name| VAGUE.iter().position(|vague| name.is(vague)))?)
    }
}

/// Whether these annotations mark a class or member of the JDK as API that needs `--enable-preview`.
pub(crate) fn is_preview(annotations: &[Annotation]) -> bool {
    annotations
        .iter()
        .any(|it| it.name.package().starts_with("jdk/internal") && it.local().starts_with("PreviewFeature"))
}
