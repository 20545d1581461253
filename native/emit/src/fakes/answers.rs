//! Writes the methods of a fake that return or throw what a test has told them to.

use mockless_model::{ClassInfo, ClassName, Code, MethodInfo, Type, is_question};

use super::class::{Class, method_text};
use crate::helpers::{subclass, text};
use crate::names::variables::Variables;
use crate::names::words::capitalised;

pub struct Answers {
    own: Type,
    /// The names that the fields and their setters have taken.
    names: Variables,
    /// Whether the fake lists its calls. A repository does not, since its rows show what happened.
    remembers: bool,
    has_calls: bool,
}

impl Answers {
    pub fn new(interface: &ClassInfo, name: &ClassName, remembers: bool) -> Answers {
        let mut names = Variables::default();
        names.reserve(interface.methods.iter().map(|method| &*method.name).chain([name.local()]));
        Answers { own: interface.generic_type(), names, remembers, has_calls: false }
    }

    pub fn implement(&mut self, class: &mut Class, method: &MethodInfo, names: &[String]) {
        let mut body = String::new();
        if self.remembers {
            self.has_calls = true;
            let only_asks = method.returns != Type::Void && is_question(&method.name);
            for (position, name) in names.iter().enumerate() {
                if !only_asks && !is_plain(class, &method.params[position].ty) {
                    body += &format!("{}.add({name});\n", self.argument_list(class, method, position, name));
                }
            }
            body += &format!("remember({});\n", description(class, method, names));
        }
        // A fake's `close` does not declare `Exception`, since javac warns of such a method.
        let declared = method.throws.iter().filter(|ty| ty.class_name().is_some() && &*method.name != "close");
        let throws: Vec<Type> = declared.take(1).cloned().collect();
        for exception in &throws {
            let field = self.setting(class, method, exception, ["Failure", "Throws"], "");
            body += &format!("if ({field} != null) {{\n    throw {field};\n}}\n");
        }
        if method.returns != Type::Void {
            let value = default_value(class, &self.own, &method.returns);
            let result = match value == "this" || method.returns.any(&mut |part| is_variable_of(method, part)) {
                true => value,
                false => self.setting(class, method, &method.returns, ["Result", "Returns"], &value),
            };
            body += &format!("return {result};");
        }
        class.implement(method, names, &throws, &body);
    }

    pub fn finish(mut self, class: &mut Class) {
        if !self.has_calls {
            return;
        }
        let list = class.scope.ty(&Type::Class(ClassName::new("java/util/List"), vec![Type::string()]));
        let (new_list, string) = (class.scope.named("java/util/ArrayList"), class.scope.ty(&Type::string()));
        let exception = class.scope.named("java/lang/RuntimeException");
        class.fields.insert(0, format!("private final {list} calls = new {new_list}<>();"));
        class.fields.push(format!("private {exception} failure;"));
        let head = format!("public {} {}", class.own_type(), self.names.fresh("failingWith"));
        let body = "this.failure = failure;\nreturn this;";
        class.controls.push(method_text(&head, &[format!("{exception} failure")], "", body));
        let head = format!("public {list} {}", self.names.fresh("getCalls"));
        class.controls.push(method_text(&head, &[], "", &format!("return new {new_list}<>(calls);")));
        let body = "calls.add(call);\nif (failure != null) {\n    throw failure;\n}";
        class.helpers.push(method_text("private void remember", &[format!("{string} call")], "", body));
    }

    /// Declares the list of the objects that were passed for one parameter, and its getter. Returns the field's name.
    fn argument_list(&mut self, class: &mut Class, method: &MethodInfo, position: usize, name: &str) -> String {
        let is_only_object = method.params.iter().filter(|param| !is_plain(class, &param.ty)).count() == 1;
        let which = if is_only_object { String::new() } else { capitalised(name) };
        let field = self.names.fresh(&format!("{}{which}Arguments", method.name));
        let ty = &method.params[position].ty;
        let element = if ty.any(&mut |part| is_variable_of(method, part)) { Type::object() } else { ty.clone() };
        class.list_with_getter("private", &element, &field, &self.names.fresh(&format!("get{}", capitalised(&field))));
        field
    }

    /// Declares a field and its setter, which are named for `method` and one of `words` each. Returns the field's name.
    fn setting(
        &mut self,
        class: &mut Class,
        method: &MethodInfo,
        ty: &Type,
        words: [&str; 2],
        initial: &str,
    ) -> String {
        let [field, setter] = words.map(|word| self.names.fresh(&format!("{}{word}", method.name)));
        let is_implied = ["", "null"].contains(&initial) || (!ty.is_reference() && ty.unboxed().is_some());
        let initial = match ty.unboxed().filter(|_| initial == "0") {
            _ if is_implied => String::new(),
            Some(primitive) if primitive.keyword() != "int" => format!(" = ({}) 0", primitive.keyword()),
            _ => format!(" = {initial}"),
        };
        let (ty, value) = (class.scope.ty(ty), words[0].to_lowercase());
        class.fields.push(format!("private {ty} {field}{initial};"));
        let head = format!("public {} {setter}", class.own_type());
        let body = format!("{field} = {value};\nreturn this;");
        class.controls.push(method_text(&head, &[format!("{ty} {value}")], "", &body));
        field
    }
}

/// Implements a method that the project never calls, with a default result.
pub fn ignore(class: &mut Class, own: &Type, method: &MethodInfo, names: &[String]) {
    let body = match &method.returns {
        Type::Void => String::new(),
        ty => format!("return {};", default_value(class, own, ty)),
    };
    class.implement(method, names, &[], &body);
}

fn default_value(class: &mut Class, own: &Type, ty: &Type) -> String {
    let mut code = Code::default();
    subclass::default_value(&mut code, own, ty);
    text::with_types(&mut class.scope, &code, Vec::new())
}

fn is_variable_of(method: &MethodInfo, ty: &Type) -> bool {
    matches!(ty, Type::Variable(name) if method.type_params.iter().any(|param| param.name == *name))
}

/// Whether the text of such a value shows all of it, and is the same in every run.
fn is_plain(class: &Class, ty: &Type) -> bool {
    let is_value = |name: &ClassName| {
        ["java/math", "java/time"].contains(&name.package())
            || name.is("java/util/UUID")
            || class.scope.index.class(name).is_some_and(|class| class.flags.is_enum())
    };
    ty.unboxed().is_some() || *ty == Type::string() || ty.class_name().is_some_and(is_value)
}

/// Writes the text by which a call is remembered, such as `"send(" + to + ")"`. It names only the plain arguments.
fn description(class: &Class, method: &MethodInfo, names: &[String]) -> String {
    let shown = method.params.iter().zip(names).filter(|(param, _)| is_plain(class, &param.ty));
    let shown: Vec<&str> = shown.map(|(_, name)| name.as_str()).collect();
    match shown.is_empty() {
        true => format!("\"{}\"", method.name),
        false => format!("\"{}(\" + {} + \")\"", method.name, shown.join(" + \", \" + ")),
    }
}
