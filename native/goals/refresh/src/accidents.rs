//! Tells an exception that the code means to throw from one that happens to it, by the rule that the search follows:
//! a `throw` statement, one of the JDK's precondition helpers, or a declaration or Javadoc that names it.

use mockless_java::exceptions::{CATCH_ALLS, PRECONDITIONS, RAISED_BY_THE_JVM};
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
    if origin(exception) != Origin::Jdk || called.is_some_and(|frame| announces(module, frame, exception)) {
        return false;
    }
    match stack.iter().position(|frame| origin(&frame.class) != Origin::Jdk) {
        None => true,
        Some(0) => {
            let is_the_jvms = message.is_some_and(|text| text.to_string().starts_with(HELPFUL_MESSAGE));
            RAISED_BY_THE_JVM.contains(&exception.local()) && (is_the_jvms || !makes(module, &stack[0], exception))
        }
        Some(caller) => {
            let StackFrame { class, method } = &stack[caller - 1];
            class.package() != "java/util" || !PRECONDITIONS.contains(&&**method)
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
    let is_declared = module.index.class(&frame.class).is_some_and(|class| {
        let mut declared = class.methods.iter().filter(|it| *it.name == frame.method).flat_map(|it| &it.throws);
        declared.any(|ty| ty.class_name().is_some_and(names_it))
    });
    is_declared || documented.iter().any(|(method, named)| *method.name == frame.method && names_it(named))
}
