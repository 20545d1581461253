//! Takes code and JSON out of a model's answer, whatever stands around them.

mod fixtures;
mod isolation;

use mockless_java::TestFile;
use mockless_java::frameworks::is_plain_test;
use mockless_java::syntax::Tree;
use serde_json::Value;

use crate::initializer::Skeleton;
use crate::model::Answer;

const PREAMBLE_CHARS: usize = 300;

/// Returns each test in the answer as a source file of its own. The error is a complaint to send back to the model.
pub(crate) fn tests(answer: &Answer, skeleton: &Skeleton) -> Result<Vec<String>, String> {
    let tests = isolation::isolate(&java_blocks(&answer.text), answer.is_cut_short, skeleton);
    if tests.is_empty() {
        Err("It held no Java block with a complete @Test method, named for what it shows.".to_owned())
    } else {
        Ok(tests)
    }
}

/// Like [`tests`], but the answer `UNREACHABLE` gives no tests and no error, so that the model is not asked again.
pub(crate) fn tests_unless_declined(answer: &Answer, skeleton: &Skeleton) -> Result<Vec<String>, String> {
    tests(answer, skeleton).or_else(|why| if answer.text.contains("UNREACHABLE") { Ok(Vec::new()) } else { Err(why) })
}

pub(crate) fn one_test(answer: &Answer, skeleton: &Skeleton) -> Result<String, String> {
    tests(answer, skeleton).map(|mut tests| tests.swap_remove(0))
}

/// Returns `test` with the helpers and imports that a `repaired` test from the same answer has now.
pub(crate) fn with_helpers_of(repaired: &str, test: &str, skeleton: &Skeleton) -> Option<String> {
    let [repaired, test] = [repaired, test].map(|source| TestFile::parse(source, skeleton.class.local()).ok());
    let (repaired, test) = (repaired?, test?);
    let helpers: Vec<_> = repaired.members.iter().filter(|member| !member.is_test()).collect();
    let own = test.members.iter().filter(|member| helpers.iter().all(|helper| helper.name != member.name));
    let members = own.map(|it| test.code(it)).chain(helpers.iter().map(|it| repaired.code(it)));
    let is_replaced = |name: &str| name != "*" && repaired.imports.iter().any(|(it, _)| it.name() == name);
    let imports = test.imports.iter().filter(|(import, _)| !is_replaced(import.name())).chain(&repaired.imports);
    let imports: String = imports.map(|(import, _)| format!("import {import};\n")).collect();
    let members: String = members.map(|code| format!("    {code}\n")).collect();
    isolation::isolate(&[format!("{imports}class Members {{\n{members}}}\n")], false, skeleton).pop()
}

/// Returns the fenced blocks that may be Java, even an unclosed last one, or without fences what looks like code.
pub(crate) fn java_blocks(text: &str) -> Vec<String> {
    let mut blocks: Vec<(String, String)> = Vec::new();
    let mut is_inside = false;
    for line in text.lines() {
        match (line.trim().strip_prefix("```"), blocks.last_mut()) {
            (Some(_), _) if is_inside => is_inside = false,
            (Some(language), _) => {
                is_inside = true;
                blocks.push((language.trim_start_matches('`').trim().to_lowercase(), String::new()));
            }
            (None, Some((_, code))) if is_inside => *code += &format!("{line}\n"),
            _ => {}
        }
    }
    if blocks.is_empty() {
        let starts = ["package ", "import ", "class ", "public class ", "@Test"];
        let lines = text.lines().skip_while(|line| !starts.iter().any(|start| line.trim_start().starts_with(start)));
        let code: String = lines.map(|line| format!("{line}\n")).collect();
        return code.rfind('}').map(|end| code[..=end].to_owned()).into_iter().collect();
    }
    blocks.into_iter().filter(|(language, _)| language.is_empty() || language == "java").map(|it| it.1).collect()
}

/// What the model says before its code, on one line.
pub(crate) fn preamble(answer: &Answer) -> String {
    let prose = answer.text.split_once("```").map_or("", |(before, _)| before);
    prose.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(PREAMBLE_CHARS).collect()
}

/// The outermost JSON objects and arrays that parse, the last first, since an answer ends with its conclusion.
pub(crate) fn json(text: &str) -> impl Iterator<Item = Value> {
    let (mut values, mut rest) = (Vec::new(), text);
    while let Some(start) = rest.find(['{', '[']) {
        let mut stream = serde_json::Deserializer::from_str(&rest[start..]).into_iter::<Value>();
        let parsed = stream.next().and_then(Result::ok);
        rest = &rest[start + if parsed.is_some() { stream.byte_offset() } else { 1 }..];
        values.extend(parsed);
    }
    values.into_iter().rev()
}

/// Finds the list under `key`, or else a bare list of objects, or else the whole entries of a list that was cut off.
pub(crate) fn list(text: &str, key: &str) -> Option<Vec<Value>> {
    if let Some(list) = json(text).find_map(|value| value[key].as_array().cloned()) {
        return Some(list);
    }
    if let Some(Value::Array(list)) = json(text).find(|value| value[0].is_object()) {
        return Some(list);
    }
    let (_, rest) = text.split_once(&format!("\"{key}\""))?;
    let mut entries: Vec<Value> = json(rest).filter(Value::is_object).collect();
    entries.reverse();
    if entries.is_empty() { None } else { Some(entries) }
}

pub(crate) fn test_name(source: &str) -> String {
    let name = |tree: Tree| Some(tree.root().subtree().find(|node| is_plain_test(*node))?.name().to_owned());
    Tree::parse(source.to_owned()).ok().and_then(name).unwrap_or_default()
}

#[cfg(test)]
mod tests;
