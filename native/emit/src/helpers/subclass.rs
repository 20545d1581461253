//! Writes the smallest anonymous class that makes an abstract class or an interface usable.

use mockless_index::ClassIndex;
use mockless_model::{
    Bindings, Block, BlockKind, BlockParam, ClassInfo, ClassName, Code, MethodInfo, Param, Primitive, Type,
};

use crate::names::variables::Variables;
use crate::names::words;

/// At most this many methods of the anonymous class return a value that the test passes in. The search has to find
/// each such value, and a reader has to follow it.
const MOST_CHOSEN_RESULTS: usize = 4;

/// One block for each usable constructor of an abstract class, or a fake of an interface. None if `package` cannot
/// extend the type.
pub fn subclass_blocks(index: &ClassIndex, ty: &Type, package: &str) -> Vec<Block> {
    let Some(class) = ty.class_name().and_then(|name| index.class(name)) else { return Vec::new() };
    let ty = &without_wildcards(ty, &class);
    let is_accessible = |ty: &Type| crate::typed::is_accessible(index, ty, package);
    let is_writable = |method: &MethodInfo| {
        let bounds = method.type_params.iter().flat_map(|variable| &variable.bounds);
        method.params.iter().map(|param| &param.ty).chain([&method.returns]).chain(bounds).all(is_accessible)
    };
    let is_reachable =
        |method: &MethodInfo, owner: &ClassName| method.flags.is_protected() || method.flags.is_visible(owner, package);

    let abstracts = index.abstract_methods(ty);
    let is_open =
        !class.flags.is_final() && !class.flags.is_enum() && !class.flags.is_annotation() && class.permitted.is_empty();
    let is_special = class.name.is("java/lang/Enum") || class.name.is("java/lang/Record");
    let can_implement =
        abstracts.iter().all(|found| is_reachable(&found.info, &found.declarer) && is_writable(&found.info));
    if !is_open || is_special || !is_accessible(ty) || !can_implement {
        return Vec::new();
    }
    let subclass =
        Subclass { index, class: &class, ty, methods: abstracts.into_iter().map(|found| found.info).collect() };
    if class.flags.is_interface() {
        return vec![subclass.block(None)];
    }
    // Generic constructors are left out, because the helper has no type variables to pass on to them.
    let usable =
        |method: &&MethodInfo| method.is_constructor() && !method.flags.is_synthetic() && method.type_params.is_empty();
    let constructors =
        class.methods.iter().filter(usable).filter(|method| is_reachable(method, &class.name) && is_writable(method));
    constructors.map(|constructor| subclass.block(Some(constructor))).collect()
}

/// Replaces each wildcard among the type arguments by a type, since `new Foo<?>() {}` does not compile.
fn without_wildcards(ty: &Type, class: &ClassInfo) -> Type {
    let mut arguments = Vec::new();
    for (argument, variable) in ty.arguments().iter().zip(&class.type_params) {
        arguments.push(match argument {
            Type::Extends(bound) | Type::Super(bound) => (**bound).clone(),
            Type::Wildcard if variable.bounds[0].has_variables() => return ty.erased(),
            Type::Wildcard => variable.bounds[0].clone(),
            other => other.clone(),
        });
    }
    Type::Class(class.name.clone(), arguments)
}

struct Subclass<'a> {
    index: &'a ClassIndex,
    class: &'a ClassInfo,
    ty: &'a Type,
    methods: Vec<MethodInfo>,
}

impl Subclass<'_> {
    fn block(&self, constructor: Option<&MethodInfo>) -> Block {
        let mut names = Variables::default();
        let given = constructor.map_or(Vec::new(), |constructor| self.constructor_params(constructor));
        let passed = names.parameters(&given);
        names.reserve(passed.iter().map(String::as_str));
        let param = |name: &String, ty: &Type| BlockParam { name: name.clone(), ty: ty.clone(), original: None };
        let mut params: Vec<BlockParam> =
            passed.iter().zip(&given).map(|(name, given)| param(name, &given.ty)).collect();

        // Avoid the names of inherited fields, which would hide a parameter inside the anonymous class.
        let fields = self.index.fields(self.ty);
        names.reserve(fields.iter().filter(|field| !field.info.flags.is_private()).map(|field| &*field.info.name));
        let mut results = vec![None; self.methods.len()];
        for at in self.chosen_results() {
            let method = &self.methods[at];
            let property = words::property(&method.name).map(|property| words::lower_camel(&property));
            let result = format!("{}Result", property.as_deref().unwrap_or(&method.name));
            let name = names.first_free(&property.into_iter().chain([result]).collect::<Vec<_>>());
            params.push(param(&name, &method.returns));
            results[at] = Some(name);
        }

        let mut body = Code::default();
        match passed.split_first().filter(|_| self.class.is_inner()) {
            Some((outer, rest)) => {
                body.text(&format!("return {outer}.new {}", self.class.simple_name()));
                list(&mut body, ["<", ", ", ">"], self.ty.arguments(), |code, argument| _ = code.ty(argument));
                body.text(&format!("({}) {{", rest.join(", ")))
            }
            None => body.text("return new ").ty(self.ty).text(&format!("({}) {{", passed.join(", "))),
        };
        for (method, result) in self.methods.iter().zip(&results) {
            self.implement(&mut body, method, &names, result.as_deref());
        }
        body.text("};\n");

        let is_unchecked = |ty: &Type| {
            let is_a =
                |ancestor| ty.class_name().is_some_and(|name| self.index.is_subclass(name, &ClassName::new(ancestor)));
            is_a("java/lang/RuntimeException") || is_a("java/lang/Error")
        };
        let (prefix, kind) =
            if constructor.is_some() { ("new", BlockKind::Subclass) } else { ("fake", BlockKind::Fake) };
        Block {
            name: format!("{prefix}{}", words::of_type(self.ty)),
            kind,
            params,
            returns: self.ty.clone(),
            body,
            throws: constructor.is_some_and(|constructor| !constructor.throws.iter().all(is_unchecked)),
            declarations: Vec::new(),
            clean_up: None,
        }
    }

    fn constructor_params(&self, constructor: &MethodInfo) -> Vec<Param> {
        let variables = self.class.type_params.iter();
        let is_raw = self.ty.arguments().is_empty();
        let bindings: Bindings = match is_raw {
            true => variables.map(|variable| (variable.name.clone(), variable.bounds[0].erased())).collect(),
            false => variables.map(|variable| variable.name.clone()).zip(self.ty.arguments().iter().cloned()).collect(),
        };
        let bound = |param: &Param| {
            let ty = param.ty.substitute(&bindings);
            let is_erased = ty.has_variables() || (is_raw && !bindings.is_empty());
            Param { ty: if is_erased { ty.erased() } else { ty }, ..param.clone() }
        };
        constructor.params.iter().map(bound).collect()
    }

    /// Picks the methods whose results the test passes in. Those that the class itself calls win, then plain values.
    fn chosen_results(&self) -> Vec<usize> {
        let code = self.index.code(&self.class.name);
        let calls = || code.iter().flat_map(|code| &code.methods).flat_map(|method| &method.calls);
        let is_plain = |ty: &Type| {
            let is_enum =
                ty.class_name().and_then(|name| self.index.class(name)).is_some_and(|class| class.flags.is_enum());
            ty.unboxed().is_some() || *ty == Type::string() || is_enum
        };
        let can_be_chosen =
            |ty: &Type| *ty != Type::Void && !ty.has_variables() && ty.class_name() != Some(&self.class.name);
        let mut chosen: Vec<usize> =
            (0..self.methods.len()).filter(|&at| can_be_chosen(&self.methods[at].returns)).collect();
        chosen.sort_by_key(|&at| {
            (!calls().any(|call| call.name == self.methods[at].name), !is_plain(&self.methods[at].returns))
        });
        chosen.truncate(MOST_CHOSEN_RESULTS);
        chosen.sort_unstable();
        chosen
    }

    fn implement(&self, code: &mut Code, method: &MethodInfo, names: &Variables, result: Option<&str>) {
        let visibility = match method.flags {
            flags if flags.is_public() => "public ",
            flags if flags.is_protected() => "protected ",
            _ => "",
        };
        code.text("\n    @").ty(&Type::class("java/lang/Override")).text("\n    ").text(visibility);
        list(code, ["<", ", ", "> "], &method.type_params, |code, variable| {
            let bounds: Vec<&Type> = variable.bounds.iter().filter(|bound| **bound != Type::object()).collect();
            list(code.text(&variable.name), [" extends ", " & ", ""], &bounds, |code, bound| _ = code.ty(bound));
        });
        code.ty(&method.returns).text(&format!(" {}(", method.name));
        for (at, (param, name)) in method.params.iter().zip(names.parameters(&method.params)).enumerate() {
            code.text(if at > 0 { ", " } else { "" });
            match &param.ty {
                Type::Array(element) if method.flags.is_varargs() && at + 1 == method.params.len() => {
                    code.ty(element).text("...")
                }
                other => code.ty(other),
            };
            code.text(&format!(" {name}"));
        }
        if method.returns == Type::Void {
            code.text(") {}\n");
            return;
        }
        code.text(") {\n        return ");
        match result {
            Some(name) => code.text(name),
            None => default_value(code, self.ty, &method.returns),
        };
        code.text(";\n    }\n");
    }
}

/// Writes what a method of the class `own` returns if the test has not chosen a result.
pub fn default_value<'c>(code: &'c mut Code, own: &Type, ty: &Type) -> &'c mut Code {
    let empty =
        |code: &'c mut Code, class: &str, factory: &str| code.ty(&Type::class(class)).text(&format!(".{factory}()"));
    match (ty, ty.unboxed()) {
        (_, Some(Primitive::Boolean)) => code.text("false"),
        (_, Some(Primitive::Long)) => code.text("0L"),
        (_, Some(Primitive::Float)) => code.text("0.0f"),
        (_, Some(Primitive::Double)) => code.text("0.0"),
        (_, Some(_)) => code.text("0"),
        (Type::Array(element), _) if **element == element.erased() && !matches!(**element, Type::Array(_)) => {
            code.text("new ").ty(element).text("[0]")
        }
        (Type::Class(..), _) if ty == own => code.text("this"),
        (Type::Class(name, _), _) => match name.as_str() {
            "java/lang/String" | "java/lang/CharSequence" => code.text("\"\""),
            "java/util/List" | "java/util/Collection" | "java/lang/Iterable" => {
                empty(code, "java/util/Collections", "emptyList")
            }
            "java/util/Set" => empty(code, "java/util/Collections", "emptySet"),
            "java/util/Map" => empty(code, "java/util/Collections", "emptyMap"),
            "java/util/Iterator" => empty(code, "java/util/Collections", "emptyIterator"),
            "java/util/Optional" | "java/util/stream/Stream" => empty(code, name.as_str(), "empty"),
            _ => code.text("null"),
        },
        _ => code.text("null"),
    }
}

/// Writes items between brackets, or nothing at all if there are none.
fn list<T>(code: &mut Code, [open, separator, close]: [&str; 3], items: &[T], write: impl Fn(&mut Code, &T)) {
    for (at, item) in items.iter().enumerate() {
        write(code.text(if at == 0 { open } else { separator }), item);
    }
    if !items.is_empty() {
        code.text(close);
    }
}
