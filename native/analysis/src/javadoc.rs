//! Reads `@throws` tags and example values out of Javadoc comments.

use std::collections::BTreeSet;

use mockless_java::syntax::{parse_number, unescape};
use mockless_model::{ClassName, Literal, Member, MethodInfo, Origin, Type};

use crate::library::Library;

pub(crate) fn documented_exceptions(library: &Library, target: &ClassName) -> Vec<(Member, ClassName)> {
    let index = &library.index;
    let Some(info) = index.class(target) else { return Vec::new() };
    let inherited = index.methods(&info.generic_type()).into_iter().map(|method| method.info);
    let constructors = info.methods.iter().filter(|method| method.is_constructor()).cloned();
    let methods: Vec<MethodInfo> = constructors.chain(inherited).collect();
    let throwable = ClassName::new("java/lang/Throwable");

    let mut found = BTreeSet::new();
    for class in std::iter::once(target.clone()).chain(index.supertypes(target)) {
        let (Some(source), Some(declarer)) = (library.class(&class), index.class(&class)) else { continue };
        let viewed = index.as_super(&info.generic_type(), &class);
        let names = declarer.type_params.iter().map(|param| param.name.clone());
        let bindings = names.zip(viewed.iter().flat_map(Type::arguments).cloned()).collect();
        for documented in declarer.methods.iter().filter(|method| class == *target || !method.is_constructor()) {
            let declaration = source.unit.member(&documented.member_of(&class));
            let Some(thrown) = declaration.and_then(|node| source.unit.facts.documented.get(&node.id)) else {
                continue;
            };
            let params = || documented.params.iter().map(|param| param.ty.substitute(&bindings).erased());
            for method in methods.iter().filter(|method| method.name == documented.name) {
                if params().eq(method.params.iter().map(|param| param.ty.erased())) {
                    let exceptions = thrown.iter().filter(|exception| index.is_subclass(exception, &throwable));
                    found.extend(exceptions.map(|exception| (method.member_of(target), exception.clone())));
                }
            }
        }
    }
    found.into_iter().collect()
}

pub(crate) fn summary(library: &Library, method: &Member) -> Option<String> {
    let mut owners = std::iter::once(method.owner.clone()).chain(library.index.supertypes(&method.owner));
    owners.find_map(|owner| {
        library.index.class(&owner).filter(|class| class.origin == Origin::Project)?;
        first_sentence(library.member(&Member { owner, ..method.clone() })?.node.javadoc()?)
    })
}

/// The sentence without its markup. A comment that has only a `@return` tag gives `Returns` and the tag's text.
fn first_sentence(comment: &str) -> Option<String> {
    let lines = comment.trim_start_matches("/**").trim_end_matches("*/").lines();
    let mut text = lines.map(|line| line.trim().trim_start_matches('*').trim()).collect::<Vec<_>>().join(" ");
    for markup in ["{@code ", "{@link ", "{@linkplain ", "<code>", "</code>", "<p>", "<b>", "</b>", "<i>", "</i>", "}"]
    {
        text = text.replace(markup, "");
    }
    if text.trim_start().starts_with(['@', '{']) {
        text = format!("Returns {}", text.split_once("@return ")?.1);
    }
    let sentence = text.split(". ").next()?.split(" @").next()?.trim().trim_end_matches('.');
    (!sentence.is_empty()).then(|| sentence.to_owned())
}

/// The class names of `@throws` and `@exception` tags, as written.
pub(crate) fn thrown_names(comment: &str) -> impl Iterator<Item = &str> {
    let mut words = comment.split(|c: char| c.is_whitespace() || c == '*').filter(|word| !word.is_empty());
    std::iter::from_fn(move || {
        words.find(|word| matches!(*word, "@throws" | "@exception"))?;
        let name = words.find(|word| !word.starts_with("{@"))?;
        Some(name.trim_end_matches(|c: char| !c.is_alphanumeric()))
    })
}

/// The literals of a comment's examples. An example that is itself a document (XML or JSON) is one string.
pub(crate) fn example_values(comment: &str) -> Vec<Literal> {
    let lines: Vec<&str> = comment.lines().map(|line| line.trim_start().trim_start_matches('*')).collect();
    let mut values = Vec::new();
    for example in examples(&lines.join("\n")) {
        let example = decode_entities(example);
        let example = example.trim();
        if matches!(example.as_bytes(), [b'<', .., b'>'] | [b'{', .., b'}']) && !example.starts_with("{@") {
            values.push(Literal::string(&example.lines().map(str::trim).collect::<String>()));
        }
        scan_literals(example, &mut values);
    }
    values
}

/// The texts that a parameter's `@param` tag quotes, or sets as code after "e.g." or the like.
pub(crate) fn param_examples(comment: &str, param: &str) -> Vec<Literal> {
    let lines: Vec<&str> = comment.lines().map(|line| line.trim_start().trim_start_matches('*').trim()).collect();
    let comment = decode_entities(&lines.join(" "));
    let tag = comment.split(" @").find_map(|tag| tag.strip_prefix("param ")?.trim_start().strip_prefix(param));
    let Some(tag) = tag.filter(|tag| tag.starts_with(' ') && !tag.contains("href=")) else { return Vec::new() };
    let mut texts: Vec<&str> = tag.split('"').skip(1).step_by(2).collect();
    let listed = ["e.g.", "such as", "for example"].iter().find_map(|words| tag.split_once(words));
    if let Some((_, rest)) = listed.filter(|_| texts.is_empty()) {
        texts = examples(rest);
    }
    texts.into_iter().map(str::trim).filter(|text| !["", "null"].contains(text)).map(Literal::string).collect()
}

fn examples(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for (open, close) in [("<pre>", "</pre>"), ("<code>", "</code>")] {
        let inside = text.split(open).skip(1).filter_map(|rest| Some(rest.split_once(close)?.0));
        found.extend(inside.filter(|example| !example.trim_start().starts_with("<code>")));
    }
    for open in ["{@code", "{@snippet"] {
        for rest in text.split(open).skip(1) {
            let mut depth = 1;
            let end = rest.find(|c| {
                depth += i32::from(c == '{') - i32::from(c == '}');
                depth == 0
            });
            found.extend(end.map(|end| &rest[..end]));
        }
    }
    found
}

fn decode_entities(html: &str) -> String {
    let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#64;", "@"), ("&#47;", "/"), ("&amp;", "&")];
    entities.iter().fold(html.to_owned(), |text, (entity, plain)| text.replace(entity, plain))
}

fn scan_literals(code: &str, values: &mut Vec<Literal>) {
    let mut rest = code;
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        if let Some(content) = quoted(rest, first) {
            length = content.len() + 2;
            match (first, unescape(content)) {
                ('\'', units) if units.len() == 1 => values.push(Literal::Char(units[0])),
                (_, units) => values.push(Literal::String(units.into())),
            }
        } else if first.is_alphanumeric() || first == '-' {
            length +=
                rest[length..].find(|c: char| !c.is_alphanumeric() && !"._".contains(c)).unwrap_or(rest.len() - length);
            let digits = rest[..length].trim_start_matches('-');
            if digits.starts_with(|c: char| c.is_ascii_digit()) {
                values.extend(parse_number(digits).map(|number| match number {
                    Literal::Int(value) if first == '-' => Literal::Int(value.wrapping_neg()),
                    Literal::Long(value) if first == '-' => Literal::Long(value.wrapping_neg()),
                    Literal::Double(value) if first == '-' => Literal::Double(-value),
                    other => other,
                }));
            }
        }
        rest = &rest[length..];
    }
}

/// The text between a quote at the start and its partner on the same line.
fn quoted(text: &str, quote: char) -> Option<&str> {
    let content = text.strip_prefix(quote).filter(|_| matches!(quote, '"' | '\''))?;
    let mut is_escaped = false;
    let end = content.find(|c| {
        let is_end = c == '\n' || (c == quote && !is_escaped);
        is_escaped = c == '\\' && !is_escaped;
        is_end
    })?;
    content[end..].starts_with(quote).then(|| &content[..end])
}
