//! Finds the words by which a caller knows a value: a parameter, a property or a constant, but no local variable.

use mockless_java::frameworks::has_word;
use mockless_java::syntax::{Kind, Node, Role};

/// How many local variables are looked through, where one is defined by another.
const DEEPEST_DEFINITION: usize = 3;
/// A method whose name starts with one of these does something, and is no property.
const ACTIONS: [&str; 12] =
    ["get", "next", "read", "peek", "poll", "pop", "consume", "parse", "find", "create", "load", "remove"];

/// The words for a parameter, a property or a constant, or for a property of one of those.
pub fn subject(node: Node) -> Option<String> {
    subject_within(node, DEEPEST_DEFINITION)
}

fn subject_within(node: Node, depth: usize) -> Option<String> {
    let node = meaning(node);
    let name = match node.kind() {
        Kind::Name => node.text(),
        Kind::FieldAccess => node.child(Role::Field)?.text(),
        Kind::Call => node.name(),
        _ => return None,
    };
    let own = words(name);
    let own = own.strip_prefix("get ").unwrap_or(&own).to_owned();
    let object = node.child(Role::Object).filter(|it| !it.is(Kind::This));
    let is_known = match object {
        _ if is_constant(node) => true,
        _ if node.is(Kind::Call) && ACTIONS.iter().any(|it| own.split(' ').next() == Some(it)) => false,
        // A call with arguments reads as a noun only if it is one word, such as `available`.
        None if node.arguments().next().is_some() => {
            let is_declared = members(node).any(|it| it.is(Kind::Method) && it.name() == name);
            is_declared && !is_private_call(node) && !own.contains(' ') && own != "compare"
        }
        None if node.is(Kind::Call) => !is_private_call(node),
        None if is_parameter(node) => name.len() > 1 && !is_assigned(node),
        None => {
            (node.is(Kind::FieldAccess) || declarator(node).is_none())
                && (is_property(node, name) || is_plain_field(node, name))
        }
        Some(object) if node.arguments().next().is_none() && !is_class(object) => {
            let owner = subject_within(object, depth.checked_sub(1)?)?;
            return match own.as_str() {
                "length" | "size" => Some(format!("{own} of {owner}")),
                "signum" | "trim" | "int value" | "long value" | "double value" => Some(owner),
                _ if own.contains(' ') => Some(own),
                _ => Some(format!("{owner} {own}")),
            };
        }
        Some(_) => false,
    };
    // In a test's name, "result" would seem to mean the result of the tested call.
    (is_known && own != "result").then_some(own)
}

/// What stands in the place of a local variable that is never assigned again, or of a private constant for a number.
pub fn meaning(node: Node) -> Node {
    let mut node = node.without_parens();
    for _ in 0..DEEPEST_DEFINITION {
        if !node.is(Kind::Name) || is_assigned(node) {
            break;
        }
        let local = declarator(node).and_then(|it| it.child(Role::Value));
        let Some(value) = local.or_else(|| private_number(node)) else { break };
        node = value.without_parens();
    }
    node
}

/// The names of the parameters that a condition reads, be it through a local variable.
pub fn parameters_read(condition: Node) -> Vec<String> {
    let names = condition.subtree().filter(|it| it.is(Kind::Name)).flat_map(|it| meaning(it).subtree());
    names.filter(|it| is_parameter(*it)).map(|it| it.text().to_owned()).collect()
}

pub fn is_parameter(name: Node) -> bool {
    name.is(Kind::Name) && method(name).is_some_and(|it| it.parameter_names().any(|it| it.text() == name.text()))
}

pub fn is_constant(node: Node) -> bool {
    matches!(node.kind(), Kind::Name | Kind::FieldAccess)
        && !node.text().rsplit('.').next().is_some_and(|it| it.contains(char::is_lowercase))
}

pub fn is_class(node: Node) -> bool {
    node.is(Kind::Name) && node.text().starts_with(char::is_uppercase) && !is_constant(node)
}

pub fn is_private_call(call: Node) -> bool {
    members(call).any(|it| it.is(Kind::Method) && it.name() == call.name() && it.has_modifier("private"))
}

fn method(node: Node) -> Option<Node> {
    node.ancestors().find(|outer| outer.is(Kind::Method) || outer.is(Kind::Constructor))
}

fn members(node: Node) -> impl Iterator<Item = Node> {
    node.ancestors().filter(|outer| outer.is(Kind::ClassDecl)).flat_map(Node::members)
}

/// What declares a local variable of this name: a declarator, a loop or a lambda's parameter.
fn declarator(name: Node) -> Option<Node> {
    let declares = |it: &Node| matches!(it.kind(), Kind::Declarator | Kind::ForEach) && it.name() == name.text();
    let found = method(name)?.subtree().filter(declares).filter(|it| it.bytes().start < name.bytes().start).last()?;
    if found.is(Kind::ForEach) { found.child(Role::Name) } else { Some(found) }
}

/// Whether the method gives the local variable or parameter a new value.
fn is_assigned(name: Node) -> bool {
    let changes = |it: Node| {
        matches!(it.kind(), Kind::Assign | Kind::Update)
            && it.first().is_some_and(|target| target.text() == name.text())
    };
    method(name).is_some_and(|method| method.subtree().any(changes))
}

fn private_number(name: Node) -> Option<Node> {
    let fields = members(name).filter(|it| is_constant(name) && it.is(Kind::FieldDecl) && it.has_modifier("private"));
    let declarator =
        fields.flat_map(|field| field.children_of(Kind::Declarator)).find(|it| it.name() == name.text())?;
    declarator.child(Role::Value).filter(|value| value.is(Kind::Integer))
}

/// Whether callers know the field: by a getter or setter, by a constructor's parameter, or as a record's component.
fn is_property(node: Node, field: &str) -> bool {
    let wanted = words(field);
    let shows = |member: Node| match member.kind() {
        Kind::Method => {
            let name = words(member.name());
            ["", "get ", "is ", "set "].iter().any(|verb| name.strip_prefix(verb) == Some(&wanted))
        }
        Kind::Constructor if member.has_modifier("public") => member.parameter_names().any(|it| it.text() == field),
        _ => false,
    };
    let shows_all = |class: Node| {
        class.is(Kind::ClassDecl) && (class.keyword() == "record" || class.is_annotated(&["Getter", "Data", "Value"]))
    };
    members(node).any(|member| !member.has_modifier("private") && shows(member)) || node.ancestors().any(shows_all)
}

/// Whether a field that no getter shows is named for something that callers know, as `subtotal` is, and `bufPos` not.
fn is_plain_field(node: Node, field: &str) -> bool {
    const TECHNICAL: &str = "buffer index offset cache cached cursor pointer flag flags mask state head tail next \
        prev current last temp impl delegate instance hash stack lock mark";
    // The call that sets a flag says more than the flag does.
    let holds_data = |it: &Node| it.is(Kind::FieldDecl) && !it.text().contains("boolean ");
    let mut fields = members(node).filter(holds_data).flat_map(|it| it.children_of(Kind::Declarator));
    words(field).split(' ').all(|word| word.len() > 3 && !has_word(TECHNICAL, word))
        && fields.any(|it| it.name() == field)
}

pub fn words(name: &str) -> String {
    let mut text = String::new();
    for (previous, next) in [' '].into_iter().chain(name.chars()).zip(name.chars()) {
        if next.is_uppercase() && previous.is_lowercase() {
            text.push(' ');
        }
        text.extend(if next.is_alphanumeric() { next } else { ' ' }.to_lowercase());
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
