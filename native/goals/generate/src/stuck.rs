//! Tells the user how to hand the search an object that it could not make, with the start of a factory class to paste.

use mockless_model::{ClassName, Skip, SkipCode, Type};
use mockless_module::{Module, team};
use mockless_results::generation::ClassResult;
use mockless_search::Outcome;

const MOST_METHODS: usize = 3;

/// Adds to a class's result what the team's own set-up has done to it, or could do for it.
pub(crate) fn explain(module: &Module, class: &ClassName, outcome: &Outcome, result: &mut ClassResult) {
    let (settings, index) = (module.settings, &*module.index);
    result.notes.extend(team::why_without_base(settings, index, class));
    if let (Some(problem), Some(base)) = (&outcome.set_up_problem, team::base_class(settings, index)) {
        result.skipped = Some(Skip::set_up_failed(base.local(), problem));
        return;
    }
    let types = if outcome.lacking.is_empty() { &outcome.unmakeable } else { &outcome.lacking };
    let types = &types[..types.len().min(MOST_METHODS)];
    if types.is_empty() || outcome.wanted.is_subset(&outcome.reached) {
        return;
    }
    let step = factory_to_paste(types, class, team::factory_classes(settings, index).first());
    match &mut result.skipped {
        Some(skip) if skip.code == SkipCode::NoInstance => skip.next_step = format!("{} {step}", skip.next_step),
        None if result.limited.is_none() && !outcome.lacking.is_empty() => {
            result.limited = Some(Skip::lacks_object(&types[0], step));
        }
        _ => {}
    }
}

/// The step that asks for a method for each of these types. The Java follows after a blank line.
fn factory_to_paste(types: &[Type], class: &ClassName, factory: Option<&ClassName>) -> String {
    let methods =
        types.iter().map(|ty| method(ty, factory.unwrap_or(class).package())).collect::<Vec<_>>().join("\n\n");
    if let Some(factory) = factory {
        return format!("You can build the object yourself: finish this in {}.\n\n{methods}", factory.local());
    }
    let package = class.package().replace('/', ".");
    let (line, name) = match package.is_empty() {
        true => (String::new(), "TestObjects".to_owned()),
        false => (format!("package {package};\n\n"), format!("{package}.TestObjects")),
    };
    format!(
        "You can build the object yourself: finish this class in the test sources, and pass \
         {{option:factoryClasses={name}}}.\n\n{line}public class TestObjects {{\n{methods}\n}}"
    )
}

fn method(ty: &Type, package: &str) -> String {
    let simple = ty.class_name().and_then(|class| class.local().rsplit('$').next()).unwrap_or("Object");
    let mut written = ty.to_string().replace('$', ".");
    if let Some(class) = ty.class_name().filter(|class| class.package() == package && !package.is_empty()) {
        written = written.replacen(&format!("{}.", class.package().replace('/', ".")), "", 1);
    }
    format!(
        "    public static {written} new{simple}() {{\n        \
         throw new UnsupportedOperationException(\"Build it here, without a server\");\n    }}"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_class_to_paste_has_a_method_for_each_missing_type() {
        let types = [Type::class("shop/Licence"), Type::class("bank/Client$Key")];

        let step = factory_to_paste(&types, &ClassName::new("shop/Till"), None);

        let (advice, java) = step.split_once("\n\n").unwrap();
        assert!(advice.ends_with("{option:factoryClasses=shop.TestObjects}."), "{advice}");
        assert!(
            java.starts_with("package shop;\n\npublic class TestObjects {\n    public static Licence newLicence() {")
        );
        assert!(java.contains("public static bank.Client.Key newKey() {"), "{java}");
    }
}
