//! The examples in the project's README, which are often the best samples of what it parses.

use std::fs;
use std::path::Path;

use mockless_java::syntax::unescape;
use mockless_model::Literal;
use mockless_project::checkout::Checkout;

const NAMES: [&str; 4] = ["README.md", "README.adoc", "Readme.md", "readme.md"];
const LARGEST_FILE: u64 = 512 << 10;
const LONGEST_EXAMPLE: usize = 200;
const MOST_EXAMPLES: usize = 120;
/// A line or document with one of these is about a secret, a real host or the build, and so gives no example.
const UNWANTED: [&str; 11] = [
    "password",
    "passwd",
    "secret",
    "token",
    "credential",
    "apikey",
    "api_key",
    "api-key",
    "://",
    "<artifactid>",
    "mvn ",
];

/// The documents, string literals and short pieces of input in the README of each folder, unless git ignores it.
pub(crate) fn examples(folders: &[&Path], checkout: &Checkout) -> Vec<Literal> {
    let mut found: Vec<String> = Vec::new();
    for folder in folders {
        // Follow no link, since it may lead to a file that is no part of the checkout.
        let is_usable = |file: &std::path::PathBuf| {
            let is_small = fs::symlink_metadata(file).is_ok_and(|it| it.is_file() && it.len() <= LARGEST_FILE);
            is_small && !checkout.is_ignored_below(folder, file)
        };
        let file = NAMES.iter().map(|name| folder.join(name)).find(is_usable);
        for example in read(&file.and_then(|file| fs::read_to_string(file).ok()).unwrap_or_default()) {
            if (2..=LONGEST_EXAMPLE).contains(&example.len()) && !found.contains(&example) {
                found.push(example);
            }
        }
    }
    found.iter().take(MOST_EXAMPLES).map(|example| Literal::string(example)).collect()
}

fn read(readme: &str) -> Vec<String> {
    let is_wanted = |text: &&str| UNWANTED.iter().all(|word| !text.to_lowercase().contains(word));
    let is_fence = |line: &&str| line.trim_start().starts_with("```") || line.trim_end() == "----";
    let lines: Vec<&str> = readme.lines().collect();
    let (mut of_blocks, mut of_prose) = (Vec::new(), Vec::new());
    for (position, part) in lines.split(is_fence).enumerate() {
        let document = one_line(part);
        let wanted = part.iter().copied().filter(is_wanted);
        if position % 2 == 0 {
            of_prose.extend(wanted.flat_map(|line| line.split('`').skip(1).step_by(2)).filter_map(piece_of_input));
        } else if !matches!(document.as_bytes(), [b'<', .., b'>'] | [b'{', .., b'}'] | [b'[', .., b']']) {
            of_blocks.extend(wanted.filter(|line| line.contains('(') || line.contains('=')).flat_map(string_literals));
        } else if is_wanted(&document.as_str()) {
            of_blocks.push(document);
        }
    }
    of_blocks.extend(of_prose);
    of_blocks
}

/// A document without its layout. JSON keeps only the spaces inside its quotes.
fn one_line(lines: &[&str]) -> String {
    let joined: String = lines.iter().map(|line| line.trim()).collect();
    if joined.starts_with('<') {
        return joined;
    }
    let part = |(position, part): (usize, &str)| if position % 2 == 0 { part.replace(' ', "") } else { part.into() };
    joined.split('"').enumerate().map(part).collect::<Vec<_>>().join("\"")
}

fn string_literals(line: &str) -> Vec<String> {
    let masked = line.replace("\\\"", "\0");
    let literals = masked.split('"').skip(1).step_by(2);
    literals.map(|literal| String::from_utf16_lossy(&unescape(&literal.replace('\0', "\\\"")))).collect()
}

/// A span of code in prose, such as `>=1.0.0`, unless it is Java or the name of something.
fn piece_of_input(span: &str) -> Option<String> {
    let is_name = |part: &str| part.starts_with(char::is_alphabetic) && part.chars().all(char::is_alphanumeric);
    let is_java = span.split(['(', '<', ' ']).next().is_some_and(|start| start.split(['.', '#']).all(is_name));
    (!is_java).then(|| span.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(span).to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn documents_literals_and_pieces_of_input_are_examples_but_no_secret_or_java_is() {
        let readme = "Call `Range.parse(text)` with `>=1.0`.\n```json\n{\n  \"full name\": [ 1 ]\n}\n```\n\
            ```java\nparse(\"1.0 \\\"a\\\"\");\nlogin(\"password\", \"made-up\");\n```\n\
            ```xml\n<dependency>\n<artifactId>a</artifactId>\n</dependency>\n```";

        assert_eq!(read(readme), [r#"{"full name":[1]}"#, r#"1.0 "a""#, ">=1.0"]);
    }

    #[test]
    fn a_readme_that_git_ignores_is_not_read() {
        let folder = tempfile::tempdir().unwrap();
        let read = || examples(&[folder.path()], &Checkout::at(folder.path().to_owned(), &[]));
        fs::write(folder.path().join("README.md"), "Try `1.2.3`.").unwrap();
        assert_eq!(read(), [Literal::string("1.2.3")]);

        fs::write(folder.path().join(".gitignore"), "README.md").unwrap();
        assert_eq!(read(), []);
    }
}
