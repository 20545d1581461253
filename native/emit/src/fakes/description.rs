//! Writes the text by which a fake remembers a call, such as `"send(" + to + ")"`.

use mockless_model::{ClassName, Code, MethodInfo, Type};

use super::class::{Class, method_text};
use crate::block_text;

/// Reads the conditions of a query class that MyBatis Generator has written. A date mostly comes from the clock.
const CONDITIONS: &str = r##"if (example == null) {
    return "";
}
#java/util/List#<#java/lang/String#> alternatives = new #java/util/ArrayList#<>();
for (#EXAMPLE$Criteria# criteria : example.getOredCriteria()) {
    #java/util/List#<#java/lang/String#> conditions = new #java/util/ArrayList#<>();
    for (#EXAMPLE$Criterion# criterion : criteria.getAllCriteria()) {
        #java/lang/Object# value = criterion.getValue() instanceof #java/util/Date# ? "?" : criterion.getValue();
        conditions.add(criterion.getCondition() + (criterion.isNoValue() ? "" : " " + value));
    }
    alternatives.add(#java/lang/String#.join(" and ", conditions));
}
#java/lang/String# order = example.getOrderByClause();
return #java/lang/String#.join(" or ", alternatives) + (order == null ? "" : " order by " + order);"##;

/// The text names only the arguments that [`is_shown`] allows.
pub fn of_call(class: &mut Class, method: &MethodInfo, names: &[String]) -> String {
    let mut shown = Vec::new();
    for (param, name) in method.params.iter().zip(names) {
        if let Some(example) = example_class(class, &param.ty) {
            let body = block_text::with_types(
                &mut class.scope,
                &Code::template(&CONDITIONS.replace("EXAMPLE", example.as_str())),
                Vec::new(),
            );
            let head = format!("private static {} conditionsOf", class.scope.ty(&Type::string()));
            let helper = method_text(&head, &[format!("{} example", class.scope.ty(&param.ty))], "", &body);
            class.helpers.extend((!class.helpers.contains(&helper)).then_some(helper));
            shown.push(format!("conditionsOf({name})"));
        } else if is_shown(class, &param.ty) {
            shown.push(name.clone());
        }
    }
    match shown.is_empty() {
        true => format!("\"{}\"", method.name),
        false => format!("\"{}(\" + {} + \")\"", method.name, shown.join(" + \", \" + ")),
    }
}

/// Whether a text can show all of such a value, and be the same in every run.
pub fn is_shown(class: &Class, ty: &Type) -> bool {
    let is_value = |name: &ClassName| {
        ["java/math", "java/time"].contains(&name.package())
            || name.is("java/util/UUID")
            || class.scope.index.class(name).is_some_and(|class| class.flags.is_enum())
    };
    let is_list_of_ids =
        ty.is_class("java/util/List") && ty.arguments().first().is_some_and(|it| it.unboxed().is_some());
    ty.unboxed().is_some()
        || *ty == Type::string()
        || ty.class_name().is_some_and(is_value)
        || is_list_of_ids
        || example_class(class, ty).is_some()
}

fn example_class<'t>(class: &Class, ty: &'t Type) -> Option<&'t ClassName> {
    let has = |name: &str, method: &str| {
        let info = class.scope.index.class(&ClassName::new(name));
        info.is_some_and(|it| it.flags.is_public() && it.methods.iter().any(|it| &*it.name == method))
    };
    ty.class_name()
        .filter(|it| has(it.as_str(), "getOredCriteria") && has(&format!("{}$Criterion", it.as_str()), "isNoValue"))
}
