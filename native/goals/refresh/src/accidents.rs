//! Tells an exception that the code means to throw from one that happens to it, by the rule that the search follows:
//! a `throw` statement or a precondition helper in the project's code, or Javadoc that names it.

use mockless_java::exceptions::{CATCH_ALLS, PRECONDITION_CLASSES, PRECONDITIONS, RAISED_BY_THE_JVM};
use mockless_model::{ClassName, Origin, StackFrame, Text};
use mockless_module::Module;

/// The start of the message that the JVM gives a `NullPointerException` of its own, such as "Cannot invoke …".
const HELPFUL_MESSAGE: &str = "Cannot ";

/// Whether the code did not mean to throw the exception. The first frame of `stack` is where the exception was made.
pub(super) fn is_accident(
    module: &Module,
    exception: &ClassName,
    message: Option<&Text>,
    stack: &[StackFrame],
) -> bool {
    let index = &module.index;
    let origin = |class: &ClassName| index.class(class).map_or(Origin::Jdk, |info| info.origin);
    if !index.is_subclass(exception, &ClassName::new("java/lang/Exception")) {
        return true;
    }
    let called = stack.iter().rfind(|frame| origin(&frame.class) == Origin::Project);
    if origin(exception) == Origin::Project || called.is_some_and(|frame| announces(module, frame, exception)) {
        return false;
    }
    match stack.iter().position(|frame| origin(&frame.class) == Origin::Project) {
        None => true,
        Some(0) => {
            let is_the_jvms = message.is_some_and(|text| text.to_string().starts_with(HELPFUL_MESSAGE));
            RAISED_BY_THE_JVM.contains(&exception.local()) && (is_the_jvms || !makes(module, &stack[0], exception))
        }
        Some(caller) => {
            let StackFrame { class, method } = &stack[caller - 1];
            let is_of_the_jdk = class.package() == "java/util" && PRECONDITIONS.contains(&&**method);
            !is_of_the_jdk && !PRECONDITION_CLASSES.contains(&class.local())
        }
    }
}

fn makes(module: &Module, frame: &StackFrame, exception: &ClassName) -> bool {
    let code = module.index.code(&frame.class).unwrap_or_default();
    let mut calls = code.methods.iter().filter(|it| *it.member.name == frame.method).flat_map(|it| &it.calls);
    calls.any(|call| call.owner == *exception && &*call.name == "<init>")
}

fn announces(module: &Module, frame: &StackFrame, exception: &ClassName) -> bool {
    let names_it =
        |named: &ClassName| module.index.is_subclass(exception, named) && !CATCH_ALLS.contains(&named.local());
    let documented = module.knowledge.documented_exceptions(&frame.class);
    documented.iter().any(|(method, named)| *method.name == frame.method && names_it(named))
}
