//! Fills a `@ConfigurationProperties` class from the settings, through its constructor or its setters.

use mockless_model::{ClassName, Literal, MethodInfo, Type};

use super::{Need, Nodes, Step};
use crate::components::{Point, constructor, find};
use crate::wiring::container::Choice;
use crate::wiring::expression::{Expression, element};
use crate::wiring::{lower_first, settings};

/// A class of settings may hold one of its own kind.
const DEEPEST_KEY: usize = 8;

impl Nodes<'_> {
    /// A missing value gets the parameter's default, or is made up.
    pub(super) fn bound_arguments(&mut self, constructor: &MethodInfo, prefix: &str) -> Vec<Expression> {
        let index = self.container.index;
        let mut args = Vec::new();
        for point in Point::of_method(constructor) {
            let key = format!("{prefix}.{}", point.name);
            let default = find(&point.annotations, &["DefaultValue"]).and_then(|it| it.text("value"));
            let value = self.bound(&key, &point.ty).or_else(|| settings::converted(index, &key, &default?, &point.ty));
            let value =
                value.or_else(|| settings::made_up(index, &key, &point.ty)).or_else(|| self.part(&key, &point.ty));
            args.push(value.unwrap_or(Expression::Literal(Literal::Null)));
        }
        args
    }

    /// Adds a step for each property that the settings have.
    pub(super) fn bind(&mut self, node: usize, prefix: &str) {
        let (index, ty) = (self.container.index, self.all[node].ty.clone());
        let mut methods = index.methods(&ty);
        methods.retain(|it| it.info.flags.is_public() && !it.info.flags.is_static() && it.info.type_params.is_empty());
        for method in &methods {
            let (info, owner) = (&method.info, &method.declarer);
            let Some(property) = info.name.strip_prefix("set").or_else(|| info.name.strip_prefix("get")) else {
                continue;
            };
            let key = format!("{prefix}.{}", lower_first(property));
            let has_setter = methods.iter().any(|it| *it.info.name == format!("set{property}"));
            match &info.params[..] {
                [param] if info.name.starts_with("set") => {
                    let Some(value) = self.bound(&key, &param.ty) else { continue };
                    let expression = Some(Expression::call(&ty, info, vec![Expression::Node(node), value]));
                    let need = self.need_of_setter(&info.member_of(owner));
                    self.all[node].steps.push(Step { need, expression, waiting: None });
                }
                // A part that has no setter exists already, and is filled in place.
                [] if !has_setter && self.is_part(&info.returns) && !self.keys_below(&key).is_empty() => {
                    let part = self.add(&lower_first(property), info.returns.clone(), key.clone());
                    self.all[part].making = Some(Expression::call(&ty, info, vec![Expression::Node(node)]));
                    self.all[part].class = info.returns.class_name().cloned();
                    self.bind(part, &key);
                    let expression = Some(Expression::Node(part));
                    let need = Need::Read(vec![lower_first(property).into()]);
                    self.all[node].steps.push(Step { need, expression, waiting: None });
                }
                _ => {}
            }
        }
    }

    /// The value that the settings have under this key.
    fn bound(&mut self, key: &str, ty: &Type) -> Option<Expression> {
        let (index, properties) = (self.container.index, self.container.properties);
        let name = key.rsplit('.').next().unwrap_or(key);
        if self.takes_path(name, ty) && !name.contains(['[', '-']) {
            let point = Point { name: name.to_owned(), ty: ty.clone(), annotations: Vec::new() };
            return Some(Expression::Node(self.node(Choice::Given(ty.clone()), &point)));
        }
        if settings::is_value(index, ty) {
            let is_there = properties.has(key) || properties.has(&format!("{key}[0]"));
            return settings::of_placeholder(index, properties, &format!("${{{key}}}"), ty).filter(|_| is_there);
        }
        if let Some(element) = element(ty) {
            let keys = (0..).map(|position| format!("{key}[{position}]"));
            let elements: Vec<Expression> = keys.map_while(|key| self.bound(&key, &element)).collect();
            return if elements.is_empty() { None } else { Expression::collection(ty, elements) };
        }
        if self.keys_below(key).is_empty() {
            return None;
        }
        if ty.is_class("java/util/Map") { self.map(key, ty) } else { self.part(key, ty) }
    }

    fn part(&mut self, key: &str, ty: &Type) -> Option<Expression> {
        let class = self.container.index.class(ty.class_name()?)?;
        if !self.is_part(ty) || !self.container.can_construct(&class) || key.split('.').count() > DEEPEST_KEY {
            return None;
        }
        let constructor = constructor(self.container.index, &class)?;
        let node = self.add(&lower_first(class.simple_name()), ty.clone(), key.to_owned());
        let args = self.bound_arguments(constructor, key);
        self.all[node].making = Some(Expression::call(ty, constructor, args));
        self.all[node].class = Some(class.name.clone());
        self.bind(node, key);
        Some(Expression::Node(node))
    }

    fn map(&mut self, key: &str, ty: &Type) -> Option<Expression> {
        let index = self.container.index;
        let [key_type, value_type] = ty.arguments() else { return None };
        let map = Type::Class(ClassName::new("java/util/LinkedHashMap"), ty.arguments().to_vec());
        let new = index.class(map.class_name()?)?.method("<init>", "()V")?.clone();
        let put = index.methods(&map).into_iter().find(|it| &*it.info.name == "put")?.info;
        let mut names = self.keys_below(key);
        if !settings::is_value(index, value_type) || element(value_type).is_some() {
            names = names.iter().filter_map(|it| it.split(['.', '[']).next().map(str::to_owned)).collect();
            names.dedup();
        }
        let node = self.add(key.rsplit('.').next()?, map.clone(), key.to_owned());
        self.all[node].making = Some(Expression::call(&map, &new, Vec::new()));
        for name in names {
            let entry =
                settings::converted(index, "", &name, key_type).zip(self.bound(&format!("{key}.{name}"), value_type));
            let expression =
                entry.map(|(name, value)| Expression::call(&map, &put, vec![Expression::Node(node), name, value]));
            self.all[node].steps.push(Step { need: Need::Always, expression, waiting: None });
        }
        Some(Expression::Node(node))
    }

    fn keys_below(&self, key: &str) -> Vec<String> {
        self.container.properties.keys_below(key).into_iter().map(str::to_owned).collect()
    }

    fn is_part(&self, ty: &Type) -> bool {
        let class = ty.class_name().and_then(|name| self.container.index.class(name));
        class.is_some_and(|it| self.container.is_own(&it) && !it.flags.is_enum())
    }
}
