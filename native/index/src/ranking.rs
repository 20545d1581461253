//! Which class a simple name most likely means, and which concrete class best stands for an abstract one.

use std::cmp::Reverse;

use mockless_model::{ClassInfo, ClassName, Flags, MethodInfo, Nesting, Type};

use crate::ClassIndex;
use crate::generics::erasure;

/// The packages that win a tie, so that `List` and `Date` do not mean the classes of `java.awt` and `java.sql`.
const EVERYDAY: [&str; 5] = ["java/lang", "java/util", "java/io", "java/nio", "java/time"];

const MOST_SUBTYPES_READ: usize = 600;

/// Where a name is written, and what the code there does with it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Site<'a> {
    pub package: &'a str,
    /// The single-type imports of the file, or of the class under test.
    pub imports: &'a [ClassName],
    /// The packages and classes whose members are imported with `*`, as internal names.
    pub on_demand: &'a [String],
    pub uses: &'a [Use],
}

/// One thing that code does with a class. An argument whose type is unknown is `None`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Use {
    /// A constructor call, such as `new Schema(fields)`.
    Construct(Vec<Option<Type>>),
    /// A method call. `Schema.builder()` is `on_class`, and `schema.fields()` is not.
    Call { name: String, arguments: Vec<Option<Type>>, on_class: bool },
    /// A field access, such as `Schema.EMPTY`.
    Field { name: String, on_class: bool },
    /// A nested class, such as `Schema.Builder`.
    Nested(String),
    /// Use as an annotation, such as `@Schema`.
    Annotation,
    /// An instance is passed or assigned to this type.
    FlowsTo(Type),
    /// A value of this type is assigned to a variable of the class.
    FlowsFrom(Type),
}

/// How far a class's package is from another. More shared leading names are nearer, and then fewer names beyond those:
/// from `a.b`, the order is `a.b`, `a.b.c`, `a`, `a.c`, `a.c.d`. Packages that share no name are all equally far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Distance {
    shared: Reverse<usize>,
    beyond: usize,
}

impl Distance {
    pub fn of(class: &ClassName, from_package: &str) -> Distance {
        let shared = shared_segments(class.package(), from_package);
        let beyond = if shared == 0 { 0 } else { class.package().split('/').count() - shared };
        Distance { shared: Reverse(shared), beyond }
    }
}

impl ClassIndex {
    /// The concrete subclasses of a type that code in `package` can name, the nearest to that package first. Of two that
    /// are equally near, the project's comes before a library's, and then the one that is nearer to the type itself.
    pub fn implementations(&self, class: &ClassName, package: &str) -> Vec<ClassName> {
        let mut names = self.subtypes(class);
        // Sort before any class is read, since a broad type has thousands of subtypes.
        names.sort_by_key(|name| Distance::of(name, package));
        let accessible = names.iter().take(MOST_SUBTYPES_READ).filter(|name| self.is_accessible(name, package));
        let mut found: Vec<&ClassInfo> = accessible.filter_map(|name| Some(&**self.info(name)?)).collect();
        found.retain(|info| !info.flags.is_abstract());
        found.sort_by_key(|it| {
            (it.deprecated, Distance::of(&it.name, package), it.origin, Distance::of(&it.name, class.package()))
        });
        found.into_iter().map(|info| info.name.clone()).collect()
    }

    /// The classes with this simple name, likeliest first.
    ///
    /// What could not compile comes last: a class that the site cannot see, and then one that does not fit its uses.
    /// Only after that do imports and nearness count, since a near class that lacks the method is no answer.
    pub fn rank(&self, simple: &str, site: &Site<'_>) -> Vec<ClassName> {
        let mut candidates: Vec<&ClassInfo> =
            self.named(simple).iter().filter_map(|name| Some(&**self.info(name)?)).collect();
        candidates.sort_by_cached_key(|class| {
            let users = self.users(&class.name);
            (
                !self.is_accessible(&class.name, site.package),
                site.uses.iter().filter(|usage| !self.fits(class, usage, site.package)).count(),
                scope(class, site),
                !users.iter().any(|user| user.package() == site.package),
                Reverse(shared_segments(class.name.package(), site.package)),
                class.origin,
                Reverse(users.len()),
                !EVERYDAY.iter().any(|package| class.name.package().starts_with(package)),
            )
        });
        candidates.into_iter().map(|class| class.name.clone()).collect()
    }

    fn fits(&self, class: &ClassInfo, usage: &Use, package: &str) -> bool {
        let raw = Type::Class(class.name.clone(), Vec::new());
        let is_usable = |flags: Flags, declarer: &ClassName, on_class: bool| {
            flags.is_visible(declarer, package) && (flags.is_static() || !on_class)
        };
        match usage {
            Use::Construct(arguments) => {
                let mut constructors = class.methods.iter().filter(|method| method.is_constructor());
                !class.flags.is_abstract()
                    && constructors.any(|constructor| {
                        is_usable(constructor.flags, &class.name, false)
                            && self.accepts(class, constructor, usize::from(class.is_inner()), arguments)
                    })
            }
            Use::Call { name, arguments, on_class } => self.methods(&raw).iter().any(|method| {
                *method.info.name == **name
                    && is_usable(method.info.flags, &method.declarer, *on_class)
                    && self.accepts(class, &method.info, 0, arguments)
            }),
            Use::Field { name, on_class } => {
                let mut named = self.fields(&raw).into_iter().filter(|field| *field.info.name == **name);
                named.any(|field| is_usable(field.info.flags, &field.declarer, *on_class))
            }
            Use::Nested(name) => self.named(name).iter().filter_map(|nested| self.info(nested)).any(|nested| {
                matches!(&nested.nesting, Nesting::Member { outer, .. } if self.is_subclass(&class.name, outer))
            }),
            Use::Annotation => class.flags.is_annotation(),
            Use::FlowsTo(ty) => self.is_assignable(&raw, &ty.erased()),
            Use::FlowsFrom(ty) => self.is_assignable(&ty.erased(), &raw),
        }
    }

    /// Whether a method could take these arguments. `hidden` counts the leading parameters that source code does not
    /// pass, such as an inner class's outer instance.
    fn accepts(&self, class: &ClassInfo, method: &MethodInfo, hidden: usize, arguments: &[Option<Type>]) -> bool {
        let scopes = [&method.type_params[..], &class.type_params];
        let params: Vec<Type> = method.params.iter().skip(hidden).map(|param| erasure(&param.ty, &scopes)).collect();
        let passes = |(argument, param): (&Option<Type>, &Type)| {
            let Some(given) = argument else { return true };
            self.is_assignable(&given.erased(), param)
                || matches!((given.unboxed(), param), (Some(from), Type::Primitive(to)) if from.widens_to(*to))
        };
        if arguments.len() == params.len() && arguments.iter().zip(&params).all(passes) {
            return true;
        }
        let Some((Type::Array(element), fixed)) = params.split_last() else { return false };
        method.flags.is_varargs()
            && arguments.len() >= fixed.len()
            && arguments.iter().zip(fixed.iter().chain(std::iter::repeat(&**element))).all(passes)
    }
}

/// How a class comes into scope, in the order in which one name shadows another (JLS 6.4.1).
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Scope {
    Imported,
    SamePackage,
    OnDemand,
    /// The class is not imported, but another class of its package is.
    BesideAnImport,
    Elsewhere,
}

fn scope(class: &ClassInfo, site: &Site<'_>) -> Scope {
    let parent = match &class.nesting {
        Nesting::Member { outer, .. } => outer.as_str(),
        _ => class.name.package(),
    };
    if site.imports.contains(&class.name) {
        Scope::Imported
    } else if parent == site.package {
        Scope::SamePackage
    } else if parent == "java/lang" || site.on_demand.iter().any(|imported| imported == parent) {
        Scope::OnDemand
    } else if site.imports.iter().any(|import| import.package() == class.name.package()) {
        Scope::BesideAnImport
    } else {
        Scope::Elsewhere
    }
}

fn shared_segments(a: &str, b: &str) -> usize {
    a.split('/').zip(b.split('/')).take_while(|(a, b)| a == b).count()
}
