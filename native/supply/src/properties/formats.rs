//! Reads `.properties` and YAML files as lists of keys and values.

use yaml_rust2::{Yaml, YamlLoader};

/// The keys and values of a file, or of one of the parts that `---` separates.
pub type Document = Vec<(String, String)>;

/// A YAML file that cannot be parsed has no documents.
pub fn documents(name: &str, text: &str) -> Vec<Document> {
    let text = text.trim_start_matches('\u{feff}');
    if !name.ends_with(".yml") && !name.ends_with(".yaml") {
        return text.split("\n#---").map(properties).collect();
    }
    // YAML reserves the `@` of a placeholder that Maven has left unfilled.
    let lines: Vec<&str> = text.lines().filter(|line| !line.contains(": @")).collect();
    let roots = YamlLoader::load_from_str(&lines.join("\n")).unwrap_or_default();
    let flat = |root: &Yaml| {
        let mut document = Vec::new();
        flatten("", root, &mut document);
        document
    };
    roots.iter().map(flat).collect()
}

fn flatten(key: &str, node: &Yaml, document: &mut Document) {
    match node {
        Yaml::Hash(entries) => {
            for (name, value) in entries {
                match scalar(name) {
                    Some(name) if name == "<<" => flatten(key, value, document),
                    Some(name) if key.is_empty() => flatten(&name, value, document),
                    Some(name) => flatten(&format!("{key}.{name}"), value, document),
                    None => {}
                }
            }
        }
        Yaml::Array(items) => {
            for (position, item) in items.iter().enumerate() {
                flatten(&format!("{key}[{position}]"), item, document);
            }
        }
        _ => document.extend(scalar(node).map(|value| (key.to_owned(), value))),
    }
}

fn scalar(node: &Yaml) -> Option<String> {
    match node {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(flag) => Some(flag.to_string()),
        Yaml::Null => Some(String::new()),
        _ => None,
    }
}

fn properties(text: &str) -> Document {
    let mut document = Vec::new();
    let mut lines = text.lines().map(str::trim_start);
    while let Some(first) = lines.next() {
        if first.is_empty() || first.starts_with(['#', '!']) {
            continue;
        }
        let mut line = first.to_owned();
        while (line.len() - line.trim_end_matches('\\').len()) % 2 == 1 {
            line.pop();
            line += lines.next().unwrap_or_default();
        }
        let (key, rest) = line.split_at(line.find(['=', ':', ' ', '\t']).unwrap_or(line.len()));
        let rest = rest.trim_start();
        document.push((key.to_owned(), unescaped(rest.strip_prefix(['=', ':']).unwrap_or(rest).trim())));
    }
    document
}

fn unescaped(text: &str) -> String {
    let (mut plain, mut letters) = (String::new(), text.chars());
    while let Some(letter) = letters.next() {
        if letter != '\\' {
            plain.push(letter);
            continue;
        }
        plain.extend(match letters.next() {
            Some('n') => Some('\n'),
            Some('r') => Some('\r'),
            Some('t') => Some('\t'),
            Some('u') => {
                let digits: String = letters.by_ref().take(4).collect();
                u32::from_str_radix(&digits, 16).ok().and_then(char::from_u32)
            }
            other => other,
        });
    }
    plain
}
