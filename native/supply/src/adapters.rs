//! Finds the collaborators that need a fake although a class for them exists, because that class cannot run in a test:
//! it wants a broker, a mail server or another service. Where the code does not show that, the class is tried.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use mockless_emit::called_methods;
use mockless_jvm::worker::{Failure, Session, Worker};
use mockless_model::{ClassInfo, ClassName, Member, Origin, Type};
use mockless_module::Module;
use mockless_module::targets::Target;
use mockless_project::EngineError;
use mockless_search::{Reached, Subject, Trial};

use crate::collaborators::collaborators;
use crate::components::{Point, is_component, points};
use crate::properties::Properties;
use crate::wiring::container::{Choice, Container, is_named};
use crate::wiring::{self, expression, nodes, settings};

/// A library's class with such a name may well stand for something outside the process.
const OUTWARD_ENDINGS: [&str; 8] =
    ["Template", "Operations", "Client", "Sender", "Producer", "Publisher", "Gateway", "Channel"];
/// Calls into these libraries never leave the process, so they are no reason to try a class.
const INWARD_PACKAGES: [&str; 11] = [
    "org/slf4j/",
    "org/apache/logging/",
    "org/apache/commons/lang",
    "org/apache/commons/logging/",
    "org/apache/commons/collections",
    "org/springframework/util/",
    "org/springframework/beans/",
    "org/springframework/core/",
    "org/springframework/data/domain/",
    "com/google/common/",
    "com/fasterxml/",
];
const OUTWARD_JDK_CLASSES: [&str; 7] = [
    "java/net/Socket",
    "java/net/DatagramSocket",
    "java/net/URL",
    "java/net/http/HttpClient",
    "java/nio/channels/SocketChannel",
    "javax/net/",
    "java/lang/ProcessBuilder",
];

/// The types that need a fake, and what the user should know about that.
#[derive(Default)]
pub(crate) struct Unusable {
    pub types: BTreeSet<ClassName>,
    pub notes: Vec<String>,
}

/// `is_stored` says which types the embedded database supplies.
pub(crate) fn find(
    module: &Module,
    targets: &[Target],
    is_stored: &dyn Fn(&ClassName) -> bool,
) -> Result<Unusable, EngineError> {
    let (index, properties) = (&*module.index, Properties::read(module));
    let mut survey = Survey {
        module,
        is_stored,
        worker: None,
        seen: BTreeMap::new(),
        trials: BTreeMap::new(),
        found: Unusable::default(),
    };
    for name in &module.settings.search.fake_types {
        let mut named = index.named(name.rsplit(['.', '$']).next().unwrap_or_default());
        named.retain(|class| is_named(index, class, name) && !index.users(class).is_empty());
        if named.is_empty() {
            let note =
                format!("{{option:fakeTypes}} names {name}, which this module does not use. Check its spelling.");
            survey.found.notes.push(note);
        }
        let container = targets.first().map(|target| Container::new(module, &properties, &target.class));
        for (class, container) in
            named.iter().filter_map(|name| index.class(name)).filter_map(|it| Some((it, container.as_ref()?)))
        {
            survey.fake(container, &class)?;
        }
    }
    for target in targets {
        let Some(class) = index.class(&target.class) else { continue };
        let container = Container::new(module, &properties, &target.class);
        let mut wanted = Vec::new();
        if is_component(index, &class) {
            wanted = points(index, &class);
        } else {
            for it in collaborators(&Subject::new(index, &target.class)).into_iter().filter(|it| it.is_kept) {
                let is_port = it.class.origin == Origin::Project && it.class.flags.is_interface();
                let has_one_class = || index.subtypes(&it.class.name).len() == 1;
                if (is_port && has_one_class()) || is_outward(&it.class) {
                    wanted.push(Point { name: String::new(), ty: it.ty, annotations: Vec::new() });
                }
            }
        }
        for point in wanted {
            survey.visit(&container, &point, &class.name)?;
        }
    }
    Ok(survey.found)
}

/// What a test gets for a field or parameter.
#[derive(Clone, Copy, PartialEq)]
enum Filling {
    /// A setting, or one of a framework's plain objects.
    Plain,
    /// A bean of the project, or its fake, or a library's object that works.
    Bean,
    /// A library's object that cannot run. If `is_faked`, it gets a fake.
    Outside { is_faked: bool },
}

struct Survey<'a> {
    module: &'a Module<'a>,
    is_stored: &'a dyn Fn(&ClassName) -> bool,
    worker: Option<Worker<'a>>,
    /// By the wanted class and what was chosen for it.
    seen: BTreeMap<(ClassName, Option<ClassName>), Filling>,
    trials: BTreeMap<ClassName, Trial>,
    found: Unusable,
}

impl Survey<'_> {
    fn visit(&mut self, container: &Container, point: &Point, holder: &ClassName) -> Result<Filling, EngineError> {
        let index = container.index;
        let point = &Point { ty: expression::element(&point.ty).unwrap_or_else(|| point.ty.clone()), ..point.clone() };
        let Some(wanted) = point.ty.class_name().and_then(|name| index.class(name)) else { return Ok(Filling::Plain) };
        if point.is_setting() || settings::is_value(index, &point.ty) {
            return Ok(Filling::Plain);
        }
        if (self.is_stored)(&wanted.name) {
            return Ok(Filling::Bean);
        }
        let choice = container.choose(point, holder);
        let chosen = match &choice {
            Some(Choice::Plain(_)) => return Ok(Filling::Plain),
            Some(Choice::Class(class) | Choice::Factory(class, _)) => Some(class.name.clone()),
            _ => None,
        };
        let key = (wanted.name.clone(), chosen);
        if let Some(known) = self.seen.get(&key) {
            return Ok(*known);
        }
        self.seen.insert(key.clone(), Filling::Bean);
        let is_own = container.is_own(&wanted);
        let filling = match choice {
            _ if wanted.origin == Origin::Jdk && choice.is_none() => match wanted.name.as_str() {
                "javax/sql/DataSource" | "java/net/http/HttpClient" => Filling::Outside { is_faked: false },
                _ => Filling::Plain,
            },
            Some(Choice::Class(class)) if container.is_own(&class) => {
                self.visit_class(container, &wanted, class, holder)?
            }
            Some(Choice::Factory(owner, method)) if is_own || wanted.origin == Origin::Jdk => {
                let mut has_outside = false;
                for point in Point::of_method(&method).into_iter().chain(points(index, &owner)) {
                    has_outside |= self.visit(container, &point, &owner.name)? == Filling::Outside { is_faked: false };
                }
                if has_outside
                    || self.trial(container, &wanted, Choice::Factory(owner, method), holder)?.blocked.is_some()
                {
                    self.fake(container, &wanted)?;
                }
                Filling::Bean
            }
            Some(choice @ (Choice::Class(_) | Choice::Factory(..))) => {
                let trial = self.trial(container, &wanted, choice, holder)?;
                if trial.blocked.is_none() && trial.has_worked {
                    Filling::Bean
                } else {
                    Filling::Outside { is_faked: self.fake(container, &wanted)? }
                }
            }
            Some(Choice::Fake(_)) if !is_own => Filling::Outside { is_faked: true },
            Some(_) => Filling::Bean,
            None if is_own => {
                if wanted.flags.is_interface() {
                    self.fake(container, &wanted)?;
                }
                Filling::Bean
            }
            None if wanted.flags.is_interface() || is_outward(&wanted) => {
                Filling::Outside { is_faked: self.fake(container, &wanted)? }
            }
            None => Filling::Bean,
        };
        self.seen.insert(key, filling);
        Ok(filling)
    }

    /// Visits what a class of the project needs. If it is only a way to the outside, then `port` gets a fake.
    fn visit_class(
        &mut self,
        container: &Container,
        port: &Arc<ClassInfo>,
        class: Arc<ClassInfo>,
        holder: &ClassName,
    ) -> Result<Filling, EngineError> {
        if crate::components::settings_prefix(&class.annotations).is_some() {
            return Ok(Filling::Plain);
        }
        let mut fillings = Vec::new();
        for point in points(container.index, &class) {
            fillings.push(self.visit(container, &point, &class.name)?);
        }
        fillings.retain(|it| *it != Filling::Plain);
        let has = |filling: Filling| fillings.contains(&filling);
        let needs_fake = if has(Filling::Outside { is_faked: false }) {
            true
        } else if has(Filling::Outside { is_faked: true }) {
            port.flags.is_interface() && !has(Filling::Bean)
        } else {
            let may_leave = class.origin != Origin::Test && !has(Filling::Bean) && may_leave_process(container, &class);
            may_leave && self.trial(container, port, Choice::Class(class.clone()), holder)?.blocked.is_some()
        };
        if needs_fake && self.fake(container, port)? {
            let (class, port) = (&class.name, port.simple_name());
            self.found.notes.push(format!("{class} needs something outside the test, so its users get a fake {port}."));
        }
        Ok(Filling::Bean)
    }

    /// Asks for a fake of the class, and for those that this fake needs. Returns whether it can have one.
    fn fake(&mut self, container: &Container, class: &Arc<ClassInfo>) -> Result<bool, EngineError> {
        let index = container.index;
        if class.origin == Origin::Jdk || class.flags.is_final() {
            return Ok(false);
        }
        if !self.found.types.insert(class.name.clone()) {
            return Ok(true);
        }
        let constructor = mockless_emit::constructor_of_fake(class).filter(|_| !class.flags.is_interface());
        for point in constructor.map(Point::of_method).unwrap_or_default() {
            self.visit(container, &point, &class.name)?;
        }
        let called = called_methods(container.index, &class.name);
        let results = called.iter().filter_map(|call| index.resolve_method(call)).map(|it| it.info.returns);
        for view in results.filter_map(|ty: Type| index.class(ty.class_name().filter(|it| nodes::is_view(it))?)) {
            self.fake(container, &view)?;
        }
        Ok(true)
    }

    /// Makes the object under the guard, and calls those of its methods that the project calls.
    fn trial(
        &mut self,
        container: &Container,
        wanted: &ClassInfo,
        choice: Choice,
        holder: &ClassName,
    ) -> Result<Trial, EngineError> {
        if let Some(known) = self.trials.get(&wanted.name) {
            return Ok(known.clone());
        }
        let (module, mut methods) = (self.module, called_methods(container.index, &wanted.name));
        // The index knows only the project's own callers, and the holder may be of another module.
        let code = container.index.code(holder).unwrap_or_default();
        let is_its = |call: &&Member| call.owner == wanted.name && !call.name.starts_with('<');
        if methods.is_empty() {
            methods = code.methods.iter().flat_map(|it| &it.calls).filter(is_its).cloned().collect();
        }
        if methods.is_empty() {
            return Ok(Trial { has_worked: true, blocked: None });
        }
        let blocks = wiring::blocks_to_try(container, choice, &methods);
        let mut trial = Trial::default();
        let mut subject = Subject::new(container.index, &container.target);
        let compiled = crate::compile_blocks(module, &mut subject, blocks)?;
        if compiled.len() == 2 {
            let worker = self.worker.get_or_insert_with(|| Worker::new(module.settings, module.cancel, 0));
            worker.warm_up()?;
            let mut session = Session::new(worker, subject.target_classes.clone());
            match session.load() {
                Ok(loaded) if !loaded.initializer_hangs => {
                    session.add_blocks(compiled);
                    let seed = module.seed(&wanted.name);
                    trial = mockless_search::try_bean(&subject, &loaded.layout, &mut session, seed, &methods)
                        .unwrap_or_default();
                }
                Err(Failure::Fatal(error)) => return Err(error),
                _ => {}
            }
            if let Some(Failure::Fatal(error)) = session.failure {
                return Err(error);
            }
        }
        tracing::debug!(class = wanted.name.as_str(), ?trial, "tried a collaborator");
        self.trials.insert(wanted.name.clone(), trial.clone());
        Ok(trial)
    }
}

fn is_outward(class: &ClassInfo) -> bool {
    class.origin == Origin::Dependency && OUTWARD_ENDINGS.iter().any(|it| class.simple_name().ends_with(it))
}

/// Whether the code of the class calls a library that might go outside the process, or the JDK's ways to do so.
fn may_leave_process(container: &Container, class: &ClassInfo) -> bool {
    let methods: Vec<Member> = class.methods.iter().map(|method| method.member_of(&class.name)).collect();
    Reached::from(container.index, &methods, &[], &container.target).calls.iter().any(|call| {
        let starts_with = |prefixes: &[&str]| prefixes.iter().any(|it| call.owner.as_str().starts_with(it));
        container.index.class(&call.owner).is_some_and(|owner| match owner.origin {
            Origin::Jdk => starts_with(&OUTWARD_JDK_CLASSES) && !owner.name.local().ends_with("coder"),
            _ => !container.is_own(&owner) && !starts_with(&INWARD_PACKAGES),
        })
    })
}
