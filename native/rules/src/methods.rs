//! What the bytecode of a method says of it: whether it has logic of its own, and whether it changes anything.

use mockless_index::{ClassIndex, is_woven};
use mockless_java::frameworks::has_word;
use mockless_model::{ClassCode, ClassInfo, ClassName, Literal, Member, MethodCode, MethodInfo, Origin, Type};

/// How many calls deep a method's callees are read.
const DEEPEST_CALL: usize = 4;
/// The packages of libraries whose beans only hold the texts of an API's documentation.
const API_DOCUMENTATION: [&str; 3] = ["io/swagger/", "springfox/", "org/springdoc/"];
const LOMBOK_METHODS: &str = "equals hashCode toString canEqual build";
pub(crate) const LOMBOK_NULL_CHECK: &str = "is marked non-null but is null";
/// The classes of `java.lang` whose methods change nothing that a caller can see.
const PURE_CLASSES: &str = "String Math Integer Long Double Float Short Byte Character Boolean Enum Class";
/// The methods that change nothing in any class that keeps their contract.
const PURE_METHODS: &str = "equals hashCode toString compareTo getClass size isEmpty contains containsKey length";

/// Why a method is not worth a test of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trivial {
    /// It only returns a field.
    Getter,
    /// It only stores its arguments, and may return its receiver.
    Setter,
    /// It only returns a constant, its receiver or its argument, or does nothing.
    Constant,
    /// It only stores its arguments, constants and copies, or is a `@Bean` method or a factory that only
    /// calls such constructors.
    Constructor,
    /// Lombok, another tool or the compiler wrote it.
    Generated,
}

/// Why a method or constructor is not worth a test. `None` if it has logic, has no body, or is the JDK's.
/// The owner of `method` may be a class that only inherits it.
pub fn triviality(index: &ClassIndex, method: &Member) -> Option<Trivial> {
    triviality_within(index, method, DEEPEST_CALL)
}

/// Whether these classes only store and return values, or are generated.
pub fn has_no_logic(index: &ClassIndex, classes: &[ClassName]) -> bool {
    let is_bare = |method: &MethodCode| {
        matches!(&*method.member.name, "<clinit>" | "$values") || triviality(index, &method.member).is_some()
    };
    classes.iter().filter_map(|class| index.code(class)).all(|code| code.methods.iter().all(is_bare))
}

/// Whether a call is known to change nothing, so that it is needless unless its result is used.
pub fn is_pure(index: &ClassIndex, method: &Member) -> bool {
    is_pure_within(index, method, DEEPEST_CALL)
}

/// The body of a method, which its owner may only inherit.
pub(crate) fn code_of(index: &ClassIndex, method: &Member) -> Option<MethodCode> {
    let declarer = index.resolve_method(method)?.declarer;
    index.code(&declarer)?.method(&method.name, &method.descriptor).cloned()
}

pub(crate) fn origin(index: &ClassIndex, class: &ClassName) -> Option<Origin> {
    index.class(class).map(|info| info.origin)
}

/// Whether the JDK or a dependency has the class.
pub(crate) fn is_foreign(index: &ClassIndex, class: &ClassName) -> bool {
    matches!(origin(index, class), Some(Origin::Dependency | Origin::Jdk))
}

/// Whether the project's own code mentions the class.
pub(crate) fn is_used_by_project(index: &ClassIndex, class: &ClassName) -> bool {
    index.users(class).iter().any(|user| origin(index, user) == Some(Origin::Project))
}

fn triviality_within(index: &ClassIndex, method: &Member, depth: usize) -> Option<Trivial> {
    let found = index.resolve_method(method)?;
    let (class, bodies) = (index.class(&found.declarer)?, index.code(&found.declarer)?);
    let (info, code) = (&found.info, bodies.method(&method.name, &method.descriptor)?);
    if info.flags.is_bridge() {
        let bridged = code.calls.first().filter(|_| depth > 0)?;
        return triviality_within(index, bridged, depth - 1);
    }
    if info.annotations.iter().chain(&class.annotations).any(|it| it.local() == "Generated")
        || is_woven(&method.name)
        || is_by_javac(&class, info, code)
        || is_by_lombok(index, &bodies, code)
    {
        return Some(Trivial::Generated);
    }
    if code.complexity > 1 || code.computes || !code.can_return {
        return None;
    }
    let mut calls = code.calls.iter().filter(|call| !is_boxing(call));
    if info.is_constructor() {
        let only_stores = |call: &Member| match origin(index, &call.owner) {
            _ if is_copying(call) || (call.owner.package() == "java/time" && &*call.name == "now") => true,
            _ if &*call.name != "<init>" || depth == 0 => false,
            Some(Origin::Project | Origin::Test) => triviality_within(index, call, depth - 1).is_some(),
            _ => {
                &*call.descriptor == "()V" || class.superclass.as_ref().and_then(Type::class_name) == Some(&call.owner)
            }
        };
        return calls.all(only_stores).then_some(Trivial::Constructor);
    }
    if info.annotations.iter().any(|it| it.local() == "Bean") {
        let is_documentation = |call: &Member| API_DOCUMENTATION.iter().any(|it| call.owner.as_str().starts_with(it));
        return calls.all(|call| &*call.name == "<init>" || is_documentation(call)).then_some(Trivial::Constructor);
    }
    let is_plain_constructor = |call: &Member| {
        &*call.name == "<init>"
            && call.owner == class.name
            && depth > 0
            && triviality_within(index, call, depth - 1).is_some()
    };
    if info.flags.is_static() && matches!(&code.calls[..], [only] if is_plain_constructor(only)) {
        return Some(Trivial::Constructor);
    }
    if calls.next().is_some() {
        return None;
    }
    match (code.reads.len(), code.writes.len()) {
        (0, 0) => Some(Trivial::Constant),
        (1, 0) => Some(Trivial::Getter),
        (0, stored) if stored <= info.params.len() && code.constants.is_empty() => Some(Trivial::Setter),
        _ => None,
    }
}

/// Whether a call makes a copy or a view of a collection.
fn is_copying(call: &Member) -> bool {
    let is_view = call.name.starts_with("unmodifiable") || call.name.starts_with("empty");
    let is_copy = &*call.name == "copyOf" || (&*call.name == "<init>" && call.descriptor.starts_with("(Ljava/util/"));
    call.owner.package() == "java/util" && (is_view || is_copy)
}

fn is_boxing(call: &Member) -> bool {
    let is_conversion = &*call.name == "valueOf" || call.name.ends_with("Value");
    is_conversion && !call.descriptor.contains("String") && Type::class(call.owner.as_str()).unboxed().is_some()
}

fn is_by_javac(class: &ClassInfo, method: &MethodInfo, code: &MethodCode) -> bool {
    match &*method.name {
        "values" => class.flags.is_enum() && method.params.is_empty(),
        "valueOf" => class.flags.is_enum() && method.descriptor.starts_with("(Ljava/lang/String;)"),
        // A record's implicit method is one dynamic call, so it has no constants and calls nothing that we can see.
        "equals" | "hashCode" | "toString" => {
            let is_one_call = code.instructions as usize == 3 + method.params.len() && code.computes;
            class.record_components.is_some() && method.flags.is_final() && is_one_call && code.calls.is_empty()
        }
        _ => false,
    }
}

/// Recognises Lombok's methods where they lack `@Generated`. They have no source, so all the code of one annotation
/// is given that annotation's line.
fn is_by_lombok(index: &ClassIndex, class: &ClassCode, code: &MethodCode) -> bool {
    if code.lines.is_none_or(|(first, last)| first != last) {
        return false;
    }
    let (name, owner) = (&*code.member.name, &code.member.owner);
    let texts = || code.constants.iter().filter_map(Literal::text).map(|text| text.to_string());
    let is_its_to_string = |method: &MethodCode| {
        let start = format!("{}(", owner.local().replace('$', "."));
        let mut texts = method.constants.iter().filter_map(Literal::text);
        &*method.member.name == "toString" && texts.any(|text| text.to_string().starts_with(&start))
    };
    let beside = || class.methods.iter().filter(|other| other.lines == code.lines);
    let is_beside = |wanted: &str| beside().any(|other| &*other.member.name == wanted);
    let is_in_a_builder = is_beside("build") && beside().any(is_its_to_string);
    let makes =
        |wanted: &dyn Fn(&ClassName) -> bool| code.calls.iter().any(|it| &*it.name == "<init>" && wanted(&it.owner));
    if is_in_a_builder || texts().any(|text| text.ends_with(LOMBOK_NULL_CHECK)) {
        return true;
    }
    match name {
        "builder" | "toBuilder" => makes(&|builder| {
            let bodies = index.code(builder).unwrap_or_default();
            bodies.methods.iter().any(|it| &*it.member.name == "build" && it.lines == code.lines)
        }),
        "toString" => {
            let line = code.lines.map(|(first, _)| first);
            // Only a class's annotations stand above its constructors and fields.
            let is_above = |other: &MethodCode| &*other.member.name != "<init>" || other.lines.map(|it| it.0) >= line;
            is_its_to_string(code) && class.methods.iter().all(is_above)
        }
        _ if has_word(LOMBOK_METHODS, name) => is_beside("equals") && is_beside("hashCode"),
        // `@With` writes `return this.x == x ? this : new Foo(…, x, …)`.
        _ => name.starts_with("with") && code.complexity == 2 && code.calls.len() == 1 && makes(&|it| it == owner),
    }
}

fn is_pure_within(index: &ClassIndex, method: &Member, depth: usize) -> bool {
    let is_of_a_value = method.owner.package() == "java/lang" && has_word(PURE_CLASSES, method.owner.local());
    let returns_something = !method.descriptor.ends_with('V');
    if returns_something && (is_of_a_value || has_word(PURE_METHODS, &method.name)) {
        return true;
    }
    let Some(code) = code_of(index, method).filter(|_| depth > 0) else { return false };
    // A store into an array is no write of a field, so a method that may hold an array counts as changing it.
    let has_array = method.descriptor.contains('[') || code.reads.iter().any(|it| it.descriptor.starts_with('['));
    code.writes.is_empty()
        && !(has_array && code.computes)
        && code.calls.iter().all(|call| is_pure_within(index, call, depth - 1))
}
