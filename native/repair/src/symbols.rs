//! Finds the names in a test that javac is sure to refuse. Where there is doubt, it finds nothing.

use mockless_java::syntax::{Kind, Node, Role};
use mockless_java::{Import, imports};
use mockless_model::{ClassName, Origin, Type};

use crate::ResolvedFile;
use crate::members::Callable;
use crate::renames::is_of_object;

pub struct SymbolError<'t> {
    pub node: Node<'t>,
    pub cause: Cause<'t>,
}

pub enum Cause<'t> {
    /// The node is an import of something that does not exist.
    Import(Import),
    /// The node is a class's simple name that no import provides, or that two imports with `*` both provide.
    Class {
        is_ambiguous: bool,
    },
    /// The node is a qualified class name that does not exist, usually because its package is wrong.
    Package,
    HiddenClass(ClassName),
    /// The node is a variable or an unqualified call that nothing declares or imports.
    Undeclared,
    /// The node is a call, a method reference, a field access or a nested type, and `owner` has no member `name`.
    Missing {
        owner: ClassName,
        name: Node<'t>,
        is_on_class: bool,
    },
    /// The member is private, or package-private in another package.
    Hidden {
        owner: ClassName,
        name: Node<'t>,
    },
    NotStatic {
        owner: ClassName,
        name: Node<'t>,
    },
    /// The node is a call or a `new` whose arguments fit none of these overloads.
    Arguments(Vec<Callable>),
    /// The node is a `new` of an abstract class, an interface or an enum.
    Abstract(ClassName),
    /// The node is a `new` of a class with no constructor that the test may call.
    Constructor(ClassName),
}

pub fn errors<'t>(file: &'t ResolvedFile) -> Vec<SymbolError<'t>> {
    let bad_imports = imports::of(&file.unit.tree).filter(|(import, _)| !exists(file, import));
    let mut errors: Vec<SymbolError> =
        bad_imports.map(|(import, node)| SymbolError { node, cause: Cause::Import(import) }).collect();
    for node in file.code() {
        let cause = match node.kind() {
            _ if file.unit.facts.is_unknown(node) => {
                errors.extend(unknown(file, node));
                continue;
            }
            _ if file.unit.facts.class(node).is_some() => class(file, node),
            Kind::Call => call(file, node),
            Kind::MethodRef => reference(file, node),
            Kind::FieldAccess => field(file, node),
            Kind::New => creation(file, node),
            _ => None,
        };
        errors.extend(cause.map(|cause| SymbolError { node, cause }));
    }
    errors
}

fn exists(file: &ResolvedFile, import: &Import) -> bool {
    let is_own = |part: &str| file.root().children_of(Kind::ClassDecl).any(|class| class.name() == part);
    if import.owner().split('.').any(is_own) {
        return true;
    }
    match (import.name(), file.qualified(import.owner())) {
        ("*", Some(_)) => true,
        ("*", None) => {
            let package = import.owner().replace('.', "/");
            let has_it = |origin| file.index.names(origin).iter().any(|class| class.package() == package);
            package == file.package
                || [Origin::Project, Origin::Test, Origin::Jdk, Origin::Dependency].into_iter().any(has_it)
        }
        (name, Some(owner)) if import.is_static => has_static(file, &owner, name) || !file.is_complete(&owner),
        (name, _) => {
            let class = ClassName::new(&import.path);
            is_own(name) || file.qualified(&import.path).is_some() || file.index.problem(&class).is_some()
        }
    }
}

pub(crate) fn has_static(file: &ResolvedFile, class: &ClassName, name: &str) -> bool {
    let fields = || file.index.fields(&Type::Class(class.clone(), Vec::new()));
    file.methods_named(class, name).iter().any(|method| method.info.flags.is_static())
        || fields().iter().any(|field| &*field.info.name == name && field.info.flags.is_static())
        || file.member_class(class, name).is_some()
}

/// Explains a name, a written type or an annotation that the resolver did not find, if it is sure to be an error.
fn unknown<'t>(file: &ResolvedFile, node: Node<'t>) -> Option<SymbolError<'t>> {
    let node = node.child(Role::Name).filter(|_| node.is(Kind::Annotation)).unwrap_or(node);
    let first = node.subtree().find(|part| matches!(part.kind(), Kind::Name | Kind::TypeName))?;
    let (name, parent) = (first.text(), node.parent()?);
    // Ignore the class in `outer.new Inner()` and the constant in `case RED`, which Java does not look up by scope.
    let has_outer = node.ancestors().take(2).any(|new| new.is(Kind::New) && new.first() != new.child(Role::Type));
    if name == "var" || has_outer || parent.is(Kind::SwitchLabel) {
        return None;
    }
    // If the name has an import that does not exist, only the import is reported.
    if file.declares(name) || file.single_import(name).is_some() && first == node {
        return None;
    }
    let is_value = node.is(Kind::Name) && !parent.is(Kind::Annotation);
    let is_selected = node.role() == Role::Object || parent.is(Kind::MethodRef);
    let is_constant = !name.contains(char::is_lowercase) && file.index.named(name).is_empty();
    let is_class = name.starts_with(char::is_uppercase) && (!is_value || (is_selected && !is_constant));
    if is_class || (!is_value && first == node) {
        let Some(owner) = file.in_scope(name).pop_first() else {
            let is_unknown = file.single_import(name).is_none() && !file.may_inherit_class(name);
            return is_unknown.then_some(SymbolError { node: first, cause: Cause::Class { is_ambiguous: false } });
        };
        let name = node.children().last().filter(|_| node.first() == Some(first) && file.is_complete(&owner))?;
        let is_missing = file.member_class(&owner, name.text()).is_none();
        return is_missing.then_some(SymbolError { node, cause: Cause::Missing { owner, name, is_on_class: true } });
    }
    let selections =
        std::iter::successors(Some(node), |part| part.parent().filter(|outer| outer.is(Kind::FieldAccess)));
    let is_qualified_class = |part: &Node| {
        let text = part.dotted();
        text.matches('.').count() > usize::from(is_value)
            && text.split('.').any(|word| word.starts_with(char::is_uppercase))
    };
    if selections.clone().any(|part| file.qualified(&part.dotted()).is_some()) || node.dotted().contains(['<', '@']) {
        return None;
    }
    match selections.into_iter().find(is_qualified_class).filter(|_| name.starts_with(char::is_lowercase)) {
        Some(whole) if whole.dotted().split('.').any(|word| file.root().children().any(|own| own.name() == word)) => {
            None
        }
        Some(whole) => Some(SymbolError { node: whole, cause: Cause::Package }),
        None => (is_value && !file.may_inherit(node)).then_some(SymbolError { node, cause: Cause::Undeclared }),
    }
}

fn class<'t>(file: &ResolvedFile, node: Node<'t>) -> Option<Cause<'t>> {
    let class = file.unit.facts.class(node)?;
    let is_simple = matches!(node.kind(), Kind::Name | Kind::TypeName);
    if is_simple && file.in_scope(node.text()).len() > 1 && !file.may_inherit_class(node.text()) {
        return Some(Cause::Class { is_ambiguous: true });
    }
    let flags = file.index.class(class)?.flags;
    (!file.may_use(flags, class, node)).then(|| Cause::HiddenClass(class.clone()))
}

fn call<'t>(file: &ResolvedFile, call: Node<'t>) -> Option<Cause<'t>> {
    let name = call.child(Role::Name)?;
    let Some(object) = call.child(Role::Object) else { return unqualified(file, call) };
    let (receiver, is_on_class) = file.receiver(object)?;
    let is_array = matches!(receiver, Type::Array(_));
    let owner = if is_array { ClassName::new("java/lang/Object") } else { receiver.class_name()?.clone() };
    // Skip `Runnable.super.run()`, which only looks like a static call, and an array's `clone`, which is public.
    if !file.is_complete(&owner) || call.child_of(Kind::Super).is_some() || (is_array && name.text() == "clone") {
        return None;
    }
    let mut candidates = file.methods_named(&owner, name.text());
    if candidates.is_empty() {
        return Some(Cause::Missing { owner, name, is_on_class });
    }
    candidates.retain(|method| file.may_use(method.info.flags, &method.declarer, call));
    let arguments = file.arguments_of(call);
    let applicable: Vec<_> = candidates.iter().filter(|method| file.accepts(method, &arguments)).collect();
    if candidates.is_empty() {
        Some(Cause::Hidden { owner, name })
    } else if applicable.is_empty() {
        Some(Cause::Arguments(candidates))
    } else {
        let needs_instance = is_on_class && applicable.iter().all(|method| !method.info.flags.is_static());
        needs_instance.then_some(Cause::NotStatic { owner, name })
    }
}

fn unqualified<'t>(file: &ResolvedFile, call: Node<'t>) -> Option<Cause<'t>> {
    let name = call.name();
    let is_own = || file.code().any(|node| node.is(Kind::Method) && node.name() == name);
    if is_of_object(file, name) || file.may_inherit(call) || (file.declares(name) && is_own()) {
        return None;
    }
    let mut candidates = Vec::new();
    for import in file.imports.iter().filter(|import| import.is_static && [name, "*"].contains(&import.name())) {
        let owner = file.qualified(import.owner()).filter(|owner| file.is_complete(owner))?;
        candidates.extend(file.methods_named(&owner, name).into_iter().filter(|method| method.info.flags.is_static()));
    }
    if candidates.is_empty() {
        return file.single_import(name).is_none().then_some(Cause::Undeclared);
    }
    let arguments = file.arguments_of(call);
    (!candidates.iter().any(|method| file.accepts(method, &arguments))).then_some(Cause::Arguments(candidates))
}

fn reference<'t>(file: &ResolvedFile, reference: Node<'t>) -> Option<Cause<'t>> {
    let name = reference.children().skip(1).last().filter(|name| name.is(Kind::Name))?;
    let (receiver, _) = file.receiver(reference.first()?)?;
    let owner = receiver.class_name().filter(|class| file.is_complete(class))?.clone();
    let candidates = file.methods_named(&owner, name.text());
    if candidates.is_empty() {
        return Some(Cause::Missing { owner, name, is_on_class: false });
    }
    let is_usable = |method: &Callable| file.may_use(method.info.flags, &method.declarer, reference);
    (!candidates.iter().any(is_usable)).then_some(Cause::Hidden { owner, name })
}

fn field<'t>(file: &ResolvedFile, access: Node<'t>) -> Option<Cause<'t>> {
    let name =
        access.child(Role::Field).filter(|name| name.is(Kind::Name) && access.child_of(Kind::Super).is_none())?;
    let (receiver, is_on_class) = file.receiver(access.child(Role::Object)?)?;
    let owner = receiver.class_name().filter(|class| file.is_complete(class))?.clone();
    match file.index.fields(&receiver).into_iter().find(|field| &*field.info.name == name.text()) {
        // Accept `Map.Entry::getKey` and `Outer.super::run`, whose left sides the parser also reads as field accesses.
        None if name.text() == "super" || file.member_class(&owner, name.text()).is_some() => None,
        None => Some(Cause::Missing { owner, name, is_on_class }),
        Some(field) if !file.may_use(field.info.flags, &field.declarer, access) => Some(Cause::Hidden { owner, name }),
        Some(field) => (is_on_class && !field.info.flags.is_static()).then_some(Cause::NotStatic { owner, name }),
    }
}

fn creation<'t>(file: &ResolvedFile, new: Node<'t>) -> Option<Cause<'t>> {
    let class = file.unit.facts.ty(new.child(Role::Type)?)?.class_name()?;
    let flags = file.index.class(class)?.flags;
    let has_body = new.child_of(Kind::ClassBody).is_some();
    if flags.is_enum() || (flags.is_abstract() && !has_body) {
        return Some(Cause::Abstract(class.clone()));
    }
    if flags.is_interface() {
        return None;
    }
    let mut constructors = file.constructors_of(class);
    constructors.retain(|constructor| file.may_use(constructor.info.flags, class, new));
    if constructors.is_empty() {
        return Some(Cause::Constructor(class.clone()));
    }
    let arguments = file.arguments_of(new);
    let is_accepted = constructors.iter().any(|constructor| file.accepts(constructor, &arguments));
    (!is_accepted).then_some(Cause::Arguments(constructors))
}
