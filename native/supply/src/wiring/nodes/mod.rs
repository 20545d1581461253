//! Works out which beans a test needs. Each is a node, and gets only the fields that the code under test can come to read.

mod binding;

use std::sync::Arc;

use mockless_model::{ClassInfo, ClassName, Literal, Member, MethodInfo, Op, OpKind, Type};
use mockless_search::Reached;

use super::container::{Choice, Container};
use super::expression::{Expression, element};
use super::{lower_first, settings};
use crate::components::{self, INJECTIONS, Point, annotated_methods, bindings, constructor, injected_fields};

/// A graph stops growing here. What is then missing is left to the search.
const MOST_NODES: usize = 120;

pub struct Nodes<'c> {
    pub container: &'c Container<'c>,
    pub all: Vec<Node>,
    pub roots: Vec<usize>,
    /// The methods that run in every test, such as constructors.
    pub starts: Vec<Member>,
}

pub struct Node {
    pub name: String,
    pub ty: Type,
    /// The class whose code runs when the bean is called, if that is the project's or a fake.
    pub class: Option<ClassName>,
    /// Tells it from every other bean.
    key: String,
    /// `None` if the bean is a parameter of the graph.
    pub making: Option<Expression>,
    pub steps: Vec<Step>,
    /// Whether a test may use it. A configuration class or a part of the settings only serves other beans.
    pub is_offered: bool,
}

/// Something that is done to a bean once it exists.
pub struct Step {
    pub need: Need,
    /// `None` until some code is found to need the step.
    pub expression: Option<Expression>,
    waiting: Option<Waiting>,
}

pub enum Need {
    Always,
    /// The step is needed if one of these fields is read.
    Read(Vec<Arc<str>>),
    /// The step is needed if the bean's method of this name is called.
    Called(Arc<str>),
}

enum Waiting {
    Field(ClassName, mockless_model::FieldInfo),
    Method(MethodInfo),
    /// A setter of a fake, which makes a method return another fake.
    View(MethodInfo),
}

impl<'c> Nodes<'c> {
    pub fn new(container: &'c Container<'c>) -> Self {
        Nodes { container, all: Vec::new(), roots: Vec::new(), starts: Vec::new() }
    }

    pub fn add_root(&mut self, choice: Choice) {
        let ty = match &choice {
            Choice::Class(class) | Choice::Fake(class) => class.generic_type(),
            Choice::Factory(_, method) => method.returns.clone(),
            Choice::Given(ty) => ty.clone(),
            Choice::Plain(block) => block.returns.clone(),
        };
        let simple = ty.class_name().and_then(|it| it.local().rsplit('$').next()).unwrap_or("bean");
        let name = lower_first(simple.strip_suffix("Impl").unwrap_or(simple));
        let node = self.node(choice, &Point { name, ty, annotations: Vec::new() });
        self.roots.push(node);
    }

    /// Injects whatever these methods can come to read, and what the new beans need for that in their turn.
    pub fn inject_for(&mut self, entries: &[Member]) {
        loop {
            let reached = self.reached(entries);
            let mut has_grown = false;
            for node in 0..self.all.len() {
                for step in 0..self.all[node].steps.len() {
                    if !self.all[node].needs(&self.all[node].steps[step], &reached, self.container) {
                        continue;
                    }
                    if let Some(waiting) = self.all[node].steps[step].waiting.take() {
                        self.all[node].steps[step].expression = self.injection(node, waiting);
                        has_grown = true;
                    }
                }
            }
            if !has_grown {
                return;
            }
        }
    }

    pub fn reached(&self, entries: &[Member]) -> Reached {
        let classes: Vec<ClassName> = self.all.iter().filter_map(|node| node.class.clone()).collect();
        Reached::from(self.container.index, &[entries, &self.starts].concat(), &classes, &self.container.target)
    }

    fn injection(&mut self, node: usize, waiting: Waiting) -> Option<Expression> {
        let (ty, package) = (self.all[node].ty.clone(), self.container.target.package());
        let holder = ty.class_name()?.clone();
        match waiting {
            Waiting::Field(owner, field) => {
                let is_visible =
                    field.flags.is_visible(&owner, package) && self.all[node].class.as_ref() == Some(&holder);
                if !is_visible && !self.container.may_reflect {
                    return None;
                }
                if let Some(repository) = self.hidden_repository(&field.ty) {
                    return Some(Expression::set_field(node, &field.name, repository));
                }
                let value = self.fill(&Point::of_field(&field), &holder);
                if !is_visible {
                    return Some(Expression::set_field(node, &field.name, value));
                }
                let op = Op::new(OpKind::SetField(field.member_of(&holder)), vec![ty, field.ty], &Type::Void);
                Some(Expression::Op(op, vec![Expression::Node(node), value]))
            }
            Waiting::Method(method) => {
                let mut args = vec![Expression::Node(node)];
                args.extend(self.arguments(&method, &holder));
                Some(Expression::call(&ty, &method, args))
            }
            Waiting::View(setter) => {
                let view = setter.params[0].ty.clone();
                let name = lower_first(view.class_name()?.local());
                let choice = self.container.fake(view.class_name()?)?;
                let view = self.node(choice, &Point { name, ty: view, annotations: Vec::new() });
                Some(Expression::call(&ty, &setter, vec![Expression::Node(node), Expression::Node(view)]))
            }
        }
    }

    fn hidden_repository(&mut self, ty: &Type) -> Option<Expression> {
        let block = self.container.hidden_repository(ty)?.clone();
        let point = Point { name: "database".to_owned(), ty: block.params[0].ty.clone(), annotations: Vec::new() };
        let database = self.node(Choice::Given(point.ty.clone()), &point);
        Some(Expression::of_block(block, vec![Expression::Node(database)]))
    }

    fn arguments(&mut self, method: &MethodInfo, holder: &ClassName) -> Vec<Expression> {
        Point::of_method(method).iter().map(|point| self.fill(point, holder)).collect()
    }

    /// The value for a field or a parameter.
    fn fill(&mut self, point: &Point, holder: &ClassName) -> Expression {
        let (container, index) = (self.container, self.container.index);
        let is_file = self.takes_path(&point.name, &point.ty);
        let setting = match point.placeholder() {
            _ if is_file => None,
            Some(text) => settings::of_placeholder(index, container.properties, &text, &point.ty),
            None if settings::is_value(index, &point.ty) => settings::made_up(index, &point.name, &point.ty),
            None => None,
        };
        if let Some(setting) = setting {
            return setting;
        }
        let is_bean = !point.is_setting() && !is_file && self.all.len() < MOST_NODES;
        if let Some(ty) = element(&point.ty).filter(|_| is_bean) {
            let choices = container.all(&Point { ty: ty.clone(), ..point.clone() }, holder);
            let mut elements = Vec::new();
            for choice in choices {
                let own = if let Choice::Class(class) = &choice { Some(class.name.clone()) } else { None };
                let name = lower_first(own.as_ref().or(ty.class_name()).map_or("bean", |it| it.local()));
                elements.push(Expression::Node(self.node(choice, &Point { name, ty: ty.clone(), ..point.clone() })));
            }
            return Expression::collection(&point.ty, elements).unwrap_or(Expression::Literal(Literal::Null));
        }
        let choice = if is_bean { container.choose(point, holder) } else { None };
        let is_writable = !point.ty.any(&mut |part| match part {
            Type::Class(name, _) => !index.is_accessible(name, container.target.package()),
            other => matches!(other, Type::Variable(_)),
        });
        match choice.or_else(|| is_writable.then(|| Choice::Given(point.ty.clone()))) {
            Some(choice) => Expression::Node(self.node(choice, point)),
            None => Expression::Literal(Literal::Null),
        }
    }

    /// Whether a setting is to be a path in the test's temporary folder, and so a parameter of the graph.
    fn takes_path(&self, name: &str, ty: &Type) -> bool {
        let is_text = *ty == Type::string() && self.container.opens_files && mockless_search::names_a_file(name);
        is_text || ty.is_class("java/io/File") || ty.is_class("java/nio/file/Path")
    }

    /// The node of a choice, which is added unless the graph has it already.
    fn node(&mut self, choice: Choice, point: &Point) -> usize {
        let (ty, key) = match &choice {
            Choice::Given(ty) if settings::is_value(self.container.index, ty) => (ty.clone(), point.name.clone()),
            Choice::Given(ty) => (ty.clone(), format!("{ty:?}")),
            Choice::Plain(block) => (block.returns.clone(), format!("{:?}", block.returns)),
            Choice::Class(class) => (class.generic_type(), class.name.to_string()),
            Choice::Fake(fake) => {
                let ty = type_of_fake(fake, &point.ty);
                (ty.clone(), format!("{ty:?}"))
            }
            Choice::Factory(owner, method) => (method.returns.clone(), format!("{}#{}", owner.name, method.name)),
        };
        if let Some(known) = self.all.iter().position(|node| node.key == key) {
            return known;
        }
        let node = self.add(&point.name, ty, key);
        self.all[node].is_offered = !matches!(choice, Choice::Given(_));
        match choice {
            Choice::Given(_) => {}
            Choice::Plain(block) => self.all[node].making = Some(Expression::of_block(block, Vec::new())),
            Choice::Class(class) => self.construct(node, &class),
            Choice::Fake(fake) => self.construct_fake(node, &fake),
            Choice::Factory(owner, method) => self.call_factory(node, owner, &method),
        }
        node
    }

    fn add(&mut self, name: &str, ty: Type, key: String) -> usize {
        self.all.push(Node {
            name: name.to_owned(),
            ty,
            class: None,
            key,
            making: None,
            steps: Vec::new(),
            is_offered: false,
        });
        self.all.len() - 1
    }

    fn construct(&mut self, node: usize, class: &ClassInfo) {
        let Some(constructor) = constructor(self.container.index, class) else { return };
        let prefix = components::settings_prefix(&class.annotations);
        let args = match &prefix {
            Some(prefix) => self.bound_arguments(constructor, prefix),
            None => self.arguments(constructor, &class.name),
        };
        self.all[node].making = Some(Expression::call(&class.generic_type(), constructor, args));
        if self.container.is_own(class) {
            self.starts.push(constructor.member_of(&class.name));
            self.prepare(node, class, prefix);
        }
    }

    fn call_factory(&mut self, node: usize, owner: Arc<ClassInfo>, method: &MethodInfo) {
        let (owner_type, mut args) = (owner.generic_type(), Vec::new());
        if !method.flags.is_static() {
            let (name, count) = (lower_first(owner.simple_name()), self.all.len());
            let point = Point { name, ty: owner_type.clone(), annotations: Vec::new() };
            let configuration = self.node(Choice::Class(owner.clone()), &point);
            self.all[configuration].is_offered &= configuration < count;
            args.push(Expression::Node(configuration));
        }
        args.extend(self.arguments(method, &owner.name));
        self.all[node].making = Some(Expression::call(&owner_type, method, args));
        self.starts.push(method.member_of(&owner.name));

        let (index, declared) = (self.container.index, method.returns.class_name());
        let calls = index.calls(&method.member_of(&owner.name));
        let made = calls.iter().filter(|call| &*call.name == "<init>").map(|call| &call.owner);
        let made = made.filter(|made| declared.is_some_and(|it| index.is_subclass(made, it))).chain(declared).next();
        if let Some(class) = made.and_then(|name| index.class(name)).filter(|it| self.container.is_own(it)) {
            self.prepare(node, &class, components::settings_prefix(&method.annotations));
        }
    }

    /// Lists what a container would do with a new object of the class.
    fn prepare(&mut self, node: usize, class: &ClassInfo, prefix: Option<String>) {
        let (index, package) = (self.container.index, self.container.target.package());
        self.all[node].class = Some(class.name.clone());
        let step = |need: Need, waiting: Waiting| Step { need, expression: None, waiting: Some(waiting) };
        let mut fields = injected_fields(index, class);
        // A constructor can only be given null for a type that the test cannot name, so its field is set afterwards.
        for field in class.fields.iter().filter(|it| self.container.hidden_repository(&it.ty).is_some()) {
            if !field.flags.is_static() && fields.iter().all(|(_, injected)| injected.name != field.name) {
                fields.push((class.name.clone(), field.clone()));
            }
        }
        for (owner, field) in fields {
            self.all[node].steps.push(step(Need::Read(vec![field.name.clone()]), Waiting::Field(owner, field)));
        }
        if self.all[node].ty.class_name() != Some(&class.name) {
            return;
        }
        if let Some(prefix) = prefix {
            self.bind(node, &prefix);
        }
        let callable = |names: &[&str]| {
            let methods = annotated_methods(index, class, names).into_iter();
            methods.filter(|(owner, method)| method.flags.is_visible(owner, package) && method.type_params.is_empty())
        };
        for (owner, setter) in callable(&INJECTIONS) {
            let need = self.need_of_setter(&setter.member_of(&owner));
            self.all[node].steps.push(step(need, Waiting::Method(setter)));
        }
        let mut starters: Vec<MethodInfo> = callable(&["PostConstruct"]).map(|(_, method)| method).collect();
        if index.is_subclass(&class.name, &ClassName::new("org/springframework/beans/factory/InitializingBean")) {
            starters.extend(class.method("afterPropertiesSet", "()V").cloned());
        }
        for starter in starters {
            self.starts.push(starter.member_of(&class.name));
            self.all[node].steps.push(step(Need::Always, Waiting::Method(starter)));
        }
    }

    /// A setter that only stores its argument is needed only if that is read.
    fn need_of_setter(&self, setter: &Member) -> Need {
        let code = self.container.index.code(&setter.owner);
        match code.as_ref().and_then(|code| code.method(&setter.name, &setter.descriptor)) {
            Some(body) if body.calls.is_empty() => Need::Read(body.writes.iter().map(|it| it.name.clone()).collect()),
            _ => Need::Always,
        }
    }

    fn construct_fake(&mut self, node: usize, fake: &ClassInfo) {
        let (index, ty) = (self.container.index, self.all[node].ty.clone());
        let Some(mut constructor) = constructor(index, fake).cloned() else { return };
        constructor.params.iter_mut().for_each(|param| param.ty = param.ty.substitute(&bindings(fake, &ty)));
        // The fake of a class takes what that class takes, so go by the annotations there.
        let real = fake.superclass.as_ref().and_then(Type::class_name).and_then(|name| index.class(name));
        if let Some(real) = real.as_ref().and_then(|real| real.method("<init>", &constructor.descriptor)) {
            for (param, real) in constructor.params.iter_mut().zip(&real.params) {
                param.annotations.clone_from(&real.annotations);
            }
        }
        let args = match &constructor.params[..] {
            [rows] if constructor.flags.is_varargs() => Vec::from_iter(Expression::collection(&rows.ty, Vec::new())),
            _ => self.arguments(&constructor, &fake.name),
        };
        self.all[node].making = Some(Expression::call(&ty, &constructor, args));
        self.all[node].class = Some(fake.name.clone());
        for setter in index.methods(&ty).into_iter().map(|it| it.info) {
            if let (Some(method), [view]) = (setter.name.strip_suffix("Returns"), &setter.params[..])
                && view.ty.class_name().is_some_and(is_view)
            {
                let need = Need::Called(method.into());
                self.all[node].steps.push(Step { need, expression: None, waiting: Some(Waiting::View(setter)) });
            }
        }
    }
}

impl Node {
    pub fn needs(&self, step: &Step, reached: &Reached, container: &Container) -> bool {
        let Some(class) = &self.class else { return true };
        match &step.need {
            Need::Always => true,
            Need::Read(fields) => fields.iter().any(|field| reached.reading(container.index, class, field).is_some()),
            Need::Called(name) => {
                reached.calls.iter().any(|call| call.name == *name && container.index.is_subclass(class, &call.owner))
            }
        }
    }
}

/// Whether the type is a part of a template that does its work, as `opsForValue()` gives one.
pub fn is_view(class: &ClassName) -> bool {
    class.local().ends_with("Operations")
}

/// A fake has the type variables of what it stands in for.
fn type_of_fake(fake: &ClassInfo, wanted: &Type) -> Type {
    let argument = |(position, param): (usize, &mockless_model::TypeParam)| match wanted.arguments().get(position) {
        Some(Type::Wildcard) | None => param.bounds[0].erased(),
        Some(given) => given.without_wildcard(),
    };
    Type::Class(fake.name.clone(), fake.type_params.iter().enumerate().map(argument).collect())
}
