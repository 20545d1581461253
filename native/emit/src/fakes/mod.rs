//! Small in-memory implementations of interfaces and classes that cannot run in a test, each in a file of its own that all tests share.
//! A fake repository keeps its objects ("rows") in a map. Any other method answers as a test has told it to.

mod answers;
mod class;
mod description;
mod property;
mod query;
mod store;

use mockless_index::{ClassIndex, Inherited};
use mockless_java::fake;
use mockless_model::{ClassInfo, ClassName, Member, MethodInfo, Origin, Type};

use crate::scope::class_in;
use crate::{Style, typed};
use answers::Answers;
use class::Class;
use store::Store;

const SPRING_DATA: &str = "org/springframework/data/repository/Repository";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fake {
    pub class: ClassName,
    pub source: String,
}

/// Where fakes go. Packages are in slash form.
#[derive(Clone, Copy)]
pub struct Places<'a> {
    pub package: &'a str,
    /// The package of the superclass that the fakes of all Spring Data repositories share.
    pub shared_package: &'a str,
}

/// Returns the fake of an interface or a class, preceded by its superclass if that is new too. It is empty if no fake can be written.
pub fn render_fakes(index: &ClassIndex, style: &Style, interface: &ClassName, places: Places) -> Vec<Fake> {
    let Some(interface) = index.class(interface).filter(|it| can_implement(index, it, places.package)) else {
        return Vec::new();
    };
    let Some(name) = free_name(index, places.package, &["Fake", "Stub"], &interface) else { return Vec::new() };
    let ty = interface.generic_type();
    let called = called_methods(index, &interface.name);
    let mut methods = overridden_methods(index, &interface, &called, places.package);
    let mut store = Store::of(index, &ty, &methods).filter(|_| interface.flags.is_interface());
    let mut fakes = Vec::new();
    let mut superclass = None;
    if let Some((library, store)) = library_repository(index, &interface).zip(store.as_mut())
        && let Some((base, file)) = shared_base(index, style, &library, places.shared_package)
    {
        methods.retain(|method| !index.is_subclass(&library.name, &method.declarer));
        // The superclass that release 0.1.0 wrote keeps no list of what was saved.
        store.lists_saved =
            index.class(&base).is_none_or(|it| it.methods.iter().any(|it| &*it.name == store::SAVE_HOOK));
        superclass = Some(Type::Class(base, vec![store.row.clone(), store.id.clone()]));
        fakes.extend(file);
    }

    let mut class = Class::new(index, style, &name, &interface);
    let mut answers = Answers::new(&interface, &name, store.is_none());
    if let Some(store) = &store {
        store.write_constructor(&mut class);
        store.write_ids(&mut class, superclass.is_some());
        if superclass.is_none() {
            store.write_storage(&mut class, "private", &methods);
        }
    }
    if let Some(constructor) = constructor_of_fake(&interface) {
        class.pass_on(constructor);
    }
    for Inherited { info: method, declarer } in &methods {
        let names = class.parameter_names(method);
        let is_called = called.is_empty() || is_among(method, &called, &methods);
        match store.as_ref().and_then(|store| store.body(&mut class.scope, method, &names)) {
            Some(body) => class.implement(method, &names, &[], &body),
            None if is_called => answers.implement(&mut class, method, &names),
            None if store.is_some() && *declarer != interface.name => class.leave_out(method, &names),
            None => answers::ignore(&mut class, &ty, method, &names),
        }
    }
    answers.finish(&mut class);
    let purpose = if store.is_some() { fake::KEEPS_ROWS } else { fake::ANSWERS };
    fakes.push(class.finish("final", superclass.as_ref(), purpose));
    fakes
}

/// Returns the superclass for fakes of Spring Data's interface `library`, and its file unless an earlier run wrote it.
fn shared_base(
    index: &ClassIndex,
    style: &Style,
    library: &ClassInfo,
    package: &str,
) -> Option<(ClassName, Option<Fake>)> {
    let is_ours = |name: &ClassName| {
        let has_hook = |class: &ClassInfo| class.methods.iter().any(|method| &*method.name == store::ID_HOOK);
        index.class(name).is_some_and(|class| class.origin == Origin::Test && has_hook(&class))
    };
    if let Some(written) = index.named(&format!("InMemory{}", library.simple_name())).into_iter().find(is_ours) {
        return Some((written, None));
    }
    let name = free_name(index, package, &["InMemory"], library)?;
    let ty = library.generic_type();
    let methods = index.abstract_methods(&ty);
    let store = Store::of(index, &ty, &methods)?;
    let mut class = Class::new(index, style, &name, library);
    store.write_storage(&mut class, "protected", &methods);
    store.declare_ids(&mut class);
    let mut left_out = Vec::new();
    for method in methods.iter().map(|method| &method.info) {
        let names = class.parameter_names(method);
        match store.body(&mut class.scope, method, &names) {
            Some(body) => class.implement(method, &names, &[], &body),
            None => left_out.push((method, names)),
        }
    }
    left_out.into_iter().for_each(|(method, names)| class.leave_out(method, &names));
    let file = class.finish("abstract", None, fake::KEEPS_ROWS_IN_ORDER);
    Some((name, Some(file)))
}

/// The largest of Spring Data's own interfaces that this one extends.
fn library_repository(index: &ClassIndex, interface: &ClassInfo) -> Option<std::sync::Arc<ClassInfo>> {
    let supertypes = index.supertypes(&interface.name).into_iter().filter_map(|name| index.class(&name));
    let repositories = supertypes.filter(|it| {
        it.name.as_str().starts_with("org/springframework/data/")
            && it.type_params.len() == 2
            && index.is_subclass(&it.name, &ClassName::new(SPRING_DATA))
    });
    let sized = repositories.map(|it| (index.abstract_methods(&it.generic_type()).len(), it));
    sized.filter(|(size, _)| *size > 0).max_by_key(|(size, _)| *size).map(|(_, it)| it)
}

fn can_implement(index: &ClassIndex, interface: &ClassInfo, package: &str) -> bool {
    let can_extend =
        || !interface.flags.is_final() && !interface.is_inner() && constructor_of_fake(interface).is_some();
    (interface.flags.is_interface() || can_extend())
        && !interface.flags.is_annotation()
        && interface.permitted.is_empty()
        && index.is_accessible(&interface.name, package)
        && index.abstract_methods(&interface.generic_type()).iter().all(|it| is_writable(index, &it.info, package))
}

fn is_writable(index: &ClassIndex, method: &MethodInfo, package: &str) -> bool {
    let mut types = method.params.iter().map(|it| &it.ty).chain([&method.returns]);
    types.all(|ty| typed::is_accessible(index, ty, package))
}

/// The constructor of a class that its fake calls.
pub fn constructor_of_fake(class: &ClassInfo) -> Option<&MethodInfo> {
    let usable =
        class.methods.iter().filter(|it| it.is_constructor() && !it.flags.is_private() && !it.flags.is_synthetic());
    usable.min_by_key(|it| (it.deprecated, !it.flags.is_public(), it.params.len()))
}

/// The abstract methods, and of a class also those that the project calls.
fn overridden_methods(
    index: &ClassIndex,
    class: &ClassInfo,
    called: &[Member],
    package: &str,
) -> Vec<Inherited<MethodInfo>> {
    let mut methods = index.abstract_methods(&class.generic_type());
    if !class.flags.is_interface() {
        let all = index.methods(&class.generic_type());
        let is_overridden = |Inherited { info, declarer }: &&Inherited<MethodInfo>| {
            let is_open = !info.flags.is_abstract() && !info.flags.is_final() && !info.flags.is_static();
            is_open
                && info.flags.is_visible(declarer, package)
                && is_among(info, called, &all)
                && is_writable(index, info, package)
        };
        methods.extend(all.iter().filter(is_overridden).cloned());
    }
    methods
}

/// Whether one of the calls is of this method. A call whose descriptor none of `all` has may be of any namesake.
fn is_among(method: &MethodInfo, calls: &[Member], all: &[Inherited<MethodInfo>]) -> bool {
    let is_exact =
        |call: &Member, method: &MethodInfo| call.name == method.name && call.descriptor == method.descriptor;
    let mut namesakes = calls.iter().filter(|call| call.name == method.name);
    namesakes.any(|call| is_exact(call, method) || !all.iter().any(|other| is_exact(call, &other.info)))
}

fn free_name(index: &ClassIndex, package: &str, prefixes: &[&str], interface: &ClassInfo) -> Option<ClassName> {
    let name = |prefix: &&str| class_in(package, &format!("{prefix}{}", interface.name.local().replace('$', "")));
    prefixes.iter().map(name).find(|name| index.class(name).is_none())
}

/// The methods of a class that other classes of the production code call.
pub fn called_methods(index: &ClassIndex, class: &ClassName) -> Vec<Member> {
    let is_production =
        |name: &ClassName| name != class && index.class(name).is_some_and(|it| it.origin == Origin::Project);
    let users = index.users(class).into_iter().filter(is_production).filter_map(|user| index.code(&user));
    let calls = users.flat_map(|code| code.methods.iter().flat_map(|it| it.calls.clone()).collect::<Vec<_>>());
    let is_its = |call: &Member| {
        !call.name.starts_with('<') && !call.owner.is("java/lang/Object") && index.is_subclass(class, &call.owner)
    };
    calls.filter(is_its).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}
