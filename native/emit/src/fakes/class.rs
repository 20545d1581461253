//! Collects the members of a fake, and writes its file.

use mockless_index::ClassIndex;
use mockless_java::marker::COMMENT;
use mockless_java::{fake, finals, imports};
use mockless_model::{ClassInfo, ClassName, MethodInfo, Type, TypeParam};

use super::Fake;
use crate::Style;
use crate::block_text::indented;
use crate::layout::{WIDTH, signature};
use crate::literal::escape_source;
use crate::margins::fitted;
use crate::names::variables::Variables;
use crate::scope::Scope;

pub struct Class<'a> {
    pub scope: Scope<'a>,
    pub name: &'a ClassName,
    interface: &'a ClassInfo,
    pub fields: Vec<String>,
    /// The constructors, and the methods with which a test sets up and inspects the fake.
    pub controls: Vec<String>,
    pub overrides: Vec<String>,
    pub helpers: Vec<String>,
    leaves_out: bool,
}

impl<'a> Class<'a> {
    pub fn new(index: &'a ClassIndex, style: &'a Style, name: &'a ClassName, interface: &'a ClassInfo) -> Self {
        let scope = Scope::new(index, style, name.package(), name.local());
        let (fields, controls, overrides, helpers) = Default::default();
        Class { scope, name, interface, fields, controls, overrides, helpers, leaves_out: false }
    }

    /// The fake's own type, with its type variables.
    pub fn own_type(&self) -> String {
        let names: Vec<&str> = self.interface.type_params.iter().map(|param| &*param.name).collect();
        let name = self.name.local();
        if names.is_empty() { name.to_owned() } else { format!("{name}<{}>", names.join(", ")) }
    }

    pub fn parameter_names(&self, method: &MethodInfo) -> Vec<String> {
        let mut names = Variables::default();
        names.reserve(["rows", "row", "saved", "kept", "calls", "failure"]);
        let mut params = method.params.clone();
        if method.name.ends_with("ById")
            && let [only] = params.as_mut_slice()
        {
            only.name = Some(if only.ty.is_class("java/lang/Iterable") { "ids" } else { "key" }.into());
        }
        names.parameters(&params)
    }

    pub fn implement(&mut self, method: &MethodInfo, names: &[String], throws: &[Type], body: &str) {
        if method.deprecated {
            self.scope.warn_deprecated();
        }
        let variables = self.type_params(&method.type_params);
        let space = if variables.is_empty() { "" } else { " " };
        let head = format!("public {variables}{space}{} {}", self.scope.ty(&method.returns), method.name);
        let mut parameters = Vec::new();
        for (at, (param, name)) in method.params.iter().zip(names).enumerate() {
            parameters.push(match &param.ty {
                Type::Array(element) if method.flags.is_varargs() && at + 1 == names.len() => {
                    if !crate::typed::is_reifiable(element) || element.has_variables() {
                        self.scope.warn("unchecked");
                    }
                    format!("{}... {name}", self.scope.ty(element))
                }
                other => format!("{} {name}", self.scope.ty(other)),
            });
        }
        let thrown: Vec<String> = throws.iter().map(|ty| self.scope.ty(ty)).collect();
        let throws = if thrown.is_empty() { String::new() } else { format!(" throws {}", thrown.join(", ")) };
        let annotation = self.scope.named("java/lang/Override");
        self.overrides.push(format!("    @{annotation}\n{}", method_text(&head, &parameters, &throws, body)));
    }

    /// Declares a constructor that hands its arguments to this one of the superclass, unless Java implies it.
    pub fn pass_on(&mut self, constructor: &MethodInfo) {
        if constructor.params.is_empty() && constructor.throws.is_empty() {
            return;
        }
        let names = self.parameter_names(constructor);
        let typed = constructor.params.iter().zip(&names).map(|(it, name)| format!("{} {name}", self.scope.ty(&it.ty)));
        let parameters: Vec<String> = typed.collect();
        let throws = if constructor.throws.is_empty() {
            String::new()
        } else {
            format!(" throws {}", self.scope.named("java/lang/Exception"))
        };
        let (head, body) = (format!("public {}", self.name.local()), format!("super({});", names.join(", ")));
        self.controls.push(method_text(&head, &parameters, &throws, &body));
    }

    /// Declares a list that starts empty, and a getter that returns a copy of it.
    pub fn list_with_getter(&mut self, visibility: &str, element: &Type, field: &str, getter: &str) {
        let list = self.scope.ty(&Type::Class(ClassName::new("java/util/List"), vec![element.clone()]));
        let new_list = self.scope.named("java/util/ArrayList");
        self.fields.push(format!("{visibility} final {list} {field} = new {new_list}<>();"));
        let body = format!("return new {new_list}<>({field});");
        self.controls.push(method_text(&format!("public {list} {getter}"), &[], "", &body));
    }

    /// Implements a method by throwing an `Error`, so that neither the code under test nor a generated test takes it
    /// for behaviour.
    pub fn leave_out(&mut self, method: &MethodInfo, names: &[String]) {
        self.leaves_out = true;
        self.implement(method, names, &[], "throw notFaked();");
    }

    pub fn finish(mut self, modifier: &str, superclass: Option<&Type>, purpose: &str) -> Fake {
        if self.leaves_out {
            let error = self.scope.named("java/lang/AssertionError");
            let body = format!("return new {error}(\"The fake does not implement this method yet\");");
            self.helpers.push(method_text(&format!("private static {error} notFaked"), &[], "", &body));
        }
        if self.scope.index.is_subclass(&self.interface.name, &ClassName::new("java/io/Serializable")) {
            self.scope.warn("serial");
        }
        let visibility = if self.interface.flags.is_public() { "public " } else { "" };
        let variables = self.type_params(&self.interface.type_params);
        let extends = superclass.map(|ty| format!(" extends {}", self.scope.ty(ty))).unwrap_or_default();
        let head = format!("{visibility}{modifier} class {}{variables}{extends}", self.name.local());
        let relation = if self.interface.flags.is_interface() { "implements" } else { "extends" };
        let implements = format!("{relation} {} {{", self.scope.ty(&self.interface.generic_type()));
        let gap = if head.len() + implements.len() < WIDTH { " " } else { "\n        " };
        let comment = fake::javadoc(&self.scope.class(&self.interface.name), purpose);
        let suppression = self.scope.take_suppression().map(|line| line + "\n").unwrap_or_default();

        let fields = Some(indented(&self.fields.join("\n"), 4)).filter(|fields| !fields.is_empty());
        let members: Vec<String> =
            fields.into_iter().chain(self.controls).chain(self.overrides).chain(self.helpers).collect();
        let mut imports = imports::block(self.scope.imports().iter(), self.scope.style.conventions.imports);
        imports.push_str(if imports.is_empty() { "" } else { "\n" });
        let style = self.scope.style;
        let class = format!(
            "{comment}\n{suppression}{head}{gap}{implements}\n{}}}\n",
            fitted(&finals::with_finals(&members.join("\n"), style.conventions.finals), &style.conventions)
        );
        let package = imports::package_line(self.name.package());
        let source = format!("{}{package}{imports}{COMMENT}\n{class}", style.header);
        Fake { class: self.name.clone(), source: style.line_ending.apply(&escape_source(&source, style.encoding)) }
    }

    fn type_params(&mut self, params: &[TypeParam]) -> String {
        let mut written = Vec::new();
        for param in params {
            let bounds = param.bounds.iter().filter(|bound| **bound != Type::object());
            let bounds: Vec<String> = bounds.map(|bound| self.scope.ty(bound)).collect();
            written.push(match bounds.is_empty() {
                true => param.name.to_string(),
                false => format!("{} extends {}", param.name, bounds.join(" & ")),
            });
        }
        if written.is_empty() { String::new() } else { format!("<{}>", written.join(", ")) }
    }
}

/// Lays out a method for the class body. `body` is indented from column 0.
pub fn method_text(head: &str, parameters: &[String], throws: &str, body: &str) -> String {
    if body.is_empty() {
        return signature(4, head, parameters, &format!("{throws} {{}}")).join("\n") + "\n";
    }
    format!("{}\n{}    }}\n", signature(4, head, parameters, &format!("{throws} {{")).join("\n"), indented(body, 8))
}
