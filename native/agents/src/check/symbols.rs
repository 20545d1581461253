//! Finds the names in a test that javac is sure to refuse. Where there is doubt, it finds nothing.

use mockless_analysis::syntax::{Kind, Node, Role};
use mockless_model::{ClassName, Origin, Type};

use super::draft::{Draft, Import, dotted};
use super::members::Callable;
use super::types::class_of;

pub(crate) struct Flaw<'t> {
    pub node: Node<'t>,
    pub fault: Fault<'t>,
}

pub(crate) enum Fault<'t> {
    /// The node is an import of something that does not exist.
    Import(&'t Import),
    /// The node is a simple name that is not imported, or is imported by two `*`.
    Class {
        is_ambiguous: bool,
    },
    /// The node is a qualified name.
    Package,
    HiddenClass(ClassName),
    /// The node is a variable or an unqualified call.
    Undeclared,
    /// The node is a call, a method reference, a field access or a nested type; `name` is its last part.
    Missing {
        owner: ClassName,
        name: Node<'t>,
        is_on_class: bool,
    },
    /// Private, or private to another package.
    Hidden {
        owner: ClassName,
        name: Node<'t>,
    },
    NotStatic {
        owner: ClassName,
        name: Node<'t>,
    },
    /// The node is a call or a `new` that none of these takes.
    Arguments(Vec<Callable>),
    /// The node is a `new` of an abstract class, an interface or an enum.
    Abstract(ClassName),
    /// The node is a `new` of a class with no constructor that the test may call.
    Constructor(ClassName),
}

pub(crate) fn flaws<'t>(draft: &'t Draft) -> Vec<Flaw<'t>> {
    let bad_imports = draft.imports.iter().filter(|import| !exists(draft, import));
    let mut flaws: Vec<Flaw> = bad_imports
        .map(|import| Flaw { node: draft.unit.tree.node(import.node), fault: Fault::Import(import) })
        .collect();
    for node in draft.code() {
        let fault = match node.kind() {
            _ if draft.unit.facts.is_unknown(node) => {
                flaws.extend(unknown(draft, node));
                continue;
            }
            _ if draft.unit.facts.class(node).is_some() => class(draft, node),
            Kind::Call => call(draft, node),
            Kind::MethodRef => reference(draft, node),
            Kind::FieldAccess => field(draft, node),
            Kind::New => creation(draft, node),
            _ => None,
        };
        flaws.extend(fault.map(|fault| Flaw { node, fault }));
    }
    flaws
}

fn exists(draft: &Draft, import: &Import) -> bool {
    let is_own = |part: &str| draft.root().children_of(Kind::ClassDecl).any(|class| class.name() == part);
    if import.from.split('.').any(is_own) {
        return true;
    }
    match (&import.name, draft.qualified(&import.from)) {
        (None, Some(_)) => true,
        (None, None) => {
            let package = import.from.replace('.', "/");
            let has_it = |origin| draft.index.names(origin).iter().any(|class| class.package() == package);
            package == draft.package
                || [Origin::Project, Origin::Test, Origin::Jdk, Origin::Dependency].into_iter().any(has_it)
        }
        (Some(name), Some(owner)) if import.is_static => has_static(draft, &owner, name) || !draft.is_complete(&owner),
        (Some(name), _) => {
            let class = ClassName::new(&import.path());
            is_own(name) || draft.qualified(&import.path()).is_some() || draft.index.problem(&class).is_some()
        }
    }
}

pub(crate) fn has_static(draft: &Draft, class: &ClassName, name: &str) -> bool {
    let fields = || draft.index.fields(&Type::Class(class.clone(), Vec::new()));
    draft.methods_named(class, name).iter().any(|method| method.info.flags.is_static())
        || fields().iter().any(|field| &*field.info.name == name && field.info.flags.is_static())
        || draft.member_class(class, name).is_some()
}

/// A name, a written type or an annotation that the resolver did not find.
fn unknown<'t>(draft: &Draft, node: Node<'t>) -> Option<Flaw<'t>> {
    let node = node.child(Role::Name).filter(|_| node.is(Kind::Annotation)).unwrap_or(node);
    let first = node.subtree().find(|part| matches!(part.kind(), Kind::Name | Kind::TypeName))?;
    let (name, parent) = (first.text(), node.parent()?);
    // The class in `outer.new Inner()` and the constant in `case RED` are not looked up by scope.
    let has_outer = node.ancestors().take(2).any(|new| new.is(Kind::New) && new.first() != new.child(Role::Type));
    if name == "var" || has_outer || parent.is(Kind::SwitchLabel) {
        return None;
    }
    // A bad import is reported in its place.
    if draft.declares(name) || draft.single_import(name).is_some() && first == node {
        return None;
    }
    let is_value = node.is(Kind::Name) && !parent.is(Kind::Annotation);
    let is_selected = node.role() == Role::Object || parent.is(Kind::MethodRef);
    let is_constant = !name.contains(char::is_lowercase) && draft.index.named(name).is_empty();
    let is_class = name.starts_with(char::is_uppercase) && (!is_value || (is_selected && !is_constant));
    if is_class || (!is_value && first == node) {
        let Some(owner) = draft.in_scope(name).pop_first() else {
            let is_unknown = draft.single_import(name).is_none() && !draft.may_inherit_class(name);
            return is_unknown.then_some(Flaw { node: first, fault: Fault::Class { is_ambiguous: false } });
        };
        let name = node.children().last().filter(|_| node.first() == Some(first) && draft.is_complete(&owner))?;
        let is_missing = draft.member_class(&owner, name.text()).is_none();
        return is_missing.then_some(Flaw { node, fault: Fault::Missing { owner, name, is_on_class: true } });
    }
    let selections =
        std::iter::successors(Some(node), |part| part.parent().filter(|outer| outer.is(Kind::FieldAccess)));
    let is_qualified_class = |part: &Node| {
        let text = dotted(*part);
        text.matches('.').count() > usize::from(is_value)
            && text.split('.').any(|word| word.starts_with(char::is_uppercase))
    };
    if selections.clone().any(|part| draft.qualified(&dotted(part)).is_some()) || dotted(node).contains(['<', '@']) {
        return None;
    }
    match selections.into_iter().find(is_qualified_class).filter(|_| name.starts_with(char::is_lowercase)) {
        Some(whole) if dotted(whole).split('.').any(|word| draft.root().children().any(|own| own.name() == word)) => {
            None
        }
        Some(whole) => Some(Flaw { node: whole, fault: Fault::Package }),
        None => (is_value && !draft.may_inherit(node)).then_some(Flaw { node, fault: Fault::Undeclared }),
    }
}

fn class<'t>(draft: &Draft, node: Node<'t>) -> Option<Fault<'t>> {
    let class = draft.unit.facts.class(node)?;
    let is_simple = matches!(node.kind(), Kind::Name | Kind::TypeName);
    if is_simple && draft.in_scope(node.text()).len() > 1 && !draft.may_inherit_class(node.text()) {
        return Some(Fault::Class { is_ambiguous: true });
    }
    let flags = draft.index.class(class)?.flags;
    (!draft.may_use(flags, class, node)).then(|| Fault::HiddenClass(class.clone()))
}

fn call<'t>(draft: &Draft, call: Node<'t>) -> Option<Fault<'t>> {
    let name = call.child(Role::Name)?;
    let Some(object) = call.child(Role::Object) else { return unqualified(draft, call) };
    let (receiver, is_on_class) = draft.receiver(object)?;
    let owner = class_of(&receiver).filter(|class| draft.is_complete(class))?;
    // `Runnable.super.run()` has a class as its object, and an array's `clone` is public.
    if call.child_of(Kind::Super).is_some() || (receiver.class_name().is_none() && name.text() == "clone") {
        return None;
    }
    let mut candidates = draft.methods_named(&owner, name.text());
    if candidates.is_empty() {
        return Some(Fault::Missing { owner, name, is_on_class });
    }
    candidates.retain(|method| draft.may_use(method.info.flags, &method.declarer, call));
    let arguments = draft.arguments_of(call);
    let applicable: Vec<_> = candidates.iter().filter(|method| draft.accepts(method, &arguments)).collect();
    if candidates.is_empty() {
        Some(Fault::Hidden { owner, name })
    } else if applicable.is_empty() {
        Some(Fault::Arguments(candidates))
    } else {
        let needs_instance = is_on_class && applicable.iter().all(|method| !method.info.flags.is_static());
        needs_instance.then_some(Fault::NotStatic { owner, name })
    }
}

fn unqualified<'t>(draft: &Draft, call: Node<'t>) -> Option<Fault<'t>> {
    let name = call.name();
    let is_of_object = !draft.methods_named(&ClassName::new("java/lang/Object"), name).is_empty();
    let is_own = || draft.code().any(|node| node.is(Kind::Method) && node.name() == name);
    if is_of_object || draft.may_inherit(call) || (draft.declares(name) && is_own()) {
        return None;
    }
    let mut candidates = Vec::new();
    for import in
        draft.imports.iter().filter(|import| import.is_static && import.name.as_ref().is_none_or(|one| one == name))
    {
        let owner = draft.qualified(&import.from).filter(|owner| draft.is_complete(owner))?;
        candidates.extend(draft.methods_named(&owner, name).into_iter().filter(|method| method.info.flags.is_static()));
    }
    if candidates.is_empty() {
        return draft.single_import(name).is_none().then_some(Fault::Undeclared);
    }
    let arguments = draft.arguments_of(call);
    (!candidates.iter().any(|method| draft.accepts(method, &arguments))).then_some(Fault::Arguments(candidates))
}

fn reference<'t>(draft: &Draft, reference: Node<'t>) -> Option<Fault<'t>> {
    let name = reference.children().skip(1).last().filter(|name| name.is(Kind::Name))?;
    let (receiver, _) = draft.receiver(reference.first()?)?;
    let owner = receiver.class_name().filter(|class| draft.is_complete(class))?.clone();
    let candidates = draft.methods_named(&owner, name.text());
    if candidates.is_empty() {
        return Some(Fault::Missing { owner, name, is_on_class: false });
    }
    let is_usable = |method: &Callable| draft.may_use(method.info.flags, &method.declarer, reference);
    (!candidates.iter().any(is_usable)).then_some(Fault::Hidden { owner, name })
}

fn field<'t>(draft: &Draft, access: Node<'t>) -> Option<Fault<'t>> {
    let name =
        access.child(Role::Field).filter(|name| name.is(Kind::Name) && access.child_of(Kind::Super).is_none())?;
    let (receiver, is_on_class) = draft.receiver(access.child(Role::Object)?)?;
    let owner = receiver.class_name().filter(|class| draft.is_complete(class))?.clone();
    match draft.index.fields(&receiver).into_iter().find(|field| &*field.info.name == name.text()) {
        // The grammar reads `Map.Entry::getKey` and `Outer.super::run` as fields too.
        None if name.text() == "super" || draft.member_class(&owner, name.text()).is_some() => None,
        None => Some(Fault::Missing { owner, name, is_on_class }),
        Some(field) if !draft.may_use(field.info.flags, &field.declarer, access) => Some(Fault::Hidden { owner, name }),
        Some(field) => (is_on_class && !field.info.flags.is_static()).then_some(Fault::NotStatic { owner, name }),
    }
}

fn creation<'t>(draft: &Draft, new: Node<'t>) -> Option<Fault<'t>> {
    let class = draft.unit.facts.ty(new.child(Role::Type)?)?.class_name()?;
    let flags = draft.index.class(class)?.flags;
    let has_body = new.child_of(Kind::ClassBody).is_some();
    if flags.is_enum() || (flags.is_abstract() && !has_body) {
        return Some(Fault::Abstract(class.clone()));
    }
    if flags.is_interface() {
        return None;
    }
    let mut constructors = draft.constructors_of(class);
    constructors.retain(|constructor| draft.may_use(constructor.info.flags, class, new));
    if constructors.is_empty() {
        return Some(Fault::Constructor(class.clone()));
    }
    let arguments = draft.arguments_of(new);
    let is_accepted = constructors.iter().any(|constructor| draft.accepts(constructor, &arguments));
    (!is_accepted).then_some(Fault::Arguments(constructors))
}
