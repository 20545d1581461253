//! Writes the methods of a fake that return or throw what a test has told them to.

use mockless_model::{ClassInfo, ClassName, Code, MethodInfo, Type, is_question};

use super::class::{Class, method_text};
use super::description;
use crate::block_text;
use crate::helpers::subclass;
use crate::names::variables::{self, Variables};
use crate::names::words::capitalised;

pub struct Answers {
    own: Type,
    /// The names that the fields and their setters have taken.
    names: Variables,
    /// Whether the fake lists all of its calls. A repository lists only the changes that it cannot make to its rows.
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
        let only_asks = method.returns != Type::Void && is_question(&method.name);
        if self.remembers || !only_asks {
            self.has_calls = true;
            for (position, name) in names.iter().enumerate() {
                if !only_asks && !description::is_shown(class, &method.params[position].ty) {
                    body += &format!("{}.add({name});\n", self.argument_list(class, method, position, name));
                }
            }
            body += &format!("remember({});\n", description::of_call(class, method, names));
        }
        // A fake's `close` does not declare `Exception`, since javac warns of such a method.
        let declared = method.throws.iter().filter(|ty| ty.class_name().is_some() && &*method.name != "close");
        let throws: Vec<Type> = declared.take(1).cloned().collect();
        for exception in &throws {
            let field = self.setting(class, method, exception, ["Failure", "Throws"], "");
            body += &format!("if ({field} != null) {{\n    throw {field};\n}}\n");
        }
        if method.returns != Type::Void {
            let (mut result, held) =
                (default_value(class, &self.own, &method.returns), without_variables(method, &method.returns));
            if counts_changes(&self.own, method) {
                result = "1".to_owned();
            }
            if result != "this" {
                result = self.setting(class, method, &held, ["Result", "Returns"], &result);
            }
            if held != method.returns {
                class.scope.warn("unchecked");
                result = format!("({}) {result}", class.scope.ty(&method.returns));
            }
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
        let is_only_object = method.params.iter().filter(|param| !description::is_shown(class, &param.ty)).count() == 1;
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
        let is_implied = ["", "null"].contains(&initial) || (!ty.is_reference() && initial != "1");
        let initial = match ty.unboxed().filter(|_| initial == "0") {
            _ if is_implied => String::new(),
            Some(primitive) if primitive.keyword() != "int" => format!(" = ({}) 0", primitive.keyword()),
            _ => format!(" = {initial}"),
        };
        // A test's variable is named for the parameter that takes it.
        let value = match words[0] {
            "Result" if description::is_shown(class, ty) => "value".to_owned(),
            "Result" => Variables::default().fresh(&variables::for_type(ty)),
            other => other.to_lowercase(),
        };
        let (ty, own) = (class.scope.ty(ty), if value == field { "this." } else { "" });
        class.fields.push(format!("private {ty} {field}{initial};"));
        let head = format!("public {} {setter}", class.own_type());
        let body = format!("{own}{field} = {value};\nreturn this;");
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
    match ty.class_name().and_then(|name| name.as_str().strip_suffix("/mail/internet/MimeMessage")) {
        // A sender makes the blank message that the code under test fills in.
        Some(api) => {
            code.text("new ").ty(ty).text("((").class(&ClassName::new(&format!("{api}/mail/Session"))).text(") null)")
        }
        None => subclass::default_value(&mut code, own, ty),
    };
    block_text::with_types(&mut class.scope, &code, Vec::new())
}

fn is_variable_of(method: &MethodInfo, ty: &Type) -> bool {
    matches!(ty, Type::Variable(name) if method.type_params.iter().any(|param| param.name == *name))
}

/// The type with a wildcard for each of the method's own variables, so that a field can have it.
fn without_variables(method: &MethodInfo, ty: &Type) -> Type {
    let mut has_variable = |part: &Type| is_variable_of(method, part);
    match ty {
        _ if !ty.any(&mut has_variable) => ty.clone(),
        Type::Class(name, arguments) => {
            let widened =
                |it: &Type| if it.any(&mut |part| is_variable_of(method, part)) { Type::Wildcard } else { it.clone() };
            Type::Class(name.clone(), arguments.iter().map(widened).collect())
        }
        _ => Type::object(),
    }
}

/// Whether the method changes rows and returns how many, as those of a MyBatis mapper do.
fn counts_changes(own: &Type, method: &MethodInfo) -> bool {
    let is_of_rows =
        |name: &ClassName| ["Mapper", "Dao", "DAO", "Repository"].iter().any(|it| name.local().ends_with(it));
    method.returns.boxed() == Type::INT.boxed()
        && !is_question(&method.name)
        && own.class_name().is_some_and(is_of_rows)
}
